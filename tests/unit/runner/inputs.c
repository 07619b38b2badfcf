/* What the runner reads from people: lists, tables of expected results, and its own settings. */
#include "runner/plan/expect.h"
#include "runner/execute/leaks.h"
#include "runner/execute/machine.h"
#include "runner/plan/settings.h"
#include "runner/text.h"
#include "scratch.h"

static bool collect_line(char *line, void *lines, GError **error)
{
	g_string_append_printf(lines, "%s;", line);
	return !g_str_equal(line, "bad") || gct_refuse(error, "is bad");
}

static void a_list_reads_the_same_however_it_was_saved(void **state)
{
#define SAVED(text)                    \
	{                              \
		text, sizeof(text) - 1 \
	}
	static const struct {
		const char *bytes;
		size_t size;
	} forms[] = {
		SAVED("a\nb\n"),
		SAVED("\xef\xbb\xbf"
		      "a\r\nb"),
		SAVED("a\rb\r"),
		SAVED("\n  a \t# caf\xe9\n\n#c\nb\xc2\xa0\n"),
		SAVED("\xff\xfe"
		      "a\0\r\0\n\0b\0"),
	};

	for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
		g_autoptr(GString) lines = g_string_new(NULL);
		const char *path = scratch_write(state, "list", forms[i].bytes, forms[i].size);

		assert_true(gct_list_file_each(path, collect_line, lines, NULL));
		assert_string_equal(lines->str, "a;b;");
	}
}

static void a_bad_list_is_refused_with_its_place(void **state)
{
	g_autoptr(GString) lines = g_string_new(NULL);
	g_autoptr(GError) error = NULL;

	assert_false(gct_list_file_each(scratch_write(state, "list", "a\r\n\r\nbad", -1),
					collect_line, lines, &error));
	assert_contains(error->message, "list:3: is bad");
	g_clear_error(&error);
	assert_null(gct_list_file_read(scratch_write(state, "list", "a\0b", 3), &error));
	assert_contains(error->message, "NUL");
	g_clear_error(&error);
	assert_null(gct_list_file_read("/dev/zero", &error));
	assert_contains(error->message, "larger than 64 MiB");
}

#define HEADING "Result | tests | GPUs | drivers | kernels | reason\n"

static const char table_with_drivers[] =
	HEADING "fail | xe@a | * | xe | 6.2..6.12 | a | b\n"
		"fail | xe@b | ! hsw | !xe | ..6.1, 7.1.. | why\n"
		"fail | xe@c | * | | 6.1 .. 7, ! 6.12.5..6.12.9 | why\n"
		"fail | xe@d | * | | 6.1.. 6.8, 7.0 ..7.1 | why\n";

static const char table[] = "old = ilk, snb\n"
			    "older = OLD ivb\n"
			    "skip | stream*, !stream@any | older, !snb | no unit\n"
			    "Fail | igt@query@wrap | tgl | 6.1 | a known bug\n"
			    "flake | query@timing | * | | a shared machine\n"
			    "crash, timeout | query@parts@one | !cik | it hangs\n"
			    "fail | query@bar | * | 6.1 | 6.12 | is part of the reason\n"
			    "fail, exploded | query@odd | * | an unfamiliar word costs this row\n";

