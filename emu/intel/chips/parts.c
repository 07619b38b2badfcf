#include "intel/chips/parts.h"
#include "intel/eustall/sampler.h"
#include "intel/guc/submission.h"
#include "intel/oa/unit.h"
#include "intel/render/render.h"

static uint32_t part_if(bool present, enum intel_part part)
{
	return present ? part : 0;
}

static uint32_t format_parts(const struct intel_oa_format *format)
{
	uint32_t parts = part_if(format->header != OA_HEADER_GEN5, PART_CLOCK_FIELD);

	for (const struct intel_oa_span *span = format->spans; span->field != OA_END; span++)
		parts |= part_if(span->field == OA_A_DESCENDING, PART_DESCENDING_ROWS) |
			 part_if(span->field == OA_A_HIGH_BYTE, PART_40_BIT_COUNTERS) |
			 part_if(span->field == OA_A_64, PART_64_BIT_COUNTERS);
	return parts;
}

static uint32_t unit_parts(const struct intel_oa_traits *unit)
{
	/* From gen8 the drivers leave the global unit's filter off, and sort reports by their id.
	 */
	bool filters = unit->single_context.offset && !unit->context_valid_bit;
	uint32_t parts = part_if(unit->buffer, PART_STREAM) |
			 part_if(unit->whole_reports, PART_WHOLE_REPORTS) |
			 part_if(unit->context_valid_bit, PART_REPORT_REASONS) |
			 part_if(filters || intel_oa_is_per_context(unit), PART_CONTEXT_COUNTERS) |
			 part_if(unit->mmio_trigger, PART_MMIO_TRIGGER) |
			 part_if(intel_oa_is_media(unit), PART_MEDIA_UNIT);

	/* Only a stream chooses a format: the sources give one layout for Ivybridge's snapshots. */
	for (unsigned int code = 0; code < intel_oa_format_codes(unit); code++)
		if (unit->formats[code])
			parts |= format_parts(unit->formats[code]) |
				 part_if(unit->buffer && unit->formats[code] !=
								 intel_oa_largest_format(unit),
					 PART_SEVERAL_FORMATS);
	return parts;
}

static uint32_t counter_parts(const struct intel_gt_traits *gt,
			      const struct intel_counter_traits *counters)
{
	bool busy = counters->selects.events;

	for (unsigned int i = 0; counters->sources && i < INTEL_A_COUNTERS; i++)
		busy |= counters->sources[i].event == INTEL_EVENT_RENDER_BUSY;
	return part_if(busy, PART_BUSY_COUNTER) |
	       part_if(counters->render_only_busy, PART_RENDER_ONLY_BUSY) |
	       part_if(counters->start_triggers, PART_BOOLEAN_LOGIC) |
	       part_if(counters->mux_first, PART_MUX) | part_if(counters->flexible, PART_FLEX) |
	       part_if(counters->flexible && !gt->image.flex, PART_GLOBAL_FLEX) |
	       part_if(counters->selects.count, PART_SELECTS) |
	       part_if(counters->selects.count == INTEL_A_COUNTERS, PART_PEC);
}

static uint32_t gt_parts(const struct intel_gt_traits *gt, bool xe)
{
	uint32_t parts = 0;

	for (unsigned int i = 0; i < INTEL_MAX_OA_UNITS && gt->oa[i].unit; i++) {
		/* i915 never switches the compute context's unit on. */
		if (xe || gt->oa[i].unit->type != INTEL_OAC)
			parts |= unit_parts(gt->oa[i].unit);
		if (gt->oa[i].counters)
			parts |= counter_parts(gt, gt->oa[i].counters);
	}
	return parts;
}

static uint32_t chip_parts(const struct intel_chip *chip, bool xe)
{
	uint32_t cores = chip->cores.present;
	uint32_t parts = (chip->verx10 < 60 ? PART_SPLIT_SNAPSHOTS : PART_KNOWN_UNITS) |
			 part_if(chip->gtt.ppgtt_levels == 2 &&
					 !chip->gts[0]->oa[0].unit->snapshot_may_be_redirected,
				 PART_USER_GGTT) |
			 part_if(chip->verx10 >= 75, PART_PIXEL_TESTS) |
			 part_if(chip->verx10 >= 75 && chip->verx10 < 200, PART_VERTEX_THREADS) |
			 part_if(chip->verx10 >= 80, PART_EXERCISES) |
			 part_if(chip->verx10 >= 120, PART_UNEQUAL_PIPES) |
			 part_if(intel_render_dispatches(chip->verx10), PART_DISPATCHES) |
			 part_if(cores & (cores + 1), PART_ABSENT_CORE);

	for (unsigned int i = 0; i < INTEL_MAX_GTS && chip->gts[i]; i++)
		parts |= gt_parts(chip->gts[i], xe);
	return parts;
}

uint32_t intel_board_parts(const struct intel_board *board, const char *driver_name)
{
	const struct intel_driver *driver = intel_board_driver(board, driver_name);
	bool guc = driver->submission == &intel_guc_submission;
	bool xe = driver == &board->xe;

	return chip_parts((driver->stand_in ?: board)->chip, xe) |
	       part_if(guc && !xe, PART_LISTED_FLEX) |
	       part_if(xe, PART_ENDLESS_TIMESLICES | PART_DENIED_REGISTERS);
}

uint32_t intel_board_usage(const struct intel_board *board, const char *driver_name)
{
	const struct intel_driver *driver = intel_board_driver(board, driver_name);

	return (driver == &board->xe ? USAGE_XE : USAGE_I915) |
	       (driver->submission == &intel_ring_submission ? USAGE_RING : USAGE_CONTEXT_CLOCK) |
	       (driver->submission == &intel_guc_submission ? USAGE_GUC : 0) |
	       (board->chip->gts[0]->power.forcewake ? USAGE_POWER : 0) |
	       (intel_has_sampler(board->chip) ? USAGE_STALLS : 0);
}
