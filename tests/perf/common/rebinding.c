#include "common/rebinding.h"

#include <string.h>

#include "machine/pci.h"

#define RENDER_NODE "renderD"

/* Workers may drop the last references to a device, a little after it is unbound. */
#define RELEASE_US G_USEC_PER_SEC

GCT_DEFINE_NEED(need_rebinding, "leave to bind the driver anew", &gct_need_root)
{
	gct_require(t, t->long_mode,
		    "this takes the driver from the GPU; run it with --long or GCT_LONG=1");
	gct_meet(t, &gct_need_sole_client);
}

struct gct_undo *note_binding(struct gct_test *t, const struct gct_gpu *gpu)
{
	struct gct_undo *undo;

	gct_must(t, gct_undo_binding(gpu, &undo), "record that the GPU is bound");
	gct_test_undo_at_end(t, undo);
	return undo;
}

void unbind_gpu(struct gct_test *t, const struct gct_gpu *gpu)
{
	g_autofree char *unbind = gct_pci_path(gpu->slot, "driver/unbind");

	gct_must(t, gct_write_text(unbind, gpu->slot), "unbind %s", gpu->driver);
}

static uint64_t minor_of(const char *node)
{
	return g_ascii_strtoull(strstr(node, RENDER_NODE) + strlen(RENDER_NODE), NULL, 10);
}

static uint64_t present_minor(struct gct_test *t, const struct gct_gpu *gpu)
{
	g_autofree char *path = gct_pci_path(gpu->slot, "drm");
	g_autoptr(GDir) nodes = g_dir_open(path, 0, NULL);

	for (const char *node; nodes && (node = g_dir_read_name(nodes));)
		if (g_str_has_prefix(node, RENDER_NODE))
			return minor_of(node);
	gct_fail(t, "the GPU has come back without a render node");
}

/*
 * A device keeps its minor until its last reference is gone, and a new one takes the lowest that is
 * free. The second round also frees what a probe of ours has allocated, for kmemleak to judge.
 */
void expect_old_device_freed(struct gct_test *t, const struct gct_gpu *gpu)
{
	struct gct_undo *undo = note_binding(t, gpu);

	unbind_gpu(t, gpu);
	g_usleep(RELEASE_US);
	gct_release(t, undo);
	gct_expect_cmp(t, present_minor(t, gpu), <=, minor_of(gpu->render_node),
		       "the old device still has its render node's number; has an event or a "
		       "stream since the last probe leaked a reference to it?");
}
