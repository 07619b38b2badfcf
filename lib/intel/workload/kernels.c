#include "intel/workload/kernels.h"

#include "intel/workload/builder.h"
#include "intel/workload/exercise.h"
#include "intel/workload/messages.h"

/* What a thread is given in its first registers. */
#define THREAD_HEADER GCT_G(0)
#define GROUP_X gct_eu_dword(THREAD_HEADER, 1)
#define PIXEL_POSITIONS GCT_G(1)
#define URB_HANDLES GCT_G(1)

#define CHANNEL_NUMBERS GCT_G(10)
#define CHANNEL_OFFSETS GCT_G(12)
#define LINE_OFFSET GCT_G(14)
#define TEXEL_COLUMNS GCT_G(16)

#define COLOUR_CHANNELS 4
#define TARGET_WRITE_HEADER_REGISTERS 2
#define COMPUTED_DEPTH 0.5F
#define VERTEX_HEADER_DWORDS 4

#define PLANE_COEFFICIENTS 3
#define URB_WRITE_TRANSPOSED (2 << 10)
#define URB_ENTRY_USED (1 << 14)
#define URB_ENTRY_COMPLETE (1 << 15)

#define URB_WRITE_INTERLEAVED (1 << 14) /* On gen7. */
#define URB_MASKS_DWORD 5
#define URB_ALL_CHANNELS 0xff00
#define PAIR_REGISTERS 3 /* The message's header, the vertices' headers, and their positions. */

#define SAMPLER_LOAD (7 << 12)
#define SAMPLER_WIDTH(code) ((code) << 17)

static uint32_t colour_channel(uint32_t colour, unsigned int channel)
{
	return gct_float_bits((float)(colour >> 8 * channel & UINT8_MAX) / UINT8_MAX);
}

/* Fills @to with @value, if the exercise went right, and else with another. */
static void fill_by_exercise(struct gct_kernel *kernel, unsigned int channels,
			     struct gct_eu_operand to, uint32_t value,
			     const struct gct_exercise *exercise)
{
	if (exercise->operation == GCT_DO_NOTHING)
		return;
	gct_eu_fill(kernel, GCT_ADDRESSES, 0);

	const struct gct_eu_operand result = gct_eu_exercise(kernel, exercise, GCT_INPUT_SURFACE);

	gct_eu_compute(kernel, GCT_EU_ADD, channels, to, result,
		       GCT_CONSTANT(value - gct_exercise_result(exercise)));
}

/* The row and the level are left out of the message, which makes them 0. */
static void load_texel(struct gct_kernel *kernel, unsigned int registers)
{
	gct_eu_move(kernel, GCT_SIMD_WIDTH, TEXEL_COLUMNS, GCT_CONSTANT(GCT_TEXEL));
	gct_eu_await_arithmetic(kernel);
	gct_eu_send(kernel, &(const struct gct_message){
				    .unit = GCT_TO_SAMPLER,
				    .function = SAMPLER_LOAD | GCT_INPUT_SURFACE |
						SAMPLER_WIDTH(kernel->isa->sampler_simd16),
				    .payload = { TEXEL_COLUMNS, registers },
				    .reply = { GCT_M(0), COLOUR_CHANNELS * registers },
				    .channels = GCT_SIMD_WIDTH,
				    .masked = true,
			    });
	gct_eu_await_reply(kernel);
}

struct gct_kernel gct_pixel_kernel(const struct gct_isa *isa, const struct gct_scene *scene)
{
	const unsigned int registers = gct_eu_registers(isa, GCT_SIMD_WIDTH);
	const uint32_t colour = scene->rectangle.colour;
	/* Ironlake needs the header, and takes all channels of eight pixels before the next eight.
	 */
	const bool has_header = isa->send_copies_header;
	const unsigned int first = has_header ? TARGET_WRITE_HEADER_REGISTERS : 0;
	struct gct_kernel kernel = { .isa = isa };
	struct gct_message write = {
		.unit = GCT_TO_RENDER_CACHE,
		.function = isa->render_target_write,
		.payload = { GCT_M(0), first + COLOUR_CHANNELS * registers },
		.channels = GCT_SIMD_WIDTH,
		.has_header = has_header,
		.in_pixel_order = true,
		.masked = true,
		.predicated = scene->pixels == GCT_PIXELS_DISCARDED,
		.ends_thread = true,
	};

