#include "intel/render/job.h"

#define DRAW (1U << PIPELINE_3D)
#define DISPATCH (1U << PIPELINE_GPGPU)
#define BOTH (DRAW | DISPATCH)
#define SOME_DRAWS 0
#define ANY UINT_MAX
#define VARIES 0
#define GONE 0, 0

#define LONGEST_FIXED_PACKET 22
#define MODIFY_ENABLE 1U
#define GEN6_POINTER_CHANGE (1U << 12) /* Of the PS binding table, or of the CC viewport. */

struct form {
	unsigned int since;
	uint16_t opcode;
	unsigned int length;
};

struct block_type {
	const char *name;
	unsigned int needed_by;
	unsigned int first_needed;
	unsigned int last_needed;
	struct form forms[6];
};

/* clang-format off */
#define NAMED(id, by, first, last, ...) [id] = { #id, by, first, last, { __VA_ARGS__ } }
#define STATE_3D(id, by, first, last, ...) \
	[id] = { "3DSTATE_" #id, by, first, last, { __VA_ARGS__ } }
#define STRUCTURE(id) [id] = { .name = #id }

static const struct block_type types[RENDER_STORED_BLOCKS] = {
	NAMED(STATE_BASE_ADDRESS, BOTH, 50, ANY,
		{ 50, 0x6101, 8 }, { 60, 0x6101, 10 }, { 80, 0x6101, 16 }, { 90, 0x6101, 19 },
		{ 110, 0x6101, 22 }),
	STATE_3D(BINDING_TABLE_POOL_ALLOC, BOTH, 125, ANY, { 75, 0x7919, 3 }, { 80, 0x7919, 4 }),
	STATE_3D(VERTEX_BUFFERS, DRAW, 50, ANY, { 50, 0x7808, VARIES }),
	STATE_3D(VERTEX_ELEMENTS, DRAW, 50, ANY, { 50, 0x7809, VARIES }),
	STATE_3D(VF_STATISTICS, DRAW, 50, ANY, { 50, 0x680b, 1 }),
	STATE_3D(VF_SGVS, DRAW, 80, ANY, { 80, 0x784a, 2 }),
	STATE_3D(VF_INSTANCING, DRAW, 80, ANY, { 80, 0x7849, 3 }),
	STATE_3D(VF_TOPOLOGY, DRAW, 80, ANY, { 80, 0x784b, 2 }),
	STATE_3D(PIPELINED_POINTERS, DRAW, 50, 50, { 50, 0x7800, 7 }, { 60, GONE }),
	NAMED(URB_FENCE, DRAW, 50, 50, { 50, 0x6000, 3 }, { 60, GONE }),
	NAMED(CS_URB_STATE, DRAW, 50, 50, { 50, 0x6001, 2 }, { 60, GONE }),
	NAMED(CONSTANT_BUFFER, DRAW, 50, 50, { 50, 0x6002, 2 }, { 60, GONE }),
	STATE_3D(URB, DRAW, 60, 60, { 60, 0x7805, 3 }, { 70, GONE }),
	STATE_3D(URB_VS, DRAW, 70, ANY, { 70, 0x7830, 2 }),
	STATE_3D(URB_HS, DRAW, 70, ANY, { 70, 0x7831, 2 }),
	STATE_3D(URB_DS, DRAW, 70, ANY, { 70, 0x7832, 2 }),
	STATE_3D(URB_GS, DRAW, 70, ANY, { 70, 0x7833, 2 }),
	STATE_3D(PUSH_CONSTANT_ALLOC_VS, DRAW, 70, ANY, { 70, 0x7912, 2 }),
	STATE_3D(PUSH_CONSTANT_ALLOC_HS, DRAW, 70, ANY, { 70, 0x7913, 2 }),
	STATE_3D(PUSH_CONSTANT_ALLOC_DS, DRAW, 70, ANY, { 70, 0x7914, 2 }),
	STATE_3D(PUSH_CONSTANT_ALLOC_GS, DRAW, 70, ANY, { 70, 0x7915, 2 }),
	STATE_3D(PUSH_CONSTANT_ALLOC_PS, DRAW, 70, ANY, { 70, 0x7916, 2 }),
	STATE_3D(CONSTANT_VS, DRAW, 60, 110,
		{ 60, 0x7815, 5 }, { 70, 0x7815, 7 }, { 80, 0x7815, 11 }),
	STATE_3D(CONSTANT_HS, DRAW, 70, 110, { 70, 0x7819, 7 }, { 80, 0x7819, 11 }),
	STATE_3D(CONSTANT_DS, DRAW, 70, 110, { 70, 0x781a, 7 }, { 80, 0x781a, 11 }),
	STATE_3D(CONSTANT_GS, DRAW, 60, 110,
		{ 60, 0x7816, 5 }, { 70, 0x7816, 7 }, { 80, 0x7816, 11 }),
	STATE_3D(CONSTANT_PS, DRAW, 60, 110,
		{ 60, 0x7817, 5 }, { 70, 0x7817, 7 }, { 80, 0x7817, 11 }),
	STATE_3D(CONSTANT_ALL, DRAW, 120, ANY, { 120, 0x786d, VARIES }),
	STATE_3D(BINDING_TABLE_POINTERS, DRAW, 50, 60,
		{ 50, 0x7801, 6 }, { 60, 0x7801, 4 }, { 70, GONE }),
	STATE_3D(BINDING_TABLE_POINTERS_VS, DRAW, 70, ANY, { 70, 0x7826, 2 }),
	STATE_3D(BINDING_TABLE_POINTERS_HS, DRAW, 70, ANY, { 70, 0x7827, 2 }),
	STATE_3D(BINDING_TABLE_POINTERS_DS, DRAW, 70, ANY, { 70, 0x7828, 2 }),
	STATE_3D(BINDING_TABLE_POINTERS_GS, DRAW, 70, ANY, { 70, 0x7829, 2 }),
	STATE_3D(BINDING_TABLE_POINTERS_PS, DRAW, 70, ANY, { 70, 0x782a, 2 }),
	STATE_3D(SAMPLER_STATE_POINTERS_PS, SOME_DRAWS, 70, ANY, { 70, 0x782f, 2 }),
	STATE_3D(VIEWPORT_STATE_POINTERS, DRAW, 60, 60, { 60, 0x780d, 4 }, { 70, GONE }),
	STATE_3D(VIEWPORT_STATE_POINTERS_CC, DRAW, 70, ANY, { 70, 0x7823, 2 }),
	STATE_3D(VIEWPORT_STATE_POINTERS_SF_CLIP, SOME_DRAWS, 70, ANY, { 70, 0x7821, 2 }),
	STATE_3D(CC_STATE_POINTERS, DRAW, 60, ANY, { 60, 0x780e, 4 }, { 70, 0x780e, 2 }),
	STATE_3D(BLEND_STATE_POINTERS, DRAW, 70, ANY, { 70, 0x7824, 2 }),
	STATE_3D(DEPTH_STENCIL_STATE_POINTERS, DRAW, 70, 75, { 70, 0x7825, 2 }, { 80, GONE }),
	STATE_3D(VS, DRAW, 60, ANY, { 60, 0x7810, 6 }, { 80, 0x7810, 9 }),
	STATE_3D(HS, DRAW, 70, ANY, { 70, 0x781b, 7 }, { 80, 0x781b, 9 }, { 200, 0x781b, 8 }),
	STATE_3D(TE, DRAW, 70, ANY, { 70, 0x781c, 4 }, { 120, 0x781c, 5 }),
	STATE_3D(DS, DRAW, 70, ANY, { 70, 0x781d, 6 }, { 80, 0x781d, 9 }, { 90, 0x781d, 11 }),
	STATE_3D(GS, DRAW, 60, ANY, { 60, 0x7811, 7 }, { 80, 0x7811, 10 }),
	STATE_3D(STREAMOUT, DRAW, 70, ANY, { 70, 0x781e, 3 }, { 80, 0x781e, 5 }),
	STATE_3D(SO_BUFFER, SOME_DRAWS, 75, ANY, { 75, 0x7918, 4 }, { 80, 0x7918, 8 }, { 120, 0x7860, 8 }),
	STATE_3D(SO_DECL_LIST, SOME_DRAWS, 75, ANY, { 75, 0x7917, VARIES }),
	STATE_3D(PRIMITIVE_REPLICATION, DRAW, 120, ANY, { 120, 0x786c, 6 }),
	STATE_3D(CLIP, DRAW, 60, ANY, { 60, 0x7812, 4 }),
	STATE_3D(SF, DRAW, 60, ANY, { 60, 0x7813, 20 }, { 70, 0x7813, 7 }, { 80, 0x7813, 4 }),
	STATE_3D(RASTER, DRAW, 80, ANY, { 80, 0x7850, 5 }),
	STATE_3D(SBE, DRAW, 70, ANY, { 70, 0x781f, 14 }, { 80, 0x781f, 4 }, { 90, 0x781f, 6 }),
	STATE_3D(WM, DRAW, 60, ANY, { 60, 0x7814, 9 }, { 70, 0x7814, 3 }, { 80, 0x7814, 2 }),
	STATE_3D(WM_DEPTH_STENCIL, DRAW, 80, ANY, { 80, 0x784e, 3 }, { 90, 0x784e, 4 }),
	STATE_3D(WM_HZ_OP, DRAW, 80, ANY, { 80, 0x7852, 5 }, { 125, 0x7852, 6 }),
	STATE_3D(WM_CHROMAKEY, DRAW, 80, ANY, { 80, 0x784c, 2 }),
	STATE_3D(PS, DRAW, 70, ANY, { 70, 0x7820, 8 }, { 80, 0x7820, 12 }),
	STATE_3D(PS_EXTRA, DRAW, 80, ANY, { 80, 0x784f, 2 }),
	STATE_3D(PS_BLEND, DRAW, 80, ANY, { 80, 0x784d, 2 }),
	STATE_3D(MULTISAMPLE, DRAW, 60, ANY,
		{ 60, 0x790d, 3 }, { 70, 0x790d, 4 }, { 80, 0x780d, 2 }),
	STATE_3D(SAMPLE_MASK, DRAW, 60, ANY, { 60, 0x7818, 2 }),
	STATE_3D(SAMPLE_PATTERN, DRAW, 80, ANY, { 80, 0x791c, 9 }),
	STATE_3D(DRAWING_RECTANGLE, DRAW, 50, ANY, { 50, 0x7900, 4 }, { 200, 0x7800, 4 }),
	STATE_3D(DEPTH_BUFFER, DRAW, 50, ANY,
		{ 50, 0x7905, 6 }, { 60, 0x7905, 7 }, { 70, 0x7805, 7 }, { 80, 0x7805, 8 },
		{ 125, 0x7805, 10 }, { 200, 0x7805, 8 }),
	STATE_3D(DEPTH_BOUNDS, DRAW, 120, ANY, { 120, 0x7871, 4 }),
	STATE_3D(STENCIL_BUFFER, DRAW, 60, ANY,
		{ 50, 0x790e, 3 }, { 70, 0x7806, 3 }, { 80, 0x7806, 5 }, { 120, 0x7806, 8 }),
	STATE_3D(HIER_DEPTH_BUFFER, DRAW, 60, ANY,
		{ 50, 0x790f, 3 }, { 70, 0x7807, 3 }, { 80, 0x7807, 5 }),
	STATE_3D(CLEAR_PARAMS, DRAW, 60, 199, { 50, 0x7910, 2 }, { 70, 0x7804, 3 },
		{ 200, GONE }),
	NAMED(MEDIA_VFE_STATE, DISPATCH, 70, 120,
		{ 60, 0x7000, 8 }, { 80, 0x7000, 9 }, { 125, GONE }),
	NAMED(MEDIA_INTERFACE_DESCRIPTOR_LOAD, DISPATCH, 70, 120, { 60, 0x7002, 4 }, { 125, GONE }),
	NAMED(CFE_STATE, DISPATCH, 125, ANY, { 125, 0x7200, 6 }),
	NAMED(STATE_COMPUTE_MODE, BOTH, 200, ANY, { 125, 0x6105, 2 }, { 200, 0x6105, 3 }),
	STRUCTURE(VS_STATE),
	STRUCTURE(SF_STATE),
	STRUCTURE(WM_STATE),
	STRUCTURE(COLOR_CALC_STATE),
	STRUCTURE(CC_VIEWPORT),
	STRUCTURE(SF_CLIP_VIEWPORT),
	STRUCTURE(BLEND_STATE),
	STRUCTURE(DEPTH_STENCIL_STATE),
	STRUCTURE(RENDER_SURFACE_STATE),
	STRUCTURE(SAMPLER_STATE),
	STRUCTURE(INTERFACE_DESCRIPTOR_DATA),
};
/* clang-format on */

const char *render_block_name(enum render_block block)
{
	return types[block].name;
}

static struct form form_of(const struct block_type *type, unsigned int verx10)
{
	struct form form = { 0 };

	for (size_t i = 0; i < G_N_ELEMENTS(type->forms); i++)
		if (type->forms[i].since && type->forms[i].since <= verx10)
			form = type->forms[i];
	return form;
}

static void record_heaps(struct render_job *job)
{
	/* The dwords of each heap's base and bound; 0 where there is none. */
	static const uint8_t gen5[RENDER_HEAPS][2] = { { 1, 5 }, { 2, 0 }, { 0, 0 }, { 4, 7 } };
	static const uint8_t gen6[RENDER_HEAPS][2] = { { 1, 6 }, { 2, 0 }, { 3, 7 }, { 5, 9 } };
	static const uint8_t gen8[RENDER_HEAPS][2] = { { 1, 12 }, { 4, 0 }, { 6, 13 }, { 10, 15 } };
	const uint8_t(*layout)[2] = job->verx10 >= 80 ? gen8 : job->verx10 >= 60 ? gen6 : gen5;

	for (unsigned int i = 0; i < RENDER_HEAPS; i++) {
		struct render_heap *heap = &job->state->heaps[i];
		const uint32_t *base = &job->dwords[layout[i][0]];
		const uint32_t *bound = &job->dwords[layout[i][1]];

		if (layout[i][0] && *base & MODIFY_ENABLE) {
			heap->base = render_address(job, base) & RENDER_PAGE_MASK;
			heap->has_base = true;
		}
		if (layout[i][1] && *bound & MODIFY_ENABLE)
			heap->bound = *bound & RENDER_PAGE_MASK;
	}
}

static bool record_vertex_buffer(struct render_job *job, const uint32_t *dwords)
{
	enum {
		NULL_BUFFER = 1 << 13,
		ADDRESS_MODIFY_ENABLE = 1 << 14
	};
	unsigned int index = render_bits(dwords[0], 31, job->verx10 >= 60 ? 26 : 27);
	unsigned int access_bit = job->verx10 >= 60 ? 20 : 26;
	struct render_vertex_buffer *buffer;

	if (index >= RENDER_VERTEX_BUFFERS)
		return render_malformed(job, "3DSTATE_VERTEX_BUFFERS names buffer %u", index);
	buffer = &job->state->buffers[index];
	buffer->pitch = render_bits(dwords[0], 11, 0);
	buffer->per_instance = job->verx10 < 80 && render_bits(dwords[0], access_bit, access_bit);
	if (job->verx10 >= 70 && !(dwords[0] & ADDRESS_MODIFY_ENABLE))
		return true;

	buffer->address = render_address(job, &dwords[1]);
	if (dwords[0] & NULL_BUFFER)
		buffer->size = 0;
	else if (job->verx10 >= 80)
		buffer->size = dwords[3];
	else
		buffer->size = dwords[2] < dwords[1] ? 0 : dwords[2] - dwords[1] + 1ULL;
	return true;
}

static bool record_vertex_buffers(struct render_job *job)
{
	if (job->length % 4 != 1)
		return render_malformed(job, "3DSTATE_VERTEX_BUFFERS ends within a buffer");
	for (unsigned int i = 1; i < job->length; i += 4)
		if (!record_vertex_buffer(job, &job->dwords[i]))
			return false;
	return true;
}

static bool record_vertex_elements(struct render_job *job)
{
	unsigned int count = job->length / 2;

	if (job->length % 2 != 1 || count > RENDER_VERTEX_ELEMENTS)
		return render_malformed(job, "3DSTATE_VERTEX_ELEMENTS has %u dwords", job->length);
	job->state->element_count = count;
	memcpy(job->state->elements, &job->dwords[1], count * sizeof(job->state->elements[0]));
	return true;
}

static void record_instancing(struct render_job *job)
{
	uint64_t element = 1ULL << render_bits(job->dwords[1], 5, 0);

	job->state->instancing_set |= element;
	job->state->instancing_enabled &= ~element;
	if (render_bits(job->dwords[1], 8, 8))
		job->state->instancing_enabled |= element;
}

/* Returns whether the packet is to be kept whole. */
static bool record_parts(struct render_job *job, enum render_block block)
{
	switch (block) {
	case STATE_BASE_ADDRESS:
		record_heaps(job);
		return true;
	case VERTEX_BUFFERS:
		return record_vertex_buffers(job);
	case VERTEX_ELEMENTS:
		return record_vertex_elements(job);
	case VF_INSTANCING:
		record_instancing(job);
		return true;
	case CONSTANT_PS:
		/* Gen12 takes either form. */
		job->state->is_set[CONSTANT_ALL] = true;
		return true;
	case BINDING_TABLE_POINTERS:
	case VIEWPORT_STATE_POINTERS:
		return job->verx10 != 60 || job->dwords[0] & GEN6_POINTER_CHANGE;
	case CC_STATE_POINTERS:
		if (job->verx10 != 60)
			return true;
		for (unsigned int i = 1; i < job->length; i++)
			if (job->dwords[i] & MODIFY_ENABLE)
				job->state->packets[block][i] = job->dwords[i];
		job->state->is_set[block] = true;
		return false;
	default:
		return true;
	}
}

/*
 * From gen12, 3DSTATE_URB_ALLOC_* sets the same state as 3DSTATE_URB_*, but for slice 0 and for the
 * others apart. Slice 0's is kept, in the older form. Returns whether this was such a packet.
 */
static bool record_urb_allocation(struct render_job *job)
{
	enum {
		OPCODE_OF_VS = 0x7858,
		LENGTH = 3,
		MOST_ROWS = 511
	};
	unsigned int stage = (job->dwords[0] >> 16) - OPCODE_OF_VS;

	if (job->verx10 < 120 || stage > URB_GS - URB_VS)
		return false;

	enum render_block block = URB_VS + stage;

	job->state->is_set[block] = render_has_length(job, "3DSTATE_URB_ALLOC", LENGTH);
	if (job->state->is_set[block])
		job->state->packets[block][1] = MIN(render_bits(job->dwords[1], 9, 0), MOST_ROWS)
							<< 16 |
						render_bits(job->dwords[2], 15, 0);
	return true;
}

/* Xe2 has a second opcode for the drawing rectangle, and keeps the first. */
static uint32_t opcode_of(const struct render_job *job)
{
	const uint32_t opcode = job->dwords[0] >> 16;

	if (opcode == types[DRAWING_RECTANGLE].forms[0].opcode)
		return form_of(&types[DRAWING_RECTANGLE], job->verx10).opcode;
	return opcode;
}

/*
 * The streamer goes by a packet's own length, and IGT's render copy sends several in the size of
 * another generation. Mesa too sent 3DSTATE_TE without gen12's new dword for years.
 */
static bool has_right_length(struct render_job *job, enum render_block block, unsigned int length)
{
	return length == VARIES || !job->strict ||
	       (block == TE && job->length == types[TE].forms[0].length) ||
	       render_has_length(job, types[block].name, length);
}

/* What a short packet leaves out is taken for 0. */
static void record_packet(struct render_job *job, enum render_block block, unsigned int length)
{
	const uint32_t *sent = job->dwords;
	uint32_t padded[LONGEST_FIXED_PACKET] = { 0 };

	memcpy(padded, sent, MIN(job->length, G_N_ELEMENTS(padded)) * sizeof(uint32_t));
	if (length != VARIES) {
		job->dwords = padded;
		job->length = length;
	}
	if (record_parts(job, block)) {
		job->state->is_set[block] = true;
		memcpy(job->state->packets[block], padded, sizeof(job->state->packets[block]));
	}
	job->dwords = sent;
}

void render_record_state(struct render_job *job)
{
	if (record_urb_allocation(job))
		return;
	for (enum render_block block = STATE_BASE_ADDRESS; block < RENDER_PACKETS; block++) {
		struct form form = form_of(&types[block], job->verx10);

		if (form.opcode != opcode_of(job))
			continue;
		if (has_right_length(job, block, form.length))
			record_packet(job, block, form.length);
		else
			job->state->is_set[block] = false;
		return;
	}
}

bool render_require_packet(struct render_job *job, enum render_block block)
{
	return job->state->is_set[block] || !job->strict ||
	       render_malformed(job, "%s is missing", types[block].name);
}

bool render_require_state(struct render_job *job, enum render_pipeline pipeline)
{
	bool complete = true;

	/* From Xe2, Mesa mixes draws and dispatches without it. */
	if (job->verx10 < 200 && job->state->pipeline != pipeline)
		return render_malformed(job, "PIPELINE_SELECT has not chosen the %s pipeline",
					pipeline == PIPELINE_3D ? "3D" : "GPGPU");
	for (enum render_block block = STATE_BASE_ADDRESS; block < RENDER_PACKETS; block++) {
		const struct block_type *type = &types[block];

		if (type->needed_by & 1U << pipeline && job->verx10 >= type->first_needed &&
		    job->verx10 <= type->last_needed)
			complete &= render_require_packet(job, block);
	}
	return complete;
}
