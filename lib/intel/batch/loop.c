#include "intel/batch/spin.h"

#include <stdatomic.h>

#include "batch/commands.h"
#include "intel/batch/emit.h"

/* A tight loop can take so much memory bandwidth that the CPU starves. */
#define PADDING_DWORDS 1000

#define CONDITIONAL_END "MI_CONDITIONAL_BATCH_BUFFER_END"

struct flags {
	uint64_t entered;
	uint32_t held; /* Only a loop that polls reads it. */
};

struct gct_loop {
	struct gct_bo *code;
	struct gct_bo *flags;
	/* One store ends the loop, so the GPU sees no half-made edit. NULL once released. */
	volatile uint32_t *latch;
	uint32_t step; /* Is added, since the kernel may have moved the batch. */
};

/* Return: the index in the batch of the jump's address. */
static unsigned int emit_jump(struct gct_batch *batch, unsigned int to)
{
	static const char packet[] = "MI_BATCH_BUFFER_START",
			  field[] = "Batch Buffer Start Address";
	const enum gct_layout layout = batch->gen->layout;
	const unsigned int start = batch->used;

	/* It stays in the address space and at the privilege of a user's batch. */
	GCT_EMIT(batch, packet, GCT_IF_PRESENT("Memory Space Select", true),
		 GCT_IF_PRESENT("Address Space Indicator", true),
		 GCT_IF_PRESENT("Non-Privileged", true),
		 GCT_ADDRESS(field, batch->bo, to * sizeof(uint32_t), GCT_USE_READ));
	return start + gct_packet_field(gct_packet_by_name(layout, packet), layout, field)->dword;
}

static struct gct_loop *emit_loop(struct gct_batch *batch, enum gct_loop_mode mode, bool polls)
{
	/* IGT's xe_spin, which every engine of a discrete GPU leaves, polls the GPU's memory. */
	const bool on_device = polls && batch->dev->facts.platform->discrete;
	GCT_AUTO(gct_bo) *flags = NULL;

	gct_batch_fail(batch, gct_bo_create_in(batch->dev,
					       on_device ? GCT_MEMORY_DEVICE : GCT_MEMORY_SYSTEM,
					       sizeof(struct flags), &flags));
	if (batch->error)
		return NULL;

	gct_batch_begin(batch, GCT_LOOP_MAX_DWORDS);
	gct_batch_store_qword(batch, flags, offsetof(struct flags, entered), true);

	unsigned int top = batch->used;

	if (mode == GCT_LOOP_PREEMPTIBLE && batch->gen->has_preemption)
		gct_batch_emit(batch, "MI_ARB_CHECK", NULL);
	gct_batch_noops(batch, PADDING_DWORDS);
	/* The batch goes on while the memory is greater than the packet's dword. */
	if (polls)
		GCT_EMIT(batch, CONDITIONAL_END, { "Compare Semaphore", true },
			 { "Compare Data Dword", false },
			 GCT_ADDRESS("Compare Address", flags, offsetof(struct flags, held),
				     GCT_USE_READ));

	unsigned int jump_address = emit_jump(batch, top);

	gct_batch_end(batch);
	if (batch->error)
		return NULL;

	struct gct_loop *loop = g_new0(struct gct_loop, 1);

	loop->code = gct_bo_ref(batch->bo);
	loop->flags = g_steal_pointer(&flags);
	if (polls) {
		loop->latch = &((struct flags *)loop->flags->map)->held;
		*loop->latch = true;
		loop->step = -1;
	} else {
		/* The release aims the jump at the packet behind it. */
		batch->in_place = true;
		loop->latch = &batch->dwords[jump_address];
		loop->step = (batch->used - top) * sizeof(uint32_t);
	}
	return loop;
}

struct gct_loop *gct_batch_loop(struct gct_batch *batch, enum gct_loop_mode mode)
{
	return emit_loop(batch, mode, false);
}

/*
 * An edit of the batch may not reach these engines: i915 runs a copy of it on gen9's copy engine,
 * and from Xe2 a discrete GPU's compute engines read through a cache (xe's ring_cmd_cctl_val()).
 */
struct gct_loop *gct_batch_spin(struct gct_batch *batch, enum gct_loop_mode mode)
{
	const enum gct_engine_class engine_class = batch->context->engine->engine_class;

	return emit_loop(batch, mode,
			 (engine_class == GCT_ENGINE_COPY || engine_class == GCT_ENGINE_COMPUTE) &&
				 gct_packet_by_name(batch->gen->layout, CONDITIONAL_END));
}

bool gct_loop_entered(const struct gct_loop *loop)
{
	return gct_bo_dword(loop->flags, offsetof(struct flags, entered));
}

void gct_loop_release(struct gct_loop *loop)
{
	if (!loop->latch)
		return;
	*loop->latch += loop->step;
	atomic_thread_fence(memory_order_seq_cst);
	loop->latch = NULL;
}

void gct_loop_destroy(struct gct_loop *loop)
{
	gct_loop_release(loop);
	gct_bo_unref(loop->flags);
	gct_bo_unref(loop->code);
	g_free(loop);
}
