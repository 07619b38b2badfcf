#include "common/spell.h"

#include <math.h>

/* i915 interrupts a batch after 2.5 s to see whether the engine lives, and xe ends it after 5. */
#define LONGEST_SPELL_NS (2 * GCT_NS_PER_S)
#define LENGTH_MARGIN 1.25
#define LEAST_GROWTH 2
#define MOST_GROWTH 4 /* One late wake-up says little of the next spell. */

/* A gain that is so close to a batch's own time matches it. */
#define MATCH 0.005

#define PULSES 5
#define PULSE_STEP_NS (700 * GCT_NS_PER_US)

struct readings {
	struct meter_reading before, first, last, after;
};

void spell_watch(struct spell *spell, struct meter *meter, struct load *load)
{
	size_t index = 0;

	if (MAX(spell->watch_count, spell->bystander_count) == SPELL_MAX_METERS)
		gct_broken(meter->t, "a spell takes at most %zu meters", SPELL_MAX_METERS);
	if (!load) {
		spell->bystanders[spell->bystander_count++] = meter;
		return;
	}
	while (index < spell->load_count && spell->loads[index] != load)
		index++;
	if (index == spell->load_count)
		spell->loads[spell->load_count++] = load;
	spell->watches[spell->watch_count++] = (struct watch){ meter, index };
}

#define each_load(spell, step)                              \
	for (size_t i_ = 0; i_ < (spell)->load_count; i_++) \
	(spell)->loads[i_]->steps->step((spell)->loads[i_])

static char *describe(const struct spell *spell)
{
	GString *text = g_string_new("with work on");

	for (size_t i = 0; i < spell->load_count; i++)
		g_string_append_printf(text, " %s", spell->loads[i]->engine);
	return g_string_free(text, false);
}

/* @held is how long the CPU knew the batch to run, and @own_ns how long that says it ran. */
static double least_gain(const struct meter *meter, const struct readings *readings,
			 struct bounds held, double own_ns)
{
	/* The samples at either end are worth a period or nothing, and the timer can be late. */
	if (meter->sampled)
		return MAX(readings->last.ns - readings->before.ns, 0);
	/* Where the clocks differ, the meter may follow the slower one. */
	own_ns -= held.most - held.least;
	return MAX(own_ns, held.least) * meter->finished_share - meter->ns_per_count - SWITCH_NS;
}

/* By what share a meter can be wrong that gained @gain_ns in a time between these bounds. */
static double hidden_error(double gain_ns, struct bounds due)
{
	return MAX(1 - gain_ns / due.most, gain_ns / due.least - 1);
}

/*
 * The upper bound includes the CPU's delays, which a meter need not count. One that runs slow could
 * make up for it with them, but not for two batches of which one is twice as long.
 */
static double hidden_error_of_batch(struct watch *watch, double own_ns)
{
	const double counted_ns = watch->gain_ns / watch->meter->finished_share;
	const double matched_before_ns = watch->matched_ns;

	watch->matched_ns = fabs(counted_ns - own_ns) <= MATCH * own_ns ? own_ns : 0;
	if (matched_before_ns && watch->matched_ns >= LEAST_GROWTH * matched_before_ns)
		return MATCH;
	return hidden_error(watch->gain_ns, watch->due);
}

static void read_after(struct watch *watch, struct readings *readings, struct bounds held,
		       double own_ns)
{
	const struct meter *meter = watch->meter;

	watch->due.least = least_gain(meter, readings, held, own_ns);
	readings->after = meter_read_settled(meter, readings->before.ns + watch->due.least);
	/* A sample stands for all the time since the one before, or since the timer was started. */
	if (meter->sampled)
		readings->before.from = meter->opened;
	watch->gain_ns = readings->after.ns - readings->before.ns;
	watch->due.most = meter_elapsed(meter, &readings->before, &readings->after).most *
				  meter->finished_share +
			  (meter->sampled ? SAMPLE_PERIOD_NS : 0);
	watch->hidden_error = meter->sampled ? 0 : hidden_error_of_batch(watch, own_ns);
}

