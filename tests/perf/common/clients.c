#include "common/clients.h"

#include <math.h>
#include <string.h>

static char *read_text(struct gct_test *t, int fd)
{
	char *text = gct_fdinfo_text(fd);

	if (!text)
		gct_broken(t, "cannot read /proc/self/fdinfo/%d", fd);
	return text;
}

struct gct_fdinfo *read_fdinfo(struct gct_test *t, int fd)
{
	g_autofree char *text = read_text(t, fd);

	return gct_fdinfo_parse(text);
}

/* It parses one line only, since the time that a reading takes widens the bounds. */
static uint64_t read_key(const struct meter *meter)
{
	g_autofree char *text = read_text(meter->t, meter->index);
	g_autofree char *start = g_strconcat("\n", meter->source, ":", NULL);
	const char *found = strstr(text, start) ?: "\n";
	g_autofree char *line = g_strndup(found + 1, strcspn(found + 1, "\n"));
	GCT_AUTO(gct_fdinfo) *info = gct_fdinfo_parse(line);
	uint64_t number = 0;

	if (gct_fdinfo_number(info, meter->source, &number) == -EBADMSG)
		gct_fail(meter->t, "%s is '%s'", meter->name,
			 gct_fdinfo_value(info, meter->source));
	return number;
}

struct meter *fdinfo_meter(struct gct_test *t, int fd, const char *key, double ns_per_count)
{
	const struct meter description = { .count = read_key,
					   .source = g_intern_string(key),
					   .index = fd,
					   .ns_per_count = ns_per_count,
					   .lags = true };

	return meter_new(t, &description, "%s in fdinfo/%d", key, fd);
}

const char *class_name(const struct gct_device *dev, const struct gct_engine *engine)
{
	static const char *const i915[] = { "render", "copy", "video", "video-enhance", "compute" };
	static const char *const xe[] = { "rcs", "bcs", "vcs", "vecs", "ccs" };

	return (dev->driver == GCT_DRIVER_XE ? xe : i915)[engine->engine_class];
}

/* The time comes from the context's image, which it has where it has an address space. */
bool has_client_time(struct gct_test *t)
{
	return t->gen->pinned_addresses;
}

struct meter *client_meter(struct gct_test *t, const struct gct_device *client,
			   const struct gct_engine *engine)
{
	const bool in_ticks = client->driver == GCT_DRIVER_XE;
	const double tick_ns = (double)GCT_NS_PER_S /
			       (client->gen->context_clock_hz ?: client->facts.timestamp_hz);
	g_autofree char *key = g_strconcat(in_ticks ? "drm-cycles-" : "drm-engine-",
					   class_name(client, engine), NULL);
	struct meter *meter = fdinfo_meter(t, client->fd, key, in_ticks ? tick_ns : 1);

	/* i915 takes a tick for whole ns: 0.16 % short at 19.2 MHz, 1 % on gen11. */
	if (!in_ticks)
		meter->finished_share = floor(tick_ns) / tick_ns;
	return meter;
}
