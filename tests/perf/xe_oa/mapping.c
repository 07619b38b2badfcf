/* Mapping a stream's buffer: who may, how, and for how long. */
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "rig.h"

#define CLEARING_PERIOD_NS (250 * GCT_NS_PER_US)
/* At most so many reports stay unread, as the driver cannot tell that they are whole. */
#define HELD_BACK 2

static struct sampling start_easy(struct gct_test *t, const struct gct_oa_unit *unit)
{
	const struct gct_stream_config config = periodic_config(t, unit, EASY_PERIOD_NS);

	return sampling_start(t, &config);
}

static int try_map(const struct gct_stream *stream, size_t size, int protection, int flags)
{
	void *bytes = mmap(NULL, size, protection, flags, stream->fd, 0);

	return bytes == MAP_FAILED ? -errno : munmap(bytes, size);
}

/* The kernel does the access, so that a missing page is an error and not a signal. */
static bool is_readable(const void *address)
{
	int ends[2];

	if (pipe(ends))
		abort();

	const bool readable = write(ends[1], address, 1) == 1;

	close(ends[0]);
	close(ends[1]);
	return readable;
}

GCT_TEST(map_oa_buffer,
	 .describe =
		 "A read-only private mapping shows sound reports as they come, and they are the "
		 "ones that a read then gives.",
	 .needs = NEEDS_XE_STREAMS)
{
	const size_t count = (size_t)2 * SOME_REPORTS;

	for_each_unit (t, unit) {
		struct sampling sampling = start_easy(t, unit);
		const struct mapping *mapping = map_buffer(t, sampling.stream);
		struct gct_capture *read = gct_test_capture(t, sampling.stream);

		/* A report is whole once the next has begun. */
		gct_assert(t, gct_wait_for(slot_time(mapping, count), GCT_PATIENCE_NS),
			   "no reports appear in the mapping");
		copy_slots(mapping, 0, count, sampling.capture);
		expect_sound(t, &sampling);
		expect_fresh(t, &sampling);

		gct_test_read_reports(t, sampling.stream, read, count);
		gct_expect(t,
			   !memcmp(read->reports->data, sampling.capture->reports->data,
				   count * mapping->format->size),
			   "the mapping and the read give different reports");
	}
}

static void expect_zeros(struct gct_test *t, const struct mapping *mapping, const char *when)
{
	for (size_t at = 0; at < mapping->size; at += sizeof(uint64_t))
		if (*(const uint64_t *)(mapping->bytes + at))
			gct_fail(t, "%s, the buffer holds something at byte %zu", when, at);
	gct_count_check(t);
}

GCT_TEST(new_buffer_is_empty,
	 .describe = "A buffer shows nothing of its memory's past, even before the stream has run.",
	 .needs = GCT_NEEDS(&need_buffer_size, &gct_need_stream_access))
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);

	config.buffer_bytes = SMALLEST_BUFFER_BYTES;
	gct_release(t, gct_test_poisoned_bo(t, config.buffer_bytes));
	expect_zeros(t, map_buffer(t, gct_test_open_stream(t, &config)), "before the first enable");
}

/* A report's id and timestamp; or all of it, where those lie elsewhere in each @lap. */
static size_t telltale_bytes(const struct gct_format *format, size_t lap)
{
	if (lap % format->size)
		return format->size;
	return format->header == GCT_HEADER_64 ? 2 * sizeof(uint64_t) : 2 * sizeof(uint32_t);
}

static bool try_clearing(struct gct_test *t, const struct gct_stream_config *config)
{
	struct sampling sampling = sampling_start(t, config);
	struct mapping *mapping = map_buffer(t, sampling.stream);
	const size_t size = config->format->size, slots = buffer_slots(&sampling);
	/* From Xe2, the global unit leaves out the bytes that hold no whole report. */
	const size_t lap = config->unit->type == GCT_OAG ? slots * size : mapping->size;
	bool kept_up = sampling_try_collect(t, &sampling, slots + slots / 2);

	sampling_disable(t, &sampling);
	while (kept_up && gct_stream_read(sampling.stream, slots, sampling.capture) > 0)
		kept_up = !gct_capture_losses(sampling.capture, GCT_LOSS_BUFFER);
	for (size_t i = HELD_BACK; kept_up && i < slots - 1; i++) {
		const size_t at = (sampling.capture->count + i) * size % lap;

		for (size_t byte = at; byte < at + telltale_bytes(config->format, lap); byte++)
			gct_assert_hex(t, mapping->bytes[byte % lap], ==, 0,
				       "byte %zu still holds a %s report that was read", byte % lap,
				       config->format->name);
	}
	gct_release(t, mapping);
	sampling_close(t, &sampling);
	return kept_up;
}

