/* Counters whose event a register selects: Xe2's PEC and the media unit's MPEC. */
#pragma once

#include "intel/traits.h"

void intel_selects_init(struct intel_gpu *gpu);
