/* 3DPRIMITIVE: checks the state, and counts what its rectangles cover. */
#include "intel/render/draw.h"

#define TOPOLOGY_RECTLIST 0x0f
#define SURFTYPE_NULL 7
#define MAX_RECTANGLES 64

#define QUAD_PIXELS 4
#define THREAD_QUADS 4
#define PIXELS_PER_CLOCK 4
/* Up to one thread in this many leaves before it is full. */
#define PARTIAL_THREAD_SHARE 4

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
static const struct render_field wm_statistics = RENDER_FIELD("Statistics Enable",
	{ 50, WM_STATE, 4, 0, 0 }, { 60, WM, 4, 31, 31 }, { 70, WM, 1, 31, 31 });
static const struct render_field dispatch_widths = RENDER_FIELD("Pixel Dispatch Enable",
	{ 50, WM_STATE, 5, 2, 0 }, { 60, WM, 5, 2, 0 }, { 70, PS, 4, 2, 0 }, { 80, PS, 6, 2, 0 });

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

/* Beyond these nothing is counted. */
static const struct render_limit limits[] = {
	{ TOPOLOGY_RECTLIST, RENDER_FIELD("Primitive Topology Type",
		{ 50, COMMAND, 0, 14, 10 }, { 70, COMMAND, 1, 5, 0 }, { 80, VF_TOPOLOGY, 1, 5, 0 }) },
	{ 0, RENDER_FIELD("Vertex Access Type",
		{ 50, COMMAND, 0, 15, 15 }, { 70, COMMAND, 1, 8, 8 }) },
	{ 1, RENDER_FIELD("Instance Count", { 50, COMMAND, 3, 31, 0 }, { 70, COMMAND, 4, 31, 0 }) },
	{ 0, RENDER_FIELD("Enable",
		{ 50, VS_STATE, 6, 0, 0 }, { 60, VS, 5, 0, 0 }, { 80, VS, 7, 0, 0 }) },
	{ 0, RENDER_FIELD("Enable", { 70, HS, 2, 31, 31 }) },
	{ 0, RENDER_FIELD("TE Enable", { 70, TE, 1, 0, 0 }) },
	{ 0, RENDER_FIELD("Enable", { 70, DS, 5, 0, 0 }, { 80, DS, 7, 0, 0 }) },
	{ 0, RENDER_FIELD("GS Enable", { 50, PIPELINED_POINTERS, 2, 0, 0 },
		{ 60, GS, 6, 15, 15 }, { 70, GS, 5, 0, 0 }, { 80, GS, 7, 0, 0 }) },
	{ 0, RENDER_FIELD("SO Function Enable", { 70, STREAMOUT, 1, 31, 31 }) },
	{ 0, RENDER_FIELD("Rendering Disable", { 70, STREAMOUT, 1, 30, 30 }) },
	{ 0, RENDER_FIELD("Replication Count", { 120, PRIMITIVE_REPLICATION, 1, 3, 0 }) },
	{ 0, RENDER_FIELD("Clip Enable",
		{ 50, PIPELINED_POINTERS, 3, 0, 0 }, { 60, CLIP, 2, 31, 31 }) },
	{ 0, RENDER_FIELD("Viewport Transform Enable",
		{ 50, SF_STATE, 5, 1, 1 }, { 60, SF, 2, 1, 1 }, { 70, SF, 1, 1, 1 }) },
	{ 0, RENDER_FIELD("Scissor Rectangle Enable", { 50, SF_STATE, 6, 17, 17 },
		{ 60, SF, 3, 11, 11 }, { 70, SF, 2, 11, 11 }, { 80, RASTER, 1, 1, 1 }) },
	{ 0, RENDER_FIELD("Number of Multisamples", { 60, MULTISAMPLE, 1, 3, 1 }) },
	{ 1, RENDER_FIELD("Sample Mask", { 60, SAMPLE_MASK, 1, 0, 0 }) },
	{ SURFTYPE_NULL, RENDER_FIELD("Surface Type", { 50, DEPTH_BUFFER, 1, 31, 29 }) },
	{ 0, RENDER_FIELD("Depth Test Enable", { 50, COLOR_CALC_STATE, 2, 15, 15 },
		{ 60, DEPTH_STENCIL_STATE, 2, 31, 31 }, { 80, WM_DEPTH_STENCIL, 1, 1, 1 }) },
	{ 0, RENDER_FIELD("Stencil Test Enable", { 50, COLOR_CALC_STATE, 0, 31, 31 },
		{ 60, DEPTH_STENCIL_STATE, 0, 31, 31 }, { 80, WM_DEPTH_STENCIL, 1, 3, 3 }) },
	{ 0, RENDER_FIELD("Alpha Test Enable", { 50, COLOR_CALC_STATE, 3, 11, 11 },
		{ 60, BLEND_STATE, 1, 16, 16 }, { 80, BLEND_STATE, 0, 27, 27 }) },
	{ 0, RENDER_FIELD("Pixel Shader Kills Pixel", { 50, WM_STATE, 5, 22, 22 },
		{ 60, WM, 5, 22, 22 }, { 70, WM, 1, 25, 25 }, { 80, PS_EXTRA, 1, 28, 28 }) },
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
		if (render_exists(job, &p->field) &&
		    !render_load_structure(job, p->structure, heap, render_pointer(job, &p->field),
					   p->dwords))
			return false;
	return true;
}

