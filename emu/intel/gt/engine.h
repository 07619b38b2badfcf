/* An engine's state, which the command streamer changes and the rest of its GT looks at. */
#pragma once

#include "intel/gt/events.h"
#include "intel/gt/shared.h"

/* Relative to the engine's base. */
#define RING_TAIL 0x30
#define RING_HEAD 0x34
#define RING_START 0x38
#define RING_CTL 0x3c
#define RING_CTL_VALID BIT(0)
#define RING_IMR 0xa8
#define RING_CMD_CCTL 0xc4
#define RING_PP_DIR_BASE 0x228
#define RING_CONTEXT_CONTROL 0x244
#define RING_PDP0 0x270
#define RING_CS_INVOCATIONS 0x290
#define RING_STATISTICS 0x300 /* The others, in the order of enum intel_statistic. */
#define RING_TIMESTAMP 0x358
#define RING_CONTEXT_TIMESTAMP 0x3a8
#define RING_PREDICATE_RESULT_2 0x3bc
#define RING_PREDICATE_SOURCE_0 0x400
#define RING_PREDICATE_SOURCE_1 0x408
#define RING_PREDICATE_RESULT 0x418
#define RING_PREDICATE_RESULT_1 0x41c
#define RING_GPR(n) (0x600 + 8 * (n))
#define RING_GPRS 16

enum intel_space {
	INTEL_GGTT,
	INTEL_PPGTT,
	INTEL_GUC_GGTT, /* The GGTT, in which no entry is taken for an unused one. */
};

struct intel_batch {
	uint64_t address; /* Of the next command. */
	enum intel_space space;
	bool privileged;
};

/* Where a context is in its commands, beyond the ring's head. */
struct intel_position {
	unsigned int depth; /* 0 in the ring, 1 in a batch, 2 in a second-level batch. */
	struct intel_batch batches[2];
	bool arbitration_off;
	bool predicating; /* MI_SET_PREDICATE has made commands conditional. */
	bool skipping; /* MI_SET_PREDICATE has turned commands into no-ops. */
	bool restoring; /* It is in the batch that a context's restore runs. */
};

/* What the engine has done since its last jump, which tells what kind of loop it is in. */
struct intel_loop {
	uint64_t since; /* When it began to loop or wait, or 0. */
	uint64_t target; /* Of the last jump. */
	uint64_t jump; /* Where that stands. */
	unsigned int commands; /* Since the last rest. */
	bool read_timestamp;
	bool read_memory;
	bool made_progress;
};

struct intel_engine {
	struct intel_gpu *gpu;
	struct intel_gt *gt;
	const struct intel_engine_traits *traits;

	bool running; /* It has commands left, though it may be stopped or hung. */
	bool waiting; /* On a semaphore. */
	bool switching; /* Between two contexts, until its next step. */
	bool hung;
	bool preempt_requested;
	uint64_t time; /* When it takes its next step, or EMU_NEVER. */
	bool resting; /* Until then it only sits out a loop or a wait. */
	bool rejoin; /* See intel_engine_observed_memory(). */

	struct intel_position position;
	struct intel_loop loop;
	uint64_t command_address;
	bool after_flush; /* The last command was a flush. */

	/* The loaded context. */
	bool has_context;
	bool blank_context; /* Its restore was inhibited. */
	uint32_t context_address;
	uint32_t context_id;
	uint64_t context_since;
	void *pipeline_state;

	/* The draw or dispatch in progress, if work.clocks is not 0. */
	struct intel_work work;
	uint64_t work_start;
};

static inline uint32_t *intel_engine_reg(struct intel_engine *engine, uint32_t offset)
{
	return intel_reg(engine->gpu, engine->traits->base + offset);
}

/* Whether it is executing, as opposed to idle, waiting or switching contexts. */
static inline bool intel_engine_is_busy(const struct intel_engine *engine)
{
	return engine->running && !engine->switching && !engine->waiting;
}
