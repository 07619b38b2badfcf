/* A thread's messages to the data ports and the sampler. Descriptors are Mesa's brw_eu.h. */
#include "intel/render/surface.h"
#include "intel/render/thread.h"

#define LOCAL_MEMORY_INDEX 254
#define LINE_BYTES 64
#define OWORD_DWORDS 4
#define HEADER_OFFSET 2
#define COLOURS 4

enum operation {
	LOAD,
	STORE,
	INCREMENT,
};

/* A message, in whichever form it came. */
struct access {
	enum operation operation;
	unsigned int surface;
	unsigned int count; /* Of dwords. */
	uint32_t enabled; /* A bit for each. */
	uint32_t offsets[RENDER_MAX_CHANNELS];
	uint32_t data[RENDER_MAX_CHANNELS];
};

static bool unmodelled(struct render_thread *thread, const struct render_send *send)
{
	return render_unmodelled(thread->job, "the message %#x to function %u", send->descriptor,
				 send->function);
}

/* How many dwords of a message hold @count values, which start at a register. */
static unsigned int padded(const struct render_thread *thread, unsigned int count)
{
	return MAX(count, render_register_dwords(thread->job));
}

/* An offset for each channel, and then a store's data. */
static bool read_scattered(struct render_thread *thread,
			   const struct render_instruction *instruction, struct access *access)
{
	const struct render_send *send = &instruction->send;
	const unsigned int count = access->count = instruction->channels;

	return render_active_channels(thread, instruction, &access->enabled) &&
	       render_read_message(thread, send, "an address", (struct render_span){ 0, count },
				   access->offsets) &&
	       (access->operation != STORE ||
		render_read_message(thread, send, "a store's data",
				    (struct render_span){ padded(thread, count), count },
				    access->data));
}

/* One offset, in units of @unit bytes, and then an OWord of data in the next register. */
static bool read_block(struct render_thread *thread, const struct render_send *send,
		       unsigned int offset_dword, unsigned int unit, struct access *access)
{
	uint32_t offset = 0;

	access->count = OWORD_DWORDS;
	access->enabled = render_bits(UINT32_MAX, OWORD_DWORDS - 1, 0);
	if (!render_read_message(thread, send, "a block's offset",
				 (struct render_span){ offset_dword, 1 }, &offset))
		return false;
	for (unsigned int i = 0; i < OWORD_DWORDS; i++)
		access->offsets[i] = offset * unit + i * sizeof(uint32_t);
	return render_read_message(thread, send, "a block's data",
				   (struct render_span){ padded(thread, 1), OWORD_DWORDS },
				   access->data);
}

static bool decode_block_write(struct render_thread *thread, const struct render_send *send,
			       struct access *access)
{
	enum {
		OWORD_BLOCK_WRITE = 8,
		ONE_OWORD_LOW = 0
	};

	if (render_bits(send->descriptor, 18, 14) != OWORD_BLOCK_WRITE ||
	    render_bits(send->descriptor, 10, 8) != ONE_OWORD_LOW)
		return unmodelled(thread, send);
	if (!send->has_header || render_message_dwords(thread, send) != 2 * padded(thread, 1))
		return render_malformed(thread->job,
					"a write of one OWord needs a header and one register");
	access->operation = STORE;
	access->surface = render_bits(send->descriptor, 7, 0);
	return read_block(thread, send, HEADER_OFFSET, RENDER_OWORD_BYTES, access);
}

static bool decode_untyped(struct render_thread *thread,
			   const struct render_instruction *instruction, struct access *access)
{
	/* Each with its control bits: only the first of four dwords, or the atomic's operation. */
	static const struct {
		uint32_t bits;
		enum operation operation;
		unsigned int channels;
	} forms[] = {
		{ 1 << 6 | 0x1e, LOAD, 16 },	  { 1 << 6 | 0x2e, LOAD, 8 },
		{ 9 << 6 | 0x1e, STORE, 16 },	  { 9 << 6 | 0x2e, STORE, 8 },
		{ 2 << 6 | 0x05, INCREMENT, 16 }, { 2 << 6 | 0x15, INCREMENT, 8 },
	};
	const struct render_send *send = &instruction->send;

	access->surface = render_bits(send->descriptor, 7, 0);
	for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
		if (render_bits(send->descriptor, 19, 8) != forms[i].bits)
			continue;
		if (instruction->channels != forms[i].channels)
			return render_malformed(thread->job,
						"a message for %u channels is sent by %u",
						forms[i].channels, instruction->channels);
		access->operation = forms[i].operation;
		return read_scattered(thread, instruction, access);
	}
	return unmodelled(thread, send);
}

