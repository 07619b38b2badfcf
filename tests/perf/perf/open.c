/* Opening and closing streams. */
#include "common/streams.h"

#define STRESS_ROUNDS 6
#define LONG_STRESS_ROUNDS 1000
#define BATCHES_IN_FLIGHT 4

GCT_TEST(invalid_oa_metric_set_id,
	 .describe = "A stream opens only with the id of a config that the kernel has.",
	 .needs = NEEDS_STREAMS)
{
	const struct gct_stream_config good = periodic_config(t, NULL, EASY_PERIOD_NS);
	const struct gct_config *gone = scratch_config(t, gct_test_usual_set(t));
	const uint64_t gone_id = gct_must(t, try_add(t, gone), "add a config");
	const uint64_t bad_ids[] = { 0, gone_id, INT32_MAX, UINT64_MAX };

	gct_must(t, gct_device_remove_config(t->dev, gone_id), "remove a config");
	for (size_t i = 0; i < G_N_ELEMENTS(bad_ids); i++) {
		struct gct_stream_config bad = good;

		bad.config_id = bad_ids[i];
		gct_expect_errno(t, try_open(t, &bad), -EINVAL, "no config has the id %" PRIu64,
				 bad.config_id);
	}
	gct_expect_errno(t, try_open(t, &good), 0, "a refused request left the unit unusable");
}

GCT_TEST(invalid_oa_exponent, .describe = "The timer's exponent can be 31 and no more.",
	 .needs = NEEDS_STREAMS)
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);

	for (config.exponent = GCT_MAX_EXPONENT + 1; config.exponent <= 64; config.exponent++)
		gct_expect_errno(t, try_open(t, &config), -EINVAL, "exponent %u is too large",
				 config.exponent);
	config.exponent = UINT32_MAX;
	gct_expect_errno(t, try_open(t, &config), -EINVAL, "the exponent is taken as signed");
	config.exponent = GCT_MAX_EXPONENT;
	gct_expect_errno(t, try_open(t, &config), 0, "the largest exponent is refused");
}

GCT_TEST(missing_sample_flags,
	 .describe = "A stream that does not sample needs a context, and a unit for each context.",
	 .needs = NEEDS_STREAMS)
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);

	config.sample = false;
	gct_expect_errno(t, try_open(t, &config), -EINVAL,
			 "a stream with neither samples nor a context is of no use");
	config = context_config(t);
	config.sample = false;
	gct_expect_errno(t, try_open(t, &config), t->gen->query_needs_context ? 0 : -EINVAL,
			 "only a GPU with a unit for each context has streams without samples");
}

static void expect_unit_taken(struct gct_test *t, const char *holder)
{
	const struct gct_stream_config sampling = periodic_config(t, NULL, EASY_PERIOD_NS);
	const struct gct_stream_config per_context = context_config(t);
	GCT_AUTO(gct_device) *other = NULL;
	GCT_AUTO(gct_stream) *stream = NULL;

	gct_expect_errno(t, try_open(t, &sampling), -EBUSY, "a sampling stream opened beside %s",
			 holder);
	gct_expect_errno(t, try_open(t, &per_context), -EBUSY,
			 "a context's stream opened beside %s", holder);
	gct_must(t, gct_device_open(&t->dev->gpu, &other), "open the GPU a second time");
	gct_expect_errno(t, gct_stream_open(other, &sampling, &stream), -EBUSY,
			 "another client's stream opened beside %s", holder);
}

GCT_TEST(gen12_group_exclusive_stream_sample_oa,
	 .describe = "A unit with a sampling stream refuses a second, and the first is unharmed.",
	 .needs = NEEDS_STREAMS)
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct sampling first = sampling_open(t, &config);

	expect_unit_taken(t, "a disabled stream");
	sampling_enable(t, &first);
	expect_unit_taken(t, "a running stream");
	gct_test_read_until(t, first.stream, first.capture, report_now(t));
	expect_working(t, &first);
}

GCT_TEST(gen12_group_exclusive_stream_ctx_handle,
	 .describe = "A unit with a context's stream refuses a second until that is closed.",
	 .needs = NEEDS_STREAMS)
{
	const struct gct_stream_config config = context_config(t);
	const struct gct_stream_config next = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct gct_stream *first = gct_test_start_stream(t, &config);

	expect_unit_taken(t, "a context's stream");
	gct_release(t, first);
	gct_expect_errno(t, try_open(t, &next), 0, "the unit is still taken after the close");
}

static void queue_batches(struct gct_test *t, struct gct_batch *batch)
{
	for (int i = 0; i < BATCHES_IN_FLIGHT; i++) {
		gct_batch_noops(batch, GCT_BATCH_DWORDS / 2);
		gct_test_submit(t, batch);
	}
}

GCT_TEST(stress_open_close,
	 .describe = "Streams opened and closed while batches are in flight each have their own "
		     "config from the first report on, and harm no batch.",
	 .needs = NEEDS_STREAMS, .tags = GCT_SLOW)
{
	for_each_kind_of_unit (t, unit) {
		struct gct_stream_config config = quick_config(t, unit, EASY_PERIOD_NS / 4);
		const struct gct_metric_set *other = gct_test_other_set(t);
		const uint64_t ids[] = {
			config.config_id,
			gct_oa_unit_takes_set(t->dev, unit, other) ? gct_test_load_set(t, other) :
								     config.config_id,
		};
		struct gct_batch *batch = gct_test_batch_in(t, gct_test_context(t, unit->engine));
		const int rounds = t->long_mode ? LONG_STRESS_ROUNDS : STRESS_ROUNDS;

		for (int round = 0; round < rounds; round++) {
			config.config_id = ids[round % 2];
			queue_batches(t, batch);

			struct sampling sampling = sampling_start(t, &config);

			expect_working(t, &sampling);
			queue_batches(t, batch);
			sampling_close(t, &sampling);
		}
		gct_test_wait(t, batch);
	}
}
