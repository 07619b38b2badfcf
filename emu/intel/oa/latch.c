/* Counts that are latched before their report's time, and snapshots that reach memory after it. */
#include "intel/oa/unit.h"

/*
 * IGT's xe_oa finds PEC counts close to the clock between timer reports, and both thrown off
 * beside a report of another reason. It does not say how far.
 */
#define TIMER_LAG 128
#define OTHER_LAG 8192

/*
 * IGT's non-zero-reason takes 1 from a sixth of the clocks between neighbours, unsigned, and so
 * fails for two that are 1 to 5 apart. Silicon passes it with a timer beside context switches.
 */
#define LATCH_CLOCKS 6

/* Long enough for a guest to wake from its wait and look. */
#define SNAPSHOT_DELAY_NS 20000000

/* Never back beyond the last report. */
static void lag(struct intel_oa *oa, uint64_t *count, uint64_t last, int32_t most)
{
	uint64_t by = g_rand_int_range(oa->gpu->random, 0, most);

	*count -= MIN(by, *count - last);
}

static void lag_counts(struct intel_oa *oa, enum intel_oa_reason reason,
		       struct intel_counts *counts)
{
	if (reason != OA_REASON_TIMER && reason != OA_SNAPSHOT)
		lag(oa, &counts->clock, oa->latched.clock, OTHER_LAG);
	for (unsigned int i = 0; i < INTEL_A_COUNTERS; i++) {
		enum intel_event event = oa->counters->sources[i].event;

		if (event == INTEL_EVENT_CLOCK || event == INTEL_EVENT_RENDER_BUSY)
			lag(oa, &counts->a[i], oa->latched.a[i],
			    reason == OA_REASON_TIMER ? TIMER_LAG : OTHER_LAG);
	}
}

/* A streamed report that follows another so closely has the same counts. */
static void share_latch(struct intel_oa *oa, enum intel_oa_reason reason,
			struct intel_counts *counts)
{
	const uint64_t clocks = counts->clock - oa->latched.clock;

	if (reason == OA_SNAPSHOT)
		return;
	if (clocks && clocks < LATCH_CLOCKS)
		*counts = oa->latched;
	oa->latched = *counts;
}

void intel_oa_latch(struct intel_oa *oa, enum intel_oa_reason reason, struct intel_counts *counts)
{
	if (!oa->traits->latches_apart) {
		share_latch(oa, reason, counts);
		return;
	}
	if (reason == OA_REASON_CONTEXT_SWITCH || intel_doubt(oa->gpu, DOUBT_EVERY_REPORT_LAGS))
		lag_counts(oa, reason, counts);
	oa->latched = *counts;
}

void intel_oa_delay_snapshot(struct intel_oa *oa, uint8_t *target, const void *data,
			     unsigned int size)
{
	oa->late.target = target;
	oa->late.time = oa->gt->now + SNAPSHOT_DELAY_NS;
	oa->late.size = size;
	memcpy(oa->late.data, data, size);
}

uint64_t intel_oa_land_snapshot(struct intel_oa *oa, uint64_t time)
{
	struct intel_oa_late_snapshot *late = &oa->late;

	if (!late->target)
		return EMU_NEVER;
	if (time < late->time)
		return late->time;
	/* The id comes last, since the CPU may be watching it. */
	memcpy(late->target + 4, &late->data[1], late->size - 4);
	__atomic_store_n((uint32_t *)late->target, late->data[0], __ATOMIC_RELEASE);
	late->target = NULL;
	return EMU_NEVER;
}
