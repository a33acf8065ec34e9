/* Several runs under valgrind at once, with results that do not depend on which ends first. */
#pragma once

#include "measure/valgrind/simulator.h"

/* What carries over from one batch to the next. */
typedef struct {
    const Simulator *simulator;
    const PlanHooks *hooks;
    unsigned done;  /* runs */
    double seconds; /* that they took, added up */
} Pace;

/* Takes what it wants from the outcome. Returning false ends the batch. No other thread is at work
 * meanwhile, so it may fork a process that goes on to allocate, as reading DWARF does. */
typedef bool (*BatchReceiver)(Outcome *outcome, TrialId id, void *data);

/* Makes the trials, an array of TrialId. Neighbours that share a folder follow one another, and
 * the others may overlap. Hands over each outcome in the order of the array, and reports progress,
 * both in the calling thread. Returns whether all were taken. A spare trial that was left out has
 * an empty outcome. */
bool batch_run(Pace *pace, const GArray *trials, BatchReceiver receive, void *data);
