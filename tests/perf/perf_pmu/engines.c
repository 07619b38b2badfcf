/* The engines' busy time. */
#include "common/pmu_checks.h"

#define NEEDS_BUSY_TIME GCT_NEEDS(&gct_need_i915, &need_busy_time)

GCT_TEST(idle, .describe = "No engine's busy time grows before or after work.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_idle_engines(t);
}

GCT_TEST(busy,
	 .describe = "While a batch runs, its engine's busy time gains all the time. A finished "
		     "one has added its own length, and no more than has passed.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_each_engine(t);
}

GCT_TEST(busy_check_all,
	 .describe = "In a group of every engine's event, only that of the working engine grows.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_one_engine_of_all(t);
}

GCT_TEST(most_busy_check_all,
	 .describe = "With work on the other engines, the last one's busy time stands still.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_engines_together(t, &t->dev->engines[t->dev->engine_count - 1]);
}

GCT_TEST(all_busy_check_all, .describe = "Engines that work at once each count their own time.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_engines_together(t, NULL);
}

GCT_TEST(busy_accuracy,
	 .describe = "The busy time of a running and of a finished batch is right to within 2 %.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_accuracy(t);
}

GCT_TEST(busy_pulses, .describe = "Each of several very short batches adds its own length.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_pulses(t);
}

GCT_TEST(busy_parked,
	 .describe =
		 "A batch that ran between two readings counts, though its GT is parked at both.",
	 .needs = NEEDS_BUSY_TIME)
{
	const struct meter *meter = pmu_meter(t, GCT_PMU_BUSY, t->dev->engines);
	struct load *load = load_new(t, t->dev, t->dev->engines);

	/* When it parks a GT, i915 reads the GuC's accounts only if it has not for a while. */
	for (int round = 0; round < 2; round++) {
		hasten_sleep(t);

		const struct meter_reading before = meter_read(meter);

		load_start(load);
		pause_for(4 * SHORT_SPELL_NS);
		load_stop(load);
		hasten_sleep(t);
		/* The other tests judge how much. */
		gct_expect_cmp(t, meter_read(meter).ns - before.ns, >=, SHORT_SPELL_NS,
			       "%s leaves out a batch of %" PRIu64 " ns", meter->name,
			       4 * SHORT_SPELL_NS);
	}
}

GCT_TEST(busy_start, .describe = "An event that is opened under load counts from then on.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_opened_under_load(t);
}

GCT_TEST(busy_double_start,
	 .describe = "An engine with two contexts is busy once, until both have finished.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_two_contexts(t);
}

GCT_TEST(multi_client,
	 .describe = "Two events of one engine both count another client's work, and one goes on "
		     "when the other is closed.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_two_readers(t);
}

GCT_TEST(enable_disable,
	 .describe =
		 "An event counts until it is disabled, and leaves out the time for which it was.",
	 .needs = NEEDS_BUSY_TIME)
{
	check_disabled_event(t);
}

GCT_TEST(busy_hang,
	 .describe = "Across the reset of a hung engine no busy time falls, and then they stand "
		     "still and count new work.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_busy_time, &gct_need_engine_reset),
	 .tags = GCT_DISRUPTIVE)
{
	check_engine_reset(t);
}

GCT_TEST(busy_wrap, .describe = "The busy time stays right through more than 2^32 ticks of work.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_busy_time, &need_minutes), .tags = GCT_SLOW)
{
	check_wrap(t);
}
