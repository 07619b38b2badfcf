#include "batch/batch.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

#include "batch/commands.h"
#include "intel/batch/resubmit.h"
#include "intel/packets/packets.h"

/* The end marker, and a filler that makes the length a whole number of qwords. */
#define END_DWORDS 2
/* To the buffer that was sent: as the last one, and in the list of those in use. */
#define OWN_REFERENCES 2

static void release_use(void *element)
{
	gct_bo_unref(((struct gct_bo_use *)element)->bo);
}

void gct_batch_fail(struct gct_batch *batch, int error)
{
	if (!batch->error)
		batch->error = error;
}

void gct_batch_use(struct gct_batch *batch, struct gct_bo *bo, unsigned int use)
{
	for (unsigned int i = 0; i < batch->buffers->len; i++) {
		struct gct_bo_use *buffer = &g_array_index(batch->buffers, struct gct_bo_use, i);

		if (buffer->bo == bo) {
			buffer->use |= use;
			return;
		}
	}

	struct gct_bo_use buffer = { gct_bo_ref(bo), use };

	g_array_append_val(batch->buffers, buffer);
}

/* Making and binding a buffer takes the driver far longer than a short batch takes the GPU. */
static int get_buffer(struct gct_batch *batch, struct gct_bo **out)
{
	struct gct_bo *last = batch->last_sent;

	/* A loop or a test that still holds the last one may yet write to it. */
	if (!last || last->references > OWN_REFERENCES || gct_bo_wait(last, 0))
		return gct_bo_create(batch->dev, (batch->capacity + END_DWORDS) * sizeof(uint32_t),
				     out);
	*out = gct_bo_ref(last);
	return 0;
}

static int start_buffer(struct gct_batch *batch)
{
	GCT_AUTO(gct_bo) *bo = NULL;
	int error = get_buffer(batch, &bo);

	if (error)
		return error;
	g_array_set_size(batch->relocations, 0);
	g_array_set_size(batch->buffers, 0);
	gct_batch_use(batch, bo, GCT_USE_READ);
	batch->bo = bo;
	batch->dwords = bo->map;
	batch->used = 0;
	batch->submitted = false;
	batch->in_place = false;
	return 0;
}

int gct_batch_create(struct gct_context *context, unsigned int capacity, struct gct_batch **out)
{
	GCT_AUTO(gct_batch) *batch = g_new0(struct gct_batch, 1);

	batch->context = context;
	batch->dev = context->dev;
	batch->gen = context->dev->gen;
	batch->capacity = capacity;
	batch->buffers = g_array_new(false, false, sizeof(struct gct_bo_use));
	batch->relocations = g_array_new(false, false, sizeof(struct gct_relocation));
	g_array_set_clear_func(batch->buffers, release_use);

	int error = start_buffer(batch);

	if (!error && batch->gen->flush_needs_prelude)
		error = gct_bo_create(batch->dev, GCT_PAGE_SIZE, &batch->scratch);
	if (!error)
		*out = g_steal_pointer(&batch);
	return error;
}

void gct_batch_destroy(struct gct_batch *batch)
{
	if (!batch)
		return;
	g_array_unref(batch->relocations);
	g_array_unref(batch->buffers);
	gct_bo_unref(batch->last_sent);
	gct_bo_unref(batch->scratch);
	g_free(batch->refusal);
	g_free(batch);
}

static void make_room(struct gct_batch *batch, unsigned int dwords)
{
	if (dwords > batch->capacity)
		gct_batch_fail(batch, -E2BIG);
	else if (!batch->submitted && batch->used + dwords > batch->capacity)
		gct_batch_fail(batch, gct_batch_submit(batch));
	if (!batch->error && batch->submitted)
		gct_batch_fail(batch, start_buffer(batch));
}

static unsigned int room_left(const struct gct_batch *batch)
{
	return batch->depth && !batch->error ? batch->limits[batch->depth - 1] - batch->used : 0;
}