static bool decode_load_store(struct render_thread *thread,
			      const struct render_instruction *instruction, struct access *access)
{
	enum {
		OP_LOAD = 0,
		OP_STORE = 4,
		OP_ATOMIC_INC = 8,
		A32_D32 = 2 | 2 << 2,
		ONE_ELEMENT = 0,
		BLOCK_OF_FOUR = 3 | 1 << 3,
		FLAT = 0,
		BY_BINDING_TABLE = 3
	};
	const struct render_send *send = &instruction->send;
	const uint32_t operation = render_bits(send->descriptor, 5, 0);
	const uint32_t shape = render_bits(send->descriptor, 15, 12);
	const bool local = send->function == SFID_LOCAL_MEMORY;

	if (thread->job->verx10 < 125)
		return render_malformed(thread->job, "this GPU has no function %u", send->function);
	if (render_bits(send->descriptor, 11, 7) != A32_D32 ||
	    render_bits(send->descriptor, 30, 29) != (local ? FLAT : BY_BINDING_TABLE) ||
	    render_bits(send->extended_descriptor, 23, 0) ||
	    (operation != OP_LOAD && operation != OP_STORE && operation != OP_ATOMIC_INC))
		return unmodelled(thread, send);
	if (operation == OP_STORE && !send->parts[1].count)
		return render_malformed(thread->job, "a store has no second source for its data");
	access->operation = operation == OP_LOAD ? LOAD : operation == OP_STORE ? STORE : INCREMENT;
	access->surface =
		local ? LOCAL_MEMORY_INDEX : render_bits(send->extended_descriptor, 31, 24);
	if (shape == BLOCK_OF_FOUR && operation == OP_STORE && instruction->channels == 1)
		return read_block(thread, send, 0, 1, access);
	return shape == ONE_ELEMENT ? read_scattered(thread, instruction, access) :
				      unmodelled(thread, send);
}

static void operate(const struct render_thread *thread, struct access *access, unsigned int i,
		    uint32_t *dword)
{
	if (access->operation == LOAD)
		access->data[i] = *dword;
	else
		*dword = access->operation == STORE ? access->data[i] : *dword + thread->copies;
}

/* In both kinds of memory, a dword out of bounds reads as 0 and is not written, as on silicon. */

static bool access_local(struct render_thread *thread, struct access *access)
{
	if (!thread->local_memory)
		return render_malformed(thread->job,
					"a thread with no shared local memory uses it");
	for (unsigned int i = 0; i < access->count; i++) {
		const uint32_t offset = access->offsets[i] & ~3U;

		if (!(access->enabled & 1U << i) || offset >= thread->local_bytes)
			continue;
		if (offset >= RENDER_LOCAL_BYTES)
			return render_unmodelled(thread->job, "local memory from byte %u on",
						 RENDER_LOCAL_BYTES);
		operate(thread, access, i, &thread->local_memory[offset / sizeof(uint32_t)]);
	}
	return true;
}

static bool access_buffer(struct render_thread *thread, const struct render_buffer *buffer,
			  struct access *access)
{
	struct render_job *job = thread->job;

	for (unsigned int i = 0; i < access->count; i++) {
		const uint64_t address = buffer->address + access->offsets[i];
		uint32_t dword = 0;

		if (!(access->enabled & 1U << i) ||
		    access->offsets[i] + sizeof(dword) > buffer->size)
			continue;
		if (access->operation != STORE &&
		    !intel_engine_read(job->engine, address, &dword, sizeof(dword)))
			return render_malformed(job, "the buffer cannot be read");
		operate(thread, access, i, &dword);
		if (access->operation != LOAD &&
		    !intel_engine_write(job->engine, address, &dword, sizeof(dword)))
			return render_malformed(job, "the buffer cannot be written");
	}
	return true;
}

static bool access_global(struct render_thread *thread, const struct render_send *send,
			  struct access *access)
{
	struct render_job *job = thread->job;
	struct render_buffer buffer;

	if (!render_bind_buffer(job, thread->binding_table, access->surface, &buffer))
		return false;
	if (!buffer.is_raw && send->function != SFID_DATA_CACHE)
		return render_malformed(job, "an untyped message needs a buffer in the format RAW");
	return access_buffer(thread, &buffer, access);
}

