/* Choosing by its callers which allocation may fail. A choice holds until the test ends. */
#pragma once

#include "gct_test.h"

extern const struct gct_need need_fault_filter;

/** fail_only_within() - Only what @function of the module @driver allocates itself. */
void fail_only_within(struct gct_test *t, const char *driver, const char *function);

/** never_fail_below() - All but what @function allocates, or anything that it calls. */
void never_fail_below(struct gct_test *t, const char *driver, const char *function);
