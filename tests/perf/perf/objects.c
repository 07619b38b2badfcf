/* The driver's own buffers, batches and queues for a stream. */
#include "common/stock.h"
#include "common/streams.h"

#define ROUNDS 3

#define NEEDS_STOCK                                                             \
	GCT_NEEDS(&need_config_switch, &gct_need_stream_access, &gct_need_root, \
		  &gct_need_sole_client)

/* A reference that is kept to the context keeps the context's own objects. */
static void use_streams(struct gct_test *t, void *other)
{
	struct gct_stream_config config = context_config(t);
	uint64_t previous;

	if (gct_stream_has(t->dev, GCT_STREAM_BUFFER_SIZE))
		config.buffer_bytes = SMALLEST_BUFFER_BYTES;
	expect_batch_runs(t, config.context, "before its stream");

	struct gct_stream *stream = gct_test_start_stream(t, &config);

	gct_must(t, gct_stream_switch_config(stream, *(uint64_t *)other, &previous),
		 "switch the config");
	gct_assert_errno(t, try_open(t, &config), -EBUSY, "the unit is taken");
	gct_release(t, stream);
	config.config_id = INT32_MAX;
	gct_assert_errno(t, try_open(t, &config), -EINVAL, "no config has this id");
	gct_release(t, config.context);
}

GCT_TEST(objects_are_freed,
	 .describe = "Streams that are opened, switched and closed, or refused, leave no buffer, "
		     "batch or queue behind, and let go of their contexts.",
	 .needs = NEEDS_STOCK)
{
	uint64_t other = gct_test_load_set(t, gct_test_other_set(t));

	use_streams(t, &other);
	expect_nothing_kept(t, (struct usage){ use_streams, &other, ROUNDS });
}

struct switching {
	struct gct_stream *stream;
	uint64_t next;
};

static void switch_back(struct gct_test *t, void *data)
{
	struct switching *switching = data;

	gct_must(t, gct_stream_switch_config(switching->stream, switching->next, &switching->next),
		 "switch the config");
}

GCT_TEST(switching_does_not_grow,
	 .describe = "A stream that goes back and forth between two configs keeps no more batches "
		     "for it.",
	 .needs = NEEDS_STOCK)
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	const uint64_t other = gct_test_load_set(t, gct_test_other_set(t));
	struct switching switching = { gct_test_open_stream(t, &config), other };

	expect_nothing_kept(
		t, (struct usage){ switch_back, &switching, ROUNDS, .beside_stream = true });
}
