/* Before it is measured, every build runs once on the real machine, watched. That warms the page
 * cache for both sides alike, and shows what the runs will use and need. */
#pragma once

#include "measure/trial/harness.h"
#include "measure/trial/sensitivity.h"

typedef struct {
    const char *blind; /* why the runs could not be watched, or NULL; used files are then bare */
    bool execs;        /* a program starts another */
    bool random_device;
    bool updates_files; /* as in a Harness */
    bool cut_short;     /* watching made a run fail, so its used files lack what came after */
    bool makes_files;   /* it leaves some that were not there before */
    char *changing;     /* a file of the kernel's that differs at each reading, or NULL */
    char *shared;       /* a file that runs at the same time would fight over, or NULL */
    bool left_behind;   /* a descendant went on well after its program had ended */
    GError *failure;    /* of the first run that did not end as expected, or NULL */
    bool crashed;       /* it was a signal that ended that run */
    uint64_t
        behaviour; /* a digest of what scripts printed, and how much all runs started and read */
    Sensitivity sensitivity;
    double seconds; /* of the longest run */
} WarmUp;

void warm_up_clear(WarmUp *warm_up);

/* Fills in the builds' used files, and gives up the stages, with a warning, if a program
 * fails only there. A program that fails is an error, unless it crashed: valgrind can then say
 * where. */
bool warm_up_run(Harness *harness, WarmUp *warm_up, GPtrArray *warnings, GError **error);

/* Runs each build once more, in another round, and adds to the used files. Sets `more` if it wrote
 * to a file that it had not written to before. */
bool warm_up_again(Harness *harness, bool *more, GError **error);

/* Only fills in the used files, however the runs end. `worked` says whether all were watched, and
 * ended as expected. */
bool warm_up_first(Harness *harness, bool *worked, GError **error);
