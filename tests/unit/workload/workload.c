/* What the workloads refuse, and how they sit in a batch. Their contents are checked elsewhere. */
#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "batch/commands.h"
#include "intel/packets/decode.h"
#include "workload/scene.h"

#define SIDE 64
#define URB_FENCE 0x6000
#define CACHE_LINE_DWORDS 16

struct bench {
	struct gct_device *dev;
	struct gct_context *context;
	struct gct_batch *batch;
	struct gct_image image;
};

static struct bench open_bench(const char *platform, enum gct_engine_class engine_class)
{
	struct bench bench = {
		.dev = gct_device_offline(gct_platform_by_name(platform)),
		.image = { NULL, SIDE, SIDE },
	};
	const struct gct_engine *engine = gct_device_engine(bench.dev, engine_class);

	assert_int_equal(gct_context_create(bench.dev, engine, &bench.context), 0);
	assert_int_equal(gct_batch_create(bench.context, GCT_BATCH_DWORDS, &bench.batch), 0);
	assert_int_equal(
		gct_bo_create(bench.dev, (size_t)SIDE * SIDE * GCT_PIXEL_BYTES, &bench.image.bo),
		0);
	return bench;
}

/* Return: the batch's error. */
static int close_bench(struct bench *bench)
{
	int error = bench->batch->error;

	assert_int_equal(bench->batch->depth, 0);
	gct_batch_destroy(bench->batch);
	gct_bo_unref(bench->image.bo);
	gct_context_destroy(bench->context);
	gct_device_close(bench->dev);
	return error;
}

static int try_draw(const char *platform, enum gct_engine_class engine_class,
		    struct gct_rectangle rectangle)
{
	struct bench bench = open_bench(platform, engine_class);

	gct_batch_draw(bench.batch, &bench.image, &rectangle);
	return close_bench(&bench);
}

static int try_dispatch(const char *platform, struct gct_dispatch dispatch)
{
	struct bench bench = open_bench(platform, GCT_ENGINE_RENDER);

	gct_batch_dispatch(bench.batch, bench.image.bo, &dispatch);
	return close_bench(&bench);
}

static int try_copy(const char *platform, enum gct_engine_class engine_class, unsigned int width,
		    unsigned int height)
{
	struct bench bench = open_bench(platform, engine_class);
	struct gct_image source = { bench.image.bo, width, height };

	gct_batch_copy(bench.batch, &bench.image, &source);
	return close_bench(&bench);
}

static const struct gct_rectangle whole = { 0, 0, SIDE, SIDE };

static void rectangles_lie_on_the_grid_and_in_the_image(G_GNUC_UNUSED void **state)
{
	static const struct gct_rectangle refused[] = {
		{ 0, 0, 0, 8 },	   { 0, 0, 8, 0 },    { 4, 0, 8, 8 },	{ 0, 0, 8, 12 },
		{ 8, 0, SIDE, 8 }, { 0, SIDE, 8, 8 }, { 8, 0, -8u, 8 },
	};

	assert_int_equal(try_draw("skl", GCT_ENGINE_RENDER, whole), 0);
	for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
		assert_int_equal(try_draw("skl", GCT_ENGINE_RENDER, refused[i]), -EINVAL);
}

static void dispatches_fit_their_limits_and_their_output(G_GNUC_UNUSED void **state)
{
	const unsigned int room =
		(size_t)SIDE * SIDE * GCT_PIXEL_BYTES / sizeof(struct gct_group_record);
	const struct gct_dispatch refused[] = {
		{ 0, 1 },
		{ 1, 0 },
		{ 1, GCT_MAX_GROUP_THREADS + 1 },
		{ room + 1, 1 },
	};

	assert_int_equal(try_dispatch("hsw", (struct gct_dispatch){ room, GCT_MAX_GROUP_THREADS }),
			 0);
	for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
		assert_int_equal(try_dispatch("hsw", refused[i]), -EINVAL);
}

