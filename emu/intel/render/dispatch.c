/* GPGPU_WALKER and COMPUTE_WALKER. A group's threads have the same inputs, so one runs for all. */
#include "intel/render/thread.h"

#define DESCRIPTOR_DWORDS 8
#define INLINE_DWORDS 8 /* They end COMPUTE_WALKER, and go to g1. */
#define MAX_GROUPS (1U << 16)
#define GROUP_CLOCKS 16

#define SIMD32 2
#define GATEWAY_BARRIER 4
#define BARRIER_DWORD 2 /* Of g0, and of the message. */
#define XE2_ACTIVE_THREADS_ONLY (1 << 8)

enum axis {
	X,
	Y,
	Z,
	AXES
};

/* Where g0 has the group's id. */
static const unsigned int id_dwords[AXES] = { 1, 6, 7 };

/* clang-format off */
#define DESCRIPTOR INTERFACE_DESCRIPTOR_DATA

static const struct render_field dimensions[AXES] = {
	RENDER_FIELD("Thread Group ID X Dimension",
		{ 70, COMMAND, 4, 31, 0 }, { 80, COMMAND, 7, 31, 0 }),
	RENDER_FIELD("Thread Group ID Y Dimension",
		{ 70, COMMAND, 6, 31, 0 }, { 80, COMMAND, 10, 31, 0 }, { 125, COMMAND, 8, 31, 0 }),
	RENDER_FIELD("Thread Group ID Z Dimension",
		{ 70, COMMAND, 8, 31, 0 }, { 80, COMMAND, 12, 31, 0 }, { 125, COMMAND, 9, 31, 0 }),
};
/* Each id runs from its start to below its dimension, in every row. */
static const struct render_field starts[AXES] = {
	RENDER_FIELD("Thread Group ID Starting X",
		{ 70, COMMAND, 3, 31, 0 }, { 80, COMMAND, 5, 31, 0 }, { 125, COMMAND, 10, 31, 0 }),
	RENDER_FIELD("Thread Group ID Starting Y",
		{ 70, COMMAND, 5, 31, 0 }, { 80, COMMAND, 8, 31, 0 }, { 125, COMMAND, 11, 31, 0 }),
	RENDER_FIELD("Thread Group ID Starting Z",
		{ 70, COMMAND, 7, 31, 0 }, { 80, COMMAND, 11, 31, 0 }, { 125, COMMAND, 12, 31, 0 }),
};
static const struct render_field has_inline_data = RENDER_FIELD("Emit Inline Parameter",
	{ 125, COMMAND, 4, 25, 25 });
static const struct render_field simd_size = RENDER_FIELD("SIMD Size",
	{ 70, COMMAND, 2, 31, 30 }, { 80, COMMAND, 4, 31, 30 });
static const struct render_field thread_width = RENDER_FIELD("Thread Width Counter Maximum",
	{ 70, COMMAND, 2, 5, 0 }, { 80, COMMAND, 4, 5, 0 }, RENDER_GONE(125));
static const struct render_field last_mask = RENDER_FIELD("Right Execution Mask",
	{ 70, COMMAND, 9, 31, 0 }, { 80, COMMAND, 13, 31, 0 }, { 125, COMMAND, 5, 31, 0 });
static const struct render_field descriptor_index = RENDER_FIELD("Interface Descriptor Offset",
	{ 70, COMMAND, 1, 4, 0 }, { 75, COMMAND, 1, 5, 0 }, RENDER_GONE(125));
static const struct render_field descriptors_size = RENDER_FIELD(
	"Interface Descriptor Total Length", { 70, MEDIA_INTERFACE_DESCRIPTOR_LOAD, 2, 16, 0 });
static const struct render_field descriptors_start = RENDER_FIELD(
	"Interface Descriptor Data Start Address", { 70, MEDIA_INTERFACE_DESCRIPTOR_LOAD, 3, 31, 0 });
static const struct render_field kernel_pointer = RENDER_FIELD("Kernel Start Pointer",
	{ 70, DESCRIPTOR, 0, 31, 6 });
static const struct render_field binding_table = RENDER_FIELD("Binding Table Pointer",
	{ 70, DESCRIPTOR, 3, 15, 5 }, { 80, DESCRIPTOR, 4, 15, 5 }, { 125, DESCRIPTOR, 4, 20, 5 });
