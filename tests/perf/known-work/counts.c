/* Raw counters against the size of the work. */
#include "raw.h"
#include "works.h"

static void count_and_double(struct gct_test *t, unsigned int parts)
{
	struct gct_batch *batch = gct_test_batch(t, GCT_ENGINE_RENDER);
	const struct gct_format *format = gct_test_enable_counters(t, batch->context);
	struct gct_job job = gct_test_job(t, parts);
	struct gct_job doubled = gct_test_doubled_job(t, &job);
	struct gct_accumulator once = count_job(t, batch, format, &job);
	struct gct_accumulator twice = count_job(t, batch, format, &doubled);

	expect_raw_counts(t, &once, &job);
	expect_raw_counts(t, &twice, &doubled);
	for (const struct raw_counter *counter = raw_counters(t); counter->name; counter++)
		if (counter->meaning != PIXEL_THREADS && counter->meaning != VERTICES)
			gct_expect_cmp(t, twice.slots[counter->slot], ==,
				       2 * once.slots[counter->slot],
				       "%s (%s) did not double with the work",
				       gct_slot_name(counter->slot), counter->name);
}

GCT_TEST(draw_counts,
	 .describe = "A rectangle moves the pixel counters by its area, twice as far for twice the "
		     "area, and moves no counter of another stage.",
	 .needs = GCT_NEEDS(&gct_need_draws, &gct_need_counters, &need_undisturbed_snapshots))
{
	count_and_double(t, GCT_JOB_DRAW);
}

GCT_TEST(dispatch_counts,
	 .describe = "A dispatch moves the compute thread counter by its threads, twice as far for "
		     "twice the groups, and moves no counter of another stage.",
	 .needs = GCT_NEEDS(&gct_need_dispatches, &gct_need_counters, &need_undisturbed_snapshots))
{
	count_and_double(t, GCT_JOB_DISPATCH);
}

GCT_DEFINE_NEED(need_vertex_threads, "a fixed counter of vertex threads", &gct_need_streams)
{
	const struct raw_counter *counter = raw_counters(t);

	while (counter->name && counter->meaning != VERTEX_THREADS)
		counter++;
	gct_require(t, counter->name, "%s has no fixed counter of vertex threads", t->gen->name);
}

GCT_TEST(triangle_counts,
	 .describe = "Triangles start a vertex shader's thread for every 1 to 16 vertices.",
	 .needs = GCT_NEEDS(&gct_need_draws, &need_vertex_threads, &gct_need_stream_access,
			    &gct_need_sole_client))
{
	const enum gct_work work = GCT_WORK_TRIANGLES + GCT_TRIANGLES_DRAWN;
	struct bench *bench = bench_new(t);
	const struct watch watch = watch_start(t, gct_test_own_set(t, GCT_SET_BASIC), NULL);

	gct_test_take_engine(t, bench_batch(bench, work));
	for (enum gct_trial_size size = 0; size < GCT_TRIAL_SIZES; size++) {
		const size_t start = watch_mark(t, &watch);
		const struct gct_trial trial = bench_run(bench, work, size);
		const struct gct_accumulator deltas =
			watch_deltas(&watch, start, watch_mark(t, &watch));
		const struct gct_bounds due = gct_trial_threads(&trial, GCT_STAGE_VERTEX);

		gct_expect_range(t, (double)raw_count(t, &deltas, VERTEX_THREADS), due.least,
				 due.most,
				 "the counter of VS threads miscounts %" PRIu64 " drawn triangles",
				 (uint64_t)trial.primitives);
	}
}

static struct gct_accumulator count_copy_in_stream(struct gct_test *t)
{
	struct watch watch = watch_start(t, gct_test_own_set(t, GCT_SET_BASIC), NULL);
	size_t start = watch_mark(t, &watch);

	gct_test_run_copy(t);
	return watch_deltas(&watch, start, watch_mark(t, &watch));
}

