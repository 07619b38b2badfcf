#include "intel/chips/oa_units.h"

#define GEN6_OACONTROL 0x2360
#define GEN7_OASTATUS1 0x2364
#define GEN7_OASTATUS2 0x2368
#define GEN7_OABUFFER 0x23b0
#define GEN6_UCGCTL1 0x9400
#define GEN7_MISCCPCTL 0x9424

#define GEN8_OACTXCONTROL 0x2360
#define GEN8_OACTXID 0x2364
#define GEN8_OABUFFER_UDW 0x23b4
#define GEN8_OAREPORTTRIG1 0x2740
#define GEN8_OACONTROL 0x2b00
#define GEN8_OA_DEBUG 0x2b04
#define GEN8_OASTATUS 0x2b08
#define GEN8_OAHEADPTR 0x2b0c
#define GEN8_OATAILPTR 0x2b10
#define GEN8_OABUFFER 0x2b14

#define GEN12_OAR_OACONTROL 0x2960
#define GEN12_OAGLBCTXCTRL 0x2b28
#define GEN12_OA_TLB_INV_CR 0xceec
#define GEN12_OAG_OAREPORTTRIG1 0xd920
#define GEN12_OAG_PERF_B0 0xda94
#define GEN12_OAG_OACONTROL 0xdaf4
#define GEN12_OAG_OA_DEBUG 0xdaf8
#define GEN12_OAG_OASTATUS 0xdafc
#define GEN12_OAG_OAHEADPTR 0xdb00
#define GEN12_OAG_OATAILPTR 0xdb04
#define GEN12_OAG_OABUFFER 0xdb08

const struct intel_oa_traits intel_ilk_oa = { .formats = intel_gen5_formats };

const struct intel_oa_traits intel_snb_oa = {
	.snapshot_needs_flush = true,
	.formats = intel_gen6_formats,
	.enable = { GEN6_OACONTROL, BIT(0) },
	.format = { GEN6_OACONTROL, BITS(4, 2) },
};

const struct intel_oa_traits intel_ivb_oa = {
	.snapshot_may_be_redirected = true,
	.snapshot_needs_flush = true,
	.formats = intel_gen7_formats,
	.enable = { GEN6_OACONTROL, BIT(0) },
	.format = { GEN6_OACONTROL, BITS(4, 2) },
};

/* As hsw_enable_metric_set() explains. */
static const struct intel_oa_precondition hsw_preconditions[] = {
	{ { GEN7_MISCCPCTL, BIT(0) }, 0, "the render clock's trunk can be gated" },
	{ { GEN6_UCGCTL1, BIT(7) }, 1, "the command streamer's clock can be gated" },
	{ { 0 } },
};

const struct intel_oa_traits intel_hsw_oa = {
	.preconditions = hsw_preconditions,
	.snapshot_may_land_late = true,
	.formats = intel_gen7_formats,
	.enable = { GEN6_OACONTROL, BIT(0) },
	.format = { GEN6_OACONTROL, BITS(4, 2) },
	.single_context = { GEN6_OACONTROL, BIT(1) },
	.context = { GEN6_OACONTROL, BITS(31, 12) },
	.timer_enable = { GEN6_OACONTROL, BIT(5) },
	.timer_exponent = { GEN6_OACONTROL, BITS(11, 6) },
	.buffer = GEN7_OABUFFER,
	.buffer_size = { GEN7_OASTATUS1, BITS(5, 3) },
	.buffer_in_ggtt = { GEN7_OASTATUS2, BIT(0) },
	.head = GEN7_OASTATUS2,
	.tail = GEN7_OASTATUS1,
	.status = GEN7_OASTATUS1,
};

static const struct intel_oa_precondition gen8_preconditions[] = {
	{ { GEN8_OABUFFER_UDW, BITS(15, 0) }, 0, "its buffer lies beyond the GGTT" },
	{ { 0 } },
};

