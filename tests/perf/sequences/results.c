/* The library takes any result that is not negative for success. A program need not. */
#include <sys/ioctl.h>

#include "request.h"

/* xe has the same numbers. */
#define ENABLE I915_PERF_IOCTL_ENABLE
#define DISABLE I915_PERF_IOCTL_DISABLE

/* Of no request that either driver knows. */
#define UNKNOWN_NUMBER 0x7f

static void expect_zero(struct gct_test *t, int fd, unsigned long request, void *argument,
			const char *what)
{
	gct_expect_cmp(t, gct_ioctl(fd, request, argument), ==, 0, "a request to %s gives not 0",
		       what);
}

GCT_TEST(plain_results,
	 .describe = "A request that has nothing to tell gives exactly 0, also if it is repeated, "
		     "and an unknown one gives EINVAL.",
	 .needs = NEEDS_STREAMS)
{
	const bool xe = t->dev->driver == GCT_DRIVER_XE;
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	const int fd = gct_test_open_stream(t, &config)->fd;
	uint64_t id =
		gct_must(t, try_add(t, scratch_config(t, gct_test_usual_set(t))), "add a config");
	struct drm_xe_oa_stream_status status = { 0 };
	struct drm_xe_oa_stream_info info = { 0 };

	expect_zero(t, fd, ENABLE, NULL, "enable a stream");
	expect_zero(t, fd, ENABLE, NULL, "enable a running stream");
	if (xe) {
		expect_zero(t, fd, DRM_XE_OBSERVATION_IOCTL_STATUS, &status, "tell the status");
		expect_zero(t, fd, DRM_XE_OBSERVATION_IOCTL_INFO, &info, "tell the buffer's size");
	}
	expect_zero(t, fd, DISABLE, NULL, "disable a stream");
	expect_zero(t, fd, DISABLE, NULL, "disable a stopped stream");
	gct_expect_errno(t, gct_ioctl(fd, _IO('i', UNKNOWN_NUMBER), NULL), -EINVAL,
			 "a stream gets an unknown request");
	gct_expect_cmp(t,
		       xe ? gct_xe_observe(t->dev, DRM_XE_OBSERVATION_OP_REMOVE_CONFIG, &id) :
			    gct_ioctl(t->dev->fd, DRM_IOCTL_I915_PERF_REMOVE_CONFIG, &id),
		       ==, 0, "a request to remove a config gives not 0");
}
