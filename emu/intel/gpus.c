#include "gpu.h"

const struct emu_family emu_intel_family = { 0 };
