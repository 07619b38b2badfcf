/* i915's own request to open a stream, and the descriptor that it gives. */
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "machine/module.h"
#include "common/streams.h"
#include "i915_request.h"

#define SHORTEST_POLL_NS (100 * GCT_NS_PER_US)

/* The kernel's own ENOTSUPP, which has no name in the C library. */
#define KERNEL_ENOTSUPP 524

static struct gct_i915_request good_request(struct gct_test *t)
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);

	return gct_i915_request(&config);
}

static int try_without(struct gct_test *t, struct gct_i915_request request, uint64_t id)
{
	gct_i915_request_omit(&request, id);
	return try_request(t, &request);
}

GCT_TEST(invalid_open_flags, .describe = "Each flag that has no meaning is refused.",
	 .needs = NEEDS_I915_STREAMS)
{
	const uint32_t known =
		I915_PERF_FLAG_FD_CLOEXEC | I915_PERF_FLAG_FD_NONBLOCK | I915_PERF_FLAG_DISABLED;
	struct gct_i915_request request = good_request(t);

	for (int bit = 0; bit < 32; bit++) {
		request.flags = GCT_BIT(bit);
		if (!(request.flags & known))
			gct_expect_errno(t, try_request(t, &request), -EINVAL,
					 "flag bit %d has no meaning", bit);
	}
	request.flags = UINT32_MAX;
	gct_expect_errno(t, try_request(t, &request), -EINVAL, "all flags are set");
}

GCT_TEST(open_flags, .describe = "Each flag has its own effect on the descriptor, and no other.",
	 .needs = NEEDS_I915_STREAMS)
{
	static const uint32_t flags[] = { I915_PERF_FLAG_FD_CLOEXEC, I915_PERF_FLAG_FD_NONBLOCK,
					  I915_PERF_FLAG_DISABLED };
	struct gct_i915_request request = good_request(t);
	uint8_t records[GCT_PAGE_SIZE];

	interrupt_after(t, GCT_PATIENCE_NS);
	for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
		request.flags = flags[i];

		const int fd = gct_must(t, gct_i915_open(t->dev, &request), "open a stream");
		const bool disabled = read(fd, records, sizeof(records)) < 0 && errno == EIO;
		const uint32_t seen =
			(fcntl(fd, F_GETFD) & FD_CLOEXEC ? I915_PERF_FLAG_FD_CLOEXEC : 0) |
			(fcntl(fd, F_GETFL) & O_NONBLOCK ? I915_PERF_FLAG_FD_NONBLOCK : 0) |
			(disabled ? I915_PERF_FLAG_DISABLED : 0);

		close(fd);
		gct_expect_hex(t, seen, ==, flags[i],
			       "the stream does not behave as asked (1 CLOEXEC, 2 NONBLOCK, "
			       "4 DISABLED)");
	}
}

GCT_TEST(invalid_oa_format_id,
	 .describe = "A format must be given, and be one that the unit of this GPU writes.",
	 .needs = NEEDS_I915_STREAMS)
{
	const struct gct_format *media = gct_format_default(t->gen, GCT_UNIT_OAM);
	const struct gct_i915_request good = good_request(t);
	const uint64_t real_id = gct_test_usual_set(t)->format->i915_id;
	const uint64_t wild_ids[] = { 0, INT32_MAX, UINT64_MAX, real_id | GCT_BIT(32) };

	gct_expect_errno(t, try_without(t, good, DRM_I915_PERF_PROP_OA_FORMAT), -EINVAL,
			 "no format is given");
	for (size_t i = 0; i < G_N_ELEMENTS(wild_ids); i++)
		gct_expect_errno(t, try_with(t, good, DRM_I915_PERF_PROP_OA_FORMAT, wild_ids[i]),
				 -EINVAL, "no format has the id %#" PRIx64, wild_ids[i]);
	for (uint32_t id = 1; id < 64; id++)
		if (!gct_format_by_i915_id(t->gen, id))
			gct_expect_errno(t, try_with(t, good, DRM_I915_PERF_PROP_OA_FORMAT, id),
					 -EINVAL, "%s has no format %u", t->gen->name, id);
	if (media)
		gct_expect_errno(t, try_with(t, good, DRM_I915_PERF_PROP_OA_FORMAT, media->i915_id),
				 -EINVAL, "the render unit took the media format %s", media->name);
	gct_expect_errno(t, try_request(t, &good), 0, "the set's own format is refused");
}

