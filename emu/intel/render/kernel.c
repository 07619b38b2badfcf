#include "intel/render/kernel.h"

#define FIRST_EOT_REGISTER 112
#define ARF_ACCUMULATOR 0x20
#define ARF_FLAG 0x30
#define MATH_INVERSE 1
#define PREDICATE_NORMAL 1

enum opcode {
	OPCODE_ILLEGAL = 0,
	GEN12_OPCODE_SYNC = 1,
	OPCODE_WAIT = 48,
	OPCODE_SEND = 49,
	OPCODE_SENDC = 50,
};

static const struct {
	uint8_t function;
	enum render_operation operation;
} syncs[] = {
	{ 0, OP_SYNC },
	{ 2, OP_AWAIT_SOURCES },
	{ 3, OP_AWAIT_REPLIES },
	{ 0xe, OP_AWAIT_BARRIER },
};

static const struct {
	uint8_t opcode, gen12_opcode;
	unsigned int sources;
} arithmetic[] = {
	[OP_MOVE] = { 1, 97, 1 },	 [OP_AND] = { 5, 101, 2 },
	[OP_OR] = { 6, 102, 2 },	 [OP_SHIFT_RIGHT] = { 8, 104, 2 },
	[OP_SHIFT_LEFT] = { 9, 105, 2 }, [OP_ADD] = { 64, 64, 2 },
	[OP_RECIPROCAL] = { 56, 56, 1 }, [OP_MULTIPLY_ADD] = { 91, 91, 3 },
	[OP_PLANE] = { 90, 90, 2 },
};

enum file {
	FILE_ARF,
	FILE_GRF,
	FILE_MRF,
	FILE_IMMEDIATE
};

enum encoding {
	GEN5,
	GEN8,
	GEN12,
	XE2,
	ENCODINGS
};

enum field {
	OPCODE,
	COMPACTED,
	ALIGN16,
	NO_MASK,
	PREDICATE,
	INVERTED,
	FLAG,
	EXEC_SIZE,
	CHANNEL_OFFSET,
	CONDITION,
	SATURATE,
	SCOREBOARD,
	END_OF_THREAD,
	DST_FILE,
	DST_TYPE,
	DST_INDIRECT,
	DST_STRIDE,
	DST_REGISTER,
	DST_SUBREGISTER,
	DST_ODD_BYTE,
	FIELDS
};

enum source_field {
	SRC_FILE,
	SRC_IS_IMMEDIATE,
	SRC_TYPE,
	SRC_INDIRECT,
	SRC_MODIFIERS,
	SRC_VSTRIDE,
	SRC_WIDTH,
	SRC_HSTRIDE,
	SRC_REGISTER,
	SRC_SUBREGISTER,
	SRC_ODD_BYTE,
	SOURCE_FIELDS
};

