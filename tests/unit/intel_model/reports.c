/* Snapshots, the stream of reports, and what their counters count. */
#include "rig.h"

#define SECOND_REPORT (DATA + 0x400)
#define REASON(report) ((report)[0] >> 19 & 0x3f)

static uint32_t delta(struct rig *rig, unsigned int dword)
{
	return rig_memory(rig, SECOND_REPORT)[dword] - rig_memory(rig, DATA)[dword];
}

static const uint32_t *streamed(struct rig *rig, unsigned int n)
{
	return rig_memory(rig, OA_BUFFER + 256 * n);
}

static void snapshot(struct rig *rig, uint32_t address)
{
	emit_snapshot(rig, address, 0xd2e9c607);
	rig_execute(rig, 0);
}

static void a_snapshot_has_its_id_and_its_formats_size(G_GNUC_UNUSED void **state)
{
	static const struct {
		const char *gpu;
		unsigned int format;
		unsigned int size;
	} cases[] = {
		{ "ilk", 0, 128 }, { "snb", 1, 128 }, { "ivb", 5, 256 }, { "hsw", 0, 64 },
		{ "hsw", 1, 128 }, { "hsw", 2, 128 }, { "hsw", 4, 64 },	 { "hsw", 6, 128 },
		{ "hsw", 7, 64 },  { "bdw", 0, 64 },  { "skl", 2, 128 }, { "icl", 7, 64 },
		{ "tgl", 5, 256 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct rig *rig = rig_new(cases[i].gpu, NULL);
		const uint32_t *report = rig_memory(rig, DATA + 64);

		rig_start_oa(rig, cases[i].format, -1);
		snapshot(rig, DATA + 64);
		assert_int_equal(report[-1], POISON);
		assert_int_equal(report[0], 0xd2e9c607);
		assert_int_not_equal(report[cases[i].size / 4 - 1], POISON);
		assert_int_equal(report[cases[i].size / 4], POISON);
		rig_free(rig);
	}
}

static void a_snapshot_needs_the_unit_on_and_a_format(G_GNUC_UNUSED void **state)
{
	struct rig *rig = rig_new("snb", NULL);

	snapshot(rig, DATA);
	assert_non_null(strstr(rig->notes->str, "the OA unit is off"));
	rig_start_oa(rig, 5, -1);
	snapshot(rig, DATA);
	rig_expect_complaint(rig, "format 5");
	assert_int_equal(*rig_memory(rig, DATA), POISON);
	rig_free(rig);
}

static void samples_land_in_the_documented_dword(G_GNUC_UNUSED void **state)
{
	static const struct {
		const char *gpu;
		unsigned int dword;
		uint32_t count;
	} cases[] = { { "ilk", 23, 1000 }, { "snb", 27, 4000 }, { "ivb", 43, 4000 },
		      { "hsw", 43, 4000 }, { "bdw", 30, 4000 }, { "skl", 30, 4000 } };
	const struct intel_work draw = { .clocks = 5000,
					 .events[INTEL_EVENT_SAMPLES_WRITTEN] = 4000 };

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct rig *rig = rig_new(cases[i].gpu, NULL);

		rig_start_oa(rig, rig_default_format(rig), -1);
		snapshot(rig, DATA);
		rig_work(rig, &draw);
		snapshot(rig, SECOND_REPORT);
		assert_int_equal(delta(rig, cases[i].dword), cases[i].count);
		rig_free(rig);
	}
}

static void busy_counts_loops_but_not_waits_and_wraps_at_40_bits(G_GNUC_UNUSED void **state)
{
	struct rig *rig = rig_new("skl", NULL);
	uint32_t *flag = rig_memory(rig, DATA + 0x800);
	uint32_t *target;

	rig_write(rig, 0xa008, 60 << 23); /* 1 GHz */
	rig_start_oa(rig, 5, -1);
	*flag = 0;
	emit_snapshot(rig, DATA, 1);
	emit_wait(rig, DATA + 0x800);
	target = emit_loop(rig, BATCH(0), true);
	emit_snapshot(rig, SECOND_REPORT, 2);
	EMIT(rig, MI_END);
	rig_submit(rig, 0, BATCH(0));
	rig_run(rig, 30 * MS);
	*flag = 1;
	rig_run(rig, 20 * MS);
	*target = loop_exit(BATCH(0));
	rig_run(rig, MS);

	assert_between(delta(rig, 1), 50 * 12000, 51 * 12000);
	assert_between(delta(rig, 3), 50 * MS, 51 * MS);
	assert_between(delta(rig, 4), 19 * MS, 21 * MS);
	assert_int_equal(rig->ram[DATA + 160], 0xff);
	assert_int_equal(rig->ram[SECOND_REPORT + 160], 0);
	rig_free(rig);
}

