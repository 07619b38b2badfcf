/* That the workloads do their work. If one of these fails, the counts that follow mean nothing. */
#include "works.h"

#include <errno.h>

#define SPIN_NS (2 * GCT_NS_PER_MS)

GCT_BINARY("Counters and formulas against work whose counts are known beforehand.")

static void run_job(struct gct_test *t, enum gct_engine_class engine_class, unsigned int parts)
{
	struct gct_batch *batch = gct_test_batch(t, engine_class);
	struct gct_job job = gct_test_job(t, parts);

	gct_batch_job(batch, &job);
	gct_test_submit_and_wait(t, batch);
	gct_test_check_job(t, &job);
}

GCT_TEST(draw_output, .describe = "The draw colours its rectangle, and no other pixel.",
	 .needs = GCT_NEEDS(&gct_need_draws))
{
	run_job(t, GCT_ENGINE_RENDER, GCT_JOB_DRAW);
}

GCT_TEST(dispatch_output,
	 .describe = "Each group of the dispatch writes its record, and no more, on the render "
		     "engine and on a compute engine.",
	 .needs = GCT_NEEDS(&gct_need_dispatches))
{
	run_job(t, GCT_ENGINE_RENDER, GCT_JOB_DISPATCH);
	if (gct_device_engine(t->dev, GCT_ENGINE_COMPUTE))
		run_job(t, GCT_ENGINE_COMPUTE, GCT_JOB_DISPATCH);
}

GCT_DEFINE_NEED(need_exercises, "shaders that gct can vary", &gct_need_draws)
{
	gct_require(t, gct_can_draw_scenes(t->gen), "gct has only one draw and one dispatch for %s",
		    t->gen->name);
}

GCT_TEST(shader_output,
	 .describe = "Each fate of pixels and triangles, and each exercise in each stage, leaves "
		     "what it should and no more.",
	 .needs = GCT_NEEDS(&need_exercises))
{
	struct bench *bench = bench_new(t);

	gct_for_each_work (work, gct_works_on(&t->dev->facts) &
					 GCT_WORKS_BETWEEN(GCT_WORK_PIXELS, GCT_WORKS))
		bench_run(bench, work, GCT_LARGE);
}

GCT_TEST(copy_output, .describe = "The blitter copies every pixel of an image, and no more.",
	 .needs = GCT_NEEDS(&gct_need_intel))
{
	struct gct_batch *batch = gct_test_batch(t, gct_copy_engine_class(t->gen));
	struct gct_copy copy = gct_test_copy(t);

	gct_batch_copy(batch, &copy.target, &copy.source);
	gct_test_submit_and_wait(t, batch);
	gct_test_check_copy(t, &copy);
}

GCT_TEST(spin_output,
	 .describe =
		 "A spin holds each engine until the CPU releases it, and then ends. Before gen8 "
		 "only the render engine spins.",
	 .needs = GCT_NEEDS(&gct_need_intel))
{
	for (unsigned int i = 0; i < t->dev->engine_count; i++) {
		const struct gct_engine *engine = &t->dev->engines[i];

		if (!t->gen->has_store_qword && engine->engine_class != GCT_ENGINE_RENDER)
			continue;
		gct_dynamic (t, "%s", engine->name) {
			struct gct_batch *batch = gct_test_batch_in(t, gct_test_context(t, engine));
			struct gct_loop *loop = gct_test_spin(t, batch, GCT_LOOP_PREEMPTIBLE);

			gct_assert_errno(t, gct_batch_wait(batch, SPIN_NS), -ETIME,
					 "the spin has ended before its release");
			gct_release(t, loop);
			gct_test_wait(t, batch);
		}
	}
}
