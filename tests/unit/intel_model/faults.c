/* Each fault must change what a guest can see, on every GPU that it is offered for. */
#include "scene.h"

#define PEC64U64_B8_C8 0xc1

/* guc.c, shaders.c, stalls.c, usage.c and xe_reports.c set the scenes that these need. */
static const char *const tested_elsewhere[] = {
	"always-timesliced",
	"shared-registers-not-restored",
	"guc-clock-fast",
	"guc-totals-long",
	"guc-totals-short",
	"guc-misses-idle",
	"guc-credits-wrong-engine",
	"guc-share-halved",
	"context-clock-fast",
	"context-clock-slow",
	"context-clock-shared",
	"restore-batch-skipped",
	"ring-seems-idle",
	"semaphore-unflagged",
	"wait-flags-stuck",
	"rc6-counts-awake",
	"rc6-counts-double",
	"frequency-overstated",
	"stall-address-late",
	"stall-address-cut",
	"stall-reasons-swapped",
	"stall-events-swapped",
	"stall-rate-ignored",
	"stall-buffers-packed",
	"stall-drop-unflagged",
	"stall-ghost-record",
	"stall-reset-hidden",
	"denial-ignored",
	"report-split-at-end",
	"pixel-fates-lost",
	"triangle-fates-lost",
	"shader-messages-lost",
	"instructions-lost",
	"vertex-threads-lost",
	NULL,
};

static void record(struct rig *rig, GChecksum *seen)
{
	g_checksum_update(seen, (const guchar *)rig_memory(rig, DATA), 0x1000);
	g_checksum_update(seen, (const guchar *)rig_memory(rig, PPGTT_ONLY), 0x100);
}

static void take_snapshots(struct rig *rig, GChecksum *seen)
{
	for (unsigned int i = 0; i < 8; i++)
		emit_snapshot(rig, DATA + 0x200 * i, 0xd2e9c607);
	rig_execute(rig, 0);
	record(rig, seen);
}

static void draw(struct rig *rig, GChecksum *seen)
{
	const struct intel_work work = { .clocks = 1000,
					 .events[INTEL_EVENT_EU_ACTIVE] = 8000,
					 .events[INTEL_EVENT_PIXELS_RASTERIZED] = 8000,
					 .events[INTEL_EVENT_SAMPLES_LIT] = 8000,
					 .events[INTEL_EVENT_SAMPLES_WRITTEN] = 8000,
					 .events[INTEL_EVENT_THREADS + INTEL_STAGE_CS] = 8,
					 .statistics[INTEL_STAT_IA_VERTICES] = 3 };
	uint32_t vertices;

	rig_write(rig, 0xe458, 0x5004);
	rig_work(rig, &work);
	vertices = rig_read(rig, 0x2310);
	g_checksum_update(seen, (const guchar *)&vertices, sizeof(vertices));
	rig_reset(rig);
	rig_work(rig, &work);
}

static void run_workloads(struct rig *rig, const char *gpu, GChecksum *seen)
{
	for (enum scene_kind kind = 0; kind < SCENE_KINDS; kind++) {
		struct scene scene;

		if (!scene_build(&scene, rig, gpu, kind))
			continue;
		scene_run(&scene);
		g_checksum_update(seen, (const guchar *)rig_memory(rig, SCENE_TARGET), SCENE_BYTES);
		g_checksum_update(seen, (const guchar *)scene.work.statistics,
				  sizeof(scene.work.statistics));
	}
}

static void wait_and_compete(struct rig *rig, GChecksum *seen)
{
	uint32_t *flag = rig_memory(rig, DATA + 0x2000);
	uint32_t seqno;
	guchar overtook;

	*flag = 0;
	emit_wait(rig, DATA + 0x2000);
	EMIT(rig, MI_END);
	*rig_memory(rig, BATCH(1)) = MI_END;
	rig->hold_preemption = true;
	rig_submit(rig, 1, BATCH(0));
	rig_run(rig, MS);
	seqno = rig_submit(rig, 2, BATCH(1));
	rig_run(rig, MS);
	overtook = rig_done(rig, 2, seqno);
	g_checksum_update(seen, &overtook, 1);
	*flag = 1;
	rig_run(rig, MS);
}

/* Goes once round the buffer, and on until it overflows. */
static void stream(struct rig *rig, GChecksum *seen)
{
	const struct intel_oa_traits *oa = rig->gt->oa[0]->traits;

	/* A lap of the buffer takes about 2 ms. */
	if (rig->verx10 >= 200)
		rig_start_oa(rig, PEC64U64_B8_C8, 7);
	else
		rig_start_oa(rig, 5, 5 + oa->timestamp_shift);
	rig_execute(rig, 1);
	rig_run(rig, MS);
	rig_write(rig, oa->head,
		  (OA_BUFFER + rig_oa_tail(rig)) | (oa->head == oa->buffer_in_ggtt.offset));
	if (oa->mmio_trigger)
		rig_write(rig, oa->mmio_trigger, 0xc0ffee);
	/* The overflow writes over the triggered report, so the first look is before that. */
	for (unsigned int i = 0; i < 3; i++) {
		rig_run(rig, i ? 2 * MS : MS / 10);
		g_checksum_update(seen, (const guchar *)rig_memory(rig, OA_BUFFER), OA_BUFFER_SIZE);
	}
}

