/* Fences around the programming of a config, when a stream opens and when it switches. */
#include "common/releaser.h"
#include "rig.h"

#define FENCE_VALUE UINT64_C(0xfe9ce00012345678)

/* Many times the 500 us after which a config that did not wait would be signalled. */
#define HOLD_NS (40 * GCT_NS_PER_MS)

enum fence_kind {
	SYNC_OBJECT,
	FENCE_IN_MEMORY,
	FENCE_IN_BUFFER,
};

enum step {
	WAIT = 1 << 0,
	SWITCH = 1 << 1,
};

/* One of the two is set. */
struct out_fence {
	struct gct_xe_fence *object;
	const volatile uint64_t *value;
	struct drm_xe_sync sync;
};

static struct out_fence new_fence(struct gct_test *t, enum fence_kind kind)
{
	/* The kernel may write these after the test has ended, so they are never freed. */
	static uint64_t words[2];
	static unsigned int used;
	struct out_fence fence = { 0 };

	if (kind == SYNC_OBJECT) {
		gct_must(t, gct_xe_fence_create(t->dev, &fence.object), "create a sync object");
		gct_defer(t, (GDestroyNotify)gct_xe_fence_unref, fence.object);
		fence.sync = gct_xe_fence_sync(fence.object, DRM_XE_SYNC_FLAG_SIGNAL);
		return fence;
	}
	g_assert(used < G_N_ELEMENTS(words));
	fence.value =
		kind == FENCE_IN_MEMORY ? &words[used++] : gct_test_bo(t, sizeof(*words))->map;
	fence.sync = (struct drm_xe_sync){
		.type = DRM_XE_SYNC_TYPE_USER_FENCE,
		.flags = DRM_XE_SYNC_FLAG_SIGNAL,
		.addr = (uintptr_t)fence.value,
		.timeline_value = FENCE_VALUE,
	};
	return fence;
}

static bool signals(const struct out_fence *fence, uint64_t timeout_ns)
{
	return fence->object ? !gct_xe_fence_wait(fence->object, timeout_ns) :
			       gct_wait_for(*fence->value == FENCE_VALUE, timeout_ns);
}

static void add_syncs(struct gct_xe_request *request, const struct drm_xe_sync *syncs, size_t count)
{
	gct_xe_request_set(request, DRM_XE_OA_PROPERTY_NUM_SYNCS, count);
	gct_xe_request_set(request, DRM_XE_OA_PROPERTY_SYNCS, (uintptr_t)syncs);
}

/* Return: the set that the stream is on its way to. */
static struct gct_xe_request switch_request(struct gct_test *t, const struct gct_metric_set *set,
					    const struct drm_xe_sync *syncs, size_t count)
{
	struct gct_xe_request request = { 0 };

	gct_xe_request_set(&request, DRM_XE_OA_PROPERTY_OA_METRIC_SET, gct_test_load_set(t, set));
	add_syncs(&request, syncs, count);
	return request;
}

static const struct gct_metric_set *switch_with(struct gct_test *t, const struct sampling *sampling,
						const struct drm_xe_sync *syncs, size_t count)
{
	const struct gct_metric_set *set = gct_test_other_set(t);
	struct gct_xe_request request = switch_request(t, set, syncs, count);

	gct_assert_cmp(t, gct_xe_reconfigure(sampling->stream, &request), ==,
		       sampling->stream->config.config_id,
		       "a switch must give the id that it replaced");
	return set;
}

static void expect_takes_effect(struct gct_test *t, struct sampling *sampling,
				const struct out_fence *fence, const struct gct_metric_set *set)
{
	gct_assert(t, signals(fence, GCT_PATIENCE_NS), "the fence for %s never signals",
		   set->symbol);
	expect_counts_as(t, sampling, set);
}

/* Without WAIT the stream is closed while its config may still be queued. */
static void run_with_fences(struct gct_test *t, enum fence_kind kind, unsigned int steps)
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct gct_xe_request request = gct_xe_request(&config);
	struct out_fence fence = new_fence(t, kind);

	add_syncs(&request, &fence.sync, 1);

	struct sampling sampling = sampling_open_with(t, &config, &request);

	sampling_enable(t, &sampling);
	if (steps & WAIT)
		expect_takes_effect(t, &sampling, &fence, gct_test_loaded_set(config.config_id));
	if (steps & SWITCH) {
		fence = new_fence(t, kind);

		const struct gct_metric_set *set = switch_with(t, &sampling, &fence.sync, 1);

		if (steps & WAIT)
			expect_takes_effect(t, &sampling, &fence, set);
	}
	sampling_close(t, &sampling);
	gct_expect(t, signals(&fence, GCT_PATIENCE_NS), "a closed stream's fence never signals");
}

#define SYNCS_TEST(id, kind, steps, description)                           \
	GCT_TEST(id, .describe = (description),                            \
		 .needs = GCT_NEEDS(&need_syncs, &gct_need_stream_access)) \
	{                                                                  \
		run_with_fences(t, kind, steps);                           \
	}

SYNCS_TEST(syncs_syncobj_none, SYNC_OBJECT, 0,
	   "An open's sync object signals, even if the stream is closed at once.")
