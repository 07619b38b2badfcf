/* Each GT's sleep and frequencies. */
#include <string.h>

#include "common/pmu_checks.h"

#define SUSPENDING_NS (10 * GCT_NS_PER_S)
#define TIMER_NS (2 * GCT_NS_PER_S) /* 400 of its periods. */
#define TIMER_LOOKS 20
#define PARKED_NS (100 * GCT_NS_PER_MS)
#define SHORT_AUTOSUSPEND_MS 10

GCT_TEST(rc6,
	 .describe = "An idle GT's RC6 time gains all the time, a working one's none, and it never "
		     "falls.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_sleep_time))
{
	for_each_gt (t, engine)
		check_sleep(t, engine);
}

/* i915 takes a parked GT to sleep throughout, and learns of the truth when it next has work. */
GCT_TEST(rc6_never_falls,
	 .describe = "RC6 time does not fall when a GT gets work after register reads have kept it "
		     "awake while it was parked.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_sleep_time))
{
	const struct gct_engine *engine = gt_engine(t, 0);
	const struct meter *meter = pmu_meter(t, GCT_PMU_SLEEP, engine);
	struct load *load = load_start(load_new(t, t->dev, engine));

	load_stop(load);
	hasten_sleep(t);
	/* Each look at the clock takes forcewake, and keeps it for a millisecond. */
	for (const uint64_t until_ns = gct_now_ns() + PARKED_NS; gct_now_ns() < until_ns;)
		gct_test_timestamp(t);

	const uint64_t parked = meter->count(meter);

	load_start(load);
	gct_expect_cmp(t, (int64_t)(meter->count(meter) - parked), >=, 0, "%s has fallen",
		       meter->name);
}

static void check_awake_time(struct meter *meter, const struct gct_engine *engine)
{
	struct load *load = load_start(load_new(meter->t, meter->t->dev, engine));

	expect_running(meter, SHORT_SPELL_NS, "under load");
	load_stop(load);
	hasten_sleep(meter->t);
	expect_still(&meter, 1, "with no work");
}

GCT_TEST(gt_awake,
	 .describe = "The first GT's awake time gains all the time under load, and none after it.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_busy_time))
{
	check_awake_time(pmu_meter(t, GCT_PMU_AWAKE, gt_engine(t, 0)), gt_engine(t, 0));
}

GCT_DEFINE_NEED(need_second_gt, "a second GT", &need_busy_time)
{
	gct_require(t, gt_engine(t, 1), "%s has one GT", t->dev->facts.platform->title);
}

GCT_TEST(gt_awake_media,
	 .describe = "The media GT's awake time follows its own work, and not the first GT's.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_second_gt))
{
	struct meter *meter = pmu_meter(t, GCT_PMU_AWAKE, gt_engine(t, 1));

	hasten_sleep(t);

	struct load *load = load_start(load_new(t, t->dev, gt_engine(t, 0)));

	expect_still(&meter, 1, "with work on the first GT only");
	load_stop(load);
	check_awake_time(meter, gt_engine(t, 1));
}

GCT_TEST(frequency,
	 .describe =
		 "The requested and the actual frequency follow a GT that is pinned to its lowest "
		 "and to its highest.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_frequencies))
{
	for_each_gt (t, engine)
		check_frequencies(t, engine);
}

/* The list leaves out a timer that fires while it is read. */
static bool sampling_timer_is_set(void)
{
	for (int i = 0; i < TIMER_LOOKS; i++) {
		g_autofree char *timers = gct_read_text("/proc/timer_list");

		if (timers && strstr(timers, " i915_sample"))
			return true;
	}
	return false;
}

static void open_unsampled_events(struct gct_test *t, const struct gct_engine *engine)
{
	struct meter *busy = pmu_meter(t, GCT_PMU_BUSY, engine);

	if (busy->sampled)
		close_meter(busy);
	pmu_meter(t, GCT_PMU_AWAKE, engine);
	if (has_figure(t, GCT_PMU_SLEEP, engine))
		pmu_meter(t, GCT_PMU_SLEEP, engine);
}

GCT_TEST(timer_stops,
	 .describe = "The driver wakes the CPU 200 times a second only while a sampled event is "
		     "open and the GPU is awake.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_frequencies))
{
	const struct gct_engine *engine = gt_engine(t, 0);
	struct load *load = load_start(load_new(t, t->dev, engine));
	struct meter *meter = pmu_meter(t, GCT_PMU_REQUESTED_FREQUENCY, engine);

	meter_read_moving(meter, "under load");
	gct_require(t, gct_wait_for(sampling_timer_is_set(), TIMER_NS),
		    "/proc/timer_list does not name the driver's timer");
	load_stop(load);
	hasten_sleep(t);
	gct_expect(t, gct_wait_for(!sampling_timer_is_set(), TIMER_NS),
		   "the timer goes on though the GPU is parked");
	load_start(load);
	meter_read_moving(meter, "under the next load");
	open_unsampled_events(t, engine);
	close_meter(meter);
	gct_expect(
		t, gct_wait_for(!sampling_timer_is_set(), TIMER_NS),
		"the timer goes on for events that need none; does another program read the PMU?");
}

/* In MHz x s. Its last unit may have been nearly full. */
static void expect_no_more_than_full_speed(const struct meter *meter,
					   const struct gct_engine *engine,
					   const struct meter_reading *since, const char *when)
{
	const uint64_t mhz = gct_test_frequency_mhz(meter->t, engine->gt, GCT_FREQUENCY_HIGHEST);
	const struct meter_reading now = meter_read_moving(meter, when);
	const double ns = meter_elapsed(meter, since, &now).most + SAMPLE_PERIOD_NS;

	gct_expect_range(meter->t, now.ns - since->ns, 0, (double)mhz * ns / GCT_NS_PER_S + 1,
			 "%s, %s has gained more than %" PRIu64 " MHz make in that time", when,
			 meter->name, mhz);
}

GCT_TEST(frequency_readers,
	 .describe =
		 "Each frequency is sampled for itself, goes on when a second reader closes it, "
		 "and does not make up for the time that its GT was parked.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_frequencies))
{
	static const enum gct_pmu_figure figures[] = { GCT_PMU_REQUESTED_FREQUENCY,
						       GCT_PMU_ACTUAL_FREQUENCY };

	for_each_gt (t, engine) {
		struct load *load = load_new(t, t->dev, engine);

		for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
			struct meter *meter = pmu_meter(t, figures[i], engine);

			close_meter(pmu_meter(t, figures[i], engine));
			hasten_sleep(t);
			pause_for(PARKED_NS);

			const struct meter_reading parked = meter_read(meter);

			load_start(load);
			expect_no_more_than_full_speed(meter, engine, &parked, "after a pause");
			load_stop(load);
			close_meter(meter);
		}
	}
}

GCT_TEST(frequency_idle, .describe = "A parked GT adds nothing to either frequency.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_frequencies))
{
	for_each_gt (t, engine) {
		struct meter *meters[] = { pmu_meter(t, GCT_PMU_REQUESTED_FREQUENCY, engine),
					   pmu_meter(t, GCT_PMU_ACTUAL_FREQUENCY, engine) };
		struct load *load = load_start(load_new(t, t->dev, engine));

		meter_read_moving(meters[0], "under load");
		load_stop(load);
		hasten_sleep(t);
		expect_still(meters, G_N_ELEMENTS(meters), "with no work");
	}
}

static char *power_file(struct gct_test *t, const char *name)
{
	return g_build_filename(t->dev->gpu.sysfs, "device/power", name, NULL);
}

static bool power_file_says(struct gct_test *t, const char *name, const char *word)
{
	g_autofree char *path = power_file(t, name);
	g_autofree char *text = gct_read_text(path);

	return !g_strcmp0(text, word);
}

static bool suspends(struct gct_test *t)
{
	hasten_sleep(t);
	return gct_wait_for(power_file_says(t, "runtime_status", "suspended"), SUSPENDING_NS);
}

GCT_DEFINE_NEED(need_runtime_suspend, "runtime suspend, and root to hasten it", &need_sleep_time)
{
	g_autofree char *delay = power_file(t, "autosuspend_delay_ms");
	uint64_t ms;

	/* Where i915 has no runtime suspend, it still allows it, and sets no delay. */
	gct_require(t, power_file_says(t, "control", "auto") && !gct_read_number(delay, &ms),
		    "the driver or the system keeps this GPU from runtime suspend");
	gct_test_set_number(t, delay, SHORT_AUTOSUSPEND_MS);
	gct_require(t, suspends(t), "the idle GPU is not suspended; is a screen on?");
}

static void sleep_through_suspend(struct gct_test *t)
{
	const struct meter *sleep = pmu_meter(t, GCT_PMU_SLEEP, t->dev->engines);

	gct_assert(t, suspends(t), "open events keep the GPU from being suspended");
	expect_running(sleep, SHORT_SPELL_NS, "in runtime suspend");
	gct_expect(t, power_file_says(t, "runtime_status", "suspended"),
		   "reading %s has woken the GPU", sleep->name);
}

GCT_TEST(rc6_runtime_pm,
	 .describe = "A GPU with open events is suspended, and stays so while they are read. That "
		     "counts as RC6, and no busy time falls.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_runtime_suspend, &need_busy_time))
{
	expect_total_survives(t, sleep_through_suspend, "a runtime suspend");
}
