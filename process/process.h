/* Child processes: fill in a Process and run it. Each child leads a process group of its
 * own, and nothing that it started outlives it. Any thread may call these. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"
#include "process/alias.h"

typedef struct {
    /* Set by the caller. */
    const char *const *argv;
    const char *program;    /* what to execute; by default argv[0], searched in our PATH */
    const char *const *env; /* the whole environment; NULL for ours */
    const char *directory;
    const char *input_path; /* standard input; it is empty without this or `input` */
    GBytes *input;
    GString *output, *errors;              /* appended to; may be the same string */
    const char *output_path, *errors_path; /* or written to files; discarded without either */
    double timeout;                        /* in seconds; 0 for none */
    double linger;      /* how long its descendants may go on after it has ended */
    const gint *cancel; /* may be NULL; once another thread sets it, as if we were interrupted */
    void (*setup)(void *data); /* runs in the child just before exec; async-signal-safe only */
    void *setup_data;
    const FolderAlias *alias; /* only with `first_id`; may be NULL */
    pid_t first_id; /* unless 0, it runs in a namespace, where ids count up from about this one */
    gint stop;      /* with `cancel`: another thread may set this to end it early, with no error */

    /* Keeps our process group and terminal, so that git can ask for a password. If it ends by
     * itself, what it leaves in the background, such as a credential cache, is spared. */
    bool interactive;

    /* Also keeps those, and gets all of our descriptors, such as make's job server; the fields for
     * streams above do not apply. What it leaves in the background is ended. */
    bool in_our_place;

    /* Set by process_run(). */
    bool timed_out;
    bool left_behind;   /* descendants were still there after `linger`, and were ended */
    int status;         /* as from wait() */
    int64_t elapsed_ns; /* from just before exec to its end */
    bool unwatched;     /* see watch_run() */
} Process;

/* Any exit status, and a timeout, count as success here; an interrupt is an error, given after the
 * child and its descendants have ended. */
bool process_run(Process *process, GError **error);

/* A `setup` for a program that may crash. */
void process_forbid_core_dumps(void *unused);

/* The exit status, or -1 if it was killed or timed out. */
int process_exit_status(const Process *process);

/* "exited with status 3", "was killed by SIGSEGV", "was stopped after 10 seconds". */
char *process_describe_end(const Process *process);

/* The last lines of some output, indented and with no final newline, for an error message. */
char *process_tail(const char *output);
