/* The pixel shader and its target. A shader with no inputs gives one colour, so it runs once. */
#include <math.h>

#include "intel/render/draw.h"

#define CHANNELS 4
#define ALPHA 3
#define SIMD16 16
#define ALL_PIXELS 0xffff

#define THREAD_QUADS 4
#define PIXELS_PER_CLOCK 4
/* Up to one thread in this many leaves before it is full. */
#define PARTIAL_THREAD_SHARE 4

#define BLENDFACTOR_ONE 1
#define BLENDFUNCTION_ADD 0

#define GEN5_RENDER_TARGET_WRITE 4
#define GEN6_RENDER_TARGET_WRITE 12
#define SIMD16_SINGLE_SOURCE 0
#define ONE_REGISTER_SINGLE_SOURCE 4 /* Eight pixels; sixteen from Xe2, as IGT sends them. */

/* clang-format off */
static const struct render_field kernel_pointer = RENDER_FIELD("Kernel Start Pointer 0",
	{ 50, WM_STATE, 0, 31, 6 }, { 60, WM, 1, 31, 6 }, { 70, PS, 1, 31, 6 });
static const struct render_field binding_table = RENDER_FIELD("Pointer to PS Binding Table",
	{ 50, BINDING_TABLE_POINTERS, 5, 31, 5 }, { 60, BINDING_TABLE_POINTERS, 3, 31, 5 },
	{ 70, BINDING_TABLE_POINTERS_PS, 1, 15, 5 }, { 125, BINDING_TABLE_POINTERS_PS, 1, 20, 5 });
static const struct render_field setup_pointer = RENDER_FIELD("Kernel Start Pointer",
	{ 50, SF_STATE, 0, 31, 6 }, RENDER_GONE(60));
static const struct render_field wm_statistics = RENDER_FIELD("Statistics Enable",
	{ 50, WM_STATE, 4, 0, 0 }, { 60, WM, 4, 31, 31 }, { 70, WM, 1, 31, 31 });
static const struct render_field may_kill = RENDER_FIELD("Pixel Shader Kills Pixel",
	{ 75, WM, 1, 25, 25 }, { 80, PS_EXTRA, 1, 28, 28 });
static const struct render_field computes_depth = RENDER_FIELD("Pixel Shader Computed Depth Mode",
	{ 75, WM, 1, 24, 23 }, { 80, PS_EXTRA, 1, 27, 26 });
static const struct render_field blends = RENDER_FIELD("Color Buffer Blend Enable",
	{ 50, COLOR_CALC_STATE, 3, 12, 12 }, { 60, BLEND_STATE, 0, 31, 31 },
	{ 80, BLEND_STATE, 1, 31, 31 });

/* Beyond these the pixels are still counted, but not written. */
static const struct render_limit limits[] = {
	{ 0, RENDER_FIELD("Render Target Fast Clear Enable",
		{ 70, PS, 4, 8, 8 }, { 80, PS, 6, 8, 8 }) },
	{ 0, RENDER_FIELD("Push Constant Enable", { 70, PS, 4, 11, 11 }, { 80, PS, 6, 11, 11 },
		RENDER_GONE(200)) },
	{ 0, RENDER_FIELD("Pixel Shader Uses Source Depth", { 50, WM_STATE, 5, 20, 20 },
		{ 60, WM, 5, 20, 20 }, { 70, WM, 1, 20, 20 }, { 80, PS_EXTRA, 1, 24, 24 }) },
	{ 0, RENDER_FIELD("8 Pixel Dispatch Enable", { 50, WM_STATE, 5, 0, 0 },
		{ 60, WM, 5, 0, 0 }, { 70, PS, 4, 0, 0 }, { 80, PS, 6, 0, 0 }, RENDER_GONE(200)) },
	{ 0, RENDER_FIELD("32 Pixel Dispatch Enable", { 50, WM_STATE, 5, 2, 2 },
		{ 60, WM, 5, 2, 2 }, { 70, PS, 4, 2, 2 }, { 80, PS, 6, 2, 2 }, { 200, PS, 1, 1, 1 }) },
	{ 0, RENDER_FIELD("Kernel 1 Enable", { 200, PS, 8, 0, 0 }) },
	{ 0, RENDER_FIELD("Color Buffer Blend Enable", { 50, COLOR_CALC_STATE, 3, 12, 12 },
		{ 60, BLEND_STATE, 0, 31, 31 }, RENDER_GONE(80)) },
	{ 0, RENDER_FIELD("Logic Op Enable", { 50, COLOR_CALC_STATE, 2, 0, 0 },
		{ 60, BLEND_STATE, 1, 22, 22 }, { 80, BLEND_STATE, 2, 31, 31 }) },
	{ 0, RENDER_FIELD("Write Disable",
		{ 60, BLEND_STATE, 1, 27, 24 }, { 80, BLEND_STATE, 1, 3, 0 }) },
};