/* High and low bit; both 0 where there is no such field. */
/* clang-format off */
static const uint8_t layout[FIELDS][ENCODINGS][2] = {
	[OPCODE]          = { { 6, 0 },     { 6, 0 },     { 6, 0 },   { 6, 0 } },
	[COMPACTED]       = { { 29, 29 },   { 29, 29 },   { 29, 29 }, { 29, 29 } },
	[ALIGN16]         = { { 8, 8 },     { 8, 8 },     { 0, 0 },   { 0, 0 } },
	[NO_MASK]         = { { 9, 9 },     { 34, 34 },   { 31, 31 }, { 31, 31 } },
	[PREDICATE]       = { { 19, 16 },   { 19, 16 },   { 27, 24 }, { 27, 26 } },
	[INVERTED]        = { { 20, 20 },   { 20, 20 },   { 28, 28 }, { 28, 28 } },
	[FLAG]            = { { 90, 89 },   { 33, 32 },   { 23, 22 }, { 23, 21 } },
	[EXEC_SIZE]       = { { 23, 21 },   { 23, 21 },   { 18, 16 }, { 20, 18 } },
	[CHANNEL_OFFSET]  = { { 0, 0 },     { 13, 11 },   { 21, 19 }, { 25, 24 } },
	[CONDITION]       = { { 27, 24 },   { 27, 24 },   { 95, 92 }, { 95, 92 } },
	[SATURATE]        = { { 31, 31 },   { 31, 31 },   { 34, 34 }, { 34, 34 } },
	[SCOREBOARD]      = { { 0, 0 },     { 0, 0 },     { 15, 8 },  { 17, 8 } },
	[END_OF_THREAD]   = { { 127, 127 }, { 127, 127 }, { 34, 34 }, { 34, 34 } },
	[DST_FILE]        = { { 33, 32 },   { 36, 35 },   { 50, 50 }, { 50, 50 } },
	[DST_TYPE]        = { { 36, 34 },   { 40, 37 },   { 39, 36 }, { 39, 36 } },
	[DST_INDIRECT]    = { { 63, 63 },   { 63, 63 },   { 35, 35 }, { 35, 35 } },
	[DST_STRIDE]      = { { 62, 61 },   { 62, 61 },   { 49, 48 }, { 49, 48 } },
	[DST_REGISTER]    = { { 60, 53 },   { 60, 53 },   { 63, 56 }, { 63, 56 } },
	[DST_SUBREGISTER] = { { 52, 48 },   { 52, 48 },   { 55, 51 }, { 55, 51 } },
	[DST_ODD_BYTE]    = { { 0, 0 },     { 0, 0 },     { 0, 0 },   { 33, 33 } },
};

static const uint8_t source_layout[2][SOURCE_FIELDS][ENCODINGS][2] = { {
	[SRC_FILE]         = { { 38, 37 }, { 42, 41 }, { 66, 66 }, { 66, 66 } },
	[SRC_IS_IMMEDIATE] = { { 0, 0 },   { 0, 0 },   { 46, 46 }, { 46, 46 } },
	[SRC_TYPE]         = { { 41, 39 }, { 46, 43 }, { 43, 40 }, { 43, 40 } },
	[SRC_INDIRECT]     = { { 79, 79 }, { 79, 79 }, { 80, 80 }, { 80, 80 } },
	[SRC_MODIFIERS]    = { { 78, 77 }, { 78, 77 }, { 45, 44 }, { 45, 44 } },
	[SRC_VSTRIDE]      = { { 88, 85 }, { 88, 85 }, { 87, 84 }, { 86, 84 } },
	[SRC_WIDTH]        = { { 84, 82 }, { 84, 82 }, { 83, 81 }, { 83, 81 } },
	[SRC_HSTRIDE]      = { { 81, 80 }, { 81, 80 }, { 65, 64 }, { 65, 64 } },
	[SRC_REGISTER]     = { { 76, 69 }, { 76, 69 }, { 79, 72 }, { 79, 72 } },
	[SRC_SUBREGISTER]  = { { 68, 64 }, { 68, 64 }, { 71, 67 }, { 71, 67 } },
	[SRC_ODD_BYTE]     = { { 0, 0 },   { 0, 0 },   { 0, 0 },   { 87, 87 } },
}, {
	[SRC_FILE]         = { { 43, 42 },   { 90, 89 },   { 98, 98 },   { 98, 98 } },
	[SRC_IS_IMMEDIATE] = { { 0, 0 },     { 0, 0 },     { 47, 47 },   { 47, 47 } },
	[SRC_TYPE]         = { { 46, 44 },   { 94, 91 },   { 91, 88 },   { 91, 88 } },
	[SRC_INDIRECT]     = { { 111, 111 }, { 111, 111 }, { 112, 112 }, { 112, 112 } },
	[SRC_MODIFIERS]    = { { 110, 109 }, { 110, 109 }, { 121, 120 }, { 121, 120 } },
	[SRC_VSTRIDE]      = { { 120, 117 }, { 120, 117 }, { 119, 116 }, { 118, 116 } },
	[SRC_WIDTH]        = { { 116, 114 }, { 116, 114 }, { 115, 113 }, { 115, 113 } },
	[SRC_HSTRIDE]      = { { 113, 112 }, { 113, 112 }, { 97, 96 },   { 97, 96 } },
	[SRC_REGISTER]     = { { 108, 101 }, { 108, 101 }, { 111, 104 }, { 111, 104 } },
	[SRC_SUBREGISTER]  = { { 100, 96 },  { 100, 96 },  { 103, 99 },  { 103, 99 } },
} };