/* clang-format off */
#define GEN8_OA \
	.preconditions = gen8_preconditions, \
	.formats = intel_gen8_formats, \
	.enable = { GEN8_OACONTROL, BIT(0) }, \
	.format = { GEN8_OACONTROL, BITS(4, 2) }, \
	.single_context = { GEN8_OACONTROL, BIT(1) }, \
	.context = { GEN8_OACTXID, BITS(20, 0) }, \
	.timer_enable = { GEN8_OACTXCONTROL, BIT(1) }, \
	.timer_exponent = { GEN8_OACTXCONTROL, BITS(7, 2) }, \
	.buffer = GEN8_OABUFFER, \
	.buffer_size = { GEN8_OABUFFER, BITS(5, 3) }, \
	.head = GEN8_OAHEADPTR, \
	.tail = GEN8_OATAILPTR, \
	.status = GEN8_OASTATUS, \
	.buffer_in_ggtt = { GEN8_OABUFFER, BIT(0) }, \
	.status_moves_tail = true, \
	.report_triggers = GEN8_OAREPORTTRIG1
/* clang-format on */

const struct intel_oa_traits intel_bdw_oa = {
	GEN8_OA,
	.context_valid_bit = BIT(25),
};

const struct intel_oa_traits intel_skl_oa = {
	GEN8_OA,
	.context_valid_bit = BIT(16),
	.ratio_bits = BITS(31, 25) | BITS(10, 0),
	.debug = GEN8_OA_DEBUG,
};

const struct intel_oa_traits intel_icl_oa = {
	GEN8_OA,
	.context_valid_bit = BIT(16),
	.ratio_bits = BITS(31, 25) | BITS(10, 0),
	.debug = GEN8_OA_DEBUG,
	.timer_repeats = true,
};

const struct intel_oa_traits intel_tgl_oag = {
	.formats = intel_gen8_formats,
	.enable = { GEN12_OAG_OACONTROL, BIT(0) },
	.format = { GEN12_OAG_OACONTROL, BITS(4, 2) },
	.resume = { GEN12_OAGLBCTXCTRL, BIT(0) },
	.timer_enable = { GEN12_OAGLBCTXCTRL, BIT(1) },
	.timer_exponent = { GEN12_OAGLBCTXCTRL, BITS(7, 2) },
	.buffer = GEN12_OAG_OABUFFER,
	.buffer_size = { GEN12_OAG_OABUFFER, BITS(5, 3) },
	.buffer_times_8 = { GEN12_OAG_OA_DEBUG, BIT(12) },
	.head = GEN12_OAG_OAHEADPTR,
	.tail = GEN12_OAG_OATAILPTR,
	.status = GEN12_OAG_OASTATUS,
	.buffer_in_ggtt = { GEN12_OAG_OABUFFER, BIT(0) },
	.tlb_invalidate = GEN12_OA_TLB_INV_CR,
	.context_valid_bit = BIT(16),
	.ratio_bits = BITS(31, 26) | BITS(10, 0), /* Bit 25 has become a reason. */
	.debug = GEN12_OAG_OA_DEBUG,
	.report_triggers = GEN12_OAG_OAREPORTTRIG1,
	.counter_registers = GEN12_OAG_PERF_B0,
};

const struct intel_oa_traits intel_tgl_oar = {
	.type = INTEL_OAR,
	.formats = intel_gen8_formats,
	.enable = { GEN12_OAR_OACONTROL, BIT(0) },
	.format = { GEN12_OAR_OACONTROL, BITS(3, 1) },
};

#define QUADS 2 /* A shift: the counter steps once for four. */
#define ACTIVE(stage) (INTEL_EVENT_STAGE_ACTIVE + INTEL_STAGE_##stage)
#define STALLED(stage) (INTEL_EVENT_STAGE_STALLED + INTEL_STAGE_##stage)
#define THREADS(stage) (INTEL_EVENT_THREADS + INTEL_STAGE_##stage)

/* A stage has five counters; which of them holds its stalls differs. */
#define STAGE(first, stage, stall)                                             \
	[first] = { ACTIVE(stage) }, [(first) + (stall)] = { STALLED(stage) }, \
	[(first) + 3] = { THREADS(stage) }

