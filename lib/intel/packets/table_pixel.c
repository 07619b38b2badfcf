/* The 3D pipeline from the windower to the depth and colour buffers. */
#include "intel/packets/table.h"

/* clang-format off */
#define FIRST_SETUP_REGISTER "Dispatch GRF Start Register For Constant/Setup Data 0"

/* For the packets that have two rows, because their opcode changed. */
#define MULTISAMPLE_FIELDS FIELDS(                                                      \
	{ "Sample0 Y Offset", IN(GEN6, GEN75), BITS(2, 3, 0) },                         \
	{ "Sample0 X Offset", IN(GEN6, GEN75), BITS(2, 7, 4) })
#define DEPTH_BUFFER_FIELDS FIELDS(                                                     \
	{ "Surface Format", IN(GEN5, GEN11), BITS(1, 20, 18) },                         \
	{ "Surface Format", IN(GEN12, XE3), BITS(1, 26, 24) },                          \
	{ "Surface Type", IN(GEN5, XE3), BITS(1, 31, 29) },                             \
	{ "Surface Pitch", IN(GEN5, GEN6), BITS(1, 16, 0) },                            \
	{ "Surface Pitch", IN(GEN7, XE3), BITS(1, 17, 0) },                             \
	{ "Surface Base Address", IN(GEN5, GEN75), ADDRESS(2, 31, 0) },                 \
	{ "Surface Base Address", IN(GEN8, XE3), ADDRESS(2, 63, 0) },                   \
	{ "Width", IN(GEN5, GEN6), BITS(3, 18, 6) },                                    \
	{ "Width", IN(GEN7, GEN75), BITS(3, 17, 4) },                                   \
	{ "Width", IN(GEN8, GEN11), BITS(4, 17, 4) },                                   \
	{ "Width", IN(GEN12, XE3), BITS(4, 14, 1) },                                    \
	{ "Height", IN(GEN5, GEN6), BITS(3, 31, 19) },                                  \
	{ "Height", IN(GEN7, GEN75), BITS(3, 31, 18) },                                 \
	{ "Height", IN(GEN8, GEN11), BITS(4, 31, 18) },                                 \
	{ "Height", IN(GEN12, XE3), BITS(4, 30, 17) },                                  \
	{ "Tiled Mode", IN(GEN125, XE3), BITS(6, 31, 30) },                             \
	{ "MOCS", ONLY(GEN6), BITS(6, 31, 27) },                                        \
	{ "MOCS", IN(GEN7, GEN75), BITS(4, 3, 0) },                                     \
	{ "MOCS", IN(GEN8, XE3), BITS(5, 6, 0) })
#define STENCIL_BUFFER_FIELDS FIELDS(                                                   \
	{ "Surface Type", IN(GEN12, XE3), BITS(1, 31, 29) },                            \
	{ "MOCS", IN(GEN6, GEN75), BITS(1, 28, 25) },                                   \
	{ "MOCS", IN(GEN8, GEN11), BITS(1, 28, 22) },                                   \
	{ "MOCS", IN(GEN12, XE3), BITS(5, 6, 0) })
#define HIER_DEPTH_BUFFER_FIELDS FIELDS(                                                \
	{ "MOCS", IN(GEN6, GEN75), BITS(1, 28, 25) },                                   \
	{ "MOCS", IN(GEN8, XE3), BITS(1, 31, 25) })

