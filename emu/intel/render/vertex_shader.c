/* The vertex shader, from Haswell on. */
#include "intel/render/draw.h"
#include "intel/render/thread.h"

#define ENTRY_DWORDS (2 * RENDER_COMPONENTS)
#define PAIR 2
#define VERTEX_CHANNELS 0xfU /* Those of the first of a pair. */
#define CHANNEL_MASKS_DWORD 5
#define ALL_CHANNEL_MASKS 0xff00

/* clang-format off */
static const struct render_field kernel_pointer = RENDER_FIELD("Kernel Start Pointer",
	{ 75, VS, 1, 31, 6 });
static const struct render_field first_input = RENDER_FIELD("Dispatch GRF Start Register For URB Data",
	{ 75, VS, 4, 24, 20 }, { 80, VS, 6, 24, 20 });
static const struct render_field input_rows = RENDER_FIELD("Vertex URB Entry Read Length",
	{ 75, VS, 4, 16, 11 }, { 80, VS, 6, 16, 11 });
static const struct render_field statistics = RENDER_FIELD("Statistics Enable",
	{ 75, VS, 5, 10, 10 }, { 80, VS, 7, 10, 10 });
static const struct render_field binding_table = RENDER_FIELD("Pointer to VS Binding Table",
	{ 75, BINDING_TABLE_POINTERS_VS, 1, 15, 5 }, { 125, BINDING_TABLE_POINTERS_VS, 1, 20, 5 });

static const struct render_limit limits[] = {
	{ 1, RENDER_FIELD("Enable", { 75, VS, 5, 0, 0 }, { 80, VS, 7, 0, 0 }) },
	{ 0, RENDER_FIELD("Single Vertex Dispatch", { 75, VS, 2, 31, 31 }, RENDER_GONE(80)) },
	{ 1, RENDER_FIELD("SIMD8 Dispatch Enable", { 80, VS, 7, 2, 2 }, RENDER_GONE(200)) },
	{ 0, RENDER_FIELD("Vertex URB Entry Read Offset", { 75, VS, 4, 9, 4 }, { 80, VS, 6, 9, 4 }) },
};
/* clang-format on */

/* The vertices of one thread. */
struct shading {
	struct render_vertex *positions;
	unsigned int count;
};

/* On Haswell a register holds an element of two vertices; later, a component of each channel's. */
static bool shades_pairs(const struct render_job *job)
{
	return job->verx10 < 80;
}

static unsigned int thread_vertices(const struct render_job *job)
{
	return shades_pairs(job) ? PAIR : render_register_dwords(job);
}

/* Among the dwords of a thread's elements, coming or going. */
static unsigned int place_of(const struct render_job *job, unsigned int vertex,
			     unsigned int element, unsigned int component)
{
	if (shades_pairs(job))
		return (element * PAIR + vertex) * RENDER_COMPONENTS + component;
	return (element * RENDER_COMPONENTS + component) * thread_vertices(job) + vertex;
}

static bool is_whole_entry_write(const struct render_job *job, uint32_t descriptor)
{
	enum {
		LAST_INTERLEAVED_WRITE_WITH_HEADER = 1 << 19 | 1 << 15 | 1 << 14,
		SIMD8_WRITE_WITH_HEADER = 1 << 19 | 7,
		STORE_OF_EIGHT_DWORDS = 4 << 12 | 2 << 9 | 2 << 7 | 4
	};

	if (job->verx10 >= 200)
		return render_bits(descriptor, 15, 0) == STORE_OF_EIGHT_DWORDS;
	return render_bits(descriptor, 19, 0) ==
	       (shades_pairs(job) ? LAST_INTERLEAVED_WRITE_WITH_HEADER : SIMD8_WRITE_WITH_HEADER);
}

static bool check_header(struct render_thread *thread, const struct render_send *send,
			 unsigned int count)
{
	uint32_t handles[RENDER_MAX_CHANNELS], masks;

	if (!render_read_message(thread, send, "a vertex's handle",
				 (struct render_span){ 0, count }, handles))
		return false;
	for (unsigned int i = 0; i < count; i++)
		if (handles[i] != ~i)
			return render_malformed(thread->job,
						"the vertex shader does not write to its handles");
	if (!shades_pairs(thread->job))
		return true;
	return render_read_message(thread, send, "a vertex's channel mask",
				   (struct render_span){ CHANNEL_MASKS_DWORD, 1 }, &masks) &&
	       ((masks & ALL_CHANNEL_MASKS) == ALL_CHANNEL_MASKS ||
		render_malformed(thread->job, "the vertex shader masks a part of its vertices"));
}