static void expect_bad_lists_refused(struct gct_test *t, const struct gct_i915_request *good)
{
	struct drm_i915_perf_open_param wild = { .num_properties = good->count,
						 .properties_ptr = 8 };
	struct gct_i915_request request = *good;

	gct_expect_errno(t, gct_ioctl(t->dev->fd, DRM_IOCTL_I915_PERF_OPEN, &wild), -EFAULT,
			 "the list of properties is not mapped");
	request.count = 0;
	gct_expect_errno(t, try_request(t, &request), -EINVAL, "there are no properties");
	for (request.count = good->count; request.count < GCT_I915_MAX_PROPERTIES; request.count++)
		request.properties[request.count] = good->properties[0];
	gct_expect_errno(t, try_request(t, &request), -EINVAL,
			 "there are more properties than the interface has");
}

GCT_TEST(invalid_open_properties,
	 .describe = "Unknown, missing and out-of-range properties are refused.",
	 .needs = NEEDS_I915_STREAMS)
{
	const struct gct_i915_request good = good_request(t);
	const uint64_t unknown_ids[] = { 0, 255, UINT64_MAX,
					 DRM_I915_PERF_PROP_SAMPLE_OA | GCT_BIT(32) };

	expect_bad_lists_refused(t, &good);
	for (size_t i = 0; i < G_N_ELEMENTS(unknown_ids); i++)
		gct_expect_errno(t, try_with(t, good, unknown_ids[i], 1), -EINVAL,
				 "no property has the id %#" PRIx64, unknown_ids[i]);
	gct_expect_errno(t, try_without(t, good, DRM_I915_PERF_PROP_OA_METRICS_SET), -EINVAL,
			 "no metric set is given");
	gct_expect_errno(t, try_with(t, good, DRM_I915_PERF_PROP_SAMPLE_OA, false), -EINVAL,
			 "SAMPLE_OA is 0, and there is no context");
	gct_expect_errno(t, try_with(t, good, DRM_I915_PERF_PROP_OA_EXPONENT, GCT_BIT(32) | 16),
			 -EINVAL, "the exponent's upper half is ignored");
	if (gct_stream_has(t->dev, GCT_STREAM_HOLD_PREEMPTION))
		gct_expect_errno(t, try_with(t, good, DRM_I915_PERF_PROP_HOLD_PREEMPTION, false), 0,
				 "HOLD_PREEMPTION is 0, which needs no context");
	if (!t->gen->has_global_sseu)
		gct_expect_errno(t, try_with(t, good, DRM_I915_PERF_PROP_GLOBAL_SSEU, 0), -ENODEV,
				 "a stream cannot choose its slices on %s", t->gen->name);
	if (!gct_stream_has(t->dev, GCT_STREAM_POLL_PERIOD))
		return;
	gct_expect_errno(t,
			 try_with(t, good, DRM_I915_PERF_PROP_POLL_OA_PERIOD, SHORTEST_POLL_NS - 1),
			 -EINVAL, "the poll period is under 100 us");
	gct_expect_errno(t, try_with(t, good, DRM_I915_PERF_PROP_POLL_OA_PERIOD, SHORTEST_POLL_NS),
			 0, "a poll period of 100 us is refused");
}

