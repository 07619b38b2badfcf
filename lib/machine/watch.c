#include "machine/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <syslog.h>
#include <unistd.h>

#include "machine/bystanders.h"
#include "machine/vendor.h"

#define MAX_GAUGES 8
#define MAX_CONFIGS 4096
#define MAX_RECORD_BYTES 8192
#define SHOWN_INCIDENTS 5

/* Drivers let go from workers and timers, the slowest of which runs once a second. */
#define SETTLE_NS (10 * GCT_NS_PER_S)
/* Looking through every process is slow, so it waits until the count is overdue. */
#define OVERDUE_NS (500 * GCT_NS_PER_MS)
#define SHORTEST_PAUSE_US 1000
#define LONGEST_PAUSE_US 100000

/* drm_dev_wedged_event() says "device wedged" of a reset that has worked, too. */
#define WEDGE "as wedged|declaring it wedged|needs recovery|Failed to reset chip"

static struct watch {
	bool active;
	bool reset_expected;
	bool alone_at_first;
	struct gct_gpu gpu;
	unsigned int surroundings;
	int counts[MAX_GAUGES];
	unsigned int incidents;
	char first_incidents[SHOWN_INCIDENTS][200];
	unsigned int config_count;
	unsigned int config_hashes[MAX_CONFIGS];
} * watch;

/* Its position is shared too. */
static int kernel_log = -1;

