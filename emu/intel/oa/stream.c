/* An OA unit's ring buffer, and the timer and triggers that put reports into it. */
#include "intel/memory/gtt.h"
#include "intel/oa/unit.h"

#define POINTER_BITS 0xffffffc0U
#define SMALLEST_BUFFER (128U << 10)
#define STATUS_REPORT_LOST BIT(0)
#define STATUS_OVERFLOW BIT(1)
#define STATUS_WRAP_BITS (BIT(16) | BIT(17))
#define TLB_INVALIDATE BIT(0)
#define TLB_BUSY_READS 2

#define REASON_SHIFT 19
#define HASWELL_TIMER_ID 1 /* Drivers only rely on it not being 0. */
#define DEBUG_INCLUDE_RATIO BIT(6)
#define DEBUG_NO_MMIO_TRIGGER BIT(14)

#define REPORT_TRIGGER_CONTROL(n) (0x4 + 0x10 * (n))
#define REPORT_TRIGGER_INVERT_OUTPUT BIT(22)
#define REPORT_TRIGGER_ENABLE BIT(31)

/* The timer's flaws on healthy silicon. A late report swallows the periods that it overlaps. */
#define LATE_ONE_IN 128
#define LATE_MAX_TICKS 140
#define SKIPPED_ONE_IN 1024
#define REPEATED_ONE_IN 256
#define LOST_ONE_IN 4096
#define LOST_MAX_PERIOD 8
#define LOST_SLOW_ONE_IN 16
#define LOST_SLOW_PERIOD 16384 /* About a millisecond. */
#define LOST_AFTER_WRAP_ONE_IN 1024
#define LOST_AFTER_WRAP_MAX_PERIOD 256

/* A timer report's ways of landing late, beside the usual one of its second half. */
#define WHOLLY_LATE_ONE_IN 32
#define TAIL_INSIDE_ONE_IN 16
#define TAIL_STEP 64

#define GAP_PERIODS 64

static uint32_t buffer_start(const struct intel_oa *oa)
{
	return *intel_reg(oa->gpu, oa->traits->buffer) & POINTER_BITS;
}

static uint32_t buffer_size(const struct intel_oa *oa)
{
	return SMALLEST_BUFFER << (intel_oa_bits(oa, oa->traits->buffer_size) +
				   3 * intel_oa_bits(oa, oa->traits->buffer_times_8));
}

static uint32_t pointer_offset(const struct intel_oa *oa, uint32_t pointer_register)
{
	return ((*intel_reg(oa->gpu, pointer_register) & POINTER_BITS) - buffer_start(oa)) &
	       (buffer_size(oa) - 1);
}

static bool has_overflowed(const struct intel_oa *oa)
{
	return *intel_reg(oa->gpu, oa->traits->status) & STATUS_OVERFLOW;
}

/*
 * Drivers discard an overflowed buffer, so filling it further would only cost time. But a blocking
 * read tells of the overflow only once a whole report seems to wait, so the tail must get that far
 * past the head, even if the end of the buffer that is left unused lies between them.
 */
static bool is_given_up(const struct intel_oa *oa)
{
	if (!has_overflowed(oa))
		return false;

	const uint32_t ahead =
		pointer_offset(oa, oa->traits->tail) - pointer_offset(oa, oa->traits->head);

	return ahead % buffer_size(oa) >= 2 * INTEL_MAX_REPORT_SIZE;
}

/* Whether the unit would write to the page that an earlier buffer had at this address. */
static bool is_stale(struct intel_oa *oa, uint32_t address, const uint8_t *page)
{
	if (!oa->traits->tlb_invalidate || address - buffer_start(oa) >= INTEL_PAGE_SIZE)
		return false;
	if (oa->tlb_page && oa->tlb_address == buffer_start(oa))
		return oa->tlb_page != page;
	oa->tlb_address = buffer_start(oa);
	oa->tlb_page = page;
	return false;
}

static void write_tlb_invalidate(void *unit, G_GNUC_UNUSED uint32_t offset, uint32_t value)
{
	struct intel_oa *oa = unit;

	if (value & TLB_INVALIDATE)
		oa->tlb_busy_reads = TLB_BUSY_READS;
}

/* Drivers wait for the bit to clear, so it does only for one that looks again. */
static uint32_t read_tlb_invalidate(void *unit, G_GNUC_UNUSED uint32_t offset)
{
	struct intel_oa *oa = unit;

	if (oa->tlb_busy_reads && !--oa->tlb_busy_reads)
		oa->tlb_page = NULL;
	return oa->tlb_busy_reads ? TLB_INVALIDATE : 0;
}

