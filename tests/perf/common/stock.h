/* What is left on one of the driver's lists is no leak to kmemleak. debugfs shows it. */
#pragma once

#include "gct_test.h"

struct usage {
	void (*run)(struct gct_test *t, void *data);
	void *data;
	int rounds; /* Between two counts. Each must leak for the test to fail. */
	bool beside_stream; /* An open stream keeps the GPU awake, so that is not waited for. */
};

/** expect_nothing_kept() - @usage leaves no buffer, batch or queue. Needs root and no rival. */
void expect_nothing_kept(struct gct_test *t, struct usage usage);
