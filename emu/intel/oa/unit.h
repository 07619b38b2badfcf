/* An OA unit: counters that can be switched on, and the reports that they are read by. */
#pragma once

#include "intel/oa/format.h"

/* As they appear from bit 19 of a streamed report's id. */
enum intel_oa_reason {
	OA_SNAPSHOT = 0,
	OA_REASON_TIMER = BIT(0),
	OA_REASON_TRIGGER_1 = BIT(1),
	OA_REASON_TRIGGER_2 = BIT(2),
	OA_REASON_CONTEXT_SWITCH = BIT(3),
	OA_REASON_CLOCK_RATIO = BIT(5),
	OA_REASON_MMIO_TRIGGER = BIT(6),
};

/* Some bits of a register. An offset of 0 means that the unit has no such thing. */
struct intel_oa_bits {
	uint32_t offset;
	uint32_t mask;
};

/* A setting outside the unit, without which it counts wrongly what the model does not count. */
struct intel_oa_precondition {
	struct intel_oa_bits bits; /* Their offset of 0 ends a list. */
	uint32_t value;
	const char *failing; /* Completes "the OA unit is enabled, and". */
};

enum intel_oa_type {
	INTEL_OAG, /* The global unit, which up to gen11 is the only one. */
	INTEL_OAR, /* Its counters and its control register belong to the render context. */
	INTEL_OAC, /* Likewise for the compute context. */
	INTEL_OAM, /* A media unit with engines. */
	INTEL_OAM_SAG, /* The media GT's unit without engines. */
};

struct intel_oa_traits {
	enum intel_oa_type type;
	unsigned int media_slice;
	const struct intel_oa_format *const *formats;
	struct intel_oa_bits enable; /* Without it the unit always counts. */
	struct intel_oa_bits format;
	struct intel_oa_bits format_variant; /* Chooses a further INTEL_OA_FORMATS of formats. */
	/* In a context that has not enabled the unit, where IGT finds another than the usual. */
	const struct intel_oa_format *disabled_format;
	struct intel_oa_bits single_context; /* Counts only for the context named below. */
	struct intel_oa_bits context;
	bool snapshot_needs_flush;
	bool snapshot_may_be_redirected; /* See DOUBT_GGTT_SNAPSHOT_REDIRECTED. */
	bool snapshot_may_land_late; /* See DOUBT_SNAPSHOT_LANDS_LATE. */
	bool latches_apart; /* A report's counts are not all of one instant; see latch.c. */

	const struct intel_oa_precondition *preconditions; /* May be NULL. */
	struct intel_oa_bits pec_run; /* The PEC counters stand unless all of these are set. */
	struct intel_oa_bits pec_per_core; /* And unless these are, each sums over all cores. */

	struct intel_oa_bits resume; /* Without it no report reaches the buffer. */
	struct intel_oa_bits timer_enable;
	struct intel_oa_bits timer_exponent;
	unsigned int timestamp_shift; /* See intel_timestamp(). */
	bool timer_repeats; /* Now and then two timer reports share a timestamp. */
	bool may_lose_slow_reports; /* See DOUBT_SLOW_REPORTS_LOST. */

	uint32_t buffer; /* The register of its address; 0 for a unit that only takes snapshots. */
	struct intel_oa_bits buffer_size;
	struct intel_oa_bits buffer_times_8;
	struct intel_oa_bits buffer_in_ggtt;
	uint32_t head;
	uint32_t tail;
	uint32_t status;
	bool status_moves_tail; /* After a wrap, unless the write sets both wrap bits. */
	bool whole_reports; /* One that does not fit before the end starts again at offset 0. */
	uint32_t tlb_invalidate; /* Where the unit keeps translations until it is told. */

	uint32_t context_valid_bit; /* 0 where reports have no reason and no context. */
	bool valid_only_at_switch; /* The bit is clear in all other reports. */
	uint32_t ratio_bits; /* The bits of the id that can hold the clock ratios. */
	uint32_t debug;
	uint32_t report_triggers; /* The first of the eight registers. */
	uint32_t mmio_trigger; /* A write makes a report, with the value as its context. */
	uint32_t counter_registers; /* Where B0 to B7, then C0 to C7, can be read. */
};

/* The part of a report that the tail pointer has passed, and that is not yet in memory. */
struct intel_oa_unlanded {
	uint32_t offset;
	uint32_t size;
	uint32_t data[INTEL_MAX_REPORT_SIZE / 4];
	uint32_t tail_short_by; /* The tail moves in steps, and is first seen inside the report. */
	bool tail_was_read;
};

