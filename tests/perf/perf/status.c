/* No test can make a unit lose a report. But the status bits that say so can be written. */
#include "common/mmio.h"
#include "common/raw_read.h"
#include "common/streams.h"
#include "intel/oa/xe.h"

#define GEN7_OASTATUS1 0x2364
#define GEN8_OASTATUS 0x2b08
#define OAG_OASTATUS 0xdafc
#define REPORT_LOST GCT_BIT(0)
#define COUNTER_OVERFLOW GCT_BIT(2)
#define TRIGGER_QUEUE_FULL GCT_BIT(6)

#define PLENTY 1024

static bool is_haswell(struct gct_test *t)
{
	return t->gen->config_registers & GCT_ALLOWS_HASWELL_MUX;
}

/* Return: whether it holds. With no timer and no work, the tail that Haswell has here stands. */
static bool raise_status(struct gct_test *t, uint32_t bit)
{
	const uint32_t status = is_haswell(t)				  ? GEN7_OASTATUS1 :
				t->gen->config_registers & GCT_ALLOWS_OAG ? OAG_OASTATUS :
									    GEN8_OASTATUS;

	write_register(t, status, read_register(t, status) | bit);
	return read_register(t, status) & bit;
}

static struct sampling start_quiet(struct gct_test *t)
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);

	config.periodic = false;
	return sampling_start(t, &config);
}

static size_t losses_in_a_read(struct gct_test *t, struct sampling *sampling)
{
	gct_capture_clear(sampling->capture);

	const int result = gct_stream_read(sampling->stream, PLENTY, sampling->capture);

	if (result != -EAGAIN)
		gct_must(t, result, "read the stream");
	gct_expect_cmp(t, gct_capture_losses(sampling->capture, GCT_LOSS_BUFFER), ==, 0,
		       "an empty buffer is said to have overflowed");
	return gct_capture_losses(sampling->capture, GCT_LOSS_REPORTS);
}

static void expect_loss_told_once(struct gct_test *t, struct sampling *sampling)
{
	gct_expect_cmp(t, losses_in_a_read(t, sampling), ==, 0,
		       "a stream with no report to lose tells of a loss");
	gct_require(t, raise_status(t, REPORT_LOST), "this unit's status cannot be raised by hand");
	gct_expect_cmp(t, losses_in_a_read(t, sampling), ==, 1, "a read does not tell of the loss");
	gct_expect_cmp(t, losses_in_a_read(t, sampling), ==, 0, "the loss is told again");
}

GCT_TEST(lost_report_is_told,
	 .describe = "When the unit's status says that a report was lost, one read tells of it, "
		     "also after a restart. No read does before.",
	 .needs = GCT_NEEDS(&gct_need_streams, &need_mmio, &gct_need_stream_access,
			    &gct_need_sole_client))
{
	struct sampling sampling = start_quiet(t);

	expect_loss_told_once(t, &sampling);
	/* i915 cannot clear Haswell's status while the unit runs, and tells of one loss only. */
	if (!is_haswell(t))
		expect_loss_told_once(t, &sampling);
	sampling_disable(t, &sampling);
	sampling_enable(t, &sampling);
	expect_loss_told_once(t, &sampling);
}

GCT_TEST(status_flags,
	 .describe = "Each condition in the unit's status fails one of xe's reads with EIO, and "
		     "has its own flag in the stream's status.",
	 .needs = GCT_NEEDS(&gct_need_xe, &gct_need_streams, &need_mmio, &gct_need_stream_access,
			    &gct_need_sole_client))
{
	static const struct {
		uint32_t bit;
		uint64_t flag;
	} conditions[] = {
		{ REPORT_LOST, DRM_XE_OASTATUS_REPORT_LOST },
		{ COUNTER_OVERFLOW, DRM_XE_OASTATUS_COUNTER_OVERFLOW },
		{ TRIGGER_QUEUE_FULL, DRM_XE_OASTATUS_MMIO_TRG_Q_FULL },
	};
	const struct gct_stream *stream = start_quiet(t).stream;
	uint8_t report[GCT_MAX_REPORT_SIZE];
	unsigned int raised = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++) {
		const uint32_t bit = conditions[i].bit;
		uint64_t status;

		if (!raise_status(t, bit))
			continue;
		raised++;
		gct_expect_errno(t, read_refusal(stream->fd, report, sizeof(report)), -EIO,
				 "a read hides the status %#x", bit);
		gct_must(t, gct_xe_status(stream, &status), "ask for the stream's status");
		gct_expect_hex(t, status, ==, conditions[i].flag, "wrong flags for the status %#x",
			       bit);
		gct_expect_cmp(t, read_refusal(stream->fd, report, sizeof(report)), !=, -EIO,
			       "the status %#x is told again", bit);
	}
	gct_require(t, raised, "this unit's status cannot be raised by hand");
}
