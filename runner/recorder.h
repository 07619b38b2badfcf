/* Writing a job's folder as its processes run, so that a crash at any point can be resumed. */
#pragma once

#include "runner/journal.h"
#include "runner/settings.h"

struct gct_recorder;

struct gct_recorder_output {
	struct gct_recorder *recorder;
	enum gct_stream_id id;
	struct gct_splitter splitter;
	bool mid_line; /* The file does not end with a line end. */
	bool dropping; /* The test is over its log limit. */
	bool is_marker; /* The last line was one. */
};

struct gct_recorder {
	const struct gct_settings *settings;
	char *folder;
	int fds[GCT_LOG_COUNT];
	struct gct_recorder_output outputs[2];
	bool resumed; /* An earlier runner had begun this job. */
	bool closed; /* Its journal ends the job before any subtest. */
	GHashTable *started; /* The subtests in the journal. */
	int write_errno; /* Of the first write that failed; later ones are not tried. */
	/* Since the last start of a subtest, a dynamic subtest or a process. */
	uint64_t start_ns;
	uint64_t bytes;
	uint64_t bytes_of[GCT_JOURNAL];
};

/** gct_recorder_open() - Make @job_folder, or read how far it got. Return: NULL on error. */
struct gct_recorder *gct_recorder_open(const struct gct_settings *settings, const char *job_folder,
				       GError **error);
void gct_recorder_free(struct gct_recorder *recorder);
GCT_DEFINE_AUTO(gct_recorder, gct_recorder_free)

/** gct_recorder_output() - Take what a test wrote to GCT_OUT or GCT_ERR. */
void gct_recorder_output(struct gct_recorder *recorder, enum gct_stream_id id, const char *bytes,
			 size_t size);

/** gct_recorder_kernel() - Take one read of /dev/kmsg, with a NUL after it. */
void gct_recorder_kernel(struct gct_recorder *recorder, const char *record, size_t size);

/** gct_recorder_note() - Add a line of the runner's own to the test's output. */
GCT_PRINTF(2) void gct_recorder_note(struct gct_recorder *recorder, const char *format, ...);

/** gct_recorder_journal() - Add @entry, unless it names a subtest that is there already. */
void gct_recorder_journal(struct gct_recorder *recorder, const struct gct_journal_entry *entry);

/** gct_recorder_restart() - Get ready for a process: end open lines, and restart the limits. */
void gct_recorder_restart(struct gct_recorder *recorder);
