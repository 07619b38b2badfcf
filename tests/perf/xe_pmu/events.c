/* Which events xe has, and who may open them. */
#include "common/pmu_checks.h"
#include "common/rebinding.h"
#include "common/scarcity.h"

GCT_BINARY("xe's perf PMU: the engines' activity, C6 and frequencies.")

#define NEEDS_PMU GCT_NEEDS(&gct_need_xe, &need_pmu)

#define ABSENT_GT 15
#define ABSENT_ENGINE 200
#define ABSENT_FUNCTION 0xffff
#define UNKNOWN_EVENT 0xfff

static void expect_event(struct gct_test *t, enum gct_pmu_figure figure,
			 const struct gct_engine *engine, const char *unit)
{
	const struct gct_pmu_event event = test_event(t, figure, engine);

	gct_expect(t, g_str_equal(event.unit, unit), "%s is in '%s', not '%s'", event.name,
		   event.unit, unit);
	gct_expect_errno(t, try_event(t, event.config), 0, "sysfs lists %s, and there is %s",
			 event.name, engine->name);
}

GCT_TEST(event_list,
	 .describe =
		 "The events that sysfs lists have their units, and open for each engine and GT.",
	 .needs = GCT_NEEDS(&gct_need_xe, &need_busy_time))
{
	for_each_engine (t, engine) {
		expect_event(t, GCT_PMU_BUSY, engine, "");
		expect_event(t, GCT_PMU_AVAILABLE, engine, "");
		if (engine != gt_engine(t, engine->gt))
			continue;
		expect_event(t, GCT_PMU_SLEEP, engine, "ms");
		expect_event(t, GCT_PMU_ACTUAL_FREQUENCY, engine, "MHz");
		expect_event(t, GCT_PMU_REQUESTED_FREQUENCY, engine, "MHz");
	}
	check_file_modes(t);
}

GCT_TEST(invalid_init,
	 .describe = "xe refuses an event that samples, records branches or follows a process.",
	 .needs = NEEDS_PMU)
{
	check_refused_modes(t);
}

static void expect_refused(struct gct_test *t, enum gct_pmu_figure figure, const char *field,
			   uint64_t value)
{
	struct gct_pmu_event event = test_event(t, figure, t->dev->engines);

	gct_must(t, gct_pmu_set_field(test_pmu(t), field, value, &event.config), "set the field %s",
		 field);
	gct_expect_errno(t, try_event(t, event.config), -ENOENT, "%s cannot have %s=%" PRIu64,
			 event.name, field, value);
}

GCT_TEST(invalid_open,
	 .describe = "An unknown event, one of an absent engine, GT or function, and a GT's event "
		     "that names an engine are refused.",
	 .needs = GCT_NEEDS(&gct_need_xe, &need_busy_time))
{
	expect_refused(t, GCT_PMU_BUSY, "event", 0);
	expect_refused(t, GCT_PMU_BUSY, "event", UNKNOWN_EVENT);
	expect_refused(t, GCT_PMU_BUSY, "gt", ABSENT_GT);
	expect_refused(t, GCT_PMU_BUSY, "engine_class", ABSENT_ENGINE);
	expect_refused(t, GCT_PMU_BUSY, "engine_instance", ABSENT_ENGINE);
	expect_refused(t, GCT_PMU_BUSY, "function", ABSENT_FUNCTION);
	expect_refused(t, GCT_PMU_SLEEP, "gt", ABSENT_GT);
	expect_refused(t, GCT_PMU_SLEEP, "engine_class", GCT_ENGINE_COPY);
	expect_refused(t, GCT_PMU_ACTUAL_FREQUENCY, "engine_instance", 1);
	expect_refused(t, GCT_PMU_REQUESTED_FREQUENCY, "function", 1);
}

GCT_TEST(unprivileged_access,
	 .describe =
		 "xe's events are open to an ordinary user only if perf_event_paranoid allows it.",
	 .needs = GCT_NEEDS(&gct_need_xe, &need_pmu, &gct_need_root))
{
	check_privilege(t);
}

GCT_TEST(faulting_read,
	 .describe = "An event can be read into an untouched buffer of xe's, and not into a closed "
		     "page.",
	 .needs = NEEDS_PMU)
{
	check_faulting_read(t);
}

GCT_TEST(module_unload, .describe = "xe cannot be unloaded while an event is open.",
	 .needs = GCT_NEEDS(&gct_need_xe, &need_pmu, &gct_need_sole_client))
{
	check_event_holds_driver(t);
}

struct opening {
	const struct gct_pmu *pmu;
	struct perf_event_attr attributes;
};

static int open_event(void *data)
{
	const struct opening *opening = data;

	return gct_perf_event_open(&opening->attributes, -1, opening->pmu->cpu, -1);
}

GCT_TEST(open_without_memory,
	 .describe = "Whichever allocation or copy fails, an event that keeps its GT awake is "
		     "refused or opens, and holds nothing afterwards.",
	 .needs = GCT_NEEDS(&gct_need_xe, &need_pmu, &need_fault_injection),
	 .tags = GCT_SLOW | GCT_DISRUPTIVE)
{
	const uint64_t config = test_event(t, GCT_PMU_BUSY, t->dev->engines).config;
	struct opening opening = { test_pmu(t), gct_pmu_attributes(test_pmu(t), config) };

	/* xe_pmu_event_init() does not tell a lack of memory from a GT that will not wake. */
	expect_survives_failed_allocations(t, (struct scarce_request){ "open an event", open_event,
								       take_back_descriptor,
								       &opening, -EINVAL });
}

GCT_TEST(unbind,
	 .describe = "An event can be read and closed after xe has let go of the GPU, and the PMU "
		     "comes back with the GPU. The old device is freed.",
	 .needs = GCT_NEEDS(&gct_need_xe, &need_pmu, &need_rebinding),
	 .tags = GCT_DISRUPTIVE | GCT_SLOW)
{
	check_unbind(t);
}