/* The same, but for what texture.c covers. */
static const struct render_limit input_limits[] = {
	{ 0, RENDER_FIELD("Number of SF Output Attributes",
		{ 60, SF, 1, 27, 22 }, { 70, SBE, 1, 27, 22 }) },
	{ 0, RENDER_FIELD("Barycentric Interpolation Mode",
		{ 60, WM, 6, 15, 10 }, { 70, WM, 1, 16, 11 }) },
};

/* The one blend that is modelled adds the colours. */
static const struct render_limit blend_limits[] = {
	{ 1, RENDER_FIELD("Color Buffer Blend Enable", { 80, PS_BLEND, 1, 29, 29 }) },
	{ 0, RENDER_FIELD("Independent Alpha Blend Enable", { 80, BLEND_STATE, 0, 30, 30 }) },
	{ BLENDFACTOR_ONE, RENDER_FIELD("Source Blend Factor", { 80, BLEND_STATE, 1, 30, 26 }) },
	{ BLENDFACTOR_ONE, RENDER_FIELD("Destination Blend Factor", { 80, BLEND_STATE, 1, 25, 21 }) },
	{ BLENDFUNCTION_ADD, RENDER_FIELD("Color Blend Function", { 80, BLEND_STATE, 1, 20, 18 }) },
};
/* clang-format on */

/* What the shader gave every pixel. */
struct shading {
	unsigned int target_index;
	float colour[CHANNELS];
	float depth;
	bool killed;
	bool is_texel; /* Each pixel has its own, in place of the colour. */
	struct render_probes probes;
};

/* Ironlake sets each primitive up in a thread, which must hand a URB entry on. */
static bool receive_setup(G_GNUC_UNUSED void *unit, struct render_thread *thread,
			  const struct render_instruction *instruction)
{
	enum {
		URB_USED = 1 << 14,
		URB_COMPLETE = 1 << 15
	};
	const struct render_send *send = &instruction->send;
	struct render_job *job = thread->job;

	if (send->function != SFID_URB)
		return render_unmodelled(job, "a setup message to function %u", send->function);
	if (!render_begins_with_payload(thread, send, render_register_dwords(job)))
		return render_malformed(job, "the setup kernel's URB write does not begin with g0");
	if (send->ends_thread && ~send->descriptor & (URB_USED | URB_COMPLETE))
		return render_malformed(job, "the setup kernel ends without a complete URB entry");
	return true;
}

/* Ironlake takes all channels of eight pixels first; later GPUs go by channel. Then the depth. */
static bool take_outputs(struct shading *shading, struct render_thread *thread,
			 const struct render_send *send, struct render_span dwords)
{
	const unsigned int run = thread->job->verx10 < 60 ? SIMD16 / 2 : SIMD16;
	uint32_t values[(CHANNELS + 1) * SIMD16];

	shading->is_texel = render_holds_texels(thread, send, dwords);
	if (shading->is_texel)
		return true;
	if (!render_read_message(thread, send, "a colour", dwords, values))
		return false;
	for (unsigned int i = 0; i < dwords.count; i++) {
		const bool is_depth = i >= CHANNELS * SIMD16;
		const size_t channel = is_depth ? CHANNELS : i / run % CHANNELS;

		if (values[i] != values[channel * run])
			return render_unmodelled(thread->job,
						 "a colour that differs between pixels");
		*(is_depth ? &shading->depth : &shading->colour[channel]) = render_float(values[i]);
	}
	return true;
}