static void copies_are_between_images_of_one_size(G_GNUC_UNUSED void **state)
{
	assert_int_equal(try_copy("lnl", GCT_ENGINE_COPY, SIDE, SIDE), 0);
	assert_int_equal(try_copy("lnl", GCT_ENGINE_COPY, SIDE / 2, SIDE), -EINVAL);
	assert_int_equal(try_copy("lnl", GCT_ENGINE_COPY, SIDE, SIDE / 2), -EINVAL);
}

static void work_that_an_engine_cannot_do_is_refused(G_GNUC_UNUSED void **state)
{
	assert_int_equal(try_draw("lnl", GCT_ENGINE_COMPUTE, whole), -EOPNOTSUPP);
	assert_int_equal(try_draw("skl", GCT_ENGINE_COPY, whole), -EOPNOTSUPP);
	assert_int_equal(try_dispatch("snb", (struct gct_dispatch){ 1, 1 }), -EOPNOTSUPP);
	assert_int_equal(try_copy("snb", GCT_ENGINE_RENDER, SIDE, SIDE), -EOPNOTSUPP);
	assert_int_equal(try_copy("ilk", GCT_ENGINE_RENDER, SIDE, SIDE), 0);
}

static int try_scene(const char *platform, struct gct_scene scene)
{
	struct bench bench = open_bench(platform, GCT_ENGINE_RENDER);

	scene.rectangle = whole;
	gct_batch_scene(bench.batch, &bench.image, &scene);
	return close_bench(&bench);
}

static void scenes_that_cannot_be_drawn_are_refused(G_GNUC_UNUSED void **state)
{
	const struct gct_exercise longest = { GCT_DO_FP32_AND_INTEGER, GCT_MAX_REPEATS };
	const struct gct_scene both = { .geometry = GCT_TRIANGLES_DRAWN,
					.vertex_exercise = longest,
					.pixel_exercise = longest };
	const struct gct_scene discarded = { .pixels = GCT_PIXELS_DISCARDED };
	const struct gct_scene refused[] = {
		{ .geometry = GCT_GEOMETRIES },
		{ .pixels = GCT_PIXEL_FATES },
		{ .geometry = GCT_TRIANGLES_STREAMED },
		{ .vertex_exercise = longest },
		{ .pixel_exercise = longest, .pixels = GCT_PIXELS_TEXTURED },
		{ .pixel_exercise = { GCT_DO_BARRIER, 1 } },
		{ .pixel_exercise = { GCT_DO_FP32, 0 } },
		{ .pixel_exercise = { GCT_DO_FP32, GCT_MAX_REPEATS + 1 } },
	};

	assert_int_equal(try_scene("tgl", both), 0);
	assert_int_equal(try_scene("hsw", both), -EOPNOTSUPP);
	assert_int_equal(try_scene("hsw", discarded), 0);
	assert_int_equal(try_scene("ivb", discarded), -EOPNOTSUPP);
	for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
		assert_int_equal(try_scene("tgl", refused[i]), -EINVAL);
}

static void urb_fence_never_crosses_a_cache_line(G_GNUC_UNUSED void **state)
{
	for (unsigned int padding = 0; padding < CACHE_LINE_DWORDS; padding++) {
		struct bench bench = open_bench("ilk", GCT_ENGINE_RENDER);
		const uint32_t *dwords = bench.batch->dwords;
		unsigned int at = 0;

		gct_batch_noops(bench.batch, padding);
		gct_batch_draw(bench.batch, &bench.image, &whole);
		while (dwords[at] >> 16 != URB_FENCE) {
			at += gct_packet_dwords(bench.dev->gen, dwords[at]);
			assert_true(at < bench.batch->used);
		}
		assert_true(at % CACHE_LINE_DWORDS +
				    gct_packet_dwords(bench.dev->gen, dwords[at]) <=
			    CACHE_LINE_DWORDS);
		assert_int_equal(close_bench(&bench), 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rectangles_lie_on_the_grid_and_in_the_image),
		cmocka_unit_test(dispatches_fit_their_limits_and_their_output),
		cmocka_unit_test(copies_are_between_images_of_one_size),
		cmocka_unit_test(work_that_an_engine_cannot_do_is_refused),
		cmocka_unit_test(scenes_that_cannot_be_drawn_are_refused),
		cmocka_unit_test(urb_fence_never_crosses_a_cache_line),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
