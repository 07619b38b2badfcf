/* The command streamer's own packets, and PIPE_CONTROL. */
#include "intel/packets/table.h"

/* clang-format off */
const struct gct_packet gct_streamer_packets[] = {
	/* Xe2's bits 5 and 28 are named as in the kernel, whose flush still sets them. */
	{ "PIPE_CONTROL", RENDER(0x7a00),
	  SIZES({ ONLY(GEN5), 4 }, { IN(GEN6, GEN75), 5 }, { IN(GEN8, XE3), 6 }), FIELDS(
		{ "Texture Cache Flush Enable", ONLY(GEN5), BIT(0, 10) },
		{ "Instruction Cache Invalidate Enable", ONLY(GEN5), BIT(0, 11) },
		{ "Write Cache Flush", ONLY(GEN5), BIT(0, 12) },
		{ "Depth Stall Enable", ONLY(GEN5), BIT(0, 13) },
		{ "Post Sync Operation", ONLY(GEN5), BITS(0, 15, 14) },
		{ "HDC Pipeline Flush Enable", IN(GEN12, XE3), BIT(0, 9) },
		{ "Untyped Data Port Cache Flush Enable", IN(GEN125, XE3), BIT(0, 11) },
		{ "Depth Cache Flush Enable", IN(GEN6, XE3), BIT(1, 0) },
		{ "Stall At Pixel Scoreboard", IN(GEN5, XE3), BIT(1, 1) },
		{ "State Cache Invalidation Enable", IN(GEN6, XE3), BIT(1, 2) },
		{ "Constant Cache Invalidation Enable", IN(GEN6, XE3), BIT(1, 3) },
		{ "VF Cache Invalidation Enable", IN(GEN6, XE3), BIT(1, 4) },
		{ "DC Flush Enable", IN(GEN7, XE3), BIT(1, 5) },
		{ "Texture Cache Invalidation Enable", IN(GEN6, XE3), BIT(1, 10) },
		{ "Instruction Cache Invalidate Enable", IN(GEN6, XE3), BIT(1, 11) },
		{ "Render Target Cache Flush Enable", IN(GEN6, XE3), BIT(1, 12) },
		{ "Depth Stall Enable", IN(GEN6, XE3), BIT(1, 13) },
		{ "Post Sync Operation", IN(GEN6, XE3), BITS(1, 15, 14) },
		{ "Command Streamer Stall Enable", IN(GEN6, XE3), BIT(1, 20) },
		{ "Tile Cache Flush Enable", IN(GEN12, XE3), BIT(1, 28) },
		{ "Destination Address Type", ONLY(GEN5), BIT(1, 2) },
		{ "Destination Address Type", ONLY(GEN6), BIT(2, 2) },
		{ "Destination Address Type", IN(GEN7, XE3), BIT(1, 24) },
		{ "Address", ONLY(GEN5), ADDRESS(1, 31, 3) },
		{ "Address", ONLY(GEN6), ADDRESS(2, 31, 3) },
		{ "Address", IN(GEN7, GEN75), ADDRESS(2, 31, 2) },
		{ "Address", IN(GEN8, XE3), ADDRESS(2, 47, 2) },
		{ "Immediate Data", ONLY(GEN5), BITS(2, 63, 0) },
		{ "Immediate Data", IN(GEN6, GEN75), BITS(3, 63, 0) },
		{ "Immediate Data", IN(GEN8, XE3), BITS(4, 63, 0) }) },

	{ "MI_NOOP", MI(0x00), SIZE(IN(GEN5, XE3), 1) },
	{ "MI_FLUSH", MI(0x04), SIZE(IN(GEN5, GEN75), 1), FIELDS(
		{ "State/Instruction Cache Invalidate", IN(GEN5, GEN75), BIT(0, 1) }) },
	{ "MI_ARB_CHECK", MI(0x05), SIZE(IN(GEN5, XE3), 1) },
	{ "MI_BATCH_BUFFER_END", MI(0x0a), SIZE(IN(GEN5, XE3), 1) },

	{ "MI_SEMAPHORE_WAIT", MI(0x1c),
	  SIZES({ IN(GEN8, GEN125), 4 }, { IN(XE2, XE3), 5 }), FIELDS(
		{ "Compare Operation", IN(GEN8, XE3), BITS(0, 14, 12) },
		{ "Wait Mode", IN(GEN8, XE3), BIT(0, 15) },
		{ "Semaphore Data Dword", IN(GEN8, XE3), DWORD(1) },
		{ "Semaphore Address", ONLY(GEN8), ADDRESS(2, 31, 2) },
		{ "Semaphore Address", IN(GEN9, XE3), ADDRESS(2, 63, 2) }) },

	/* In the size that stores a qword. */
	{ "MI_STORE_DATA_IMM", MI(0x20), SIZE(IN(GEN5, XE3), 5), FIELDS(
		{ "Store Qword", IN(GEN8, XE3), BIT(0, 21) },
		{ "Address", IN(GEN5, GEN75), ADDRESS(2, 31, 2) },
		{ "Address", IN(GEN8, XE3), ADDRESS(1, 47, 2) },
		{ "Immediate Data", IN(GEN5, XE3), BITS(3, 63, 0) }) },
	{ "MI_LOAD_REGISTER_IMM", MI(0x22), SIZE(IN(GEN5, XE3), 3), .entry_dwords = 2, FIELDS(
		{ "Register Offset", ONLY(GEN5), ADDRESS(1, 31, 2), EACH_ENTRY(2) },
		{ "Register Offset", IN(GEN6, XE3), ADDRESS(1, 22, 2), EACH_ENTRY(2) },
		{ "Data DWord", IN(GEN5, XE3), DWORD(2), EACH_ENTRY(2) }) },
	{ "MI_STORE_REGISTER_MEM", MI(0x24),
	  SIZES({ IN(GEN5, GEN75), 3 }, { IN(GEN8, XE3), 4 }), FIELDS(
		{ "Register Address", ONLY(GEN5), ADDRESS(1, 25, 2) },
		{ "Register Address", IN(GEN6, XE3), ADDRESS(1, 22, 2) },
		{ "Memory Address", IN(GEN5, GEN75), ADDRESS(2, 31, 2) },
		{ "Memory Address", IN(GEN8, XE3), ADDRESS(2, 63, 2) }) },
	{ "MI_FLUSH_DW", MI(0x26), SIZES({ IN(GEN6, GEN75), 4 }, { IN(GEN8, XE3), 5 }), FIELDS(
		{ "Post-Sync Operation", IN(GEN6, XE3), BITS(0, 15, 14) },
		{ "Destination Address Type", IN(GEN6, XE3), BIT(1, 2) },
		{ "Address", IN(GEN6, GEN75), ADDRESS(1, 31, 3) },
		{ "Address", IN(GEN8, XE3), ADDRESS(1, 47, 3) }) },

	/* Before gen7, as IGT's intel_perf_counters sends it. */
	{ "MI_REPORT_PERF_COUNT", MI(0x26), SIZE(ONLY(GEN5), 3), FIELDS(
		{ "Counter Set", ONLY(GEN5), BIT(0, 6) },
		{ "Use Global GTT", ONLY(GEN5), BIT(1, 0) },
		{ "Memory Address", ONLY(GEN5), ADDRESS(1, 31, 6) },
		{ "Report ID", ONLY(GEN5), DWORD(2) }) },
	{ "MI_REPORT_PERF_COUNT", MI(0x28),
	  SIZES({ IN(GEN6, GEN75), 3 }, { IN(GEN8, XE3), 4 }), FIELDS(
		{ "Use Global GTT", IN(GEN6, XE3), BIT(1, 0) },
		{ "Memory Address", IN(GEN6, GEN75), ADDRESS(1, 31, 6) },
		{ "Memory Address", IN(GEN8, XE3), ADDRESS(1, 63, 6) },
		{ "Report ID", IN(GEN6, GEN75), DWORD(2) },
		{ "Report ID", IN(GEN8, XE3), DWORD(3) }) },

	/* Gen5's flags are the kernel's MI_BATCH_GTT and MI_BATCH_NON_SECURE_I965. */
	{ "MI_BATCH_BUFFER_START", MI(0x31),
	  SIZES({ IN(GEN5, GEN75), 2 }, { IN(GEN8, XE3), 3 }), FIELDS(
		{ "Memory Space Select", ONLY(GEN5), BIT(0, 7) },
		{ "Non-Privileged", ONLY(GEN5), BIT(0, 8) },
		{ "Non-Privileged", ONLY(GEN75), BIT(0, 13) },
		{ "Address Space Indicator", IN(GEN6, XE3), BIT(0, 8) },
		{ "Batch Buffer Start Address", IN(GEN5, GEN75), ADDRESS(1, 31, 2) },
		{ "Batch Buffer Start Address", ONLY(GEN8), ADDRESS(1, 47, 2) },
		{ "Batch Buffer Start Address", IN(GEN9, XE3), ADDRESS(1, 63, 2) }) },
	{ "MI_CONDITIONAL_BATCH_BUFFER_END", MI(0x36), SIZE(IN(GEN9, XE3), 4), FIELDS(
		{ "Compare Semaphore", IN(GEN9, XE3), BIT(0, 21) },
		{ "Compare Data Dword", IN(GEN9, XE3), DWORD(1) },
		{ "Compare Address", IN(GEN9, XE3), ADDRESS(2, 63, 3) }) },
	{ 0 },
};
/* clang-format on */
