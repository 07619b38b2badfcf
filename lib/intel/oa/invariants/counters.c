/* The rules for what counters do between two reports. */
#include <inttypes.h>

#include "intel/oa/invariants/internal.h"
#include "metrics/set.h"

/* An interval can be a tick longer than its timestamps say; two, where they move in pairs. */
#define TIMESTAMP_SLACK_TICKS 2

/* Drivers round frequencies to 1 MHz, and boards' reference clocks are not exact: allow 2 %. */
#define SLACK_DIVISOR 50

/*
 * Maxima are judged on sums over at least 1/10000 s. That is over 1000 timestamp ticks, so the
 * timestamp's slack and the formulas' integer divisions stay well inside the 2 %.
 */
#define WINDOWS_PER_SECOND 10000

static bool has_known_counter(const struct gct_format *format, unsigned int slot)
{
	const enum gct_bank bank = gct_slot_bank(slot);

	return gct_format_has(format, slot) &&
	       !(format->numbering_unknown && (bank == GCT_BANK_A || bank == GCT_BANK_PEC));
}

bool *gct_format_computes(const struct gct_format *format, const struct gct_program *program)
{
	bool *computes = g_new(bool, program->length);

	for (size_t i = 0; i < program->length; i++) {
		const struct gct_instruction *step = &program->instructions[i];
		const unsigned int operands = gct_opcode_operands(step->opcode);

		computes[i] =
			(step->opcode != GCT_OP_READ || has_known_counter(format, step->slot)) &&
			(operands < 1 || computes[step->a]) && (operands < 2 || computes[step->b]);
	}
	return computes;
}

bool gct_format_has_inputs(const struct gct_format *format, const struct gct_counter *counter)
{
	g_autofree bool *computes = gct_format_computes(format, &counter->set->program);

	return computes[counter->result];
}

static double value_of(const struct gct_counter_state *state, const struct gct_metric_set *set,
		       uint32_t instruction)
{
	return gct_program_value(&set->program, state->cells, instruction).real;
}

/* By the values that the set's program has left in the cells. */
static bool passes_maximum(const struct gct_counter_state *state, const struct gct_counter *counter)
{
	const double most = value_of(state, counter->set, counter->maximum);
	const double slack = MAX(1.0 / SLACK_DIVISOR, gct_count_tolerance(counter->set->format));

	return value_of(state, counter->set, counter->result) > most + most * slack;
}

/* Some of Intel's sets give a count of cycles the maximum of a percentage. */
static bool has_usable_maximum(const struct gct_counter *counter)
{
	if (counter->unavailable || !counter->has_maximum)
		return false;

	const enum gct_opcode opcode = counter->set->program.instructions[counter->maximum].opcode;

	return gct_opcode_operands(opcode) || opcode == GCT_OP_READ ||
	       !g_str_equal(counter->units, "cycles");
}

/*
 * Each B and C counter can step in every clock, and no source says which of their signals exclude
 * each other. A maximum that they pass together, such as one port's bandwidth for the sum of four
 * ports, is only nominal: a healthy GPU may pass it too.
 */
static void choose_limited(struct gct_checker *checker)
{
	const struct gct_gpu_facts *facts = checker->expected.facts;
	const struct gct_metric_set *set = checker->expected.set;
	struct gct_counter_state *state = &checker->counters;
	const uint64_t clocks = facts->max_frequency_hz ? facts->max_frequency_hz : GCT_NS_PER_S;
	struct gct_accumulator second = { 0 };

	second.slots[GCT_SLOT_TIME] = facts->report_timestamp_hz;
	second.slots[GCT_SLOT_CLOCK] = clocks;
	for (unsigned int slot = GCT_SLOT_B; slot < GCT_SLOT_PEC; slot++)
		second.slots[slot] = clocks;

	state->cells = g_new(struct gct_cell, set->program.length);
	state->limited = g_new(const struct gct_counter *, set->counter_count);
	gct_program_run(&set->program, second.slots, state->cells);
	for (size_t i = 0; i < set->counter_count; i++)
		if (has_usable_maximum(&set->counters[i]) &&
		    !passes_maximum(state, &set->counters[i]))
			state->limited[state->limited_count++] = &set->counters[i];
}

