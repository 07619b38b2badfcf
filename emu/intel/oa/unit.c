/* When an OA unit's counters run, and what they read. */
#include "intel/oa/unit.h"
#include "intel/oa/selects.h"

#define CONTEXT_CONTROL_OA_ENABLE BIT(8)
#define DEBUG_NO_SWITCH_REPORTS BIT(1)
#define DEBUG_NO_RATIO_REPORTS BIT(5)

/* How far at most a counter starts below its wrap: at 300 MHz, 300 ms and 50 ms of busy time. */
#define CLOCK_DISTANCE 90000000
#define BUSY_DISTANCE 15000000
#define OTHER_DISTANCE 4096

#define DISABLED_FORMAT 5
#define SHORT_BY 16
#define STEP_BACK_EVERY 7
#define STEP_BACK_TICKS (1 << 20)

uint32_t intel_oa_bits(const struct intel_oa *oa, struct intel_oa_bits bits)
{
	if (!bits.offset)
		return 0;
	return (*intel_reg(oa->gpu, bits.offset) & bits.mask) >> __builtin_ctz(bits.mask);
}

bool intel_oa_allows(const struct intel_oa *oa, struct intel_oa_bits bits)
{
	return !bits.offset || (*intel_reg(oa->gpu, bits.offset) & bits.mask) == bits.mask;
}

/* Adds the inputs' totals to @counts, or with a @sign of -1 takes them away. */
static void add_inputs(const struct intel_oa *oa, struct intel_counts *counts, uint64_t sign)
{
	struct intel_counts inputs;

	intel_counters_read(oa->counters, intel_oa_is_per_context(oa->traits), &inputs);
	counts->clock += sign * inputs.clock;
	for (unsigned int i = 0; i < INTEL_A_COUNTERS; i++)
		counts->a[i] += sign * inputs.a[i];
	for (unsigned int i = 0; i < INTEL_B_COUNTERS; i++) {
		counts->b[i] += sign * inputs.b[i];
		counts->c[i] += sign * inputs.c[i];
	}
}

static void read_counts(const struct intel_oa *oa, struct intel_counts *counts)
{
	*counts = oa->base;
	if (oa->counting)
		add_inputs(oa, counts, 1);
}

static void set_counting(struct intel_oa *oa, bool counting)
{
	if (counting != oa->counting)
		add_inputs(oa, &oa->base, counting ? -1 : 1);
	oa->counting = counting;
}

static uint64_t below_wrap(struct intel_gpu *gpu, enum intel_event event)
{
	int32_t distance = OTHER_DISTANCE;

	if (event == INTEL_EVENT_CLOCK || event == INTEL_EVENT_RENDER_STARVED)
		distance = CLOCK_DISTANCE;
	else if (event == INTEL_EVENT_RENDER_BUSY || event == INTEL_EVENT_SECOND_SLICE_BUSY)
		distance = BUSY_DISTANCE;
	return -(uint64_t)g_rand_int_range(gpu->random, distance / 2, distance);
}

/* Counters promise no starting value, so they get the one that is hardest on their readers. */
static void start_near_wrap(struct intel_oa *oa)
{
	struct intel_gpu *gpu = oa->gpu;

	oa->base.clock = below_wrap(gpu, INTEL_EVENT_CLOCK);
	for (unsigned int i = 0; i < INTEL_A_COUNTERS; i++)
		oa->base.a[i] = below_wrap(gpu, oa->counters->sources[i].event);
	for (unsigned int i = 0; i < INTEL_B_COUNTERS; i++) {
		oa->base.b[i] = below_wrap(gpu, INTEL_EVENT_CLOCK);
		oa->base.c[i] = below_wrap(gpu, INTEL_EVENT_CLOCK);
	}
	oa->generation = oa->counters->generation;
}

static bool sees(const struct intel_oa *oa, const struct intel_engine *engine)
{
	static const uint32_t classes[] = {
		[INTEL_OAG] = BIT(INTEL_ENGINE_RENDER) | BIT(INTEL_ENGINE_COMPUTE),
		[INTEL_OAR] = BIT(INTEL_ENGINE_RENDER),
		[INTEL_OAC] = BIT(INTEL_ENGINE_COMPUTE),
		[INTEL_OAM] = BIT(INTEL_ENGINE_VIDEO) | BIT(INTEL_ENGINE_VIDEO_ENHANCE),
		[INTEL_OAM_SAG] = 0,
	};

	return classes[oa->traits->type] & BIT(engine->traits->class) &&
	       oa->traits->media_slice == engine->traits->media_slice;
}

