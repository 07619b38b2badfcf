/* What a board has that a fault can break. It all follows from the rows. */
#pragma once

#include "intel/chips/board.h"

enum intel_part {
	PART_SPLIT_SNAPSHOTS = BIT(0), /* A snapshot takes two packets. */
	PART_KNOWN_UNITS = BIT(1), /* Its timestamp and counters have documented units. */
	PART_USER_GGTT = BIT(2), /* A user's batch may use the GGTT beside its PPGTT. */
	PART_EXERCISES = BIT(3), /* gct runs shaders of known size on it. */
	PART_DISPATCHES = BIT(4),
	PART_ABSENT_CORE = BIT(5),
	PART_SEVERAL_FORMATS = BIT(6),
	PART_DESCENDING_ROWS = BIT(7),
	PART_CLOCK_FIELD = BIT(8),
	PART_40_BIT_COUNTERS = BIT(9),
	PART_64_BIT_COUNTERS = BIT(10),
	PART_STREAM = BIT(11),
	PART_UNEQUAL_PIPES = BIT(12), /* The kind of an instruction decides which pipe runs it. */
	PART_WHOLE_REPORTS = BIT(13),
	PART_REPORT_REASONS = BIT(14),
	PART_CONTEXT_COUNTERS = BIT(15), /* Counters that run for one context only. */
	PART_MMIO_TRIGGER = BIT(16),
	PART_MEDIA_UNIT = BIT(17),
	PART_BUSY_COUNTER = BIT(18),
	PART_RENDER_ONLY_BUSY = BIT(19),
	PART_BOOLEAN_LOGIC = BIT(20),
	PART_MUX = BIT(21),
	PART_FLEX = BIT(22),
	PART_GLOBAL_FLEX = BIT(23), /* Flex registers that no context image keeps. */
	PART_SELECTS = BIT(24),
	PART_PEC = BIT(25),
	PART_LISTED_FLEX = BIT(26), /* The driver has the GuC restore them after a reset. */
	PART_PIXEL_TESTS = BIT(27), /* The model discards pixels, and tests depth and alpha. */
	PART_ENDLESS_TIMESLICES = BIT(28), /* The driver asks the GuC for them. */
	PART_DENIED_REGISTERS = BIT(29), /* The driver's whitelist has entries that deny. */
	PART_VERTEX_THREADS = BIT(30), /* The model runs them, and a fixed counter counts them. */
};

uint32_t intel_board_parts(const struct intel_board *board, const char *driver_name);

/* Where the driver takes its PMU's figures, fdinfo and EU stalls from. */
enum intel_usage_source {
	USAGE_I915 = BIT(0), /* It samples the engines' wait flags. */
	USAGE_XE = BIT(1), /* It has restore batches, and asks the GuC for its share of time. */
	USAGE_RING = BIT(2), /* It samples whether an engine is idle. */
	USAGE_GUC = BIT(3),
	USAGE_CONTEXT_CLOCK = BIT(4),
	USAGE_POWER = BIT(5), /* RC6 and a frequency that changes. */
	USAGE_STALLS = BIT(6),
};

uint32_t intel_board_usage(const struct intel_board *board, const char *driver_name);