static bool take_mask(struct shading *shading, struct render_thread *thread,
		      const struct render_instruction *instruction)
{
	uint32_t pixels = 0;

	if (!render_active_channels(thread, instruction, &pixels))
		return false;
	if (pixels && pixels != ALL_PIXELS)
		return render_unmodelled(thread->job, "a shader that kills only some pixels");
	shading->killed = !pixels;
	return pixels || render_get(thread->job, &may_kill) ||
	       render_malformed(thread->job,
				"the pixel shader kills, and its state does not say so");
}

static bool is_target_write(const struct render_job *job, const struct render_send *send)
{
	if (send->function != SFID_RENDER_CACHE)
		return false;
	if (job->verx10 < 60)
		return render_bits(send->descriptor, 14, 12) == GEN5_RENDER_TARGET_WRITE;
	if (job->verx10 < 70)
		return render_bits(send->descriptor, 16, 13) == GEN6_RENDER_TARGET_WRITE;
	return render_bits(send->descriptor, 17, 14) == GEN6_RENDER_TARGET_WRITE;
}

static bool receive_pixels(void *unit, struct render_thread *thread,
			   const struct render_instruction *instruction)
{
	const struct render_send *send = &instruction->send;
	struct shading *shading = unit;
	struct render_job *job = thread->job;
	const uint32_t descriptor = send->descriptor;
	const bool has_depth = render_get(job, &computes_depth);
	const struct render_span outputs = { send->has_header ? RENDER_PIXEL_HEADER_DWORDS : 0,
					     (CHANNELS + has_depth) * SIMD16 };
	const unsigned int dwords = render_message_dwords(thread, send);
	const uint32_t form = render_bits(descriptor, 10, 8);
	const bool is_simd16 = form == SIMD16_SINGLE_SOURCE ||
			       (job->verx10 >= 200 && form == ONE_REGISTER_SINGLE_SOURCE);
	const unsigned int last_bit = job->verx10 < 60 ? 11 : 12;

	if (!is_target_write(job, send))
		return send->ends_thread ?
			       render_malformed(job, "the pixel shader ends with no target write") :
			       render_unmodelled(job, "a pixel shader's message %#x", descriptor);
	if (!send->ends_thread || !is_simd16 || dwords > outputs.first + outputs.count)
		return render_unmodelled(job, "the render target write %#x", descriptor);
	if (dwords < outputs.first + outputs.count || instruction->channels != SIMD16)
		return render_malformed(job, "a SIMD16 target write has %u dwords, %u channels",
					dwords, instruction->channels);
	if (job->verx10 >= 200 && render_bits(send->extended_descriptor, 13, 13) != has_depth)
		return render_malformed(job, "the target write and its state differ on the depth");
	if (!render_bits(descriptor, last_bit, last_bit))
		return render_malformed(job, "the pixel shader ends without Last Render Target");
	if (job->verx10 < 60 && !send->has_header)
		return render_malformed(job, "the render target write has no header");
	if (!render_begins_with_payload(thread, send, outputs.first))
		return render_malformed(job, "the render target write's header is not g0 and g1");
	shading->target_index = render_bits(descriptor, 7, 0);
	return take_mask(shading, thread, instruction) &&
	       take_outputs(shading, thread, send, outputs);
}

static uint8_t to_unorm8(float value)
{
	return value > 0 ? lrintf(MIN(value, 1.0F) * UINT8_MAX) : 0;
}