static void the_table_decides_by_test_gpu_driver_and_kernel(void **state)
{
	static const struct {
		struct gct_case test;
		bool unexpected;
	} cases[] = {
		{ { "igt@stream@a", GCT_SKIP, "ilk" }, false },
		{ { "igt@stream-open@a@b", GCT_SKIP, "IVB" }, false },
		{ { "igt@stream@a", GCT_PASS, "ilk" }, false },
		{ { "igt@stream@a", GCT_FAIL, "ilk" }, true },
		{ { "igt@stream@a", GCT_SKIP, "snb" }, true },
		{ { "igt@stream@a", GCT_SKIP, NULL }, true },
		{ { "igt@stream@any", GCT_SKIP, "ilk" }, true },
		{ { "igt@query@wrap", GCT_FAIL, "tgl", "6.1.0-9-amd64" }, false },
		{ { "igt@query@wrap", GCT_FAIL, "tgl", "6.12.3" }, true },
		{ { "igt@query@wrap", GCT_DMESG_FAIL, "tgl", "6.1.0" }, true },
		{ { "igt@query@wrap", GCT_PASS, "tgl", "6.1.0" }, true },
		{ { "igt@query@wrap", GCT_PASS, "tgl", "6.12.3" }, false },
		{ { "igt@query@wrap@part", GCT_PASS, "tgl", "6.1.0" }, false },
		{ { "igt@query@wrap-twice", GCT_FAIL, "tgl", "6.1.0" }, true },
		{ { "igt@query@timing", GCT_PASS, "skl" }, false },
		{ { "igt@query@timing", GCT_TIMEOUT, "skl" }, false },
		{ { "igt@query@timing", GCT_INCOMPLETE, "skl" }, true },
		{ { "igt@query@parts@one", GCT_TIMEOUT, "skl" }, false },
		{ { "igt@query@parts@one", GCT_TIMEOUT, "cik" }, true },
		{ { "igt@query@bar", GCT_FAIL, "tgl", "6.1.0", "i915" }, false },
		{ { "igt@query@bar", GCT_FAIL, "tgl", "6.12.0", "6.1" }, true },
		{ { "igt@query@odd", GCT_FAIL, "tgl" }, true },
		{ { "igt@xe@a", GCT_FAIL, "tgl", "6.12.57+deb13", "xe" }, false },
		{ { "igt@xe@a", GCT_FAIL, "tgl", "6.2-rc1", "xe" }, false },
		{ { "igt@xe@a", GCT_FAIL, "tgl", "6.12.57", "i915" }, true },
		{ { "igt@xe@a", GCT_FAIL, "tgl", "6.13.0", "xe" }, true },
		{ { "igt@xe@a", GCT_FAIL, "tgl", "6.1.99", "xe" }, true },
		{ { "igt@xe@b", GCT_FAIL, "tgl", "5.15.0", "i915" }, false },
		{ { "igt@xe@b", GCT_FAIL, "tgl", "10.0", "i915" }, false },
		{ { "igt@xe@b", GCT_FAIL, "tgl", "7.0.9", "i915" }, true },
		{ { "igt@xe@b", GCT_FAIL, "tgl", NULL, "i915" }, true },
		{ { "igt@xe@b", GCT_FAIL, "hsw", "7.3.0", "i915" }, true },
		{ { "igt@xe@c", GCT_FAIL, "tgl", "7.3.0" }, false },
		{ { "igt@xe@c", GCT_FAIL, "tgl", "6.12.4" }, false },
		{ { "igt@xe@c", GCT_FAIL, "tgl", "6.12.5" }, true },
		{ { "igt@xe@d", GCT_FAIL, "tgl", "6.5.0" }, false },
		{ { "igt@xe@d", GCT_FAIL, "tgl", "6.12.0" }, true },
	};
	GCT_AUTO(gct_expectations) *read = gct_expectations_new();

	assert_true(gct_expectations_add_table(
		read, scratch_write(state, "d", table_with_drivers, -1), NULL));
	assert_true(gct_expectations_add_table(read, scratch_write(state, "t", table, -1), NULL));
	assert_true(gct_expectations_save(read, *state, NULL));

	GCT_AUTO(gct_expectations) *copy = gct_expectations_load(*state, NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		if (gct_expectations_judge(read, &cases[i].test).unexpected !=
			    cases[i].unexpected ||
		    gct_expectations_judge(copy, &cases[i].test).unexpected != cases[i].unexpected)
			fail_msg("case %zu, %s", i, cases[i].test.key);
	assert_string_equal(gct_expectations_judge(read, &cases[0].test).reason, "no unit");
}

static void a_bad_row_is_refused(void **state)
{
	static const char *const rows[][2] = {
		{ "skip | a | ilk", "a row is" },
		{ "skip | , | ilk | why", "needs tests" },
		{ "result | tests | drivers | reason", "a heading is" },
		{ HEADING "skip | a | * | 6.1 | why", "drivers and kernels may be empty" },
		{ " | a | ilk | why", "no result" },
		{ "skip | a | ilk | 6.1 |", "a reason" },
		{ "skip | a | ilk | 6.1", "a reason" },
		{ "skip | a | | why", "GPUs" },
		{ "group = !ilk", "a group is" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
		GCT_AUTO(gct_expectations) *expectations = gct_expectations_new();
		const char *path = scratch_write(state, "t", rows[i][0], -1);
		g_autoptr(GError) error = NULL;

		assert_false(gct_expectations_add_table(expectations, path, &error));
		assert_contains(error->message, strchr(rows[i][0], '\n') ? "t:2: " : "t:1: ");
		assert_contains(error->message, rows[i][1]);
	}
}

static void settings_come_back_as_they_were_saved(void **state)
{
	static const char awkward[] = "a\\x5ch : b\nc\\\r #";
	GCT_AUTO(gct_settings) *saved = gct_settings_new();

	saved->name = g_strdup(awkward);
	saved->per_test_timeout = 0.25;
	saved->disk_usage_limit = INT64_C(5) << 30;
	saved->log_level = GCT_QUIET;
	saved->emulated = true;
	g_ptr_array_add(saved->cmdline, g_strdup(awkward));
	g_ptr_array_add(saved->hooks, g_strdup(awkward));
	g_ptr_array_add(saved->hooks, g_strdup("second"));
	g_ptr_array_add(saved->environment, g_strdup("A= b=\\#"));
	assert_true(gct_settings_save_machine(saved, *state, NULL));
	assert_true(gct_settings_save(saved, *state, NULL));

	GCT_AUTO(gct_settings) *loaded = gct_settings_load(*state, NULL);

	assert_string_equal(loaded->name, awkward);
	assert_true(loaded->per_test_timeout == 0.25 && loaded->emulated && !loaded->sync);
	assert_int_equal(loaded->disk_usage_limit, saved->disk_usage_limit);
	assert_int_equal(loaded->log_level, GCT_QUIET);
	assert_string_equal(loaded->cmdline->pdata[0], awkward);
	assert_int_equal(loaded->hooks->len, 2);
	assert_string_equal(loaded->hooks->pdata[0], awkward);
	assert_string_equal(gct_settings_getenv(loaded, "A"), " b=\\#");
}

static void only_some_taints_end_a_run(G_GNUC_UNUSED void **state)
{
	for (unsigned int bit = 0; bit < 20; bit++) {
		g_autofree char *reason = gct_taint_reason(GCT_BIT(bit));
		bool fatal = bit == 4 || bit == 5 || bit == 7 || bit == 9;

		assert_int_equal(reason != NULL, fatal);
		assert_int_equal(gct_taint_haste(GCT_BIT(bit)), fatal ? 10 : 1);
	}
	assert_int_equal(gct_taint_haste(GCT_BIT(9) | GCT_BIT(14)), 2);
	assert_int_equal(gct_taint_haste(GCT_BIT(7) | GCT_BIT(9) | GCT_BIT(14)), 10);
}

static void lockdep_ends_a_run_once_it_has_turned_itself_off(G_GNUC_UNUSED void **state)
{
	g_autofree char *reason = gct_lockdep_reason("lock-classes: 9\n debug_locks:       0\n");

	assert_contains(reason, "Lockdep not active");
	assert_null(gct_lockdep_reason("lock-classes: 9\n debug_locks:       1\n"));
}

#define LEAK(address, comm, frame)                                                            \
	"unreferenced object " address " (size 64):\n  comm \"" comm "\", pid 7, jiffies 9\n" \
	"  backtrace (crc 0):\n    __kmalloc_noprof+0x1/0x2\n    " frame "\n"

static void only_new_leaks_of_the_driver_in_our_tests_count(G_GNUC_UNUSED void **state)
{
	const char *before = LEAK("0x1", "perf", "alloc_regs+0x1/0x2 [xe]");
	const char *others = LEAK("0x1", "perf", "alloc_regs+0x1/0x2 [xe]")
		LEAK("0x2", "Xorg", "alloc_regs+0x1/0x2 [xe]")
			LEAK("0x3", "perf", "nfs_exe_open+0x1/0x2");
	const char *ours = LEAK("0x4", "perf", "alloc_regs+0x1/0x2 [xe]")
		LEAK("0x5", "a_name_of_16_ch", "xe_oa_ioctl+0x1/0x2");
	g_autofree char *all = g_strconcat(others, ours, NULL);
	g_autoptr(GPtrArray) binaries = g_ptr_array_new();

	g_ptr_array_add(binaries, "perf");
	g_ptr_array_add(binaries, "a_name_of_16_chs");

	g_autofree char *picked = gct_leaks_pick(before, all, "xe", binaries);

	assert_string_equal(picked, ours);
	assert_null(gct_leaks_pick(before, others, "xe", binaries));
	assert_null(gct_leaks_pick("", "", "xe", binaries));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(a_list_reads_the_same_however_it_was_saved),
		scratch_test(a_bad_list_is_refused_with_its_place),
		scratch_test(the_table_decides_by_test_gpu_driver_and_kernel),
		scratch_test(a_bad_row_is_refused),
		scratch_test(settings_come_back_as_they_were_saved),
		cmocka_unit_test(only_new_leaks_of_the_driver_in_our_tests_count),
		cmocka_unit_test(only_some_taints_end_a_run),
		cmocka_unit_test(lockdep_ends_a_run_once_it_has_turned_itself_off),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
