#include "runner/execute/leaks.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "runner/text.h"

/* As mm/kmemleak.c has them. */
#define KMEMLEAK "/sys/kernel/debug/kmemleak"
#define HEADING "unreferenced object "
#define YOUNGEST_REPORTED_S 5
#define COMM_LENGTH 15

/* The first only takes an object's checksum, and min_unref_scans may ask for two more. */
#define SCANS 3

char *gct_leaks_known(void)
{
	return gct_read_text(KMEMLEAK);
}

char *gct_leaks_scan(void)
{
	const int fd = open(KMEMLEAK, O_WRONLY | O_CLOEXEC);
	bool scanned = true;

	if (fd < 0)
		return NULL;
	/* By then kfree_rcu() has also freed what still points to a lost object. */
	g_usleep((gulong)YOUNGEST_REPORTED_S * G_USEC_PER_SEC);
	for (int i = 0; i < SCANS && scanned; i++)
		scanned = gct_write_fully(fd, "scan", strlen("scan"));
	close(fd);
	return scanned ? gct_leaks_known() : NULL;
}

static bool is_for_one_of(const char *object, const GPtrArray *binaries)
{
	for (unsigned int i = 0; i < binaries->len; i++) {
		g_autofree char *comm = g_strdup_printf("comm \"%.*s\"", COMM_LENGTH,
							(const char *)binaries->pdata[i]);

		if (strstr(object, comm))
			return true;
	}
	return false;
}

/* A frame names its module. A driver that is built in is known by its functions' prefix. */
static bool is_from(const char *object, const char *driver)
{
	g_autofree char *module = g_strdup_printf(" [%s]", driver);
	g_autofree char *prefix = g_strdup_printf(" %s_", driver);
	const char *frames = strstr(object, "backtrace");

	return frames && (strstr(frames, module) || strstr(frames, prefix));
}

char *gct_leaks_pick(const char *before, const char *after, const char *driver,
		     const GPtrArray *binaries)
{
	g_auto(GStrv) objects = g_strsplit(after, HEADING, -1);
	GString *picked = g_string_new(NULL);

	for (char **object = objects; *object; object++) {
		g_autofree char *address_and_size = g_strndup(*object, strcspn(*object, "\n"));

		if (!strstr(before, address_and_size) && is_for_one_of(*object, binaries) &&
		    is_from(*object, driver))
			g_string_append_printf(picked, HEADING "%s", *object);
	}
	return g_string_free(picked, !picked->len);
}
