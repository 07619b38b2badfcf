/* What the stream tests share beyond the library's fixture: configs, load and signals. */
#pragma once

#include "common/needs.h"
#include "fixture/sampling.h"

/* For tests that call repeat_more_slowly() on every unit. */
#define LAPS_TIMEOUT_S 600

/* IGT's shortest period, 5 us at 12 MHz. No source says that a unit keeps up a shorter one. */
#define SHORTEST_EXPONENT 5

/* Of xe's buffers. */
#define SMALLEST_BUFFER_BYTES (128u << 10)

/* What i915 allows a user, unless a sysctl says otherwise. */
#define DEFAULT_MAX_RATE_HZ 100000

/**
 * stands_for_its_kind() - Whether @unit is the first of its type on its GT.
 *
 * With --long, or if the user names dynamic subtests, every unit does.
 */
bool stands_for_its_kind(struct gct_test *t, const struct gct_oa_unit *unit);

/* As for_each_unit(), for slow tests of code that the driver runs alike on such twins. */
#define for_each_kind_of_unit(t, unit)            \
	gct_for_each_oa_unit ((t)->dev, unit)     \
		if (stands_for_its_kind(t, unit)) \
			gct_dynamic (t, "%s", (unit)->name)

/** report_now() - The present time, as a report of the first unit would give it. */
static inline uint32_t report_now(struct gct_test *t)
{
	return unit_now(t, first_unit(t));
}

/** context_config() - The least privileged stream for a new context on the first unit. */
struct gct_stream_config context_config(struct gct_test *t);

/** counts_one_context() - Whether the hardware keeps other contexts out of a context's stream. */
bool counts_one_context(struct gct_test *t, const struct gct_stream_config *config);

/**
 * quick_config() - As periodic_config(), but any unit after the first gets a buffer of 4 MiB.
 *
 * For tests whose time goes with the buffer's size. A long run keeps the default size.
 */
struct gct_stream_config quick_config(struct gct_test *t, const struct gct_oa_unit *unit,
				      uint64_t period_ns);

/** most_awkward_format() - One whose reports can straddle the buffer's end, or else @config's. */
const struct gct_format *most_awkward_format(struct gct_test *t,
					     const struct gct_stream_config *config);

/** try_open() - Open a stream and close it again. Return: 0 or the error. */
int try_open(struct gct_test *t, const struct gct_stream_config *config);

/**
 * scratch_config() - A config under a random uuid, with @set's registers unless that is NULL.
 *
 * If the kernel has it when the test ends, it is removed.
 */
struct gct_config *scratch_config(struct gct_test *t, const struct gct_metric_set *set);

/**
 * pad_config() - Bring @config to @writes in all, with earlier rounds of @list before its @kind.
 *
 * Its own writes still come last.
 */
void pad_config(struct gct_config *config, enum gct_register_kind kind,
		const struct gct_register_list *list, size_t writes);

/** try_add() - Add a scratch config. Return: its id, or the error. */
int64_t try_add(struct gct_test *t, const struct gct_config *config);

/**
 * repeat_more_slowly() - Double @config's period until the reader in @attempt keeps up with it.
 *
 * For whole laps of a buffer, which a loaded machine may never manage at the first rate.
 */
void repeat_more_slowly(struct gct_test *t, struct gct_stream_config config,
			bool (*attempt)(struct gct_test *t,
					const struct gct_stream_config *config));

/** count_switches() - How many reports in @span have a context switch as a reason. */
size_t count_switches(struct gct_test *t, const struct gct_capture *capture, struct span span);

/** expect_one_context() - The timer reports in @span have one valid id. Return: how many. */
size_t expect_one_context(struct gct_test *t, const struct gct_capture *capture, struct span span);

/** keep_busy() - Spin @engine for @ns, in a new context that can be preempted. */
struct span keep_busy(struct gct_test *t, const struct gct_engine *engine, uint64_t ns);

/** suspend_preempt_timeout() - Keep the driver from resetting a batch that does not yield. */
void suspend_preempt_timeout(struct gct_test *t, const struct gct_engine *engine);

/** hold_engine() - Spin in @context for @ns. No other context runs in the span that it gives. */
struct span hold_engine(struct gct_test *t, struct gct_context *context, uint64_t ns);

/** expect_batch_runs() - A batch in @context finishes and stores its value. */
void expect_batch_runs(struct gct_test *t, struct gct_context *context, const char *when);

/** interrupt_after() - Have a signal interrupt any system call every @ns; 0 stops it. */
void interrupt_after(struct gct_test *t, uint64_t ns);

/** set_paranoid() - Keep ordinary users from streams, or let them in, until the test ends. */
void set_paranoid(struct gct_test *t, bool paranoid);

/** map_cliff() - The end of at least @size writable bytes, which an inaccessible page follows. */
uint8_t *map_cliff(struct gct_test *t, size_t size);
