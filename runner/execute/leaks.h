/* Kernel memory that a run's tests made the driver leak, on a kernel that has kmemleak. */
#pragma once

#include "base/base.h"

/** gct_leaks_known() - What kmemleak has found so far; NULL if it cannot be asked. Free it. */
char *gct_leaks_known(void);

/** gct_leaks_scan() - The same after a search, which takes five seconds or more. */
char *gct_leaks_scan(void);

/**
 * gct_leaks_pick() - The objects in @after that @driver allocated for one of @binaries.
 * @before: An earlier list, whose objects are left out.
 *
 * Return: kmemleak's text of each, or NULL if there is none. Free it.
 */
char *gct_leaks_pick(const char *before, const char *after, const char *driver,
		     const GPtrArray *binaries);
