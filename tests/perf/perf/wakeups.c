/*
 * When a reader is woken. The unit raises no interrupt: the kernel looks at its buffer every K, and
 * wakes the reader if there are reports. With a report every P, a prompt reader therefore sleeps
 * once for each wakeup, finds no report older than K, and is woken at least max(K, P - K) apart.
 * i915 trusts a report only once the next is there, which makes each P older.
 *
 * A loaded machine can spoil any one wakeup, so the tests judge the share of right ones.
 */
#include <sys/resource.h>

#include "common/share.h"
#include "common/streams.h"
#include "machine/bystanders.h"

#define DEFAULT_POLL_NS (5 * GCT_NS_PER_MS)
#define PLENTY 1024

/* For waking a process and reading. Less than what separates the rhythms that are told apart. */
#define SLACK_NS (4 * GCT_NS_PER_MS)

struct wakeup {
	uint64_t at_ns;
	uint64_t age_ns; /* Of the oldest report that it brought. */
	long sleeps;
	bool drained; /* The reports were there, and a second read found none. */
};

static long count_sleeps(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw;
}

static struct wakeup next_wakeup(struct gct_test *t, struct sampling *sampling)
{
	struct gct_stream *stream = sampling->stream;
	const size_t first = sampling->capture->count;
	const long sleeps_before = count_sleeps();

	if (!stream->config.blocking)
		gct_assert_errno(t, gct_stream_wait(stream, GCT_PATIENCE_NS), 0,
				 "poll does not report a stream that has a timer");

	const int result = gct_stream_read(stream, PLENTY, sampling->capture);
	struct wakeup wakeup = { gct_now_ns(), .sleeps = count_sleeps() - sleeps_before };

	/* The kernel's look can race with a late read, and then leaves a stale POLLIN. */
	if (result == -EAGAIN && !stream->config.blocking)
		return wakeup;
	gct_assert_cmp(t, result, >, 0, "a read that had waited gave no record");
	if (sampling->capture->count == first)
		return wakeup;

	wakeup.drained = stream->config.blocking ||
			 gct_stream_read(stream, PLENTY, sampling->capture) == -EAGAIN;
	wakeup.age_ns =
		gct_scale((uint32_t)(sampling_now(t, sampling) - time_of(sampling->capture, first)),
			  GCT_NS_PER_S, stream->facts.report_timestamp_hz);
	return wakeup;
}

enum flaw {
	NO_FLAW,
	EMPTY,
	NO_SLEEP,
	RESTLESS,
	LATE,
	EARLY,
	FLAWS
};

static enum flaw find_flaw(const struct wakeup *wakeup, uint64_t since_ns, uint64_t period,
			   uint64_t poll, bool alone)
{
	if (!wakeup->drained)
		return EMPTY;
	if (wakeup->sleeps != 1)
		return wakeup->sleeps ? RESTLESS : NO_SLEEP;
	if (wakeup->age_ns - (wakeup->age_ns >= period ? period : 0) > poll + SLACK_NS)
		return LATE;
	/* Other programs' context switches write reports between the timer's. */
	if (wakeup->at_ns - since_ns + SLACK_NS < (alone ? MAX(2 * poll, period) - poll : poll))
		return EARLY;
	return NO_FLAW;
}

static void expect_rhythm(struct gct_test *t, const struct gct_stream_config *config)
{
	const bool alone = gct_gpu_is_alone(&t->dev->gpu);
	struct share share = share_begin(t);
	struct sampling sampling = sampling_start(t, config);
	const uint64_t poll = config->poll_period_ns ?: DEFAULT_POLL_NS;
	unsigned int flaws[FLAWS] = { 0 };

	interrupt_after(t, 2 * GCT_PATIENCE_NS);
	for (uint64_t since_ns = 0; share_is_open(&share);) {
		const struct wakeup wakeup = next_wakeup(t, &sampling);
		const enum flaw flaw =
			find_flaw(&wakeup, since_ns, period_ns(&sampling), poll, alone);

		flaws[flaw]++;
		share_add(&share, flaw == NO_FLAW);
		since_ns = wakeup.at_ns;
	}
	gct_expect(t, share_end(t, &share),
		   "too few wakeups are right at a period of %" PRIu64 " ns, polled every %" PRIu64
		   " ns: %u right, %u where POLLIN and read disagreed, %u without a sleep, "
		   "%u with several, %u late, %u early; a stall excuses %u",
		   period_ns(&sampling), poll, flaws[NO_FLAW], flaws[EMPTY], flaws[NO_SLEEP],
		   flaws[RESTLESS], flaws[LATE], flaws[EARLY], share.excused);
	sampling_close(t, &sampling);
}

