#include "sample.h"

#include <unistd.h>

struct gct_gpu_facts *sample_gpu(const char *platform)
{
	static struct gct_gpu_facts facts;

	gct_model_gpu(gct_platform_by_name(platform), &facts);
	return &facts;
}

struct gct_catalog *sample_open(const void *data, size_t size, GError **error)
{
	g_autofree char *path = NULL;
	int fd = g_file_open_tmp("gct-sample-XXXXXX", &path, NULL);

	assert_int_equal(write(fd, data, size), size);
	close(fd);

	struct gct_catalog *catalog = gct_catalog_open(path, error);

	unlink(path);
	return catalog;
}

struct gct_metric_set *sample_load(const char *xml, const struct gct_gpu_facts *facts)
{
	g_autoptr(GError) error = NULL;
	GCT_AUTO(gct_catalog) *catalog = sample_open(xml, strlen(xml), &error);
	struct gct_metric_set *set =
		catalog ? gct_catalog_load_set(catalog, facts, "S", &error) : NULL;

	if (error)
		fail_msg("%s", error->message);
	return set;
}
