#include "intel/oa/counters.h"

#define START_TRIGGER_REGISTERS 8
#define START_TRIGGER_CONTROL(group) (0x4 + 0x10 * (group))
#define FAULTY_COMPARATOR 3

/* The bus is dead for this long after a write to the mux; drivers wait 500 us. */
#define MUX_SETTLE_NS 100000

#define RASTERIZED_COUNTER 21
#define WRITTEN_COUNTER 26
#define QUAD_SHIFT 2
#define FLEX_FIELD_BITS 12

const uint32_t intel_flex_registers[INTEL_FLEX_REGISTERS] = { 0xe458, 0xe558, 0xe658, 0xe758,
							      0xe45c, 0xe55c, 0xe65c };

static uint64_t count_of(const uint64_t *events, struct intel_counter_source source,
			 bool per_context)
{
	if (per_context && source.global_only)
		return 0;
	return ((events[source.event] + source.lead) >> source.shift) * (1 + source.copies);
}

void intel_counters_connect(struct intel_counters *counters, unsigned int index,
			    struct intel_counter_source source)
{
	uint64_t events[INTEL_EVENTS];

	intel_activity_read(counters->gt, events);
	for (int per_context = false; per_context <= true; per_context++)
		counters->a_offsets[per_context][index] +=
			count_of(events, counters->sources[index], per_context) -
			count_of(events, source, per_context);
	counters->sources[index] = source;
}

/* Makes @event's counter step once more, if the work has any such event. */
static void miscount(const struct intel_counters *counters, struct intel_work *work,
		     enum intel_event event)
{
	for (unsigned int i = 0; i < INTEL_A_COUNTERS && work->events[event]; i++) {
		if (counters->sources[i].event == event) {
			work->events[event] += BIT(counters->sources[i].shift);
			return;
		}
	}
}

void intel_counters_miscount(const struct intel_counters *counters, struct intel_work *work)
{
	if (counters->gpu->faults[FAULT_PIXEL_COUNT_OFF_BY_ONE]) {
		miscount(counters, work, INTEL_EVENT_SAMPLES_WRITTEN);
		miscount(counters, work, INTEL_EVENT_SAMPLES_LIT);
	}
	if (counters->gpu->faults[FAULT_THREAD_COUNT_OFF_BY_ONE]) {
		miscount(counters, work, INTEL_EVENT_THREADS + INTEL_STAGE_CS);
		miscount(counters, work, INTEL_EVENT_GROUPS);
		miscount(counters, work, INTEL_EVENT_THREADS + INTEL_STAGE_ASYNC_CS);
		miscount(counters, work, INTEL_EVENT_ASYNC_GROUPS);
	}
}

/* Adds what the B and C counters have counted under their present program, up to @clock. */
static uint8_t run_program(const struct intel_counters *counters, uint64_t clock, uint64_t *b,
			   uint64_t *c)
{
	uint64_t clocks = clock - counters->programmed_at;

	for (unsigned int n = 0; n < INTEL_C_COUNTERS; n++)
		if (counters->bus & BIT(INTEL_B_COUNTERS + n))
			c[n] += clocks;
	return intel_boolean_run(&counters->logic, clocks, b);
}

static void compile_program(struct intel_counters *counters, uint8_t state)
{
	const struct intel_counter_traits *traits = counters->traits;
	struct intel_boolean_program program = { .bus = counters->bus };

	if (traits->start_triggers && !counters->gpu->faults[FAULT_B_COUNTERS_STILL]) {
		for (unsigned int i = 0; i < G_N_ELEMENTS(program.start_triggers); i++)
			program.start_triggers[i] = *intel_reg(
				counters->gpu, traits->start_triggers + START_TRIGGER_CONTROL(i));
		memcpy(program.comparators, intel_reg(counters->gpu, traits->comparators),
		       sizeof(program.comparators));
	}
	intel_boolean_compile(&counters->logic, &program, state);
}

/* From @clock on, the logic is what its registers say, and the bus is @bus. */
static void change_program(struct intel_counters *counters, uint64_t clock, uint16_t bus)
{
	uint8_t state = run_program(counters, clock, counters->b, counters->c);

	counters->programmed_at = clock;
	counters->bus = bus;
	compile_program(counters, state);
}

