/* Configs: adding, removing and reading them back, and seeing them take effect. */
#include <string.h>
#include <sys/stat.h>

#include "common/streams.h"

#define SWITCHES 4
#define REPEATED_SWITCHES 64
#define SEVERAL_PAGES 3

/* Four whole packets of 126 writes, which also nearly fill the first page of the kernel's batch. */
#define WRITES_BEFORE_A_SEAM 504
#define WRITES_IN_A_PAGE (GCT_PAGE_SIZE / sizeof(struct gct_register_write))

static int sysfs_id(struct gct_test *t, const struct gct_config *config)
{
	uint64_t id;
	int error = gct_device_config_id(t->dev, config->uuid, &id);

	return error ? error : (int)id;
}

static void expect_read_only(struct gct_test *t, const struct gct_config *config)
{
	g_autofree char *path =
		g_build_filename(t->dev->gpu.sysfs, "metrics", config->uuid, "id", NULL);
	struct stat status;

	gct_must(t, stat(path, &status) ? -errno : 0, "look at %s", path);
	gct_expect_hex(t, status.st_mode & ALLPERMS, ==, S_IRUSR | S_IRGRP | S_IROTH,
		       "%s is not for all to read, and no more", path);
}

GCT_TEST(create_destroy_userspace_config,
	 .describe = "A config is listed in sysfs while it exists, and its uuid is then taken. A "
		     "stream goes on with a config that is removed under it.",
	 .needs = NEEDS_STREAMS)
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	const uint64_t same_registers = config.config_id;
	const struct gct_config *own = scratch_config(t, gct_test_loaded_set(same_registers));
	const int64_t id = try_add(t, own);

	gct_assert_cmp(t, id, >, 0, "a valid config was refused, or got the id 0");
	gct_expect_cmp(t, id, !=, same_registers, "two configs have one id");
	gct_expect_cmp(t, sysfs_id(t, own), ==, id, "sysfs does not give the config's id");
	expect_read_only(t, own);
	gct_expect_errno(t, try_add(t, own), -EADDRINUSE, "two configs have one uuid");
	gct_expect_cmp(t, sysfs_id(t, own), ==, id, "the refused twin changed the sysfs entry");

	config.config_id = id;

	struct sampling sampling = sampling_open(t, &config);

	gct_assert_errno(t, gct_device_remove_config(t->dev, id), 0,
			 "a config cannot be removed while a stream uses it");
	gct_expect_errno(t, sysfs_id(t, own), -ENOENT, "a removed config is still in sysfs");
	gct_expect_errno(t, try_add(t, own), 0, "the uuid of a removed config is still taken");
	sampling_enable(t, &sampling);
	expect_working(t, &sampling);
}

GCT_TEST(invalid_remove_userspace_config,
	 .describe = "Removing an id that no config has fails, and removes nothing else.",
	 .needs = NEEDS_STREAMS)
{
	const struct gct_config *own = scratch_config(t, gct_test_usual_set(t));
	const uint64_t id = gct_must(t, try_add(t, own), "add a config");
	const uint64_t bad_ids[] = { 0, INT32_MAX, UINT64_MAX, id | GCT_BIT(32) };

	for (size_t i = 0; i < G_N_ELEMENTS(bad_ids); i++)
		gct_expect_errno(t, gct_device_remove_config(t->dev, bad_ids[i]), -ENOENT,
				 "no config has the id %#" PRIx64, bad_ids[i]);
	gct_expect_errno(t, gct_device_remove_config(t->dev, id), 0, "the real config is gone");
	gct_expect_errno(t, gct_device_remove_config(t->dev, id), -ENOENT,
			 "a config was removed twice");
}

GCT_TEST(every_metric_set_loads,
	 .describe = "The kernel accepts every metric set of the platform: the project's own, and "
		     "the vendor's if GCT_METRICS names them.",
	 .needs = GCT_NEEDS(&gct_need_stream_access, &gct_need_catalog))
{
	const struct gct_catalog *catalog = gct_test_catalog(t);
	unsigned int own = 0, vendors = 0;

	for (size_t i = 0; i < gct_catalog_size(catalog); i++) {
		if (!gct_catalog_applies(catalog, i, t->dev->facts.platform))
			continue;

		g_autoptr(GError) error = NULL;
		GCT_AUTO(gct_metric_set) *set =
			gct_catalog_load_index(catalog, &t->dev->facts, i, &error);

		if (!set)
			gct_broken(t, "%s", error->message);
		if (set->unprogrammable) {
			gct_info(t, "Left out %s: %s", set->symbol, set->unprogrammable);
			continue;
		}
		gct_expect_errno(t, try_add(t, scratch_config(t, set)), 0,
				 "the kernel refuses %s (%s); drm.debug=0x2 names the register",
				 set->symbol, set->uuid);
		*(gct_catalog_summary(catalog, i).built_in ? &own : &vendors) += 1;
	}
	gct_info(t, "Tried %u of the project's sets and %u of the vendor's.", own, vendors);
}

