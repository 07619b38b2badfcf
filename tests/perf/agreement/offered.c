/* Where an interface is missing its tests skip, so a driver that loses one would stay green. */
#include "eustall/eustall.h"
#include "fixture/stream.h"
#include "pmu/pmu.h"

/* Only a virtual function lacks it, and a guest that is given one cannot see its parent. */
#define XE_IDLE_FOLDER "device/tile0/gt0/gtidle"

#define ALL_STREAMS_SINCE "6.11" /* xe's first; i915 had DG2's and Meteor Lake's by then. */
#define XE_PMU_AND_STALLS_SINCE "6.15"

GCT_DEFINE_NEED(need_whole_gpu, "an Intel GPU that is no virtual function", &gct_need_intel)
{
	g_autofree char *idle = g_build_filename(t->dev->gpu.sysfs, XE_IDLE_FOLDER, NULL);

	gct_require(t, t->dev->driver != GCT_DRIVER_XE || g_file_test(idle, G_FILE_TEST_EXISTS),
		    "a virtual function has no counters");
}

GCT_TEST(interfaces_offered,
	 .describe = "The driver offers the streams, the PMU and the EU stall sampling that its "
		     "version has for this GPU.",
	 .needs = GCT_NEEDS(&need_whole_gpu))
{
	const bool xe = t->dev->driver == GCT_DRIVER_XE;
	const bool has_perf = g_file_test(GCT_PMU_PARANOID_PATH, G_FILE_TEST_EXISTS);
	struct gct_stall_facts facts;
	struct gct_pmu pmu;

	gct_expect(t,
		   gct_stream_has(t->dev, GCT_STREAM_BASIC) || !t->gen->config_registers ||
			   !gct_kernel_is_from(ALL_STREAMS_SINCE),
		   "the driver offers no counter stream");
	if (xe && !gct_kernel_is_from(XE_PMU_AND_STALLS_SINCE))
		return;
	if (has_perf)
		gct_expect_errno(t, gct_pmu_find(t->dev, &pmu), 0, "the driver has no PMU");
	if (xe && gct_stall_can_decode(t->gen))
		gct_expect_errno(t, gct_stall_query(t->dev, &facts), 0, "xe samples no EU stalls");
}
