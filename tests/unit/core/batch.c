#include "offline.h"

#include <errno.h>
#include <string.h>

#include "batch/commands.h"
#include "intel/packets/decode.h"
#include "intel/batch/spin.h"
#include "batch/snapshot.h"

#define SEED 20261225

static void dword_past_its_reservation_is_refused(G_GNUC_UNUSED void **state)
{
	struct bench bench = bench_open("hsw", GCT_BATCH_DWORDS);

	gct_batch_begin(bench.batch, 2);
	gct_batch_dword(bench.batch, 1);
	gct_batch_dword(bench.batch, 2);
	assert_int_equal(bench.batch->error, 0);
	gct_batch_dword(bench.batch, 3);
	gct_batch_end(bench.batch);
	assert_int_equal(bench.batch->used, 2);
	assert_int_equal(gct_batch_submit(bench.batch), -EOVERFLOW);
	bench_close(&bench);
}

static void raw_packets_are_emitted_as_given(G_GNUC_UNUSED void **state)
{
	struct bench bench = bench_open("skl", GCT_BATCH_DWORDS);
	const uint32_t want[] = { 7, 8, bench.target->address + 4, 0 };

	GCT_PACKET(bench.batch, 7, 8);
	gct_batch_begin(bench.batch, 2);
	gct_batch_address(bench.batch, bench.target, 4, GCT_USE_READ);
	gct_batch_end(bench.batch);
	assert_int_equal(bench.batch->used, G_N_ELEMENTS(want));
	assert_memory_equal(bench.batch->dwords, want, sizeof(want));
	bench_close(&bench);
}

static void inner_reservation_must_fit_the_outer(G_GNUC_UNUSED void **state)
{
	struct bench bench = bench_open("hsw", GCT_BATCH_DWORDS);

	gct_batch_begin(bench.batch, gct_snapshot_dwords(bench.dev->gen) - 1);
	gct_batch_snapshot(bench.batch, bench.target, 0, 1);
	gct_batch_end(bench.batch);
	assert_int_equal(bench.batch->error, -EOVERFLOW);
	assert_int_equal(bench.batch->used, 0);
	bench_close(&bench);
}

static void reservation_beyond_the_capacity_is_refused(G_GNUC_UNUSED void **state)
{
	struct bench bench = bench_open("skl", 16);

	gct_batch_noops(bench.batch, 17);
	assert_int_equal(bench.batch->error, -E2BIG);
	bench_close(&bench);
}

static void full_batch_still_ends_on_a_qword(G_GNUC_UNUSED void **state)
{
	/* With the end marker, the first of these fills its page. */
	for (unsigned int capacity = 1022; capacity <= 1024; capacity++) {
		struct bench bench = bench_open("ivb", capacity);

		gct_batch_noops(bench.batch, capacity);
		assert_int_equal(gct_batch_submit(bench.batch), -ENODEV);
		assert_int_equal(bench.batch->dwords[capacity], 0x05000000);
		assert_int_equal(bench.batch->used % 2, 0);
		assert_true(bench.batch->used * sizeof(uint32_t) <= bench.batch->bo->size);
		bench_close(&bench);
	}
}

static void released_loop_jumps_to_the_next_packet(G_GNUC_UNUSED void **state)
{
	struct bench bench = bench_open("tgl", GCT_BATCH_DWORDS);
	struct gct_loop *loop = gct_batch_loop(bench.batch, GCT_LOOP_PREEMPTIBLE);
	const uint32_t *jump = &bench.batch->dwords[bench.batch->used - 3];
	uint64_t base = bench.batch->bo->address;

	assert_int_equal(jump[0], 0x18800101);
	assert_int_equal(bench.batch->dwords[(jump[1] - base) / 4], 0x02800000);
	gct_loop_release(loop);
	gct_loop_release(loop);
	assert_int_equal(jump[1], base + bench.batch->used * sizeof(uint32_t));
	gct_loop_destroy(loop);
	bench_close(&bench);
}

static void compute_spin_ends_without_an_edit_of_the_batch(G_GNUC_UNUSED void **state)
{
	struct bench bench = bench_open_on("bmg", GCT_ENGINE_COMPUTE, GCT_BATCH_DWORDS);
	struct gct_loop *loop = gct_batch_spin(bench.batch, GCT_LOOP_PREEMPTIBLE);
	const size_t bytes = bench.batch->used * sizeof(uint32_t);
	g_autofree uint32_t *before = g_memdup2(bench.batch->dwords, bytes);
	const uint32_t *end = &before[bench.batch->used - 7];
	const struct gct_bo *flags = g_array_index(bench.batch->buffers, struct gct_bo_use, 1).bo;

	assert_int_equal(end[0], 0x1b200002);
	assert_int_equal(flags->memory, GCT_MEMORY_DEVICE);
	assert_true(gct_bo_dword(flags, end[2] - flags->address) > end[1]);
	gct_loop_release(loop);
	gct_loop_release(loop);
	assert_true(gct_bo_dword(flags, end[2] - flags->address) <= end[1]);
	assert_memory_equal(bench.batch->dwords, before, bytes);
	gct_loop_destroy(loop);
	bench_close(&bench);
}

