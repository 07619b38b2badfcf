/* From the vertex buffers to the pixels that a rectangle covers. */
#include <math.h>

#include "intel/render/draw.h"

#define POSITION_ELEMENT 1 /* It follows the header of the vertex's URB entry. */
#define ELEMENT_BYTES 16
#define MAX_COORDINATE 32768.0F

#define FORMAT_R32G32B32A32_FLOAT 0
#define FORMAT_R32G32B32_FLOAT 64
#define FORMAT_R32G32_FLOAT 133

enum component_control {
	VFCOMP_NOSTORE,
	VFCOMP_STORE_SRC,
	VFCOMP_STORE_0,
	VFCOMP_STORE_1_FP
};

struct element {
	bool valid;
	unsigned int buffer;
	uint32_t format;
	uint32_t offset;
	enum component_control controls[4];
};

struct point {
	float x, y;
};

/* clang-format off */
static const struct render_field urb_entry_size = RENDER_FIELD("VS URB Entry Allocation Size",
	{ 50, VS_STATE, 4, 23, 19 }, { 60, URB, 1, 23, 16 }, { 70, URB_VS, 1, 24, 16 });
/* clang-format on */

static struct element element_at(const struct render_job *job, unsigned int index)
{
	const uint32_t *dwords = job->state->elements[index];
	unsigned int valid_bit = job->verx10 >= 60 ? 25 : 26;
	struct element element = {
		.valid = render_bits(dwords[0], valid_bit, valid_bit),
		.buffer = render_bits(dwords[0], 31, valid_bit + 1),
		.format = render_bits(dwords[0], 24, 16),
		.offset = render_bits(dwords[0], job->verx10 >= 60 ? 11 : 10, 0),
	};

	for (unsigned int i = 0; i < G_N_ELEMENTS(element.controls); i++)
		element.controls[i] = render_bits(dwords[1], 30 - 4 * i, 28 - 4 * i);
	return element;
}

bool render_check_vertex_elements(struct render_job *job)
{
	unsigned int count = MIN(job->state->element_count, RENDER_VERTEX_ELEMENTS);
	unsigned int room = (render_get(job, &urb_entry_size) + 1) * (job->verx10 == 60 ? 128 : 64);

	if (count * ELEMENT_BYTES > room)
		return render_malformed(job, "%u vertex elements overflow a URB entry of %u bytes",
					count, room);
	for (unsigned int i = 0; i < count; i++) {
		struct element element = element_at(job, i);

		if (!element.valid || element.buffer >= RENDER_VERTEX_BUFFERS)
			return render_malformed(job, "element %u of %s is not valid", i,
						render_block_name(VERTEX_ELEMENTS));
		if (job->verx10 >= 80 && !(job->state->instancing_set & 1ULL << i))
			return render_malformed(job, "%s is missing for element %u",
						render_block_name(VF_INSTANCING), i);
	}
	return true;
}

static bool check_position(struct render_job *job, const struct element *element)
{
	if (job->state->element_count <= POSITION_ELEMENT)
		return render_malformed(job, "3DSTATE_VERTEX_ELEMENTS has no position");
	for (unsigned int i = 0; i < G_N_ELEMENTS(element->controls); i++)
		if (element->controls[i] == VFCOMP_NOSTORE)
			return render_malformed(job, "component %u of the position is not stored",
						i);
	if (element->controls[0] != VFCOMP_STORE_SRC || element->controls[1] != VFCOMP_STORE_SRC ||
	    element->controls[3] != VFCOMP_STORE_1_FP)
		return render_unmodelled(job, "a position other than (x, y, z, 1)");
	if (element->format != FORMAT_R32G32_FLOAT && element->format != FORMAT_R32G32B32_FLOAT &&
	    element->format != FORMAT_R32G32B32A32_FLOAT)
		return render_unmodelled(job, "a position in format %u", element->format);
	if (job->state->buffers[element->buffer].per_instance ||
	    job->state->instancing_enabled & 1U << POSITION_ELEMENT)
		return render_unmodelled(job, "a position for each instance");
	return true;
}

static bool fetch_position(struct render_job *job, const struct element *element, uint64_t vertex,
			   struct point *point)
{
	const struct render_vertex_buffer *buffer = &job->state->buffers[element->buffer];
	uint64_t offset = vertex * buffer->pitch + element->offset;

	if (offset + sizeof(*point) > buffer->size)
		return render_malformed(job, "vertex %" PRIu64 " lies beyond buffer %u of %s",
					vertex, element->buffer, render_block_name(VERTEX_BUFFERS));
	if (!intel_engine_read(job->engine, buffer->address + offset, point, sizeof(*point)))
		return render_malformed(job, "vertex %" PRIu64 " cannot be read", vertex);
	if (!(fabsf(point->x) <= MAX_COORDINATE && fabsf(point->y) <= MAX_COORDINATE))
		return render_malformed(job, "vertex %" PRIu64 " at (%g, %g) needs the clipper",
					vertex, point->x, point->y);
	return true;
}

/* The first pixel whose centre is not before @edge. */
static int pixel_from(float edge)
{
	return (int)ceilf(edge - 0.5F);
}

static void apply_drawing_rectangle(const struct render_job *job, struct render_box *box)
{
	const uint32_t *dwords = render_dwords(job, DRAWING_RECTANGLE);
	int origin_x = (int16_t)render_bits(dwords[3], 15, 0);
	int origin_y = (int16_t)render_bits(dwords[3], 31, 16);

	box->x0 = MAX(box->x0 + origin_x, (int)render_bits(dwords[1], 15, 0));
	box->y0 = MAX(box->y0 + origin_y, (int)render_bits(dwords[1], 31, 16));
	box->x1 = MIN(box->x1 + origin_x, (int)render_bits(dwords[2], 15, 0) + 1);
	box->y1 = MIN(box->y1 + origin_y, (int)render_bits(dwords[2], 31, 16) + 1);
	if (box->x1 <= box->x0 || box->y1 <= box->y0)
		*box = (struct render_box){ 0 };
}

bool render_rasterize(struct render_job *job, uint32_t first_vertex, struct render_box *box)
{
	const struct element element = element_at(job, POSITION_ELEMENT);
	struct point v[RENDER_RECTANGLE_VERTICES] = { 0 };

	if (!check_position(job, &element))
		return false;
	for (unsigned int i = 0; i < RENDER_RECTANGLE_VERTICES; i++)
		if (!fetch_position(job, &element, (uint64_t)first_vertex + i, &v[i]))
			return false;
	/* The fourth corner is implied, opposite the second. */
	if (!(v[0].y == v[1].y && v[1].x == v[2].x) && !(v[0].x == v[1].x && v[1].y == v[2].y))
		return render_malformed(job, "the vertices are not three corners of a rectangle");

	*box = (struct render_box){
		.x0 = pixel_from(MIN(v[0].x, v[2].x)),
		.y0 = pixel_from(MIN(v[0].y, v[2].y)),
		.x1 = pixel_from(MAX(v[0].x, v[2].x)),
		.y1 = pixel_from(MAX(v[0].y, v[2].y)),
	};
	apply_drawing_rectangle(job, box);
	return true;
}
