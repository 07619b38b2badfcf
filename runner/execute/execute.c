#include "runner/execute/execute.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

#include "runner/execute/artifacts.h"
#include "runner/execute/guest.h"
#include "runner/execute/leaks.h"
#include "machine/undo.h"
#include "runner/execute/machine.h"
#include "runner/execute/progress.h"
#include "runner/execute/retries.h"
#include "runner/execute/watch.h"
#include "runner/results/findings.h"
#include "runner/text.h"

struct run {
	struct gct_folder *folder;
	struct gct_settings *settings;
	char *path; /* Absolute, for tests that change their directory. */
	struct gct_watcher watcher;
	struct gct_progress progress;
	GStrv environment;
	GString *notes;
	const char *gpu_path; /* NULL if there was no GPU at the start. */
	const char *earlier_leaks; /* NULL if the kernel cannot tell. */
	double seconds_spent;
	bool began; /* This runner has started a process. */
	bool hopeless; /* The machine was unsound before that. */
	enum gct_run_end end;
	GError *error;
};

static bool save_once(const struct run *run, const char *name, const char *text, GError **error)
{
	g_autofree char *path = g_build_filename(run->path, name, NULL);

	return g_file_test(path, G_FILE_TEST_EXISTS) || gct_save(run->path, name, text, error);
}

static bool save_time(const struct run *run, const char *name, GError **error)
{
	g_autofree char *text =
		g_strdup_printf("%.6f\n", (double)g_get_real_time() / G_USEC_PER_SEC);

	return save_once(run, name, text, error);
}

static bool identify_machine(const struct run *run, GError **error)
{
	bool newly_unread =
		run->began && run->watcher.kernel_log < 0 && !run->settings->kernel_log_unread;

	run->settings->kernel_log_unread |= newly_unread;
	return !(gct_machine_identify(run->settings) || newly_unread) ||
	       gct_settings_save_machine(run->settings, run->path, error);
}

static void break_off(struct run *run, GError *error)
{
	run->end = GCT_RUN_BROKEN;
	if (run->error)
		g_error_free(error);
	else
		run->error = error;
}

/* Adds @text to the file of @incident, after @separator unless it is the first. NULL is nothing. */
static void record_incident(struct run *run, enum gct_incident incident, const char *separator,
			    const char *text)
{
	g_autofree char *path = g_build_filename(run->path, gct_incident_file(incident), NULL);
	g_autofree char *earlier = text ? gct_read_text(path) : NULL;
	g_autofree char *all = g_strconcat(earlier ?: "", earlier ? separator : "", text, NULL);
	GError *error = NULL;

	if (text && !gct_save(run->path, gct_incident_file(incident), all, &error))
		break_off(run, error);
}

static char *title_or_nothing(const struct run *run, unsigned int index)
{
	const GPtrArray *jobs = run->folder->jobs;

	return index < jobs->len ? gct_planned_job_title(jobs->pdata[index]) : g_strdup("nothing");
}

/* @next is the first job that has not begun. */
static void abort_run(struct run *run, unsigned int next, const char *reason)
{
	g_autofree char *before = title_or_nothing(run, run->began ? next - 1 : G_MAXUINT);
	g_autofree char *after = title_or_nothing(run, next);
	g_autofree char *text = g_strdup_printf(
		"Aborting.\nPrevious test: %s\nNext test: %s\n\n%s\n", before, after, reason);

	run->end = GCT_RUN_ABORTED;
	g_string_append_printf(run->notes, "aborting: %s\n", reason);
	record_incident(run, GCT_INCIDENT_ABORTED, "\n\n", text);
}

static void interrupt_run(struct run *run)
{
	run->end = GCT_RUN_INTERRUPTED;
	g_string_append_printf(run->notes, "stopped by SIG%s; `gct resume` goes on\n",
			       sigabbrev_np(run->watcher.stop_signal));
}

static void restore_machine(struct run *run, enum gct_undo_scope scope)
{
	g_autoptr(GString) log = g_string_new(NULL);
	int failure = gct_undo_replay(scope, log);

	g_string_append(run->notes, log->str);
	if (failure)
		record_incident(run, GCT_INCIDENT_NOT_RESTORED, "",
				strstr(log->str, GCT_NOT_RESTORED) ?: g_strerror(-failure));
}

/* What no test was running for. */
static void record_stray_complaints(struct run *run)
{
	g_autofree char *complaints = gct_guest_new_complaints();

	record_incident(run, GCT_INCIDENT_COMPLAINT, "\n", complaints);
}

