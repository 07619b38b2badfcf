#include "intel/memory/gtt.h"

#define PAGE_SHIFT 12
#define ENTRY_PRESENT 1
#define GGTT_ENTRY_IN_VRAM BIT(1)
#define ENTRY_COMPACT_TABLE BIT(6)
#define ENTRY_LARGE_PAGE BIT(7)
#define ENTRY_IN_VRAM BIT(11)
#define ENTRY_ADDRESS 0x3ffffffff000ULL
#define LEVEL_BITS 9
#define COMPACT_PAGE_SHIFT 16
#define COMPACT_TABLE_ENTRIES 32

#define SCRATCH_REACH 32
#define SCRATCH_MIN_ENTRIES 24

#define GEN6_TABLE_BITS 10
#define GEN6_DIRECTORY_ENTRIES 512
#define GEN6_HIGH_ADDRESS_SHIFT 28
#define GEN6_ENTRIES_PER_CACHELINE 16

static uint64_t load_entry(const struct intel_gpu *gpu, const void *table, size_t index)
{
	if (gpu->chip->gtt.entry_size == 4)
		return ((const uint32_t *)table)[index];
	return ((const uint64_t *)table)[index];
}

/* On a discrete GPU the bit @in_vram of an entry says which memory the page is in. */
static uint8_t *follow(struct intel_gpu *gpu, uint64_t entry, uint64_t in_vram)
{
	uint64_t high = (entry & gpu->chip->gtt.high_address_bits) << GEN6_HIGH_ADDRESS_SHIFT;
	uint64_t address = (entry & ENTRY_ADDRESS) | high;

	if (!(entry & ENTRY_PRESENT))
		return NULL;
	if (gpu->vram && entry & in_vram)
		return address < gpu->chip->vram_size ? gpu->vram + address : NULL;
	return gpu->host->ram(gpu->host, address, INTEL_PAGE_SIZE);
}

/* A discrete GPU's page tables are in its own memory, whatever the entry says. */
static uint8_t *follow_to_table(struct intel_gpu *gpu, uint64_t entry)
{
	return follow(gpu, entry, ENTRY_PRESENT);
}

/* To the 4 KiB at @address, in a page of 2^@shift bytes. */
static uint8_t *follow_into(struct intel_gpu *gpu, uint64_t entry, unsigned int shift,
			    uint64_t address)
{
	uint64_t inside = (1ULL << shift) - INTEL_PAGE_SIZE;

	return follow(gpu, (entry & ~inside) | (address & inside), ENTRY_IN_VRAM);
}

/*
 * Drivers point unused entries at one scratch page. A few equal entries mean nothing, as i915
 * leaves the GGTT's stale and a freed page may come back one entry further on.
 */
static bool is_scratch(const struct intel_gpu *gpu, const void *table, size_t count, size_t index)
{
	uint64_t entry = load_entry(gpu, table, index);
	size_t end = MIN(index + SCRATCH_REACH, count);
	unsigned int equal = 0;

	if ((index == 0 || load_entry(gpu, table, index - 1) != entry) &&
	    (index + 1 == count || load_entry(gpu, table, index + 1) != entry))
		return false;
	for (size_t i = index - MIN(index, SCRATCH_REACH); i < end; i++)
		equal += load_entry(gpu, table, i) == entry;
	return equal >= SCRATCH_MIN_ENTRIES;
}

static struct intel_page leaf(struct intel_gpu *gpu, const void *table, size_t count, size_t index)
{
	uint64_t in_vram = table == gpu->ggtt ? GGTT_ENTRY_IN_VRAM : ENTRY_IN_VRAM;

	if (!table || index >= count)
		return (struct intel_page){ 0 };
	return (struct intel_page){ follow(gpu, load_entry(gpu, table, index), in_vram),
				    is_scratch(gpu, table, count, index) };
}

struct intel_page intel_ggtt_page(struct intel_gpu *gpu, uint64_t address)
{
	return leaf(gpu, gpu->ggtt, gpu->chip->gtt.entries, address >> PAGE_SHIFT);
}

static struct intel_page gen6_ppgtt_page(struct intel_engine *engine, uint64_t address)
{
	struct intel_gpu *gpu = engine->gpu;
	size_t directory =
		(*intel_engine_reg(engine, RING_PP_DIR_BASE) >> 16) * GEN6_ENTRIES_PER_CACHELINE;
	size_t index = address >> (PAGE_SHIFT + GEN6_TABLE_BITS);

	if (index >= GEN6_DIRECTORY_ENTRIES || directory + index >= gpu->chip->gtt.entries)
		return (struct intel_page){ 0 };
	return leaf(gpu, follow_to_table(gpu, load_entry(gpu, gpu->ggtt, directory + index)),
		    BIT(GEN6_TABLE_BITS), (address >> PAGE_SHIFT) % BIT(GEN6_TABLE_BITS));
}

