/* The unit's buffer: its end, its size, and the status after it has overflowed. */
#include <unistd.h>

#include "common/raw_read.h"
#include "rig.h"

#define FILL_PERIOD_NS (10 * GCT_NS_PER_US)
#define WRAP_PERIOD_NS (20 * GCT_NS_PER_US)
#define LARGEST_BUFFER_BYTES (128u << 20)
#define LAPS 3
/* From here on, the size field counts in units that are eight times as large. */
#define LARGE_BUFFER_BYTES (32u << 20)
#define LARGE_LAPS 1.125
#define WAITED_REPORTS 50

/* At first. A reader that stalls for so long gets slower tries. */
#define LAP_NS (125 * GCT_NS_PER_MS)

static void wait_for_slot(struct gct_test *t, const struct mapping *mapping, size_t index)
{
	gct_assert(t, gct_wait_for(slot_time(mapping, index), GCT_PATIENCE_NS),
		   "no report appears in slot %zu", index);
}

static int read_one(const struct gct_stream *stream)
{
	uint8_t report[GCT_MAX_REPORT_SIZE];

	return read_refusal(stream->fd, report, stream->config.format->size);
}

static uint64_t status_of(struct gct_test *t, const struct gct_stream *stream)
{
	uint64_t status;

	gct_must(t, gct_xe_status(stream, &status), "ask for the stream's status");
	return status;
}

GCT_TEST(buffer_status,
	 .describe =
		 "After an overflow a read fails with EIO and the status tells why. Enabling the "
		 "stream again clears it.",
	 .needs = NEEDS_XE_STREAMS)
{
	const struct gct_stream_config config = periodic_config(t, NULL, FILL_PERIOD_NS);
	struct sampling sampling = sampling_start(t, &config);

	gct_expect_hex(t, status_of(t, sampling.stream), ==, 0, "a new stream has a status");
	wait_for_slot(t, map_buffer(t, sampling.stream), buffer_slots(&sampling) - 1);
	gct_test_let_gpu_time_pass(t, EASY_PERIOD_NS);
	gct_assert_errno(t, read_one(sampling.stream), -EIO, "a read hides the overflow");
	gct_expect(t, status_of(t, sampling.stream) & DRM_XE_OASTATUS_BUFFER_OVERFLOW,
		   "the status is %#" PRIx64, status_of(t, sampling.stream));

	/* The unit may have overflowed again by now, but not once it is stopped. */
	sampling_disable(t, &sampling);
	if (read_one(sampling.stream) == -EIO)
		gct_expect_cmp(t, read_one(sampling.stream), !=, -EIO,
			       "a read does not clear the status that it has told");

	/* This fails an overflow that is told before the buffer can have filled again. */
	sampling_enable(t, &sampling);
	expect_working(t, &sampling);
}

GCT_DEFINE_NEED(need_uneven_reports, "global reports whose size does not divide the buffer's",
		&gct_need_xe)
{
	gct_require(t, gct_format_exists(&gct_format_pec64u64, t->gen, GCT_UNIT_OAG),
		    "%s's global formats all divide the buffer's size",
		    t->dev->facts.platform->title);
}

GCT_TEST(tail_address_wrap,
	 .describe = "From Xe2, a report that does not fit before the buffer's end starts again at "
		     "its beginning, and the bytes that are left over stay zero.",
	 .needs = GCT_NEEDS(&gct_need_xe, &need_uneven_reports, &gct_need_stream_access))
{
	const struct gct_stream_config config = periodic_config(t, NULL, WRAP_PERIOD_NS);
	struct sampling sampling = sampling_start(t, &config);
	const struct mapping *mapping = map_buffer(t, sampling.stream);
	const size_t slots = mapping->size / config.format->size;

	/* Reading makes room at the beginning, and clears the timestamps there. */
	sampling_collect(t, &sampling, SOME_REPORTS);
	wait_for_slot(t, mapping, slots - 1);
	wait_for_slot(t, mapping, 1);
	sampling_disable(t, &sampling);

	for (size_t at = slots * config.format->size; at < mapping->size; at++)
		gct_assert_hex(t, mapping->bytes[at], ==, 0, "byte %zu lies behind the last slot",
			       at);
	gct_expect(t,
		   gct_report_reasons(t->gen, mapping->bytes) &&
			   is_within(slot_time(mapping, 0),
				     (struct span){ sampling.enabled.begin, report_now(t) }),
		   "the buffer does not begin with a report's header");
}

static bool try_laps(struct gct_test *t, const struct gct_stream_config *config)
{
	struct sampling sampling = sampling_open(t, config);

	gct_assert_cmp(t, sampling.stream->buffer_bytes, ==, config->buffer_bytes,
		       "the buffer has not the size that was asked for");
	sampling_enable(t, &sampling);

	const double laps = config->buffer_bytes < LARGE_BUFFER_BYTES ? LAPS : LARGE_LAPS;
	const bool kept_up = sampling_try_collect(t, &sampling, laps * buffer_slots(&sampling));

	if (kept_up)
		expect_sound(t, &sampling);
	sampling_close(t, &sampling);
	return kept_up;
}

