/* 3DPRIMITIVE: checks the state, and takes its primitives through the stages. */
#include <math.h>

#include "intel/render/draw.h"

#define TOPOLOGY_TRILIST 0x04
#define TOPOLOGY_RECTLIST 0x0f
#define SURFTYPE_NULL 7
#define MAX_RECTANGLES 64

struct pointer {
	enum render_block structure;
	unsigned int dwords;
	struct render_field field;
};

/* clang-format off */
static const struct render_field vertex_count = RENDER_FIELD("Vertex Count Per Instance",
	{ 50, COMMAND, 1, 31, 0 }, { 70, COMMAND, 2, 31, 0 });
static const struct render_field start_vertex = RENDER_FIELD("Start Vertex Location",
	{ 50, COMMAND, 2, 31, 0 }, { 70, COMMAND, 3, 31, 0 });
static const struct render_field instance_count = RENDER_FIELD("Instance Count",
	{ 50, COMMAND, 3, 31, 0 }, { 70, COMMAND, 4, 31, 0 });
static const struct render_field extended = RENDER_FIELD("Extended Parameters Present",
	{ 110, COMMAND, 0, 11, 11 });

static const struct render_field vf_statistics = RENDER_FIELD("Statistics Enable",
	{ 50, VF_STATISTICS, 0, 0, 0 });
static const struct render_field topology = RENDER_FIELD("Primitive Topology Type",
	{ 50, COMMAND, 0, 14, 10 }, { 70, COMMAND, 1, 5, 0 }, { 80, VF_TOPOLOGY, 1, 5, 0 });
static const struct render_field dispatch_widths = RENDER_FIELD("Pixel Dispatch Enable",
	{ 50, WM_STATE, 5, 2, 0 }, { 60, WM, 5, 2, 0 }, { 70, PS, 4, 2, 0 }, { 80, PS, 6, 2, 0 },
	{ 200, PS, 1, 0, 0 });

/* In the order in which they can be followed. */
static const struct pointer pointers[] = {
	{ VS_STATE, 7, RENDER_FIELD("Pointer to VS State",
		{ 50, PIPELINED_POINTERS, 1, 31, 5 }, RENDER_GONE(60)) },
	{ SF_STATE, 8, RENDER_FIELD("Pointer to SF State",
		{ 50, PIPELINED_POINTERS, 4, 31, 5 }, RENDER_GONE(60)) },
	{ WM_STATE, 11, RENDER_FIELD("Pointer to WM State",
		{ 50, PIPELINED_POINTERS, 5, 31, 5 }, RENDER_GONE(60)) },
	{ COLOR_CALC_STATE, 6, RENDER_FIELD("Color Calc State Pointer",
		{ 50, PIPELINED_POINTERS, 6, 31, 5 }, { 60, CC_STATE_POINTERS, 3, 31, 6 },
		{ 70, CC_STATE_POINTERS, 1, 31, 6 }) },
	{ CC_VIEWPORT, 2, RENDER_FIELD("CC Viewport Pointer",
		{ 50, COLOR_CALC_STATE, 4, 31, 5 }, { 60, VIEWPORT_STATE_POINTERS, 3, 31, 5 },
		{ 70, VIEWPORT_STATE_POINTERS_CC, 1, 31, 5 }) },
	{ BLEND_STATE, 3, RENDER_FIELD("Blend State Pointer",
		{ 60, CC_STATE_POINTERS, 1, 31, 6 }, { 70, BLEND_STATE_POINTERS, 1, 31, 6 }) },
	{ DEPTH_STENCIL_STATE, 3, RENDER_FIELD("Pointer to DEPTH_STENCIL_STATE",
		{ 60, CC_STATE_POINTERS, 2, 31, 6 }, { 70, DEPTH_STENCIL_STATE_POINTERS, 1, 31, 6 },
		RENDER_GONE(80)) },
};

