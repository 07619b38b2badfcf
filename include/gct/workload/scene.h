/* Draws that send their triangles or their pixels to a known fate. The rest is as in exercise.h. */
#pragma once

#include "workload/exercise.h"

enum gct_geometry {
	GCT_ONE_RECTANGLE, /* Past the vertex shader and the clipper, as in gct_batch_draw(). */

	/* A vertex shader, and two triangles for every GCT_RECTANGLE_UNIT rows. */
	GCT_TRIANGLES_DRAWN,
	GCT_TRIANGLES_CULLED_EARLY, /* By their facing, in the clipper. */
	GCT_TRIANGLES_CULLED_LATE, /* Likewise, in set-up. */
	GCT_TRIANGLES_CLIPPED, /* The far plane cuts off the rectangle's right half. */
	GCT_TRIANGLES_STREAMED, /* To memory, and no further. */
	GCT_GEOMETRIES
};

enum gct_pixel_fate {
	GCT_PIXELS_WRITTEN,
	GCT_PIXELS_BLENDED, /* Added to the target. */
	GCT_PIXELS_TEXTURED, /* Each takes the colour from a texel. */
	GCT_PIXELS_DISCARDED,
	GCT_PIXELS_FAIL_EARLY_DEPTH, /* With no hierarchical depth buffer. */
	GCT_PIXELS_FAIL_LATE_DEPTH,
	GCT_PIXELS_FAIL_ALPHA,
	GCT_PIXEL_FATES
};

#define GCT_SCENE_MAX_TRIANGLES 128
#define GCT_TRIANGLE_VERTICES 3

struct gct_position {
	float x, y, z, w;
};

struct gct_scene {
	struct gct_rectangle rectangle;
	enum gct_geometry geometry;
	enum gct_pixel_fate pixels;
	/* Neither goes with GCT_PIXELS_TEXTURED, and the first needs triangles. */
	struct gct_exercise vertex_exercise;
	struct gct_exercise pixel_exercise;
	struct gct_bo *stream; /* Takes a struct gct_position for each streamed vertex. */
};

unsigned int gct_scene_triangles(const struct gct_scene *scene);

/** gct_scene_position() - Of vertex @index of the scene's triangles, in clip space. */
struct gct_position gct_scene_position(const struct gct_scene *scene, unsigned int index);

/** gct_scene_columns() - How many of the rectangle's columns are rasterized, from the left. */
unsigned int gct_scene_columns(const struct gct_scene *scene);

/** gct_scene_colour() - What a rasterized pixel must be afterwards, if it was @before. */
uint32_t gct_scene_colour(const struct gct_scene *scene, uint32_t before);

/** gct_can_draw_scenes() - Whether there are triangles, GCT_PIXELS_DISCARDED and later fates. */
bool gct_can_draw_scenes(const struct gct_gen *gen);

/** gct_batch_scene() - Render engine. Blending, a texture or an exercise needs gct_can_exercise().
 */
void gct_batch_scene(struct gct_batch *batch, const struct gct_image *target,
		     const struct gct_scene *scene);
