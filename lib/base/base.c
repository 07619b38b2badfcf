#include "base/base.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

uint64_t gct_now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * GCT_NS_PER_S + (uint64_t)now.tv_nsec;
}

uint64_t gct_scale(uint64_t value, uint64_t numerator, uint64_t denominator)
{
	return (uint64_t)((unsigned __int128)value * numerator / denominator);
}

int gct_ioctl(int fd, unsigned long request, void *argument)
{
	int result;

	do
		result = ioctl(fd, request, argument);
	while (result < 0 && (errno == EINTR || errno == EAGAIN));
	return result < 0 ? -errno : result;
}

char *gct_read_text(const char *path)
{
	char *text;

	return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : NULL;
}

int gct_read_number(const char *path, uint64_t *value)
{
	g_autofree char *text = gct_read_text(path);
	char *end;

	if (!text)
		return access(path, R_OK) ? -errno : -EIO;
	*value = g_ascii_strtoull(text, &end, 0);
	return end == text || *end ? -EINVAL : 0;
}

int gct_write_text(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);

	if (fd < 0)
		return -errno;

	int result = write(fd, text, strlen(text)) < 0 ? -errno : 0;

	close(fd);
	return result;
}

bool gct_kernel_is_from(const char *version)
{
	struct utsname system;

	return !uname(&system) && strverscmp(system.release, version) >= 0;
}

char *gct_env_word(const char *name)
{
	g_autofree char *word = g_strstrip(g_strdup(g_getenv(name) ?: ""));

	return *word ? g_steal_pointer(&word) : NULL;
}

bool gct_env_switch(const char *name, GString *notes)
{
	static const char *const on[] = { "1", "y", "yes", "t", "true", "on", NULL };
	static const char *const off[] = { "0", "n", "no", "f", "false", "off", NULL };
	g_autofree char *word = gct_env_word(name);
	g_autofree char *lower = g_ascii_strdown(word ?: "off", -1);

	if (!g_strv_contains(on, lower) && !g_strv_contains(off, lower))
		g_string_append_printf(notes, "Ignored %s=%s: write 1 or 0\n", name, word);
	return g_strv_contains(on, lower);
}

sigset_t gct_supervisor_signals(void)
{
	static const int endings[] = { SIGINT, SIGTERM, SIGQUIT, SIGHUP };
	struct sigaction action;
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGCHLD);
	for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
		if (!sigaction(endings[i], NULL, &action) && action.sa_handler != SIG_IGN)
			sigaddset(&set, endings[i]);
	return set;
}
