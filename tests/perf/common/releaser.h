/* Ending a batch's loop from another thread, to see whether a call waits for that batch. */
#pragma once

#include "gct_test.h"

struct releaser *release_after(struct gct_loop *loop, uint64_t ns);

/** releaser_end() - Wait for it, and free it. Return: whether it had let the loop go already. */
bool releaser_end(struct releaser *releaser);