/* An instruction with three sources has its own layout: gen11's, and that from gen12 on. */
static const struct ternary_place {
	uint8_t number, subregister, type, file, hstride; /* The lowest bit of each. */
	uint8_t vstride[2]; /* Its low and its high bit; 0 where there is none. */
	uint8_t modifiers;
} ternary_layout[2][1 + RENDER_MAX_SOURCES] = {
	{ { 56, 51, 46, 36, 49 },
	  { 76, 71, 64, 43, 69, { 67, 68 }, 37 },
	  { 97, 92, 85, 44, 90, { 88, 89 }, 39 },
	  { 118, 113, 106, 45, 111, { 0 }, 41 } },
	{ { 56, 51, 36, 50, 48 },
	  { 72, 67, 40, 66, 64, { 35, 43 }, 44 },
	  { 104, 99, 88, 98, 96, { 83, 91 }, 86 },
	  { 120, 115, 80, 114, 112, { 0 }, 84 } },
};
/* clang-format on */

struct decoder {
	struct render_job *job;
	enum encoding encoding;
	uint32_t dwords[RENDER_INSTRUCTION_BYTES / 4];
	const struct render_kernel *kernel;
};

static uint32_t bits(const struct decoder *decoder, unsigned int high, unsigned int low)
{
	const uint64_t pair = decoder->dwords[low / 32] | (uint64_t)decoder->dwords[high / 32]
								  << 32;

	return render_bits(pair >> low % 32, high - low, 0);
}

static uint32_t get_at(const struct decoder *decoder, const uint8_t (*places)[2])
{
	const uint8_t *place = places[decoder->encoding];

	return place[0] ? bits(decoder, place[0], place[1]) : 0;
}

static uint32_t get(const struct decoder *decoder, enum field field)
{
	return get_at(decoder, layout[field]);
}

static uint32_t get_source(const struct decoder *decoder, unsigned int index,
			   enum source_field field)
{
	return get_at(decoder, source_layout[index][field]);
}

static bool malformed(const struct decoder *decoder, const char *what)
{
	return render_malformed(decoder->job, "instruction %u of %s %s", decoder->kernel->count,
				decoder->kernel->name, what);
}

static bool unmodelled(const struct decoder *decoder, const char *what)
{
	return render_unmodelled(decoder->job, "%s in instruction %u of %s", what,
				 decoder->kernel->count, decoder->kernel->name);
}

/* Finds the first of @count registers from @number in @file. */
static bool find_registers(const struct decoder *decoder, enum file file, unsigned int number,
			   unsigned int count, struct render_span *span)
{
	unsigned int verx10 = decoder->job->verx10;
	unsigned int mrfs = verx10 >= 70 ? 0 : verx10 >= 60 ? RENDER_MRFS : 16;

	if (file == FILE_ARF)
		return unmodelled(decoder, "an architecture register");
	if (file == FILE_IMMEDIATE || number + count > (file == FILE_MRF ? mrfs : RENDER_GRFS))
		return malformed(decoder, "names a register that does not exist");
	*span = (struct render_span){ number + (file == FILE_MRF ? RENDER_FIRST_MRF : 0), count };
	return true;
}

/* Xe2 counts subregisters in words. */
static unsigned int byte_of(const struct decoder *decoder, unsigned int subregister, bool odd)
{
	return decoder->encoding == XE2 ? 2 * subregister + odd : subregister;
}

