/* Contexts, preemption, resets and power. */
#include "rig.h"

static uint64_t status_entry(struct rig *rig, unsigned int index)
{
	return intel_qword(rig_memory(rig, STATUS_PAGE + 0x40 + 8 * index));
}

static void registers_belong_to_their_context(G_GNUC_UNUSED void **state)
{
	for (const char *const *gpu = FROM_GEN8; *gpu; gpu++) {
		struct rig *rig = rig_new(*gpu, NULL);

		EMIT(rig, MI_LRI, GPR(15), 42);
		rig_execute(rig, 0);
		emit_store_register(rig, GPR(15), DATA);
		rig_execute(rig, 1);
		emit_store_register(rig, GPR(15), DATA + 4);
		rig_execute(rig, 0);
		assert_int_equal(rig_memory(rig, DATA)[0], 0);
		assert_int_equal(rig_memory(rig, DATA)[1], 42);
		rig_free(rig);
	}
}

static void statistics_belong_to_their_context(G_GNUC_UNUSED void **state)
{
	const struct intel_work draw = { .clocks = 100, .statistics[INTEL_STAT_IA_VERTICES] = 3 };
	struct rig *rig = rig_new("ivb", NULL);

	rig_execute(rig, 0);
	rig_work(rig, &draw);
	rig_execute(rig, 1);
	assert_int_equal(rig_read(rig, 0x2310), 0);
	rig_execute(rig, 0);
	assert_int_equal(rig_read(rig, 0x2310), 3);
	rig_free(rig);
}

/* Starts a loop in context 0 and an empty batch in context 1; returns whether the latter ran. */
static bool overtakes(struct rig *rig, bool preemptible)
{
	uint32_t *target = emit_loop(rig, BATCH(0), preemptible);
	uint32_t first, second;
	bool overtook;

	EMIT(rig, MI_END);
	*rig_memory(rig, BATCH(1)) = MI_END;
	first = rig_submit(rig, 0, BATCH(0));
	rig_run(rig, MS);
	second = rig_submit(rig, 1, BATCH(1));
	rig_run(rig, MS);
	overtook = rig_done(rig, 1, second);

	/* A preempted context goes on inside its batch. */
	if (overtook)
		rig_submit(rig, 0, BATCH(1));
	rig_run(rig, MS);
	assert_false(rig_done(rig, 0, first));
	*target = loop_exit(BATCH(0));
	rig_run(rig, MS);
	assert_true(rig_done(rig, 0, first));
	assert_true(rig_done(rig, 1, second));
	return overtook;
}

static void preemption_needs_an_arbitration_point(G_GNUC_UNUSED void **state)
{
	for (const char *const *gpu = FROM_GEN8; *gpu; gpu++) {
		struct rig *rig = rig_new(*gpu, NULL);

		assert_true(overtakes(rig, true));
		assert_false(overtakes(rig, false));
		rig->hold_preemption = true;
		assert_false(overtakes(rig, true));
		rig_free(rig);
	}
}

static void the_status_buffer_tells_each_switch(G_GNUC_UNUSED void **state)
{
	static const struct {
		const char *gpu;
		uint32_t index_offset;
		uint64_t entries[4]; /* Start, lite restore, preemption, completion. */
	} cases[] = {
		{ "skl", 0x7c, { 0x1, 0x2000008002, 0x2000000002, 0x4000000018 } },
		{ "icl", 0xbc, { 0x1, 0x2000008002, 0x2000000002, 0x4000000018 } },
		{ "tgl",
		  0xbc,
		  { 0x3ff800000008001, 0x800000008001, 0x800000010001, 0x1000003ff8000 } },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct rig *rig = rig_new(cases[i].gpu, NULL);

		emit_loop(rig, BATCH(1), true);
		*rig_memory(rig, BATCH(2)) = MI_END;
		for (unsigned int step = 0; step < 3; step++) {
			rig_submit(rig, step / 2, step ? BATCH(2) : BATCH(0));
			rig_run(rig, MS);
		}
		assert_int_equal(*rig_memory(rig, STATUS_PAGE + cases[i].index_offset), 3);
		for (unsigned int n = 0; n < 4; n++)
			assert_int_equal(status_entry(rig, n), cases[i].entries[n]);
		rig_free(rig);
	}
}

static void a_reset_ends_a_loop(G_GNUC_UNUSED void **state)
{
	for (const char *const *gpu = all_gpus; *gpu; gpu++) {
		struct rig *rig = rig_new(*gpu, NULL);

		emit_loop(rig, BATCH(0), false);
		rig_submit(rig, 0, BATCH(0));
		rig_run(rig, MS);
		assert_false(rig_read(rig, RCS + 0x9c) & BIT(9));
		rig_reset(rig);
		rig_run(rig, MS);
		assert_true(rig_read(rig, RCS + 0x9c) & BIT(9));
		rig_execute(rig, 0);
		rig_free(rig);
	}
}

static void rc6_needs_idle_engines_and_no_forcewake(G_GNUC_UNUSED void **state)
{
	struct rig *rig = rig_new("hsw", NULL);

	rig_write(rig, 0xa090, BIT(18));
	rig_run(rig, 1280 * US);
	assert_int_equal(rig_read(rig, 0x138108), 1000);

	rig_write(rig, 0xa188, 0x10001);
	assert_int_equal(rig_read(rig, 0x130044), 1);
	rig_run(rig, 10 * MS);
	emit_loop(rig, BATCH(0), false);
	rig_submit(rig, 0, BATCH(0));
	rig_run(rig, MS);
	rig_write(rig, 0xa188, 0x10000);
	rig_run(rig, 10 * MS);
	assert_int_equal(rig_read(rig, 0x138108), 1000);
	rig_free(rig);
}

static void the_timestamp_wraps_soon_after_its_first_use(G_GNUC_UNUSED void **state)
{
	for (const char *const *gpu = FROM_GEN6; *gpu; gpu++) {
		struct rig *rig = rig_new(*gpu, NULL);

		rig_run(rig, 60000 * MS);
		assert_int_equal(rig_read(rig, RCS + 0x35c), 0);
		rig_run(rig, 9000 * MS);
		assert_int_equal(rig_read(rig, RCS + 0x35c), 1);
		rig_free(rig);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(registers_belong_to_their_context),
		cmocka_unit_test(statistics_belong_to_their_context),
		cmocka_unit_test(preemption_needs_an_arbitration_point),
		cmocka_unit_test(the_status_buffer_tells_each_switch),
		cmocka_unit_test(a_reset_ends_a_loop),
		cmocka_unit_test(rc6_needs_idle_engines_and_no_forcewake),
		cmocka_unit_test(the_timestamp_wraps_soon_after_its_first_use),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
