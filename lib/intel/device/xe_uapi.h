/*
 * The part of xe's interface that we use, as Debian 12's libdrm has no xe_drm.h. The names are the
 * kernel's, and tests/cli/test_xe_uapi.py compares each with its header. What we leave zero is
 * called "unused". It cannot stand beside that header, so it is not installed.
 */
#pragma once

#include <drm.h>
#include <stdint.h>

#define XE_REQUEST(direction, number, type) \
	DRM_##direction(DRM_COMMAND_BASE + (number), struct type)
#define DRM_IOCTL_XE_DEVICE_QUERY XE_REQUEST(IOWR, 0x0, drm_xe_device_query)
#define DRM_IOCTL_XE_GEM_CREATE XE_REQUEST(IOWR, 0x1, drm_xe_gem_create)
#define DRM_IOCTL_XE_GEM_MMAP_OFFSET XE_REQUEST(IOWR, 0x2, drm_xe_gem_mmap_offset)
#define DRM_IOCTL_XE_VM_CREATE XE_REQUEST(IOWR, 0x3, drm_xe_vm_create)
#define DRM_IOCTL_XE_VM_BIND XE_REQUEST(IOW, 0x5, drm_xe_vm_bind)
#define DRM_IOCTL_XE_EXEC_QUEUE_CREATE XE_REQUEST(IOWR, 0x6, drm_xe_exec_queue_create)
#define DRM_IOCTL_XE_EXEC_QUEUE_DESTROY XE_REQUEST(IOW, 0x7, drm_xe_exec_queue_destroy)
#define DRM_IOCTL_XE_EXEC_QUEUE_GET_PROPERTY XE_REQUEST(IOWR, 0x8, drm_xe_exec_queue_get_property)
#define DRM_IOCTL_XE_EXEC XE_REQUEST(IOW, 0x9, drm_xe_exec)
#define DRM_IOCTL_XE_OBSERVATION XE_REQUEST(IOW, 0xb, drm_xe_observation_param)

struct drm_xe_user_extension {
	uint64_t next_extension;
	uint32_t name;
	uint32_t pad;
};

struct drm_xe_ext_set_property {
	struct drm_xe_user_extension base;
	uint32_t property;
	uint32_t pad;
	uint64_t value;
	uint64_t unused[2];
};

/* Queries */

#define DRM_XE_DEVICE_QUERY_ENGINES 0
#define DRM_XE_DEVICE_QUERY_GT_LIST 3
#define DRM_XE_DEVICE_QUERY_GT_TOPOLOGY 5
#define DRM_XE_DEVICE_QUERY_ENGINE_CYCLES 6
#define DRM_XE_DEVICE_QUERY_UC_FW_VERSION 7
#define DRM_XE_DEVICE_QUERY_OA_UNITS 8
#define DRM_XE_DEVICE_QUERY_EU_STALL 10

struct drm_xe_device_query {
	uint64_t extensions;
	uint32_t query;
	uint32_t size;
	uint64_t data;
	uint64_t unused[2];
};

struct drm_xe_engine_class_instance {
	uint16_t engine_class;
	uint16_t engine_instance;
	uint16_t gt_id;
	uint16_t unused;
};

struct drm_xe_engine {
	struct drm_xe_engine_class_instance instance;
	uint64_t unused[3];
};

struct drm_xe_query_engines {
	uint32_t num_engines;
	struct drm_xe_engine engines[];
};

struct drm_xe_gt {
	uint16_t unused[2];
	uint16_t gt_id;
	uint16_t unused_between[3];
	uint32_t reference_clock;
	uint64_t unused_regions[2];
	uint16_t ip_ver_major;
	uint16_t ip_ver_minor;
	uint32_t unused_after[15];
};

struct drm_xe_query_gt_list {
	uint32_t num_gt;
	struct drm_xe_gt gt_list[];
};

#define DRM_XE_TOPO_DSS_GEOMETRY 1
#define DRM_XE_TOPO_DSS_COMPUTE 2
#define DRM_XE_TOPO_L3_BANK 3
#define DRM_XE_TOPO_EU_PER_DSS 4
#define DRM_XE_TOPO_SIMD16_EU_PER_DSS 5

struct drm_xe_query_topology_mask {
	uint16_t gt_id;
	uint16_t type;
	uint32_t num_bytes;
	uint8_t mask[];
};

