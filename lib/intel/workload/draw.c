/*
 * The draws. The rectangle is drawn as Mesa's blorp draws a clear: a RECTLIST in screen coordinates
 * with no vertex shader. Unlike blorp's, it has its colour in the kernel rather than in an
 * attribute, and counts in the pipeline statistics. Of Mesa's other packets we leave out:
 * - 3DSTATE_AA_LINE_PARAMETERS, 3DSTATE_POLY_STIPPLE_OFFSET: no lines are drawn, and no stipple.
 * - 3DSTATE_SUBSLICE_HASH_TABLE, 3DSTATE_3D_MODE: they balance the load among unequal pixel pipes,
 *   which changes the speed and no count.
 * - 3DSTATE_MESH_CONTROL, 3DSTATE_TASK_CONTROL: they switch off stages that a new context has off.
 * - CFE_STATE: it belongs to dispatches, which send it.
 * - 3DSTATE_VF_SGVS_2: it passes a draw's parameters to a vertex shader, and ours takes none.
 * - 3DSTATE_URB_ALLOC_VS, 3DSTATE_URB_ALLOC_HS, 3DSTATE_URB_ALLOC_DS, 3DSTATE_URB_ALLOC_GS: we send
 *   their older form, which gives every slice the same.
 */
#include "intel/workload/draw.h"

#include <errno.h>

#include "batch/commands.h"
#include "intel/workload/exercise.h"
#include "intel/workload/kernels.h"
#include "intel/workload/prologue.h"
#include "intel/workload/surface.h"

#define VERTICES 3 /* The hardware infers the fourth. */
#define TOPOLOGY_TRIANGLE_LIST 0x04
#define TOPOLOGY_RECTANGLE_LIST 0x0f
#define ELEMENT_DWORDS 4
#define LINE_DWORDS 16

/* A depth buffer is always tiled. */
#define TILE_ROWS 32
#define TILE_4 3

enum component {
	FROM_BUFFER = 1,
	ZERO,
	ONE,
};

/* clang-format off */
#define ELEMENT(n, format, x, y, z, w) \
	GCT_NTH(n, "Valid", true), \
	GCT_NTH(n, "Source Element Format", format), \
	GCT_NTH(n, "Component 0 Control", x), \
	GCT_NTH(n, "Component 1 Control", y), \
	GCT_NTH(n, "Component 2 Control", z), \
	GCT_NTH(n, "Component 3 Control", w)
/* clang-format on */
#define HEADER(n) ELEMENT(n, GCT_R32G32_FLOAT, ZERO, ZERO, ZERO, ZERO)
#define POSITION(n) ELEMENT(n, GCT_R32G32_FLOAT, FROM_BUFFER, FROM_BUFFER, ZERO, ONE)
#define SHADER_INPUT(n) \
	ELEMENT(n, GCT_R32G32B32A32_FLOAT, FROM_BUFFER, FROM_BUFFER, FROM_BUFFER, FROM_BUFFER)
#define ELEMENTS 2

struct vertex {
	float x, y;
};

static uint32_t add_corners(struct gct_builder *b, const struct gct_rectangle *rectangle)
{
	float left = (float)rectangle->x, right = (float)(rectangle->x + rectangle->width);
	float top = (float)rectangle->y, bottom = (float)(rectangle->y + rectangle->height);
	const struct vertex vertices[VERTICES] = { { right, bottom },
						   { left, bottom },
						   { left, top } };

	return gct_add_data(b, vertices, sizeof(vertices));
}

static unsigned int vertex_count(const struct gct_draw_state *state)
{
	return gct_has_triangles(state) ?
		       GCT_TRIANGLE_VERTICES * gct_scene_triangles(state->scene) :
		       VERTICES;
}

static uint32_t topology(const struct gct_draw_state *state)
{
	return gct_has_triangles(state) ? TOPOLOGY_TRIANGLE_LIST : TOPOLOGY_RECTANGLE_LIST;
}

static void emit_vertex_buffer(struct gct_builder *b, const struct gct_draw_state *state)
{
	const bool triangles = gct_has_triangles(state);
	const size_t pitch = triangles ? sizeof(struct gct_position) : sizeof(struct vertex);
	const size_t bytes = pitch * vertex_count(state);
	const uint32_t offset = triangles ? gct_add_triangles(b, state->scene) :
					    add_corners(b, &state->scene->rectangle);

	GCT_EMIT(b->batch, "3DSTATE_VERTEX_BUFFERS", { "Buffer Pitch", pitch },
		 GCT_IN_STATE(b, "Buffer Starting Address", offset),
		 { "End Address", offset + bytes - 1, .bo = b->state, .use = GCT_USE_READ,
		   .if_present = true },
		 GCT_IF_PRESENT("Buffer Size", bytes), GCT_IF_PRESENT("MOCS", b->mocs),
		 GCT_IF_PRESENT("Address Modify Enable", true),
		 GCT_IF_PRESENT("L3 Bypass Disable", true));
}

