#include "raw.h"

#define A(index) (GCT_SLOT_A + (index))

static const struct raw_counter ironlake[] = {
	{ A(20), QUADS, "subspans sent to the render cache" },
	{ A(21), UNUSED_STAGE, "texture bytes read" },
	{ A(22), UNUSED_STAGE, "texels delivered" },
	{ 0 },
};

static const struct raw_counter sandybridge[] = {
	{ A(5), UNUSED_STAGE, "VS threads" },
	{ A(10), UNUSED_STAGE, "GS threads" },
	{ A(15), PIXEL_THREADS, "PS threads" },
	{ A(21), UNUSED_STAGE, "pixels killed" },
	{ A(22), UNUSED_STAGE, "alpha test failures" },
	{ A(23), UNUSED_STAGE, "stencil test failures" },
	{ A(24), UNUSED_STAGE, "depth test failures" },
	{ A(25), SAMPLES, "samples written" },
	{ 0 },
};

static const struct raw_counter gen7[] = {
	{ A(5), VERTEX_THREADS, "VS threads" },
	{ A(10), UNUSED_STAGE, "HS threads" },
	{ A(15), UNUSED_STAGE, "DS threads" },
	{ A(20), COMPUTE_THREADS, "CS threads" },
	{ A(25), UNUSED_STAGE, "GS threads" },
	{ A(30), PIXEL_THREADS, "PS threads" },
	{ A(33), UNUSED_STAGE, "HiZ test failures" },
	{ A(35), UNUSED_STAGE, "early depth test failures" },
	{ A(36), UNUSED_STAGE, "pixels killed" },
	{ A(37), UNUSED_STAGE, "alpha test failures" },
	{ A(38), UNUSED_STAGE, "stencil test failures" },
	{ A(39), UNUSED_STAGE, "depth test failures" },
	{ A(40), SAMPLES, "samples written" },
	{ 0 },
};

static const struct raw_counter gen8[] = {
	{ A(1), VERTEX_THREADS, "VS threads" },
	{ A(2), UNUSED_STAGE, "HS threads" },
	{ A(3), UNUSED_STAGE, "DS threads" },
	{ A(4), COMPUTE_THREADS, "CS threads" },
	{ A(5), UNUSED_STAGE, "GS threads" },
	{ A(6), PIXEL_THREADS, "PS threads" },
	{ A(21), PIXELS_OR_QUADS, "pixels rasterized" },
	{ A(22), UNUSED_STAGE, "HiZ test failures" },
	{ A(23), UNUSED_STAGE, "early depth test failures" },
	{ A(24), UNUSED_STAGE, "pixels killed" },
	{ A(25), UNUSED_STAGE, "late test failures" },
	{ A(26), SAMPLES_OR_QUADS, "samples written" },
	{ A(27), UNUSED_STAGE, "samples blended" },
	{ A(28), UNUSED_STAGE, "texels sampled" },
	{ A(34), UNUSED_STAGE, "shader atomics" },
	{ A(35), UNUSED_STAGE, "shader barriers" },
	{ 0 },
};

/* Programmable counters, with the meanings that GctBasic gives them. */
static const struct raw_counter xe2[] = {
	{ GCT_SLOT_PEC + 0, THREAD_GROUPS, "thread groups" },
	{ GCT_SLOT_PEC + 33, VERTICES, "vertices" },
	{ GCT_SLOT_PEC + 34, SAMPLES, "samples rasterized" },
	{ 0 },
};

const struct raw_counter *raw_counters(struct gct_test *t)
{
	switch (t->gen->counter_map) {
	case GCT_COUNTER_MAP_GEN5:
		return ironlake;
	case GCT_COUNTER_MAP_GEN6:
		return sandybridge;
	case GCT_COUNTER_MAP_GEN7:
		return gen7;
	case GCT_COUNTER_MAP_GEN8:
		return gen8;
	case GCT_COUNTER_MAP_XE2:
		return xe2;
	case GCT_COUNTER_MAP_UNKNOWN:
		break;
	}
	gct_skip(t, "no counter of %s has a known meaning: %s", t->gen->name,
		 t->gen->why_no_counter_map);
}

GCT_DEFINE_NEED(need_raw_counters, "counters with a fixed meaning", &gct_need_intel)
{
	raw_counters(t);
}

uint64_t fewest_pixel_threads(uint64_t pixels)
{
	return pixels / GCT_SIMD_WIDTH;
}

uint64_t most_pixel_threads(uint64_t pixels)
{
	return pixels / PIXELS_PER_QUAD;
}

uint64_t raw_count(struct gct_test *t, const struct gct_accumulator *deltas, enum meaning meaning)
{
	for (const struct raw_counter *counter = raw_counters(t); counter->name; counter++)
		if (counter->meaning == meaning)
			return deltas->slots[counter->slot];
	return 0;
}

static void expect_raw_count(struct gct_test *t, const struct raw_counter *counter, uint64_t count,
			     const struct gct_job *job)
{
	const uint64_t pixels = gct_job_pixels(job), quads = pixels / PIXELS_PER_QUAD;
	const bool unit_is_open =
		counter->meaning == SAMPLES_OR_QUADS || counter->meaning == PIXELS_OR_QUADS;
	uint64_t least = 0, most = 0;

	switch (counter->meaning) {
	case UNUSED_STAGE:
	case VERTEX_THREADS: /* A job's rectangle has no vertex shader. */
		break;
	case SAMPLES:
		least = most = pixels;
		break;
	case SAMPLES_OR_QUADS:
	case PIXELS_OR_QUADS:
		least = most = count > (pixels + quads) / 2 ? pixels : quads; /* The nearer one. */
		break;
	case QUADS:
		least = most = quads;
		break;
	case PIXEL_THREADS:
		least = fewest_pixel_threads(pixels);
		most = most_pixel_threads(pixels);
		break;
	case VERTICES:
		least = most = pixels ? RECTANGLE_VERTICES : 0;
		break;
	case THREAD_GROUPS:
		least = most = job->dispatch.groups;
		break;
	case COMPUTE_THREADS:
		least = most = gct_job_compute_threads(job);
		break;
	}

	bool right = gct_expect_range(
		t, count, least, most,
		"%s (%s) miscounts %" PRIu64 " pixels and %" PRIu64 " compute threads%s",
		gct_slot_name(counter->slot), counter->name, pixels, gct_job_compute_threads(job),
		unit_is_open ? "; it may count pixels or quads" : "");

	if (right && count && unit_is_open) {
		g_autofree char *question =
			g_strconcat(gct_slot_name(counter->slot), "-unit", NULL);

		gct_observe(t, question, "%s", count == pixels ? "pixels" : "quads");
	}
}

void expect_raw_counts(struct gct_test *t, const struct gct_accumulator *deltas,
		       const struct gct_job *job)
{
	for (const struct raw_counter *counter = raw_counters(t); counter->name; counter++)
		expect_raw_count(t, counter, deltas->slots[counter->slot], job);
}
