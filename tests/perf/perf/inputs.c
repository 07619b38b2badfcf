/* What feeds the A counters: which engine, which flex register and which event. */
#include "fixture/workload.h"
#include "common/streams.h"
#include "common/video.h"

#define FIRST_FLEX_REGISTER 0xe458
#define SIXTH_FLEX_REGISTER 0xe55c
#define FIRST_FLEX_COUNTER (GCT_SLOT_A + 7)
#define SIXTH_FLEX_COUNTER (GCT_SLOT_A + 17) /* Each register controls two. */

#define OAG_PERF_B0 0xda94 /* C0 follows B7. */
#define B_AND_C_COUNTERS 16

/* 64 MiB in all, which at Haswell's 25.6 GB/s takes over 900,000 clocks of its slowest 350 MHz. */
#define IMAGE_SIDE 512
#define COPIES 64

/* The driver's own requests on the render engine take some microseconds each. */
#define MOST_STRAY_CLOCKS 500000

/* As for the render engine in oa-formats. */
#define BUSY_SLACK 0.1

/* Drops what the stream has, but for a report or more from after this call began. */
static void begin_interval(struct gct_test *t, struct sampling *sampling)
{
	sampling_forget_before(t, sampling, report_now(t));
	sampling_collect(t, sampling, 1);
}

static struct gct_accumulator end_interval(struct gct_test *t, struct sampling *sampling)
{
	const struct gct_capture *capture = sampling->capture;

	gct_test_read_until(t, sampling->stream, sampling->capture, report_now(t));
	return sum_within(capture, (struct span){ time_of(capture, 0),
						  time_of(capture, capture->count - 1) });
}

static struct gct_image new_image(struct gct_test *t)
{
	const size_t bytes = (size_t)IMAGE_SIDE * IMAGE_SIDE * GCT_PIXEL_BYTES;

	return (struct gct_image){ gct_test_bo(t, bytes), IMAGE_SIDE, IMAGE_SIDE };
}

GCT_DEFINE_NEED(need_render_busy_counter, "Haswell's busy counter", &gct_need_streams)
{
	gct_require(t, gct_format_default(t->gen, GCT_UNIT_OAG)->header == GCT_HEADER_HASWELL,
		    "only Haswell's busy counter is documented to leave out other engines");
}

GCT_TEST(busy_counts_render_only,
	 .describe = "Haswell's busy counter stands still while only the blitter works.",
	 .needs = GCT_NEEDS(&need_render_busy_counter, &gct_need_stream_access,
			    &gct_need_sole_client))
{
	const struct gct_metric_set *set = gct_test_own_set(t, GCT_SET_BASIC);
	const struct gct_counter *busy = gct_metric_set_counter(set, "GpuBusyCycles");
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	const struct gct_image target = new_image(t), source = new_image(t);
	struct gct_batch *batch = gct_test_batch(t, GCT_ENGINE_COPY);
	struct sampling sampling = sampling_start(t, &config);

	for (int i = 0; i < COPIES; i++)
		gct_batch_copy(batch, &target, &source);
	begin_interval(t, &sampling);
	gct_test_submit_and_wait(t, batch);

	const struct gct_accumulator sums = end_interval(t, &sampling);

	gct_expect_cmp(t, gct_counter_value(busy, sums.slots).integer, <, MOST_STRAY_CLOCKS,
		       "the render engine's busy counter counts the blitter's work");
}

static void expect_both_count(struct gct_test *t, struct sampling *sampling,
			      struct gct_batch *batch, const char *context)
{
	const struct gct_job job = gct_test_job(t, GCT_JOB_DISPATCH);

	gct_batch_job(batch, &job);
	begin_interval(t, sampling);
	gct_test_submit_and_wait(t, batch);
	gct_test_check_job(t, &job);

	const struct gct_accumulator sums = end_interval(t, sampling);
	const uint64_t first = sums.slots[FIRST_FLEX_COUNTER];

	gct_assert_cmp(t, first, >, 0, "in %s context, A7 counts no active EU", context);
	/* No source promises that two flex counters agree to the clock. */
	gct_expect_range(t, sums.slots[SIXTH_FLEX_COUNTER], first * 0.5, first * 2,
			 "in %s context, A17 does not follow A7, though both select one event",
			 context);
}

