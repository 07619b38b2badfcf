#include "intel/device/registers.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "intel/device/drop_caches.h"
#include "machine/pci.h"

/* The rest of the BAR is the global GTT. */
#define REGISTER_SPACE (2u << 20)

struct gct_mmio {
	int forcewake;
	struct gct_gpu gpu;
	bool waits_for_idle; /* Not under xe, whose GPUs do not mind two accesses at once. */
	struct gct_pci_mapping registers;
};

static void *refuse(GError **error, const char *action, int cause, const char *remedy)
{
	if (geteuid())
		remedy = "run as root";
	else if (cause == EPERM)
		remedy = "the kernel is locked down, so boot with Secure Boot off and without "
			 "lockdown=";
	gct_set_unfit(error, remedy, "cannot %s (%s)", action, g_strerror(cause));
	return NULL;
}

struct gct_mmio *gct_mmio_open(const struct gct_gpu *gpu, GError **error)
{
	const bool is_xe = g_str_equal(gpu->driver, "xe");
	g_autofree char *forcewake = g_build_filename(
		gpu->debugfs, is_xe ? "forcewake_all" : "i915_forcewake_user", NULL);
	GCT_AUTO(gct_mmio) *mmio = g_new0(struct gct_mmio, 1);

	mmio->gpu = *gpu;
	mmio->waits_for_idle = !is_xe;
	mmio->forcewake = open(forcewake, O_RDONLY | O_CLOEXEC);
	if (mmio->forcewake < 0)
		return refuse(error, "hold forcewake", errno, "mount debugfs on /sys/kernel/debug");

	int cause = -gct_pci_map(gpu->slot, 0, REGISTER_SPACE, &mmio->registers);

	if (cause)
		return refuse(error, "map the GPU's registers", cause, "boot with iomem=relaxed");
	return g_steal_pointer(&mmio);
}

void gct_mmio_close(struct gct_mmio *mmio)
{
	gct_pci_unmap(&mmio->registers);
	if (mmio->forcewake >= 0)
		close(mmio->forcewake);
	g_free(mmio);
}

static bool is_register(uint32_t offset)
{
	return offset < REGISTER_SPACE && offset % sizeof(uint32_t) == 0;
}

static int prepare_access(const struct gct_mmio *mmio, uint32_t offset)
{
	if (!is_register(offset))
		return -EINVAL;
	if (!mmio->waits_for_idle)
		return 0;
	return gct_i915_drop_caches(&mmio->gpu, GCT_DROP_RETIRE | GCT_DROP_ACTIVE);
}

static volatile uint32_t *register_at(const struct gct_mmio *mmio, uint32_t offset)
{
	return (volatile uint32_t *)mmio->registers.memory + offset / sizeof(uint32_t);
}

int gct_mmio_read_busy(struct gct_mmio *mmio, uint32_t offset, uint32_t *value)
{
	if (!is_register(offset))
		return -EINVAL;
	*value = *register_at(mmio, offset);
	return 0;
}

int gct_mmio_read(struct gct_mmio *mmio, uint32_t offset, uint32_t *value)
{
	return prepare_access(mmio, offset) ?: gct_mmio_read_busy(mmio, offset, value);
}

int gct_mmio_write(struct gct_mmio *mmio, uint32_t offset, uint32_t value)
{
	int error = prepare_access(mmio, offset);

	if (error)
		return error;
	*register_at(mmio, offset) = value;
	/* The write is posted; one read makes it land before the driver's next access. */
	(void)*register_at(mmio, offset);
	return 0;
}