GCT_TEST(invalid_context_handle,
	 .describe = "A stream's context must exist, belong to the caller, and have the engine.",
	 .needs = NEEDS_I915_STREAMS)
{
	const struct gct_i915_request good = good_request(t);
	const struct gct_engine *copy = gct_test_engine(t, GCT_ENGINE_COPY);
	struct gct_context *gone = gct_test_context(t, first_unit(t)->engine);
	const uint32_t gone_id = gone->id;
	const uint32_t copy_id = gct_test_context(t, copy)->id;
	GCT_AUTO(gct_device) *stranger = NULL;
	struct gct_i915_request request = good;

	gct_must(t, gct_device_open(&t->dev->gpu, &stranger), "open the GPU a second time");
	gct_i915_request_set(&request, DRM_I915_PERF_PROP_CTX_HANDLE, gone_id);
	gct_expect_errno(t, gct_i915_open(stranger, &request), -ENOENT,
			 "a client opened a stream on another's context");
	gct_release(t, gone);
	gct_expect_errno(t, try_request(t, &request), -ENOENT, "the context was destroyed");
	gct_expect_errno(t, try_with(t, good, DRM_I915_PERF_PROP_CTX_HANDLE, copy_id), -ENODEV,
			 "the context has no render engine");
}

static int try_engine(struct gct_test *t, struct gct_i915_request request, uint64_t engine_class,
		      uint64_t instance)
{
	gct_i915_request_set(&request, GCT_DRM_I915_PERF_PROP_OA_ENGINE_CLASS, engine_class);
	return try_with(t, request, GCT_DRM_I915_PERF_PROP_OA_ENGINE_INSTANCE, instance);
}

GCT_DEFINE_NEED(need_engine_choice, "choosing a stream's engine", &gct_need_streams)
{
	gct_test_require_feature(t, GCT_STREAM_CHOOSE_ENGINE);
}

GCT_TEST(gen12_invalid_class_instance,
	 .describe = "A stream's engine is named by class and instance together, and has a unit.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_engine_choice, &gct_need_stream_access))
{
	static const uint8_t absent[][2] = {
		{ 10, 0 },
		{ GCT_ENGINE_RENDER, 1 },
		{ GCT_ENGINE_RENDER, 100 },
		{ GCT_ENGINE_RENDER, 248 },
	};
	const struct gct_i915_request good = good_request(t);

	for (size_t i = 0; i < G_N_ELEMENTS(absent); i++)
		gct_expect_errno(t, try_engine(t, good, absent[i][0], absent[i][1]), -EINVAL,
				 "there is no engine %u:%u", absent[i][0], absent[i][1]);
	for (unsigned int i = 0; i < t->dev->engine_count; i++) {
		const struct gct_engine *engine = &t->dev->engines[i];

		gct_expect_errno(t, try_engine(t, good, engine->engine_class, engine->instance),
				 gct_oa_unit_of(t->dev, engine) == first_unit(t) ? 0 : -EINVAL,
				 "wrong answer to a stream in the render unit's format on %s",
				 engine->name);
	}
	gct_expect_errno(t, try_with(t, good, GCT_DRM_I915_PERF_PROP_OA_ENGINE_CLASS, 0), -EINVAL,
			 "a class is given without an instance");
	gct_expect_errno(t, try_with(t, good, GCT_DRM_I915_PERF_PROP_OA_ENGINE_INSTANCE, 0),
			 -EINVAL, "an instance is given without a class");
}

static void expect_refusal(struct gct_test *t, unsigned long request, void *argument, int error,
			   const char *name)
{
	const int result = gct_ioctl(t->dev->fd, request, argument);

	if (gct_stream_has(t->dev, GCT_STREAM_BASIC))
		gct_expect_errno(t, result, error, "an empty %s request", name);
	else
		gct_expect_errno(t, result, -KERNEL_ENOTSUPP,
				 "%s on a GPU for which sysfs lists no metrics", name);
}

GCT_TEST(empty_requests,
	 .describe = "Each perf request survives an empty argument, also on a GPU without streams.",
	 .needs = GCT_NEEDS(&gct_need_i915, &gct_need_root),
	 .guards = GCT_FIXES("i915/perf: Fix NULL deref bugs with drm_dbg() calls"))
{
	expect_refusal(t, DRM_IOCTL_I915_PERF_OPEN, &(struct drm_i915_perf_open_param){ 0 },
		       -EINVAL, "PERF_OPEN");
	expect_refusal(t, DRM_IOCTL_I915_PERF_ADD_CONFIG, &(struct drm_i915_perf_oa_config){ 0 },
		       -EINVAL, "PERF_ADD_CONFIG");
	expect_refusal(t, DRM_IOCTL_I915_PERF_REMOVE_CONFIG, &(uint64_t){ 0 }, -ENOENT,
		       "PERF_REMOVE_CONFIG");
}

static int module_references(struct gct_test *t)
{
	return gct_must(t, gct_module_references("i915"), "count i915's references");
}

GCT_DEFINE_NEED(need_i915_module, "i915 as a module", &gct_need_i915)
{
	gct_require(t, gct_module_references("i915") != -ENOENT,
		    "i915 is built into this kernel; build it as a module");
}

GCT_TEST(i915_ref_count,
	 .describe =
		 "A stream keeps the driver loaded and goes on working after the descriptor that "
		 "opened it is closed, and lets go of the driver in the end.",
	 .needs = GCT_NEEDS(&need_i915_module, &gct_need_stream_access, &gct_need_sole_client))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	const int baseline = module_references(t);
	struct gct_device *opener;
	struct gct_stream *stream;

	gct_must(t, gct_device_open(&t->dev->gpu, &opener), "open the GPU a second time");
	gct_must(t, gct_stream_open(opener, &config, &stream), "open a stream");
	gct_defer(t, (GDestroyNotify)gct_stream_close, stream);
	/* Both are the same GPU. */
	stream->dev = t->dev;
	gct_device_close(opener);
	gct_expect_cmp(t, module_references(t), >, baseline,
		       "the module could be unloaded under an open stream");

	struct sampling sampling = { stream, gct_test_capture(t, stream) };

	sampling_enable(t, &sampling);
	expect_working(t, &sampling);
	sampling_close(t, &sampling);
	gct_expect_cmp(t, module_references(t), ==, baseline,
		       "the closed stream has left a reference to the module");
}

