#include "intel/display.h"
#include "intel/model.h"

#define POWER_WELL_CONTROLS 0x45400
#define POWER_WELL_REGISTERS 24
#define POWER_WELL_REQUESTS 0xaaaaaaaa /* Each well's state is the bit below its request. */
#define FUSE_STATUS 0x42000
#define ALL_FUSES_DISTRIBUTED 0x8fc00000

static void write_power_wells(void *gpu, uint32_t offset, uint32_t value)
{
	uint32_t requests = value & POWER_WELL_REQUESTS;

	*intel_reg(gpu, offset) = requests | requests >> 1;
}

void intel_display_init(struct intel_gpu *gpu)
{
	if (gpu->traits->verx10 >= 75)
		intel_mmio_hook(gpu, POWER_WELL_CONTROLS, POWER_WELL_REGISTERS, NULL,
				write_power_wells, gpu);
	if (gpu->traits->verx10 >= 90)
		intel_mmio_hook_constant(gpu, FUSE_STATUS, ALL_FUSES_DISTRIBUTED);
}