static void settle_bus(struct intel_counters *counters, uint64_t clock)
{
	if (counters->bus_settles_at > clock)
		return;
	change_program(counters, counters->bus_settles_at,
		       counters->traits->clock_lanes | counters->routed_lanes);
	counters->bus_settles_at = EMU_NEVER;
}

void intel_counters_read(struct intel_counters *counters, bool per_context,
			 struct intel_counts *counts)
{
	uint64_t clock = intel_clocks(counters->gt);
	uint64_t events[INTEL_EVENTS];

	intel_activity_read(counters->gt, events);
	counts->clock = clock;
	for (unsigned int i = 0; i < INTEL_A_COUNTERS; i++)
		counts->a[i] = counters->a_offsets[per_context][i] +
			       count_of(events, counters->sources[i], per_context);

	settle_bus(counters, clock);
	memcpy(counts->b, counters->b, sizeof(counts->b));
	memcpy(counts->c, counters->c, sizeof(counts->c));
	run_program(counters, clock, counts->b, counts->c);
}

static void write_logic(void *unit, uint32_t offset, uint32_t value)
{
	struct intel_counters *counters = unit;
	uint64_t clock = intel_clocks(counters->gt);

	if (counters->gpu->faults[FAULT_BOOLEAN_WRITE_IGNORED] &&
	    (offset - counters->traits->comparators) / 8 == FAULTY_COMPARATOR)
		return;
	settle_bus(counters, clock);
	*intel_reg(counters->gpu, offset) = value;
	change_program(counters, clock, counters->bus);
	counters->generation++;
}

/* A route lasts until the next one, or until the mux is switched off. */
static void route_clock(struct intel_counters *counters, uint32_t offset, uint32_t value)
{
	const struct intel_counter_traits *traits = counters->traits;

	if (offset == traits->mux_enable_register && !(value & traits->mux_enable_bit))
		counters->routed_lanes = 0;
	for (const struct intel_clock_route *route = traits->clock_routes; route && route->lanes;
	     route++)
		if (route->offset == offset && route->value == value)
			counters->routed_lanes = route->lanes;
}

static void write_mux(void *unit, uint32_t offset, uint32_t value)
{
	struct intel_counters *counters = unit;
	const struct intel_counter_traits *traits = counters->traits;
	uint64_t clock = intel_clocks(counters->gt);

	settle_bus(counters, clock);
	*intel_reg(counters->gpu, offset) = value;
	route_clock(counters, offset, value);
	if (counters->bus)
		change_program(counters, clock, 0);
	counters->generation++;
	counters->bus_settles_at = EMU_NEVER;
	if ((*intel_reg(counters->gpu, traits->mux_enable_register) & traits->mux_enable_bit) ==
		    traits->mux_enable_bit &&
	    !counters->gpu->faults[FAULT_MUX_WRITE_IGNORED])
		counters->bus_settles_at =
			clock + intel_scale(MUX_SETTLE_NS, 1000000,
					    intel_clocks_to_ns(counters->gt, 1000000));
}

enum intel_event intel_filter_by_stage(enum intel_event event, uint32_t filter)
{
	enum {
		ASYNC_FILTER = 9
	};
	static const enum intel_stage stages[] = { INTEL_STAGE_VS, INTEL_STAGE_HS, INTEL_STAGE_DS,
						   INTEL_STAGE_GS, INTEL_STAGE_PS, INTEL_STAGE_CS };

	if (!filter)
		return event;
	if (filter == ASYNC_FILTER && intel_event_has_stages(event))
		return intel_event_in_stage(event, INTEL_STAGE_ASYNC_CS);
	if (filter > G_N_ELEMENTS(stages) || !intel_event_has_stages(event))
		return INTEL_EVENT_NONE;
	return intel_event_in_stage(event, stages[filter - 1]);
}

/*
 * A field is an event, a filter by shader stage and a finer filter, four bits each. The codes are
 * read from Intel's sets. From Gfx12.5, bits 24 and 25 are the fifth bits of the two events.
 */
