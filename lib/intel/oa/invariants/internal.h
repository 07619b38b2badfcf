#pragma once

#include "invariants/checker.h"

/* Enough timer reports for their median interval to be a regular one. */
#define GCT_PERIOD_SAMPLE 32

struct gct_timer_report {
	uint64_t index;
	uint64_t time; /* In ticks, without wraps. */
	bool follows_gap; /* The timer report before it is not known. */
};

struct gct_period_state {
	/* Held back while the period is being found. */
	struct gct_timer_report waiting[GCT_PERIOD_SAMPLE];
	unsigned int waiting_count;
	bool gap;

	uint64_t times[2]; /* The latest distinct timestamps, newest first. */
	unsigned int known_times;
	uint64_t intervals;
	uint64_t irregular;
	uint64_t first_irregular;
	uint64_t first_irregular_ticks;
};

struct gct_counter_state {
	struct gct_field bounded[GCT_SLOT_COUNT];
	unsigned int bounded_count;
	unsigned int eus;
	unsigned int fixed_ratios; /* A bit for each B counter of the format that has one. */
	bool has_clock;
	const struct gct_counter *clock; /* Stands in where the format has no clock. */
	uint32_t tick_counters; /* See gct_tick_counters(). */

	uint8_t last_timer_report[GCT_MAX_REPORT_SIZE];
	bool has_timer_report;

	struct gct_accumulator window;
	uint64_t window_start;
	struct gct_cell *cells;
	const struct gct_counter **limited; /* Those whose maxima are judged. */
	size_t limited_count;
};

/* Intervals in which something should have moved, and did not. */
struct gct_still_span {
	uint64_t intervals;
	uint64_t ticks;
	uint64_t first_report; /* That ends the first of them. */
};

struct gct_standstill_state {
	uint32_t context; /* The one that is known to run, or GCT_NO_CONTEXT. */
	struct gct_still_span clock; /* Up to the latest report. */
	struct gct_still_span counters; /* In the whole stream. */
	bool counters_moved;
};

struct gct_checker {
	struct gct_checker_config expected;
	const struct gct_gen *gen;
	struct gct_checker_result
		verdict; /* Its count of reports is the index of the one in hand. */
	uint64_t clock_wrap_ticks;

	uint8_t previous[GCT_MAX_REPORT_SIZE];
	bool has_previous;
	uint64_t time;

	struct gct_period_state period;
	struct gct_counter_state counters;
	struct gct_standstill_state standstill;
};

/** gct_checker_blame() - Note that report @index breaks @rule. */
GCT_PRINTF(4)
void gct_checker_blame(struct gct_checker *checker, enum gct_rule rule, uint64_t index,
		       const char *format, ...);

void gct_period_add(struct gct_checker *checker);
void gct_period_finish(struct gct_checker *checker);

/** gct_standstill_add() - @deltas are those up to @report, or NULL if it begins a sequence. */
void gct_standstill_add(struct gct_checker *checker, const void *report,
			const struct gct_accumulator *deltas);
void gct_standstill_finish(struct gct_checker *checker);

void gct_counters_init(struct gct_checker *checker);
/** gct_counters_restart() - @report begins a sequence: there is no delta up to it. */
void gct_counters_restart(struct gct_checker *checker, const void *report);
void gct_counters_add(struct gct_checker *checker, const void *report);