/* Reports of the video engines' unit, up to and across the buffer's end. */
static void stream_media(struct rig *rig, GChecksum *seen)
{
	struct intel_gt *media = rig->gpu->gts[1];
	const struct intel_oa *oa = media->oa[media->oa_count > 1];
	struct intel_engine *enhancement = &media->engines[1];

	rig_write(rig, oa->counters->traits->selects.first, 0x200);
	rig_write(rig, oa->traits->head, OA_BUFFER + OA_BUFFER_SIZE - 640);
	rig_write(rig, oa->traits->buffer, OA_BUFFER | 1);
	rig_write(rig, oa->traits->resume.offset, oa->traits->resume.mask);
	rig_write(rig, oa->traits->tail, OA_BUFFER + OA_BUFFER_SIZE - 640);
	for (unsigned int i = 0; i < 6; i++) {
		rig_write(rig, oa->traits->enable.offset, (i < 5 ? 1 : 2) << 1 | 1);
		rig_keep_busy(rig, i % 2 ? enhancement : &media->engines[0], 100000);
		rig_write(rig, oa->traits->mmio_trigger, 0xc0ffee);
	}
	g_checksum_update(seen, (const guchar *)rig_memory(rig, OA_BUFFER), OA_BUFFER_SIZE);
}

/* DG2's only 64-bit counters, and its only choice of formats, are in the compute unit. */
static void capture_compute(struct rig *rig, GChecksum *seen)
{
	struct intel_engine *compute = &rig->gt->engines[2];
	struct intel_oa *oa = intel_oa_context_unit(compute);

	rig_write(rig, compute->traits->base + RING_CONTEXT_CONTROL, 0x1000100);
	for (unsigned int format = 1; format <= 2; format++) {
		uint32_t report[INTEL_MAX_REPORT_SIZE / 4] = { 0 };

		rig_write(rig, oa->traits->enable.offset, format << 1 | 1);
		g_checksum_update(seen, (const guchar *)report,
				  intel_oa_capture(oa, 1, OA_SNAPSHOT, report));
	}
}

static char *observe(const char *gpu, const char *driver, const char *fault)
{
	g_autoptr(GChecksum) seen = g_checksum_new(G_CHECKSUM_MD5);
	struct rig *rig = rig_under(gpu, driver, fault);

	rig_program_test_logic(rig);
	if (rig->verx10 >= 200) {
		rig_write(rig, 0x13000, 0x3e00);
		rig_write(rig, 0x13008, 0x5a00);
		rig_write(rig, 0x13010, 0x6805);
		rig_write(rig, 0x13018, 0x1801);
		rig_write(rig, 0x13020, 0x0605);
	}
	rig_start_oa(rig, rig_default_format(rig), -1);
	take_snapshots(rig, seen);
	draw(rig, seen);
	run_workloads(rig, gpu, seen);
	if (rig->verx10 >= 60) {
		rig_keep_busy(rig, &rig->gt->engines[1], 100000);
		wait_and_compete(rig, seen);
		/* The wrong address space: not bound in the GGTT, or the GGTT's bit set. */
		emit_snapshot(rig, PPGTT_ONLY | 1, 1);
	}
	take_snapshots(rig, seen);
	if (rig->verx10 >= 75)
		stream(rig, seen);
	/* A smaller format. DG2 and Meteor Lake have none in OAG or OAR. */
	if (rig->verx10 >= 70 && (rig->verx10 <= 120 || rig->verx10 >= 200)) {
		rig_start_oa(rig, rig->verx10 >= 200 ? 1 : 2, -1);
		if (rig->verx10 == 75)
			rig_write(rig, 0x2360, IMAGE(1) | rig_read(rig, 0x2360) | BIT(1));
		take_snapshots(rig, seen);
	}
	if (rig->verx10 == 125)
		capture_compute(rig, seen);
	if (rig->gpu->gt_count > 1)
		stream_media(rig, seen);
	rig_free(rig);
	return g_strdup(g_checksum_get_string(seen));
}

static unsigned int count_unseen(const struct emu_gpu *gpu, const char *driver)
{
	g_autofree char *healthy = observe(gpu->name, driver, NULL);
	g_autofree char *again = observe(gpu->name, driver, NULL);
	unsigned int unseen = 0;

	assert_string_equal(healthy, again);
	for (size_t i = 0; i < emu_intel_family.fault_count; i++) {
		const struct emu_fault *fault = &emu_intel_family.faults[i];
		g_autofree char *faulty = NULL;

		if (!emu_intel_family.has_fault(gpu, driver, i) ||
		    g_strv_contains(tested_elsewhere, fault->name))
			continue;
		faulty = observe(gpu->name, driver, fault->name);
		if (strcmp(faulty, healthy) == 0) {
			print_error("%s changes nothing on %s under %s\n", fault->name, gpu->name,
				    driver);
			unseen++;
		}
	}
	return unseen;
}

static void every_fault_shows(G_GNUC_UNUSED void **state)
{
	unsigned int unseen = 0;

	for (size_t row = 0; row < emu_intel_family.gpu_count; row++) {
		const struct emu_gpu *gpu = &emu_intel_family.gpus[row];

		for (size_t i = 0; i < EMU_DRIVERS && gpu->drivers[i]; i++)
			unseen += count_unseen(gpu, gpu->drivers[i]);
	}
	assert_int_equal(unseen, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(every_fault_shows) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