/* With no vertex shader, the fetcher builds the whole vertex: a header, then the position. */
static void emit_vertex_elements(struct gct_builder *b, const struct gct_draw_state *state)
{
	if (gct_has_triangles(state)) {
		GCT_EMIT(b->batch, "3DSTATE_VERTEX_ELEMENTS", SHADER_INPUT(0));
		gct_batch_emit_if_present(b->batch, "3DSTATE_VF_INSTANCING", NULL);
		return;
	}
	if (b->pipeline->scheme == GCT_SCHEME_GEN5) {
		/* Ironlake's header holds the position too, and each element names its place. */
		GCT_EMIT(b->batch, "3DSTATE_VERTEX_ELEMENTS", HEADER(0), POSITION(1), POSITION(2),
			 GCT_NTH(1, "Destination Element Offset", ELEMENT_DWORDS),
			 GCT_NTH(2, "Destination Element Offset", ELEMENT_DWORDS + ELEMENT_DWORDS));
		return;
	}
	GCT_EMIT(b->batch, "3DSTATE_VERTEX_ELEMENTS", HEADER(0), POSITION(1));
	for (unsigned int element = 0; element < ELEMENTS; element++)
		GCT_EMIT_IF_PRESENT(b->batch, "3DSTATE_VF_INSTANCING",
				    { "Vertex Element Index", element });
}

static void emit_vertex_fetch(struct gct_builder *b, const struct gct_draw_state *state)
{
	emit_vertex_buffer(b, state);
	emit_vertex_elements(b, state);
	GCT_EMIT(b->batch, "3DSTATE_VF_STATISTICS", { "Statistics Enable", true });
	gct_batch_emit_if_present(b->batch, "3DSTATE_VF", NULL);
	gct_batch_emit_if_present(b->batch, "3DSTATE_VF_SGVS", NULL);
	GCT_EMIT_IF_PRESENT(b->batch, "3DSTATE_VF_TOPOLOGY",
			    { "Primitive Topology Type", topology(state) });
}

static void emit_stages(struct gct_builder *b, const struct gct_draw_state *state)
{
	switch (b->pipeline->scheme) {
	case GCT_SCHEME_GEN5:
		gct_emit_stages_gen5(b, state);
		break;
	case GCT_SCHEME_GEN6:
		gct_emit_stages_gen6(b, state);
		break;
	case GCT_SCHEME_GEN7:
		gct_emit_stages_gen7(b, state);
		break;
	case GCT_SCHEME_GEN8:
		gct_emit_stages_gen8(b, state);
		break;
	}
}

static void emit_depth_buffer_of_zeros(struct gct_builder *b, const struct gct_image *target)
{
	const uint32_t pitch = target->width * sizeof(float);
	GCT_AUTO(gct_bo) *depths = NULL;

	gct_batch_fail(b->batch, gct_bo_create(b->batch->dev,
					       (size_t)pitch * GCT_ALIGN(target->height, TILE_ROWS),
					       &depths));
	GCT_EMIT(b->batch, "3DSTATE_DEPTH_BUFFER", { "Surface Type", GCT_SURFACE_2D },
		 { "Surface Format", GCT_DEPTH_FORMAT_FLOAT }, { "MOCS", b->mocs },
		 GCT_ADDRESS("Surface Base Address", depths, 0, GCT_USE_READ),
		 { "Surface Pitch", pitch - 1 }, { "Width", target->width - 1 },
		 { "Height", target->height - 1 }, GCT_IF_PRESENT("Tiled Mode", TILE_4));
}

/* The depth stalls that gen6 and gen7 want first are not needed: the prologue drained the GPU. */
static void emit_depth_buffer(struct gct_builder *b, const struct gct_draw_state *state)
{
	if (gct_tests_depth(state))
		emit_depth_buffer_of_zeros(b, state->target);
	else
		GCT_EMIT(b->batch, "3DSTATE_DEPTH_BUFFER", { "Surface Type", GCT_SURFACE_NULL },
			 { "Surface Format", GCT_DEPTH_FORMAT_FLOAT },
			 GCT_IF_PRESENT("MOCS", b->mocs));
	/* Ironlake reads the others only if that packet asks for HiZ or a separate stencil. */
	if (b->pipeline->scheme == GCT_SCHEME_GEN5)
		return;
	GCT_EMIT(b->batch, "3DSTATE_STENCIL_BUFFER",
		 GCT_IF_PRESENT("Surface Type", GCT_SURFACE_NULL), { "MOCS", b->mocs });
	GCT_EMIT(b->batch, "3DSTATE_HIER_DEPTH_BUFFER", { "MOCS", b->mocs });
	gct_batch_emit_if_present(b->batch, "3DSTATE_CLEAR_PARAMS", NULL);
	if (b->pipeline->depth_state_needs_write)
		gct_emit_workaround_write(b, 0);
}

static bool span_fits(unsigned int start, unsigned int length, unsigned int limit)
{
	return length && (start | length) % GCT_RECTANGLE_UNIT == 0 && start <= limit &&
	       length <= limit - start;
}

bool gct_can_draw(const struct gct_gen *gen)
{
	return !gen->why_no_draw;
}

bool gct_can_draw_scenes(const struct gct_gen *gen)
{
	return gct_can_draw(gen) && gen->pipeline->discards_by_predicate;
}

