/*
 * What went wrong with a run and with no one test. Each finding is a failed test igt@runner@...,
 * so that every format and every reader of results.json sees it, and no table can excuse it.
 */
#pragma once

#include "runner/results/folder.h"

#define GCT_FINDING_UNFIT "igt@runner@unfit"
#define GCT_FINDING_KERNEL_LOG "igt@runner@kernel-log"
#define GCT_FINDING_SHARDS "igt@runner@shards"

/* The findings that the runner writes down as it goes. */
enum gct_incident {
	GCT_INCIDENT_ABORTED,
	GCT_INCIDENT_NOT_RESTORED,
	GCT_INCIDENT_KERNEL_WARNING,
	GCT_INCIDENT_COMPLAINT,
	GCT_INCIDENT_LEAK,
	GCT_INCIDENTS
};

/** gct_incident_file() - The name of its file in a results folder. */
const char *gct_incident_file(enum gct_incident incident);

/** gct_finding_new() - A failed test @key whose output is @text, which @folder keeps. Free it. */
struct gct_outcome *gct_finding_new(struct gct_folder *folder, const char *key, const char *text);

/** gct_finding_unfit() - Count the unfit skips of @count folders by cause; NULL if none. Free it.
 */
struct gct_outcome *gct_finding_unfit(struct gct_folder *const *folders, unsigned int count);

/** gct_findings_add() - Append them to the outcomes of @folder, whose jobs have all been read. */
void gct_findings_add(struct gct_folder *folder);
