/*
 * What several files of tests need. A test lists what a GPU or kernel may lack first, so that a
 * machine counts as unfit only for tests that it could otherwise run.
 */
#pragma once

#include "fixture/stream.h"

#define NEEDS_ROOT_AND_STREAMS GCT_NEEDS(&gct_need_stream_access, &gct_need_root)
#define NEEDS_I915_STREAMS GCT_NEEDS(&gct_need_i915, &gct_need_stream_access)

extern const struct gct_need need_context_ids;
extern const struct gct_need need_context_unit;
extern const struct gct_need need_flex_counters;
extern const struct gct_need need_config_switch;
extern const struct gct_need need_hold_preemption;
extern const struct gct_need need_media_unit;
extern const struct gct_need need_leave_to_crash;

/** may_crash() - Whether that need is met, for a test that can also do a part of its work. */
bool may_crash(void);