/* Return: whether all held. It raises *@error to what the bounds could hide. */
static bool check(const struct watch *watch, const struct readings *readings, unsigned int checks,
		  const char *when, double *error)
{
	const struct meter *meter = watch->meter;
	bool held = true;

	if (checks & SPELL_INSIDE && !meter->lags) {
		const struct bounds elapsed =
			meter_elapsed(meter, &readings->first, &readings->last);

		held = expect_full_rate(meter, &readings->first, &readings->last, when);
		*error = MAX(*error, hidden_error(readings->last.ns - readings->first.ns, elapsed));
	}
	if (!(checks & SPELL_OUTSIDE))
		return held;
	*error = MAX(*error, watch->hidden_error);
	return gct_expect_range(meter->t, watch->gain_ns, watch->due.least, watch->due.most,
				"%s, %s gained %s", when, meter->name,
				watch->gain_ns < watch->due.least ?
					"less than the batch ran" :
					"more than the time from before the batch to after it") &&
	       held;
}

static struct meter_reading read_inside(const struct meter *meter, unsigned int checks,
					const char *when)
{
	if (meter->sampled || (checks & SPELL_INSIDE && !meter->lags))
		return meter_read_moving(meter, when);
	return (struct meter_reading){ 0 };
}

double spell_run(struct spell *spell, uint64_t ns, unsigned int checks)
{
	const size_t count = spell->watch_count;
	const struct meter *clock = spell->watches[0].meter;
	g_autofree struct readings *readings = g_new0(struct readings, count);
	double *own_ns = spell->own_ns;
	g_autofree char *when = describe(spell);
	bool all_held = true;
	double error = 0;

	each_load(spell, prepare);
	for (size_t i = 0; i < count; i++)
		meter_read_settled(spell->watches[i].meter, 0);
	/* Anew, since all time from here to the batch widens the bounds. */
	for (size_t i = 0; i < count; i++)
		readings[i].before = meter_read(spell->watches[i].meter);
	spell->from = meter_now(clock);
	each_load(spell, submit);
	each_load(spell, await_start);
	spell->began = meter_now(clock);
	for (size_t i = 0; i < count; i++)
		readings[i].first = read_inside(spell->watches[i].meter, checks, when);
	pause_for(ns);
	for (size_t i = 0; i < count; i++)
		readings[i].last = read_inside(spell->watches[i].meter, checks, when);
	expect_still(spell->bystanders, spell->bystander_count, when);
	spell->released = meter_now(clock);
	each_load(spell, release);
	for (size_t i = 0; i < spell->load_count; i++)
		own_ns[i] = spell->loads[i]->steps->await_end(spell->loads[i]);
	spell->to = meter_now(clock);

	const struct bounds held = time_between(clock, spell->began, spell->released);

	for (size_t i = 0; i < count; i++)
		read_after(&spell->watches[i], &readings[i], held, own_ns[spell->watches[i].load]);
	for (size_t i = 0; i < count; i++)
		all_held &= check(&spell->watches[i], &readings[i], checks, when, &error);
	if (!all_held)
		gct_end_test(clock->t);
	return error;
}

static void run_alone(struct meter *meter, struct load *load, uint64_t ns, unsigned int checks)
{
	struct spell spell = { 0 };

	spell_watch(&spell, meter, load);
	spell_run(&spell, ns, checks);
}

void expect_counted(struct meter *meter, struct load *load, unsigned int checks)
{
	run_alone(meter, load, SHORT_SPELL_NS, checks);
}

void expect_pulses_counted(struct meter *meter, struct load *load)
{
	for (unsigned int i = 0; i < PULSES; i++)
		run_alone(meter, load, i * PULSE_STEP_NS, SPELL_OUTSIDE);
}

bool lengthen(struct gct_test *t, uint64_t *ns, double hidden)
{
	if (hidden > WANTED_PRECISION && *ns < LONGEST_SPELL_NS) {
		const double growth =
			CLAMP(LENGTH_MARGIN * hidden / WANTED_PRECISION, LEAST_GROWTH, MOST_GROWTH);

		*ns = MIN((double)*ns * growth, LONGEST_SPELL_NS);
		return true;
	}
	gct_info(t, "Over %" PRIu64 " ms, an error of %.2f %% could have hidden.",
		 *ns / GCT_NS_PER_MS, 100 * hidden);
	if (hidden > WANTED_PRECISION)
		gct_observe(t, "busy-time-bounds", "could hide 2 %%, as the machine is loaded");
	return false;
}

void expect_accurate(struct meter *meter, struct load *load)
{
	uint64_t ns = FIRST_ACCURATE_SPELL_NS;
	struct spell spell = { 0 };

	spell_watch(&spell, meter, load);
	/* A context's first batch is slow to start, which would widen the bounds. */
	load_stop(load_start(load));
	while (lengthen(meter->t, &ns, spell_run(&spell, ns, SPELL_BOTH)))
		continue;
}
