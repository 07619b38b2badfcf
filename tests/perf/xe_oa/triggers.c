/* The global unit's registers that a batch may use, and the reports that it triggers with them. */
#include "common/rebinding.h"
#include "common/scarcity.h"
#include "common/triggered.h"
#include "rig.h"

#define OAG_TAIL_POINTER 0xdb04
#define OAG_BUFFER 0xdb08
#define BUFFER_ADDRESS(value) ((value) & ~UINT32_C(0x3f))

/* Each has a batch and a span of time of its own. */
static void trigger_from_batch(struct gct_test *t, const struct gct_engine *engine,
			       struct trigger triggers[2])
{
	struct gct_batch *batch = gct_test_batch_in(t, gct_test_context(t, engine));

	for (int i = 0; i < 2; i++) {
		triggers[i] = new_trigger(t);
		gct_batch_load_register(batch, OAG_MMIO_TRIGGER, triggers[i].marker);
		gct_test_submit_and_wait(t, batch);
		gct_test_let_gpu_time_pass(t, TRIGGER_DELAY_NS);
		triggers[i].when.end = report_now(t);
	}
}

static struct sampling start_as_user(struct gct_test *t, const struct gct_engine *engine)
{
	const struct gct_stream_config config =
		periodic_config(t, gct_oa_unit_of(t->dev, engine), EASY_PERIOD_NS);

	gct_test_set_number(t, gct_stream_traits(t->dev)->paranoid_path, 0);
	gct_test_drop_privilege(t);
	return sampling_start(t, &config);
}

/* Copies the reports that are whole. Return: whether one of them is later than @at. */
static bool copy_past(const struct mapping *mapping, struct gct_capture *capture, uint32_t at)
{
	const size_t slots = mapping->size / mapping->format->size;

	while (capture->count + 1 < slots && slot_time(mapping, capture->count + 1))
		copy_slots(mapping, capture->count, 1, capture);
	return capture->count && (int32_t)(time_of(capture, capture->count - 1) - at) > 0;
}

GCT_TEST(mmio_triggered_reports,
	 .describe =
		 "Each of a user's two writes to the trigger register, from a batch, leaves one "
		 "report with its marker in the mapped buffer.",
	 .needs = GCT_NEEDS(&gct_need_xe, &need_triggered_reports, &gct_need_stream_access,
			    &gct_need_root))
{
	for_each_query_engine (t, engine) {
		struct sampling sampling = start_as_user(t, engine);
		const struct mapping *mapping = map_buffer(t, sampling.stream);
		struct trigger triggers[2];

		trigger_from_batch(t, engine, triggers);
		gct_assert(t,
			   gct_wait_for(copy_past(mapping, sampling.capture, triggers[1].when.end),
					GCT_PATIENCE_NS),
			   "the reports in the mapping end early");
		expect_triggered(t, sampling.capture, triggers, G_N_ELEMENTS(triggers));
	}
}

GCT_TEST(mmio_triggered_reports_read,
	 .describe =
		 "A read gives the reports that a user's batch has triggered, with their markers.",
	 .needs = GCT_NEEDS(&gct_need_xe, &need_triggered_reports, &gct_need_stream_access,
			    &gct_need_root))
{
	for_each_query_engine (t, engine) {
		struct sampling sampling = start_as_user(t, engine);
		struct trigger triggers[2];

		trigger_from_batch(t, engine, triggers);
		gct_test_read_until(t, sampling.stream, sampling.capture, triggers[1].when.end);
		expect_triggered(t, sampling.capture, triggers, G_N_ELEMENTS(triggers));
	}
}

static uint32_t read_in_batch(struct gct_test *t, const struct gct_engine *engine, uint32_t offset)
{
	struct gct_batch *batch = gct_test_batch_in(t, gct_test_context(t, engine));
	struct gct_bo *bo = gct_test_bo(t, sizeof(uint32_t));

	gct_batch_store_register(batch, offset, bo, 0);
	gct_test_submit_and_wait(t, batch);
	return gct_bo_dword(bo, 0);
}