static unsigned int lines_touched(const struct access *access)
{
	unsigned int lines = 0;
	uint32_t previous = UINT32_MAX;

	for (unsigned int i = 0; i < access->count; i++) {
		if (!(access->enabled & 1U << i))
			continue;
		lines += access->offsets[i] / LINE_BYTES != previous;
		previous = access->offsets[i] / LINE_BYTES;
	}
	return lines;
}

/* The model has no caches: all that is not local goes to memory. */
static void count_access(const struct render_thread *thread, const struct access *access)
{
	const uint64_t bytes =
		thread->copies * __builtin_popcount(access->enabled) * sizeof(uint32_t);
	const uint64_t lines = thread->copies * lines_touched(access);
	const unsigned int is_store = access->operation == STORE;
	uint64_t *events = thread->job->work.events;

	if (access->surface == LOCAL_MEMORY_INDEX) {
		if (access->operation == INCREMENT)
			return;
		events[INTEL_EVENT_SLM_READS + is_store] += lines;
		events[INTEL_EVENT_SLM_BYTES_READ + is_store] += bytes;
		return;
	}
	events[INTEL_EVENT_SHADER_MEMORY_ACCESSES] += lines;
	if (access->operation == INCREMENT) {
		events[INTEL_EVENT_SHADER_ATOMICS] += thread->copies;
		return;
	}
	events[INTEL_EVENT_SHADER_READS + is_store] += thread->copies;
	events[INTEL_EVENT_SHADER_BYTES_READ + is_store] += bytes;
	events[INTEL_EVENT_MEMORY_BYTES_READ + is_store] += lines * LINE_BYTES;
}

static bool give_reply(struct render_thread *thread, const struct render_send *send,
		       const uint32_t *values, unsigned int count)
{
	const unsigned int dwords = render_register_dwords(thread->job);

	if (send->reply.count * dwords != (count ? padded(thread, count) : 0))
		return render_malformed(thread->job, "the message %#x has a reply of %u dwords",
					send->descriptor, count);
	for (unsigned int i = 0; i < count; i++)
		render_set_dword(thread, send->reply.first * dwords + i, values[i]);
	return true;
}

/* Xe2's typed store of a block, if that is whole pixels of one row. After IGT's iga64_macros.h. */
static bool store_image_block(struct render_thread *thread, const struct render_send *send)
{
	enum {
		STORE_BLOCK_2D = 7,
		BY_BINDING_TABLE = 3,
		PLACE_DWORD = 5
	};
	enum {
		FIRST_BYTE,
		ROW,
		LAST_BYTE, /* Of the block. The bits above it give a height. */
		PLACE_DWORDS
	};
	struct access access = { STORE, render_bits(send->extended_descriptor, 31, 24) };
	uint32_t place[PLACE_DWORDS] = { 0 };
	struct render_target image;

	if (thread->job->verx10 < 200 || render_bits(send->descriptor, 15, 0) != STORE_BLOCK_2D ||
	    render_bits(send->descriptor, 30, 29) != BY_BINDING_TABLE ||
	    render_bits(send->extended_descriptor, 23, 0))
		return unmodelled(thread, send);
	if (!render_read_message(thread, send, "a block's place",
				 (struct render_span){ PLACE_DWORD, PLACE_DWORDS }, place))
		return false;
	if (place[LAST_BYTE] >= LINE_BYTES || place[FIRST_BYTE] > INT32_MAX ||
	    (place[FIRST_BYTE] | (place[LAST_BYTE] + 1)) % RENDER_PIXEL_BYTES)
		return render_unmodelled(thread->job, "a block other than 1 to 16 pixels of a row");
	access.count = (place[LAST_BYTE] + 1) / RENDER_PIXEL_BYTES;
	access.enabled = render_bits(UINT32_MAX, access.count - 1, 0);
	for (unsigned int i = 0; i < access.count; i++)
		access.offsets[i] = place[FIRST_BYTE] + i * RENDER_PIXEL_BYTES;
	if (!render_read_message(thread, send, "a block's data",
				 (struct render_span){ padded(thread, 1), access.count },
				 access.data) ||
	    !render_bind_target(thread->job, thread->binding_table, access.surface, &image))
		return false;

	const struct render_buffer row = {
		image.address + (uint64_t)place[ROW] * image.pitch,
		place[ROW] < image.height ? image.width * RENDER_PIXEL_BYTES : 0,
	};

	count_access(thread, &access);
	return access_buffer(thread, &row, &access) && give_reply(thread, send, NULL, 0);
}

