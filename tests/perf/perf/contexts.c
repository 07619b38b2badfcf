/* Streams among contexts: whose reports they are, and who gets the engine. */
#include "common/streams.h"

/* Fifty of the scheduler's time slices. */
#define RIVAL_WAIT_NS (50 * GCT_NS_PER_MS)

#define SWITCHES 4
/* The reports are written by then. The kernel's timer, which load hardly delays, must see them. */
#define SEVERAL_LOOKS_NS GCT_NS_PER_S

/* The ids may be equal: the driver lends them out for as long as a context is on the engine. */
GCT_TEST(context_ids,
	 .describe = "Reports carry one valid context id while a context holds the engine, and a "
		     "switch report lies between two contexts' turns.",
	 .needs = GCT_NEEDS(&need_context_ids, &gct_need_stream_access, &gct_need_root))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct sampling sampling = sampling_start(t, &config);
	struct span turns[2];

	suspend_preempt_timeout(t, config.unit->engine);
	for (int i = 0; i < 2; i++)
		turns[i] = hold_engine(t, gct_test_context(t, config.unit->engine),
				       SOME_REPORTS * period_ns(&sampling));
	gct_test_read_until(t, sampling.stream, sampling.capture, turns[1].end);
	expect_sound(t, &sampling);
	for (int i = 0; i < 2; i++)
		gct_expect_cmp(t, expect_one_context(t, sampling.capture, turns[i]), >, 0,
			       "context %d's turn has no timer report", i);
	gct_expect_cmp(
		t,
		count_switches(t, sampling.capture, (struct span){ turns[0].end, turns[1].begin }),
		>, 0, "no switch report lies between the two contexts' turns");
}

/* Return: whether the stream has given @count switch reports, or told of a loss. */
static bool has_switches(struct gct_test *t, struct sampling *sampling, size_t count)
{
	const struct gct_capture *capture = sampling->capture;
	const int result = gct_stream_read(sampling->stream, 4 * count, sampling->capture);

	if (result != -EAGAIN)
		gct_must(t, result, "read the stream");
	return capture->losses->len ||
	       count_switches(t, capture, (struct span){ 0, UINT32_MAX }) >= count;
}

GCT_TEST(switch_reports_without_timer,
	 .describe = "Context switches write sound reports on a stream that has no timer.",
	 .needs = GCT_NEEDS(&need_context_ids, &gct_need_stream_access),
	 .guards = GCT_FIXES("drm/xe/oa: Always set OAG_OAGLBCTXCTRL_COUNTER_RESUME"))
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct gct_context *contexts[] = { gct_test_context(t, config.unit->engine),
					   gct_test_context(t, config.unit->engine) };

	config.periodic = false;

	struct sampling sampling = sampling_start(t, &config);

	/* The kernel holds the last reports back. */
	for (int i = 0; i < 2 * SWITCHES; i++)
		expect_batch_runs(t, contexts[i % 2], "beside a stream");
	gct_assert(t, gct_wait_for(has_switches(t, &sampling, SWITCHES), SEVERAL_LOOKS_NS),
		   "%d context switches gave %zu reports", 2 * SWITCHES, sampling.capture->count);
	expect_sound(t, &sampling);
}

static void expect_engine_seen(struct gct_test *t, const struct gct_engine *engine)
{
	const struct gct_oa_unit *unit = gct_oa_unit_of(t->dev, engine);

	gct_assert(t, unit, "%s has no unit", engine->name);

	const struct gct_stream_config config = quick_config(t, unit, EASY_PERIOD_NS);
	struct sampling sampling = sampling_start(t, &config);

	/* Opening the stream has run a batch too, maybe on another engine. */
	while ((int32_t)(unit_now(t, unit) - sampling.enabled.end) < 0)
		gct_test_let_gpu_time_pass(t, EASY_PERIOD_NS);
	for (int i = 0; i < SWITCHES; i++)
		expect_batch_runs(t, gct_test_context(t, engine), "beside a stream");

	const struct span turns = { sampling.enabled.end, unit_now_at_latest(t, unit) };

	gct_test_read_until(t, sampling.stream, sampling.capture, turns.end);
	if (!sampling.capture->losses->len)
		gct_expect_cmp(t, count_switches(t, sampling.capture, turns), >=, SWITCHES,
			       "%s does not see the contexts of %s", unit->name, engine->name);
}

