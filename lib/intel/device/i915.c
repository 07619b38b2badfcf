/* The i915 back end. It needs Linux 5.7 or later, for mmap offsets. */
#include "intel/device/i915.h"

#include <errno.h>
#include <i915_drm.h>
#include <sys/mman.h>

#include "intel/device/backend.h"
#include "intel/device/parts.h"

#define RENDER_TIMESTAMP 0x2358
#define MAIN_GT 0
#define MEDIA_GT 1
#define REVISION_WITH_MEDIA_UNIT 7

/* Newer than Debian 12's libdrm. */
#ifndef I915_PARAM_OA_TIMESTAMP_FREQUENCY
#define I915_PARAM_OA_TIMESTAMP_FREQUENCY 57
#endif

struct i915_state {
	uint64_t map_kind;
};

int gct_i915_param(const struct gct_device *dev, int param, int *value)
{
	struct drm_i915_getparam request = { .param = param, .value = value };

	*value = 0;
	return gct_ioctl(dev->fd, DRM_IOCTL_I915_GETPARAM, &request);
}

bool gct_i915_schedules_with(const struct gct_device *dev, int capability)
{
	int capabilities;

	return !gct_i915_param(dev, I915_PARAM_HAS_SCHEDULER, &capabilities) &&
	       capabilities & capability;
}

static int run_query(const struct gct_device *dev, struct drm_i915_query_item *item)
{
	struct drm_i915_query query = { .num_items = 1, .items_ptr = (uintptr_t)item };
	int error = gct_ioctl(dev->fd, DRM_IOCTL_I915_QUERY, &query);

	return error ? error : MIN(item->length, 0);
}

int gct_i915_query(const struct gct_device *dev, uint64_t query, uint32_t flags, GBytes **out)
{
	struct drm_i915_query_item item = { .query_id = query, .flags = flags };
	int error = run_query(dev, &item);

	if (error)
		return error;

	g_autofree void *answer = g_malloc0(item.length);

	item.data_ptr = (uintptr_t)answer;
	error = run_query(dev, &item);
	if (error)
		return error;
	*out = g_bytes_new_take(g_steal_pointer(&answer), item.length);
	return 0;
}

static int param_or(const struct gct_device *dev, int param, int fallback)
{
	int value;

	return gct_i915_param(dev, param, &value) || !value ? fallback : value;
}

bool gct_i915_has_perf_revision(const struct gct_device *dev, int least)
{
	return param_or(dev, I915_PARAM_PERF_REVISION, 0) >= least;
}

static bool has_gt_folder(const struct gct_device *dev, unsigned int gt)
{
	g_autofree char *folder = gct_gt_folder(dev, gt);

	return g_file_test(folder, G_FILE_TEST_IS_DIR);
}

/* The card's own files give the highest of all GTs; before Linux 5.19 there are no others. */
static uint64_t frequency_hz(const struct gct_device *dev, unsigned int gt, const char *limit)
{
	const bool own = has_gt_folder(dev, gt);
	g_autofree char *folder = own ? gct_gt_folder(dev, gt) : g_strdup(dev->gpu.sysfs);
	g_autofree char *file = g_strdup_printf("%s_%s_freq_mhz", own ? "rps" : "gt", limit);

	return gct_read_frequency_hz(folder, file);
}

/* The boost frequency is above the rated one where the GPU is overclocked. */
static uint64_t max_frequency_hz(const struct gct_device *dev, unsigned int gt)
{
	const uint64_t rated_hz = frequency_hz(dev, gt, "RP0");
	const uint64_t boost_hz = frequency_hz(dev, gt, "boost");

	return MAX(rated_hz, boost_hz);
}

static int read_engines(struct gct_device *dev)
{
	g_autoptr(GBytes) answer = NULL;
	int error = gct_i915_query(dev, DRM_I915_QUERY_ENGINE_INFO, 0, &answer);

	if (error)
		return error;

	const struct drm_i915_query_engine_info *info = g_bytes_get_data(answer, NULL);
	const unsigned int video_gt = has_gt_folder(dev, MEDIA_GT) ? MEDIA_GT : MAIN_GT;

	for (unsigned int i = 0; i < info->num_engines; i++) {
		const struct i915_engine_class_instance engine = info->engines[i].engine;
		const bool video = engine.engine_class == I915_ENGINE_CLASS_VIDEO ||
				   engine.engine_class == I915_ENGINE_CLASS_VIDEO_ENHANCE;

		gct_device_add_engine(dev, engine.engine_class, engine.engine_instance,
				      video ? video_gt : MAIN_GT);
	}
	return 0;
}

