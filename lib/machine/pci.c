/* The GPUs on the PCI bus, as they are. */
#include "machine/pci.h"

#include <errno.h>
#include <fcntl.h>
#include <pciaccess.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#define CONFIG_CLASS_AND_REVISION 8
#define PCI_CLASS_DISPLAY 0x030000
#define PCI_BASE_CLASS_MASK 0xff0000
#define MAX_DRM_DEVICES 256
#define SLOT_FORMAT "%04x:%02x:%02x.%u"

static bool pci_ready(void)
{
	static bool ready;

	if (!ready)
		ready = !pci_system_init();
	return ready;
}

char *gct_pci_path(const char *slot, const char *file)
{
	return g_build_filename("/sys/bus/pci/devices", slot, file, NULL);
}

char *gct_pci_link(const char *slot, const char *link)
{
	g_autofree char *path = gct_pci_path(slot, link);
	g_autofree char *target = g_file_read_link(path, NULL);

	return target ? g_path_get_basename(target) : NULL;
}

static void set_nodes(struct gct_gpu *gpu, const drmDevice *drm)
{
	if (drm->available_nodes & 1 << DRM_NODE_RENDER)
		g_strlcpy(gpu->render_node, drm->nodes[DRM_NODE_RENDER], sizeof(gpu->render_node));
	if (!(drm->available_nodes & 1 << DRM_NODE_PRIMARY))
		return;

	g_autofree char *card = g_path_get_basename(drm->nodes[DRM_NODE_PRIMARY]);

	g_strlcpy(gpu->card_node, drm->nodes[DRM_NODE_PRIMARY], sizeof(gpu->card_node));
	g_snprintf(gpu->sysfs, sizeof(gpu->sysfs), "/sys/class/drm/%s", card);
	g_snprintf(gpu->debugfs, sizeof(gpu->debugfs), "/sys/kernel/debug/dri/%s",
		   card + strlen(DRM_PRIMARY_MINOR_NAME));
}

static bool is_same_device(const drmDevice *drm, const struct pci_device *pci)
{
	const drmPciBusInfo *bus = drm->businfo.pci;

	return drm->bustype == DRM_BUS_PCI && bus->domain == pci->domain && bus->bus == pci->bus &&
	       bus->dev == pci->dev && bus->func == pci->func;
}

static struct gct_gpu describe(const struct pci_device *pci, drmDevice *const *drm, int drm_count)
{
	struct gct_gpu gpu = { pci->vendor_id, pci->device_id, pci->revision };

	g_snprintf(gpu.slot, sizeof(gpu.slot), SLOT_FORMAT, pci->domain, pci->bus, pci->dev,
		   pci->func);

	g_autofree char *driver = gct_pci_link(gpu.slot, "driver");

	if (driver)
		g_strlcpy(gpu.driver, driver, sizeof(gpu.driver));
	for (int i = 0; i < drm_count; i++)
		if (is_same_device(drm[i], pci))
			set_nodes(&gpu, drm[i]);
	return gpu;
}

static int by_slot(const void *a, const void *b)
{
	return strcmp(((const struct gct_gpu *)a)->slot, ((const struct gct_gpu *)b)->slot);
}

GArray *gct_gpu_list(void)
{
	static const struct pci_id_match displays = {
		PCI_MATCH_ANY, PCI_MATCH_ANY,	  PCI_MATCH_ANY,
		PCI_MATCH_ANY, PCI_CLASS_DISPLAY, PCI_BASE_CLASS_MASK,
	};
	GArray *gpus = g_array_new(false, false, sizeof(struct gct_gpu));

	if (!pci_ready())
		return gpus;

	drmDevice *drm[MAX_DRM_DEVICES];
	int drm_count = drmGetDevices2(0, drm, MAX_DRM_DEVICES);
	struct pci_device_iterator *iterator = pci_id_match_iterator_create(&displays);

	for (const struct pci_device *pci; (pci = pci_device_next(iterator));) {
		struct gct_gpu gpu = describe(pci, drm, drm_count);

		g_array_append_val(gpus, gpu);
	}
	pci_iterator_destroy(iterator);
	drmFreeDevices(drm, drm_count);
	g_array_sort(gpus, by_slot);
	return gpus;
}

bool gct_gpu_at(const char *slot, struct gct_gpu *gpu)
{
	g_autoptr(GArray) gpus = gct_gpu_list();

	for (unsigned int i = 0; i < gpus->len; i++) {
		if (g_str_equal(g_array_index(gpus, struct gct_gpu, i).slot, slot)) {
			*gpu = g_array_index(gpus, struct gct_gpu, i);
			return true;
		}
	}
	return false;
}

void gct_gpu_refresh(struct gct_gpu *gpu)
{
	g_autofree char *driver = gct_pci_link(gpu->slot, "driver");
	g_autofree char *card = g_path_get_basename(gpu->card_node);
	g_autofree char *cards = gct_pci_path(gpu->slot, "drm");
	g_autofree char *folder = g_build_filename(cards, card, NULL);

	if (g_strcmp0(driver, gpu->driver) != 0 || access(folder, F_OK))
		gct_gpu_at(gpu->slot, gpu);
}

bool gct_pci_is_silent(const char *slot)
{
	g_autofree char *path = gct_pci_path(slot, "config");
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	uint32_t word = 0;

	if (fd < 0)
		return false;

	/* Not the vendor id, which is all ones in a healthy virtual function too. */
	ssize_t size = pread(fd, &word, sizeof(word), CONFIG_CLASS_AND_REVISION);

	close(fd);
	return size == sizeof(word) && word == UINT32_MAX;
}

static struct pci_device *find_device(const char *slot)
{
	unsigned int domain, bus, device, function;

	if (!pci_ready() || sscanf(slot, "%x:%x:%x.%x", &domain, &bus, &device, &function) != 4)
		return NULL;
	return pci_device_find_by_slot(domain, bus, device, function);
}

int gct_pci_map(const char *slot, unsigned int bar, size_t size, struct gct_pci_mapping *mapping)
{
	struct pci_device *pci = find_device(slot);
	int cause = pci ? pci_device_probe(pci) : ENODEV;

	*mapping = (struct gct_pci_mapping){ .size = size, .device = pci };
	if (!cause)
		cause = pci_device_map_range(pci, pci->regions[bar].base_addr, size,
					     PCI_DEV_MAP_FLAG_WRITABLE, &mapping->memory);
	return -cause;
}

void gct_pci_unmap(struct gct_pci_mapping *mapping)
{
	if (mapping->memory)
		pci_device_unmap_range(mapping->device, mapping->memory, mapping->size);
}
