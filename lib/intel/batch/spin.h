/* A loop that any engine can leave, at the price that no packet may follow it. */
#pragma once

#include "batch/loop.h"

/** gct_batch_spin() - As gct_batch_loop(), but submit @batch next: the loop may be its end. */
struct gct_loop *gct_batch_spin(struct gct_batch *batch, enum gct_loop_mode mode);
