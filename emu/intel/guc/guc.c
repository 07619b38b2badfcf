/* Starting and resetting a GuC, and its ties to the rest of the GPU. */
#include "intel/guc/guc.h"
#include "intel/streamer/reset.h"

/* Relative to the GT. */
#define GDRST 0x941c
#define GDRST_FULL BIT(0)
#define GDRST_GUC BIT(3)
#define GUC_STATUS 0xc000
#define GUC_STATUS_IN_RESET 1
#define GUC_STATUS_READY 0x8000f0ec
#define WOPCM_SIZE 0xc050
#define GUC_FIRST_PARAMETER 0xc184
#define DMA_CONTROL 0xc314
#define DMA_START_FIRMWARE (BIT(4) | BIT(0))
#define WOPCM_OFFSET 0xc340
#define WOPCM_LOCKED BIT(0)

#define ADS_PAGE(parameter) intel_field(parameter, 20, 1)

/* With either workaround, a request ends by waiting for the GuC to clear a flag. */
#define WORKAROUNDS_HOLD_SWITCH (BIT(16) | BIT(17))
#define HOLD_SWITCH_FLAG 0x540

void guc_complain(struct intel_guc *guc, const char *format, ...)
{
	g_autofree char *message = NULL;
	va_list arguments;

	va_start(arguments, format);
	message = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	intel_complain(guc->gt->gpu, "%s: %s", intel_gt_is_media(guc->gt) ? "media GuC" : "GuC",
		       message);
}

void guc_read(struct intel_guc *guc, uint32_t address, void *data, size_t size)
{
	if (intel_gtt_read(&guc->gt->engines[0], INTEL_GUC_GGTT, address, data, size))
		guc_complain(guc, "read from %#x, which is not mapped in the GGTT", address);
}

void guc_write(struct intel_guc *guc, uint32_t address, const void *data, size_t size)
{
	if (intel_gtt_write(&guc->gt->engines[0], INTEL_GUC_GGTT, address, data, size))
		guc_complain(guc, "write to %#x, which is not mapped in the GGTT", address);
}

uint32_t guc_load(struct intel_guc *guc, uint32_t address)
{
	uint32_t value;

	guc_read(guc, address, &value, sizeof(value));
	return value;
}

void guc_store(struct intel_guc *guc, uint32_t address, uint32_t value)
{
	guc_write(guc, address, &value, sizeof(value));
}

uint32_t guc_ads(struct intel_guc *guc, uint32_t offset)
{
	return guc_load(guc,
			ADS_PAGE(guc->parameters[GUC_PARAMETER_ADS]) * INTEL_PAGE_SIZE + offset);
}

static uint32_t read_status(void *unit, G_GNUC_UNUSED uint32_t offset)
{
	const struct intel_guc *guc = unit;

	return guc->booted ? GUC_STATUS_READY : GUC_STATUS_IN_RESET;
}

/* The first write after power-on places the GuC in its protected memory for good. */
static void write_wopcm(void *gpu, uint32_t offset, uint32_t value)
{
	if (!(*intel_reg(gpu, offset) & WOPCM_LOCKED))
		*intel_reg(gpu, offset) = value | WOPCM_LOCKED;
}

static void write_dma_control(void *unit, G_GNUC_UNUSED uint32_t offset, uint32_t value)
{
	struct intel_guc *guc = unit;

	if ((value & value >> 16 & DMA_START_FIRMWARE) != DMA_START_FIRMWARE)
		return;
	memcpy(guc->parameters,
	       intel_reg(guc->gt->gpu, guc->gt->traits->offset + GUC_FIRST_PARAMETER),
	       sizeof(guc->parameters));
	guc->booted = true;
}

static void forget_everything(struct intel_guc *guc)
{
	guc->booted = guc->ctb_enabled = false;
	guc->slpc = (struct guc_slpc){ 0 };
	guc->usage = (struct guc_usage){ 0 };
	for (unsigned int i = 0; i < guc->gt->engine_count; i++) {
		g_queue_clear(&guc->queues[i].waiting);
		guc->queues[i] = (struct guc_queue){ .guc = guc, .engine = &guc->gt->engines[i] };
	}
	g_hash_table_remove_all(guc->contexts);
}

static void write_reset(void *unit, G_GNUC_UNUSED uint32_t offset, uint32_t value)
{
	struct intel_guc *guc = unit;

	intel_reset_domains(guc->gt, value);
	if (value & (GDRST_FULL | GDRST_GUC))
		forget_everything(guc);
}

static void guc_init(struct intel_gt *gt)
{
	struct intel_guc *guc = g_new0(struct intel_guc, 1);
	uint32_t base = gt->traits->offset;

	gt->submission = guc;
	guc->gt = gt;
	guc->contexts = g_hash_table_new_full(g_int_hash, g_int_equal, NULL, g_free);
	forget_everything(guc);

	intel_mmio_hook(gt->gpu, base + GDRST, 1, NULL, write_reset, guc);
	intel_mmio_hook(gt->gpu, base + GUC_STATUS, 1, read_status, NULL, guc);
	intel_mmio_hook(gt->gpu, base + DMA_CONTROL, 1, NULL, write_dma_control, guc);
	intel_mmio_hook(gt->gpu, base + WOPCM_SIZE, 1, NULL, write_wopcm, gt->gpu);
	intel_mmio_hook(gt->gpu, base + WOPCM_OFFSET, 1, NULL, write_wopcm, gt->gpu);
	guc_transport_init(guc);
	guc_usage_init(guc);
}

static void guc_finish(struct intel_gt *gt)
{
	struct intel_guc *guc = gt->submission;

	forget_everything(guc);
	g_hash_table_unref(guc->contexts);
}

static uint64_t guc_advance(struct intel_gt *gt)
{
	struct intel_guc *guc = gt->submission;
	uint64_t deadline = EMU_NEVER;
	uint64_t next;

	for (unsigned int i = 0; i < gt->engine_count; i++) {
		next = guc_schedule(&guc->queues[i]);
		deadline = MIN(deadline, next);
	}
	next = guc_slpc_update(guc);
	return MIN(deadline, next);
}

static void guc_drained(struct intel_engine *engine)
{
	guc_switch(guc_queue_of(engine), true);
}

static void guc_preempt(struct intel_engine *engine)
{
	guc_switch(guc_queue_of(engine), false);
}

static void guc_engine_was_reset(struct intel_engine *engine)
{
	guc_queue_of(engine)->running = NULL;
	guc_clear_engine_registers(engine);
}

static uint32_t guc_intercept(struct intel_engine *engine, uint32_t events)
{
	struct intel_guc *guc = engine->gt->submission;

	if (events & INTEL_IRQ_SEMAPHORE_WAIT &&
	    guc->parameters[GUC_PARAMETER_WORKAROUNDS] & WORKAROUNDS_HOLD_SWITCH)
		guc_store(guc, engine->context_address + HOLD_SWITCH_FLAG, 0);
	return events & INTEL_IRQ_USER;
}

const struct intel_submission intel_guc_submission = {
	.init = guc_init,
	.finish = guc_finish,
	.advance = guc_advance,
	.intercept = guc_intercept,
	.drained = guc_drained,
	.preempt = guc_preempt,
	.reset = guc_engine_was_reset,
};
