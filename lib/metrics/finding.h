/* What is wrong with a set, and where. */
#pragma once

#include "metrics/source.h"

enum gct_rule {
	/* A set with one of these cannot be compiled. */
	GCT_RULE_STACK,
	GCT_RULE_UNKNOWN_NAME,
	GCT_RULE_CYCLE,
	GCT_RULE_TYPE,
	GCT_RULE_MALFORMED,
	GCT_RULE_DUPLICATE_COUNTER,

	GCT_RULE_DUPLICATE_SET,
	GCT_RULE_DUPLICATE_NAME,
	GCT_RULE_UNKNOWN_CHIPSET,
	GCT_RULE_UNKNOWN_FORMAT,
	GCT_RULE_READ_OUTSIDE_FORMAT,
	GCT_RULE_TRUNCATED_REAL,
	GCT_RULE_REGISTER_REFUSED,
	GCT_RULE_MUX_OVERLAP,
	GCT_RULE_MUX_MISSING,
	GCT_RULE_MUX_PARTIAL,
	GCT_RULE_FLEX_MISSING,
	GCT_RULE_IMPOSSIBLE_MAXIMUM,
	GCT_RULE_UNSCALED_PERCENT,
	GCT_RULE_OVERFLOW,
	GCT_RULES,
};

struct gct_finding {
	enum gct_rule rule;
	const struct gct_set_source *set;
	const char *counter; /* Its symbol, or NULL. */
	unsigned int line;
	char *message;
	double seconds; /* For GCT_RULE_OVERFLOW: the interval that it takes. */
};

const char *gct_rule_name(enum gct_rule rule);

/** gct_rule_is_error() - False for a warning: the set works, but not everywhere or not alike. */
bool gct_rule_is_error(enum gct_rule rule);

/** gct_findings_new() - An empty array of struct gct_finding, for g_array_unref(). */
GArray *gct_findings_new(void);

/* These return the new finding, which is valid until the next is added. */
GCT_PRINTF(5)
struct gct_finding *gct_found_in_set(GArray *findings, enum gct_rule rule,
				     const struct gct_set_source *set, unsigned int line,
				     const char *format, ...);
GCT_PRINTF(5)
struct gct_finding *gct_found_in_counter(GArray *findings, enum gct_rule rule,
					 const struct gct_set_source *set, size_t counter,
					 const char *format, ...);

/** gct_finding_subject() - "Set" or "Set.Counter". The caller g_free()s it. */
char *gct_finding_subject(const struct gct_finding *finding);
