/* The runs of one measurement under valgrind, as they are gathered and attributed. */
#pragma once

#include "measure/plan.h"
#include "measure/trial/warm_up.h"

typedef struct Simulation Simulation;

/* Borrows its arguments. `sets` has a place for each side, which simulation_reach() fills. */
Simulation *simulation_new(Harness *harness, const Plan *plan, const WarmUp *warm_up, RunSet **sets,
                           GError **error);
void simulation_free(Simulation *simulation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Simulation, simulation_free)

/* Measures until there are `count` rounds. Should the method have to change on the way, it starts
 * again, with new sets. */
bool simulation_reach(Simulation *simulation, unsigned count, GError **error);

bool simulation_relinks(const Simulation *simulation);

/* Before any round that is relinked: runs both sides as built, and lets that stand for a first
 * round until simulation_reach() is called. */
bool simulation_preview(Simulation *simulation, GError **error);

/* From now on, a CPU that a first round leaves idle may start on the calls round. */
void simulation_expect_calls_round(Simulation *simulation);

/* Adds the calls round to both sides, or to neither if it does not work; unless that has been tried
 * on these sets. Fails only when interrupted. */
bool simulation_add_calls_round(Simulation *simulation, GError **error);

/* Whether the rounds so far show that relinking and paired clocks leave the program's work as it
 * is. If not, more rounds will either show that or change the method. */
bool simulation_is_checked(const Simulation *simulation);

/* Adds a probe to every side, or to none if it does not work; unless that has been tried on these
 * sets. Fails only when interrupted, as do the next two. */
bool simulation_probe(Simulation *simulation, GError **error);

/* Callgrind can count system calls only where the clock is not paired. */
typedef enum { CALLS_PLAIN, CALLS_WITH_SYSTEM_IF_EXACT, CALLS_WITH_SYSTEM } CallsDetail;

/* Adds a RUN_CALLS of round 0 to both sides, or to neither if it does not work or the calls round
 * serves as well. */
bool simulation_count_calls(Simulation *simulation, CallsDetail detail, GError **error);

/* Runs round 0 once more, sets each side's `repeated`, and says whether it cost the very same. */
bool simulation_repeat(Simulation *simulation, bool *exactly, GError **error);
