/* GPGPU_WALKER and COMPUTE_WALKER. A group's threads have the same inputs, so one runs for all. */
#include "intel/render/surface.h"
#include "intel/render/thread.h"

#define DESCRIPTOR_DWORDS 8
#define INLINE_DESCRIPTOR 18 /* Its place in COMPUTE_WALKER. */
#define MAX_GROUPS (1U << 16)
#define GROUP_CLOCKS 16

#define SIMD32 2
#define OWORD_BLOCK_WRITE 8
#define ONE_OWORD_LOW 0
#define HEADER_OFFSET 2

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
	{ 0, RENDER_FIELD("Thread Group ID Starting X",
		{ 70, COMMAND, 3, 31, 0 }, { 80, COMMAND, 5, 31, 0 }, { 125, COMMAND, 10, 31, 0 }) },
	{ 0, RENDER_FIELD("Thread Group ID Starting Y",
		{ 70, COMMAND, 5, 31, 0 }, { 80, COMMAND, 8, 31, 0 }, { 125, COMMAND, 11, 31, 0 }) },
	{ 0, RENDER_FIELD("Thread Group ID Starting Z",
		{ 70, COMMAND, 7, 31, 0 }, { 80, COMMAND, 11, 31, 0 }, { 125, COMMAND, 12, 31, 0 }) },
};

/* Beyond these the threads are still counted, but not run. */
static const struct render_limit thread_limits[] = {
	{ 0, RENDER_FIELD("Constant URB Entry Read Length",
		{ 70, DESCRIPTOR, 4, 31, 16 }, { 80, DESCRIPTOR, 5, 31, 16 }, RENDER_GONE(125)) },
	{ 0, RENDER_FIELD("Cross-Thread Constant Data Read Length",
		{ 75, DESCRIPTOR, 6, 7, 0 }, { 80, DESCRIPTOR, 7, 7, 0 }, RENDER_GONE(125)) },
	{ 0, RENDER_FIELD("Emit Local", { 125, COMMAND, 4, 28, 26 }) },
	{ 0, RENDER_FIELD("Emit Inline Parameter", { 125, COMMAND, 4, 25, 25 }) },
};
/* clang-format on */

struct walk {
	struct render_job *job;
	uint32_t size[AXES];
	uint64_t groups;
	unsigned int threads; /* In each group. */
	struct render_kernel kernel;

	/* The surface that the last write went to. */
	bool is_bound;
	unsigned int bound_index;
	struct render_buffer buffer;
};

