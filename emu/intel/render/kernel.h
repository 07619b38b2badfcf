/* Shader kernels, decoded: straight runs of instructions. Encodings are Mesa's brw_eu_inst.h. */
#pragma once

#include "intel/eustall/sampler.h"
#include "intel/render/job.h"

#define RENDER_MAX_INSTRUCTIONS 256
#define RENDER_INSTRUCTION_BYTES 16
#define RENDER_MAX_CHANNELS 32
#define RENDER_MAX_REGISTER_BYTES 64
#define RENDER_GRFS 128
#define RENDER_MRFS 24
#define RENDER_FLAG_BYTES 16
/* One space of register numbers holds both files, and then the flags and the accumulators. */
#define RENDER_FIRST_MRF RENDER_GRFS
#define RENDER_FLAGS (RENDER_GRFS + RENDER_MRFS)
#define RENDER_ACCUMULATORS (RENDER_FLAGS + 1)
#define RENDER_REGISTERS (RENDER_ACCUMULATORS + 2)
#define RENDER_MAX_SOURCES 3

enum render_function {
	SFID_SAMPLER = 2,
	SFID_GATEWAY = 3,
	SFID_RENDER_CACHE = 5,
	SFID_URB = 6,
	SFID_THREAD_SPAWNER = 7,
	SFID_DATA_CACHE = 10,
	SFID_DATA_CACHE_1 = 12,
	SFID_TYPED_MEMORY = 13,
	SFID_LOCAL_MEMORY = 14,
	SFID_GLOBAL_MEMORY = 15,
};

enum render_operation {
	OP_MOVE,
	OP_AND,
	OP_OR,
	OP_SHIFT_RIGHT,
	OP_SHIFT_LEFT,
	OP_ADD,
	OP_RECIPROCAL,
	OP_MULTIPLY_ADD, /* The first source, plus the product of the others. */
	OP_PLANE, /* Of three coefficients, at two coordinates. Up to gen10. */
	OP_SEND,
	OP_SYNC, /* It only waits, as its annotation says. */
	OP_AWAIT_SOURCES, /* Until every send has read its message. */
	OP_AWAIT_REPLIES, /* Until every send is done. */
	OP_AWAIT_BARRIER,
};

enum render_type {
	TYPE_DWORD,
	TYPE_WORD,
	TYPE_FLOAT,
	TYPE_HALF,
	TYPE_NIBBLES,
	TYPE_BYTE,
	TYPE_SIGNED_WORD, /* Only moved, and to its own type. */
	RENDER_TYPES
};

struct render_operand {
	enum render_type type;
	bool is_immediate;
	uint32_t immediate;
	unsigned int first; /* In bytes from the start of the first register. */
	unsigned int stride; /* In bytes; 0 repeats one element. */
};

struct render_span {
	unsigned int first;
	unsigned int count;
};

struct render_send {
	enum render_function function;
	uint32_t descriptor;
	uint32_t extended_descriptor;
	struct render_span parts[2]; /* Of the message, in registers. */
	struct render_span reply;
	bool has_header;
	bool ends_thread;
	/* Ironlake first copies this GRF to the message's first register. */
	bool has_implied_move;
	unsigned int implied_source;
};

struct render_instruction {
	enum render_operation operation;
	unsigned int channels;
	bool is_masked; /* By the channels that the thread was given. */
	bool is_predicated;
	unsigned int flag; /* The predicate's first byte. */
	uint16_t scoreboard; /* Gen12's SWSB field. */
	struct render_operand result, sources[RENDER_MAX_SOURCES];
	unsigned int source_count;
	struct render_send send;
};

struct render_kernel {
	const char *name;
	uint64_t offset; /* In the instruction heap. */
	struct render_instruction instructions[RENDER_MAX_INSTRUCTIONS];
	unsigned int count;
};

static inline unsigned int render_register_bytes(const struct render_job *job)
{
	return job->verx10 >= 200 ? RENDER_MAX_REGISTER_BYTES : RENDER_MAX_REGISTER_BYTES / 2;
}

static inline unsigned int render_register_dwords(const struct render_job *job)
{
	return render_register_bytes(job) / sizeof(uint32_t);
}

static inline unsigned int render_type_bytes(enum render_type type)
{
	if (type == TYPE_BYTE)
		return 1;
	return type == TYPE_DWORD || type == TYPE_FLOAT ? sizeof(uint32_t) : sizeof(uint16_t);
}

static inline bool render_is_float(enum render_type type)
{
	return type == TYPE_FLOAT || type == TYPE_HALF;
}

static inline bool render_is_arithmetic(const struct render_instruction *instruction)
{
	return instruction->operation < OP_SEND;
}

/*
 * Decodes from @offset in the instruction heap, up to the end of the thread, and checks its
 * dependencies. On failure @kernel has the instructions that were understood.
 */
bool render_load_kernel(struct render_job *job, const char *name, uint64_t offset,
			struct render_kernel *kernel);

/* scoreboard.c. Gen12 has no interlocks: complains of a dependency that is not declared. */
bool render_check_scoreboard(struct render_job *job, const struct render_kernel *kernel);
/* What each instruction waits for the longest; INTEL_THREAD_ACTIVE if it starts at once. */
void render_find_waits(const struct render_job *job, const struct render_kernel *kernel,
		       enum intel_thread_state *waits);

/* load.c. Accounts for @threads that each run @kernel, in at least @least_clocks. */
void render_add_load(struct render_job *job, const struct render_kernel *kernel,
		     enum intel_stage stage, uint64_t threads, uint64_t least_clocks);