const struct gct_packet gct_pixel_packets[] = {
	{ "3DSTATE_WM", RENDER(0x7814),
	  SIZES({ ONLY(GEN6), 9 }, { IN(GEN7, GEN75), 3 }, { IN(GEN8, XE3), 2 }), FIELDS(
		{ "Kernel Start Pointer 0", ONLY(GEN6), ADDRESS(1, 31, 6) },
		{ "Binding Table Entry Count", ONLY(GEN6), BITS(2, 25, 18) },
		{ FIRST_SETUP_REGISTER, ONLY(GEN6), BITS(4, 22, 16) },
		{ "Statistics Enable", ONLY(GEN6), BIT(4, 31) },
		{ "Statistics Enable", IN(GEN7, XE3), BIT(1, 31) },
		{ "16 Pixel Dispatch Enable", ONLY(GEN6), BIT(5, 1) },
		{ "Pixel Shader Computed Depth Mode", IN(GEN7, GEN75), BITS(1, 24, 23) },
		{ "Pixel Shader Kills Pixel", ONLY(GEN6), BIT(5, 22) },
		{ "Pixel Shader Kills Pixel", IN(GEN7, GEN75), BIT(1, 25) },
		{ "Thread Dispatch Enable", ONLY(GEN6), BIT(5, 19) },
		{ "Thread Dispatch Enable", IN(GEN7, GEN75), BIT(1, 29) },
		{ "Maximum Number of Threads", ONLY(GEN6), BITS(5, 31, 25) }) },
	{ "3DSTATE_WM_DEPTH_STENCIL", RENDER(0x784e), SIZES({ ONLY(GEN8), 3 }, { IN(GEN9, XE3), 4 }),
	  FIELDS(
		{ "Depth Test Enable", IN(GEN8, XE3), BIT(1, 1) },
		{ "Depth Test Function", IN(GEN8, XE3), BITS(1, 7, 5) }) },
	{ "3DSTATE_WM_HZ_OP", RENDER(0x7852), SIZES({ IN(GEN8, GEN12), 5 }, { IN(GEN125, XE3), 6 }) },
	{ "3DSTATE_WM_CHROMAKEY", RENDER(0x784c), SIZE(IN(GEN8, XE3), 2) },
	{ "3DSTATE_PS", RENDER(0x7820), SIZES({ IN(GEN7, GEN75), 8 }, { IN(GEN8, XE3), 12 }), FIELDS(
		{ "Kernel Start Pointer 0", IN(GEN7, GEN75), ADDRESS(1, 31, 6) },
		{ "Kernel Start Pointer 0", IN(GEN8, XE3), ADDRESS(1, 63, 6) },
		{ "Binding Table Entry Count", IN(GEN7, GEN75), BITS(2, 25, 18) },
		{ "Binding Table Entry Count", IN(GEN8, XE3), BITS(3, 25, 18) },
		{ "16 Pixel Dispatch Enable", IN(GEN7, GEN75), BIT(4, 1) },
		{ "16 Pixel Dispatch Enable", IN(GEN8, GEN125), BIT(6, 1) },
		{ "Kernel 0 Enable", IN(XE2, XE3), BIT(1, 0) },
		{ "Kernel[0] : Poly Packing Policy", IN(XE2, XE3), BITS(7, 26, 24) },
		{ "Registers Per Thread", ONLY(XE3), BITS(3, 5, 0) },
		{ "Sample Mask", ONLY(GEN75), BITS(4, 19, 12) },
		{ "Maximum Number of Threads", ONLY(GEN7), BITS(4, 31, 24) },
		{ "Maximum Number of Threads", ONLY(GEN75), BITS(4, 31, 23) },
		{ "Maximum Number of Threads Per PSD", IN(GEN8, XE3), BITS(6, 31, 23) },
		{ FIRST_SETUP_REGISTER, IN(GEN7, GEN75), BITS(5, 22, 16) },
		{ FIRST_SETUP_REGISTER, IN(GEN8, GEN125), BITS(7, 22, 16) },
		{ FIRST_SETUP_REGISTER, IN(XE2, XE3), BITS(7, 23, 16) }) },
	{ "3DSTATE_PS_EXTRA", RENDER(0x784f), SIZE(IN(GEN8, XE3), 2), FIELDS(
		{ "Pixel Shader Computed Depth Mode", IN(GEN8, XE3), BITS(1, 27, 26) },
		{ "Pixel Shader Kills Pixel", IN(GEN8, XE3), BIT(1, 28) },
		{ "Pixel Shader Valid", IN(GEN8, XE3), BIT(1, 31) }) },
	{ "3DSTATE_PS_BLEND", RENDER(0x784d), SIZE(IN(GEN8, XE3), 2), FIELDS(
		{ "Alpha Test Enable", IN(GEN8, XE3), BIT(1, 8) },
		{ "Destination Blend Factor", IN(GEN8, XE3), BITS(1, 13, 9) },
		{ "Source Blend Factor", IN(GEN8, XE3), BITS(1, 18, 14) },
		{ "Destination Alpha Blend Factor", IN(GEN8, XE3), BITS(1, 23, 19) },
		{ "Source Alpha Blend Factor", IN(GEN8, XE3), BITS(1, 28, 24) },
		{ "Color Buffer Blend Enable", IN(GEN8, XE3), BIT(1, 29) },
		{ "Has Writeable RT", IN(GEN8, XE3), BIT(1, 30) }) },

	{ "3DSTATE_MULTISAMPLE", RENDER(0x790d), SIZES({ ONLY(GEN6), 3 }, { IN(GEN7, GEN75), 4 }),
	  MULTISAMPLE_FIELDS },
	{ "3DSTATE_MULTISAMPLE", RENDER(0x780d), SIZE(IN(GEN8, XE3), 2), MULTISAMPLE_FIELDS },
	{ "3DSTATE_SAMPLE_MASK", RENDER(0x7818), SIZE(IN(GEN6, XE3), 2), FIELDS(
		{ "Sample Mask", ONLY(GEN6), BITS(1, 3, 0) },
		{ "Sample Mask", IN(GEN7, GEN75), BITS(1, 7, 0) },
		{ "Sample Mask", IN(GEN8, XE3), BITS(1, 15, 0) }) },
	{ "3DSTATE_SAMPLE_PATTERN", RENDER(0x791c), SIZE(IN(GEN8, XE3), 9), FIELDS(
		{ "1x Sample0 Y Offset", IN(GEN8, XE3), BITS(8, 19, 16) },
		{ "1x Sample0 X Offset", IN(GEN8, XE3), BITS(8, 23, 20) }) },

	{ "3DSTATE_CC_STATE_POINTERS", RENDER(0x780e),
	  SIZES({ ONLY(GEN6), 4 }, { IN(GEN7, XE3), 2 }), FIELDS(
		{ "BLEND_STATE Change", ONLY(GEN6), BIT(1, 0) },
		{ "Pointer to BLEND_STATE", ONLY(GEN6), ADDRESS(1, 31, 6) },
		{ "DEPTH_STENCIL_STATE Change", ONLY(GEN6), BIT(2, 0) },
		{ "Pointer to DEPTH_STENCIL_STATE", ONLY(GEN6), ADDRESS(2, 31, 6) },
		{ "Color Calc State Pointer Valid", ONLY(GEN6), BIT(3, 0) },
		{ MUST_BE_ONE(IN(GEN7, GEN75), 1, 0) },
		{ "Color Calc State Pointer Valid", IN(GEN8, XE3), BIT(1, 0) },
		{ "Color Calc State Pointer", ONLY(GEN6), ADDRESS(3, 31, 6) },
		{ "Color Calc State Pointer", IN(GEN7, XE3), ADDRESS(1, 31, 6) }) },
	{ "3DSTATE_BLEND_STATE_POINTERS", RENDER(0x7824), SIZE(IN(GEN7, XE3), 2), FIELDS(
		{ MUST_BE_ONE(IN(GEN7, GEN75), 1, 0) },
		{ "Blend State Pointer Valid", IN(GEN8, XE3), BIT(1, 0) },
		{ "Blend State Pointer", IN(GEN7, XE3), ADDRESS(1, 31, 6) }) },
	{ "3DSTATE_DEPTH_STENCIL_STATE_POINTERS", RENDER(0x7825), SIZE(IN(GEN7, GEN75), 2), FIELDS(
		{ MUST_BE_ONE(IN(GEN7, GEN75), 1, 0) },
		{ "Pointer to DEPTH_STENCIL_STATE", IN(GEN7, GEN75), ADDRESS(1, 31, 6) }) },

	{ "3DSTATE_DEPTH_BUFFER", RENDER(0x7905), SIZES({ ONLY(GEN5), 6 }, { ONLY(GEN6), 7 }),
	  DEPTH_BUFFER_FIELDS },
	{ "3DSTATE_DEPTH_BUFFER", RENDER(0x7805),
	  SIZES({ IN(GEN7, GEN75), 7 }, { IN(GEN8, GEN12), 8 }, { ONLY(GEN125), 10 },
		{ IN(XE2, XE3), 8 }),
	  DEPTH_BUFFER_FIELDS },
	{ "3DSTATE_STENCIL_BUFFER", RENDER(0x790e), SIZE(IN(GEN5, GEN6), 3), STENCIL_BUFFER_FIELDS },
	{ "3DSTATE_STENCIL_BUFFER", RENDER(0x7806),
	  SIZES({ IN(GEN7, GEN75), 3 }, { IN(GEN8, GEN11), 5 }, { IN(GEN12, XE3), 8 }),
	  STENCIL_BUFFER_FIELDS },
	{ "3DSTATE_HIER_DEPTH_BUFFER", RENDER(0x790f), SIZE(IN(GEN5, GEN6), 3),
	  HIER_DEPTH_BUFFER_FIELDS },
	{ "3DSTATE_HIER_DEPTH_BUFFER", RENDER(0x7807),
	  SIZES({ IN(GEN7, GEN75), 3 }, { IN(GEN8, XE3), 5 }), HIER_DEPTH_BUFFER_FIELDS },
	{ "3DSTATE_CLEAR_PARAMS", RENDER(0x7910), SIZE(IN(GEN5, GEN6), 2) },
	{ "3DSTATE_CLEAR_PARAMS", RENDER(0x7804), SIZE(IN(GEN7, GEN125), 3) },
	{ "3DSTATE_DEPTH_BOUNDS", RENDER(0x7871), SIZE(IN(GEN12, XE3), 4), FIELDS(
		{ "Depth Bounds Test Max Value", IN(GEN12, XE3), DWORD(3) }) },
	{ 0 },
};
/* clang-format on */
