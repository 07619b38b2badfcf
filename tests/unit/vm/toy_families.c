/* Takes the place of the real GPUs in toy-vm. */
#include "toy.h"

static const struct emu_fault faults[] = {
	{ "first", "toy", "Does nothing" },
	{ "second", "other,toy", "Does nothing" },
	{ "foreign", "other", "Is for another GPU" },
};

const struct emu_family emu_intel_family = { &toy_gpu, 1, faults, G_N_ELEMENTS(faults) };
const struct emu_family emu_amd_family;