	if (has_header)
		gct_eu_move(&kernel, isa->register_dwords, GCT_M(1), PIXEL_POSITIONS);
	if (scene->pixels == GCT_PIXELS_TEXTURED)
		load_texel(&kernel, registers);
	else
		for (unsigned int i = 0; i < COLOUR_CHANNELS * registers; i++)
			gct_eu_fill(&kernel, GCT_M(first + i),
				    colour_channel(colour, has_header ? i % COLOUR_CHANNELS :
									i / registers));
	fill_by_exercise(&kernel, GCT_SIMD_WIDTH, GCT_M(0), colour_channel(colour, 0),
			 &scene->pixel_exercise);
	if (scene->pixels == GCT_PIXELS_FAIL_LATE_DEPTH) {
		gct_eu_move(&kernel, GCT_SIMD_WIDTH, GCT_M(write.payload.count),
			    GCT_CONSTANT(gct_float_bits(COMPUTED_DEPTH)));
		write.payload.count += registers;
		write.extended = isa->depth_follows_colour;
	}
	if (write.predicated)
		gct_eu_move(&kernel, 1, GCT_FLAG, gct_eu_typed(GCT_CONSTANT(0), GCT_WORD));
	gct_eu_send(&kernel, &write);
	return kernel;
}

static struct gct_kernel vertex_pair_kernel(const struct gct_isa *isa)
{
	const unsigned int channels = isa->register_dwords;
	struct gct_kernel kernel = { .isa = isa };

	/* The thread's header has the handles of its two entries. */
	gct_eu_move(&kernel, channels, GCT_M(0), THREAD_HEADER);
	gct_eu_compute(&kernel, GCT_EU_OR, 1, gct_eu_dword(GCT_M(0), URB_MASKS_DWORD),
		       gct_eu_dword(THREAD_HEADER, URB_MASKS_DWORD),
		       GCT_CONSTANT(URB_ALL_CHANNELS));
	gct_eu_fill(&kernel, GCT_M(1), 0);
	gct_eu_move(&kernel, channels, GCT_M(2), GCT_G(GCT_FIRST_ATTRIBUTE_REGISTER));
	gct_eu_send(&kernel, &(const struct gct_message){
				     .unit = GCT_TO_URB,
				     .function = URB_WRITE_INTERLEAVED | URB_ENTRY_COMPLETE,
				     .payload = { GCT_M(0), PAIR_REGISTERS },
				     .channels = channels,
				     .has_header = true,
				     .masked = true,
				     .ends_thread = true,
			     });
	return kernel;
}

struct gct_kernel gct_vertex_kernel(const struct gct_isa *isa, const struct gct_exercise *exercise)
{
	const unsigned int channels = isa->register_dwords;
	struct gct_kernel kernel = { .isa = isa };

	if (isa->shades_vertex_pairs)
		return vertex_pair_kernel(isa);
	gct_eu_move(&kernel, channels, GCT_M(0), URB_HANDLES);
	for (unsigned int i = 0; i < VERTEX_HEADER_DWORDS; i++)
		gct_eu_fill(&kernel, GCT_M(1 + i), 0);
	for (unsigned int i = VERTEX_HEADER_DWORDS; i < GCT_VERTEX_DWORDS; i++)
		gct_eu_move(&kernel, channels, GCT_M(1 + i),
			    GCT_G(GCT_FIRST_ATTRIBUTE_REGISTER + i - VERTEX_HEADER_DWORDS));
	/* The last dword is w. */
	fill_by_exercise(&kernel, channels, GCT_M(GCT_VERTEX_DWORDS), gct_float_bits(1), exercise);
	gct_eu_end_with_vertex(&kernel, GCT_M(0));
	return kernel;
}

struct gct_kernel gct_setup_kernel(const struct gct_isa *isa)
{
	struct gct_kernel kernel = { .isa = isa };

	for (unsigned int m = 1; m <= PLANE_COEFFICIENTS; m++)
		gct_eu_fill(&kernel, GCT_M(m), gct_float_bits(0));
	gct_eu_send(&kernel,
		    &(const struct gct_message){
			    .unit = GCT_TO_URB,
			    .function = URB_WRITE_TRANSPOSED | URB_ENTRY_USED | URB_ENTRY_COMPLETE,
			    .payload = { GCT_M(0), 1 + PLANE_COEFFICIENTS },
			    .channels = isa->register_dwords,
			    .has_header = true,
			    .ends_thread = true,
		    });
	return kernel;
}

#define OWORD_HEADER GCT_M(0)
#define RECORD GCT_M(1)
#define THREAD_END GCT_M(2)

