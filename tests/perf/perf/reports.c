/* What the reports hold: their fields, their reasons and their times. */
#include "common/streams.h"

/* IGT's longest period, 87 ms at 12 MHz. */
#define LAST_EXPONENT 19
/* Even and odd ones, so that each bit of the field is set in one and clear in another. */
#define QUICK_EXPONENT_STEP 3

/* Long periods get fewer reports: two late ones still leave most of nine intervals regular. */
#define FEW_REPORTS 10
#define LONG_PERIOD_NS (8 * GCT_NS_PER_MS)

#define CONTEXT_SWITCHES 8
#define CLOCK_COMPARISON_NS (100 * GCT_NS_PER_MS)

/* In the id of a streamed report. */
#define UNSLICE_RATIO GCT_MASK(9)
#define RATIO_UNIT_HZ 16666667

/* Crystals are good to 0.01 %, and NTP slews the CPU's clock by 0.05 % at most. */
#define CLOCK_TOLERANCE 0.005

/* Haswell's formats have no clock, and not all have the set's; any B of a known share will do. */
static bool count_clocks(const struct gct_metric_set *set, const struct gct_format *format,
			 const struct gct_accumulator *sums, uint64_t *clocks)
{
	*clocks = sums->slots[GCT_SLOT_CLOCK];
	if (gct_format_has(format, GCT_SLOT_CLOCK))
		return true;
	for (unsigned int i = 0; i < GCT_BOOLEAN_COUNTERS; i++) {
		const struct gct_ratio ratio = set->boolean_ratios[i];

		if (gct_format_has(format, GCT_SLOT_B + i) && ratio.numerator &&
		    ratio.numerator == ratio.denominator) {
			*clocks = sums->slots[GCT_SLOT_B + i];
			return true;
		}
	}
	return false;
}

static void expect_ratios(struct gct_test *t, const struct gct_metric_set *set,
			  const struct gct_format *format, const struct gct_accumulator *sums,
			  uint64_t clocks)
{
	for (unsigned int i = 0; i < GCT_BOOLEAN_COUNTERS; i++) {
		uint64_t least, most;

		if (gct_format_has(format, GCT_SLOT_B + i) &&
		    gct_ratio_bounds(set, i, clocks, &least, &most))
			gct_expect_range(t, sums->slots[GCT_SLOT_B + i], least, most,
					 "%s makes B%u count %u/%u of %" PRIu64 " clocks",
					 set->symbol, i, set->boolean_ratios[i].numerator,
					 set->boolean_ratios[i].denominator, clocks);
	}
}

/*
 * Intel's TestOa routes a constant 1 through the multiplexers to its Counter8. No measurement says
 * how exactly that follows the clock, so this only tells a working route from a dead or wrong one.
 */
static void expect_mux_clock(struct gct_test *t, const struct gct_metric_set *set,
			     const struct gct_accumulator *sums, uint64_t clocks)
{
	const struct gct_counter *counter = gct_metric_set_counter(set, "Counter8");

	if (counter)
		gct_expect_range(t, gct_counter_value(counter, sums->slots).integer, clocks * 0.9,
				 clocks * 1.1,
				 "%s's multiplexers do not bring the clock to Counter8",
				 set->symbol);
}

/* A busy GPU's clock runs. Half its lowest frequency leaves room for throttling. */
static void expect_busy_fields(struct gct_test *t, const struct sampling *sampling,
			       struct span busy)
{
	const struct gct_gpu_facts *facts = &sampling->stream->facts;
	const struct gct_format *format = sampling->capture->format;
	const struct gct_metric_set *set = gct_test_loaded_set(sampling->stream->config.config_id);
	const struct gct_counter *busy_cycles =
		gct_metric_set_counter(gct_test_own_set(t, GCT_SET_BASIC), "GpuBusyCycles");
	const struct gct_accumulator sums = sum_within(sampling->capture, busy);
	const uint64_t slowest = gct_scale(sums.slots[GCT_SLOT_TIME], facts->min_frequency_hz / 2,
					   facts->report_timestamp_hz);
	uint64_t clocks;