/* Pixels outside the surface are dropped. */
static bool write_run(struct render_job *job, const struct render_target *target,
		      const struct render_run *run, const uint8_t *colour, bool is_last)
{
	const int x1 = run->y < (int)target->height ? MIN(run->x1, (int)target->width) : 0;
	const size_t size = (size_t)MAX(x1 - run->x0, 0) * RENDER_PIXEL_BYTES;
	const uint64_t address = target->address + (uint64_t)run->y * target->pitch +
				 (uint64_t)run->x0 * RENDER_PIXEL_BYTES;
	g_autofree uint8_t *row = g_malloc0(size);

	if (!size)
		return true;
	if (render_get(job, &blends) && !intel_engine_read(job->engine, address, row, size))
		return render_malformed(job, "row %d of the target cannot be read", run->y);
	for (size_t i = 0; i < size; i++)
		row[i] = MIN(row[i] + colour[i % CHANNELS], UINT8_MAX);
	if (is_last && intel_engine_has_fault(job->engine, FAULT_WRONG_PIXEL))
		row[size - 1] ^= 1;
	return intel_engine_write(job->engine, address, row, size) ||
	       render_malformed(job, "row %d of the target cannot be written", run->y);
}

static void write_pixels(struct render_job *job, const struct render_coverage *coverage,
			 const struct shading *shading)
{
	const GArray *runs = coverage->runs;
	struct render_target target;
	uint8_t colour[CHANNELS];

	if ((render_get(job, &blends) &&
	     !render_within_limits(job, blend_limits, G_N_ELEMENTS(blend_limits))) ||
	    !render_bind_target(job, render_pointer(job, &binding_table), shading->target_index,
				&target))
		return;
	if (shading->is_texel) {
		render_write_texels(job, coverage, &shading->probes,
				    render_pointer(job, &binding_table), &target);
		return;
	}
	for (unsigned int i = 0; i < CHANNELS; i++)
		colour[i] = to_unorm8(shading->colour[i]);
	render_order_channels(&target, colour);
	for (unsigned int i = 0; i < runs->len; i++)
		if (!write_run(job, &target, &g_array_index(runs, struct render_run, i), colour,
			       i == runs->len - 1))
			return;
}

static bool run_setup(struct render_thread *thread, struct render_kernel *kernel)
{
	struct render_job *job = thread->job;

	if (!render_exists(job, &setup_pointer))
		return true;
	render_start_thread(thread, RENDER_PIXEL_HEADER_DWORDS);
	return render_load_kernel(job, "the setup kernel", render_pointer(job, &setup_pointer),
				  kernel) &&
	       render_run_thread(thread, kernel, receive_setup, NULL);
}

/* A thread takes up to four quads; how many leave with fewer depends on timing. */
static uint64_t pack_threads(struct render_job *job, uint64_t quads)
{
	uint64_t fewest = (quads + THREAD_QUADS - 1) / THREAD_QUADS;

	if (intel_engine_has_fault(job->engine, FAULT_PIXEL_THREADS_HALVED))
		return fewest / 2;
	return MIN(fewest + intel_engine_random(job->engine, fewest / PARTIAL_THREAD_SHARE + 2),
		   quads);
}

/* Returns whether @shading is known. The threads are counted either way. */
static bool shade(struct render_job *job, const struct render_coverage *coverage,
		  struct shading *shading)
{
	g_autofree struct render_kernel *kernel = g_new0(struct render_kernel, 1);
	struct render_thread thread = { job, pack_threads(job, coverage->quads), ALL_PIXELS,
					render_pointer(job, &binding_table) };
	/* Mesa's WaDividePSInvocationCountBy4. */
	const unsigned int step = job->verx10 == 75 || job->verx10 == 80 ? 4 : 1;
	const bool interpolates = render_interpolates(job, coverage);
	bool known = render_within_limits(job, limits, G_N_ELEMENTS(limits)) &&
		     (interpolates ||
		      render_within_limits(job, input_limits, G_N_ELEMENTS(input_limits))) &&
		     run_setup(&thread, kernel) &&
		     render_load_kernel(job, "the pixel shader",
					render_pointer(job, &kernel_pointer), kernel);