/* From Gfx12.5 a last table can be one of 32 pages of 64 KiB. */
static struct intel_page compact_page(struct intel_gpu *gpu, const void *table, uint64_t address)
{
	size_t index = (address >> COMPACT_PAGE_SHIFT) % COMPACT_TABLE_ENTRIES;

	return (struct intel_page){
		follow_into(gpu, load_entry(gpu, table, index), COMPACT_PAGE_SHIFT, address),
		is_scratch(gpu, table, COMPACT_TABLE_ENTRIES, index),
	};
}

static struct intel_page gen8_ppgtt_page(struct intel_engine *engine, uint64_t address)
{
	struct intel_gpu *gpu = engine->gpu;
	uint8_t *table = follow_to_table(gpu, intel_qword(intel_engine_reg(engine, RING_PDP0)) |
						      ENTRY_PRESENT);

	for (unsigned int level = gpu->chip->gtt.ppgtt_levels - 1; level && table; level--) {
		unsigned int shift = PAGE_SHIFT + level * LEVEL_BITS;
		uint64_t entry = load_entry(gpu, table, (address >> shift) % BIT(LEVEL_BITS));

		/* Only directories and directory pointers can end a walk, with 2 MiB or 1 GiB. */
		if (level <= 2 && entry & ENTRY_LARGE_PAGE)
			return (struct intel_page){ follow_into(gpu, entry, shift, address) };
		table = follow_to_table(gpu, entry);
		if (table && level == 1 && entry & ENTRY_COMPACT_TABLE && gpu->chip->verx10 >= 125)
			return compact_page(gpu, table, address);
	}
	return leaf(gpu, table, BIT(LEVEL_BITS), (address >> PAGE_SHIFT) % BIT(LEVEL_BITS));
}

struct intel_page intel_gtt_page(struct intel_engine *engine, enum intel_space space,
				 uint64_t address)
{
	unsigned int levels = engine->gpu->chip->gtt.ppgtt_levels;

	/* A second probe starts the GuC among the first one's entries, whose page it may reuse. */
	if (space == INTEL_GUC_GGTT)
		return (struct intel_page){ intel_ggtt_page(engine->gpu, address).data };
	if (space == INTEL_GGTT || !levels)
		return intel_ggtt_page(engine->gpu, address);
	return levels == 2 ? gen6_ppgtt_page(engine, address) : gen8_ppgtt_page(engine, address);
}

/* The processor reads these while they are written, so a dword or qword must not tear. */
static void store(void *to, const void *from, size_t size)
{
	uint64_t value = 0;

	if ((size != 4 && size != 8) || (uintptr_t)to % size) {
		memcpy(to, from, size);
		return;
	}
	memcpy(&value, from, size);
	if (size == 4)
		__atomic_store_n((uint32_t *)to, value, __ATOMIC_RELEASE);
	else
		__atomic_store_n((uint64_t *)to, value, __ATOMIC_RELEASE);
}

enum intel_access intel_gtt_write(struct intel_engine *engine, enum intel_space space,
				  uint64_t address, const void *data, size_t size)
{
	for (size_t done = 0, part; done < size; done += part) {
		struct intel_page page = intel_gtt_page(engine, space, address + done);
		size_t offset = (address + done) % INTEL_PAGE_SIZE;

		if (!page.data || page.scratch)
			return page.data ? INTEL_ACCESS_SCRATCH : INTEL_ACCESS_UNMAPPED;
		part = MIN(size - done, INTEL_PAGE_SIZE - offset);
		store(page.data + offset, (const uint8_t *)data + done, part);
	}
	return INTEL_ACCESS_OK;
}

enum intel_access intel_gtt_read(struct intel_engine *engine, enum intel_space space,
				 uint64_t address, void *data, size_t size)
{
	for (size_t done = 0, part; done < size; done += part) {
		struct intel_page page = intel_gtt_page(engine, space, address + done);
		size_t offset = (address + done) % INTEL_PAGE_SIZE;

		if (!page.data || page.scratch) {
			memset((uint8_t *)data + done, 0, size - done);
			return page.data ? INTEL_ACCESS_SCRATCH : INTEL_ACCESS_UNMAPPED;
		}
		part = MIN(size - done, INTEL_PAGE_SIZE - offset);
		memcpy((uint8_t *)data + done, page.data + offset, part);
	}
	return INTEL_ACCESS_OK;
}

const char *intel_space_name(enum intel_space space)
{
	return space == INTEL_PPGTT ? "PPGTT" : "GGTT";
}
