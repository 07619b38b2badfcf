/*
 * The border between a GPU model and the machine around it. A model sees PCI accesses, guest
 * memory and a clock, and nothing else. Everything runs on one thread.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EMU_PCI_BARS 6
#define EMU_PCI_CONFIG_SIZE 256
#define EMU_NEVER UINT64_MAX

/* What the machine offers to a model. A unit test supplies its own. */
struct emu_host {
	/* Guest RAM at a physical address, or NULL unless all of the range is RAM. */
	void *(*ram)(struct emu_host *host, uint64_t address, size_t size);
	/* Does nothing while the guest has MSI switched off. */
	void (*send_msi)(struct emu_host *host);
	/* Names something that silicon would hang on or get wrong. One line, no newline. */
	void (*complain)(struct emu_host *host, const char *message);
	/* Names something legal that the model does not cover. */
	void (*note)(struct emu_host *host, const char *message);
	uint32_t seed;
	/* The injected faults, NULL-terminated. */
	const char *const *faults;
};

/* A PCI function. The machine handles the header, BAR sizing and the MSI capability. */
struct emu_pci_function {
	uint16_t vendor;
	uint16_t device;
	uint8_t revision;
	uint32_t class_code; /* Class, subclass and interface, as in 0x030000. */
	uint32_t bar_size[EMU_PCI_BARS]; /* 32-bit memory BARs; 0 where there is none. */
	/* Reset values of the device's own registers, from 0x40; the capability takes 0x90-0x9f. */
	uint8_t config[EMU_PCI_CONFIG_SIZE];
};

/*
 * A part of a BAR that is plain memory, which the machine may let the guest reach without calling
 * the model. To do so it points *@data at a copy, from after create() until before destroy().
 */
struct emu_window {
	unsigned int bar;
	uint32_t offset; /* A multiple of the size. */
	uint32_t size; /* A power of two, at least 4096; 0 if there is no window. */
	void **data;
};

/* What the guest has to be given so that the driver binds. */
struct emu_board {
	struct emu_pci_function gpu; /* At 00:02.0. */
	struct emu_pci_function bridge; /* At 00:1f.0, unless its vendor is 0. */
	struct emu_window window;
	const char *driver; /* The kernel module's name. */
	const char *driver_options; /* May be NULL. */
	const char *kernel_options; /* May be NULL. */
	GHashTable *firmware; /* The model inserts: allocated path below /lib/firmware -> GBytes. */
};

/* A running model; each family embeds this in its own state. Times are ns since power-on. */
struct emu_device {
	uint64_t (*read)(struct emu_device *device, unsigned int bar, uint64_t offset,
			 unsigned int size);
	void (*write)(struct emu_device *device, unsigned int bar, uint64_t offset,
		      unsigned int size, uint64_t value);
	/*
	 * Runs up to @now, which never decreases and keeps pace with the guest's clock. The machine
	 * calls it before and after each access, and when the returned time (or EMU_NEVER) comes.
	 */
	uint64_t (*advance)(struct emu_device *device, uint64_t now);
	void (*destroy)(struct emu_device *device);
};

struct emu_gpu {
	const char *name;
	const char *description;
	/* Fills in @board, which starts zeroed but for an empty firmware table. */
	struct emu_device *(*create)(const struct emu_gpu *gpu, struct emu_host *host,
				     struct emu_board *board);
	const void *traits; /* The family's own row for this GPU. */
};

struct emu_fault {
	const char *name;
	const char *gpus; /* Comma-separated names. */
	const char *description;
};

struct emu_family {
	const struct emu_gpu *gpus;
	size_t gpu_count;
	const struct emu_fault *faults;
	size_t fault_count;
};

extern const struct emu_family emu_intel_family;
extern const struct emu_family emu_amd_family;
