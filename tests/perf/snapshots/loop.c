/* Counters and formulas across a loop of measured duration, which does no other work. */
#include "fixture/stream.h"
#include "invariants/checker.h"
#include "metrics/set.h"
#include "rig.h"

#define LOOP_NS (20 * GCT_NS_PER_MS)
#define MAX_ATTEMPTS 10

/* A 32-bit count of cycles wraps after more than this at any GPU's frequency. */
#define LONGEST_NS GCT_NS_PER_S

/* Spread-spectrum clocking takes off up to 0.5 %, and NTP slews the CPU's clock by 0.05 %. */
#define CLOCK_TOLERANCE 0.01

enum stamp {
	BEFORE_FIRST,
	AFTER_FIRST,
	BEFORE_SECOND,
	AFTER_SECOND,
	STAMPS
};

/* The time between the two snapshots, as bounded from within and from without. */
struct span {
	double least_ns, most_ns;
};

struct measurement {
	struct rig rig;
	const struct gct_metric_set *set;
	struct gct_bo *stamps;
	struct gct_accumulator sums;
	struct span by_gpu, by_cpu;
};

static void stamp(const struct rig *rig, struct gct_bo *stamps, enum stamp which)
{
	if (rig->t->gen->report_time_known)
		gct_batch_timestamp(rig->batch, stamps, which * sizeof(uint64_t));
}

static double ns_between(const struct gct_bo *stamps, enum stamp from, enum stamp to, int slack)
{
	uint32_t ticks = gct_bo_dword(stamps, to * sizeof(uint64_t)) -
			 gct_bo_dword(stamps, from * sizeof(uint64_t));

	return ((double)ticks + slack) * GCT_NS_PER_S / stamps->dev->facts.timestamp_hz;
}

static void run_loop(struct gct_test *t, struct measurement *m)
{
	const struct rig *rig = &m->rig;
	struct gct_bo *stamps = m->stamps;

	stamp(rig, stamps, BEFORE_FIRST);
	rig_snapshot(rig, 0, 1);
	stamp(rig, stamps, AFTER_FIRST);

	struct gct_loop *loop = gct_test_loop(t, rig->batch, GCT_LOOP_HOLD_ENGINE);

	stamp(rig, stamps, BEFORE_SECOND);
	rig_snapshot(rig, 1, 2);
	stamp(rig, stamps, AFTER_SECOND);

	uint64_t submitted = gct_now_ns();

	gct_test_submit(t, rig->batch);
	gct_test_wait_for_loop(t, loop);

	uint64_t entered = gct_now_ns();

	while (gct_keep_waiting(entered + LOOP_NS))
		continue;
	m->by_cpu.least_ns = (gct_now_ns() - entered) * (1 - CLOCK_TOLERANCE);
	gct_loop_release(loop);
	gct_test_wait(t, rig->batch);
	m->by_cpu.most_ns = (gct_now_ns() - submitted) * (1 + CLOCK_TOLERANCE);
}

static void measure_again(struct gct_test *t, struct measurement *m)
{
	unsigned int attempts = 0;

	do {
		if (attempts++ == MAX_ATTEMPTS)
			gct_broken(t, "a loop of 20 ms took over a second, %d times", MAX_ATTEMPTS);
		run_loop(t, m);
		for (unsigned int place = 0; place < 2; place++)
			rig_assert_landed(&m->rig, place, place + 1);
	} while (m->by_cpu.most_ns > LONGEST_NS);

	m->sums = (struct gct_accumulator){ 0 };
	gct_accumulate(&m->sums, m->rig.format, rig_report(&m->rig, 0), rig_report(&m->rig, 1));
	if (t->gen->report_time_known) {
		/* Each of two differences of whole ticks is off by less than one. */
		m->by_gpu.least_ns = ns_between(m->stamps, AFTER_FIRST, BEFORE_SECOND, -2);
		m->by_gpu.most_ns = ns_between(m->stamps, BEFORE_FIRST, AFTER_SECOND, 2);
	}
}

static struct measurement measure_loop(struct gct_test *t)
{
	struct measurement m = { rig_start(t, 2), gct_test_snapshot_set(t),
				 gct_test_poisoned_bo(t, STAMPS * sizeof(uint64_t)) };

	measure_again(t, &m);
	for (unsigned int place = 0; place < 2; place++)
		rig_show(&m.rig, place);
	return m;
}

static double value_of(const struct measurement *m, const char *symbol)
{
	const struct gct_counter *counter = gct_metric_set_counter(m->set, symbol);

	if (!counter)
		gct_broken(m->rig.t, "%s has no counter %s", m->set->symbol, symbol);
	return gct_counter_value(counter, m->sums.slots).real;
}

static bool expect_value(const struct measurement *m, const char *symbol, double least, double most,
			 const char *meaning)
{
	double value = value_of(m, symbol);
	g_autofree char *formula =
		gct_counter_explain(gct_metric_set_counter(m->set, symbol), m->sums.slots);

	return gct_expect_range(m->rig.t, value, least, most, "%s: %s", meaning, formula);
}

GCT_TEST(time_formula,
	 .describe = "GpuTime across a looping batch agrees with the batch's own timestamps, and "
		     "with the CPU's clock.",
	 .needs = GCT_NEEDS(&need_known_time, &gct_need_counters))
{
	struct measurement m = measure_loop(t);

	expect_value(&m, "GpuTime", m.by_gpu.least_ns, m.by_gpu.most_ns,
		     "report time disagrees with the command streamer's timestamps");
	expect_value(&m, "GpuTime", m.by_cpu.least_ns, m.by_cpu.most_ns,
		     "the timestamp runs at the wrong rate against the CPU's clock");
}

