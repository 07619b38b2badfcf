/*
 * The GuC's accounts of the engines' use, behind the drivers' perf PMUs. Each driver asks for its
 * own form. The totals live in the driver's memory only, so they last as long as that does.
 */
#include "intel/guc/guc.h"

#define NS_PER_SECOND 1000000000

/* Relative to the GT. The clock of the accounts, before the divider that the first one states. */
#define RPM_CONFIG0 0xd00
#define POWER_TIMESTAMP 0xa500
#define MAX_DIVIDER_SHIFT 3

/* No source ties this clock to the engines' timestamp. Its low half wraps so soon after power-on.
 */
#define FIRST_WRAP_S 20

#define NO_CONTEXT UINT32_MAX
#define WHOLE_SHARE 0x8000

/* i915's struct guc_engine_usage_record. */
struct usage_record {
	uint32_t context;
	uint32_t switched_in;
	uint32_t unused;
	uint32_t total;
	uint32_t unused_after[4];
};

/* xe's struct guc_engine_activity and struct guc_engine_activity_metadata. */
struct activity_record {
	uint16_t change;
	uint16_t share;
	uint32_t switched_in; /* 0 while the engine is idle. */
	uint64_t total;
};

#define HEADER_TICK_RATE 0
#define HEADER_CHANGE 8

static uint64_t ticks_at(const struct intel_guc *guc, uint64_t ns, unsigned int shift)
{
	const struct intel_gpu *gpu = guc->gt->gpu;
	uint64_t hz = gpu->chip->timestamp_hz;

	if (gpu->faults[FAULT_GUC_CLOCK_FAST])
		ns = intel_slightly_more(ns);
	return intel_scale(ns, hz << shift, NS_PER_SECOND) +
	       (((1ULL << 32) - FIRST_WRAP_S * hz) << shift);
}

static uint32_t read_clock(void *unit, uint32_t offset)
{
	const struct intel_guc *guc = unit;
	uint32_t config = *intel_reg(guc->gt->gpu, guc->gt->traits->offset + RPM_CONFIG0);

	return ticks_at(guc, guc->gt->now, MAX_DIVIDER_SHIFT - intel_field(config, 2, 1)) >>
	       (offset % 8 * 8);
}

void guc_usage_init(struct intel_guc *guc)
{
	intel_mmio_hook(guc->gt->gpu, guc->gt->traits->offset + POWER_TIMESTAMP, 2, read_clock,
			NULL, guc);
}

static unsigned int record_index(const struct guc_queue *queue)
{
	enum intel_engine_class class = queue->engine->traits->class;

	if (queue->guc->gt->gpu->faults[FAULT_GUC_CREDITS_WRONG_ENGINE] &&
	    class == INTEL_ENGINE_COPY)
		class = INTEL_ENGINE_RENDER;
	return class * GUC_INSTANCES + queue->logical_instance;
}

/* Both drivers take 0 for "none". */
static uint32_t not_zero(uint32_t number)
{
	return number ?: 1;
}

static void announce_change(struct intel_guc *guc)
{
	uint32_t place = guc->usage.activity_header + HEADER_CHANGE;

	guc_store(guc, place, not_zero(guc_load(guc, place) + 1));
}

static void write_activity(struct intel_guc *guc, unsigned int index, uint32_t switched_in,
			   uint64_t ticks)
{
	uint32_t place = guc->usage.activity + index * sizeof(struct activity_record);
	struct activity_record record;

	guc_read(guc, place, &record, sizeof(record));
	record.change = not_zero((uint16_t)(record.change + 1));
	record.share = guc->gt->gpu->faults[FAULT_GUC_SHARE_HALVED] ? WHOLE_SHARE / 2 : WHOLE_SHARE;
	record.switched_in = switched_in;
	record.total += ticks;
	guc_write(guc, place, &record, sizeof(record));
}

/* Adds @ticks to the engine's total, and says since when @context runs, unless that is NULL. */
static void publish(struct guc_queue *queue, const struct guc_context *context, uint64_t ticks)
{
	struct intel_guc *guc = queue->guc;
	uint32_t switched_in = context ? not_zero(ticks_at(guc, queue->accounted_until, 0)) : 0;

	if (guc->usage.records) {
		uint32_t place =
			guc->usage.records + record_index(queue) * sizeof(struct usage_record);
		struct usage_record record;

		guc_read(guc, place, &record, sizeof(record));
		record.context = context ? context->id : NO_CONTEXT;
		record.switched_in = switched_in;
		record.total += ticks;
		guc_write(guc, place, &record, sizeof(record));
	}
	if (guc->usage.activity) {
		write_activity(guc, record_index(queue), switched_in, ticks);
		announce_change(guc);
	}
}

void guc_account_start(struct guc_queue *queue)
{
	if (!queue->missed_end)
		queue->accounted_until = MAX(queue->accounted_until, queue->guc->gt->now);
	publish(queue, queue->running, 0);
}

/*
 * Engines run a little behind the guest, which may meanwhile have counted on from the last switch.
 * So the GuC notices the end of a turn at the machine's time, and no total has to go back.
 */
void guc_account_end(struct guc_queue *queue)
{
	const struct intel_gpu *gpu = queue->guc->gt->gpu;
	uint64_t ticks =
		ticks_at(queue->guc, gpu->now, 0) - ticks_at(queue->guc, queue->accounted_until, 0);

	queue->missed_end = gpu->faults[FAULT_GUC_MISSES_IDLE];
	if (queue->missed_end)
		return;
	if (gpu->faults[FAULT_GUC_TOTALS_LONG])
		ticks = intel_slightly_more(ticks);
	if (gpu->faults[FAULT_GUC_TOTALS_SHORT])
		ticks = intel_slightly_less(ticks);
	queue->accounted_until = gpu->now;
	publish(queue, NULL, ticks);
}

uint32_t guc_place_usage(struct intel_guc *guc, const uint32_t *message,
			 G_GNUC_UNUSED unsigned int length)
{
	guc->usage.records = message[1];
	return 0;
}

uint32_t guc_place_activity(struct intel_guc *guc, const uint32_t *message,
			    G_GNUC_UNUSED unsigned int length)
{
	guc->usage.activity_header = message[1];
	guc->usage.activity = message[3];
	if (!guc->usage.activity)
		return 0;
	guc_store(guc, guc->usage.activity_header + HEADER_TICK_RATE,
		  guc->gt->gpu->chip->timestamp_hz);
	for (unsigned int i = 0; i < (INTEL_ENGINE_COMPUTE + 1) * GUC_INSTANCES; i++)
		write_activity(guc, i, 0, 0);
	announce_change(guc);
	return 0;
}
