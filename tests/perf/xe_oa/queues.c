/* Streams on an exec queue, on each engine that takes snapshots. */
#include <string.h>

#include "machine/bystanders.h"
#include "fixture/counters.h"
#include "fixture/workload.h"
#include "rig.h"

#define PAUSE_NS (2 * GCT_NS_PER_MS)
#define SNAPSHOT_ID 0x0a0c0000u
#define SNAPSHOT_STRIDE 1024u
#define GROUPS 1024 /* Of the most threads, they fill the largest GPU. */

/* A count for each clock of each of 2^14 threads takes a quarter of an hour to come to this. */
#define MOST_COUNTS GCT_BIT(55)

static struct gct_stream_config queue_config(struct gct_test *t, const struct gct_engine *engine)
{
	struct gct_stream_config config = gct_test_snapshot_config(
		t, gct_test_context(t, engine), gct_test_own_set(t, GCT_SET_BASIC));

	if (engine->engine_class == GCT_ENGINE_COMPUTE)
		config.format = gct_format_default(t->gen, GCT_UNIT_OAC);
	gct_require(t, config.format, "%s has no OA unit for %s", t->dev->facts.platform->title,
		    engine->name);
	return config;
}

static void expect_snapshots(struct gct_test *t, const struct gct_stream_config *config)
{
	const struct gct_format *format = config->format;
	struct gct_batch *batch = gct_test_batch_in(t, config->context);
	struct gct_bo *bo = gct_test_poisoned_bo(t, (size_t)2 * SNAPSHOT_STRIDE);
	const uint8_t *first = bo->map, *second = first + SNAPSHOT_STRIDE;
	const uint32_t begin = report_now(t);

	/* No loop: on a discrete GPU, a compute engine may never see the CPU's store that ends one.
	 */
	gct_batch_snapshot(batch, bo, 0, SNAPSHOT_ID);
	gct_test_submit_and_wait(t, batch);
	gct_test_let_gpu_time_pass(t, PAUSE_NS);
	gct_batch_snapshot(batch, bo, SNAPSHOT_STRIDE, SNAPSHOT_ID + 1);
	gct_test_submit_and_wait(t, batch);

	for (unsigned int i = 0; i < 2; i++) {
		const size_t at = (size_t)i * SNAPSHOT_STRIDE;

		gct_test_show_report(t, format, bo, at);
		gct_assert_hex(t, gct_test_await_snapshot(t, first + at, SNAPSHOT_ID + i), ==,
			       SNAPSHOT_ID + i,
			       "snapshot %u is missing; is the queue's unit enabled?", i);
		gct_expect_poison(t, bo, at + format->size, SNAPSHOT_STRIDE - format->size,
				  "the snapshot runs past the %u bytes of %s", format->size,
				  format->name);
	}

	/* The per-queue units may count the command streamer's time, which is never the faster. */
	gct_expect_range(t, gct_report_delta(format, first, second, GCT_SLOT_TIME),
			 gct_scale(PAUSE_NS, t->dev->facts.timestamp_hz, GCT_NS_PER_S),
			 (uint32_t)(report_now(t) - begin),
			 "the snapshots' times do not enclose the pause between them");
	gct_expect_cmp(t, gct_report_delta(format, first, second, GCT_SLOT_CLOCK), >, 0,
		       "the clock stands still between the snapshots");
}

GCT_TEST(mi_rpc,
	 .describe =
		 "On each render and compute engine, an ordinary user's stream on a queue gives "
		 "whole snapshots that time a pause.",
	 .needs = NEEDS_XE_AND_ROOT)
{
	for_each_query_engine (t, engine) {
		const struct gct_stream_config config = queue_config(t, engine);

		set_paranoid(t, true);
		gct_test_drop_privilege(t);
		gct_test_start_stream(t, &config);
		expect_snapshots(t, &config);
	}
}

GCT_DEFINE_NEED(need_compute_unit, "a compute engine with A counters of its own (OAC)",
		&gct_need_xe)
{
	const struct gct_format *format = gct_format_default(t->gen, GCT_UNIT_OAC);

	gct_require(t, format && gct_format_bits(format, GCT_SLOT_A), "%s has no such unit",
		    t->dev->facts.platform->title);
}

