/* The global OA unit as a witness. */
#pragma once

#include "common/pmu_checks.h"
#include "fixture/sampling.h"

/** oa_start() - A stream of GctBasic, whose first reports have come. */
struct sampling oa_start(struct gct_test *t);

/** oa_busy_ns() - The render engine's busy time between two instants that have passed. */
struct bounds oa_busy_ns(struct gct_test *t, struct sampling *sampling, struct instant from,
			 struct instant to);

/** oa_busy_percent() - Its busy share of the sampling periods that lie wholly between them. */
double oa_busy_percent(struct gct_test *t, struct sampling *sampling, struct instant from,
		       struct instant to);

/** oa_mhz() - The clock's mean frequency between them. */
double oa_mhz(struct gct_test *t, struct sampling *sampling, struct instant from,
	      struct instant to);
