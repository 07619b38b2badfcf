#include "intel/device/drop_caches.h"

int gct_i915_drop_caches(const struct gct_gpu *gpu, unsigned int drops)
{
	g_autofree char *path = g_build_filename(gpu->debugfs, "i915_gem_drop_caches", NULL);
	g_autofree char *text = g_strdup_printf("%u", drops);

	return gct_write_text(path, text);
}