static const struct render_field required[] = {
	RENDER_FIELD("Color Calc State Pointer Valid", { 60, CC_STATE_POINTERS, 3, 0, 0 },
		RENDER_GONE(70), { 80, CC_STATE_POINTERS, 1, 0, 0 }),
	RENDER_FIELD("Blend State Pointer Valid", { 60, CC_STATE_POINTERS, 1, 0, 0 },
		RENDER_GONE(70), { 80, BLEND_STATE_POINTERS, 1, 0, 0 }),
	RENDER_FIELD("DEPTH_STENCIL_STATE Change",
		{ 60, CC_STATE_POINTERS, 2, 0, 0 }, RENDER_GONE(70)),
	RENDER_FIELD("VS Number of URB Entries",
		{ 50, VS_STATE, 4, 18, 11 }, { 60, URB, 1, 15, 0 }, { 70, URB_VS, 1, 15, 0 }),
	RENDER_FIELD("Number of URB Entries", { 50, SF_STATE, 4, 18, 11 }, RENDER_GONE(60)),
	RENDER_FIELD("VS Fence", { 50, URB_FENCE, 1, 9, 0 }, RENDER_GONE(60)),
	RENDER_FIELD("SF Fence", { 50, URB_FENCE, 2, 9, 0 }, RENDER_GONE(60)),
	RENDER_FIELD("Maximum Number of Threads", { 60, WM, 5, 31, 25 },
		{ 70, PS, 4, 31, 24 }, { 75, PS, 4, 31, 23 }, { 80, PS, 6, 31, 23 }),
};

/* With one of these the packet does not say what is drawn. */
static const struct render_limit command_limits[] = {
	{ 0, RENDER_FIELD("Predicate Enable", { 70, COMMAND, 0, 8, 8 }) },
	{ 0, RENDER_FIELD("Indirect Parameter Enable",
		{ 50, COMMAND, 0, 9, 9 }, { 70, COMMAND, 0, 10, 10 }) },
};

/* A rectangle goes from the fetcher to set-up as it is. */
static const struct render_limit rectangle_limits[] = {
	{ 0, RENDER_FIELD("Enable",
		{ 50, VS_STATE, 6, 0, 0 }, { 60, VS, 5, 0, 0 }, { 80, VS, 7, 0, 0 }) },
	{ 0, RENDER_FIELD("SO Function Enable", { 70, STREAMOUT, 1, 31, 31 }) },
	{ 0, RENDER_FIELD("Rendering Disable", { 70, STREAMOUT, 1, 30, 30 }) },
	{ 0, RENDER_FIELD("Clip Enable",
		{ 50, PIPELINED_POINTERS, 3, 0, 0 }, { 60, CLIP, 2, 31, 31 }) },
	{ 0, RENDER_FIELD("Viewport Transform Enable",
		{ 50, SF_STATE, 5, 1, 1 }, { 60, SF, 2, 1, 1 }, { 70, SF, 1, 1, 1 }) },
};