static void busy_stops_for_a_context_switch(G_GNUC_UNUSED void **state)
{
	struct rig *rig = rig_new("ivb", NULL);

	rig_start_oa(rig, 5, -1);
	snapshot(rig, DATA);
	rig_execute(rig, 1);
	snapshot(rig, SECOND_REPORT);
	assert_between(delta(rig, 3 + 41), 1, 350); /* Each of the two switches takes 700 clocks. */
	rig_free(rig);
}

static void the_test_logic_gives_its_eight_ratios(G_GNUC_UNUSED void **state)
{
	static const unsigned int sixths[] = { 0, 6, 6, 3, 2, 2, 1, 4 };

	for (const char *const *gpu = FROM_GEN8; *gpu; gpu++) {
		struct rig *rig = rig_new(*gpu, NULL);
		unsigned int clock_lane = rig->verx10 >= 110 ? 56 : 63;

		rig_program_test_logic(rig);
		rig_start_oa(rig, 5, 10);
		rig_run(rig, 20 * MS);
		assert_true(rig_oa_tail(rig) > 50 * 256);
		for (unsigned int n = 0; n < 50; n++) {
			const uint32_t *from = streamed(rig, n), *to = streamed(rig, n + 1);
			int64_t clocks = to[3] - from[3];

			assert_int_equal(to[clock_lane] - from[clock_lane], clocks);
			for (unsigned int b = 0; b < 8; b++)
				assert_true(llabs(6LL * (to[48 + b] - from[48 + b]) -
						  sixths[b] * clocks) <= 6);
		}
		rig_free(rig);
	}
}

static bool compares(const uint32_t *words, uint16_t bus, uint8_t outputs)
{
	uint16_t input = ((words[0] >> 19 & 3) == 2 ? outputs : bus) & ~words[1];
	uint16_t constant = words[0] >> 3 & ~words[1];

	return (words[0] & 1 && input > constant) || (words[0] & 2 && input == constant) ||
	       (words[0] & 4 && input < constant);
}

static void any_logic_counts_as_it_would_clock_by_clock(G_GNUC_UNUSED void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(3);

	for (unsigned int round = 0; round < 200; round++) {
		struct intel_boolean_program program = { { 0xf0800000, 0xf0800000 } };
		unsigned int clocks = g_rand_int_range(random, 0, 700);
		uint64_t fast[8] = { 0 }, slow[8] = { 0 };
		uint8_t outputs = g_rand_int(random);
		struct intel_boolean logic;

		for (unsigned int n = 0; n < 8; n++) {
			program.comparators[n][0] = 2 << 19 | (g_rand_int(random) & 0x7ff);
			program.comparators[n][1] = g_rand_int(random) & 0xffff;
		}
		intel_boolean_compile(&logic, &program, outputs);
		for (unsigned int clock = 0; clock < clocks; clock++) {
			uint8_t next = 0;

			for (unsigned int n = 0; n < 8; n++) {
				next |= compares(program.comparators[n], 0, outputs) << n;
				slow[n] += next >> n & 1;
			}
			outputs = next;
		}
		assert_int_equal(intel_boolean_run(&logic, clocks, fast), outputs);
		assert_memory_equal(fast, slow, sizeof(fast));
	}
}

static void timer_reports_keep_to_their_grid_but_for_a_few(G_GNUC_UNUSED void **state)
{
	for (const char *const *gpu = FROM_HSW; *gpu; gpu++) {
		struct rig *rig = rig_new(*gpu, NULL);
		unsigned int late = 0;

		rig_start_oa(rig, 0, 5);
		rig_run(rig, 6 * MS);
		assert_true(rig_oa_tail(rig) >= 1000 * 64);
		for (unsigned int n = 0; n < 1000; n++)
			late += rig_memory(rig, OA_BUFFER + 64 * n)[1] % 64 != 32;
		assert_between(late, 1, 30);
		rig_free(rig);
	}
}

static void a_full_buffer_overflows_and_then_costs_nothing(G_GNUC_UNUSED void **state)
{
	struct rig *rig = rig_new("skl", NULL);

	rig_start_oa(rig, 5, 0);
	rig_run(rig, 50 * US);
	assert_false(rig_read(rig, 0x2b08) & BIT(1));
	rig_run(rig, 10000 * MS);
	assert_true(rig_read(rig, 0x2b08) & BIT(1));
	assert_int_equal(rig->gt->oa[0]->reports, OA_BUFFER_SIZE / 256 + 5);
	assert_between(rig->wakeups, 1, 3000);
	rig_free(rig);
}

