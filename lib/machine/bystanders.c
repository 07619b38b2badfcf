#include "machine/bystanders.h"

#include <errno.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "machine/discover.h"

/* PROC_PID_INIT_INO. In any other namespace, some processes are hidden. */
#define FIRST_PID_NAMESPACE 0xeffffffcu

bool gct_gpu_is_alone(const struct gct_gpu *gpu)
{
	g_autofree char *names = NULL;

	return !gct_gpu_other_clients(gpu, &names);
}

static bool can_hold_a_driver(const char *file)
{
	static const char *const starts[] = {
		"anon_inode:[i915", "anon_inode:[xe", "anon_inode:[perf_event]",
		"anon_inode:sync",  "/dmabuf",	      "/dev/fb",
		"/dev/i2c",	    "/dev/drm_dp",    "/dev/kfd",
		"/dev/mei",	    "/dev/snd/pcm",   "/sys/kernel/debug/dri",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
		if (g_str_has_prefix(file, starts[i]))
			return true;
	return false;
}

/* A kernel without PID namespaces has no such link. */
static bool sees_all_processes(void)
{
	struct stat namespace;

	if (stat("/proc/self/ns/pid", &namespace))
		return errno == ENOENT && !access("/proc/self/ns", F_OK);
	return namespace.st_ino == FIRST_PID_NAMESPACE;
}

static bool any_process_may_hold(void)
{
	glob_t links;

	if (geteuid() || !sees_all_processes() ||
	    glob("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &links))
		return true;

	bool found = false;

	for (size_t i = 0; i < links.gl_pathc && !found; i++) {
		g_autofree char *file = g_file_read_link(links.gl_pathv[i], NULL);

		found = file && can_hold_a_driver(file);
	}
	globfree(&links);
	return found;
}

bool gct_gpu_may_be_held(const struct gct_gpu *gpu)
{
	g_autoptr(GArray) gpus = gct_gpu_list();

	for (unsigned int i = 0; i < gpus->len; i++) {
		const struct gct_gpu *other = &g_array_index(gpus, struct gct_gpu, i);

		if (g_str_equal(other->driver, gpu->driver) && !gct_gpu_is_alone(other))
			return true;
	}
	return any_process_may_hold();
}

char *gct_read_matching(const char *format, ...)
{
	GString *all = g_string_new(NULL);
	va_list arguments;
	glob_t paths;

	va_start(arguments, format);

	g_autofree char *pattern = g_strdup_vprintf(format, arguments);

	va_end(arguments);
	if (!glob(pattern, GLOB_BRACE, NULL, &paths)) {
		for (size_t i = 0; i < paths.gl_pathc; i++) {
			g_autofree char *text = gct_read_text(paths.gl_pathv[i]);

			g_string_append_printf(all, "%s: %s\n", paths.gl_pathv[i], text ?: "");
		}
		globfree(&paths);
	}
	return g_string_free(all, false);
}

unsigned int gct_gpu_surroundings(const struct gct_gpu *gpu)
{
	g_autofree char *state = gct_read_matching(
		"{/sys/module/%s/holders/*,/sys/bus/pci/drivers/%s/*:*/consumer:*,"
		"/sys/class/{vtconsole/*/bind,graphics/*,devcoredump/devcd*},"
		"%s/{card*/{enabled,dpms},device/{power/control,sriov_numvfs}}}",
		gpu->driver, gpu->driver, gpu->sysfs);

	return g_str_hash(state);
}
