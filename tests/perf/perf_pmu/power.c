/* Each GT's sleep and frequencies. */
#include <string.h>

#include "common/pmu_checks.h"

#define SUSPENDING_NS (10 * GCT_NS_PER_S)
#define TIMER_NS (2 * GCT_NS_PER_S) /* 400 of its periods. */
#define TIMER_LOOKS 20
#define SHORT_AUTOSUSPEND_MS 10

GCT_TEST(rc6,
	 .describe = "An idle GT's RC6 time gains all the time, a working one's none, and it never "
		     "falls.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_sleep_time))
{
	for_each_gt (t, engine)
		check_sleep(t, engine);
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

GCT_TEST(timer_stops,
	 .describe =
		 "Once its last sampled event is closed, the driver no longer wakes the CPU 200 "
		 "times a second, though the GPU works on.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_frequencies))
{
	const struct gct_engine *engine = gt_engine(t, 0);

	load_start(load_new(t, t->dev, engine));

	struct meter *meter = pmu_meter(t, GCT_PMU_REQUESTED_FREQUENCY, engine);

	meter_read_moving(meter, "under load");
	gct_require(t, gct_wait_for(sampling_timer_is_set(), TIMER_NS),
		    "/proc/timer_list does not name the driver's timer");
	close_meter(meter);
	gct_expect(t, gct_wait_for(!sampling_timer_is_set(), TIMER_NS),
		   "the timer goes on; does another program read the PMU?");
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
