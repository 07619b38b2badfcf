/* Snapshots against dwords that are written out here, and not taken from the generation table. */
#include "offline.h"

#include <errno.h>

#include "batch/snapshot.h"

#define ID 0x51ab0001
#define OFFSET 0x140

#define ASSERT_EMITTED(batch, ...)                                          \
	do {                                                                \
		const uint32_t want_[] = { __VA_ARGS__ };                   \
		assert_int_equal((batch)->error, 0);                        \
		assert_int_equal((batch)->used, G_N_ELEMENTS(want_));       \
		assert_memory_equal((batch)->dwords, want_, sizeof(want_)); \
	} while (0)

static struct bench snapshot_on(const char *platform)
{
	struct bench bench = bench_open(platform, GCT_BATCH_DWORDS);

	gct_batch_snapshot(bench.batch, bench.target, OFFSET, ID);
	return bench;
}

static unsigned int use_of_target(const struct bench *bench)
{
	for (unsigned int i = 0; i < bench->batch->buffers->len; i++) {
		struct gct_bo_use use = g_array_index(bench->batch->buffers, struct gct_bo_use, i);

		if (use.bo == bench->target)
			return use.use;
	}
	return 0;
}

static void gen5_writes_two_halves(G_GNUC_UNUSED void **state)
{
	struct bench bench = snapshot_on("ilk");

#define FLUSH5 0x7a001002, 0, 0, 0
	ASSERT_EMITTED(bench.batch, FLUSH5, 0x13000001, OFFSET, ID, 0x13000041, OFFSET + 64, ID,
		       FLUSH5);
	bench_close(&bench);
}

static void gen6_writes_through_the_ggtt(G_GNUC_UNUSED void **state)
{
	struct bench bench = snapshot_on("snb");

#define STALL6 0x7a000003, 0x00100002, 0, 0, 0
#define WRITE6 0x7a000003, 0x00004000, 4, 0, 0
#define FLUSH7 0x7a000003, 0x00101c11, 0, 0, 0
	ASSERT_EMITTED(bench.batch, STALL6, WRITE6, FLUSH7, 0x14000001, OFFSET | 1, ID, STALL6,
		       WRITE6, FLUSH7);
	assert_int_equal(use_of_target(&bench), GCT_USE_WRITE | GCT_USE_GGTT);
	bench_close(&bench);
}

static void gen7_writes_through_the_ppgtt(G_GNUC_UNUSED void **state)
{
	static const char *const platforms[] = { "ivb", "byt", "hsw" };

	for (size_t i = 0; i < G_N_ELEMENTS(platforms); i++) {
		struct bench bench = snapshot_on(platforms[i]);

		ASSERT_EMITTED(bench.batch, FLUSH7, 0x14000001, OFFSET, ID, FLUSH7);
		assert_int_equal(use_of_target(&bench), GCT_USE_WRITE);
		bench_close(&bench);
	}
}

static void gen8_has_long_addresses(G_GNUC_UNUSED void **state)
{
	struct bench bench = snapshot_on("bdw");

#define FLUSH8 0x7a000004, 0x00101021, 0, 0, 0, 0
	assert_int_not_equal(bench.target->address, 0);
	ASSERT_EMITTED(bench.batch, FLUSH8, 0x14000002, bench.target->address + OFFSET, 0, ID,
		       FLUSH8);
	bench_close(&bench);
}

static void reservation_is_exact_everywhere(G_GNUC_UNUSED void **state)
{
	size_t count;
	const struct gct_platform *platforms = gct_platforms(&count);

	for (size_t i = 0; i < count; i++) {
		struct bench bench = snapshot_on(platforms[i].name);

		assert_int_equal(bench.batch->error, 0);
		assert_int_equal(bench.batch->used, gct_snapshot_dwords(platforms[i].gen));
		bench_close(&bench);
	}
}

static void bad_offsets_are_refused(G_GNUC_UNUSED void **state)
{
	static const uint32_t offsets[] = { 1, 4, 32, 96, GCT_PAGE_SIZE };

	for (size_t i = 0; i < G_N_ELEMENTS(offsets); i++) {
		struct bench bench = bench_open("hsw", GCT_BATCH_DWORDS);

		gct_batch_snapshot(bench.batch, bench.target, offsets[i], ID);
		assert_int_equal(gct_batch_submit(bench.batch), -EINVAL);
		bench_close(&bench);
	}
}

static void snapshot_that_does_not_fit_emits_nothing(G_GNUC_UNUSED void **state)
{
	enum {
		GEN6_DWORDS = 33
	};

	for (unsigned int room = GEN6_DWORDS - 2; room <= GEN6_DWORDS; room++) {
		struct bench bench = bench_open("snb", GEN6_DWORDS + room);

		gct_batch_snapshot(bench.batch, bench.target, 0, ID);
		gct_batch_snapshot(bench.batch, bench.target, OFFSET, ID);
		/* The first batch goes out whole, which this device refuses. */
		assert_int_equal(bench.batch->submissions, room < GEN6_DWORDS);
		assert_int_equal(bench.batch->used,
				 room < GEN6_DWORDS ? GEN6_DWORDS + 1 : 2 * GEN6_DWORDS);
		bench_close(&bench);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(gen5_writes_two_halves),
		cmocka_unit_test(gen6_writes_through_the_ggtt),
		cmocka_unit_test(gen7_writes_through_the_ppgtt),
		cmocka_unit_test(gen8_has_long_addresses),
		cmocka_unit_test(reservation_is_exact_everywhere),
		cmocka_unit_test(bad_offsets_are_refused),
		cmocka_unit_test(snapshot_that_does_not_fit_emits_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