/* No source says which counter is which there, so this asks only what holds of any. */
GCT_TEST(compute_unit_counts_on,
	 .describe = "A dispatch on a compute engine moves some A counter of its queue, and none "
		     "falls or leaps.",
	 .needs = GCT_NEEDS(&need_compute_unit, &gct_need_dispatches, &gct_need_stream_access))
{
	const struct gct_stream_config config =
		queue_config(t, gct_test_engine(t, GCT_ENGINE_COMPUTE));
	const struct gct_job job = {
		.dispatch = { GROUPS, GCT_MAX_GROUP_THREADS, SNAPSHOT_ID },
		.records = gct_test_poisoned_bo(t, (GROUPS + 1) * sizeof(struct gct_group_record)),
	};
	struct gct_bo *bo = gct_test_poisoned_bo(t, (size_t)2 * SNAPSHOT_STRIDE);
	const uint8_t *first = bo->map, *second = first + SNAPSHOT_STRIDE;
	struct gct_batch *batch = gct_test_batch_in(t, config.context);
	bool moved = false;

	gct_test_start_stream(t, &config);
	gct_batch_snapshot(batch, bo, 0, SNAPSHOT_ID);
	gct_batch_job(batch, &job);
	gct_batch_snapshot(batch, bo, SNAPSHOT_STRIDE, SNAPSHOT_ID + 1);
	gct_test_submit_and_wait(t, batch);
	gct_test_check_job(t, &job);
	gct_assert_hex(t, gct_test_await_snapshot(t, second, SNAPSHOT_ID + 1), ==, SNAPSHOT_ID + 1,
		       "the second snapshot is missing");
	for (unsigned int slot = GCT_SLOT_A; gct_slot_bank(slot) == GCT_BANK_A; slot++) {
		if (!gct_format_bits(config.format, slot))
			continue;

		const uint64_t delta = gct_report_delta(config.format, first, second, slot);

		moved |= delta;
		gct_expect_cmp(t, delta, <, MOST_COUNTS, "%s has fallen, or lost its upper half",
			       gct_slot_name(slot));
	}
	gct_expect(t, moved, "no A counter has seen the dispatch");
}

GCT_TEST(exec_queue_outlives_stream,
	 .describe = "On each render and compute engine, a queue runs batches after its stream has "
		     "closed, and takes snapshots again with the next.",
	 .needs = NEEDS_XE_STREAMS,
	 .guards = GCT_FIXES("drm/xe/oa: Don't reset OAC_CONTEXT_ENABLE on OA stream close"))
{
	for_each_query_engine (t, engine) {
		const struct gct_stream_config config = queue_config(t, engine);

		for (int round = 0; round < 2; round++) {
			struct gct_stream *stream = gct_test_start_stream(t, &config);

			expect_snapshots(t, &config);
			gct_release(t, stream);
			expect_batch_runs(t, config.context, "after the stream was closed");
		}
	}
}

/* How many queues the GuC neither slices nor resets for refusing to yield, by either limit. */
static unsigned int count_limitless(struct gct_test *t, const char *limit)
{
	g_autofree char *queues = gct_read_matching("%s/gt[0-9]/uc/guc_info", t->dev->gpu.debugfs);
	g_autofree char *line = g_strdup_printf("\t%s: 0 (us)", limit);
	unsigned int count = 0;

	gct_require(t, strstr(queues, limit), "xe's debugfs does not state its queues' limits");
	for (const char *at = queues; (at = strstr(at, line)); at++)
		count++;
	return count;
}

GCT_TEST(no_preempt_limits,
	 .describe = "A queue has neither a time slice nor a preemption timeout while its stream "
		     "holds off preemption, and gets both back when that is disabled.",
	 .needs = GCT_NEEDS(&gct_need_xe, &need_hold_preemption, &gct_need_stream_access,
			    &gct_need_root, &gct_need_sole_client))
{
	static const char *const limits[] = { "Timeslice", "Preempt timeout" };
	struct gct_stream_config config = context_config(t);

	config.hold_preemption = true;

	struct gct_stream *stream = gct_test_open_stream(t, &config);

	for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
		const unsigned int before = count_limitless(t, limits[i]);

		gct_must(t, gct_stream_enable(stream), "enable the stream");
		gct_expect(t, count_limitless(t, limits[i]) > before, "the queue keeps its '%s'",
			   limits[i]);
		gct_must(t, gct_stream_disable(stream), "disable the stream");
		gct_expect(t, count_limitless(t, limits[i]) <= before,
			   "the queue does not get its '%s' back", limits[i]);
	}
}
