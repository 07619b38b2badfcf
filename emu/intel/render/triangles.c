/* Lists of triangles from Haswell on: stream output, the clipper and set-up. */
#include <math.h>

#include "intel/render/draw.h"

#define MAX_TRIANGLES 4096
#define GEN7_SO_WRITE_OFFSET_0 0x5280
#define VIEWPORT_DWORDS 16
#define ALL_COMPONENTS 0xf

enum cull_mode {
	CULL_BOTH,
	CULL_NONE,
	CULL_FRONT,
	CULL_BACK
};

/* clang-format off */
#define FIELD(variable, name, ...) \
	static const struct render_field variable = RENDER_FIELD(name, __VA_ARGS__)

FIELD(streams, "SO Function Enable", { 75, STREAMOUT, 1, 31, 31 });
FIELD(rendering_disabled, "Rendering Disable", { 75, STREAMOUT, 1, 30, 30 });
FIELD(stream_pitch, "Surface Pitch", { 75, SO_BUFFER, 1, 11, 0 }, { 80, STREAMOUT, 3, 11, 0 });
FIELD(stream_end, "Surface End Address", { 75, SO_BUFFER, 3, 31, 2 }, RENDER_GONE(80));
FIELD(stream_size, "Surface Size", { 80, SO_BUFFER, 4, 29, 0 });
FIELD(stream_offset, "Stream Offset", { 80, SO_BUFFER, 7, 31, 0 });

FIELD(clip_statistics, "Statistics Enable", { 75, CLIP, 1, 10, 10 });
FIELD(early_cull, "Early Cull Enable", { 75, CLIP, 1, 18, 18 });
FIELD(depth_from_zero, "API Mode", { 75, CLIP, 2, 30, 30 });
FIELD(near_test, "Viewport Z Near Clip Test Enable", { 75, CLIP, 2, 27, 27 }, { 80, RASTER, 1, 0, 0 });
FIELD(far_test, "Viewport Z Far Clip Test Enable",
	{ 75, CLIP, 2, 27, 27 }, { 80, RASTER, 1, 0, 0 }, { 90, RASTER, 1, 26, 26 });
FIELD(viewport_pointer, "SF Clip Viewport Pointer", { 75, VIEWPORT_STATE_POINTERS_SF_CLIP, 1, 31, 6 });

static const struct culling {
	struct render_field mode, front_is_anticlockwise;
} in_clipper = {
	RENDER_FIELD("Cull Mode", { 75, CLIP, 1, 17, 16 }, { 80, RASTER, 1, 17, 16 }),
	RENDER_FIELD("Front Winding", { 75, CLIP, 1, 20, 20 }, { 80, RASTER, 1, 21, 21 }),
}, in_setup = {
	RENDER_FIELD("Cull Mode", { 75, SF, 2, 30, 29 }, { 80, RASTER, 1, 17, 16 }),
	RENDER_FIELD("Front Winding", { 75, SF, 1, 0, 0 }, { 80, RASTER, 1, 21, 21 }),
};

static const struct render_limit limits[] = {
	{ 1, RENDER_FIELD("Clip Enable", { 75, CLIP, 2, 31, 31 }) },
	{ 0, RENDER_FIELD("Clip Mode", { 75, CLIP, 2, 15, 13 }) },
	{ 0, RENDER_FIELD("Perspective Divide Disable", { 75, CLIP, 2, 9, 9 }) },
	{ 1, RENDER_FIELD("Viewport Transform Enable", { 75, SF, 1, 1, 1 }) },
	{ 0, RENDER_FIELD("Fill Mode", { 75, SF, 1, 6, 3 }, { 80, RASTER, 1, 6, 3 }) },
};

/* The position alone, to the first buffer. From gen8, the packet gives the offset. */
static const struct render_limit stream_limits[] = {
	{ 1, RENDER_FIELD("SO Buffer Enable", { 75, STREAMOUT, 1, 8, 8 }, { 80, SO_BUFFER, 1, 31, 31 }) },
	{ 0, RENDER_FIELD("SO Buffer Index", { 75, SO_BUFFER, 1, 30, 29 }) },
	{ 1, RENDER_FIELD("Stream Offset Write Enable", { 80, SO_BUFFER, 1, 21, 21 }) },
	{ 0, RENDER_FIELD("Stream 0 Vertex Read Offset", { 75, STREAMOUT, 2, 5, 5 }) },
	{ 1, RENDER_FIELD("Stream to Buffer Selects", { 75, SO_DECL_LIST, 1, 15, 0 }) },
	{ 1, RENDER_FIELD("Num Entries", { 75, SO_DECL_LIST, 2, 31, 0 }) },
	{ RENDER_POSITION_ELEMENT << 4 | ALL_COMPONENTS,
	  RENDER_FIELD("Stream 0 Decl", { 75, SO_DECL_LIST, 3, 15, 0 }) },
};
/* clang-format on */

