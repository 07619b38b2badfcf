/* The list of units, and the request that opens a stream. */
#include "intel/device/xe_query.h"
#include "rig.h"

GCT_BINARY("Counter streams under the xe driver: what its interface has and i915's has not.")

#define MOST_PROPERTIES 16
#define UNKNOWN 0x7fff

GCT_TEST(oa_unit_query,
	 .describe =
		 "The units are numbered from 0, and state their type, GT and clock. Each render "
		 "and compute engine has a global unit, and no engine has two units.",
	 .needs = GCT_NEEDS(&gct_need_xe, &gct_need_streams))
{
	gct_for_each_oa_unit (t->dev, unit) {
		gct_expect_cmp(t, unit->id, ==, unit - first_unit(t), "the units' ids have a gap");
		gct_expect(t, unit->capabilities & DRM_XE_OA_CAPS_BASE, "unit %s can do nothing",
			   unit->name);
		gct_expect_cmp(t, unit->timestamp_hz, >, 0, "unit %s is on a GT that is not listed",
			       unit->name);
		gct_expect_cmp(t, unit->report_timestamp_hz, >=, unit->timestamp_hz,
			       "unit %s's clock is slower than the command streamer's", unit->name);
		for (unsigned int i = 0; i < unit->engine_count; i++) {
			const struct gct_engine *engine = unit->engines[i];

			gct_expect(t, gct_oa_unit_of(t->dev, engine) == unit,
				   "unit %s has %s, which is another's", unit->name, engine->name);
			gct_expect_cmp(t, engine->gt, ==, unit->gt,
				       "unit %s is not on the GT of its %s", unit->name,
				       engine->name);
		}
	}
	for (const struct gct_engine *engine = next_query_engine(t, NULL); engine;
	     engine = next_query_engine(t, engine)) {
		const struct gct_oa_unit *unit = gct_oa_unit_of(t->dev, engine);

		gct_expect(t, unit && unit->type == GCT_OAG, "%s has no global unit", engine->name);
	}
}

GCT_TEST(oa_unit_timestamp_frequency,
	 .describe = "The frequency that xe states for each unit's timestamps is the one that the "
		     "stream tests hold its reports to.",
	 .needs = GCT_NEEDS(&gct_need_xe, &gct_need_streams))
{
	gct_for_each_oa_unit (t->dev, unit)
		gct_expect_cmp(t, unit->stated_timestamp_hz, ==, unit->report_timestamp_hz,
			       "%s counts the crystal's ticks, as the global unit does, and xe "
			       "states another rate",
			       unit->name);
}

/* The driver goes by id. It lets a global unit take the ids of its engines' own units too. */
static bool takes_format_id(struct gct_test *t, const struct gct_oa_unit *unit, uint32_t id)
{
	const bool global = unit->type == GCT_OAG;

	for (const struct gct_format *const *format = gct_formats(); *format; format++)
		for (enum gct_unit writer = GCT_UNIT_OAG; writer <= GCT_UNIT_OAM; writer++)
			if ((*format)->xe_id == id && global == (writer != GCT_UNIT_OAM) &&
			    gct_format_exists(*format, t->gen, writer))
				return true;
	return false;
}

GCT_TEST(invalid_oa_format_id,
	 .describe = "A format must be given, and be one that this unit of this GPU writes.",
	 .needs = NEEDS_XE_STREAMS)
{
	const uint32_t property = DRM_XE_OA_PROPERTY_OA_FORMAT;

	for_each_unit (t, unit) {
		const struct gct_stream_config config = periodic_config(t, unit, EASY_PERIOD_NS);
		struct gct_xe_request request = gct_xe_request(&config);

		for (const struct gct_format *const *format = gct_formats(); *format; format++) {
			const uint32_t id = (*format)->xe_id;

			if (id == GCT_NO_XE_ID || !takes_format_id(t, unit, id))
				gct_expect_errno(t, try_with(t, request, property, id), -EINVAL,
						 "the unit does not write %s", (*format)->name);
		}
		for (int field = 0; field < 4; field++)
			gct_expect_errno(
				t,
				try_with(t, request, property,
					 config.format->xe_id | UINT32_C(0x80) << 8 * field),
				-EINVAL, "byte %d of the format's id is not checked", field);
		gct_expect_errno(t, try_request(t, &request), 0, "the usual format is refused");
		gct_xe_request_omit(&request, property);
		gct_expect_errno(t, try_request(t, &request), -EINVAL, "no format was given");
	}
}

