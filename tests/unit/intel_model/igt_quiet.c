/*
 * Preloaded by scripts/run-igt. IGT formats every debug line in case its test fails, which in a
 * guest takes minutes for a buffer of reports. This drops those lines, and passes the others on.
 */
#include <stdarg.h>

#define IGT_LOG_DEBUG 0

void igt_vlog(const char *domain, int level, const char *format, va_list arguments);
void igt_log(const char *domain, int level, const char *format, ...);

void igt_log(const char *domain, int level, const char *format, ...)
{
	va_list arguments;

	if (level == IGT_LOG_DEBUG)
		return;
	va_start(arguments, format);
	igt_vlog(domain, level, format, arguments);
	va_end(arguments);
}
