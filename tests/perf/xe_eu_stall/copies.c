/* How a read copies records out of the cores' buffers: across their ends, and to bad memory. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/stalls.h"
#include "common/streams.h"

#define RUNS_AT_ONCE 8
#define LONGEST_READ 4096 /* In records: half of a core's buffer. */
#define FILLER 0xa5

/* Each pointer has a bit that tells odd laps from even ones, so it takes two to wrap. */
#define LAPS 2.25
#define LAPPING_NS (40 * GCT_NS_PER_S)

static int read_into(const struct gct_stall_stream *stream, void *room, size_t bytes)
{
	const ssize_t got = read(stream->fd, room, bytes);

	return got < 0 ? -errno : (int)got;
}

GCT_TEST(faulting_read,
	 .describe = "A read into memory that is not there gives EFAULT, and loses no record.",
	 .needs = NEEDS_STALL_DATA)
{
	struct gct_stall_stream *stream = start_stalls(t, (struct gct_stall_config){ 0 });
	const struct stall_work work = stall_work(t, GCT_DO_GLOBAL_READ, 0);
	uint8_t *cliff = map_cliff(t, GCT_STALL_RECORD_BYTES);

	run_stall_work(t, &work, 1);
	await_stalls(t, stream);
	gct_expect_errno(t, read_into(stream, cliff, GCT_PAGE_SIZE), -EFAULT, "the page is closed");
	gct_expect_errno(t, read_into(stream, cliff - 1, GCT_STALL_RECORD_BYTES), -EFAULT,
			 "only the first byte of the room is there");
	gct_expect_cmp(t, read_into(stream, cliff - GCT_STALL_RECORD_BYTES, GCT_STALL_RECORD_BYTES),
		       ==, GCT_STALL_RECORD_BYTES, "the records are gone after reads that failed");
}

/* Return: how many records there were. */
static size_t drain_in_pieces(struct gct_test *t, const struct gct_stall_stream *stream,
			      const struct stall_work *work, uint8_t *room)
{
	g_autoptr(GArray) records = g_array_new(false, false, sizeof(struct gct_stall_record));

	for (;;) {
		const size_t bytes = (size_t)g_rand_int_range(t->rand, 1, LONGEST_READ + 1) *
				     GCT_STALL_RECORD_BYTES;

		memset(room, FILLER, bytes + 1);

		const int got = read_into(stream, room, bytes);

		if (got == -EAGAIN)
			break;
		gct_assert_errno(t, got, 0, "a reader that keeps up is refused");
		gct_assert(t, got % GCT_STALL_RECORD_BYTES == 0 && room[got] == FILLER,
			   "a read of %d bytes has written more, or a part of a record", got);
		for (int at = 0; at < got; at += GCT_STALL_RECORD_BYTES) {
			const struct gct_stall_record record = gct_stall_decode(t->gen, room + at);

			g_array_append_val(records, record);
		}
		gct_assert_cmp(t, records->len, <=, stall_capacity(t),
			       "more records come than the buffers hold");
	}
	gct_release(t, profile_of(t, work, records));
	return records->len;
}

/* Two kernels take turns, so that a record of an earlier lap does not pass for a new one. */
GCT_TEST(buffer_laps,
	 .describe = "Twice round the cores' buffers, reads of any size give whole records of the "
		     "latest work, each once, and none is dropped.",
	 .needs = NEEDS_STALL_DATA, .tags = GCT_SLOW)
{
	const struct stall_work works[] = { stall_work(t, GCT_DO_BARRIER, 0),
					    stall_work(t, GCT_DO_BARRIER, GCT_PAGE_SIZE) };
	const uint64_t until_ns = gct_now_ns() + LAPPING_NS * (t->long_mode ? 30 : 1);
	struct gct_stall_stream *stream = start_stalls(t, (struct gct_stall_config){ 0 });
	uint8_t *room = g_malloc((size_t)LONGEST_READ * GCT_STALL_RECORD_BYTES + 1);

	gct_defer(t, g_free, room);
	for (size_t records = 0; (double)records < LAPS * (double)stall_capacity(t);) {
		const struct stall_work *work = &works[g_rand_boolean(t->rand)];

		gct_require(t, gct_now_ns() < until_ns,
			    "this GPU writes too few records to go round in time; try --long");
		run_stall_work(t, work, RUNS_AT_ONCE);
		await_stalls(t, stream);
		/* Only a new look makes it readable after a read, and that look finds all the rest.
		 */
		gct_assert_cmp(t, read_into(stream, room, GCT_STALL_RECORD_BYTES), ==,
			       GCT_STALL_RECORD_BYTES, "a readable stream gives no record");
		await_stalls(t, stream);
		records += 1 + drain_in_pieces(t, stream, work, room);
	}
}
