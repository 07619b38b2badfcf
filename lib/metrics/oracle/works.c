#include "metrics/oracle/works.h"

#define PIXELS_PER_QUAD 4

G_STATIC_ASSERT(GCT_WORKS < 64);

static const struct stage {
	const char *place;
	enum gct_work first, end;
} stages[] = {
	[GCT_STAGE_VERTEX] = { "a vertex shader", GCT_WORK_IN_VERTEX, GCT_WORK_IN_PIXEL },
	[GCT_STAGE_PIXEL] = { "a pixel shader", GCT_WORK_IN_PIXEL, GCT_WORK_IN_ASYNC },
	[GCT_STAGE_ASYNC] = { "an async dispatch", GCT_WORK_IN_ASYNC, GCT_WORK_IN_COMPUTE },
	[GCT_STAGE_COMPUTE] = { "a dispatch", GCT_WORK_IN_COMPUTE, GCT_WORKS },
	[GCT_STAGE_UNUSED] = { NULL },
};

static const char *const work_names[GCT_WORK_IN_VERTEX] = {
	[GCT_WORK_IDLE] = "idleness",
	[GCT_WORK_RENDER_SPIN] = "a spin on the render engine",
	[GCT_WORK_COMPUTE_SPIN] = "a spin on a compute engine",
	[GCT_WORK_COPY_SPIN] = "a spin on a copy engine",
	[GCT_WORK_FLUSHES] = "flushes",
	[GCT_WORK_DISPATCH] = "a dispatch",
	[GCT_WORK_ASYNC_DISPATCH] = "an async dispatch",
	[GCT_WORK_PIXELS + GCT_PIXELS_WRITTEN] = "written pixels",
	[GCT_WORK_PIXELS + GCT_PIXELS_BLENDED] = "blended pixels",
	[GCT_WORK_PIXELS + GCT_PIXELS_TEXTURED] = "textured pixels",
	[GCT_WORK_PIXELS + GCT_PIXELS_DISCARDED] = "discarded pixels",
	[GCT_WORK_PIXELS + GCT_PIXELS_FAIL_EARLY_DEPTH] = "pixels that fail the early depth test",
	[GCT_WORK_PIXELS + GCT_PIXELS_FAIL_LATE_DEPTH] = "pixels that fail the late depth test",
	[GCT_WORK_PIXELS + GCT_PIXELS_FAIL_ALPHA] = "pixels that fail the alpha test",
	[GCT_WORK_TRIANGLES + GCT_TRIANGLES_DRAWN] = "drawn triangles",
	[GCT_WORK_TRIANGLES + GCT_TRIANGLES_CULLED_EARLY] = "triangles that the clipper culls",
	[GCT_WORK_TRIANGLES + GCT_TRIANGLES_CULLED_LATE] = "triangles that set-up culls",
	[GCT_WORK_TRIANGLES + GCT_TRIANGLES_CLIPPED] = "clipped triangles",
	[GCT_WORK_TRIANGLES + GCT_TRIANGLES_STREAMED] = "streamed triangles",
};

static const char *const operation_names[GCT_OPERATIONS] = {
	[GCT_DO_FP32] = "FP32 instructions",
	[GCT_DO_FP16] = "FP16 instructions",
	[GCT_DO_INTEGER] = "integer instructions",
	[GCT_DO_FP32_AND_INTEGER] = "pairs of FP32 and integer instructions",
	[GCT_DO_MATH] = "math instructions",
	[GCT_DO_SEND] = "sends",
	[GCT_DO_GLOBAL_READ] = "global reads",
	[GCT_DO_GLOBAL_WRITE] = "global writes",
	[GCT_DO_LOCAL_READ] = "local reads",
	[GCT_DO_LOCAL_WRITE] = "local writes",
	[GCT_DO_ATOMIC] = "atomics",
	[GCT_DO_BARRIER] = "barriers",
};

uint64_t gct_exercises_in(enum gct_stage stage)
{
	return GCT_WORKS_BETWEEN(stages[stage].first, stages[stage].end) &
	       ~GCT_BIT(stages[stage].first + GCT_DO_NOTHING);
}

enum gct_stage gct_exercised_stage(enum gct_work work)
{
	for (enum gct_stage stage = 0; stage < G_N_ELEMENTS(stages); stage++)
		if (stages[stage].first <= work && work < stages[stage].end)
			return stage;
	return GCT_ALL_STAGES;
}