static const struct render_field group_threads = RENDER_FIELD(
	"Number of Threads in GPGPU Thread Group",
	{ 70, DESCRIPTOR, 5, 7, 0 }, { 80, DESCRIPTOR, 6, 9, 0 }, { 125, DESCRIPTOR, 5, 9, 0 });
static const struct render_field local_size = RENDER_FIELD("Shared Local Memory Size",
	{ 70, DESCRIPTOR, 5, 20, 16 }, { 80, DESCRIPTOR, 6, 20, 16 }, { 125, DESCRIPTOR, 5, 20, 16 });
static const struct render_field barriers = RENDER_FIELD("Barrier Enable",
	{ 70, DESCRIPTOR, 5, 21, 21 }, { 80, DESCRIPTOR, 6, 21, 21 }, { 125, DESCRIPTOR, 5, 30, 28 });

static const struct render_field required[] = {
	RENDER_FIELD("GPGPU Mode", { 70, MEDIA_VFE_STATE, 2, 2, 2 }, RENDER_GONE(80)),
	RENDER_FIELD("Number of URB Entries", { 80, MEDIA_VFE_STATE, 3, 15, 8 }, RENDER_GONE(125)),
	RENDER_FIELD("Maximum Number of Threads", { 125, CFE_STATE, 3, 31, 16 }),
	RENDER_FIELD("Bottom Execution Mask",
		{ 70, COMMAND, 10, 31, 0 }, { 80, COMMAND, 14, 31, 0 }, RENDER_GONE(125)),
};

/* Beyond these nothing is counted. */
static const struct render_limit walk_limits[] = {
	{ 0, RENDER_FIELD("Predicate Enable", { 70, COMMAND, 0, 8, 8 }) },
	{ 0, RENDER_FIELD("Indirect Parameter Enable", { 70, COMMAND, 0, 10, 10 }) },
	{ 0, RENDER_FIELD("Thread Height Counter Maximum",
		{ 70, COMMAND, 2, 13, 8 }, { 80, COMMAND, 4, 13, 8 }, RENDER_GONE(125)) },
	{ 0, RENDER_FIELD("Thread Depth Counter Maximum",
		{ 70, COMMAND, 2, 21, 16 }, { 80, COMMAND, 4, 21, 16 }, RENDER_GONE(125)) },
};

/* Beyond these the threads are still counted, but not run. */
static const struct render_limit thread_limits[] = {
	{ 0, RENDER_FIELD("Constant URB Entry Read Length",
		{ 70, DESCRIPTOR, 4, 31, 16 }, { 80, DESCRIPTOR, 5, 31, 16 }, RENDER_GONE(125)) },
	{ 0, RENDER_FIELD("Cross-Thread Constant Data Read Length",
		{ 75, DESCRIPTOR, 6, 7, 0 }, { 80, DESCRIPTOR, 7, 7, 0 }, RENDER_GONE(125)) },
	{ 0, RENDER_FIELD("Emit Local", { 125, COMMAND, 4, 28, 26 }) },
};
/* clang-format on */

struct walk {
	struct render_job *job;
	uint32_t start[AXES];
	uint32_t size[AXES];
	uint64_t groups;
	unsigned int threads; /* In each group. */
	struct render_kernel kernel;
	uint32_t barrier; /* What g0 says of the running group's. */
};

static bool load_descriptor(struct render_job *job)
{
	const size_t size = DESCRIPTOR_DWORDS * sizeof(uint32_t);
	uint32_t index = render_get(job, &descriptor_index);
	uint32_t start = render_get(job, &descriptors_start);

	if (!render_exists(job, &descriptor_index)) {
		memcpy(job->structures[DESCRIPTOR - RENDER_PACKETS],
		       &job->dwords[job->verx10 >= 200 ? 19 : 18], size);
		return true;
	}
	if ((index + 1) * size > render_get(job, &descriptors_size) ||
	    start % (job->verx10 >= 80 ? 64 : 32))
		return render_malformed(job, "%s gives no aligned descriptor %u",
					render_block_name(MEDIA_INTERFACE_DESCRIPTOR_LOAD), index);
	return render_load_structure(job, DESCRIPTOR, HEAP_DYNAMIC, start + index * size,
				     DESCRIPTOR_DWORDS);
}

