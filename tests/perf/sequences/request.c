#include "request.h"

#include <unistd.h>

#define SWAP(a, b)                            \
	do {                                  \
		const __auto_type kept = (a); \
		(a) = (b);                    \
		(b) = kept;                   \
	} while (0)

static bool is_for_xe(const struct request *request)
{
	return request->dev->driver == GCT_DRIVER_XE;
}

struct request request_for(struct gct_device *dev, const struct gct_stream_config *config)
{
	struct request request = { dev };

	if (is_for_xe(&request))
		request.xe = gct_xe_request(config);
	else
		request.i915 = gct_i915_request(config);
	return request;
}

void request_set(struct request *request, uint32_t id, uint64_t value)
{
	if (is_for_xe(request))
		gct_xe_request_set(&request->xe, id, value);
	else
		gct_i915_request_set(&request->i915, id, value);
}

void request_start_enabled(struct request *request)
{
	if (is_for_xe(request))
		gct_xe_request_omit(&request->xe, DRM_XE_OA_PROPERTY_OA_DISABLED);
	else
		request->i915.flags &= ~I915_PERF_FLAG_DISABLED;
}

void request_reverse(struct request *request)
{
	const unsigned int count = is_for_xe(request) ? request->xe.count : request->i915.count;

	for (unsigned int low = 0, high = count - 1; low < high; low++, high--) {
		if (is_for_xe(request))
			SWAP(request->xe.properties[low], request->xe.properties[high]);
		else
			SWAP(request->i915.properties[low], request->i915.properties[high]);
	}
}

int request_open(const struct request *request)
{
	return is_for_xe(request) ? gct_xe_open(request->dev, &request->xe) :
				    gct_i915_open(request->dev, &request->i915);
}

int request_try(const struct request *request)
{
	const int fd = request_open(request);

	return fd < 0 ? fd : close(fd);
}

struct gct_xe_fence *request_add_fence(struct gct_test *t, struct gct_xe_request *request,
				       struct drm_xe_sync *sync)
{
	struct gct_xe_fence *fence;

	gct_must(t, gct_xe_fence_create(t->dev, &fence), "create a sync object");
	*sync = gct_xe_fence_sync(fence, DRM_XE_SYNC_FLAG_SIGNAL);
	gct_xe_request_set(request, DRM_XE_OA_PROPERTY_NUM_SYNCS, 1);
	gct_xe_request_set(request, DRM_XE_OA_PROPERTY_SYNCS, (uintptr_t)sync);
	return fence;
}
