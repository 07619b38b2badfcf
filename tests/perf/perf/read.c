/* What read(2) gives, and what it leaves for the next call. */
#include <unistd.h>

#include "common/streams.h"
#include "intel/oa/xe.h"

#define PLENTY 1024

/* Well over the longest healthy gap, in periods: reports that are used up by mistake will show. */
#define FAILED_READS 32

/* Four of the kernel's looks at the buffer, which come every 5 ms. */
#define SEVERAL_POLLS_NS (20 * GCT_NS_PER_MS)

static int no_reports_error(struct gct_test *t)
{
	return gct_stream_traits(t->dev)->no_reports_error;
}

static int read_plenty(struct sampling *sampling)
{
	return gct_stream_read(sampling->stream, PLENTY, sampling->capture);
}

static size_t record_size(const struct sampling *sampling)
{
	return gct_stream_traits(sampling->stream->dev)->record_header_bytes +
	       sampling->capture->format->size;
}

static void expect_rest_is_read(struct gct_test *t, struct sampling *sampling)
{
	const uint32_t disabled = report_now(t);
	const struct gct_capture *capture = sampling->capture;
	int result;

	gct_test_let_gpu_time_pass(t, SEVERAL_POLLS_NS);
	gct_assert_cmp(t, read_plenty(sampling), >, 0, "the reports that were left are gone");
	gct_wait_for((result = read_plenty(sampling)) <= 0, GCT_PATIENCE_NS);
	gct_expect_errno(t, result, -EAGAIN, "the reports of a disabled stream do not end");
	gct_expect_cmp(t, (int32_t)(time_of(capture, capture->count - 1) - disabled), <=, 0,
		       "a disabled unit goes on writing reports");
	expect_sound(t, sampling);
}

GCT_TEST(disabled_read_error,
	 .describe =
		 "Under i915, reading a disabled stream fails at once, whether or not it has ever "
		 "run. xe gives the reports that were left, and no more.",
	 .needs = NEEDS_STREAMS,
	 .guards = GCT_FIXES("drm/xe/oa: Allow reading after disabling OA stream"))
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	const bool allowed = gct_stream_traits(t->dev)->may_read_when_disabled;

	/* A driver that allows the read would wait for ever. */
	config.blocking = !allowed;

	struct sampling sampling = sampling_open(t, &config);

	interrupt_after(t, GCT_PATIENCE_NS);

	/* Under xe that can crash the kernel, and is left to xe_oa@read-before-first-enable. */
	if (!allowed)
		gct_expect_errno(t, read_plenty(&sampling), no_reports_error(t),
				 "wrong answer to a read of a stream that was opened disabled");
	gct_expect_errno(t, gct_stream_wait(sampling.stream, SEVERAL_POLLS_NS), -ETIME,
			 "a stream that was opened disabled polls as readable");
	sampling_enable(t, &sampling);
	expect_working(t, &sampling);

	gct_must(t, gct_stream_wait(sampling.stream, GCT_PATIENCE_NS), "wait for more reports");
	sampling_disable(t, &sampling);
	if (allowed)
		expect_rest_is_read(t, &sampling);
	else
		gct_expect_errno(t, read_plenty(&sampling), no_reports_error(t),
				 "a stream can be read after it was disabled");
}

GCT_TEST(non_sampling_read_error,
	 .describe = "A read that no report could ever end fails at once: on a stream without a "
		     "timer, and on one without samples that follows a sampling stream.",
	 .needs = NEEDS_STREAMS,
	 .guards = GCT_FIXES("i915/perf: Start hrtimer only if sampling the OA buffer"))
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	const unsigned int exponent = config.exponent;

	config.periodic = false;
	config.blocking = true;

	struct sampling sampling = sampling_start(t, &config);

	interrupt_after(t, GCT_PATIENCE_NS);
	gct_expect_errno(t, read_plenty(&sampling), no_reports_error(t),
			 "a blocking read was accepted on a stream without a timer");
	sampling_close(t, &sampling);
	if (!t->gen->query_needs_context)
		return;

	config = context_config(t);
	config.periodic = true;
	config.exponent = exponent;
	if (gct_stream_traits(t->dev)->timer_needs_samples) {
		gct_expect_errno(t, try_open(t, &config), -EINVAL, "a timer without samples");
		config.periodic = false;
	}
	sampling = sampling_start(t, &config);
	gct_expect_errno(t, gct_stream_wait(sampling.stream, SEVERAL_POLLS_NS), -ETIME,
			 "a stream without samples polls as readable");
	gct_expect_errno(t, read_plenty(&sampling), no_reports_error(t),
			 "a stream without samples can be read");
}

GCT_TEST(no_timer_without_exponent,
	 .describe = "A stream without an exponent gets no timer report, though the last had one.",
	 .needs = NEEDS_STREAMS)
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct sampling sampling = sampling_start(t, &config);
	int result;

	keep_busy(t, config.unit->engine, EASY_PERIOD_NS);
	sampling_collect(t, &sampling, 1);
	sampling_close(t, &sampling);

	config.periodic = false;
	sampling = sampling_start(t, &config);
	keep_busy(t, config.unit->engine, SEVERAL_POLLS_NS);
	gct_test_let_gpu_time_pass(t, SEVERAL_POLLS_NS);
	result = read_plenty(&sampling);
	gct_expect(t, result > 0 || result == -EAGAIN, "the read gave %d", result);
	gct_expect_cmp(t, gct_capture_losses(sampling.capture, GCT_LOSS_BUFFER), ==, 0,
		       "the buffer overflowed; is the timer running at exponent 0?");
	expect_sound(t, &sampling);
}

