/* The time that engines wait, which i915 samples, and the interrupts that wake those who wait. */
#include "common/pmu_checks.h"

#define INTERRUPT_ROUNDS 5

GCT_DEFINE_NEED(need_semaphores, "semaphores in memory", &gct_need_intel)
{
	gct_require(t, can_load(t, t->dev->engines, LOAD_SEMAPHORE),
		    "a batch cannot wait on a semaphore on %s; run this on gen8 or later",
		    t->dev->facts.platform->title);
}

GCT_TEST(busy_no_semaphores,
	 .describe = "An engine that executes or idles counts as waiting on neither a semaphore "
		     "nor an event.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_busy_time))
{
	struct gct_pmu_group *group = test_group(t);
	struct spell spell = { 0 };

	for_each_engine (t, engine) {
		if (can_load(t, engine, LOAD_LOOP))
			spell_watch(&spell, meter_in_group(t, group, GCT_PMU_BUSY, engine),
				    load_new(t, t->dev, engine));
		if (has_figure(t, GCT_PMU_SEMAPHORE, engine))
			spell_watch(&spell, meter_in_group(t, group, GCT_PMU_SEMAPHORE, engine),
				    NULL);
		spell_watch(&spell, meter_in_group(t, group, GCT_PMU_EVENT_WAIT, engine), NULL);
	}
	spell_run(&spell, 0, SPELL_INSIDE);
	expect_still(spell.bystanders, spell.bystander_count, "after the work");
}

GCT_TEST(semaphore_wait,
	 .describe = "The time on a semaphore counts as such and as busy, but not as a wait for an "
		     "event, and ends with the wait.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_semaphores, &need_busy_time))
{
	for_each_busy_engine (t, engine) {
		struct load *load = load_of_kind(t, t->dev, engine, LOAD_SEMAPHORE);
		struct meter *semaphore = pmu_meter(t, GCT_PMU_SEMAPHORE, engine);
		struct spell spell = { 0 };

		/* First, as any other event of the engine would keep its sampling going. */
		close_meter(pmu_meter(t, GCT_PMU_SEMAPHORE, engine));
		load_start(load);
		meter_read_moving(semaphore, "once a second reader has closed it");
		load_stop(load);

		spell_watch(&spell, semaphore, load);
		spell_watch(&spell, pmu_meter(t, GCT_PMU_BUSY, engine), load);
		spell_watch(&spell, pmu_meter(t, GCT_PMU_EVENT_WAIT, engine), NULL);
		spell_run(&spell, SHORT_SPELL_NS, SPELL_BOTH);
		expect_still(&semaphore, 1, "after the wait");
	}
}

/* On all CPUs, as the kernel's core counts them. */
static uint64_t interrupts_taken(struct gct_test *t)
{
	g_autofree char *irq_path = g_build_filename(t->dev->gpu.sysfs, "device/irq", NULL);
	uint64_t irq, sum = 0;

	gct_must(t, gct_read_number(irq_path, &irq), "read %s", irq_path);

	g_autofree char *path = g_strdup_printf("/sys/kernel/irq/%" PRIu64 "/per_cpu_count", irq);
	g_autofree char *text = gct_read_text(path);

	if (!text)
		gct_broken(t, "cannot read %s", path);

	g_auto(GStrv) counts = g_strsplit(text, ",", 0);

	for (char **count = counts; *count; count++)
		sum += g_ascii_strtoull(*count, NULL, 10);
	return sum;
}

GCT_TEST(interrupts,
	 .describe =
		 "Each batch that someone has slept on adds an interrupt, and the PMU counts no "
		 "more than the kernel has taken.",
	 .needs = GCT_NEEDS(&gct_need_i915, &need_pmu))
{
	const uint64_t taken_before = interrupts_taken(t);
	const struct meter *meter = pmu_meter(t, GCT_PMU_INTERRUPTS, t->dev->engines);
	struct gct_batch *batch = gct_test_batch(t, GCT_ENGINE_RENDER);

	for (int round = 0; round < INTERRUPT_ROUNDS; round++) {
		struct gct_loop *loop = gct_test_spin(t, batch, GCT_LOOP_PREEMPTIBLE);

		/* The driver keeps the interrupt on after a wait that has timed out. */
		gct_assert_errno(t, gct_batch_wait(batch, SAMPLE_PERIOD_NS), -ETIME,
				 "the batch is still in its loop");

		const uint64_t before = meter->count(meter);

		gct_release(t, loop);
		gct_assert(t, gct_wait_for(meter->count(meter) > before, GCT_PATIENCE_NS),
			   "the end of a batch that was waited for counted as no interrupt");
		gct_test_wait(t, batch);
	}

	const uint64_t counted = meter->count(meter);

	gct_expect_cmp(t, counted, <=, interrupts_taken(t) - taken_before,
		       "the PMU counts interrupts that the kernel never took");
}