/* Return: 0 if the shaders read nothing. */
static uint32_t add_input(struct gct_builder *b, const struct gct_scene *scene)
{
	uint32_t line[LINE_DWORDS] = { 0 };

	if (scene->pixels == GCT_PIXELS_TEXTURED) {
		line[GCT_TEXEL] = scene->rectangle.colour;
		return gct_add_texture(b, line, LINE_DWORDS);
	}
	if (scene->vertex_exercise.operation != GCT_DO_SEND &&
	    scene->pixel_exercise.operation != GCT_DO_SEND)
		return 0;
	line[0] = GCT_OPERAND;
	return gct_add_bytes(b, b->state, gct_add_data(b, line, sizeof(line)), sizeof(line));
}

static void add_pixel_state(struct gct_builder *b, struct gct_draw_state *state)
{
	const struct gct_kernel kernel = gct_pixel_kernel(b->isa, state->scene);
	const uint32_t input = add_input(b, state->scene);

	state->surfaces = input ? 2 : 1;
	state->binding_table = gct_add_binding_table(b, gct_add_image(b, state->target), input);
	state->pixel_kernel = gct_add_kernel(b, &kernel);
	state->depth_range = GCT_STATE(b, "CC_VIEWPORT", { "Minimum Depth", gct_float_bits(0) },
				       { "Maximum Depth", gct_float_bits(1) });
}

/* Where there is a form that does not drain the pipeline, Mesa and IGT send only that. */
static void emit_drawing_rectangle(struct gct_builder *b, const struct gct_image *target)
{
	static const char fast[] = "3DSTATE_DRAWING_RECTANGLE_FAST";

	GCT_EMIT(b->batch,
		 gct_packet_by_name(b->batch->gen->layout, fast) ? fast :
								   "3DSTATE_DRAWING_RECTANGLE",
		 { "Clipped Drawing Rectangle X Max", target->width - 1 },
		 { "Clipped Drawing Rectangle Y Max", target->height - 1 });
}

static void draw(struct gct_batch *batch, const struct gct_image *target,
		 const struct gct_scene *scene)
{
	const struct gct_rectangle *rectangle = &scene->rectangle;
	struct gct_draw_state state = { scene, target };
	struct gct_builder b;

	if (!gct_can_draw(batch->gen) || batch->context->engine->engine_class != GCT_ENGINE_RENDER)
		gct_batch_fail(batch, -EOPNOTSUPP);
	if (!gct_image_is_valid(target) ||
	    !span_fits(rectangle->x, rectangle->width, target->width) ||
	    !span_fits(rectangle->y, rectangle->height, target->height))
		gct_batch_fail(batch, -EINVAL);
	if (!gct_builder_begin(&b, batch))
		return;

	add_pixel_state(&b, &state);
	gct_emit_prologue(&b);
	emit_drawing_rectangle(&b, target);
	emit_vertex_fetch(&b, &state);
	emit_stages(&b, &state);
	emit_depth_buffer(&b, &state);
	GCT_EMIT(batch, "3DPRIMITIVE", { "Primitive Topology Type", topology(&state) },
		 { "Vertex Count Per Instance", vertex_count(&state) }, { "Instance Count", 1 });
	gct_batch_flush(batch);
	gct_builder_end(&b);
}

void gct_batch_draw(struct gct_batch *batch, const struct gct_image *target,
		    const struct gct_rectangle *rectangle)
{
	draw(batch, target, &(const struct gct_scene){ *rectangle });
}

static bool has_exercise(const struct gct_scene *scene)
{
	return scene->vertex_exercise.operation || scene->pixel_exercise.operation;
}

static bool is_valid(const struct gct_scene *scene)
{
	const size_t vertices = (size_t)GCT_TRIANGLE_VERTICES * gct_scene_triangles(scene);

	if (scene->geometry == GCT_TRIANGLES_STREAMED &&
	    (!scene->stream || scene->stream->size < vertices * sizeof(struct gct_position)))
		return false;
	return scene->geometry < GCT_GEOMETRIES && scene->pixels < GCT_PIXEL_FATES &&
	       gct_scene_triangles(scene) <= GCT_SCENE_MAX_TRIANGLES &&
	       gct_exercise_is_valid(&scene->vertex_exercise, false) &&
	       gct_exercise_is_valid(&scene->pixel_exercise, false) &&
	       (vertices || !scene->vertex_exercise.operation) &&
	       !(has_exercise(scene) && scene->pixels == GCT_PIXELS_TEXTURED);
}

void gct_batch_scene(struct gct_batch *batch, const struct gct_image *target,
		     const struct gct_scene *scene)
{
	const bool is_rich = has_exercise(scene) || scene->pixels == GCT_PIXELS_BLENDED ||
			     scene->pixels == GCT_PIXELS_TEXTURED;

	if (!(is_rich ? gct_can_exercise(batch->gen) : gct_can_draw_scenes(batch->gen)))
		gct_batch_fail(batch, -EOPNOTSUPP);
	if (!is_valid(scene))
		gct_batch_fail(batch, -EINVAL);
	draw(batch, target, scene);
}
