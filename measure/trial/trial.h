/* One run of one program: its folders, arguments and environment, and how it ended.
 *
 * Both sides of a round get the very same paths, so their trials must not exist at the same time,
 * unless they are apart. Trials of different rounds may, in any thread. */
#pragma once

#include "measure/layouts/relinked.h"
#include "measure/libraries/replacement.h"
#include "measure/trial/harness.h"
#include "process/process.h"

/* In an argument, a variable or the --prepare command, this stands for an empty folder that the
 * run has to itself. */
#define TRIAL_SCRATCH "{scratch}"

typedef struct {
    Side side;
    unsigned round;
    RunRole role;
    bool is_quick;       /* only instructions are counted */
    bool has_real_clock; /* whatever else is paired */
    bool is_repeat;      /* it is to show whether an earlier run repeats */
    bool is_spare;       /* it is made only if a worker has nothing else to do, and may fail */
    bool is_apart; /* it has a folder of its own, for which the round's path can be an alias */
} TrialId;

/* Whether two trials must not exist at the same time. */
bool trial_shares_folder(TrialId a, TrialId b);

typedef struct {
    Harness *harness;
    TrialId id;
    unsigned build;
    Scratch *parent; /* of `folder`, unless that is the harness's */
    char *folder;    /* removed with the trial; the caller may keep files of its own there */
    char *shared;    /* if it is apart: the round's path */
    FolderAlias alias;
    Stage *stage; /* NULL if the program runs where it lies */
    char *work;   /* what TRIAL_SCRATCH stands for */
    char **argv, **env;
    char *output_path, *errors_path;
    char *counters_path;      /* the options' `counters_file`, or NULL */
    Relinked *relinked;       /* NULL if the binaries run as they were built */
    Replacement *replacement; /* NULL if the programs find their own libraries */
    Changes *changes;         /* undone with the trial */

    /* Ready for trial_run(); the caller may change it first. */
    Process process;
} Trial;

/* Makes the folders, and runs the options' --prepare command and the run that --warm asks for. */
Trial *trial_new(Harness *harness, TrialId id, GError **error);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

const Build *trial_build(const Trial *trial);

/* Has a trial that is apart know its folder by the round's path, if its process gets a namespace.
 */
void trial_take_alias(Trial *trial);

/* Runs the process as watch_run() does, with one more watcher that keeps what it changes. */
bool trial_run(Trial *trial, const Watcher *watchers, size_t count, GError **error);

/* Once the process has ended: fails, with the tail of its output, unless it did so as the options
 * expect. */
bool trial_finish(const Trial *trial, GError **error);

/* Adds what the program wrote to the options' `counters_file`, if they name one. */
bool trial_add_counters(const Trial *trial, Profile *profile, GError **error);

/* A finished trial as a Run, which takes the profile and `output`. Add it to a set with
 * g_ptr_array_add(). */
Run *trial_to_run(const Trial *trial, Profile *profile, char *output);

/* Sets an error: which program it was, `what` it did, the tails of its output, and the `advice`. */
bool trial_fail(const Trial *trial, const char *what, const char *advice, GError **error);

/* The file that an absolute path stands for: another one if it is on a stage of the trial's, or
 * relinked. */
char *trial_real_path(const Trial *trial, const char *seen);

/* A name for a file that is the same for every run, and for both sides where that can be. */
char *trial_file_name(const Trial *trial, const char *path);
