/* After Mesa's brw_eu_inst.h, brw_eu_defines.h and brw_reg_type.c. */
#include "intel/workload/isa.h"

/* clang-format off */
#define BITS(high, low) { low, (high) - (low) + 1 }

#define BEFORE_GEN12 \
	.opcode = BITS(6, 0), .channels_log2 = BITS(23, 21), .function = BITS(27, 24), \
	.predicate = BITS(19, 16), \
	.dst_number = BITS(60, 53), .dst_byte = BITS(52, 48), .dst_stride = BITS(62, 61), \
	.sources[0].number = BITS(76, 69), .sources[0].byte = BITS(68, 64), \
	.sources[0].row_stride = BITS(88, 85), .sources[0].width = BITS(84, 82), \
	.sources[0].stride = BITS(81, 80), \
	.sources[1].number = BITS(108, 101), .sources[1].byte = BITS(100, 96), \
	.sources[1].row_stride = BITS(120, 117), .sources[1].width = BITS(116, 114), \
	.sources[1].stride = BITS(113, 112), \
	.immediate = BITS(127, 96), .end_of_thread = BITS(127, 127), .descriptor = { BITS(124, 96) }

#define BEFORE_GEN8 \
	BEFORE_GEN12, .no_mask = BITS(9, 9), .dst_file = BITS(33, 32), .dst_type = BITS(36, 34), \
	.sources[0].file = BITS(38, 37), .sources[0].type = BITS(41, 39), \
	.sources[1].file = BITS(43, 42), .sources[1].type = BITS(46, 44)

#define FROM_GEN12_FIELDS \
	.opcode = BITS(6, 0), .no_mask = BITS(31, 31), .function = BITS(95, 92), \
	.dst_file = BITS(50, 50), .dst_type = BITS(39, 36), .dst_number = BITS(63, 56), \
	.dst_byte = BITS(55, 51), .dst_stride = BITS(49, 48), \
	.sources = { \
		{ .file = BITS(66, 66), .is_immediate = BITS(46, 46), .type = BITS(43, 40), \
		  .number = BITS(79, 72), .byte = BITS(71, 67), .row_stride = BITS(86, 84), \
		  .width = BITS(83, 81), .stride = BITS(65, 64) }, \
		{ .file = BITS(98, 98), .is_immediate = BITS(47, 47), .type = BITS(91, 88), \
		  .number = BITS(111, 104), .byte = BITS(103, 99), .row_stride = BITS(118, 116), \
		  .width = BITS(115, 113), .stride = BITS(97, 96) } }, \
	.immediate = BITS(127, 96), .unit = BITS(95, 92), .end_of_thread = BITS(34, 34), \
	.descriptor = { \
		BITS(91, 81), BITS(121, 113), BITS(55, 51), BITS(71, 67), BITS(123, 122) }, \
	.extended_descriptor = { \
		BITS(103, 99), BITS(47, 35), BITS(65, 64), BITS(97, 96), BITS(127, 124) }
/* clang-format on */

static const struct gct_instruction_fields fields_gen5 = {
	BEFORE_GEN8,
	.unit = BITS(95, 92),
	.first_message_register = BITS(27, 24),
};

static const struct gct_instruction_fields fields_gen6 = {
	BEFORE_GEN8,
	.unit = BITS(27, 24),
};

static const struct gct_instruction_fields fields_gen7 = {
	BEFORE_GEN8,
	.flag = BITS(90, 90),
	.unit = BITS(27, 24),
};

static const struct gct_instruction_fields fields_gen8 = {
	BEFORE_GEN12,
	.no_mask = BITS(34, 34),
	.flag = BITS(33, 33),
	.dst_file = BITS(36, 35),
	.dst_type = BITS(40, 37),
	.sources[0].file = BITS(42, 41),
	.sources[0].type = BITS(46, 43),
	.sources[1].file = BITS(90, 89),
	.sources[1].type = BITS(94, 91),
	.unit = BITS(27, 24),
};

static const struct gct_instruction_fields fields_gen12 = {
	FROM_GEN12_FIELDS,    .scoreboard = BITS(15, 8), .channels_log2 = BITS(18, 16),
	.flag = BITS(23, 23), .predicate = BITS(27, 24),
};

static const struct gct_instruction_fields fields_xe2 = {
	FROM_GEN12_FIELDS,    .scoreboard = BITS(17, 8), .channels_log2 = BITS(20, 18),
	.flag = BITS(23, 22), .predicate = BITS(27, 26),
};

#define ONE_BACK 0x01
#define IN_ALL_PIPES 0x08
#define TAKE_TOKEN 0x40
#define AFTER_TOKEN 0x20
#define XE2_TAKE_TOKEN 0xc0
#define XE2_AFTER_TOKEN 0x80
/* Intel's assembler wants a token for every send. */
#define XE2_ONE_BACK_AND_TOKEN_1 (1 << 8 | 1 << 5 | 1)