static struct intel_counter_source flex_source(const struct intel_chip *chip, uint32_t value,
					       unsigned int half)
{
	enum {
		FIRST_QUARTER = 7,
		LAST_QUARTER = 10
	}; /* Gen12 counts its EUs in four groups. */
	static const struct {
		enum intel_event event;
		unsigned int shift;
		unsigned int since;
	} codes[32] = {
		[0x0] = { INTEL_EVENT_FIRST_PIPE },
		[0x1] = { INTEL_EVENT_SECOND_PIPE },
		[0x2] = { INTEL_EVENT_SEND_PIPE },
		[0x3] = { INTEL_EVENT_BOTH_PIPES },
		[0x4] = { INTEL_EVENT_EU_ACTIVE },
		[0x5] = { INTEL_EVENT_EU_STALLED },
		[0x6] = { INTEL_EVENT_FP16_SLOTS, .since = 125 },
		[0x7] = { INTEL_EVENT_FP32_SLOTS, .since = 125 },
		[0x8] = { INTEL_EVENT_OCCUPANCY, .shift = 3 },
		[0xc] = { INTEL_EVENT_INT16_SLOTS, .since = 125 },
		[0xd] = { INTEL_EVENT_INT32_SLOTS, .since = 125 },
		[0x10] = { INTEL_EVENT_MATH_SLOTS, .since = 125 },
	};
	const uint32_t field = value >> half * FLEX_FIELD_BITS;
	const bool extended = chip->verx10 >= 125 && intel_field(value >> half, 24, 24);
	const uint32_t code = extended << 4 | intel_field(field, 3, 0);
	const uint32_t fine = intel_field(field, 11, 8);

	if (chip->verx10 < codes[code].since ||
	    (fine && (fine < FIRST_QUARTER || fine > LAST_QUARTER)))
		return (struct intel_counter_source){ INTEL_EVENT_NONE };
	return (struct intel_counter_source){
		intel_filter_by_stage(codes[code].event, intel_field(field, 7, 4)),
		codes[code].shift + (fine ? 2 : 0),
		.lead = fine ? (fine - FIRST_QUARTER) << codes[code].shift : 0,
	};
}

static void write_flex(void *unit, uint32_t offset, uint32_t value)
{
	struct intel_counters *counters = unit;
	unsigned int index = 0;

	if (*intel_reg(counters->gpu, offset) == value ||
	    counters->gpu->faults[FAULT_FLEX_WRITE_IGNORED])
		return;
	*intel_reg(counters->gpu, offset) = value;
	while (intel_flex_registers[index] != offset)
		index++;

	for (unsigned int half = 0; half < 2; half++)
		intel_counters_connect(counters, INTEL_FIRST_FLEX_COUNTER + 2 * index + half,
				       flex_source(counters->gpu->chip, value, half));
}

void intel_counters_clear_flex(struct intel_gpu *gpu)
{
	for (unsigned int i = 0; i < INTEL_FLEX_REGISTERS; i++)
		intel_mmio_write(gpu, intel_flex_registers[i], 0);
}

void intel_counters_init(struct intel_counters *counters, struct intel_gt *gt,
			 const struct intel_counter_traits *traits)
{
	struct intel_gpu *gpu = gt->gpu;

	counters->gpu = gpu;
	counters->gt = gt;
	counters->traits = traits;
	if (traits->sources)
		memcpy(counters->sources, traits->sources, sizeof(counters->sources));
	if (traits->flexible && intel_doubt(gpu, DOUBT_PIXELS_COUNTED_SINGLY))
		counters->sources[RASTERIZED_COUNTER].shift = 0;
	if (traits->flexible && intel_doubt(gpu, DOUBT_SAMPLES_COUNTED_IN_QUADS))
		counters->sources[WRITTEN_COUNTER].shift = QUAD_SHIFT;
	counters->bus_settles_at = EMU_NEVER;
	compile_program(counters, 0);

	for (unsigned int i = 0; traits->flexible && i < INTEL_FLEX_REGISTERS; i++)
		intel_mmio_hook(gpu, intel_flex_registers[i], 1, NULL, write_flex, counters);
	if (!traits->start_triggers)
		return;
	intel_mmio_hook(gpu, traits->start_triggers, START_TRIGGER_REGISTERS, NULL, write_logic,
			counters);
	intel_mmio_hook(gpu, traits->comparators, 2 * INTEL_B_COUNTERS, NULL, write_logic,
			counters);
	if (traits->mux_first)
		intel_mmio_hook(gpu, traits->mux_first,
				(traits->mux_last - traits->mux_first) / 4 + 1, NULL, write_mux,
				counters);
	if (traits->mux_enable_register)
		intel_mmio_hook(gpu, traits->mux_enable_register, 1, NULL, write_mux, counters);
}
