#include "intel/device/gauges.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "intel/device/drop_caches.h"
#include "machine/bystanders.h"

static bool is_i915(const struct gct_gpu *gpu)
{
	return g_str_equal(gpu->driver, "i915");
}

/* Return: how often @phrase stands in @text, which it frees, or -ENOENT if that is empty. */
static int count_phrase(char *text, const char *phrase)
{
	int count = *text ? 0 : -ENOENT;

	for (const char *at = text; (at = strstr(at, phrase)); at++)
		count++;
	g_free(text);
	return count;
}

static int count_forcewake(const struct gct_gpu *gpu)
{
	static const char key[] = ".wake_count = ";

	if (!is_i915(gpu))
		return -ENOENT;

	g_autofree char *text = gct_read_matching("%s/gt*/forcewake", gpu->debugfs);
	int sum = 0;

	for (const char *at = text; (at = strstr(at, key)); at++)
		sum += (int)strtol(at + strlen(key), NULL, 10);
	return sum;
}

/*
 * This shows the first GT only. Each GT's rps_boost would tell too, but reading that takes
 * forcewake without a power reference, and the driver warns if the GT parks meanwhile.
 */
static int count_unparked_gts(const struct gct_gpu *gpu)
{
	if (!is_i915(gpu))
		return -ENOENT;
	return count_phrase(gct_read_matching("%s/i915_runtime_pm_status", gpu->debugfs),
			    "GPU idle: no");
}

/* A screen that is lit takes and drops these as it likes. The file needs PM_ADVANCED_DEBUG. */
static int count_runtime_references(const struct gct_gpu *gpu)
{
	if (is_i915(gpu) ||
	    count_phrase(gct_read_matching("%s/card*/enabled", gpu->sysfs), ": enabled") > 0)
		return -ENOENT;

	g_autofree char *path = g_build_filename(gpu->sysfs, "device/power/runtime_usage", NULL);
	uint64_t count;

	return gct_read_number(path, &count) ?: (int)count;
}

/* xe does not show its forcewake count, only what that leads to. */
static int count_sleepless_gts(const struct gct_gpu *gpu)
{
	if (is_i915(gpu))
		return -ENOENT;
	return count_phrase(gct_read_matching("%s/device/tile*/gt*/gtidle/idle_status", gpu->sysfs),
			    "gt-c0");
}

const struct gct_gauge *const gct_intel_gauges[] = {
	&(const struct gct_gauge){ "forcewake references", count_forcewake },
	&(const struct gct_gauge){ "a wake reference, by the GTs that are busy",
				   count_unparked_gts },
	&(const struct gct_gauge){ "runtime power references", count_runtime_references },
	&(const struct gct_gauge){ "forcewake, by the GTs that stay out of RC6",
				   count_sleepless_gts },
	NULL,
};

/* Without execlists, i915 notices only once a second that its last request has ended. */
void gct_intel_hasten_idling(const struct gct_gpu *gpu)
{
	if (is_i915(gpu)) {
		G_GNUC_UNUSED int error = gct_i915_drop_caches(gpu, GCT_DROP_RETIRE);
	}
}