/* Beyond these nothing is counted. */
static const struct render_limit limits[] = {
	{ 0, RENDER_FIELD("Vertex Access Type",
		{ 50, COMMAND, 0, 15, 15 }, { 70, COMMAND, 1, 8, 8 }) },
	{ 1, RENDER_FIELD("Instance Count", { 50, COMMAND, 3, 31, 0 }, { 70, COMMAND, 4, 31, 0 }) },
	{ 0, RENDER_FIELD("Enable", { 70, HS, 2, 31, 31 }) },
	{ 0, RENDER_FIELD("TE Enable", { 70, TE, 1, 0, 0 }) },
	{ 0, RENDER_FIELD("Enable", { 70, DS, 5, 0, 0 }, { 80, DS, 7, 0, 0 }) },
	{ 0, RENDER_FIELD("GS Enable", { 50, PIPELINED_POINTERS, 2, 0, 0 },
		{ 60, GS, 6, 15, 15 }, { 70, GS, 5, 0, 0 }, { 80, GS, 7, 0, 0 }) },
	{ 0, RENDER_FIELD("Replication Count", { 120, PRIMITIVE_REPLICATION, 1, 3, 0 }) },
	{ 0, RENDER_FIELD("Scissor Rectangle Enable", { 50, SF_STATE, 6, 17, 17 },
		{ 60, SF, 3, 11, 11 }, { 70, SF, 2, 11, 11 }, { 80, RASTER, 1, 1, 1 }) },
	{ 0, RENDER_FIELD("Number of Multisamples", { 60, MULTISAMPLE, 1, 3, 1 }) },
	{ 1, RENDER_FIELD("Sample Mask", { 60, SAMPLE_MASK, 1, 0, 0 }) },
	{ SURFTYPE_NULL, RENDER_FIELD("Surface Type", { 50, DEPTH_BUFFER, 1, 31, 29 },
		RENDER_GONE(75)) },
	{ 0, RENDER_FIELD("Depth Test Enable", { 50, COLOR_CALC_STATE, 2, 15, 15 },
		{ 60, DEPTH_STENCIL_STATE, 2, 31, 31 }, RENDER_GONE(75)) },
	{ 0, RENDER_FIELD("Stencil Test Enable", { 50, COLOR_CALC_STATE, 0, 31, 31 },
		{ 60, DEPTH_STENCIL_STATE, 0, 31, 31 }, { 80, WM_DEPTH_STENCIL, 1, 3, 3 }) },
	{ 0, RENDER_FIELD("Alpha Test Enable", { 50, COLOR_CALC_STATE, 3, 11, 11 },
		{ 60, BLEND_STATE, 1, 16, 16 }, RENDER_GONE(75)) },
	{ 0, RENDER_FIELD("Pixel Shader Kills Pixel", { 50, WM_STATE, 5, 22, 22 },
		{ 60, WM, 5, 22, 22 }, { 70, WM, 1, 25, 25 }, RENDER_GONE(75)) },
	{ 1, RENDER_FIELD("Thread Dispatch Enable", { 50, WM_STATE, 5, 19, 19 },
		{ 60, WM, 5, 19, 19 }, { 70, WM, 1, 29, 29 }, RENDER_GONE(80)) },
	{ 1, RENDER_FIELD("Pixel Shader Valid", { 80, PS_EXTRA, 1, 31, 31 }) },
	{ 0, RENDER_FIELD("Pixel Shader Does not write to RT", { 80, PS_EXTRA, 1, 30, 30 }) },
	{ 1, RENDER_FIELD("Has Writeable RT", { 80, PS_BLEND, 1, 30, 30 }) },
};
/* clang-format on */

static bool load_structures(struct render_job *job)
{
	enum render_heap_id heap = job->verx10 >= 60 ? HEAP_DYNAMIC : HEAP_GENERAL;

	for (const struct pointer *p = pointers; p < pointers + G_N_ELEMENTS(pointers); p++)
		if (render_is_set(job, &p->field) &&
		    !render_load_structure(job, p->structure, heap, render_pointer(job, &p->field),
					   p->dwords))
			return false;
	return true;
}

static bool cover_rectangles(struct render_job *job, uint32_t first, uint32_t count,
			     struct render_coverage *coverage)
{
	if (!render_within_limits(job, rectangle_limits, G_N_ELEMENTS(rectangle_limits)))
		return false;
	if (count > MAX_RECTANGLES)
		return render_unmodelled(job, "a list of more than %u rectangles", MAX_RECTANGLES);
	coverage->is_one_rectangle = count == 1;
	coverage->first_vertex = first;
	for (uint64_t vertex = first; count--;) {
		struct render_vertex corners[RENDER_PRIMITIVE_VERTICES];

		for (unsigned int i = 0; i < RENDER_PRIMITIVE_VERTICES; i++) {
			if (!render_fetch(job, RENDER_POSITION_ELEMENT, vertex++, &corners[i]))
				return false;
			if (corners[i].at[W] != 1)
				return render_unmodelled(job, "a position other than (x, y, z, 1)");
		}
		if (!render_cover_rectangle(job, corners, coverage))
			return false;
		job->work.events[INTEL_EVENT_POLYGONS]++;
	}
	return true;
}

