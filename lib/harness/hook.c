/* --hook: shell commands around the binary, its subtests and their dynamic subtests. */
#include <string.h>

#include "harness/internal.h"

struct hook {
	GStrv events;
	char *command;
};

static const char *const known_events[] = {
	"pre-test",	"pre-subtest", "pre-dyn-subtest",  "post-dyn-subtest",
	"post-subtest", "post-test",   "post-kmod-unbind", "*",
	NULL,
};

static GSList *hooks;

bool gct_hook_add(const char *description)
{
	const char *colon = strchr(description, ':');
	g_autofree char *list = colon ? g_strndup(description, colon - description) : g_strdup("*");
	g_auto(GStrv) events = g_strsplit(list, ",", -1);

	for (char **event = events; *event; event++)
		if (!g_strv_contains(known_events, g_strstrip(*event)))
			return false;

	struct hook *hook = g_new0(struct hook, 1);

	hook->events = g_steal_pointer(&events);
	hook->command = g_strdup(colon ? colon + 1 : description);
	hooks = g_slist_append(hooks, hook);
	return true;
}

static GStrv environment_for(const struct gct_hook_event *event)
{
	g_autofree char *key =
		g_strjoin("@", "igt", gct_options.binary, event->subtest, event->dynamic, NULL);
	const char *const variables[][2] = {
		{ "IGT_HOOK_EVENT", event->name },
		{ "IGT_HOOK_TEST_FULLNAME", key },
		{ "IGT_HOOK_TEST", gct_options.binary },
		{ "IGT_HOOK_SUBTEST", event->subtest },
		{ "IGT_HOOK_DYN_SUBTEST", event->dynamic },
		{ "IGT_HOOK_RESULT", event->result },
		{ "IGT_HOOK_KMOD_UNBIND_MODULE_NAME", NULL },
	};
	GStrv environment = g_get_environ();

	for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
		environment =
			g_environ_setenv(environment, variables[i][0], variables[i][1] ?: "", true);
	return environment;
}

void gct_hook_fire(const struct gct_hook_event *event)
{
	for (const GSList *node = hooks; node; node = node->next) {
		const struct hook *hook = node->data;
		const char *const *events = (const char *const *)hook->events;

		if (!g_strv_contains(events, "*") && !g_strv_contains(events, event->name))
			continue;

		g_auto(GStrv) environment = environment_for(event);
		char *argv[] = { "/bin/sh", "-c", hook->command, NULL };

		g_spawn_sync(NULL, argv, environment, 0, NULL, NULL, NULL, NULL, NULL, NULL);
	}
}

void gct_hook_print_help(void)
{
	g_autofree char *events = g_strjoinv("\n  ", (char **)known_events);

	printf("--hook [EVENTS:]COMMAND runs COMMAND in a shell and ignores its status.\n"
	       "EVENTS is a comma-separated list of these; the default is *:\n  %s\n"
	       "COMMAND finds IGT_HOOK_EVENT, IGT_HOOK_TEST_FULLNAME, IGT_HOOK_TEST,\n"
	       "IGT_HOOK_SUBTEST, IGT_HOOK_DYN_SUBTEST and IGT_HOOK_RESULT in its environment.\n",
	       events);
}
