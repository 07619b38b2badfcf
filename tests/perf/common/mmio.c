#include "common/mmio.h"

#include "intel/device/registers.h"

GCT_DEFINE_NEED(need_mmio, "a kernel that lets root read the GPU's registers", &gct_need_root)
{
	g_autoptr(GError) error = NULL;
	struct gct_mmio *mmio = gct_mmio_open(&t->dev->gpu, &error);

	gct_require(t, mmio, "%s", error->message);
	gct_defer(t, (GDestroyNotify)gct_mmio_close, mmio);
	gct_keep(t, &need_mmio, mmio);
}

uint32_t read_register(struct gct_test *t, uint32_t offset)
{
	uint32_t value;

	gct_must(t, gct_mmio_read(gct_kept(t, &need_mmio), offset, &value), "read register %#x",
		 offset);
	return value;
}

uint32_t read_busy_register(struct gct_test *t, uint32_t offset)
{
	uint32_t value;

	gct_must(t, gct_mmio_read_busy(gct_kept(t, &need_mmio), offset, &value),
		 "read register %#x", offset);
	return value;
}

void write_register(struct gct_test *t, uint32_t offset, uint32_t value)
{
	gct_must(t, gct_mmio_write(gct_kept(t, &need_mmio), offset, value), "write register %#x",
		 offset);
}
