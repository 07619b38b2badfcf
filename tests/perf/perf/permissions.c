/* Who may open which stream. Counters show what other users' programs do. */
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/streams.h"

static int try_open_as_user(struct gct_test *t, const struct gct_stream_config *config)
{
	gct_test_drop_privilege(t);

	const int error = try_open(t, config);

	gct_test_regain_privilege(t);
	return error;
}

static uint64_t read_sysctl(struct gct_test *t, const char *path)
{
	uint64_t value;

	gct_must(t, gct_read_number(path, &value), "read %s", path);
	return value;
}

GCT_TEST(sysctl_defaults,
	 .describe = "Streams are privileged by default, and a user's rate is limited to 100 kHz.",
	 .needs = GCT_NEEDS(&gct_need_streams))
{
	const struct gct_stream_traits *traits = gct_stream_traits(t->dev);

	gct_expect_cmp(t, read_sysctl(t, traits->paranoid_path), ==, 1,
		       "%s is not the default; does this machine's set-up change it?",
		       traits->paranoid_path);
	if (traits->max_rate_path)
		gct_expect_cmp(t, read_sysctl(t, traits->max_rate_path), ==, DEFAULT_MAX_RATE_HZ,
			       "%s is not the default; does this machine's set-up change it?",
			       traits->max_rate_path);
}

static void expect_sysctl_limit(struct gct_test *t, const char *path, uint64_t most)
{
	g_autofree char *too_much = g_strdup_printf("%" PRIu64, most + 1);

	gct_test_set_number(t, path, most);
	gct_expect_errno(t, gct_write_text(path, too_much), -EINVAL, "%s took %s", path, too_much);
	gct_expect_errno(t, gct_write_text(path, "-1"), -EINVAL, "%s took -1", path);
	gct_test_drop_privilege(t);
	gct_expect_errno(t, gct_write_text(path, "0"), -EACCES, "a user wrote to %s", path);
	gct_test_regain_privilege(t);
}

GCT_TEST(sysctl_limits, .describe = "The sysctls refuse values out of range, and ordinary users.",
	 .needs = GCT_NEEDS(&gct_need_streams, &gct_need_root))
{
	const struct gct_stream_traits *traits = gct_stream_traits(t->dev);

	expect_sysctl_limit(t, traits->paranoid_path, 1);
	/* The shortest period is two ticks. */
	if (traits->max_rate_path)
		expect_sysctl_limit(t, traits->max_rate_path, t->dev->facts.timestamp_hz / 2);
}

GCT_TEST(non_system_wide_paranoid,
	 .describe = "A user can open a system-wide stream only while the paranoid sysctl is 0.",
	 .needs = NEEDS_ROOT_AND_STREAMS)
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);

	set_paranoid(t, true);
	gct_expect_errno(t, try_open_as_user(t, &config), -EACCES,
			 "a user can watch the whole GPU");
	config.periodic = false;
	gct_expect_errno(t, try_open_as_user(t, &config), -EACCES,
			 "a user can watch the whole GPU by leaving out the timer");
	set_paranoid(t, false);
	gct_expect_errno(t, try_open_as_user(t, &config), 0, "the sysctl is ignored");
}

/* A user keeps root's permitted capabilities here, and so can take one of them up. */
static int take_up(int capability)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];

	if (syscall(SYS_capget, &header, sets))
		return -errno;
	sets[CAP_TO_INDEX(capability)].effective |= CAP_TO_MASK(capability);
	return syscall(SYS_capset, &header, sets) ? -errno : 0;
}

GCT_DEFINE_NEED(need_cap_perfmon, "root with CAP_PERFMON", &gct_need_streams)
{
	const int allowed = prctl(PR_CAPBSET_READ, CAP_PERFMON);

	gct_require(t, allowed >= 0, "this kernel lacks CAP_PERFMON, which came with Linux 5.8");
	gct_meet(t, &gct_need_root);
	gct_require_fit(t, allowed, "give the container or service that capability",
			"root lacks CAP_PERFMON here");
}

GCT_TEST(cap_perfmon_suffices,
	 .describe = "CAP_PERFMON alone lets a user manage configs and sample at any rate.",
	 .needs = GCT_NEEDS(&need_cap_perfmon, &gct_need_stream_access))
{
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	const struct gct_config *own = scratch_config(t, gct_test_usual_set(t));

	config.exponent = 0;
	set_paranoid(t, true);
	gct_test_drop_privilege(t);
	gct_must(t, take_up(CAP_PERFMON), "take up CAP_PERFMON");
	gct_expect_errno(t, try_open(t, &config), 0, "CAP_PERFMON does not open a stream");

	const int64_t id = try_add(t, own);

	gct_assert_errno(t, id, 0, "CAP_PERFMON does not add a config");
	gct_expect_errno(t, gct_device_remove_config(t->dev, id), 0,
			 "CAP_PERFMON does not remove a config");
}

