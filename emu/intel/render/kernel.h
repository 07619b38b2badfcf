/* Shader kernels, decoded: straight runs of moves and sends. Encodings are Mesa's brw_inst.h. */
#pragma once

#include "intel/render/job.h"

#define RENDER_MAX_INSTRUCTIONS 64
#define RENDER_REGISTER_DWORDS 8
#define RENDER_GRFS 128
#define RENDER_MRFS 24
/* One space of register numbers holds both files. */
#define RENDER_FIRST_MRF RENDER_GRFS
#define RENDER_REGISTERS (RENDER_GRFS + RENDER_MRFS)

enum render_function {
	SFID_GATEWAY = 3,
	SFID_RENDER_CACHE = 5,
	SFID_URB = 6,
	SFID_THREAD_SPAWNER = 7,
	SFID_DATA_CACHE = 10,
};

/* Operands are counted in dwords from the start of the first register. */
struct render_move {
	unsigned int to;
	unsigned int from;
	unsigned int stride; /* 0 repeats one dword. */
	bool is_immediate;
	uint32_t immediate;
};

struct render_send {
	enum render_function function;
	uint32_t descriptor;
	unsigned int first_register;
	unsigned int length;
	bool has_header;
	bool ends_thread;
	/* Ironlake first copies this GRF to the message's first register. */
	bool has_implied_move;
	unsigned int implied_source;
};

struct render_instruction {
	bool is_send;
	unsigned int channels;
	uint8_t scoreboard; /* Gen12's SWSB field. */
	struct render_move move;
	struct render_send send;
};

struct render_kernel {
	const char *name;
	struct render_instruction instructions[RENDER_MAX_INSTRUCTIONS];
	unsigned int count;
	unsigned int sends;
};

/* Decodes from @offset in the instruction heap, up to the end of the thread. */
bool render_load_kernel(struct render_job *job, const char *name, uint64_t offset,
			struct render_kernel *kernel);