const struct intel_counter_source intel_ilk_sources[INTEL_A_COUNTERS] = {
	[0] = { INTEL_EVENT_RENDER_STARVED },
	[15] = { INTEL_EVENT_EU_ACTIVE },
	[16] = { INTEL_EVENT_EU_STALLED },
	[19] = { ACTIVE(PS) },
	[20] = { INTEL_EVENT_SAMPLES_WRITTEN, QUADS },
	[22] = { INTEL_EVENT_TEXELS },
	[23] = { INTEL_EVENT_POLYGONS },
};

const struct intel_counter_source intel_snb_sources[INTEL_A_COUNTERS] = {
	[0] = { INTEL_EVENT_EU_ACTIVE },
	[1] = { INTEL_EVENT_EU_STALLED },
	STAGE(2, VS, 2),
	STAGE(7, GS, 2),
	STAGE(12, PS, 2),
	[17] = { INTEL_EVENT_EARLY_DEPTH_PASSED },
	[18] = { INTEL_EVENT_EARLY_DEPTH_FAILED },
	[21] = { INTEL_EVENT_PIXELS_KILLED },
	[24] = { INTEL_EVENT_LATE_DEPTH_FAILED },
	[25] = { INTEL_EVENT_SAMPLES_WRITTEN },
	[26] = { INTEL_EVENT_RENDER_BUSY },
};

/* clang-format off */
#define GEN7_SOURCES(stall) \
	[0] = { INTEL_EVENT_EU_ACTIVE }, \
	[1] = { INTEL_EVENT_EU_STALLED }, \
	STAGE(2, VS, stall), STAGE(7, HS, stall), STAGE(12, DS, stall), \
	STAGE(17, CS, stall), STAGE(22, GS, stall), STAGE(27, PS, stall), \
	[33] = { INTEL_EVENT_HIZ_FAILED }, \
	[35] = { INTEL_EVENT_EARLY_DEPTH_FAILED }, \
	[36] = { INTEL_EVENT_PIXELS_KILLED }, \
	[37] = { INTEL_EVENT_ALPHA_FAILED }, \
	[39] = { INTEL_EVENT_LATE_TESTS_FAILED }, \
	[40] = { INTEL_EVENT_SAMPLES_WRITTEN }, \
	[41] = { INTEL_EVENT_RENDER_BUSY }

#define GEN8_SOURCES \
	[0] = { INTEL_EVENT_RENDER_BUSY }, \
	[1] = { THREADS(VS) }, [2] = { THREADS(HS) }, [3] = { THREADS(DS) }, \
	[4] = { THREADS(CS) }, [5] = { THREADS(GS) }, [6] = { THREADS(PS) }, \
	[21] = { INTEL_EVENT_PIXELS_RASTERIZED, QUADS }, \
	[22] = { INTEL_EVENT_HIZ_FAILED, QUADS }, \
	[23] = { INTEL_EVENT_EARLY_DEPTH_FAILED, QUADS }, \
	[24] = { INTEL_EVENT_PIXELS_KILLED, QUADS }, \
	[25] = { INTEL_EVENT_LATE_TESTS_FAILED, QUADS }, \
	[27] = { INTEL_EVENT_SAMPLES_BLENDED, QUADS }, \
	[28] = { INTEL_EVENT_TEXELS, QUADS }, \
	[29] = { INTEL_EVENT_TEXEL_MISSES, QUADS }, \
	[30] = { INTEL_EVENT_SLM_READS }, \
	[31] = { INTEL_EVENT_SLM_WRITES }, \
	[32] = { INTEL_EVENT_SHADER_MEMORY_ACCESSES }, \
	[34] = { INTEL_EVENT_SHADER_ATOMICS }, \
	[35] = { INTEL_EVENT_SHADER_BARRIERS }
/* clang-format on */

const struct intel_counter_source intel_ivb_sources[INTEL_A_COUNTERS] = {
	GEN7_SOURCES(2),
	[34] = { INTEL_EVENT_EARLY_DEPTH_PASSED, QUADS },
};

const struct intel_counter_source intel_hsw_sources[INTEL_A_COUNTERS] = { GEN7_SOURCES(1) };

/* IGT finds a step of A26 for each sample, though Intel's formulas take it for one of quads. */
const struct intel_counter_source intel_gen8_sources[INTEL_A_COUNTERS] = {
	GEN8_SOURCES,
	[26] = { INTEL_EVENT_SAMPLES_WRITTEN },
};
