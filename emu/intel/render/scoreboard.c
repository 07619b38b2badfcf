/*
 * The dependencies that a kernel must declare from gen12 on. All in-order pipes are taken for one,
 * so a distance that names the wrong pipe goes unnoticed.
 */
#include "intel/render/kernel.h"

/* An in-order instruction has completed once this many more have been issued. */
#define PIPELINE_DEPTH 10
#define NO_TOKEN (-1)

enum token_use {
	UNTIL_READ, /* Wait until its instruction has read its sources. */
	UNTIL_DONE,
	TAKE, /* Which first waits until it is done. */
};

struct annotation {
	unsigned int distance; /* Waits for the instruction this far back, and all before it. */
	int token;
	enum token_use use;
};

/* After tgl_swsb_decode() in Mesa. */
static struct annotation gen12_annotation(uint32_t code, bool takes_token)
{
	static const enum token_use uses[] = { [2] = UNTIL_DONE, [3] = UNTIL_READ, [4] = TAKE };
	const uint32_t mode = render_bits(code, 6, 4);
	const int token = (int)render_bits(code, 3, 0);

	if (render_bits(code, 7, 7))
		return (struct annotation){ mode, token, takes_token ? TAKE : UNTIL_DONE };
	if (mode >= 2 && mode < G_N_ELEMENTS(uses))
		return (struct annotation){ 0, token, uses[mode] };
	return (struct annotation){ render_bits(code, 2, 0), NO_TOKEN };
}

static struct annotation xe2_annotation(uint32_t code, bool takes_token)
{
	static const enum token_use uses[] = { [4] = UNTIL_DONE, [5] = UNTIL_READ, [6] = TAKE };
	const uint32_t pair = render_bits(code, 9, 8), mode = render_bits(code, 7, 5);
	const int token = (int)render_bits(code, 4, 0);

	if (pair)
		return (struct annotation){ mode, token,
					    takes_token ? TAKE :
					    pair == 2	? UNTIL_READ :
							  UNTIL_DONE };
	if (mode >= 4 && mode < G_N_ELEMENTS(uses))
		return (struct annotation){ 0, token, uses[mode] };
	return (struct annotation){ render_bits(code, 2, 0), NO_TOKEN };
}

struct scoreboard {
	unsigned int register_bytes;
	unsigned int issued;
	unsigned int completed;
	uint32_t taken; /* The tokens of instructions that nothing has waited for. */
	enum intel_thread_state waited; /* For what, before the last instruction. */
	unsigned int last_writer[RENDER_REGISTERS];
	/* The tokens of instructions that may still read a register, and write it. */
	uint32_t readers[RENDER_REGISTERS];
	uint32_t writers[RENDER_REGISTERS];
};

static void wait_as_annotated(struct scoreboard *board, const struct annotation *annotation)
{
	unsigned int distance = annotation->distance ? annotation->distance : PIPELINE_DEPTH + 1;

	board->waited = INTEL_THREAD_ACTIVE;
	if (board->issued >= board->completed + distance) {
		board->completed = board->issued - distance + 1;
		if (annotation->distance)
			board->waited = INTEL_THREAD_AWAITS_ARITHMETIC;
	}
	if (annotation->token != NO_TOKEN && annotation->use != UNTIL_READ &&
	    board->taken & 1U << annotation->token) {
		board->taken &= ~(1U << annotation->token);
		board->waited = INTEL_THREAD_AWAITS_TOKEN;
	}
	for (unsigned int i = 0; annotation->token != NO_TOKEN && i < RENDER_REGISTERS; i++) {
		board->readers[i] &= ~(1U << annotation->token);
		if (annotation->use != UNTIL_READ)
			board->writers[i] &= ~(1U << annotation->token);
	}
}

static void wait_for_all_tokens(struct scoreboard *board, enum token_use use)
{
	memset(board->readers, 0, sizeof(board->readers));
	if (use == UNTIL_READ || !board->taken)
		return;
	memset(board->writers, 0, sizeof(board->writers));
	board->taken = 0;
	board->waited = INTEL_THREAD_AWAITS_TOKEN;
}

