/*
 * What the counters' inputs have seen since power-on. Nothing ticks: each total is worked out
 * from the clock when it is asked for. The OA units (oa.h) gate, offset and report these.
 */
#pragma once

#include "intel/boolean.h"
#include "intel/traits.h"

#define INTEL_FLEX_REGISTERS 7

struct intel_counts {
	uint64_t clock;
	uint64_t a[INTEL_A_COUNTERS];
	uint64_t b[INTEL_B_COUNTERS];
	uint64_t c[INTEL_C_COUNTERS];
};

struct intel_counters {
	/* Without the work in progress and the present busy spell. */
	uint64_t events[INTEL_EVENTS];
	bool busy;
	uint64_t busy_since;

	struct intel_counter_source sources[INTEL_A_COUNTERS];
	uint64_t
		a_offsets[INTEL_A_COUNTERS]; /* They keep a counter steady as its source changes. */

	/* The B and C counters as they stood at the clock of the last change of their program. */
	uint64_t programmed_at;
	uint64_t b[INTEL_B_COUNTERS];
	uint64_t c[INTEL_C_COUNTERS];
	struct intel_boolean logic;
	uint16_t bus;
	uint16_t routed_lanes; /* Those that the mux feeds with the clock. */
	uint64_t bus_settles_at; /* A clock, or EMU_NEVER if the bus is not changing. */
	unsigned int generation; /* Steps with each write to the mux or the boolean logic. */
};

extern const uint32_t intel_flex_registers[INTEL_FLEX_REGISTERS];

void intel_counters_init(struct intel_gpu *gpu);
void intel_counters_read(struct intel_gpu *gpu, struct intel_counts *counts);

/* From now on A counter @index counts @source, going on from its present value. */
void intel_counters_connect(struct intel_gpu *gpu, unsigned int index,
			    struct intel_counter_source source);

/* To be called when an engine starts, stops or waits. */
void intel_counters_update_busy(struct intel_gpu *gpu);
void intel_counters_start_work(struct intel_engine *engine, const struct intel_work *work);
/* Also for work that is cut short, or when there is none. */
void intel_counters_end_work(struct intel_engine *engine);
void intel_counters_engine_reset(struct intel_engine *engine);
