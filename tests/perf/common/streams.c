#include "common/streams.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "device/undo.h"
#include "harness/internal.h"

#define MAX_SLOWDOWNS 7
#define QUICK_BUFFER_BYTES (4u << 20)
#define PERF_EVENT_PARANOID "/proc/sys/kernel/perf_event_paranoid"

bool stands_for_its_kind(struct gct_test *t, const struct gct_oa_unit *unit)
{
	if (t->long_mode || gct_options.dynamic_subtests)
		return true;
	for (const struct gct_oa_unit *earlier = first_unit(t); earlier < unit; earlier++)
		if (earlier->type == unit->type && earlier->gt == unit->gt)
			return false;
	return true;
}

struct gct_stream_config context_config(struct gct_test *t)
{
	return gct_test_snapshot_config(t, gct_test_context(t, first_unit(t)->engine),
					gct_test_usual_set(t));
}

/* Haswell stops the counters for other contexts; gen12 has a second set for each context. */
bool counts_one_context(struct gct_test *t, const struct gct_stream_config *config)
{
	return config->format->header == GCT_HEADER_HASWELL ||
	       (t->gen->query_needs_context && !config->sample);
}

struct gct_stream_config quick_config(struct gct_test *t, const struct gct_oa_unit *unit,
				      uint64_t period_ns)
{
	struct gct_stream_config config = periodic_config(t, unit, period_ns);

	if (!t->long_mode && unit != first_unit(t) &&
	    gct_stream_has(t->dev, GCT_STREAM_BUFFER_SIZE))
		config.buffer_bytes = QUICK_BUFFER_BYTES;
	return config;
}

const struct gct_format *most_awkward_format(struct gct_test *t,
					     const struct gct_stream_config *config)
{
	for (const struct gct_format *const *format = gct_formats(); *format; format++)
		if (gct_oa_unit_has_format(t->dev, config->unit, *format) &&
		    gct_stream_traits(t->dev)->buffer_bytes % (*format)->size)
			return *format;
	return config->format;
}

int try_open(struct gct_test *t, const struct gct_stream_config *config)
{
	GCT_AUTO(gct_stream) *stream = NULL;

	return gct_stream_open(t->dev, config, &stream);
}

static void apply_undo(void *undo)
{
	gct_undo_apply(undo);
}

struct gct_config *scratch_config(struct gct_test *t, const struct gct_metric_set *set)
{
	g_autofree char *uuid = g_uuid_string_random();
	struct gct_config *config = set ? gct_config_from_set(set) : gct_config_new(uuid);
	struct gct_undo *undo;

	g_strlcpy(config->uuid, uuid, sizeof(config->uuid));
	gct_defer(t, (GDestroyNotify)gct_config_free, config);
	gct_must(t, gct_undo_config(&t->dev->gpu, uuid, &undo), "record the config %s", uuid);
	gct_defer(t, apply_undo, undo);
	return config;
}

static size_t count_writes(const struct gct_config *config)
{
	size_t count = 0;

	for (int kind = 0; kind < GCT_REGISTER_KINDS; kind++)
		count += config->lists[kind]->len;
	return count;
}

void pad_config(struct gct_config *config, enum gct_register_kind kind,
		const struct gct_register_list *list, size_t writes)
{
	for (size_t i = 0; count_writes(config) < writes; i++)
		g_array_prepend_val(config->lists[kind],
				    list->writes[list->count - 1 - i % list->count]);
}

int64_t try_add(struct gct_test *t, const struct gct_config *config)
{
	uint64_t id;
	int error = gct_config_add(t->dev, config, &id);

	return error ? error : (int64_t)id;
}

void repeat_more_slowly(struct gct_test *t, struct gct_stream_config config,
			bool (*attempt)(struct gct_test *t, const struct gct_stream_config *config))
{
	for (int slowdowns = 0; !attempt(t, &config); slowdowns++, config.exponent++)
		if (slowdowns == MAX_SLOWDOWNS)
			gct_broken(t, "the reader cannot keep up even with exponent %u",
				   config.exponent);
}

size_t count_switches(struct gct_test *t, const struct gct_capture *capture, struct span span)
{
	size_t count = 0;

	for (size_t i = 0; i < capture->count; i++)
		count += is_within(time_of(capture, i), span) &&
			 has_reason(t, capture, i, GCT_REASON_CONTEXT_SWITCH);
	return count;
}

