#include "intel/oa/xe.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "report/format.h"
#include "intel/oa/backend.h"

#define DEFAULT_BUFFER_BYTES (16 << 20)

static bool xe_has(const struct gct_device *dev, enum gct_stream_feature feature)
{
	switch (feature) {
	case GCT_STREAM_BASIC:
	case GCT_STREAM_SWITCH_CONFIG:
	case GCT_STREAM_HOLD_PREEMPTION:
	case GCT_STREAM_CHOOSE_ENGINE:
		return true;
	case GCT_STREAM_MEDIA_UNITS:
		return gct_oa_unit_by_type(dev, GCT_OAM);
	case GCT_STREAM_BUFFER_SIZE:
		return dev->oa_units[0].capabilities & DRM_XE_OA_CAPS_OA_BUFFER_SIZE;
	default:
		return false;
	}
}

static unsigned int property_index(const struct gct_xe_request *request, uint32_t id)
{
	unsigned int index = 0;

	while (index < request->count && request->properties[index].property != id)
		index++;
	return index;
}

void gct_xe_request_set(struct gct_xe_request *request, uint32_t id, uint64_t value)
{
	const unsigned int index = property_index(request, id);

	g_assert(index < GCT_XE_MAX_PROPERTIES);
	request->properties[index] = (struct drm_xe_ext_set_property){
		.base.name = DRM_XE_OA_EXTENSION_SET_PROPERTY,
		.property = id,
		.value = value,
	};
	request->count = MAX(request->count, index + 1);
}

void gct_xe_request_omit(struct gct_xe_request *request, uint32_t id)
{
	const unsigned int index = property_index(request, id);

	if (index < request->count)
		request->properties[index] = request->properties[--request->count];
}

struct gct_xe_request gct_xe_request(const struct gct_stream_config *config)
{
	struct gct_xe_request request = { 0 };

	gct_xe_request_set(&request, DRM_XE_OA_PROPERTY_OA_UNIT_ID, config->unit->id);
	gct_xe_request_set(&request, DRM_XE_OA_PROPERTY_OA_METRIC_SET, config->config_id);
	gct_xe_request_set(&request, DRM_XE_OA_PROPERTY_OA_FORMAT, config->format->xe_id);
	gct_xe_request_set(&request, DRM_XE_OA_PROPERTY_OA_DISABLED, true);
	if (config->context) {
		gct_xe_request_set(&request, DRM_XE_OA_PROPERTY_EXEC_QUEUE_ID, config->context->id);
		gct_xe_request_set(&request, DRM_XE_OA_PROPERTY_OA_ENGINE_INSTANCE,
				   config->context->engine->instance);
	}
	if (config->sample)
		gct_xe_request_set(&request, DRM_XE_OA_PROPERTY_SAMPLE_OA, true);
	if (config->periodic)
		gct_xe_request_set(&request, DRM_XE_OA_PROPERTY_OA_PERIOD_EXPONENT,
				   config->exponent);
	if (config->hold_preemption)
		gct_xe_request_set(&request, DRM_XE_OA_PROPERTY_NO_PREEMPT, true);
	if (config->buffer_bytes)
		gct_xe_request_set(&request, DRM_XE_OA_PROPERTY_OA_BUFFER_SIZE,
				   config->buffer_bytes);
	return request;
}

static struct drm_xe_ext_set_property *link_chain(struct gct_xe_request *request)
{
	for (unsigned int i = 0; i + 1 < request->count; i++)
		request->properties[i].base.next_extension = (uintptr_t)&request->properties[i + 1];
	return request->count ? request->properties : NULL;
}

int gct_xe_open(const struct gct_device *dev, const struct gct_xe_request *request)
{
	struct gct_xe_request copy = *request;

	return gct_xe_observe(dev, DRM_XE_OBSERVATION_OP_STREAM_OPEN, link_chain(&copy));
}

static int xe_open(struct gct_stream *stream, const void *raw_request)
{
	const struct gct_xe_request usual = gct_xe_request(&stream->config);
	struct drm_xe_oa_stream_info info = { 0 };

	stream->fd = gct_xe_open(stream->dev, raw_request ?: &usual);
	if (stream->fd < 0)
		return stream->fd;

	/* The request has no flags for the descriptor. */
	fcntl(stream->fd, F_SETFD, FD_CLOEXEC);
	fcntl(stream->fd, F_SETFL, stream->config.blocking ? 0 : O_NONBLOCK);
	/* A stream without samples may have no buffer to tell of. */
	if (!stream->config.sample)
		return 0;

	int error = gct_ioctl(stream->fd, DRM_XE_OBSERVATION_IOCTL_INFO, &info);

	if (error)
		close(stream->fd);
	stream->buffer_bytes = info.oa_buf_size;
	return error;
}