static void add_oa_unit(struct gct_device *dev, enum gct_oa_unit_type type, unsigned int gt)
{
	struct gct_oa_unit unit = {
		.id = dev->oa_unit_count,
		.type = type,
		.gt = gt,
		.timestamp_hz = dev->facts.timestamp_hz,
		.report_timestamp_hz = dev->facts.report_timestamp_hz,
		.min_frequency_hz = frequency_hz(dev, gt, "RPn"),
		.max_frequency_hz = max_frequency_hz(dev, gt),
	};

	for (const struct gct_engine *engine = dev->engines;
	     engine < dev->engines + dev->engine_count; engine++)
		if (type == GCT_OAG ? engine->engine_class == GCT_ENGINE_RENDER : engine->gt == gt)
			unit.engines[unit.engine_count++] = engine;
	if (unit.engine_count)
		gct_device_add_oa_unit(dev, &unit);
}

/* i915 has no list of them. It states a revision even without streams, but has no such folder. */
static void find_oa_units(struct gct_device *dev)
{
	g_autofree char *configs = g_build_filename(dev->gpu.sysfs, "metrics", NULL);

	if (!g_file_test(configs, G_FILE_TEST_IS_DIR))
		return;
	add_oa_unit(dev, GCT_OAG, MAIN_GT);
	if (gct_i915_has_perf_revision(dev, REVISION_WITH_MEDIA_UNIT))
		add_oa_unit(dev, GCT_OAM, MEDIA_GT);
}

static int read_topology(struct gct_device *dev)
{
	g_autoptr(GBytes) answer = NULL;
	int error = gct_i915_query(dev, DRM_I915_QUERY_TOPOLOGY_INFO, 0, &answer);

	if (error) /* The driver knows none before Haswell. */
		return error == -ENODEV ? 0 : error;
	return gct_topology_parse(&dev->facts.topology, g_bytes_get_data(answer, NULL),
				  g_bytes_get_size(answer));
}

static uint64_t coherent_map_kind(const struct gct_device *dev)
{
	if (dev->facts.platform->discrete)
		return I915_MMAP_OFFSET_FIXED;
	return param_or(dev, I915_PARAM_HAS_LLC, 0) ? I915_MMAP_OFFSET_WB : I915_MMAP_OFFSET_WC;
}

static int i915_open(struct gct_device *dev)
{
	struct gct_gpu_facts *facts = &dev->facts;
	struct i915_state *state = g_new0(struct i915_state, 1);

	dev->backend_state = state;
	state->map_kind = coherent_map_kind(dev);
	facts->min_frequency_hz = frequency_hz(dev, MAIN_GT, "RPn");
	facts->max_frequency_hz = max_frequency_hz(dev, MAIN_GT);
	if (dev->gen->report_time_known) {
		facts->timestamp_hz =
			param_or(dev, I915_PARAM_CS_TIMESTAMP_FREQUENCY, facts->timestamp_hz);
		facts->report_timestamp_hz =
			param_or(dev, I915_PARAM_OA_TIMESTAMP_FREQUENCY, facts->timestamp_hz);
	}

	int error = read_engines(dev);

	if (error)
		return error;
	find_oa_units(dev);
	return read_topology(dev);
}

static void i915_close(struct gct_device *dev)
{
	g_free(dev->backend_state);
}

static int i915_timestamp(struct gct_device *dev, G_GNUC_UNUSED const struct gct_engine *engine,
			  uint64_t *ticks)
{
	struct drm_i915_reg_read request = { .offset = RENDER_TIMESTAMP | I915_REG_READ_8B_WA };
	int error = gct_ioctl(dev->fd, DRM_IOCTL_I915_REG_READ, &request);

	*ticks = request.val;
	return error;
}

static int i915_remove_config(struct gct_device *dev, uint64_t id)
{
	return gct_ioctl(dev->fd, DRM_IOCTL_I915_PERF_REMOVE_CONFIG, &id);
}