/* It waits for the moves before it, on behalf of the store that follows. */
static void copy_thread_header(struct gct_kernel *kernel)
{
	gct_eu_compute(kernel, GCT_EU_MOVE, kernel->isa->register_dwords, THREAD_END, THREAD_HEADER,
		       GCT_NONE);
}

static void end_compute_thread(struct gct_kernel *kernel)
{
	gct_eu_send(kernel, &(const struct gct_message){
				    .unit = kernel->isa->thread_end_unit,
				    .function = kernel->isa->thread_end,
				    .payload = { THREAD_END, 1 },
				    .channels = kernel->isa->register_dwords,
				    .ends_thread = true,
			    });
}

struct gct_kernel gct_compute_kernel(const struct gct_isa *isa, uint32_t marker)
{
	struct gct_kernel kernel = { .isa = isa };

	gct_eu_fill(&kernel, OWORD_HEADER, 0);
	gct_eu_fill(&kernel, RECORD, marker);
	gct_eu_point_at_oword(&kernel, OWORD_HEADER, GROUP_X);
	gct_eu_move(&kernel, 1, RECORD, GROUP_X);
	copy_thread_header(&kernel);
	gct_eu_store_oword(&kernel, OWORD_HEADER);
	end_compute_thread(&kernel);
	return kernel;
}

static void compute_channel_offsets(struct gct_kernel *kernel)
{
	enum {
		NIBBLES = 8
	};
	struct gct_eu_operand numbers = gct_eu_typed(CHANNEL_NUMBERS, GCT_WORD), upper = numbers;

	upper.byte = NIBBLES * sizeof(uint16_t);
	gct_eu_move(kernel, NIBBLES, numbers, gct_eu_typed(GCT_CONSTANT(0x76543210), GCT_NIBBLES));
	gct_eu_move(kernel, NIBBLES, upper, gct_eu_typed(GCT_CONSTANT(0xfedcba98), GCT_NIBBLES));
	gct_eu_compute(kernel, GCT_EU_MOVE, GCT_SIMD_WIDTH, CHANNEL_OFFSETS, numbers, GCT_NONE);
	gct_eu_compute(kernel, GCT_EU_SHIFT_LEFT, GCT_SIMD_WIDTH, CHANNEL_OFFSETS, CHANNEL_OFFSETS,
		       GCT_CONSTANT(g_bit_storage(sizeof(uint32_t)) - 1));
}

/* @offset is within the group's struct gct_group_lines. */
static void point_at_line(struct gct_kernel *kernel, uint32_t offset)
{
	const struct gct_eu_operand line = gct_eu_dword(LINE_OFFSET, 0);

	gct_eu_compute(kernel, GCT_EU_SHIFT_LEFT, 1, line, GROUP_X,
		       GCT_CONSTANT(g_bit_storage(sizeof(struct gct_group_lines)) - 1));
	gct_eu_compute(kernel, GCT_EU_ADD, 1, line, line, GCT_CONSTANT(offset));
	gct_eu_compute(kernel, GCT_EU_ADD, GCT_SIMD_WIDTH, GCT_ADDRESSES, CHANNEL_OFFSETS, line);
}

struct gct_kernel gct_exercise_kernel(const struct gct_isa *isa,
				      const struct gct_exercise *exercise, bool loads_uncached)
{
	const struct gct_eu_operand data =
		GCT_G(GCT_ADDRESSES.number + gct_eu_registers(isa, GCT_SIMD_WIDTH));
	struct gct_kernel kernel = { .isa = isa, .loads_uncached = loads_uncached };

	compute_channel_offsets(&kernel);
	if (gct_exercise_uses_local_memory(exercise))
		gct_eu_compute(&kernel, GCT_EU_MOVE, GCT_SIMD_WIDTH, GCT_ADDRESSES, CHANNEL_OFFSETS,
			       GCT_NONE);
	else
		point_at_line(&kernel, offsetof(struct gct_group_lines, operand));

	const struct gct_eu_operand result = gct_eu_exercise(&kernel, exercise, GCT_OUTPUT_SURFACE);

	point_at_line(&kernel, offsetof(struct gct_group_lines, result));
	gct_eu_compute(&kernel, GCT_EU_MOVE, GCT_SIMD_WIDTH, data, result, GCT_NONE);
	copy_thread_header(&kernel);
	gct_eu_access(&kernel, GCT_STORE, GCT_SIMD_WIDTH, GCT_OUTPUT_SURFACE, GCT_ADDRESSES,
		      GCT_NONE);
	end_compute_thread(&kernel);
	return kernel;
}
