/* Requests that find the kernel short of memory or descriptors, at each point in turn. */
#pragma once

#include "gct_test.h"

/* A kernel that can make a chosen allocation fail. */
extern const struct gct_need need_fault_injection;

struct scarce_request {
	const char *what; /* Completes "cannot ...". */
	int (*make)(void *data); /* Gives a negative errno, or else what take_back() gets. */
	void (*take_back)(void *data, int result); /* May be NULL. */
	void *data;
	int other_error; /* That it also gives for want of memory, or 0. */
	unsigned int spared; /* So many of its first allocations and copies do not fail. */
	unsigned int last; /* If not 0, none after this one fails. */
	void (*check_refusal)(struct gct_test *t); /* May be NULL. */
	bool one_sweep; /* For a request that takes seconds, and allocates alike each time. */
};

/** take_back_descriptor() - For a request that opens one. */
void take_back_descriptor(void *data, int fd);

/**
 * expect_survives_failed_allocations() - Fail each allocation and copy of @request in turn.
 *
 * It must then succeed, or give ENOMEM, ENOSPC or EFAULT, and succeed afterwards. The harness and a
 * debug kernel tell whether it left anything behind.
 */
void expect_survives_failed_allocations(struct gct_test *t, struct scarce_request request);

/** expect_failures_keep_nothing() - The same, and what it allocated stays on no list either. */
void expect_failures_keep_nothing(struct gct_test *t, struct scarce_request request);

/** count_allocations() - The most allocations and copies that @request makes in a few tries. */
unsigned int count_allocations(struct gct_test *t, struct scarce_request request);

/** expect_survives_without_descriptors() - The same for EMFILE, on any kernel. */
void expect_survives_without_descriptors(struct gct_test *t, struct scarce_request request);
