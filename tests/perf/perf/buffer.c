/* The unit's ring buffer: filling it, going round it, and starting it afresh. */
#include <unistd.h>

#include "common/raw_read.h"
#include "common/streams.h"

#define DISTINCT_PERIODS 4
#define FILL_ATTEMPTS 3
#define ENABLE_ROUNDS 3
#define QUARTERS_IN_A_LAP 4
#define LAP_QUARTERS 5
#define LONG_LAP_QUARTERS 32

/* A reader may then stall for most of a second before the buffer overflows. */
#define LAP_PERIOD_NS (22 * GCT_NS_PER_US)

static uint64_t fill_ns(const struct sampling *sampling)
{
	return buffer_slots(sampling) * period_ns(sampling);
}

static bool has_overflowed(const struct sampling *sampling)
{
	return gct_capture_losses(sampling->capture, GCT_LOSS_BUFFER);
}

/* On i915 a loss is a record too, which must wait for a buffer that has room for it. */
static void expect_no_cut_record(struct gct_test *t, const struct sampling *sampling)
{
	const size_t header_bytes = gct_stream_traits(t->dev)->record_header_bytes;

	if (!header_bytes)
		return;

	const int fd = sampling->stream->fd;
	uint8_t *cliff = map_cliff(t, GCT_MAX_REPORT_SIZE);

	gct_assert_errno(t, read_refusal(fd, cliff - header_bytes, header_bytes - 1), -ENOSPC,
			 "the buffer is too small for a record's header");
	gct_assert_errno(t, read_refusal(fd, cliff, GCT_PAGE_SIZE), -EFAULT,
			 "the buffer faults at its first byte");
}

/* Waits 1.25 fill times; longer the next time, because a unit that loses reports fills slower. */
static void overflow(struct gct_test *t, struct sampling *sampling)
{
	for (int attempt = 0; attempt < FILL_ATTEMPTS && !has_overflowed(sampling); attempt++) {
		sampling_disable(t, sampling);
		sampling_enable(t, sampling);
		gct_test_let_gpu_time_pass(t, fill_ns(sampling) / 4 * 5 << attempt);
		expect_no_cut_record(t, sampling);
		sampling->enabled.begin = sampling_now(t, sampling);
		gct_test_read_more(t, sampling->stream, sampling->capture);
		sampling->enabled.end = unit_now_at_latest(t, sampling->stream->config.unit);
	}
}

GCT_TEST(buffer_fill,
	 .describe = "A buffer that is left to overflow is reported once, and the stream goes on "
		     "with sound reports. One that is three quarters full is not reported.",
	 .needs = NEEDS_STREAMS, .tags = GCT_SLOW)
{
	for_each_kind_of_unit (t, unit) {
		const struct gct_stream_config config = quick_config(t, unit, BRISK_PERIOD_NS);
		struct sampling sampling = sampling_start(t, &config);

		gct_test_let_gpu_time_pass(t, fill_ns(&sampling) / 4 * 3);
		expect_working(t, &sampling);

		gct_capture_clear(sampling.capture);
		overflow(t, &sampling);
		gct_assert(t, has_overflowed(&sampling),
			   "no overflow was told after more reports than the buffer's %zu",
			   buffer_slots(&sampling));

		/* The driver has restarted the unit during that read. */
		gct_capture_clear(sampling.capture);
		sampling_collect(t, &sampling, SOME_REPORTS);
		expect_sound(t, &sampling);
		gct_expect_cmp(t, (int32_t)(time_of(sampling.capture, 0) - sampling.enabled.begin),
			       >=, 0, "a report from before the overflow came after it");
	}
}

/* Return: false if the reader fell a buffer behind. */
static bool try_lap(struct gct_test *t, const struct gct_stream_config *config)
{
	const unsigned int quarters = t->long_mode ? LONG_LAP_QUARTERS : LAP_QUARTERS;
	struct gct_context *context = gct_test_context(t, config->unit->engine);
	struct sampling sampling = sampling_start(t, config);
	bool kept_up = true;

	/* Switch reports come at any time, which the driver's view of the tail must survive. */
	for (unsigned int quarter = 1; kept_up && quarter <= quarters; quarter++) {
		expect_batch_runs(t, context, "beside a stream");
		/* A slot that was not cleared fools the driver only right behind the unit. */
		sampling.eager = quarter > QUARTERS_IN_A_LAP;
		interrupt_after(t, 2 * GCT_PATIENCE_NS + fill_ns(&sampling));
		kept_up = sampling_try_collect(t, &sampling, buffer_slots(&sampling) / 4 * quarter);
	}
	sampling_disable(t, &sampling);
	if (kept_up) {
		expect_sound(t, &sampling);
		expect_fresh(t, &sampling);
	}
	sampling_close(t, &sampling);
	return kept_up;
}

