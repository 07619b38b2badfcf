#include "recording/digits.h"

#define MILLION 1000000

char *gct_put_any_real(char *out, double value)
{
	if (!(fabs(value) < 0x1p63)) {
		g_ascii_formatd(out, GCT_REAL_ROOM, "%f", value);
		return out + strlen(out);
	}
	if (signbit(value))
		*out++ = '-';
	value = fabs(value);

	/* The fraction and the product's rounding error are both exact, so ties are seen as such.
	 */
	uint64_t whole = (int64_t)value;
	const double fraction = value - (double)(int64_t)whole;
	const double product = fraction * MILLION;
	uint32_t millionths = (uint32_t)product;
	double past_half = product - millionths - 0.5;

	if (past_half == 0)
		past_half = fma(fraction, MILLION, -product);
	millionths += past_half > 0 || (past_half == 0 && millionths % 2);
	if (millionths == MILLION) {
		millionths = 0;
		whole++;
	}
	out = gct_put_integer(out, whole);
	*out = '.';
	return gct_put_digits(out + 1, gct_spread_digits(millionths), 6);
}
