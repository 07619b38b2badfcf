/* The parts of i915's perf interface that Debian 12's libdrm lacks, under names of our own. */
#pragma once

#include <i915_drm.h>

#define GCT_DRM_I915_PERF_PROP_OA_ENGINE_CLASS 9
#define GCT_DRM_I915_PERF_PROP_OA_ENGINE_INSTANCE 10

#define GCT_I915_OAR_FORMAT_A32u40_A4u32_B8_C8 11
#define GCT_I915_OA_FORMAT_A24u40_A14u32_B8_C8 12
#define GCT_I915_OAM_FORMAT_MPEC8u64_B8_C8 13
#define GCT_I915_OAM_FORMAT_MPEC8u32_B8_C8 14
