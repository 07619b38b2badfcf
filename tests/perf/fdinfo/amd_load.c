/* amdgpu times a job by the CPU's clock, from its scheduler, so the batch takes no timestamps. */
#include <stdatomic.h>

#include "fixture/amd.h"
#include "subject.h"

#define COMMAND_DWORDS 256
#define WAIT_DWORDS 7
#define UNTIL_MEMORY_EQUALS 0x13
#define POLL_INTERVAL 4

/*
 * If the scheduler's worker starts a job before it has freed the one before, it dates the job from
 * that one's end, idle time included (drm_sched_get_finished_job()). No event tells of the freeing.
 */
#define WORKER_TURN_NS (5 * GCT_NS_PER_MS)

struct memory {
	uint32_t commands[COMMAND_DWORDS];
	volatile uint32_t waiting, released, ended;
};

struct amd_load {
	struct load load;
	struct gct_amd_device client; /* The test's device, with a context of its own. */
	struct gct_amd_buffer *buffer;
	struct gct_pm4 pm4;
	const struct meter *client_time;
};

static struct amd_load *amd_load_of(struct load *load)
{
	return (struct amd_load *)load;
}

static struct memory *memory_of(struct load *load)
{
	return amd_load_of(load)->buffer->cpu;
}

static void emit_mark(struct amd_load *amd, size_t offset)
{
	gct_pm4_reserve(&amd->pm4, GCT_PM4_COPY_DWORDS);
	gct_pm4_copy(&amd->pm4, GCT_PM4_FROM_IMMEDIATE, true, GCT_PM4_COPY_CONFIRM,
		     amd->buffer->address + offset);
}

static void prepare(struct load *load)
{
	struct amd_load *amd = amd_load_of(load);
	struct memory *memory = memory_of(load);
	const uint64_t flag = amd->buffer->address + offsetof(struct memory, released);

	pause_for(WORKER_TURN_NS);
	memory->waiting = memory->released = memory->ended = false;
	amd->pm4 = GCT_PM4_INIT(memory->commands, COMMAND_DWORDS);
	gct_pm4_begin(&amd->pm4);
	emit_mark(amd, offsetof(struct memory, waiting));
	gct_pm4_reserve(&amd->pm4, WAIT_DWORDS);
	gct_pm4_packet(&amd->pm4, GCT_PM4_WAIT_REG_MEM, 0, UNTIL_MEMORY_EQUALS, flag, flag >> 32,
		       true, UINT32_MAX, POLL_INTERVAL);
	emit_mark(amd, offsetof(struct memory, ended));
}

static void submit(struct load *load)
{
	struct amd_load *amd = amd_load_of(load);
	const int result = gct_amd_run(&amd->client, amd->buffer, &amd->pm4, 0);

	if (result != -ETIME)
		gct_broken(load->t, "a job that waits for memory gave: %s", g_strerror(-result));
}

static void await_start(struct load *load)
{
	if (!gct_wait_for(memory_of(load)->waiting, GCT_PATIENCE_NS))
		gct_fail(load->t, "the graphics ring has not reached the job's wait");
	/* drm_sched_run_job_work() dates a job once the ring has it, so it can be late. */
	meter_read_moving(amd_load_of(load)->client_time, "while a job waits for memory");
}

static void release(struct load *load)
{
	memory_of(load)->released = true;
	atomic_thread_fence(memory_order_seq_cst);
}

static double await_end(struct load *load)
{
	if (!gct_wait_for(memory_of(load)->ended, GCT_PATIENCE_NS))
		gct_fail(load->t, "the graphics ring has not left the job's wait");
	return 0;
}

static const struct load_steps amd_steps = { prepare, submit, await_start, release, await_end };

static void free_load(void *object)
{
	struct amd_load *amd = object;

	if (amd->buffer)
		release(object);
	if (amd->client.context)
		amdgpu_cs_ctx_free(amd->client.context);
	g_clear_pointer(&amd->buffer, gct_amd_buffer_free);
	g_free(amd);
}

struct load *amd_load(struct gct_test *t)
{
	struct amd_load *amd = g_new(struct amd_load, 1);

	*amd = (struct amd_load){ { t, "gfx", &amd_steps }, *gct_test_amd_device(t) };
	amd->client.context = NULL;
	amd->client_time = main_meter(t, own_fd(t));
	gct_defer(t, free_load, amd);
	gct_must(t, amdgpu_cs_ctx_create(amd->client.handle, &amd->client.context),
		 "create a context");
	gct_must(t, gct_amd_buffer_new(&amd->client, sizeof(struct memory), &amd->buffer),
		 "allocate a job's buffer");
	return &amd->load;
}