	gct_assert_cmp(t, sums.slots[GCT_SLOT_TIME], >, 0,
		       "no two reports are from the time when the engine was busy");
	if (!count_clocks(set, format, &sums, &clocks))
		return;
	gct_expect_cmp(t, clocks, >, slowest, "the clock stands still or is too slow");
	if (sampling->stream->config.unit->type != GCT_OAG)
		return;
	/* Otherwise the span's ends may be off, and expect_sound() has judged what can be. */
	if (!t->gen->id_rules.counts_only_between_timers)
		expect_ratios(t, set, format, &sums, clocks);
	expect_mux_clock(t, set, &sums, clocks);

	/* Another client's context may come and go, and a switch takes some microseconds. */
	if (busy_cycles && gct_format_has_inputs(format, busy_cycles))
		gct_expect_range(t, gct_counter_value(busy_cycles, sums.slots).integer,
				 clocks * 0.9, clocks * (1 + gct_count_tolerance(format)) + 1,
				 "the engine was busy for all of %" PRIu64 " clocks", clocks);
}

static void expect_sound_under_load(struct gct_test *t, const struct gct_stream_config *config)
{
	struct sampling sampling = sampling_start(t, config);
	const struct span busy =
		keep_busy(t, config->unit->engine, SOME_REPORTS * period_ns(&sampling));

	gct_test_read_until(t, sampling.stream, sampling.capture, busy.end);
	expect_working(t, &sampling);
	expect_busy_fields(t, &sampling, busy);
	sampling_close(t, &sampling);
}

GCT_TEST(oa_formats,
	 .describe =
		 "In every format, records have the right size, clock counters their known values, "
		 "a busy engine's cycles are counted, and each other field is within its bound.",
	 .needs = NEEDS_STREAMS)
{
	gct_for_each_oa_unit (t->dev, unit) {
		for (const struct gct_format *const *format = gct_formats(); *format; format++) {
			if (!gct_oa_unit_has_format(t->dev, unit, *format))
				continue;
			gct_dynamic (t, "%s-%s", unit->name, (*format)->name) {
				struct gct_stream_config config =
					quick_config(t, unit, EASY_PERIOD_NS);

				config.format = *format;
				expect_sound_under_load(t, &config);
			}
		}
	}
}

static bool has_fixed_ratio(const struct gct_metric_set *set)
{
	for (unsigned int i = 0; i < GCT_BOOLEAN_COUNTERS; i++)
		if (set->boolean_ratios[i].numerator)
			return true;
	return false;
}

/* On Haswell and from Xe2, no other test rests on these sets: none of Intel's is like them. */
GCT_TEST(boolean_ratios,
	 .describe =
		 "The registers of each test set take effect: its B counters keep their shares "
		 "of the clock from the first report on. Intel's TestOa is run if it is at hand.",
	 .needs = GCT_NEEDS(&gct_need_stream_access, &gct_need_catalog))
{
	static const char *const symbols[] = { GCT_SET_RATIOS_ALT, GCT_SET_RATIOS,
					       GCT_SET_MEDIA_RATIOS, "TestOa" };
	const struct gct_catalog *catalog = gct_test_catalog(t);

	for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
		GCT_AUTO(gct_metric_set) *set =
			gct_catalog_load_set(catalog, &t->dev->facts, symbols[i], NULL);

		if (!set)
			continue;
		gct_dynamic (t, "%s", set->symbol) {
			struct gct_stream_config config = gct_test_set_config(t, set);

			gct_require(t, has_fixed_ratio(set), "%s has no B counter of a fixed ratio",
				    set->symbol);
			config.periodic = true;
			config.exponent = gct_exponent_at_most(&t->dev->facts, EASY_PERIOD_NS);
			expect_sound_under_load(t, &config);
		}
	}
}

