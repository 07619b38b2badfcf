/* The error paths with which a driver sets up its counter interfaces. */
#include "common/fault_filter.h"
#include "common/rebinding.h"
#include "common/scarcity.h"
#include "eustall/eustall.h"
#include "fixture/stream.h"
#include "machine/bystanders.h"
#include "pmu/pmu.h"

#define NUMA_NODES "/sys/devices/system/node/node1"

static const char *const i915_functions[] = { "i915_perf_init", "i915_pmu_register", NULL };
static const char *const xe_functions[] = { "xe_oa_init", "xe_oa_register", "xe_pmu_register",
					    "xe_eu_stall_init", NULL };

struct probe {
	struct gct_test *t;
	struct gct_gpu gpu;
	struct gct_pmu pmu;
	unsigned int events;
	bool has_streams;
};

static unsigned int count_events(const struct gct_pmu *pmu)
{
	g_auto(GStrv) names = gct_pmu_event_names(pmu);

	return g_strv_length(names);
}

static void unbind(void *data, G_GNUC_UNUSED int result)
{
	const struct probe *probe = data;

	unbind_gpu(probe->t, &probe->gpu);
}

/* i915 goes on without a PMU that it cannot register. */
static int bind_driver(void *data)
{
	const struct probe *probe = data;
	g_autofree char *path = g_strdup_printf("/sys/bus/pci/drivers/%s/bind", probe->gpu.driver);
	const int error = gct_write_text(path, probe->gpu.slot);

	if (error)
		return error;
	if (!g_file_test(probe->pmu.folder, G_FILE_TEST_EXISTS)) {
		unbind(data, 0);
		return -ENOMEM;
	}

	g_autofree char *metrics = gct_read_matching(
		"/sys/bus/pci/devices/%s/drm/card*/metrics/../dev", probe->gpu.slot);

	gct_expect_cmp(probe->t, count_events(&probe->pmu), ==, probe->events,
		       "the driver is bound, with a part of its PMU's events");
	gct_expect(probe->t, *metrics || !probe->has_streams,
		   "the driver is bound, and has no folder for its configs");
	return 0;
}

static bool allocates_in(struct gct_test *t, const char *function)
{
	if (g_str_equal(function, "i915_perf_init"))
		return gct_stream_has(t->dev, GCT_STREAM_BASIC);
	return !g_str_equal(function, "xe_eu_stall_init") || gct_stall_can_decode(t->gen);
}

GCT_TEST(probe_without_memory,
	 .describe = "Whichever allocation fails while the streams, the PMU or EU stall sampling "
		     "are set up, the probe fails or does without, and the next one offers all.",
	 .needs = GCT_NEEDS(&gct_need_intel, &need_fault_filter, &need_rebinding),
	 .tags = GCT_DISRUPTIVE | GCT_SLOW)
{
	const char *const *function =
		t->dev->driver == GCT_DRIVER_XE ? xe_functions : i915_functions;
	struct probe probe = { t, t->dev->gpu,
			       .has_streams = gct_stream_has(t->dev, GCT_STREAM_BASIC) };
	g_autoptr(GPtrArray) chosen = g_ptr_array_new();

	gct_require(t, !g_file_test(NUMA_NODES, G_FILE_TEST_EXISTS),
		    "with several NUMA nodes, a worker of the kernel's makes the probe");
	gct_require(t, !gct_pmu_find(t->dev, &probe.pmu), "the driver has no PMU");
	probe.events = count_events(&probe.pmu);
	for (; *function; function++)
		if (allocates_in(t, *function))
			g_ptr_array_add(chosen, (void *)*function);
	gct_release(t, g_steal_pointer(&t->dev));
	note_binding(t, &probe.gpu);
	unbind_gpu(t, &probe.gpu);
	for (unsigned int i = 0; i < chosen->len; i++) {
		g_autofree char *what =
			g_strdup_printf("probe through %s()", (char *)chosen->pdata[i]);

		fail_only_within(t, probe.gpu.driver, chosen->pdata[i]);
		expect_survives_failed_allocations(t, (struct scarce_request){ what, bind_driver,
									       unbind, &probe,
									       .one_sweep = true });
	}
}
