/*
 * The compute dispatch. It returns to the 3D pipeline afterwards, so that the flushes around
 * snapshots need none of the workarounds of GPGPU mode.
 */
#include <errno.h>

#include "batch/commands.h"
#include "intel/workload/exercise.h"
#include "intel/workload/kernels.h"
#include "intel/workload/placed.h"
#include "intel/workload/prologue.h"
#include "intel/workload/surface.h"

#define MAX_THREADS 32 /* What the smallest part, Bay Trail, can run at once. */
#define MIN_CFE_THREADS 64
#define URB_ENTRIES 2
#define URB_ENTRY_ROWS 2

#define LEAST_LOCAL_MEMORY 1 /* 1 KiB, or 4 on gen8. */

/* Mesa's partition with local memory, in ways of the cache. */
#define L3_ALLOCATION 0x7034
#define L3_WITH_LOCAL_MEMORY (1 | 16 << 1 | 48u << 25)

#define SIMD16 1
#define ALL_CHANNELS GCT_MASK(GCT_SIMD_WIDTH)
#define ALL_ROWS UINT32_MAX

struct job {
	unsigned int groups;
	unsigned int threads;
	uint32_t kernel;
	uint32_t binding_table;
	bool has_local_memory;
	bool has_barrier;
};

/* clang-format off */
/* Values that both pipelines take, though in other packets. */
#define DESCRIPTOR(job) \
	{ "Kernel Start Pointer", (job)->kernel }, \
	{ "Binding Table Pointer", (job)->binding_table }, \
	{ "Binding Table Entry Count", 1 }, \
	{ "Shared Local Memory Size", (job)->has_local_memory ? LEAST_LOCAL_MEMORY : 0 }, \
	{ "Number of Threads in GPGPU Thread Group", (job)->threads }
#define GROUPS(job) \
	{ "SIMD Size", SIMD16 }, \
	{ "Thread Group ID X Dimension", (job)->groups }, \
	{ "Thread Group ID Y Dimension", 1 }, \
	{ "Thread Group ID Z Dimension", 1 }
/* clang-format on */

static void emit_front_end(struct gct_builder *b)
{
	const bool needs_urb = b->pipeline->front_end_needs_urb;

	gct_emit_stall(b, 0);
	GCT_EMIT(b->batch, "MEDIA_VFE_STATE", { "Maximum Number of Threads", MAX_THREADS - 1 },
		 { "Number of URB Entries", needs_urb ? URB_ENTRIES : 0 },
		 { "URB Entry Allocation Size", needs_urb ? URB_ENTRY_ROWS : 0 },
		 GCT_IF_PRESENT("GPGPU Mode", true), GCT_IF_PRESENT("Bypass Gateway Control", true),
		 GCT_IF_PRESENT("Reset Gateway Timer", true));
}

static void emit_descriptor_load(struct gct_builder *b, const struct job *job)
{
	static const char name[] = "INTERFACE_DESCRIPTOR_DATA";
	const size_t bytes =
		gct_packet_size_by_name(b->batch->gen->layout, name) * sizeof(uint32_t);
	const uint32_t descriptor =
		GCT_STATE(b, name, DESCRIPTOR(job), { "Barrier Enable", job->has_barrier });

	GCT_EMIT(b->batch, "MEDIA_INTERFACE_DESCRIPTOR_LOAD",
		 { "Interface Descriptor Total Length", bytes },
		 { "Interface Descriptor Data Start Address", descriptor });
}

static void run_on_media_pipeline(struct gct_builder *b, const struct job *job)
{
	/* The pipeline has just been drained and its caches flushed, as a new partition needs. */
	if (job->has_local_memory && b->pipeline->local_memory_is_in_l3)
		gct_batch_load_register(b->batch, L3_ALLOCATION, L3_WITH_LOCAL_MEMORY);
	emit_front_end(b);
	emit_descriptor_load(b, job);
	GCT_EMIT(b->batch, "GPGPU_WALKER", GROUPS(job),
		 { "Thread Width Counter Maximum", job->threads - 1 },
		 { "Right Execution Mask", ALL_CHANNELS }, { "Bottom Execution Mask", ALL_ROWS });
	gct_batch_emit(b->batch, "MEDIA_STATE_FLUSH", NULL);
	if (b->pipeline->leaving_compute_needs_vfe)
		emit_front_end(b);
}

