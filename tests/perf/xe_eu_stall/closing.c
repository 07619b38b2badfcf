/* What a stream leaves when it ends. */
#include "common/mmio.h"
#include "common/stalls.h"
#include "common/stock.h"

#define EUSTALL_BASE 0xe520
#define ROUNDS 3

static void use_stream(struct gct_test *t, G_GNUC_UNUSED void *data)
{
	gct_release(t, start_stalls(t, (struct gct_stall_config){ 0 }));
}

GCT_TEST(buffers_are_freed, .describe = "A stream that is closed leaves no buffer behind.",
	 .needs = GCT_NEEDS(&need_stalls, &gct_need_root, &gct_need_sole_client))
{
	expect_nothing_kept(t, (struct usage){ use_stream, NULL, ROUNDS });
}

GCT_TEST(sampler_stops,
	 .describe = "Disabling a stream, or closing one that runs, takes the buffer from the "
		     "sampler and switches it off.",
	 .needs = GCT_NEEDS(&need_stalls, &need_mmio))
{
	struct gct_stall_stream *stream = start_stalls(t, (struct gct_stall_config){ 0 });

	gct_require(t, read_register(t, EUSTALL_BASE),
		    "reads of the sampler's registers are steered to no core");
	enable_stalls(t, stream, false);
	gct_expect_hex(t, read_register(t, EUSTALL_BASE), ==, 0, "a disabled stream samples on");
	enable_stalls(t, stream, true);
	gct_release(t, stream);
	gct_expect_hex(t, read_register(t, EUSTALL_BASE), ==, 0,
		       "the sampler writes on into a closed stream's buffer");
}