void gct_batch_begin(struct gct_batch *batch, unsigned int dwords)
{
	if (!batch->depth)
		make_room(batch, dwords);
	else if (dwords > room_left(batch) || batch->depth >= GCT_BATCH_MAX_NESTING)
		gct_batch_fail(batch, -EOVERFLOW);

	if (!batch->error)
		batch->limits[batch->depth] = batch->used + dwords;
	batch->depth++;
}

void gct_batch_end(struct gct_batch *batch)
{
	if (batch->depth)
		batch->depth--;
	else
		gct_batch_fail(batch, -EINVAL);
}

void gct_batch_dword(struct gct_batch *batch, uint32_t value)
{
	if (room_left(batch))
		batch->dwords[batch->used++] = value;
	else
		gct_batch_fail(batch, -EOVERFLOW);
}

void gct_batch_relocate(struct gct_batch *batch, struct gct_bo *holder, uint32_t offset,
			struct gct_bo *target, uint32_t delta, unsigned int use)
{
	struct gct_relocation relocation = { holder, offset, target, delta, use };
	uint64_t address = GUINT64_TO_LE(target->address + delta);
	size_t bytes = batch->gen->address_dwords * sizeof(uint32_t);

	/* Outside a reservation the buffers would join a batch that may be about to end. */
	if (!batch->depth || offset + bytes > holder->size)
		gct_batch_fail(batch, -EINVAL);
	if (batch->error)
		return;
	memcpy((char *)holder->map + offset, &address, bytes);
	gct_batch_use(batch, holder, GCT_USE_READ);
	gct_batch_use(batch, target, use);
	g_array_append_val(batch->relocations, relocation);
}

void gct_batch_address(struct gct_batch *batch, struct gct_bo *target, uint32_t delta,
		       unsigned int use)
{
	uint32_t offset = batch->used * sizeof(uint32_t);

	for (unsigned int i = 0; i < batch->gen->address_dwords; i++)
		gct_batch_dword(batch, 0);
	gct_batch_relocate(batch, batch->bo, offset, target, delta, use);
}

void gct_batch_packet(struct gct_batch *batch, const uint32_t *dwords, unsigned int count)
{
	gct_batch_begin(batch, count);
	for (unsigned int i = 0; i < count; i++)
		gct_batch_dword(batch, dwords[i]);
	gct_batch_end(batch);
}

int gct_batch_resubmit(struct gct_batch *batch)
{
	if (batch->error || !batch->submitted)
		return batch->error ?: -EINVAL;

	batch->submissions++;
	gct_bo_unref(batch->last_sent);
	batch->last_sent = gct_bo_ref(batch->bo);
	/* Drains write-combining buffers. */
	atomic_thread_fence(memory_order_seq_cst);

	return gct_submit(&(const struct gct_submission){
		.context = batch->context,
		.buffers = (const void *)batch->buffers->data,
		.buffer_count = batch->buffers->len,
		.relocations = (const void *)batch->relocations->data,
		.relocation_count = batch->relocations->len,
		.batch_bytes = batch->used * sizeof(uint32_t),
		.in_place = batch->in_place,
	});
}

int gct_batch_submit(struct gct_batch *batch)
{
	if (batch->depth)
		gct_batch_fail(batch, -EINVAL);
	if (!batch->error && batch->submitted)
		gct_batch_fail(batch, start_buffer(batch));
	if (batch->error)
		return batch->error;

	batch->dwords[batch->used++] =
		gct_packet_by_name(batch->gen->layout, "MI_BATCH_BUFFER_END")->opcode;
	if (batch->used % 2)
		batch->dwords[batch->used++] = GCT_MI_NOOP;
	batch->submitted = true;
	return gct_batch_resubmit(batch);
}

int gct_batch_wait(struct gct_batch *batch, uint64_t timeout_ns)
{
	return batch->last_sent ? gct_bo_wait(batch->last_sent, timeout_ns) : 0;
}
