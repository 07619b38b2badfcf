/*
 * The batch builder. Sizes are in dwords throughout.
 *
 * Everything is emitted between gct_batch_begin() and gct_batch_end(). Where the reserved space
 * does not fit, what has been built is submitted first and a new buffer is started, so a
 * reservation never straddles two batches. Reservations nest: an outer one keeps several packets
 * together. The first error sticks, and gct_batch_submit() returns it.
 */
#pragma once

#include "device/device.h"

#define GCT_BATCH_DWORDS 8192 /* A capacity that suits most batches. */
#define GCT_BATCH_MAX_NESTING 8

/* All fields are read-only outside batch/. */
struct gct_batch {
	struct gct_context *context;
	struct gct_device *dev;
	const struct gct_gen *gen;
	struct gct_bo *bo;
	uint32_t *dwords;
	unsigned int used;
	unsigned int capacity; /* Not counting the end marker, which always fits. */
	unsigned int submissions;
	bool submitted; /* The buffer is the last one sent; the next packet starts a new batch. */
	bool in_place;
	int error;
	char *refusal; /* If the error is a packet that could not be filled: why. */

	unsigned int limits[GCT_BATCH_MAX_NESTING];
	unsigned int depth;
	GArray *buffers; /* struct gct_bo_use; holds a reference to each. */
	GArray *relocations;
	struct gct_bo *last_sent;
	struct gct_bo *scratch; /* The target of writes that only a workaround wants. */
};

/** gct_batch_create() - @context is borrowed. Release @out with gct_batch_destroy(). */
GCT_MUST_CHECK int gct_batch_create(struct gct_context *context, unsigned int capacity,
				    struct gct_batch **out);
void gct_batch_destroy(struct gct_batch *batch);
GCT_DEFINE_AUTO(gct_batch, gct_batch_destroy)

/** gct_batch_begin() - Reserve @dwords. More than the capacity is -E2BIG. */
void gct_batch_begin(struct gct_batch *batch, unsigned int dwords);
void gct_batch_end(struct gct_batch *batch);

/** gct_batch_dword() - Emit @value. Past a reservation, or without one, that is -EOVERFLOW. */
void gct_batch_dword(struct gct_batch *batch, uint32_t value);

/**
 * gct_batch_address() - Emit the address of @target plus @delta, in gen->address_dwords dwords.
 * @delta: Also carries any flags that share the address's low bits.
 * @use: Of enum gct_use.
 */
void gct_batch_address(struct gct_batch *batch, struct gct_bo *target, uint32_t delta,
		       unsigned int use);

/** gct_batch_relocate() - The same for state: store the address at byte @offset of @holder. */
void gct_batch_relocate(struct gct_batch *batch, struct gct_bo *holder, uint32_t offset,
			struct gct_bo *target, uint32_t delta, unsigned int use);

/** gct_batch_use() - Keep @bo alive and resident for this batch. Call it within a reservation. */
void gct_batch_use(struct gct_batch *batch, struct gct_bo *bo, unsigned int use);

/** gct_batch_fail() - Make @error, a negative errno, the batch's, unless it has one. */
void gct_batch_fail(struct gct_batch *batch, int error);

/** gct_batch_packet() - Reserve, emit and end a packet that holds no address. */
void gct_batch_packet(struct gct_batch *batch, const uint32_t *dwords, unsigned int count);
#define GCT_PACKET(batch, ...)                                     \
	gct_batch_packet(batch, (const uint32_t[]){ __VA_ARGS__ }, \
			 sizeof((const uint32_t[]){ __VA_ARGS__ }) / sizeof(uint32_t))

/** gct_batch_submit() - End the batch and queue it. It can then be filled again. */
GCT_MUST_CHECK int gct_batch_submit(struct gct_batch *batch);

/** gct_batch_wait() - Wait for all that was submitted. Return: 0, -ETIME or an error. */
GCT_MUST_CHECK int gct_batch_wait(struct gct_batch *batch, uint64_t timeout_ns);