void gct_counters_init(struct gct_checker *checker)
{
	const struct gct_format *format = checker->expected.format;
	const struct gct_metric_set *set = checker->expected.set;
	struct gct_counter_state *state = &checker->counters;

	for (unsigned int slot = GCT_SLOT_A; slot < GCT_SLOT_COUNT; slot++)
		if (gct_format_defines(format, checker->gen, slot))
			gct_format_field(format, slot, &state->bounded[state->bounded_count++]);
	state->eus = gct_facts_eus(checker->expected.facts);
	state->has_clock = gct_format_has(format, GCT_SLOT_CLOCK);
	if (!set)
		return;
	for (unsigned int i = 0; i < GCT_BOOLEAN_COUNTERS; i++)
		if (gct_format_has(format, GCT_SLOT_B + i) && set->boolean_ratios[i].denominator)
			state->fixed_ratios |= GCT_BIT(i);
	if (gct_topology_subslices(&checker->expected.facts->topology) &&
	    checker->expected.facts->report_timestamp_hz)
		state->tick_counters = gct_tick_counters(set, format);
	if (!state->has_clock) {
		const struct gct_counter *clock = gct_metric_set_counter(set, "GpuCoreClocks");

		if (clock && gct_format_has_inputs(format, clock))
			state->clock = clock;
	}
	if (format == set->format && checker->expected.facts->report_timestamp_hz)
		choose_limited(checker);
}

static bool count_clocks(const struct gct_checker *checker, const struct gct_accumulator *deltas,
			 uint64_t *clocks)
{
	if (checker->counters.clock) {
		*clocks = gct_counter_value(checker->counters.clock, deltas->slots).integer;
		return true;
	}
	*clocks = deltas->slots[GCT_SLOT_CLOCK];
	return checker->counters.has_clock;
}

/* The clock ticks that fit in an interval at the top frequency, or UINT64_MAX if unknown. */
static uint64_t most_clocks(const struct gct_gpu_facts *facts, uint64_t ticks)
{
	if (!facts->max_frequency_hz || !facts->report_timestamp_hz)
		return UINT64_MAX;

	const uint64_t clocks = gct_scale(ticks + TIMESTAMP_SLACK_TICKS, facts->max_frequency_hz,
					  facts->report_timestamp_hz);

	return clocks + clocks / SLACK_DIVISOR;
}

/*
 * The fastest counters add one for each EU in each clock tick. No source gives a rate for PEC
 * counters, so those must only not run backwards.
 */
static void judge_bounds(struct gct_checker *checker, const struct gct_accumulator *deltas)
{
	const struct gct_gpu_facts *facts = checker->expected.facts;
	const uint64_t index = checker->verdict.reports;
	const uint64_t ticks = deltas->slots[GCT_SLOT_TIME];
	const uint64_t possible = most_clocks(facts, ticks);
	const unsigned int eus = checker->counters.eus;
	uint64_t clocks, limit;

	if (!count_clocks(checker, deltas, &clocks))
		clocks = possible;
	if (clocks == UINT64_MAX && possible == UINT64_MAX)
		return;
	checker->verdict.rules[GCT_RULE_BOUNDS].judged++;
	if (clocks > possible) {
		gct_checker_blame(checker, GCT_RULE_BOUNDS, index,
				  "the clock moved by %" PRIu64 " in %" PRIu64
				  " timestamp ticks; %" PRIu64 " MHz allows %" PRIu64,
				  clocks, ticks, facts->max_frequency_hz / 1000000, possible);
		return;
	}
	if (!eus || !g_uint64_checked_mul(&limit, clocks + 1, eus))
		return;

	for (unsigned int i = 0; i < checker->counters.bounded_count; i++) {
		const struct gct_field *field = &checker->counters.bounded[i];
		const uint64_t delta = deltas->slots[field->slot];

		if (field->slot < GCT_SLOT_PEC && delta > limit) {
			gct_checker_blame(checker, GCT_RULE_BOUNDS, index,
					  "%s moved by %" PRIu64 " in %" PRIu64
					  " clocks; %u EUs allow %" PRIu64,
					  gct_slot_name(field->slot), delta, clocks, eus, limit);
			return;
		}
		if (field->bits == 64 && delta > INT64_MAX) {
			gct_checker_blame(checker, GCT_RULE_BOUNDS, index, "%s fell by %" PRIu64,
					  gct_slot_name(field->slot), -delta);
			return;
		}
	}
}

static void judge_ratios(struct gct_checker *checker, const struct gct_accumulator *deltas)
{
	const struct gct_metric_set *set = checker->expected.set;
	uint64_t clocks, least, most;
	bool judged = false;

	/* B counters have 32 bits even where the clock has more. */
	if (!count_clocks(checker, deltas, &clocks) || clocks > UINT32_MAX)
		return;
	for (unsigned int i = 0; i < GCT_BOOLEAN_COUNTERS; i++) {
		const uint64_t count = deltas->slots[GCT_SLOT_B + i];

		if (!(checker->counters.fixed_ratios & GCT_BIT(i)) ||
		    !gct_ratio_bounds(set, i, clocks, &least, &most))
			continue;
		judged = true;
		if (count >= least && count <= most)
			continue;
		gct_checker_blame(checker, GCT_RULE_RATIOS, checker->verdict.reports,
				  "B%u counted %" PRIu64 " in %" PRIu64
				  " clocks; %s makes it %u/%u of them, %" PRIu64 " to %" PRIu64,
				  i, count, clocks, set->symbol, set->boolean_ratios[i].numerator,
				  set->boolean_ratios[i].denominator, least, most);
		break;
	}
	checker->verdict.rules[GCT_RULE_RATIOS].judged += judged;
}

