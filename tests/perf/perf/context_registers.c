/* What a stream writes into contexts, as the engine has it while one of them runs. */
#include "batch/commands.h"
#include "common/mmio.h"
#include "common/streams.h"

#define RENDER_BASE 0x2000
#define FIRST_COMPUTE_BASE 0x1a000
#define CONTEXT_CONTROL 0x244
#define CONTEXT_RUNS_ALONE GCT_BIT(7)
#define CONTEXT_HAS_COUNTERS GCT_BIT(8)
#define OA_CONTEXT_CONTROL 0x360
#define COUNTER_RESUME GCT_BIT(0)
#define TIMER_ENABLE GCT_BIT(1)
#define TIMER_SHIFT 2
#define OA_CONTEXT_BITS GCT_MASK(8)
#define OAR_OACONTROL 0x2960
#define OAC_OACONTROL 0x15114
#define COUNTER_ENABLE GCT_BIT(0)

/* EU_PERF_CNTL0 to 6, each with another of the values that Intel's sets give them. */
static const struct gct_register_write flex_writes[] = {
	{ 0xe458, 0x05004 }, { 0xe558, 0x10003 }, { 0xe658, 0x12011 }, { 0xe758, 0x15014 },
	{ 0xe45c, 0x51050 }, { 0xe55c, 0x53052 }, { 0xe65c, 0x55054 },
};

#define FLEX_REGISTERS G_N_ELEMENTS(flex_writes)

struct context_registers {
	uint32_t context_control, oa_context_control, own_unit_control;
	uint32_t flex[FLEX_REGISTERS];
};

static struct context_registers registers_of(struct gct_test *t, struct gct_context *context)
{
	const bool renders = context->engine->engine_class == GCT_ENGINE_RENDER;
	const uint32_t base = renders ? RENDER_BASE : FIRST_COMPUTE_BASE;
	struct gct_batch *batch = gct_test_batch_in(t, context);
	struct gct_loop *loop = gct_test_spin(t, batch, GCT_LOOP_HOLD_ENGINE);
	struct context_registers seen = {
		.oa_context_control = read_busy_register(t, base + OA_CONTEXT_CONTROL),
	};

	if (t->gen->query_needs_context) {
		seen.context_control = read_busy_register(t, base + CONTEXT_CONTROL);
		seen.own_unit_control =
			read_busy_register(t, renders ? OAR_OACONTROL : OAC_OACONTROL);
	} else {
		for (size_t i = 0; i < FLEX_REGISTERS; i++)
			seen.flex[i] = read_busy_register(t, flex_writes[i].address);
	}
	gct_release(t, loop);
	gct_test_wait(t, batch);
	gct_release(t, batch);
	return seen;
}

static void expect_own_unit(struct gct_test *t, struct gct_context *context, bool on,
			    const char *which)
{
	const struct context_registers seen = registers_of(t, context);
	const uint32_t switches =
		CONTEXT_HAS_COUNTERS |
		(context->engine->engine_class == GCT_ENGINE_COMPUTE ? CONTEXT_RUNS_ALONE : 0);

	gct_expect_hex(t, seen.context_control & switches, ==, on ? switches : 0,
		       "%s has the wrong CONTEXT_CONTROL", which);
	gct_expect_hex(t, seen.own_unit_control & COUNTER_ENABLE, ==, on,
		       "%s has the wrong OACONTROL", which);
	gct_expect_hex(t, seen.oa_context_control & COUNTER_RESUME, ==, on,
		       "%s has the wrong OACTXCONTROL", which);
}

static void check_own_unit(struct gct_test *t, const struct gct_engine *engine)
{
	suspend_preempt_timeout(t, engine);

	struct gct_context *context = gct_test_context(t, engine);
	const struct gct_stream_config config =
		gct_test_snapshot_config(t, context, gct_test_snapshot_set(t));
	struct gct_stream *stream = gct_test_start_stream(t, &config);

	expect_own_unit(t, context, true, "a stream's context");
	gct_release(t, stream);
	expect_own_unit(t, context, false, "a closed stream's context");
}

static void expect_flex(struct gct_test *t, const struct context_registers *seen, size_t programmed,
			const char *which)
{
	for (size_t i = 0; i < FLEX_REGISTERS; i++)
		gct_expect_hex(t, seen->flex[i], ==, i < programmed ? flex_writes[i].value : 0,
			       "%s has the wrong EU_PERF_CNTL%zu", which, i);
}

/* i915 edits the image of a context that is in use, and sets up any other when it is next used. */
static void check_all_contexts(struct gct_test *t, size_t flex_count, bool periodic)
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct gct_config *own = scratch_config(t, gct_test_usual_set(t));
	struct gct_context *other = gct_test_context(t, config.unit->engine);
	const uint32_t timer = periodic ? config.exponent << TIMER_SHIFT | TIMER_ENABLE : 0;

	g_array_set_size(own->lists[GCT_REGISTERS_FLEX], 0);
	g_array_append_vals(own->lists[GCT_REGISTERS_FLEX], flex_writes, flex_count);
	config.config_id = gct_must(t, try_add(t, own), "add a config");
	config.context = gct_test_context(t, config.unit->engine);
	config.periodic = periodic;

	struct gct_stream *stream = gct_test_start_stream(t, &config);
	struct context_registers seen;

	for (int i = 0; i < 2; i++) {
		const char *which = i ? "another context" : "a stream's context";

		seen = registers_of(t, i ? other : config.context);
		gct_expect_hex(t, seen.oa_context_control & OA_CONTEXT_BITS, ==,
			       timer | COUNTER_RESUME, "%s has the wrong OACTXCONTROL", which);
		gct_require(t, seen.flex[0],
			    "the flex registers read as 0; is a subslice fused off?");
		expect_flex(t, &seen, flex_count, which);
	}
	gct_release(t, stream);
	seen = registers_of(t, config.context);
	expect_flex(t, &seen, 0, "a closed stream's context");
}

GCT_TEST(contexts_are_programmed,
	 .describe =
		 "From gen8 to gen11, each context gets a stream's timer and every flex register. "
		 "Later, the stream's own context has its counters switched on until the close.",
	 .needs = GCT_NEEDS(&need_context_ids, &need_mmio, &gct_need_stream_access,
			    &gct_need_sole_client))
{
	const struct gct_engine *compute = gct_device_engine(t->dev, GCT_ENGINE_COMPUTE);
	const struct gct_engine *render = gct_test_engine(t, GCT_ENGINE_RENDER);

	if (t->gen->query_needs_context) {
		check_own_unit(t, render);
		if (compute && gct_oa_unit_of(t->dev, compute))
			check_own_unit(t, compute);
		return;
	}
	suspend_preempt_timeout(t, render);
	check_all_contexts(t, FLEX_REGISTERS, true);
	check_all_contexts(t, 1, false);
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
	gct_batch_store_register(batch, has_own_unit ? OAR_OACONTROL : flex_writes[0].address,
				 value, 0);
	gct_test_submit_and_wait(t, batch);
	gct_expect_hex(t, gct_bo_dword(value, 0) & (has_own_unit ? GCT_BIT(0) : UINT32_MAX), ==, 0,
		       "the context goes on counting");
}