GCT_TEST(media_engines_are_seen,
	 .describe = "Each video and video enhancement engine has a unit, which reports its "
		     "context switches.",
	 .needs = GCT_NEEDS(&need_media_unit, &gct_need_stream_access))
{
	for (unsigned int i = 0; i < t->dev->engine_count; i++) {
		const struct gct_engine *engine = &t->dev->engines[i];

		if (engine->engine_class == GCT_ENGINE_VIDEO ||
		    engine->engine_class == GCT_ENGINE_VIDEO_ENHANCE)
			gct_dynamic (t, "%s", engine->name)
				expect_engine_seen(t, engine);
	}
}

static bool marks_idleness(struct gct_test *t, struct sampling *sampling, uint32_t after)
{
	const struct gct_capture *capture = sampling->capture;
	const bool only_at_switch = gct_id_rules(t->gen)->valid_only_at_switch;

	gct_test_read_more(t, sampling->stream, sampling->capture);
	for (size_t i = 0; i < capture->count; i++)
		if ((int32_t)(time_of(capture, i) - after) >= 0 &&
		    (!only_at_switch || has_reason(t, capture, i, GCT_REASON_CONTEXT_SWITCH)) &&
		    !gct_report_context_valid(t->gen, gct_capture_report(capture, i)))
			return true;
	return false;
}

/* The rule for Gfx12.5 is from a comment in i915's gen8_append_oa_reports(). */
GCT_TEST(idle_engine_is_marked,
	 .describe = "When the last context leaves the engine, a report has the context-valid bit "
		     "clear. From Gfx12.5 that is the switch report.",
	 .needs = GCT_NEEDS(&need_context_ids, &gct_need_stream_access, &gct_need_sole_client))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct sampling sampling = sampling_start(t, &config);
	const struct span busy = keep_busy(t, config.unit->engine, EASY_PERIOD_NS);

	gct_expect(t, gct_wait_for(marks_idleness(t, &sampling, busy.end), GCT_PATIENCE_NS),
		   "no report says that the engine has become idle");
}

static uint32_t id_in_turn(struct gct_test *t, struct sampling *sampling,
			   struct gct_context *context)
{
	const struct gct_capture *capture = sampling->capture;
	const struct span turn = hold_engine(t, context, SOME_REPORTS * period_ns(sampling));

	gct_test_read_until(t, sampling->stream, sampling->capture, turn.end);
	for (size_t i = 0; i < capture->count; i++)
		if (is_within(time_of(capture, i), turn) &&
		    has_reason(t, capture, i, GCT_REASON_TIMER))
			return gct_report_context(capture->format, gct_capture_report(capture, i));
	gct_fail(t, "a context's turn has no timer report");
}

/* xe gives a queue one GuC id for its life. i915 lends them out, and has context-filter. */
GCT_TEST(context_keeps_its_id,
	 .describe = "Under xe, a queue has the same id in the reports of each of its turns, and "
		     "another queue has another.",
	 .needs = GCT_NEEDS(&gct_need_xe, &gct_need_stream_access, &gct_need_root))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct sampling sampling = sampling_start(t, &config);
	struct gct_context *own = gct_test_context(t, config.unit->engine);
	struct gct_context *other = gct_test_context(t, config.unit->engine);

	suspend_preempt_timeout(t, config.unit->engine);

	const uint32_t id = id_in_turn(t, &sampling, own);

	gct_expect_hex(t, id_in_turn(t, &sampling, other), !=, id, "two queues have one id");
	gct_expect_hex(t, id_in_turn(t, &sampling, own), ==, id,
		       "a queue has another id in its second turn");
}

