/* Reads, polls, drops and resets. */
#include "common/gt_reset.h"
#include "common/spell.h"
#include "common/stalls.h"
#include "common/streams.h"

#define ROOM_BYTES (1 << 20)
#define SHORT_READS 40
#define FEW_RUNS 4

/* Filling the buffers may take this long. */
#define FILLING_NS (20 * GCT_NS_PER_S)
#define OVERFILL 1.25
#define RUNS_AT_ONCE 8

static struct stall_work usual_work(struct gct_test *t)
{
	return stall_work(t, GCT_DO_GLOBAL_READ, 0);
}

static void expect_nothing(struct gct_test *t, struct gct_stall_stream *stream, const char *when)
{
	gct_expect_errno(t, gct_stall_wait(stream, STALL_QUIET_NS), -ETIME,
			 "%s, the stream becomes readable", when);
	gct_expect_errno(t, gct_stall_read(stream, ROOM_BYTES, stall_records(t)), -EAGAIN,
			 "%s, a read gives records", when);
}

GCT_TEST(idle, .describe = "No record comes from an idle GPU, or from batches that run no kernel.",
	 .needs = NEEDS_STALL_DATA)
{
	struct gct_stall_stream *stream = start_stalls(t, (struct gct_stall_config){ 0 });

	expect_nothing(t, stream, "with no work");
	for_each_engine (t, engine)
		if (engine->gt == stall_gt(t))
			load_start(load_new(t, t->dev, engine));
	expect_nothing(t, stream, "while the engines only loop and wait");
}

GCT_TEST(non_blocking_read,
	 .describe = "A kernel makes the stream readable, and once its records are read it is not.",
	 .needs = NEEDS_STALL_DATA)
{
	struct gct_stall_stream *stream = start_stalls(t, (struct gct_stall_config){ 0 });
	const struct stall_work work = usual_work(t);

	sample_work(t, stream, &work);
	expect_nothing(t, stream, "after the last record");
}

static void expect_blocking_read(struct gct_test *t, struct gct_stall_stream *stream)
{
	const struct stall_work work = usual_work(t);
	GArray *records = stall_records(t);

	interrupt_after(t, STALL_QUIET_NS);
	gct_expect_errno(t, gct_stall_read(stream, ROOM_BYTES, records), -EINTR,
			 "with no record, only a signal ends a read");
	interrupt_after(t, GCT_PATIENCE_NS);
	gct_test_submit(t, work.batch);
	gct_assert_errno(t, gct_stall_read(stream, ROOM_BYTES, records), 0,
			 "a read does not wait for the kernel's records");
	interrupt_after(t, 0);
	gct_test_wait(t, work.batch);
	profile_of(t, &work, records);
}

GCT_TEST(blocking_read, .describe = "A blocking read waits for a signal or for a kernel's records.",
	 .needs = NEEDS_STALL_DATA)
{
	expect_blocking_read(t, start_stalls(t, (struct gct_stall_config){ .blocking = true }));
}

/* Leaves records unread, and runs a kernel while the stream is disabled. */
static void interrupt_stream(struct gct_test *t, struct gct_stall_stream *stream)
{
	const struct stall_work stale = stall_work(t, GCT_DO_FP32, GCT_PAGE_SIZE);

	run_stall_work(t, &stale, 1);
	await_stalls(t, stream);
	enable_stalls(t, stream, false);
	run_stall_work(t, &stale, 1);
	enable_stalls(t, stream, true);
}

GCT_TEST(non_blocking_re_enable,
	 .describe = "A stream that is enabled again has the records of new work only.",
	 .needs = NEEDS_STALL_DATA)
{
	struct gct_stall_stream *stream = start_stalls(t, (struct gct_stall_config){ 0 });
	const struct stall_work work = usual_work(t);

	interrupt_stream(t, stream);
	gct_expect_errno(t, gct_stall_read(stream, ROOM_BYTES, stall_records(t)), -EAGAIN,
			 "there are records from before the stream was enabled");
	sample_work(t, stream, &work);
}

GCT_TEST(blocking_re_enable,
	 .describe =
		 "After a stream is enabled again, a blocking read waits for new work's records.",
	 .needs = NEEDS_STALL_DATA)
{
	struct gct_stall_stream *stream =
		start_stalls(t, (struct gct_stall_config){ .blocking = true });

	interrupt_stream(t, stream);
	expect_blocking_read(t, stream);
}

static void run_until_readable(struct gct_test *t, struct gct_stall_stream *stream,
			       const struct stall_work *work)
{
	const uint64_t until_ns = gct_now_ns() + GCT_PATIENCE_NS;

	do {
		gct_assert(t, gct_now_ns() < until_ns,
			   "a kernel runs again and again, and the stream never becomes readable");
		run_stall_work(t, work, 1);
	} while (gct_stall_wait(stream, STALL_QUIET_NS));
}

GCT_TEST(short_reads, .describe = "A read with little room gives as many whole records as fit.",
	 .needs = NEEDS_STALL_DATA)
{
	struct gct_stall_stream *stream =
		start_stalls(t, (struct gct_stall_config){ .wait_records = SHORT_READS });
	const struct stall_work work = usual_work(t);
	GArray *records = stall_records(t);

	run_until_readable(t, stream, &work);
	for (size_t i = 0; i < SHORT_READS; i++)
		gct_assert_cmp(t, gct_stall_read(stream, GCT_STALL_RECORD_BYTES + i, records), ==,
			       1, "there is room for one record and %zu bytes", i);
	profile_of(t, &work, records);
}

