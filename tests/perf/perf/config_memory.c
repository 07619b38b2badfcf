/*
 * A config that is never freed shows in no list. Its registers do show in the kernel's memory, if
 * they are too many for any slab cache: little else allocates and keeps such blocks.
 */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/rebinding.h"
#include "common/streams.h"

#define SLAB_CACHES "/proc/slabinfo"
#define NOA_WRITE 0x9888
#define FORBIDDEN_REGISTER 0x2030 /* The render ring's tail. */

/* The largest block that the kernel can always find, and writes that need all of it. */
#define BLOCK_BYTES (32 << 10)
#define WRITES (BLOCK_BYTES / 2 / sizeof(struct gct_register_write) + 1)

#define ROUNDS 6
#define SUSPECT_BYTES ((ROUNDS - 1) * BLOCK_BYTES)
/* A leak grows in every try. What else the machine does will not. */
#define TRIES 8

/* 4 MiB, against which the rest of a probe does not count. */
#define LEFT_CONFIGS 128

GCT_DEFINE_NEED(need_slab_caches, "a kernel that lists its slab caches", &gct_need_root)
{
	gct_require(t, !access(SLAB_CACHES, R_OK), "this kernel has no " SLAB_CACHES);
}

/* Slab memory that is in no cache. */
static int64_t large_block_bytes(struct gct_test *t)
{
	/* Until this is read, each CPU keeps some of its counts to itself. */
	g_free(gct_read_text("/proc/sys/vm/stat_refresh"));

	g_autofree char *caches = gct_read_text(SLAB_CACHES);
	g_autofree char *memory = gct_read_text("/proc/meminfo");
	const char *total = memory ? strstr(memory, "\nSlab:") : NULL;

	if (!caches || !total)
		gct_broken(t, "cannot read how much memory the kernel's slabs take");

	g_auto(GStrv) rows = g_strsplit(caches, "\n", -1);
	int64_t bytes = g_ascii_strtoll(strchr(total, ':') + 1, NULL, 10) << 10;

	for (char **row = rows; *row; row++) {
		int64_t pages_each, slabs;

		if (sscanf(*row,
			   "%*s %*u %*u %*u %*u %" SCNd64
			   " : tunables %*u %*u %*u : slabdata %*u %" SCNd64,
			   &pages_each, &slabs) == 2)
			bytes -= slabs * pages_each * getpagesize();
	}
	return bytes;
}

struct configs {
	struct gct_config *own[2];
	struct gct_stream_config stream;
};

static void expect_no_growth(struct gct_test *t, struct configs *configs,
			     void (*use)(struct gct_test *t, struct configs *configs))
{
	int64_t least = INT64_MAX, last = large_block_bytes(t);

	for (int attempt = 0; attempt < TRIES && least >= SUSPECT_BYTES; attempt++) {
		const int64_t before = last;

		for (int round = 0; round < ROUNDS; round++)
			use(t, configs);
		last = large_block_bytes(t);
		least = MIN(least, last - before);
	}
	gct_expect_cmp(t, least, <, SUSPECT_BYTES,
		       "the kernel keeps this many bytes for every %d rounds, in which a list of "
		       "registers takes %d",
		       ROUNDS, BLOCK_BYTES);
}

static void pad(struct gct_config *config, enum gct_register_kind kind,
		struct gct_register_write write)
{
	while (config->lists[kind]->len < WRITES)
		g_array_prepend_val(config->lists[kind], write);
}

static struct gct_config *large_config(struct gct_test *t)
{
	const struct gct_metric_set *set = gct_test_usual_set(t);
	struct gct_config *config = scratch_config(t, set);

	pad(config, GCT_REGISTERS_BOOLEAN, set->registers[GCT_REGISTERS_BOOLEAN].writes[0]);
	return config;
}

/* Where xe has one list, i915 has one for each kind. Such a config is never programmed. */
static struct gct_config *config_of_large_lists(struct gct_test *t)
{
	const struct gct_register_list *flex =
		&gct_test_own_set(t, GCT_SET_BASIC)->registers[GCT_REGISTERS_FLEX];
	struct gct_config *config = large_config(t);

