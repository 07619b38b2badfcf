/* The scenes and the exercises on each instruction set: what they leave behind, and count. */
#include "scene.h"

#define PS 0x7820
#define COMPUTE_WALKER 0x7208

#define REPEATS 7
#define PIXELS ((uint64_t)SCENE_COLUMNS * SCENE_ROWS)
#define TRIANGLES (SCENE_ROWS / 4)
#define THREADS ((uint64_t)SCENE_GROUPS * SCENE_GROUP_THREADS)

static const char *const from_haswell[] = { "hsw", "bdw", "skl", "icl", "tgl",
					    "mtl", "lnl", "ptl", NULL };
static const char *const *const platforms = from_haswell + 1;

static int set_up(void **state)
{
	*state = rig_new("tgl", NULL);
	return 0;
}

static int tear_down(void **state)
{
	rig_free(*state);
	return 0;
}

static void run_cleanly(struct scene *scene)
{
	scene_run(scene);
	assert_string_equal(scene->rig->complaints->str, "");
	assert_string_equal(scene->rig->notes->str, "");
}

static void draw(struct scene *scene, struct rig *rig, const char *platform, struct gct_scene work,
		 unsigned int columns, uint32_t colour)
{
	scene_build_work(scene, rig, platform, SCENE_DRAW, &work);
	run_cleanly(scene);
	for (unsigned int y = 0; y < SCENE_HEIGHT; y++)
		for (unsigned int x = 0; x < SCENE_WIDTH; x++)
			assert_int_equal(rig_memory(rig, SCENE_TARGET)[y * SCENE_WIDTH + x],
					 x - SCENE_X < columns && y - SCENE_Y < SCENE_ROWS ?
						 colour :
						 POISON);
}

static void pixels_meet_their_fates(void **state)
{
	static const struct {
		enum gct_pixel_fate fate;
		uint32_t colour;
		enum intel_event event;
	} rows[] = {
		{ GCT_PIXELS_BLENDED, 0xffd8ffff, INTEL_EVENT_SAMPLES_BLENDED },
		{ GCT_PIXELS_TEXTURED, SCENE_COLOUR, INTEL_EVENT_TEXELS },
		{ GCT_PIXELS_DISCARDED, POISON, INTEL_EVENT_PIXELS_KILLED },
		{ GCT_PIXELS_FAIL_EARLY_DEPTH, POISON, INTEL_EVENT_EARLY_DEPTH_FAILED },
		{ GCT_PIXELS_FAIL_LATE_DEPTH, POISON, INTEL_EVENT_LATE_DEPTH_FAILED },
		{ GCT_PIXELS_FAIL_ALPHA, POISON, INTEL_EVENT_ALPHA_FAILED },
	};
	struct scene scene;

	for (const char *const *name = from_haswell; *name; name++) {
		for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
			if (name < platforms && rows[i].fate < GCT_PIXELS_DISCARDED)
				continue;
			draw(&scene, *state, *name, (struct gct_scene){ .pixels = rows[i].fate },
			     SCENE_COLUMNS, rows[i].colour);
			for (size_t j = 0; j < G_N_ELEMENTS(rows); j++)
				assert_int_equal(scene.work.events[rows[j].event],
						 i == j ? PIXELS : 0);
		}
	}
}

static void triangles_meet_their_fates(void **state)
{
	static const struct {
		enum gct_geometry geometry;
		unsigned int columns;
		enum intel_event event;
	} rows[] = {
		{ GCT_TRIANGLES_DRAWN, SCENE_COLUMNS, INTEL_EVENT_POLYGONS },
		{ GCT_TRIANGLES_CULLED_EARLY, 0, INTEL_EVENT_CLIPPER_CULLED },
		{ GCT_TRIANGLES_CULLED_LATE, 0, INTEL_EVENT_SETUP_CULLED },
		{ GCT_TRIANGLES_CLIPPED, SCENE_COLUMNS / 2, INTEL_EVENT_CLIPPED_BY_DEPTH },
		{ GCT_TRIANGLES_STREAMED, 0, INTEL_EVENT_STREAMED_PRIMITIVES },
	};
	struct scene scene;

	for (const char *const *name = platforms; *name; name++) {
		for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
			draw(&scene, *state, *name,
			     (struct gct_scene){ .geometry = rows[i].geometry }, rows[i].columns,
			     SCENE_COLOUR);
			assert_int_equal(scene.work.events[rows[i].event], TRIANGLES);
			assert_int_equal(scene.work.events[INTEL_EVENT_SAMPLES_LIT],
					 rows[i].columns * SCENE_ROWS);
		}
	}
}

