#include "common/releaser.h"

#include <stdatomic.h>

struct releaser {
	struct gct_loop *loop;
	uint64_t at_ns;
	atomic_bool released;
	GThread *thread;
};

static void *release_later(void *argument)
{
	struct releaser *releaser = argument;

	while (gct_keep_waiting(releaser->at_ns))
		continue;
	releaser->released = true;
	gct_loop_release(releaser->loop);
	return NULL;
}

struct releaser *release_after(struct gct_loop *loop, uint64_t ns)
{
	struct releaser *releaser = g_new(struct releaser, 1);

	*releaser = (struct releaser){ loop, gct_now_ns() + ns };
	releaser->thread = g_thread_new("releaser", release_later, releaser);
	return releaser;
}

bool releaser_end(struct releaser *releaser)
{
	const bool released = releaser->released;

	g_thread_join(releaser->thread);
	g_free(releaser);
	return released;
}
