/* The query, and what it takes to open a stream. */
#include <string.h>
#include <unistd.h>

#include "common/stalls.h"
#include "common/streams.h"
#include "intel/eustall/raw.h"
#include "stream/stream.h"

GCT_BINARY("xe's EU stall sampling: its interface, and the addresses and reasons that it gives.")

#define ABSENT_GT 255
#define UNKNOWN_PROPERTY 200
#define MOST_LINKS 5
#define UNMAPPED_ADDRESS 8

/* Return: the kernel's answer to a request, with the stream closed again. */
static int try_request(struct gct_test *t, const struct drm_xe_ext_set_property *first)
{
	const int fd = gct_stall_request(t->dev, DRM_XE_OBSERVATION_OP_STREAM_OPEN, first);

	if (fd >= 0)
		close(fd);
	return fd;
}

static struct drm_xe_ext_set_property gt_property(uint64_t gt)
{
	return gct_stall_property(DRM_XE_EU_STALL_PROP_GT_ID, gt, NULL);
}

static int try_gt(struct gct_test *t, uint64_t id)
{
	const struct drm_xe_ext_set_property gt = gt_property(id);

	return try_request(t, &gt);
}

static int try_property(struct gct_test *t, uint32_t id, uint64_t value)
{
	const struct drm_xe_ext_set_property gt = gt_property(stall_gt(t));
	const struct drm_xe_ext_set_property property = gct_stall_property(id, value, &gt);

	return try_request(t, &property);
}

GCT_TEST(query,
	 .describe = "The query gives the known record size, a buffer of whole records, and rising "
		     "rates that each open a stream. It refuses a wrong size.",
	 .needs = NEEDS_STALLS)
{
	const struct gct_stall_facts *facts = stall_facts(t);
	uint8_t room[sizeof(struct drm_xe_query_eu_stall) - 1];
	struct drm_xe_device_query short_query = { .query = DRM_XE_DEVICE_QUERY_EU_STALL,
						   .size = sizeof(room),
						   .data = (uintptr_t)room };

	gct_expect(t, facts->capabilities & DRM_XE_EU_STALL_CAPS_BASE, "the base is not offered");
	gct_expect_cmp(t, facts->record_bytes, ==, GCT_STALL_RECORD_BYTES,
		       "records have a new size");
	gct_expect_cmp(t, facts->core_buffer_bytes, >, 0, "a core has no buffer");
	gct_expect_cmp(t, facts->core_buffer_bytes % GCT_STALL_RECORD_BYTES, ==, 0,
		       "a core's buffer ends within a record");
	gct_expect_cmp(t, facts->rate_count, >, 0, "there is no rate");
	for (unsigned int i = 0; i < facts->rate_count; i++) {
		gct_expect_cmp(t, facts->rates[i], >, i ? facts->rates[i - 1] : 0,
			       "the rates are not sorted from the fastest");
		gct_expect_errno(t,
				 try_property(t, DRM_XE_EU_STALL_PROP_SAMPLE_RATE, facts->rates[i]),
				 0, "the query lists the rate %" PRIu64, facts->rates[i]);
	}
	gct_expect_errno(t, gct_ioctl(t->dev->fd, DRM_IOCTL_XE_DEVICE_QUERY, &short_query), -EINVAL,
			 "the answer does not fit");
}

GCT_TEST(invalid_gt_id, .describe = "A stream needs a GT that exists and has EUs.",
	 .needs = NEEDS_STALLS)
{
	const struct gct_engine *video = gct_device_engine(t->dev, GCT_ENGINE_VIDEO);
	const struct drm_xe_ext_set_property no_gt =
		gct_stall_property(DRM_XE_EU_STALL_PROP_WAIT_NUM_REPORTS, 1, NULL);

	gct_expect_errno(t, try_gt(t, stall_gt(t)), 0, "the GT is all that is required");
	gct_expect_errno(t, try_request(t, &no_gt), -EINVAL, "no GT is named");
	gct_expect_errno(t, try_gt(t, ABSENT_GT), -EINVAL, "there is no such GT");
	if (video && video->gt != stall_gt(t))
		gct_expect_errno(t, try_gt(t, video->gt), -EINVAL, "a media GT has no EUs");
}

