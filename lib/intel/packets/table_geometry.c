/* The 3D pipeline from the vertex fetcher to triangle set-up. */
#include "intel/packets/table.h"

/* clang-format off */
#define DRAWING_RECTANGLE_FIELDS(layouts) FIELDS(                                       \
	{ "Clipped Drawing Rectangle X Max", layouts, BITS(2, 15, 0) },                 \
	{ "Clipped Drawing Rectangle Y Max", layouts, BITS(2, 31, 16) })
#define STREAM_BUFFER_FIELDS(layouts)                                                   \
	{ "Stream Offset Write Enable", layouts, BIT(1, 21) },                          \
	{ "MOCS", layouts, BITS(1, 28, 22) },                                           \
	{ "SO Buffer Enable", layouts, BIT(1, 31) },                                    \
	{ "Surface Base Address", layouts, ADDRESS(2, 47, 2) },                         \
	{ "Surface Size", layouts, BITS(4, 29, 0) }
#define FIRST_URB_REGISTER "Dispatch GRF Start Register For URB Data"

const struct gct_packet gct_geometry_packets[] = {
	{ "3DPRIMITIVE", RENDER(0x7b00), SIZES({ IN(GEN5, GEN6), 6 }, { IN(GEN7, XE3), 7 }), FIELDS(
		{ "Primitive Topology Type", IN(GEN5, GEN6), BITS(0, 14, 10) },
		{ "Primitive Topology Type", IN(GEN7, XE3), BITS(1, 5, 0) },
		{ "Vertex Count Per Instance", IN(GEN5, GEN6), DWORD(1) },
		{ "Vertex Count Per Instance", IN(GEN7, XE3), DWORD(2) },
		{ "Instance Count", IN(GEN5, GEN6), DWORD(3) },
		{ "Instance Count", IN(GEN7, XE3), DWORD(4) }) },

	{ "3DSTATE_VERTEX_BUFFERS", RENDER(0x7808), SIZE(IN(GEN5, XE3), 5), .entry_dwords = 4, FIELDS(
		{ "Buffer Pitch", IN(GEN5, XE3), BITS(1, 11, 0), EACH_ENTRY(4) },
		{ "Address Modify Enable", IN(GEN7, XE3), BIT(1, 14), EACH_ENTRY(4) },
		{ "MOCS", IN(GEN6, GEN75), BITS(1, 19, 16), EACH_ENTRY(4) },
		{ "MOCS", IN(GEN8, XE3), BITS(1, 22, 16), EACH_ENTRY(4) },
		{ "L3 Bypass Disable", IN(GEN12, XE3), BIT(1, 25), EACH_ENTRY(4) },
		{ "Buffer Starting Address", IN(GEN5, GEN75), ADDRESS(2, 31, 0), EACH_ENTRY(4) },
		{ "Buffer Starting Address", IN(GEN8, XE3), ADDRESS(2, 63, 0), EACH_ENTRY(4) },
		{ "End Address", IN(GEN5, GEN75), ADDRESS(3, 31, 0), EACH_ENTRY(4) },
		{ "Buffer Size", IN(GEN8, XE3), DWORD(4), EACH_ENTRY(4) }) },
	{ "3DSTATE_VERTEX_ELEMENTS", RENDER(0x7809), SIZE(IN(GEN5, XE3), 3), .entry_dwords = 2, FIELDS(
		{ "Source Element Format", IN(GEN5, XE3), BITS(1, 24, 16), EACH_ENTRY(2) },
		{ "Valid", ONLY(GEN5), BIT(1, 26), EACH_ENTRY(2) },
		{ "Valid", IN(GEN6, XE3), BIT(1, 25), EACH_ENTRY(2) },
		{ "Destination Element Offset", ONLY(GEN5), BITS(2, 7, 0), EACH_ENTRY(2) },
		{ "Component 0 Control", IN(GEN5, XE3), BITS(2, 30, 28), EACH_ENTRY(2) },
		{ "Component 1 Control", IN(GEN5, XE3), BITS(2, 26, 24), EACH_ENTRY(2) },
		{ "Component 2 Control", IN(GEN5, XE3), BITS(2, 22, 20), EACH_ENTRY(2) },
		{ "Component 3 Control", IN(GEN5, XE3), BITS(2, 18, 16), EACH_ENTRY(2) }) },
	{ "3DSTATE_VF", RENDER(0x780c), SIZE(IN(GEN75, XE3), 2) },
	{ "3DSTATE_VF_STATISTICS", RENDER(0x680b), SIZE(IN(GEN5, XE3), 1), FIELDS(
		{ "Statistics Enable", IN(GEN5, XE3), BIT(0, 0) }) },
	{ "3DSTATE_VF_SGVS", RENDER(0x784a), SIZE(IN(GEN8, XE3), 2) },
	{ "3DSTATE_VF_INSTANCING", RENDER(0x7849), SIZE(IN(GEN8, XE3), 3), FIELDS(
		{ "Vertex Element Index", IN(GEN8, XE3), BITS(1, 5, 0) }) },
	{ "3DSTATE_VF_TOPOLOGY", RENDER(0x784b), SIZE(IN(GEN8, XE3), 2), FIELDS(
		{ "Primitive Topology Type", IN(GEN8, XE3), BITS(1, 5, 0) }) },

	{ "3DSTATE_VS", RENDER(0x7810), SIZES({ IN(GEN6, GEN75), 6 }, { IN(GEN8, XE3), 9 }), FIELDS(
		{ "Kernel Start Pointer", IN(GEN6, GEN75), ADDRESS(1, 31, 6) },
		{ "Binding Table Entry Count", IN(GEN6, GEN75), BITS(2, 25, 18) },
		{ "Vertex URB Entry Read Length", IN(GEN6, GEN75), BITS(4, 16, 11) },
		{ FIRST_URB_REGISTER, IN(GEN6, GEN75), BITS(4, 24, 20) },
		{ "Enable", IN(GEN6, GEN75), BIT(5, 0) },
		{ "Statistics Enable", IN(GEN6, GEN75), BIT(5, 10) },
		{ "Maximum Number of Threads", IN(GEN6, GEN7), BITS(5, 31, 25) },
		{ "Maximum Number of Threads", ONLY(GEN75), BITS(5, 31, 23) },

		{ "Kernel Start Pointer", IN(GEN8, XE3), ADDRESS(1, 63, 6) },
		{ "Registers Per Thread", ONLY(XE3), BITS(3, 5, 0) },
		{ "Binding Table Entry Count", IN(GEN8, XE3), BITS(3, 25, 18) },
		{ "Vertex URB Entry Read Length", IN(GEN8, XE3), BITS(6, 16, 11) },
		{ FIRST_URB_REGISTER, IN(GEN8, XE3), BITS(6, 24, 20) },
		{ "Enable", IN(GEN8, XE3), BIT(7, 0) },
		{ "SIMD8 Dispatch Enable", IN(GEN8, GEN125), BIT(7, 2) },
		{ "Statistics Enable", IN(GEN8, XE3), BIT(7, 10) },
		{ "Maximum Number of Threads", IN(GEN8, GEN9), BITS(7, 31, 23) },
		{ "Maximum Number of Threads", IN(GEN11, XE3), BITS(7, 31, 22) }) },
	{ "3DSTATE_HS", RENDER(0x781b),
	  SIZES({ IN(GEN7, GEN75), 7 }, { IN(GEN8, GEN125), 9 }, { IN(XE2, XE3), 8 }) },
	{ "3DSTATE_TE", RENDER(0x781c), SIZES({ IN(GEN7, GEN11), 4 }, { IN(GEN12, XE3), 5 }) },
	{ "3DSTATE_DS", RENDER(0x781d),
	  SIZES({ IN(GEN7, GEN75), 6 }, { ONLY(GEN8), 9 }, { IN(GEN9, XE3), 11 }) },
	{ "3DSTATE_GS", RENDER(0x7811), SIZES({ IN(GEN6, GEN75), 7 }, { IN(GEN8, XE3), 10 }) },
	{ "3DSTATE_STREAMOUT", RENDER(0x781e), SIZES({ IN(GEN7, GEN75), 3 }, { IN(GEN8, XE3), 5 }),
	  FIELDS(
		{ "SO Buffer Enable [0]", IN(GEN7, GEN75), BIT(1, 8) },
		{ "SO Statistics Enable", IN(GEN7, XE3), BIT(1, 25) },
		{ "Rendering Disable", IN(GEN7, XE3), BIT(1, 30) },
		{ "SO Function Enable", IN(GEN7, XE3), BIT(1, 31) },
		{ "Buffer 0 Surface Pitch", IN(GEN8, XE3), BITS(3, 11, 0) }) },
	{ "3DSTATE_SO_BUFFER", RENDER(0x7918), SIZES({ IN(GEN7, GEN75), 4 }, { IN(GEN8, XE3), 8 }),
	  FIELDS(
		{ "Surface Pitch", IN(GEN7, GEN75), BITS(1, 11, 0) },
		{ "MOCS", IN(GEN7, GEN75), BITS(1, 28, 25) },
		{ "Surface Base Address", IN(GEN7, GEN75), ADDRESS(2, 31, 2) },
		{ "Surface End Address", IN(GEN7, GEN75), ADDRESS(3, 31, 2) },
		STREAM_BUFFER_FIELDS(IN(GEN8, XE3))) },
	{ "3DSTATE_SO_BUFFER_INDEX_0", RENDER(0x7860), SIZE(IN(GEN12, XE3), 8),
	  FIELDS(STREAM_BUFFER_FIELDS(IN(GEN12, XE3))) },
	/* An entry has a declaration for each of four streams. These fields are the first's. */
	{ "3DSTATE_SO_DECL_LIST", RENDER(0x7917), SIZE(IN(GEN7, XE3), 5), .entry_dwords = 2, FIELDS(
		{ "Stream to Buffer Selects [0]", IN(GEN7, XE3), BITS(1, 3, 0) },
		{ "Num Entries [0]", IN(GEN7, XE3), BITS(2, 7, 0) },
		{ "Component Mask", IN(GEN7, XE3), BITS(3, 3, 0), EACH_ENTRY(2) },
		{ "Register Index", IN(GEN7, XE3), BITS(3, 9, 4), EACH_ENTRY(2) }) },
	{ "3DSTATE_PRIMITIVE_REPLICATION", RENDER(0x786c), SIZE(IN(GEN12, XE3), 6) },

	{ "3DSTATE_CLIP", RENDER(0x7812), SIZE(IN(GEN6, XE3), 4), FIELDS(
		{ "Statistics Enable", IN(GEN6, XE3), BIT(1, 10) },
		{ "Cull Mode", IN(GEN7, GEN75), BITS(1, 17, 16) },
		{ "Early Cull Enable", IN(GEN7, XE3), BIT(1, 18) },
		{ "Perspective Divide Disable", IN(GEN6, XE3), BIT(2, 9) },
		{ "Guardband Clip Test Enable", IN(GEN6, XE3), BIT(2, 26) },
		{ "Viewport Z Clip Test Enable", IN(GEN6, GEN75), BIT(2, 27) },
		{ "Viewport XY Clip Test Enable", IN(GEN6, XE3), BIT(2, 28) },
		{ "Clip Enable", IN(GEN6, XE3), BIT(2, 31) }) },
	{ "3DSTATE_SF", RENDER(0x7813),
	  SIZES({ ONLY(GEN6), 20 }, { IN(GEN7, GEN75), 7 }, { IN(GEN8, XE3), 4 }), FIELDS(
		{ "Vertex URB Entry Read Offset", ONLY(GEN6), BITS(1, 9, 4) },
		{ "Vertex URB Entry Read Length", ONLY(GEN6), BITS(1, 15, 11) },
		{ "Depth Buffer Surface Format", IN(GEN7, GEN75), BITS(1, 14, 12) },
		{ "Viewport Transform Enable", ONLY(GEN6), BIT(2, 1) },
		{ "Viewport Transform Enable", IN(GEN7, XE3), BIT(1, 1) },
		{ "Statistics Enable", ONLY(GEN6), BIT(2, 10) },
		{ "Statistics Enable", IN(GEN7, XE3), BIT(1, 10) },
		{ "Cull Mode", ONLY(GEN6), BITS(3, 30, 29) },
		{ "Cull Mode", IN(GEN7, GEN75), BITS(2, 30, 29) },
		{ "Deref Block Size", IN(GEN12, XE3), BITS(2, 30, 29) }) },
	{ "3DSTATE_RASTER", RENDER(0x7850), SIZE(IN(GEN8, XE3), 5), FIELDS(
		{ "Viewport Z Clip Test Enable", ONLY(GEN8), BIT(1, 0) },
		{ "Viewport Z Near Clip Test Enable", IN(GEN9, XE3), BIT(1, 0) },
		{ "Viewport Z Far Clip Test Enable", IN(GEN9, XE3), BIT(1, 26) },
		{ "Cull Mode", IN(GEN8, XE3), BITS(1, 17, 16) }) },
	{ "3DSTATE_SBE", RENDER(0x781f),
	  SIZES({ IN(GEN7, GEN75), 14 }, { ONLY(GEN8), 4 }, { IN(GEN9, XE3), 6 }), FIELDS(
		{ "Vertex URB Entry Read Offset", IN(GEN7, GEN75), BITS(1, 9, 4) },
		{ "Vertex URB Entry Read Offset", IN(GEN8, XE3), BITS(1, 10, 5) },
		{ "Vertex URB Entry Read Length", IN(GEN7, XE3), BITS(1, 15, 11) },
		{ "Force Vertex URB Entry Read Offset", IN(GEN8, XE3), BIT(1, 28) },
		{ "Force Vertex URB Entry Read Length", IN(GEN8, XE3), BIT(1, 29) },
		{ "Attribute Active Component Format", IN(GEN9, XE3), BITS(4, 1, 0),
		  .stride = 2, .count = 32 }) },
	{ "3DSTATE_DRAWING_RECTANGLE", RENDER(0x7900), SIZE(IN(GEN5, XE3), 4),
	  DRAWING_RECTANGLE_FIELDS(IN(GEN5, XE3)) },
	{ "3DSTATE_DRAWING_RECTANGLE_FAST", RENDER(0x7800), SIZE(IN(XE2, XE3), 4),
	  DRAWING_RECTANGLE_FIELDS(IN(XE2, XE3)) },
	{ "3DSTATE_VIEWPORT_STATE_POINTERS_SF_CLIP", RENDER(0x7821), SIZE(IN(GEN7, XE3), 2), FIELDS(
		{ "SF Clip Viewport Pointer", IN(GEN7, XE3), ADDRESS(1, 31, 6) }) },
	{ "3DSTATE_VIEWPORT_STATE_POINTERS", RENDER(0x780d), SIZE(ONLY(GEN6), 4), FIELDS(
		{ "CC Viewport State Change", ONLY(GEN6), BIT(0, 12) },
		{ "Pointer to CC_VIEWPORT", ONLY(GEN6), ADDRESS(3, 31, 5) }) },
	{ "3DSTATE_VIEWPORT_STATE_POINTERS_CC", RENDER(0x7823), SIZE(IN(GEN7, XE3), 2), FIELDS(
		{ "CC Viewport Pointer", IN(GEN7, XE3), ADDRESS(1, 31, 5) }) },
	{ 0 },
};
/* clang-format on */