GCT_TEST(oa_regs_whitelisted,
	 .describe =
		 "While a stream samples, a batch can read the unit's buffer and tail registers, "
		 "and they point to the newest report.",
	 .needs = NEEDS_XE_STREAMS)
{
	for_each_query_engine (t, engine) {
		const struct gct_stream_config config =
			periodic_config(t, gct_oa_unit_of(t->dev, engine), EASY_PERIOD_NS);
		struct sampling sampling = sampling_start(t, &config);
		const struct mapping *mapping = map_buffer(t, sampling.stream);

		gct_assert(t, gct_wait_for(slot_time(mapping, SOME_REPORTS), GCT_PATIENCE_NS),
			   "no reports appear in the mapping");
		sampling_disable(t, &sampling);

		const uint32_t start = BUFFER_ADDRESS(read_in_batch(t, engine, OAG_BUFFER));
		const uint32_t tail = BUFFER_ADDRESS(read_in_batch(t, engine, OAG_TAIL_POINTER));
		const size_t written = (tail - start) / config.format->size;

		gct_assert_hex(t, start, !=, 0, "a batch cannot read the buffer's address");
		gct_assert_range(t, written, SOME_REPORTS, buffer_slots(&sampling) - 2,
				 "the tail, %#x, is not that of the buffer at %#x", tail, start);
		gct_expect(t, slot_time(mapping, written - 1) && !slot_time(mapping, written + 1),
			   "the reports do not end at the tail, in slot %zu", written);
	}
}

GCT_TEST(oa_regs_denied,
	 .describe =
		 "A batch cannot read the unit's registers once the sampling stream has closed, "
		 "nor through a stream that an ordinary user can open.",
	 .needs = NEEDS_XE_STREAMS)
{
	for_each_query_engine (t, engine) {
		const struct gct_stream_config config =
			periodic_config(t, gct_oa_unit_of(t->dev, engine), EASY_PERIOD_NS);
		const struct gct_stream_config unprivileged = context_config(t);
		struct gct_stream *stream = gct_test_start_stream(t, &config);

		gct_assert_hex(t, read_in_batch(t, engine, OAG_BUFFER), !=, 0,
			       "the register cannot be read while the stream is open");
		gct_release(t, stream);
		gct_expect_hex(t, read_in_batch(t, engine, OAG_BUFFER), ==, 0,
			       "the register stays open to every batch");
		gct_test_start_stream(t, &unprivileged);
		gct_expect_hex(t, read_in_batch(t, engine, OAG_BUFFER), ==, 0,
			       "a stream without samples opens the global unit's registers");
	}
}

struct wish {
	struct gct_device *dev;
	struct gct_stream_config config;
};

static int open_stream(void *data)
{
	const struct wish *wish = data;
	const struct gct_xe_request request = gct_xe_request(&wish->config);

	return gct_xe_open(wish->dev, &request);
}

GCT_TEST(whitelist_after_refusal,
	 .describe = "After a sampling stream was refused for want of a descriptor, the next one "
		     "lets a batch read the unit's registers.",
	 .needs = GCT_NEEDS(&gct_need_xe, &need_rebinding, &gct_need_stream_access),
	 .tags = GCT_DISRUPTIVE | GCT_SLOW)
{
	const struct gct_gpu gpu = t->dev->gpu;
	struct wish wanted = { t->dev, periodic_config(t, NULL, EASY_PERIOD_NS) };

	/* First, so that all else is closed before the driver comes back. */
	note_binding(t, &gpu);
	expect_survives_without_descriptors(
		t, (struct scarce_request){ "open a stream", open_stream, take_back_descriptor,
					    &wanted });

	struct sampling sampling = sampling_start(t, &wanted.config);
	const bool whitelisted =
		gct_expect_hex(t, read_in_batch(t, wanted.config.unit->engine, OAG_BUFFER), !=, 0,
			       "a batch cannot read the buffer's address");

	sampling_close(t, &sampling);
	/* Nothing but a new probe mends the driver's count. */
	if (!whitelisted)
		unbind_gpu(t, &gpu);
}
