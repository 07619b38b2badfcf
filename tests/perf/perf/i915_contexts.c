/* What i915 does for a context's stream: filtering its reports, and programming it in order. */
#include "intel/device/i915.h"
#include "common/releaser.h"
#include "common/streams.h"
#include "intel/oa/i915.h"

#define SETTLING_NS (500 * GCT_NS_PER_US)
#define RIVAL_TURNS 3
#define TIMED_SWITCHES 8
#define FILTERED_READS 3
#define FILTERED_READ_NS (20 * GCT_NS_PER_MS)

/* The render command streamer's sixteen general-purpose qwords. */
#define RENDER_GPR_DWORD(n) (0x2600 + 4 * (n))
#define GPR_DWORDS 32
#define PREDICATE_RESULT_1 0x241c
#define PREDICATE_RESULT_2 0x23bc
#define SCRATCH_DWORDS (GPR_DWORDS + 2)

static uint32_t context_of(const struct gct_capture *capture, size_t i)
{
	return gct_report_context(capture->format, gct_capture_report(capture, i));
}

static void expect_no_foreign_id(struct gct_test *t, const struct gct_capture *capture,
				 struct span rivals_turns)
{
	for (size_t i = 0; i < capture->count; i++)
		if (is_within(time_of(capture, i), rivals_turns))
			gct_assert_hex(t, context_of(capture, i), ==, GCT_NO_CONTEXT,
				       "report %zu gives a rival's id away", i);
}

static void expect_switches(struct gct_test *t, const struct gct_capture *capture,
			    struct span between)
{
	gct_expect_cmp(
		t, count_switches(t, capture, between), >=, RIVAL_TURNS + 1,
		"switch reports are missing, which a reader needs to leave out others' work");
}

/* Beside switches, only the report that closes the context's interval may be another's. */
static void expect_others_left_out(struct gct_test *t, const struct gct_capture *capture)
{
	for (size_t i = 1; i < capture->count; i++)
		gct_assert(t,
			   context_of(capture, i) != GCT_NO_CONTEXT ||
				   context_of(capture, i - 1) != GCT_NO_CONTEXT ||
				   has_reason(t, capture, i, GCT_REASON_CONTEXT_SWITCH),
			   "report %zu is from a rival or an idle engine, and was delivered", i);
}

GCT_TEST(context_filter,
	 .describe = "A context's stream has that context's timer reports, with its id, and every "
		     "switch report. It has neither the timer reports nor the ids of rivals.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_context_ids, &gct_need_stream_access,
			    &gct_need_root),
	 .guards = GCT_FIXES("drm/i915/perf: Fix OA filtering logic for GuC mode"))
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct span own[2], rivals[RIVAL_TURNS];

	/* One rival has had a stream, whose id it must have given back. */
	suspend_preempt_timeout(t, config.unit->engine);
	config.context = gct_test_context(t, config.unit->engine);
	gct_must(t, try_open(t, &config), "open a stream");

	struct gct_context *former = config.context;

	config.context = gct_test_context(t, config.unit->engine);

	struct sampling sampling = sampling_start(t, &config);
	const uint64_t turn_ns = SOME_REPORTS * period_ns(&sampling);

	own[0] = hold_engine(t, config.context, turn_ns);
	/* An idle engine's reports can still name the context. */
	gct_test_let_gpu_time_pass(t, turn_ns);
	for (int i = 0; i < RIVAL_TURNS; i++)
		rivals[i] = hold_engine(t, i ? gct_test_context(t, config.unit->engine) : former,
					turn_ns);
	own[1] = hold_engine(t, config.context, turn_ns);

	/* Only a switch is sure to give this stream another report. */
	expect_batch_runs(t, gct_test_context(t, config.unit->engine), "beside the stream");
	gct_test_read_until(t, sampling.stream, sampling.capture, own[1].end);
	expect_sound(t, &sampling);

	for (int i = 0; i < 2; i++)
		gct_expect_cmp(t, expect_one_context(t, sampling.capture, own[i]), >=,
			       SOME_REPORTS * 0.5, "the context's own reports were filtered out");
	expect_others_left_out(t, sampling.capture);
	/* With the switches between the rivals, whether they name who leaves or who comes. */
	expect_no_foreign_id(t, sampling.capture,
			     (struct span){ rivals[0].begin, rivals[RIVAL_TURNS - 1].end });
	expect_switches(t, sampling.capture, (struct span){ own[0].end, own[1].begin });
}

/* The period is short because a driver that spins in such a read does so until an overflow. */
static struct sampling open_filtering_all(struct gct_test *t)
{
	struct gct_stream_config config = periodic_config(t, NULL, BRISK_PERIOD_NS);