static void expect_period_under_load(struct gct_test *t, const struct gct_stream_config *config,
				     struct gct_batch *batch)
{
	struct sampling sampling = sampling_open(t, config);
	const bool slow = period_ns(&sampling) > LONG_PERIOD_NS;
	struct gct_loop *loop = gct_test_spin(t, batch, GCT_LOOP_PREEMPTIBLE);

	sampling_enable(t, &sampling);
	sampling_collect(t, &sampling, slow ? FEW_REPORTS : 2 * SOME_REPORTS);
	sampling_disable(t, &sampling);
	gct_release(t, loop);
	gct_test_wait(t, batch);
	expect_sound(t, &sampling);
	expect_fresh(t, &sampling);
	sampling_close(t, &sampling);
}

GCT_TEST(oa_exponents,
	 .describe =
		 "At each exponent from 5 to 19, a busy GPU's timer reports come neither faster "
		 "nor slower than the period. Further units get every third, or all in a long run.",
	 .needs = NEEDS_STREAMS, .tags = GCT_SLOW)
{
	for_each_unit (t, unit) {
		struct gct_stream_config config = periodic_config(t, unit, EASY_PERIOD_NS);
		struct gct_batch *batch = gct_test_batch_in(t, gct_test_context(t, unit->engine));
		const unsigned int step =
			t->long_mode || unit == first_unit(t) ? 1 : QUICK_EXPONENT_STEP;

		for (config.exponent = SHORTEST_EXPONENT; config.exponent <= LAST_EXPONENT;
		     config.exponent += step)
			expect_period_under_load(t, &config, batch);
	}
}

static bool shows_a_timer(struct gct_test *t, struct sampling *sampling)
{
	const struct gct_capture *capture = sampling->capture;

	gct_test_read_more(t, sampling->stream, sampling->capture);
	for (size_t i = 0; i < capture->count; i++)
		if (has_reason(t, capture, i, GCT_REASON_TIMER))
			return true;
	return gct_capture_losses(capture, GCT_LOSS_BUFFER);
}

/* No memory keeps up with a report every 160 ns, so the period itself cannot be judged. */
GCT_TEST(oa_exponent_zero, .describe = "Exponent 0 runs the timer: it does not mean \"none\".",
	 .needs = NEEDS_STREAMS, .guards = GCT_FIXES("drm/xe/oa: Allow oa_exponent value of 0"))
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);

	config.exponent = 0;

	struct sampling sampling = sampling_start(t, &config);

	gct_expect(t, gct_wait_for(shows_a_timer(t, &sampling), GCT_PATIENCE_NS),
		   "there is neither a timer report nor an overflow");
}

GCT_TEST(non_zero_reason,
	 .describe =
		 "While contexts come and go, each report has a reason, and the reasons that it "
		 "has are ones that the stream gave cause for.",
	 .needs = GCT_NEEDS(&need_context_ids, &gct_need_stream_access))
{
	const unsigned int triggers =
		GCT_REASON_TRIGGER_1 | GCT_REASON_TRIGGER_2 | GCT_REASON_MMIO_TRIGGER;

	for_each_unit (t, unit) {
		const struct gct_stream_config config =
			periodic_config(t, unit, 100 * GCT_NS_PER_US);
		struct sampling sampling = sampling_start(t, &config);
		struct gct_context *contexts[] = { gct_test_context(t, unit->engine),
						   gct_test_context(t, unit->engine) };
		size_t switches = 0;

		for (int i = 0; i <= CONTEXT_SWITCHES; i++)
			expect_batch_runs(t, contexts[i % 2], "beside a stream");
		gct_test_read_until(t, sampling.stream, sampling.capture, unit_now(t, unit));
		sampling_disable(t, &sampling);
		expect_sound(t, &sampling);

		for (size_t i = 0; i < sampling.capture->count; i++) {
			switches += has_reason(t, sampling.capture, i, GCT_REASON_CONTEXT_SWITCH);
			gct_assert(t, !has_reason(t, sampling.capture, i, triggers),
				   "report %zu claims a trigger, and none is programmed", i);
		}
		if (unit->engine_count && !sampling.capture->losses->len)
			gct_expect_cmp(t, switches, >=, CONTEXT_SWITCHES,
				       "context switches wrote no report");
	}
}