/* The subtests of @job that the journal lacks; at most @most. */
static GPtrArray *subtests_left(const struct gct_planned_job *job,
				const struct gct_job_writer *writer, unsigned int most)
{
	GPtrArray *left = g_ptr_array_new_null_terminated(0, NULL, true);

	for (unsigned int i = 0; i < job->subtests->len && left->len < most; i++)
		if (!g_hash_table_contains(writer->started, job->subtests->pdata[i]))
			g_ptr_array_add(left, job->subtests->pdata[i]);
	return left;
}

static GStrv command_for(const struct run *run, const struct gct_planned_job *job,
			 const GPtrArray *subtests)
{
	g_autofree char *path = g_build_filename(run->settings->test_root, job->binary, NULL);
	g_autoptr(GStrvBuilder) argv = g_strv_builder_new();

	g_strv_builder_add(argv, path);
	if (subtests->len) {
		g_autofree char *names = g_strjoinv(",", (char **)subtests->pdata);

		g_strv_builder_add(argv, "--run-subtest");
		g_strv_builder_add(argv, names);
	}
	if (job->dynamic) {
		g_strv_builder_add(argv, "--dynamic-subtest");
		g_strv_builder_add(argv, job->dynamic);
	}
	for (unsigned int i = 0; i < run->settings->hooks->len; i++) {
		g_strv_builder_add(argv, "--hook");
		g_strv_builder_add(argv, run->settings->hooks->pdata[i]);
	}
	return g_strv_builder_end(argv);
}

/* A test that we killed for any cause but time or SIGHUP gets no record: it is incomplete. */
static void journal_ending(const struct run *run, struct gct_job_writer *writer,
			   const struct gct_ending *ending)
{
	struct gct_job_journal_entry entry = { NULL, ending->cause == GCT_KILLED_FOR_TIME,
					       ending->status, ending->seconds };
	bool hung_up = ending->cause == GCT_KILLED_FOR_SIGNAL && run->watcher.stop_signal == SIGHUP;

	if (hung_up)
		entry.status = GCT_IGT_NOTRUN;
	if (!ending->cause || entry.timed_out || hung_up)
		gct_job_writer_journal(writer, &entry);
}

static char *reason_to_abort(const struct run *run, const struct gct_ending *ending)
{
	if (ending->stuck)
		return g_strdup("The test outlived SIGKILL: it is stuck in the kernel");
	if (ending->status == GCT_IGT_ABORT)
		return g_strdup("Test exited with IGT_EXIT_ABORT, aborting.");
	/* The next binary would take another GPU, if there is one, and pass under this one's name.
	 */
	if (run->gpu_path && !g_file_test(run->gpu_path, G_FILE_TEST_EXISTS))
		return g_strdup_printf("The GPU has gone away: there is no %s", run->gpu_path);
	return gct_machine_trouble(run->settings->abort_mask);
}

/* Each process uses up at least one of @subtests, so that every job comes to an end. */
static void run_process(struct run *run, unsigned int index, struct gct_job_writer *writer,
			const GPtrArray *subtests)
{
	g_auto(GStrv) argv = command_for(run, run->folder->jobs->pdata[index], subtests);
	struct gct_job_journal_entry first = { subtests->len ? subtests->pdata[0] : NULL };

	if (!run->began)
		record_stray_complaints(run);
	gct_job_writer_note_lost(writer);
	if (subtests->len == 1)
		gct_job_writer_journal(writer, &first);
	if (writer->write_errno)
		return;

	struct gct_ending ending = gct_watch(&run->watcher, writer, argv, run->environment);
	bool used_any = !subtests->len;

	for (unsigned int i = 0; i < subtests->len && !used_any; i++)
		used_any = g_hash_table_contains(writer->started, subtests->pdata[i]);
	if (!used_any)
		gct_job_writer_journal(writer, &first);
	gct_job_writer_note_complaints(writer);
	if (!ending.cause && ending.status == -SIGHUP && !gct_watcher_asked_to_stop(&run->watcher))
		gct_job_writer_note_hangup(writer);
	journal_ending(run, writer, &ending);
	run->began = true;
	run->seconds_spent += ending.seconds;
	if (ending.cause || ending.status < 0)
		restore_machine(run, GCT_UNDO_KEEP_DRIVERS);

	g_autofree char *reason = reason_to_abort(run, &ending);

	if (reason)
		abort_run(run, index + 1, reason);
	else if (ending.cause == GCT_KILLED_FOR_SIGNAL)
		interrupt_run(run);
}

