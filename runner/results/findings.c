#include "runner/results/findings.h"

#include "runner/text.h"

static const struct {
	const char *file;
	const char *key;
} incidents[GCT_INCIDENTS] = {
	[GCT_INCIDENT_ABORTED] = { "aborted.txt", "igt@runner@aborted" },
	[GCT_INCIDENT_NOT_RESTORED] = { "runner-restore.txt", "igt@runner@restore" },
	[GCT_INCIDENT_KERNEL_WARNING] = { "runner-kernel-log.txt", GCT_FINDING_KERNEL_LOG },
	[GCT_INCIDENT_COMPLAINT] = { "runner-complaints.txt", "igt@runner@complaints" },
	[GCT_INCIDENT_LEAK] = { "runner-leaks.txt", "igt@runner@leaks" },
};

const char *gct_incident_file(enum gct_incident incident)
{
	return incidents[incident].file;
}

struct gct_outcome *gct_finding_new(struct gct_folder *folder, const char *key, const char *text)
{
	const struct gct_outcome finding = {
		.key = key,
		.note = g_string_chunk_insert(folder->strings, text),
		.folder = folder,
		.result = GCT_FAIL,
		.seconds = -1,
		.verdict.unexpected = true,
	};

	return g_memdup2(&finding, sizeof(finding));
}

static void count_by_cause(const GArray *skips, GPtrArray *causes, GHashTable *by_cause)
{
	for (unsigned int i = 0; i < skips->len; i++) {
		const struct gct_unfit *skip = &g_array_index(skips, struct gct_unfit, i);
		struct gct_unfit *sum = g_hash_table_lookup(by_cause, skip->cause);

		if (sum) {
			sum->tests += skip->tests;
			continue;
		}
		sum = g_memdup2(skip, sizeof(*skip));
		g_ptr_array_add(causes, sum);
		g_hash_table_insert(by_cause, (char *)sum->cause, sum);
	}
}

struct gct_outcome *gct_finding_unfit(struct gct_folder *const *folders, unsigned int count)
{
	g_autoptr(GPtrArray) causes = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) by_cause = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GString) text = g_string_new(NULL);

	for (unsigned int i = 0; i < count; i++)
		count_by_cause(folders[i]->unfit, causes, by_cause);
	for (unsigned int i = 0; i < causes->len; i++) {
		const struct gct_unfit *sum = causes->pdata[i];

		g_string_append_printf(text, "the machine was unfit for %u test%s: %s\n",
				       sum->tests, sum->tests == 1 ? "" : "s", sum->cause);
		if (sum->remedy)
			g_string_append_printf(text, "remedy: %s\n", sum->remedy);
	}

	g_autofree char *printable = gct_printable(text->str);

	return causes->len ? gct_finding_new(folders[0], GCT_FINDING_UNFIT, printable) : NULL;
}

/* IGT's binaries say the same of a GPU of another vendor, so it takes more than their word. */
static void add_lack_of_gpu(struct gct_folder *folder)
{
	const struct gct_unfit unfit = { "the tests found no GPU that they know",
					 "check that the driver is bound, and the device filter",
					 folder->outcomes->len };

	if (!folder->found_no_gpu || folder->tested || folder->settings->driver ||
	    folder->unfit->len)
		return;
	g_array_append_val(folder->unfit, unfit);
	for (unsigned int i = 0; i < folder->outcomes->len; i++) {
		struct gct_outcome *outcome = folder->outcomes->pdata[i];

		outcome->unfit = outcome->result == GCT_SKIP && !outcome->inexcusable;
		if (outcome->unfit)
			outcome->verdict = (struct gct_verdict){ false };
	}
}

static bool shows_an_early_end(const struct gct_outcome *outcome)
{
	return outcome->verdict.unexpected &&
	       (outcome->result == GCT_NOTRUN || outcome->result >= GCT_INCOMPLETE ||
		g_str_equal(outcome->key, incidents[GCT_INCIDENT_ABORTED].key));
}

/* A table can expect notrun, a job of igt_runner's can name no test, and the end can be cut off. */
static bool is_unfinished_unnoticed(const struct gct_folder *folder)
{
	bool unfinished = folder->settings->seed && folder->end_time < 0;

	for (unsigned int i = 0; i < folder->outcomes->len; i++)
		if (shows_an_early_end(folder->outcomes->pdata[i]))
			return false;
	for (unsigned int i = 0; i < folder->jobs->len; i++)
		unfinished |= folder->job_records[i].is_missing;
	return unfinished || (!folder->jobs->len && !folder->settings->shards);
}

void gct_findings_add(struct gct_folder *folder)
{
	add_lack_of_gpu(folder);

	struct gct_outcome *unfit = gct_finding_unfit(&folder, 1);

	if (unfit)
		g_ptr_array_add(folder->outcomes, unfit);
	for (int i = 0; i < GCT_INCIDENTS; i++) {
		g_autofree char *text = gct_folder_note(folder, incidents[i].file);

		if (text)
			g_ptr_array_add(folder->outcomes,
					gct_finding_new(folder, incidents[i].key, text));
	}
	if (is_unfinished_unnoticed(folder))
		g_ptr_array_add(folder->outcomes,
				gct_finding_new(folder, "igt@runner@unfinished",
						"the run has not come to its end\n"));
}