void gct_watch_share(void)
{
	watch = mmap(NULL, sizeof(*watch), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		     0);
	if (watch == MAP_FAILED)
		g_error("cannot map shared memory: %s", g_strerror(errno));
	kernel_log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

static bool is_active(void)
{
	return watch && watch->active;
}

static const struct gct_vendor *vendor(void)
{
	return gct_vendor_by_id(watch->gpu.vendor);
}

static int count_module_references(const struct gct_gpu *gpu)
{
	g_autofree char *path = g_build_filename("/sys/module", gpu->driver, "refcnt", NULL);
	uint64_t count;

	return gct_read_number(path, &count) ?: (int)count;
}

/* Return: NULL after the last. */
static const struct gct_gauge *gauge_at(unsigned int index)
{
	static const struct gct_gauge module = { "module references", count_module_references };

	if (!index)
		return &module;
	g_assert(index < MAX_GAUGES);
	return vendor()->gauges ? vendor()->gauges[index - 1] : NULL;
}

void gct_watch_begin(const struct gct_gpu *gpu)
{
	if (!watch || watch->active)
		return;
	*watch = (struct watch){
		.active = true,
		.gpu = *gpu,
		.alone_at_first = gct_gpu_is_alone(gpu),
		.surroundings = gct_gpu_surroundings(gpu),
	};
	lseek(kernel_log, 0, SEEK_END);
	for (unsigned int i = 0; watch->alone_at_first && gauge_at(i); i++)
		watch->counts[i] = gauge_at(i)->read(gpu);
}

static bool tells_of_reset(const char *text)
{
	const char *newer = vendor()->newer_reset_messages;

	return g_regex_match_simple(vendor()->reset_messages, text, 0, 0) ||
	       (newer && gct_kernel_is_from("7") && g_regex_match_simple(newer, text, 0, 0));
}

/* A record is "priority,sequence,time,flags;text", with further lines of keys and values. */
static void note_record(char *record)
{
	char *text = strchr(record, ';');

	/* A program's own messages have a facility in the upper bits. */
	if (!text || strtoul(record, NULL, 10) > LOG_INFO)
		return;
	text++;
	text[strcspn(text, "\n")] = '\0';
	if (!strstr(text, watch->gpu.slot))
		return;
	if (!g_regex_match_simple(WEDGE, text, 0, 0) &&
	    (watch->reset_expected || !tells_of_reset(text)))
		return;
	if (watch->incidents < SHOWN_INCIDENTS)
		g_strlcpy(watch->first_incidents[watch->incidents], text,
			  sizeof(*watch->first_incidents));
	watch->incidents++;
}

static void read_kernel_log(void)
{
	char record[MAX_RECORD_BYTES + 1];

	/* EPIPE tells that records were overwritten, and the next read gives the oldest left. */
	for (ssize_t size; (size = read(kernel_log, record, MAX_RECORD_BYTES)) > 0 ||
			   (size < 0 && errno == EPIPE);) {
		record[MAX(size, 0)] = '\0';
		note_record(record);
	}
}

void gct_watch_expect_reset(void)
{
	if (!is_active())
		return;
	read_kernel_log();
	watch->reset_expected = true;
}

void gct_watch_incidents(struct gct_findings *findings)
{
	if (!is_active())
		return;
	read_kernel_log();
	if (!watch->incidents)
		return;

	/* A dynamic subtest may end while its parent acts as a user, who cannot list the clients.
	 */
	g_autofree char *names = NULL;
	const bool ours = watch->alone_at_first && gct_gpu_other_clients(&watch->gpu, &names) <= 0;
	GString *out = ours ? findings->faults : findings->doubts;

	g_string_append(out, "The driver logged a reset or hang that the test did not ask for:\n");
	for (unsigned int i = 0; i < MIN(watch->incidents, SHOWN_INCIDENTS); i++)
		g_string_append_printf(out, "  %s\n", watch->first_incidents[i]);
	if (watch->incidents > SHOWN_INCIDENTS)
		g_string_append_printf(out, "  and %u more such lines\n",
				       watch->incidents - SHOWN_INCIDENTS);
	watch->incidents = 0;
}

static bool is_noted(const char *uuid)
{
	const unsigned int hash = g_str_hash(uuid);

	for (unsigned int i = 0; i < watch->config_count; i++)
		if (watch->config_hashes[i] == hash)
			return true;
	return false;
}

void gct_watch_note_config(const char *uuid)
{
	if (is_active() && watch->config_count < MAX_CONFIGS && !is_noted(uuid))
		watch->config_hashes[watch->config_count++] = g_str_hash(uuid);
}

/* Mesa leaves its own configs behind, so only the test's count. */
static void find_configs(GString *out)
{
	g_autofree char *path = g_build_filename(watch->gpu.sysfs, "metrics", NULL);
	g_autoptr(GDir) folder = watch->config_count ? g_dir_open(path, 0, NULL) : NULL;

	for (const char *uuid; folder && (uuid = g_dir_read_name(folder));)
		if (is_noted(uuid))
			g_string_append_printf(out, "The test has left the config %s behind.\n",
					       uuid);
}

static bool is_raised(unsigned int index, int *count)
{
	if (watch->counts[index] < 0)
		return false;
	*count = gauge_at(index)->read(&watch->gpu);
	return *count > watch->counts[index];
}

/* Return: whether any count is above its first value. Each such gets a line in @out. */
static bool list_raised(GString *out)
{
	g_string_truncate(out, 0);
	for (unsigned int i = 0; gauge_at(i); i++) {
		int count;

		if (is_raised(i, &count))
			g_string_append_printf(out,
					       "The test has leaked %s: %d before, %d after.\n",
					       gauge_at(i)->what, watch->counts[i], count);
	}
	return out->len;
}

static bool has_other_cause(void)
{
	return gct_gpu_surroundings(&watch->gpu) != watch->surroundings ||
	       gct_gpu_may_be_held(&watch->gpu);
}

void gct_watch_leaks(struct gct_findings *findings)
{
	if (!is_active() || !watch->alone_at_first || !gct_gpu_is_alone(&watch->gpu))
		return;

	g_autoptr(GString) raised = g_string_new(NULL);
	const uint64_t start_ns = gct_now_ns();

	find_configs(findings->faults);
	for (unsigned int pause_us = SHORTEST_PAUSE_US; list_raised(raised);
	     pause_us = MIN(2 * pause_us, LONGEST_PAUSE_US)) {
		const uint64_t waited_ns = gct_now_ns() - start_ns;

		if (waited_ns > OVERDUE_NS && has_other_cause()) {
			g_string_append(findings->doubts, raised->str);
			return;
		}
		if (waited_ns > SETTLE_NS)
			break;
		if (vendor()->hasten_idling)
			vendor()->hasten_idling(&watch->gpu);
		g_usleep(pause_us);
	}
	/* Once more, in case that a holder went just before it was looked for. */
	if (raised->len && list_raised(raised))
		g_string_append(findings->faults, raised->str);
}

void gct_watch_end(void)
{
	if (watch)
		watch->active = false;
}