GCT_TEST(blocking_read_interrupted, .describe = "A signal ends a read that waits for a report.",
	 .needs = NEEDS_STREAMS)
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);

	config.exponent = GCT_MAX_EXPONENT;
	config.blocking = true;

	struct sampling sampling = sampling_start(t, &config);
	int result;

	/* Context switches still write reports. */
	interrupt_after(t, GCT_NS_PER_MS * 2);
	gct_wait_for((result = read_plenty(&sampling)) <= 0, GCT_PATIENCE_NS);
	interrupt_after(t, 0);
	gct_expect_errno(t, result, -EINTR, "the read did not end with the signal");
}

/* xe tells of a loss, and of harmless conditions too, by an error and a status. */
static bool is_passing_trouble(struct sampling *sampling)
{
	uint64_t status;

	return sampling->stream->dev->driver == GCT_DRIVER_XE &&
	       !gct_xe_status(sampling->stream, &status) && status &&
	       !(status & DRM_XE_OASTATUS_BUFFER_OVERFLOW);
}

/* Passes over lost reports, whose records under i915 are a bare header. */
static ssize_t read_raw(struct sampling *sampling, void *buffer, size_t size)
{
	const ssize_t loss_size = gct_stream_traits(sampling->stream->dev)->record_header_bytes;
	const ssize_t got = read(sampling->stream->fd, buffer, size);
	const ssize_t result = got < 0 ? -errno : got;

	if (result == -EIO ? !is_passing_trouble(sampling) : result <= 0 || result != loss_size)
		return result;
	gct_capture_add_loss(sampling->capture, GCT_LOSS_REPORTS);
	return read_raw(sampling, buffer, size);
}

static void expect_one_record(struct gct_test *t, struct sampling *sampling, uint8_t *buffer,
			      size_t size, const char *room)
{
	const size_t record = record_size(sampling);

	gct_assert_cmp(t, read_raw(sampling, buffer, size), ==, record,
		       "a buffer %s must get exactly one record", room);
	gct_capture_add_report(sampling->capture,
			       buffer + record - sampling->capture->format->size);
}

GCT_TEST(short_reads,
	 .describe = "A buffer that is too small, or that faults, gets whole records or an error, "
		     "and the reports that did not fit come with the next read.",
	 .needs = NEEDS_STREAMS)
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);

	config.blocking = true;

	struct sampling sampling = sampling_start(t, &config);
	const size_t record = record_size(&sampling);
	uint8_t *cliff = map_cliff(t, 2 * record);

	interrupt_after(t, GCT_PATIENCE_NS);
	gct_test_let_gpu_time_pass(t, FAILED_READS * period_ns(&sampling));
	expect_one_record(t, &sampling, cliff - record, record, "of a record's size");
	for (int i = 0; i < FAILED_READS; i++) {
		gct_assert_errno(t, read_raw(&sampling, cliff - record, record - 1), -ENOSPC,
				 "the buffer is a byte short of a record");
		gct_assert_errno(t, read_raw(&sampling, cliff - record / 2, record), -EFAULT,
				 "the buffer faults inside the first record");
		gct_assert_errno(t, read_raw(&sampling, cliff, record), -EFAULT,
				 "the buffer faults at its first byte");
	}
	for (int i = 0; i < SOME_REPORTS / 2; i++) {
		/* Seven bytes more leave no room for a header either. */
		expect_one_record(t, &sampling, cliff - 2 * record, record + 7, "of over a record");
		expect_one_record(t, &sampling, cliff - record, 2 * record,
				  "that faults after a record");
	}
	sampling_collect(t, &sampling, SOME_REPORTS);
	expect_sound(t, &sampling);
}

GCT_TEST(polling_small_buf,
	 .describe = "A stream stays readable while reads with a small buffer leave reports in it.",
	 .needs = NEEDS_STREAMS,
	 .guards = GCT_FIXES("drm/i915/perf: Do not clear pollin for small user read buffers"))
{
	const int small_reads = 2 * SOME_REPORTS;
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS / 4);

	/* A blocking read looks at the hardware itself, and so knows of the whole backlog. */
	config.blocking = true;

	struct sampling sampling = sampling_start(t, &config);

	interrupt_after(t, GCT_PATIENCE_NS);
	gct_test_let_gpu_time_pass(t, period_ns(&sampling) * small_reads * 4);
	gct_must(t, gct_stream_wait(sampling.stream, GCT_PATIENCE_NS), "wait for reports");
	for (int i = 1; i <= small_reads; i++) {
		gct_assert_cmp(t, gct_stream_read(sampling.stream, 1, sampling.capture), >, 0,
			       "a read with room for one report gave none");
		gct_assert_errno(t, gct_stream_wait(sampling.stream, 0), 0,
				 "after small read %d, poll waits although reports are left", i);
	}
	expect_working(t, &sampling);
}
