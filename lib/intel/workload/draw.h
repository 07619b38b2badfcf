/* Between the draw and each generation's stages. */
#pragma once

#include "intel/workload/builder.h"
#include "workload/scene.h"

struct gct_draw_state {
	const struct gct_scene *scene; /* Before Haswell, a rectangle. */
	const struct gct_image *target;
	unsigned int surfaces; /* In the binding table. */

	/* Offsets in the state buffer. */
	uint32_t binding_table;
	uint32_t pixel_kernel;
	uint32_t depth_range; /* CC_VIEWPORT */
};

#define GCT_VERTEX_URB_ENTRIES 64 /* The least that every part from Sandybridge on accepts. */

#define GCT_CULL_NONE 1
#define GCT_CULL_FRONT 2 /* The triangles run clockwise, which is the front unless stated. */
#define GCT_FIRST_SAMPLE 1 /* As a mask. */
#define GCT_PIXEL_PAYLOAD_DWORDS 16
#define GCT_DEPTH_FORMAT_FLOAT 1

/* clang-format off */
/* Values that every generation takes, though in other packets. */
#define GCT_PIXEL_KERNEL(b, state) \
	{ "Kernel Start Pointer 0", (state)->pixel_kernel }, \
	GCT_IF_PRESENT("16 Pixel Dispatch Enable", true), \
	{ "Dispatch GRF Start Register For Constant/Setup Data 0", \
	  GCT_PIXEL_PAYLOAD_DWORDS / (b)->isa->register_dwords }
/* Attributes start after the vertex's header and position. At least one row has to be read. */
#define GCT_ONE_ATTRIBUTE_ROW \
	{ "Vertex URB Entry Read Offset", 1 }, \
	{ "Vertex URB Entry Read Length", 1 }
/* clang-format on */

void gct_emit_stages_gen5(struct gct_builder *b, const struct gct_draw_state *state);
void gct_emit_stages_gen6(struct gct_builder *b, const struct gct_draw_state *state);
void gct_emit_stages_gen7(struct gct_builder *b, const struct gct_draw_state *state);
void gct_emit_stages_gen8(struct gct_builder *b, const struct gct_draw_state *state);

/* From gen6 on. */

/** gct_emit_geometry() - The stages between the fetcher and set-up. */
void gct_emit_geometry(struct gct_builder *b, const struct gct_draw_state *state);
void gct_emit_one_sample(struct gct_builder *b);

/** gct_add_blend_state() - Return: the offset of the state of blending and the alpha test. */
uint32_t gct_add_blend_state(struct gct_builder *b, enum gct_pixel_fate pixels);

#define GCT_COMPARE_NEVER 1
#define GCT_BLEND_FACTOR_ONE 1

/* clang-format off */
/* Both the blend state and, from gen8, the pixel stage's copy of it take these. */
#define GCT_BLENDING(pixels) \
	{ "Alpha Test Enable", (pixels) == GCT_PIXELS_FAIL_ALPHA }, \
	{ "Color Buffer Blend Enable", (pixels) == GCT_PIXELS_BLENDED }, \
	GCT_BLEND_FACTOR("Source", pixels), GCT_BLEND_FACTOR("Source Alpha", pixels), \
	GCT_BLEND_FACTOR("Destination", pixels), GCT_BLEND_FACTOR("Destination Alpha", pixels)
#define GCT_BLEND_FACTOR(name, pixels) \
	{ name " Blend Factor", (pixels) == GCT_PIXELS_BLENDED ? GCT_BLEND_FACTOR_ONE : 0 }
/* clang-format on */

static inline bool gct_tests_depth(const struct gct_draw_state *state)
{
	return state->scene->pixels == GCT_PIXELS_FAIL_EARLY_DEPTH ||
	       state->scene->pixels == GCT_PIXELS_FAIL_LATE_DEPTH;
}

/* triangles.c, from Haswell on. */

static inline bool gct_has_triangles(const struct gct_draw_state *state)
{
	return state->scene->geometry != GCT_ONE_RECTANGLE;
}

static inline uint32_t gct_cull_mode(const struct gct_draw_state *state)
{
	const enum gct_geometry geometry = state->scene->geometry;

	return geometry == GCT_TRIANGLES_CULLED_EARLY || geometry == GCT_TRIANGLES_CULLED_LATE ?
		       GCT_CULL_FRONT :
		       GCT_CULL_NONE;
}

/** gct_add_triangles() - Return: the offset of a struct gct_position for each vertex. */
uint32_t gct_add_triangles(struct gct_builder *b, const struct gct_scene *scene);
void gct_emit_vertex_shader(struct gct_builder *b, const struct gct_draw_state *state);
void gct_emit_stream_output(struct gct_builder *b, const struct gct_scene *scene);
void gct_emit_clipper(struct gct_builder *b, const struct gct_draw_state *state);
