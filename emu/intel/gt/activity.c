#include "intel/gt/gt.h"

static void add_work_so_far(const struct intel_engine *engine, uint64_t clock, uint64_t *events)
{
	const struct intel_work *work = &engine->work;
	uint64_t done = MIN(clock - engine->work_start, work->clocks);

	if (!work->clocks)
		return;
	for (unsigned int i = INTEL_EVENT_EU_ACTIVE; i < INTEL_EVENTS; i++)
		if (work->events[i])
			events[i] += intel_scale(work->events[i], done, work->clocks);
}

static void add_busy_spell(const struct intel_gt *gt, uint64_t clock, uint64_t *events)
{
	uint64_t cycles = clock - gt->activity.busy_since;

	if (gt->gpu->faults[FAULT_BUSY_CYCLES_SHORT])
		cycles = intel_slightly_less(cycles);
	for (uint32_t rest = gt->activity.busy; rest; rest &= rest - 1)
		events[__builtin_ctz(rest)] += cycles;
}

void intel_activity_read(const struct intel_gt *gt, uint64_t *events)
{
	const struct intel_activity *activity = &gt->activity;
	uint64_t clock = intel_clocks(gt);

	memcpy(events, activity->events, sizeof(activity->events));
	add_busy_spell(gt, clock, events);
	events[INTEL_EVENT_CLOCK] = clock;
	events[INTEL_EVENT_RENDER_STARVED] = clock - events[INTEL_EVENT_RENDER_BUSY];
	for (unsigned int i = 0; i < gt->engine_count; i++)
		add_work_so_far(&gt->engines[i], clock, events);
}

void intel_activity_count(struct intel_gt *gt, enum intel_event event)
{
	gt->activity.events[event]++;
}

void intel_activity_update_busy(struct intel_gt *gt)
{
	static const uint32_t own_events[] = {
		[INTEL_ENGINE_RENDER] = BIT(INTEL_EVENT_RENDER_ENGINE_BUSY),
		[INTEL_ENGINE_COPY] = BIT(INTEL_EVENT_COPY_ENGINE_BUSY),
		[INTEL_ENGINE_COMPUTE] = BIT(INTEL_EVENT_COMPUTE_ENGINE_BUSY),
	};
	struct intel_activity *activity = &gt->activity;
	uint32_t classes =
		gt->traits->busy_classes ?: BIT(INTEL_ENGINE_RENDER) | BIT(INTEL_ENGINE_COMPUTE);
	uint64_t clock = intel_clocks(gt);

	add_busy_spell(gt, clock, activity->events);
	activity->busy_since = clock;
	activity->busy = 0;
	if (gt->gpu->faults[FAULT_STUCK_COUNTER])
		return;
	for (unsigned int i = 0; i < gt->engine_count; i++) {
		const struct intel_engine *engine = &gt->engines[i];

		if (!intel_engine_is_busy(engine))
			continue;
		activity->busy |= own_events[engine->traits->class];
		if (classes & BIT(engine->traits->class) ||
		    gt->gpu->faults[FAULT_BUSY_WITH_ANY_ENGINE])
			activity->busy |=
				BIT(INTEL_EVENT_RENDER_BUSY + engine->traits->media_slice);
	}
}

void intel_activity_start_work(struct intel_engine *engine, const struct intel_work *work)
{
	const struct intel_gt *gt = engine->gt;

	engine->work = *work;
	engine->work.clocks = MAX(work->clocks, 1);
	engine->work_start = intel_clocks(gt);
}

void intel_activity_end_work(struct intel_engine *engine)
{
	add_work_so_far(engine, intel_clocks(engine->gt), engine->gt->activity.events);
	engine->work.clocks = 0;
}
