/*
 * Shows what radeonsi does, through GL_AMD_performance_monitor. It prints
 *   group ID NAME COUNTERS MOST_AT_ONCE FIRST_COUNTER    for each group, and then for each
 * argument, monitor NAMES                                        which is counter names joined by
 * commas, commands DWORD...                                    what radeonsi submitted for it,
 *   values VALUE...                                      and what the monitor returned.
 *
 * The commands are seen on their way to libdrm: two of its functions are wrapped, and pass every
 * call on unchanged.
 */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
/* This needs the header above. */
#include <GLES2/gl2ext.h>
#include <amdgpu.h>
#include <amdgpu_drm.h>
#include <dlfcn.h>
#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define NAME_BYTES 64
#define MAX_GROUPS 1024
#define MAX_COUNTERS 1024
#define MAX_RESULTS 256
#define PATIENCE_US (60 * G_USEC_PER_SEC)

#define EXTENSION(function, ...) \
	((__typeof__(&(function)))eglGetProcAddress(#function))(__VA_ARGS__)
#define LIBDRM(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

struct mapping {
	amdgpu_bo_handle bo;
	uint64_t address, size;
};

/* radeonsi submits from a thread of its own. */
G_LOCK_DEFINE_STATIC(seen);
static GSList *mappings; /* Newest first, since addresses are reused. */
static GString *commands;

int amdgpu_bo_va_op_raw(amdgpu_device_handle dev, amdgpu_bo_handle bo, uint64_t offset,
			uint64_t size, uint64_t addr, uint64_t flags, uint32_t ops)
{
	const struct mapping mapping = { bo, addr, size };

	G_LOCK(seen);
	if (ops == AMDGPU_VA_OP_MAP)
		mappings = g_slist_prepend(mappings, g_memdup2(&mapping, sizeof(mapping)));
	G_UNLOCK(seen);
	return LIBDRM(amdgpu_bo_va_op_raw)(dev, bo, offset, size, addr, flags, ops);
}

static void record_buffer(const struct drm_amdgpu_cs_chunk_ib *buffer)
{
	for (const GSList *node = mappings; node; node = node->next) {
		const struct mapping *mapping = node->data;
		const uint64_t offset = buffer->va_start - mapping->address;
		void *memory;

		if (offset >= mapping->size)
			continue;
		if (amdgpu_bo_cpu_map(mapping->bo, &memory))
			g_error("cannot map a command buffer");

		const uint32_t *dwords = (const uint32_t *)memory + offset / sizeof(*dwords);

		for (size_t i = 0; i < buffer->ib_bytes / sizeof(*dwords); i++)
			g_string_append_printf(commands, " %08x", dwords[i]);
		amdgpu_bo_cpu_unmap(mapping->bo);
		return;
	}
}

int amdgpu_cs_submit_raw2(amdgpu_device_handle dev, amdgpu_context_handle context,
			  uint32_t bo_list_handle, int num_chunks,
			  struct drm_amdgpu_cs_chunk *chunks, uint64_t *seq_no)
{
	G_LOCK(seen);
	for (int i = 0; i < num_chunks; i++)
		if (chunks[i].chunk_id == AMDGPU_CHUNK_ID_IB)
			record_buffer((const void *)(uintptr_t)chunks[i].chunk_data);
	G_UNLOCK(seen);
	return LIBDRM(amdgpu_cs_submit_raw2)(dev, context, bo_list_handle, num_chunks, chunks,
					     seq_no);
}

static void open_context(void)
{
	const EGLint version[] = { EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE };
	EGLDisplay display =
		eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);

	if (!eglInitialize(display, NULL, NULL) ||
	    !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
			    eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version)))
		g_error("cannot make an EGL context: %#x", eglGetError());
	printf("renderer %s\n", glGetString(GL_RENDERER));
}

/* Return: each group's id by its name. */
static GHashTable *list_groups(void)
{
	GHashTable *ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GLuint groups[MAX_GROUPS], counters[MAX_COUNTERS];
	GLint count = 0;

	EXTENSION(glGetPerfMonitorGroupsAMD, &count, MAX_GROUPS, groups);
	for (GLint i = 0; i < count; i++) {
		char name[NAME_BYTES], first[NAME_BYTES];
		GLint total, at_once;

		EXTENSION(glGetPerfMonitorGroupStringAMD, groups[i], sizeof(name), NULL, name);
		EXTENSION(glGetPerfMonitorCountersAMD, groups[i], &total, &at_once, MAX_COUNTERS,
			  counters);
		EXTENSION(glGetPerfMonitorCounterStringAMD, groups[i], counters[0], sizeof(first),
			  NULL, first);
		printf("group %u %s %d %d %s\n", groups[i], name, total, at_once, first);
		g_hash_table_insert(ids, g_strdup(name), GUINT_TO_POINTER(groups[i]));
	}
	return ids;
}

static void select_counter(GHashTable *ids, GLuint monitor, const char *name)
{
	const char *separator = strrchr(name, '_');
	g_autofree char *group = g_strndup(name, separator ? separator - name : 0);
	void *id;

	if (!separator || !g_hash_table_lookup_extended(ids, group, NULL, &id))
		g_error("radeonsi has no counter %s", name);

	GLuint counter = g_ascii_strtoull(separator + 1, NULL, 10);

	EXTENSION(glSelectPerfMonitorCountersAMD, monitor, GL_TRUE, GPOINTER_TO_UINT(id), 1,
		  &counter);
}

static void print_values(GLuint monitor)
{
	const gint64 deadline = g_get_monotonic_time() + PATIENCE_US;
	struct {
		GLuint group, counter;
		uint64_t value;
	} results[MAX_RESULTS];
	GLuint available = 0;
	GLint bytes = 0;

	/* The result can come a moment after glFinish(). */
	while (!available) {
		if (g_get_monotonic_time() > deadline)
			g_error("the monitor did not complete");
		g_thread_yield();
		EXTENSION(glGetPerfMonitorCounterDataAMD, monitor, GL_PERFMON_RESULT_AVAILABLE_AMD,
			  sizeof(available), &available, NULL);
	}
	EXTENSION(glGetPerfMonitorCounterDataAMD, monitor, GL_PERFMON_RESULT_AMD, sizeof(results),
		  (GLuint *)results, &bytes);
	printf("values");
	for (size_t i = 0; i < bytes / sizeof(results[0]); i++)
		printf(" %" PRIu64, results[i].value);
	printf("\n");
}

static void run_monitor(GHashTable *ids, const char *list)
{
	g_auto(GStrv) names = g_strsplit(list, ",", -1);
	GLuint monitor;

	printf("monitor %s\n", list);
	EXTENSION(glGenPerfMonitorsAMD, 1, &monitor);
	for (char **name = names; *name; name++)
		select_counter(ids, monitor, *name);
	EXTENSION(glBeginPerfMonitorAMD, monitor);
	EXTENSION(glEndPerfMonitorAMD, monitor);
	glFinish();
	if (glGetError() != GL_NO_ERROR)
		g_error("radeonsi refused the monitor of %s", list);

	G_LOCK(seen);
	printf("commands%s\n", commands->str);
	g_string_truncate(commands, 0);
	G_UNLOCK(seen);
	print_values(monitor);
	EXTENSION(glDeletePerfMonitorsAMD, 1, &monitor);
}

int main(int argc, char **argv)
{
	commands = g_string_new(NULL);
	open_context();

	g_autoptr(GHashTable) ids = list_groups();

	for (int i = 1; i < argc; i++)
		run_monitor(ids, argv[i]);
	return 0;
}