/* These GPUs lose their counts when the render engine changes context, so it spins meanwhile. */
static struct gct_accumulator count_copy_in_snapshots(struct gct_test *t)
{
	struct gct_batch *batch = gct_test_batch(t, GCT_ENGINE_RENDER);
	struct snapshots snapshots = snapshots_new(t, gct_test_enable_counters(t, batch->context));

	snapshots_take(batch, &snapshots, BEFORE);

	struct gct_loop *loop = gct_test_loop(t, batch, GCT_LOOP_HOLD_ENGINE);

	snapshots_take(batch, &snapshots, AFTER);
	gct_test_submit(t, batch);
	gct_test_wait_for_loop(t, loop);
	gct_test_run_copy(t);
	gct_loop_release(loop);
	gct_test_wait(t, batch);
	return snapshots_deltas(t, &snapshots);
}

static struct gct_accumulator count_copy_on_render_engine(struct gct_test *t)
{
	struct gct_batch *batch = gct_test_batch(t, GCT_ENGINE_RENDER);
	struct snapshots snapshots = snapshots_new(t, gct_test_enable_counters(t, batch->context));
	struct gct_copy copy = gct_test_copy(t);

	snapshots_take(batch, &snapshots, BEFORE);
	gct_batch_copy(batch, &copy.target, &copy.source);
	snapshots_take(batch, &snapshots, AFTER);
	gct_test_submit_and_wait(t, batch);
	gct_test_check_copy(t, &copy);
	return snapshots_deltas(t, &snapshots);
}

GCT_TEST(copy_counts, .describe = "A blitter copy moves no pixel or thread counter.",
	 .needs = GCT_NEEDS(&need_raw_counters, &gct_need_counters, &gct_need_sole_client))
{
	const struct gct_job nothing = { 0 };
	struct gct_accumulator deltas;

	if (gct_copy_engine_class(t->gen) == GCT_ENGINE_RENDER)
		deltas = count_copy_on_render_engine(t);
	else if (t->gen->counter_switch == GCT_COUNTERS_BY_STREAM)
		deltas = count_copy_in_stream(t);
	else
		deltas = count_copy_in_snapshots(t);
	expect_raw_counts(t, &deltas, &nothing);
}

GCT_TEST(
	stream_agrees_with_snapshots,
	.describe = "Periodic reports add up to the counts between two snapshots of the same work.",
	.needs = GCT_NEEDS(&gct_need_draws, &gct_need_stream_access, &gct_need_sole_client))
{
	struct gct_batch *batch = gct_test_batch(t, GCT_ENGINE_RENDER);
	struct watch watch = watch_start(t, gct_test_own_set(t, GCT_SET_BASIC), batch->context);
	struct snapshots snapshots = snapshots_new(t, gct_format_snapshot(t->gen));
	struct gct_job job = gct_test_largest_job(t);

	/* A context's stream has reports only while it runs, so it spins at both ends. */
	struct gct_loop *before = gct_test_loop(t, batch, GCT_LOOP_HOLD_ENGINE);

	snapshots_take(batch, &snapshots, BEFORE);
	gct_batch_job(batch, &job);
	snapshots_take(batch, &snapshots, AFTER);

	struct gct_loop *after = gct_test_loop(t, batch, GCT_LOOP_HOLD_ENGINE);

	gct_test_submit(t, batch);
	gct_test_wait_for_loop(t, before);

	size_t start = watch_mark(t, &watch);

	gct_loop_release(before);
	gct_test_wait_for_loop(t, after);

	struct gct_accumulator streamed = watch_deltas(&watch, start, watch_mark(t, &watch));

	gct_loop_release(after);
	gct_test_wait(t, batch);
	gct_test_check_job(t, &job);

	struct gct_accumulator snapped = snapshots_deltas(t, &snapshots);

	expect_raw_counts(t, &streamed, &job);
	for (const struct raw_counter *counter = raw_counters(t); counter->name; counter++)
		gct_expect_cmp(t, streamed.slots[counter->slot], ==, snapped.slots[counter->slot],
			       "the stream and the snapshots differ on %s (%s)",
			       gct_slot_name(counter->slot), counter->name);
}