/* A report that does not fit before the buffer's end goes on at its start. */
static void write_buffer(struct intel_oa *oa, uint32_t offset, const void *data, uint32_t size)
{
	for (uint32_t done = 0, part; done < size; done += part) {
		uint32_t address = buffer_start(oa) + ((offset + done) & (buffer_size(oa) - 1));
		struct intel_page page = intel_ggtt_page(oa->gpu, address);

		if (!page.data || page.scratch) {
			intel_complain(oa->gpu, "the OA buffer at %#x is not mapped in the GGTT",
				       buffer_start(oa));
			*intel_reg(oa->gpu, oa->traits->status) |= STATUS_OVERFLOW;
			return;
		}
		part = MIN(size - done, INTEL_PAGE_SIZE - address % INTEL_PAGE_SIZE);
		if (is_stale(oa, address, page.data))
			intel_complain(oa->gpu, "reports are lost: the OA unit's TLB is stale");
		else
			memcpy(page.data + address % INTEL_PAGE_SIZE, (const uint8_t *)data + done,
			       part);
	}
}

static void land(struct intel_oa *oa, struct intel_oa_unlanded *part)
{
	write_buffer(oa, part->offset, part->data, part->size);
	part->size = 0;
}

/* Writes reach memory in order, so only the latest report can be incomplete. */
static void write_part(struct intel_oa *oa, uint32_t offset, const uint32_t *report, uint32_t size,
		       bool by_timer)
{
	const uint32_t dice = by_timer ? g_rand_int(oa->gpu->random) : 0;
	const uint32_t landed = dice % WHOLLY_LATE_ONE_IN == 1 ? 0 : size / 2;

	if (oa->gpu->faults[FAULT_TAIL_AHEAD]) {
		land(oa, &oa->overtaken);
		oa->overtaken = oa->unlanded;
	} else {
		land(oa, &oa->unlanded);
	}
	write_buffer(oa, offset, report, landed);
	oa->unlanded.offset = offset + landed;
	oa->unlanded.size = size - landed;
	oa->unlanded.tail_was_read = false;
	oa->unlanded.tail_short_by = dice % TAIL_INSIDE_ONE_IN == 2 ? TAIL_STEP : 0;
	memcpy(oa->unlanded.data, (const uint8_t *)report + landed, size - landed);
}

/* A driver may trust a tail that it has seen twice, as Linux 6.1 does. */
static uint32_t read_tail(void *unit, uint32_t offset)
{
	struct intel_oa *oa = unit;
	uint32_t tail = *intel_reg(oa->gpu, offset);

	if (oa->unlanded.tail_was_read && !oa->gpu->faults[FAULT_TAIL_AHEAD])
		land(oa, &oa->unlanded);
	if (!oa->unlanded.tail_was_read && oa->unlanded.size && pointer_offset(oa, offset))
		tail -= oa->unlanded.tail_short_by;
	oa->unlanded.tail_was_read = true;
	return tail;
}

static void write_status(void *unit, uint32_t offset, uint32_t value)
{
	struct intel_oa *oa = unit;
	uint32_t *tail = intel_reg(oa->gpu, oa->traits->tail);

	if (oa->wrapped && (value & STATUS_WRAP_BITS) != STATUS_WRAP_BITS)
		*tail = (*tail & ~POINTER_BITS) | buffer_start(oa);
	*intel_reg(oa->gpu, offset) = value & ~STATUS_WRAP_BITS;
}

void intel_oa_stream_stop(struct intel_oa *oa)
{
	land(oa, &oa->overtaken);
	land(oa, &oa->unlanded);
	oa->wrapped = false;
}

/* How much of the buffer is used for reports of @size. */
static uint32_t capacity(const struct intel_oa *oa, uint32_t size)
{
	bool whole = oa->traits->whole_reports && !oa->gpu->faults[FAULT_REPORT_SPLIT_AT_END];

	return buffer_size(oa) - (whole ? buffer_size(oa) % size : 0);
}

static void write_report(struct intel_oa *oa, uint32_t offset, const uint32_t *report,
			 uint32_t size, bool by_timer)
{
	const bool *faults = oa->gpu->faults;

	if (faults[FAULT_SHORT_REPORT])
		write_buffer(oa, offset, report, intel_oa_short_size(oa, size));
	else if (faults[FAULT_SPLIT_REPORT_CUT])
		write_buffer(oa, offset, report, MIN(size, buffer_size(oa) - offset));
	else
		write_part(oa, offset, report, size, by_timer);
}