static int map_bo(struct gct_bo *bo)
{
	const struct i915_state *state = bo->dev->backend_state;
	struct drm_i915_gem_mmap_offset request = { .handle = bo->handle,
						    .flags = state->map_kind };
	struct drm_i915_gem_set_domain domain = { bo->handle, I915_GEM_DOMAIN_WC,
						  I915_GEM_DOMAIN_WC };
	int error = gct_ioctl(bo->dev->fd, DRM_IOCTL_I915_GEM_MMAP_OFFSET, &request);

	/* The zeroes of new pages may sit in the CPU's cache, and would land on our writes. */
	if (!error && state->map_kind == I915_MMAP_OFFSET_WC)
		error = gct_ioctl(bo->dev->fd, DRM_IOCTL_I915_GEM_SET_DOMAIN, &domain);
	if (error)
		return error;

	bo->map = mmap(NULL, bo->size, PROT_READ | PROT_WRITE, MAP_SHARED, bo->dev->fd,
		       (off_t)request.offset);
	return bo->map == MAP_FAILED ? -errno : 0;
}

static void close_handle(const struct gct_bo *bo)
{
	struct drm_gem_close request = { .handle = bo->handle };

	gct_ioctl(bo->dev->fd, DRM_IOCTL_GEM_CLOSE, &request);
}

static int create_in_system_memory(struct gct_bo *bo)
{
	struct drm_i915_gem_create request = { .size = bo->size };
	int error = gct_ioctl(bo->dev->fd, DRM_IOCTL_I915_GEM_CREATE, &request);

	bo->handle = request.handle;
	return error;
}

static int create_in_device_memory(struct gct_bo *bo)
{
	/* i915 promises the CPU access only to a buffer that it may also evict. */
	const struct drm_i915_gem_memory_class_instance places[] = { { I915_MEMORY_CLASS_DEVICE },
								     { I915_MEMORY_CLASS_SYSTEM } };
	struct drm_i915_gem_create_ext_memory_regions regions = {
		.base.name = I915_GEM_CREATE_EXT_MEMORY_REGIONS,
		.num_regions = G_N_ELEMENTS(places),
		.regions = (uintptr_t)places,
	};
	struct drm_i915_gem_create_ext request = {
		.size = bo->size,
		.flags = I915_GEM_CREATE_EXT_FLAG_NEEDS_CPU_ACCESS,
		.extensions = (uintptr_t)&regions,
	};
	int error = gct_ioctl(bo->dev->fd, DRM_IOCTL_I915_GEM_CREATE_EXT, &request);

	bo->handle = request.handle;
	return error;
}

static int i915_bo_create(struct gct_bo *bo)
{
	int error = bo->memory == GCT_MEMORY_DEVICE ? create_in_device_memory(bo) :
						      create_in_system_memory(bo);

	if (error)
		return error;
	error = map_bo(bo);
	if (error)
		close_handle(bo);
	return error;
}

static void i915_bo_destroy(struct gct_bo *bo)
{
	munmap(bo->map, bo->size);
	close_handle(bo);
}

static int i915_bo_wait(struct gct_bo *bo, uint64_t timeout_ns)
{
	struct drm_i915_gem_wait request = { .bo_handle = bo->handle,
					     .timeout_ns = MIN(timeout_ns, INT64_MAX) };

	return gct_ioctl(bo->dev->fd, DRM_IOCTL_I915_GEM_WAIT, &request);
}

static int i915_context_create(struct gct_context *context)
{
	I915_DEFINE_CONTEXT_PARAM_ENGINES(map, 1) = {
		.engines = { { context->engine->engine_class, context->engine->instance } },
	};
	struct drm_i915_gem_context_create_ext_setparam engines = {
		.base.name = I915_CONTEXT_CREATE_EXT_SETPARAM,
		.param = { .param = I915_CONTEXT_PARAM_ENGINES,
			   .size = sizeof(map),
			   .value = (uintptr_t)&map },
	};
	struct drm_i915_gem_context_create_ext request = {
		.flags = I915_CONTEXT_CREATE_FLAGS_USE_EXTENSIONS,
		.extensions = (uintptr_t)&engines,
	};
	int error = gct_ioctl(context->dev->fd, DRM_IOCTL_I915_GEM_CONTEXT_CREATE_EXT, &request);

	context->id = request.ctx_id;
	return error;
}

static void i915_context_destroy(struct gct_context *context)
{
	struct drm_i915_gem_context_destroy request = { .ctx_id = context->id };

	gct_ioctl(context->dev->fd, DRM_IOCTL_I915_GEM_CONTEXT_DESTROY, &request);
}

static int i915_context_set_priority(struct gct_context *context, int priority)
{
	int sign = (priority > 0) - (priority < 0);
	struct drm_i915_gem_context_param request = {
		.ctx_id = context->id,
		.param = I915_CONTEXT_PARAM_PRIORITY,
		.value = (int64_t)sign * I915_CONTEXT_MAX_USER_PRIORITY,
	};

	return gct_ioctl(context->dev->fd, DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM, &request);
}

