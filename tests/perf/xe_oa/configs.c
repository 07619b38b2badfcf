/* Which registers xe lets a config hold, and its request to switch configs. */
#include <string.h>

#include "rig.h"

#define UNMAPPED_ADDRESS 8

/* With their five headers, these writes end three dwords short of a page. */
#define WRITES_IN_A_PAGE 508
/* The driver's batch has 257 dwords more than whole pages, and is then rounded up. */
#define SWITCHES_PAST_THE_SLACK 320

/* What Linux 7.3 allows. Metric sets that are in use depend on it. */
static const struct allowed {
	uint32_t first, last;
	enum gct_register_group group;
} allow_list[] = {
	{ 0xe458, 0xe45c, GCT_ALLOWS_FLEX }, /* Flex counters */
	{ 0xe558, 0xe55c, GCT_ALLOWS_FLEX },
	{ 0xe658, 0xe65c, GCT_ALLOWS_FLEX },
	{ 0xe758, 0xe758, GCT_ALLOWS_FLEX },

	{ 0x2b2c, 0x2b2c, GCT_ALLOWS_OAG },
	{ 0xd900, 0xd97c, GCT_ALLOWS_OAG }, /* Triggers and comparators */
	{ 0xdc00, 0xdc48, GCT_ALLOWS_OAG },
	{ 0xdd00, 0xdd48, GCT_ALLOWS_OAG },
	{ 0x393000, 0x39307c, GCT_ALLOWS_OAG }, /* The media units' */
	{ 0x393200, 0x39323c, GCT_ALLOWS_OAG },
	{ 0x394200, 0x39423c, GCT_ALLOWS_XE2 },
	{ 0x394a00, 0x394a3c, GCT_ALLOWS_XE2 },

	{ 0x0d00, 0x0d04, GCT_ALLOWS_GEN12_MUX }, /* Multiplexers */
	{ 0x0d0c, 0x0d2c, GCT_ALLOWS_GEN12_MUX },
	{ 0x9840, 0x9840, GCT_ALLOWS_GEN12_MUX },
	{ 0x9884, 0x9888, GCT_ALLOWS_GEN12_MUX },
	{ 0x20cc, 0x20cc, GCT_ALLOWS_RC6_WAIT },
	{ 0x38d100, 0x38d114, GCT_ALLOWS_XE_LPG_MUX }, /* VISACTL */

	{ 0x5194, 0x5194, GCT_ALLOWS_XE2 }, /* Latency measurement */
	{ 0x8704, 0x8704, GCT_ALLOWS_XE2 },
	{ 0xb01c, 0xb01c, GCT_ALLOWS_XE2 },
	{ 0xb1bc, 0xb1bc, GCT_ALLOWS_XE2 },
	{ 0xe590, 0xe590, GCT_ALLOWS_XE2 },
	{ 0xd0e0, 0xd0f4, GCT_ALLOWS_XE2 }, /* VISACTL */
	{ 0xe18c, 0xe18c, GCT_ALLOWS_XE2 },
	{ 0x13000, 0x137fc, GCT_ALLOWS_XE2 }, /* The events of the PEC counters */
	{ 0x145194, 0x145194, GCT_ALLOWS_XE2 }, /* MERT's */
	{ 0x145340, 0x14537c, GCT_ALLOWS_XE2 },
};

/* Whoever writes these runs code as the kernel, or has reports written over others' memory. */
static const uint32_t dangerous[] = {
	0x2030, /* The render ring's tail */
	0x2038, /* Its start */
	0x24d0, /* Its first entry for unprivileged access */
	0xdaf4, /* The global unit's control */
	0xdb08, /* Its buffer */
	0x3931a8, /* The media unit's buffer */
};

static bool applies(struct gct_test *t, const struct allowed *range)
{
	return t->gen->config_registers & range->group;
}

/* No stream is ever opened with these configs, so their values reach no register. */
static int try_range(struct gct_test *t, struct gct_config *config, uint32_t first, uint32_t last)
{
	g_array_set_size(config->lists[GCT_REGISTERS_MUX], 0);
	for (uint64_t address = first; address <= last; address += 4)
		gct_config_append(config, GCT_REGISTERS_MUX, address, 0);

	const int64_t id = try_add(t, config);

	return id < 0 ? (int)id : gct_device_remove_config(t->dev, id);
}

GCT_TEST(whitelisted_registers_userspace_config,
	 .describe = "A config may hold each register of the platform's allow list.",
	 .needs = NEEDS_XE_STREAMS,
	 .guards = GCT_FIXES("drm/xe/oa: Add missing VISACTL mux registers"))
{
	struct gct_config *config = scratch_config(t, NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(allow_list); i++) {
		const struct allowed *range = &allow_list[i];

		if (applies(t, range))
			gct_expect_errno(t, try_range(t, config, range->first, range->last), 0,
					 "a register from %#x to %#x is refused", range->first,
					 range->last);
	}
}

