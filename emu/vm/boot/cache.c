#include "vm/boot/cache.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A bisection leaves an entry for each build. */
#define KEEP_UNUSED_SECONDS (3 * 24 * 60 * 60)
#define OPEN_FOLDERS 16
/* The cache may be any folder of the user's, so only names of this form are ever removed. */
#define ENTRY_PREFIX "gct-vm-"
#define ENTRY_PATTERN "^" ENTRY_PREFIX "[0-9a-f]{64}$"

struct compressed {
	const char *tool;
	const char *data;
	size_t size;
};

char *vm_cache_folder(void)
{
	const char *chosen = g_getenv("GCT_CACHE");

	if (chosen && *chosen)
		return g_canonicalize_filename(chosen, NULL);
	return g_build_filename(g_get_user_cache_dir(), "gct", NULL);
}

void vm_cache_key_add(GChecksum *key, const char *path)
{
	g_autofree char *identity = NULL;
	struct stat info = { 0 };

	stat(path, &info);
	identity = g_strdup_printf("%s %lu %ld %ld.%ld\n", path, info.st_ino, info.st_size,
				   info.st_mtim.tv_sec, info.st_mtim.tv_nsec);
	g_checksum_update(key, (const guchar *)identity, -1);
}

static int remove_one(const char *path, const struct stat *info G_GNUC_UNUSED,
		      int kind G_GNUC_UNUSED, struct FTW *position G_GNUC_UNUSED)
{
	return remove(path);
}

static void remove_tree(const char *path)
{
	nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static void remove_unused(const char *folder)
{
	g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
	const char *name;

	while (entries && (name = g_dir_read_name(entries))) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		struct stat info;

		if (g_regex_match_simple(ENTRY_PATTERN, name, G_REGEX_RAW, 0) &&
		    !lstat(path, &info) &&
		    MAX(info.st_atime, info.st_mtime) < time(NULL) - KEEP_UNUSED_SECONDS)
			remove_tree(path);
	}
}

/* By the time of access alone: gdb 13 crashes if a module that it has read seems to change. */
static bool mark_used(const char *path)
{
	const struct timespec times[] = { { .tv_nsec = UTIME_NOW }, { .tv_nsec = UTIME_OMIT } };

	utimensat(AT_FDCWD, path, times, 0);
	return !access(path, F_OK);
}

static bool make_entry(const char *folder, const char *path, vm_cache_maker *make, const void *data,
		       GError **error)
{
	/* One name will do under the lock, and it clears up after a run that was killed. */
	g_autofree char *partial = g_strdup_printf("%s/" ENTRY_PREFIX "%064d", folder, 0);
	bool made;

	remove_unused(folder);
	remove_tree(partial);
	made = make(partial, data, error) &&
	       (!rename(partial, path) || vm_fail_errno(error, "cannot create %s", path));
	remove_tree(partial);
	return made;
}

char *vm_cache_get(GChecksum *key, vm_cache_maker *make, const void *data, GError **error)
{
	g_autofree char *cache = vm_cache_folder();
	g_autofree char *folder = g_build_filename(cache, "vm", NULL);
	g_autofree char *path =
		g_strconcat(folder, "/" ENTRY_PREFIX, g_checksum_get_string(key), NULL);
	bool ready;
	int lock;

	if (mark_used(path))
		return g_steal_pointer(&path);
	lock = g_mkdir_with_parents(folder, 0777) ? -1 : open(folder, O_RDONLY | O_CLOEXEC);
	if (lock < 0) {
		vm_fail_errno(error, "cannot use the cache %s (GCT_CACHE moves it)", folder);
		return NULL;
	}
	flock(lock, LOCK_EX);
	ready = mark_used(path) || make_entry(folder, path, make, data, error);
	close(lock);
	return ready ? g_steal_pointer(&path) : NULL;
}

bool vm_run_tool(const char *const *argv, int input, int output, GError **error)
{
	int status;
	GPid pid;

	if (!g_spawn_async_with_fds(NULL, (char **)argv, NULL,
				    G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
				    &pid, input, output, -1, error))
		return false;
	if (waitpid(pid, &status, 0) < 0 || status)
		return vm_fail(error, "%s failed", argv[0]);
	return true;
}

static bool decompress(const char *path, const void *data, GError **error)
{
	const struct compressed *source = data;
	int input = memfd_create("compressed", MFD_CLOEXEC);
	int output = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	bool done;

	if (output < 0 || pwrite(input, source->data, source->size, 0) != (ssize_t)source->size)
		done = vm_fail_errno(error, "cannot write %s", path);
	else
		done = vm_run_tool((const char *[]){ source->tool, "-dc", NULL }, input, output,
				   error);
	close(input);
	close(output);
	return done;
}

static const char *decompressor(const char *data, size_t size)
{
	static const struct {
		const char *magic;
		const char *tool;
	} formats[] = {
		{ "\xfd\x37zXZ", "xz" },
		{ "\x28\xb5\x2f\xfd", "zstd" },
		{ "\x1f\x8b", "gzip" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
		size_t length = strlen(formats[i].magic);

		if (size >= length && !memcmp(data, formats[i].magic, length))
			return formats[i].tool;
	}
	return NULL;
}

char *vm_cache_decompress(const char *path, size_t offset, size_t size, GError **error)
{
	g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
	g_autoptr(GChecksum) key = g_checksum_new(G_CHECKSUM_SHA256);
	struct compressed source;
	char *result;

	if (!file)
		return NULL;
	if (offset >= g_mapped_file_get_length(file))
		return g_strdup(path);
	source.data = g_mapped_file_get_contents(file) + offset;
	source.size = MIN(size, g_mapped_file_get_length(file) - offset);
	source.tool = decompressor(source.data, source.size);
	if (!source.tool)
		return g_strdup(path);
	vm_cache_key_add(key, path);
	result = vm_cache_get(key, decompress, &source, error);
	g_prefix_error(error, "cannot decompress %s: ", path);
	return result;
}
