#include "intel/render/kernel.h"

#define INSTRUCTION_BYTES 16
#define OPCODE_ILLEGAL 0
#define OPCODE_MOV 1
#define OPCODE_SEND 49
#define OPCODE_SENDC 50
#define GEN12_OPCODE_MOV 97
#define TYPE_UD 0
#define GEN12_TYPE_UD 2
#define FIRST_EOT_REGISTER 112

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
	ENCODINGS
};

enum field {
	OPCODE,
	COMPACTED,
	ALIGN16,
	PREDICATE,
	EXEC_SIZE,
	CONDITION,
	SATURATE,
	SCOREBOARD,
	DST_FILE,
	DST_TYPE,
	DST_INDIRECT,
	DST_STRIDE,
	DST_REGISTER,
	DST_BYTE,
	SRC_FILE,
	SRC_IS_IMMEDIATE,
	SRC_TYPE,
	SRC_INDIRECT,
	SRC_MODIFIERS,
	SRC_VSTRIDE,
	SRC_WIDTH,
	SRC_HSTRIDE,
	SRC_REGISTER,
	SRC_BYTE,
	SRC1_FILE,
	END_OF_THREAD,
	FIELDS
};

/* High and low bit; both 0 where there is no such field. */
/* clang-format off */
static const uint8_t layout[FIELDS][ENCODINGS][2] = {
	[OPCODE]           = { { 6, 0 },     { 6, 0 },     { 6, 0 } },
	[COMPACTED]        = { { 29, 29 },   { 29, 29 },   { 29, 29 } },
	[ALIGN16]          = { { 8, 8 },     { 8, 8 },     { 0, 0 } },
	[PREDICATE]        = { { 19, 16 },   { 19, 16 },   { 27, 24 } },
	[EXEC_SIZE]        = { { 23, 21 },   { 23, 21 },   { 18, 16 } },
	[CONDITION]        = { { 27, 24 },   { 27, 24 },   { 95, 92 } },
	[SATURATE]         = { { 31, 31 },   { 31, 31 },   { 34, 34 } },
	[SCOREBOARD]       = { { 0, 0 },     { 0, 0 },     { 15, 8 } },
	[DST_FILE]         = { { 33, 32 },   { 36, 35 },   { 50, 50 } },
	[DST_TYPE]         = { { 36, 34 },   { 40, 37 },   { 39, 36 } },
	[DST_INDIRECT]     = { { 63, 63 },   { 63, 63 },   { 35, 35 } },
	[DST_STRIDE]       = { { 62, 61 },   { 62, 61 },   { 49, 48 } },
	[DST_REGISTER]     = { { 60, 53 },   { 60, 53 },   { 63, 56 } },
	[DST_BYTE]         = { { 52, 48 },   { 52, 48 },   { 55, 51 } },
	[SRC_FILE]         = { { 38, 37 },   { 42, 41 },   { 66, 66 } },
	[SRC_IS_IMMEDIATE] = { { 0, 0 },     { 0, 0 },     { 46, 46 } },
	[SRC_TYPE]         = { { 41, 39 },   { 46, 43 },   { 43, 40 } },
	[SRC_INDIRECT]     = { { 79, 79 },   { 79, 79 },   { 80, 80 } },
	[SRC_MODIFIERS]    = { { 78, 77 },   { 78, 77 },   { 45, 44 } },
	[SRC_VSTRIDE]      = { { 88, 85 },   { 88, 85 },   { 87, 84 } },
	[SRC_WIDTH]        = { { 84, 82 },   { 84, 82 },   { 83, 81 } },
	[SRC_HSTRIDE]      = { { 81, 80 },   { 81, 80 },   { 65, 64 } },
	[SRC_REGISTER]     = { { 76, 69 },   { 76, 69 },   { 79, 72 } },
	[SRC_BYTE]         = { { 68, 64 },   { 68, 64 },   { 71, 67 } },
	[SRC1_FILE]        = { { 43, 42 },   { 90, 89 },   { 98, 98 } },
	[END_OF_THREAD]    = { { 127, 127 }, { 127, 127 }, { 34, 34 } },
};
/* clang-format on */

struct decoder {
	struct render_job *job;
	enum encoding encoding;
	uint32_t dwords[INSTRUCTION_BYTES / 4];
	char where[64];
};