	if (t->dev->driver != GCT_DRIVER_I915)
		return config;
	pad(config, GCT_REGISTERS_MUX, (struct gct_register_write){ NOA_WRITE });
	if (flex->count)
		pad(config, GCT_REGISTERS_FLEX, flex->writes[0]);
	return config;
}

static void remove_config(struct gct_test *t, uint64_t id)
{
	gct_must(t, gct_device_remove_config(t->dev, id), "remove a config");
}

static void add_and_refuse(struct gct_test *t, struct configs *configs)
{
	const uint64_t id = gct_must(t, try_add(t, configs->own[0]), "add a config");

	gct_assert_errno(t, try_add(t, configs->own[0]), -EADDRINUSE, "its uuid is taken");
	gct_assert_errno(t, try_add(t, configs->own[1]), -EINVAL, "a register is forbidden");
	remove_config(t, id);
}

GCT_TEST(configs_are_freed,
	 .describe = "A config that is removed, or refused, gives the kernel its memory back.",
	 .needs = GCT_NEEDS(&gct_need_streams, &need_slab_caches, &gct_need_stream_access))
{
	struct configs configs = { { config_of_large_lists(t), config_of_large_lists(t) } };

	gct_config_append(configs.own[1], GCT_REGISTERS_BOOLEAN, FORBIDDEN_REGISTER, 0);
	expect_no_growth(t, &configs, add_and_refuse);
}

static void stream_and_switch(struct gct_test *t, struct configs *configs)
{
	const uint64_t second = gct_must(t, try_add(t, configs->own[1]), "add a config");
	uint64_t first = gct_must(t, try_add(t, configs->own[0]), "add a config");

	configs->stream.config_id = first;

	struct gct_stream *stream = gct_test_open_stream(t, &configs->stream);

	gct_must(t, gct_stream_switch_config(stream, second, &first), "switch the config");
	remove_config(t, configs->stream.config_id);
	gct_release(t, stream);
	remove_config(t, second);
}

GCT_TEST(streamed_configs_are_freed,
	 .describe = "Configs that a stream was opened with or switched to give the kernel their "
		     "memory back, whether they are removed before it is closed or after.",
	 .needs = GCT_NEEDS(&need_config_switch, &need_slab_caches, &gct_need_stream_access))
{
	struct configs configs = { { large_config(t), large_config(t) },
				   periodic_config(t, NULL, EASY_PERIOD_NS) };

	expect_no_growth(t, &configs, stream_and_switch);
}

/* Mesa never removes its configs, so a driver that is unbound nearly always has some. */
GCT_TEST(configs_end_with_device,
	 .describe = "Unbinding the driver frees the configs that are left, and the next probe "
		     "starts without them.",
	 .needs = GCT_NEEDS(&gct_need_streams, &need_slab_caches, &need_rebinding),
	 .tags = GCT_DISRUPTIVE | GCT_SLOW)
{
	const struct gct_gpu gpu = t->dev->gpu;
	g_autofree char *metrics = g_build_filename(gpu.sysfs, "metrics", NULL);
	const struct gct_config *config = NULL;

	for (int i = 0; i < LEFT_CONFIGS; i++) {
		config = large_config(t);
		gct_must(t, try_add(t, config), "add a config");
	}

	g_autofree char *folder = g_build_filename(metrics, config->uuid, NULL);
	const int64_t loaded = large_block_bytes(t);

	gct_release(t, g_steal_pointer(&t->dev));
	expect_old_device_freed(t, &gpu);
	gct_expect(t, !g_file_test(folder, G_FILE_TEST_EXISTS), "a config has outlived its device");
	gct_expect_cmp(t, loaded - large_block_bytes(t), >=, 0.5 * LEFT_CONFIGS * BLOCK_BYTES,
		       "the kernel has got only this many bytes back, of %d configs of %d each",
		       LEFT_CONFIGS, BLOCK_BYTES);
}