static int i915_context_was_reset(struct gct_context *context)
{
	struct drm_i915_reset_stats request = { .ctx_id = context->id };
	int error = gct_ioctl(context->dev->fd, DRM_IOCTL_I915_GET_RESET_STATS, &request);

	return error ? error : request.batch_active > 0;
}

static uint32_t buffer_index(const struct gct_submission *submission, const struct gct_bo *bo)
{
	uint32_t index = 0;

	while (index < submission->buffer_count && submission->buffers[index].bo != bo)
		index++;
	return index;
}

/* Fills @entries with the relocations that @holder contains, and returns how many. */
static uint32_t list_relocations(const struct gct_submission *submission,
				 const struct gct_bo *holder,
				 struct drm_i915_gem_relocation_entry *entries)
{
	uint32_t count = 0;

	for (size_t i = 0; i < submission->relocation_count; i++) {
		const struct gct_relocation *relocation = &submission->relocations[i];
		/* On gen6, a write in the instruction domain asks for a global binding. */
		uint32_t domain = relocation->use & GCT_USE_GGTT ? I915_GEM_DOMAIN_INSTRUCTION :
								   I915_GEM_DOMAIN_RENDER;

		if (relocation->holder != holder)
			continue;
		entries[count++] = (struct drm_i915_gem_relocation_entry){
			.target_handle = buffer_index(submission, relocation->target),
			.delta = relocation->delta,
			.offset = relocation->offset,
			.presumed_offset = UINT64_MAX, /* Never right, so always written. */
			.read_domains = domain,
			.write_domain = relocation->use & GCT_USE_WRITE ? domain : 0,
		};
	}
	return count;
}

static uint64_t object_flags(const struct gct_gen *gen, unsigned int use)
{
	return (gen->pinned_addresses ? EXEC_OBJECT_PINNED : 0) |
	       (use & GCT_USE_WRITE ? EXEC_OBJECT_WRITE : 0) |
	       (use & GCT_USE_GGTT ? EXEC_OBJECT_NEEDS_GTT : 0);
}

static int i915_submit(const struct gct_submission *submission)
{
	struct gct_device *dev = submission->context->dev;
	g_autofree struct drm_i915_gem_exec_object2 *objects =
		g_new0(struct drm_i915_gem_exec_object2, submission->buffer_count);
	g_autofree struct drm_i915_gem_relocation_entry *entries =
		g_new0(struct drm_i915_gem_relocation_entry, submission->relocation_count + 1);
	struct drm_i915_gem_relocation_entry *next = entries;

	for (size_t i = 0; i < submission->buffer_count; i++) {
		const struct gct_bo_use *buffer = &submission->buffers[i];

		objects[i].handle = buffer->bo->handle;
		objects[i].offset = buffer->bo->address;
		objects[i].flags = object_flags(dev->gen, buffer->use);
		if (!dev->gen->pinned_addresses) {
			objects[i].relocs_ptr = (uintptr_t)next;
			objects[i].relocation_count =
				list_relocations(submission, buffer->bo, next);
			next += objects[i].relocation_count;
		}
	}

	struct drm_i915_gem_execbuffer2 request = {
		.buffers_ptr = (uintptr_t)objects,
		.buffer_count = submission->buffer_count,
		/* Gen7's command parser, which runs a copy, stays out of a batch without a length.
		 */
		.batch_len = submission->in_place ? 0 : submission->batch_bytes,
		.flags = I915_EXEC_BATCH_FIRST | I915_EXEC_HANDLE_LUT,
		.rsvd1 = submission->context->id,
	};
	int error = gct_ioctl(dev->fd, DRM_IOCTL_I915_GEM_EXECBUFFER2, &request);

	for (size_t i = 0; !error && i < submission->buffer_count; i++)
		submission->buffers[i].bo->address = objects[i].offset;
	return error;
}

const struct gct_backend gct_i915_backend = {
	.name = "i915",
	.driver = GCT_DRIVER_I915,
	.open = i915_open,
	.close = i915_close,
	.timestamp = i915_timestamp,
	.remove_config = i915_remove_config,
	.bo_create = i915_bo_create,
	.bo_destroy = i915_bo_destroy,
	.bo_wait = i915_bo_wait,
	.context_create = i915_context_create,
	.context_destroy = i915_context_destroy,
	.context_set_priority = i915_context_set_priority,
	.context_was_reset = i915_context_was_reset,
	.submit = i915_submit,
};
