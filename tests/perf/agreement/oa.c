#include "oa.h"

#define PERIOD_NS (500 * GCT_NS_PER_US)
#define HZ_PER_MHZ 1e6

struct sampling oa_start(struct gct_test *t)
{
	struct gct_stream_config config = periodic_config(t, NULL, PERIOD_NS);

	config.config_id = gct_test_load_set(t, gct_test_own_set(t, GCT_SET_BASIC));

	struct sampling sampling = sampling_start(t, &config);

	sampling_collect(t, &sampling, 2);
	return sampling;
}

static const struct gct_counter *counter_of(struct gct_test *t, const struct sampling *sampling,
					    const char *symbol)
{
	const struct gct_counter *counter = gct_metric_set_counter(
		gct_test_loaded_set(sampling->stream->config.config_id), symbol);

	if (!counter)
		gct_broken(t, "%s has no counter %s", GCT_SET_BASIC, symbol);
	return counter;
}

/* Return: the sums from each timer report to the next, for those intervals that touch the time. */
static GArray *intervals_between(struct gct_test *t, struct sampling *sampling, struct instant from,
				 struct instant to)
{
	const struct gct_capture *capture = sampling->capture;
	const struct span span = { gct_test_report_time(t, from.gpu_ticks),
				   gct_test_report_time(t, to.gpu_ticks) };
	GArray *intervals = g_array_new(false, false, sizeof(struct gct_accumulator));
	size_t last = SIZE_MAX;

	gct_test_read_until(t, sampling->stream, sampling->capture,
			    span.end + 2 * period_ticks(sampling));
	if (gct_capture_losses(capture, GCT_LOSS_BUFFER))
		gct_broken(t, "the OA buffer overflowed");
	for (size_t i = 0; i < capture->count; i++) {
		struct gct_accumulator sums = { 0 };

		if (!has_reason(t, capture, i, GCT_REASON_TIMER))
			continue;
		if (last != SIZE_MAX && (is_within(time_of(capture, last), span) ||
					 is_within(time_of(capture, i), span))) {
			gct_accumulate(&sums, capture->format, gct_capture_report(capture, last),
				       gct_capture_report(capture, i));
			g_array_append_val(intervals, sums);
		}
		last = i;
	}
	return intervals;
}

struct bounds oa_busy_ns(struct gct_test *t, struct sampling *sampling, struct instant from,
			 struct instant to)
{
	g_autoptr(GArray) intervals = intervals_between(t, sampling, from, to);
	const struct gct_counter *time = counter_of(t, sampling, "GpuTime");
	const struct gct_counter *busy = counter_of(t, sampling, "GpuBusy");
	double busy_ns = 0, edge_ns = 0;

	for (unsigned int i = 0; i < intervals->len; i++) {
		const struct gct_accumulator *sums =
			&g_array_index(intervals, struct gct_accumulator, i);
		const double ns = gct_counter_value(time, sums->slots).real;
		const double share = gct_counter_value(busy, sums->slots).real / 100;

		busy_ns += ns * share;
		edge_ns = MAX(edge_ns, ns * MIN(share, 1 - share) * 2);
	}

	/* A share of clocks is one of time, but for the two intervals in which the work changes. */
	const double doubt = 2 * MAX(edge_ns, period_ns(sampling));

	return (struct bounds){ busy_ns - doubt, busy_ns + doubt };
}

/* Over the intervals that lie wholly within the time. */
static double value_within(struct gct_test *t, struct sampling *sampling, const char *symbol,
			   struct instant from, struct instant to)
{
	g_autoptr(GArray) intervals = intervals_between(t, sampling, from, to);
	struct gct_accumulator all = { 0 };

	for (unsigned int i = 1; i + 1 < intervals->len; i++)
		for (unsigned int slot = 0; slot < GCT_SLOT_COUNT; slot++)
			all.slots[slot] +=
				g_array_index(intervals, struct gct_accumulator, i).slots[slot];
	return gct_counter_value(counter_of(t, sampling, symbol), all.slots).real;
}

double oa_busy_percent(struct gct_test *t, struct sampling *sampling, struct instant from,
		       struct instant to)
{
	return value_within(t, sampling, "GpuBusy", from, to);
}

double oa_mhz(struct gct_test *t, struct sampling *sampling, struct instant from, struct instant to)
{
	return value_within(t, sampling, "AvgGpuCoreFrequency", from, to) / HZ_PER_MHZ;
}
