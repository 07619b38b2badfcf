/* The stages from Ivybridge on. Broadwell rearranged set-up and the pixel shader's state. */
#include "intel/workload/draw.h"

#include "batch/commands.h"
#include "intel/workload/prologue.h"

#define PIXEL_CONSTANT_KIB 8
/* In units of 8 KiB: past the push constants of the parts that have the most. */
#define URB_START 4

#define DEREF_PER_POLYGON 1 /* Needed with fewer than 192 entries. */
#define ALL_COMPONENTS_ACTIVE 3
#define COMPARE_LESS 2
#define DEPTH_IS_COMPUTED 1
#define ONE_POLYGON_OF_16 3

/* clang-format off */
/* The depth buffer holds zeros, and nothing is less. */
#define DEPTH_TEST(state) \
	{ "Depth Test Enable", gct_tests_depth(state) }, \
	{ "Depth Test Function", gct_tests_depth(state) ? COMPARE_LESS : 0 }
#define COMPUTED_DEPTH(pixels) \
	{ "Pixel Shader Computed Depth Mode", \
	  (pixels) == GCT_PIXELS_FAIL_LATE_DEPTH ? DEPTH_IS_COMPUTED : 0 }
/* clang-format on */

static void emit_urb(struct gct_builder *b)
{
	gct_batch_emit(b->batch, "3DSTATE_PUSH_CONSTANT_ALLOC_VS", NULL);
	gct_batch_emit(b->batch, "3DSTATE_PUSH_CONSTANT_ALLOC_HS", NULL);
	gct_batch_emit(b->batch, "3DSTATE_PUSH_CONSTANT_ALLOC_DS", NULL);
	gct_batch_emit(b->batch, "3DSTATE_PUSH_CONSTANT_ALLOC_GS", NULL);
	GCT_EMIT(b->batch, "3DSTATE_PUSH_CONSTANT_ALLOC_PS",
		 { "Constant Buffer Size", PIXEL_CONSTANT_KIB });

	/* Ivybridge wants a stall after those, and a depth stall before any state of the VS. */
	if (b->pipeline->urb_state_needs_stalls) {
		gct_emit_workaround_write(b, GCT_PIPE_CS_STALL);
		gct_emit_workaround_write(b, GCT_PIPE_DEPTH_STALL);
	}

	GCT_EMIT(b->batch, "3DSTATE_URB_VS", { "VS URB Starting Address", URB_START },
		 { "VS Number of URB Entries", GCT_VERTEX_URB_ENTRIES });
	GCT_EMIT(b->batch, "3DSTATE_URB_HS", { "HS URB Starting Address", URB_START });
	GCT_EMIT(b->batch, "3DSTATE_URB_DS", { "DS URB Starting Address", URB_START });
	GCT_EMIT(b->batch, "3DSTATE_URB_GS", { "GS URB Starting Address", URB_START });
}

static void emit_pointers(struct gct_builder *b, const struct gct_draw_state *state)
{
	uint32_t blend = gct_add_blend_state(b, state->scene->pixels);
	uint32_t colour_calc = gct_add_state(b, "COLOR_CALC_STATE", NULL);

	GCT_EMIT(b->batch, "3DSTATE_BLEND_STATE_POINTERS", { "Blend State Pointer", blend },
		 GCT_IF_PRESENT("Blend State Pointer Valid", true));
	GCT_EMIT(b->batch, "3DSTATE_CC_STATE_POINTERS", { "Color Calc State Pointer", colour_calc },
		 GCT_IF_PRESENT("Color Calc State Pointer Valid", true));
	GCT_EMIT(b->batch, "3DSTATE_VIEWPORT_STATE_POINTERS_CC",
		 { "CC Viewport Pointer", state->depth_range });

	/* A stage's binding table pointer also commits its constants, so it comes after them. */
	GCT_EMIT(b->batch, "3DSTATE_BINDING_TABLE_POINTERS_VS",
		 { "Pointer to VS Binding Table",
		   gct_has_triangles(state) ? state->binding_table : 0 });
	gct_batch_emit(b->batch, "3DSTATE_BINDING_TABLE_POINTERS_HS", NULL);
	gct_batch_emit(b->batch, "3DSTATE_BINDING_TABLE_POINTERS_DS", NULL);
	gct_batch_emit(b->batch, "3DSTATE_BINDING_TABLE_POINTERS_GS", NULL);
	GCT_EMIT(b->batch, "3DSTATE_BINDING_TABLE_POINTERS_PS",
		 { "Pointer to PS Binding Table", state->binding_table });
}

static void emit_shared_stages(struct gct_builder *b, const struct gct_draw_state *state)
{
	emit_urb(b);
	gct_emit_geometry(b, state);
	gct_emit_one_sample(b);
	emit_pointers(b, state);
}