static void expect_laps(struct gct_test *t, const struct gct_oa_unit *unit, size_t bytes)
{
	struct gct_stream_config config = periodic_config(t, unit, EASY_PERIOD_NS);
	const struct gct_gpu_facts facts = gct_oa_unit_facts(t->dev, unit);

	config.buffer_bytes = bytes;
	/* It is the bytes that count here, and large reports give them soonest. */
	for (const struct gct_format *const *format = gct_formats(); *format; format++)
		if (gct_oa_unit_has_format(t->dev, unit, *format) &&
		    (*format)->size > config.format->size)
			config.format = *format;
	config.exponent = MAX(gct_exponent_at_most(&facts, LAP_NS / (bytes / config.format->size)),
			      SHORTEST_EXPONENT);
	repeat_more_slowly(t, config, try_laps);
}

GCT_TEST(buffer_size,
	 .describe = "A buffer's size is a power of two from 128 KiB to 128 MiB. With a random one "
		     "up to the default, reports stay sound for three laps.",
	 .needs = GCT_NEEDS(&need_buffer_size, &gct_need_stream_access), .tags = GCT_SLOW,
	 .timeout_s = LAPS_TIMEOUT_S)
{
	const size_t bad_sizes[] = { SMALLEST_BUFFER_BYTES / 2, (size_t)SMALLEST_BUFFER_BYTES * 3,
				     (size_t)LARGEST_BUFFER_BYTES * 2 };
	const uint32_t property = DRM_XE_OA_PROPERTY_OA_BUFFER_SIZE;
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	const struct gct_xe_request request = gct_xe_request(&config);

	for (size_t i = 0; i < G_N_ELEMENTS(bad_sizes); i++)
		gct_expect_errno(t, try_with(t, request, property, bad_sizes[i]), -EINVAL,
				 "no buffer has %zu bytes", bad_sizes[i]);
	gct_expect_errno(t, try_with(t, request, property, LARGEST_BUFFER_BYTES), 0,
			 "the largest size is refused");
	expect_laps(t, config.unit,
		    (size_t)SMALLEST_BUFFER_BYTES << g_rand_int_range(t->rand, 0, 8));
}

GCT_TEST(non_zero_reason_all,
	 .describe = "With the smallest buffer, each unit's reports stay sound for three laps.",
	 .needs = GCT_NEEDS(&need_buffer_size, &gct_need_stream_access), .tags = GCT_SLOW,
	 .timeout_s = LAPS_TIMEOUT_S)
{
	for_each_unit (t, unit)
		expect_laps(t, unit, SMALLEST_BUFFER_BYTES);
}

GCT_TEST(buffer_above_16_mib,
	 .describe =
		 "With a buffer of 32 MiB, each kind of unit's reports stay sound for over a lap.",
	 .needs = GCT_NEEDS(&need_buffer_size, &gct_need_stream_access), .tags = GCT_SLOW,
	 .timeout_s = LAPS_TIMEOUT_S)
{
	for_each_kind_of_unit (t, unit)
		expect_laps(t, unit, LARGE_BUFFER_BYTES);
}

GCT_TEST(read_before_first_enable,
	 .describe = "A stream that has never run has nothing to read, wherever the last stream "
		     "left the unit's tail pointer.",
	 .needs = GCT_NEEDS(&need_buffer_size, &need_leave_to_crash, &gct_need_stream_access),
	 .tags = GCT_DISRUPTIVE)
{
	struct gct_stream_config config = periodic_config(t, NULL, FILL_PERIOD_NS);
	struct sampling sampling = sampling_start(t, &config);

	sampling_collect(t, &sampling, 4 * SMALLEST_BUFFER_BYTES / config.format->size);
	sampling_close(t, &sampling);
	config.buffer_bytes = SMALLEST_BUFFER_BYTES;
	sampling = sampling_open(t, &config);

	/* xe clears the unit's status only to enable it, so the last stream's loss can show. */
	const int first = read_one(sampling.stream);

	gct_expect_errno(t, first == -EIO ? read_one(sampling.stream) : first, -EAGAIN,
			 "wrong answer to a read of a stream that has never run");
}

GCT_TEST(wait_num_reports,
	 .describe = "poll wakes only once as many reports have come as the stream asked for.",
	 .needs = GCT_NEEDS(&need_wait_num_reports, &gct_need_stream_access))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct gct_xe_request request = gct_xe_request(&config);

	gct_xe_request_set(&request, DRM_XE_OA_PROPERTY_WAIT_NUM_REPORTS, WAITED_REPORTS);

	struct sampling sampling = sampling_open_with(t, &config, &request);

	sampling_enable(t, &sampling);
	gct_assert_errno(t, gct_stream_wait(sampling.stream, GCT_PATIENCE_NS), 0,
			 "poll never wakes");
	gct_test_read_more(t, sampling.stream, sampling.capture);
	if (!sampling.capture->losses->len)
		gct_expect_cmp(t, sampling.capture->count, >=, WAITED_REPORTS, "poll woke early");
}
