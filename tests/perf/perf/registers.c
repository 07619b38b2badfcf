/* What a stream switches on costs power, and no report shows whether it was switched off again. */
#include "batch/commands.h"
#include "common/streams.h"
#include "intel/device/registers.h"
#include "intel/platform/generations/generations.h"

#define GEN7_OACONTROL 0x2360
#define GEN8_OACONTROL 0x2b00
#define OAG_OACONTROL 0xdaf4
#define GDT_CHICKEN_BITS 0x9840
#define RPM_CONFIG1 0xd04
#define MISCCPCTL 0x9424
#define UCGCTL1 0x9400
#define SQCNT1 0x8718
#define ROW_CHICKEN 0xe4f0
#define ROW_CHICKEN2 0xe4f4
#define OAM_COMPRESSION_T3_CONTROL 0x1c2e00
#define OAR_OACONTROL 0x2960
#define EU_PERF_CNTL0 0xe458

struct known_bits {
	enum gct_register_group group; /* Of the GPUs that have them, */
	enum gct_register_group but_not; /* which may be 0. */
	uint32_t offset, mask, value;
	const char *otherwise;
	const struct gct_gen *only; /* If only one of those GPUs has them. */
};

/* As the drivers' *_disable_metric_set() and *_oa_disable() leave them. */
static const struct known_bits resting[] = {
	{ GCT_ALLOWS_HASWELL_MUX, 0, GEN7_OACONTROL, GCT_BIT(0), 0, "the OA unit runs" },
	{ GCT_ALLOWS_GEN8_MUX, 0, GEN8_OACONTROL, GCT_BIT(0), 0, "the OA unit runs" },
	{ GCT_ALLOWS_OAG, 0, OAG_OACONTROL, GCT_BIT(0), 0, "the OA unit runs" },
	{ GCT_ALLOWS_HASWELL_MUX, 0, MISCCPCTL, GCT_BIT(0), GCT_BIT(0),
	  "the render clock's trunk is never gated" },
	{ GCT_ALLOWS_HASWELL_MUX, 0, UCGCTL1, GCT_BIT(7), 0,
	  "the command streamer's clock is never gated" },
	{ GCT_ALLOWS_GEN7, GCT_ALLOWS_GEN11_MUX, GDT_CHICKEN_BITS, GCT_BIT(7), 0,
	  "the multiplexers have power" },
	{ GCT_ALLOWS_GEN11_MUX | GCT_ALLOWS_GEN12_MUX, 0, RPM_CONFIG1, GCT_BIT(9), 0,
	  "the multiplexers have power" },
	{ GCT_ALLOWS_XE_HP_OAG, 0, SQCNT1, GCT_BIT(30) | GCT_BIT(29), 0, "the super queue counts" },
	{ GCT_ALLOWS_OAG, 0, ROW_CHICKEN, GCT_BIT(5), 0, "a stalled EU's clock is never gated",
	  &gct_xe_hpg },
	{ GCT_ALLOWS_OAG, 0, ROW_CHICKEN2, GCT_BIT(0), 0, "the EUs' clocks are never gated",
	  &gct_xe_hpg },
	{ GCT_ALLOWS_OAM, 0, OAM_COMPRESSION_T3_CONTROL, GCT_BIT(4), 0,
	  "the media GT measures latency", &gct_xe3 },
};

/* As *_enable_metric_set() leave them. A register with an instance in each core may read as 0. */
static const struct known_bits working[] = {
	{ GCT_ALLOWS_HASWELL_MUX, 0, MISCCPCTL, GCT_BIT(0), 0,
	  "the render clock's trunk may be gated" },
	{ GCT_ALLOWS_HASWELL_MUX, 0, UCGCTL1, GCT_BIT(7), GCT_BIT(7),
	  "the command streamer's clock may be gated" },
	{ GCT_ALLOWS_XE_HP_OAG, 0, SQCNT1, GCT_BIT(30) | GCT_BIT(29), GCT_BIT(30) | GCT_BIT(29),
	  "the super queue does not count, or report" },
};

