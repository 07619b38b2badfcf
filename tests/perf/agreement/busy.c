/* One spell of work, as each interface tells it. */
#include "common/clients.h"
#include "oa.h"

GCT_BINARY("OA, the perf PMU, fdinfo and EU stall sampling, each against the others.")

#define MAX_WITNESSES 3

/*
 * IGT lets a PEC count stray by a tenth between two reports, and finds it precise over many. This
 * is over a hundred or more.
 */
#define BUSY_POINTS 1

struct testimony {
	const char *witness;
	struct bounds ns;
};

/* The batch's own timestamps and the clocks around it come first. */
struct hearing {
	struct bounds batch_ns;
	struct testimony testimonies[MAX_WITNESSES];
	unsigned int count;
};

static bool overlap(struct bounds a, struct bounds b, double gap)
{
	return a.least <= b.most + gap && b.least <= a.most + gap;
}

static char *verdict(const struct hearing *hearing)
{
	const double width = hearing->batch_ns.most - hearing->batch_ns.least;
	g_autoptr(GString) odd = g_string_new(NULL);
	unsigned int dissenters = 0;
	bool of_one_mind = true;

	for (unsigned int i = 0; i < hearing->count; i++) {
		const struct testimony *testimony = &hearing->testimonies[i];

		of_one_mind &= overlap(testimony->ns, hearing->testimonies[0].ns, width);
		if (!overlap(testimony->ns, hearing->batch_ns, 0))
			g_string_append_printf(odd, "%s%s", dissenters++ ? " and " : "",
					       testimony->witness);
	}
	if (!dissenters)
		return NULL;
	if (dissenters == hearing->count && of_one_mind)
		return g_strdup("the batch's own timestamps are the odd one out");
	return g_strconcat(odd->str,
			   dissenters > 1 ? " are the odd ones out" : " is the odd one out", NULL);
}

static void judge(struct gct_test *t, const struct hearing *hearing)
{
	g_autofree char *finding = verdict(hearing);
	g_autoptr(GString) all = g_string_new(NULL);

	g_string_printf(all, "the batch ran for %.3f to %.3f ms",
			hearing->batch_ns.least / GCT_NS_PER_MS,
			hearing->batch_ns.most / GCT_NS_PER_MS);
	for (unsigned int i = 0; i < hearing->count; i++) {
		const struct testimony *testimony = &hearing->testimonies[i];

		g_string_append_printf(all, "; %s says %.3f to %.3f", testimony->witness,
				       testimony->ns.least / GCT_NS_PER_MS,
				       testimony->ns.most / GCT_NS_PER_MS);
	}
	gct_debug(t, "%s", all->str);
	gct_assert(t, !finding, "%s: %s", finding, all->str);
}

static void hear(struct hearing *hearing, const char *witness, struct bounds ns)
{
	struct testimony *testimony = &hearing->testimonies[hearing->count++];

	testimony->witness = witness;
	testimony->ns = ns;
}

/* A meter may be as far from the batch's bounds as its own rounding and readings allow. */
static void hear_meter(struct hearing *hearing, const struct watch *watch)
{
	const double share = watch->meter->finished_share;
	const double ns = watch->gain_ns / share;

	hear(hearing, watch->meter->name,
	     (struct bounds){ ns - MAX(watch->due.most / share - hearing->batch_ns.most, 0),
			      ns + MAX(hearing->batch_ns.least - watch->due.least / share, 0) });
}

static bool has_pmu_time(struct gct_test *t)
{
	struct gct_pmu pmu;

	return !gct_pmu_find(t->dev, &pmu) && has_figure(t, GCT_PMU_BUSY, t->dev->engines);
}

GCT_TEST(busy_time,
	 .describe =
		 "OA, the PMU and fdinfo, as far as the kernel has them, give the time for which "
		 "a batch says that it ran.",
	 .needs = GCT_NEEDS(&gct_need_render_engine, &gct_need_stream_access,
			    &gct_need_sole_client))
{
	const struct gct_engine *render = gct_test_engine(t, GCT_ENGINE_RENDER);
	struct sampling sampling = oa_start(t);
	struct load *load = load_new(t, t->dev, render);
	uint64_t ns = FIRST_ACCURATE_SPELL_NS;
	struct spell spell = { 0 };
	double hidden;

	load_stop(load_start(load));
	if (has_pmu_time(t))
		spell_watch(&spell, pmu_meter(t, GCT_PMU_BUSY, render), load);
	if (has_client_time(t))
		spell_watch(&spell, client_meter(t, t->dev, render), load);
	if (!spell.watch_count)
		gct_broken(t, "the kernel has neither the PMU nor fdinfo beside OA");
	do {
		spell_run(&spell, ns, 0);

		struct hearing hearing = { 0 };

		hearing.batch_ns.least = spell.own_ns[0];
		hearing.batch_ns.most =
			time_between(spell.watches[0].meter, spell.from, spell.to).most;
		hear(&hearing, "OA's GpuBusy", oa_busy_ns(t, &sampling, spell.from, spell.to));
		hidden = 0;
		for (const struct watch *watch = spell.watches;
		     watch < spell.watches + spell.watch_count; watch++) {
			hear_meter(&hearing, watch);
			hidden = MAX(hidden, watch->hidden_error);
		}
		judge(t, &hearing);
		gct_assert_range(t, oa_busy_percent(t, &sampling, spell.began, spell.released),
				 100 - BUSY_POINTS, 100 + BUSY_POINTS,
				 "OA's GpuBusy is the odd one out: a batch held the engine all the "
				 "time");
	} while (lengthen(t, &ns, hidden));
}

GCT_DEFINE_NEED(need_both_times, "each client's time beside the engine's", &need_busy_time)
{
	gct_require(t, has_client_time(t),
		    "%s keeps no time for each context; run this on gen8 or later",
		    t->dev->facts.platform->title);
}

GCT_TEST(clients_add_up,
	 .describe = "The times of clients that take turns add up to their engine's, less no more "
		     "than the time between their batches.",
	 .needs = GCT_NEEDS(&need_both_times))
{
	const struct gct_engine *engine = t->dev->engines;
	struct gct_device *clients[] = { t->dev, other_client(t), other_client(t) };
	const struct meter *whole = pmu_meter(t, GCT_PMU_BUSY, engine);
	const struct meter_reading before = meter_read_settled(whole, 0);
	double sum_ns = 0, own_ns = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(clients); i++) {
		struct meter *part = client_meter(t, clients[i], engine);
		struct spell spell = { 0 };

		spell_watch(&spell, part, load_new(t, clients[i], engine));
		spell_run(&spell, (i + 1) * SHORT_SPELL_NS, 0);
		sum_ns += spell.watches[0].gain_ns / part->finished_share;
		own_ns += spell.own_ns[0];
	}

	const struct meter_reading after = meter_read_settled(whole, 0);
	const double engine_ns = after.ns - before.ns;
	const double between_ns = meter_elapsed(whole, &before, &after).most - own_ns;
	/* The engine's time may be by the CPU's clock. */
	const double doubt = engine_ns * CPU_CLOCK_TOLERANCE + G_N_ELEMENTS(clients) * SWITCH_NS;
	const bool engine_is_odd = engine_ns < own_ns - doubt || engine_ns > own_ns + between_ns;

	gct_expect_range(t, sum_ns, MAX(engine_ns - between_ns, own_ns - doubt), engine_ns + doubt,
			 "%s is the odd one out: it gained %.0f ns, by batches that ran for %.0f",
			 engine_is_odd ? whole->name : "the clients' fdinfo",
			 engine_is_odd ? engine_ns : sum_ns, own_ns);
}