struct drm_xe_query_engine_cycles {
	struct drm_xe_engine_class_instance eci;
	int32_t clockid;
	uint64_t engine_cycles;
	uint64_t unused[2];
};

#define DRM_XE_OA_UNIT_TYPE_OAG 0
#define DRM_XE_OA_UNIT_TYPE_OAM 1
#define DRM_XE_OA_UNIT_TYPE_OAM_SAG 2
#define DRM_XE_OA_UNIT_TYPE_MERT 3

#define DRM_XE_OA_CAPS_BASE (1 << 0)
#define DRM_XE_OA_CAPS_SYNCS (1 << 1)
#define DRM_XE_OA_CAPS_OA_BUFFER_SIZE (1 << 2)
#define DRM_XE_OA_CAPS_WAIT_NUM_REPORTS (1 << 3)
#define DRM_XE_OA_CAPS_OAM (1 << 4)
#define DRM_XE_OA_CAPS_OA_UNIT_GT_ID (1 << 5)

struct drm_xe_oa_unit {
	uint64_t extensions;
	uint32_t oa_unit_id;
	uint32_t oa_unit_type;
	uint64_t capabilities;
	uint64_t oa_timestamp_freq;
	uint16_t gt_id;
	uint16_t unused[15];
	uint64_t num_engines;
	struct drm_xe_engine_class_instance eci[];
};

struct drm_xe_query_oa_units {
	uint64_t extensions;
	uint32_t num_oa_units;
	uint64_t oa_units[];
};

/* Memory */

#define DRM_XE_GEM_CPU_CACHING_WB 1
#define DRM_XE_GEM_CPU_CACHING_WC 2
#define DRM_XE_GEM_CREATE_FLAG_NEEDS_VISIBLE_VRAM (1 << 2)

struct drm_xe_gem_create {
	uint64_t extensions;
	uint64_t size;
	uint32_t placement;
	uint32_t flags;
	uint32_t vm_id;
	uint32_t handle;
	uint16_t cpu_caching;
	uint16_t unused[11];
};

struct drm_xe_gem_mmap_offset {
	uint64_t extensions;
	uint32_t handle;
	uint32_t flags;
	uint64_t offset;
	uint64_t unused[2];
};

#define XE_QUERY_UC_TYPE_GUC_SUBMISSION 0

struct drm_xe_query_uc_fw_version {
	uint16_t uc_type;
	uint16_t pad;
	uint32_t branch_ver;
	uint32_t major_ver;
	uint32_t minor_ver;
	uint32_t patch_ver;
	uint32_t pad2;
	uint64_t reserved;
};

#define DRM_XE_VM_CREATE_FLAG_SCRATCH_PAGE (1 << 0)

struct drm_xe_vm_create {
	uint64_t extensions;
	uint32_t flags;
	uint32_t vm_id;
	uint64_t unused[2];
};

#define DRM_XE_VM_BIND_OP_MAP 0
#define DRM_XE_VM_BIND_OP_UNMAP 1

struct drm_xe_vm_bind_op {
	uint64_t extensions;
	uint32_t obj;
	uint16_t pat_index;
	uint16_t unused[5];
	uint64_t range;
	uint64_t addr;
	uint32_t op;
	uint32_t unused_after[9];
};

struct drm_xe_vm_bind {
	uint64_t extensions;
	uint32_t vm_id;
	uint32_t unused[2];
	uint32_t num_binds;
	struct drm_xe_vm_bind_op bind;
	uint32_t unused_between;
	uint32_t num_syncs;
	uint64_t syncs;
	uint64_t unused_after[2];
};

/* Submission */

#define DRM_XE_EXEC_QUEUE_EXTENSION_SET_PROPERTY 0
#define DRM_XE_EXEC_QUEUE_SET_PROPERTY_PRIORITY 0

struct drm_xe_exec_queue_create {
	uint64_t extensions;
	uint16_t width;
	uint16_t num_placements;
	uint32_t vm_id;
	uint32_t flags;
	uint32_t exec_queue_id;
	uint64_t instances;
	uint64_t unused[2];
};

struct drm_xe_exec_queue_destroy {
	uint32_t exec_queue_id;
	uint32_t unused[5];
};

#define DRM_XE_EXEC_QUEUE_GET_PROPERTY_BAN 0

struct drm_xe_exec_queue_get_property {
	uint64_t extensions;
	uint32_t exec_queue_id;
	uint32_t property;
	uint64_t value;
	uint64_t unused[2];
};