/* The clock of Haswell's sets is B7 in both. */
static bool follows(struct gct_test *t, const struct gct_metric_set *set,
		    const struct gct_capture *capture, size_t index)
{
	struct gct_accumulator deltas = { 0 };
	uint64_t least, most;

	gct_accumulate(&deltas, capture->format, gct_capture_report(capture, index - 1),
		       gct_capture_report(capture, index));

	const uint64_t clocks =
		gct_counter_value(gct_metric_set_counter(set, "GpuCoreClocks"), deltas.slots)
			.integer;

	for (unsigned int i = 0; i < GCT_BOOLEAN_COUNTERS; i++)
		if (gct_ratio_bounds(set, i, clocks, &least, &most) &&
		    (deltas.slots[GCT_SLOT_B + i] < least || deltas.slots[GCT_SLOT_B + i] > most))
			return false;
	/* A few clocks fit any ratio. */
	return clocks >= 1000 && gct_first_stray_ticks(gct_tick_counters(set, capture->format),
						       &t->dev->facts, &deltas) < 0;
}

static bool latest_follow(struct gct_test *t, struct sampling *sampling,
			  const struct gct_metric_set *set)
{
	gct_test_read_more(t, sampling->stream, sampling->capture);
	return sampling->capture->count > 1 &&
	       follows(t, set, sampling->capture, sampling->capture->count - 1);
}

/* The switch is queued work, so first wait for it to show. From then on every report is judged. */
static void expect_set_takes_over(struct gct_test *t, struct sampling *sampling,
				  const struct gct_metric_set *set)
{
	sampling_forget_before(t, sampling, report_now(t));
	gct_assert(t, gct_wait_for(latest_follow(t, sampling, set), GCT_PATIENCE_NS),
		   "the counters never took on the ratios of %s", set->symbol);
	gct_capture_clear(sampling->capture);
	sampling_collect(t, sampling, SOME_REPORTS);
	expect_sound_as(t, sampling, set);
}

static void expect_switch(struct gct_test *t, struct sampling *sampling, uint64_t id)
{
	const uint64_t present = sampling->stream->config.config_id;
	uint64_t previous;

	gct_assert_errno(t, gct_stream_switch_config(sampling->stream, id, &previous), 0,
			 "the switch to config %" PRIu64 " failed", id);
	gct_assert_cmp(t, previous, ==, present, "a switch must give the id that it replaced");
}

GCT_TEST(config_switch,
	 .describe = "A running stream switches between two configs, back and forth, and its "
		     "counters take on each one's ratios. An unknown id changes nothing.",
	 .needs = GCT_NEEDS(&need_config_switch, &gct_need_stream_access),
	 .guards = GCT_FIXES("drm/i915/perf: fix oa config reconfiguration"))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS / 2);
	const uint64_t ids[] = { gct_test_load_set(t, gct_test_other_set(t)), config.config_id };
	struct sampling sampling = sampling_start(t, &config);
	uint64_t previous;

	expect_working(t, &sampling);
	for (int i = 0; i < SWITCHES; i++) {
		expect_switch(t, &sampling, ids[i % 2]);
		expect_set_takes_over(t, &sampling, gct_test_loaded_set(ids[i % 2]));
	}

	gct_expect_errno(t, gct_stream_switch_config(sampling.stream, INT32_MAX, &previous),
			 gct_stream_traits(t->dev)->unknown_switch_error,
			 "the stream switched to a config that does not exist");
	expect_switch(t, &sampling, config.config_id);
	sampling_collect(t, &sampling, sampling.capture->count + SOME_REPORTS);
	expect_sound(t, &sampling);
}

GCT_TEST(config_switch_repeated, .describe = "Of many switches in a row, the last one holds.",
	 .needs = GCT_NEEDS(&need_config_switch, &gct_need_stream_access))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	const uint64_t other = gct_test_load_set(t, gct_test_other_set(t));
	const uint64_t last = gct_test_load_set(t, gct_test_own_set(t, GCT_SET_BASIC));
	struct sampling sampling = sampling_start(t, &config);

	for (int i = 0; i < REPEATED_SWITCHES; i++)
		expect_switch(t, &sampling, i % 2 ? last : config.config_id);
	expect_switch(t, &sampling, other);
	expect_set_takes_over(t, &sampling, gct_test_loaded_set(other));
}

