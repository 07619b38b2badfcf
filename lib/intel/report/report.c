#include "report/report.h"

#include <inttypes.h>

static const char *const reason_names[] = {
	"timer",	 "trigger-1",	"trigger-2",	"context-switch",
	"go-transition", "clock-ratio", "mmio-trigger",
};

const struct gct_id_rules *gct_id_rules(const struct gct_gen *gen)
{
	return &gen->id_rules;
}

unsigned int gct_report_reasons(const struct gct_gen *gen, const void *report)
{
	const unsigned int known = gct_id_rules(gen)->reasons;

	return known ? (gct_report_id(report) >> GCT_REASON_SHIFT) & known : GCT_REASON_TIMER;
}

bool gct_report_context_valid(const struct gct_gen *gen, const void *report)
{
	return gct_report_id(report) & gct_id_rules(gen)->context_valid;
}

/* 0 where there is no context field. */
static unsigned int context_offset(const struct gct_format *format)
{
	switch (format->header) {
	case GCT_HEADER_32:
		return 8;
	case GCT_HEADER_64:
		return 16;
	default:
		return 0;
	}
}

uint32_t gct_report_context(const struct gct_format *format, const void *report)
{
	const unsigned int offset = context_offset(format);

	return offset ? gct_load32(report, offset) : GCT_NO_CONTEXT;
}

uint64_t gct_report_timestamp(const struct gct_format *format, const void *report)
{
	const struct gct_field field = gct_run_field(&format->runs[0], 0);

	return gct_field_read(&field, report);
}

uint64_t gct_report_read(const struct gct_format *format, const void *report, unsigned int slot)
{
	struct gct_field field;

	return gct_format_field(format, slot, &field) ? gct_field_read(&field, report) : 0;
}

uint64_t gct_report_delta(const struct gct_format *format, const void *from, const void *to,
			  unsigned int slot)
{
	struct gct_field field;

	return gct_format_field(format, slot, &field) ? gct_field_delta(&field, from, to) : 0;
}

static void store(void *report, unsigned int offset, uint64_t value, size_t size)
{
	const uint64_t bytes = GUINT64_TO_LE(value);

	memcpy((uint8_t *)report + offset, &bytes, size);
}

void gct_report_write(const struct gct_format *format, void *report, unsigned int slot,
		      uint64_t value)
{
	struct gct_field field;

	if (!gct_format_field(format, slot, &field))
		return;
	store(report, field.offset, value & GCT_MASK(field.bits), field.bits > 40 ? 8 : 4);
	if (field.bits == 40)
		store(report, field.high_offset, value >> 32, 1);
}

void gct_report_write_header(const struct gct_format *format, void *report, uint32_t id,
			     uint32_t context)
{
	const size_t size = format->header == GCT_HEADER_64 ? 8 : 4;

	store(report, 0, id, size);
	if (context_offset(format))
		store(report, context_offset(format), context, size);
}

/* Inlined for each usual width, which takes the tests of it out of the loop. */
static inline void accumulate_run(struct gct_accumulator *sums, struct gct_run run,
				  unsigned int bits, const void *from, const void *to)
{
	run.bits = bits;
	for (unsigned int i = 0; i < run.count; i++) {
		const struct gct_field field = gct_run_field(&run, i);

		sums->slots[field.slot] += gct_field_delta(&field, from, to);
	}
}

void gct_accumulate(struct gct_accumulator *sums, const struct gct_format *format, const void *from,
		    const void *to)
{
	for (const struct gct_run *run = format->runs; run->count; run++) {
		if (run->bits == 32)
			accumulate_run(sums, *run, 32, from, to);
		else if (run->bits == 64)
			accumulate_run(sums, *run, 64, from, to);
		else
			accumulate_run(sums, *run, run->bits, from, to);
	}
}

char *gct_reasons_text(unsigned int reasons)
{
	GString *text = g_string_new(NULL);

	for (size_t bit = 0; bit < G_N_ELEMENTS(reason_names); bit++)
		if (reasons & GCT_BIT(bit))
			g_string_append_printf(text, "%s%s", text->len ? "+" : "",
					       reason_names[bit]);
	if (!text->len)
		g_string_append(text, "none");
	return g_string_free(text, false);
}

static void dump_value(GString *out, unsigned int offset, const char *name, unsigned int bits,
		       uint64_t value)
{
	g_string_append_printf(out, "  @%-3u %-9s u%u 0x%0*" PRIx64, offset, name, bits,
			       (int)bits / 4, value);
}

static void dump_header(GString *out, const struct gct_format *format,
			const struct gct_gen *stream_gen, const void *report)
{
	dump_value(out, 0, "id", 32, gct_report_id(report));
	if (stream_gen && gct_id_rules(stream_gen)->reasons) {
		g_autofree char *reasons = gct_reasons_text(gct_report_reasons(stream_gen, report));

		g_string_append_printf(out, "  %s, context %s", reasons,
				       gct_report_context_valid(stream_gen, report) ? "valid" :
										      "not valid");
	}
	g_string_append_c(out, '\n');
	if (context_offset(format)) {
		dump_value(out, context_offset(format), "context", 32,
			   gct_report_context(format, report));
		g_string_append_c(out, '\n');
	}
}

void gct_report_dump(GString *out, const struct gct_format *format,
		     const struct gct_gen *stream_gen, const void *report, const void *previous)
{
	dump_header(out, format, stream_gen, report);
	for (const struct gct_run *run = format->runs; run->count; run++) {
		for (unsigned int i = 0; i < run->count; i++) {
			const struct gct_field field = gct_run_field(run, i);

			dump_value(out, field.offset, gct_slot_name(field.slot), field.bits,
				   gct_field_read(&field, report));
			if (previous)
				g_string_append_printf(out, "  +%" PRIu64,
						       gct_field_delta(&field, previous, report));
			g_string_append_c(out, '\n');
		}
	}
}