	config.context = gct_test_context(t, config.unit->engine);
	config.blocking = true;

	struct sampling sampling = sampling_open(t, &config);

	/* An idle engine's reports can name the context that ran last. */
	expect_batch_runs(t, gct_test_context(t, config.unit->engine), "beside the stream");
	return sampling;
}

GCT_TEST(filtered_read_waits,
	 .describe = "A blocking read on a context's stream goes on waiting when all the reports "
		     "that have come are filtered out.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_context_ids, &gct_need_stream_access),
	 .tags = GCT_SLOW)
{
	struct sampling sampling = open_filtering_all(t);

	sampling_enable(t, &sampling);
	interrupt_after(t, FILTERED_READ_NS);
	for (int i = 0; i < FILTERED_READS; i++) {
		const int result = gct_stream_read(sampling.stream, SOME_REPORTS, sampling.capture);

		gct_assert(t, result > 0 || result == -EINTR,
			   "a blocking read ended with neither a record nor a signal: %s",
			   g_strerror(-result));
	}
}

/* A driver that spins may heed the signal once the tail has come round to the head. */
static bool is_interrupted_within_lap(struct gct_test *t)
{
	struct sampling sampling = open_filtering_all(t);
	const uint64_t lap_end =
		gct_now_ns() + buffer_slots(&sampling) * period_ns(&sampling) * 0.9;
	bool in_time;
	int result;

	sampling_enable(t, &sampling);
	/* The report of a context switch ends a read too. */
	do {
		gct_test_let_gpu_time_pass(t, SOME_REPORTS * period_ns(&sampling));
		interrupt_after(t, FILTERED_READ_NS);
		result = gct_stream_read(sampling.stream, SOME_REPORTS, sampling.capture);
		in_time = gct_now_ns() < lap_end;
		interrupt_after(t, 0);
		gct_assert(t, result > 0 || result == -EINTR, "the read failed: %s",
			   g_strerror(-result));
	} while (result != -EINTR && in_time);
	sampling_close(t, &sampling);
	return in_time;
}

GCT_TEST(filtered_read_is_interruptible,
	 .describe =
		 "A signal ends a blocking read on a context's stream, though reports have come "
		 "and been filtered out.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_context_ids, &gct_need_stream_access,
			    &gct_need_sole_client),
	 .tags = GCT_SLOW)
{
	bool heeded = false;

	/* A stall can last a lap, but not each time. */
	for (int i = 0; i < FILTERED_READS && !heeded; i++)
		heeded = is_interrupted_within_lap(t);
	gct_expect(t, heeded, "each read ignored signals until the buffer was full");
}

static bool shows_idle_report(struct gct_test *t, struct sampling *sampling)
{
	const struct gct_capture *capture = sampling->capture;
	bool seen = false;

	gct_capture_clear(sampling->capture);
	gct_test_read_more(t, sampling->stream, sampling->capture);
	for (size_t i = 0; i < capture->count; i++) {
		const void *report = gct_capture_report(capture, i);

		if (gct_report_context_valid(t->gen, report))
			continue;
		seen = true;
		gct_assert_hex(t, gct_report_context(capture->format, report), ==, GCT_NO_CONTEXT,
			       "report %zu is from an idle engine, yet names a context", i);
	}
	return seen;
}

GCT_DEFINE_NEED(need_idle_mark, "reports that mark an idle engine", &need_context_ids)
{
	gct_require(t, !gct_id_rules(t->gen)->valid_only_at_switch,
		    "%s's reports do not mark an idle engine", t->dev->facts.platform->title);
}

GCT_TEST(idle_reports_have_no_context,
	 .describe = "Reports from an idle engine have the id 0xffffffff, not the last context's.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_idle_mark, &gct_need_stream_access,
			    &gct_need_sole_client),
	 .guards = GCT_FIXES("drm/i915/perf: Determine context valid in OA reports"))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct sampling sampling = sampling_start(t, &config);

	sampling_forget_before(t, &sampling, keep_busy(t, config.unit->engine, EASY_PERIOD_NS).end);
	gct_expect(t, gct_wait_for(shows_idle_report(t, &sampling), GCT_PATIENCE_NS),
		   "every report claims a valid context, though the engine is idle");
}

/* Under a GuC, i915 first runs a request in the context to learn its id, and bounds that wait. */
static bool asks_for_context_id(struct gct_test *t)
{
	return t->gen->query_needs_context &&
	       gct_i915_schedules_with(t->dev, I915_SCHEDULER_CAP_STATIC_PRIORITY_MAP);
}

