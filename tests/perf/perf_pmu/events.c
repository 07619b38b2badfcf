/* Which events i915 has, and who may open them. */
#include <i915_drm.h>

#include "common/pmu_checks.h"
#include "common/rebinding.h"

GCT_BINARY("i915's perf PMU: the engines' time, RC6, frequencies and interrupts.")

#define NEEDS_PMU GCT_NEEDS(&gct_need_i915, &need_pmu)

/* Newer than Debian 12's libdrm. */
#define ON_GT(gt, config) ((uint64_t)(gt) << 60 | (config))
#define ABSENT_INSTANCE 200
#define UNKNOWN_SAMPLE (I915_SAMPLE_SEMA + 1)
#define UNKNOWN_OTHER_EVENT 1000

static void expect_event(struct gct_test *t, enum gct_pmu_figure figure,
			 const struct gct_engine *engine, uint64_t config, const char *unit)
{
	if (!has_figure(t, figure, engine)) {
		gct_expect_errno(t, try_event(t, config), -ENODEV,
				 "sysfs does not list the event %#" PRIx64, config);
		return;
	}

	const struct gct_pmu_event event = test_event(t, figure, engine);

	gct_expect_hex(t, event.config, ==, config, "sysfs and i915_drm.h disagree on %s",
		       event.name);
	gct_expect(t, g_str_equal(event.unit, unit), "%s is in '%s', not '%s'", event.name,
		   event.unit, unit);
	gct_expect_errno(t, try_event(t, config), 0, "sysfs lists %s", event.name);
}

GCT_TEST(event_list,
	 .describe = "sysfs lists just the events of each engine and GT that can be opened, with "
		     "the numbers of i915_drm.h and their units.",
	 .needs = NEEDS_PMU)
{
	for_each_engine (t, engine) {
		const unsigned int class = engine->engine_class, instance = engine->instance;

		expect_event(t, GCT_PMU_BUSY, engine, I915_PMU_ENGINE_BUSY(class, instance), "ns");
		expect_event(t, GCT_PMU_SEMAPHORE, engine, I915_PMU_ENGINE_SEMA(class, instance),
			     "ns");
		expect_event(t, GCT_PMU_EVENT_WAIT, engine, I915_PMU_ENGINE_WAIT(class, instance),
			     "ns");
		if (engine != gt_engine(t, engine->gt))
			continue;
		expect_event(t, GCT_PMU_ACTUAL_FREQUENCY, engine,
			     ON_GT(engine->gt, I915_PMU_ACTUAL_FREQUENCY), "M");
		expect_event(t, GCT_PMU_REQUESTED_FREQUENCY, engine,
			     ON_GT(engine->gt, I915_PMU_REQUESTED_FREQUENCY), "M");
		expect_event(t, GCT_PMU_SLEEP, engine, ON_GT(engine->gt, I915_PMU_RC6_RESIDENCY),
			     "ns");
		expect_event(t, GCT_PMU_AWAKE, engine,
			     ON_GT(engine->gt, I915_PMU_SOFTWARE_GT_AWAKE_TIME), "ns");
	}
	expect_event(t, GCT_PMU_INTERRUPTS, t->dev->engines, I915_PMU_INTERRUPTS, "");
	check_file_modes(t);
}

GCT_TEST(event_format, .describe = "sysfs tells perf which bits of a config name an event.",
	 .needs = NEEDS_PMU)
{
	uint64_t config = 0;

	gct_assert_errno(
		t, gct_pmu_set_field(test_pmu(t), "i915_eventid", I915_PMU_INTERRUPTS, &config), 0,
		"perf could not put the number of an event into i915_eventid");
	gct_expect_hex(t, config, ==, I915_PMU_INTERRUPTS, "the field is not at bit 0");
}

GCT_TEST(
	pmu_read,
	.describe = "Every event in sysfs can be read and opened, also one that gct does not know.",
	.needs = NEEDS_PMU)
{
	g_auto(GStrv) names = gct_pmu_event_names(test_pmu(t));

	gct_assert(t, names[0], "%s/events lists no event", test_pmu(t)->folder);
	for (char **name = names; *name; name++) {
		struct gct_pmu_event event;

		if (gct_expect_errno(t, gct_pmu_event_named(test_pmu(t), *name, &event), 0,
				     "perf could not read the event %s", *name))
			gct_expect_errno(t, try_event(t, event.config), 0, "sysfs lists %s", *name);
	}
}

GCT_TEST(invalid_init,
	 .describe = "An event can neither sample, nor record branches, nor follow a process.",
	 .needs = NEEDS_PMU)
{
	check_refused_modes(t);
}

GCT_TEST(invalid_open,
	 .describe = "An unknown event, or one of an absent engine or GT, is refused.",
	 .needs = NEEDS_PMU)
{
	unsigned int gts = 0;

	for_each_engine (t, engine)
		gts = MAX(gts, engine->gt + 1u);
	gct_expect_errno(t, try_event(t, UINT64_MAX), -ENOENT, "no event has all bits set");
	gct_expect_errno(t, try_event(t, __I915_PMU_OTHER(UNKNOWN_OTHER_EVENT)), -ENOENT,
			 "there is no such event");
	gct_expect_errno(t, try_event(t, __I915_PMU_ENGINE(GCT_ENGINE_RENDER, 0, UNKNOWN_SAMPLE)),
			 -ENOENT, "an engine has no such event");
	gct_expect_errno(t, try_event(t, I915_PMU_ENGINE_BUSY(GCT_ENGINE_RENDER, ABSENT_INSTANCE)),
			 -ENODEV, "there is no such engine");
	gct_expect_errno(t, try_event(t, ON_GT(gts, I915_PMU_SOFTWARE_GT_AWAKE_TIME)), -ENOENT,
			 "there is no such GT");
	gct_expect_errno(t, try_event(t, ON_GT(1, I915_PMU_INTERRUPTS)), -ENOENT,
			 "interrupts are counted for the whole device");
}

GCT_TEST(unprivileged_access,
	 .describe = "An ordinary user can open an event only if perf_event_paranoid allows it.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_pmu, &gct_need_root))
{
	check_privilege(t);
}

GCT_TEST(faulting_read,
	 .describe =
		 "An event can be read into an untouched GPU buffer, and not into a closed page.",
	 .needs = NEEDS_PMU)
{
	check_faulting_read(t);
}

GCT_TEST(module_unload, .describe = "An event holds the driver's module until it is closed.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_pmu, &gct_need_sole_client))
{
	check_event_holds_driver(t);
}

GCT_TEST(unbind,
	 .describe = "An event outlives its GPU: it can be read and closed after the driver is "
		     "unbound, and the PMU comes back with the GPU. The old device is freed.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_pmu, &need_rebinding),
	 .tags = GCT_DISRUPTIVE | GCT_SLOW)
{
	check_unbind(t);
}
