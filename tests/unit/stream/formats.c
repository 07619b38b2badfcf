/* Lists the formats that have an i915 id, for comparison with the kernel's header. */
#include <stdio.h>

#include "report/format.h"

int main(void)
{
	for (const struct gct_format *const *format = gct_formats(); *format; format++)
		if ((*format)->i915_id)
			printf("%s %u\n", (*format)->name, (*format)->i915_id);
	return 0;
}