enum gct_operation gct_work_operation(enum gct_work work)
{
	const enum gct_stage stage = gct_exercised_stage(work);

	return stage ? (enum gct_operation)(work - stages[stage].first) : GCT_DO_NOTHING;
}

enum gct_engine_class gct_work_engine(enum gct_work work)
{
	if (work == GCT_WORK_COMPUTE_SPIN || work == GCT_WORK_ASYNC_DISPATCH ||
	    gct_exercised_stage(work) == GCT_STAGE_ASYNC)
		return GCT_ENGINE_COMPUTE;
	return work == GCT_WORK_COPY_SPIN ? GCT_ENGINE_COPY : GCT_ENGINE_RENDER;
}

static bool can_do(const struct gct_gpu_facts *facts, enum gct_work work)
{
	const struct gct_gen *gen = facts->platform->gen;

	if (gct_work_engine(work) == GCT_ENGINE_COMPUTE && !facts->compute_engines)
		return false;
	if (work <= GCT_WORK_FLUSHES)
		return work != GCT_WORK_COPY_SPIN || facts->copy_engines;
	if (work < GCT_WORK_PIXELS)
		return gct_can_dispatch(gen);
	if (work == GCT_WORK_PIXELS + GCT_PIXELS_WRITTEN)
		return gct_can_draw(gen);
	if (work >= GCT_WORK_PIXELS + GCT_PIXELS_DISCARDED && work < GCT_WORK_IN_VERTEX)
		return gct_can_draw_scenes(gen) && work_names[work];
	return gct_can_exercise(gen) &&
	       (work < GCT_WORK_IN_VERTEX || gct_work_operation(work) != GCT_DO_NOTHING);
}

uint64_t gct_works_on(const struct gct_gpu_facts *facts)
{
	uint64_t works = 0;

	for (enum gct_work work = 0; work < GCT_WORKS; work++)
		works |= (uint64_t)can_do(facts, work) << work;
	return works;
}

static struct gct_bounds stage_threads(const struct gct_trial *trial, enum gct_stage stage)
{
	const bool has_triangles = trial->work >= GCT_WORK_TRIANGLES &&
				   gct_exercised_stage(trial->work) != GCT_STAGE_PIXEL;
	const bool async = gct_work_engine(trial->work) == GCT_ENGINE_COMPUTE;
	const double vertices = (double)trial->primitives * GCT_TRIANGLE_VERTICES;
	const double threads = (double)trial->groups * GCT_TRIAL_GROUP_THREADS;
	const double pixels = (double)trial->pixels;

	if (stage == GCT_STAGE_VERTEX && has_triangles)
		return (struct gct_bounds){ vertices / GCT_SIMD_WIDTH, vertices };
	/* A thread has at least a quad, which a triangle's edge may leave with a single pixel. */
	if (stage == GCT_STAGE_PIXEL &&
	    trial->work != GCT_WORK_PIXELS + GCT_PIXELS_FAIL_EARLY_DEPTH)
		return (struct gct_bounds){ pixels / GCT_SIMD_WIDTH,
					    has_triangles ? pixels : pixels / PIXELS_PER_QUAD };
	if (stage == (async ? GCT_STAGE_ASYNC : GCT_STAGE_COMPUTE))
		return (struct gct_bounds){ threads, threads };
	return (struct gct_bounds){ 0 };
}

struct gct_bounds gct_trial_threads(const struct gct_trial *trial, enum gct_stage stage)
{
	struct gct_bounds sum = { 0 };

	for (enum gct_stage each = GCT_STAGE_VERTEX; each < GCT_STAGE_UNUSED; each++) {
		const struct gct_bounds threads = stage_threads(trial, each);

		if (stage != each && stage != GCT_ALL_STAGES)
			continue;
		sum.least += threads.least;
		sum.most += threads.most;
	}
	return sum;
}

char *gct_work_name(enum gct_work work)
{
	if (work < GCT_WORK_IN_VERTEX)
		return g_strdup(work_names[work]);
	return g_strjoin(" in ", operation_names[gct_work_operation(work)],
			 stages[gct_exercised_stage(work)].place, NULL);
}
