/* The pixel shader and its target. A shader with no inputs gives one colour, so it runs once. */
#include <math.h>

#include "intel/render/draw.h"
#include "intel/render/surface.h"
#include "intel/render/thread.h"

#define PAYLOAD_REGISTERS 2
#define COLOUR_REGISTERS 8
#define CHANNELS 4
#define SIMD16 16

#define GEN5_RENDER_TARGET_WRITE 4
#define GEN6_RENDER_TARGET_WRITE 12
#define SIMD16_SINGLE_SOURCE 0

/* clang-format off */
static const struct render_field kernel_pointer = RENDER_FIELD("Kernel Start Pointer 0",
	{ 50, WM_STATE, 0, 31, 6 }, { 60, WM, 1, 31, 6 }, { 70, PS, 1, 31, 6 });
static const struct render_field binding_table = RENDER_FIELD("Pointer to PS Binding Table",
	{ 50, BINDING_TABLE_POINTERS, 5, 31, 5 }, { 60, BINDING_TABLE_POINTERS, 3, 31, 5 },
	{ 70, BINDING_TABLE_POINTERS_PS, 1, 15, 5 }, { 125, BINDING_TABLE_POINTERS_PS, 1, 20, 5 });
static const struct render_field setup_pointer = RENDER_FIELD("Kernel Start Pointer",
	{ 50, SF_STATE, 0, 31, 6 }, RENDER_GONE(60));

/* Beyond these the pixels are still counted, but not written. */
static const struct render_limit limits[] = {
	{ 0, RENDER_FIELD("Render Target Fast Clear Enable",
		{ 70, PS, 4, 8, 8 }, { 80, PS, 6, 8, 8 }) },
	{ 0, RENDER_FIELD("Number of SF Output Attributes",
		{ 60, SF, 1, 27, 22 }, { 70, SBE, 1, 27, 22 }) },
	{ 0, RENDER_FIELD("Push Constant Enable", { 70, PS, 4, 11, 11 }, { 80, PS, 6, 11, 11 }) },
	{ 0, RENDER_FIELD("Barycentric Interpolation Mode",
		{ 60, WM, 6, 15, 10 }, { 70, WM, 1, 16, 11 }) },
	{ 0, RENDER_FIELD("Pixel Shader Uses Source Depth", { 50, WM_STATE, 5, 20, 20 },
		{ 60, WM, 5, 20, 20 }, { 70, WM, 1, 20, 20 }, { 80, PS_EXTRA, 1, 24, 24 }) },
	{ 0, RENDER_FIELD("8 Pixel Dispatch Enable", { 50, WM_STATE, 5, 0, 0 },
		{ 60, WM, 5, 0, 0 }, { 70, PS, 4, 0, 0 }, { 80, PS, 6, 0, 0 }) },
	{ 0, RENDER_FIELD("32 Pixel Dispatch Enable", { 50, WM_STATE, 5, 2, 2 },
		{ 60, WM, 5, 2, 2 }, { 70, PS, 4, 2, 2 }, { 80, PS, 6, 2, 2 }) },
	{ 0, RENDER_FIELD("Color Buffer Blend Enable", { 50, COLOR_CALC_STATE, 3, 12, 12 },
		{ 60, BLEND_STATE, 0, 31, 31 }, { 80, BLEND_STATE, 1, 31, 31 }) },
	{ 0, RENDER_FIELD("Logic Op Enable", { 50, COLOR_CALC_STATE, 2, 0, 0 },
		{ 60, BLEND_STATE, 1, 22, 22 }, { 80, BLEND_STATE, 2, 31, 31 }) },
	{ 0, RENDER_FIELD("Write Disable",
		{ 60, BLEND_STATE, 1, 27, 24 }, { 80, BLEND_STATE, 1, 3, 0 }) },
};
/* clang-format on */

struct shading {
	struct render_job *job;
	unsigned int target_index;
	uint8_t colour[CHANNELS];
};

/* Ironlake sets each primitive up in a thread, which must hand a URB entry on. */
static bool receive_setup(void *unit, const struct render_instruction *instruction,
			  const struct render_dword *message)
{
	enum {
		URB_USED = 1 << 14,
		URB_COMPLETE = 1 << 15
	};
	const struct render_send *send = &instruction->send;
	struct render_job *job = unit;

	if (send->function != SFID_URB)
		return render_unmodelled(job, "a setup message to function %u", send->function);
	if (!render_is_payload(message, 1))
		return render_malformed(job, "the setup kernel's URB write does not begin with g0");
	if (send->ends_thread && ~send->descriptor & (URB_USED | URB_COMPLETE))
		return render_malformed(job, "the setup kernel ends without a complete URB entry");
	return true;
}

static uint8_t to_unorm8(uint32_t bits)
{
	float value;

	memcpy(&value, &bits, sizeof(value));
	return value > 0 ? lrintf(MIN(value, 1.0F) * UINT8_MAX) : 0;
}