GCT_DEFINE_NEED(need_fixed_context_id, "context ids that i915 chooses", &gct_need_i915)
{
	gct_require(t, !asks_for_context_id(t),
		    "under a GuC every open waits for the context, with a config or without");
}

GCT_DEFINE_NEED(need_guc_context_id, "context ids that a GuC chooses", &gct_need_i915)
{
	gct_require(t, asks_for_context_id(t), "without a GuC, i915 chooses the context's id");
}

GCT_TEST(refused_open_lets_gpu_sleep,
	 .describe = "An open that gives up on a busy context leaves it unpinned, so that the GPU "
		     "can sleep again.",
	 .needs = GCT_NEEDS(&need_guc_context_id, &need_leave_to_crash, &gct_need_stream_access,
			    &gct_need_root, &gct_need_sole_client),
	 .tags = GCT_DISRUPTIVE)
{
	const struct gct_stream_config config = context_config(t);
	struct gct_batch *batch = gct_test_batch_in(t, config.context);
	struct gct_loop *loop = gct_test_spin(t, batch, GCT_LOOP_PREEMPTIBLE);

	/* It is the harness that sees a GT stay awake, after the test. */
	gct_expect_errno(t, try_open(t, &config), -ETIME, "the context is busy for good");
	gct_release(t, loop);
	gct_test_wait(t, batch);
}

GCT_TEST(open_waits_for_config,
	 .describe =
		 "Opening a stream returns only once its config has run, even where that has to "
		 "wait for a busy context.",
	 .needs = GCT_NEEDS(&need_fixed_context_id, &gct_need_stream_access),
	 .guards = GCT_FIXES("drm/i915/perf: Reintroduce wait on OA configuration completion"))
{
	const struct gct_stream_config config = context_config(t);
	struct gct_batch *batch = gct_test_batch_in(t, config.context);
	GCT_AUTO(gct_stream) *stream = NULL;
	const uint64_t start_ns = gct_now_ns();

	gct_must(t, try_open(t, &config), "open a stream");

	/* An open that does not wait would be back well within twice what one has just taken. */
	const uint64_t hold_ns =
		MIN(2 * (gct_now_ns() - start_ns), GCT_NS_PER_S) + 20 * GCT_NS_PER_MS;
	struct releaser *releaser =
		release_after(gct_test_spin(t, batch, GCT_LOOP_PREEMPTIBLE), hold_ns);
	const int error = gct_stream_open(t->dev, &config, &stream);
	const bool waited = releaser_end(releaser);

	gct_must(t, error, "open a stream on a busy context");
	gct_expect(t, waited, "the open returned while its config was still queued behind a batch");
	gct_test_wait(t, batch);
}

/* Return: the ticks between a batch before a switch to config @id and a batch after it. */
static uint32_t time_switch(struct gct_test *t, struct gct_stream *stream, uint64_t id)
{
	struct gct_batch *before = gct_test_batch_in(t, stream->config.context);
	struct gct_batch *after = gct_test_batch_in(t, stream->config.context);
	struct gct_bo *end = gct_test_bo(t, sizeof(uint64_t));
	struct gct_bo *start = gct_test_bo(t, sizeof(uint64_t));
	struct gct_loop *loop = gct_test_loop(t, before, GCT_LOOP_PREEMPTIBLE);
	uint64_t previous;

	/* The driver's delay works with these, and must not rely on what they hold. */
	for (int i = 0; t->gen->has_flex_counters && i < GPR_DWORDS; i++)
		gct_batch_load_register(before, RENDER_GPR_DWORD(i), g_rand_int(t->rand));
	/* All three wait behind the loop, so that the CPU adds little to the time between them. */
	gct_batch_timestamp(before, end, 0);
	gct_batch_timestamp(after, start, 0);
	gct_test_submit(t, before);
	gct_test_wait_for_loop(t, loop);
	gct_must(t, gct_stream_switch_config(stream, id, &previous), "switch the config");
	gct_test_submit(t, after);
	gct_release(t, loop);
	gct_test_wait(t, after);
	gct_release(t, before);
	gct_release(t, after);
	return gct_bo_dword(start, 0) - gct_bo_dword(end, 0);
}

