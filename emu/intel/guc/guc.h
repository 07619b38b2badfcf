/*
 * The state of one GT's GuC. No firmware runs: the model answers the messages that the firmware
 * would, as the drivers' abi/ headers define them.
 */
#pragma once

#include "intel/guc/submission.h"

#define GUC_MAX_MESSAGE 256
#define GUC_INSTANCES 32

/* The first dword of an answer that refuses a request. */
#define GUC_FAILURE(code) (0x60000000U | (code))
#define GUC_PROTOCOL_ERROR GUC_FAILURE(0x04)
#define GUC_UNKNOWN_ACTION GUC_FAILURE(0x30)
#define GUC_INVALID_PARAMETERS GUC_FAILURE(0x60)

enum guc_event {
	GUC_EVENT_MODE_DONE = 0x1002,
	GUC_EVENT_CONTEXT_RESET = 0x1008,
	GUC_EVENT_DEREGISTERED = 0x4600,
	GUC_EVENT_TLB_INVALIDATED = 0x7001,
	GUC_EVENT_STATE_CAPTURED = 0x8002,
};

/* What the driver leaves in scratch registers before the firmware starts. */
enum guc_parameter {
	GUC_PARAMETER_LOG,
	GUC_PARAMETER_WORKAROUNDS,
	GUC_PARAMETER_FEATURES,
	GUC_PARAMETER_DEBUG,
	GUC_PARAMETER_ADS,
	GUC_PARAMETERS
};

/* Byte offsets in the tables that the driver shares with the firmware (struct guc_ads). */
#define GUC_ADS_SAVE_LISTS 0
#define GUC_ADS_POLICIES 4100
#define GUC_ADS_SYSTEM_INFO 4104
#define GUC_ADS_CAPTURE_LISTS 4252

/* A command transport buffer: a ring of messages in the GGTT. */
struct guc_ctb {
	uint32_t address;
	uint32_t descriptor;
	uint32_t size;
};

struct guc_context {
	uint32_t id;
	uint32_t address;
	struct guc_queue *queue;
	bool enabled;
	bool disabling; /* The driver waits to hear that it has left the engine. */

	uint32_t priority; /* 0 is the highest. */
	uint32_t timeslice_us; /* 0 for no limit. */
	uint32_t preempt_timeout_us; /* Likewise. */
};

/* The contexts that have work for one engine. */
struct guc_queue {
	struct intel_guc *guc;
	struct intel_engine *engine;
	GQueue waiting; /* By priority, then by arrival. */
	struct guc_context *running;
	uint64_t running_since;
	uint64_t preempting_since;
	unsigned int logical_instance; /* By which contexts and the accounts name the engine. */
	uint64_t accounted_until;
	bool missed_end; /* By a fault, the accounts take the last turn to go on. */
};

/* Where the driver wants the accounts of the engines' use, in the GGTT; 0 for nowhere. */
struct guc_usage {
	uint32_t records;
	uint32_t activity_header;
	uint32_t activity;
};

struct guc_slpc {
	uint32_t shared_data; /* Its GGTT address; 0 until the driver starts the controller. */
	unsigned int min_ratio;
	unsigned int max_ratio;
	uint64_t raised_until;
};

struct intel_guc {
	struct intel_gt *gt;
	bool booted;
	uint32_t parameters[GUC_PARAMETERS];

	bool ctb_enabled;
	struct guc_ctb h2g; /* From the host to the GuC. */
	struct guc_ctb g2h;

	GHashTable *contexts; /* By id. */
	struct guc_queue queues[INTEL_MAX_ENGINES];
	struct guc_slpc slpc;
	struct guc_usage usage;
};

/* guc.c */

void guc_complain(struct intel_guc *guc, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* In the GGTT. They complain of an unmapped page, which reads as zeros. */
void guc_read(struct intel_guc *guc, uint32_t address, void *data, size_t size);
void guc_write(struct intel_guc *guc, uint32_t address, const void *data, size_t size);
uint32_t guc_load(struct intel_guc *guc, uint32_t address);
void guc_store(struct intel_guc *guc, uint32_t address, uint32_t value);
/* The dword at @offset of the shared tables. */
uint32_t guc_ads(struct intel_guc *guc, uint32_t offset);

/* transport.c */

void guc_transport_init(struct intel_guc *guc);
void guc_send_event(struct intel_guc *guc, enum guc_event event, const uint32_t *data,
		    unsigned int length);

/* actions.c */

/* Returns the value to answer with, or a GUC_FAILURE(). @message starts with its header. */
uint32_t guc_act(struct intel_guc *guc, const uint32_t *message, unsigned int length);

/* scheduler.c */

struct guc_queue *guc_queue_of(const struct intel_engine *engine);
void guc_submit(struct guc_context *context);
void guc_enable(struct guc_context *context);
void guc_disable(struct guc_context *context);
/* To be called when a context's priority has changed. */
void guc_requeue(struct guc_context *context);
/* Takes the running context off a drained or preempted engine, and starts the next. */
void guc_switch(struct guc_queue *queue, bool finished);
/* Applies the policies as of now, and returns when that is next needed. */
uint64_t guc_schedule(struct guc_queue *queue);

/* recovery.c */

/* Resets the engine under its running context, if the driver allows. Returns whether it did. */
bool guc_reset_engine(struct guc_queue *queue);
/* Gives the registers in an engine's reset domain their values at power-on. */
void guc_clear_engine_registers(struct intel_engine *engine);

/* slpc.c */

uint32_t guc_slpc_request(struct intel_guc *guc, const uint32_t *message, unsigned int length);
uint32_t guc_control_rc6(struct intel_guc *guc, const uint32_t *message, unsigned int length);
/* Follows the load, and returns when that is next needed. */
uint64_t guc_slpc_update(struct intel_guc *guc);

/* usage.c */

void guc_usage_init(struct intel_guc *guc);
uint32_t guc_place_usage(struct intel_guc *guc, const uint32_t *message, unsigned int length);
uint32_t guc_place_activity(struct intel_guc *guc, const uint32_t *message, unsigned int length);
/* To be called when the queue's running context has been chosen, and when it leaves the engine. */
void guc_account_start(struct guc_queue *queue);
void guc_account_end(struct guc_queue *queue);
