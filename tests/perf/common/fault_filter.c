#include "common/fault_filter.h"

#include <string.h>
#include <unistd.h>

#include "common/scarcity.h"

#define DEBUGFS "/sys/kernel/debug"
#define KALLSYMS "/proc/kallsyms"

/* From the injection up to a function that calls kasprintf(), but not one that fills sysfs. */
#define OWN_FRAMES 7
#define ALL_FRAMES 32

GCT_DEFINE_NEED(need_fault_filter, "a kernel that injects faults by their callers",
		&need_fault_injection)
{
	gct_require(t, !access(DEBUGFS "/failslab/require-start", F_OK),
		    "the kernel lacks CONFIG_FAULT_INJECTION_STACKTRACE_FILTER");
}

struct extent {
	uint64_t start, end;
};

/* A module's symbols are not sorted, and have no size. */
static struct extent find_function(struct gct_test *t, const char *driver, const char *function)
{
	g_autofree char *symbols = gct_read_text(KALLSYMS);
	g_autofree char *entry = g_strdup_printf(" %s\t[%s]", function, driver);
	const char *line = symbols ? strstr(symbols, entry) : NULL;

	gct_require(t, line, KALLSYMS " has no %s in a module %s", function, driver);
	while (line > symbols && line[-1] != '\n')
		line--;

	struct extent extent = { g_ascii_strtoull(line, NULL, 16), UINT64_MAX };

	gct_require(t, extent.start, "kptr_restrict hides the kernel's addresses");
	for (line = symbols; line; line = strchr(line + 1, '\n')) {
		const uint64_t address = g_ascii_strtoull(line, NULL, 16);

		if (address > extent.start)
			extent.end = MIN(extent.end, address);
	}
	return extent;
}

/* Each kind of fault counts towards the one that is to come, so all get the same filter. */
static void set_all(struct gct_test *t, const char *name, uint64_t value)
{
	static const char *const kinds[] = { "failslab", "fail_usercopy", "fail_page_alloc" };

	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		g_autofree char *path = g_build_filename(DEBUGFS, kinds[i], name, NULL);

		if (!access(path, F_OK))
			gct_test_set_number(t, path, value);
	}
}

void fail_only_within(struct gct_test *t, const char *driver, const char *function)
{
	const struct extent extent = find_function(t, driver, function);

	set_all(t, "require-start", extent.start);
	set_all(t, "require-end", extent.end);
	set_all(t, "stacktrace-depth", OWN_FRAMES);
}

void never_fail_below(struct gct_test *t, const char *driver, const char *function)
{
	const struct extent extent = find_function(t, driver, function);

	set_all(t, "reject-start", extent.start);
	set_all(t, "reject-end", extent.end);
	set_all(t, "stacktrace-depth", ALL_FRAMES);
}