GCT_DEFINE_NEED(need_clock_ratio, "reports with a clock ratio", &need_context_ids)
{
	gct_require(t, t->gen->id_rules.has_clock_ratio,
		    "no source says where %s's reports have a clock ratio",
		    t->dev->facts.platform->title);
}

/* Only Mesa gives the unit, so the upper bound just tells a frequency from other bits. */
GCT_TEST(clock_ratio_field,
	 .describe = "From gen9 to gen12, a busy GPU's timer reports state its clock frequency.",
	 .needs = GCT_NEEDS(&need_clock_ratio, &gct_need_stream_access))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct sampling sampling = sampling_start(t, &config);
	const struct gct_capture *capture = sampling.capture;
	const struct span busy =
		keep_busy(t, config.unit->engine, SOME_REPORTS * period_ns(&sampling));

	gct_test_read_until(t, sampling.stream, sampling.capture, busy.end);
	for (size_t i = 0; i < capture->count; i++) {
		const uint64_t ratio =
			gct_report_id(gct_capture_report(capture, i)) & UNSLICE_RATIO;

		if (is_within(time_of(capture, i), busy) &&
		    has_reason(t, capture, i, GCT_REASON_TIMER))
			gct_assert_range(t, ratio * RATIO_UNIT_HZ, 1,
					 2 * t->dev->facts.max_frequency_hz,
					 "report %zu states no possible clock frequency", i);
	}
}

struct instant {
	uint64_t before_ns;
	uint32_t report_time;
	uint64_t after_ns;
};

static struct instant read_both_clocks(struct gct_test *t)
{
	struct instant instant = { .before_ns = gct_now_ns() };

	instant.report_time = report_now(t);
	instant.after_ns = gct_now_ns();
	return instant;
}

GCT_TEST(report_timestamps,
	 .describe = "Reports' timestamps follow the command streamer's, at the frequency that the "
		     "driver states: they agree with the CPU's clock.",
	 .needs = NEEDS_STREAMS, .guards = GCT_FIXES("drm/i915/perf: Apply Wa_18013179988"))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct sampling sampling = sampling_start(t, &config);
	const struct instant start = read_both_clocks(t);

	expect_working(t, &sampling);
	while (gct_keep_waiting(start.after_ns + CLOCK_COMPARISON_NS))
		continue;

	const struct instant end = read_both_clocks(t);
	const uint64_t ns = gct_scale((uint32_t)(end.report_time - start.report_time), GCT_NS_PER_S,
				      t->dev->facts.report_timestamp_hz);

	gct_expect_range(t, ns, (end.before_ns - start.after_ns) * (1 - CLOCK_TOLERANCE),
			 (end.after_ns - start.before_ns) * (1 + CLOCK_TOLERANCE),
			 "the GPU's timestamp does not run at the stated %" PRIu64 " Hz",
			 t->dev->facts.timestamp_hz);

	/* The reports must not run ahead of that clock, nor, once it has been read, stay behind. */
	gct_test_read_until(t, sampling.stream, sampling.capture, end.report_time);
	gct_expect_cmp(
		t,
		(int32_t)(time_of(sampling.capture, sampling.capture->count - 1) - report_now(t)),
		<=, 0, "a report's timestamp lies in the future");
	sampling_disable(t, &sampling);
	sampling_enable(t, &sampling);
	expect_working(t, &sampling);
}