/* Reports that straddle the buffer's end leave the head between two slots of the next lap. */
static void an_overflowed_buffer_does_not_seem_empty(G_GNUC_UNUSED void **state)
{
	for (uint32_t head = 0x1000; head < 0x1100; head += 64) {
		struct rig *rig = rig_new("skl", NULL);

		rig_start_oa(rig, 5, 0);
		rig_write(rig, 0x2b0c, OA_BUFFER + head);
		rig_run(rig, MS);
		assert_true(rig_read(rig, 0x2b08) & BIT(1));
		assert_between(rig_oa_tail(rig), head + 256, OA_BUFFER_SIZE);
		rig_free(rig);
	}
}

static void a_buffer_that_is_read_wraps(G_GNUC_UNUSED void **state)
{
	struct rig *rig = rig_new("skl", NULL);
	unsigned int next;

	rig_start_oa(rig, 5, 5);
	for (unsigned int i = 0; i < 4; i++) {
		rig_run(rig, MS);
		rig_write(rig, 0x2b0c, OA_BUFFER + rig_oa_tail(rig));
	}
	assert_false(rig_read(rig, 0x2b08) & BIT(1));
	next = rig_oa_tail(rig) / 256;
	assert_between(streamed(rig, 0)[1] - streamed(rig, 511)[1], 1, 300);
	assert_true((int32_t)(streamed(rig, next)[1] - streamed(rig, next - 1)[1]) < 0);

	rig_write(rig, 0x2b08, BIT(16) | BIT(17));
	assert_int_not_equal(rig_oa_tail(rig), 0);
	rig_write(rig, 0x2b08, 0);
	assert_int_equal(rig_oa_tail(rig), 0);
	rig_free(rig);
}

static void the_latest_report_is_whole_once_the_tail_was_read_twice(G_GNUC_UNUSED void **state)
{
	struct rig *rig = rig_new("skl", NULL);
	unsigned int latest;

	rig_start_oa(rig, 5, 10);
	rig_run(rig, MS);
	latest = (rig_read(rig, 0x2b10) - OA_BUFFER) / 256 - 1;
	assert_int_not_equal(streamed(rig, latest - 1)[63], streamed(rig, latest + 1)[63]);
	assert_int_equal(streamed(rig, latest)[63], streamed(rig, latest + 1)[63]);
	rig_read(rig, 0x2b10);
	assert_int_equal(streamed(rig, latest)[63], streamed(rig, latest - 1)[63]);
	rig_free(rig);
}

static void gen6_drops_a_snapshot_without_a_flush(G_GNUC_UNUSED void **state)
{
	struct rig *rig = rig_new("snb", NULL);

	rig_start_oa(rig, 1, -1);
	EMIT(rig, 0x14000001, DATA | 1, 1);
	snapshot(rig, SECOND_REPORT);
	assert_int_equal(*rig_memory(rig, DATA), POISON);
	assert_int_not_equal(*rig_memory(rig, SECOND_REPORT), POISON);
	rig_free(rig);
}

static void gen12_keeps_a_translation_until_it_is_told(G_GNUC_UNUSED void **state)
{
	struct rig *rig = rig_new("tgl", NULL);

	rig_start_oa(rig, 5, -1);
	rig_execute(rig, 1);
	rig_map(rig, OA_BUFFER, DATA);
	rig_execute(rig, 1);
	rig_expect_complaint(rig, "TLB is stale");
	rig_write(rig, 0xceec, 1);
	assert_int_equal(rig_read(rig, 0xceec), 1);
	assert_int_equal(rig_read(rig, 0xceec), 0);
	rig_execute(rig, 1);
	assert_int_equal(rig_memory(rig, DATA + 3 * 256)[2], POISON);
	assert_int_equal(rig_memory(rig, DATA + 4 * 256)[2], CONTEXT_ID(1));
	rig_free(rig);
}

