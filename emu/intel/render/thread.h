/* Runs a kernel in one thread, keeping track of where each dword came from. */
#pragma once

#include "intel/render/kernel.h"

enum render_origin {
	ORIGIN_UNDEFINED, /* Left over from another thread. */
	ORIGIN_PAYLOAD, /* From the dispatcher; the value is only its place in the payload. */
	ORIGIN_KNOWN,
};

struct render_dword {
	uint32_t value;
	enum render_origin origin;
};

struct render_thread {
	struct render_dword dwords[RENDER_REGISTERS * RENDER_REGISTER_DWORDS];
};

/* Takes the message that @instruction sends; returning false stops the thread. */
typedef bool render_receiver(void *unit, const struct render_instruction *instruction,
			     const struct render_dword *message);

void render_start_thread(struct render_thread *thread, unsigned int payload_registers);
bool render_run_thread(struct render_thread *thread, const struct render_kernel *kernel,
		       render_receiver *receive, void *unit);

/* Complains of undefined dwords, and notes those that differ from thread to thread. */
bool render_are_known(struct render_job *job, const char *what, const struct render_dword *dwords,
		      unsigned int count);
/* Whether these are the first @registers of the thread's payload, as they were. */
bool render_is_payload(const struct render_dword *dwords, unsigned int registers);

/* Gen12 has no interlocks: complains of a dependency that @kernel does not declare. */
bool render_check_scoreboard(struct render_job *job, const struct render_kernel *kernel);
