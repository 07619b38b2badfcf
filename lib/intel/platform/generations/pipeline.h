/* What the workloads need to know about a generation's 3D and compute pipelines. */
#pragma once

#include "device/generation.h"

/* The EUs' instruction set; see workload/isa.c. */
enum gct_isa_version {
	GCT_ISA_GEN5 = 1,
	GCT_ISA_GEN6,
	GCT_ISA_GEN7,
	GCT_ISA_GEN8,
	GCT_ISA_GEN9,
	GCT_ISA_GEN11,
	GCT_ISA_GEN12,
	GCT_ISA_GEN125,
	GCT_ISA_XE2,
};

/* Which packets hold the stages' state. Each scheme has its own code in workload/. */
enum gct_scheme {
	GCT_SCHEME_GEN5 = 1,
	GCT_SCHEME_GEN6,
	GCT_SCHEME_GEN7,
	GCT_SCHEME_GEN8,
};

enum gct_counted_stages {
	GCT_COUNTS_GRAPHICS = 1 << 0,
	GCT_COUNTS_TESSELLATION = 1 << 1,
	GCT_COUNTS_COMPUTE = 1 << 2,
};

struct gct_pipeline {
	enum gct_isa_version isa;
	enum gct_scheme scheme;

	/* Values of fields */
	uint32_t mocs; /* A cache policy under which the CPU sees what was flushed. */
	uint32_t discrete_mocs;
	uint32_t pixel_threads; /* The maximum, as it suits the smallest part. */
	uint32_t horizontal_alignment; /* Of a linear surface. */
	uint32_t vertical_alignment;
	uint32_t preferred_local_memory; /* The code for 16 KiB, where a walker states it. */

	/* Choices of packets */
	bool selects_pipeline; /* From Xe2, Mesa does not. */
	bool sets_compute_mode;
	bool local_memory_is_in_l3; /* Its partition must then be asked for. */
	bool constants_in_one_packet;
	bool constants_take_mocs;
	bool needs_binding_table_pool;
	bool has_compute_walker; /* Else compute work runs on the media pipeline. */
	bool front_end_needs_urb; /* That pipeline's, even for work that reads none. */
	bool has_untyped_cache;
	bool discards_by_predicate; /* Else a pixel shader needs a header to, and ours do not. */

	/* Workarounds */
	bool selecting_sets_clock_gating;
	bool selecting_3d_needs_draw;
	bool selecting_compute_clears_cc;
	bool leaving_compute_needs_vfe;
	bool urb_state_needs_stalls;
	bool depth_state_needs_write; /* Wa_1408224581, Wa_14014148106 */

	/* Statistics registers */
	unsigned int statistics; /* Of enum gct_counted_stages. */
	bool ps_invocations_times_4;
};