/* @operand has its type and its stride. */
static bool place_operand(const struct decoder *decoder, enum file file, unsigned int number,
			  unsigned int byte, struct render_operand *operand)
{
	const unsigned int register_bytes = render_register_bytes(decoder->job);
	const unsigned int size = render_type_bytes(operand->type);
	const unsigned int end =
		byte + ((1U << get(decoder, EXEC_SIZE)) - 1) * operand->stride + size;
	const unsigned int flag = (number - ARF_FLAG) * sizeof(uint32_t);
	struct render_span span = { 0 };

	if (byte % size)
		return malformed(decoder, "has an unaligned operand");
	if (file == FILE_ARF && flag < RENDER_FLAG_BYTES && end <= sizeof(uint32_t)) {
		operand->first = RENDER_FLAGS * register_bytes + flag + byte;
		return true;
	}
	if (end > 2 * register_bytes)
		return malformed(decoder, "has an operand of more than two registers");
	if (file == FILE_ARF && number == ARF_ACCUMULATOR)
		span.first = RENDER_ACCUMULATORS;
	else if (!find_registers(decoder, file, number, end > register_bytes ? 2 : 1, &span))
		return false;
	operand->first = span.first * register_bytes + byte;
	return true;
}

static bool decode_type(const struct decoder *decoder, uint32_t code,
			struct render_operand *operand)
{
	static const uint8_t gen5[RENDER_TYPES] = { 0, 2, 7, 10, 4, 4, 3 };
	static const uint8_t gen11[RENDER_TYPES] = { 0, 2, 9, 8, 4, 4, 3 };
	static const uint8_t gen12[RENDER_TYPES] = { 2, 1, 10, 9, 0, 0, 5 };
	const unsigned int verx10 = decoder->job->verx10;
	const uint8_t *codes = verx10 >= 120 ? gen12 : verx10 >= 110 ? gen11 : gen5;
	/* The code of nibbles means bytes in a register, and an immediate half has another. */
	const enum render_type other = operand->is_immediate ? TYPE_HALF : TYPE_NIBBLES;

	for (operand->type = 0; operand->type < RENDER_TYPES; operand->type++)
		if (codes[operand->type] == code && operand->type != other)
			return true;
	return unmodelled(decoder, "a type other than UD, UW, W, UB, UV, F and HF");
}

static bool decode_source(const struct decoder *decoder, unsigned int index,
			  struct render_operand *operand)
{
	const uint32_t vstride = get_source(decoder, index, SRC_VSTRIDE);
	const uint32_t width = get_source(decoder, index, SRC_WIDTH);
	const uint32_t hstride = get_source(decoder, index, SRC_HSTRIDE);
	const enum file file = get_source(decoder, index, SRC_FILE);

	operand->is_immediate =
		get_source(decoder, index, SRC_IS_IMMEDIATE) || file == FILE_IMMEDIATE;
	operand->immediate = decoder->dwords[3];
	if (!decode_type(decoder, get_source(decoder, index, SRC_TYPE), operand))
		return false;
	if (operand->is_immediate)
		return true;
	if (get_source(decoder, index, SRC_INDIRECT) || get_source(decoder, index, SRC_MODIFIERS))
		return unmodelled(decoder, "an indirect or modified source");
	if (file == FILE_MRF)
		return malformed(decoder, "reads a message register");
	if (width > get(decoder, EXEC_SIZE))
		return malformed(decoder, "has a region wider than its execution size");
	/* A width is coded as its logarithm, and a stride as one more than that. */
	if (vstride == width + 1 && (hstride == 1 || !width))
		operand->stride = render_type_bytes(operand->type);
	else if (vstride || width || hstride)
		return unmodelled(decoder, "a region with gaps");
	return place_operand(decoder, file, get_source(decoder, index, SRC_REGISTER),
			     byte_of(decoder, get_source(decoder, index, SRC_SUBREGISTER),
				     get_source(decoder, index, SRC_ODD_BYTE)),
			     operand);
}

