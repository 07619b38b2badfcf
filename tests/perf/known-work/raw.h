/* What the raw counters must read after known work. No metric set has a say in this. */
#pragma once

#include "measure.h"

#define PIXELS_PER_QUAD 4

enum meaning {
	UNUSED_STAGE, /* None of the workloads moves it. */
	SAMPLES,
	SAMPLES_OR_QUADS, /* IGT's tests expect the first, Intel's formulas the second. */
	PIXELS_OR_QUADS, /* Intel's formulas scale it as they do the above, so it is as doubtful. */
	QUADS,
	VERTEX_THREADS,
	PIXEL_THREADS,
	COMPUTE_THREADS,
	THREAD_GROUPS,
	VERTICES,
};

struct raw_counter {
	unsigned int slot;
	enum meaning meaning;
	const char *name;
};

extern const struct gct_need need_raw_counters;

/** raw_counters() - Those of the GPU, up to one without a name. */
const struct raw_counter *raw_counters(struct gct_test *t);

/** expect_raw_counts() - Each of them has counted @job, and nothing else. */
void expect_raw_counts(struct gct_test *t, const struct gct_accumulator *deltas,
		       const struct gct_job *job);

/** raw_count() - What the first counter of that @meaning has counted; 0 if there is none. */
uint64_t raw_count(struct gct_test *t, const struct gct_accumulator *deltas, enum meaning meaning);

/* How the hardware packs quads into threads is its own affair: from full threads to one each. */
uint64_t fewest_pixel_threads(uint64_t pixels);
uint64_t most_pixel_threads(uint64_t pixels);
