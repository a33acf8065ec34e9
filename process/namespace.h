/* A namespace of process ids, in which a run gets the same ids as the run that it is paired with.
 * A false answer to getpid() would not do: kill(), wait() and /proc must know the id too. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "process/alias.h"

/* It takes root, or a kernel and container that allow user namespaces and a new /proc. */
bool namespace_is_available(void);

/* For a process that has just been forked; async-signal-safe. Returns true in a descendant whose id
 * in the new namespace is `id`, or else follows from it. The caller only waits for that one, and
 * exits as it does. Returns false, with errno set, in some process that must then exit.
 * `alias` may be NULL. */
bool namespace_enter(pid_t id, const FolderAlias *alias);