static struct render_span span_of(const struct scoreboard *board,
				  const struct render_operand *operand, unsigned int channels)
{
	const unsigned int first = operand->first / board->register_bytes;
	const unsigned int last =
		(operand->first + (channels - 1) * operand->stride) / board->register_bytes;

	/* The hardware tracks the flags and the accumulators itself. */
	return (struct render_span){ first, operand->is_immediate || first >= RENDER_FLAGS ?
						    0 :
						    last - first + 1 };
}

/* These return what is wrong, or NULL. @token is a mask, and 0 for an in-order instruction. */

static const char *note_read(struct scoreboard *board, struct render_span span, uint32_t token)
{
	for (unsigned int i = span.first; i < span.first + span.count; i++) {
		if (board->last_writer[i] > board->completed)
			return "reads a register without waiting for its move or arithmetic";
		if (board->writers[i])
			return "reads a register without waiting for its token";
		board->readers[i] |= token;
	}
	return NULL;
}

static const char *note_write(struct scoreboard *board, struct render_span span, uint32_t token)
{
	for (unsigned int i = span.first; i < span.first + span.count; i++) {
		if ((board->readers[i] | board->writers[i]) & ~token)
			return "overwrites a message or a reply without waiting for its send";
		board->writers[i] |= token;
		if (!token)
			board->last_writer[i] = board->issued + 1;
	}
	return NULL;
}

static const char *issue(struct scoreboard *board, const struct render_instruction *instruction,
			 unsigned int verx10)
{
	const bool is_send = instruction->operation == OP_SEND;
	const bool takes_token =
		is_send || (instruction->operation == OP_RECIPROCAL && verx10 < 200);
	const struct annotation annotation = (verx10 >= 200 ? xe2_annotation : gen12_annotation)(
		instruction->scoreboard, takes_token);
	const bool has_token = annotation.token != NO_TOKEN && annotation.use == TAKE;
	const uint32_t token = takes_token && has_token ? 1U << annotation.token : 0;
	struct render_span read[RENDER_MAX_SOURCES] = { instruction->send.parts[0],
							instruction->send.parts[1] };
	struct render_span written = instruction->send.reply;

	wait_as_annotated(board, &annotation);
	if (instruction->operation == OP_AWAIT_SOURCES)
		wait_for_all_tokens(board, UNTIL_READ);
	if (instruction->operation == OP_AWAIT_REPLIES)
		wait_for_all_tokens(board, UNTIL_DONE);
	board->taken |= token;
	if (takes_token && !has_token && !instruction->send.ends_thread)
		return "ends out of order, and has no scoreboard token";
	for (unsigned int i = 0; i < instruction->source_count; i++)
		read[i] = span_of(board, &instruction->sources[i], instruction->channels);
	if (render_is_arithmetic(instruction))
		written = span_of(board, &instruction->result, instruction->channels);

	const char *problem = NULL;

	for (unsigned int i = 0; i < RENDER_MAX_SOURCES && !problem; i++)
		problem = note_read(board, read[i], token);
	problem = problem ?: note_write(board, written, token);
	board->issued += render_is_arithmetic(instruction) && !takes_token;
	return problem;
}

bool render_check_scoreboard(struct render_job *job, const struct render_kernel *kernel)
{
	struct scoreboard board = { render_register_bytes(job) };

	for (unsigned int i = 0; job->verx10 >= 120 && i < kernel->count; i++) {
		const char *problem = issue(&board, &kernel->instructions[i], job->verx10);

		if (problem)
			return render_malformed(job, "instruction %u of %s %s", i, kernel->name,
						problem);
	}
	return true;
}

void render_find_waits(const struct render_job *job, const struct render_kernel *kernel,
		       enum intel_thread_state *waits)
{
	struct scoreboard board = { render_register_bytes(job) };

	for (unsigned int i = 0; i < kernel->count; i++) {
		issue(&board, &kernel->instructions[i], job->verx10);
		waits[i] = kernel->instructions[i].operation == OP_AWAIT_BARRIER ?
				   INTEL_THREAD_AWAITS_BARRIER :
				   board.waited;
	}
}
