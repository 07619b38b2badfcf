/* A spell of work on some engines, and what the meters make of it. */
#pragma once

#include "common/load.h"
#include "common/meter.h"

/* Shows a gross error. expect_accurate() is for the small ones. */
#define SHORT_SPELL_NS (15 * GCT_NS_PER_MS)

#define FIRST_ACCURATE_SPELL_NS (60 * GCT_NS_PER_MS)

/* A little under the 2 % that must be caught. */
#define WANTED_PRECISION 0.018

/* The GuC, and not the engine, dates a switch; the two may be this far apart. */
#define SWITCH_NS (50 * GCT_NS_PER_US)

/* i915's timer runs at 200 Hz. */
#define SAMPLE_PERIOD_NS (5 * GCT_NS_PER_MS)

enum spell_check {
	/* Between two readings while the batch runs, a meter gains all the time. */
	SPELL_INSIDE = 1 << 0,
	/* From before to after, it gains the batch's time at least, and what has passed at most. */
	SPELL_OUTSIDE = 1 << 1,
	SPELL_BOTH = SPELL_INSIDE | SPELL_OUTSIDE,
};

#define SPELL_MAX_METERS ((size_t)3 * GCT_MAX_ENGINES)

/* Start from { 0 }. */
struct spell {
	struct load *loads[SPELL_MAX_METERS];
	size_t load_count;
	struct watch {
		struct meter *meter;
		size_t load;
		/* Of the last run: from before to after, and what that should have been. */
		double gain_ns;
		struct bounds due;
		double hidden_error; /* The share by which the meter can still be wrong. */
		double matched_ns; /* The batch's own time, if the gain was close to it. */
	} watches[SPELL_MAX_METERS];
	size_t watch_count;
	struct meter *bystanders[SPELL_MAX_METERS];
	size_t bystander_count;
	/* Of the last run: before the first submission, and after the last batch. */
	struct instant from, to;
	struct instant began, released; /* Between these, all batches ran. */
	double own_ns[SPELL_MAX_METERS]; /* By each load's own timestamps. */
};

/** spell_watch() - @meter should count @load; or, if that is NULL, stand still under the others. */
void spell_watch(struct spell *spell, struct meter *meter, struct load *load);

/**
 * spell_run() - Run all loads at once for @ns or more. A wrong gain ends the test.
 * @checks: Of enum spell_check.
 *
 * Return: the largest error that the checks could have missed, as a share of the time.
 */
double spell_run(struct spell *spell, uint64_t ns, unsigned int checks);

/** expect_counted() - One short spell of one load, with one meter. */
void expect_counted(struct meter *meter, struct load *load, unsigned int checks);

/** expect_pulses_counted() - The same for several spells, down to an empty one. */
void expect_pulses_counted(struct meter *meter, struct load *load);

/** lengthen() - Make a spell of *@ns, in which @hidden could hide, long enough. False to stop. */
bool lengthen(struct gct_test *t, uint64_t *ns, double hidden);

/** expect_accurate() - Ever longer spells, until an error of 2 % could not have hidden. */
void expect_accurate(struct meter *meter, struct load *load);