static void append(struct intel_oa *oa, const uint32_t *report, uint32_t size, bool by_timer)
{
	const bool *faults = oa->gpu->faults;
	uint32_t *tail_register = intel_reg(oa->gpu, oa->traits->tail);
	uint32_t end = capacity(oa, size);
	uint32_t tail = pointer_offset(oa, oa->traits->tail);
	uint32_t head = pointer_offset(oa, oa->traits->head);

	if (!faults[FAULT_SLOT_SKIPPED_AT_WRAP] || tail || !head)
		write_report(oa, tail, report, size, by_timer);
	oa->wrapped |= tail + size >= end;
	*tail_register =
		(*tail_register & ~POINTER_BITS) | (buffer_start(oa) + (tail + size) % end);
	if ((tail + end - head) % end + size >= end && !faults[FAULT_OVERFLOW_UNFLAGGED])
		*intel_reg(oa->gpu, oa->traits->status) |= STATUS_OVERFLOW;
}

static uint32_t report_id(const struct intel_oa *oa, enum intel_oa_reason reason)
{
	const struct intel_oa_traits *traits = oa->traits;
	struct intel_gt *gt = oa->gt;
	uint32_t ratio = gt->power.ratio;
	uint32_t id = gt->gpu->faults[FAULT_NO_REASON] ? 0 : (uint32_t)reason << REASON_SHIFT;

	if (!traits->context_valid_bit)
		return HASWELL_TIMER_ID;
	if ((oa->context_valid &&
	     (!traits->valid_only_at_switch || reason == OA_REASON_CONTEXT_SWITCH)) ||
	    gt->gpu->faults[FAULT_CONTEXT_ALWAYS_VALID])
		id |= traits->context_valid_bit;
	/* The unslice ratio, then the slice ratio in two pieces. */
	if (traits->ratio_bits && *intel_reg(gt->gpu, traits->debug) & DEBUG_INCLUDE_RATIO)
		id |= (ratio | ratio << 25 | ratio >> 7 << 9) & traits->ratio_bits;
	return id;
}

void intel_oa_stream_report(struct intel_oa *oa, enum intel_oa_reason reason)
{
	uint32_t report[INTEL_MAX_REPORT_SIZE / 4];
	uint32_t size;

	if (!oa->enabled || !oa->traits->buffer || is_given_up(oa) ||
	    !intel_oa_allows(oa, oa->traits->resume))
		return;
	if (!intel_oa_allows(oa, oa->traits->buffer_in_ggtt)) {
		intel_complain(oa->gpu,
			       "reports are lost: the OA buffer is taken to be in a PPGTT");
		*intel_reg(oa->gpu, oa->traits->status) |= STATUS_OVERFLOW;
		return;
	}
	size = intel_oa_capture(oa, report_id(oa, reason), reason, report);
	if (size)
		append(oa, report, size, reason == OA_REASON_TIMER);
}

/* The timer fires when the timestamp's bit of half the period rises. */
static void schedule_timer(struct intel_oa *oa)
{
	struct intel_gt *gt = oa->gt;
	unsigned int shift = oa->traits->timestamp_shift;
	uint64_t half = oa->period / 2;
	uint64_t ticks = ((intel_timestamp(gt, shift) + half) & -oa->period) + oa->period - half;
	uint32_t dice = g_rand_int(gt->gpu->random);

	if (dice % SKIPPED_ONE_IN == 1)
		ticks += oa->period;
	else if (dice % LATE_ONE_IN == 0)
		ticks += g_rand_int_range(gt->gpu->random, 1, LATE_MAX_TICKS);
	if (gt->gpu->faults[FAULT_TIMER_GAPS] && ticks / oa->period / GAP_PERIODS % 2)
		ticks += GAP_PERIODS * oa->period;
	oa->timer_time = intel_timestamp_time(gt, ticks, shift);
}

void intel_oa_update_timer(struct intel_oa *oa)
{
	const bool *faults = oa->gpu->faults;
	uint64_t period = 0;

	if (oa->enabled && intel_oa_bits(oa, oa->traits->timer_enable)) {
		/* Beyond this the first report is centuries away. */
		unsigned int exponent = MIN(intel_oa_bits(oa, oa->traits->timer_exponent), 56);

		period = 2ULL << exponent << faults[FAULT_PERIOD_DOUBLED] >>
			 faults[FAULT_PERIOD_HALVED];
	}
	if (period == oa->period)
		return;
	oa->period = period;
	oa->timer_time = EMU_NEVER;
	if (period)
		schedule_timer(oa);
}