static void emit_any_packet(struct bench *bench, GRand *rand)
{
	uint32_t offset = g_rand_int_range(rand, 0, 32) * GCT_SNAPSHOT_ALIGNMENT;

	switch (g_rand_int_range(rand, 0, 5)) {
	case 0:
		gct_batch_snapshot(bench->batch, bench->target, offset, g_rand_int(rand));
		break;
	case 1:
		gct_batch_timestamp(bench->batch, bench->target, offset);
		break;
	case 2:
		gct_batch_store_qword(bench->batch, bench->target, offset, g_rand_int(rand));
		break;
	case 3:
		gct_batch_load_register(bench->batch, offset, g_rand_int(rand));
		break;
	default:
		gct_batch_store_register(bench->batch, offset, bench->target, offset);
	}
}

static void headers_give_the_lengths_emitted(G_GNUC_UNUSED void **state)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(SEED);
	size_t count;
	const struct gct_platform *platforms = gct_platforms(&count);

	for (size_t i = 0; i < count; i++) {
		struct bench bench = bench_open(platforms[i].name, GCT_BATCH_DWORDS);

		for (unsigned int at = 0; at < GCT_BATCH_DWORDS / 8;) {
			emit_any_packet(&bench, rand);
			assert_int_equal(bench.batch->error, 0);
			while (at < bench.batch->used) {
				unsigned int length =
					gct_packet_dwords(bench.dev->gen, bench.batch->dwords[at]);

				assert_true(length > 1);
				at += length;
			}
			assert_int_equal(at, bench.batch->used);
		}
		bench_close(&bench);
	}
}

static void decoder_names_packets_and_survives_a_cut(G_GNUC_UNUSED void **state)
{
	static const uint32_t dwords[] = { 0, 0, 0x13000041, 0x40, 7, 0x7a001002, 0 };
	g_autoptr(GString) text = g_string_new(NULL);

	gct_batch_decode(gct_platform_by_name("ilk")->gen, dwords, G_N_ELEMENTS(dwords), text);
	assert_string_equal(text->str, "00000  MI_NOOP                x 2\n"
				       "00008  MI_REPORT_PERF_COUNT   13000041 00000040 00000007\n"
				       "         Counter Set: 1\n"
				       "         Memory Address: 0x40\n"
				       "         Report ID: 7\n"
				       "00014  PIPE_CONTROL           7a001002 00000000 (cut off)\n"
				       "         Write Cache Flush: 1\n");
}

static void live_buffers_never_overlap(G_GNUC_UNUSED void **state)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(SEED);
	GCT_AUTO(gct_device) *dev = gct_device_offline(gct_platform_by_name("dg2"));
	struct gct_bo *live[8] = { 0 };

	/* Twice round the address space, past a buffer that stays. */
	for (int round = 0; round < 5000; round++) {
		struct gct_bo **slot =
			&live[round ? g_rand_int_range(rand, 1, G_N_ELEMENTS(live)) : 0];

		gct_bo_unref(*slot);
		assert_int_equal(gct_bo_create(dev, g_rand_int_range(rand, 1, 70000), slot), 0);

		uint64_t start = (*slot)->address, end = start + (*slot)->size;

		assert_true(end >= 1 && end <= UINT32_MAX);
		for (struct gct_bo **other = live; other < live + G_N_ELEMENTS(live); other++)
			if (*other && other != slot)
				assert_true(end <= (*other)->address ||
					    start >= (*other)->address + (*other)->size);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(live); i++)
		gct_bo_unref(live[i]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(dword_past_its_reservation_is_refused),
		cmocka_unit_test(raw_packets_are_emitted_as_given),
		cmocka_unit_test(inner_reservation_must_fit_the_outer),
		cmocka_unit_test(reservation_beyond_the_capacity_is_refused),
		cmocka_unit_test(full_batch_still_ends_on_a_qword),
		cmocka_unit_test(released_loop_jumps_to_the_next_packet),
		cmocka_unit_test(compute_spin_ends_without_an_edit_of_the_batch),
		cmocka_unit_test(headers_give_the_lengths_emitted),
		cmocka_unit_test(decoder_names_packets_and_survives_a_cut),
		cmocka_unit_test(live_buffers_never_overlap),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
