/* Each engine's busy time. */
#include "common/pmu_checks.h"

#define WRAP_SPELL_NS GCT_NS_PER_S
#define WRAP_MARGIN 1.05

static const struct gct_engine *first_engine(struct gct_test *t)
{
	return gt_engine(t, t->dev->engines->gt);
}

static struct meter *busy_meter(struct gct_test *t, const struct gct_engine *engine)
{
	return pmu_meter(t, GCT_PMU_BUSY, engine);
}

/* One group of events, with a meter for each of the device's engines. Return: how many. */
static unsigned int open_all(struct gct_test *t, struct meter **meters)
{
	struct gct_pmu_group *group = test_group(t);
	const unsigned int count = t->dev->engine_count;

	for (unsigned int i = 0; i < count; i++)
		meters[i] = meter_in_group(t, group, GCT_PMU_BUSY, &t->dev->engines[i]);
	return count;
}

void check_idle_engines(struct gct_test *t)
{
	struct meter *meters[GCT_MAX_ENGINES];

	open_all(t, meters);
	expect_still(meters, t->dev->engine_count, "with no work");
	load_stop(load_start(load_new(t, t->dev, first_engine(t))));
	expect_still(meters, t->dev->engine_count, "after the last batch");
}

void check_each_engine(struct gct_test *t)
{
	for_each_busy_engine (t, engine) {
		struct meter *meter = busy_meter(t, engine);

		expect_counted(meter, load_new(t, t->dev, engine), SPELL_BOTH);
		expect_still(&meter, 1, "after the batch");
	}
}

void check_one_engine_of_all(struct gct_test *t)
{
	for_each_busy_engine (t, busy) {
		struct meter *meters[GCT_MAX_ENGINES];
		struct spell spell = { 0 };

		open_all(t, meters);
		for_each_engine (t, engine)
			spell_watch(&spell, meters[engine - t->dev->engines],
				    engine == busy ? load_new(t, t->dev, engine) : NULL);
		spell_run(&spell, SHORT_SPELL_NS, SPELL_BOTH);
	}
}

void check_engines_together(struct gct_test *t, const struct gct_engine *spared)
{
	struct meter *meters[GCT_MAX_ENGINES];
	struct spell spell = { 0 };

	open_all(t, meters);
	for_each_engine (t, engine)
		spell_watch(&spell, meters[engine - t->dev->engines],
			    engine != spared && can_join_others(t, engine) ?
				    load_new(t, t->dev, engine) :
				    NULL);
	spell_run(&spell, SHORT_SPELL_NS, SPELL_BOTH);
}

void check_accuracy(struct gct_test *t)
{
	/* A GT's engines share their clock, so one of each does unless there is time. */
	for_each_engine (t, engine)
		if (t->long_mode ? can_keep_busy(t, engine) : engine == gt_engine(t, engine->gt))
			gct_dynamic (t, "%s", engine->name)
				expect_accurate(busy_meter(t, engine), load_new(t, t->dev, engine));
}

void check_pulses(struct gct_test *t)
{
	expect_pulses_counted(busy_meter(t, first_engine(t)), load_new(t, t->dev, first_engine(t)));
}

/* A meter starts at 0, so its first reading is its gain since it was opened. */
static void expect_no_more_than_elapsed(const struct meter *meter,
					const struct meter_reading *since, const char *when)
{
	const struct meter_reading now = meter_read(meter);

	gct_expect_range(
		meter->t, now.ns - since->ns, 0,
		meter_elapsed(meter, since, &now).most + (meter->sampled ? SAMPLE_PERIOD_NS : 0),
		"%s, %s fell, or gained more than the time that has passed", when, meter->name);
}

static struct meter_reading opening_of(const struct meter *meter)
{
	struct meter_reading opening = { 0 };

	opening.from = opening.to = meter->opened;
	return opening;
}

void check_opened_under_load(struct gct_test *t)
{
	const struct gct_engine *engine = first_engine(t);
	struct load *load = load_start(load_new(t, t->dev, engine));

	/* The second event finds what the first one left. */
	for (int i = 0; i < 2; i++) {
		pause_for(SHORT_SPELL_NS);

		struct meter *meter = busy_meter(t, engine);
		const struct meter_reading opening = opening_of(meter);

		expect_no_more_than_elapsed(meter, &opening, "when it was opened under load");
		expect_running(meter, SHORT_SPELL_NS, "after it was opened under load");
		if (i) {
			load_stop(load);
			expect_still(&meter, 1, "after the batch that it was opened under");
			expect_no_more_than_elapsed(meter, &opening, "since it was opened");
		}
		close_meter(meter);
	}
}

