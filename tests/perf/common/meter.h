/*
 * A total of time that the kernel keeps, such as an engine's busy time. Each reading lies between
 * two looks at the clocks, so the time between two readings has bounds and needs no tolerance.
 */
#pragma once

#include "gct_test.h"

/* Spread-spectrum clocking takes off up to 0.5 %, and NTP slews the CPU's clock by 0.05 %. */
#define CPU_CLOCK_TOLERANCE 0.006

struct instant {
	uint64_t cpu_ns;
	uint32_t gpu_ticks;
};

struct bounds {
	double least;
	double most;
};

struct meter {
	struct gct_test *t;
	char name[96]; /* A noun phrase, for messages. */
	uint64_t (*count)(const struct meter *meter);
	const void *source; /* These two are count()'s own. */
	int index;
	double ns_per_count;

	double finished_share; /* What the driver's rounding leaves of finished work; 0 for all. */
	bool sampled; /* It moves only when the driver's timer looks at the hardware. */
	bool lags; /* It shows a batch only once that has left the engine. */
	bool sleeps; /* The GPU's clock is left alone, as a look at it wakes the GPU. */
	struct instant opened;
};

struct meter_reading {
	double ns;
	struct instant from, to;
};

/** meter_new() - A copy of @description that belongs to the test. Call it before opening. */
GCT_PRINTF(3)
struct meter *meter_new(struct gct_test *t, const struct meter *description, const char *name, ...);

struct instant meter_now(const struct meter *meter);

/** time_between() - In ns, by whichever of the CPU's and the GPU's clocks gives less and more. */
struct bounds time_between(const struct meter *meter, struct instant from, struct instant to);

/** meter_elapsed() - How much time can have passed between two readings. */
struct bounds meter_elapsed(const struct meter *meter, const struct meter_reading *first,
			    const struct meter_reading *last);

struct meter_reading meter_read(const struct meter *meter);

/** meter_read_moving() - Read once it has moved, which dates a sample too. Fails if it does not. */
struct meter_reading meter_read_moving(const struct meter *meter, const char *when);

/** meter_read_settled() - Read once it rests at @least_ns or more, or that has been given up. */
struct meter_reading meter_read_settled(const struct meter *meter, double least_ns);

/** expect_full_rate() - The meter has gained all the time between two meter_read_moving(). */
bool expect_full_rate(const struct meter *meter, const struct meter_reading *first,
		      const struct meter_reading *last, const char *when);

/** expect_running() - The same for two readings that it takes itself, @ns apart. */
void expect_running(const struct meter *meter, uint64_t ns, const char *when);

/** expect_still() - The @meters stand still for a while, once the driver's own work is over. */
void expect_still(struct meter *const *meters, size_t count, const char *when);

/** pause_for() - Sleep by the CPU's clock, which leaves the GPU alone. */
void pause_for(uint64_t ns);
