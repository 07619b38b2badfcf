/* i915's two ways of asking about a device. */
#pragma once

#include "device/device.h"

GCT_MUST_CHECK int gct_i915_param(const struct gct_device *dev, int param, int *value);

/** gct_i915_has_perf_revision() - Whether the perf interface is at revision @least or later. */
bool gct_i915_has_perf_revision(const struct gct_device *dev, int least);

/** gct_i915_query() - The whole answer to a DRM_I915_QUERY_* item. The caller unrefs @out. */
GCT_MUST_CHECK int gct_i915_query(const struct gct_device *dev, uint64_t query, uint32_t flags,
				  GBytes **out);

/** gct_i915_schedules_with() - Whether i915 states the I915_SCHEDULER_CAP_* @capability. */
bool gct_i915_schedules_with(const struct gct_device *dev, int capability);