static bool take_colour(struct shading *shading, const struct render_dword *data)
{
	struct render_job *job = shading->job;

	if (!render_are_known(job, "a colour", data, COLOUR_REGISTERS * RENDER_REGISTER_DWORDS))
		return false;
	for (unsigned int i = 0; i < COLOUR_REGISTERS * RENDER_REGISTER_DWORDS; i++) {
		unsigned int number = i / RENDER_REGISTER_DWORDS;
		/* Ironlake takes all channels of eight pixels first; later GPUs go by channel. */
		unsigned int channel = job->verx10 < 60 ? number % CHANNELS : number / 2;
		size_t first = job->verx10 < 60 ? channel : channel * 2;

		if (data[i].value != data[first * RENDER_REGISTER_DWORDS].value)
			return render_unmodelled(job, "a colour that differs between pixels");
		shading->colour[channel] = to_unorm8(data[i].value);
	}
	return true;
}

static bool receive_pixels(void *unit, const struct render_instruction *instruction,
			   const struct render_dword *message)
{
	const struct render_send *send = &instruction->send;
	struct shading *shading = unit;
	struct render_job *job = shading->job;
	uint32_t descriptor = send->descriptor;
	size_t header = send->has_header ? PAYLOAD_REGISTERS : 0;
	unsigned int last_bit = job->verx10 < 60 ? 11 : 12;
	bool is_write;

	if (job->verx10 < 60)
		is_write = render_bits(descriptor, 14, 12) == GEN5_RENDER_TARGET_WRITE;
	else if (job->verx10 < 70)
		is_write = render_bits(descriptor, 16, 13) == GEN6_RENDER_TARGET_WRITE;
	else
		is_write = render_bits(descriptor, 17, 14) == GEN6_RENDER_TARGET_WRITE;

	if (send->function != SFID_RENDER_CACHE || !is_write)
		return send->ends_thread ?
			       render_malformed(job, "the pixel shader ends with no target write") :
			       render_unmodelled(job, "a pixel shader's message %#x", descriptor);
	if (!send->ends_thread || render_bits(descriptor, 10, 8) != SIMD16_SINGLE_SOURCE ||
	    send->length > header + COLOUR_REGISTERS)
		return render_unmodelled(job, "the render target write %#x", descriptor);
	if (send->length < header + COLOUR_REGISTERS || instruction->channels != SIMD16)
		return render_malformed(job, "a SIMD16 target write has %u registers, %u channels",
					send->length, instruction->channels);
	if (!render_bits(descriptor, last_bit, last_bit))
		return render_malformed(job, "the pixel shader ends without Last Render Target");
	if (job->verx10 < 60 && !header)
		return render_malformed(job, "the render target write has no header");
	if (header && !render_is_payload(message, PAYLOAD_REGISTERS))
		return render_malformed(job, "the render target write's header is not g0 and g1");
	shading->target_index = render_bits(descriptor, 7, 0);
	return take_colour(shading, &message[header * RENDER_REGISTER_DWORDS]);
}

/* Pixels outside the surface are dropped. */
static bool fill(struct render_job *job, const struct render_target *target,
		 const struct render_box *box, const uint8_t *colour)
{
	int x1 = MIN(box->x1, (int)target->width), y1 = MIN(box->y1, (int)target->height);
	size_t size = (size_t)MAX(x1 - box->x0, 0) * RENDER_PIXEL_BYTES;
	uint64_t left = target->address + (uint64_t)box->x0 * RENDER_PIXEL_BYTES;
	g_autofree uint8_t *row = g_malloc(size);

	for (size_t i = 0; i < size; i++)
		row[i] = colour[i % CHANNELS];
	for (int y = box->y0; size && y < y1; y++) {
		if (y == y1 - 1 && intel_engine_has_fault(job->engine, FAULT_WRONG_PIXEL))
			row[size - 1] ^= 1;
		if (!intel_engine_write(job->engine, left + (uint64_t)y * target->pitch, row, size))
			return render_malformed(job, "row %d of the target cannot be written", y);
	}
	return true;
}

static bool run_once(struct render_job *job, struct render_kernel *kernel, render_receiver *receive,
		     void *unit)
{
	struct render_thread thread;

	render_start_thread(&thread, PAYLOAD_REGISTERS);
	return render_check_scoreboard(job, kernel) &&
	       render_run_thread(&thread, kernel, receive, unit);
}

static bool run_setup(struct render_job *job)
{
	struct render_kernel kernel;

	return !render_exists(job, &setup_pointer) ||
	       (render_load_kernel(job, "the setup kernel", render_pointer(job, &setup_pointer),
				   &kernel) &&
		run_once(job, &kernel, receive_setup, job));
}

bool render_shade(struct render_job *job, const struct render_box *box,
		  struct render_kernel *kernel)
{
	struct shading shading = { .job = job };
	struct render_target target;

	return render_within_limits(job, limits, G_N_ELEMENTS(limits)) && run_setup(job) &&
	       render_load_kernel(job, "the pixel shader", render_pointer(job, &kernel_pointer),
				  kernel) &&
	       run_once(job, kernel, receive_pixels, &shading) &&
	       render_bind_target(job, render_pointer(job, &binding_table), shading.target_index,
				  &target) &&
	       fill(job, &target, box, shading.colour);
}
