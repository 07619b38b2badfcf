/* i915's debugfs file that makes it finish what it would leave to its workers. */
#pragma once

#include "device/gpu.h"

enum gct_drop {
	GCT_DROP_RETIRE = 0x4, /* The requests that have ended. This one never waits. */
	GCT_DROP_ACTIVE = 0x8, /* Wait until no request is left. */
	GCT_DROP_FREED = 0x10,
	GCT_DROP_IDLE = 0x40, /* Wait until the GTs have parked. */
	GCT_DROP_RCU = 0x200,
};

/** gct_i915_drop_caches() - Do what the mask @drops says. Return: 0 or a negative errno. */
GCT_MUST_CHECK int gct_i915_drop_caches(const struct gct_gpu *gpu, unsigned int drops);