static bool decode_result(const struct decoder *decoder, struct render_operand *operand)
{
	if (!decode_type(decoder, get(decoder, DST_TYPE), operand))
		return false;
	if (!get(decoder, DST_STRIDE))
		return malformed(decoder, "has a destination stride of 0");
	if (get(decoder, DST_INDIRECT) || get(decoder, DST_STRIDE) != 1)
		return unmodelled(decoder, "an indirect or strided destination");
	operand->stride = render_type_bytes(operand->type);
	return place_operand(
		decoder, get(decoder, DST_FILE), get(decoder, DST_REGISTER),
		byte_of(decoder, get(decoder, DST_SUBREGISTER), get(decoder, DST_ODD_BYTE)),
		operand);
}

static uint32_t bits_from(const struct decoder *decoder, unsigned int low, unsigned int count)
{
	return low ? bits(decoder, low + count - 1, low) : 0;
}

/* Floats only, in a register or in the accumulator, which may hold them in a type of its own. */
static bool decode_ternary_operand(const struct decoder *decoder, unsigned int index,
				   struct render_operand *operand)
{
	static const uint8_t floats[2][2] = { { 1, 3 }, { 2, 7 } };
	const bool gen12 = decoder->encoding >= GEN12;
	const struct ternary_place *place = &ternary_layout[gen12][index];
	const uint32_t type = bits_from(decoder, place->type, 3);
	const uint32_t hstride = index ? bits_from(decoder, place->hstride, 2) :
					 1 + bits_from(decoder, place->hstride, 1);
	const uint32_t vstride = bits_from(decoder, place->vstride[0], 1) |
				 bits_from(decoder, place->vstride[1], 1) << 1;
	const bool in_grf = bits_from(decoder, place->file, 1) == gen12;
	const bool is_contiguous = hstride ? hstride == 1 && (!place->vstride[0] || vstride == 3) :
					     gen12 && vstride == 1;

	if ((type != floats[gen12][0] && type != floats[gen12][1]) ||
	    bits_from(decoder, place->modifiers, 2) || (!is_contiguous && (hstride || vstride)))
		return unmodelled(decoder, "another type, a modifier or a region with gaps");
	operand->type = TYPE_FLOAT;
	operand->stride = is_contiguous ? sizeof(float) : 0;
	return place_operand(
		decoder, in_grf ? FILE_GRF : FILE_ARF, bits_from(decoder, place->number, 8),
		byte_of(decoder, bits_from(decoder, place->subregister, 5), false), operand);
}

static bool decode_ternary(const struct decoder *decoder, struct render_instruction *instruction)
{
	const bool gen12 = decoder->encoding >= GEN12;
	const bool in_floats = bits_from(decoder, gen12 ? 39 : 35, 1);
	const bool has_immediate = gen12 ? bits(decoder, 47, 46) : bits(decoder, 45, 45);

	if (decoder->job->verx10 < 110 || !in_floats || has_immediate)
		return unmodelled(decoder, "this form of three sources");
	instruction->source_count = RENDER_MAX_SOURCES;
	for (unsigned int i = 0; i < RENDER_MAX_SOURCES; i++)
		if (!decode_ternary_operand(decoder, 1 + i, &instruction->sources[i]))
			return false;
	return decode_ternary_operand(decoder, 0, &instruction->result);
}

