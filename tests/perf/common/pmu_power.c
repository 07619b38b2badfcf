/* A GT's sleep and its frequencies. */
#include "common/pmu_checks.h"

/* xe counts whole milliseconds. */
#define SLEEP_SPELL_NS (40 * GCT_NS_PER_MS)
/* The drivers let a GT sleep about a second after its last work. */
#define FALLING_ASLEEP_NS (10 * GCT_NS_PER_S)

/* i915 counts whole MHz x s, of which the slowest GT makes 5 in this time. */
#define FREQUENCY_SPELL_NS (50 * GCT_NS_PER_MS)
#define FREQUENCY_SPREAD 1.04
#define LONGEST_SPELL_NS GCT_NS_PER_S
#define FREQUENCY_READS 8
#define SETTLE_NS (2 * GCT_NS_PER_S)

/* Others may wake the GT at any time, so only the best spell has to be slept through. */
static void expect_sleep(const struct meter *meter)
{
	const uint64_t until_ns = gct_now_ns() + FALLING_ASLEEP_NS;
	struct meter_reading first, last;

	hasten_sleep(meter->t);
	do {
		first = meter_read(meter);
		pause_for(SLEEP_SPELL_NS);
		last = meter_read(meter);
	} while (last.ns - first.ns < meter_elapsed(meter, &first, &last).least &&
		 gct_now_ns() < until_ns);
	expect_full_rate(meter, &first, &last, "with no work");
}

void check_sleep(struct gct_test *t, const struct gct_engine *engine)
{
	struct meter *meter = pmu_meter(t, GCT_PMU_SLEEP, engine);
	struct load *load = load_new(t, t->dev, engine);

	/* i915 estimates the sleep of a parked GT, and reads the register only when it is awake. */
	load_start(load);

	const struct meter_reading first = meter_read(meter);

	load_stop(load);
	expect_sleep(meter);
	load_start(load);
	expect_still(&meter, 1, "while the GT has work");

	const struct meter_reading last = meter_read(meter);

	gct_expect_range(t, last.ns - first.ns, 0, meter_elapsed(meter, &first, &last).most,
			 "from one batch to the next, %s fell or gained more than has passed",
			 meter->name);
}

static bool lies_in(double value, struct bounds bounds)
{
	return value >= bounds.least && value <= bounds.most;
}

struct pinned pin_frequency(struct gct_test *t, const struct gct_engine *engine,
			    enum gct_frequency limit)
{
	const unsigned int gt = engine->gt;
	const uint64_t mhz = gct_test_frequency_mhz(t, gt, limit);
	/* The firmware may stay at the frequency that it finds efficient, and heat lowers any. */
	const uint64_t efficient = gct_test_frequency_mhz(t, gt, GCT_FREQUENCY_EFFICIENT);
	const struct bounds requested = { mhz, MAX(mhz, efficient) };
	const struct bounds actual = { gct_test_frequency_mhz(t, gt, GCT_FREQUENCY_LOWEST),
				       requested.most };

	gct_test_pin_frequency(t, gt, mhz);
	/* If the GT never follows, the caller's own checks say how far off it is. */
	gct_wait_for(lies_in(gct_test_frequency_mhz(t, gt, GCT_FREQUENCY_REQUESTED), requested) &&
			     lies_in(gct_test_frequency_mhz(t, gt, GCT_FREQUENCY_ACTUAL), actual),
		     SETTLE_NS);
	return (struct pinned){ requested, actual };
}

static struct bounds mean_of_reads(const struct meter *meter)
{
	const uint64_t first = meter->count(meter);
	uint64_t last = first;

	for (int i = 0; i < FREQUENCY_READS; i++) {
		pause_for(GCT_NS_PER_MS);
		last = meter->count(meter);
	}

	const double mhz = (double)(last - first) / FREQUENCY_READS;

	return (struct bounds){ mhz, mhz };
}

struct bounds mean_frequency(const struct meter *meter)
{
	if (!meter->sampled)
		return mean_of_reads(meter);

	const struct meter_reading first = meter_read_moving(meter, "under load");
	struct meter_reading last;
	struct bounds elapsed;

	/* On a loaded machine the readings are hard to date, and it takes longer. */
	do {
		pause_for(FREQUENCY_SPELL_NS);
		last = meter_read_moving(meter, "under load");
		elapsed = meter_elapsed(meter, &first, &last);
	} while (elapsed.most > elapsed.least * FREQUENCY_SPREAD &&
		 elapsed.most < LONGEST_SPELL_NS);

	const double gain = last.ns - first.ns;

	return (struct bounds){ (gain - 1) * GCT_NS_PER_S / elapsed.most,
				(gain + 1) * GCT_NS_PER_S / elapsed.least };
}

static void expect_frequency(struct meter *meter, struct bounds due)
{
	const struct bounds mhz = mean_frequency(meter);

	gct_expect(meter->t, mhz.most >= due.least && mhz.least <= due.most,
		   "%s gives %.0f to %.0f MHz, and the GT is pinned to between %.0f and %.0f",
		   meter->name, mhz.least, mhz.most, due.least, due.most);
}

void check_frequencies(struct gct_test *t, const struct gct_engine *engine)
{
	struct meter *requested = pmu_meter(t, GCT_PMU_REQUESTED_FREQUENCY, engine);
	struct meter *actual = pmu_meter(t, GCT_PMU_ACTUAL_FREQUENCY, engine);
	struct load *load = load_new(t, t->dev, engine);

	for (enum gct_frequency limit = GCT_FREQUENCY_LOWEST; limit <= GCT_FREQUENCY_HIGHEST;
	     limit++) {
		load_start(load);

		const struct pinned pinned = pin_frequency(t, engine, limit);

		expect_frequency(requested, pinned.requested);
		expect_frequency(actual, pinned.actual);
		load_stop(load);
	}
}
