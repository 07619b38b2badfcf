/* Finding the machine's GPUs, of any vendor, and choosing one. */
#pragma once

#include "device/gpu.h"

/** gct_gpu_list() - Every PCI display device, as struct gct_gpu, in slot order. Caller unrefs. */
GArray *gct_gpu_list(void);

/**
 * gct_gpu_select() - Keep in @gpus what @filters names, in the order of the filters.
 * @filters: IGT's device filters, joined by ';'. NULL or empty keeps all.
 *
 * A malformed filter names nothing. Return: false if every one is malformed.
 */
GCT_MUST_CHECK bool gct_gpu_select(GArray *gpus, const char *filters, GError **error);

/**
 * gct_gpu_choose() - Keep in @gpus what the user has chosen.
 * @filters: From the command line. NULL for IGT_DEVICE, or else Device in IGT's config file.
 * @notes: Gains a line for each filter or line of that file that was ignored, unless NULL.
 *
 * Return: false, with GCT_MACHINE_UNFIT, if the choice cannot be read.
 */
bool gct_gpu_choose(GArray *gpus, const char *filters, GString *notes, GError **error);

/**
 * gct_gpu_find() - The first chosen GPU of @vendor, with its driver bound.
 * @vendor: A PCI vendor id, or 0 for any that gct can test.
 * @filters: As for gct_gpu_choose().
 *
 * Loads the driver where none is bound, and leaves its unloading to gct_undo_replay().
 *
 * Return: false, with GCT_MACHINE_LACKS if only another vendor's GPU is chosen, and otherwise
 * with GCT_MACHINE_UNFIT.
 */
GCT_MUST_CHECK bool gct_gpu_find(uint16_t vendor, const char *filters, struct gct_gpu *gpu,
				 GError **error);

/** gct_gpu_pick() - The GPU that gct_gpu_find() would try, fit or not. It changes nothing. */
GCT_MUST_CHECK bool gct_gpu_pick(uint16_t vendor, const char *filters, struct gct_gpu *gpu,
				 GError **error);

/** gct_gpu_prepare() - The rest of gct_gpu_find(), for a GPU that has been picked. */
GCT_MUST_CHECK bool gct_gpu_prepare(struct gct_gpu *gpu, GError **error);

/** gct_gpu_first() - gct_gpu_pick() for any vendor, without the error. */
bool gct_gpu_first(const char *filters, struct gct_gpu *gpu);

/** gct_gpu_is_set_aside() - Whether its driver is not IGT_FORCE_DRIVER's, or none that gct tests.
 */
bool gct_gpu_is_set_aside(const struct gct_gpu *gpu);

/** gct_gpu_check_usable() - Whether a driver that gct can test has @gpu, with a render node. */
GCT_MUST_CHECK bool gct_gpu_check_usable(const struct gct_gpu *gpu, GError **error);

/** gct_gpu_check_present() - Whether @gpu, which was usable, still answers and has its driver. */
GCT_MUST_CHECK bool gct_gpu_check_present(const struct gct_gpu *gpu, GError **error);

/** gct_gpu_check_alone() - Whether it is certain that no other program has @gpu open. */
GCT_MUST_CHECK bool gct_gpu_check_alone(const struct gct_gpu *gpu, GError **error);

/**
 * gct_gpu_explain() - Set @error for the negative errno @result of a first use of @gpu.
 * @action: Completes "cannot ... /dev/dri/renderD128".
 *
 * It is GCT_MACHINE_UNFIT where the machine is the cause, else a G_FILE_ERROR. Return: false.
 */
bool gct_gpu_explain(const struct gct_gpu *gpu, const char *action, int result, GError **error);

/** gct_gpu_name() - What results call @gpu: its platform's name, or else its PCI ids. Free it. */
char *gct_gpu_name(const struct gct_gpu *gpu);
