/* The depth test and the alpha test, from Haswell on. */
#include "intel/render/draw.h"

#define SURFTYPE_2D 1
#define SURFTYPE_NULL 7
#define D32_FLOAT 1
#define TILE_4 3
#define TILE_ROWS 32
#define TILE_ROW_BYTES 128
#define TILE_DWORDS 1024

/* clang-format off */
static const struct render_field depth_test = RENDER_FIELD("Depth Test Enable",
	{ 75, DEPTH_STENCIL_STATE, 2, 31, 31 }, { 80, WM_DEPTH_STENCIL, 1, 1, 1 });
static const struct render_field depth_function = RENDER_FIELD("Depth Test Function",
	{ 75, DEPTH_STENCIL_STATE, 2, 29, 27 }, { 80, WM_DEPTH_STENCIL, 1, 7, 5 });
static const struct render_field depth_type = RENDER_FIELD("Surface Type",
	{ 75, DEPTH_BUFFER, 1, 31, 29 });
static const struct render_field depth_pitch = RENDER_FIELD("Surface Pitch",
	{ 75, DEPTH_BUFFER, 1, 17, 0 });
static const struct render_field depth_height = RENDER_FIELD("Height",
	{ 75, DEPTH_BUFFER, 3, 31, 18 }, { 80, DEPTH_BUFFER, 4, 31, 18 },
	{ 120, DEPTH_BUFFER, 4, 30, 17 });

static const struct render_limit depth_limits[] = {
	{ SURFTYPE_2D, RENDER_FIELD("Surface Type", { 75, DEPTH_BUFFER, 1, 31, 29 }) },
	{ D32_FLOAT, RENDER_FIELD("Surface Format",
		{ 75, DEPTH_BUFFER, 1, 20, 18 }, { 120, DEPTH_BUFFER, 1, 26, 24 }) },
	{ TILE_4, RENDER_FIELD("Tiled Mode", { 125, DEPTH_BUFFER, 6, 31, 30 }) },
	{ 0, RENDER_FIELD("Hierarchical Depth Buffer Enable", { 75, DEPTH_BUFFER, 1, 22, 22 }) },
	{ 0, RENDER_FIELD("Depth Buffer Write Enable",
		{ 75, DEPTH_STENCIL_STATE, 2, 26, 26 }, { 80, WM_DEPTH_STENCIL, 1, 0, 0 }) },
};

static const struct render_field alpha_test = RENDER_FIELD("Alpha Test Enable",
	{ 75, BLEND_STATE, 1, 16, 16 }, { 80, BLEND_STATE, 0, 27, 27 });
static const struct render_field alpha_test_copy = RENDER_FIELD("Alpha Test Enable",
	{ 80, PS_BLEND, 1, 8, 8 });
static const struct render_field alpha_function = RENDER_FIELD("Alpha Test Function",
	{ 75, BLEND_STATE, 1, 15, 13 }, { 80, BLEND_STATE, 0, 26, 24 });
static const struct render_field alpha_is_float = RENDER_FIELD("Alpha Test Format",
	{ 75, COLOR_CALC_STATE, 0, 0, 0 });
static const struct render_field alpha_reference = RENDER_FIELD("Alpha Reference Value",
	{ 75, COLOR_CALC_STATE, 1, 31, 0 });
/* clang-format on */

/* One less than a function's code has a bit each for less, equal and greater. */
static bool compare(uint32_t function, float value, float reference)
{
	return (function - 1) & (value < reference ? 1 : value == reference ? 2 : 4);
}

/* With one depth throughout, the order of the tiles does not matter. */
static bool read_only_depth(struct render_job *job, float *depth)
{
	const uint64_t base = render_address(job, &render_dwords(job, DEPTH_BUFFER)[2]);
	const uint64_t pitch = render_get(job, &depth_pitch) + 1;
	const uint64_t bytes = pitch * TILE_ROWS * (render_get(job, &depth_height) / TILE_ROWS + 1);
	float tile[TILE_DWORDS];

	if (pitch % TILE_ROW_BYTES || base % sizeof(tile))
		return render_malformed(job, "the depth buffer is not made of whole tiles");
	for (uint64_t offset = 0; offset < bytes; offset += sizeof(tile)) {
		if (!intel_engine_read(job->engine, base + offset, tile, sizeof(tile)))
			return render_malformed(job, "the depth buffer cannot be read");
		if (!offset)
			*depth = tile[0];
		for (size_t i = 0; i < G_N_ELEMENTS(tile); i++)
			if (tile[i] != *depth)
				return render_unmodelled(job, "a depth buffer of several depths");
	}
	return true;
}

bool render_test_depth(struct render_job *job, float least, float most, bool *pass)
{
	const uint32_t function = render_get(job, &depth_function);
	float depth = 0;

	*pass = true;
	if (!render_get(job, &depth_test) || render_get(job, &depth_type) == SURFTYPE_NULL)
		return true;
	if (!render_within_limits(job, depth_limits, G_N_ELEMENTS(depth_limits)) ||
	    !read_only_depth(job, &depth))
		return false;
	if (least != most && least <= depth && depth <= most)
		return render_unmodelled(job, "a depth test that parts a draw's pixels");
	*pass = compare(function, least, depth);
	return true;
}

bool render_test_alpha(struct render_job *job, float alpha, bool *pass)
{
	const uint32_t reference = render_get(job, &alpha_reference);

	if (render_exists(job, &alpha_test_copy) &&
	    render_get(job, &alpha_test) != render_get(job, &alpha_test_copy))
		return render_malformed(job, "%s and %s differ on the alpha test",
					render_block_name(BLEND_STATE),
					render_block_name(PS_BLEND));
	*pass = !render_get(job, &alpha_test) ||
		compare(render_get(job, &alpha_function), alpha,
			render_get(job, &alpha_is_float) ? render_float(reference) :
							   (float)(uint8_t)reference / UINT8_MAX);
	return true;
}