/* A wrong result in either stage would move the triangles or change their colour. */
static void a_draws_stages_do_their_exercises(void **state)
{
	struct scene scene;

	for (const char *const *name = platforms; *name; name++)
		for (enum gct_operation i = GCT_DO_FP32; i < GCT_DO_GLOBAL_READ; i++)
			draw(&scene, *state, *name,
			     (struct gct_scene){ .geometry = GCT_TRIANGLES_DRAWN,
						 .vertex_exercise = { i, REPEATS },
						 .pixel_exercise = { i, REPEATS } },
			     SCENE_COLUMNS, SCENE_COLOUR);
}

static struct gct_group_lines *build_exercise(struct scene *scene, struct rig *rig,
					      const char *platform, struct gct_exercise exercise)
{
	struct gct_group_lines *lines = (void *)rig_memory(rig, SCENE_TARGET);

	scene_build_work(scene, rig, platform, SCENE_DISPATCH,
			 &(struct gct_scene){ .pixel_exercise = exercise });
	for (unsigned int i = 0; i < SCENE_GROUPS * GCT_SIMD_WIDTH; i++)
		lines[i / GCT_SIMD_WIDTH].operand[i % GCT_SIMD_WIDTH] = GCT_OPERAND;
	return lines;
}

static uint64_t count_exercise(struct rig *rig, const char *platform, struct gct_exercise exercise,
			       enum intel_event event)
{
	struct scene scene;
	const struct gct_group_lines *lines = build_exercise(&scene, rig, platform, exercise);

	run_cleanly(&scene);
	for (unsigned int i = 0; i < SCENE_GROUPS * GCT_SIMD_WIDTH; i++) {
		assert_int_equal(lines[i / GCT_SIMD_WIDTH].result[i % GCT_SIMD_WIDTH],
				 gct_exercise_result(&exercise));
		assert_int_equal(lines[i / GCT_SIMD_WIDTH].operand[i % GCT_SIMD_WIDTH],
				 gct_exercise_operand(&exercise, SCENE_GROUP_THREADS));
	}
	assert_int_equal(lines[SCENE_GROUPS].result[0], POISON);
	return scene.work.events[event];
}

static void each_repeat_of_an_exercise_is_counted(void **state)
{
	static const struct {
		enum intel_event event;
		unsigned int step;
	} rows[GCT_OPERATIONS] = {
		[GCT_DO_FP32] = { INTEL_EVENT_FP32_SLOTS, 1 },
		[GCT_DO_FP16] = { INTEL_EVENT_FP16_SLOTS, 1 },
		[GCT_DO_INTEGER] = { INTEL_EVENT_INT32_SLOTS, 1 },
		[GCT_DO_FP32_AND_INTEGER] = { INTEL_EVENT_INSTRUCTIONS, 2 },
		[GCT_DO_MATH] = { INTEL_EVENT_MATH_SLOTS, 4 },
		[GCT_DO_SEND] = { INTEL_EVENT_SEND_PIPE, 1 },
		[GCT_DO_GLOBAL_READ] = { INTEL_EVENT_SHADER_BYTES_READ, 64 },
		[GCT_DO_GLOBAL_WRITE] = { INTEL_EVENT_SHADER_BYTES_WRITTEN, 64 },
		[GCT_DO_LOCAL_READ] = { INTEL_EVENT_SLM_BYTES_READ, 64 },
		[GCT_DO_LOCAL_WRITE] = { INTEL_EVENT_SLM_WRITES, 1 },
		[GCT_DO_ATOMIC] = { INTEL_EVENT_SHADER_ATOMICS, 1 },
		[GCT_DO_BARRIER] = { INTEL_EVENT_SHADER_BARRIERS, 1 },
	};

	for (const char *const *name = platforms; *name; name++)
		for (enum gct_operation i = GCT_DO_FP32; i < GCT_OPERATIONS; i++)
			assert_int_equal(count_exercise(*state, *name,
							(struct gct_exercise){ i, GCT_MAX_REPEATS },
							rows[i].event) -
						 count_exercise(*state, *name,
								(struct gct_exercise){ i, REPEATS },
								rows[i].event),
					 (GCT_MAX_REPEATS - REPEATS) * THREADS * rows[i].step);
}

