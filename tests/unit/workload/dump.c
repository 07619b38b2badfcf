/* Prints each workload of each platform as a line of JSON, for checks against Mesa's files. */
#include <stdio.h>
#include <string.h>

#include "intel/workload/placed.h"
#include "workload/scene.h"
#include "workload/statistics.h"

#define FIRST_ADDRESS 0x01000000

/* The checks know these figures too. */
#define IMAGE_WIDTH 96
#define IMAGE_HEIGHT 80
static const struct gct_rectangle rectangle = { 8, 16, 56, 40, 0xff336699 };
static const struct gct_dispatch dispatch = { 300, 5, 0x600dc0de };
static const struct gct_dispatch few_groups = { 30, 5 };
#define REPEATS 3

struct buffers {
	struct gct_image target, source;
	struct gct_scene scene; /* A dispatch takes its pixel exercise. */
};

static void build_draw(struct gct_batch *batch, const struct buffers *buffers)
{
	gct_batch_draw(batch, &buffers->target, &rectangle);
}

static void build_dispatch(struct gct_batch *batch, const struct buffers *buffers)
{
	gct_batch_dispatch(batch, buffers->target.bo, &dispatch);
}

static void build_exercise(struct gct_batch *batch, const struct buffers *buffers)
{
	gct_batch_exercise(batch, buffers->target.bo, &few_groups, &buffers->scene.pixel_exercise);
}

static void build_uncached(struct gct_batch *batch, const struct buffers *buffers)
{
	gct_batch_placed_exercise(batch, buffers->target.bo, &few_groups,
				  &(const struct gct_exercise){ GCT_DO_GLOBAL_READ, REPEATS },
				  &(struct gct_kernel_place){ .loads_uncached = true });
}

static void build_scene(struct gct_batch *batch, const struct buffers *buffers)
{
	gct_batch_scene(batch, &buffers->target, &buffers->scene);
}

static void build_copy(struct gct_batch *batch, const struct buffers *buffers)
{
	gct_batch_copy(batch, &buffers->target, &buffers->source);
}

static void build_statistics(struct gct_batch *batch, const struct buffers *buffers)
{
	gct_batch_statistics(batch, buffers->target.bo, 0);
}

static void must(int error)
{
	if (error)
		g_error("%s", g_strerror(-error));
}

static struct gct_bo *buffer_at(const struct gct_batch *batch, unsigned int index)
{
	return g_array_index(batch->buffers, struct gct_bo_use, index).bo;
}

/* What the kernel does where it chooses the addresses. */
static void relocate(const struct gct_batch *batch)
{
	for (unsigned int i = 0; i < batch->buffers->len; i++)
		buffer_at(batch, i)->address = (uint64_t)(i + 1) * FIRST_ADDRESS;
	for (unsigned int i = 0; i < batch->relocations->len; i++) {
		const struct gct_relocation *relocation =
			&g_array_index(batch->relocations, struct gct_relocation, i);
		uint32_t address = relocation->target->address + relocation->delta;

		memcpy((char *)relocation->holder->map + relocation->offset, &address,
		       sizeof(address));
	}
}

static void print_bytes(const uint8_t *bytes, size_t count)
{
	g_autofree char *text = g_base64_encode(bytes, count);

	printf("\"%s\"", text);
}

/* Whole pages, with some of the zeros that follow the last other byte. */
static size_t bytes_in_use(const struct gct_bo *bo)
{
	size_t bytes = bo->size;

	while (bytes && !((const char *)bo->map)[bytes - 1])
		bytes--;
	return MIN(GCT_ALIGN(bytes + GCT_PAGE_SIZE / 4, GCT_PAGE_SIZE), bo->size);
}

static void print_workload(const char *name, const struct gct_batch *batch,
			   const struct buffers *buffers)
{
	printf("{\"platform\": \"%s\", \"verx10\": %u, \"workload\": \"%s\", \"batch\": ",
	       batch->dev->facts.platform->name, batch->gen->verx10, name);
	print_bytes(batch->bo->map, batch->used * sizeof(uint32_t));
	printf(", \"target\": %" G_GUINT64_FORMAT ", \"source\": %" G_GUINT64_FORMAT
	       ", \"memory\": {",
	       buffers->target.bo->address, buffers->source.bo->address);
	for (unsigned int i = 1; i < batch->buffers->len; i++) {
		printf("%s\"%" G_GUINT64_FORMAT "\": ", i > 1 ? ", " : "",
		       buffer_at(batch, i)->address);
		print_bytes(buffer_at(batch, i)->map, bytes_in_use(buffer_at(batch, i)));
	}
	printf("}}\n");
}

