/* Random walks through the states of a stream. One that fails is cut down to what it takes. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/shrink.h"
#include "common/share.h"
#include "harness/internal.h"
#include "machine/bystanders.h"
#include "state.h"

GCT_BINARY("The stream interfaces under generated sequences of calls, edge values and two threads.")

#define PERIOD_NS (300 * GCT_NS_PER_US)
#define STREAMING_STEPS 40
#define OPENING_STEPS 60
#define LONG_ROUNDS 100
#define WALK_TIMEOUT_S 300

/* A wait that is cut short by mistake only makes the report longer or less exact. */
#define SHRINKING_PATIENCE_NS GCT_NS_PER_S
#define SHRINKING_NS (60 * GCT_NS_PER_S)

/* Shared with the process that walks. */
struct progress {
	unsigned int steps_begun;
	bool finished;
};

struct walker {
	struct state start;
	struct progress *progress;
	bool shrinking;
};

static void unmap_progress(void *progress)
{
	munmap(progress, sizeof(struct progress));
}

static void prepare_unit(struct gct_test *t, struct unit_state *unit,
			 const struct gct_oa_unit *real)
{
	unit->unit = real;
	unit->base = periodic_config(t, real, PERIOD_NS);
	for (int slot = 0; slot < CONFIG_SLOTS; slot++) {
		unit->sets[slot] = slot && real == first_unit(t) ? gct_test_other_set(t) :
								   gct_test_unit_set(t, real);
		unit->configs[slot] = scratch_config(t, unit->sets[slot]);
	}
}

static struct walker new_walker(struct gct_test *t, uint32_t units)
{
	const char *rate_limit = gct_stream_traits(t->dev)->max_rate_path;
	struct walker walker = {
		.start = { t, GCT_PATIENCE_NS, .paranoid = true,
			   .has_company = !gct_gpu_is_alone(&t->dev->gpu) },
		.progress = mmap(NULL, sizeof(struct progress), PROT_READ | PROT_WRITE,
				 MAP_SHARED | MAP_ANONYMOUS, -1, 0),
	};

	if (walker.progress == MAP_FAILED)
		gct_broken(t, "cannot map shared memory: %s", g_strerror(errno));
	gct_defer(t, unmap_progress, walker.progress);
	for (unsigned int i = 0; i < t->dev->oa_unit_count; i++)
		if (units & GCT_BIT(i))
			prepare_unit(t, &walker.start.units[i], &t->dev->oa_units[i]);
	set_paranoid(t, true);
	if (rate_limit)
		gct_test_set_number(t, rate_limit, DEFAULT_MAX_RATE_HZ);
	keep_to_one_cpu(t);
	return walker;
}

/* Undoes what the last walk did, however that ended. */
static void return_to_start(struct state *state)
{
	struct gct_test *t = state->t;

	gct_must(t, gct_write_text(gct_stream_traits(t->dev)->paranoid_path, "1"),
		 "write the paranoid sysctl");
	for (struct unit_state *unit = state->units; unit < state->units + GCT_MAX_OA_UNITS;
	     unit++) {
		for (int slot = 0; unit->unit && slot < CONFIG_SLOTS; slot++) {
			const struct gct_config *config = unit->configs[slot];

			if (gct_device_config_id(t->dev, config->uuid, &unit->config_ids[slot]))
				unit->config_ids[slot] =
					gct_must(t, try_add(t, config), "add a config");
		}
	}
}

static _Noreturn void walk_and_exit(struct walker *walker, const GArray *steps)
{
	struct state *state = &walker->start;
	struct gct_test *t = state->t;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (walker->shrinking) {
		const int nowhere = open("/dev/null", O_WRONLY);

		dup2(nowhere, STDOUT_FILENO);
		dup2(nowhere, STDERR_FILENO);
		state->patience_ns = SHRINKING_PATIENCE_NS;
	}
	state->rival = gct_test_context(t, first_unit(t)->engine);
	take_step(state, &(const struct step){ TOGGLE_CONTEXT });
	while (walker->progress->steps_begun < steps->len)
		take_step(state,
			  &g_array_index(steps, struct step, walker->progress->steps_begun++));
	for (unsigned int i = 0; i < t->dev->oa_unit_count; i++)
		close_stream(state, &state->units[i]);
	gct_release(t, state->context);
	gct_release(t, state->rival);
	walker->progress->finished = true;
	gct_end_test(t);
}

/* In a process of its own, so that a failed check ends only the walk. */
static bool fails(const GArray *steps, void *data)
{
	struct walker *walker = data;
	int status;

	return_to_start(&walker->start);
	*walker->progress = (struct progress){ 0 };
	fflush(NULL);

	const pid_t child = fork();

	if (!child)
		walk_and_exit(walker, steps);
	if (child < 0 || waitpid(child, &status, 0) < 0)
		gct_broken(walker->start.t, "cannot run a process: %s", g_strerror(errno));
	return !walker->progress->finished || WEXITSTATUS(status) == GCT_STATUS_FAILURE;
}

