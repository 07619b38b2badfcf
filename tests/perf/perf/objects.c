/* What a stream leaves on one of the driver's lists is no leak to kmemleak. debugfs shows it. */
#include "common/streams.h"
#include "intel/device/drop_caches.h"
#include "machine/bystanders.h"

#define ROUNDS 3
/* A leak grows in every try. A cache that fills, or an object on its way out, does not. */
#define TRIES 4

#define DROP_ALL_UNUSED \
	(GCT_DROP_RETIRE | GCT_DROP_ACTIVE | GCT_DROP_IDLE | GCT_DROP_FREED | GCT_DROP_RCU)

struct stock {
	const char *what;
	enum gct_driver driver;
	const char *files; /* A pattern below the GPU's folder in debugfs. */
	const char *item; /* Each match counts as the number in its group, or else as one. */
};

static const struct stock stocks[] = {
	{ "buffer objects", GCT_DRIVER_I915, "i915_gem_objects", "(\\d+) shrinkable" },
	{ "bytes of buffers", GCT_DRIVER_XE, "gtt_mm", "usage: (\\d+)" },
	{ "exec queues", GCT_DRIVER_XE, "gt[0-9]/uc/guc_info", "GuC ID:" },
	/* One that is freed stays listed for a while, with its fence. */
	{ "batches of the kernel's", GCT_DRIVER_XE, "[gt]*[0-9]/sa_info", "size +\\d+$" },
};

static int64_t count(struct gct_test *t, const struct stock *stock)
{
	g_autofree char *text = gct_read_matching("%s/%s", t->dev->gpu.debugfs, stock->files);
	g_autoptr(GRegex) item = g_regex_new(stock->item, G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	int64_t sum = 0;

	gct_require(t, *text, "the driver's debugfs has no %s", stock->files);
	for (g_regex_match(item, text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *number = g_match_info_fetch(match, 1);

		sum += number ? g_ascii_strtoll(number, NULL, 10) : 1;
	}
	return sum;
}

static void take_stock(struct gct_test *t, int64_t *counts)
{
	if (t->dev->driver == GCT_DRIVER_I915)
		gct_require(t, !gct_i915_drop_caches(&t->dev->gpu, DROP_ALL_UNUSED),
			    "the driver's files in debugfs cannot be written");
	for (size_t i = 0; i < G_N_ELEMENTS(stocks); i++)
		counts[i] = stocks[i].driver == t->dev->driver ? count(t, &stocks[i]) : 0;
}

/* A reference that is kept to the context keeps the context's own objects. */
static void use_streams(struct gct_test *t, uint64_t other)
{
	struct gct_stream_config config = context_config(t);
	uint64_t previous;

	if (gct_stream_has(t->dev, GCT_STREAM_BUFFER_SIZE))
		config.buffer_bytes = SMALLEST_BUFFER_BYTES;
	expect_batch_runs(t, config.context, "before its stream");

	struct gct_stream *stream = gct_test_start_stream(t, &config);

	gct_must(t, gct_stream_switch_config(stream, other, &previous), "switch the config");
	gct_assert_errno(t, try_open(t, &config), -EBUSY, "the unit is taken");
	gct_release(t, stream);
	config.config_id = INT32_MAX;
	gct_assert_errno(t, try_open(t, &config), -EINVAL, "no config has this id");
	gct_release(t, config.context);
}

GCT_TEST(objects_are_freed,
	 .describe = "Streams that are opened, switched and closed, or refused, leave no buffer, "
		     "batch or queue behind, and let go of their contexts.",
	 .needs = GCT_NEEDS(&need_config_switch, &gct_need_stream_access, &gct_need_root,
			    &gct_need_sole_client))
{
	const uint64_t other = gct_test_load_set(t, gct_test_other_set(t));
	int64_t before[G_N_ELEMENTS(stocks)], after[G_N_ELEMENTS(stocks)];
	unsigned int suspects = GCT_MASK(G_N_ELEMENTS(stocks));

	use_streams(t, other);
	take_stock(t, after);
	for (int attempt = 0; attempt < TRIES && suspects; attempt++) {
		memcpy(before, after, sizeof(before));
		for (int round = 0; round < ROUNDS; round++)
			use_streams(t, other);
		take_stock(t, after);
		for (size_t i = 0; i < G_N_ELEMENTS(stocks); i++)
			if (after[i] - before[i] < ROUNDS)
				suspects &= ~GCT_BIT(i);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(stocks); i++)
		gct_expect(t, !(suspects & GCT_BIT(i)), "every %d rounds leave %" PRId64 " more %s",
			   ROUNDS, after[i] - before[i], stocks[i].what);
}
