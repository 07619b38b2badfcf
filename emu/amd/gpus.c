#include "gpu.h"

const struct emu_family emu_amd_family = { 0 };
