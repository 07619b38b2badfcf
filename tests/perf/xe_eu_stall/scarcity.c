/* The error paths that only a lack of memory or descriptors reaches. */
#include "common/scarcity.h"
#include "common/stalls.h"
#include "intel/eustall/raw.h"

static int open_stream(void *test)
{
	struct gct_test *t = test;
	const struct drm_xe_ext_set_property gt =
		gct_stall_property(DRM_XE_EU_STALL_PROP_GT_ID, stall_gt(t), NULL);

	return gct_stall_request(t->dev, DRM_XE_OBSERVATION_OP_STREAM_OPEN, &gt);
}

static struct scarce_request opening(struct gct_test *t)
{
	return (struct scarce_request){ "open a stream", open_stream, take_back_descriptor, t };
}

GCT_TEST(open_without_descriptors,
	 .describe = "A stream that is refused for want of a descriptor leaves its GT free.",
	 .needs = NEEDS_STALLS)
{
	expect_survives_without_descriptors(t, opening(t));
}

GCT_TEST(open_without_memory,
	 .describe =
		 "Whichever allocation or copy fails, opening a stream says so or succeeds, and "
		 "leaves its GT free.",
	 .needs = GCT_NEEDS(&need_stalls, &need_fault_injection, &gct_need_sole_client),
	 .tags = GCT_SLOW | GCT_DISRUPTIVE)
{
	expect_failures_keep_nothing(t, opening(t));
}
