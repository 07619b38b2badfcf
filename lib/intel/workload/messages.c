/* Descriptors are after Mesa's brw_eu.h. */
#include "intel/workload/messages.h"

#include "workload/workload.h"

/* The data cache */
#define MESSAGE_TYPE(type) ((type) << 14)
#define UNTYPED_READ MESSAGE_TYPE(1)
#define UNTYPED_ATOMIC MESSAGE_TYPE(2)
#define WRITE_ONE_OWORD MESSAGE_TYPE(8)
#define UNTYPED_WRITE MESSAGE_TYPE(9)
#define RED_ONLY (0xe << 8)
#define SIMD16 (1 << 12)
#define SIMD8 (2 << 12)
#define ATOMIC_INCREMENT (5 << 8)
#define ATOMIC_SIMD8 (1 << 12)
#define OWORD_INDEX_DWORD 2
#define OWORD_BYTES_LOG2 4

/* The load/store cache */
#define LSC_LOAD 0
#define LSC_STORE 4
#define LSC_INCREMENT 8
#define LSC_DWORDS (2 << 7 | 2 << 9) /* Addresses and data of 32 bits. */
#define LSC_FOUR_ELEMENTS (3 << 12)
#define LSC_EIGHT_ELEMENTS (4 << 12)
#define LSC_AS_BLOCK (1 << 15)
#define LSC_UNCACHED (1 << 17)
#define LSC_ONLY_IN_L3 (2 << 17) /* As atomics must be. */
#define LSC_BY_BINDING_TABLE (3u << 29)
#define LSC_SURFACE(index) ((index) << 24)

#define URB_WRITE_SIMD8 7

static struct gct_eu_operand next_register(struct gct_eu_operand operand, unsigned int count)
{
	operand.number += count;
	return operand;
}

static void address_load_store_cache(struct gct_message *message, enum gct_access access,
				     unsigned int surface)
{
	static const uint32_t operations[] = {
		[GCT_LOAD] = LSC_LOAD,
		[GCT_STORE] = LSC_STORE,
		[GCT_INCREMENT] = LSC_INCREMENT | LSC_ONLY_IN_L3,
	};
	const unsigned int count = message->payload.count;

	message->function = operations[access] | LSC_DWORDS;
	message->unit = GCT_TO_LOCAL_MEMORY;
	if (surface != GCT_LOCAL_MEMORY) {
		message->unit = GCT_TO_GLOBAL_MEMORY;
		message->function |= LSC_BY_BINDING_TABLE;
		message->extended = LSC_SURFACE(surface);
	}
	if (access == GCT_STORE)
		message->data =
			(struct gct_registers){ next_register(message->payload.first, count),
						count };
}

static void address_data_cache(struct gct_message *message, enum gct_access access,
			       unsigned int surface)
{
	const bool wide = message->channels == GCT_SIMD_WIDTH;

	message->unit = GCT_TO_DATA_CACHE_1;
	message->function = surface;
	if (access == GCT_INCREMENT)
		message->function |= UNTYPED_ATOMIC | ATOMIC_INCREMENT | (wide ? 0 : ATOMIC_SIMD8);
	else
		message->function |= (access == GCT_LOAD ? UNTYPED_READ : UNTYPED_WRITE) |
				     RED_ONLY | (wide ? SIMD16 : SIMD8);
	if (access == GCT_STORE)
		message->payload.count *= 2;
}

void gct_eu_access(struct gct_kernel *kernel, enum gct_access access, unsigned int channels,
		   unsigned int surface, struct gct_eu_operand addresses,
		   struct gct_eu_operand reply)
{
	const unsigned int count = gct_eu_registers(kernel->isa, channels);
	struct gct_message message = { .payload = { addresses, count }, .channels = channels };

	if (access == GCT_LOAD)
		message.reply = (struct gct_registers){ reply, count };
	if (kernel->isa->has_load_store_cache)
		address_load_store_cache(&message, access, surface);
	else
		address_data_cache(&message, access, surface);
	if (kernel->loads_uncached && access == GCT_LOAD && message.unit == GCT_TO_GLOBAL_MEMORY)
		message.function |= LSC_UNCACHED;
	gct_eu_send(kernel, &message);
}

void gct_eu_point_at_oword(struct gct_kernel *kernel, struct gct_eu_operand header,
			   struct gct_eu_operand index)
{
	if (kernel->isa->has_only_load_store_cache)
		gct_eu_compute(kernel, GCT_EU_SHIFT_LEFT, 1, header, index,
			       GCT_CONSTANT(OWORD_BYTES_LOG2));
	else
		gct_eu_move(kernel, 1, gct_eu_dword(header, OWORD_INDEX_DWORD), index);
}

void gct_eu_store_oword(struct gct_kernel *kernel, struct gct_eu_operand header)
{
	const struct gct_message old = {
		.unit = GCT_TO_DATA_CACHE,
		.function = WRITE_ONE_OWORD,
		.payload = { header, 2 },
		.channels = kernel->isa->register_dwords,
		.has_header = true,
	};
	const struct gct_message new = {
		.unit = GCT_TO_GLOBAL_MEMORY,
		.function = LSC_STORE | LSC_DWORDS | LSC_FOUR_ELEMENTS | LSC_AS_BLOCK |
			    LSC_BY_BINDING_TABLE,
		.payload = { header, 1 },
		.data = { next_register(header, 1), 1 },
		.channels = 1,
	};

	gct_eu_send(kernel, kernel->isa->has_only_load_store_cache ? &new : &old);
}

void gct_eu_end_with_vertex(struct gct_kernel *kernel, struct gct_eu_operand handles)
{
	struct gct_message message = {
		.unit = GCT_TO_URB,
		.payload = { handles, 1 },
		.channels = kernel->isa->register_dwords,
		.masked = true,
		.ends_thread = true,
	};

	if (kernel->isa->has_only_load_store_cache) {
		message.function = LSC_STORE | LSC_DWORDS | LSC_EIGHT_ELEMENTS | LSC_UNCACHED;
		message.data =
			(struct gct_registers){ next_register(handles, 1), GCT_VERTEX_DWORDS };
	} else {
		message.function = URB_WRITE_SIMD8;
		message.payload.count += GCT_VERTEX_DWORDS;
		message.has_header = true;
	}
	gct_eu_send(kernel, &message);
}
