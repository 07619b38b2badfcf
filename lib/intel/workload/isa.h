/* What differs between the EUs' instruction sets: where fields lie, and how things are numbered. */
#pragma once

#include "intel/platform/generations/pipeline.h"

/* A width of 0: the instruction set has no such field. */
struct gct_eu_field {
	uint8_t low;
	uint8_t width;
};

#define GCT_DESCRIPTOR_PIECES 5

struct gct_source_fields {
	struct gct_eu_field file, is_immediate, type, number, byte;
	struct gct_eu_field row_stride, width, stride;
};

struct gct_instruction_fields {
	struct gct_eu_field opcode, channels_log2, no_mask, scoreboard, function;
	struct gct_eu_field predicate, flag;
	struct gct_eu_field dst_file, dst_type, dst_number, dst_byte, dst_stride;
	struct gct_source_fields sources[2];
	struct gct_eu_field immediate;
	struct gct_eu_field unit, first_message_register, end_of_thread;
	/* Lowest bits first. The extended descriptor's start at its bit 6. */
	struct gct_eu_field descriptor[GCT_DESCRIPTOR_PIECES];
	struct gct_eu_field extended_descriptor[GCT_DESCRIPTOR_PIECES];
};

enum gct_eu_type {
	GCT_DWORD,
	GCT_WORD,
	GCT_FLOAT,
	GCT_HALF,
	GCT_NIBBLES, /* An immediate of eight words, four bits each. */
	GCT_EU_TYPES
};

/* Gen12's annotations. All are 0 where the hardware tracks registers itself. */
struct gct_annotations {
	uint16_t after_arithmetic; /* Wait for every such instruction before this one. */
	uint16_t take_token;
	uint16_t after_token; /* Wait until the token's instruction has written its result. */
	uint16_t end_of_thread;
};

struct gct_isa {
	const struct gct_instruction_fields *fields;
	unsigned int register_dwords;
	unsigned int subregister_unit; /* In bytes. */
	uint8_t logic_opcodes; /* Added to the opcodes of moves, shifts and logic. */
	uint8_t types[GCT_EU_TYPES];
	struct gct_annotations annotations;
	bool math_takes_token;
	bool has_message_registers;
	bool send_copies_header; /* A send starts by copying g0 to the message's first register. */
	bool send_has_region;

	/* Messages */
	uint32_t render_target_write; /* Its type and "last target" bits. */
	uint32_t depth_follows_colour; /* In that write's extended descriptor, if it must say so. */
	uint8_t thread_end_unit;
	uint32_t thread_end;
	bool has_load_store_cache;
	bool has_only_load_store_cache; /* Its messages also write blocks and the URB. */
	uint32_t barrier_bits; /* Those of g0.2 that a barrier message hands on. */
	bool barrier_counts_threads; /* They are the group's size, and no id. */
	uint32_t barrier_flags;
	uint8_t sampler_simd16;
	bool shades_vertex_pairs; /* A register then has an element of each, and not a component. */
};

const struct gct_isa *gct_isa_of(enum gct_isa_version version);

/* The shared functions that take messages. */
enum gct_recipient {
	GCT_TO_SAMPLER = 2,
	GCT_TO_GATEWAY = 3,
	GCT_TO_RENDER_CACHE = 5,
	GCT_TO_URB = 6,
	GCT_TO_THREAD_SPAWNER = 7,
	GCT_TO_DATA_CACHE = 10,
	GCT_TO_DATA_CACHE_1 = 12,
	GCT_TO_LOCAL_MEMORY = 14,
	GCT_TO_GLOBAL_MEMORY = 15,
};