SYNCS_TEST(syncs_syncobj_cfg, SYNC_OBJECT, SWITCH,
	   "A switch's sync object signals, even if the stream is closed at once.")
SYNCS_TEST(syncs_syncobj_wait, SYNC_OBJECT, WAIT,
	   "Once an open's sync object has signalled, its config counts.")
SYNCS_TEST(syncs_syncobj_wait_cfg, SYNC_OBJECT, WAIT | SWITCH,
	   "Once a switch's sync object has signalled, the new config counts.")
SYNCS_TEST(syncs_userptr_wait, FENCE_IN_MEMORY, WAIT,
	   "Once an open's fence in plain memory is written, its config counts.")
SYNCS_TEST(syncs_userptr_wait_cfg, FENCE_IN_MEMORY, WAIT | SWITCH,
	   "Once a switch's fence in plain memory is written, the new config counts.")
SYNCS_TEST(syncs_ufence_wait, FENCE_IN_BUFFER, WAIT,
	   "Once an open's fence in a GPU buffer is written, its config counts.")
SYNCS_TEST(syncs_ufence_wait_cfg, FENCE_IN_BUFFER, WAIT | SWITCH,
	   "Once a switch's fence in a GPU buffer is written, the new config counts.")

GCT_TEST(syncs_in_fence,
	 .describe = "A switch that waits for a batch neither takes effect nor signals until that "
		     "batch has ended.",
	 .needs = GCT_NEEDS(&need_syncs, &gct_need_stream_access))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct sampling sampling = sampling_start(t, &config);
	/* On another engine, so that only the fence holds the switch back. */
	struct gct_batch *batch = gct_test_batch(t, GCT_ENGINE_COPY);
	const struct out_fence fence = new_fence(t, SYNC_OBJECT);
	struct gct_loop *loop = gct_test_spin(t, batch, GCT_LOOP_PREEMPTIBLE);
	const struct drm_xe_sync syncs[] = {
		gct_xe_fence_sync(gct_xe_last_fence(batch->context), 0), fence.sync
	};
	const struct gct_metric_set *set = switch_with(t, &sampling, syncs, G_N_ELEMENTS(syncs));

	gct_expect(t, !signals(&fence, HOLD_NS), "the switch is signalled while the batch runs");
	expect_counts_as(t, &sampling, gct_test_loaded_set(config.config_id));
	gct_release(t, loop);
	gct_test_wait(t, batch);
	expect_takes_effect(t, &sampling, &fence, set);
}

GCT_TEST(switch_without_out_fence,
	 .describe = "A switch that has no fence to signal returns only once its config has run.",
	 .needs = GCT_NEEDS(&need_syncs, &gct_need_stream_access))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct sampling sampling = sampling_start(t, &config);
	struct gct_batch *batch = gct_test_batch(t, GCT_ENGINE_COPY);
	struct gct_loop *loop = gct_test_spin(t, batch, GCT_LOOP_PREEMPTIBLE);
	const struct drm_xe_sync sync = gct_xe_fence_sync(gct_xe_last_fence(batch->context), 0);
	const struct gct_metric_set *set = gct_test_other_set(t);
	struct gct_xe_request request = switch_request(t, set, &sync, 1);
	struct releaser *releaser = release_after(loop, HOLD_NS);
	const int result = gct_xe_reconfigure(sampling.stream, &request);

	gct_expect(t, releaser_end(releaser),
		   "the switch returned while its config was still queued behind a batch");
	gct_must(t, result, "switch the config");
	gct_test_wait(t, batch);
	expect_counts_as(t, &sampling, set);
}

static int try_syncs(struct gct_test *t, struct gct_xe_request request,
		     const struct drm_xe_sync *syncs, size_t count)
{
	add_syncs(&request, syncs, count);
	return try_request(t, &request);
}

GCT_TEST(invalid_syncs,
	 .describe =
		 "Fences that are missing, unknown, empty or misaligned are refused, and so are "
		 "two user fences.",
	 .needs = GCT_NEEDS(&need_syncs, &gct_need_stream_access))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	const struct gct_xe_request request = gct_xe_request(&config);
	struct drm_xe_sync users[] = { new_fence(t, FENCE_IN_MEMORY).sync,
				       new_fence(t, FENCE_IN_MEMORY).sync };
	struct drm_xe_sync object = new_fence(t, SYNC_OBJECT).sync;

	gct_expect_errno(t, try_syncs(t, request, NULL, 1), -EINVAL, "the list is a null pointer");
	gct_expect_errno(t, try_syncs(t, request, users, 2), -EINVAL, "one user fence is the most");
	users[0].addr += sizeof(uint32_t);
	gct_expect_errno(t, try_syncs(t, request, users, 1), -EINVAL, "the fence is misaligned");
	object.flags = 0;
	gct_expect_errno(t, try_syncs(t, request, &object, 1), -EINVAL,
			 "nothing will ever signal the object that is waited for");
	object.handle = INT32_MAX;
	gct_expect_errno(t, try_syncs(t, request, &object, 1), -ENOENT,
			 "no object has this handle");
	gct_expect_errno(t, try_request(t, &request), 0, "a refusal left the unit unusable");
}