void check_two_contexts(struct gct_test *t)
{
	const struct gct_engine *engine = first_engine(t);
	struct load *first = load_start(load_new(t, t->dev, engine));
	struct load *second = load_new(t, t->dev, engine);

	second->steps->prepare(second);
	second->steps->submit(second);

	struct meter *meter = busy_meter(t, engine);
	const struct meter_reading opening = opening_of(meter);

	/* The GuC leaves out the switches between the two, whose length no source gives. */
	meter_read_moving(meter, "with two contexts on the engine");
	pause_for(SHORT_SPELL_NS);
	expect_no_more_than_elapsed(meter, &opening, "with two contexts on the engine");
	load_stop(first);
	second->steps->await_start(second);
	pause_for(SHORT_SPELL_NS);
	expect_running(meter, SHORT_SPELL_NS, "after one of two contexts has finished");
	load_stop(second);
	expect_still(&meter, 1, "after both contexts have finished");
	expect_no_more_than_elapsed(meter, &opening, "over the work of two contexts");
}

void check_two_readers(struct gct_test *t)
{
	const struct gct_engine *engine = first_engine(t);
	struct meter *first = busy_meter(t, engine), *second = busy_meter(t, engine);
	/* The PMU is the device's, so it also counts a client that has opened no event. */
	struct load *load = load_new(t, other_client(t), engine);
	struct spell spell = { 0 };

	spell_watch(&spell, first, load);
	spell_watch(&spell, second, load);
	spell_run(&spell, SHORT_SPELL_NS, SPELL_BOTH);
	close_meter(first);
	expect_counted(second, load, SPELL_BOTH);
}

void check_disabled_event(struct gct_test *t)
{
	const struct gct_engine *engine = first_engine(t);
	struct gct_pmu_group *group = test_group(t);
	struct meter *meter = meter_in_group(t, group, GCT_PMU_BUSY, engine);
	const struct meter *witness = busy_meter(t, engine);

	load_start(load_new(t, t->dev, engine));

	const double last_read_ns = meter_read_moving(meter, "under load").ns;
	const double witnessed_ns = meter_read(witness).ns;

	gct_assert(t,
		   gct_wait_for(meter_read(witness).ns - witnessed_ns >= 2 * SHORT_SPELL_NS,
				GCT_PATIENCE_NS),
		   "under load, a second event of %s does not gain the time", engine->name);
	gct_must(t, gct_pmu_group_enable(group, false), "disable the event");
	expect_still(&meter, 1, "while it is disabled");

	const struct meter_reading disabled = meter_read(meter);

	gct_expect_cmp(t, disabled.ns - last_read_ns, >=, SHORT_SPELL_NS,
		       "%s has lost the time from its last reading until it was disabled",
		       meter->name);
	gct_must(t, gct_pmu_group_enable(group, true), "enable the event");
	expect_no_more_than_elapsed(meter, &disabled, "when it was enabled again");
	expect_running(meter, SHORT_SPELL_NS, "after it was enabled again");
}

void expect_total_survives(struct gct_test *t, void (*upset)(struct gct_test *t), const char *what)
{
	g_autofree char *across = g_strconcat("across ", what, NULL);
	g_autofree char *after = g_strconcat("after ", what, NULL);
	struct meter_reading before[GCT_MAX_ENGINES];
	struct meter *meters[GCT_MAX_ENGINES];
	const struct gct_engine *engine = first_engine(t);
	struct meter **own = &meters[engine - t->dev->engines];
	struct load *load = load_new(t, t->dev, engine);
	const unsigned int count = open_all(t, meters);

	expect_counted(*own, load, SPELL_OUTSIDE);
	gct_release(t, load);
	for (unsigned int i = 0; i < count; i++)
		before[i] = meter_read_settled(meters[i], 0);
	upset(t);
	refresh_busy_times(t);
	expect_still(meters, count, after);
	for (unsigned int i = 0; i < count; i++) {
		before[i].from = meters[i]->sampled ? meters[i]->opened : before[i].from;
		expect_no_more_than_elapsed(meters[i], &before[i], across);
	}
	expect_counted(*own, load_new(t, t->dev, engine), SPELL_BOTH);
}

void check_engine_reset(struct gct_test *t)
{
	expect_total_survives(t, gct_test_reset_engine, "an engine reset");
}

GCT_DEFINE_NEED(need_minutes, "--long, as it takes minutes", NULL)
{
	gct_require(t, t->long_mode, "this takes minutes; run it with --long or GCT_LONG=1");
}

void check_wrap(struct gct_test *t)
{
	const double wrap_ns = (double)GCT_BIT(32) * GCT_NS_PER_S / t->dev->facts.timestamp_hz;
	struct spell spell = { 0 };

	spell_watch(&spell, busy_meter(t, first_engine(t)), load_new(t, t->dev, first_engine(t)));
	for (uint64_t ns = 0; (double)ns < wrap_ns * WRAP_MARGIN; ns += WRAP_SPELL_NS)
		spell_run(&spell, WRAP_SPELL_NS, SPELL_BOTH);
}
