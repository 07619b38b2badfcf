/*
 * Fields that wrap. No software can set a counter, so these tests work out when the next wrap is
 * due and wait for it. They skip if that is too far off: they never pass without having seen one.
 */
#include "common/streams.h"
#include "common/video.h"

#define BUDGET_NS (5 * GCT_NS_PER_S)

/* A 40-bit count of cycles takes 61 minutes at 300 MHz, but a busy GPU runs much faster. */
#define LONG_BUDGET_NS (3000 * GCT_NS_PER_S)

/* Each step is one batch, which must end well before the driver takes it for a hang. */
#define STEP_NS (20 * GCT_NS_PER_MS)

struct wrap {
	unsigned int slot;
	unsigned int bits; /* The low bits that wrap; fewer than the field has, for a carry. */
};

static uint64_t low_bits(const struct gct_capture *capture, size_t index, struct wrap wrap)
{
	return gct_report_read(capture->format, gct_capture_report(capture, index), wrap.slot) &
	       GCT_MASK(wrap.bits);
}

/* Return: the report that follows the wrap, or 0. */
static size_t find_wrap(const struct gct_capture *capture, struct wrap wrap)
{
	for (size_t i = 1; i < capture->count; i++)
		if (low_bits(capture, i, wrap) < low_bits(capture, i - 1, wrap))
			return i;
	return 0;
}

/* At the pace that the field had during @busy. */
static double ns_until_wrap(struct gct_test *t, const struct gct_capture *capture, struct span busy,
			    struct wrap wrap)
{
	const struct gct_accumulator sums = sum_within(capture, busy);
	const uint64_t left = GCT_MASK(wrap.bits) - low_bits(capture, capture->count - 1, wrap);

	gct_assert_cmp(t, sums.slots[wrap.slot], >, 0, "%s stands still while the engine is busy",
		       gct_slot_name(wrap.slot));
	return (double)left / (double)sums.slots[wrap.slot] * (double)sums.slots[GCT_SLOT_TIME] *
	       GCT_NS_PER_S / (double)t->dev->facts.report_timestamp_hz;
}

static void keep_last_report(struct gct_capture *capture)
{
	g_autofree void *last =
		g_memdup2(gct_capture_report(capture, capture->count - 1), capture->format->size);

	gct_capture_clear(capture);
	gct_capture_add_report(capture, last);
}

/* Each field here counts at most once per clock, so a lost or stray high bit breaks a bound. */
static void expect_clean_wrap_in(struct gct_test *t, struct gct_stream_config config,
				 struct wrap wrap)
{
	struct sampling sampling = sampling_start(t, &config);
	const uint64_t deadline_ns = gct_now_ns() + (t->long_mode ? LONG_BUDGET_NS : BUDGET_NS);

	for (;;) {
		const struct span busy = keep_busy(t, config.unit->engine, STEP_NS);

		gct_test_read_until(t, sampling.stream, sampling.capture, busy.end);
		expect_sound(t, &sampling);

		const size_t after = find_wrap(sampling.capture, wrap);

		if (after) {
			gct_info(t, "Bits 0 to %u of %s went from %#" PRIx64 " to %#" PRIx64 ".",
				 wrap.bits - 1, gct_slot_name(wrap.slot),
				 low_bits(sampling.capture, after - 1, wrap),
				 low_bits(sampling.capture, after, wrap));
			break;
		}

		const double wait_ns = ns_until_wrap(t, sampling.capture, busy, wrap);

		gct_require(t, (double)gct_now_ns() + wait_ns < (double)deadline_ns,
			    "bit %u of %s next carries in %.0f s; set GCT_LONG=1 to wait up to "
			    "%" PRIu64 " minutes",
			    wrap.bits - 1, gct_slot_name(wrap.slot), wait_ns / GCT_NS_PER_S,
			    LONG_BUDGET_NS / GCT_NS_PER_S / 60);
		keep_last_report(sampling.capture);
	}

	/* The driver, too, must get past it. */
	sampling_collect(t, &sampling, sampling.capture->count + SOME_REPORTS);
	expect_sound(t, &sampling);
}

static void expect_clean_wrap(struct gct_test *t, struct wrap wrap)
{
	expect_clean_wrap_in(t, periodic_config(t, NULL, EASY_PERIOD_NS), wrap);
}