	render_start_thread(&thread, RENDER_PIXEL_HEADER_DWORDS);
	known = known &&
		(!interpolates || render_load_probes(&thread, coverage, &shading->probes)) &&
		render_run_thread(&thread, kernel, receive_pixels, shading);
	render_add_load(job, kernel, INTEL_STAGE_PS, thread.copies,
			coverage->pixels / PIXELS_PER_CLOCK);
	job->work.events[INTEL_EVENT_TEXELS] +=
		thread.texel_reads * coverage->quads * RENDER_QUAD_PIXELS;
	if (render_get(job, &wm_statistics))
		job->work.statistics[INTEL_STAT_PS_INVOCATIONS] += coverage->pixels * step;
	return known;
}

/* Return: the event that ends the pixels' way; none after a complaint or a note. */
static enum intel_event test_after_shading(struct render_job *job, const struct shading *shading)
{
	bool pass = true;

	if (shading->killed)
		return INTEL_EVENT_PIXELS_KILLED;
	if (!render_test_alpha(job, shading->colour[ALPHA], &pass))
		return INTEL_EVENT_NONE;
	if (!pass)
		return INTEL_EVENT_ALPHA_FAILED;
	if (render_get(job, &computes_depth) &&
	    !render_test_depth(job, shading->depth, shading->depth, &pass))
		return INTEL_EVENT_NONE;
	return pass ? INTEL_EVENT_SAMPLES_WRITTEN : INTEL_EVENT_LATE_DEPTH_FAILED;
}

static enum intel_event follow_pixels(struct render_job *job,
				      const struct render_coverage *coverage)
{
	struct shading shading = { 0 };
	bool pass = true;

	if (!render_get(job, &computes_depth) &&
	    !render_test_depth(job, coverage->least_depth, coverage->most_depth, &pass))
		return INTEL_EVENT_NONE;
	if (!pass)
		return INTEL_EVENT_EARLY_DEPTH_FAILED;
	job->work.events[INTEL_EVENT_EARLY_DEPTH_PASSED] += coverage->pixels;
	if (!shade(job, coverage, &shading))
		return INTEL_EVENT_SAMPLES_WRITTEN;

	const enum intel_event end = test_after_shading(job, &shading);

	if (end == INTEL_EVENT_SAMPLES_WRITTEN)
		write_pixels(job, coverage, &shading);
	return end;
}

void render_pixels(struct render_job *job, const struct render_coverage *coverage)
{
	const uint64_t pixels = coverage->pixels;
	const enum intel_event end = pixels ? follow_pixels(job, coverage) : INTEL_EVENT_NONE;
	uint64_t *events = job->work.events;

	job->work.clocks = MAX(job->work.clocks, 1 + pixels / PIXELS_PER_CLOCK);
	events[INTEL_EVENT_PIXELS_RASTERIZED] += coverage->quads * RENDER_QUAD_PIXELS;
	events[INTEL_EVENT_SAMPLES_LIT] += pixels;
	if (end != INTEL_EVENT_NONE)
		events[end] += pixels;
	/* Intel's formula for Haswell takes the killed pixels out of this count. */
	if (end == INTEL_EVENT_LATE_DEPTH_FAILED ||
	    end == (job->verx10 < 80 ? INTEL_EVENT_PIXELS_KILLED : INTEL_EVENT_ALPHA_FAILED))
		events[INTEL_EVENT_LATE_TESTS_FAILED] += pixels;
	if (end != INTEL_EVENT_SAMPLES_WRITTEN)
		return;
	events[INTEL_EVENT_MEMORY_BYTES_WRITTEN] += pixels * RENDER_PIXEL_BYTES;
	if (render_get(job, &blends)) {
		events[INTEL_EVENT_SAMPLES_BLENDED] += pixels;
		events[INTEL_EVENT_MEMORY_BYTES_READ] += pixels * RENDER_PIXEL_BYTES;
	}
	if (render_get(job, &wm_statistics))
		job->work.statistics[INTEL_STAT_PS_DEPTH_COUNT] += pixels;
}