GCT_TEST(read_clears_slots,
	 .describe = "Once the reports are read, the places where later laps will have their "
		     "ids and timestamps are zero, also after one that crossed the buffer's end.",
	 .needs = GCT_NEEDS(&need_buffer_size, &gct_need_stream_access))
{
	for_each_kind_of_unit (t, unit) {
		struct gct_stream_config config = periodic_config(t, unit, CLEARING_PERIOD_NS);

		config.buffer_bytes = SMALLEST_BUFFER_BYTES;
		config.format = most_awkward_format(t, &config);
		repeat_more_slowly(t, config, try_clearing);
	}
}

GCT_TEST(invalid_map_oa_buffer,
	 .describe =
		 "The buffer cannot be mapped writable, executable, shared, or at another size, "
		 "nor be made writable afterwards.",
	 .needs = NEEDS_XE_STREAMS)
{
	const struct gct_stream *stream = start_easy(t, NULL).stream;
	const size_t size = stream->buffer_bytes;
	const struct mapping *mapping = map_buffer(t, stream);

	/* The descriptor is read-only, so the kernel refuses some of these before xe can. */
	gct_expect_cmp(t, try_map(stream, size, PROT_READ | PROT_WRITE, MAP_PRIVATE), <, 0,
		       "the buffer was mapped writable");
	gct_expect_cmp(t, try_map(stream, size, PROT_READ | PROT_EXEC, MAP_PRIVATE), <, 0,
		       "the buffer was mapped executable");
	gct_expect_cmp(t, try_map(stream, size, PROT_READ, MAP_SHARED), <, 0,
		       "the buffer was mapped shared");
	gct_expect_errno(t, try_map(stream, size + 1, PROT_READ, MAP_PRIVATE), -EINVAL,
			 "more than the buffer was mapped");
	gct_expect_errno(t, try_map(stream, size / 2, PROT_READ, MAP_PRIVATE), -EINVAL,
			 "a part of the buffer was mapped");
	gct_expect_errno(
		t, mprotect((void *)mapping->bytes, size, PROT_READ | PROT_WRITE) ? -errno : 0,
		-EACCES, "a mapping was made writable");
}

GCT_TEST(non_privileged_map_oa_buffer,
	 .describe = "A user who holds a stream can map it only while the paranoid sysctl is 0.",
	 .needs = NEEDS_XE_AND_ROOT)
{
	const struct gct_stream *stream = start_easy(t, NULL).stream;
	const size_t size = stream->buffer_bytes;

	for (int paranoid = 0; paranoid <= 1; paranoid++) {
		set_paranoid(t, paranoid);
		gct_test_drop_privilege(t);
		gct_expect_errno(t, try_map(stream, size, PROT_READ, MAP_PRIVATE),
				 paranoid ? -EACCES : 0, "wrong answer while the sysctl is %d",
				 paranoid);
		gct_test_regain_privilege(t);
	}
}

static void expect_not_inherited(struct gct_test *t, const struct mapping *mapping)
{
	const pid_t child = fork();
	int status;

	if (!child)
		_exit(is_readable(mapping->bytes));
	if (child < 0 || waitpid(child, &status, 0) != child || !WIFEXITED(status))
		gct_broken(t, "cannot run a child process");
	gct_expect_cmp(t, WEXITSTATUS(status), ==, 0, "a child inherits the mapping");
	gct_expect(t, is_readable(mapping->bytes), "the parent has lost the mapping");
}

GCT_TEST(privileged_forked_access_vaddr, .describe = "A child does not inherit the mapping.",
	 .needs = NEEDS_XE_STREAMS)
{
	expect_not_inherited(t, map_buffer(t, start_easy(t, NULL).stream));
}

GCT_TEST(non_privileged_access_vaddr,
	 .describe = "An ordinary user's child does not inherit what root has mapped.",
	 .needs = NEEDS_XE_AND_ROOT)
{
	const struct mapping *mapping = map_buffer(t, start_easy(t, NULL).stream);

	gct_test_drop_privilege(t);
	expect_not_inherited(t, mapping);
}

GCT_TEST(closed_fd_and_unmapped_access,
	 .describe = "A mapping keeps its stream and buffer alive after the descriptor is closed. "
		     "Unmapping it ends both.",
	 .needs = NEEDS_XE_STREAMS)
{
	struct sampling sampling = start_easy(t, NULL);
	const struct gct_stream_config config = sampling.stream->config;
	struct mapping *mapping = map_buffer(t, sampling.stream);
	const void *address = mapping->bytes;

	sampling_close(t, &sampling);
	gct_expect_errno(t, try_open(t, &config), -EBUSY,
			 "the stream has ended, and its freed buffer is still mapped");
	gct_expect(t, gct_wait_for(slot_time(mapping, SOME_REPORTS), GCT_PATIENCE_NS),
		   "no reports appear in the mapping");
	gct_release(t, mapping);
	gct_expect(t, !is_readable(address), "the buffer can be read after it was unmapped");
	gct_expect_errno(t, try_open(t, &config), 0, "the unit is still taken");
}
