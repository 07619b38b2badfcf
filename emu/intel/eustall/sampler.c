/* The registers and the record are those of xe_eu_stall_regs.h and xe_eu_stall.c. */
#include "intel/eustall/sampler.h"
#include "intel/gt/steering.h"
#include "intel/memory/gtt.h"

#define STALL_BASE 0xe520
#define BASE_ADDRESS 0xffffffc0
#define BASE_SIZE_UNIT (256 << 10)
#define BASE_ENABLE BIT(1)
#define STALL_BASE_UPPER 0xe524
#define STALL_WRITE 0xe528
#define WRITE_DROPPED BIT(1)
#define STALL_READ 0xe52c
#define POINTER_SHIFT 2
#define POINTER_BITS 0xfffcU
#define STALL_CONTROL 0xe53c
#define CLOCKS_PER_RATE_STEP 251

#define RECORD_BYTES 64
#define ADDRESS_BITS 29
#define ADDRESS_UNIT 8
#define INSTRUCTION_BYTES 16

/* The pointers may start anywhere, so a reset puts them this close to their wrap. */
#define FIRST_POINTER_MARGIN 100

/* Where each state's count of 8 bits stands among those of a record. */
static const unsigned int count_index[INTEL_THREAD_STATES] = {
	[INTEL_THREAD_AWAITS_ARITHMETIC] = 5,
	[INTEL_THREAD_AWAITS_TOKEN] = 6,
	[INTEL_THREAD_AWAITS_BARRIER] = 7,
	[INTEL_THREAD_ACTIVE] = 9,
};

static uint32_t *core_register(struct intel_gpu *gpu, uint32_t offset, unsigned int core)
{
	return &intel_core_copies(gpu, offset)[core];
}

static bool is_enabled(struct intel_gpu *gpu, unsigned int core)
{
	return gpu->chip->cores.present & BIT(core) &&
	       *core_register(gpu, STALL_BASE, core) & BASE_ENABLE;
}

/* The pointers count records, and have one bit more than the buffer needs. */
static void write_record(struct intel_engine *engine, unsigned int core, const uint8_t *record)
{
	struct intel_gpu *gpu = engine->gpu;
	const uint32_t base = *core_register(gpu, STALL_BASE, core);
	const uint32_t bytes = intel_field(base, 5, 3) * BASE_SIZE_UNIT;
	const uint32_t slots = bytes / RECORD_BYTES;
	uint32_t *write = core_register(gpu, STALL_WRITE, core);
	const uint32_t next = (*write & POINTER_BITS) >> POINTER_SHIFT;
	const uint32_t read =
		(*core_register(gpu, STALL_READ, core) & POINTER_BITS) >> POINTER_SHIFT;
	const unsigned int place =
		gpu->faults[FAULT_STALL_BUFFERS_PACKED] ?
			__builtin_popcount(gpu->chip->cores.present & (BIT(core) - 1)) :
			core;

	if (!slots || (next - read) % (2 * slots) == slots) {
		*write |= gpu->faults[FAULT_STALL_DROP_UNFLAGGED] ? 0 : WRITE_DROPPED;
		return;
	}
	if (*intel_reg(gpu, STALL_BASE_UPPER) ||
	    intel_gtt_write(engine, INTEL_GGTT,
			    (base & BASE_ADDRESS) + place * bytes + next % slots * RECORD_BYTES,
			    record, RECORD_BYTES))
		intel_complain(gpu, "the EU stall buffer of core %u is not mapped in the GGTT",
			       core);
	*write = (*write & ~POINTER_BITS) | (next + 1) % (2 * slots) << POINTER_SHIFT;
}

static void set_bits(uint8_t *record, unsigned int first, uint32_t value)
{
	for (unsigned int bit = first; value; bit++, value >>= 1)
		record[bit / 8] |= (value & 1) << bit % 8;
}

static uint32_t address_of(const struct intel_gpu *gpu, const struct intel_stay *stay)
{
	uint32_t address = stay->offset;

	if (!intel_doubt(gpu, DOUBT_STALL_ADDRESS_IS_OFFSET))
		address += stay->instruction_base;
	if (gpu->faults[FAULT_STALL_ADDRESS_LATE])
		address += INSTRUCTION_BYTES;
	return gpu->faults[FAULT_STALL_ADDRESS_CUT] ? address % INTEL_PAGE_SIZE : address;
}

