/* Finding the GPU to test among the chosen ones, and loading its driver. */
#include "machine/discover.h"

#include <unistd.h>

#include "device/undo.h"
#include "machine/choice.h"
#include "machine/journal.h"
#include "machine/module.h"
#include "machine/pci.h"
#include "machine/vendor.h"

#define LIST_THE_GPUS "correct it (`gct info` lists the GPUs and their filters)"

static int load_module(const char *name)
{
	struct gct_undo *undo;
	int result = gct_undo_module(name, false, &undo);

	if (result)
		return result;
	result = gct_module_load(name);
	if (result)
		gct_undo_forget(undo);
	else
		gct_undo_abandon(undo);
	return result;
}

static bool bind_driver(struct gct_gpu *gpu, const char *forced, GError **error)
{
	g_autofree char *path = gct_pci_path(gpu->slot, "modalias");
	g_autofree char *modalias = gct_read_text(path);
	g_auto(GStrv) modules = modalias ? gct_module_candidates(modalias) : NULL;
	const char *refused = NULL;
	int cause = 0;

	for (char **module = modules; module && *module && !gpu->driver[0]; module++) {
		if (!gct_vendor_by_driver(*module) || (forced && !g_str_equal(forced, *module)))
			continue;

		int result = load_module(*module);

		if (result && !refused) {
			refused = *module;
			cause = -result;
		}
		gct_gpu_at(gpu->slot, gpu);
	}
	if (gpu->driver[0] || !refused)
		return true;
	return gct_set_unfit(error, "see the kernel log, and the module's options",
			     "no driver is bound to the GPU at %s, and %s does not load (%s)",
			     gpu->slot, refused, g_strerror(cause));
}

/* As a GPU that is kept for a virtual machine is. */
static bool is_set_aside(const struct gct_gpu *gpu, const char *forced)
{
	return gpu->driver[0] &&
	       (forced ? !g_str_equal(gpu->driver, forced) : !gct_vendor_by_driver(gpu->driver));
}

/* One with no driver is not passed over: its probe may have failed. */
static const struct gct_gpu *first_of(const GArray *gpus, uint16_t vendor, const char *forced)
{
	const struct gct_gpu *set_aside = NULL;

	for (unsigned int i = 0; i < gpus->len; i++) {
		const struct gct_gpu *gpu = &g_array_index(gpus, struct gct_gpu, i);

		if (vendor ? gpu->vendor != vendor : !gct_vendor_by_id(gpu->vendor))
			continue;
		if (!is_set_aside(gpu, forced))
			return gpu;
		set_aside = set_aside ?: gpu;
	}
	return set_aside;
}

static char *forced_driver(void)
{
	g_autofree char *word = gct_env_word("IGT_FORCE_DRIVER");

	return word ? g_ascii_strdown(word, -1) : NULL;
}

bool gct_gpu_is_set_aside(const struct gct_gpu *gpu)
{
	g_autofree char *forced = forced_driver();

	return is_set_aside(gpu, forced);
}

static bool refuse_empty_choice(const struct gct_choice *choice, const GArray *all, GError **error)
{
	g_autofree char *names = gct_vendor_names();
	const struct gct_gpu *gpu = first_of(all, 0, NULL);
	g_autoptr(GError) fault = NULL;

	if (!choice->filters)
		return gct_set_unfit(error, "check that lspci shows it, or use gct-vm",
				     "no %s GPU is in this machine", names);
	/* Such a GPU has no node and no driver by which a filter could name it. */
	if (gpu && !gct_gpu_check_usable(gpu, &fault))
		return gct_set_unfit(error, gct_unfit_remedy(fault),
				     "no %s GPU matches '%s' from %s, and %s", names,
				     choice->filters, choice->source, gct_unfit_cause(fault));
	return gct_set_unfit(error, LIST_THE_GPUS, "no %s GPU matches '%s' from %s", names,
			     choice->filters, choice->source);
}

static bool lacks(uint16_t vendor, const char *how, GError **error)
{
	g_set_error(error, GCT_MACHINE_ERROR, GCT_MACHINE_LACKS,
		    "no %s GPU %s; this is for a machine that has one",
		    gct_vendor_by_id(vendor)->name, how);
	return false;
}

bool gct_gpu_pick(uint16_t vendor, const char *filters, struct gct_gpu *gpu, GError **error)
{
	g_autofree char *forced = forced_driver();
	g_autoptr(GArray) all = gct_gpu_list();
	g_autoptr(GArray) chosen = g_array_copy(all);
	GCT_AUTO(gct_choice) *choice = gct_choice_apply(chosen, filters, NULL, error);

	if (!choice)
		return false;
	if (!first_of(chosen, 0, forced))
		return refuse_empty_choice(choice, all, error);

	const struct gct_gpu *first = first_of(chosen, vendor, forced);

	if (first) {
		*gpu = *first;

		const struct gct_vendor *wanted = forced ? gct_vendor_by_driver(forced) : NULL;

		if (vendor && wanted && wanted->pci_id != vendor &&
		    first_of(chosen, wanted->pci_id, forced))
			return lacks(vendor, "has the driver that IGT_FORCE_DRIVER names", error);
		return true;
	}
	if (!first_of(all, vendor, forced))
		return lacks(vendor, "is in this machine", error);
	/* It may have been meant for that GPU. */
	if (choice->malformed)
		return gct_choice_refuse(choice, error);
	return lacks(vendor, "is chosen", error);
}

bool gct_gpu_first(const char *filters, struct gct_gpu *gpu)
{
	return gct_gpu_pick(0, filters, gpu, NULL);
}

bool gct_gpu_prepare(struct gct_gpu *gpu, GError **error)
{
	g_autofree char *forced = forced_driver();

	if (!geteuid())
		gct_journal_pin_drivers();
	/* Another process may have unloaded the driver before it was pinned. */
	gct_gpu_refresh(gpu);
	if (!geteuid() && !gpu->driver[0] && !bind_driver(gpu, forced, error))
		return false;
	if (forced && !g_str_equal(gpu->driver, forced) && gpu->driver[0])
		return gct_set_unfit(error, "bind it to that driver, or unset the variable",
				     "the GPU at %s is bound to %s, and IGT_FORCE_DRIVER is '%s'",
				     gpu->slot, gpu->driver, forced);
	return gct_gpu_check_usable(gpu, error);
}

bool gct_gpu_find(uint16_t vendor, const char *filters, struct gct_gpu *gpu, GError **error)
{
	return gct_gpu_pick(vendor, filters, gpu, error) && gct_gpu_prepare(gpu, error);
}