static void switches_and_triggers_write_reports(G_GNUC_UNUSED void **state)
{
	for (const char *const *gpu = FROM_GEN8; *gpu; gpu++) {
		struct rig *rig = rig_new(*gpu, NULL);
		uint32_t valid = rig->verx10 == 80 ? BIT(25) : BIT(16);

		rig_start_oa(rig, 5, -1);
		rig_execute(rig, 1);
		rig_write(rig, rig->verx10 >= 120 ? 0xd934 : 0x2754, BIT(31) | BIT(22));
		assert_int_equal(rig_oa_tail(rig), 3 * 256);
		assert_int_equal(streamed(rig, 0)[0], BIT(22) | valid);
		assert_int_equal(streamed(rig, 0)[2], CONTEXT_ID(1));
		assert_int_equal(streamed(rig, 1)[0], BIT(22));
		assert_int_equal(REASON(streamed(rig, 2)), BIT(2));
		rig_free(rig);
	}
}

static void streamed_reports_are_never_1_to_5_clocks_apart(G_GNUC_UNUSED void **state)
{
	struct rig *rig = rig_new("skl", NULL);

	for (uint64_t apart = 1; apart <= 6; apart++) {
		struct intel_counts timer = { .clock = apart * 1000 };
		struct intel_counts next = { .clock = timer.clock + apart, .b[1] = apart };

		intel_oa_latch(rig->gt->oa[0], OA_REASON_TIMER, &timer);
		intel_oa_latch(rig->gt->oa[0], OA_REASON_CONTEXT_SWITCH, &next);
		assert_int_equal(next.clock - timer.clock, apart < 6 ? 0 : apart);
		assert_int_equal(next.b[1], next.clock - timer.clock);
	}
	rig_free(rig);
}

static void gen12_snapshots_count_only_their_context(G_GNUC_UNUSED void **state)
{
	const struct intel_work draw = { .clocks = 5000,
					 .events[INTEL_EVENT_SAMPLES_WRITTEN] = 4000 };
	struct rig *rig = rig_new("tgl", NULL);

	rig_start_oa(rig, 5, -1);
	snapshot(rig, DATA);
	rig_work(rig, &draw);
	emit_snapshot(rig, DATA + 0x800, 7);
	rig_execute(rig, 1);
	snapshot(rig, SECOND_REPORT);

	assert_int_equal(delta(rig, 30), 0);
	assert_between(delta(rig, 3), 1, 5000);
	assert_int_equal(*rig_memory(rig, DATA + 0x800), 7);
	for (unsigned int i = 4; i < 64; i++)
		assert_int_equal(rig_memory(rig, DATA + 0x800)[i], 0);
	rig_free(rig);
}

static void flexible_counters_follow_the_contexts_image(G_GNUC_UNUSED void **state)
{
	const struct intel_work draw = { .clocks = 100,
					 .events[INTEL_EVENT_EU_ACTIVE] = 700,
					 .events[INTEL_EVENT_EU_STALLED] = 50 };
	struct rig *rig = rig_new("skl", NULL);

	rig_memory(rig, IMAGE(0) + 4096)[0x3de + 1] = 0x4005;
	rig_start_oa(rig, 5, -1);
	snapshot(rig, DATA);
	rig_work(rig, &draw);
	rig_execute(rig, 1);
	rig_work(rig, &draw);
	snapshot(rig, SECOND_REPORT);
	assert_int_equal(delta(rig, 4 + 7), 50);
	assert_int_equal(delta(rig, 4 + 8), 700);
	rig_free(rig);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_snapshot_has_its_id_and_its_formats_size),
		cmocka_unit_test(a_snapshot_needs_the_unit_on_and_a_format),
		cmocka_unit_test(samples_land_in_the_documented_dword),
		cmocka_unit_test(busy_counts_loops_but_not_waits_and_wraps_at_40_bits),
		cmocka_unit_test(busy_stops_for_a_context_switch),
		cmocka_unit_test(the_test_logic_gives_its_eight_ratios),
		cmocka_unit_test(any_logic_counts_as_it_would_clock_by_clock),
		cmocka_unit_test(timer_reports_keep_to_their_grid_but_for_a_few),
		cmocka_unit_test(a_full_buffer_overflows_and_then_costs_nothing),
		cmocka_unit_test(an_overflowed_buffer_does_not_seem_empty),
		cmocka_unit_test(a_buffer_that_is_read_wraps),
		cmocka_unit_test(the_latest_report_is_whole_once_the_tail_was_read_twice),
		cmocka_unit_test(gen6_drops_a_snapshot_without_a_flush),
		cmocka_unit_test(gen12_keeps_a_translation_until_it_is_told),
		cmocka_unit_test(switches_and_triggers_write_reports),
		cmocka_unit_test(streamed_reports_are_never_1_to_5_clocks_apart),
		cmocka_unit_test(gen12_snapshots_count_only_their_context),
		cmocka_unit_test(flexible_counters_follow_the_contexts_image),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
