/*
 * An Intel GPU's registers, through BAR 0. Two accesses at once can hang a gen7 machine, so each
 * one first waits for the GPU to be idle. The caller makes sure that there is no other client,
 * and never polls.
 */
#pragma once

#include "device/gpu.h"

struct gct_mmio;

/**
 * gct_mmio_open() - Hold forcewake and map the registers.
 *
 * Return: NULL, with GCT_MACHINE_UNFIT.
 */
struct gct_mmio *gct_mmio_open(const struct gct_gpu *gpu, GError **error);
void gct_mmio_close(struct gct_mmio *mmio);
GCT_DEFINE_AUTO(gct_mmio, gct_mmio_close)

GCT_MUST_CHECK int gct_mmio_read(struct gct_mmio *mmio, uint32_t offset, uint32_t *value);

/** gct_mmio_read_busy() - Read without that wait, to see a running context's registers; gen8 on. */
GCT_MUST_CHECK int gct_mmio_read_busy(struct gct_mmio *mmio, uint32_t offset, uint32_t *value);

GCT_MUST_CHECK int gct_mmio_write(struct gct_mmio *mmio, uint32_t offset, uint32_t value);
