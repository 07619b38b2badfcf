/* A PCI device by its slot: its folder in sysfs, and its MMIO. */
#pragma once

#include "machine/discover.h"

/** gct_pci_path() - A file in the sysfs folder of the device at @slot. Free it. */
char *gct_pci_path(const char *slot, const char *file);

/** gct_pci_link() - The last component of where a link in that folder leads, or NULL. Free it. */
char *gct_pci_link(const char *slot, const char *link);

/** gct_gpu_at() - Describe the GPU at @slot as it is now. Return: false if there is none. */
bool gct_gpu_at(const char *slot, struct gct_gpu *gpu);

/** gct_gpu_refresh() - Describe @gpu anew, which is slow, if its driver or card has changed. */
void gct_gpu_refresh(struct gct_gpu *gpu);

/** gct_pci_is_silent() - Whether the device has fallen off the bus, so that reads give all ones. */
bool gct_pci_is_silent(const char *slot);

struct gct_pci_mapping {
	void *memory;
	size_t size;
	struct pci_device *device;
};

/** gct_pci_map() - Map the first @size bytes of a BAR, for reading and writing. */
GCT_MUST_CHECK int gct_pci_map(const char *slot, unsigned int bar, size_t size,
			       struct gct_pci_mapping *mapping);
void gct_pci_unmap(struct gct_pci_mapping *mapping);