GCT_TEST(invalid_sampling_rate, .describe = "A rate outside the range of the query is refused.",
	 .needs = NEEDS_STALLS)
{
	const struct gct_stall_facts *facts = stall_facts(t);
	const uint64_t fastest = facts->rates[0], slowest = facts->rates[facts->rate_count - 1];
	/* The driver rounds down to a multiple of the fastest. */
	const uint64_t rates[] = { 0, fastest - 1, slowest + fastest, UINT64_MAX };

	for (size_t i = 0; i < G_N_ELEMENTS(rates); i++)
		gct_expect_errno(t, try_property(t, DRM_XE_EU_STALL_PROP_SAMPLE_RATE, rates[i]),
				 -EINVAL, "the rate is %" PRIu64, rates[i]);
}

GCT_TEST(invalid_event_report_count,
	 .describe = "A stream can wait for one record, up to all that the cores' buffers hold.",
	 .needs = NEEDS_STALLS)
{
	const uint32_t id = DRM_XE_EU_STALL_PROP_WAIT_NUM_REPORTS;

	gct_expect_errno(t, try_property(t, id, 0), -EINVAL, "it would wait for no record");
	gct_expect_errno(t, try_property(t, id, 1), 0, "this is the default");
	gct_expect_errno(t, try_property(t, id, stall_capacity(t)), 0, "the buffers hold so many");
	gct_expect_errno(t, try_property(t, id, stall_capacity(t) + 1), -EINVAL,
			 "the buffers never hold so many");
}

GCT_TEST(invalid_wide_values, .describe = "A GT or a count is not cut down to a valid one.",
	 .needs = NEEDS_STALLS)
{
	gct_expect_errno(t, try_gt(t, GCT_BIT(32) + stall_gt(t)), -EINVAL, "there is no such GT");
	gct_expect_errno(t, try_property(t, DRM_XE_EU_STALL_PROP_WAIT_NUM_REPORTS, GCT_BIT(32) + 1),
			 -EINVAL, "the buffers never hold so many records");
}

static int try_longest_chain(struct gct_test *t)
{
	struct drm_xe_ext_set_property links[MOST_LINKS];

	for (size_t i = 0; i < MOST_LINKS; i++)
		links[i] = gct_stall_property(DRM_XE_EU_STALL_PROP_GT_ID, stall_gt(t),
					      i ? &links[i - 1] : NULL);
	return try_request(t, &links[MOST_LINKS - 1]);
}

GCT_TEST(invalid_request,
	 .describe =
		 "An unknown property, extension or operation, padding, an endless chain and a bad "
		 "pointer are each refused.",
	 .needs = NEEDS_STALLS)
{
	const struct drm_xe_ext_set_property valid = gt_property(stall_gt(t));
	struct drm_xe_ext_set_property spoilt = valid;

	gct_expect_errno(t, try_property(t, 0, 1), -EINVAL, "properties start at 1");
	gct_expect_errno(t, try_property(t, UNKNOWN_PROPERTY, 1), -EINVAL, "it is unknown");
	spoilt.base.name++;
	gct_expect_errno(t, try_request(t, &spoilt), -EINVAL, "the extension is unknown");
	spoilt = valid;
	spoilt.base.pad = 1;
	gct_expect_errno(t, try_request(t, &spoilt), -EINVAL, "the extension's padding is set");
	spoilt = valid;
	spoilt.pad = 1;
	gct_expect_errno(t, try_request(t, &spoilt), -EINVAL, "the property's padding is set");
	gct_expect_errno(t, try_longest_chain(t), 0, "a chain may have %d links", MOST_LINKS);
	spoilt = gct_stall_property(valid.property, valid.value, &spoilt);
	gct_expect_errno(t, try_request(t, &spoilt), -E2BIG, "the chain is a circle");
	spoilt.base.next_extension = UNMAPPED_ADDRESS;
	gct_expect_errno(t, try_request(t, &spoilt), -EFAULT, "the chain leads nowhere");

	void *last_bytes = map_cliff(t, sizeof(valid)) - sizeof(valid.base);

	gct_expect_errno(t, try_request(t, memcpy(last_bytes, &valid, sizeof(valid.base))), -EFAULT,
			 "only the property's header is mapped");
	gct_expect_errno(t, gct_stall_request(t->dev, DRM_XE_OBSERVATION_OP_ADD_CONFIG, &valid),
			 -EINVAL, "EU stall sampling has no configs");
}