static struct intel_engine *first_engine(const struct intel_oa *oa)
{
	struct intel_engine *engine = oa->gt->engines;

	while (!sees(oa, engine))
		engine++;
	return engine;
}

static bool is_enabled(const struct intel_oa *oa)
{
	const struct intel_oa_traits *traits = oa->traits;

	if (intel_oa_is_per_context(traits) &&
	    !(*intel_engine_reg(first_engine(oa), RING_CONTEXT_CONTROL) &
	      CONTEXT_CONTROL_OA_ENABLE))
		return false;
	return !traits->enable.offset || intel_oa_bits(oa, traits->enable);
}

static bool wants_present_context(const struct intel_oa *oa)
{
	const struct intel_oa_traits *traits = oa->traits;

	if (intel_oa_is_per_context(traits))
		return oa->context_valid;
	if (!intel_oa_bits(oa, traits->single_context) ||
	    oa->gpu->faults[FAULT_CONTEXT_FILTER_IGNORED])
		return true;
	return oa->context_valid && !((*intel_reg(oa->gpu, traits->context.offset) ^ oa->context) &
				      traits->context.mask);
}

static void check_preconditions(const struct intel_oa *oa)
{
	for (const struct intel_oa_precondition *needed = oa->traits->preconditions;
	     needed && needed->bits.offset; needed++)
		if (intel_oa_bits(oa, needed->bits) != needed->value)
			intel_complain(oa->gpu, "the OA unit is enabled, and %s", needed->failing);
}

static void update(struct intel_oa *oa)
{
	bool enabled = is_enabled(oa);

	if (enabled && !oa->enabled)
		check_preconditions(oa);
	if (oa->traits->pec_run.offset)
		intel_selects_gate(oa->counters, intel_oa_allows(oa, oa->traits->pec_run),
				   intel_oa_allows(oa, oa->traits->pec_per_core));
	/* A stream that is only paused goes on from where it was; a new one brings a program. */
	if (enabled && !oa->enabled && !oa->counting &&
	    (oa->generation != oa->counters->generation || intel_oa_is_per_context(oa->traits) ||
	     !oa->traits->buffer))
		start_near_wrap(oa);
	if (oa->enabled && !enabled) {
		intel_oa_stream_stop(oa);
		intel_oa_land_snapshot(oa, EMU_NEVER);
	}
	oa->enabled = enabled;
	set_counting(oa, enabled && wants_present_context(oa));
	intel_oa_update_timer(oa);
}

static void write_control(void *unit, uint32_t offset, uint32_t value)
{
	struct intel_oa *oa = unit;

	*intel_reg(oa->gpu, offset) = value;
	update(oa);
}

static void write_masked_control(void *unit, uint32_t offset, uint32_t value)
{
	struct intel_oa *oa = unit;

	intel_write_masked(intel_reg(oa->gpu, offset), value);
	update(oa);
}

static uint32_t read_counter(void *unit, uint32_t offset)
{
	const struct intel_oa *oa = unit;
	unsigned int index = (offset - oa->traits->counter_registers) / 4;
	struct intel_counts counts;

	read_counts(oa, &counts);
	return index < INTEL_B_COUNTERS ? counts.b[index] : counts.c[index - INTEL_B_COUNTERS];
}

unsigned int intel_oa_format_codes(const struct intel_oa_traits *traits)
{
	return INTEL_OA_FORMATS << __builtin_popcount(traits->format_variant.mask);
}

const struct intel_oa_format *intel_oa_largest_format(const struct intel_oa_traits *traits)
{
	const struct intel_oa_format *largest = NULL;

	for (unsigned int code = 0; code < intel_oa_format_codes(traits); code++) {
		const struct intel_oa_format *format = traits->formats[code];

		if (format && (!largest || format->size > largest->size))
			largest = format;
	}
	return largest;
}

/* Complains and returns NULL if the unit is set to a format that it lacks. */
static const struct intel_oa_format *selected_format(struct intel_oa *oa)
{
	uint32_t code = intel_oa_bits(oa, oa->traits->format) +
			intel_oa_bits(oa, oa->traits->format_variant) * INTEL_OA_FORMATS;

	if (!oa->traits->formats[code])
		intel_complain(oa->gpu, "the OA unit is set to format %u, which it lacks", code);
	return oa->traits->formats[code];
}