#define DRM_XE_SYNC_TYPE_SYNCOBJ 0
#define DRM_XE_SYNC_TYPE_USER_FENCE 2
#define DRM_XE_SYNC_FLAG_SIGNAL (1 << 0)

struct drm_xe_sync {
	uint64_t extensions;
	uint32_t type;
	uint32_t flags;
	union {
		uint32_t handle;
		uint64_t addr;
	};
	uint64_t timeline_value;
	uint64_t unused[2];
};

struct drm_xe_exec {
	uint64_t extensions;
	uint32_t exec_queue_id;
	uint32_t num_syncs;
	uint64_t syncs;
	uint64_t address;
	uint16_t num_batch_buffer;
	uint16_t unused[11];
};

/* Streams */

#define DRM_XE_OBSERVATION_TYPE_OA 0
#define DRM_XE_OBSERVATION_TYPE_EU_STALL 1
#define DRM_XE_OBSERVATION_OP_STREAM_OPEN 0
#define DRM_XE_OBSERVATION_OP_ADD_CONFIG 1
#define DRM_XE_OBSERVATION_OP_REMOVE_CONFIG 2

struct drm_xe_observation_param {
	uint64_t extensions;
	uint64_t observation_type;
	uint64_t observation_op;
	uint64_t param;
};

#define DRM_XE_OBSERVATION_IOCTL_ENABLE _IO('i', 0)
#define DRM_XE_OBSERVATION_IOCTL_DISABLE _IO('i', 1)
#define DRM_XE_OBSERVATION_IOCTL_CONFIG _IO('i', 2)
#define DRM_XE_OBSERVATION_IOCTL_STATUS _IO('i', 3)
#define DRM_XE_OBSERVATION_IOCTL_INFO _IO('i', 4)

#define DRM_XE_OA_EXTENSION_SET_PROPERTY 0
#define DRM_XE_OA_PROPERTY_OA_UNIT_ID 1
#define DRM_XE_OA_PROPERTY_SAMPLE_OA 2
#define DRM_XE_OA_PROPERTY_OA_METRIC_SET 3
#define DRM_XE_OA_PROPERTY_OA_FORMAT 4
#define DRM_XE_OA_PROPERTY_OA_PERIOD_EXPONENT 5
#define DRM_XE_OA_PROPERTY_OA_DISABLED 6
#define DRM_XE_OA_PROPERTY_EXEC_QUEUE_ID 7
#define DRM_XE_OA_PROPERTY_OA_ENGINE_INSTANCE 8
#define DRM_XE_OA_PROPERTY_NO_PREEMPT 9
#define DRM_XE_OA_PROPERTY_NUM_SYNCS 10
#define DRM_XE_OA_PROPERTY_SYNCS 11
#define DRM_XE_OA_PROPERTY_OA_BUFFER_SIZE 12
#define DRM_XE_OA_PROPERTY_WAIT_NUM_REPORTS 13

struct drm_xe_oa_config {
	uint64_t extensions;
	char uuid[36];
	uint32_t n_regs;
	uint64_t regs_ptr;
};

#define DRM_XE_OASTATUS_REPORT_LOST (1 << 0)
#define DRM_XE_OASTATUS_BUFFER_OVERFLOW (1 << 1)
#define DRM_XE_OASTATUS_COUNTER_OVERFLOW (1 << 2)
#define DRM_XE_OASTATUS_MMIO_TRG_Q_FULL (1 << 3)

struct drm_xe_oa_stream_status {
	uint64_t extensions;
	uint64_t oa_status;
	uint64_t unused[3];
};

struct drm_xe_oa_stream_info {
	uint64_t extensions;
	uint64_t oa_buf_size;
	uint64_t unused[3];
};

/* EU stall sampling */

#define DRM_XE_EU_STALL_CAPS_BASE (1 << 0)

struct drm_xe_query_eu_stall {
	uint64_t extensions;
	uint64_t capabilities;
	uint64_t record_size;
	uint64_t per_xecore_buf_size;
	uint64_t unused[5];
	uint64_t num_sampling_rates;
	uint64_t sampling_rates[];
};

#define DRM_XE_EU_STALL_EXTENSION_SET_PROPERTY 0
#define DRM_XE_EU_STALL_PROP_GT_ID 1
#define DRM_XE_EU_STALL_PROP_SAMPLE_RATE 2
#define DRM_XE_EU_STALL_PROP_WAIT_NUM_REPORTS 3