/* No field crosses a dword. */
static uint32_t bits(const struct decoder *decoder, unsigned int high, unsigned int low)
{
	return render_bits(decoder->dwords[low / 32], high % 32, low % 32);
}

static uint32_t get(const struct decoder *decoder, enum field field)
{
	const uint8_t *place = layout[field][decoder->encoding];

	return place[0] ? bits(decoder, place[0], place[1]) : 0;
}

static bool malformed(const struct decoder *decoder, const char *what)
{
	return render_malformed(decoder->job, "%s %s", decoder->where, what);
}

static bool unmodelled(const struct decoder *decoder, const char *what)
{
	return render_unmodelled(decoder->job, "%s in %s", what, decoder->where);
}

/* Finds the first of @count registers from @number in @file. */
static bool find_registers(const struct decoder *decoder, enum file file, unsigned int number,
			   unsigned int count, unsigned int *first)
{
	unsigned int verx10 = decoder->job->verx10;
	unsigned int mrfs = verx10 >= 70 ? 0 : verx10 >= 60 ? RENDER_MRFS : 16;

	if (file == FILE_ARF)
		return unmodelled(decoder, "an architecture register");
	if (file == FILE_IMMEDIATE || number + count > (file == FILE_MRF ? mrfs : RENDER_GRFS))
		return malformed(decoder, "names a register that does not exist");
	*first = number + (file == FILE_MRF ? RENDER_FIRST_MRF : 0);
	return true;
}

static bool find_operand(const struct decoder *decoder, enum file file, unsigned int number,
			 unsigned int byte, unsigned int dwords, unsigned int *operand)
{
	unsigned int first = 0;

	if (byte % 4)
		return malformed(decoder, "has an unaligned operand");
	if (byte / 4 + dwords > RENDER_REGISTER_DWORDS)
		return unmodelled(decoder, "an operand of two registers");
	if (!find_registers(decoder, file, number, 1, &first))
		return false;
	*operand = first * RENDER_REGISTER_DWORDS + byte / 4;
	return true;
}

static bool decode_source(const struct decoder *decoder, unsigned int channels,
			  struct render_move *move)
{
	uint32_t vstride = get(decoder, SRC_VSTRIDE), width = get(decoder, SRC_WIDTH);
	uint32_t hstride = get(decoder, SRC_HSTRIDE);

	if (get(decoder, SRC_INDIRECT) || get(decoder, SRC_MODIFIERS))
		return unmodelled(decoder, "an indirect or modified source");
	if (get(decoder, SRC_FILE) == FILE_MRF)
		return malformed(decoder, "reads a message register");
	if (1U << width > channels)
		return malformed(decoder, "has a region wider than its execution size");
	/* A width is coded as its logarithm, and a stride as one more than that. */
	if (hstride == 1 && vstride == width + 1)
		move->stride = 1;
	else if (vstride || width || hstride)
		return unmodelled(decoder, "a region with gaps");
	return find_operand(decoder, get(decoder, SRC_FILE), get(decoder, SRC_REGISTER),
			    get(decoder, SRC_BYTE), move->stride ? channels : 1, &move->from);
}

static bool decode_move(const struct decoder *decoder, unsigned int channels,
			struct render_move *move)
{
	uint32_t type = decoder->encoding == GEN12 ? GEN12_TYPE_UD : TYPE_UD;

	if (get(decoder, DST_TYPE) != type || get(decoder, SRC_TYPE) != type)
		return unmodelled(decoder, "a type other than UD");
	if (get(decoder, SATURATE) || get(decoder, CONDITION))
		return unmodelled(decoder, "saturation or a condition");
	if (!get(decoder, DST_STRIDE))
		return malformed(decoder, "has a destination stride of 0");
	if (get(decoder, DST_INDIRECT) || get(decoder, DST_STRIDE) != 1)
		return unmodelled(decoder, "an indirect or strided destination");
	if (!find_operand(decoder, get(decoder, DST_FILE), get(decoder, DST_REGISTER),
			  get(decoder, DST_BYTE), channels, &move->to))
		return false;

	move->is_immediate =
		get(decoder, SRC_IS_IMMEDIATE) || get(decoder, SRC_FILE) == FILE_IMMEDIATE;
	move->immediate = decoder->dwords[3];
	return move->is_immediate || decode_source(decoder, channels, move);
}