static bool may_go_on(struct run *run)
{
	double allowed = run->settings->overall_timeout;

	if (run->end)
		return false;
	if (gct_watcher_asked_to_stop(&run->watcher)) {
		interrupt_run(run);
	} else if (allowed > 0 && run->seconds_spent >= allowed) {
		run->end = GCT_RUN_OUT_OF_TIME;
		g_string_append(run->notes,
				"the overall timeout has passed; `gct resume` goes on\n");
	}
	return !run->end;
}

static bool is_done(const struct gct_planned_job *job, const struct gct_job_writer *writer)
{
	g_autoptr(GPtrArray) left = subtests_left(job, writer, 1);

	return job->subtests->len ? !left->len : writer->resumed;
}

static void run_processes(struct run *run, unsigned int index, struct gct_job_writer *writer)
{
	const struct gct_planned_job *job = run->folder->jobs->pdata[index];
	/* Alone, a subtest is journalled before it runs, even if its binary kills the machine. */
	unsigned int most = writer->resumed ? 1 : G_MAXUINT;
	g_autoptr(GHashTable) files = gct_artifacts_find(writer->folder);
	g_autofree char *seed = gct_settings_seed(run->settings, index);
	GError *error = NULL;

	gct_progress_job(&run->progress, index, job,
			 run->settings->overall_timeout - run->seconds_spent);
	run->environment =
		g_environ_setenv(run->environment, "GCT_ARTIFACT_DIR", writer->folder, true);
	run->environment = g_environ_setenv(run->environment, "GCT_SEED", seed, true);
	do {
		g_autoptr(GPtrArray) subtests = subtests_left(job, writer, most);

		run_process(run, index, writer, subtests);
		most = G_MAXUINT;
	} while (job->subtests->len && !writer->write_errno && !is_done(job, writer) &&
		 may_go_on(run));
	if (!writer->write_errno && !gct_artifacts_record(writer->folder, files, &error))
		break_off(run, error);
}

/* Were the rest left to run, a farm that reboots and resumes would do so for ever. */
static void give_up(const struct gct_planned_job *job, struct gct_job_writer *writer)
{
	const struct gct_job_journal_entry notrun = { .status = GCT_IGT_NOTRUN };
	g_autoptr(GPtrArray) left = subtests_left(job, writer, G_MAXUINT);

	if (!job->subtests->len)
		gct_job_writer_journal(writer, &notrun);
	for (unsigned int i = 0; i < left->len; i++) {
		gct_job_writer_journal(writer, &(struct gct_job_journal_entry){ left->pdata[i] });
		gct_job_writer_journal(writer, &notrun);
	}
}

