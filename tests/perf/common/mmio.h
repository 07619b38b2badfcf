/* The GPU's registers, for tests of what no report shows. */
#pragma once

#include "gct_test.h"

/* Holds forcewake until the test ends. A kernel that is locked down makes the test skip. */
extern const struct gct_need need_mmio;

/** mmio_open() - As that need, until mmio_close(). Return: false where it would skip. */
bool mmio_open(struct gct_test *t);
void mmio_close(struct gct_test *t);

/** read_register() - Under i915, once the GPU is idle. */
uint32_t read_register(struct gct_test *t, uint32_t offset);

/** read_busy_register() - While a batch runs; gen8 on. */
uint32_t read_busy_register(struct gct_test *t, uint32_t offset);

void write_register(struct gct_test *t, uint32_t offset, uint32_t value);
