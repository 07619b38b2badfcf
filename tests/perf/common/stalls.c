#include "common/stalls.h"

#include "fixture/workload.h"
#include "intel/batch/resubmit.h"

#define GROUPS 64
#define ENOUGH_SAMPLES 1000 /* Chance moves their number by 3 % or so. */
#define MOST_RUNS_AT_ONCE 32 /* Too few to fill a buffer. */
#define READ_BYTES (1 << 20)

/* The driver's look may come late, but not several times in a row. */
#define QUIET_SPELLS 3

const struct stall_cause stall_causes[STALL_CAUSES] = {
	{ "arithmetic", GCT_DO_FP32, GCT_STALL_DISTANCE },
	{ "loads", GCT_DO_GLOBAL_READ, GCT_STALL_TOKEN },
	{ "barriers", GCT_DO_BARRIER, GCT_STALL_SYNC },
};

GCT_DEFINE_NEED(need_stalls, "EU stall sampling, the privilege for it, and no stream in use",
		&gct_need_xe)
{
	struct gct_stall_facts *facts = g_new(struct gct_stall_facts, 1);
	GCT_AUTO(gct_stall_stream) *stream = NULL;
	int error = gct_stall_query(t->dev, facts);

	gct_defer(t, g_free, facts);
	gct_require(
		t, error != -ENODEV,
		"xe samples no EU stalls on %s; that takes Xe2 or Ponte Vecchio, and Linux 6.15",
		t->dev->facts.platform->title);
	gct_must(t, error, "query EU stall sampling");
	gct_keep(t, &need_stalls, facts);

	error = gct_stall_open(t->dev, &(const struct gct_stall_config){ stall_gt(t) }, &stream);
	gct_require_fit(t, error != -EACCES, "run as root",
			"observation_paranoid keeps this user from sampling EU stalls");
	gct_require_fit(t, error != -EBUSY, "close the other profiler",
			"another program samples EU stalls");
	gct_must(t, error, "open an EU stall stream");
}

GCT_DEFINE_NEED(need_stall_data, "kernels to sample, and no other GPU client", &need_stalls)
{
	gct_require(t, gct_can_exercise(t->gen), "gct runs no kernel on %s",
		    t->dev->facts.platform->title);
	gct_meet(t, &gct_need_sole_client);
}

const struct gct_stall_facts *stall_facts(struct gct_test *t)
{
	return gct_kept(t, &need_stalls);
}

static const struct gct_engine *eu_engine(struct gct_test *t)
{
	return gct_device_engine(t->dev, GCT_ENGINE_RENDER) ?:
							      gct_test_engine(t, GCT_ENGINE_COMPUTE);
}

unsigned int stall_gt(struct gct_test *t)
{
	return eu_engine(t)->gt;
}

uint64_t stall_capacity(struct gct_test *t)
{
	return stall_facts(t)->core_buffer_bytes / GCT_STALL_RECORD_BYTES *
	       gct_topology_subslices(&t->dev->facts.topology);
}

struct gct_stall_stream *open_stalls(struct gct_test *t, struct gct_stall_config config)
{
	struct gct_stall_stream *stream;

	config.gt = stall_gt(t);
	config.rate = config.rate ?: stall_facts(t)->rates[0];
	gct_must(t, gct_stall_open(t->dev, &config, &stream), "open an EU stall stream");
	gct_defer(t, (GDestroyNotify)gct_stall_close, stream);
	return stream;
}

void enable_stalls(struct gct_test *t, struct gct_stall_stream *stream, bool enabled)
{
	gct_must(t, gct_stall_enable(stream, enabled), "%s the EU stall stream",
		 enabled ? "enable" : "disable");
}

struct gct_stall_stream *start_stalls(struct gct_test *t, struct gct_stall_config config)
{
	struct gct_stall_stream *stream = open_stalls(t, config);

	enable_stalls(t, stream, true);
	return stream;
}

GArray *stall_records(struct gct_test *t)
{
	GArray *records = g_array_new(false, false, sizeof(struct gct_stall_record));

	gct_defer(t, (GDestroyNotify)g_array_unref, records);
	return records;
}

