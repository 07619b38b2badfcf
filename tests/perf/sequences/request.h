/* A request to open a stream as a list of properties, for whichever driver has the GPU. */
#pragma once

#include "common/streams.h"
#include "intel/oa/i915.h"
#include "intel/oa/xe.h"

struct request {
	struct gct_device *dev;
	union {
		struct gct_i915_request i915;
		struct gct_xe_request xe;
	};
};

/* Gives the driver's own id of a property that both have. */
#define PROPERTY(request, i915_name, xe_name)                                     \
	((request)->dev->driver == GCT_DRIVER_XE ? DRM_XE_OA_PROPERTY_##xe_name : \
						   DRM_I915_PERF_PROP_##i915_name)

struct request request_for(struct gct_device *dev, const struct gct_stream_config *config);
void request_set(struct request *request, uint32_t id, uint64_t value);

/** request_start_enabled() - Take back the wish to be opened disabled. */
void request_start_enabled(struct request *request);
void request_reverse(struct request *request);

/** request_open() - Return: the stream's descriptor, or the error. */
int request_open(const struct request *request);

/** request_try() - Open the stream and close it again. Return: 0 or the error. */
int request_try(const struct request *request);

/** request_add_fence() - Have xe signal a new fence, through @sync, once the config has run. */
struct gct_xe_fence *request_add_fence(struct gct_test *t, struct gct_xe_request *request,
				       struct drm_xe_sync *sync);
