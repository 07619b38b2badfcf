/* The driver's side of the GuC's protocol. */
#include "rig.h"

#define SHARED_TABLES 0x60000
#define POLICIES 0x62000
#define ENGINE_MAP 0x63000
#define SAVE_LIST 0x64000
#define REQUESTS 0x65000
#define ANSWERS 0x66000
/* A ring follows its descriptor, and is small so that messages wrap. */
#define RING_OFFSET 64
#define RING_DWORDS 29

#define MAILBOX 0x190240
#define DOORBELL 0x1901f0

enum {
	HEAD,
	TAIL
};

static void ask_by_mailbox(struct rig *rig, uint32_t action, uint32_t first, uint32_t second)
{
	rig_write(rig, MAILBOX, action);
	rig_write(rig, MAILBOX + 4, first);
	rig_write(rig, MAILBOX + 8, second);
	rig_write(rig, DOORBELL, 1);
	assert_int_equal(rig_read(rig, MAILBOX) & GUC_SUCCESS, GUC_SUCCESS);
}

static uint32_t *next_dword(struct rig *rig, uint32_t ring, unsigned int end)
{
	uint32_t *place = rig_memory(rig, ring) + end;
	uint32_t *dword = rig_memory(rig, ring + RING_OFFSET) + *place;

	*place = (*place + 1) % RING_DWORDS;
	return dword;
}

uint32_t rig_hear_guc(struct rig *rig)
{
	const uint32_t *descriptor = rig_memory(rig, ANSWERS);
	uint32_t answer = 0;

	while (descriptor[HEAD] != descriptor[TAIL]) {
		uint32_t length = *next_dword(rig, ANSWERS, HEAD) & 0xff;
		uint32_t header = *next_dword(rig, ANSWERS, HEAD);

		while (--length)
			next_dword(rig, ANSWERS, HEAD);
		rig->guc_mode_changes += header == 0x90001002;
		rig->guc_resets += header == 0x90001008;
		if (header >> 28 != 9)
			answer = header;
	}
	return answer;
}

uint32_t rig_ask_guc(struct rig *rig, const uint32_t *message, size_t length)
{
	*next_dword(rig, REQUESTS, TAIL) = length;
	for (size_t i = 0; i < length; i++)
		*next_dword(rig, REQUESTS, TAIL) = message[i];
	rig_write(rig, DOORBELL, 1);
	return rig_hear_guc(rig);
}

void rig_set_policy(struct rig *rig, unsigned int context, uint32_t priority, uint32_t timeslice_us,
		    uint32_t preempt_timeout_us)
{
	assert_int_equal(ASK_GUC(rig, 0x100b, context, 0x20030001, priority, 0x20010001,
				 timeslice_us, 0x20020001, preempt_timeout_us),
			 GUC_SUCCESS);
}

void rig_list_register(struct rig *rig, uint32_t offset)
{
	uint32_t *count = rig_memory(rig, SHARED_TABLES + 4);

	*rig_memory(rig, SAVE_LIST + 16 * (*count)++) = offset;
}

void rig_start_guc(struct rig *rig)
{
	static const uint32_t rings[] = { REQUESTS + RING_OFFSET, REQUESTS, 4 * RING_DWORDS,
					  ANSWERS + RING_OFFSET,  ANSWERS,  4 * RING_DWORDS };

	*rig_memory(rig, SHARED_TABLES) = SAVE_LIST;
	*rig_memory(rig, SHARED_TABLES + 4100) = POLICIES;
	*rig_memory(rig, SHARED_TABLES + 4104) = ENGINE_MAP;
	rig_write(rig, 0xc194, SHARED_TABLES / 4096 << 1);
	assert_int_equal(rig_read(rig, 0xc000), 1);
	rig_write(rig, 0xc314, 0x110011);
	assert_int_equal(rig_read(rig, 0xc000), 0x8000f0ec);

	for (uint32_t i = 0; i < G_N_ELEMENTS(rings); i++)
		ask_by_mailbox(rig, 0x0508, (0x902 + i) << 16 | 1, rings[i]);
	ask_by_mailbox(rig, 0x4509, 1, 0);
	for (unsigned int id = 0; id < CONTEXTS; id++) {
		assert_int_equal(ASK_GUC(rig, 0x4502, 1, id, 0, 1, 0, 0, 0, 0, 0, IMAGE(id), 0),
				 GUC_SUCCESS);
		assert_int_equal(ASK_GUC(rig, GUC_SET_MODE, id, 1), GUC_SUCCESS);
	}
	rig_run(rig, MS);
	rig->guc_mode_changes = 0;
}
