/*
 * Conventions of the whole library: calls that can fail return a negative errno, or, where the
 * message has to name a file and a place, false or NULL with a GError. They never print, skip or
 * exit. Only harness/ and fixture/ end a test.
 */
#pragma once

#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GCT_MUST_CHECK __attribute__((warn_unused_result))
#define GCT_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define GCT_BIT(n) (UINT64_C(1) << (n))
/* The low @bits bits, for 1 to 64. */
#define GCT_MASK(bits) (UINT64_MAX >> (64 - (bits)))
#define GCT_ALIGN(value, unit) (((value) + (unit)-1) / (unit) * (unit))

#define GCT_NS_PER_US UINT64_C(1000)
#define GCT_NS_PER_MS UINT64_C(1000000)
#define GCT_NS_PER_S UINT64_C(1000000000)
#define GCT_PAGE_SIZE 4096u

/* GCT_AUTO(gct_stream) *stream = NULL; releases the object when it goes out of scope. */
#define GCT_AUTO(type) __attribute__((cleanup(type##_auto_release))) struct type
#define GCT_DEFINE_AUTO(type, release)                               \
	static inline void type##_auto_release(struct type **object) \
	{                                                            \
		if (*object)                                         \
			release(*object);                            \
	}

/** gct_now_ns() - CLOCK_MONOTONIC. */
uint64_t gct_now_ns(void);

/** gct_scale() - @value * @numerator / @denominator, with no overflow in between. */
uint64_t gct_scale(uint64_t value, uint64_t numerator, uint64_t denominator);

/** gct_ioctl() - ioctl(2), restarted after signals. Return: its result, or a negative errno. */
int gct_ioctl(int fd, unsigned long request, void *argument);

/** gct_read_text() - A small file's text without outer white space, or NULL. g_free() it. */
char *gct_read_text(const char *path);

/** gct_read_number() - The decimal or 0x number that a sysfs or procfs file holds. */
GCT_MUST_CHECK int gct_read_number(const char *path, uint64_t *value);

/** gct_write_text() - Write @text to an existing sysfs, procfs or debugfs file in one call. */
GCT_MUST_CHECK int gct_write_text(const char *path, const char *text);

/**
 * gct_env_switch() - Whether the environment variable @name says 1, yes, true or on.
 * @notes: Gains a line if the value is neither one of those nor its opposite.
 */
bool gct_env_switch(const char *name, GString *notes);

/** gct_kernel_is_from() - Whether the running kernel is @version, such as "6.11", or later. */
bool gct_kernel_is_from(const char *version);

/** gct_env_word() - The variable @name without outer white space, or NULL if none is left. */
char *gct_env_word(const char *name);

/** gct_supervisor_signals() - SIGCHLD, and each signal that asks us to end and is not ignored. */
sigset_t gct_supervisor_signals(void);
