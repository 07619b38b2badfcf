#include "runner/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runner/dmesg.h"
#include "runner/text.h"

/* With a bare line end, half a marker would name a test that does not exist. */
#define CUT_LINE_END " [cut]\n"

static void append(struct gct_recorder *recorder, enum gct_stream_id id, const char *bytes,
		   size_t size)
{
	if (recorder->write_errno || !size)
		return;
	if (!gct_write_all(recorder->fds[id], bytes, size) ||
	    (recorder->settings->sync && fdatasync(recorder->fds[id])))
		recorder->write_errno = errno;
	if (id <= GCT_ERR)
		recorder->outputs[id].mid_line = bytes[size - 1] != '\n';
}

static void end_cut_line(struct gct_recorder_output *output)
{
	if (output->mid_line)
		append(output->recorder, output->id, CUT_LINE_END, strlen(CUT_LINE_END));
}

static void append_line(struct gct_recorder *recorder, enum gct_stream_id id, const char *text)
{
	g_autofree char *line = g_strconcat(text, "\n", NULL);

	end_cut_line(&recorder->outputs[id]);
	append(recorder, id, line, strlen(line));
}

void gct_recorder_note(struct gct_recorder *recorder, const char *format, ...)
{
	g_autoptr(GString) note = g_string_new("\n" GCT_RUNNER_NOTE);
	va_list args;

	va_start(args, format);
	g_string_append_vprintf(note, format, args);
	va_end(args);
	append_line(recorder, GCT_OUT, note->str);
}

void gct_recorder_journal(struct gct_recorder *recorder, const struct gct_journal_entry *entry)
{
	if (entry->subtest && !g_hash_table_add(recorder->started, g_strdup(entry->subtest)))
		return;

	g_autofree char *line = gct_journal_format(entry);

	append(recorder, GCT_JOURNAL, line, strlen(line));
}

static bool is_flooded(const struct gct_recorder *recorder, enum gct_stream_id id)
{
	int64_t limit = recorder->settings->log_limit;

	return limit > 0 && recorder->bytes_of[id] > (uint64_t)limit;
}

static void restart_limits(struct gct_recorder *recorder)
{
	recorder->start_ns = gct_now_ns();
	recorder->bytes = 0;
	recorder->bytes_of[GCT_OUT] = recorder->bytes_of[GCT_DMESG] = 0;
}

static void see_line(const struct gct_line *line, void *data)
{
	struct gct_recorder_output *output = data;
	struct gct_recorder *recorder = output->recorder;
	struct gct_marker marker;

	output->is_marker = line->whole && gct_marker_parse(line->text, &marker);
	if (!output->is_marker)
		return;
	if (output->id == GCT_ERR) {
		if (!marker.is_result)
			recorder->bytes_of[GCT_ERR] = 0;
		return;
	}
	if (!marker.dynamic)
		gct_recorder_journal(recorder, &(struct gct_journal_entry){ marker.name });
	if (!marker.is_result)
		restart_limits(recorder);
	if (recorder->settings->log_level >= GCT_VERBOSE) {
		g_autofree char *shown = gct_one_line(line->text);

		puts(shown);
	}
}

/* Past the limit a line is written only if it is a marker, so each is looked at by itself. */
static size_t take_line_of_flood(struct gct_recorder_output *output, const char *bytes, size_t size)
{
	const char *line_end = memchr(bytes, '\n', size);
	size_t used = line_end ? (size_t)(line_end - bytes) + 1 : size;
	struct gct_recorder *recorder = output->recorder;

	if (!output->dropping) {
		g_autofree char *note = g_strdup_printf(
			GCT_RUNNER_NOTE "the rest of this output is dropped: it is over %" PRId64
					" bytes (--log-limit)",
			recorder->settings->log_limit);

		append_line(recorder, output->id, note);
		output->dropping = true;
	}
	output->is_marker = false;
	recorder->bytes += used;
	gct_splitter_feed(&output->splitter, bytes, used);
	if (output->is_marker)
		append_line(recorder, output->id, output->splitter.text);
	return used;
}

void gct_recorder_output(struct gct_recorder *recorder, enum gct_stream_id id, const char *bytes,
			 size_t size)
{
	struct gct_recorder_output *output = &recorder->outputs[id];

	/* Dropping ends only between lines. */
	while (size && (is_flooded(recorder, id) || (output->dropping && output->splitter.kept))) {
		size_t used = take_line_of_flood(output, bytes, size);

		bytes += used;
		size -= used;
	}
	if (!size)
		return;
	output->dropping = false;
	recorder->bytes += size;
	recorder->bytes_of[id] += size;
	/* The journal comes first: a subtest that it lacks is run again after a crash. */
	gct_splitter_feed(&output->splitter, bytes, size);
	append(recorder, id, bytes, size);
}