/* Unlike boolean counters, these are right only on average, so a window of them is judged. */
static void judge_ticks(struct gct_checker *checker)
{
	const struct gct_gpu_facts *facts = checker->expected.facts;
	const struct gct_counter_state *state = &checker->counters;
	const uint64_t clocks = state->window.slots[GCT_SLOT_CLOCK];
	const unsigned int cores = gct_topology_subslices(&facts->topology);

	if (clocks > GCT_MASK(gct_format_bits(checker->expected.format, GCT_SLOT_PEC) - 1) / cores)
		return;
	checker->verdict.rules[GCT_RULE_RATIOS].judged++;

	const int stray = gct_first_stray_ticks(state->tick_counters, facts, &state->window);

	if (stray >= 0)
		gct_checker_blame(checker, GCT_RULE_RATIOS, checker->verdict.reports,
				  "PEC%d counted %" PRIu64 " in %" PRIu64
				  " clocks; %s makes it count them in each of %u cores",
				  stray, state->window.slots[GCT_SLOT_PEC + stray], clocks,
				  checker->expected.set->symbol, cores);
}

static void judge_maxima(struct gct_checker *checker)
{
	const struct gct_metric_set *set = checker->expected.set;
	const struct gct_counter_state *state = &checker->counters;
	struct gct_rule_result *result = &checker->verdict.rules[GCT_RULE_MAXIMA];

	result->judged++;
	gct_program_run(&set->program, state->window.slots, state->cells);
	for (size_t i = 0; i < state->limited_count; i++) {
		const struct gct_counter *counter = state->limited[i];

		if (!passes_maximum(state, counter))
			continue;

		g_autofree char *formula =
			result->broken ? NULL : gct_counter_explain(counter, state->window.slots);

		gct_checker_blame(checker, GCT_RULE_MAXIMA, checker->verdict.reports,
				  "over the maximum of %.15g since report %" PRIu64 ": %s",
				  value_of(state, set, counter->maximum), state->window_start,
				  formula ? formula : counter->symbol);
		break;
	}
}

static void start_window(struct gct_checker *checker)
{
	checker->counters.window = (struct gct_accumulator){ 0 };
	checker->counters.window_start = checker->verdict.reports;
}

static void judge_deltas(struct gct_checker *checker, const struct gct_accumulator *deltas)
{
	struct gct_counter_state *state = &checker->counters;

	judge_bounds(checker, deltas);
	if (!checker->expected.set)
		return;
	judge_ratios(checker, deltas);

	if (!state->limited_count && !state->tick_counters)
		return;
	for (unsigned int slot = 0; slot < GCT_SLOT_COUNT; slot++)
		state->window.slots[slot] += deltas->slots[slot];
	if (state->window.slots[GCT_SLOT_TIME] <
	    checker->expected.facts->report_timestamp_hz / WINDOWS_PER_SECOND)
		return;
	if (state->tick_counters)
		judge_ticks(checker);
	if (state->limited_count)
		judge_maxima(checker);
	start_window(checker);
}

/*
 * IGT's commit 10ab4b6fe: on silicon, a report of another reason throws off the clock and PEC.
 * @deltas are those from the report before, or NULL if that is not the last timer report.
 */
static void judge_between_timers(struct gct_checker *checker, const void *report,
				 const struct gct_accumulator *deltas)
{
	struct gct_counter_state *state = &checker->counters;
	const struct gct_format *format = checker->expected.format;

	if (!(gct_report_reasons(checker->gen, report) & GCT_REASON_TIMER))
		return;
	if (!state->has_timer_report) {
		start_window(checker);
	} else if (deltas) {
		judge_deltas(checker, deltas);
	} else {
		struct gct_accumulator since_timer = { 0 };

		gct_accumulate(&since_timer, format, state->last_timer_report, report);
		judge_deltas(checker, &since_timer);
	}
	memcpy(state->last_timer_report, report, format->size);
	state->has_timer_report = true;
}

void gct_counters_restart(struct gct_checker *checker, const void *report)
{
	start_window(checker);
	checker->counters.has_timer_report = false;
	gct_standstill_add(checker, report, NULL);
	judge_between_timers(checker, report, NULL);
}

void gct_counters_add(struct gct_checker *checker, const void *report)
{
	struct gct_accumulator deltas = { 0 };

	gct_accumulate(&deltas, checker->expected.format, checker->previous, report);
	if (!gct_id_rules(checker->gen)->counts_only_between_timers)
		judge_deltas(checker, &deltas);
	else if (gct_report_reasons(checker->gen, checker->previous) & GCT_REASON_TIMER)
		judge_between_timers(checker, report, &deltas);
	else
		judge_between_timers(checker, report, NULL);
	gct_standstill_add(checker, report, &deltas);
}
