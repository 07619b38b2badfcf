/* The codes are those that Intel's metric sets program. Any other selects an idle signal. */
#include "intel/selects.h"
#include "intel/model.h"

#define SELECT_SIZE 8
#define SELECT_EVENT(value) intel_field(value, 15, 0)
#define SELECT_ONE_CORE BIT(16)
#define SELECT_CORE(value) intel_field(value, 23, 20)

#define MEDIA_COUNTERS 8
#define GROUP_COUNTERS 32
/* The second group's registers come three times, once for each part of the GPU that it serves. */
#define SECOND_GROUP_OFFSET 0x200

#define EVENT_VIDEO_BUSY 0x0200
#define EVENT_CORE_CLOCKS 0x3e00
#define EVENT_GPU_BUSY 0x5a00
#define EVENT_SAMPLES_RASTERIZED 0x6805
#define EVENT_SLICE_HALF_CLOCKS 0x7e00

static struct intel_counter_source core_clocks(const struct intel_gpu *gpu, uint32_t select)
{
	uint32_t present = gpu->traits->cores.present;
	struct intel_counter_source source = { INTEL_EVENT_CLOCK };

	if (!(select & SELECT_ONE_CORE))
		source.copies =
			__builtin_popcount(present) - 1 + gpu->faults[FAULT_ABSENT_CORE_COUNTED];
	else if (!(present & BIT(SELECT_CORE(select))))
		source.shift = 3; /* On healthy silicon an absent core's counter need not stand. */
	return source;
}

static struct intel_counter_source selected_source(const struct intel_gpu *gpu, uint32_t select)
{
	uint32_t event = SELECT_EVENT(select);

	if (event == (gpu->primary ? EVENT_VIDEO_BUSY : EVENT_GPU_BUSY))
		return (struct intel_counter_source){ INTEL_EVENT_RENDER_BUSY };
	if (!gpu->primary && event == EVENT_CORE_CLOCKS)
		return core_clocks(gpu, select);
	if (!gpu->primary && event == EVENT_SAMPLES_RASTERIZED)
		return (struct intel_counter_source){ INTEL_EVENT_PIXELS_RASTERIZED };
	if (!gpu->primary && event == EVENT_SLICE_HALF_CLOCKS)
		return (struct intel_counter_source){ INTEL_EVENT_CLOCK, 1,
						      gpu->traits->cores.slices - 1 };
	return (struct intel_counter_source){ INTEL_EVENT_NONE };
}

static void write_select(void *unit, uint32_t offset, uint32_t value)
{
	struct intel_gpu *gpu = unit;
	uint32_t place = offset - gpu->traits->counters.selects;

	*intel_reg(gpu, offset) = value;
	if (place % SELECT_SIZE || gpu->faults[FAULT_SELECT_WRITE_IGNORED])
		return;
	intel_counters_connect(gpu, place % SECOND_GROUP_OFFSET / SELECT_SIZE,
			       selected_source(gpu, value));
	gpu->counters.generation++;
}

void intel_selects_init(struct intel_gpu *gpu)
{
	uint32_t first = gpu->traits->counters.selects;
	unsigned int count = gpu->primary ? MEDIA_COUNTERS : GROUP_COUNTERS;

	if (!first)
		return;
	intel_mmio_hook(gpu, first, count * SELECT_SIZE / 4, NULL, write_select, gpu);
	if (!gpu->primary)
		intel_mmio_hook(gpu, first + SECOND_GROUP_OFFSET + count * SELECT_SIZE,
				count * SELECT_SIZE / 4, NULL, write_select, gpu);
}