GCT_TEST(config_switch_to_replacement,
	 .describe = "After a config is replaced by another under the same uuid, a switch programs "
		     "the new registers and not a copy of the old.",
	 .needs = GCT_NEEDS(&need_config_switch, &gct_need_stream_access))
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	const struct gct_metric_set *new_set = gct_test_other_set(t);
	const struct gct_config *old = scratch_config(t, gct_test_loaded_set(config.config_id));
	struct gct_config *replacement = scratch_config(t, new_set);

	config.config_id = gct_must(t, try_add(t, old), "add a config");

	struct sampling sampling = sampling_start(t, &config);

	gct_must(t, gct_device_remove_config(t->dev, config.config_id), "remove the config");
	memcpy(replacement->uuid, old->uuid, sizeof(old->uuid));
	expect_switch(t, &sampling, gct_must(t, try_add(t, replacement), "add its replacement"));
	expect_set_takes_over(t, &sampling, new_set);
}

static void expect_config_counts_as(struct gct_test *t, const struct gct_config *own,
				    const struct gct_metric_set *set)
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);

	config.config_id = gct_must(t, try_add(t, own), "add a config");

	struct sampling sampling = sampling_start(t, &config);

	expect_batch_runs(t, gct_test_context(t, config.unit->engine), "under the config");
	sampling_collect(t, &sampling, SOME_REPORTS);
	expect_sound_as(t, &sampling, set);
	sampling_close(t, &sampling);
}

GCT_TEST(long_config,
	 .describe = "A config that takes several packets and pages is programmed whole and in "
		     "order: its last writes hold.",
	 .needs = NEEDS_STREAMS)
{
	const struct gct_metric_set *set = gct_test_usual_set(t);
	const struct gct_register_list *overwritten =
		&gct_test_other_set(t)->registers[GCT_REGISTERS_BOOLEAN];
	/* The writes that matter lie first on both sides of the seam, then all beyond the page. */
	const size_t paddings[] = {
		WRITES_BEFORE_A_SEAM - set->registers[GCT_REGISTERS_BOOLEAN].count / 4,
		WRITES_IN_A_PAGE,
	};

	for (size_t round = 0; round < G_N_ELEMENTS(paddings); round++) {
		struct gct_config *own = scratch_config(t, set);

		for (size_t i = 0; i < paddings[round]; i++)
			g_array_prepend_val(own->lists[GCT_REGISTERS_BOOLEAN],
					    overwritten->writes[i % overwritten->count]);
		expect_config_counts_as(t, own, set);
	}
}

GCT_TEST(config_fills_page,
	 .describe = "Whichever kind of register makes a config's batch end just past a page, the "
		     "whole batch runs.",
	 .needs = NEEDS_STREAMS)
{
	const struct gct_metric_set *set = gct_test_usual_set(t);

	for (enum gct_register_kind kind = 0; kind < GCT_REGISTER_KINDS; kind++) {
		const struct gct_metric_set *source =
			set->registers[kind].count ? set : gct_test_own_set(t, GCT_SET_BASIC);

		/* The packets' headers, and the jump or end behind them, take the last dwords. */
		for (size_t writes = WRITES_IN_A_PAGE - 4;
		     source->registers[kind].count && writes < WRITES_IN_A_PAGE - 2; writes++) {
			struct gct_config *own = scratch_config(t, set);

			pad_config(own, kind, &source->registers[kind], writes);
			expect_config_counts_as(t, own, set);
		}
	}
}

GCT_TEST(long_configs_stay_apart,
	 .describe = "A stream that switches between two configs of several pages finds each batch "
		     "as it was.",
	 .needs = GCT_NEEDS(&need_config_switch, &gct_need_stream_access))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS / 2);
	const struct gct_metric_set *sets[] = { gct_test_other_set(t), gct_test_usual_set(t) };
	struct sampling sampling = sampling_start(t, &config);
	uint64_t ids[G_N_ELEMENTS(sets)];

	for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
		struct gct_config *own = scratch_config(t, sets[i]);

		pad_config(own, GCT_REGISTERS_BOOLEAN, &sets[i]->registers[GCT_REGISTERS_BOOLEAN],
			   SEVERAL_PAGES * WRITES_IN_A_PAGE);
		ids[i] = gct_must(t, try_add(t, own), "add a config");
	}
	for (int i = 0; i < SWITCHES; i++) {
		expect_switch(t, &sampling, ids[i % 2]);
		expect_set_takes_over(t, &sampling, sets[i % 2]);
	}
}

GCT_TEST(partial_flex_config,
	 .describe =
		 "Configs with no flex register, and with one alone, are programmed without harm "
		 "to the other counters or to batches.",
	 .needs = GCT_NEEDS(&need_flex_counters, &gct_need_stream_access))
{
	const struct gct_metric_set *set = gct_test_usual_set(t);
	const struct gct_register_list *flex =
		&gct_test_own_set(t, GCT_SET_BASIC)->registers[GCT_REGISTERS_FLEX];

	for (unsigned int count = 0; count <= 1; count++) {
		struct gct_config *own = scratch_config(t, set);

		g_array_set_size(own->lists[GCT_REGISTERS_FLEX], 0);
		g_array_append_vals(own->lists[GCT_REGISTERS_FLEX], flex->writes, count);
		expect_config_counts_as(t, own, set);
	}
}
