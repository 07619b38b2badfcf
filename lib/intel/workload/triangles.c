/* The stages that triangles pass and the rectangle does not. */
#include "intel/workload/draw.h"

#include "batch/commands.h"
#include "intel/workload/kernels.h"
#include "intel/workload/prologue.h"

#define VERTEX_THREADS 32 /* Fewer than the smallest part has. */
#define ONE_ROW 1 /* Of a URB entry: two elements. */

#define FIRST_BUFFER 1 /* As a mask. */
#define POSITION_ELEMENT 1 /* It follows the vertex's header. */
#define ALL_COMPONENTS 0xf
#define GEN7_SO_WRITE_OFFSET_0 0x5280

uint32_t gct_add_triangles(struct gct_builder *b, const struct gct_scene *scene)
{
	struct gct_position positions[GCT_SCENE_MAX_TRIANGLES * GCT_TRIANGLE_VERTICES];
	const unsigned int count = gct_scene_triangles(scene) * GCT_TRIANGLE_VERTICES;

	for (unsigned int i = 0; i < count; i++)
		positions[i] = gct_scene_position(scene, i);
	return gct_add_data(b, positions, count * sizeof(positions[0]));
}

void gct_emit_vertex_shader(struct gct_builder *b, const struct gct_draw_state *state)
{
	const struct gct_kernel kernel = gct_vertex_kernel(b->isa, &state->scene->vertex_exercise);
	const uint32_t offset = gct_add_kernel(b, &kernel);

	GCT_EMIT(b->batch, "3DSTATE_VS", { "Enable", true }, { "Statistics Enable", true },
		 { "Kernel Start Pointer", offset },
		 { "Binding Table Entry Count", state->surfaces },
		 { "Vertex URB Entry Read Length", ONE_ROW },
		 { "Dispatch GRF Start Register For URB Data", GCT_FIRST_ATTRIBUTE_REGISTER },
		 { "Maximum Number of Threads", VERTEX_THREADS - 1 },
		 GCT_IF_PRESENT("SIMD8 Dispatch Enable", true),
		 GCT_IF_PRESENT("Registers Per Thread", GCT_ALL_REGISTER_BLOCKS));
}

/* The offset is a register there, which i915's command parser lets a batch write. */
static void emit_stream_buffer_gen7(struct gct_builder *b, struct gct_bo *stream, size_t bytes)
{
	GCT_EMIT(b->batch, "3DSTATE_SO_BUFFER", { "MOCS", b->mocs },
		 { "Surface Pitch", sizeof(struct gct_position) },
		 GCT_ADDRESS("Surface Base Address", stream, 0, GCT_USE_WRITE),
		 GCT_ADDRESS("Surface End Address", stream, bytes, GCT_USE_WRITE));
	gct_batch_load_register(b->batch, GEN7_SO_WRITE_OFFSET_0, 0);
}

static void emit_stream_buffer_gen8(struct gct_builder *b, struct gct_bo *stream, size_t bytes)
{
	static const char indexed[] = "3DSTATE_SO_BUFFER_INDEX_0";

	GCT_EMIT(b->batch,
		 gct_packet_by_name(b->batch->gen->layout, indexed) ? indexed : "3DSTATE_SO_BUFFER",
		 { "SO Buffer Enable", true }, { "MOCS", b->mocs },
		 GCT_ADDRESS("Surface Base Address", stream, 0, GCT_USE_WRITE),
		 { "Surface Size", bytes / sizeof(uint32_t) - 1 },
		 { "Stream Offset Write Enable", true });
}

/* Gfx12.5 wants the stalls: Wa_16011411144 and Wa_14015946265. */
void gct_emit_stream_output(struct gct_builder *b, const struct gct_scene *scene)
{
	const size_t bytes =
		sizeof(struct gct_position) * gct_scene_triangles(scene) * GCT_TRIANGLE_VERTICES;

	gct_emit_stall(b, 0);
	if (b->pipeline->scheme == GCT_SCHEME_GEN7)
		emit_stream_buffer_gen7(b, scene->stream, bytes);
	else
		emit_stream_buffer_gen8(b, scene->stream, bytes);
	gct_emit_stall(b, 0);
	GCT_EMIT(b->batch, "3DSTATE_SO_DECL_LIST", { "Stream to Buffer Selects [0]", FIRST_BUFFER },
		 { "Num Entries [0]", 1 }, { "Register Index", POSITION_ELEMENT },
		 { "Component Mask", ALL_COMPONENTS });
	gct_emit_stall(b, 0);
	GCT_EMIT(b->batch, "3DSTATE_STREAMOUT", { "SO Function Enable", true },
		 { "SO Statistics Enable", true }, { "Rendering Disable", true },
		 GCT_IF_PRESENT("SO Buffer Enable [0]", true),
		 GCT_IF_PRESENT("Buffer 0 Surface Pitch", sizeof(struct gct_position)));
}

void gct_emit_clipper(struct gct_builder *b, const struct gct_draw_state *state)
{
	const uint32_t half_side = gct_float_bits(GCT_IMAGE_MAX_SIDE / 2.0F);
	const uint32_t viewport = GCT_STATE(
		b, "SF_CLIP_VIEWPORT", { "Viewport Matrix Element m00", half_side },
		{ "Viewport Matrix Element m11", half_side },
		{ "Viewport Matrix Element m22", gct_float_bits(1) },
		{ "Viewport Matrix Element m30", half_side },
		{ "Viewport Matrix Element m31", half_side },
		{ "X Min Clip Guardband", gct_float_bits(-1) },
		{ "X Max Clip Guardband", gct_float_bits(1) },
		{ "Y Min Clip Guardband", gct_float_bits(-1) },
		{ "Y Max Clip Guardband", gct_float_bits(1) },
		GCT_IF_PRESENT("X Max ViewPort", gct_float_bits((float)(state->target->width - 1))),
		GCT_IF_PRESENT("Y Max ViewPort",
			       gct_float_bits((float)(state->target->height - 1))));

	GCT_EMIT(b->batch, "3DSTATE_VIEWPORT_STATE_POINTERS_SF_CLIP",
		 { "SF Clip Viewport Pointer", viewport });
	/* Before gen8, the clipper has its own copy of what set-up is told. */
	GCT_EMIT(b->batch, "3DSTATE_CLIP", { "Clip Enable", true }, { "Statistics Enable", true },
		 { "Guardband Clip Test Enable", true }, { "Viewport XY Clip Test Enable", true },
		 GCT_IF_PRESENT("Viewport Z Clip Test Enable", true),
		 GCT_IF_PRESENT("Cull Mode", gct_cull_mode(state)),
		 { "Early Cull Enable", state->scene->geometry == GCT_TRIANGLES_CULLED_EARLY });
}
