/* The perf PMU for a test. These calls succeed or end the test, and it owns what they return. */
#pragma once

#include "common/spell.h"
#include "pmu/pmu.h"

/* A PMU, and the privilege to open its events. */
extern const struct gct_need need_pmu;
/* The same with each engine's busy time. That counts every client's work, so there is no other. */
extern const struct gct_need need_busy_time;
/* An event for RC6 or C6, which the GPU enters. */
extern const struct gct_need need_sleep_time;
/* Events for the frequencies, and the right to pin them. */
extern const struct gct_need need_frequencies;

const struct gct_pmu *test_pmu(struct gct_test *t);
bool has_figure(struct gct_test *t, enum gct_pmu_figure figure, const struct gct_engine *engine);
struct gct_pmu_event test_event(struct gct_test *t, enum gct_pmu_figure figure,
				const struct gct_engine *engine);
struct gct_pmu_group *test_group(struct gct_test *t);

/** try_event() - Open an event and close it again. Return: 0 or the error. */
int try_event(struct gct_test *t, uint64_t config);

/** meter_in_group() - Add an event to @group. One that counts no time gets 1 ns for each count. */
struct meter *meter_in_group(struct gct_test *t, struct gct_pmu_group *group,
			     enum gct_pmu_figure figure, const struct gct_engine *engine);

/** pmu_meter() - The same in a group of its own, which close_meter() can close early. */
struct meter *pmu_meter(struct gct_test *t, enum gct_pmu_figure figure,
			const struct gct_engine *engine);
void close_meter(struct meter *meter);

/**
 * refresh_busy_times() - Where i915 reads the GuC's accounts, keep the GTs awake until
 * hasten_sleep().
 *
 * It does not read those of a parked GT, which only perf_pmu@busy-parked is to judge. Each meter
 * of a busy time calls this.
 */
void refresh_busy_times(struct gct_test *t);

/** hasten_sleep() - Have i915 let go of an idle GPU now, and not within a second or two. */
void hasten_sleep(struct gct_test *t);
