/* What a stream switches on costs power, and no report shows whether it was switched off again. */
#include "common/streams.h"
#include "intel/device/registers.h"

#define GEN7_OACONTROL 0x2360
#define GEN8_OACONTROL 0x2b00
#define OAG_OACONTROL 0xdaf4
#define GDT_CHICKEN_BITS 0x9840
#define RPM_CONFIG1 0xd04
#define MISCCPCTL 0x9424
#define UCGCTL1 0x9400
#define SQCNT1 0x8718

struct resting_bits {
	enum gct_register_group group; /* Of the GPUs that have them, */
	enum gct_register_group but_not; /* which may be 0. */
	uint32_t offset, mask, value;
	const char *otherwise;
};

/* As the drivers' *_disable_metric_set() and *_oa_disable() leave them. */
static const struct resting_bits resting[] = {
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
};

GCT_DEFINE_NEED(need_registers, "a kernel that lets root read the GPU's registers", &gct_need_root)
{
	g_autoptr(GError) error = NULL;
	GCT_AUTO(gct_mmio) *mmio = gct_mmio_open(&t->dev->gpu, &error);

	gct_require(t, mmio, "%s", error->message);
}

static void expect_at_rest(struct gct_test *t, const char *after)
{
	const unsigned int groups = t->gen->config_registers;
	g_autoptr(GError) error = NULL;
	GCT_AUTO(gct_mmio) *mmio = gct_mmio_open(&t->dev->gpu, &error);

	if (!mmio)
		gct_give_up(t, error);
	for (const struct resting_bits *bits = resting; bits < resting + G_N_ELEMENTS(resting);
	     bits++) {
		uint32_t value;

		if (!(groups & bits->group) || groups & bits->but_not)
			continue;
		gct_must(t, gct_mmio_read(mmio, bits->offset, &value), "read a register");
		gct_expect_hex(t, value & bits->mask, ==, bits->value,
			       "after %s, register %#x says that %s", after, bits->offset,
			       bits->otherwise);
	}
}

GCT_TEST(close_powers_down,
	 .describe = "Closing a stream, running or not, stops its unit, takes the power from the "
		     "multiplexers, and lets clocks be gated again.",
	 .needs = GCT_NEEDS(&gct_need_streams, &need_registers, &gct_need_stream_access,
			    &gct_need_sole_client))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct sampling sampling = sampling_start(t, &config);

	sampling_collect(t, &sampling, SOME_REPORTS);
	sampling_close(t, &sampling);
	expect_at_rest(t, "a running stream is closed");
	gct_must(t, try_open(t, &config), "open a stream");
	expect_at_rest(t, "a stream that never ran is closed");
}
