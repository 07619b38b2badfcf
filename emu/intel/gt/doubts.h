/*
 * Where no source says what silicon does, the model can do either. Each doubt names the less usual
 * answer, which half of all seeds give. A test must accept both.
 */
#pragma once

#include "intel/gt/shared.h"

enum intel_doubt {
	DOUBT_PIXELS_COUNTED_SINGLY, /* From gen8, A21 steps for each pixel, as IGT finds of A26. */
	DOUBT_SAMPLES_COUNTED_IN_QUADS, /* From gen8, A26 steps for four, as Intel's formulas say.
					 */
	DOUBT_MEDIA_THREADS_COUNTED, /* Gen7's counter of compute threads sees media threads too. */
	DOUBT_GGTT_SNAPSHOT_REDIRECTED, /* Ivybridge takes a user's GGTT bit for clear. */
	DOUBT_SNAPSHOT_LANDS_LATE, /* On Haswell, even after the batch has retired. */
	DOUBT_EVERY_REPORT_LAGS, /* From Xe2, not only the counts of switch reports are early. */
	DOUBT_SLOW_REPORTS_LOST, /* From Xe2, not only at the shortest periods. */
	DOUBT_GT_TIMESTAMPS_APART, /* The media GT's has a start of its own. */
	DOUBT_CLOCK_HELD_BACK, /* The clock stops for a part of the time that no register shows. */
	DOUBT_POWER_LIMITED, /* The clock never reaches the highest frequency. */
	DOUBT_STALL_ADDRESS_IS_OFFSET, /* An EU stall record leaves out the instruction base. */
	DOUBT_CACHED_JUMP_IS_STALE, /* A streamer that reads through a cache misses the CPU's edit.
				     */
};

/* All go by one bit of the seed, so that two boots show both sides of each. */
static inline bool intel_doubt(const struct intel_gpu *gpu, G_GNUC_UNUSED enum intel_doubt doubt)
{
	return gpu->host->seed & BIT(1);
}
