/* Intercepts certain system calls of a process and its descendants, and answers some of them in
 * the kernel's place.
 *
 * The kernel holds each such call until we have seen it (seccomp_unotify(2)). This needs Linux 5.9
 * and no privilege. It is no sandbox. */
#pragma once

#include <sys/types.h>

#include "process/filter.h"
#include "process/process.h"

/* May be copied, and answered later. */
typedef struct {
    const WatchRule *rule;
    long number;
    pid_t thread;
    uint64_t args[6];
    const FolderAlias *alias; /* the process's */

    uint64_t id;
    int listener;
} WatchedCall;

enum { WATCH_IDLE = -1 };

/* Both functions are called from one other thread. */
typedef struct {
    const WatchRule *rules;
    size_t n_rules;

    /* True if it has answered the call, or will. Else the next watcher sees it, and after the last
     * the kernel carries it out. */
    bool (*handle)(const WatchedCall *call, void *data);
    void *data;

    /* For a watcher that holds calls: runs after every call. Returns the
     * nanoseconds after which it should run again at the latest, or WATCH_IDLE. May be NULL. */
    int64_t (*resume)(void *data);
} Watcher;

bool watch_is_available(void);

/* Like process_run(), which is all that it does where watching is not available. Sets the
 * process's `unwatched` then, and also if calls used another architecture's ABI, as those of a
 * 32-bit program do: their numbers mean other things, so no watcher sees them. */
bool watch_run(Process *process, const Watcher *watchers, size_t count, GError **error);

/* The three ways to answer. Each returns true, for a handler to pass on. `result` is negative for
 * an errno. watch_open() has the call give the caller that file, for reading; it returns false,
 * without answering, if `path` is NULL or cannot be opened. */
bool watch_return(const WatchedCall *call, int64_t result);
bool watch_continue(const WatchedCall *call);
bool watch_open(const WatchedCall *call, const char *path);

/* False once a signal has interrupted the call, or its caller has died. */
bool watch_is_held(const WatchedCall *call);

/* Whether other calls are waiting to be seen. */
bool watch_has_queue(const WatchedCall *call);
