/* read() as the kernel answers it, for tests of what the library's own reads would hide. */
#pragma once

#include <errno.h>
#include <unistd.h>

/** read_refusal() - The negative errno of one read, or 0 if it succeeds. */
static inline int read_refusal(int fd, void *room, size_t size)
{
	return read(fd, room, size) < 0 ? -errno : 0;
}