/* Return: how many records one run of @work makes. */
static double records_per_run(struct gct_test *t, const struct stall_work *work)
{
	struct gct_stall_stream *stream = start_stalls(t, (struct gct_stall_config){ 0 });
	GArray *records = stall_records(t);

	run_stall_work(t, work, FEW_RUNS);
	await_stalls(t, stream);
	drain_stalls(t, stream, records);
	gct_release(t, stream);
	return (double)records->len / FEW_RUNS;
}

GCT_TEST(wait_num_reports,
	 .describe = "A stream becomes readable only once it has as many records as it waits for.",
	 .needs = NEEDS_STALL_DATA)
{
	const struct stall_work work = usual_work(t);
	const uint64_t wanted = 1 + (uint64_t)(FEW_RUNS * records_per_run(t, &work));
	struct gct_stall_stream *stream =
		start_stalls(t, (struct gct_stall_config){ .wait_records = wanted });

	run_until_readable(t, stream, &work);
	gct_expect_cmp(t, gct_stall_read(stream, wanted * GCT_STALL_RECORD_BYTES, stall_records(t)),
		       ==, wanted, "the stream was readable with too few records");
}

static void overflow_until_told(struct gct_test *t, struct gct_stall_stream *stream,
				const struct stall_work *work, double runs)
{
	const uint64_t until_ns = gct_now_ns() + FILLING_NS * (t->long_mode ? 30 : 1);

	for (unsigned int done = 0; done < runs; done += RUNS_AT_ONCE) {
		gct_require(t, gct_now_ns() < until_ns,
			    "this GPU writes too few records to fill a buffer in time; try --long");
		run_stall_work(t, work, RUNS_AT_ONCE);
	}
	/* The driver finds a drop when it looks. After a read, only a new look makes it readable.
	 */
	const int early = gct_stall_read(stream, GCT_STALL_RECORD_BYTES, stall_records(t));

	await_stalls(t, stream);
	if (early != -EIO)
		gct_assert_errno(t, gct_stall_read(stream, ROOM_BYTES, stall_records(t)), -EIO,
				 "a quarter more records were made than the buffers hold");
}

static void expect_kept_records(struct gct_test *t, struct gct_stall_stream *stream,
				const struct stall_work *work)
{
	/* Room for all, so that the driver clears every core's flag at once. */
	GArray *records = stall_records(t);
	const uint64_t in_one_core = stall_facts(t)->core_buffer_bytes / GCT_STALL_RECORD_BYTES;
	const size_t room = (stall_capacity(t) + 1) * GCT_STALL_RECORD_BYTES;

	gct_expect_range(t, gct_stall_read(stream, room, records), in_one_core - 1,
			 stall_capacity(t), "one core's buffer at least was full");
	profile_of(t, work, records);
	sample_work(t, stream, work);
}

static void expect_new_start(struct gct_test *t, struct gct_stall_stream *stream)
{
	const struct stall_work work = usual_work(t);

	enable_stalls(t, stream, false);
	enable_stalls(t, stream, true);
	sample_work(t, stream, &work);
}

GCT_TEST(buffer_overflow,
	 .describe =
		 "Records that find a buffer full are dropped, one read says so each time, the "
		 "kept ones are whole, and the stream goes on. Enabling it anew forgets the drop.",
	 .needs = NEEDS_STALL_DATA, .tags = GCT_SLOW)
{
	/* This has the most instructions, and so the most records. */
	const struct stall_work work = stall_work(t, GCT_DO_BARRIER, 0);
	const double runs = OVERFILL * (double)stall_capacity(t) / records_per_run(t, &work);
	struct gct_stall_stream *stream = start_stalls(t, (struct gct_stall_config){ 0 });

	overflow_until_told(t, stream, &work, runs);
	expect_kept_records(t, stream, &work);
	overflow_until_told(t, stream, &work, runs);
	expect_new_start(t, stream);
	if (t->long_mode)
		overflow_until_told(t, stream, &work, runs);
}

GCT_TEST(gt_reset,
	 .describe = "After a reset of its GT a stream is readable and gives ENODEV, until it is "
		     "enabled anew.",
	 .needs = GCT_NEEDS(&need_stall_data, &need_gt_reset), .tags = GCT_DISRUPTIVE)
{
	struct gct_stall_stream *stream = start_stalls(t, (struct gct_stall_config){ 0 });

	reset_gt(t);
	gct_assert_errno(t, gct_stall_wait(stream, GCT_PATIENCE_NS), 0,
			 "a reader would wait for ever");
	for (int i = 0; i < 2; i++)
		gct_expect_errno(t, gct_stall_read(stream, ROOM_BYTES, stall_records(t)), -ENODEV,
				 "the reset has cleared the sampler's registers");
	expect_new_start(t, stream);
}

GCT_TEST(engine_reset,
	 .describe =
		 "After an engine reset a stream either gives ENODEV or samples on, and it can be "
		 "enabled anew.",
	 .needs = GCT_NEEDS(&need_stall_data, &gct_need_engine_reset), .tags = GCT_DISRUPTIVE)
{
	struct gct_stall_stream *stream = start_stalls(t, (struct gct_stall_config){ 0 });
	GArray *records = stall_records(t);

	gct_test_reset_engine(t);

	const struct stall_work work = usual_work(t);

	run_stall_work(t, &work, 1);
	gct_assert_errno(t, gct_stall_wait(stream, GCT_PATIENCE_NS), 0,
			 "a reader would wait for ever");

	const int result = gct_stall_read(stream, ROOM_BYTES, records);

	gct_observe(t, "eu-stalls-after-engine-reset", "%s", result == -ENODEV ? "end" : "go on");
	if (result != -ENODEV)
		profile_of(t, &work, records);
	expect_new_start(t, stream);
}
