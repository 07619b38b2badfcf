/* Tiger Lake to Raptor Lake, and DG1. */
#include "intel/platform/generations/generations.h"

static const struct gct_pipeline pipeline = {
	.isa = GCT_ISA_GEN12,
	.scheme = GCT_SCHEME_GEN8,

	.mocs = MOCS_INDEX(2),
	.discrete_mocs = MOCS_INDEX(5),
	.pixel_threads = 64 - 1,
	.horizontal_alignment = HALIGN_4_PIXELS,
	.vertical_alignment = VALIGN_4,
	.preferred_local_memory = 0,

	.selects_pipeline = true,
	.sets_compute_mode = false,
	.local_memory_is_in_l3 = false,
	.constants_in_one_packet = true,
	.constants_take_mocs = true,
	.needs_binding_table_pool = false,
	.has_compute_walker = false,
	.front_end_needs_urb = true,
	.has_untyped_cache = false,
	.discards_by_predicate = true,

	.selecting_sets_clock_gating = true,
	.selecting_3d_needs_draw = false,
	.selecting_compute_clears_cc = false,
	.leaving_compute_needs_vfe = false,
	.urb_state_needs_stalls = false,
	.depth_state_needs_write = true,

	.statistics = ALL_STAGES,
	.ps_invocations_times_4 = false,
};

const struct gct_gen gct_gen12 = {
	.name = "gen12",
	.verx10 = 120,

	.xe_only = false,
	.pinned_addresses = true,
	.has_command_parser = false,
	.has_preemption = true,
	.has_global_sseu = true,
	.context_clock_hz = 0,
	.coherent_pat_index = 0,
	.config_registers = GCT_ALLOWS_GEN12_MUX | GCT_ALLOWS_RC6_WAIT | GCT_ALLOWS_FLEX | GCT_ALLOWS_OAG,

	.layout = GCT_LAYOUT_GEN12,
	.address_dwords = 2,
	.flush_flags_in_header = false,
	.flush_needs_prelude = false,
	.flush_also_invalidates = false,
	.post_sync_needs_ggtt = false,
	.has_store_qword = true,
	.has_tile_cache = true,

	.pipeline = &pipeline,
	.why_no_draw = NULL,
	.why_no_dispatch = NULL,
	.blits_on_render_engine = false,
	.uses_fast_copy = false,
	.blit_mocs_index = 0,

	.snapshot_path = GCT_SNAPSHOT_PPGTT,
	.ggtt_bit_may_be_ignored = false,
	.counter_switch = GCT_COUNTERS_BY_STREAM,
	.oacontrol = 0,
	.query_needs_context = true,
	.has_flex_counters = true,
	.has_sag_unit = false,
	.counter_map = GCT_COUNTER_MAP_GEN8,
	.why_no_counter_map = NULL,
	.undefined_a_counters = 0,

	.formats = GCT_FORMATS_GEN8,
	.id_rules = {
		.reasons = GEN12_REASONS,
		.context_valid = GCT_BIT(16),
		.valid_only_at_switch = false,
		.fast_timestamp = false,
		.counts_only_between_timers = false,
		.has_clock_ratio = true,
	},
	.report_time_known = true,
	.timer_repeats_reports = false,
	.snapshot_sure_bytes = UP_TO_B0,
	.timestamp_hz = 0,

	.subslice_mask_stride = 8,
	.flat_topology = false,
	.cores_per_slice = 0,
	.geometry_pipes = 0,
	.pixel_pipes = 0,
	.banks_per_l3_node = 0,
	.sqidis_of_one_slice = 0,
	.specimen = { .slices = 1, .cores_per_slice = 8, .timestamp_hz = TICKS_OF_USUAL_CRYSTAL },
};