void drain_stalls(struct gct_test *t, struct gct_stall_stream *stream, GArray *records)
{
	for (int quiet = 0; quiet < QUIET_SPELLS;) {
		const int waited = gct_stall_wait(stream, STALL_QUIET_NS);
		/* Also after a quiet spell, as a read waits for a look that is under way. */
		const int result = gct_stall_read(stream, READ_BYTES, records);

		if (result < 0 && result != -EAGAIN)
			gct_fail(t, "reading EU stall records gives: %s", g_strerror(-result));
		quiet = result > 0 ? 0 : quiet + (waited != -EINTR);
	}
}

void await_stalls(struct gct_test *t, struct gct_stall_stream *stream)
{
	gct_assert_errno(t, gct_stall_wait(stream, GCT_PATIENCE_NS), 0,
			 "a kernel has run, and the EU stall stream does not become readable");
}

struct stall_work stall_work(struct gct_test *t, enum gct_operation operation, uint32_t gap)
{
	const struct gct_dispatch dispatch = { GROUPS, GCT_MAX_GROUP_THREADS };
	const struct gct_exercise exercise = { operation, GCT_MAX_REPEATS };
	struct stall_work work = { gct_test_batch_in(t, gct_test_context(t, eu_engine(t))),
				   { gap, .loads_uncached = true } };

	gct_batch_placed_exercise(work.batch,
				  gct_test_bo(t, GROUPS * sizeof(struct gct_group_lines)),
				  &dispatch, &exercise, &work.place);
	gct_must(t, work.batch->error, "build the dispatch");
	return work;
}

void run_stall_work(struct gct_test *t, const struct stall_work *work, unsigned int times)
{
	for (unsigned int i = 0; i < times; i++)
		gct_must(t,
			 work->batch->submitted ? gct_batch_resubmit(work->batch) :
						  gct_batch_submit(work->batch),
			 "submit the dispatch");
	gct_test_wait(t, work->batch);
}

/* No source says whether a record's address includes the instruction base address. */
struct profile *profile_of(struct gct_test *t, const struct stall_work *work, const GArray *records)
{
	const struct gct_kernel_place *place = &work->place;
	const uint64_t mask = gct_stall_address_mask(t->gen);
	const uint64_t bytes = (uint64_t)place->kernel.count * GCT_INSTRUCTION_BYTES;
	const struct gct_stall_record *first = (const void *)records->data;
	struct profile *profile = g_new0(struct profile, 1);

	gct_defer(t, g_free, profile);
	gct_assert_cmp(t, records->len, >, 0, "a kernel has run, and left no record");
	profile->counts_from_base = first->address - place->offset < bytes;

	const uint64_t start = place->offset + (profile->counts_from_base ? 0 : place->base);

	for (const struct gct_stall_record *record = first; record < first + records->len;
	     record++) {
		const uint64_t offset = (record->address - start) & mask;

		if (offset >= bytes || offset % GCT_INSTRUCTION_BYTES)
			gct_fail(t,
				 "record %td of %u has the address %#" PRIx64
				 ", which is none of the %u instructions at %#x behind the base "
				 "%#" PRIx64,
				 record - first, records->len, record->address, place->kernel.count,
				 place->offset, place->base);
		for (unsigned int reason = 0; reason < GCT_STALL_REASONS; reason++) {
			profile->at[offset / GCT_INSTRUCTION_BYTES][reason] +=
				record->counts[reason];
			profile->by_reason[reason] += record->counts[reason];
			profile->all += record->counts[reason];
		}
	}
	gct_assert_cmp(t, profile->all, >, 0, "%u records count no sample", records->len);
	return profile;
}

struct profile *sample_work(struct gct_test *t, struct gct_stall_stream *stream,
			    const struct stall_work *work)
{
	const uint64_t until_ns = gct_now_ns() + GCT_PATIENCE_NS;
	GArray *records = stall_records(t);
	struct profile *profile;
	unsigned int runs = 0, more = 1;

	do {
		run_stall_work(t, work, more);
		runs += more;
		if (!records->len)
			await_stalls(t, stream);
		drain_stalls(t, stream, records);
		profile = profile_of(t, work, records);
		more = MIN((uint64_t)runs * ENOUGH_SAMPLES / profile->all, MOST_RUNS_AT_ONCE);
	} while (profile->all < ENOUGH_SAMPLES && gct_now_ns() < until_ns);
	gct_debug(t, "%u runs gave %" PRIu64 " samples in %u records", runs, profile->all,
		  records->len);
	profile->runs = runs;
	return profile;
}
