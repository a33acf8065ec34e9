/* What all runs of one measurement share, under valgrind or natively: the programs, their inputs
 * and a temporary folder. measure/trial/trial.h makes the single runs.
 */
#pragma once

#include "measure/trial/changes.h"
#include "measure/trial/program.h"
#include "measure/trial/stage.h"
#include "measure/trial/subject.h"
#include "measure/trial/used_files.h"
#include "model/runset.h"
#include "process/scratch.h"

typedef struct {
    Program *program;
    char *name;         /* its file name on a stage */
    GAsyncQueue *spare; /* its stages that no run is using */
    UsedFiles *used_files;
} Build;

typedef struct {
    const Subject *subjects;
    unsigned n_sides;
    RunOptions options;
    Scratch *scratch;
    ChangeLock *change_lock;

    Build *builds[SIDE_COUNT]; /* parts of one array, which ends in a build with no program */
    unsigned n_builds[SIDE_COUNT];
    char *inputs[SIDE_COUNT];      /* a file that each run can read anew, or NULL */
    char *directories[SIDE_COUNT]; /* where they run, as real paths */

    Scratch *named;     /* may be NULL; else the runs' folders lie here, as in another command */
    bool updates_files; /* a program opens one that is there for reading and writing, or may */
    bool staged;        /* the programs run from stages; may be cleared while there is no trial */
    bool stripped; /* and there they lack the debug sections that strip_is_needed() objects to */
} Harness;

/* Borrows one or two subjects. Fails if a program, folder or input is missing. */
Harness *harness_new(const Subject *subjects, unsigned n_sides, const RunOptions *options,
                     GError **error);

/* For a look at what one side does: it never runs from a warm state. */
Harness *harness_new_plain(const Subject *subject, const RunOptions *options, GError **error);
void harness_free(Harness *harness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Harness, harness_free)

/* The least number of rounds in which every build of either side runs equally often. */
unsigned harness_cycle(const Harness *harness);

/* "the old program (./a.out)", for messages. */
char *harness_describe(const Harness *harness, Side side, unsigned build);
