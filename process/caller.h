/* The memory and the /proc entries of a process whose system call is being held. Paths come
 * back as we know them, not by the process's alias. */
#pragma once

#include "process/watch.h"

/* Its memory. Both set errno on failure. */
bool caller_read(const WatchedCall *call, uint64_t address, void *bytes, size_t size);
bool caller_write(const WatchedCall *call, uint64_t address, const void *bytes, size_t size);

/* The path in an argument, made absolute but otherwise as it was given. If `relative`, the argument
 * before it names a folder. NULL if it cannot be read. */
char *caller_path_in(const WatchedCall *call, unsigned argument, bool relative);

/* Likewise for the path that the call's rule names. */
char *caller_path(const WatchedCall *call);

/* The target of a link, or the content of a file, in the caller's folder in /proc; or NULL. */
char *caller_link(const WatchedCall *call, const char *name);
char *caller_file(const WatchedCall *call, const char *name);

/* What one of its descriptors stands for: a path, or a text such as "pipe:[12]"; or NULL. */
char *caller_descriptor(const WatchedCall *call, uint64_t fd);

/* The last number on a line of its status, or 0. "Tgid" gives the id of its process as we know it,
 * and "NStgid" as it knows it itself. */
pid_t caller_status(const WatchedCall *call, const char *field);
