/* Single runs under valgrind, by a method that follows what the programs turn out to need. */
#pragma once

#include "measure/plan.h"
#include "measure/trial/trial.h"
#include "measure/trial/warm_up.h"
#include "measure/valgrind/outcome.h"

typedef struct Simulator Simulator;

/* Borrows its arguments. What the user should be told of the method goes into `remarks`. */
Simulator *simulator_new(Harness *harness, const Plan *plan, const WarmUp *warm_up, RunSet *remarks,
                         GError **error);
void simulator_free(Simulator *simulator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Simulator, simulator_free)

/* How many runs may go on at once. */
unsigned simulator_jobs(const Simulator *simulator);

/* Whether the two sides of a round can be among them; see `is_apart` in a TrialId. */
bool simulator_keeps_sides_apart(const Simulator *simulator);

/* A rough idea of how many seconds a run will take. */
double simulator_guess_seconds(const Simulator *simulator);

/* Whether measured runs are of relinked binaries. */
bool simulator_relinks(const Simulator *simulator);

/* Sets what a new set is to say of the method and the pairing. */
void simulator_describe(const Simulator *simulator, RunSet *set);

/* Gets ready for RUN_PROBE trials, which take the counters of `model` and are given up after
 * `seconds`. Returns the library that they will load, or NULL if they cannot work. */
const char *simulator_allow_probe(Simulator *simulator, const Profile *model, double seconds);

/* Whether RUN_CALLS trials can work. */
bool simulator_can_count_calls(const Simulator *simulator);

/* Any thread may call this. Setting `cancel` ends the run early. */
Outcome simulator_run(const Simulator *simulator, TrialId id, const gint *cancel);

/* Changes the method to get round an obstacle, if it can. Earlier runs then no longer compare with
 * later ones. No run may be going on. */
bool simulator_adapt(Simulator *simulator, const Outcome *failure);
