/* The error paths of the stream interfaces, which only a lack of memory or descriptors reaches. */
#include "common/scarcity.h"

#include <unistd.h>

#include "common/fault_filter.h"
#include "common/stock.h"
#include "common/switches.h"
#include "intel/device/i915.h"
#include "request.h"

/* Of the allocations from one request to the next, as caches fill and run dry. */
#define MOST_VARIATION 8

#define NEEDS_INJECTION                                                              \
	GCT_NEEDS(&gct_need_streams, &need_fault_injection, &gct_need_stream_access, \
		  &gct_need_sole_client)

static int open_stream(void *request)
{
	return request_open(request);
}

static struct scarce_request opening(struct request *request)
{
	return (struct scarce_request){ "open a stream", open_stream, take_back_descriptor,
					request };
}

static struct gct_stream_config small_config(struct gct_test *t, const struct gct_oa_unit *unit)
{
	struct gct_stream_config config = periodic_config(t, unit, EASY_PERIOD_NS);

	if (gct_stream_has(t->dev, GCT_STREAM_BUFFER_SIZE))
		config.buffer_bytes = SMALLEST_BUFFER_BYTES;
	return config;
}

/* As much as a request can ask for, so that it has the most to take back. */
static struct gct_stream_config fullest_config(struct gct_test *t)
{
	struct gct_stream_config config = small_config(t, NULL);

	config.context = gct_test_context(t, config.unit->engine);
	/* A sampling stream that xe refuses late does lasting harm: see docs/driver-bugs.md. */
	if (t->dev->driver == GCT_DRIVER_XE)
		config.sample = config.periodic = false;
	config.hold_preemption = gct_stream_has(t->dev, GCT_STREAM_HOLD_PREEMPTION);
	return config;
}

static void add_syncs(struct gct_test *t, struct gct_xe_request *request, struct drm_xe_sync *sync)
{
	if (t->dev->driver != GCT_DRIVER_XE ||
	    !(first_unit(t)->capabilities & DRM_XE_OA_CAPS_SYNCS))
		return;
	gct_defer(t, (GDestroyNotify)gct_xe_fence_unref, request_add_fence(t, request, sync));
}

static void expect_unit_works(struct gct_test *t, const struct gct_stream_config *config)
{
	struct sampling sampling = sampling_start(t, config);

	expect_working(t, &sampling);
	sampling_close(t, &sampling);
}

GCT_TEST(open_without_descriptors,
	 .describe = "A stream that is refused last of all, for want of a descriptor, leaves its "
		     "unit and its context as they were.",
	 .needs = NEEDS_STREAMS)
{
	const struct gct_stream_config full = fullest_config(t), plain = small_config(t, NULL);
	struct request request = request_for(t->dev, &full);

	expect_survives_without_descriptors(t, opening(&request));
	request_start_enabled(&request);
	expect_survives_without_descriptors(t, opening(&request));
	expect_batch_runs(t, full.context, "after its stream was refused");
	expect_unit_works(t, &plain);
}

/* i915 looks for the config right after alloc_noa_wait(), which cannot fail without harm. */
static unsigned int points_before_config(struct gct_test *t, struct request request)
{
	request_set(&request, DRM_I915_PERF_PROP_OA_METRICS_SET, INT32_MAX);
	return count_allocations(t, opening(&request));
}

/* Not held throughout, as that would keep i915 from parking. */
static void check_refusal(struct gct_test *t)
{
	if (!mmio_open(t))
		return;
	expect_switched_off(t);
	mmio_close(t);
}

GCT_TEST(open_without_memory,
	 .describe =
		 "Whichever allocation or copy fails, opening a stream says so or succeeds, keeps "
		 "nothing, and leaves its unit and its context usable. Under i915 the first few "
		 "fail only with GCT_MAY_CRASH=1.",
	 .needs = NEEDS_INJECTION, .tags = GCT_SLOW | GCT_DISRUPTIVE, .timeout_s = 600)
{
	const struct gct_stream_config full = fullest_config(t), plain = small_config(t, NULL);
	struct request request = request_for(t->dev, &full);
	struct drm_xe_sync sync;

	add_syncs(t, &request.xe, &sync);
	request_start_enabled(&request);

	struct scarce_request scarce = opening(&request);

	if (t->dev->driver == GCT_DRIVER_I915 && !may_crash())
		scarce.spared = points_before_config(t, request) + MOST_VARIATION;
	scarce.check_refusal = check_refusal;
	expect_failures_keep_nothing(t, scarce);
	expect_batch_runs(t, full.context, "after its streams were refused");
	expect_unit_works(t, &plain);
}

