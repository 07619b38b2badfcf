/* A temporary folder for each test, as cmocka's state. */
#pragma once

#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/base.h"

#include <cmocka.h>

#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_make, scratch_remove)

#define assert_contains(text, part)                                  \
	do {                                                         \
		if (!strstr(text, part))                             \
			fail_msg("'%s' is not in '%s'", part, text); \
	} while (0)

static inline int scratch_make(void **state)
{
	*state = g_dir_make_tmp("gct-runner-XXXXXX", NULL);
	return !*state;
}

static inline int scratch_remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
				       G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place)
{
	return remove(path);
}

static inline int scratch_remove(void **state)
{
	int failed = nftw(*state, scratch_remove_entry, 4, FTW_DEPTH | FTW_PHYS);

	g_free(*state);
	return failed;
}

/* @size may be -1 for a string. Returns the file's path, which is never freed. */
static inline const char *scratch_write(void **state, const char *name, const void *bytes,
					ssize_t size)
{
	g_autofree char *path = g_build_filename(*state, name, NULL);
	g_autofree char *folder = g_path_get_dirname(path);

	assert_int_equal(g_mkdir_with_parents(folder, 0777), 0);
	/* Without its slow flags, GLib 2.74 does not truncate. */
	remove(path);
	assert_true(g_file_set_contents_full(path, bytes, size, 0, 0666, NULL));
	return g_intern_string(path);
}