static void faults_lose_a_quarter_of_their_events(void **state)
{
	static const struct {
		const char *fault;
		enum scene_kind kind;
		struct gct_scene work;
		enum intel_event event;
	} rows[] = {
		{ "pixel-fates-lost",
		  SCENE_DRAW,
		  { .pixels = GCT_PIXELS_BLENDED },
		  INTEL_EVENT_SAMPLES_BLENDED },
		{ "triangle-fates-lost",
		  SCENE_DRAW,
		  { .geometry = GCT_TRIANGLES_DRAWN },
		  INTEL_EVENT_POLYGONS },
		{ "shader-messages-lost",
		  SCENE_DISPATCH,
		  { .pixel_exercise = { GCT_DO_BARRIER, 2 } },
		  INTEL_EVENT_SHADER_BARRIERS },
		{ "instructions-lost",
		  SCENE_DISPATCH,
		  { .pixel_exercise = { GCT_DO_FP32, 2 } },
		  INTEL_EVENT_FP32_SLOTS },
	};
	struct scene healthy, faulty;

	for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
		struct rig *rig = rig_new("lnl", rows[i].fault);

		scene_build_work(&healthy, *state, "lnl", rows[i].kind, &rows[i].work);
		run_cleanly(&healthy);
		scene_build_work(&faulty, rig, "lnl", rows[i].kind, &rows[i].work);
		run_cleanly(&faulty);
		rig_free(rig);

		const uint64_t events = healthy.work.events[rows[i].event];

		assert_between(events, 4, UINT32_MAX);
		assert_int_equal(faulty.work.events[rows[i].event], events - events / 4);
	}
}

static uint64_t count_vertex_threads(struct rig *rig, const char *platform)
{
	struct scene scene;

	scene_build_work(&scene, rig, platform, SCENE_DRAW,
			 &(struct gct_scene){ .geometry = GCT_TRIANGLES_DRAWN });
	run_cleanly(&scene);
	return scene.work.events[INTEL_EVENT_THREADS + INTEL_STAGE_VS];
}

static void a_fault_loses_the_vertex_threads(void **state)
{
	struct rig *faulty = rig_new("tgl", "vertex-threads-lost");

	assert_between(count_vertex_threads(*state, "tgl"), 1, 3 * TRIANGLES);
	assert_int_equal(count_vertex_threads(faulty, "tgl"), 0);
	rig_free(faulty);
}

static void a_group_has_only_what_its_descriptor_asks_for(void **state)
{
	enum {
		RESOURCES_DWORD = 24
	};
	struct scene scene;

	build_exercise(&scene, *state, "lnl", (struct gct_exercise){ GCT_DO_LOCAL_READ, 1 });
	scene_packet(&scene, COMPUTE_WALKER)[RESOURCES_DWORD] = SCENE_GROUP_THREADS;
	scene_run(&scene);
	rig_expect_complaint(*state, "no shared local memory");

	build_exercise(&scene, *state, "lnl", (struct gct_exercise){ GCT_DO_BARRIER, 1 });
	scene_packet(&scene, COMPUTE_WALKER)[RESOURCES_DWORD] = SCENE_GROUP_THREADS;
	scene_run(&scene);
	rig_expect_complaint(*state, "a group with no barrier");
}

static void a_reply_must_be_waited_for(void **state)
{
	enum {
		WAIT_FOR_TEXELS = 3, /* After the move, a wait for it and the send. */
		SCOREBOARD = 0x3ff << 8
	};
	struct scene scene;

	for (const char *const *name = platforms + 3; *name; name++) {
		scene_build_work(&scene, *state, *name, SCENE_DRAW,
				 &(struct gct_scene){ .pixels = GCT_PIXELS_TEXTURED });
		rig_memory(*state, SCENE_STATE + (scene_packet(&scene, PS)[1] &
						  ~0x3fU))[4 * WAIT_FOR_TEXELS] &= ~SCOREBOARD;
		scene_run(&scene);
		rig_expect_complaint(*state, "without waiting for its token");
	}
}

#define INLINE_BYTE 0x5c

/* Each group stores two pixels, of byte 3 of the inline data. As iga64 assembles it for Xe2. */
static const uint32_t block_kernel[][4] = {
	{ 0x800c0061, 0x70054220, 0x00000000, 0x00000000 }, /* mov (8) r112:ud 0 */
	{ 0x800c0061, 0x71050000, 0x0080010c, 0x00000000 }, /* mov (8) r113:ub r1.3:ub */
	{ 0x80000069, 0x70558220, 0x02000014, 0x00000003 }, /* shl (1) r112.5:ud r0.1:ud 3 */
	{ 0x80000061, 0x70650220, 0x00000064, 0x00000000 }, /* mov (1) r112.6:ud r0.6:ud */
	{ 0x80000061, 0x70754550, 0x00000000, 0x00070007 }, /* mov (1) r112.14:w 7 */
	{ 0x80032331, 0x00000000, 0xd00e708c, 0x0400710c }, /* store_block2d.tgm r112 r113 */
	{ 0x80000001, 0x00010000, 0x20000000, 0x00000000 }, /* sync.allrd */
	{ 0x800c0061, 0x70050220, 0x00460005, 0x00000000 }, /* mov (8) r112:ud r0:ud */
	{ 0x80032431, 0x00000004, 0x3000700c, 0x00000000 }, /* send.gtwy r112 {EOT} */
};