static bool cover(struct render_job *job, uint32_t count, struct render_coverage *coverage)
{
	const uint32_t first = render_get(job, &start_vertex);

	switch (render_get(job, &topology)) {
	case TOPOLOGY_RECTLIST:
		return cover_rectangles(job, first, count, coverage);
	case TOPOLOGY_TRILIST:
		return render_triangles(job, first, count, coverage);
	default:
		return render_unmodelled(job, "the topology %u", render_get(job, &topology));
	}
}

static void inject_faults(struct render_job *job)
{
	uint64_t *events = job->work.events;

	if (intel_engine_has_fault(job->engine, FAULT_UNUSED_STAGE_COUNTS)) {
		events[INTEL_EVENT_THREADS + INTEL_STAGE_VS]++;
		events[INTEL_EVENT_GROUPS]++;
		events[INTEL_EVENT_TEXELS] += RENDER_QUAD_PIXELS;
	}
	if (intel_engine_has_fault(job->engine, FAULT_PIXEL_STATISTIC_STUCK))
		job->work.statistics[INTEL_STAT_PS_INVOCATIONS] = 0;
}

static void draw_primitives(struct render_job *job, uint32_t count)
{
	g_autoptr(GArray) runs = g_array_new(false, false, sizeof(struct render_run));
	struct render_coverage coverage = { runs, .least_depth = INFINITY,
					    .most_depth = -INFINITY };
	const uint64_t vertices = (uint64_t)count * RENDER_PRIMITIVE_VERTICES;

	if (!cover(job, count, &coverage)) {
		job->work.clocks = 0;
		return;
	}
	render_pixels(job, &coverage);
	job->work.events[INTEL_EVENT_DRAWS] = 1;
	job->work.events[INTEL_EVENT_VERTICES] = vertices;
	job->work.events[INTEL_EVENT_PRIMITIVES] = count;
	if (render_get(job, &vf_statistics)) {
		job->work.statistics[INTEL_STAT_IA_VERTICES] = vertices;
		job->work.statistics[INTEL_STAT_IA_PRIMITIVES] = count;
	}
	inject_faults(job);
}

void render_draw(struct render_job *job)
{
	unsigned int length = job->verx10 < 70 ? 6 : render_get(job, &extended) ? 10 : 7;

	if (!render_has_length(job, "3DPRIMITIVE", length))
		return;
	job->name = "3DPRIMITIVE";
	if (job->packet->engine_class != INTEL_ENGINE_RENDER) {
		/* IGT's tests of triggered reports send their render copy to a compute engine too.
		 */
		if (job->strict)
			render_malformed(job, "this engine cannot draw");
		else
			render_unmodelled(job, "a draw on this engine");
		return;
	}
	/* Ivybridge needs an empty draw after PIPELINE_SELECT, before there is any state. */
	if (!render_within_limits(job, command_limits, G_N_ELEMENTS(command_limits)) ||
	    !render_get(job, &vertex_count) || !render_get(job, &instance_count))
		return;
	if (render_require_state(job, PIPELINE_3D) && load_structures(job) &&
	    render_all_nonzero(job, required, G_N_ELEMENTS(required)) &&
	    render_check_vertex_elements(job) &&
	    render_within_limits(job, limits, G_N_ELEMENTS(limits)) &&
	    render_all_nonzero(job, &dispatch_widths, 1))
		draw_primitives(job, render_get(job, &vertex_count) / RENDER_PRIMITIVE_VERTICES);
}