static void dump_with(const struct gct_platform *platform, const char *name,
		      enum gct_engine_class engine_class, struct gct_scene scene,
		      void (*build)(struct gct_batch *batch, const struct buffers *buffers))
{
	const size_t image_bytes = (size_t)IMAGE_WIDTH * IMAGE_HEIGHT * GCT_PIXEL_BYTES;
	GCT_AUTO(gct_device) *dev = gct_device_offline(platform);
	GCT_AUTO(gct_context) *context = NULL;
	GCT_AUTO(gct_batch) *batch = NULL;
	GCT_AUTO(gct_bo) *target = NULL;
	GCT_AUTO(gct_bo) *source = NULL;

	must(gct_context_create(dev, gct_device_engine(dev, engine_class), &context));
	must(gct_batch_create(context, GCT_BATCH_DWORDS, &batch));
	must(gct_bo_create(dev, image_bytes, &target));
	must(gct_bo_create(dev, image_bytes, &source));

	scene.rectangle = rectangle;
	scene.stream = source;

	const struct buffers buffers = {
		{ target, IMAGE_WIDTH, IMAGE_HEIGHT },
		{ source, IMAGE_WIDTH, IMAGE_HEIGHT },
		scene,
	};

	build(batch, &buffers);
	must(batch->error);
	if (!dev->gen->pinned_addresses)
		relocate(batch);
	print_workload(name, batch, &buffers);
}

static void dump(const struct gct_platform *platform, const char *name,
		 enum gct_engine_class engine_class,
		 void (*build)(struct gct_batch *batch, const struct buffers *buffers))
{
	dump_with(platform, name, engine_class, (struct gct_scene){ 0 }, build);
}

/* Each is named by its kind, and the number of its operation, geometry or fate. */
static void dump_variant(const struct gct_platform *platform, const char *kind, unsigned int number,
			 struct gct_scene scene)
{
	g_autofree char *name = g_strdup_printf("%s-%u", kind, number);

	dump_with(platform, name, GCT_ENGINE_RENDER, scene,
		  g_str_equal(kind, "compute") ? build_exercise : build_scene);
}

static void dump_variants(const struct gct_platform *platform)
{
	const bool exercises = gct_can_exercise(platform->gen);

	for (enum gct_pixel_fate i = exercises ? GCT_PIXELS_BLENDED : GCT_PIXELS_DISCARDED;
	     i < GCT_PIXEL_FATES; i++)
		dump_variant(platform, "pixels", i, (struct gct_scene){ .pixels = i });
	for (enum gct_geometry i = GCT_TRIANGLES_DRAWN; i < GCT_GEOMETRIES; i++)
		dump_variant(platform, "geometry", i, (struct gct_scene){ .geometry = i });
	if (!exercises)
		return;
	for (enum gct_operation i = GCT_DO_FP32; i < GCT_OPERATIONS; i++) {
		const struct gct_exercise exercise = { i, REPEATS };

		dump_variant(platform, "compute", i,
			     (struct gct_scene){ .pixel_exercise = exercise });
		if (i >= GCT_DO_GLOBAL_READ)
			continue;
		dump_variant(platform, "stages", i,
			     (struct gct_scene){ .geometry = GCT_TRIANGLES_DRAWN,
						 .vertex_exercise = exercise,
						 .pixel_exercise = exercise });
	}
	dump(platform, "uncached", GCT_ENGINE_RENDER, build_uncached);
}

int main(void)
{
	static const char *const with_variants[] = { "hsw", "bdw", "skl", "icl", "tgl",
						     "mtl", "lnl", "ptl", NULL };
	size_t count;
	const struct gct_platform *platforms = gct_platforms(&count);

	for (const struct gct_platform *platform = platforms; platform < platforms + count;
	     platform++) {
		const struct gct_gen *gen = platform->gen;

		if (platform != gct_platform_by_name(platform->name))
			continue;
		if (gct_can_draw(gen))
			dump(platform, "draw", GCT_ENGINE_RENDER, build_draw);
		if (gct_can_dispatch(gen))
			dump(platform, "dispatch", GCT_ENGINE_RENDER, build_dispatch);
		if (gct_has_statistic(gen, GCT_STAT_VERTICES))
			dump(platform, "statistics", GCT_ENGINE_RENDER, build_statistics);
		if (gct_can_dispatch(gen) && gen->layout >= GCT_LAYOUT_GEN125)
			dump(platform, "async-dispatch", GCT_ENGINE_COMPUTE, build_dispatch);
		if (g_strv_contains(with_variants, platform->name))
			dump_variants(platform);
		dump(platform, "copy", gct_copy_engine_class(gen), build_copy);
	}
	return 0;
}
