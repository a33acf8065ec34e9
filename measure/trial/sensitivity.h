/* What a program does that would go otherwise if cgdiff mounted its folder, or had the dynamic
 * loader start it. */
#pragma once

#include "measure/trial/used_files.h"
#include "process/watch.h"

typedef struct {
    bool makes_hard_links; /* which cannot cross a mount */
    bool asks_own_path;    /* of /proc, which would give the loader's */
} Sensitivity;

typedef struct {
    Sensitivity *found;          /* added to */
    const UsedFiles *used_files; /* of the run so far */
} SensitivityObserver;

/* Borrows the observer. */
Watcher sensitivity_watcher(SensitivityObserver *observer);
