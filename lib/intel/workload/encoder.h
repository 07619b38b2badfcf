/* An encoder for the few EU instructions that our kernels need. */
#pragma once

#include "intel/workload/isa.h"

#define GCT_KERNEL_MAX_INSTRUCTIONS 192

struct gct_kernel {
	const struct gct_isa *isa;
	uint32_t code[GCT_KERNEL_MAX_INSTRUCTIONS][4];
	unsigned int count;
	bool loads_uncached; /* From Gfx12.5, its loads from a buffer bypass L1 and L3. */
};

enum gct_operand_kind {
	GCT_NO_OPERAND,
	GCT_GENERAL,
	GCT_MESSAGE, /* Numbered from 0, whichever register file holds them. */
	GCT_ARCHITECTURE,
	GCT_IMMEDIATE,
};

struct gct_eu_operand {
	enum gct_operand_kind kind;
	uint32_t number; /* Of the register, or the immediate itself. */
	enum gct_eu_type type;
	unsigned int byte;
	bool scalar; /* As a source, it gives every channel its first element. */
};

/* clang-format off */
#define GCT_NONE ((struct gct_eu_operand){ GCT_NO_OPERAND })
#define GCT_G(number) ((struct gct_eu_operand){ GCT_GENERAL, number })
#define GCT_M(number) ((struct gct_eu_operand){ GCT_MESSAGE, number })
#define GCT_CONSTANT(value) ((struct gct_eu_operand){ GCT_IMMEDIATE, value })
/* f1.0, a bit for each of 16 channels. */
#define GCT_FLAG ((struct gct_eu_operand){ GCT_ARCHITECTURE, 0x31, GCT_WORD })
/* clang-format on */

struct gct_eu_operand gct_eu_typed(struct gct_eu_operand operand, enum gct_eu_type type);
/** gct_eu_dword() - One dword of a register. */
struct gct_eu_operand gct_eu_dword(struct gct_eu_operand operand, unsigned int index);

/** gct_eu_registers() - How many registers hold a dword for each of @channels. */
unsigned int gct_eu_registers(const struct gct_isa *isa, unsigned int channels);

enum gct_eu_operation {
	GCT_EU_MOVE = 0x01,
	GCT_EU_AND = 0x05,
	GCT_EU_OR = 0x06,
	GCT_EU_SHIFT_RIGHT = 0x08,
	GCT_EU_SHIFT_LEFT = 0x09,
	GCT_EU_RECIPROCAL = 0x38,
	GCT_EU_ADD = 0x40,
};

/**
 * gct_eu_compute() - Set @channels elements of @result, once all arithmetic before it has ended.
 *
 * Before a reciprocal call gct_eu_await_arithmetic(), and after it gct_eu_await_reply().
 */
void gct_eu_compute(struct gct_kernel *kernel, enum gct_eu_operation operation,
		    unsigned int channels, struct gct_eu_operand result,
		    struct gct_eu_operand first, struct gct_eu_operand second);

/** gct_eu_move() - The same for a move, which waits for nothing. */
void gct_eu_move(struct gct_kernel *kernel, unsigned int channels, struct gct_eu_operand to,
		 struct gct_eu_operand from);

/** gct_eu_fill() - Set every dword of one register to @value. */
void gct_eu_fill(struct gct_kernel *kernel, struct gct_eu_operand to, uint32_t value);

/** gct_eu_wait_for_moves() - Have the latest instruction start after all moves before it end. */
void gct_eu_wait_for_moves(struct gct_kernel *kernel);

/* Each is an instruction from gen12 on, and none before. */
void gct_eu_await_arithmetic(struct gct_kernel *kernel);
void gct_eu_await_reply(struct gct_kernel *kernel);

/** gct_eu_await_barrier() - Wait until the whole group has sent its barrier message. */
void gct_eu_await_barrier(struct gct_kernel *kernel);

/* A run of whole registers. */
struct gct_registers {
	struct gct_eu_operand first;
	unsigned int count;
};

struct gct_message {
	enum gct_recipient unit;
	uint32_t function; /* The unit's own part of the descriptor. */
	uint32_t extended; /* And of the extended one, from gen12. */
	struct gct_registers payload;
	struct gct_registers data; /* A second part, from gen12. */
	struct gct_registers reply;
	unsigned int channels;
	bool has_header;
	bool in_pixel_order; /* Waits for earlier threads on the same pixels, where it can. */
	bool masked; /* Leaves out the channels that the thread was not given. */
	bool predicated; /* And those that are clear in GCT_FLAG. */
	bool ends_thread;
};

/**
 * gct_eu_send() - Send a message, after the one before it is done.
 *
 * Only one that ends the thread waits for the arithmetic that made it.
 */
void gct_eu_send(struct gct_kernel *kernel, const struct gct_message *message);