#ifdef __x86_64__

#define SYSCALL32_GETPID 20
#define SYSCALL32_IOCTL 54

/* A 64-bit process can make a 32-bit system call, which then takes the kernel's compat path. */
static int syscall32(int number, unsigned int first, unsigned int second)
{
	int result;

	__asm__ volatile("int $0x80"
			 : "=a"(result)
			 : "0"(number), "b"(first), "c"(second), "d"(0)
			 : "memory", "r8", "r9", "r10", "r11");
	return result;
}

static void leave_quietly(G_GNUC_UNUSED int number)
{
	_exit(1);
}

static bool has_syscall32(void)
{
	const pid_t child = fork();
	int status;

	if (!child) {
		signal(SIGSEGV, leave_quietly);
		_exit(syscall32(SYSCALL32_GETPID, 0, 0) != getpid());
	}
	return child > 0 && waitpid(child, &status, 0) == child && !status;
}

GCT_DEFINE_NEED(need_syscall32, "32-bit system calls", &gct_need_i915)
{
	gct_require(t, has_syscall32(), "this kernel has no 32-bit system calls (IA32_EMULATION)");
}

GCT_TEST(compat_ioctls, .describe = "A 32-bit process can enable and disable a stream.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_syscall32, &gct_need_stream_access),
	 .guards = GCT_FIXES("drm/i915/perf: fix perf enable/disable ioctls with 32bits userspace"))
{
	const struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct sampling sampling = sampling_open(t, &config);
	const int fd = sampling.stream->fd;

	gct_assert_errno(t, syscall32(SYSCALL32_IOCTL, fd, I915_PERF_IOCTL_ENABLE), 0,
			 "a 32-bit ENABLE failed");
	gct_test_read_reports(t, sampling.stream, sampling.capture, 1);
	gct_assert_errno(t, syscall32(SYSCALL32_IOCTL, fd, I915_PERF_IOCTL_DISABLE), 0,
			 "a 32-bit DISABLE failed");
	gct_expect_errno(t, gct_stream_read(sampling.stream, 1, sampling.capture), -EIO,
			 "a 32-bit DISABLE had no effect");
	gct_expect_errno(t, syscall32(SYSCALL32_IOCTL, fd, _IO('i', 0x7f)), -EINVAL,
			 "an unknown request was accepted");
}

#endif
