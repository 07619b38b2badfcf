#include "common/mmio.h"

#include "intel/device/registers.h"

static bool hold(struct gct_test *t, GError **error)
{
	struct gct_mmio *mmio = gct_mmio_open(&t->dev->gpu, error);

	if (mmio)
		gct_defer(t, (GDestroyNotify)gct_mmio_close, mmio);
	gct_keep(t, &need_mmio, mmio);
	return mmio;
}

GCT_DEFINE_NEED(need_mmio, "a kernel that lets root read the GPU's registers", &gct_need_root)
{
	g_autoptr(GError) error = NULL;

	gct_require(t, hold(t, &error), "%s", error->message);
}

bool mmio_open(struct gct_test *t)
{
	return hold(t, NULL);
}

void mmio_close(struct gct_test *t)
{
	gct_release(t, gct_kept(t, &need_mmio));
	gct_keep(t, &need_mmio, NULL);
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