static void swap(uint64_t *first, uint64_t *second)
{
	uint64_t kept = *first;

	*first = *second;
	*second = kept;
}

static void distort(struct intel_oa *oa, struct intel_oa_sample *sample)
{
	const bool *faults = oa->gpu->faults;
	struct intel_counts *counts = &sample->counts;

	for (unsigned int i = 0; faults[FAULT_SWAPPED_COUNTERS] && i < INTEL_A_COUNTERS; i += 2)
		swap(&counts->a[i], &counts->a[i + 1]);
	for (unsigned int i = 0; faults[FAULT_SWAPPED_B_AND_C] && i < INTEL_B_COUNTERS; i++)
		swap(&counts->b[i], &counts->c[i]);
	for (unsigned int i = 0; faults[FAULT_COUNTERS_SATURATE] && i < INTEL_A_COUNTERS; i++)
		counts->a[i] = MIN((int64_t)counts->a[i], -1);
	if (faults[FAULT_DOUBLE_RATE_CLOCK])
		counts->clock *= 2;
	for (unsigned int i = 0; faults[FAULT_PEC_GROUPS_SWAPPED] && i < INTEL_A_COUNTERS / 2; i++)
		swap(&counts->a[i], &counts->a[i + INTEL_A_COUNTERS / 2]);
	if (faults[FAULT_HALF_RATE_TIMESTAMP] ||
	    (faults[FAULT_MEDIA_TIMESTAMP_SLOW] && intel_oa_is_media(oa->traits)))
		sample->timestamp /= 2;
	if (faults[FAULT_TIMESTAMP_STEPS_BACK] && oa->reports % STEP_BACK_EVERY == 0)
		sample->timestamp -= STEP_BACK_TICKS;
	if (faults[FAULT_WRONG_CONTEXT_ID])
		sample->context = oa->previous_context;
}

unsigned int intel_oa_capture(struct intel_oa *oa, uint32_t id, enum intel_oa_reason reason,
			      uint32_t *report)
{
	struct intel_gt *gt = oa->gt;
	const struct intel_oa_format *format =
		oa->traits->disabled_format ?: oa->traits->formats[DISABLED_FORMAT];
	struct intel_oa_sample sample;
	unsigned int size;

	sample.id = id;
	sample.context = oa->context;
	sample.timestamp = intel_timestamp(gt, oa->traits->timestamp_shift);
	oa->reports++;

	/* A context that has not switched its own unit on gets a header and no counts. */
	if (oa->enabled) {
		format = selected_format(oa);
		read_counts(oa, &sample.counts);
		intel_oa_latch(oa, reason, &sample.counts);
		distort(oa, &sample);
	} else {
		sample.counts = (struct intel_counts){ 0 };
	}
	if (!format)
		return 0;
	size = format->size;
	if (gt->gpu->faults[FAULT_FORMAT_IGNORED])
		format = intel_oa_largest_format(oa->traits);
	intel_oa_encode(oa->gpu, format, &sample, report);
	/* IGT finds nothing behind the counters of such a report either. */
	for (unsigned int at = intel_oa_used_size(format); !oa->enabled && at < size; at += 4)
		report[at / 4] = 0;
	return size;
}

unsigned int intel_oa_short_size(struct intel_oa *oa, unsigned int size)
{
	const struct intel_oa_format *format = selected_format(oa);

	if (!format)
		return size - SHORT_BY;
	/* Where no source tells of B and C counters, the A counters are the last. */
	for (const struct intel_oa_span *span = format->spans; span->field != OA_END; span++)
		if (span->field == OA_B && !oa->counters->traits->start_triggers)
			size = MIN(size, span->offset);
	return MIN(size, intel_oa_used_size(format)) - SHORT_BY;
}

static bool debug_forbids(const struct intel_oa *oa, uint32_t bit)
{
	return oa->traits->debug && *intel_reg(oa->gpu, oa->traits->debug) & bit;
}