static bool decode_descriptor(const struct decoder *decoder, struct render_send *send)
{
	if (decoder->encoding != GEN12) {
		send->function =
			decoder->job->verx10 < 60 ? bits(decoder, 95, 92) : bits(decoder, 27, 24);
		send->descriptor = bits(decoder, 126, 96);
		return get(decoder, SRC1_FILE) == FILE_IMMEDIATE ||
		       unmodelled(decoder, "a descriptor in a register");
	}
	if (bits(decoder, 49, 48))
		return unmodelled(decoder, "a descriptor in a register");
	if (get(decoder, SRC1_FILE) != FILE_ARF || bits(decoder, 103, 99))
		return unmodelled(decoder, "a message in two parts");
	send->function = bits(decoder, 95, 92);
	send->descriptor = bits(decoder, 123, 122) << 30 | bits(decoder, 71, 67) << 25 |
			   bits(decoder, 55, 51) << 20 | bits(decoder, 121, 113) << 11 |
			   bits(decoder, 91, 81);
	return true;
}

static bool decode_send(const struct decoder *decoder, struct render_send *send)
{
	unsigned int verx10 = decoder->job->verx10;
	enum file file = get(decoder, SRC_FILE);
	unsigned int number = get(decoder, SRC_REGISTER);

	if (!decode_descriptor(decoder, send))
		return false;
	send->length = render_bits(send->descriptor, 28, 25);
	send->has_header = render_bits(send->descriptor, 19, 19);
	send->ends_thread = get(decoder, END_OF_THREAD);
	if (!send->length)
		return malformed(decoder, "sends an empty message");
	if (render_bits(send->descriptor, 24, 20))
		return send->ends_thread ?
			       malformed(decoder, "ends the thread and awaits a reply") :
			       unmodelled(decoder, "a message with a reply");
	if (verx10 >= 70 && send->ends_thread && number < FIRST_EOT_REGISTER)
		return malformed(decoder, "ends the thread from a register below g112");
	if (verx10 >= 60)
		return find_registers(decoder, file, number, send->length, &send->first_register);

	send->has_implied_move = file == FILE_GRF;
	return (!send->has_implied_move ||
		find_registers(decoder, file, number, 1, &send->implied_source)) &&
	       find_registers(decoder, FILE_MRF, bits(decoder, 27, 24), send->length,
			      &send->first_register);
}

static bool decode(const struct decoder *decoder, struct render_instruction *instruction)
{
	uint32_t opcode = get(decoder, OPCODE);

	*instruction = (struct render_instruction){
		.is_send = opcode == OPCODE_SEND || opcode == OPCODE_SENDC,
		.channels = 1U << get(decoder, EXEC_SIZE),
		.scoreboard = get(decoder, SCOREBOARD),
	};
	if (opcode == OPCODE_ILLEGAL)
		return malformed(decoder, "is illegal; does the kernel end its thread?");
	if (get(decoder, COMPACTED) || get(decoder, ALIGN16) || get(decoder, PREDICATE))
		return unmodelled(decoder, "compaction, align16 or a predicate");
	if (instruction->is_send)
		return decode_send(decoder, &instruction->send);
	if (opcode != (decoder->encoding == GEN12 ? GEN12_OPCODE_MOV : OPCODE_MOV))
		return unmodelled(decoder, "an opcode other than mov and send");
	return decode_move(decoder, instruction->channels, &instruction->move);
}

bool render_load_kernel(struct render_job *job, const char *name, uint64_t offset,
			struct render_kernel *kernel)
{
	struct decoder decoder = {
		.job = job,
		.encoding = job->verx10 >= 120 ? GEN12 :
			    job->verx10 >= 80  ? GEN8 :
						 GEN5,
	};

	kernel->name = name;
	kernel->count = kernel->sends = 0;
	while (kernel->count < RENDER_MAX_INSTRUCTIONS) {
		struct render_instruction *instruction = &kernel->instructions[kernel->count];

		g_snprintf(decoder.where, sizeof(decoder.where), "instruction %u of %s",
			   kernel->count, name);
		if (!render_read_heap(job, HEAP_INSTRUCTION, offset, name, decoder.dwords,
				      INSTRUCTION_BYTES) ||
		    !decode(&decoder, instruction))
			return false;
		offset += INSTRUCTION_BYTES;
		kernel->count++;
		kernel->sends += instruction->is_send;
		if (instruction->send.ends_thread)
			return true;
	}
	return render_unmodelled(job, "%s, of more than %u instructions,", name,
				 RENDER_MAX_INSTRUCTIONS);
}
