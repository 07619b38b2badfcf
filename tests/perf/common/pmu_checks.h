/* What i915's and xe's PMUs both promise. Each binary declares these under IGT's names. */
#pragma once

#include "common/pmu.h"
#include "intel/fixture/frequency.h"

/* pmu_engines.c */

void check_idle_engines(struct gct_test *t);
/** check_each_engine() - A dynamic subtest for each. */
void check_each_engine(struct gct_test *t);
void check_one_engine_of_all(struct gct_test *t);
/** check_engines_together() - All at once, but for @spared, which may be NULL. */
void check_engines_together(struct gct_test *t, const struct gct_engine *spared);
void check_accuracy(struct gct_test *t);
void check_pulses(struct gct_test *t);
void check_opened_under_load(struct gct_test *t);
void check_two_contexts(struct gct_test *t);
void check_two_readers(struct gct_test *t);
void check_disabled_event(struct gct_test *t);
void check_engine_reset(struct gct_test *t);
void check_wrap(struct gct_test *t);

/** expect_total_survives() - No engine's total falls or leaps across @upset, and they count on. */
void expect_total_survives(struct gct_test *t, void (*upset)(struct gct_test *t), const char *what);

/* For check_wrap(). */
extern const struct gct_need need_minutes;

/* pmu_interface.c */

void check_refused_modes(struct gct_test *t);
void check_file_modes(struct gct_test *t);
void check_privilege(struct gct_test *t);
void check_faulting_read(struct gct_test *t);
void check_event_holds_driver(struct gct_test *t);
void check_unbind(struct gct_test *t);

/* pmu_power.c */

void check_sleep(struct gct_test *t, const struct gct_engine *engine);

/* In MHz. */
struct pinned {
	struct bounds requested;
	struct bounds actual;
};

/** pin_frequency() - Pin @engine's GT, which has work, and wait until the driver says that it is.
 */
struct pinned pin_frequency(struct gct_test *t, const struct gct_engine *engine,
			    enum gct_frequency limit);

/** mean_frequency() - What a meter of a frequency gives over a spell of work, in MHz. */
struct bounds mean_frequency(const struct meter *meter);

void check_frequencies(struct gct_test *t, const struct gct_engine *engine);