static bool receive_vertices(void *unit, struct render_thread *thread,
			     const struct render_instruction *instruction)
{
	const struct render_send *send = &instruction->send;
	struct render_job *job = thread->job;
	const struct render_span entries = { render_register_dwords(job),
					     ENTRY_DWORDS * thread_vertices(job) };
	uint32_t values[ENTRY_DWORDS * RENDER_MAX_CHANNELS];
	struct shading *shading = unit;

	if (send->function != SFID_URB || !send->ends_thread ||
	    !is_whole_entry_write(job, send->descriptor))
		return render_unmodelled(job, "a vertex shader's message %#x to function %u",
					 send->descriptor, send->function);
	if (!check_header(thread, send, shading->count) ||
	    !render_read_message(thread, send, "a vertex", entries, values))
		return false;
	for (unsigned int i = 0; i < shading->count; i++)
		for (unsigned int c = 0; c < RENDER_COMPONENTS; c++)
			shading->positions[i].at[c] =
				render_float(values[place_of(job, i, RENDER_POSITION_ELEMENT, c)]);
	return true;
}

static bool load_inputs(struct render_thread *thread, uint64_t first_vertex, unsigned int count)
{
	struct render_job *job = thread->job;
	const unsigned int dwords = render_register_dwords(job);
	/* In the thread's header, or in a register after it. */
	const unsigned int handles = shades_pairs(job) ? 0 : dwords;
	const unsigned int first = render_get(job, &first_input) * dwords;
	const unsigned int elements = MIN(MIN(job->state->element_count, RENDER_VERTEX_ELEMENTS),
					  2 * render_get(job, &input_rows));

	if (first < handles + dwords ||
	    first + place_of(job, 0, elements, 0) > RENDER_GRFS * dwords)
		return render_malformed(job, "the vertex shader's inputs do not fit its registers");
	render_start_thread(thread, dwords);
	thread->channels = 0;
	if (shades_pairs(job))
		render_set_dword(thread, CHANNEL_MASKS_DWORD, 0);
	for (unsigned int i = 0; i < thread_vertices(job); i++) {
		if (i < count)
			thread->channels |= shades_pairs(job) ?
						    VERTEX_CHANNELS << i * RENDER_COMPONENTS :
						    1U << i;
		render_set_dword(thread, handles + i, ~i);
		for (unsigned int index = 0; index < elements; index++) {
			struct render_vertex element = { 0 };

			if (i < count && !render_fetch(job, index, first_vertex + i, &element))
				return false;
			for (unsigned int c = 0; c < RENDER_COMPONENTS; c++)
				render_set_dword(thread, first + place_of(job, i, index, c),
						 render_float_bits(element.at[c]));
		}
	}
	return true;
}

bool render_shade_vertices(struct render_job *job, uint32_t first, struct render_vertex *positions,
			   unsigned int count)
{
	const unsigned int each = thread_vertices(job);
	g_autofree struct render_kernel *kernel = g_new(struct render_kernel, 1);
	struct render_thread thread = { job, 1,
					.binding_table = render_pointer(job, &binding_table) };

	if (!render_within_limits(job, limits, G_N_ELEMENTS(limits)) ||
	    !render_load_kernel(job, "the vertex shader", render_pointer(job, &kernel_pointer),
				kernel))
		return false;
	for (unsigned int done = 0; done < count; done += each) {
		struct shading shading = { &positions[done], MIN(count - done, each) };

		if (!load_inputs(&thread, (uint64_t)first + done, shading.count) ||
		    !render_run_thread(&thread, kernel, receive_vertices, &shading))
			return false;
	}
	render_add_load(job, kernel, INTEL_STAGE_VS, (count + each - 1) / each, count);
	if (intel_engine_has_fault(job->engine, FAULT_VERTEX_THREADS_LOST))
		job->work.events[INTEL_EVENT_THREADS + INTEL_STAGE_VS] = 0;
	if (render_get(job, &statistics))
		job->work.statistics[INTEL_STAT_VS_INVOCATIONS] += count;
	return true;
}
