#include "intel/gt/gt.h"

#define NS_PER_SECOND 1000000000ULL
#define NS_PER_RATIO_CLOCK 60 /* One clock at 50/3 MHz. */
#define RATIO_OF_100_MHZ 6
#define POWER_LIMIT_SHORTFALL (2 * RATIO_OF_100_MHZ)
#define NS_PER_HELD_BACK_CLOCK 63

#define RC_CONTROL 0xa090
#define RC_CONTROL_RC6_ENABLE BIT(18)
#define RC6_RESIDENCY 0x138108
#define MEDIA_RC6_RESIDENCY 0x138048
#define RC6_RESIDENCY_UNIT_NS 1280
#define GT_CORE_STATUS 0x138060
#define GT_CORE_STATUS_RC6 3
#define PCODE_MAILBOX 0x138124
#define PCODE_DATA 0x138128
#define PCODE_COMMAND(request) intel_field(request, 7, 0)
#define PCODE_MEMORY_IS_READY 0x7e

#define FIRST_WRAP_MIN_MS 5000
#define FIRST_WRAP_MAX_MS 9000

/* The timestamps of the two GTs then lie about a minute apart. */
#define MEDIA_HEAD_START_TICKS (1ULL << 30)

static unsigned int ns_per_ratio_clock(const struct intel_gt *gt)
{
	return intel_doubt(gt->gpu, DOUBT_CLOCK_HELD_BACK) ? NS_PER_HELD_BACK_CLOCK :
							     NS_PER_RATIO_CLOCK;
}

uint64_t intel_clocks(const struct intel_gt *gt)
{
	const struct intel_power *power = &gt->power;

	if (power->in_rc6)
		return power->clocks;
	return power->clocks + (gt->now - power->since) * power->ratio / ns_per_ratio_clock(gt);
}

uint64_t intel_clocks_to_ns(const struct intel_gt *gt, uint64_t clocks)
{
	return intel_scale(clocks, ns_per_ratio_clock(gt), gt->power.ratio) + 1;
}

static uint64_t rc6_ns(const struct intel_gt *gt)
{
	return gt->power.rc6_ns + (gt->power.in_rc6 ? gt->now - gt->power.since : 0);
}

static void settle(struct intel_gt *gt)
{
	gt->power.clocks = intel_clocks(gt);
	gt->power.rc6_ns = rc6_ns(gt);
	gt->power.since = gt->now;
}

static uint64_t ticks_since_power_on(const struct intel_gt *gt, unsigned int shift)
{
	uint64_t hz = (uint64_t)gt->gpu->chip->timestamp_hz << shift;

	return gt->now / NS_PER_SECOND * hz + gt->now % NS_PER_SECOND * hz / NS_PER_SECOND;
}

/*
 * The timestamp's start is chosen when it is first looked at, so that its low half wraps a few
 * seconds later however long the guest took to boot.
 */
static uint64_t timestamp_offset(struct intel_gt *gt)
{
	if (!gt->gpu->timestamp_seen) {
		uint64_t ms =
			g_rand_int_range(gt->gpu->random, FIRST_WRAP_MIN_MS, FIRST_WRAP_MAX_MS);

		gt->gpu->timestamp_offset = (1ULL << 32) - ms * gt->gpu->chip->timestamp_hz / 1000 -
					    ticks_since_power_on(gt, 0);
		gt->gpu->timestamp_seen = true;
	}
	if (intel_gt_is_media(gt) && intel_doubt(gt->gpu, DOUBT_GT_TIMESTAMPS_APART))
		return gt->gpu->timestamp_offset + MEDIA_HEAD_START_TICKS;
	return gt->gpu->timestamp_offset;
}

uint64_t intel_timestamp(struct intel_gt *gt, unsigned int shift)
{
	return ticks_since_power_on(gt, shift) + (timestamp_offset(gt) << shift);
}

uint64_t intel_timestamp_time(struct intel_gt *gt, uint64_t ticks, unsigned int shift)
{
	uint64_t hz = (uint64_t)gt->gpu->chip->timestamp_hz << shift;
	uint64_t elapsed = ticks - (timestamp_offset(gt) << shift);

	if (elapsed / hz >= EMU_NEVER / NS_PER_SECOND)
		return EMU_NEVER;
	return elapsed / hz * NS_PER_SECOND + (elapsed % hz * NS_PER_SECOND + hz - 1) / hz;
}

uint64_t intel_timestamp_register(struct intel_gt *gt)
{
	/* Ironlake counts microseconds in the upper half. */
	if (gt->gpu->chip->verx10 < 60)
		return gt->now / 1000 << 32;
	return intel_timestamp(gt, 0);
}

static bool may_enter_rc6(struct intel_gt *gt)
{
	const struct intel_forcewake *domain = gt->traits->power.forcewake;

	if (!domain ||
	    !(*intel_reg(gt->gpu, gt->traits->offset + RC_CONTROL) & RC_CONTROL_RC6_ENABLE))
		return false;
	for (; domain->request; domain++)
		if (*intel_reg(gt->gpu, domain->request))
			return false;
	for (unsigned int i = 0; i < gt->engine_count; i++)
		if (gt->engines[i].running)
			return false;
	return true;
}