static unsigned int first_bit_of(const struct intel_gpu *gpu, enum intel_thread_state state)
{
	if (gpu->faults[FAULT_STALL_REASONS_SWAPPED] && state == INTEL_THREAD_AWAITS_ARITHMETIC)
		state = INTEL_THREAD_AWAITS_TOKEN;
	else if (gpu->faults[FAULT_STALL_REASONS_SWAPPED] && state == INTEL_THREAD_AWAITS_TOKEN)
		state = INTEL_THREAD_AWAITS_ARITHMETIC;
	return ADDRESS_BITS + CHAR_BIT * count_index[state];
}

static void sample_core(struct intel_engine *engine, unsigned int core,
			const struct intel_stay *stay)
{
	struct intel_gpu *gpu = engine->gpu;
	const unsigned int step =
		gpu->faults[FAULT_STALL_RATE_IGNORED] ?
			1 :
			intel_field(*core_register(gpu, STALL_CONTROL, core), 2, 0);
	/* Each core has its share of the threads. */
	const uint64_t period = (uint64_t)MAX(step, 1) * CLOCKS_PER_RATE_STEP *
				__builtin_popcount(gpu->chip->cores.present);
	uint64_t samples[INTEL_THREAD_STATES], left = 0;

	for (unsigned int state = 0; state < INTEL_THREAD_STATES; state++) {
		samples[state] = (stay->clocks[state] + g_rand_int(gpu->random) % period) / period;
		left += samples[state];
	}
	while (left) {
		uint8_t record[RECORD_BYTES] = { 0 };

		set_bits(record, 0, address_of(gpu, stay) / ADDRESS_UNIT);
		for (unsigned int state = 0; state < INTEL_THREAD_STATES; state++) {
			const uint8_t count = MIN(samples[state], UINT8_MAX);

			set_bits(record, first_bit_of(gpu, state), count);
			samples[state] -= count;
			left -= count;
		}
		write_record(engine, core, record);
	}
}

void intel_sampler_sample(struct intel_engine *engine, const struct intel_stay *stay)
{
	if (!intel_has_sampler(engine->gpu->chip))
		return;
	for (unsigned int core = 0; core < INTEL_MAX_CORES; core++)
		if (is_enabled(engine->gpu, core))
			sample_core(engine, core, stay);
}

/* The driver says that the reset of a GT or of an engine clears the base register. */
void intel_sampler_reset(struct intel_engine *engine)
{
	struct intel_gpu *gpu = engine->gpu;
	const enum intel_engine_class class = engine->traits->class;

	if (!intel_has_sampler(gpu->chip) ||
	    (class != INTEL_ENGINE_RENDER && class != INTEL_ENGINE_COMPUTE))
		return;
	for (unsigned int core = 0; core < INTEL_MAX_CORES; core++) {
		*core_register(gpu, STALL_BASE, core) &=
			gpu->faults[FAULT_STALL_RESET_HIDDEN] ? ~BASE_ENABLE : 0;
		*core_register(gpu, STALL_CONTROL, core) = 0;
		*core_register(gpu, STALL_READ, core) = 0;
		*core_register(gpu, STALL_WRITE, core) =
			POINTER_BITS - ((FIRST_POINTER_MARGIN + core) << POINTER_SHIFT);
	}
}

static void write_register(void *unit, uint32_t offset, uint32_t value)
{
	static const uint8_t empty[RECORD_BYTES];
	struct intel_gpu *gpu = unit;

	for (unsigned int core = 0; core < INTEL_MAX_CORES; core++) {
		if (!(intel_written_cores(gpu) & BIT(core)))
			continue;
		if (offset != STALL_BASE) {
			intel_write_masked(core_register(gpu, offset, core), value);
			continue;
		}
		*core_register(gpu, offset, core) = value;
		if (gpu->faults[FAULT_STALL_GHOST_RECORD] && is_enabled(gpu, core))
			write_record(gpu->gts[0]->engines, core, empty);
	}
}

void intel_sampler_init(struct intel_gpu *gpu)
{
	static const uint32_t registers[] = { STALL_BASE, STALL_WRITE, STALL_READ, STALL_CONTROL };

	for (size_t i = 0; intel_has_sampler(gpu->chip) && i < G_N_ELEMENTS(registers); i++)
		intel_mmio_hook(gpu, registers[i], 1, intel_read_core_copy, write_register, gpu);
}
