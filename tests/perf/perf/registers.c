/* The registers that a stream switches, as the CPU reads them. */
#include "common/streams.h"
#include "common/switches.h"

GCT_TEST(close_powers_down,
	 .describe =
		 "Opening a stream keeps the clocks running that its counters need. Closing it, "
		 "running or not, stops its unit, takes the power from the multiplexers, lets "
		 "clocks be gated again, and leaves the other bits of those registers alone.",
	 .needs = GCT_NEEDS(&gct_need_streams, &need_mmio, &gct_need_stream_access,
			    &gct_need_sole_client))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct sampling sampling = sampling_start(t, &config);

	sampling_collect(t, &sampling, SOME_REPORTS);
	gct_release(t, sampling.capture);
	close_and_expect_rest(t, sampling.stream, "a running stream is closed");

	struct gct_stream *stream = gct_test_open_stream(t, &config);

	expect_switched_on(t, config.unit);
	close_and_expect_rest(t, stream, "a stream that never ran is closed");
	gct_for_each_oa_unit (t->dev, unit) {
		if (unit == config.unit || !gct_test_unit_set(t, unit))
			continue;

		const struct gct_stream_config other = quick_config(t, unit, EASY_PERIOD_NS);

		stream = gct_test_open_stream(t, &other);
		expect_switched_on(t, unit);
		close_and_expect_rest(t, stream, "a media unit's stream is closed");
	}
}