static bool measure_walk(struct walk *walk)
{
	struct render_job *job = walk->job;

	walk->threads = render_get(job, &group_threads);
	if (render_exists(job, &thread_width) &&
	    walk->threads != render_get(job, &thread_width) + 1)
		return render_malformed(job, "a group has %u threads here and %u in its descriptor",
					render_get(job, &thread_width) + 1, walk->threads);
	if (render_get(job, &simd_size) > SIMD32 ||
	    (job->verx10 >= 200 && !render_get(job, &simd_size)))
		return render_malformed(job, "the SIMD size is reserved");
	walk->groups = 1;
	for (enum axis axis = X; axis < AXES; axis++) {
		const uint32_t end = render_get(job, &dimensions[axis]);

		walk->start[axis] = render_get(job, &starts[axis]);
		if (walk->start[axis] && walk->start[axis] >= end)
			return render_unmodelled(job, "a walk that starts beyond its last group");
		walk->size[axis] = end - walk->start[axis];
		walk->groups *= walk->size[axis];
		if (walk->groups > MAX_GROUPS)
			return render_unmodelled(job, "a walk of more than %u groups", MAX_GROUPS);
	}
	return true;
}

static bool end_thread(struct render_thread *thread, const struct render_send *send)
{
	struct render_job *job = thread->job;
	enum render_function function = job->verx10 >= 125 ? SFID_GATEWAY : SFID_THREAD_SPAWNER;

	if (send->function != function)
		return render_malformed(job, "a compute thread ends at function %u, not at %u",
					send->function, function);
	/* The thread's handles are in the dwords of g0 that say nothing of its group. */
	for (unsigned int i = 0; i <= id_dwords[Z]; i++)
		if (i != id_dwords[X] && i != id_dwords[Y] && i != id_dwords[Z] &&
		    i != BARRIER_DWORD && !render_is_payload(thread, send, i))
			return render_malformed(job, "a compute thread ends without sending g0");
	return true;
}

/* From Gfx12.5 it states how many threads signal and how many wait, and before that an id. */
static bool pass_barrier(const struct walk *walk, struct render_thread *thread,
			 const struct render_send *send)
{
	struct render_job *job = walk->job;
	const uint32_t wanted =
		walk->barrier | (job->verx10 >= 125 ? walk->barrier >> CHAR_BIT : 0);
	uint32_t named = 0;

	if (!render_get(job, &barriers))
		return render_malformed(job, "a group with no barrier sends a barrier message");
	if (!render_read_message(thread, send, "a barrier",
				 (struct render_span){ BARRIER_DWORD, 1 }, &named))
		return false;
	if ((named & ~(job->verx10 >= 200 ? XE2_ACTIVE_THREADS_ONLY : 0)) != wanted)
		return render_malformed(job, "a barrier message has %#x, and its group %#x", named,
					wanted);
	job->work.events[INTEL_EVENT_SHADER_BARRIERS] += thread->copies;
	return true;
}

static bool receive(void *unit, struct render_thread *thread,
		    const struct render_instruction *instruction)
{
	const struct render_send *send = &instruction->send;

	if (send->ends_thread)
		return end_thread(thread, send);
	if (send->function == SFID_GATEWAY &&
	    render_bits(send->descriptor, 2, 0) == GATEWAY_BARRIER)
		return pass_barrier(unit, thread, send);
	return render_unmodelled(thread->job, "the message %#x to function %u", send->descriptor,
				 send->function);
}

static size_t local_bytes(const struct render_job *job)
{
	const uint32_t code = render_get(job, &local_size);

	if (job->verx10 < 90)
		return (size_t)code * 4096;
	return code ? (size_t)512 << code : 0;
}

static void give_inline_data(struct render_thread *thread)
{
	const struct render_job *job = thread->job;

	if (!render_get(job, &has_inline_data))
		return;
	for (unsigned int i = 0; i < INLINE_DWORDS; i++)
		render_set_dword(thread, render_register_dwords(job) + i,
				 job->dwords[job->length - INLINE_DWORDS + i]);
}