void gct_recorder_kernel(struct gct_recorder *recorder, const char *record, size_t size)
{
	struct gct_dmesg_record parsed;

	recorder->bytes += size;
	recorder->bytes_of[GCT_DMESG] += size;
	/* Of a flood, keep what decides results. */
	if (is_flooded(recorder, GCT_DMESG) && gct_dmesg_parse(record, &parsed) &&
	    parsed.level > recorder->settings->dmesg_warn_level && !gct_dmesg_is_from_test(&parsed))
		return;
	append(recorder, GCT_DMESG, record, size);
}

void gct_recorder_restart(struct gct_recorder *recorder)
{
	for (enum gct_stream_id id = GCT_OUT; id <= GCT_ERR; id++) {
		struct gct_recorder_output *output = &recorder->outputs[id];

		end_cut_line(output);
		*output = (struct gct_recorder_output){ recorder, id, { see_line, output } };
	}
	restart_limits(recorder);
	recorder->bytes_of[GCT_ERR] = 0;
}

struct recovery {
	struct gct_recorder *recorder;
	uint64_t whole_lines;
};

static void recover_line(const struct gct_line *line, void *data)
{
	struct recovery *recovery = data;
	struct gct_recorder *recorder = recovery->recorder;
	struct gct_journal_entry entry;

	if (line->whole)
		recovery->whole_lines = line->span.end;
	if (!gct_journal_parse(line, &entry))
		return;
	if (entry.subtest)
		g_hash_table_add(recorder->started, g_strdup(entry.subtest));
	else if (!g_hash_table_size(recorder->started))
		recorder->closed = true;
}

static bool ends_mid_line(int fd)
{
	off_t size = lseek(fd, 0, SEEK_END);
	char last;

	return size > 0 && pread(fd, &last, 1, size - 1) == 1 && last != '\n';
}

static bool recover(struct gct_recorder *recorder)
{
	int journal = recorder->fds[GCT_JOURNAL];
	struct recovery recovery = { recorder };
	struct gct_log log;

	if (!gct_log_adopt(&log, fcntl(journal, F_DUPFD_CLOEXEC, 0)))
		return false;
	gct_log_each_line(&log, (struct gct_span){ 0, log.size }, recover_line, &recovery);

	bool torn = recovery.whole_lines < log.size;

	gct_log_close(&log);
	for (enum gct_stream_id id = GCT_OUT; id <= GCT_ERR; id++)
		recorder->outputs[id].mid_line = ends_mid_line(recorder->fds[id]);
	if (ends_mid_line(recorder->fds[GCT_DMESG]))
		append(recorder, GCT_DMESG, CUT_LINE_END, strlen(CUT_LINE_END));
	return !torn || !ftruncate(journal, recovery.whole_lines);
}

static bool sync_folder(const char *path)
{
	int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	bool synced = fd >= 0 && (!fsync(fd) || errno == EINVAL);

	if (fd >= 0)
		close(fd);
	return synced;
}

/* The journal is made last, so a job that lacks a file never began, or a power cut lost it. */
static bool has_all_files(const char *folder)
{
	for (int i = 0; i < GCT_LOG_COUNT; i++) {
		g_autofree char *path = g_build_filename(folder, gct_log_names[i], NULL);

		if (access(path, F_OK))
			return false;
	}
	return true;
}

static bool open_files(struct gct_recorder *recorder)
{
	g_autofree char *parent = g_path_get_dirname(recorder->folder);
	int flags = O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC;

	if (mkdir(recorder->folder, 0777)) {
		if (errno != EEXIST)
			return false;
		recorder->resumed = has_all_files(recorder->folder);
		flags |= recorder->resumed ? 0 : O_TRUNC;
	}
	for (int i = 0; i < GCT_LOG_COUNT; i++) {
		g_autofree char *path = g_build_filename(recorder->folder, gct_log_names[i], NULL);

		recorder->fds[i] = open(path, flags, 0666);
		if (recorder->fds[i] < 0)
			return false;
	}
	if (recorder->resumed)
		return recover(recorder);
	return !recorder->settings->sync || (sync_folder(recorder->folder) && sync_folder(parent));
}

struct gct_recorder *gct_recorder_open(const struct gct_settings *settings, const char *job_folder,
				       GError **error)
{
	GCT_AUTO(gct_recorder) *recorder = g_new0(struct gct_recorder, 1);

	recorder->settings = settings;
	recorder->folder = g_strdup(job_folder);
	recorder->started = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	memset(recorder->fds, -1, sizeof(recorder->fds));
	gct_recorder_restart(recorder);
	if (!open_files(recorder)) {
		gct_refuse_errno(error, "write to", job_folder);
		return NULL;
	}
	return g_steal_pointer(&recorder);
}

void gct_recorder_free(struct gct_recorder *recorder)
{
	for (int i = 0; i < GCT_LOG_COUNT; i++)
		if (recorder->fds[i] >= 0)
			close(recorder->fds[i]);
	g_hash_table_unref(recorder->started);
	g_free(recorder->folder);
	g_free(recorder);
}
