/* There is no display engine, but older drivers switch its power wells on all the same. */
#pragma once

#include "intel/traits.h"

void intel_display_init(struct intel_gpu *gpu);
