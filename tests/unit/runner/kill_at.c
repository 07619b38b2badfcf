/*
 * Usage: kill-at N COMMAND...
 * Kills COMMAND with SIGKILL as it enters its Nth system call after its first flock(2), which is
 * when gct takes a results folder. Prints how many it entered, on stderr.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define SYSCALL_STOP (SIGTRAP | 0x80)

int main(int argc, char **argv)
{
	long limit = argc > 2 ? strtol(argv[1], NULL, 10) : 0, entered = 0, pending = 0;
	pid_t pid = limit > 0 ? fork() : -1;
	int status;

	if (pid < 0)
		return EXIT_FAILURE;
	if (!pid) {
		if (!ptrace(PTRACE_TRACEME, 0, NULL, NULL))
			execv(argv[2], argv + 2);
		_exit(EXIT_FAILURE);
	}
	waitpid(pid, &status, 0);
	ptrace(PTRACE_SETOPTIONS, pid, NULL, PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL);
	while (WIFSTOPPED(status)) {
		struct __ptrace_syscall_info call = { 0 };

		if (entered < limit)
			ptrace(PTRACE_SYSCALL, pid, NULL, pending);
		else
			kill(pid, SIGKILL);
		waitpid(pid, &status, 0);
		pending = WSTOPSIG(status) == SYSCALL_STOP ? 0 : WSTOPSIG(status);
		ptrace(PTRACE_GET_SYSCALL_INFO, pid, sizeof(call), &call);
		if (call.op == PTRACE_SYSCALL_INFO_ENTRY && (entered || call.entry.nr == SYS_flock))
			entered++;
	}
	fprintf(stderr, "%ld\n", entered);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