static void run_groups(struct walk *walk)
{
	enum {
		BARRIER_IDS = 16
	};
	struct render_job *job = walk->job;
	uint64_t groups =
		walk->groups - intel_engine_has_fault(job->engine, FAULT_LAST_GROUP_DROPPED);
	uint32_t local_memory[RENDER_LOCAL_BYTES / sizeof(uint32_t)];
	struct render_thread thread = {
		.job = job,
		.copies = walk->threads,
		.channels = UINT32_MAX,
		.binding_table = render_pointer(job, &binding_table),
		.local_memory = local_bytes(job) ? local_memory : NULL,
		.local_bytes = local_bytes(job),
	};

	if (!render_within_limits(job, thread_limits, G_N_ELEMENTS(thread_limits)) ||
	    !render_load_kernel(job, "the compute kernel", render_pointer(job, &kernel_pointer),
				&walk->kernel))
		return;
	for (uint32_t group = 0; group < groups; group++) {
		uint32_t rest = group;

		if (thread.local_memory)
			memset(local_memory, 0, sizeof(local_memory));
		render_start_thread(&thread, render_register_dwords(job));
		walk->barrier = (job->verx10 >= 125 ? walk->threads : group % BARRIER_IDS) << 24;
		render_set_dword(&thread, BARRIER_DWORD, walk->barrier);
		for (enum axis axis = X; axis < AXES; axis++) {
			render_set_dword(&thread, id_dwords[axis],
					 walk->start[axis] + rest % walk->size[axis]);
			rest /= walk->size[axis];
		}
		give_inline_data(&thread);
		if (!render_run_thread(&thread, &walk->kernel, receive, walk))
			return;
	}
}

static void count_walk(const struct walk *walk)
{
	struct render_job *job = walk->job;
	const unsigned int is_async = job->packet->engine_class == INTEL_ENGINE_COMPUTE;
	const uint64_t threads = walk->groups * walk->threads;
	unsigned int width = 8U << render_get(job, &simd_size);
	unsigned int last =
		__builtin_popcount(render_bits(render_get(job, &last_mask), width - 1, 0));

	render_add_load(job, &walk->kernel, is_async ? INTEL_STAGE_ASYNC_CS : INTEL_STAGE_CS,
			threads, walk->groups * GROUP_CLOCKS);
	job->work.events[INTEL_EVENT_WALKERS + is_async] = 1;
	job->work.events[INTEL_EVENT_GROUPS + is_async] = walk->groups;
	job->work.events[INTEL_EVENT_THREADS + INTEL_STAGE_CS] = threads;
	if (!intel_engine_has_fault(job->engine, FAULT_COMPUTE_STATISTIC_STUCK))
		job->work.statistics[INTEL_STAT_CS_INVOCATIONS] =
			walk->groups * ((walk->threads - 1) * width + last);
}

static const char *walker_name(const struct render_job *job)
{
	return job->verx10 >= 125 ? "COMPUTE_WALKER" : "GPGPU_WALKER";
}

static void run_walker(struct render_job *job)
{
	struct walk walk = { .job = job };

	job->name = walker_name(job);
	if (!render_require_state(job, PIPELINE_GPGPU) || !load_descriptor(job) ||
	    !render_all_nonzero(job, required, G_N_ELEMENTS(required)) ||
	    !render_all_nonzero(job, &group_threads, 1) ||
	    !render_all_nonzero(job, &last_mask, 1) ||
	    !render_within_limits(job, walk_limits, G_N_ELEMENTS(walk_limits)) ||
	    !measure_walk(&walk) || !walk.groups)
		return;
	walk.kernel.offset = render_pointer(job, &kernel_pointer);
	run_groups(&walk);
	count_walk(&walk);
}

void render_dispatch(struct render_job *job)
{
	unsigned int length = job->verx10 >= 200 ? 40 :
			      job->verx10 >= 125 ? 39 :
			      job->verx10 >= 80	 ? RENDER_WALKER_DWORDS :
						   11;

	if (!render_has_length(job, walker_name(job), length))
		return;
	if (job->verx10 >= 125)
		run_walker(job);
	else
		memcpy(job->state->walker, job->dwords, length * sizeof(*job->dwords));
}

void render_finish_dispatch(struct render_job *job)
{
	if (!job->state->walker[0])
		return;
	job->dwords = job->state->walker;
	run_walker(job);
	job->state->walker[0] = 0;
}