static bool decode_arithmetic(const struct decoder *decoder, struct render_instruction *instruction)
{
	const enum render_operation operation = instruction->operation;
	const bool is_math = operation == OP_RECIPROCAL;

	if (get(decoder, SATURATE) || get(decoder, CONDITION) != (is_math ? MATH_INVERSE : 0))
		return unmodelled(decoder, "saturation, a condition or another function");
	if (operation == OP_MULTIPLY_ADD)
		return decode_ternary(decoder, instruction);
	if (operation == OP_PLANE && decoder->job->verx10 >= 110)
		return malformed(decoder, "is pln, which this GPU lacks");
	if (!decode_result(decoder, &instruction->result))
		return false;

	const bool in_floats = render_is_float(instruction->result.type);
	const bool is_signed = instruction->result.type == TYPE_SIGNED_WORD;

	if (is_signed && operation != OP_MOVE)
		return unmodelled(decoder, "signed arithmetic");
	instruction->source_count = arithmetic[operation].sources;
	for (unsigned int i = 0; i < instruction->source_count; i++) {
		if (!decode_source(decoder, i, &instruction->sources[i]))
			return false;
		if (render_is_float(instruction->sources[i].type) != in_floats ||
		    (instruction->sources[i].type == TYPE_SIGNED_WORD) != is_signed)
			return unmodelled(decoder, "a conversion");
	}
	if (operation != OP_MOVE && operation != OP_ADD &&
	    in_floats != (is_math || operation == OP_PLANE))
		return malformed(decoder, "has operands of the wrong type");
	return true;
}

static bool decode_descriptors(const struct decoder *decoder, struct render_send *send)
{
	if (decoder->encoding < GEN12) {
		send->function =
			decoder->job->verx10 < 60 ? bits(decoder, 95, 92) : bits(decoder, 27, 24);
		send->descriptor = bits(decoder, 126, 96);
		return get_source(decoder, 1, SRC_FILE) == FILE_IMMEDIATE ||
		       unmodelled(decoder, "a descriptor in a register");
	}
	if (bits(decoder, 49, 48))
		return unmodelled(decoder, "a descriptor in a register");
	send->function = bits(decoder, 95, 92);
	send->descriptor = bits(decoder, 123, 122) << 30 | bits(decoder, 71, 67) << 25 |
			   bits(decoder, 55, 51) << 20 | bits(decoder, 121, 113) << 11 |
			   bits(decoder, 91, 81);
	send->extended_descriptor = bits(decoder, 127, 124) << 28 | bits(decoder, 97, 96) << 26 |
				    bits(decoder, 65, 64) << 24 | bits(decoder, 47, 35) << 11;
	return !bits(decoder, 103, 99) || find_registers(decoder, get_source(decoder, 1, SRC_FILE),
							 get_source(decoder, 1, SRC_REGISTER),
							 bits(decoder, 103, 99), &send->parts[1]);
}

static bool decode_send(const struct decoder *decoder, struct render_send *send)
{
	unsigned int verx10 = decoder->job->verx10;
	enum file file = get_source(decoder, 0, SRC_FILE);
	unsigned int number = get_source(decoder, 0, SRC_REGISTER);
	struct render_span implied = { 0 };

	if (!decode_descriptors(decoder, send))
		return false;

	const unsigned int length = render_bits(send->descriptor, 28, 25);
	const unsigned int reply = render_bits(send->descriptor, 24, 20);

	send->has_header = render_bits(send->descriptor, 19, 19);
	send->ends_thread = get(decoder, END_OF_THREAD);
	if (!length)
		return malformed(decoder, "sends an empty message");
	if (reply && send->ends_thread)
		return malformed(decoder, "ends the thread and awaits a reply");
	if (reply && !find_registers(decoder, get(decoder, DST_FILE), get(decoder, DST_REGISTER),
				     reply, &send->reply))
		return false;
	/* Mesa's validator drops this rule for Xe3, and IGT's render copy breaks it on Xe2. */
	if (verx10 >= 70 && verx10 < (decoder->job->strict ? 300 : 200) && send->ends_thread &&
	    number < FIRST_EOT_REGISTER)
		return malformed(decoder, "ends the thread from a register below g112");
	if (verx10 >= 60)
		return find_registers(decoder, file, number, length, &send->parts[0]);

	send->has_implied_move = file == FILE_GRF;
	if (send->has_implied_move && !find_registers(decoder, file, number, 1, &implied))
		return false;
	send->implied_source = implied.first;
	return find_registers(decoder, FILE_MRF, bits(decoder, 27, 24), length, &send->parts[0]);
}

