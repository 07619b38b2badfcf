/*
 * A rectangle whose pixels each take a texel, as in IGT's render copy. Running a thread for every
 * 16 pixels would take seconds, so one runs on pixels from all over the rectangle. If they ask for
 * evenly spaced texels and write them unchanged, so do all the pixels between them.
 */
#include <math.h>

#include "intel/render/draw.h"

#define AXES 2
#define GRID 4 /* Probes in each direction, from edge to edge. */
#define PERSPECTIVE_PIXEL 1
#define SAMPLER_DWORDS 4
#define MAPFILTER_NEAREST 0
#define TCM_CLAMP 2
#define MOST_STRAY_TEXELS 0.01

/* clang-format off */
static const struct render_field first_row = RENDER_FIELD("Vertex URB Entry Read Offset",
	{ 70, SBE, 1, 9, 4 }, { 80, SBE, 1, 10, 5 });
static const struct render_field first_plane = RENDER_FIELD(
	"Dispatch GRF Start Register For Constant/Setup Data 0",
	{ 70, PS, 5, 22, 16 }, { 80, PS, 7, 22, 16 });
static const struct render_field samplers = RENDER_FIELD("Pointer to PS Sampler State",
	{ 70, SAMPLER_STATE_POINTERS_PS, 1, 31, 5 });
static const struct render_field in_texels = RENDER_FIELD("Non-normalized Coordinate Enable",
	{ 70, SAMPLER_STATE, 3, 10, 10 });

static const struct render_limit interpolation[] = {
	{ 1, RENDER_FIELD("Number of SF Output Attributes", { 70, SBE, 1, 27, 22 }) },
	{ PERSPECTIVE_PIXEL, RENDER_FIELD("Barycentric Interpolation Mode", { 70, WM, 1, 16, 11 }) },
	{ 0, RENDER_FIELD("Attribute Swizzle Enable", { 70, SBE, 1, 21, 21 }) },
	{ 0, RENDER_FIELD("Constant Interpolation Enable",
		{ 70, SBE, 11, 0, 0 }, { 80, SBE, 3, 0, 0 }) },
	{ 0, RENDER_FIELD("Drawing Rectangle Origin", { 70, DRAWING_RECTANGLE, 3, 31, 0 }) },
	{ 0, RENDER_FIELD("Color Buffer Blend Enable", { 80, BLEND_STATE, 1, 31, 31 }) },
	{ 0, RENDER_FIELD("Alpha Test Enable",
		{ 75, BLEND_STATE, 1, 16, 16 }, { 80, BLEND_STATE, 0, 27, 27 }) },
};

static const struct render_limit sampler_limits[] = {
	{ MAPFILTER_NEAREST, RENDER_FIELD("Min Mode Filter", { 70, SAMPLER_STATE, 0, 16, 14 }) },
	{ MAPFILTER_NEAREST, RENDER_FIELD("Mag Mode Filter", { 70, SAMPLER_STATE, 0, 19, 17 }) },
	{ TCM_CLAMP, RENDER_FIELD("TCX Address Control Mode", { 70, SAMPLER_STATE, 3, 8, 6 }) },
	{ TCM_CLAMP, RENDER_FIELD("TCY Address Control Mode", { 70, SAMPLER_STATE, 3, 5, 3 }) },
};
/* clang-format on */

bool render_interpolates(const struct render_job *job, const struct render_coverage *coverage)
{
	for (size_t i = 0; i < G_N_ELEMENTS(interpolation); i++)
		if (render_get(job, &interpolation[i].field) != interpolation[i].value)
			return false;
	return coverage->is_one_rectangle;
}

static float share_of(unsigned int probe, unsigned int axis)
{
	const unsigned int step = axis == X ? probe % GRID : probe / GRID;

	return (float)step / (GRID - 1);
}

/* The barycentric coordinates follow the thread's header, which has 16 dwords. */
static void load_shares(struct render_thread *thread)
{
	const unsigned int group = render_register_dwords(thread->job);

	for (unsigned int probe = 0; probe < RENDER_PROBES; probe++)
		for (unsigned int axis = X; axis < AXES; axis++)
			render_set_dword(thread,
					 RENDER_PIXEL_HEADER_DWORDS +
						 (probe / group * AXES + axis) * group +
						 probe % group,
					 render_float_bits(share_of(probe, axis)));
}

/*
 * A component's plane is its change across the rectangle, that down it, a gap and its value at the
 * top left. From Xe2 the value comes first, and there is no gap.
 */
static void load_plane(struct render_thread *thread, unsigned int component, float value,
		       const float change[AXES])
{
	const struct render_job *job = thread->job;
	const bool packed = job->verx10 >= 200;
	const unsigned int first = render_get(job, &first_plane) * render_register_dwords(job) +
				   component * (packed ? 3 : 4);

	render_set_dword(thread, first + (packed ? 0 : 3), render_float_bits(value));
	for (unsigned int axis = X; axis < AXES; axis++)
		render_set_dword(thread, first + packed + axis, render_float_bits(change[axis]));
}

bool render_load_probes(struct render_thread *thread, const struct render_coverage *coverage,
			struct render_probes *probes)
{
	struct render_job *job = thread->job;
	struct render_vertex corners[RENDER_PRIMITIVE_VERTICES], values[RENDER_PRIMITIVE_VERTICES];
	unsigned int along[AXES];

