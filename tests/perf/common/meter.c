#include "common/meter.h"

#include <math.h>

/*
 * A meter gets this many looks and this much time to do what it should. A loaded machine stretches
 * the looks. GCT_PATIENCE_NS would be too long: xe ends a batch after 5 s.
 */
#define PATIENT_LOOKS 200
#define PATIENT_NS (2 * GCT_NS_PER_S)

/* i915's timer takes the time, then reads registers, and only then adds to its totals. */
#define SAMPLING_NS (200 * GCT_NS_PER_US)

/* Longer than two periods of that timer. */
#define STILL_NS (12 * GCT_NS_PER_MS)

void pause_for(uint64_t ns)
{
	g_usleep(ns / GCT_NS_PER_US);
}

static bool has_gpu_clock(const struct meter *meter)
{
	return !meter->sleeps && meter->t->gen && meter->t->gen->report_time_known;
}

struct instant meter_now(const struct meter *meter)
{
	const uint32_t ticks = has_gpu_clock(meter) ? gct_test_timestamp(meter->t) : 0;

	return (struct instant){ gct_now_ns(), ticks };
}

struct meter *meter_new(struct gct_test *t, const struct meter *description, const char *name, ...)
{
	struct meter *meter = g_memdup2(description, sizeof(*meter));
	va_list arguments;

	va_start(arguments, name);
	g_vsnprintf(meter->name, sizeof(meter->name), name, arguments);
	va_end(arguments);
	meter->t = t;
	meter->finished_share = meter->finished_share ?: 1;
	meter->opened = meter_now(meter);
	gct_defer(t, g_free, meter);
	return meter;
}

struct bounds time_between(const struct meter *meter, struct instant from, struct instant to)
{
	const double by_cpu = (double)(int64_t)(to.cpu_ns - from.cpu_ns);

	/* A meter that sleeps counts another clock. Others with no GPU clock count the CPU's. */
	if (!has_gpu_clock(meter)) {
		const double doubt = meter->sleeps ? fabs(by_cpu) * CPU_CLOCK_TOLERANCE : 0;

		return (struct bounds){ by_cpu - doubt, by_cpu + doubt };
	}

	const double tick_ns = (double)GCT_NS_PER_S / meter->t->dev->facts.timestamp_hz;
	const double by_gpu = (int32_t)(to.gpu_ticks - from.gpu_ticks) * tick_ns;

	return (struct bounds){ MIN(by_cpu, by_gpu - tick_ns), MAX(by_cpu, by_gpu + tick_ns) };
}

struct bounds meter_elapsed(const struct meter *meter, const struct meter_reading *first,
			    const struct meter_reading *last)
{
	const double doubt = meter->ns_per_count + (meter->sampled ? SAMPLING_NS : 0);

	return (struct bounds){ time_between(meter, first->to, last->from).least - doubt,
				time_between(meter, first->from, last->to).most + doubt };
}

struct meter_reading meter_read(const struct meter *meter)
{
	struct meter_reading reading = { .from = meter_now(meter) };

	reading.ns = (double)meter->count(meter) * meter->ns_per_count;
	reading.to = meter_now(meter);
	return reading;
}

struct patience {
	uint64_t until_ns;
	unsigned int looks;
};

static struct patience patience_begin(void)
{
	return (struct patience){ gct_now_ns() + PATIENT_NS };
}

static bool look_again(struct patience *patience)
{
	patience->looks++;
	return gct_keep_waiting(patience->until_ns) || patience->looks < PATIENT_LOOKS;
}

struct meter_reading meter_read_moving(const struct meter *meter, const char *when)
{
	struct patience patience = patience_begin();
	struct meter_reading before = meter_read(meter), now = meter_read(meter);

	while (now.ns == before.ns) {
		if (!look_again(&patience))
			gct_fail(meter->t, "%s, %s stands still at %.0f ns", when, meter->name,
				 now.ns);
		before = now;
		now = meter_read(meter);
	}
	if (meter->sampled)
		now.from = before.from;
	return now;
}

struct meter_reading meter_read_settled(const struct meter *meter, double least_ns)
{
	struct patience patience = patience_begin();
	struct meter_reading before = meter_read(meter), now = meter_read(meter);

	while ((now.ns != before.ns || now.ns < least_ns) && look_again(&patience)) {
		before = now;
		now = meter_read(meter);
	}
	return before;
}

bool expect_full_rate(const struct meter *meter, const struct meter_reading *first,
		      const struct meter_reading *last, const char *when)
{
	const struct bounds elapsed = meter_elapsed(meter, first, last);
	const double gain_ns = last->ns - first->ns;

	return gct_expect_range(meter->t, gain_ns, elapsed.least, elapsed.most,
				"%s, %s gained %.1f %% of the time between two readings", when,
				meter->name, 200 * gain_ns / (elapsed.least + elapsed.most));
}

void expect_running(const struct meter *meter, uint64_t ns, const char *when)
{
	const struct meter_reading first = meter_read_moving(meter, when);

	pause_for(ns);

	const struct meter_reading last = meter_read_moving(meter, when);

	expect_full_rate(meter, &first, &last, when);
}

/* Return: the first of the @meters that moved in one spell, and by how much; or NULL. */
static const struct meter *first_to_move(struct meter *const *meters, size_t count, double *gain_ns)
{
	g_autofree uint64_t *before = g_new(uint64_t, count);

	for (size_t i = 0; i < count; i++)
		before[i] = meters[i]->count(meters[i]);
	pause_for(STILL_NS);
	for (size_t i = 0; i < count; i++) {
		const int64_t gain = (int64_t)(meters[i]->count(meters[i]) - before[i]);

		*gain_ns = (double)gain * meters[i]->ns_per_count;
		if (gain)
			return meters[i];
	}
	return NULL;
}

void expect_still(struct meter *const *meters, size_t count, const char *when)
{
	const uint64_t until_ns = gct_now_ns() + PATIENT_NS;
	const struct meter *moved;
	double gain_ns;

	if (!count)
		return;
	/* The drivers run batches of their own to park an engine or to clear a buffer. */
	do
		moved = first_to_move(meters, count, &gain_ns);
	while (moved && gct_now_ns() < until_ns);
	gct_expect(meters[0]->t, !moved, "%s, %s keeps moving: by %.0f ns in a spell of %" PRIu64,
		   when, moved->name, gain_ns, STILL_NS);
}