/* Return: whether a rival got the engine while @context was spinning. */
static bool rival_overtakes(struct gct_test *t, struct gct_context *context, uint64_t wait_ns)
{
	struct gct_batch *spinner = gct_test_batch_in(t, context);
	struct gct_context *rival = gct_test_context(t, context->engine);
	struct gct_batch *batch = gct_test_batch_in(t, rival);
	struct gct_bo *flag = gct_test_bo(t, sizeof(uint64_t));

	if (gct_stream_traits(t->dev)->hold_stops_priority)
		gct_must(t, gct_context_set_priority(rival, 1), "raise a context's priority");
	gct_batch_store_qword(batch, flag, 0, 1);

	struct gct_loop *loop = gct_test_spin(t, spinner, GCT_LOOP_PREEMPTIBLE);

	gct_test_submit(t, batch);

	const bool overtook = gct_wait_for(gct_bo_qword(flag, 0), wait_ns);

	gct_release(t, loop);
	gct_test_wait(t, spinner);
	gct_test_wait(t, batch);
	return overtook;
}

GCT_DEFINE_NEED(need_preemption, "batches that can be preempted", &gct_need_streams)
{
	gct_require(t, t->gen->has_preemption, "%s does not preempt batches on %s",
		    t->dev->gpu.driver, t->dev->facts.platform->title);
}

GCT_TEST(hold_preemption,
	 .describe =
		 "A stream that holds off preemption lets its context's batches finish before a "
		 "rival, on i915 even one of higher priority. No other stream does, nor that one "
		 "once closed.",
	 .needs = GCT_NEEDS(&need_preemption, &need_hold_preemption, &gct_need_stream_access,
			    &gct_need_root))
{
	struct gct_stream_config config = context_config(t);

	suspend_preempt_timeout(t, config.context->engine);

	struct gct_stream *stream = gct_test_start_stream(t, &config);

	gct_assert(t, rival_overtakes(t, config.context, GCT_PATIENCE_NS),
		   "a context is not preempted, though its stream did not ask for that");
	gct_release(t, stream);

	config.hold_preemption = true;
	stream = gct_test_start_stream(t, &config);
	gct_expect(t, !rival_overtakes(t, config.context, RIVAL_WAIT_NS),
		   "the stream's context was preempted");
	gct_release(t, stream);
	gct_expect(t, rival_overtakes(t, config.context, GCT_PATIENCE_NS),
		   "the context still cannot be preempted after its stream has closed");
}

GCT_TEST(context_outlives_stream,
	 .describe = "A context runs batches before, during and after a stream of its own.",
	 .needs = NEEDS_STREAMS)
{
	const struct gct_stream_config config = context_config(t);

	expect_batch_runs(t, config.context, "before the stream");

	struct gct_stream *stream = gct_test_start_stream(t, &config);

	expect_batch_runs(t, config.context, "during the stream");
	gct_release(t, stream);
	expect_batch_runs(t, config.context, "after the stream was closed");
}

GCT_TEST(stream_outlives_context,
	 .describe = "A stream whose context is destroyed can still be controlled and closed, and "
		     "leaves the unit usable.",
	 .needs = NEEDS_STREAMS)
{
	const struct gct_stream_config next = periodic_config(t, NULL, EASY_PERIOD_NS);
	const struct gct_stream_config config = context_config(t);
	struct gct_stream *stream = gct_test_start_stream(t, &config);

	expect_batch_runs(t, config.context, "during the stream");
	gct_release(t, config.context);
	gct_expect_errno(t, gct_stream_disable(stream), 0, "the stream cannot be disabled");
	gct_expect_errno(t, gct_stream_enable(stream), 0, "the stream cannot be enabled");
	gct_release(t, stream);

	struct sampling sampling = sampling_start(t, &next);

	expect_working(t, &sampling);
}