static void run_on_compute_pipeline(struct gct_builder *b, const struct job *job)
{
	GCT_EMIT(b->batch, "CFE_STATE", { "Maximum Number of Threads", MIN_CFE_THREADS });
	GCT_EMIT(b->batch, "COMPUTE_WALKER", GROUPS(job), DESCRIPTOR(job),
		 { "Message SIMD", SIMD16 }, { "Execution Mask", ALL_CHANNELS },
		 { "Local X Maximum", job->threads * GCT_SIMD_WIDTH - 1 }, { "MOCS", b->mocs },
		 { "Number Of Barriers", job->has_barrier },
		 { "Preferred SLM Allocation Size",
		   job->has_local_memory ? b->pipeline->preferred_local_memory : 0 },
		 GCT_IF_PRESENT("Registers Per Thread", GCT_ALL_REGISTER_BLOCKS));
}

/* An ordinary flush leaves out the data cache on gen7, and the caches before it from Gfx12.5. */
static void flush_data_port(struct gct_builder *b)
{
	uint32_t flags = GCT_PIPE_DATA_CACHE_FLUSH;

	if (b->pipeline->has_untyped_cache)
		flags |= GCT_PIPE_HDC_FLUSH | GCT_PIPE_UNTYPED_CACHE_FLUSH;
	gct_emit_stall(b, flags);
}

bool gct_can_dispatch(const struct gct_gen *gen)
{
	return !gen->why_no_dispatch;
}

static bool is_valid(const struct gct_dispatch *dispatch, const struct gct_bo *output,
		     size_t group_bytes)
{
	return dispatch->groups && dispatch->groups <= GCT_MAX_GROUPS && dispatch->group_threads &&
	       dispatch->group_threads <= GCT_MAX_GROUP_THREADS &&
	       dispatch->groups * group_bytes <= output->size;
}

static void run_job(struct gct_builder *b, const struct job *job)
{
	gct_emit_prologue(b);
	gct_select_compute(b);
	if (b->pipeline->has_compute_walker)
		run_on_compute_pipeline(b, job);
	else
		run_on_media_pipeline(b, job);
	flush_data_port(b);
	/* This also invalidates the state cache, as Xe2's compute engine wants (Wa_14025112257). */
	gct_select_usual_pipeline(b);
	gct_builder_end(b);
}

void gct_batch_dispatch(struct gct_batch *batch, struct gct_bo *output,
			const struct gct_dispatch *dispatch)
{
	struct gct_builder b;
	struct job job = { .groups = dispatch->groups, .threads = dispatch->group_threads };

	if (!gct_can_dispatch(batch->gen))
		gct_batch_fail(batch, -EOPNOTSUPP);
	if (!is_valid(dispatch, output, sizeof(struct gct_group_record)))
		gct_batch_fail(batch, -EINVAL);
	if (!gct_builder_begin(&b, batch))
		return;

	struct gct_kernel kernel = gct_compute_kernel(b.isa, dispatch->marker);

	job.kernel = gct_add_kernel(&b, &kernel);
	job.binding_table = gct_add_binding_table(&b, gct_add_records(&b, output, job.groups), 0);
	run_job(&b, &job);
}

void gct_batch_placed_exercise(struct gct_batch *batch, struct gct_bo *lines,
			       const struct gct_dispatch *dispatch,
			       const struct gct_exercise *exercise, struct gct_kernel_place *place)
{
	const size_t group_bytes = sizeof(struct gct_group_lines);
	struct gct_builder b;
	struct job job = {
		.groups = dispatch->groups,
		.threads = dispatch->group_threads,
		.has_local_memory = gct_exercise_uses_local_memory(exercise),
		.has_barrier = exercise->operation == GCT_DO_BARRIER,
	};

	if (!gct_can_exercise(batch->gen))
		gct_batch_fail(batch, -EOPNOTSUPP);
	if (!is_valid(dispatch, lines, group_bytes) || !gct_exercise_is_valid(exercise, true) ||
	    place->gap > GCT_MAX_KERNEL_GAP)
		gct_batch_fail(batch, -EINVAL);
	if (!gct_builder_begin(&b, batch))
		return;

	b.state_used = place->gap;
	place->base = b.state->address;
	place->kernel = gct_exercise_kernel(b.isa, exercise, place->loads_uncached);
	place->offset = job.kernel = gct_add_kernel(&b, &place->kernel);
	job.binding_table =
		gct_add_binding_table(&b, gct_add_bytes(&b, lines, 0, job.groups * group_bytes), 0);
	run_job(&b, &job);
}

void gct_batch_exercise(struct gct_batch *batch, struct gct_bo *lines,
			const struct gct_dispatch *dispatch, const struct gct_exercise *exercise)
{
	gct_batch_placed_exercise(batch, lines, dispatch, exercise,
				  &(struct gct_kernel_place){ 0 });
}