static bool is_there(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool gct_run_finds_its_tests(const struct gct_folder *folder, GError **error)
{
	const char *root = folder->settings->test_root;

	if (!is_there(root, "test-list.txt"))
		return gct_refuse(
			error,
			"the tests are not in %s; `gct resume --test-root` says where they are",
			root);
	return true;
}

/* Returns whether there was anything to run. */
static bool run_job(struct run *run, unsigned int index)
{
	const struct gct_planned_job *job = run->folder->jobs->pdata[index];
	g_autofree char *path = g_strdup_printf("%s/%u", run->path, index);
	GError *error = NULL;
	GCT_AUTO(gct_job_writer) *writer =
		run->began && !gct_run_finds_its_tests(run->folder, &error) ?
			NULL :
			gct_job_writer_open(run->settings, path, &error);

	if (!writer) {
		break_off(run, error);
		return false;
	}
	if (is_done(job, writer))
		return false;

	g_autofree char *trouble =
		run->began || run->hopeless ? NULL : gct_machine_trouble(run->settings->abort_mask);

	if (trouble) {
		abort_run(run, index, trouble);
		run->hopeless = true;
	}
	if (run->hopeless)
		give_up(job, writer);
	else
		run_processes(run, index, writer);
	if (writer->write_errno) {
		errno = writer->write_errno;
		gct_refuse_errno(&error, "write to", path);
		break_off(run, error);
	}
	return !run->hopeless;
}

/* Retries come last: what made a test fail has had time to pass, and the other tests have run. */
static bool has_job(struct run *run, unsigned int index)
{
	GError *error = NULL;

	if (index == run->folder->jobs->len && !run->end && !gct_retries_add(run->folder, &error))
		break_off(run, error);
	run->progress.jobs = run->folder->jobs->len;
	return index < run->folder->jobs->len;
}

/* Returns the first job that has not been read. */
static unsigned int run_jobs(struct run *run)
{
	const GPtrArray *outcomes = run->folder->outcomes;
	unsigned int index = 0;

	while (has_job(run, index) && run->end != GCT_RUN_BROKEN &&
	       (run->hopeless || may_go_on(run))) {
		unsigned int first = outcomes->len;
		bool is_first_process = !run->began;
		bool fresh = run_job(run, index);
		GError *error = NULL;

		gct_watchdogs_ping(run->watcher.watchdogs);
		/* The first test may be what loads the driver. */
		if ((fresh && is_first_process && !identify_machine(run, &error)) ||
		    !gct_folder_read_job(run->folder, index++, &error))
			break_off(run, error);
		for (unsigned int i = first; i < outcomes->len; i++)
			gct_progress_outcome(&run->progress, outcomes->pdata[i], fresh);
		gct_progress_notes(&run->progress, run->notes);
	}
	return index;
}

static void record_leaks(struct run *run)
{
	const GPtrArray *jobs = run->folder->jobs;
	g_autoptr(GPtrArray) binaries = g_ptr_array_new();
	g_autofree char *found = gct_leaks_scan();

	for (unsigned int i = 0; i < jobs->len; i++)
		g_ptr_array_add(binaries, ((struct gct_planned_job *)jobs->pdata[i])->binary);

	g_autofree char *leaks =
		gct_leaks_pick(run->earlier_leaks, found ?: "", run->settings->driver, binaries);

	record_incident(run, GCT_INCIDENT_LEAK, "", leaks);
}

static void finish(struct run *run, unsigned int unread)
{
	const GPtrArray *outcomes = run->folder->outcomes;
	unsigned int first = outcomes->len;
	GError *error = NULL;

	if (run->began && !identify_machine(run, &error))
		break_off(run, g_steal_pointer(&error));
	/* While the driver is still loaded, so that its frames have names. */
	if (run->began && !run->end && run->earlier_leaks && run->settings->driver)
		record_leaks(run);
	restore_machine(run, GCT_UNDO_EVERYTHING);
	if (run->began) {
		g_autofree char *warnings = gct_watcher_late_warnings(&run->watcher);

		record_incident(run, GCT_INCIDENT_KERNEL_WARNING, "", warnings);
		record_stray_complaints(run);
	}
	/* Last, so that a machine which dies of the clearing up has not finished. */
	if (!run->end && !save_time(run, "endtime.txt", &error))
		break_off(run, g_steal_pointer(&error));
	gct_progress_notes(&run->progress, run->notes);
	gct_progress_end(&run->progress);
	gct_watcher_stop(&run->watcher);
	if (!gct_folder_finish(run->folder, unread, &error))
		break_off(run, error);
	for (unsigned int i = first; i < outcomes->len; i++)
		gct_progress_outcome(&run->progress, outcomes->pdata[i], false);
	gct_progress_finish(&run->progress);
}

enum gct_run_end gct_run_execute(struct gct_folder *folder, double *seconds_spent, GError **error)
{
	g_autofree char *path = g_canonicalize_filename(folder->path, NULL);
	g_autofree char *uname = gct_machine_uname();
	g_autoptr(GString) notes = g_string_new(NULL);
	g_autofree char *gpu_path = gct_machine_gpu_path(folder->settings);
	g_autofree char *leaks = gct_leaks_known();
	struct run run = { folder,	   folder->settings,	 path,
			   .notes = notes, .gpu_path = gpu_path, .earlier_leaks = leaks };

	/* A finished run may be resumed anywhere, and stays the run of its own machine. */
	if ((!is_there(path, "endtime.txt") && !identify_machine(&run, error)) ||
	    !save_once(&run, "uname.txt", uname, error) || !save_time(&run, "starttime.txt", error))
		return GCT_RUN_BROKEN;
	run.seconds_spent = *seconds_spent;
	run.environment = gct_settings_environ(run.settings);
	gct_progress_start(&run.progress, folder);
	gct_watcher_start(&run.watcher, run.settings, notes);
	restore_machine(&run, GCT_UNDO_KEEP_DRIVERS);
	gct_progress_notes(&run.progress, notes);
	finish(&run, run_jobs(&run));
	*seconds_spent = run.seconds_spent;
	g_strfreev(run.environment);
	if (run.error)
		g_propagate_error(error, run.error);
	return run.end;
}
