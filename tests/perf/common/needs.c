#include "common/needs.h"

#include "report/report.h"

#define MAY_CRASH "GCT_MAY_CRASH"

GCT_DEFINE_NEED(need_context_ids, "reports with reasons and context ids", &gct_need_streams)
{
	gct_require(t, gct_id_rules(t->gen)->reasons,
		    "%s's reports have no reason and no context id", t->dev->facts.platform->title);
}

GCT_DEFINE_NEED(need_context_unit, "counters for each context (OAR)", &gct_need_streams)
{
	gct_require(t, t->gen->query_needs_context,
		    "%s has no counters for each context; run this on gen12 or later",
		    t->dev->facts.platform->title);
}

GCT_DEFINE_NEED(need_flex_counters, "flex counters", &gct_need_streams)
{
	gct_require(t, gct_test_own_set(t, GCT_SET_BASIC)->registers[GCT_REGISTERS_FLEX].count,
		    "%s has no flex counters", t->dev->facts.platform->title);
}

GCT_DEFINE_NEED(need_config_switch, "switching a stream's config", &gct_need_streams)
{
	gct_test_require_feature(t, GCT_STREAM_SWITCH_CONFIG);
}

GCT_DEFINE_NEED(need_hold_preemption, "holding off preemption", &gct_need_streams)
{
	gct_test_require_feature(t, GCT_STREAM_HOLD_PREEMPTION);
}

GCT_DEFINE_NEED(need_media_unit, "a media unit", &gct_need_streams)
{
	gct_test_require_feature(t, GCT_STREAM_MEDIA_UNITS);
}

bool may_crash(void)
{
	g_autoptr(GString) notes = g_string_new(NULL);

	return gct_env_switch(MAY_CRASH, notes);
}

GCT_DEFINE_NEED(need_leave_to_crash, "GCT_MAY_CRASH=1", NULL)
{
	g_autoptr(GString) notes = g_string_new(NULL);
	const bool allowed = gct_env_switch(MAY_CRASH, notes);

	gct_require(t, allowed,
		    "%sa known driver bug makes this cost a reboot; run it with GCT_MAY_CRASH=1",
		    notes->str);
}
