/* EU stalls for a test. These calls succeed or end the test, and it owns what they return. */
#pragma once

#include "eustall/eustall.h"
#include "gct_test.h"
#include "intel/workload/placed.h"

/* A GPU and kernel that sample, the privilege, and no stream in the way. */
extern const struct gct_need need_stalls;
/* The same with kernels to sample. Another client's would be sampled too, so there is none. */
extern const struct gct_need need_stall_data;

#define NEEDS_STALLS GCT_NEEDS(&need_stalls)
#define NEEDS_STALL_DATA GCT_NEEDS(&need_stall_data)

/* The driver looks for records every 5 ms. */
#define STALL_QUIET_NS (12 * GCT_NS_PER_MS)

const struct gct_stall_facts *stall_facts(struct gct_test *t);
unsigned int stall_gt(struct gct_test *t);

/** stall_capacity() - How many records the buffers of all cores hold. */
uint64_t stall_capacity(struct gct_test *t);

/** open_stalls() - On stall_gt(), and at the fastest rate unless @config names one. Disabled. */
struct gct_stall_stream *open_stalls(struct gct_test *t, struct gct_stall_config config);
struct gct_stall_stream *start_stalls(struct gct_test *t, struct gct_stall_config config);
void enable_stalls(struct gct_test *t, struct gct_stall_stream *stream, bool enabled);

/** stall_records() - An empty array of struct gct_stall_record. */
GArray *stall_records(struct gct_test *t);

/** await_stalls() - Wait until @stream is readable, as it must become after a kernel. */
void await_stalls(struct gct_test *t, struct gct_stall_stream *stream);

/** drain_stalls() - Add to @records until no more come. @stream must not block. */
void drain_stalls(struct gct_test *t, struct gct_stall_stream *stream, GArray *records);

/* One dispatch, whose threads repeat an operation; loads are uncached. It can be run again. */
struct stall_work {
	struct gct_batch *batch;
	struct gct_kernel_place place;
};

/** stall_work() - @gap moves the kernel within its buffer, as struct gct_kernel_place has it. */
struct stall_work stall_work(struct gct_test *t, enum gct_operation operation, uint32_t gap);

/** run_stall_work() - Run it @times, and wait. */
void run_stall_work(struct gct_test *t, const struct stall_work *work, unsigned int times);

/* The samples of a kernel. */
struct profile {
	uint64_t at[GCT_KERNEL_MAX_INSTRUCTIONS][GCT_STALL_REASONS];
	uint64_t by_reason[GCT_STALL_REASONS];
	uint64_t all;
	unsigned int runs; /* Of the kernel, if sample_work() ran it. */
	bool counts_from_base; /* Addresses are offsets from the instruction base address. */
};

/** profile_of() - Fails unless each of the @records names an instruction of @work's kernel. */
struct profile *profile_of(struct gct_test *t, const struct stall_work *work,
			   const GArray *records);

/** sample_work() - Run @work under an enabled @stream until its samples suffice for shares. */
struct profile *sample_work(struct gct_test *t, struct gct_stall_stream *stream,
			    const struct stall_work *work);

/* A kind of work, and what it mostly waits for. */
struct stall_cause {
	const char *name;
	enum gct_operation operation;
	enum gct_stall_reason reason;
};

#define STALL_CAUSES 3
extern const struct stall_cause stall_causes[STALL_CAUSES];
