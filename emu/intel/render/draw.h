/* The stages of a draw. */
#pragma once

#include "intel/render/surface.h"
#include "intel/render/thread.h"

#define RENDER_PRIMITIVE_VERTICES 3 /* Of a triangle, and of a rectangle too. */
#define RENDER_QUAD_PIXELS 4
#define RENDER_PIXEL_HEADER_DWORDS 16 /* What every pixel thread is given first. */
#define RENDER_POSITION_ELEMENT 1 /* It follows the header of the vertex's URB entry. */

enum render_component {
	X,
	Y,
	Z,
	W,
	RENDER_COMPONENTS
};

struct render_vertex {
	float at[RENDER_COMPONENTS];
};

/* The pixels of row @y from @x0 up to, but without, @x1. */
struct render_run {
	int y, x0, x1;
};

/* What a draw's primitives cover. */
struct render_coverage {
	GArray *runs;
	uint64_t pixels;
	uint64_t quads;
	float least_depth, most_depth;
	bool is_one_rectangle;
	uint32_t first_vertex; /* Of that. */
};

/* vertices.c */

bool render_check_vertex_elements(struct render_job *job);
/* The element at @index in the vertex's URB entry. */
bool render_fetch(struct render_job *job, unsigned int index, uint64_t vertex,
		  struct render_vertex *element);

/* raster.c. Both take screen coordinates, and keep within the drawing rectangle. */

bool render_cover_rectangle(struct render_job *job, const struct render_vertex *corners,
			    struct render_coverage *coverage);
/* Of its pixels, only those with a depth from @near to @far. */
bool render_cover_triangle(struct render_job *job, const struct render_vertex *corners, float near,
			   float far, struct render_coverage *coverage);
/* Twice the area; positive if the corners run clockwise on the screen. */
double render_signed_area(const struct render_vertex *corners);

/* vertex_shader.c */

bool render_shade_vertices(struct render_job *job, uint32_t first, struct render_vertex *positions,
			   unsigned int count);

/* triangles.c */

/* Takes @count triangles through the vertex shader, stream output, the clipper and set-up. */
bool render_triangles(struct render_job *job, uint32_t first_vertex, uint32_t count,
		      struct render_coverage *coverage);

/* pixels.c */

/* Tests, shades, writes and counts the pixels. */
void render_pixels(struct render_job *job, const struct render_coverage *coverage);

/* texture.c */

/* Whether the state asks for an attribute to be interpolated, in the one way that is modelled. */
bool render_interpolates(const struct render_job *job, const struct render_coverage *coverage);
/* Gives @thread its attribute, and pixels from all over the rectangle. */
bool render_load_probes(struct render_thread *thread, const struct render_coverage *coverage,
			struct render_probes *probes);
/* Writes each pixel's texel, for a shader that has done so with the @probes. */
void render_write_texels(struct render_job *job, const struct render_coverage *coverage,
			 const struct render_probes *probes, uint32_t binding_table,
			 const struct render_target *target);

/* tests.c */

/* Whether pixels with a depth from @least to @most pass; they must all go the same way. */
bool render_test_depth(struct render_job *job, float least, float most, bool *pass);
bool render_test_alpha(struct render_job *job, float alpha, bool *pass);