GCT_TEST(early_open_without_memory,
	 .describe = "Whichever of its first allocations fails, but for those that meet a known "
		     "bug, i915's open says so or succeeds, and keeps nothing.",
	 .needs = GCT_NEEDS(&gct_need_i915, &gct_need_streams, &need_fault_filter,
			    &gct_need_stream_access, &gct_need_sole_client),
	 .tags = GCT_SLOW | GCT_DISRUPTIVE, .timeout_s = 600)
{
	/* Under a GuC, a failure to learn the context's id leaves it pinned. */
	const struct gct_stream_config config =
		gct_i915_schedules_with(t->dev, I915_SCHEDULER_CAP_STATIC_PRIORITY_MAP) ?
			small_config(t, NULL) :
			fullest_config(t);
	const struct gct_stream_config plain = small_config(t, NULL);
	struct request request = request_for(t->dev, &config);
	struct scarce_request scarce = opening(&request);

	scarce.last = points_before_config(t, request) + MOST_VARIATION;
	never_fail_below(t, t->dev->gpu.driver, "i915_gem_object_pin_map");
	expect_failures_keep_nothing(t, scarce);
	expect_unit_works(t, &plain);
}

struct configuring {
	struct gct_test *t;
	struct gct_config *config;
	uint64_t id;
};

static int add_config(void *data)
{
	struct configuring *c = data;

	return gct_config_add(c->t->dev, c->config, &c->id);
}

static void remove_config(void *data, G_GNUC_UNUSED int result)
{
	const struct configuring *c = data;
	uint64_t listed;

	gct_expect(c->t,
		   !gct_device_config_id(c->t->dev, c->config->uuid, &listed) && listed == c->id,
		   "a config was added, and sysfs does not list it");
	gct_must(c->t, gct_device_remove_config(c->t->dev, c->id), "remove a config");
}

GCT_TEST(add_config_without_memory,
	 .describe = "Whichever allocation or copy fails, adding a config says so or succeeds, and "
		     "leaves its uuid free.",
	 .needs = NEEDS_INJECTION, .tags = GCT_SLOW | GCT_DISRUPTIVE)
{
	struct configuring c = { t, scratch_config(t, gct_test_usual_set(t)) };

	/* Only the first config allocates room for ids, and i915 does not survive a failure there.
	 */
	if (t->dev->driver == GCT_DRIVER_I915)
		gct_test_load_set(t, gct_test_usual_set(t));
	expect_survives_failed_allocations(
		t, (struct scarce_request){ "add a config", add_config, remove_config, &c });
}

struct switching {
	struct configuring next, spare;
	struct gct_stream *stream;
	struct gct_xe_request syncs; /* Empty under i915. */
	uint64_t present;
};

/* Return: the id of the config that it replaced, or the error. */
static int switch_config(void *data)
{
	struct switching *s = data;
	uint64_t previous;

	if (!s->syncs.count)
		return gct_stream_switch_config(s->stream, s->next.id, &previous) ?: (int)previous;
	gct_xe_request_set(&s->syncs, DRM_XE_OA_PROPERTY_OA_METRIC_SET, s->next.id);
	return gct_xe_reconfigure(s->stream, &s->syncs);
}

/* A stream keeps the batch of each config that it has had, so each switch gets a new config. */
static void renew_config(void *data, int replaced)
{
	struct switching *s = data;
	struct configuring used = s->next;

	gct_assert_cmp(used.t, replaced, ==, s->present,
		       "an earlier switch has failed without saying so, or the reverse");
	s->present = used.id;
	/* First, so that the two ids differ. */
	gct_must(used.t, add_config(&s->spare), "add a config");
	remove_config(&used, 0);
	s->next = s->spare;
	s->spare = used;
}

static void fail_switches(struct gct_test *t, void *data)
{
	const struct gct_stream_config config = small_config(t, NULL);
	struct sampling sampling = sampling_open(t, &config);
	struct switching *s = data;
	uint64_t previous;

	s->stream = sampling.stream;
	s->present = config.config_id;
	expect_survives_failed_allocations(
		t, (struct scarce_request){ "switch the config", switch_config, renew_config, s });
	gct_must(t, gct_stream_switch_config(s->stream, config.config_id, &previous),
		 "switch back");

	struct gct_context *context = gct_test_context(t, config.unit->engine);

	expect_batch_runs(t, context, "after the switches");
	gct_release(t, context);
	sampling_enable(t, &sampling);
	expect_working(t, &sampling);
	sampling_close(t, &sampling);
}

GCT_TEST(switch_without_memory,
	 .describe = "Whichever allocation or copy fails, a switch of config says so or succeeds, "
		     "and the stream goes on. Nothing is kept after the close.",
	 .needs = GCT_NEEDS(&need_config_switch, &need_fault_injection, &gct_need_stream_access,
			    &gct_need_sole_client),
	 .tags = GCT_SLOW | GCT_DISRUPTIVE)
{
	struct switching s = { { t, scratch_config(t, gct_test_usual_set(t)) },
			       { t, scratch_config(t, gct_test_usual_set(t)) } };
	struct drm_xe_sync sync;

	add_syncs(t, &s.syncs, &sync);
	gct_must(t, add_config(&s.next), "add a config");
	expect_nothing_kept(t, (struct usage){ fail_switches, &s, .rounds = 1 });
}