GCT_DEFINE_NEED(need_busy_counter, "a busy counter in GctBasic", &gct_need_intel)
{
	gct_require(t, gct_metric_set_counter(gct_test_own_set(t, GCT_SET_BASIC), "GpuBusyCycles"),
		    "gct knows no counter of busy cycles for %s", t->gen->name);
}

/* The cycles that the measurement can have taken. */
static void bound_cycles(const struct measurement *m, double *fewest, double *most)
{
	struct gct_test *t = m->rig.t;
	const struct gct_gpu_facts *facts = &t->dev->facts;

	if (!facts->max_frequency_hz)
		gct_broken(t, "the driver gives no frequency range in %s", t->dev->gpu.sysfs);
	/* Heat can take the clock below the lowest frequency that can be asked for. */
	*fewest = MAX(m->by_gpu.least_ns * facts->min_frequency_hz / GCT_NS_PER_S / 2, 1);
	*most = m->by_gpu.most_ns * (1 + CLOCK_TOLERANCE) * facts->max_frequency_hz / GCT_NS_PER_S;
}

/* A loop, because the busy counter stops while the engine waits for a semaphore or an event. */
GCT_TEST(busy_formula,
	 .describe = "The busy counter counts every clock cycle of a looping batch, and its "
		     "formula gives 100 percent.",
	 .needs = GCT_NEEDS(&need_known_time, &need_busy_counter, &gct_need_counters,
			    &gct_need_sole_client))
{
	const struct gct_gpu_facts *facts = &t->dev->facts;
	struct measurement m = measure_loop(t);
	const double stray = gct_count_tolerance(m.rig.format);
	double fewest, most;

	bound_cycles(&m, &fewest, &most);
	expect_value(&m, "GpuBusyCycles", fewest, most * (1 + stray),
		     "the busy counter does not count a loop's cycles at any possible frequency");
	if (!gct_metric_set_counter(m.set, "GpuCoreClocks"))
		return;

	/* Only cycles outside the loop can be idle, or counted by one of the two and not both. */
	double outside =
		(m.by_gpu.most_ns - m.by_gpu.least_ns) * facts->max_frequency_hz / GCT_NS_PER_S;
	double margin = 100 * MAX(outside / MAX(value_of(&m, "GpuCoreClocks"), 1), stray);

	expect_value(&m, "GpuCoreClocks", fewest, most,
		     "the clock counter does not count at any possible frequency");
	expect_value(&m, "GpuBusy", 100 - margin, 100 + margin,
		     "the engine was in a loop, and the busy counter does not follow the clock");
}

static unsigned int busy_slot(const struct gct_metric_set *set)
{
	return set->program.instructions[gct_metric_set_counter(set, "GpuBusyCycles")->result].slot;
}

GCT_DEFINE_NEED(need_narrow_busy_counter, "a 32-bit busy counter that all contexts share",
		&need_busy_counter)
{
	const struct gct_metric_set *set = gct_test_own_set(t, GCT_SET_BASIC);

	gct_require(t,
		    !t->gen->query_needs_context &&
			    gct_format_bits(set->format, busy_slot(set)) == 32,
		    "%s has none; perf@wrap-* sees its counters wrap", t->gen->name);
}

/* Each round adds at least its fewest cycles or fails, so the wrap comes: within seconds. */
GCT_TEST(busy_wrap, .describe = "The 32-bit busy counter wraps to 0 and counts on.",
	 .needs = GCT_NEEDS(&need_known_time, &need_narrow_busy_counter, &gct_need_counters),
	 .tags = GCT_SLOW)
{
	struct measurement m = measure_loop(t);
	const uint64_t start =
		gct_report_read(m.rig.format, rig_report(&m.rig, 0), busy_slot(m.set));

	for (uint64_t counted = 0;; measure_again(t, &m)) {
		double fewest, most;

		bound_cycles(&m, &fewest, &most);
		if (!expect_value(
			    &m, "GpuBusyCycles", fewest,
			    most * (1 + gct_count_tolerance(m.rig.format)),
			    "the busy counter does not count a loop's cycles near its wrap") ||
		    start + counted > UINT32_MAX)
			return;
		counted += m.sums.slots[busy_slot(m.set)];
	}
}

static bool counts_work(const struct gct_counter *counter)
{
	static const char *const units[] = { "threads", "pixels", "texels", NULL };

	return !counter->unavailable && (g_strv_contains(units, counter->units) ||
					 g_str_equal(counter->symbol, "EuActiveCycles"));
}

GCT_DEFINE_NEED(need_known_counters, "a counter of work or of busy cycles in GctBasic",
		&gct_need_intel)
{
	const struct gct_metric_set *set = gct_test_own_set(t, GCT_SET_BASIC);
	bool known = gct_metric_set_counter(set, "GpuBusyCycles");

	for (size_t i = 0; i < set->counter_count; i++)
		known |= counts_work(&set->counters[i]);
	gct_require(t, known, "gct knows no counter of work or of busy cycles for %s",
		    t->gen->name);
}

GCT_TEST(counter_order,
	 .describe = "A loop moves the busy counter at its documented place, which on Sandybridge "
		     "is in a reversed row, and no counter of threads or pixels.",
	 .needs = GCT_NEEDS(&need_known_counters, &gct_need_counters, &gct_need_sole_client))
{
	struct measurement m = measure_loop(t);

	if (gct_metric_set_counter(m.set, "GpuBusyCycles"))
		expect_value(&m, "GpuBusyCycles", 1, G_MAXDOUBLE,
			     "the busy counter is stuck, or the counters are in the wrong order");
	for (size_t i = 0; i < m.set->counter_count; i++)
		if (counts_work(&m.set->counters[i]))
			expect_value(&m, m.set->counters[i].symbol, 0, 0,
				     "a counter moved with no work to count; are the counters in "
				     "the wrong order?");
}