static void expect_chain_checked(struct gct_test *t, const struct gct_xe_request *good)
{
	struct gct_xe_request bad = *good;

	bad.properties[1].pad = 1;
	gct_expect_errno(t, try_request(t, &bad), -EINVAL, "a property's padding must be 0");
	bad = *good;
	bad.properties[1].base.pad = 1;
	gct_expect_errno(t, try_request(t, &bad), -EINVAL, "a link's padding must be 0");
	bad = *good;
	bad.properties[1].base.name = UNKNOWN;
	gct_expect_errno(t, try_request(t, &bad), -EINVAL, "no extension has this name");

	for (bad = *good; bad.count < MOST_PROPERTIES; bad.count++)
		bad.properties[bad.count] = bad.properties[0];
	gct_expect_errno(t, try_request(t, &bad), 0, "a chain may have %d links", MOST_PROPERTIES);
	for (; bad.count < GCT_XE_MAX_PROPERTIES; bad.count++)
		bad.properties[bad.count] = bad.properties[0];
	gct_expect_errno(t, try_request(t, &bad), -E2BIG, "the length of a chain has no limit");
	bad.count = 0;
	gct_expect_errno(t, try_request(t, &bad), -EFAULT, "the chain is a null pointer");
}

GCT_TEST(invalid_open_properties,
	 .describe = "Unknown properties, property 0, unknown units and malformed chains of "
		     "properties are refused.",
	 .needs = NEEDS_XE_STREAMS, .guards = GCT_FIXES("drm/xe/oa: Disallow 0 OA property values"))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct gct_xe_request request = gct_xe_request(&config);

	expect_chain_checked(t, &request);
	gct_expect_errno(t, gct_xe_observe(t->dev, UNKNOWN, NULL), -EINVAL,
			 "no operation has this number");
	gct_expect_errno(t, try_with(t, request, UNKNOWN, 0), -EINVAL, "no property has this id");
	gct_expect_errno(t, try_with(t, request, 0, 0), -EINVAL, "no property has the id 0");
	gct_expect_errno(t,
			 try_with(t, request, DRM_XE_OA_PROPERTY_OA_UNIT_ID, t->dev->oa_unit_count),
			 -EINVAL, "the unit lies one past the last");
	gct_xe_request_omit(&request, DRM_XE_OA_PROPERTY_OA_METRIC_SET);
	gct_expect_errno(t, try_request(t, &request), -EINVAL, "no config was given");
}

GCT_TEST(invalid_exec_queue,
	 .describe = "A stream's queue must exist, belong to the caller, and run on the unit.",
	 .needs = NEEDS_XE_STREAMS)
{
	const uint32_t property = DRM_XE_OA_PROPERTY_EXEC_QUEUE_ID;
	const struct gct_stream_config config = context_config(t);
	const struct gct_xe_request request = gct_xe_request(&config);
	GCT_AUTO(gct_device) *other = NULL;

	gct_expect_errno(t, try_with(t, request, property, UNKNOWN), -ENOENT,
			 "no queue has this id");
	gct_must(t, gct_device_open(&t->dev->gpu, &other), "open the GPU a second time");
	gct_expect_errno(t, gct_xe_open(other, &request), -ENOENT,
			 "the queue belongs to another client");
	gct_expect_errno(t, try_with(t, request, DRM_XE_OA_PROPERTY_OA_ENGINE_INSTANCE, UNKNOWN),
			 -EINVAL, "no engine has this instance");

	for (unsigned int i = 0; i < t->dev->engine_count; i++) {
		const struct gct_engine *engine = &t->dev->engines[i];

		if (gct_oa_unit_of(t->dev, engine) != config.unit)
			gct_expect_errno(
				t, try_with(t, request, property, gct_test_context(t, engine)->id),
				-EINVAL, "%s is not one of the unit's engines", engine->name);
	}
	gct_expect_errno(t, try_request(t, &request), 0, "a good queue is refused");
}

static const struct gct_engine *first_of_two_video_engines(struct gct_test *t)
{
	const struct gct_engine *first = gct_device_engine(t->dev, GCT_ENGINE_VIDEO);

	gct_require(t,
		    first && first + 1 < t->dev->engines + t->dev->engine_count &&
			    first[1].engine_class == GCT_ENGINE_VIDEO && first[1].gt == first->gt,
		    "%s has no two video engines to run a parallel queue",
		    t->dev->facts.platform->title);
	return first;
}

GCT_DEFINE_NEED(need_two_video_engines, "two video engines", &gct_need_xe)
{
	first_of_two_video_engines(t);
}