/* Only a loss makes the driver write the status register of a running unit. */
static bool loses_report(struct intel_oa *oa)
{
	if (oa->traits->status_moves_tail && oa->wrapped &&
	    oa->period <= LOST_AFTER_WRAP_MAX_PERIOD)
		return intel_one_in(oa->gpu, LOST_AFTER_WRAP_ONE_IN);
	if (oa->traits->may_lose_slow_reports && oa->period == LOST_SLOW_PERIOD &&
	    intel_doubt(oa->gpu, DOUBT_SLOW_REPORTS_LOST))
		return intel_one_in(oa->gpu, LOST_SLOW_ONE_IN);
	return oa->period <= LOST_MAX_PERIOD && intel_one_in(oa->gpu, LOST_ONE_IN);
}

static void fire_timer(struct intel_oa *oa)
{
	struct intel_gpu *gpu = oa->gpu;

	if (loses_report(oa)) {
		*intel_reg(gpu, oa->traits->status) |= STATUS_REPORT_LOST;
		return;
	}
	intel_oa_stream_report(oa, OA_REASON_TIMER);
	if (gpu->faults[FAULT_REPORTS_REPEATED] ||
	    (oa->traits->timer_repeats && intel_one_in(gpu, REPEATED_ONE_IN)))
		intel_oa_stream_report(oa, OA_REASON_TIMER);
}

void intel_oa_run_timer(struct intel_oa *oa, uint64_t time)
{
	struct intel_gt *gt = oa->gt;
	uint64_t resume = gt->now;

	while (oa->timer_time <= time) {
		gt->now = has_overflowed(oa) ? time : oa->timer_time;
		fire_timer(oa);
		schedule_timer(oa);
	}
	/* Another unit's timer may be due within the same span. */
	gt->now = resume;
}

static bool trigger_output(uint32_t control)
{
	return control & REPORT_TRIGGER_ENABLE && control & REPORT_TRIGGER_INVERT_OUTPUT;
}

/* The triggers' inputs are taken to be low, so software fires one by inverting its output. */
static void write_report_trigger(void *unit, uint32_t offset, uint32_t value)
{
	struct intel_oa *oa = unit;
	uint32_t *control = intel_reg(oa->gpu, offset);
	bool first = offset == oa->traits->report_triggers + REPORT_TRIGGER_CONTROL(0);

	if (trigger_output(value) && !trigger_output(*control))
		intel_oa_stream_report(oa, first ? OA_REASON_TRIGGER_1 : OA_REASON_TRIGGER_2);
	*control = value;
}

static void write_mmio_trigger(void *unit, G_GNUC_UNUSED uint32_t offset, uint32_t marker)
{
	struct intel_oa *oa = unit;
	uint32_t context = oa->context;

	if (*intel_reg(oa->gpu, oa->traits->debug) & DEBUG_NO_MMIO_TRIGGER)
		return;
	if (!oa->gpu->faults[FAULT_TRIGGER_MARKER_LOST])
		oa->context = marker;
	intel_oa_stream_report(oa, OA_REASON_MMIO_TRIGGER);
	oa->context = context;
}

void intel_oa_stream_init(struct intel_oa *oa)
{
	if (oa->traits->buffer)
		intel_mmio_hook(oa->gpu, oa->traits->tail, 1, read_tail, NULL, oa);
	if (oa->traits->status_moves_tail)
		intel_mmio_hook(oa->gpu, oa->traits->status, 1, NULL, write_status, oa);
	if (oa->traits->mmio_trigger)
		intel_mmio_hook(oa->gpu, oa->traits->mmio_trigger, 1, NULL, write_mmio_trigger, oa);
	if (oa->traits->tlb_invalidate)
		intel_mmio_hook(oa->gpu, oa->traits->tlb_invalidate, 1, read_tlb_invalidate,
				write_tlb_invalidate, oa);
	for (unsigned int n = 0; oa->traits->report_triggers && n < 2; n++)
		intel_mmio_hook(oa->gpu, oa->traits->report_triggers + REPORT_TRIGGER_CONTROL(n), 1,
				NULL, write_report_trigger, oa);
}