static int xe_enable(struct gct_stream *stream)
{
	return gct_ioctl(stream->fd, DRM_XE_OBSERVATION_IOCTL_ENABLE, NULL);
}

static int xe_disable(struct gct_stream *stream)
{
	return gct_ioctl(stream->fd, DRM_XE_OBSERVATION_IOCTL_DISABLE, NULL);
}

int gct_xe_reconfigure(const struct gct_stream *stream, const struct gct_xe_request *request)
{
	struct gct_xe_request copy = *request;

	return gct_ioctl(stream->fd, DRM_XE_OBSERVATION_IOCTL_CONFIG, link_chain(&copy));
}

static int xe_switch_config(struct gct_stream *stream, uint64_t config_id)
{
	struct gct_xe_request request = { 0 };

	gct_xe_request_set(&request, DRM_XE_OA_PROPERTY_OA_METRIC_SET, config_id);
	return gct_xe_reconfigure(stream, &request);
}

int gct_xe_status(const struct gct_stream *stream, uint64_t *status)
{
	struct drm_xe_oa_stream_status answer = { 0 };
	int error = gct_ioctl(stream->fd, DRM_XE_OBSERVATION_IOCTL_STATUS, &answer);

	*status = answer.oa_status;
	return error;
}

/* Return: 0 if a loss was appended, -EAGAIN if the status tells of none, or an error. */
static int take_status(struct gct_stream *stream, struct gct_capture *capture)
{
	const uint64_t lost = DRM_XE_OASTATUS_REPORT_LOST | DRM_XE_OASTATUS_MMIO_TRG_Q_FULL;
	uint64_t status;
	int error = gct_xe_status(stream, &status);

	if (error || !status)
		return error ?: -EIO;
	if (status & lost)
		gct_capture_add_loss(capture, GCT_LOSS_REPORTS);
	if (!(status & DRM_XE_OASTATUS_BUFFER_OVERFLOW))
		return status & lost ? 0 : -EAGAIN;

	gct_capture_add_loss(capture, GCT_LOSS_BUFFER);
	/* The unit is writing over unread reports. i915 starts afresh then; xe leaves it to us. */
	return stream->enabled ? xe_disable(stream) ?: xe_enable(stream) : 0;
}

static int xe_read(struct gct_stream *stream, uint8_t *buffer, size_t size,
		   struct gct_capture *capture)
{
	const size_t report_size = capture->format->size;

	/* Newer kernels would wait for a report that cannot come. Older ones give this error. */
	if (stream->config.blocking && !stream->enabled)
		return -EINVAL;

	const ssize_t got = read(stream->fd, buffer, size);

	if (got < 0)
		return errno == EIO ? take_status(stream, capture) : -errno;
	for (size_t at = 0; at + report_size <= (size_t)got; at += report_size)
		gct_capture_add_report(capture, buffer + at);
	return got % report_size ? -EBADMSG : 0;
}

/* xe takes one list, which it programs in order. */
static int xe_add_config(struct gct_device *dev, const struct gct_config *config)
{
	g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct gct_register_write));
	struct drm_xe_oa_config raw = { 0 };

	for (int kind = 0; kind < GCT_REGISTER_KINDS; kind++)
		g_array_append_vals(all, config->lists[kind]->data, config->lists[kind]->len);
	memcpy(raw.uuid, config->uuid, sizeof(raw.uuid));
	raw.n_regs = all->len;
	raw.regs_ptr = (uintptr_t)all->data;
	return gct_xe_observe(dev, DRM_XE_OBSERVATION_OP_ADD_CONFIG, &raw);
}

const struct gct_stream_backend gct_xe_stream_backend = {
	.traits = {
		.paranoid_path = "/proc/sys/dev/xe/observation_paranoid",
		.rc6_residency_file = "device/tile0/gt0/gtidle/idle_residency_ms",
		.buffer_bytes = DEFAULT_BUFFER_BYTES,
		.no_reports_error = -EINVAL,
		.may_read_when_disabled = true,
		.unknown_switch_error = -ENODEV,
		.timer_needs_samples = true,
		.read_wipes_status = true,
	},
	.has = xe_has,
	.open = xe_open,
	.enable = xe_enable,
	.disable = xe_disable,
	.switch_config = xe_switch_config,
	.read = xe_read,
	.add_config = xe_add_config,
};
