/* The stages of a draw. */
#pragma once

#include "intel/render/kernel.h"

#define RENDER_RECTANGLE_VERTICES 3

/* The pixels from (x0, y0) up to, but without, x1 and y1. */
struct render_box {
	int x0, y0, x1, y1;
};

/* vertices.c */

bool render_check_vertex_elements(struct render_job *job);
/* The pixels that the rectangle from @first_vertex on covers, within the drawing rectangle. */
bool render_rasterize(struct render_job *job, uint32_t first_vertex, struct render_box *box);

/* pixels.c */

/* Runs the pixel shader and fills @box; @kernel then holds the shader. */
bool render_shade(struct render_job *job, const struct render_box *box,
		  struct render_kernel *kernel);
