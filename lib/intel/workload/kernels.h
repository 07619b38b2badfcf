/* The workloads' shaders. */
#pragma once

#include "intel/workload/encoder.h"
#include "workload/scene.h"

/* Entries of the binding tables. */
#define GCT_OUTPUT_SURFACE 0
#define GCT_INPUT_SURFACE 1 /* A draw's texture, or the operand of its exercises. */

#define GCT_TEXEL 3 /* The column that GCT_PIXELS_TEXTURED reads. */
#define GCT_FIRST_ATTRIBUTE_REGISTER 2

/** gct_pixel_kernel() - Gives 16 pixels the scene's colour, or another fate. */
struct gct_kernel gct_pixel_kernel(const struct gct_isa *isa, const struct gct_scene *scene);

/** gct_vertex_kernel() - Hands on the positions of its vertices. Gen7's takes no exercise. */
struct gct_kernel gct_vertex_kernel(const struct gct_isa *isa, const struct gct_exercise *exercise);

/** gct_setup_kernel() - Ironlake's triangle set-up, for a primitive with nothing to interpolate. */
struct gct_kernel gct_setup_kernel(const struct gct_isa *isa);

/** gct_compute_kernel() - Writes its group's struct gct_group_record. */
struct gct_kernel gct_compute_kernel(const struct gct_isa *isa, uint32_t marker);

/** gct_exercise_kernel() - Works on its group's struct gct_group_lines. */
struct gct_kernel gct_exercise_kernel(const struct gct_isa *isa,
				      const struct gct_exercise *exercise, bool loads_uncached);