void intel_oa_context_switched(struct intel_engine *engine)
{
	struct intel_gt *gt = engine->gt;

	for (unsigned int i = 0; i < gt->oa_count; i++) {
		struct intel_oa *oa = gt->oa[i];

		if (!sees(oa, engine))
			continue;
		if (oa->context != engine->context_id)
			oa->previous_context = oa->context;
		oa->context = engine->context_id;
		oa->context_valid = engine->has_context;
		update(oa);
		if (oa->traits->context_valid_bit && !debug_forbids(oa, DEBUG_NO_SWITCH_REPORTS) &&
		    !gt->gpu->faults[FAULT_NO_SWITCH_REPORTS])
			intel_oa_stream_report(oa, OA_REASON_CONTEXT_SWITCH);
	}
}

static void report_ratio(struct intel_gt *gt)
{
	for (unsigned int i = 0; i < gt->oa_count; i++)
		if (gt->oa[i]->traits->ratio_bits &&
		    !debug_forbids(gt->oa[i], DEBUG_NO_RATIO_REPORTS))
			intel_oa_stream_report(gt->oa[i], OA_REASON_CLOCK_RATIO);
}

struct intel_oa *intel_oa_context_unit(struct intel_engine *engine)
{
	struct intel_gt *gt = engine->gt;

	for (unsigned int i = 0; i < gt->oa_count; i++)
		if (intel_oa_is_per_context(gt->oa[i]->traits) && sees(gt->oa[i], engine))
			return gt->oa[i];
	return NULL;
}

void intel_oa_save_context(struct intel_engine *engine, struct intel_oa_context *saved)
{
	struct intel_oa *oa = intel_oa_context_unit(engine);

	memset(saved, 0, sizeof(*saved));
	if (!oa)
		return;
	saved->control = *intel_reg(oa->gpu, oa->traits->enable.offset);
	read_counts(oa, &saved->counts);
	if (oa->gpu->faults[FAULT_CONTEXT_FILTER_IGNORED])
		add_inputs(oa, &saved->counts, -1);
}

void intel_oa_restore_context(struct intel_engine *engine, const struct intel_oa_context *saved)
{
	struct intel_oa *oa = intel_oa_context_unit(engine);

	if (!oa)
		return;
	*intel_reg(oa->gpu, oa->traits->enable.offset) = saved->control;
	oa->base = saved->counts;
	if (oa->gpu->faults[FAULT_CONTEXT_FILTER_IGNORED])
		add_inputs(oa, &oa->base, 1);
	oa->counting = false;
	oa->enabled = is_enabled(oa);
}

static void add_unit(struct intel_gt *gt, const struct intel_oa_wiring *wiring)
{
	const struct intel_oa_traits *traits = wiring->unit;
	const struct intel_oa_bits controls[] = { traits->enable, traits->timer_enable,
						  traits->context };
	struct intel_oa *oa = g_new(struct intel_oa, 1);

	gt->oa[gt->oa_count++] = oa;
	*oa = (struct intel_oa){
		.gpu = gt->gpu, .gt = gt, .traits = traits, .timer_time = EMU_NEVER
	};
	oa->counters = wiring->counters ? &oa->own_counters : gt->oa[0]->counters;
	if (wiring->counters) {
		intel_counters_init(oa->counters, gt, wiring->counters);
		intel_selects_init(oa->counters);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(controls); i++)
		if (controls[i].offset)
			intel_mmio_hook(gt->gpu, controls[i].offset, 1, NULL, write_control, oa);
	if (intel_oa_is_per_context(traits))
		intel_mmio_hook(gt->gpu, first_engine(oa)->traits->base + RING_CONTEXT_CONTROL, 1,
				NULL, write_masked_control, oa);
	if (traits->debug)
		intel_mmio_hook(gt->gpu, traits->debug, 1, NULL, write_masked_control, oa);
	if (traits->counter_registers)
		intel_mmio_hook(gt->gpu, traits->counter_registers,
				INTEL_B_COUNTERS + INTEL_C_COUNTERS, read_counter, NULL, oa);
	intel_oa_stream_init(oa);
	start_near_wrap(oa);
	update(oa);
}

void intel_oa_init(struct intel_gt *gt)
{
	for (unsigned int i = 0; i < INTEL_MAX_OA_UNITS && gt->traits->oa[i].unit; i++)
		add_unit(gt, &gt->traits->oa[i]);
	gt->power.ratio_changed = report_ratio;
}

void intel_oa_finish(struct intel_gt *gt)
{
	for (unsigned int i = 0; i < gt->oa_count; i++)
		g_free(gt->oa[i]);
}
