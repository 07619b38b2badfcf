/* What a stream switches on costs power, and no report shows it. These take need_mmio. */
#pragma once

#include "common/mmio.h"
#include "fixture/stream.h"

/** expect_switched_on() - The clocks run that an open stream on @unit needs. */
void expect_switched_on(struct gct_test *t, const struct gct_oa_unit *unit);

/** expect_switched_off() - A refused open has taken back what the CPU wrote for it. */
void expect_switched_off(struct gct_test *t);

/** close_and_expect_rest() - Release @stream. All is then off, and no other bit has changed. */
void close_and_expect_rest(struct gct_test *t, struct gct_stream *stream, const char *after);
