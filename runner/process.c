#include "runner/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runner/protocol.h"
#include "runner/text.h"

#define CHILD_STACK_SIZE (64 << 10)
/* What survives SIGKILL for so long is stuck in the kernel. */
#define KILL_PATIENCE_S 20
#define SHELL_SIGNAL_BASE 128
#define RECHECK_NS (50 * GCT_NS_PER_MS)

struct launch {
	char **argv;
	char **environment;
	int out;
	int err;
	pid_t parent;
	int exec_errno;
};

/* Runs in our memory while we wait, so it makes nothing but system calls. */
__attribute__((no_sanitize("address"))) static int become_child(void *data)
{
	struct launch *launch = data;
	int null = open("/dev/null", O_RDONLY | O_CLOEXEC);
	sigset_t none;

	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() != launch->parent)
		return GCT_IGT_INVALID;
	dup2(null, STDIN_FILENO);
	dup2(launch->out, STDOUT_FILENO);
	dup2(launch->err, STDERR_FILENO);
	/* A shell ignores these two for what it starts in the background. */
	signal(SIGINT, SIG_DFL);
	signal(SIGQUIT, SIG_DFL);
	signal(SIGPIPE, SIG_DFL);
	signal(SIGXFSZ, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	execve(launch->argv[0], launch->argv, launch->environment);
	launch->exec_errno = errno;
	return GCT_IGT_INVALID;
}

/* posix_spawn() cannot ask for a parent-death signal, and fork() slows as the results grow. */
static pid_t launch_child(struct launch *launch)
{
	static _Alignas(16) char stack[CHILD_STACK_SIZE];
	pid_t pid = clone(become_child, stack + sizeof(stack), CLONE_VM | CLONE_VFORK | SIGCHLD,
			  launch);

	if (pid < 0 || !launch->exec_errno)
		return pid;
	waitpid(pid, NULL, 0);
	errno = launch->exec_errno;
	return -1;
}

bool gct_process_start(struct gct_process *process, char **argv, char **environment, GError **error)
{
	int out[2] = { -1, -1 }, err[2] = { -1, -1 };
	pid_t pid = -1;

	/* Orphans come to us, so that we know when all of a group is gone. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	signal(SIGCHLD, SIG_DFL);
	if (!pipe2(out, O_CLOEXEC) && !pipe2(err, O_CLOEXEC))
		pid = launch_child(&(struct launch){ argv, environment, out[1], err[1], getpid() });
	if (pid < 0)
		gct_refuse_errno(error, "run", argv[0]);
	close(out[1]);
	close(err[1]);
	*process = (struct gct_process){ pid, out[0], err[0] };
	if (pid < 0) {
		gct_process_close(process);
		return false;
	}
	fcntl(process->out, F_SETFL, O_NONBLOCK);
	fcntl(process->err, F_SETFL, O_NONBLOCK);
	return true;
}

/* Returns 1 with @info set, 0 when time is up, and -1 if there is no such child. */
static int wait_for(idtype_t type, pid_t id, int flags, uint64_t deadline, siginfo_t *info)
{
	static const struct timespec recheck = { 0, RECHECK_NS };
	sigset_t child, before;
	int found;

	sigemptyset(&child);
	sigaddset(&child, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child, &before);
	for (;;) {
		info->si_pid = 0;
		found = waitid(type, id, info, WEXITED | WNOHANG | flags) ?: info->si_pid != 0;
		if (found || gct_now_ns() >= deadline)
			break;
		sigtimedwait(&child, NULL, &recheck);
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
	return found;
}

bool gct_process_wait(const struct gct_process *process, double seconds)
{
	siginfo_t info;

	/* The child stays a zombie, so that its group's number is still ours to signal. */
	return wait_for(P_PID, process->pid, WNOWAIT,
			gct_now_ns() + (uint64_t)(seconds * GCT_NS_PER_S), &info);
}

static int status_of(const siginfo_t *info)
{
	int code = info->si_status;

	if (info->si_code != CLD_EXITED)
		return -code;
	return code > SHELL_SIGNAL_BASE ? SHELL_SIGNAL_BASE - code : code;
}

bool gct_process_end(struct gct_process *process)
{
	uint64_t deadline = gct_now_ns() + KILL_PATIENCE_S * GCT_NS_PER_S;
	siginfo_t info;
	int found;

	/* The child itself may have left its group. */
	kill(process->pid, SIGKILL);
	kill(-process->pid, SIGKILL);
	process->status = -SIGKILL;
	if (wait_for(P_PID, process->pid, 0, deadline, &info) <= 0)
		return false;
	process->status = status_of(&info);
	while ((found = wait_for(P_PGID, process->pid, 0, deadline, &info)) > 0)
		continue;
	return found < 0;
}

void gct_process_close(struct gct_process *process)
{
	close(process->out);
	close(process->err);
	process->out = process->err = -1;
}