GCT_TEST(unprivileged_access,
	 .describe = "An ordinary user can open a stream only if observation_paranoid allows it.",
	 .needs = GCT_NEEDS(&need_stalls, &gct_need_root))
{
	for (int paranoid = 1; paranoid >= 0; paranoid--) {
		gct_test_set_number(t, gct_stream_traits(t->dev)->paranoid_path, paranoid);
		gct_expect_errno(t, try_gt(t, stall_gt(t)), 0, "root may always sample");
		gct_test_drop_privilege(t);
		gct_expect_errno(t, try_gt(t, stall_gt(t)), paranoid ? -EACCES : 0,
				 "observation_paranoid is %d", paranoid);
		gct_test_regain_privilege(t);
	}
}

GCT_TEST(exclusive_stream, .describe = "A GT has one stream at a time, enabled or not.",
	 .needs = NEEDS_STALLS)
{
	struct gct_stall_stream *stream = open_stalls(t, (struct gct_stall_config){ 0 });

	gct_expect_errno(t, try_gt(t, stall_gt(t)), -EBUSY, "the GT has a disabled stream");
	enable_stalls(t, stream, true);
	gct_expect_errno(t, try_gt(t, stall_gt(t)), -EBUSY, "the GT has a running stream");
	gct_release(t, stream);
	gct_expect_errno(t, try_gt(t, stall_gt(t)), 0, "the running stream was closed");
}

GCT_TEST(invalid_use,
	 .describe = "A stream starts disabled, takes either switch twice and no other ioctl, and "
		     "cannot be read while disabled or for less than a record.",
	 .needs = NEEDS_STALLS)
{
	static const unsigned long of_oa[] = { DRM_XE_OBSERVATION_IOCTL_CONFIG,
					       DRM_XE_OBSERVATION_IOCTL_STATUS,
					       DRM_XE_OBSERVATION_IOCTL_INFO };
	struct gct_stall_stream *stream = open_stalls(t, (struct gct_stall_config){ 0 });
	GArray *records = stall_records(t);

	gct_expect_errno(t, gct_stall_read(stream, GCT_STALL_RECORD_BYTES, records), -EINVAL,
			 "the stream was never enabled");
	for (int i = 0; i < 2; i++)
		gct_expect_cmp(t, gct_ioctl(stream->fd, DRM_XE_OBSERVATION_IOCTL_ENABLE, NULL), ==,
			       0, "it can always be enabled");
	gct_expect_errno(t, gct_stall_read(stream, GCT_STALL_RECORD_BYTES - 1, records), -EINVAL,
			 "there is no room for a record");
	for (size_t i = 0; i < G_N_ELEMENTS(of_oa); i++)
		gct_expect_errno(t, gct_ioctl(stream->fd, of_oa[i], NULL), -EINVAL,
				 "only an OA stream has the ioctl %#lx", of_oa[i]);
	for (int i = 0; i < 2; i++)
		gct_expect_cmp(t, gct_ioctl(stream->fd, DRM_XE_OBSERVATION_IOCTL_DISABLE, NULL), ==,
			       0, "it can always be disabled");
	gct_expect_errno(t, gct_stall_read(stream, GCT_STALL_RECORD_BYTES, records), -EINVAL,
			 "the stream was disabled");
}
