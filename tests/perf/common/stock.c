#include "common/stock.h"

#include <string.h>

#include "intel/device/drop_caches.h"
#include "machine/bystanders.h"

/* A leak grows in every try. A cache that fills, or an object on its way out, does not. */
#define TRIES 4
/* Workers free objects late. Each further try gives them so much longer. */
#define FREEING_NS (500 * GCT_NS_PER_MS)

#define DROP_UNUSED (GCT_DROP_RETIRE | GCT_DROP_ACTIVE | GCT_DROP_FREED | GCT_DROP_RCU)

struct stock {
	const char *what;
	enum gct_driver driver;
	const char *files; /* A pattern below the GPU's folder in debugfs. */
	const char *item; /* Each match counts as the number in its group, or else as one. */
	int64_t smallest; /* What one object counts as, at the least. */
};

static const struct stock stocks[] = {
	{ "buffer objects", GCT_DRIVER_I915, "i915_gem_objects", "(\\d+) shrinkable", 1 },
	{ "bytes of buffers", GCT_DRIVER_XE, "gtt_mm", "usage: (\\d+)", GCT_PAGE_SIZE },
	{ "exec queues", GCT_DRIVER_XE, "gt[0-9]/uc/guc_info", "GuC ID:", 1 },
	/* One that is freed stays listed for a while, with its fence. */
	{ "batches of the kernel's", GCT_DRIVER_XE, "[gt]*[0-9]/sa_info", "size +\\d+$", 1 },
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

static void take_stock(struct gct_test *t, const struct usage *usage, int64_t *counts)
{
	const unsigned int unused = DROP_UNUSED | (usage->beside_stream ? 0 : GCT_DROP_IDLE);

	if (t->dev->driver == GCT_DRIVER_I915)
		gct_require(t, !gct_i915_drop_caches(&t->dev->gpu, unused),
			    "the driver's files in debugfs cannot be written");
	for (size_t i = 0; i < G_N_ELEMENTS(stocks); i++)
		counts[i] = stocks[i].driver == t->dev->driver ? count(t, &stocks[i]) : 0;
}

/* Return: a bit for each stock that has grown by an object for every round. */
static unsigned int find_grown(struct gct_test *t, const struct usage *usage, const int64_t *before,
			       int64_t *after)
{
	unsigned int grown = 0;

	take_stock(t, usage, after);
	for (size_t i = 0; i < G_N_ELEMENTS(stocks); i++)
		if (after[i] - before[i] >= usage->rounds * stocks[i].smallest)
			grown |= GCT_BIT(i);
	return grown;
}

void expect_nothing_kept(struct gct_test *t, struct usage usage)
{
	int64_t before[G_N_ELEMENTS(stocks)], after[G_N_ELEMENTS(stocks)];
	unsigned int suspects = GCT_MASK(G_N_ELEMENTS(stocks));

	take_stock(t, &usage, after);
	for (int attempt = 0; attempt < TRIES && suspects; attempt++) {
		memcpy(before, after, sizeof(before));
		for (int round = 0; round < usage.rounds; round++)
			usage.run(t, usage.data);
		gct_wait_for(!(suspects &= find_grown(t, &usage, before, after)),
			     attempt * FREEING_NS);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(stocks); i++)
		gct_expect(t, !(suspects & GCT_BIT(i)), "every %d rounds leave %" PRId64 " more %s",
			   usage.rounds, after[i] - before[i], stocks[i].what);
}
