#include "common/pmu.h"

#include <fcntl.h>
#include <i915_drm.h>
#include <unistd.h>

#include "intel/device/drop_caches.h"
#include "intel/device/i915.h"

#define RETIRING_ROUNDS 4

/* i915 samples a GT only once it has seen it wake, so not one that has been awake since loading. */
static void park_once(struct gct_test *t)
{
	if (!access(t->dev->gpu.debugfs, W_OK))
		hasten_sleep(t);
}

GCT_DEFINE_NEED(need_pmu, "a perf PMU, and the privilege to read it", &gct_need_intel)
{
	struct gct_pmu *pmu = g_new(struct gct_pmu, 1);

	gct_defer(t, g_free, pmu);
	gct_require(t, !gct_pmu_find(t->dev, pmu),
		    "the kernel has no perf PMU %s; xe's came with Linux 6.15, and a virtual "
		    "function has none",
		    pmu->name);
	gct_keep(t, &need_pmu, pmu);
	/* The privilege is checked before the event is looked at. */
	gct_require_fit(t, try_event(t, 0) != -EACCES, "run as root",
			"perf_event_paranoid keeps this user from the GPU's PMU");
}

GCT_DEFINE_NEED(need_busy_time, "each engine's busy time in the PMU, and no other GPU client",
		&need_pmu)
{
	gct_require(t, has_figure(t, GCT_PMU_BUSY, t->dev->engines),
		    "the PMU has no busy times; xe needs a GuC with interface 1.14.1 or later");
	gct_meet(t, &gct_need_sole_client);
	park_once(t);
}

GCT_DEFINE_NEED(need_sleep_time, "RC6 in the PMU, and no other GPU client", &need_pmu)
{
	g_autofree char *path = g_build_filename(t->dev->gpu.sysfs, "power/rc6_enable", NULL);
	uint64_t enabled;

	gct_require(t, has_figure(t, GCT_PMU_SLEEP, t->dev->engines), "%s has no RC6 to count",
		    t->dev->facts.platform->title);
	gct_require(t, gct_read_number(path, &enabled) || enabled,
		    "RC6 is off on this GPU; is it disabled in the firmware?");
	gct_meet(t, &gct_need_sole_client);
}

GCT_DEFINE_NEED(need_frequencies, "frequencies in the PMU, root, and no other GPU client",
		&need_pmu)
{
	gct_require(t, has_figure(t, GCT_PMU_ACTUAL_FREQUENCY, t->dev->engines),
		    "the PMU does not have the frequency of %s", t->dev->facts.platform->title);
	gct_meet(t, &gct_need_root);
	gct_meet(t, &gct_need_sole_client);
	park_once(t);
}

const struct gct_pmu *test_pmu(struct gct_test *t)
{
	if (!gct_kept(t, &need_pmu))
		gct_meet(t, &need_pmu);
	return gct_kept(t, &need_pmu);
}

bool has_figure(struct gct_test *t, enum gct_pmu_figure figure, const struct gct_engine *engine)
{
	struct gct_pmu_event event;

	return gct_pmu_event(test_pmu(t), figure, engine, &event) != -ENOENT;
}

struct gct_pmu_event test_event(struct gct_test *t, enum gct_pmu_figure figure,
				const struct gct_engine *engine)
{
	struct gct_pmu_event event;

	gct_must(t, gct_pmu_event(test_pmu(t), figure, engine, &event),
		 "find an event of %s in %s/events", engine->name, test_pmu(t)->folder);
	return event;
}

struct gct_pmu_group *test_group(struct gct_test *t)
{
	struct gct_pmu_group *group = gct_pmu_group_new(test_pmu(t));

	gct_defer(t, (GDestroyNotify)gct_pmu_group_free, group);
	return group;
}

int try_event(struct gct_test *t, uint64_t config)
{
	GCT_AUTO(gct_pmu_group) *group = gct_pmu_group_new(test_pmu(t));

	return gct_pmu_group_add(group, config);
}