static void drop_needless_properties(struct walker *walker, GArray *steps, uint64_t deadline_ns)
{
	for (unsigned int i = 0; i < steps->len; i++) {
		struct step *step = &g_array_index(steps, struct step, i);

		for (unsigned int bit = 1; step->action == OPEN && bit <= FLAWS; bit <<= 1) {
			if (!(step->properties & bit) || gct_now_ns() > deadline_ns)
				continue;
			step->properties &= ~bit;
			if (!fails(steps, walker))
				step->properties |= bit;
		}
	}
}

static void expect_walk(struct walker *walker, GArray *steps)
{
	struct gct_test *t = walker->start.t;
	const unsigned int drawn = steps->len;

	gct_count_check(t);
	if (!fails(steps, walker))
		return;

	const uint64_t deadline_ns = gct_now_ns() + SHRINKING_NS;
	g_autoptr(GString) text = g_string_new(NULL);

	walker->shrinking = true;
	g_array_set_size(steps, walker->progress->steps_begun);
	gct_shrink(steps, fails, walker, deadline_ns);
	drop_needless_properties(walker, steps, deadline_ns);
	for (unsigned int i = 0; i < steps->len; i++) {
		g_autofree char *line = step_text(t, &g_array_index(steps, struct step, i));

		g_string_append_printf(text, "\n  %2u. %s", i + 1, line);
	}
	gct_fail(t,
		 "a sequence of %u steps failed as above. The shortest that was found to fail, for "
		 "root with two configs and a context:%s",
		 drawn, text->str);
}

static unsigned int rounds(const struct gct_test *t)
{
	return t->long_mode ? LONG_ROUNDS : 1;
}

static GArray *new_steps(void)
{
	return g_array_new(false, false, sizeof(struct step));
}

static uint32_t usable_units(struct gct_test *t)
{
	uint32_t units = 0;

	for (unsigned int i = 0; i < t->dev->oa_unit_count; i++)
		if (gct_test_unit_set(t, &t->dev->oa_units[i]))
			units |= GCT_BIT(i);
	gct_require(t, units, "gct has no set for any unit of this GPU");
	return units;
}

static bool is_possible(struct gct_test *t, const struct gct_oa_unit *unit, unsigned int kind)
{
	if (kind & CONTEXT && unit != first_unit(t))
		return false;
	if (kind & SAMPLES)
		return true;
	return t->gen->query_needs_context &&
	       !(kind & TIMER && gct_stream_traits(t->dev)->timer_needs_samples);
}

GCT_TEST(streaming,
	 .describe = "With and without a timer, samples and a context, a stream answers random "
		     "calls as documented, wakes its reader only for reports, and holds none back.",
	 .needs = NEEDS_ROOT_AND_STREAMS, .timeout_s = WALK_TIMEOUT_S)
{
	static const unsigned int kinds[] = {
		SAMPLES | TIMER,   SAMPLES, SAMPLES | TIMER | CONTEXT,
		SAMPLES | CONTEXT, CONTEXT, TIMER | CONTEXT,
	};

	for_each_kind_of_unit (t, unit) {
		const unsigned int index = unit - first_unit(t);
		const struct route route = { GCT_BIT(index), weights_of_streaming };
		struct walker walker = new_walker(t, route.units);

		for (unsigned int i = 0; i < rounds(t) * G_N_ELEMENTS(kinds); i++) {
			const unsigned int kind = kinds[i % G_N_ELEMENTS(kinds)];
			g_autoptr(GArray) steps = new_steps();

			if (!is_possible(t, unit, kind))
				continue;
			draw_open(t, steps, index, kind);
			/* Most of the rules are for a steady timer. */
			draw_steps(t, steps, &route,
				   kind == (SAMPLES | TIMER) ? 3 * STREAMING_STEPS :
							       STREAMING_STEPS / 2);
			append_restart(steps, index);
			expect_walk(&walker, steps);
		}
	}
}

GCT_TEST(opening,
	 .describe =
		 "Random requests for a stream, by root and by a user, are granted exactly where "
		 "no rule forbids them, and otherwise refused with such a rule's error.",
	 .needs = NEEDS_ROOT_AND_STREAMS, .timeout_s = WALK_TIMEOUT_S)
{
	const struct route route = { usable_units(t), weights_of_opening };
	struct walker walker = new_walker(t, route.units);

	for (unsigned int i = 0; i < rounds(t); i++) {
		g_autoptr(GArray) steps = new_steps();

		draw_steps(t, steps, &route, OPENING_STEPS);
		expect_walk(&walker, steps);
	}
}

GCT_TEST(all_units_at_once,
	 .describe = "No call on one unit's stream changes what another unit's must show.",
	 .needs = GCT_NEEDS(&need_media_unit, &gct_need_stream_access, &gct_need_root),
	 .timeout_s = WALK_TIMEOUT_S)
{
	uint8_t weights[ACTIONS];
	const struct route route = { usable_units(t), weights };
	struct walker walker = new_walker(t, route.units);

	memcpy(weights, weights_of_streaming, sizeof(weights));
	weights[CLOSE] = 1;
	for (unsigned int i = 0; i < rounds(t); i++) {
		g_autoptr(GArray) steps = new_steps();

		for (unsigned int unit = 0; unit < t->dev->oa_unit_count; unit++)
			if (route.units & GCT_BIT(unit))
				draw_open(t, steps, unit, SAMPLES | TIMER);
		draw_steps(t, steps, &route, 2 * STREAMING_STEPS);
		expect_walk(&walker, steps);
	}
}
