/* Which requests for a stream are granted, and with which error the others are refused. */
#include "intel/oa/raw.h"
#include "request.h"
#include "state.h"

#define OWN_POLL_PERIOD_NS (2 * GCT_NS_PER_MS)
#define SMALL_BUFFER_BYTES (1 << 20)
#define SLOWER_BY_EXPONENT 2
#define NO_SUCH_PROPERTY 0x7fff

struct refusal {
	bool applies;
	int error;
	const char *reason;
};

static bool needs_privilege(struct gct_test *t, const struct gct_stream_config *config)
{
	return !config->context || config->hold_preemption || !counts_one_context(t, config);
}

/* No document says which of several reasons counts, so the error of any will do. */
static void expect_answer(const struct state *state, const struct unit_state *unit,
			  const struct step *step, const struct gct_stream_config *config,
			  int result)
{
	struct gct_test *t = state->t;
	const unsigned int with = step->properties;
	const struct refusal refusals[] = {
		{ unit->sampling.stream, -EBUSY, "the unit has a stream" },
		{ with & FLAWS, -EINVAL, "a property is wrong" },
		{ unit->config_ids[step->config] == UNKNOWN_CONFIG, -EINVAL,
		  "the config does not exist" },
		{ with & CONTEXT && !state->context, -ENOENT, "the context is destroyed" },
		{ !(with & (SAMPLES | CONTEXT)), -EINVAL, "it has neither samples nor a context" },
		{ !(with & SAMPLES) && !t->gen->query_needs_context, -EINVAL,
		  "this GPU has no stream without samples" },
		{ with & TIMER && !(with & SAMPLES) &&
			  gct_stream_traits(t->dev)->timer_needs_samples,
		  -EINVAL, "a timer needs samples" },
		{ with & HOLD && !(with & CONTEXT), -EINVAL, "there is no context to hold" },
		{ is_barred(state) && needs_privilege(t, config), -EACCES, "it takes privilege" },
	};
	const struct refusal *first = NULL;

	for (const struct refusal *refusal = refusals; refusal < refusals + G_N_ELEMENTS(refusals);
	     refusal++) {
		if (refusal->applies && (!first || refusal->error == result))
			first = refusal;
	}
	if (first)
		gct_assert_errno(t, result, first->error, "the stream must be refused: %s",
				 first->reason);
	else
		gct_assert_errno(t, result, 0, "a valid request for a stream was refused");
}

static struct gct_stream_config config_for(struct state *state, const struct unit_state *unit,
					   const struct step *step)
{
	const unsigned int with = step->properties;
	struct gct_stream_config config = unit->base;

	config.config_id = unit->config_ids[step->config];
	config.context = with & CONTEXT ? &state->last_context : NULL;
	config.sample = with & SAMPLES;
	config.periodic = with & TIMER;
	config.exponent += with & SLOWER ? SLOWER_BY_EXPONENT : 0;
	config.hold_preemption = with & HOLD;
	config.blocking = with & BLOCKING;
	config.poll_period_ns = with & POLL_PERIOD ? OWN_POLL_PERIOD_NS : 0;
	config.buffer_bytes = with & SMALL_BUFFER && !state->has_company ? SMALL_BUFFER_BYTES : 0;
	if (with & CONTEXT && !config.sample)
		config.format = gct_format_snapshot(state->t->gen);
	return config;
}

static void state_zeros(struct request *request, unsigned int with)
{
	if (!(with & SAMPLES))
		request_set(request, PROPERTY(request, SAMPLE_OA, SAMPLE_OA), 0);
	if (!(with & HOLD) && gct_stream_has(request->dev, GCT_STREAM_HOLD_PREEMPTION))
		request_set(request, PROPERTY(request, HOLD_PREEMPTION, NO_PREEMPT), 0);
	if (!(with & DISABLED) && request->dev->driver == GCT_DRIVER_XE)
		request_set(request, DRM_XE_OA_PROPERTY_OA_DISABLED, 0);
}

static void add_flaws(struct request *request, const struct gct_oa_unit *unit, unsigned int with)
{
	const struct gct_format *foreign =
		unit->type == GCT_OAG ? &gct_format_mpec8u32_b8_c8 :
					gct_format_default(request->dev->gen, GCT_UNIT_OAG);

	if (with & FOREIGN_FORMAT)
		request_set(request, PROPERTY(request, OA_FORMAT, OA_FORMAT),
			    request->dev->driver == GCT_DRIVER_XE ? foreign->xe_id :
								    foreign->i915_id);
	if (with & HUGE_EXPONENT)
		request_set(request, PROPERTY(request, OA_EXPONENT, OA_PERIOD_EXPONENT),
			    GCT_MAX_EXPONENT + 1);
	if (with & UNKNOWN_PROPERTY)
		request_set(request, NO_SUCH_PROPERTY, 1);
}

static struct request request_with(struct gct_test *t, const struct gct_stream_config *config,
				   unsigned int with)
{
	struct request request = request_for(t->dev, config);

	if (!(with & DISABLED))
		request_start_enabled(&request);
	if (with & WAIT_FOR_SEVERAL)
		request_set(&request, DRM_XE_OA_PROPERTY_WAIT_NUM_REPORTS, SEVERAL_REPORTS);
	if (with & ZEROS_STATED)
		state_zeros(&request, with);
	add_flaws(&request, config->unit, with);
	if (with & REVERSED)
		request_reverse(&request);
	return request;
}

void step_open(struct state *state, struct unit_state *unit, const struct step *step)
{
	struct gct_test *t = state->t;
	const struct gct_stream_config config = config_for(state, unit, step);
	struct request request = request_with(t, &config, step->properties);
	struct drm_xe_sync sync;
	GCT_AUTO(gct_xe_fence) *fence =
		step->properties & FENCE ? request_add_fence(t, &request.xe, &sync) : NULL;
	const uint32_t asked_at = unit_now(t, unit->unit);
	struct gct_stream *stream;
	const int result = gct_stream_open_raw(t->dev, &config, &request.xe, &stream);

	expect_answer(state, unit, step, &config, result);
	if (result)
		return;
	unit->sampling = (struct sampling){ stream, gct_capture_new(config.format) };
	unit->properties = step->properties;
	unit->spell = (struct spell){ 0 };
	unit->next_set = unit->sets[step->config];
	if (!(step->properties & DISABLED))
		begin_spell(state, unit, asked_at);
	if (!fence)
		return;
	gct_assert_errno(t, gct_xe_fence_wait(fence, state->patience_ns), 0,
			 "the config's fence is not signalled");
	/* With a fence, the unit starts without waiting for its config. */
	unit->spell.switched = true;
}