#define TARGET_WRITE_GEN5 (4 << 12 | 1 << 11)
#define TARGET_WRITE_GEN6 (12 << 13 | 1 << 12)
#define TARGET_WRITE_GEN7 (12 << 14 | 1 << 12)
#define SOURCE_DEPTH_PRESENT (1 << 13)
#define LEAVE_URB_ENTRY (1 << 4) /* The fixed function frees it. */
#define ONLY_ACTIVE_THREADS (1 << 8)

/* clang-format off */
#define NARROW_REGISTERS .register_dwords = 8, .subregister_unit = 1, .sampler_simd16 = 2
#define TYPES(dword, word, single, half, nibbles) .types = { \
	[GCT_DWORD] = (dword), [GCT_WORD] = (word), [GCT_FLOAT] = (single), [GCT_HALF] = (half), \
	[GCT_NIBBLES] = (nibbles) }
#define OLD_TYPES TYPES(0, 2, 7, 10, 4)
#define GEN7_TO_GEN11 \
	NARROW_REGISTERS, .render_target_write = TARGET_WRITE_GEN7, \
	.thread_end_unit = GCT_TO_THREAD_SPAWNER
#define FROM_GEN12 \
	TYPES(2, 1, 10, 9, 0), .logic_opcodes = 0x60, .render_target_write = TARGET_WRITE_GEN7
#define FROM_GEN125 \
	FROM_GEN12, .thread_end_unit = GCT_TO_GATEWAY, .has_load_store_cache = true, \
	.barrier_bits = 0xff000000, .barrier_counts_threads = true
/* clang-format on */

static const struct gct_isa isas[] = {
	[GCT_ISA_GEN5] = {
		NARROW_REGISTERS,
		OLD_TYPES,
		.fields = &fields_gen5,
		.has_message_registers = true,
		.send_copies_header = true,
		.send_has_region = true,
		.render_target_write = TARGET_WRITE_GEN5,
	},
	[GCT_ISA_GEN6] = {
		NARROW_REGISTERS,
		OLD_TYPES,
		.fields = &fields_gen6,
		.has_message_registers = true,
		.send_has_region = true,
		.render_target_write = TARGET_WRITE_GEN6,
	},
	[GCT_ISA_GEN7] = {
		GEN7_TO_GEN11,
		OLD_TYPES,
		.fields = &fields_gen7,
		.shades_vertex_pairs = true,
		.send_has_region = true,
		.thread_end = LEAVE_URB_ENTRY,
	},
	[GCT_ISA_GEN8] = {
		GEN7_TO_GEN11,
		OLD_TYPES,
		.fields = &fields_gen8,
		.send_has_region = true,
		.thread_end = LEAVE_URB_ENTRY,
		.barrier_bits = 0x0f000000,
	},
	[GCT_ISA_GEN9] = {
		GEN7_TO_GEN11,
		OLD_TYPES,
		.fields = &fields_gen8,
		.thread_end = LEAVE_URB_ENTRY,
		.barrier_bits = 0x8f000000,
	},
	[GCT_ISA_GEN11] = {
		GEN7_TO_GEN11,
		TYPES(0, 2, 9, 8, 4),
		.fields = &fields_gen8,
		.barrier_bits = 0x7f000000,
	},
	[GCT_ISA_GEN12] = {
		FROM_GEN12,
		NARROW_REGISTERS,
		.fields = &fields_gen12,
		.annotations = { ONE_BACK, TAKE_TOKEN, AFTER_TOKEN, ONE_BACK },
		.math_takes_token = true,
		.thread_end_unit = GCT_TO_THREAD_SPAWNER,
		.barrier_bits = 0x7f000000,
	},
	[GCT_ISA_GEN125] = {
		FROM_GEN125,
		NARROW_REGISTERS,
		.fields = &fields_gen12,
		.annotations = { ONE_BACK | IN_ALL_PIPES, TAKE_TOKEN, AFTER_TOKEN,
				 ONE_BACK | IN_ALL_PIPES },
		.math_takes_token = true,
	},
	[GCT_ISA_XE2] = {
		FROM_GEN125,
		.fields = &fields_xe2,
		.register_dwords = 16,
		.subregister_unit = 2,
		.annotations = { ONE_BACK | IN_ALL_PIPES, XE2_TAKE_TOKEN, XE2_AFTER_TOKEN,
				 XE2_ONE_BACK_AND_TOKEN_1 },
		.depth_follows_colour = SOURCE_DEPTH_PRESENT,
		.has_only_load_store_cache = true,
		.barrier_flags = ONLY_ACTIVE_THREADS,
		.sampler_simd16 = 1,
	},
};

const struct gct_isa *gct_isa_of(enum gct_isa_version version)
{
	return &isas[version];
}
