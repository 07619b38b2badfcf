/* Buffers, and their places in the GPU's address space. */
#include "intel/device/backend.h"

#include <errno.h>

/* A stray null address stays unmapped, and every address fits a 32-bit field. */
#define LOWEST_ADDRESS (UINT64_C(16) << 20)
#define ADDRESS_LIMIT (UINT64_C(0xff) << 24)

/* Video memory has 64 KiB pages, which may not share a page table with smaller ones. */
#define VIDEO_PAGE_SIZE (64u << 10)
#define PAGE_TABLE_REACH (2u << 20)

static uint64_t alignment(const struct gct_bo *bo)
{
	return bo->memory == GCT_MEMORY_DEVICE ? PAGE_TABLE_REACH : VIDEO_PAGE_SIZE;
}

static uint64_t footprint(const struct gct_bo *bo)
{
	return GCT_ALIGN(bo->size, alignment(bo));
}

static bool place_from(struct gct_bo *bo, uint64_t address)
{
	struct gct_device *dev = bo->dev;
	GList *above = dev->placed;

	for (address = GCT_ALIGN(address, alignment(bo)); above; above = above->next) {
		const struct gct_bo *other = above->data;

		if (address + footprint(bo) <= other->address)
			break;
		address = MAX(address, GCT_ALIGN(other->address + footprint(other), alignment(bo)));
	}
	if (address + footprint(bo) > ADDRESS_LIMIT)
		return false;

	bo->address = address;
	dev->placed = g_list_insert_before(dev->placed, above, bo);
	dev->next_address = address + footprint(bo);
	return true;
}

/* A freed address comes last: the GPU may still use it, and the kernel would wait for that. */
static bool place(struct gct_bo *bo)
{
	return place_from(bo, MAX(bo->dev->next_address, LOWEST_ADDRESS)) ||
	       place_from(bo, LOWEST_ADDRESS);
}

int gct_bo_create_in(struct gct_device *dev, enum gct_memory memory, size_t size,
		     struct gct_bo **out)
{
	size_t page = dev->facts.platform->discrete ? VIDEO_PAGE_SIZE : GCT_PAGE_SIZE;
	g_autofree struct gct_bo *bo = g_new0(struct gct_bo, 1);

	if (!size || size >= ADDRESS_LIMIT)
		return -EINVAL;
	if (memory == GCT_MEMORY_DEVICE && !dev->facts.platform->discrete)
		return -ENODEV;
	bo->dev = dev;
	bo->memory = memory;
	bo->size = GCT_ALIGN(size, page);
	bo->references = 1;
	if (dev->gen->pinned_addresses && !place(bo))
		return -ENOSPC;

	int error = dev->backend->bo_create(bo);

	if (error) {
		dev->placed = g_list_remove(dev->placed, bo);
		return error;
	}
	*out = g_steal_pointer(&bo);
	return 0;
}

int gct_bo_create(struct gct_device *dev, size_t size, struct gct_bo **out)
{
	return gct_bo_create_in(dev, GCT_MEMORY_SYSTEM, size, out);
}

struct gct_bo *gct_bo_ref(struct gct_bo *bo)
{
	bo->references++;
	return bo;
}

void gct_bo_unref(struct gct_bo *bo)
{
	if (!bo || --bo->references)
		return;
	bo->dev->backend->bo_destroy(bo);
	bo->dev->placed = g_list_remove(bo->dev->placed, bo);
	g_free(bo);
}

int gct_bo_wait(struct gct_bo *bo, uint64_t timeout_ns)
{
	return bo->dev->backend->bo_wait(bo, timeout_ns);
}

uint32_t gct_bo_dword(const struct gct_bo *bo, size_t offset)
{
	return ((const volatile uint32_t *)bo->map)[offset / sizeof(uint32_t)];
}

uint64_t gct_bo_qword(const struct gct_bo *bo, size_t offset)
{
	return gct_bo_dword(bo, offset) | (uint64_t)gct_bo_dword(bo, offset + 4) << 32;
}
