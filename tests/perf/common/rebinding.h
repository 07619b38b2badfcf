/* Taking the driver from the GPU, and giving it back. */
#pragma once

#include "gct_test.h"

/* Root, no other client, and --long: a screen on that GPU goes dark. */
extern const struct gct_need need_rebinding;

/** note_binding() - Releasing the result binds the driver again, as the test's end does. */
struct gct_undo *note_binding(struct gct_test *t, const struct gct_gpu *gpu);

/** unbind_gpu() - After note_binding(). */
void unbind_gpu(struct gct_test *t, const struct gct_gpu *gpu);

/** expect_old_device_freed() - For a @gpu that was unbound with no client, and is bound again. */
void expect_old_device_freed(struct gct_test *t, const struct gct_gpu *gpu);
