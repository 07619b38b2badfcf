/*
 * A binary that keeps IGT's contract, without our harness, for testing the runner. Its subtests
 * are the lines of the file "<its path>.subtests"; without that file it is a simple binary that
 * acts on its own name. A name's first word says what the subtest does.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum status {
	SUCCESS = 0,
	SKIP = 77,
	INVALID = 79,
	FAILURE = 98,
	ABORT = 112,
	CRASH = 139,
};

static const char *binary;
static const char *wanted_dynamic;

static void append_to(const char *variable, const char *prefix, const char *text)
{
	const char *path = getenv(variable);
	int fd = path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666) : -1;
	char line[1024];

	if (fd < 0)
		return;
	/* dprintf() seeks first, which /dev/kmsg refuses. */
	snprintf(line, sizeof(line), "%s%s\n", prefix, text);
	if (write(fd, line, strlen(line)) < 0)
		abort();
	close(fd);
}

static void announce_start(const char *kind, const char *name)
{
	char prefix[512];

	snprintf(prefix, sizeof(prefix), "<6>[IGT] %s: starting %s ", binary, kind);
	append_to("PUPPET_KMSG", prefix, name);
	dprintf(STDOUT_FILENO, "Starting %s: %s\n", kind, name);
	dprintf(STDERR_FILENO, "Starting %s: %s\n", kind, name);
}

static int announce_result(const char *kind, const char *name, int status)
{
	const char *word = status == SUCCESS ? "SUCCESS" :
			   status == SKIP    ? "SKIP" :
			   status == CRASH   ? "CRASH" :
					       "FAIL";

	dprintf(STDOUT_FILENO, "%s %s: %s (0.001s)\n", kind, name, word);
	dprintf(STDERR_FILENO, "%s %s: %s (0.001s)\n", kind, name, word);
	return status;
}

static bool is(const char *name, const char *verb)
{
	return strcspn(name, "-") == strlen(verb) && !strncasecmp(name, verb, strlen(verb));
}

static int run_dynamic(const char *name, int status)
{
	if (wanted_dynamic && strcmp(wanted_dynamic, name) != 0)
		return SKIP;
	announce_start("dynamic subtest", name);
	return announce_result("Dynamic subtest", name, status);
}

/* "sh-x" runs the script in "<our path>.x" and takes its status. */
static int run_script(const char *self, const char *name)
{
	char path[4096];
	int status = 0;

	snprintf(path, sizeof(path), "%s.%s", self, name + strlen("sh-"));
	if (!fork())
		_exit(execl("/bin/sh", "sh", path, NULL));
	wait(&status);
	return WIFEXITED(status) ? WEXITSTATUS(status) : CRASH;
}

static int act(const char *self, const char *name)
{
	append_to("PUPPET_TRACE", "", name);
	if (is(name, "skip"))
		dprintf(STDOUT_FILENO, "Test requirement: no such unit\n");
	if (is(name, "warn"))
		dprintf(STDERR_FILENO, "something is odd\n");
	if (is(name, "stubborn"))
		signal(SIGQUIT, SIG_IGN);
	if (is(name, "hang") || is(name, "stubborn"))
		pause();
	if (is(name, "die"))
		abort();
	if (is(name, "abort"))
		exit(ABORT);
	if (is(name, "sh"))
		return run_script(self, name);
	if (is(name, "dynamic")) {
		int good = run_dynamic("good", SUCCESS), bad = run_dynamic("bad", FAILURE);

		return bad == FAILURE ? FAILURE : good;
	}
	return is(name, "skip") ? SKIP : is(name, "fail") ? FAILURE : is(name, "crash") ? CRASH : 0;
}

static bool is_listed(const char *list, const char *name)
{
	size_t length = strlen(name);

	for (const char *at = list; (at = strstr(at, name)); at++)
		if ((at == list || at[-1] == ',') && (!at[length] || at[length] == ','))
			return true;
	return false;
}

static const char *value_of(char **argv, const char *option)
{
	for (; *argv; argv++)
		if (!strcmp(*argv, option))
			return argv[1] ?: "";
	return NULL;
}

int main(int argc, char **argv)
{
	const char *wanted = value_of(argv, "--run-subtest");
	bool listing = argc > 1 && value_of(argv, "--list-subtests");
	int status = SKIP;
	char name[4096];

	binary = basename(argv[0]);
	wanted_dynamic = value_of(argv, "--dynamic-subtest");
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
	snprintf(name, sizeof(name), "%s.subtests", argv[0]);

	FILE *subtests = fopen(name, "re");

	if (!listing)
		dprintf(STDOUT_FILENO, "IGT-Version: 0-puppet (any) (Linux: any any)\n");
	if (!subtests)
		return listing ? INVALID : act(argv[0], binary);
	if (!listing && getenv("PUPPET_DIES_AT_START"))
		abort();
	while (fscanf(subtests, "%4095s", name) == 1) {
		if (listing) {
			puts(name);
		} else if (!wanted || is_listed(wanted, name)) {
			announce_start("subtest", name);

			int result = announce_result("Subtest", name, act(argv[0], name));

			if (status == SKIP || (status == SUCCESS && result != SKIP))
				status = result;
		}
	}
	fclose(subtests);
	return listing ? SUCCESS : status;
}
