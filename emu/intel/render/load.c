/* What running a kernel does to the clock and to the EUs' counters. */
#include "intel/render/kernel.h"

/* Plausible, not measured. */
#define START_CLOCKS 600
#define INSTRUCTION_CLOCKS 4
#define MESSAGE_STALL_CLOCKS 24
#define ARITHMETIC_STALL_CLOCKS 6
#define BARRIER_STALL_CLOCKS 40
#define MATH_SLOWDOWN 4 /* That pipe has a quarter of the channels. */
#define RESIDENT_THREADS 6 /* Fewer than any EU has room for. */
#define OVERLAP_SHARE 2 /* Of the less busy pipe's time, in which the other works too. */

/* The pipes are as wide as a register. */
static unsigned int slots_of(const struct render_job *job,
			     const struct render_instruction *instruction)
{
	const unsigned int slots = MAX(instruction->channels / render_register_dwords(job), 1);

	return instruction->operation == OP_RECIPROCAL ? MATH_SLOWDOWN * slots : slots;
}

static enum intel_event kind_of(const struct render_instruction *instruction)
{
	static const enum intel_event by_type[RENDER_TYPES] = {
		[TYPE_DWORD] = INTEL_EVENT_INT32_SLOTS,	      [TYPE_WORD] = INTEL_EVENT_INT16_SLOTS,
		[TYPE_SIGNED_WORD] = INTEL_EVENT_INT16_SLOTS, [TYPE_BYTE] = INTEL_EVENT_INT16_SLOTS,
		[TYPE_FLOAT] = INTEL_EVENT_FP32_SLOTS,	      [TYPE_HALF] = INTEL_EVENT_FP16_SLOTS,
	};

	return instruction->operation == OP_RECIPROCAL ? INTEL_EVENT_MATH_SLOTS :
							 by_type[instruction->result.type];
}

/* Integers moved to the second pipe in Gfx12.5, and Xe2 counts math in neither. */
static enum intel_event pipe_of(const struct render_job *job,
				const struct render_instruction *instruction)
{
	if (instruction->operation == OP_RECIPROCAL)
		return job->verx10 >= 200 ? INTEL_EVENT_NONE : INTEL_EVENT_SECOND_PIPE;
	if (job->verx10 >= 125 && !render_is_float(instruction->result.type))
		return INTEL_EVENT_SECOND_PIPE;
	return INTEL_EVENT_FIRST_PIPE;
}

static void count_thread(const struct render_job *job, const struct render_kernel *kernel,
			 uint64_t *events)
{
	unsigned int sends = 0;

	for (unsigned int i = 0; i < kernel->count; i++) {
		const struct render_instruction *instruction = &kernel->instructions[i];
		const struct render_span *parts = instruction->send.parts;
		unsigned int slots = 0;

		if (render_is_arithmetic(instruction)) {
			slots = slots_of(job, instruction);
			events[kind_of(instruction)] += slots;
			events[pipe_of(job, instruction)] += slots;
		} else if (instruction->operation == OP_SEND) {
			slots = parts[0].count + parts[1].count;
			events[INTEL_EVENT_SEND_PIPE] += slots;
			sends++;
		}
		events[INTEL_EVENT_EU_ACTIVE] += MAX(slots, INSTRUCTION_CLOCKS);
	}
	events[INTEL_EVENT_NONE] = 0;
	events[INTEL_EVENT_INSTRUCTIONS] = kernel->count;
	/* A kernel that was not understood still has its last message. */
	events[INTEL_EVENT_EU_ACTIVE] = MAX(events[INTEL_EVENT_EU_ACTIVE], INSTRUCTION_CLOCKS);
	events[INTEL_EVENT_EU_STALLED] = (uint64_t)MAX(sends, 1) * MESSAGE_STALL_CLOCKS;
}

/* Adds the stalls by their reasons, as Xe2 counts them, and shows each to the sampler. */
static void count_waits(const struct render_job *job, const struct render_kernel *kernel,
			uint64_t threads, uint64_t *events)
{
	static const unsigned int clocks[INTEL_THREAD_STATES] = {
		[INTEL_THREAD_AWAITS_ARITHMETIC] = ARITHMETIC_STALL_CLOCKS,
		[INTEL_THREAD_AWAITS_TOKEN] = MESSAGE_STALL_CLOCKS,
		[INTEL_THREAD_AWAITS_BARRIER] = BARRIER_STALL_CLOCKS,
	};
	const bool swapped = intel_engine_has_fault(job->engine, FAULT_STALL_EVENTS_SWAPPED);
	/* A kernel that was not understood still has its last message. */
	enum intel_thread_state waits[RENDER_MAX_INSTRUCTIONS] = { INTEL_THREAD_AWAITS_TOKEN };
	uint64_t sums[INTEL_THREAD_STATES] = { 0 };

	render_find_waits(job, kernel, waits);
	for (uint64_t i = 0; i < MAX(kernel->count, 1); i++) {
		struct intel_stay stay = { job->state->heaps[HEAP_INSTRUCTION].base,
					   kernel->offset + i * RENDER_INSTRUCTION_BYTES };

		sums[waits[i]] += clocks[waits[i]];
		stay.clocks[waits[i]] = threads * clocks[waits[i]];
		stay.clocks[INTEL_THREAD_ACTIVE] = threads * INSTRUCTION_CLOCKS;
		intel_sampler_sample(job->engine, &stay);
	}
	events[INTEL_EVENT_STALLED_ON_ARITHMETIC + swapped] = sums[INTEL_THREAD_AWAITS_ARITHMETIC];
	events[INTEL_EVENT_STALLED_ON_TOKEN - swapped] = sums[INTEL_THREAD_AWAITS_TOKEN];
	events[INTEL_EVENT_STALLED_ON_BARRIER] = sums[INTEL_THREAD_AWAITS_BARRIER];
	/* The messages' time is there already. */
	events[INTEL_EVENT_EU_STALLED] +=
		sums[INTEL_THREAD_AWAITS_ARITHMETIC] + sums[INTEL_THREAD_AWAITS_BARRIER];
}

void render_add_load(struct render_job *job, const struct render_kernel *kernel,
		     enum intel_stage stage, uint64_t threads, uint64_t least_clocks)
{
	const uint64_t eus = CLAMP(threads, 1, job->packet->eu_count);
	const uint64_t resident = CLAMP(threads / eus, 1, RESIDENT_THREADS);
	uint64_t each[INTEL_EVENTS] = { 0 };
	uint64_t *events = job->work.events;

	count_thread(job, kernel, each);
	if (job->verx10 >= 200)
		count_waits(job, kernel, threads, each);

	const uint64_t loaded = each[INTEL_EVENT_EU_ACTIVE] + each[INTEL_EVENT_EU_STALLED];

	each[INTEL_EVENT_THREADS + stage] = 1;
	each[INTEL_EVENT_OCCUPANCY] = loaded * resident;
	if (resident > 1)
		each[INTEL_EVENT_BOTH_PIPES] =
			MIN(each[INTEL_EVENT_FIRST_PIPE], each[INTEL_EVENT_SECOND_PIPE]) /
			OVERLAP_SHARE;
	for (enum intel_event event = INTEL_EVENT_EU_ACTIVE; intel_event_has_stages(event);
	     event += 1 + INTEL_STAGES)
		each[intel_event_in_stage(event, stage)] = each[event];
	for (unsigned int i = 0; i < INTEL_EVENTS; i++)
		events[i] += threads * each[i];
	job->work.clocks += START_CLOCKS + MAX(threads * loaded / eus, least_clocks);
}
