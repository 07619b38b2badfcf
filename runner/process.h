/* A child in a process group of its own, which does not outlive us. */
#pragma once

#include <sys/types.h>

#include "base/base.h"

struct gct_process {
	pid_t pid;
	int out; /* Its stdout and stderr; neither blocks. */
	int err;
	int status; /* After gct_process_end(): the exit status, or -N for signal N. */
};

/** gct_process_start() - Run @argv[0]. On success, gct_process_end() and _close() must follow. */
bool gct_process_start(struct gct_process *process, char **argv, char **environment,
		       GError **error);

/** gct_process_wait() - Whether the child has exited, or does within @seconds. */
bool gct_process_wait(const struct gct_process *process, double seconds);

/** gct_process_end() - Kill what is left of the group. Return: false if some of it will not die. */
bool gct_process_end(struct gct_process *process);

void gct_process_close(struct gct_process *process);