/* A triangle that does not fit is left out whole. The next draw starts at the same offset. */
static bool stream_out(struct render_job *job, const struct render_vertex *positions,
		       uint32_t triangles)
{
	const uint64_t pitch = render_get(job, &stream_pitch);
	const uint64_t base = render_address(job, &render_dwords(job, SO_BUFFER)[2]) & ~3ULL;
	const bool is_gen7 = job->verx10 < 80;
	const uint64_t end =
		is_gen7 ? render_pointer(job, &stream_end) :
			  base + (render_get(job, &stream_size) + 1ULL) * sizeof(uint32_t);
	uint64_t offset = is_gen7 ? intel_engine_register(job->engine, GEN7_SO_WRITE_OFFSET_0) :
				    render_get(job, &stream_offset);

	if (!render_require_packet(job, SO_BUFFER) || !render_require_packet(job, SO_DECL_LIST) ||
	    !render_within_limits(job, stream_limits, G_N_ELEMENTS(stream_limits)))
		return false;
	while (triangles-- && base + offset + RENDER_PRIMITIVE_VERTICES * pitch <= end) {
		for (unsigned int i = 0; i < RENDER_PRIMITIVE_VERTICES; i++, offset += pitch)
			if (!intel_engine_write(job->engine, base + offset, positions++,
						sizeof(*positions)))
				return render_malformed(job,
							"the stream's buffer cannot be written");
		job->work.events[INTEL_EVENT_STREAMED_PRIMITIVES]++;
		job->work.events[INTEL_EVENT_STREAMED_VERTICES] += RENDER_PRIMITIVE_VERTICES;
	}
	return true;
}

static bool is_culled(const struct render_job *job, const struct culling *culling,
		      const struct render_vertex *corners)
{
	const enum cull_mode mode = render_get(job, &culling->mode);
	const double area = render_signed_area(corners);
	const bool front = (area < 0) == render_get(job, &culling->front_is_anticlockwise);

	return area == 0 || mode == CULL_BOTH || mode == (front ? CULL_FRONT : CULL_BACK);
}

static float to_screen(const struct render_job *job, enum render_component axis, float value)
{
	const uint32_t *matrix = render_dwords(job, SF_CLIP_VIEWPORT);

	return value * render_float(matrix[axis]) + render_float(matrix[W + axis]);
}

/* What lies beyond the near or the far plane is cut off pixel by pixel. */
static bool set_up(struct render_job *job, const struct render_vertex *positions,
		   struct render_coverage *coverage)
{
	const float near = !render_get(job, &near_test)	     ? -INFINITY :
			   render_get(job, &depth_from_zero) ? 0 :
							       -1;
	const float far = render_get(job, &far_test) ? 1 : INFINITY;
	struct render_vertex corners[RENDER_PRIMITIVE_VERTICES] = { 0 };
	uint64_t *events = job->work.events;
	unsigned int before = 0, beyond = 0;

	for (unsigned int i = 0; i < RENDER_PRIMITIVE_VERTICES; i++) {
		const float *at = positions[i].at;

		if (!(at[W] > 0 && fabsf(at[X]) <= at[W] && fabsf(at[Y]) <= at[W]))
			return render_unmodelled(job, "a vertex beside the viewport");
		before += at[Z] / at[W] < near;
		beyond += at[Z] / at[W] > far;
		for (enum render_component axis = X; axis <= Z; axis++)
			corners[i].at[axis] = to_screen(job, axis, at[axis] / at[W]);
	}
	events[INTEL_EVENT_CLIPPER_VERTICES] += RENDER_PRIMITIVE_VERTICES;
	if (MAX(before, beyond) == RENDER_PRIMITIVE_VERTICES)
		return true;
	if (render_get(job, &early_cull) && is_culled(job, &in_clipper, corners)) {
		events[INTEL_EVENT_CLIPPER_CULLED]++;
		return true;
	}
	events[INTEL_EVENT_CLIPPED_BY_DEPTH] += before || beyond;
	events[INTEL_EVENT_CLIPPER_PRIMITIVES]++;
	if (is_culled(job, &in_setup, corners)) {
		events[INTEL_EVENT_SETUP_CULLED]++;
		return true;
	}
	events[INTEL_EVENT_POLYGONS]++;
	return render_cover_triangle(job, corners, to_screen(job, Z, near), to_screen(job, Z, far),
				     coverage);
}

bool render_triangles(struct render_job *job, uint32_t first_vertex, uint32_t count,
		      struct render_coverage *coverage)
{
	if (job->verx10 < 75 || count > MAX_TRIANGLES)
		return render_unmodelled(job, "a list of %u triangles", count);

	const unsigned int vertices = count * RENDER_PRIMITIVE_VERTICES;
	g_autofree struct render_vertex *positions = g_new0(struct render_vertex, vertices);

	if (!render_within_limits(job, limits, G_N_ELEMENTS(limits)) ||
	    !render_require_packet(job, VIEWPORT_STATE_POINTERS_SF_CLIP) ||
	    !render_load_structure(job, SF_CLIP_VIEWPORT, HEAP_DYNAMIC,
				   render_pointer(job, &viewport_pointer), VIEWPORT_DWORDS) ||
	    !render_shade_vertices(job, first_vertex, positions, vertices) ||
	    (render_get(job, &streams) && !stream_out(job, positions, count)))
		return false;
	if (render_get(job, &rendering_disabled))
		return true;
	for (unsigned int i = 0; i < vertices; i += RENDER_PRIMITIVE_VERTICES)
		if (!set_up(job, &positions[i], coverage))
			return false;
	if (render_get(job, &clip_statistics)) {
		job->work.statistics[INTEL_STAT_CL_INVOCATIONS] += count;
		job->work.statistics[INTEL_STAT_CL_PRIMITIVES] +=
			job->work.events[INTEL_EVENT_CLIPPER_PRIMITIVES];
	}
	return true;
}
