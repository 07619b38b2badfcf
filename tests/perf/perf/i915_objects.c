/* A buffer object that a stream leaves behind stays on the driver's lists, unseen by kmemleak. */
#include "common/streams.h"
#include "intel/device/drop_caches.h"

#define STREAMS 6

#define DROP_ALL_UNUSED \
	(GCT_DROP_RETIRE | GCT_DROP_ACTIVE | GCT_DROP_IDLE | GCT_DROP_FREED | GCT_DROP_RCU)

static uint64_t count_objects(struct gct_test *t)
{
	g_autofree char *path = g_build_filename(t->dev->gpu.debugfs, "i915_gem_objects", NULL);
	const int error = gct_i915_drop_caches(&t->dev->gpu, DROP_ALL_UNUSED);
	g_autofree char *text = gct_read_text(path);

	gct_require(t, !error && text, "the driver's files in debugfs cannot be used");
	return g_ascii_strtoull(text, NULL, 10);
}

static void use_stream(struct gct_test *t, const struct gct_stream_config *config, uint64_t other)
{
	struct gct_stream *stream = gct_test_start_stream(t, config);
	uint64_t previous;

	gct_must(t, gct_stream_switch_config(stream, other, &previous), "switch the config");
	gct_release(t, stream);
}

GCT_TEST(objects_are_freed,
	 .describe = "Streams that are opened, switched and closed leave no buffer object behind.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_config_switch, &gct_need_stream_access,
			    &gct_need_root, &gct_need_sole_client))
{
	const struct gct_stream_config config = context_config(t);
	const uint64_t other = gct_test_load_set(t, gct_test_other_set(t));

	/* The first stream makes the context's own objects. */
	use_stream(t, &config, other);

	const uint64_t before = count_objects(t);

	for (int i = 0; i < STREAMS; i++)
		use_stream(t, &config, other);
	gct_expect_cmp(t, count_objects(t), <, before + STREAMS, "each stream leaves an object");
}
