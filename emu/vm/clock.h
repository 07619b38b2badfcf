/*
 * The model's clock. Under TCG the guest's TSC is the host's, so counting the same ticks at the
 * rate that the guest was told keeps the two clocks from drifting apart.
 */
#pragma once

#include <stdint.h>

struct vm_clock {
	uint32_t tsc_khz;
	uint64_t start;
	uint64_t latest;
};

/* Measures the TSC's rate, which takes a few milliseconds. */
void vm_clock_start(struct vm_clock *clock);
/* Nanoseconds since the start. Never decreases. */
uint64_t vm_clock_now(struct vm_clock *clock);
