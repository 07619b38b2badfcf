#include "common/switches.h"

#include "intel/platform/generations/generations.h"

#define GEN7_OACONTROL 0x2360
#define GEN8_OACONTROL 0x2b00
#define OAG_OACONTROL 0xdaf4
#define OAG_OA_DEBUG 0xdaf8
#define GDT_CHICKEN_BITS 0x9840
#define RPM_CONFIG1 0xd04
#define MISCCPCTL 0x9424
#define UCGCTL1 0x9400
#define SQCNT1 0x8718
#define ROW_CHICKEN 0xe4f0
#define ROW_CHICKEN2 0xe4f4
#define OAM_COMPRESSION_T3_CONTROL 0x1c2e00

#define SUPER_QUEUE_BITS (GCT_BIT(30) | GCT_BIT(29))

struct known_bits {
	enum gct_register_group group; /* Of the GPUs that have them, */
	enum gct_register_group but_not; /* which may be 0. */
	uint32_t offset, mask, value;
	const char *otherwise;
	const struct gct_gen *only; /* If only one of those GPUs has them. */
	enum gct_driver driver; /* If only one sets them. */
};

/* As the drivers' *_disable_metric_set() and *_oa_disable() leave them. */
static const struct known_bits resting[] = {
	{ GCT_ALLOWS_HASWELL_MUX, 0, GEN7_OACONTROL, GCT_BIT(0), 0, "the OA unit runs" },
	{ GCT_ALLOWS_GEN8_MUX, 0, GEN8_OACONTROL, GCT_BIT(0), 0, "the OA unit runs" },
	{ GCT_ALLOWS_OAG, 0, OAG_OACONTROL, GCT_BIT(0), 0, "the OA unit runs" },
	{ GCT_ALLOWS_XE_HP_OAG, 0, OAG_OA_DEBUG, GCT_BIT(14), GCT_BIT(14),
	  "a batch can trigger reports", .driver = GCT_DRIVER_XE },
	{ GCT_ALLOWS_OAG, 0, ROW_CHICKEN, GCT_BIT(5), 0, "a stalled EU's clock is never gated",
	  &gct_xe_hpg },
	{ GCT_ALLOWS_OAG, 0, ROW_CHICKEN2, GCT_BIT(0), 0, "the EUs' clocks are never gated",
	  &gct_xe_hpg },
};

/* The same, in registers whose other bits are no business of a stream's. */
static const struct known_bits shared[] = {
	{ GCT_ALLOWS_HASWELL_MUX, 0, MISCCPCTL, GCT_BIT(0), GCT_BIT(0),
	  "the render clock's trunk is never gated" },
	{ GCT_ALLOWS_HASWELL_MUX, 0, UCGCTL1, GCT_BIT(7), 0,
	  "the command streamer's clock is never gated" },
	{ GCT_ALLOWS_GEN7, GCT_ALLOWS_GEN11_MUX, GDT_CHICKEN_BITS, GCT_BIT(7), 0,
	  "the multiplexers have power" },
	{ GCT_ALLOWS_GEN11_MUX | GCT_ALLOWS_GEN12_MUX, 0, RPM_CONFIG1, GCT_BIT(9), 0,
	  "the multiplexers have power" },
	{ GCT_ALLOWS_OAG, 0, SQCNT1, SUPER_QUEUE_BITS, 0, "the super queue counts" },
	{ GCT_ALLOWS_OAM, 0, OAM_COMPRESSION_T3_CONTROL, GCT_BIT(4), 0,
	  "the media GT measures latency", &gct_xe3 },
};

/* As *_enable_metric_set() leave them. */
static const struct known_bits working[] = {
	{ GCT_ALLOWS_HASWELL_MUX, 0, MISCCPCTL, GCT_BIT(0), 0,
	  "the render clock's trunk may be gated" },
	{ GCT_ALLOWS_HASWELL_MUX, 0, UCGCTL1, GCT_BIT(7), GCT_BIT(7),
	  "the command streamer's clock may be gated" },
	{ GCT_ALLOWS_XE_HP_OAG, 0, SQCNT1, SUPER_QUEUE_BITS, SUPER_QUEUE_BITS,
	  "the super queue does not count, or report" },
};

/* The same, in registers with an instance in each core. A read may go to none, and give 0. */
static const struct known_bits working_cores[] = {
	{ GCT_ALLOWS_OAG, 0, ROW_CHICKEN, GCT_BIT(5), GCT_BIT(5),
	  "a stalled EU's clock may be gated", &gct_xe_hpg },
	{ GCT_ALLOWS_OAG, 0, ROW_CHICKEN2, GCT_BIT(0), GCT_BIT(0), "the EUs' clocks may be gated",
	  &gct_xe_hpg },
};

static const struct known_bits working_media = {
	GCT_ALLOWS_OAM, 0,	    OAM_COMPRESSION_T3_CONTROL,
	GCT_BIT(4),	GCT_BIT(4), "the media GT measures no latency",
	&gct_xe3,
};

static bool applies(struct gct_test *t, const struct known_bits *bits)
{
	const unsigned int groups = t->gen->config_registers;

	return groups & bits->group && !(groups & bits->but_not) &&
	       (!bits->only || bits->only == t->gen) &&
	       (!bits->driver || bits->driver == t->dev->driver);
}

static void expect_bits(struct gct_test *t, const struct known_bits *table, size_t count,
			const char *after)
{
	for (const struct known_bits *bits = table; bits < table + count; bits++)
		if (applies(t, bits))
			gct_expect_hex(t, read_register(t, bits->offset) & bits->mask, ==,
				       bits->value, "after %s, register %#x says that %s", after,
				       bits->offset, bits->otherwise);
}

static uint32_t other_bits(struct gct_test *t, const struct known_bits *bits)
{
	return applies(t, bits) ? read_register(t, bits->offset) & ~bits->mask : 0;
}

void expect_switched_on(struct gct_test *t, const struct gct_oa_unit *unit)
{
	const char *after = "a stream is opened";
	bool readable = false;

	if (unit->type == GCT_OAM || unit->type == GCT_OAM_SAG)
		expect_bits(t, &working_media, 1, after);
	if (unit->type != GCT_OAG)
		return;
	expect_bits(t, working, G_N_ELEMENTS(working), after);
	for (size_t i = 0; i < G_N_ELEMENTS(working_cores); i++)
		readable |=
			applies(t, &working_cores[i]) && read_register(t, working_cores[i].offset);
	if (readable)
		expect_bits(t, working_cores, G_N_ELEMENTS(working_cores), after);
}

/* The multiplexers get their power from a config, which may still be queued. */
void expect_switched_off(struct gct_test *t)
{
	for (const struct known_bits *bits = shared; bits < shared + G_N_ELEMENTS(shared); bits++)
		if (bits->offset != GDT_CHICKEN_BITS && bits->offset != RPM_CONFIG1)
			expect_bits(t, bits, 1, "a stream is refused");
}

void close_and_expect_rest(struct gct_test *t, struct gct_stream *stream, const char *after)
{
	uint32_t others[G_N_ELEMENTS(shared)];

	for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
		others[i] = other_bits(t, &shared[i]);
	gct_release(t, stream);
	expect_bits(t, resting, G_N_ELEMENTS(resting), after);
	expect_bits(t, shared, G_N_ELEMENTS(shared), after);
	for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
		gct_expect_hex(t, other_bits(t, &shared[i]), ==, others[i],
			       "after %s, other bits of register %#x have changed", after,
			       shared[i].offset);
}