GCT_TEST(buffer_lap,
	 .describe = "Round the whole buffer and on into used slots, no report is stale, torn, "
		     "repeated or out of order, and gaps are short.",
	 .needs = NEEDS_STREAMS, .tags = GCT_SLOW, .timeout_s = LAPS_TIMEOUT_S,
	 .guards = GCT_FIXES("drm/i915/perf: workaround register corruption in OATAILPTR",
			     "drm/i915/perf: Handle non-power-of-2 reports",
			     "drm/i915/perf: Consider OA buffer boundary when zeroing out reports"))
{
	for_each_kind_of_unit (t, unit) {
		struct gct_stream_config config = quick_config(t, unit, LAP_PERIOD_NS);

		config.format = most_awkward_format(t, &config);
		config.blocking = true;
		repeat_more_slowly(t, config, try_lap);
		/* Such slots are cleared another way. Under xe a mapping shows that sooner. */
		if (t->dev->driver != GCT_DRIVER_I915 || unit == first_unit(t))
			continue;
		config.format = &gct_format_mpec8u32_b8_c8;
		repeat_more_slowly(t, config, try_lap);
	}
}

GCT_TEST(enable_disable,
	 .describe =
		 "Each time a stream is enabled it starts afresh, without the reports that were "
		 "left unread. Enabling or disabling it twice changes nothing.",
	 .needs = NEEDS_STREAMS)
{
	for_each_unit (t, unit) {
		const struct gct_stream_config config = quick_config(t, unit, EASY_PERIOD_NS / 4);
		struct sampling sampling = sampling_open(t, &config);
		const uint64_t backlog_ns = period_ns(&sampling) * SOME_REPORTS * 2;

		for (int round = 0; round < ENABLE_ROUNDS; round++) {
			sampling_enable(t, &sampling);
			gct_test_let_gpu_time_pass(t, backlog_ns);
			gct_assert_errno(t, gct_stream_enable(sampling.stream), 0,
					 "a running stream cannot be enabled");
			expect_working(t, &sampling);

			gct_test_let_gpu_time_pass(t, backlog_ns);
			sampling_disable(t, &sampling);
			gct_assert_errno(t, gct_stream_disable(sampling.stream), 0,
					 "a disabled stream cannot be disabled");
			gct_test_let_gpu_time_pass(t, backlog_ns);
		}
	}
}

/* Drivers know a report that has not landed by its zeroed slot, so an old one can fool them. */
GCT_TEST(restart_over_unread_reports,
	 .describe = "A prompt reader gets sound reports from the slots that the stream's last run "
		     "left unread.",
	 .needs = NEEDS_STREAMS, .guards = GCT_FIXES("drm/i915/perf: improve tail race workaround"))
{
	for_each_kind_of_unit (t, unit) {
		const struct gct_stream_config config = quick_config(t, unit, 4 * EASY_PERIOD_NS);
		struct sampling sampling = sampling_start(t, &config);

		gct_test_let_gpu_time_pass(t, period_ns(&sampling) * SOME_REPORTS * 2);
		sampling_disable(t, &sampling);
		sampling_enable(t, &sampling);
		expect_working(t, &sampling);
	}
}

GCT_TEST(gen12_oa_tlb_invalidate,
	 .describe = "A stream that follows another, with its buffer in other pages, gets every "
		     "report from the first on, and none lands in the old pages.",
	 .needs = NEEDS_STREAMS,
	 .guards = GCT_FIXES("drm/i915/perf: Invalidate OA TLB on when closing perf stream"))
{
	for_each_unit (t, unit) {
		const struct gct_stream_config config =
			periodic_config(t, unit, EASY_PERIOD_NS / 4);
		const size_t size = gct_stream_traits(t->dev)->buffer_bytes;
		struct sampling sampling = sampling_start(t, &config);

		expect_working(t, &sampling);
		sampling_close(t, &sampling);

		/* This is likely to get the pages that were just freed. */
		const struct gct_bo *squatter = gct_test_poisoned_bo(t, size);

		sampling = sampling_start(t, &config);
		sampling_collect(t, &sampling, (size_t)4 * SOME_REPORTS);
		expect_working(t, &sampling);
		for (size_t at = 0; at < size; at += GCT_PAGE_SIZE)
			if (!gct_expect_poison(t, squatter, at, sizeof(uint64_t),
					       "a report was written to the last stream's buffer"))
				break;
	}
}

GCT_TEST(gen12_group_concurrent_oa_buffer_read,
	 .describe = "All of the GPU's units stream at once, each at a period of its own.",
	 .needs = NEEDS_STREAMS)
{
	struct sampling units[GCT_MAX_OA_UNITS];
	unsigned int count = 0;

	gct_for_each_oa_unit (t->dev, unit) {
		if (!gct_test_unit_set(t, unit))
			continue;

		const struct gct_stream_config config =
			periodic_config(t, unit, EASY_PERIOD_NS >> count % DISTINCT_PERIODS);

		units[count++] = sampling_start(t, &config);
	}
	gct_info(t, "Units: %u", count);

	/* Closing one must not stop the others. */
	for (unsigned int closed = 0; closed < count; closed++) {
		for (unsigned int i = closed; i < count; i++) {
			gct_test_read_until(t, units[i].stream, units[i].capture,
					    sampling_now(t, &units[i]));
			expect_working(t, &units[i]);
		}
		sampling_close(t, &units[closed]);
	}
}
