/* Panther Lake, Wildcat Lake and Nova Lake S. */
#include "intel/platform/generations/generations.h"

static const struct gct_pipeline pipeline = {
	.isa = GCT_ISA_XE2,
	.scheme = GCT_SCHEME_GEN8,

	.mocs = MOCS_INDEX(3), /* Uncached, as in IGT. */
	.discrete_mocs = MOCS_INDEX(3),
	.pixel_threads = 64 - 1,
	.horizontal_alignment = HALIGN_128_BYTES,
	.vertical_alignment = VALIGN_4,
	.preferred_local_memory = 0x1,

	.selects_pipeline = false,
	.sets_compute_mode = true,
	.local_memory_is_in_l3 = false,
	.constants_in_one_packet = true,
	.constants_take_mocs = true,
	.needs_binding_table_pool = true,
	.has_compute_walker = true,
	.front_end_needs_urb = false,
	.has_untyped_cache = true,
	.discards_by_predicate = true,

	.selecting_sets_clock_gating = false,
	.selecting_3d_needs_draw = false,
	.selecting_compute_clears_cc = false,
	.leaving_compute_needs_vfe = false,
	.urb_state_needs_stalls = false,
	.depth_state_needs_write = true,

	.statistics = ALL_STAGES,
	.ps_invocations_times_4 = false,
};

const struct gct_gen gct_xe3 = {
	.name = "Xe3",
	.verx10 = 300,

	.xe_only = true,
	.pinned_addresses = true,
	.has_command_parser = false,
	.has_preemption = true,
	.has_global_sseu = false,
	.context_clock_hz = 0,
	.coherent_pat_index = 2,
	.config_registers = GCT_ALLOWS_FLEX | GCT_ALLOWS_OAG | GCT_ALLOWS_XE_HP_OAG | GCT_ALLOWS_OAM | GCT_ALLOWS_XE2,

	.layout = GCT_LAYOUT_XE3,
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
	.uses_fast_copy = true,
	.blit_mocs_index = 3,

	.snapshot_path = GCT_SNAPSHOT_PPGTT,
	.ggtt_bit_may_be_ignored = false,
	.counter_switch = GCT_COUNTERS_BY_STREAM,
	.oacontrol = 0,
	.query_needs_context = true,
	.has_flex_counters = true,
	.has_sag_unit = true,
	.counter_map = GCT_COUNTER_MAP_XE2,
	.why_no_counter_map = NULL,
	.undefined_a_counters = 0,

	.formats = GCT_FORMATS_PEC | GCT_FORMATS_OAM,
	.id_rules = {
		.reasons = GEN12_REASONS,
		.context_valid = GCT_BIT(16),
		.valid_only_at_switch = true,
		.fast_timestamp = false,
		.counts_only_between_timers = true,
		.has_clock_ratio = false,
	},
	.report_time_known = true,
	.timer_repeats_reports = false,
	.snapshot_sure_bytes = 0,
	.timestamp_hz = 0,

	.subslice_mask_stride = 8,
	.flat_topology = true,
	.cores_per_slice = 6,
	.geometry_pipes = 1,
	.pixel_pipes = 2,
	.banks_per_l3_node = 4,
	.sqidis_of_one_slice = 2,
	.specimen = { .slices = 1, .cores_per_slice = 32, .timestamp_hz = TICKS_OF_USUAL_CRYSTAL },
};