size_t expect_one_context(struct gct_test *t, const struct gct_capture *capture, struct span span)
{
	const struct gct_id_rules *rules = gct_id_rules(t->gen);
	uint32_t first_id = GCT_NO_CONTEXT;
	size_t count = 0;

	for (size_t i = 0; i < capture->count; i++) {
		const void *report = gct_capture_report(capture, i);
		const uint32_t id = gct_report_context(capture->format, report);

		if (!is_within(time_of(capture, i), span) ||
		    !has_reason(t, capture, i, GCT_REASON_TIMER))
			continue;
		first_id = count++ ? first_id : id;
		gct_assert(t,
			   rules->valid_only_at_switch || gct_report_context_valid(t->gen, report),
			   "report %zu says that no context ran, while one held the engine", i);
		gct_assert_hex(t, id, !=, GCT_NO_CONTEXT,
			       "report %zu has lost the id of the context that held the engine", i);
		gct_assert_hex(
			t, id, ==, first_id,
			"report %zu changes the context id while one context held the engine", i);
	}
	return count;
}

static struct span spin(struct gct_test *t, struct gct_context *context, enum gct_loop_mode mode,
			uint64_t ns)
{
	struct gct_batch *batch = gct_test_batch_in(t, context);
	struct gct_loop *loop = gct_test_spin(t, batch, mode);
	const struct gct_oa_unit *unit = gct_oa_unit_of(t->dev, context->engine) ?: first_unit(t);
	struct span span = { .begin = unit_now_at_latest(t, unit) };

	gct_test_let_gpu_time_pass(t, ns);
	while ((int32_t)((span.end = unit_now(t, unit)) - span.begin) < 0)
		gct_test_let_gpu_time_pass(t, ns);
	gct_release(t, loop);
	gct_test_wait(t, batch);
	gct_release(t, batch);
	return span;
}

struct span keep_busy(struct gct_test *t, const struct gct_engine *engine, uint64_t ns)
{
	struct gct_context *context = gct_test_context(t, engine);
	const struct span span = spin(t, context, GCT_LOOP_PREEMPTIBLE, ns);

	gct_release(t, context);
	return span;
}

/* Otherwise a stall of the test on a loaded machine would be taken for a hung batch. */
void suspend_preempt_timeout(struct gct_test *t, const struct gct_engine *engine)
{
	gct_test_set_preempt_timeout(t, engine, 0);
}

struct span hold_engine(struct gct_test *t, struct gct_context *context, uint64_t ns)
{
	return spin(t, context, GCT_LOOP_HOLD_ENGINE, ns);
}

void expect_batch_runs(struct gct_test *t, struct gct_context *context, const char *when)
{
	struct gct_batch *batch = gct_test_batch_in(t, context);
	struct gct_bo *target = gct_test_poisoned_bo(t, sizeof(uint64_t));
	const uint64_t value = g_rand_int(t->rand);

	gct_batch_store_qword(batch, target, 0, value);
	gct_test_submit_and_wait(t, batch);
	gct_expect_hex(t, gct_bo_qword(target, 0), ==, value, "a batch did not run %s", when);
	gct_release(t, target);
	gct_release(t, batch);
}

static void ignore_signal(G_GNUC_UNUSED int number)
{
}

void interrupt_after(struct gct_test *t, uint64_t ns)
{
	const struct sigaction without_restart = { .sa_handler = ignore_signal };
	const struct timeval interval = { ns / GCT_NS_PER_S, ns % GCT_NS_PER_S / GCT_NS_PER_US };

	if (sigaction(SIGALRM, &without_restart, NULL) ||
	    setitimer(ITIMER_REAL, &(const struct itimerval){ interval, interval }, NULL))
		gct_broken(t, "cannot set a timer: %s", g_strerror(errno));
}

void set_paranoid(struct gct_test *t, bool paranoid)
{
	g_autofree char *level = gct_read_text(PERF_EVENT_PARANOID);

	gct_test_set_number(t, gct_stream_traits(t->dev)->paranoid_path, paranoid);
	/* Newer xe also lets in whoever may count the events of a whole CPU: perf_allow_cpu(). */
	if (paranoid && level && g_ascii_strtoll(level, NULL, 10) < 1)
		gct_test_set_number(t, PERF_EVENT_PARANOID, 1);
}

struct pages {
	uint8_t *start;
	size_t size;
};

static void unmap_pages(void *object)
{
	struct pages *pages = object;

	munmap(pages->start, pages->size);
	g_free(pages);
}

uint8_t *map_cliff(struct gct_test *t, size_t size)
{
	const size_t page = getpagesize(), writable = GCT_ALIGN(size, page);
	const struct pages pages = {
		mmap(NULL, writable + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
		writable + page,
	};

	if (pages.start == MAP_FAILED || mprotect(pages.start, writable, PROT_READ | PROT_WRITE))
		gct_broken(t, "cannot map %zu bytes: %s", pages.size, g_strerror(errno));
	gct_defer(t, unmap_pages, g_memdup2(&pages, sizeof(pages)));
	return pages.start + writable;
}
