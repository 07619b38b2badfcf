#include "common/scarcity.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/stock.h"

/* See the kernel's Documentation/fault-injection. */
#define FAIL_NTH "/proc/thread-self/fail-nth"
#define FAILSLAB "/sys/kernel/debug/failslab/"
#define FAIL_USERCOPY "/sys/kernel/debug/fail_usercopy/"

/* How the drivers and their helpers say that an allocation has failed. */
#define LACK_OF_MEMORY                                      \
	"Failed (to )?alloc|Cannot allocate|out of memory|" \
	"Failed to (create a rescuer|register PMU)|[ =(]-(12|28)\\b|-ENO(MEM|SPC)"

/* Far more than any request makes; the largest allocate a few objects for each page of 16 MiB. */
#define MOST_POINTS 20000

#define SWEEPS 4
#define SWEEPING_NS (5 * GCT_NS_PER_S)

GCT_DEFINE_NEED(need_fault_injection, "a kernel with fault injection", &gct_need_root)
{
	gct_require(t, !access(FAIL_NTH, W_OK) && !access(FAILSLAB, F_OK),
		    "the kernel lacks CONFIG_FAILSLAB or CONFIG_FAULT_INJECTION_DEBUG_FS");
	gct_test_set_number(t, FAILSLAB "ignore-gfp-wait", 0);
	gct_test_set_number(t, FAILSLAB "verbose", 0);
	if (!access(FAIL_USERCOPY, F_OK))
		gct_test_set_number(t, FAIL_USERCOPY "verbose", 0);
}

void take_back_descriptor(G_GNUC_UNUSED void *data, int fd)
{
	close(fd);
}

/* Streams and events have no inode of their own. */
static bool is_new_descriptor(int fd)
{
	g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);
	g_autofree char *target = g_file_read_link(link, NULL);

	return target && g_str_has_prefix(target, "anon_inode:");
}

static void take_back(const struct scarce_request *request, int result)
{
	if (result >= 0 && request->take_back)
		request->take_back(request->data, result);
}

static void expect_success(struct gct_test *t, const struct scarce_request *request,
			   const char *when)
{
	const int result = request->make(request->data);

	take_back(request, result);
	gct_assert_errno(t, result, 0, "cannot %s %s", request->what, when);
}

static int open_control(struct gct_test *t)
{
	const int control = open(FAIL_NTH, O_RDWR | O_CLOEXEC);

	return gct_must(t, control < 0 ? -errno : control, "open " FAIL_NTH);
}

/* Return: by how many the request fell short of an @nth allocation or copy. */
static unsigned int make_failing_at(struct gct_test *t, const struct scarce_request *request,
				    int control, unsigned int nth, int *result)
{
	char text[16];

	snprintf(text, sizeof(text), "%u", nth);
	gct_must(t, write(control, text, strlen(text)) < 0 ? -errno : 0, "write to " FAIL_NTH);
	*result = request->make(request->data);

	/* If the failure is still to come, it can meet either of these calls, which is as good. */
	const ssize_t length = pread(control, text, sizeof(text) - 1, 0);

	text[MAX(length, 0)] = '\0';

	const unsigned int left = length > 0 ? g_ascii_strtoull(text, NULL, 10) : 1;

	if (left && write(control, "0", 1) < 0 && errno != EFAULT)
		gct_must(t, -errno, "write to " FAIL_NTH);
	return left;
}

/* shmem, which holds i915's buffers, gives ENOSPC for an inode that it cannot allocate. */
static bool tells_of_lack(const struct scarce_request *request, int result)
{
	return result == -ENOMEM || result == -ENOSPC || result == -EFAULT ||
	       result == request->other_error;
}

static void sweep(struct gct_test *t, struct scarce_request request, int control)
{
	unsigned int refusals = 0, nth = request.spared + 1;
	int result;

	for (; !make_failing_at(t, &request, control,
				request.last && nth > request.last ? MOST_POINTS : nth, &result);
	     nth++) {
		if (result >= 0 && request.take_back == take_back_descriptor)
			gct_assert(t, is_new_descriptor(result),
				   "allocation or copy %u failed, and the request to %s gives %d, "
				   "which it has not opened",
				   nth, request.what, result);
		take_back(&request, result);
		refusals += result < 0;
		if (result < 0 && request.check_refusal)
			request.check_refusal(t);
		gct_assert_errno(t, tells_of_lack(&request, result) ? 0 : result, 0,
				 "allocation or copy %u failed, and the request to %s blames "
				 "something else",
				 nth, request.what);
		gct_assert_cmp(t, nth, <, MOST_POINTS, "the request to %s allocates without end",
			       request.what);
	}
	take_back(&request, result);
	gct_info(t, "To %s takes %u allocations and copies, and %u are needed.", request.what,
		 nth - 1, refusals);
	gct_assert_errno(t, result, 0, "cannot %s after such requests have failed", request.what);
	gct_expect_cmp(t, refusals, >, 0, "no failure stops the request to %s", request.what);
}

unsigned int count_allocations(struct gct_test *t, struct scarce_request request)
{
	const int control = open_control(t);
	unsigned int most = 0;

	/* The first also makes what the others find. */
	take_back(&request, request.make(request.data));
	for (int i = 0; i < SWEEPS; i++) {
		int result;
		const unsigned int left =
			make_failing_at(t, &request, control, MOST_POINTS, &result);

		take_back(&request, result);
		gct_debug(t, "a request to %s makes %u allocations and copies", request.what,
			  MOST_POINTS - left);
		most = MAX(most, MOST_POINTS - left);
	}
	close(control);
	return most;
}

void expect_survives_failed_allocations(struct gct_test *t, struct scarce_request request)
{
	const int control = open_control(t);
	const uint64_t until_ns = gct_now_ns() + SWEEPING_NS;

	gct_expect_kernel_message(t, LACK_OF_MEMORY);
	/* This also brings in our own pages, whose faults would take the failure. */
	expect_success(t, &request, "with nothing failing");
	/* The count varies from call to call, so one sweep can step over a point. */
	for (int i = 0; i < (request.one_sweep ? 1 : SWEEPS) &&
			(!i || t->long_mode || gct_now_ns() < until_ns);
	     i++)
		sweep(t, request, control);
	close(control);
}

static void fail_allocations(struct gct_test *t, void *request)
{
	expect_survives_failed_allocations(t, *(struct scarce_request *)request);
}

void expect_failures_keep_nothing(struct gct_test *t, struct scarce_request request)
{
	expect_success(t, &request, "with nothing failing");
	expect_nothing_kept(t, (struct usage){ fail_allocations, &request, .rounds = 1 });
}

/* A daemon may have closed its standard input. */
static void expect_takes_descriptor_0(struct gct_test *t, const struct scarce_request *request)
{
	const int input = dup(STDIN_FILENO);

	close(STDIN_FILENO);

	const int result = request->make(request->data);

	take_back(request, result);
	dup2(input, STDIN_FILENO);
	close(input);
	gct_assert_errno(t, result, 0, "cannot %s once descriptor 0 is free", request->what);
	expect_success(t, request, "after that one is closed");
}

void expect_survives_without_descriptors(struct gct_test *t, struct scarce_request request)
{
	struct rlimit usual;

	getrlimit(RLIMIT_NOFILE, &usual);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 0, usual.rlim_max });

	const int result = request.make(request.data);

	setrlimit(RLIMIT_NOFILE, &usual);
	take_back(&request, result);
	gct_assert_errno(t, result, -EMFILE, "no descriptor is free to %s", request.what);
	expect_takes_descriptor_0(t, &request);
}