static bool load_descriptor(struct render_job *job)
{
	const size_t size = DESCRIPTOR_DWORDS * sizeof(uint32_t);
	uint32_t index = render_get(job, &descriptor_index);
	uint32_t start = render_get(job, &descriptors_start);

	if (!render_exists(job, &descriptor_index)) {
		memcpy(job->structures[DESCRIPTOR - RENDER_PACKETS],
		       &job->dwords[INLINE_DESCRIPTOR], size);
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
	if (render_get(job, &simd_size) > SIMD32)
		return render_malformed(job, "the SIMD size is reserved");
	walk->groups = 1;
	for (enum axis axis = X; axis < AXES; axis++) {
		walk->size[axis] = render_get(job, &dimensions[axis]);
		walk->groups *= walk->size[axis];
		if (walk->groups > MAX_GROUPS)
			return render_unmodelled(job, "a walk of more than %u groups", MAX_GROUPS);
	}
	return true;
}

static bool write_block(struct walk *walk, const struct render_send *send,
			const struct render_dword *message)
{
	const struct render_dword *data = &message[RENDER_REGISTER_DWORDS];
	unsigned int index = render_bits(send->descriptor, 7, 0);
	uint32_t values[RENDER_OWORD_BYTES / sizeof(uint32_t)];
	struct render_job *job = walk->job;
	uint64_t offset;

	if (!send->has_header || send->length != 2)
		return render_malformed(job,
					"a write of one OWord needs a header and one register");
	if (!render_are_known(job, "a block's offset", &message[HEADER_OFFSET], 1) ||
	    !render_are_known(job, "a block's data", data, G_N_ELEMENTS(values)))
		return false;
	if ((!walk->is_bound || walk->bound_index != index) &&
	    !render_bind_buffer(job, render_pointer(job, &binding_table), index, &walk->buffer))
		return false;
	walk->is_bound = true;
	walk->bound_index = index;

	job->work.events[INTEL_EVENT_SHADER_MEMORY_ACCESSES] += walk->threads;
	offset = (uint64_t)message[HEADER_OFFSET].value * RENDER_OWORD_BYTES;
	if (offset + sizeof(values) > walk->buffer.size)
		return true; /* Dropped, as on silicon. */
	for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
		values[i] = data[i].value;
	return intel_engine_write(job->engine, walk->buffer.address + offset, values,
				  sizeof(values)) ||
	       render_malformed(job, "the buffer cannot be written");
}

static bool end_thread(struct render_job *job, const struct render_send *send,
		       const struct render_dword *message)
{
	enum render_function function = job->verx10 >= 125 ? SFID_GATEWAY : SFID_THREAD_SPAWNER;

	if (send->function != function)
		return render_malformed(job, "a compute thread ends at function %u, not at %u",
					send->function, function);
	/* The thread's handles are in the dwords of g0 that do not hold the group's id. */
	for (unsigned int i = 0; i < RENDER_REGISTER_DWORDS; i++)
		if (i != id_dwords[X] && i != id_dwords[Y] && i != id_dwords[Z] &&
		    (message[i].origin != ORIGIN_PAYLOAD || message[i].value != i))
			return render_malformed(job, "a compute thread ends without sending g0");
	return true;
}

static bool receive(void *unit, const struct render_instruction *instruction,
		    const struct render_dword *message)
{
	const struct render_send *send = &instruction->send;
	struct walk *walk = unit;

	if (send->ends_thread)
		return end_thread(walk->job, send, message);
	if (send->function != SFID_DATA_CACHE ||
	    render_bits(send->descriptor, 18, 14) != OWORD_BLOCK_WRITE ||
	    render_bits(send->descriptor, 10, 8) != ONE_OWORD_LOW)
		return render_unmodelled(walk->job, "the message %#x to function %u",
					 send->descriptor, send->function);
	return write_block(walk, send, message);
}

static void run_groups(struct walk *walk)
{
	struct render_job *job = walk->job;
	uint64_t groups =
		walk->groups - intel_engine_has_fault(job->engine, FAULT_LAST_GROUP_DROPPED);
	struct render_thread thread;

	if (!render_within_limits(job, thread_limits, G_N_ELEMENTS(thread_limits)) ||
	    !render_load_kernel(job, "the compute kernel", render_pointer(job, &kernel_pointer),
				&walk->kernel) ||
	    !render_check_scoreboard(job, &walk->kernel))
		return;
	for (uint32_t group = 0; group < groups; group++) {
		uint32_t rest = group;

		render_start_thread(&thread, 1);
		for (enum axis axis = X; axis < AXES; axis++) {
			thread.dwords[id_dwords[axis]] =
				(struct render_dword){ rest % walk->size[axis], ORIGIN_KNOWN };
			rest /= walk->size[axis];
		}
		if (!render_run_thread(&thread, &walk->kernel, receive, walk))
			return;
	}
}

static void count_walk(const struct walk *walk)
{
	struct render_job *job = walk->job;
	unsigned int width = 8U << render_get(job, &simd_size);
	unsigned int last =
		__builtin_popcount(render_bits(render_get(job, &last_mask), width - 1, 0));
	const struct render_load load = {
		.stage = INTEL_STAGE_CS,
		.threads = walk->groups * walk->threads,
		.instructions = MAX(walk->kernel.count, 1),
		.messages = MAX(walk->kernel.sends, 1),
		.least_clocks = walk->groups * GROUP_CLOCKS,
	};

	render_add_load(job, &load);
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
	run_groups(&walk);
	count_walk(&walk);
}

void render_dispatch(struct render_job *job)
{
	unsigned int length = job->verx10 >= 80 ? RENDER_WALKER_DWORDS : 11;

	if (!render_has_length(job, walker_name(job), job->verx10 >= 125 ? 39 : length))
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