GCT_TEST(parallel_exec_queue, .describe = "A queue that runs on several engines gets no stream.",
	 .needs = GCT_NEEDS(&need_two_video_engines, &gct_need_stream_access))
{
	const struct gct_engine *video = first_of_two_video_engines(t);
	const struct drm_xe_engine_class_instance engines[] = { gct_xe_engine(video),
								gct_xe_engine(video + 1) };
	const struct gct_stream_config config = context_config(t);
	/* Both end with the device. */
	struct drm_xe_vm_create vm = { 0 };
	struct drm_xe_exec_queue_create queue = { .width = G_N_ELEMENTS(engines),
						  .num_placements = 1,
						  .instances = (uintptr_t)engines };

	gct_must(t, gct_ioctl(t->dev->fd, DRM_IOCTL_XE_VM_CREATE, &vm), "create an address space");
	queue.vm_id = vm.vm_id;
	gct_must(t, gct_ioctl(t->dev->fd, DRM_IOCTL_XE_EXEC_QUEUE_CREATE, &queue),
		 "create a parallel queue");
	gct_expect_errno(t,
			 try_with(t, gct_xe_request(&config), DRM_XE_OA_PROPERTY_EXEC_QUEUE_ID,
				  queue.exec_queue_id),
			 -EOPNOTSUPP, "the queue has two contexts");
}

GCT_TEST(open_enabled,
	 .describe = "Unless its request says otherwise, a stream is on the first unit and runs "
		     "from the start.",
	 .needs = NEEDS_XE_STREAMS)
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct gct_xe_request request = gct_xe_request(&config);
	const uint32_t begin = report_now(t);

	gct_xe_request_omit(&request, DRM_XE_OA_PROPERTY_OA_DISABLED);
	gct_xe_request_omit(&request, DRM_XE_OA_PROPERTY_OA_UNIT_ID);

	struct sampling sampling = sampling_open_with(t, &config, &request);

	sampling.enabled = (struct span){ begin, report_now(t) };
	expect_working(t, &sampling);
}

static struct gct_stream_config on_new_queue(struct gct_test *t, struct gct_stream_config config)
{
	config.context = gct_test_context(t, config.unit->engine);
	config.sample = config.periodic = false;
	return config;
}

static void expect_exclusive(struct gct_test *t, const struct gct_stream_config *holder)
{
	const struct gct_oa_unit *unit = holder->unit;
	const struct gct_stream_config sampling = periodic_config(t, unit, EASY_PERIOD_NS);
	struct gct_stream *first = gct_test_start_stream(t, holder);

	gct_expect_errno(t, try_open(t, &sampling), -EBUSY, "a second stream samples the unit");
	if (unit->type == GCT_OAG) {
		const struct gct_stream_config queue = on_new_queue(t, sampling);

		gct_expect_errno(t, try_open(t, &queue), -EBUSY,
				 "a queue's stream shares the unit");
	}
	gct_for_each_oa_unit (t->dev, other) {
		if (other == unit || !gct_test_unit_set(t, other))
			continue;

		const struct gct_stream_config config = periodic_config(t, other, EASY_PERIOD_NS);

		gct_expect_errno(t, try_open(t, &config), 0, "the unit %s is taken too",
				 other->name);
	}
	gct_release(t, first);
	gct_expect_errno(t, try_open(t, &sampling), 0, "the unit is still taken after the close");
}

GCT_TEST(oa_unit_exclusive_stream_sample_oa,
	 .describe = "A sampling stream takes its own unit, and no other.",
	 .needs = NEEDS_XE_STREAMS)
{
	for_each_unit (t, unit) {
		const struct gct_stream_config config = periodic_config(t, unit, EASY_PERIOD_NS);

		expect_exclusive(t, &config);
	}
}

GCT_TEST(oa_unit_exclusive_stream_exec_q,
	 .describe = "A queue's stream takes its global unit, and no other.",
	 .needs = NEEDS_XE_STREAMS)
{
	gct_for_each_oa_unit (t->dev, unit) {
		if (unit->type != GCT_OAG)
			continue;
		gct_dynamic (t, "%s", unit->name) {
			const struct gct_stream_config config =
				on_new_queue(t, periodic_config(t, unit, EASY_PERIOD_NS));

			expect_exclusive(t, &config);
		}
	}
}

GCT_TEST(exec_queue_needs_global_unit,
	 .describe = "Only a global unit has counters for each queue, so the others refuse a "
		     "stream that names one.",
	 .needs = GCT_NEEDS(&gct_need_xe, &need_media_unit, &gct_need_stream_access))
{
	gct_for_each_oa_unit (t->dev, unit) {
		if (unit->type == GCT_OAG || !gct_test_unit_set(t, unit))
			continue;

		struct gct_stream_config config = periodic_config(t, unit, EASY_PERIOD_NS);

		gct_expect_errno(t, try_open(t, &config), 0, "%s refuses any stream", unit->name);
		config = on_new_queue(t, config);
		gct_expect_errno(t, try_open(t, &config), -EINVAL, "%s takes a queue", unit->name);
	}
}