/* A thread takes up to four quads; how many leave with fewer depends on timing. */
static uint64_t pack_threads(struct render_job *job, uint64_t quads)
{
	uint64_t fewest = (quads + THREAD_QUADS - 1) / THREAD_QUADS;

	if (intel_engine_has_fault(job->engine, FAULT_PIXEL_THREADS_HALVED))
		return fewest / 2;
	return MIN(fewest + intel_engine_random(job->engine, fewest / PARTIAL_THREAD_SHARE + 2),
		   quads);
}

static uint64_t quads_across(int from, int to)
{
	return (to + 1) / 2 - from / 2;
}

static void count_rectangle(struct render_job *job, const struct render_box *box,
			    const struct render_kernel *kernel)
{
	uint64_t pixels = (uint64_t)(box->x1 - box->x0) * (box->y1 - box->y0);
	uint64_t quads = quads_across(box->x0, box->x1) * quads_across(box->y0, box->y1);
	uint64_t *events = job->work.events, *statistics = job->work.statistics;
	/* Mesa's WaDividePSInvocationCountBy4. */
	unsigned int step = job->verx10 == 75 || job->verx10 == 80 ? 4 : 1;
	const struct render_load load = {
		.stage = INTEL_STAGE_PS,
		.threads = pack_threads(job, quads),
		.instructions = MAX(kernel->count, 1),
		.messages = MAX(kernel->sends, 1),
		.least_clocks = pixels / PIXELS_PER_CLOCK,
	};

	render_add_load(job, &load);
	events[INTEL_EVENT_POLYGONS]++;
	events[INTEL_EVENT_PIXELS_RASTERIZED] += quads * QUAD_PIXELS;
	events[INTEL_EVENT_EARLY_DEPTH_PASSED] += pixels;
	events[INTEL_EVENT_SAMPLES_WRITTEN] += pixels;
	if (render_get(job, &vf_statistics)) {
		statistics[INTEL_STAT_IA_VERTICES] += RENDER_RECTANGLE_VERTICES;
		statistics[INTEL_STAT_IA_PRIMITIVES]++;
	}
	if (render_get(job, &wm_statistics)) {
		statistics[INTEL_STAT_PS_INVOCATIONS] += pixels * step;
		statistics[INTEL_STAT_PS_DEPTH_COUNT] += pixels;
	}
}

static void inject_faults(struct render_job *job)
{
	uint64_t *events = job->work.events;

	if (intel_engine_has_fault(job->engine, FAULT_UNUSED_STAGE_COUNTS)) {
		events[INTEL_EVENT_THREADS + INTEL_STAGE_VS]++;
		events[INTEL_EVENT_TEXELS] += QUAD_PIXELS;
	}
	if (intel_engine_has_fault(job->engine, FAULT_PIXEL_STATISTIC_STUCK))
		job->work.statistics[INTEL_STAT_PS_INVOCATIONS] = 0;
}

static void draw_rectangles(struct render_job *job, uint32_t count)
{
	uint32_t first = render_get(job, &start_vertex);

	if (count > MAX_RECTANGLES) {
		render_unmodelled(job, "a list of more than %u rectangles", MAX_RECTANGLES);
		return;
	}
	for (uint32_t i = 0; i < count; i++) {
		struct render_kernel kernel = { 0 };
		struct render_box box;

		if (!render_rasterize(job, first + i * RENDER_RECTANGLE_VERTICES, &box) ||
		    (!render_shade(job, &box, &kernel) && job->malformed))
			return;
		count_rectangle(job, &box, &kernel);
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
		render_malformed(job, "this engine cannot draw");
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
		draw_rectangles(job, render_get(job, &vertex_count) / RENDER_RECTANGLE_VERTICES);
}