	for (unsigned int i = 0; i < RENDER_PRIMITIVE_VERTICES; i++) {
		const uint64_t vertex = (uint64_t)coverage->first_vertex + i;

		if (!render_fetch(job, RENDER_POSITION_ELEMENT, vertex, &corners[i]) ||
		    !render_fetch(job, 2 * render_get(job, &first_row), vertex, &values[i]))
			return false;
	}
	/* The second corner lies between the others. */
	along[X] = corners[0].at[Y] == corners[1].at[Y] ? 0 : 2;
	along[Y] = 2 - along[X];
	for (unsigned int axis = X; axis < AXES; axis++) {
		probes->origin[axis] = MIN(corners[along[axis]].at[axis], corners[1].at[axis]);
		probes->size[axis] = fabsf(corners[along[axis]].at[axis] - corners[1].at[axis]);
	}
	for (unsigned int component = 0; component < RENDER_COMPONENTS; component++) {
		float value = values[1].at[component], change[AXES];

		for (unsigned int axis = X; axis < AXES; axis++) {
			change[axis] = values[along[axis]].at[component] - values[1].at[component];
			if (corners[1].at[axis] > probes->origin[axis]) {
				value += change[axis];
				change[axis] = -change[axis];
			}
		}
		load_plane(thread, component, value, change);
	}
	load_shares(thread);
	thread->probes = probes;
	return true;
}

/* From pixels to texels, in one direction. */
struct mapping {
	double first, step;
	uint32_t texels;
};

static bool map_axis(struct render_job *job, const struct render_probes *probes, unsigned int axis,
		     struct mapping *mapping)
{
	const float *coordinates = probes->coordinates[axis];
	const double scale = render_get(job, &in_texels) ? 1 : mapping->texels;
	const double span = (double)coordinates[RENDER_PROBES - 1] - coordinates[0];

	for (unsigned int i = 0; i < RENDER_PROBES; i++)
		if (!(fabs(coordinates[0] + span * share_of(i, axis) - coordinates[i]) * scale <=
		      MOST_STRAY_TEXELS))
			return render_unmodelled(job, "a texture that is turned or bent");
	mapping->step = span * scale / probes->size[axis];
	mapping->first = coordinates[0] * scale + (0.5 - probes->origin[axis]) * mapping->step;
	return true;
}

static uint32_t texel_at(const struct mapping *mapping, int pixel)
{
	const double place = mapping->first + pixel * mapping->step;

	return place > 0 ? (uint32_t)MIN(place, mapping->texels - 1) : 0;
}

/* Pixels outside the surface are dropped. @texels and @pixels each have room for a row. */
static bool write_run(struct render_job *job, const struct render_run *run,
		      const struct mapping *mappings, const struct render_target *texture,
		      const struct render_target *target, uint32_t *texels, uint32_t *pixels)
{
	const int x1 = run->y < (int)target->height ? MIN(run->x1, (int)target->width) : 0;
	const uint64_t from =
		texture->address + (uint64_t)texel_at(&mappings[Y], run->y) * texture->pitch;
	const uint64_t to = target->address + (uint64_t)run->y * target->pitch +
			    (uint64_t)run->x0 * RENDER_PIXEL_BYTES;
	const struct render_target order = { .blue_first =
						     texture->blue_first != target->blue_first };

	if (x1 <= run->x0)
		return true;
	if (!intel_engine_read(job->engine, from, texels, texture->width * sizeof(*texels)))
		return render_malformed(job, "the texture cannot be read");

	const uint32_t first = texel_at(&mappings[X], run->x0), count = x1 - run->x0;
	const bool is_copy = !order.blue_first && fabs(mappings[X].step - 1) * count < 1 &&
			     texel_at(&mappings[X], x1 - 1) == first + count - 1;

	for (int x = run->x0; x < x1 && !is_copy; x++) {
		pixels[x] = texels[texel_at(&mappings[X], x)];
		render_order_channels(&order, (uint8_t *)&pixels[x]);
	}
	return intel_engine_write(job->engine, to, is_copy ? &texels[first] : &pixels[run->x0],
				  count * sizeof(*pixels)) ||
	       render_malformed(job, "row %d of the target cannot be written", run->y);
}

void render_write_texels(struct render_job *job, const struct render_coverage *coverage,
			 const struct render_probes *probes, uint32_t binding_table,
			 const struct render_target *target)
{
	const uint64_t sampler = render_pointer(job, &samplers) +
				 (uint64_t)probes->sampler * SAMPLER_DWORDS * sizeof(uint32_t);
	struct render_target texture;

	if (!render_require_packet(job, SAMPLER_STATE_POINTERS_PS) ||
	    !render_load_structure(job, SAMPLER_STATE, HEAP_DYNAMIC, sampler, SAMPLER_DWORDS) ||
	    !render_within_limits(job, sampler_limits, G_N_ELEMENTS(sampler_limits)) ||
	    !render_bind_target(job, binding_table, probes->surface, &texture))
		return;

	struct mapping mappings[AXES] = { { .texels = texture.width },
					  { .texels = texture.height } };
	g_autofree uint32_t *texels = g_new(uint32_t, texture.width);
	g_autofree uint32_t *pixels = g_new(uint32_t, target->width);
	bool sound =
		map_axis(job, probes, X, &mappings[X]) && map_axis(job, probes, Y, &mappings[Y]);

	for (unsigned int i = 0; sound && i < coverage->runs->len; i++)
		sound = write_run(job, &g_array_index(coverage->runs, struct render_run, i),
				  mappings, &texture, target, texels, pixels);
}