/* The one raw counter that @symbol's formula reads; no bits if the set lacks @symbol. */
static struct wrap wrap_of(struct gct_test *t, const char *set_symbol, const char *symbol)
{
	const struct gct_metric_set *set = gct_test_own_set(t, set_symbol);
	const struct gct_counter *counter = gct_metric_set_counter(set, symbol);

	if (!counter)
		gct_broken(t, "%s has no counter %s", set_symbol, symbol);

	const struct gct_instruction *read = &set->program.instructions[counter->result];

	if (read->opcode != GCT_OP_READ)
		gct_broken(t, "%s is not a raw counter", symbol);
	return (struct wrap){ read->slot, gct_format_bits(set->format, read->slot) };
}

static struct wrap busy_wrap(struct gct_test *t)
{
	return wrap_of(t, GCT_SET_BASIC, "GpuBusyCycles");
}

static unsigned int busy_bits(struct gct_test *t)
{
	const struct gct_metric_set *set = gct_test_own_set(t, GCT_SET_BASIC);

	return gct_metric_set_counter(set, "GpuBusyCycles") ? busy_wrap(t).bits : 0;
}

GCT_DEFINE_NEED(need_40_bits, "a 40-bit busy counter", &gct_need_streams)
{
	gct_require(t, busy_bits(t) == 40, "%s has no 40-bit count of busy cycles",
		    t->dev->facts.platform->title);
}

GCT_DEFINE_NEED(need_32_bits, "a 32-bit busy counter", &gct_need_streams)
{
	gct_require(t, busy_bits(t) == 32, "%s has no 32-bit count of busy cycles",
		    t->dev->facts.platform->title);
}

GCT_TEST(wrap_timestamp,
	 .describe = "Reports stay in order and on time while the timestamp's low 32 bits wrap.",
	 .needs = NEEDS_STREAMS, .tags = GCT_SLOW)
{
	expect_clean_wrap(t, (struct wrap){ GCT_SLOT_TIME, 32 });
}

GCT_TEST(wrap_32_bit,
	 .describe = "Every counter keeps its ratio or bound while the clock's low 32 bits wrap.",
	 .needs = NEEDS_STREAMS, .tags = GCT_SLOW)
{
	expect_clean_wrap(t, (struct wrap){ wrap_of(t, GCT_SET_RATIOS, "GpuCoreClocks").slot, 32 });
}

GCT_TEST(wrap_32_bit_busy, .describe = "A 32-bit A counter wraps to 0 and counts on.",
	 .needs = GCT_NEEDS(&need_32_bits, &gct_need_stream_access), .tags = GCT_SLOW)
{
	expect_clean_wrap(t, busy_wrap(t));
}

GCT_TEST(carry_40_bit,
	 .describe = "A 40-bit counter's low dword carries into its high byte, in the same report.",
	 .needs = GCT_NEEDS(&need_40_bits, &gct_need_stream_access), .tags = GCT_SLOW)
{
	expect_clean_wrap(t, (struct wrap){ busy_wrap(t).slot, 32 });
}

GCT_TEST(wrap_40_bit, .describe = "A 40-bit counter wraps to 0 and counts on.",
	 .needs = GCT_NEEDS(&need_40_bits, &gct_need_stream_access), .tags = GCT_SLOW)
{
	expect_clean_wrap(t, busy_wrap(t));
}

GCT_TEST(media_carry,
	 .describe = "A media unit's 64-bit counter counts on when its low dword wraps.",
	 .needs = GCT_NEEDS(&need_video_events, &gct_need_stream_access), .tags = GCT_SLOW)
{
	gct_for_each_oa_unit (t->dev, unit) {
		if (!video_events_set(t, unit))
			continue;
		gct_dynamic (t, "%s", unit->name) {
			struct gct_stream_config config = video_events_config(t, unit);
			const char *symbol = gct_test_loaded_set(config.config_id)->symbol;

			config.format = gct_format_by_name(t->gen, "MPEC8u64_B8_C8");
			expect_clean_wrap_in(
				t, config,
				(struct wrap){ wrap_of(t, symbol, VIDEO_BUSY).slot, 32 });
		}
	}
}
