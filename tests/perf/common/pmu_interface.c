/* Opening and reading events, and their life beside the device's. */
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/pmu_checks.h"
#include "common/raw_read.h"
#include "common/rebinding.h"
#include "machine/module.h"

#define ANY (-1)
#define THIS_PROCESS 0
#define ABSENT_TYPE INT32_MAX
#define READ_ONLY 0444

/* From this level of perf_event_paranoid, only the privileged may watch the whole machine. */
#define SYSTEM_WIDE_FORBIDDEN 1

/* An event that every PMU of this driver has. */
static struct gct_pmu_event usual_event(struct gct_test *t)
{
	const struct gct_engine *engine = t->dev->engines;

	return test_event(t, has_figure(t, GCT_PMU_BUSY, engine) ? GCT_PMU_BUSY : GCT_PMU_SLEEP,
			  engine);
}

static struct gct_pmu_group *open_usual_event(struct gct_test *t)
{
	struct gct_pmu_group *group = test_group(t);

	gct_must(t, gct_pmu_group_add(group, usual_event(t).config), "open an event");
	return group;
}

static int try_attributes(const struct perf_event_attr *attributes, int pid, int cpu)
{
	const int fd = gct_perf_event_open(attributes, pid, cpu, ANY);

	if (fd >= 0)
		close(fd);
	return fd;
}

void check_refused_modes(struct gct_test *t)
{
	const struct gct_pmu *pmu = test_pmu(t);
	const struct perf_event_attr attributes = gct_pmu_attributes(pmu, usual_event(t).config);
	struct perf_event_attr spoilt = attributes;

	gct_assert_errno(t, try_attributes(&attributes, ANY, pmu->cpu), 0, "this event is valid");
	gct_expect_errno(t, try_attributes(&attributes, THIS_PROCESS, ANY), -EINVAL,
			 "the GPU's time cannot follow a process");
	gct_expect_errno(t, try_attributes(&attributes, THIS_PROCESS, pmu->cpu), -EINVAL,
			 "the GPU's time cannot follow a process, on one CPU either");
	spoilt.sample_period = 1;
	gct_expect_errno(t, try_attributes(&spoilt, ANY, pmu->cpu), -EINVAL,
			 "the PMU has no interrupt to sample with");
	spoilt = attributes;
	spoilt.sample_type = PERF_SAMPLE_BRANCH_STACK;
	spoilt.branch_sample_type = PERF_SAMPLE_BRANCH_ANY;
	gct_expect_errno(t, try_attributes(&spoilt, ANY, pmu->cpu), -EOPNOTSUPP,
			 "the PMU records no branches");
	/* Perf offers such an event to each PMU in turn, until one does not give ENOENT. */
	spoilt = attributes;
	spoilt.type = ABSENT_TYPE;
	gct_expect_errno(t, try_attributes(&spoilt, ANY, pmu->cpu), -ENOENT,
			 "no PMU has this type");
}

void check_file_modes(struct gct_test *t)
{
	g_autofree char *path = g_build_filename(test_pmu(t)->folder, "events", NULL);
	g_autoptr(GDir) events = g_dir_open(path, 0, NULL);

	gct_assert(t, events, "there is no %s", path);
	for (const char *name; (name = g_dir_read_name(events));) {
		g_autofree char *file = g_build_filename(path, name, NULL);
		struct stat status;

		gct_must(t, stat(file, &status) ? -errno : 0, "look at %s", file);
		gct_expect_hex(t, status.st_mode & ALLPERMS, ==, READ_ONLY,
			       "%s is not for all to read, and no more", file);
	}
}

void check_privilege(struct gct_test *t)
{
	const uint64_t config = usual_event(t).config;
	struct perf_event_attr own = gct_pmu_attributes(test_pmu(t), config);

	gct_test_set_number(t, GCT_PMU_PARANOID_PATH, SYSTEM_WIDE_FORBIDDEN);
	gct_expect_errno(t, try_event(t, config), 0, "root may always open an event");
	gct_test_drop_privilege(t);
	gct_expect_errno(t, try_event(t, config), -EACCES,
			 "an ordinary user can watch the work of all others");
	/* Perf's core allows anyone such an event, unless the driver rules it out. */
	own.exclude_kernel = true;
	gct_expect_errno(t, try_attributes(&own, THIS_PROCESS, test_pmu(t)->cpu), -EINVAL,
			 "an ordinary user can watch that work through an event of one process");
	gct_test_regain_privilege(t);
	gct_test_set_number(t, GCT_PMU_PARANOID_PATH, SYSTEM_WIDE_FORBIDDEN - 1);
	gct_test_drop_privilege(t);
	gct_expect_errno(t, try_event(t, config), 0, "perf_event_paranoid allows this");
}

void check_faulting_read(struct gct_test *t)
{
	const struct gct_pmu_group *group = open_usual_event(t);
	struct gct_bo *untouched = gct_test_bo(t, GCT_PAGE_SIZE);
	struct gct_bo *closed = gct_test_bo(t, GCT_PAGE_SIZE);

	gct_expect_errno(t, read_refusal(group->fds[0], untouched->map, untouched->size), 0,
			 "the read has to wait for the same driver to supply the page");
	gct_expect_cmp(t, gct_bo_qword(untouched, 0), ==, group->count,
		       "the answer does not start with the size of the group");
	gct_must(t, mprotect(closed->map, closed->size, PROT_NONE) ? -errno : 0, "protect a page");
	gct_expect_errno(t, read_refusal(group->fds[0], closed->map, closed->size), -EFAULT,
			 "the buffer cannot be written");
}

void check_event_holds_driver(struct gct_test *t)
{
	const char *driver = t->dev->gpu.driver;
	const int before = gct_module_references(driver);

	gct_require(t, before != -ENOENT, "%s is built into the kernel", driver);

	struct gct_pmu_group *group = open_usual_event(t);

	gct_expect_cmp(t, gct_module_references(driver), >, before,
		       "%s could be unloaded under an open event", driver);
	gct_release(t, group);
	gct_expect(t, gct_wait_for(gct_module_references(driver) <= before, GCT_PATIENCE_NS),
		   "a closed event keeps %s from being unloaded", driver);
}

void check_unbind(struct gct_test *t)
{
	const struct gct_gpu gpu = t->dev->gpu;
	const struct gct_pmu *pmu = test_pmu(t);
	const uint64_t config = usual_event(t).config;
	struct gct_pmu_group *group = open_usual_event(t);
	uint64_t before, after;

	gct_must(t, gct_pmu_group_read(group, &before), "read the event");
	gct_release(t, g_steal_pointer(&t->dev));

	struct gct_undo *undo = note_binding(t, &gpu);

	unbind_gpu(t, &gpu);
	gct_expect(t, !g_file_test(pmu->folder, G_FILE_TEST_EXISTS), "the PMU outlives its GPU");
	gct_expect_errno(t, try_event(t, config), -ENOENT, "the GPU is gone");

	const int result = gct_pmu_group_read(group, &after);

	/* Older kernels keep the last count. Newer ones revoke the event. */
	gct_observe(t, "event-after-unbind", "%s", result ? "revoked" : "keeps its count");
	if (result)
		gct_expect(t, result == -ENODEV || result == -ENODATA, "a read gives %s",
			   g_strerror(-result));
	else
		gct_expect_cmp(t, after, >=, before, "the count fell when the GPU went");
	gct_release(t, group);
	gct_release(t, undo);
	gct_expect(t, g_file_test(pmu->folder, G_FILE_TEST_EXISTS),
		   "the PMU has not come back with its GPU");
	expect_old_device_freed(t, &gpu);
}