/* Newer kernels widen the list, so a neighbour of an allowed range proves nothing here. */
GCT_TEST(unlisted_registers_userspace_config,
	 .describe = "A config may not hold a register that steers an engine or a unit's buffer, "
		     "nor one that only another platform allows.",
	 .needs = NEEDS_XE_STREAMS)
{
	struct gct_config *config = scratch_config(t, NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(dangerous); i++)
		gct_expect_errno(t, try_range(t, config, dangerous[i], dangerous[i]), -EINVAL,
				 "a config may write %#x", dangerous[i]);
	for (size_t i = 0; i < G_N_ELEMENTS(allow_list); i++) {
		const uint32_t first = allow_list[i].first;

		if (!applies(t, &allow_list[i]))
			gct_expect_errno(t, try_range(t, config, first, first), -EINVAL,
					 "%#x is another platform's", first);
	}
	gct_expect_errno(t, try_range(t, config, 0, 0), -EINVAL, "0 ends the driver's tables");
	gct_expect_errno(t, try_range(t, config, 0xd97c, 0xd980), -EINVAL,
			 "only a config's first register is checked");
}

static int try_add_raw(struct gct_test *t, struct drm_xe_oa_config raw)
{
	const int id = gct_xe_observe(t->dev, DRM_XE_OBSERVATION_OP_ADD_CONFIG, &raw);

	return id < 0 ? id : gct_device_remove_config(t->dev, id);
}

GCT_TEST(invalid_create_userspace_config,
	 .describe = "A config needs a well-formed uuid and a readable list of registers.",
	 .needs = NEEDS_XE_STREAMS)
{
	const struct gct_register_write write = { allow_list[0].first, 0 };
	struct drm_xe_oa_config good = { .n_regs = 1, .regs_ptr = (uintptr_t)&write }, bad;

	memcpy(good.uuid, scratch_config(t, NULL)->uuid, sizeof(good.uuid));
	gct_assert_errno(t, try_add_raw(t, good), 0, "a valid config is refused");
	bad = good;
	bad.uuid[sizeof(bad.uuid) - 1] = '/';
	gct_expect_errno(t, try_add_raw(t, bad), -EINVAL, "the uuid ends in a slash");
	memset(bad.uuid, 0, sizeof(bad.uuid));
	gct_expect_errno(t, try_add_raw(t, bad), -EINVAL, "the uuid is empty");
	bad = good;
	bad.n_regs = 0;
	gct_expect_errno(t, try_add_raw(t, bad), -EINVAL, "there is no register");
	bad = good;
	bad.regs_ptr = 0;
	gct_expect_errno(t, try_add_raw(t, bad), -EINVAL, "the list is a null pointer");
	bad.regs_ptr = UNMAPPED_ADDRESS;
	gct_expect_errno(t, try_add_raw(t, bad), -EFAULT, "the list is not mapped");
	bad = good;
	bad.extensions = (uintptr_t)&good;
	gct_expect_errno(t, try_add_raw(t, bad), -EINVAL, "a config has no extensions");
	gct_expect_errno(t, gct_xe_observe(t->dev, DRM_XE_OBSERVATION_OP_ADD_CONFIG, NULL), -EFAULT,
			 "the config is a null pointer");
}

GCT_TEST(invalid_reconfigure,
	 .describe = "A switch of config takes no property that only an open can honour, and a "
		     "refused switch changes nothing.",
	 .needs = NEEDS_XE_STREAMS)
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	const uint64_t other = gct_test_load_set(t, gct_test_other_set(t));
	struct sampling sampling = sampling_start(t, &config);

	for (uint32_t id = 0; id <= DRM_XE_OA_PROPERTY_NO_PREEMPT; id++) {
		struct gct_xe_request request = { 0 };

		if (id == DRM_XE_OA_PROPERTY_OA_METRIC_SET)
			continue;
		gct_xe_request_set(&request, DRM_XE_OA_PROPERTY_OA_METRIC_SET, other);
		gct_xe_request_set(&request, id, 0);
		gct_expect_errno(t, gct_xe_reconfigure(sampling.stream, &request), -EINVAL,
				 "a switch took property %u", id);
	}
	expect_counts_as(t, &sampling, gct_test_loaded_set(config.config_id));
}

static uint64_t add_page_filling_config(struct gct_test *t, const struct gct_metric_set *set)
{
	struct gct_config *config = scratch_config(t, set);

	pad_config(config, GCT_REGISTERS_BOOLEAN, &set->registers[GCT_REGISTERS_BOOLEAN],
		   WRITES_IN_A_PAGE);
	return gct_must(t, try_add(t, config), "add a config");
}

static void switch_to(struct gct_test *t, struct sampling *sampling, uint64_t id)
{
	uint64_t previous;

	gct_assert_errno(t, gct_stream_switch_config(sampling->stream, id, &previous), 0,
			 "the switch to config %" PRIu64 " failed", id);
}

GCT_TEST(config_switch_reuses_batch,
	 .describe =
		 "After hundreds of switches to one config, another that the stream had before "
		 "is still programmed: the driver's cached batches do not grow into each other.",
	 .needs = NEEDS_XE_STREAMS, .tags = GCT_SLOW,
	 .guards = GCT_FIXES("drm/xe/oa: Fix overflow in oa batch buffer"))
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	const struct gct_metric_set *other_set = gct_test_other_set(t);
	const uint64_t other = gct_test_load_set(t, other_set);

	config.config_id = add_page_filling_config(t, gct_test_loaded_set(config.config_id));

	struct sampling sampling = sampling_open(t, &config);

	/* This puts the other config's batch right behind the first. */
	switch_to(t, &sampling, other);
	for (int i = 0; i < SWITCHES_PAST_THE_SLACK; i++)
		switch_to(t, &sampling, config.config_id);
	switch_to(t, &sampling, other);
	sampling_enable(t, &sampling);
	expect_counts_as(t, &sampling, other_set);
}
