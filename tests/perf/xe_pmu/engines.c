/* The engines' activity. */
#include "common/gt_reset.h"
#include "common/pmu_checks.h"

#define NEEDS_BUSY_TIME GCT_NEEDS(&gct_need_xe, &need_busy_time)

GCT_TEST(engine_activity_idle, .describe = "No engine's active ticks grow before or after work.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_idle_engines(t);
}

GCT_TEST(engine_total_ticks,
	 .describe = "Each engine's total ticks gain all the time, whether it works or not.",
	 .needs = NEEDS_BUSY_TIME)
{
	load_start(load_new(t, t->dev, t->dev->engines));
	for_each_engine (t, engine)
		expect_running(pmu_meter(t, GCT_PMU_AVAILABLE, engine), SHORT_SPELL_NS,
			       "with no virtual function");
}

GCT_TEST(engine_activity_load,
	 .describe = "While a batch runs, its engine's active ticks gain all the time. A finished "
		     "one has added its own length, and no more than has passed.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_each_engine(t);
}

GCT_TEST(
	engine_activity_single_load,
	.describe =
		"In a group of every engine's active ticks, only those of the working engine grow.",
	.needs = NEEDS_BUSY_TIME)
{
	check_one_engine_of_all(t);
}

GCT_TEST(engine_activity_most_load,
	 .describe = "With work on the other engines, the last one's active ticks stand still.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_engines_together(t, &t->dev->engines[t->dev->engine_count - 1]);
}

GCT_TEST(engine_activity_all_load,
	 .describe = "Engines that work at once each count their own ticks.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_engines_together(t, NULL);
}

GCT_TEST(engine_activity_accuracy,
	 .describe =
		 "The active ticks of a running and of a finished batch are right to within 2 %.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_accuracy(t);
}

GCT_TEST(engine_activity_pulses,
	 .describe = "Each of several very short batches adds its own length to the active ticks.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_pulses(t);
}

GCT_TEST(engine_activity_after_load_start,
	 .describe = "Active ticks that are opened under load count from then on.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_opened_under_load(t);
}

GCT_TEST(engine_activity_two_queues,
	 .describe = "An engine with two queues is active once, until both have finished.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_two_contexts(t);
}

GCT_TEST(engine_activity_multi_client,
	 .describe = "Two readers of an engine's active ticks both see another client's work, and "
		     "one goes on without the other.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_two_readers(t);
}

GCT_TEST(enable_disable,
	 .describe = "Active ticks count until their event is disabled, and leave out the time for "
		     "which it was.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_disabled_event(t);
}

GCT_TEST(engine_activity_hang,
	 .describe = "Across the reset of a hung engine no active ticks fall, and then they stand "
		     "still and count new work.",
	 .needs = GCT_NEEDS(&gct_need_xe, &need_busy_time, &gct_need_engine_reset),
	 .tags = GCT_DISRUPTIVE)
{
	check_engine_reset(t);
}

GCT_TEST(engine_activity_gt_reset,
	 .describe =
		 "Across the reset of an idle GT no active ticks fall, and then they stand still "
		 "and count new work.",
	 .needs = GCT_NEEDS(&gct_need_xe, &need_busy_time, &need_gt_reset), .tags = GCT_DISRUPTIVE)
{
	expect_total_survives(t, reset_gt, "a GT reset");
}

GCT_TEST(engine_activity_wrap,
	 .describe = "The active ticks stay right through more than 2^32 ticks of work.",
	 .needs = GCT_NEEDS(&gct_need_xe, &need_busy_time, &need_minutes), .tags = GCT_SLOW)
{
	check_wrap(t);
}
