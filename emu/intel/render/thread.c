#include "intel/render/thread.h"

/* A move has completed once this many more have been issued. */
#define PIPELINE_DEPTH 10
#define NO_TOKEN (-1)

void render_start_thread(struct render_thread *thread, unsigned int payload_registers)
{
	memset(thread, 0, sizeof(*thread));
	for (unsigned int i = 0; i < payload_registers * RENDER_REGISTER_DWORDS; i++)
		thread->dwords[i] = (struct render_dword){ i, ORIGIN_PAYLOAD };
}

static struct render_dword *register_of(struct render_thread *thread, size_t number)
{
	return &thread->dwords[number * RENDER_REGISTER_DWORDS];
}

static void run_move(struct render_thread *thread, const struct render_instruction *instruction)
{
	const struct render_move *move = &instruction->move;
	struct render_dword values[RENDER_REGISTER_DWORDS];

	for (unsigned int i = 0; i < instruction->channels; i++)
		values[i] = move->is_immediate ?
				    (struct render_dword){ move->immediate, ORIGIN_KNOWN } :
				    thread->dwords[move->from + i * move->stride];
	memcpy(&thread->dwords[move->to], values, instruction->channels * sizeof(values[0]));
}

bool render_run_thread(struct render_thread *thread, const struct render_kernel *kernel,
		       render_receiver *receive, void *unit)
{
	for (unsigned int i = 0; i < kernel->count; i++) {
		const struct render_instruction *instruction = &kernel->instructions[i];
		const struct render_send *send = &instruction->send;
		struct render_dword *message = register_of(thread, send->first_register);

		if (!instruction->is_send) {
			run_move(thread, instruction);
			continue;
		}
		if (send->has_implied_move)
			memcpy(message, register_of(thread, send->implied_source),
			       RENDER_REGISTER_DWORDS * sizeof(*message));
		if (!receive(unit, instruction, message))
			return false;
	}
	return true;
}

bool render_are_known(struct render_job *job, const char *what, const struct render_dword *dwords,
		      unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		if (dwords[i].origin == ORIGIN_UNDEFINED)
			return render_malformed(job, "%s comes from a register that nothing wrote",
						what);
		if (dwords[i].origin == ORIGIN_PAYLOAD)
			return render_unmodelled(job, "%s taken from the thread's payload", what);
	}
	return true;
}

bool render_is_payload(const struct render_dword *dwords, unsigned int registers)
{
	for (unsigned int i = 0; i < registers * RENDER_REGISTER_DWORDS; i++)
		if (dwords[i].origin != ORIGIN_PAYLOAD || dwords[i].value != i)
			return false;
	return true;
}

struct annotation {
	unsigned int distance; /* Waits for the move this far back, and all before it. */
	int waits_for;
	int sets;
};

/* After tgl_swsb_decode() in Mesa. */
static struct annotation annotation_of(const struct render_instruction *instruction)
{
	enum {
		WAIT_FOR_RESULT = 2,
		WAIT_FOR_SOURCES = 3,
		SET_TOKEN = 4
	};
	uint32_t mode = render_bits(instruction->scoreboard, 6, 4);
	int token = (int)render_bits(instruction->scoreboard, 3, 0);

	if (render_bits(instruction->scoreboard, 7, 7))
		return (struct annotation){ mode, token, instruction->is_send ? token : NO_TOKEN };
	if (mode == WAIT_FOR_RESULT || mode == WAIT_FOR_SOURCES)
		return (struct annotation){ 0, token, NO_TOKEN };
	if (mode == SET_TOKEN)
		return (struct annotation){ 0, token, token };
	return (struct annotation){ render_bits(instruction->scoreboard, 2, 0), NO_TOKEN,
				    NO_TOKEN };
}

struct scoreboard {
	unsigned int issued; /* Moves, which complete in order. */
	unsigned int completed;
	unsigned int last_writer[RENDER_REGISTERS];
	uint16_t readers[RENDER_REGISTERS]; /* The tokens of sends that may still read it. */
};

static void wait_as_annotated(struct scoreboard *board, const struct annotation *annotation)
{
	unsigned int distance = annotation->distance ? annotation->distance : PIPELINE_DEPTH + 1;

	if (board->issued >= distance)
		board->completed = MAX(board->completed, board->issued - distance + 1);
	for (unsigned int i = 0; annotation->waits_for != NO_TOKEN && i < RENDER_REGISTERS; i++)
		board->readers[i] &= ~(1U << annotation->waits_for);
}

/* Returns what is wrong, or NULL. */
static const char *issue(struct scoreboard *board, const struct render_instruction *instruction)
{
	static const char early_read[] = "reads a register without waiting for its move";
	const struct annotation annotation = annotation_of(instruction);
	const struct render_move *move = &instruction->move;
	const struct render_send *send = &instruction->send;

	wait_as_annotated(board, &annotation);
	if (!instruction->is_send) {
		if (!move->is_immediate &&
		    board->last_writer[move->from / RENDER_REGISTER_DWORDS] > board->completed)
			return early_read;
		if (board->readers[move->to / RENDER_REGISTER_DWORDS])
			return "overwrites a message without waiting for its send";
		board->last_writer[move->to / RENDER_REGISTER_DWORDS] = ++board->issued;
		return NULL;
	}
	if (annotation.sets == NO_TOKEN && !send->ends_thread)
		return "is a send with no scoreboard token";
	for (unsigned int i = send->first_register; i < send->first_register + send->length; i++) {
		if (board->last_writer[i] > board->completed)
			return early_read;
		if (annotation.sets != NO_TOKEN)
			board->readers[i] |= 1U << annotation.sets;
	}
	return NULL;
}

bool render_check_scoreboard(struct render_job *job, const struct render_kernel *kernel)
{
	struct scoreboard board = { 0 };

	for (unsigned int i = 0; job->verx10 >= 120 && i < kernel->count; i++) {
		const char *problem = issue(&board, &kernel->instructions[i]);

		if (problem)
			return render_malformed(job, "instruction %u of %s %s", i, kernel->name,
						problem);
	}
	return true;
}
