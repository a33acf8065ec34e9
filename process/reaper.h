/* The process that stands between cgdiff and each of its children; private to process/.
 *
 * A process group does not hold a descendant that calls setsid(). The reaper does: with
 * PR_SET_CHILD_SUBREAPER every orphan below it becomes its child, and it exits only when it has
 * none. It also notices when cgdiff itself is killed, and ends them then too. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "process/alias.h"

/* In memory that cgdiff, the reaper and the child share. */
typedef struct {
    pid_t pid;
    int start_errno;      /* why the child could not be started, or 0 */
    bool directory_wrong; /* it was chdir() that failed */
    bool ended;           /* the child has been reaped, and the fields below are set */
    int status;
    int64_t start_ns, end_ns;
    bool timed_out, left_behind;
} ReaperReport;

typedef struct {
    const char *program; /* a path */
    char *const *argv, *const *env;
    int streams[3]; /* the child's standard input, output and error; all above 2 */

    /* As in a Process. */
    const char *directory;
    double timeout, linger;
    bool interactive, in_our_place;
    void (*setup)(void *data);
    void *setup_data;
    pid_t first_id;
    const FolderAlias *alias;

    /* A socket. The reaper writes one byte when `pid` is set, and ends the child and its
     * descendants when the other end is shut. */
    int channel;
    ReaperReport *report;
} Reaper;

/* To be called right after fork(), with all signals blocked. */
_Noreturn void reaper_main(const Reaper *reaper);