/* A snapshot on its way to memory. */
struct intel_oa_late_snapshot {
	uint8_t *target; /* NULL if there is none. */
	uint64_t time;
	unsigned int size;
	uint32_t data[INTEL_MAX_REPORT_SIZE / 4];
};

struct intel_oa {
	struct intel_gpu *gpu;
	struct intel_gt *gt;
	const struct intel_oa_traits *traits;
	struct intel_counters *counters; /* Its own, or those of the GT's first unit. */
	struct intel_counters own_counters;

	bool enabled;
	bool counting;
	/* While counting, what to add to the inputs' totals; otherwise the counters themselves. */
	struct intel_counts base;
	unsigned int generation; /* That of the inputs' program when the counters last started. */
	unsigned int reports; /* Of all kinds, for the faults that come in turns. */
	struct intel_counts latched; /* For the last report. */
	struct intel_oa_late_snapshot late;

	bool context_valid;
	uint32_t context;
	uint32_t previous_context;

	uint64_t period; /* In ticks; 0 while the timer is off. */
	uint64_t timer_time; /* Of the next timer report, or EMU_NEVER. */
	uint32_t tlb_address; /* Of the one translation that is kept: the buffer's first page. */
	const uint8_t *tlb_page;
	unsigned int tlb_busy_reads; /* Until an invalidation is done. */
	struct intel_oa_unlanded unlanded;
	struct intel_oa_unlanded overtaken; /* See FAULT_TAIL_AHEAD. */
	bool wrapped; /* Since the unit was enabled. */
};

/* What a context's image keeps of a per-context unit. */
struct intel_oa_context {
	uint32_t control;
	struct intel_counts counts;
};

static inline bool intel_oa_is_per_context(const struct intel_oa_traits *traits)
{
	return traits->type == INTEL_OAR || traits->type == INTEL_OAC;
}

static inline bool intel_oa_is_media(const struct intel_oa_traits *traits)
{
	return traits->type == INTEL_OAM || traits->type == INTEL_OAM_SAG;
}

/* Gives @gt the units of its row, once it has its engines. */
void intel_oa_init(struct intel_gt *gt);
void intel_oa_finish(struct intel_gt *gt);

/* The length of its list of formats. */
unsigned int intel_oa_format_codes(const struct intel_oa_traits *traits);
const struct intel_oa_format *intel_oa_largest_format(const struct intel_oa_traits *traits);

uint32_t intel_oa_bits(const struct intel_oa *oa, struct intel_oa_bits bits);
/* Whether all of @bits are set, or the unit has no such thing. */
bool intel_oa_allows(const struct intel_oa *oa, struct intel_oa_bits bits);
/* Encodes the counters as they are now, and returns the report's size, or 0. */
unsigned int intel_oa_capture(struct intel_oa *oa, uint32_t id, enum intel_oa_reason reason,
			      uint32_t *report);
/* What FAULT_SHORT_REPORT leaves of a report of @size bytes. */
unsigned int intel_oa_short_size(struct intel_oa *oa, unsigned int size);

/* The unit whose counters belong to the context on @engine, or NULL. */
struct intel_oa *intel_oa_context_unit(struct intel_engine *engine);

/* What the rest of the GPU tells the units. */
void intel_oa_context_switched(struct intel_engine *engine);
void intel_oa_save_context(struct intel_engine *engine, struct intel_oa_context *saved);
void intel_oa_restore_context(struct intel_engine *engine, const struct intel_oa_context *saved);

/* latch.c: counts and snapshots that come late. */
void intel_oa_latch(struct intel_oa *oa, enum intel_oa_reason reason, struct intel_counts *counts);
void intel_oa_delay_snapshot(struct intel_oa *oa, uint8_t *target, const void *data,
			     unsigned int size);
/* Writes the delayed snapshot if it is due by @time. Return: when to call again, or EMU_NEVER. */
uint64_t intel_oa_land_snapshot(struct intel_oa *oa, uint64_t time);

/* stream.c: the buffer, and what puts reports into it. */
void intel_oa_stream_init(struct intel_oa *oa);
void intel_oa_stream_report(struct intel_oa *oa, enum intel_oa_reason reason);
void intel_oa_stream_stop(struct intel_oa *oa);
void intel_oa_update_timer(struct intel_oa *oa);
/* Writes the timer reports that are due by @time, moving the GPU's time along. */
void intel_oa_run_timer(struct intel_oa *oa, uint64_t time);
