/* Each client's time. Other clients may take the engine, so these need the GPU to themselves. */
#include <i915_drm.h>

#include "common/pmu.h"
#include "intel/device/i915.h"
#include "subject.h"

GCT_DEFINE_NEED(need_time_alone, "each client's time in fdinfo, and no other GPU client",
		&need_client_time)
{
	gct_test_require_sole_client(t, subject_gpu(t));
}

GCT_DEFINE_NEED(need_running_time, "the time of a context that is still running", &need_time_alone)
{
	gct_require(
		t,
		!t->dev || t->dev->driver != GCT_DRIVER_I915 ||
			!gct_i915_schedules_with(t->dev, I915_SCHEDULER_CAP_STATIC_PRIORITY_MAP),
		"under a GuC, i915 learns a context's time only when it leaves the engine");
}

#define NEEDS_TIME GCT_NEEDS(&need_time_alone)
#define NEEDS_INTEL_TIME GCT_NEEDS(&gct_need_intel, &need_time_alone)

GCT_TEST(busy,
	 .describe = "While a client's batch runs, its time gains all the time, to within 2 %.",
	 .needs = GCT_NEEDS(&need_running_time),
	 .guards = GCT_FIXES("drm/xe: Add WA BB to capture active context utilization"))
{
	struct meter *meter = main_meter(t, own_fd(t));
	uint64_t ns = FIRST_ACCURATE_SPELL_NS;
	struct spell spell = { 0 };

	meter->lags = false;
	spell_watch(&spell, meter, main_load(t));
	while (lengthen(t, &ns, spell_run(&spell, ns, SPELL_INSIDE)))
		continue;
}

GCT_TEST(busy_idle,
	 .describe =
		 "A finished batch has added its own length to its client's time, to within 2 %, "
		 "and then that stands still.",
	 .needs = NEEDS_TIME)
{
	struct meter *meter = main_meter(t, own_fd(t));

	expect_accurate(meter, main_load(t));
	expect_still(&meter, 1, "after the last batch");
}

GCT_TEST(busy_pulses,
	 .describe = "Each of several very short batches adds its own length to its client's time.",
	 .needs = NEEDS_TIME)
{
	expect_pulses_counted(main_meter(t, own_fd(t)), main_load(t));
}

static bool is_first_of_class(struct gct_test *t, const struct gct_engine *engine)
{
	return engine == gct_device_engine(t->dev, engine->engine_class);
}

static void expect_no_time(const struct meter *meter, const char *why)
{
	gct_expect_cmp(meter->t, meter->count(meter), ==, 0, "%s, yet %s is not 0", why,
		       meter->name);
}

GCT_TEST(busy_check_all,
	 .describe = "A batch adds to the class of its own engine, and to no other.",
	 .needs = NEEDS_INTEL_TIME)
{
	for_each_busy_engine (t, busy) {
		struct gct_device *client = other_client(t);

		expect_counted(client_meter(t, client, busy), load_new(t, client, busy),
			       SPELL_OUTSIDE);
		for_each_engine (t, engine)
			if (is_first_of_class(t, engine) &&
			    engine->engine_class != busy->engine_class)
				expect_no_time(client_meter(t, client, engine),
					       "the client has used another class only");
	}
}

GCT_TEST(all_busy_check_all, .describe = "Classes that work at once each count their own time.",
	 .needs = NEEDS_INTEL_TIME)
{
	struct spell spell = { 0 };

	for_each_engine (t, engine)
		if (is_first_of_class(t, engine) && can_join_others(t, engine))
			spell_watch(&spell, client_meter(t, t->dev, engine),
				    load_new(t, t->dev, engine));
	spell_run(&spell, SHORT_SPELL_NS, SPELL_OUTSIDE);
}

GCT_TEST(isolation,
	 .describe = "A client's work adds nothing to another client, and a new context nothing of "
		     "an earlier one's.",
	 .needs = NEEDS_TIME)
{
	struct meter *own = main_meter(t, own_fd(t));
	const struct meter *older = main_meter(t, stranger_fd(t));

	for (int context = 0; context < 2; context++)
		expect_counted(own, main_load(t), SPELL_OUTSIDE);
	expect_no_time(older, "only another client has worked");
	expect_no_time(main_meter(t, stranger_fd(t)), "the client is new");
}

GCT_TEST(shared_engine,
	 .describe = "Two clients that compete for an engine each have time, and together no more "
		     "than has passed.",
	 .needs = NEEDS_INTEL_TIME)
{
	const struct gct_engine *engine = t->dev->engines;
	struct gct_device *other = other_client(t);
	const struct meter *meters[] = { client_meter(t, t->dev, engine),
					 client_meter(t, other, engine) };
	struct load *first = load_new(t, t->dev, engine), *second = load_new(t, other, engine);
	const struct instant from = meter_now(meters[0]);
	double sum_ns = 0;

	second->steps->prepare(second);
	load_start(first);
	second->steps->submit(second);
	pause_for(2 * SHORT_SPELL_NS);
	load_stop(first);
	second->steps->await_start(second);
	load_stop(second);
	for (size_t i = 0; i < G_N_ELEMENTS(meters); i++) {
		const double ns = meter_read_settled(meters[i], 1).ns;

		gct_expect_cmp(t, ns, >, 0, "the client has worked, yet %s is 0", meters[i]->name);
		sum_ns += ns;
	}
	gct_expect_cmp(t, sum_ns, <=, time_between(meters[0], from, meter_now(meters[0])).most,
		       "a client that waited for the engine was charged for that time");
}

GCT_TEST(closed_context,
	 .describe = "A client keeps the time of each context that it closes, once.",
	 .needs = NEEDS_TIME)
{
	struct meter *meter = main_meter(t, own_fd(t));

	for (int context = 0; context < 2; context++) {
		struct load *load = main_load(t);
		const struct meter_reading before = meter_read_settled(meter, 0);

		load_start(load);

		const struct instant began = meter_now(meter);

		pause_for(SHORT_SPELL_NS);

		const double held_ns = time_between(meter, began, meter_now(meter)).least;
		const double least_ns = held_ns * meter->finished_share - SWITCH_NS;

		/* Nothing reads fdinfo in between, which would bring the driver up to date. */
		load_stop(load);
		gct_release(t, load);

		const struct instant closed = meter_now(meter);

		/* The drivers free a context later, and may lose its time or add it again then. */
		pause_for(4 * SHORT_SPELL_NS);
		gct_expect_range(
			t, meter_read_settled(meter, before.ns + least_ns).ns - before.ns, least_ns,
			time_between(meter, before.from, closed).most + held_ns / 2,
			"%s has not gained the time of a context that was closed", meter->name);
	}
}

GCT_TEST(total_cycles,
	 .describe = "xe's total cycles of each class count timestamp ticks, in work and at rest.",
	 .needs = GCT_NEEDS(&gct_need_xe))
{
	const double tick_ns = (double)GCT_NS_PER_S / t->dev->facts.timestamp_hz;

	load_start(main_load(t));
	for_each_engine (t, engine) {
		g_autofree char *key =
			g_strconcat("drm-total-cycles-", class_name(t->dev, engine), NULL);

		if (is_first_of_class(t, engine))
			expect_running(fdinfo_meter(t, t->dev->fd, key, tick_ns), SHORT_SPELL_NS,
				       "with work on one engine");
	}
}