static bool is_sampled(struct gct_test *t, enum gct_pmu_figure figure)
{
	if (t->dev->driver != GCT_DRIVER_I915)
		return false;
	if (figure == GCT_PMU_BUSY)
		return !gct_i915_schedules_with(t->dev, I915_SCHEDULER_CAP_ENGINE_BUSY_STATS);
	return figure != GCT_PMU_SLEEP && figure != GCT_PMU_AWAKE && figure != GCT_PMU_INTERRUPTS;
}

static double ns_per_count(struct gct_test *t, enum gct_pmu_figure figure)
{
	if (t->dev->driver != GCT_DRIVER_XE)
		return 1;
	if (figure == GCT_PMU_BUSY || figure == GCT_PMU_AVAILABLE)
		return (double)GCT_NS_PER_S / t->dev->facts.timestamp_hz;
	return figure == GCT_PMU_SLEEP ? GCT_NS_PER_MS : 1;
}

static uint64_t read_event(const struct meter *meter)
{
	uint64_t values[GCT_PMU_MAX_GROUP];

	gct_must(meter->t, gct_pmu_group_read(meter->source, values), "read %s", meter->name);
	return values[meter->index];
}

/* Only a key for gct_keep(). */
static const struct gct_need waker_key;

struct waker {
	struct gct_test *t;
	int fd;
};

static void close_waker(void *object)
{
	g_autofree struct waker *waker = object;

	close(waker->fd);
	gct_keep(waker->t, &waker_key, NULL);
}

void refresh_busy_times(struct gct_test *t)
{
	if (t->dev->driver != GCT_DRIVER_I915 || gct_kept(t, &waker_key) ||
	    !gct_i915_schedules_with(t->dev, I915_SCHEDULER_CAP_STATIC_PRIORITY_MAP))
		return;

	g_autofree char *path = g_build_filename(t->dev->gpu.debugfs, "i915_forcewake_user", NULL);
	const struct waker waker = { t, open(path, O_RDONLY | O_CLOEXEC) };

	gct_must(t, waker.fd < 0 ? -errno : 0, "open %s", path);
	gct_keep(t, &waker_key, g_memdup2(&waker, sizeof(waker)));
	gct_defer(t, close_waker, gct_kept(t, &waker_key));
}

struct meter *meter_in_group(struct gct_test *t, struct gct_pmu_group *group,
			     enum gct_pmu_figure figure, const struct gct_engine *engine)
{
	const struct gct_pmu_event event = test_event(t, figure, engine);
	const struct meter description = { .count = read_event,
					   .source = group,
					   .ns_per_count = ns_per_count(t, figure),
					   .sampled = is_sampled(t, figure),
					   .sleeps = figure == GCT_PMU_SLEEP };
	struct meter *meter = t->dev->driver == GCT_DRIVER_XE ?
				      meter_new(t, &description, "the PMU's %s for %s", event.name,
						engine->name) :
				      meter_new(t, &description, "the PMU's %s", event.name);

	if (figure == GCT_PMU_BUSY)
		refresh_busy_times(t);
	meter->index = gct_must(t, gct_pmu_group_add(group, event.config), "open %s", meter->name);
	return meter;
}

struct meter *pmu_meter(struct gct_test *t, enum gct_pmu_figure figure,
			const struct gct_engine *engine)
{
	return meter_in_group(t, test_group(t), figure, engine);
}

void close_meter(struct meter *meter)
{
	gct_release(meter->t, (void *)meter->source);
	gct_release(meter->t, meter);
}

void hasten_sleep(struct gct_test *t)
{
	if (gct_kept(t, &waker_key))
		gct_release(t, gct_kept(t, &waker_key));
	if (t->dev->driver != GCT_DRIVER_I915)
		return;
	/* Retiring a request can make another, which would wait a second for the driver's worker.
	 */
	for (int round = 0; round < RETIRING_ROUNDS; round++) {
		gct_must(t, gct_i915_drop_caches(&t->dev->gpu, GCT_DROP_RETIRE | GCT_DROP_ACTIVE),
			 "retire requests through debugfs");
		pause_for(GCT_NS_PER_MS);
	}
	gct_must(t, gct_i915_drop_caches(&t->dev->gpu, GCT_DROP_IDLE),
		 "park the GTs through debugfs");
}