/* Groups 1 to 3 of rows 2 to 5, on an image of 7 x 5 pixels. Return: the kernel. */
static uint32_t *build_block_stores(struct scene *scene, struct rig *rig)
{
	enum {
		MODES = 4,
		EMIT_INLINE = 1 << 25,
		DIMENSIONS = 7,
		STARTS = 10,
		KERNEL = 19,
		BINDING_TABLE = 23,
		INLINE_DATA = 32,
		RGBA8_IMAGE = 1 << 29 | 199 << 18,
		RGBA_SELECTS = 04567 << 16
	};

	build_exercise(scene, rig, "lnl", (struct gct_exercise){ GCT_DO_FP32, 1 });

	uint32_t *walker = scene_packet(scene, COMPUTE_WALKER);
	uint32_t *surface = rig_memory(
		rig,
		SCENE_STATE + *rig_memory(rig, SCENE_STATE + (walker[BINDING_TABLE] & ~0x1fU)));

	walker[MODES] |= EMIT_INLINE;
	walker[INLINE_DATA] = INLINE_BYTE << 24;
	memcpy(&walker[DIMENSIONS], (uint32_t[]){ 4, 6 }, 2 * sizeof(uint32_t));
	memcpy(&walker[STARTS], (uint32_t[]){ 1, 2 }, 2 * sizeof(uint32_t));
	surface[0] = RGBA8_IMAGE;
	surface[2] = (5 - 1) << 16 | (7 - 1);
	surface[3] = SCENE_WIDTH * sizeof(uint32_t) - 1;
	surface[7] = RGBA_SELECTS;
	memset(rig_memory(rig, SCENE_TARGET), 0, SCENE_BYTES);
	return memcpy(rig_memory(rig, SCENE_STATE + walker[KERNEL]), block_kernel,
		      sizeof(block_kernel));
}

static void groups_store_their_blocks_within_the_image(void **state)
{
	enum {
		WAIT_FUNCTION = 6 * 4 + 2
	};
	struct scene scene;

	build_block_stores(&scene, *state);
	run_cleanly(&scene);
	assert_int_equal(scene.work.events[INTEL_EVENT_GROUPS], 3 * 4);
	for (unsigned int y = 0; y < SCENE_HEIGHT; y++)
		for (unsigned int x = 0; x < SCENE_WIDTH; x++)
			assert_int_equal(
				rig_memory(*state, SCENE_TARGET)[y * SCENE_WIDTH + x],
				x >= 2 && x < 7 && y >= 2 && y < 5 ? INLINE_BYTE * 0x01010101 : 0);

	build_block_stores(&scene, *state)[WAIT_FUNCTION] = 0;
	scene_run(&scene);
	rig_expect_complaint(*state, "without waiting for its send");
}

/* Under the sanitizers this finds any index that is taken on trust. */
static void damaged_shaders_never_keep_the_eus_more_than_busy(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	struct scene scene;

	for (unsigned int i = 0; i < 700; i++) {
		const bool draws = i % 2;
		const struct gct_exercise exercise = {
			i / 2 % (draws ? GCT_DO_GLOBAL_READ : GCT_OPERATIONS), 2
		};
		const uint64_t *events = scene.work.events;

		scene_build_work(&scene, *state, platforms[g_rand_int(random) % 7],
				 draws ? SCENE_DRAW : SCENE_DISPATCH,
				 &(struct gct_scene){ .geometry = 1 + i % 5,
						      .vertex_exercise = exercise,
						      .pixel_exercise = exercise });
		for (unsigned int flips = 0; flips < 3; flips++)
			rig_memory(*state, SCENE_STATE)[g_rand_int(random) % 400] ^=
				1U << g_rand_int(random) % 32;
		scene_run(&scene);
		assert_true(events[INTEL_EVENT_EU_ACTIVE] + events[INTEL_EVENT_EU_STALLED] <=
			    scene.work.clocks * scene.packet.eu_count);
	}
	rig_expect_complaint(*state, "");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(pixels_meet_their_fates),
		TEST(triangles_meet_their_fates),
		TEST(a_draws_stages_do_their_exercises),
		TEST(each_repeat_of_an_exercise_is_counted),
		TEST(faults_lose_a_quarter_of_their_events),
		TEST(a_fault_loses_the_vertex_threads),
		TEST(a_group_has_only_what_its_descriptor_asks_for),
		TEST(a_reply_must_be_waited_for),
		TEST(groups_store_their_blocks_within_the_image),
		TEST(damaged_shaders_never_keep_the_eus_more_than_busy),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