void intel_power_update(struct intel_gt *gt)
{
	bool in_rc6 = may_enter_rc6(gt);

	if (in_rc6 != gt->power.in_rc6) {
		settle(gt);
		gt->power.in_rc6 = in_rc6;
	}
}

static void set_ratio(struct intel_gt *gt, unsigned int ratio)
{
	const unsigned int shortfall =
		intel_doubt(gt->gpu, DOUBT_POWER_LIMITED) ? POWER_LIMIT_SHORTFALL : 0;

	ratio = CLAMP(ratio, gt->traits->power.min_ratio, gt->traits->power.max_ratio - shortfall);
	if (ratio == gt->power.ratio)
		return;
	settle(gt);
	gt->power.ratio = ratio;
	if (gt->power.ratio_changed)
		gt->power.ratio_changed(gt);
}

static void write_forcewake(void *unit, uint32_t offset, uint32_t value)
{
	struct intel_gt *gt = unit;
	const struct intel_forcewake *domain = gt->traits->power.forcewake;

	while (domain->request != offset)
		domain++;
	if (domain->unmasked)
		*intel_reg(gt->gpu, offset) = value & 1;
	else
		intel_write_masked(intel_reg(gt->gpu, offset), value);
	*intel_reg(gt->gpu, domain->ack) = *intel_reg(gt->gpu, offset);
	intel_power_update(gt);
}

static void write_rc_control(void *unit, uint32_t offset, uint32_t value)
{
	struct intel_gt *gt = unit;

	*intel_reg(gt->gpu, offset) = value;
	intel_power_update(gt);
}

static uint32_t read_residency(void *unit, G_GNUC_UNUSED uint32_t offset)
{
	struct intel_gt *gt = unit;
	uint64_t ns = gt->gpu->faults[FAULT_RC6_COUNTS_AWAKE] ? gt->now : rc6_ns(gt);

	return (gt->gpu->faults[FAULT_RC6_COUNTS_DOUBLE] ? 2 * ns : ns) / RC6_RESIDENCY_UNIT_NS;
}

static uint32_t read_core_status(void *unit, G_GNUC_UNUSED uint32_t offset)
{
	const struct intel_gt *gt = unit;

	return gt->power.in_rc6 ? GT_CORE_STATUS_RC6 : 0;
}

static void write_frequency(void *unit, uint32_t offset, uint32_t value)
{
	struct intel_gt *gt = unit;
	const struct intel_power_traits *traits = &gt->traits->power;

	*intel_reg(gt->gpu, offset) = value;
	set_ratio(gt, (value >> traits->request_shift) * traits->ratio_step);
}

static uint32_t read_frequency(void *unit, uint32_t offset)
{
	const struct intel_gt *gt = unit;
	const struct intel_power_traits *traits = &gt->traits->power;
	unsigned int shift =
		offset == traits->status_register ? traits->status_shift : traits->request_shift;
	unsigned int ratio = gt->power.ratio;

	if (gt->gpu->faults[FAULT_FREQUENCY_OVERSTATED])
		ratio += RATIO_OF_100_MHZ;
	return gt->power.in_rc6 ? traits->status_in_rc6 : ratio / traits->ratio_step << shift;
}

/* Every request succeeds at once, and every answer but one is zero. */
static void write_pcode(void *unit, G_GNUC_UNUSED uint32_t offset, uint32_t value)
{
	struct intel_gt *gt = unit;

	*intel_reg(gt->gpu, PCODE_DATA) = PCODE_COMMAND(value) == PCODE_MEMORY_IS_READY;
}

void intel_power_init(struct intel_gt *gt)
{
	const struct intel_power_traits *traits = &gt->traits->power;

	gt->power.ratio = traits->min_ratio;
	if (!traits->forcewake)
		return;

	for (const struct intel_forcewake *domain = traits->forcewake; domain->request; domain++)
		intel_mmio_hook(gt->gpu, domain->request, 1, NULL, write_forcewake, gt);
	intel_mmio_hook(gt->gpu, gt->traits->offset + RC_CONTROL, 1, NULL, write_rc_control, gt);
	intel_mmio_hook(gt->gpu, intel_gt_is_media(gt) ? MEDIA_RC6_RESIDENCY : RC6_RESIDENCY, 1,
			read_residency, NULL, gt);
	if (!intel_gt_is_media(gt))
		intel_mmio_hook(gt->gpu, GT_CORE_STATUS, 1, read_core_status, NULL, gt);
	intel_mmio_hook(gt->gpu, PCODE_MAILBOX, 1, NULL, write_pcode, gt);
	intel_mmio_hook(gt->gpu, traits->request_register, 1, NULL, write_frequency, gt);
	intel_mmio_hook(gt->gpu, traits->status_register, 1, read_frequency, NULL, gt);
	if (traits->caps_register)
		intel_mmio_hook_constant(gt->gpu, traits->caps_register,
					 traits->min_ratio << 16 | traits->max_ratio);
	if (traits->older_status_register)
		intel_mmio_hook(gt->gpu, traits->older_status_register, 1, read_frequency, NULL,
				gt);
}
