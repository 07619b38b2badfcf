/* A dispatch whose kernel lies at a known address, for tests of what names instructions. */
#pragma once

#include "intel/workload/encoder.h"
#include "workload/exercise.h"

#define GCT_INSTRUCTION_BYTES 16
#define GCT_MAX_KERNEL_GAP (2 * GCT_PAGE_SIZE)

struct gct_kernel_place {
	uint32_t gap; /* Set by the caller: at least so many bytes lie between base and kernel. */
	bool loads_uncached; /* Set by the caller too. See struct gct_kernel. */
	uint64_t base; /* The instruction base address. */
	uint32_t offset;
	struct gct_kernel kernel;
};

/** gct_batch_placed_exercise() - gct_batch_exercise(), which also fills in @place. */
void gct_batch_placed_exercise(struct gct_batch *batch, struct gct_bo *lines,
			       const struct gct_dispatch *dispatch,
			       const struct gct_exercise *exercise, struct gct_kernel_place *place);
