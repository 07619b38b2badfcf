/* Ivybridge and Bay Trail. */
#include "intel/platform/generations/generations.h"

static const struct gct_pipeline pipeline = {
	.isa = GCT_ISA_GEN7,
	.scheme = GCT_SCHEME_GEN7,

	.mocs = MOCS_GEN7_L3,
	.discrete_mocs = 0,
	.pixel_threads = 48 - 1,
	.horizontal_alignment = 0,
	.vertical_alignment = VALIGN_4,
	.preferred_local_memory = 0,

	.selects_pipeline = true,
	.sets_compute_mode = false,
	.local_memory_is_in_l3 = true,
	.constants_in_one_packet = false,
	.constants_take_mocs = true,
	.needs_binding_table_pool = false,
	.has_compute_walker = false,
	.front_end_needs_urb = false,
	.has_untyped_cache = false,
	.discards_by_predicate = false,

	.selecting_sets_clock_gating = false,
	.selecting_3d_needs_draw = true,
	.selecting_compute_clears_cc = false,
	.leaving_compute_needs_vfe = false,
	.urb_state_needs_stalls = true,
	.depth_state_needs_write = false,

	.statistics = ALL_STAGES,
	.ps_invocations_times_4 = false,
};

const struct gct_gen gct_gen7 = {
	.name = "gen7",
	.verx10 = 70,

	.xe_only = false,
	.pinned_addresses = false,
	.has_command_parser = true,
	.has_preemption = false,
	.has_global_sseu = true,
	.context_clock_hz = 0,
	.coherent_pat_index = 0,
	.config_registers = 0,

	.layout = GCT_LAYOUT_GEN7,
	.address_dwords = 1,
	.flush_flags_in_header = false,
	.flush_needs_prelude = false,
	.flush_also_invalidates = true,
	.post_sync_needs_ggtt = false,
	.has_store_qword = false,
	.has_tile_cache = false,

	.pipeline = &pipeline,
	.why_no_draw = NULL,
	.why_no_dispatch = NULL,
	.blits_on_render_engine = false,
	.uses_fast_copy = false,
	.blit_mocs_index = 0,

	.snapshot_path = GCT_SNAPSHOT_PPGTT,
	.ggtt_bit_may_be_ignored = true,
	.counter_switch = GCT_COUNTERS_BY_REGISTER,
	.oacontrol = OACONTROL_FORMAT(5) | OACONTROL_ENABLE,
	.query_needs_context = false,
	.has_flex_counters = false,
	.has_sag_unit = false,
	.counter_map = GCT_COUNTER_MAP_GEN7,
	.why_no_counter_map = NULL,
	.undefined_a_counters = IN_EACH_STAGE(1) | IN_EACH_STAGE(4) | GCT_BIT(44),

	.formats = GCT_FORMATS_IVYBRIDGE,
	.id_rules = {
		.reasons = 0,
		.context_valid = 0,
		.valid_only_at_switch = false,
		.fast_timestamp = false,
		.counts_only_between_timers = false,
		.has_clock_ratio = false,
	},
	.report_time_known = true,
	.timer_repeats_reports = false,
	.snapshot_sure_bytes = 224,
	.timestamp_hz = TICKS_OF_80_NS,

	.subslice_mask_stride = 3,
	.flat_topology = false,
	.cores_per_slice = 0,
	.geometry_pipes = 0,
	.pixel_pipes = 0,
	.banks_per_l3_node = 0,
	.sqidis_of_one_slice = 0,
	.specimen = { .slices = 2, .cores_per_slice = 3, .timestamp_hz = TICKS_OF_80_NS },
};