static bool decode_sync(const struct decoder *decoder, enum render_operation *operation)
{
	for (size_t i = 0; i < G_N_ELEMENTS(syncs); i++) {
		if (get(decoder, CONDITION) != syncs[i].function)
			continue;
		*operation = syncs[i].operation;
		return (*operation != OP_AWAIT_SOURCES && *operation != OP_AWAIT_REPLIES) ||
		       !get_source(decoder, 0, SRC_IS_IMMEDIATE) ||
		       unmodelled(decoder, "a wait for a set of tokens");
	}
	return unmodelled(decoder, "the kind of wait");
}

static bool decode_operation(const struct decoder *decoder, enum render_operation *operation)
{
	const uint32_t opcode = get(decoder, OPCODE);
	const bool gen12 = decoder->encoding >= GEN12;

	for (*operation = 0; *operation < G_N_ELEMENTS(arithmetic); (*operation)++)
		if (opcode ==
		    (gen12 ? arithmetic[*operation].gen12_opcode : arithmetic[*operation].opcode))
			return true;
	if (opcode == OPCODE_SEND || opcode == OPCODE_SENDC)
		*operation = OP_SEND;
	else if (gen12 && opcode == GEN12_OPCODE_SYNC)
		return decode_sync(decoder, operation);
	else if (!gen12 && opcode == OPCODE_WAIT)
		*operation = OP_AWAIT_BARRIER;
	else
		return unmodelled(decoder, "the opcode");
	return true;
}

static bool decode(const struct decoder *decoder, struct render_instruction *instruction)
{
	*instruction = (struct render_instruction){
		.channels = 1U << get(decoder, EXEC_SIZE),
		.is_masked = !get(decoder, NO_MASK),
		.is_predicated = get(decoder, PREDICATE),
		.flag = get(decoder, FLAG) * sizeof(uint16_t),
		.scoreboard = get(decoder, SCOREBOARD),
	};
	if (get(decoder, OPCODE) == OPCODE_ILLEGAL)
		return malformed(decoder, "is illegal; does the kernel end its thread?");
	if (get(decoder, COMPACTED) || get(decoder, ALIGN16) || get(decoder, CHANNEL_OFFSET))
		return unmodelled(decoder, "compaction, align16 or a channel offset");
	if (instruction->channels > RENDER_MAX_CHANNELS)
		return malformed(decoder, "has a reserved execution size");
	if (!decode_operation(decoder, &instruction->operation))
		return false;
	if (get(decoder, PREDICATE) > (instruction->operation == OP_SEND ? PREDICATE_NORMAL : 0) ||
	    get(decoder, INVERTED))
		return unmodelled(decoder, "a predicate other than a send's plain one");
	if (instruction->operation == OP_SEND)
		return decode_send(decoder, &instruction->send);
	return !render_is_arithmetic(instruction) || decode_arithmetic(decoder, instruction);
}

bool render_load_kernel(struct render_job *job, const char *name, uint64_t offset,
			struct render_kernel *kernel)
{
	struct decoder decoder = {
		.job = job,
		.kernel = kernel,
		.encoding = job->verx10 >= 200 ? XE2 :
			    job->verx10 >= 120 ? GEN12 :
			    job->verx10 >= 80  ? GEN8 :
						 GEN5,
	};

	kernel->name = name;
	kernel->offset = offset;
	kernel->count = 0;
	while (kernel->count < RENDER_MAX_INSTRUCTIONS) {
		struct render_instruction *instruction = &kernel->instructions[kernel->count];

		if (!render_read_heap(job, HEAP_INSTRUCTION, offset, name, decoder.dwords,
				      RENDER_INSTRUCTION_BYTES) ||
		    !decode(&decoder, instruction))
			return false;
		offset += RENDER_INSTRUCTION_BYTES;
		kernel->count++;
		if (instruction->send.ends_thread)
			return render_check_scoreboard(job, kernel);
	}
	return render_unmodelled(job, "%s, of more than %u instructions,", name,
				 RENDER_MAX_INSTRUCTIONS);
}