static bool is_plain_simd16(const struct render_thread *thread, const struct render_send *send)
{
	return thread->job->verx10 >= 70 && !send->has_header &&
	       render_bits(send->descriptor, 18, 17) == (thread->job->verx10 >= 200 ? 1 : 2);
}

/* "sample" at two coordinates. Which texels those are is left to the draw. */
static bool sample_probes(struct render_thread *thread, const struct render_send *send)
{
	const unsigned int dwords = render_register_dwords(thread->job);
	struct render_probes *probes = thread->probes;
	uint32_t coordinates[2 * RENDER_PROBES];

	if (!probes || probes->sampled || !is_plain_simd16(thread, send) ||
	    render_message_dwords(thread, send) != G_N_ELEMENTS(coordinates) ||
	    send->reply.count * dwords != COLOURS * RENDER_PROBES)
		return unmodelled(thread, send);
	if (!render_read_message(thread, send, "a texel's place",
				 (struct render_span){ 0, G_N_ELEMENTS(coordinates) }, coordinates))
		return false;
	memcpy(probes->coordinates, coordinates, sizeof(coordinates));
	probes->sampled = true;
	probes->surface = render_bits(send->descriptor, 7, 0);
	probes->sampler = render_bits(send->descriptor, 11, 8);
	thread->texel_reads++;
	render_set_texels(thread, send->reply.first * dwords, COLOURS * RENDER_PROBES);
	return true;
}

/* "ld" of 16 channels, with only the column given. */
static bool load_texels(struct render_thread *thread, const struct render_instruction *instruction)
{
	enum {
		SAMPLE_LD = 7,
		CHANNELS = 16
	};
	const struct render_send *send = &instruction->send;
	struct render_job *job = thread->job;
	uint32_t columns[CHANNELS], colours[COLOURS][CHANNELS];
	struct render_target texture;

	if (render_bits(send->descriptor, 16, 12) != SAMPLE_LD || !is_plain_simd16(thread, send) ||
	    render_message_dwords(thread, send) != CHANNELS)
		return unmodelled(thread, send);
	if (!render_read_message(thread, send, "a texel's column",
				 (struct render_span){ 0, CHANNELS }, columns) ||
	    !render_bind_target(job, thread->binding_table, render_bits(send->descriptor, 7, 0),
				&texture))
		return false;
	for (unsigned int i = 0; i < CHANNELS; i++) {
		uint8_t texel[COLOURS] = { 0 };

		if (columns[i] < texture.width &&
		    !intel_engine_read(job->engine, texture.address + columns[i] * sizeof(texel),
				       texel, sizeof(texel)))
			return render_malformed(job, "the texture cannot be read");
		render_order_channels(&texture, texel);
		for (unsigned int colour = 0; colour < COLOURS; colour++)
			colours[colour][i] = render_float_bits((float)texel[colour] / UINT8_MAX);
	}
	thread->texel_reads++;
	return give_reply(thread, send, (const uint32_t *)colours, COLOURS * CHANNELS);
}

bool render_is_memory_message(const struct render_send *send)
{
	return !send->ends_thread &&
	       (send->function == SFID_SAMPLER || send->function == SFID_DATA_CACHE ||
		send->function >= SFID_DATA_CACHE_1);
}

bool render_access_memory(struct render_thread *thread,
			  const struct render_instruction *instruction)
{
	const struct render_send *send = &instruction->send;
	struct access access = { 0 };

	if (send->function == SFID_SAMPLER)
		return render_bits(send->descriptor, 16, 12) ? load_texels(thread, instruction) :
							       sample_probes(thread, send);
	if (send->function == SFID_TYPED_MEMORY)
		return store_image_block(thread, send);
	if (send->function < SFID_LOCAL_MEMORY && thread->job->verx10 >= 200)
		return unmodelled(thread, send);
	if (!(send->function == SFID_DATA_CACHE ? decode_block_write(thread, send, &access) :
	      send->function == SFID_DATA_CACHE_1 ?
						  decode_untyped(thread, instruction, &access) :
						  decode_load_store(thread, instruction, &access)))
		return false;
	if (access.operation == INCREMENT && send->reply.count)
		return unmodelled(thread, send);
	if (!(access.surface == LOCAL_MEMORY_INDEX ? access_local(thread, &access) :
						     access_global(thread, send, &access)))
		return false;
	count_access(thread, &access);
	return give_reply(thread, send, access.data, access.operation == LOAD ? access.count : 0);
}
