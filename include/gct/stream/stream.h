/* A stream of counter reports from an OA unit, whichever driver has the GPU. */
#pragma once

#include "stream/capture.h"
#include "stream/unit.h"

#define GCT_MAX_EXPONENT 31

enum gct_stream_feature {
	GCT_STREAM_BASIC, /* The driver has streams for this GPU at all. */
	GCT_STREAM_SWITCH_CONFIG,
	GCT_STREAM_HOLD_PREEMPTION,
	GCT_STREAM_GLOBAL_SSEU,
	GCT_STREAM_POLL_PERIOD,
	GCT_STREAM_CHOOSE_ENGINE,
	GCT_STREAM_MEDIA_UNITS,
	GCT_STREAM_QUERY_CONFIG,
	GCT_STREAM_BUFFER_SIZE,
	GCT_STREAM_FEATURES
};

/* Where the drivers' contracts differ. */
struct gct_stream_traits {
	const char *paranoid_path; /* The sysctl that keeps streams from ordinary users. */
	const char *max_rate_path; /* The sysctl that limits their sampling rate, or NULL. */
	/* Below the card's sysfs folder: ms spent in RC6, and whether it is on (NULL if always). */
	const char *rc6_residency_file;
	const char *rc6_enable_file;
	const char *older_rc6_residency_file; /* For kernels that lack the first; may be NULL. */
	size_t buffer_bytes; /* Of a unit's ring buffer, unless a stream asks for another. */
	size_t record_header_bytes; /* What read(2) puts before each report. */
	int no_reports_error; /* From reading a stream that is disabled or does not sample. */
	bool may_read_when_disabled; /* That gives what is left, and then -EAGAIN. */
	int unknown_switch_error; /* From a switch to a config that does not exist. */
	bool timer_needs_samples; /* A stream without samples is refused an exponent. */
	bool hold_stops_priority; /* Holding preemption is more than an endless time slice. */
	bool read_wipes_status; /* An overflow is lost if it comes as a read clears the status. */
};

struct gct_stream_config {
	uint64_t config_id; /* See stream/config.h. */
	const struct gct_format *format;
	const struct gct_oa_unit *unit; /* NULL for the context's, or else the first. */
	struct gct_context *context; /* Borrowed. NULL for a system-wide stream. */
	bool sample; /* Reports can be read. Without it the stream serves snapshots only. */
	bool periodic; /* A timer writes a report every gct_exponent_ticks(). */
	unsigned int exponent;
	bool hold_preemption;
	bool blocking; /* gct_stream_read() waits for a report. */
	uint64_t poll_period_ns; /* How often the kernel looks for reports; 0 for its default. */
	size_t buffer_bytes; /* A power of two, or 0 for the default. */
};

/* All fields are read-only outside stream/. */
struct gct_stream {
	struct gct_device *dev;
	struct gct_stream_config config; /* Its unit is set. */
	struct gct_gpu_facts facts; /* With the clocks of that unit. */
	size_t buffer_bytes;
	int fd;
	bool enabled;
	const struct gct_stream_backend *backend;
	GByteArray *scratch;
};

/** gct_stream_traits() - Return: NULL if we have no streams for @dev's driver. */
const struct gct_stream_traits *gct_stream_traits(const struct gct_device *dev);

/** gct_stream_has() - Whether the running kernel offers @feature on this GPU. */
bool gct_stream_has(const struct gct_device *dev, enum gct_stream_feature feature);

/** gct_stream_feature_name() - A noun phrase, for a skip's message or for `gct info`. */
const char *gct_stream_feature_name(enum gct_stream_feature feature);

/** gct_stream_unit() - The unit that @config names or implies; NULL if @dev has none. */
const struct gct_oa_unit *gct_stream_unit(const struct gct_device *dev,
					  const struct gct_stream_config *config);

/** gct_exponent_ticks() - A timer's period, in ticks of the reports' timestamp. */
uint64_t gct_exponent_ticks(unsigned int exponent);

/** gct_exponent_ns() - The same in nanoseconds, rounded up as the kernel does. */
uint64_t gct_exponent_ns(const struct gct_gpu_facts *facts, unsigned int exponent);

/** gct_exponent_at_most() - The largest exponent whose period is no more than @ns, or 0. */
unsigned int gct_exponent_at_most(const struct gct_gpu_facts *facts, uint64_t ns);

/**
 * gct_stream_open() - Open a counter stream, initially disabled.
 * @dev: Borrowed; must outlive the stream.
 * @config: Copied.
 * @out: Set only on success. The caller releases it with gct_stream_close().
 *
 * Return: 0, -EOPNOTSUPP if @config needs a feature that is missing, -EACCES without the
 * privilege, -EBUSY if the unit is taken, or any other error of the kernel's, unchanged.
 */
GCT_MUST_CHECK int gct_stream_open(struct gct_device *dev, const struct gct_stream_config *config,
				   struct gct_stream **out);

/** gct_stream_close() - Disable and free @stream, which may be NULL. */
void gct_stream_close(struct gct_stream *stream);
GCT_DEFINE_AUTO(gct_stream, gct_stream_close)

/** gct_stream_enable() - Start the unit, with an empty buffer. Does nothing if it is running. */
GCT_MUST_CHECK int gct_stream_enable(struct gct_stream *stream);
GCT_MUST_CHECK int gct_stream_disable(struct gct_stream *stream);

/**
 * gct_stream_switch_config() - Program another config, behind the work that is already queued.
 * @previous: Set to the id of the config that the kernel says it replaced.
 */
GCT_MUST_CHECK int gct_stream_switch_config(struct gct_stream *stream, uint64_t config_id,
					    uint64_t *previous);

/** gct_stream_wait() - Wait in poll(2). Return: 0 once readable, -ETIME, or -EINTR. */
GCT_MUST_CHECK int gct_stream_wait(struct gct_stream *stream, uint64_t timeout_ns);

/**
 * gct_stream_read() - Read once, with room for @max_reports, and append to @capture.
 *
 * Return: how many reports and losses were appended; -EAGAIN if there are none yet; -EBADMSG,
 * with the records before it appended, for a malformed record; or the kernel's error.
 */
GCT_MUST_CHECK int gct_stream_read(struct gct_stream *stream, size_t max_reports,
				   struct gct_capture *capture);