GCT_TEST(config_settles,
	 .describe =
		 "A switch of config runs in order with its context's batches, and holds the next "
		 "one back for the 500 us that the multiplexers need to settle.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_config_switch, &gct_need_stream_access),
	 .guards = GCT_FIXES("drm/i915/perf: add missing delay for OA muxes configuration"))
{
	const struct gct_stream_config config = context_config(t);
	const uint64_t ids[] = { gct_test_load_set(t, gct_test_other_set(t)), config.config_id };
	struct gct_stream *stream = gct_test_start_stream(t, &config);
	uint32_t shortest = UINT32_MAX;

	/* Any other delay hides a missing one, so the shortest of several is judged. */
	for (int i = 0; i < TIMED_SWITCHES; i++) {
		const uint32_t ticks = time_switch(t, stream, ids[i % 2]);

		shortest = MIN(shortest, ticks);
	}
	gct_expect_cmp(t, shortest + 1, >=,
		       gct_scale(SETTLING_NS, t->dev->facts.timestamp_hz, GCT_NS_PER_S),
		       "too few ticks lie between the batches on either side of the switch");
}

static uint32_t scratch_register(unsigned int index)
{
	static const uint32_t predicates[] = { PREDICATE_RESULT_1, PREDICATE_RESULT_2 };

	return index < GPR_DWORDS ? RENDER_GPR_DWORD(index) : predicates[index - GPR_DWORDS];
}

static struct gct_bo *store_scratch_registers(struct gct_test *t, struct gct_batch *batch)
{
	struct gct_bo *values = gct_test_poisoned_bo(t, SCRATCH_DWORDS * sizeof(uint32_t));

	for (int i = 0; i < SCRATCH_DWORDS; i++)
		gct_batch_store_register(batch, scratch_register(i), values, i * sizeof(uint32_t));
	gct_test_submit_and_wait(t, batch);
	return values;
}

/* From gen8 these registers are part of a context, so no other client can change them. */
GCT_TEST(config_keeps_registers,
	 .describe = "Programming a config, which i915 times with a context's general-purpose and "
		     "predicate registers, leaves their values as they were.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_context_ids, &gct_need_stream_access))
{
	const struct gct_stream_config config = context_config(t);
	struct gct_batch *batch = gct_test_batch_in(t, config.context);
	uint32_t written[SCRATCH_DWORDS];

	/* The driver's loop ends when its predicate is 0. */
	for (int i = 0; i < SCRATCH_DWORDS; i++) {
		written[i] = i < GPR_DWORDS ? g_rand_int(t->rand) : 1;
		gct_batch_load_register(batch, scratch_register(i), written[i]);
	}
	gct_test_submit_and_wait(t, batch);

	const struct gct_bo *before = store_scratch_registers(t, batch);

	/* A predicate need not read back as it was written. */
	for (int i = 0; i < GPR_DWORDS; i++)
		gct_assert_hex(t, gct_bo_dword(before, i * sizeof(uint32_t)), ==, written[i],
			       "a context does not keep its GPR%d", i / 2);
	gct_test_start_stream(t, &config);

	const struct gct_bo *after = store_scratch_registers(t, batch);

	for (int i = 0; i < SCRATCH_DWORDS; i++)
		gct_assert_hex(t, gct_bo_dword(after, i * sizeof(uint32_t)), ==,
			       gct_bo_dword(before, i * sizeof(uint32_t)),
			       "opening a stream has changed the context's register %#x",
			       scratch_register(i));
}

/*
 * Disruptive, because i915 stores into the video context's image at an offset that it has
 * only looked up for render contexts.
 */
GCT_TEST(media_context_filter,
	 .describe = "A context's stream on a media unit, whose reports have 64-bit headers, hides "
		     "rivals' ids and leaves the fields beside them intact.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_media_unit, &gct_need_stream_access),
	 .tags = GCT_DISRUPTIVE,
	 .guards = GCT_FIXES("drm/i915/perf: Parse 64bit report header formats correctly"))
{
	struct gct_stream_config config =
		periodic_config(t, gct_oa_unit_by_type(t->dev, GCT_OAM), EASY_PERIOD_NS);
	const struct gct_engine *video = config.unit->engine;

	config.context = gct_test_context(t, video);

	struct sampling sampling = sampling_start(t, &config);
	struct span between = { .begin = keep_busy(t, video, EASY_PERIOD_NS).begin };

	for (int i = 0; i <= RIVAL_TURNS; i++)
		between.end = keep_busy(t, video, EASY_PERIOD_NS).end;
	expect_batch_runs(t, config.context, "in the stream's context");
	expect_batch_runs(t, gct_test_context(t, video), "beside the stream");
	gct_test_read_until(t, sampling.stream, sampling.capture, between.end);
	expect_sound(t, &sampling);
	expect_no_foreign_id(t, sampling.capture, between);
	expect_switches(t, sampling.capture, between);
}