GCT_TEST(sparse_flex_config,
	 .describe = "A config that leaves gaps among the flex registers has each of its own "
		     "programmed, in contexts from before the stream and in new ones.",
	 .needs = GCT_NEEDS(&need_flex_counters, &gct_need_dispatches, &gct_need_stream_access,
			    &gct_need_sole_client),
	 .guards = GCT_FIXES("drm/i915/perf: fix flex eu registers programming"))
{
	const struct gct_metric_set *set = gct_test_own_set(t, GCT_SET_BASIC);
	const struct gct_register_write first = set->registers[GCT_REGISTERS_FLEX].writes[0];
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct gct_config *sparse = scratch_config(t, set);
	struct gct_batch *old = gct_test_batch(t, GCT_ENGINE_RENDER);

	if (first.address != FIRST_FLEX_REGISTER)
		gct_broken(t, "%s does not begin with the first flex register", set->symbol);
	gct_config_append(sparse, GCT_REGISTERS_FLEX, SIXTH_FLEX_REGISTER, first.value);
	config.config_id = gct_must(t, try_add(t, sparse), "add a config");
	expect_batch_runs(t, old->context, "before the stream");

	struct sampling sampling = sampling_start(t, &config);

	expect_both_count(t, &sampling, old, "an old");
	expect_both_count(t, &sampling, gct_test_batch(t, GCT_ENGINE_RENDER), "a new");
}

static double video_busy_share(struct gct_test *t, struct sampling *sampling, struct span span)
{
	const struct gct_metric_set *set = gct_test_loaded_set(sampling->stream->config.config_id);

	gct_test_read_until(t, sampling->stream, sampling->capture, span.end);

	const struct gct_accumulator sums = sum_within(sampling->capture, span);

	gct_assert_cmp(t, sums.slots[GCT_SLOT_CLOCK], >, 0, "the unit's clock stands still");
	return gct_counter_value(gct_metric_set_counter(set, VIDEO_BUSY), sums.slots).real /
	       (double)sums.slots[GCT_SLOT_CLOCK];
}

static bool seems_idle(struct gct_test *t, struct sampling *sampling)
{
	struct span span = { .begin = sampling_now(t, sampling) };

	gct_test_let_gpu_time_pass(t, SOME_REPORTS * period_ns(sampling));
	span.end = sampling_now(t, sampling);
	return video_busy_share(t, sampling, span) < BUSY_SLACK;
}

GCT_TEST(media_busy_event,
	 .describe = "A media unit counts the event that its set selects: its video engine is "
		     "busy in a spin, and not afterwards.",
	 .needs = GCT_NEEDS(&need_video_events, &gct_need_stream_access, &gct_need_sole_client))
{
	gct_for_each_oa_unit (t->dev, unit) {
		if (!video_events_set(t, unit))
			continue;
		gct_dynamic (t, "%s", unit->name) {
			const struct gct_stream_config config = video_events_config(t, unit);
			struct sampling sampling = sampling_start(t, &config);
			const struct span spin =
				keep_busy(t, unit->engine, SOME_REPORTS * period_ns(&sampling));

			gct_expect_range(t, video_busy_share(t, &sampling, spin), 1 - BUSY_SLACK,
					 1 + BUSY_SLACK, "%s was busy all the time",
					 unit->engine->name);
			gct_expect(t, gct_wait_for(seems_idle(t, &sampling), GCT_PATIENCE_NS),
				   "the idle %s counts as busy", unit->engine->name);
		}
	}
}

GCT_DEFINE_NEED(need_counter_registers, "B and C counters that a batch can read from OAG",
		&gct_need_streams)
{
	gct_require(
		t, (t->gen->config_registers & (GCT_ALLOWS_OAG | GCT_ALLOWS_XE2)) == GCT_ALLOWS_OAG,
		"no program reads %s's counters so", t->dev->facts.platform->title);
}

/* Mesa's queries take B and C from there, as a context's snapshots lack them. */
GCT_TEST(counter_registers,
	 .describe = "Each B and C counter, as a batch reads it from the unit's registers, lies "
		     "between its values in the reports before and after.",
	 .needs = GCT_NEEDS(&need_counter_registers, &gct_need_stream_access))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct sampling sampling = sampling_start(t, &config);
	const struct gct_capture *capture = sampling.capture;
	struct gct_batch *batch = gct_test_batch(t, GCT_ENGINE_RENDER);
	struct gct_bo *values = gct_test_poisoned_bo(t, B_AND_C_COUNTERS * sizeof(uint32_t));

	for (uint32_t i = 0; i < B_AND_C_COUNTERS; i++)
		gct_batch_store_register(batch, OAG_PERF_B0 + i * sizeof(uint32_t), values,
					 i * sizeof(uint32_t));
	begin_interval(t, &sampling);
	gct_test_submit_and_wait(t, batch);

	const struct gct_accumulator sums = end_interval(t, &sampling);

	for (unsigned int i = 0; i < B_AND_C_COUNTERS; i++) {
		const uint32_t before = gct_report_read(
			capture->format, gct_capture_report(capture, 0), GCT_SLOT_B + i);

		gct_expect_cmp(t, (uint32_t)(gct_bo_dword(values, i * sizeof(uint32_t)) - before),
			       <=, sums.slots[GCT_SLOT_B + i],
			       "the register of %s is further from the first report's %#x than the "
			       "last report is",
			       gct_slot_name(GCT_SLOT_B + i), before);
	}
}