void gct_emit_stages_gen7(struct gct_builder *b, const struct gct_draw_state *state)
{
	const enum gct_pixel_fate pixels = state->scene->pixels;
	uint32_t depth_stencil = GCT_STATE(b, "DEPTH_STENCIL_STATE", DEPTH_TEST(state));

	emit_shared_stages(b, state);
	GCT_EMIT(b->batch, "3DSTATE_DEPTH_STENCIL_STATE_POINTERS",
		 { "Pointer to DEPTH_STENCIL_STATE", depth_stencil });
	GCT_EMIT(b->batch, "3DSTATE_SF", { "Depth Buffer Surface Format", GCT_DEPTH_FORMAT_FLOAT },
		 { "Viewport Transform Enable", gct_has_triangles(state) },
		 { "Statistics Enable", gct_has_triangles(state) },
		 { "Cull Mode", gct_cull_mode(state) });
	GCT_EMIT(b->batch, "3DSTATE_SBE", GCT_ONE_ATTRIBUTE_ROW);
	/* Here Mesa also calls it killing if the alpha test is on. */
	GCT_EMIT(b->batch, "3DSTATE_WM", { "Statistics Enable", true },
		 { "Thread Dispatch Enable", true }, COMPUTED_DEPTH(pixels),
		 { "Pixel Shader Kills Pixel",
		   pixels == GCT_PIXELS_DISCARDED || pixels == GCT_PIXELS_FAIL_ALPHA });
	GCT_EMIT(b->batch, "3DSTATE_PS", GCT_PIXEL_KERNEL(b, state),
		 { "Binding Table Entry Count", 1 },
		 { "Maximum Number of Threads", b->pipeline->pixel_threads },
		 GCT_IF_PRESENT("Sample Mask", GCT_FIRST_SAMPLE));
}

static void emit_setup(struct gct_builder *b, const struct gct_draw_state *state)
{
	const bool triangles = gct_has_triangles(state);

	GCT_EMIT(b->batch, "3DSTATE_SF", GCT_IF_PRESENT("Deref Block Size", DEREF_PER_POLYGON),
		 { "Viewport Transform Enable", triangles }, { "Statistics Enable", triangles });
	GCT_EMIT(b->batch, "3DSTATE_RASTER", { "Cull Mode", gct_cull_mode(state) },
		 GCT_IF_PRESENT("Viewport Z Clip Test Enable", triangles),
		 GCT_IF_PRESENT("Viewport Z Near Clip Test Enable", triangles),
		 GCT_IF_PRESENT("Viewport Z Far Clip Test Enable", triangles));
	GCT_EMIT(b->batch, "3DSTATE_SBE", GCT_ONE_ATTRIBUTE_ROW,
		 { "Force Vertex URB Entry Read Offset", true },
		 { "Force Vertex URB Entry Read Length", true },
		 { "Attribute Active Component Format", ALL_COMPONENTS_ACTIVE,
		   .index = GCT_EVERY_ELEMENT, .if_present = true });
}

static void emit_pixel_shader(struct gct_builder *b, const struct gct_draw_state *state)
{
	const enum gct_pixel_fate pixels = state->scene->pixels;

	GCT_EMIT(b->batch, "3DSTATE_WM", { "Statistics Enable", true });
	GCT_EMIT(b->batch, "3DSTATE_PS", GCT_PIXEL_KERNEL(b, state),
		 { "Binding Table Entry Count", state->surfaces },
		 { "Maximum Number of Threads Per PSD", b->pipeline->pixel_threads },
		 GCT_IF_PRESENT("Kernel 0 Enable", true),
		 GCT_IF_PRESENT("Kernel[0] : Poly Packing Policy", ONE_POLYGON_OF_16),
		 GCT_IF_PRESENT("Registers Per Thread", GCT_ALL_REGISTER_BLOCKS));
	GCT_EMIT(b->batch, "3DSTATE_PS_EXTRA", { "Pixel Shader Valid", true },
		 { "Pixel Shader Kills Pixel", pixels == GCT_PIXELS_DISCARDED },
		 COMPUTED_DEPTH(pixels));
	GCT_EMIT(b->batch, "3DSTATE_PS_BLEND", { "Has Writeable RT", true }, GCT_BLENDING(pixels));
}

void gct_emit_stages_gen8(struct gct_builder *b, const struct gct_draw_state *state)
{
	emit_shared_stages(b, state);
	GCT_EMIT(b->batch, "3DSTATE_WM_DEPTH_STENCIL", DEPTH_TEST(state));
	GCT_EMIT_IF_PRESENT(b->batch, "3DSTATE_DEPTH_BOUNDS",
			    { "Depth Bounds Test Max Value", gct_float_bits(1) });
	gct_batch_emit(b->batch, "3DSTATE_WM_HZ_OP", NULL);
	gct_batch_emit(b->batch, "3DSTATE_WM_CHROMAKEY", NULL);
	emit_setup(b, state);
	emit_pixel_shader(b, state);
}