GCT_TEST(per_context_mode_unprivileged,
	 .describe =
		 "A user can open a stream on a context of their own exactly where the hardware "
		 "keeps other contexts' work out of it.",
	 .needs = NEEDS_ROOT_AND_STREAMS)
{
	struct gct_stream_config config = context_config(t);

	set_paranoid(t, true);
	gct_expect_errno(t, try_open_as_user(t, &config),
			 counts_one_context(t, &config) ? 0 : -EACCES,
			 "wrong answer to a user who asks for snapshots in their own context");
	if (config.sample)
		return;
	config.sample = true;
	gct_expect_errno(t, try_open_as_user(t, &config), -EACCES,
			 "a user can read the global unit's reports by naming a context");
}

GCT_TEST(hold_preemption_permissions,
	 .describe = "Holding off preemption needs a context, and privilege even on one's own.",
	 .needs = GCT_NEEDS(&need_hold_preemption, &gct_need_stream_access, &gct_need_root),
	 .guards = GCT_FIXES("drm/i915/perf: always consider holding preemption a privileged op"))
{
	struct gct_stream_config system_wide = periodic_config(t, NULL, EASY_PERIOD_NS);
	struct gct_stream_config config = context_config(t);

	system_wide.hold_preemption = true;
	gct_expect_errno(t, try_open(t, &system_wide), -EINVAL, "there is no context to hold");

	config.hold_preemption = true;
	set_paranoid(t, true);
	gct_expect_errno(t, try_open_as_user(t, &config), -EACCES,
			 "a user can make their context keep the GPU");
	set_paranoid(t, false);
	gct_expect_errno(t, try_open_as_user(t, &config), 0, "the sysctl is ignored");
}

static uint64_t rate_hz(struct gct_test *t, unsigned int exponent)
{
	return GCT_NS_PER_S / gct_exponent_ns(&t->dev->facts, exponent);
}

GCT_DEFINE_NEED(need_rate_limit, "a limit on the sampling rate", &gct_need_streams)
{
	gct_require(t, gct_stream_traits(t->dev)->max_rate_path,
		    "%s does not limit the sampling rate", t->dev->gpu.driver);
}

GCT_TEST(low_oa_exponent_permissions,
	 .describe = "A user can sample at the rate that the sysctl gives, and not 1 Hz above it.",
	 .needs = GCT_NEEDS(&need_rate_limit, &gct_need_stream_access, &gct_need_root))
{
	const char *limit = gct_stream_traits(t->dev)->max_rate_path;
	struct gct_stream_config config = periodic_config(t, NULL, EASY_PERIOD_NS);
	/* Near 1 kHz, the rate does not depend on how the kernel rounds the period. */
	const uint64_t rate = rate_hz(t, config.exponent);

	set_paranoid(t, false);
	gct_test_set_number(t, limit, rate);
	gct_expect_errno(t, try_open_as_user(t, &config), 0, "%" PRIu64 " Hz is at the limit",
			 rate);
	gct_test_set_number(t, limit, rate - 1);
	gct_expect_errno(t, try_open_as_user(t, &config), -EACCES,
			 "%" PRIu64 " Hz is above the limit", rate);
	gct_expect_errno(t, try_open(t, &config), 0, "the limit binds root");

	gct_test_set_number(t, limit, 0);
	config.exponent = GCT_MAX_EXPONENT;
	gct_expect_errno(t, try_open_as_user(t, &config), 0, "a rate below 1 Hz counts as 0");

	gct_test_set_number(t, limit, DEFAULT_MAX_RATE_HZ);
	for (config.exponent = 0; rate_hz(t, config.exponent) > DEFAULT_MAX_RATE_HZ;
	     config.exponent++)
		gct_expect_errno(t, try_open_as_user(t, &config), -EACCES,
				 "exponent %u is above the default limit", config.exponent);
	gct_expect_errno(t, try_open_as_user(t, &config), 0,
			 "exponent %u is within the default limit", config.exponent);
}

GCT_TEST(userspace_config_permissions,
	 .describe = "A user can add and remove configs only while the paranoid sysctl is 0.",
	 .needs = NEEDS_ROOT_AND_STREAMS)
{
	const struct gct_metric_set *set = gct_test_usual_set(t);
	const struct gct_config *users = scratch_config(t, set);
	const uint64_t roots_id = gct_must(t, try_add(t, scratch_config(t, set)), "add a config");

	set_paranoid(t, true);
	gct_test_drop_privilege(t);
	gct_assert_errno(t, try_add(t, users), -EACCES, "a user added a config");
	gct_assert_errno(t, gct_device_remove_config(t->dev, roots_id), -EACCES,
			 "a user removed a config");
	gct_test_regain_privilege(t);

	set_paranoid(t, false);
	gct_test_drop_privilege(t);
	gct_expect_errno(t, try_add(t, users), 0, "adding a config ignores the sysctl");
	gct_expect_errno(t, gct_device_remove_config(t->dev, roots_id), 0,
			 "removing a config ignores the sysctl");
}