GCT_DEFINE_NEED(need_registers, "a kernel that lets root read the GPU's registers", &gct_need_root)
{
	g_autoptr(GError) error = NULL;
	GCT_AUTO(gct_mmio) *mmio = gct_mmio_open(&t->dev->gpu, &error);

	gct_require(t, mmio, "%s", error->message);
}

static void expect_bits(struct gct_test *t, const struct known_bits *table, size_t count,
			const char *after)
{
	const unsigned int groups = t->gen->config_registers;
	g_autoptr(GError) error = NULL;
	GCT_AUTO(gct_mmio) *mmio = gct_mmio_open(&t->dev->gpu, &error);

	if (!mmio)
		gct_give_up(t, error);
	for (const struct known_bits *bits = table; bits < table + count; bits++) {
		uint32_t value;

		if (!(groups & bits->group) || groups & bits->but_not ||
		    (bits->only && bits->only != t->gen))
			continue;
		gct_must(t, gct_mmio_read(mmio, bits->offset, &value), "read a register");
		gct_expect_hex(t, value & bits->mask, ==, bits->value,
			       "after %s, register %#x says that %s", after, bits->offset,
			       bits->otherwise);
	}
}

static void expect_at_rest(struct gct_test *t, const char *after)
{
	expect_bits(t, resting, G_N_ELEMENTS(resting), after);
}

GCT_TEST(close_powers_down,
	 .describe =
		 "Opening a stream keeps the clocks running that its counters need. Closing it, "
		 "running or not, stops its unit, takes the power from the "
		 "multiplexers, and lets clocks be gated again.",
	 .needs = GCT_NEEDS(&gct_need_streams, &need_registers, &gct_need_stream_access,
			    &gct_need_sole_client))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct sampling sampling = sampling_start(t, &config);

	sampling_collect(t, &sampling, SOME_REPORTS);
	sampling_close(t, &sampling);
	expect_at_rest(t, "a running stream is closed");
	sampling = sampling_open(t, &config);
	expect_bits(t, working, G_N_ELEMENTS(working), "a stream is opened");
	sampling_close(t, &sampling);
	expect_at_rest(t, "a stream that never ran is closed");
	gct_for_each_oa_unit (t->dev, unit) {
		if (unit == config.unit || !gct_test_unit_set(t, unit))
			continue;

		const struct gct_stream_config other = quick_config(t, unit, EASY_PERIOD_NS);

		gct_must(t, try_open(t, &other), "open a stream on %s", unit->name);
		expect_at_rest(t, "a media unit's stream is closed");
	}
}

GCT_TEST(close_clears_context,
	 .describe = "Once its stream is closed, a context has its own counters switched off; "
		     "before gen12, its flex counters.",
	 .needs = GCT_NEEDS(&need_context_ids, &gct_need_stream_access))
{
	const bool has_own_unit = t->gen->query_needs_context;
	struct gct_context *context = gct_test_context(t, first_unit(t)->engine);
	const struct gct_stream_config config =
		gct_test_snapshot_config(t, context, gct_test_own_set(t, GCT_SET_BASIC));
	struct gct_batch *batch = gct_test_batch_in(t, context);
	struct gct_bo *value = gct_test_poisoned_bo(t, sizeof(uint32_t));
	struct gct_stream *stream = gct_test_start_stream(t, &config);

	gct_test_take_engine(t, batch);
	gct_release(t, stream);
	gct_batch_store_register(batch, has_own_unit ? OAR_OACONTROL : EU_PERF_CNTL0, value, 0);
	gct_test_submit_and_wait(t, batch);
	gct_expect_hex(t, gct_bo_dword(value, 0) & (has_own_unit ? GCT_BIT(0) : UINT32_MAX), ==, 0,
		       "the context goes on counting");
}