static bool mostly(struct gct_test *t, const struct gct_stream_config *config,
		   bool (*holds)(struct gct_test *t, struct sampling *sampling))
{
	struct share share = share_begin(t);
	struct sampling sampling = sampling_start(t, config);

	while (share_is_open(&share))
		share_add(&share, holds(t, &sampling));
	return share_end(t, &share);
}

/* Over three looks for each report, so a reader that is woken by every look shows. */
static void expect_default_rhythm(struct gct_test *t, const struct gct_oa_unit *unit, bool blocking)
{
	struct gct_stream_config config = periodic_config(t, unit, 32 * GCT_NS_PER_MS);

	config.blocking = blocking;
	expect_rhythm(t, &config);
}

/* Several reports for each look, so the default of 5 ms would wake the reader far too often. */
static void expect_slow_rhythm(struct gct_test *t, bool blocking)
{
	struct gct_stream_config config = periodic_config(t, NULL, 16 * GCT_NS_PER_MS);

	config.blocking = blocking;
	config.poll_period_ns = 40 * GCT_NS_PER_MS;
	expect_rhythm(t, &config);
}

GCT_TEST(blocking,
	 .describe = "A blocking read sleeps once, until the kernel's first look after a report.",
	 .needs = NEEDS_STREAMS)
{
	for_each_kind_of_unit (t, unit)
		expect_default_rhythm(t, unit, true);
}

GCT_TEST(polling,
	 .describe =
		 "poll sleeps once, until the kernel's first look after a report; then one read "
		 "gives reports and the next gives EAGAIN.",
	 .needs = NEEDS_STREAMS)
{
	for_each_kind_of_unit (t, unit)
		expect_default_rhythm(t, unit, false);
}

GCT_DEFINE_NEED(need_poll_period, "choosing the poll period", &gct_need_streams)
{
	gct_test_require_feature(t, GCT_STREAM_POLL_PERIOD);
}

GCT_TEST(blocking_parameterized,
	 .describe = "A blocking read is woken at the poll period that the stream asked for.",
	 .needs = GCT_NEEDS(&need_poll_period, &gct_need_stream_access))
{
	expect_slow_rhythm(t, true);
}

/*
 * Only a look sets POLLIN. The first of four wakeups may be late, but the other three are three
 * different looks after it, which at the default take 10 ms or more.
 */
static bool wakes_faster_than_default(struct gct_test *t, struct sampling *sampling)
{
	uint64_t first_ns = 0;

	for (int i = 0; i < 4; i++) {
		gct_capture_clear(sampling->capture);
		gct_test_read_more(t, sampling->stream, sampling->capture);
		first_ns = first_ns ?: gct_now_ns();
		/* A full buffer leaves POLLIN set. */
		if (sampling->capture->count >= PLENTY / 2)
			return false;
	}
	return gct_now_ns() - first_ns < 2 * DEFAULT_POLL_NS - GCT_NS_PER_MS;
}

GCT_TEST(polling_parameterized,
	 .describe = "poll is woken at the stream's own poll period, longer or shorter than usual.",
	 .needs = GCT_NEEDS(&need_poll_period, &gct_need_stream_access))
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS / 2);

	expect_slow_rhythm(t, false);
	config.poll_period_ns = GCT_NS_PER_MS;
	gct_expect(t, mostly(t, &config, wakes_faster_than_default),
		   "a poll period of 1 ms wakes the reader no more often than the default");
}

static bool wakes_at_default(struct gct_test *t, struct sampling *sampling)
{
	return !wakes_faster_than_default(t, sampling);
}

GCT_TEST(polling_gathers_reports,
	 .describe = "However fast reports come, poll is woken no more often than every 5 ms.",
	 .needs = NEEDS_STREAMS)
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS / 2);

	gct_expect(t, mostly(t, &config, wakes_at_default),
		   "the kernel looks at the buffer more often than its default");
}

static bool is_quiet_after_restart(struct gct_test *t, struct sampling *sampling)
{
	gct_must(t, gct_stream_wait(sampling->stream, GCT_PATIENCE_NS), "wait for reports");
	sampling_disable(t, sampling);
	gct_must(t, gct_stream_enable(sampling->stream), "enable the stream");
	return gct_stream_wait(sampling->stream, 0) == -ETIME;
}

GCT_TEST(polling_after_restart,
	 .describe = "A readable stream that is disabled and enabled is not readable again before "
		     "the kernel's first look.",
	 .needs = NEEDS_STREAMS)
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);

	gct_expect(t, mostly(t, &config, is_quiet_after_restart),
		   "poll tells of reports that the restart has discarded");
}
