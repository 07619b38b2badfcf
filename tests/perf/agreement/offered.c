/* Where an interface is missing its tests skip, so a driver that loses one would stay green. */
#include "eustall/eustall.h"
#include "fixture/stream.h"
#include "intel/device/xe_query.h"
#include "pmu/pmu.h"

/* Only a virtual function lacks it, and a guest that is given one cannot see its parent. */
#define XE_IDLE_FOLDER "device/tile0/gt0/gtidle"

#define ALL_STREAMS_SINCE "6.11" /* xe's first; i915 had DG2's and Meteor Lake's by then. */
#define XE_PMU_AND_STALLS_SINCE "6.15"
#define XE_FREQUENCIES_SINCE "6.16"

#define VERSION(major, minor, patch) ((major) << 16 | (minor) << 8 | (patch))
#define GUC_ACTIVITY_SINCE VERSION(1, 14, 1)

GCT_DEFINE_NEED(need_whole_gpu, "an Intel GPU that is no virtual function", &gct_need_intel)
{
	g_autofree char *idle = g_build_filename(t->dev->gpu.sysfs, XE_IDLE_FOLDER, NULL);

	gct_require(t, t->dev->driver != GCT_DRIVER_XE || g_file_test(idle, G_FILE_TEST_EXISTS),
		    "a virtual function has no counters");
}

static bool guc_counts_activity(struct gct_test *t)
{
	struct drm_xe_query_uc_fw_version guc = { .uc_type = XE_QUERY_UC_TYPE_GUC_SUBMISSION };
	struct drm_xe_device_query query = { .query = DRM_XE_DEVICE_QUERY_UC_FW_VERSION,
					     .size = sizeof(guc),
					     .data = (uintptr_t)&guc };

	gct_must(t, gct_ioctl(t->dev->fd, DRM_IOCTL_XE_DEVICE_QUERY, &query),
		 "ask for the GuC's version");
	return VERSION(guc.major_ver, guc.minor_ver, guc.patch_ver) >= GUC_ACTIVITY_SINCE;
}

static bool has_rc6(struct gct_test *t)
{
	g_autofree char *path = g_build_filename(t->dev->gpu.sysfs, "power/rc6_enable", NULL);
	uint64_t enabled;

	return !gct_read_number(path, &enabled) && enabled;
}

/* Return: a bit for each enum gct_pmu_figure that the PMU must have. */
static unsigned int due_figures(struct gct_test *t)
{
	const char *platform = t->dev->facts.platform->name;
	const bool has_rps = t->gen->layout >= GCT_LAYOUT_GEN6;
	/* An Atom's actual frequency is behind a lock that the sampler cannot take. */
	const bool atom = g_str_equal(platform, "byt") || g_str_equal(platform, "chv");

	if (t->dev->driver == GCT_DRIVER_I915)
		return GCT_BIT(GCT_PMU_BUSY) | GCT_BIT(GCT_PMU_EVENT_WAIT) |
		       GCT_BIT(GCT_PMU_AWAKE) | GCT_BIT(GCT_PMU_INTERRUPTS) |
		       has_rc6(t) << GCT_PMU_SLEEP | has_rps << GCT_PMU_SEMAPHORE |
		       has_rps << GCT_PMU_REQUESTED_FREQUENCY |
		       (has_rps && !atom) << GCT_PMU_ACTUAL_FREQUENCY;

	const bool frequencies = gct_kernel_is_from(XE_FREQUENCIES_SINCE);
	const bool activity = guc_counts_activity(t);

	return GCT_BIT(GCT_PMU_SLEEP) | activity << GCT_PMU_BUSY | activity << GCT_PMU_AVAILABLE |
	       frequencies << GCT_PMU_REQUESTED_FREQUENCY | frequencies << GCT_PMU_ACTUAL_FREQUENCY;
}

static void expect_figures(struct gct_test *t, const struct gct_pmu *pmu)
{
	const unsigned int due = due_figures(t);
	unsigned int offered = 0;
	struct gct_pmu_event event;

	for (enum gct_pmu_figure figure = 0; figure < GCT_PMU_FIGURES; figure++)
		offered |= !gct_pmu_event(pmu, figure, t->dev->engines, &event) << figure;
	gct_expect_hex(t, offered & due, ==, due,
		       "the PMU lacks events; each bit is one of enum gct_pmu_figure");
}

static void expect_stream_features(struct gct_test *t)
{
	const bool has_media =
		t->gen->formats & GCT_FORMATS_OAM && gct_device_engine(t->dev, GCT_ENGINE_VIDEO);

	gct_assert(t, gct_stream_has(t->dev, GCT_STREAM_BASIC),
		   "the driver offers no counter stream");
	gct_expect(t, gct_stream_has(t->dev, GCT_STREAM_MEDIA_UNITS) || !has_media,
		   "the driver offers no media unit");
}

GCT_TEST(interfaces_offered,
	 .describe = "The driver offers the streams, the media units, the PMU's events and the EU "
		     "stall sampling that its version has for this GPU.",
	 .needs = GCT_NEEDS(&need_whole_gpu))
{
	const bool xe = t->dev->driver == GCT_DRIVER_XE;
	const bool has_perf = g_file_test(GCT_PMU_PARANOID_PATH, G_FILE_TEST_EXISTS);
	struct gct_stall_facts facts;
	struct gct_pmu pmu;

	if (t->gen->config_registers && gct_kernel_is_from(ALL_STREAMS_SINCE))
		expect_stream_features(t);
	if (xe && !gct_kernel_is_from(XE_PMU_AND_STALLS_SINCE))
		return;
	if (has_perf && gct_expect_errno(t, gct_pmu_find(t->dev, &pmu), 0, "the driver has no PMU"))
		expect_figures(t, &pmu);
	if (xe && gct_stall_can_decode(t->gen))
		gct_expect_errno(t, gct_stall_query(t->dev, &facts), 0, "xe samples no EU stalls");
}
