/* A device just large enough to use everything that the machine offers to a model. */
#pragma once

#include "gpu.h"

#define TOY_VENDOR 0x1234
#define TOY_DEVICE 0x70f0
#define TOY_BAR 2
#define TOY_BAR_SIZE 4096

enum toy_register {
	TOY_SCRATCH = 0x00, /* 64 bits. */
	TOY_TIME = 0x08, /* 64 bits of nanoseconds. */
	TOY_SEED = 0x10,
	TOY_FAULTS = 0x14, /* How many were injected. */
	TOY_STORE = 0x18, /* Writes the scratch register to this physical address. */
	TOY_ALARM = 0x20, /* Interrupts after this many nanoseconds. */
};

extern const struct emu_gpu toy_gpu;
