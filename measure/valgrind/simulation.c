#include "measure/valgrind/simulation.h"

#include <math.h>

#include "measure/schedule.h"
#include "measure/trial/identity.h"
#include "measure/valgrind/attributors.h"
#include "measure/valgrind/batch.h"
#include "measure/valgrind/clock_check.h"
#include "measure/valgrind/probe.h"
#include "measure/valgrind/relink_check.h"
#include "model/notice.h"
#include "process/interrupt.h"

/* Plain string routines can be slow beyond reason. A probe gets this many times as long as a
 * measured run, and some seconds more. */
enum { PROBE_PATIENCE = 10, PROBE_SECONDS = 30 };

/* Of the change: how far that of the calls round may be off. */
static const double FITTING_SHARE = 0.1;

struct Simulation {
    Harness *harness;
    const Plan *plan;
    RunSet *remarks; /* warnings and notes on the measurement as a whole */
    Simulator *simulator;
    Pace pace;
    Attributors *attributors;
    bool expects_calls_round, is_preview;

    /* All of this starts anew when the method changes. */
    RunSet **sets;
    unsigned count;
    bool is_started, probed, tried_calls_round;
    bool uses_time, has_checked_clock, is_checked;
    Outcome spare[SIDE_COUNT]; /* of the calls round, if it was made before it was asked for */
    Outcome failure;
};

Simulation *simulation_new(Harness *harness, const Plan *plan, const WarmUp *warm_up, RunSet **sets,
                           GError **error)
{
    g_autoptr(Simulation) simulation = g_new(Simulation, 1);

    *simulation = (Simulation){harness, plan, runset_new(NULL), .sets = sets};
    simulation->simulator = simulator_new(harness, plan, warm_up, simulation->remarks, error);
    if (!simulation->simulator)
        return NULL;
    simulation->pace = (Pace){simulation->simulator, &plan->hooks};
    simulation->attributors = attributors_new(harness);
    return g_steal_pointer(&simulation);
}

void simulation_free(Simulation *simulation)
{
    if (!simulation)
        return;
    for (Side side = 0; side < SIDE_COUNT; side++)
        outcome_clear(&simulation->spare[side]);
    attributors_free(simulation->attributors);
    outcome_clear(&simulation->failure);
    simulator_free(simulation->simulator);
    runset_free(simulation->remarks);
    g_free(simulation);
}

static void outcome_move(Outcome *to, Outcome *from)
{
    outcome_clear(to);
    *to = *from;
    *from = (Outcome){0};
}

static void start_sets(Simulation *simulation)
{
    simulation->is_started = true;
    simulation->probed = simulation->tried_calls_round = false;
    simulation->uses_time = simulation->has_checked_clock = simulation->is_checked = false;
    for (Side side = 0; side < simulation->harness->n_sides; side++) {
        outcome_clear(&simulation->spare[side]);
        runset_free(simulation->sets[side]);
        simulation->sets[side] = identity_new_set(simulation->harness, side);
        simulation->sets[side]->conditions.sequential = !simulation->plan->rounds;
        simulator_describe(simulation->simulator, simulation->sets[side]);
    }
    RunSet *last = simulation->sets[simulation->harness->n_sides - 1];
    notices_add_all(last->warnings, simulation->remarks->warnings);
    notices_add_all(last->notes, simulation->remarks->notes);
}

/* Takes the run. A set starts with that of its first round. */
static void attribute_and_add(Simulation *simulation, Side side, Run *run, GPtrArray *warnings)
{
    RunSet *set = simulation->sets[side];
    bool is_first = run->role == RUN_MEASURED && run->round == 0;

    attributors_apply(simulation->attributors, side, run,
                      run->role == RUN_CALLS ? DETAIL_ADDRESS : simulation->plan->simulation.detail,
                      warnings);
    if (is_first && (simulation->is_preview || !simulator_relinks(simulation->simulator)))
        attributors_take_code_digest(simulation->attributors, side, run->profile,
                                     &set->program.code_digest);
    g_ptr_array_insert(set->runs, is_first ? 0 : -1, run);
}

static void add_round(Simulation *simulation, Side side, Outcome *outcome)
{
    RunSet *set = simulation->sets[side];

    notices_add_all(set->warnings, outcome->warnings);
    set->conditions.varies |= outcome->varies;
    simulation->uses_time |= outcome->uses_time;
    attribute_and_add(simulation, side, g_steal_pointer(&outcome->run), set->warnings);
}

static bool receive_round(Outcome *outcome, TrialId id, void *data)
{
    Simulation *simulation = data;

    if (id.is_spare || !outcome->run) {
        outcome_move(id.is_spare ? &simulation->spare[id.side] : &simulation->failure, outcome);
        return id.is_spare;
    }
    if (!plan_check_counters(simulation->plan, outcome->run->profile, &simulation->failure.error))
        return false;
    if (simulation->is_preview)
        outcome->run->role = RUN_MEASURED;
    add_round(simulation, id.side, outcome);
    return true;
}

static GArray *trials_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(TrialId));
}

static void trials_add(GArray *trials, Side side, unsigned round, RunRole role)
{
    TrialId id = {side, round, role};
    g_array_append_val(trials, id);
}

/* The side that goes first follows the Thue-Morse sequence (old, new, new, old...), so that state
 * which builds up from run to run favours neither side and no build. */
static void list_rounds(GArray *trials, const Harness *harness, unsigned first, unsigned end)
{
    for (unsigned round = first; round < end; round++) {
        for (unsigned turn = 0; turn < harness->n_sides; turn++) {
            Side side = (turn + (unsigned)__builtin_parity(round)) % harness->n_sides;
            trials_add(trials, side, round, RUN_MEASURED);
            if (harness->options.minus)
                trials_add(trials, side, round, RUN_EMPTY);
        }
    }
}

static void list_as_built(GArray *trials, const Harness *harness)
{
    for (Side side = 0; side < harness->n_sides; side++) {
        trials_add(trials, side, 0, RUN_AS_BUILT);
        if (harness->options.minus)
            trials_add(trials, side, 0, RUN_AS_BUILT_EMPTY);
    }
}

static GArray *list_trials(const Simulation *simulation, unsigned count)
{
    GArray *trials = trials_new();
    bool is_first = !simulation->sets[0]->runs->len;

    if (!simulation->is_preview)
        list_rounds(trials, simulation->harness, simulation->count, count);
    if (is_first && simulator_relinks(simulation->simulator))
        list_as_built(trials, simulation->harness);
    if (!is_first || count > 1 || !simulation->expects_calls_round ||
        simulator_jobs(simulation->simulator) == 1)
        return trials;
    for (Side side = 0; side < SIDE_COUNT; side++)
        g_array_append_vals(trials, &(TrialId){side, CALLS_ROUND, RUN_CALLS, .is_spare = true}, 1);
    return trials;
}

/* Sets the failure if the first rounds show that the method misses the program's work. Where more
 * are to come, the first look's few only raise the question. */
static bool check_method(Simulation *simulation, unsigned count)
{
    Outcome *failure = &simulation->failure;
    unsigned n_sides = simulation->harness->n_sides;

    if (!simulation->is_checked)
        relink_check(&simulation->pace, simulation->sets, n_sides, failure);
    if (!simulation->has_checked_clock && simulation->uses_time && !failure->error) {
        clock_check(&simulation->pace, simulation->sets, n_sides, failure);
        simulation->has_checked_clock = !failure->error;
    }
    simulation->is_checked = !failure->error;
    if (count < SCHEDULE_USUAL_ROUNDS && !simulation->plan->rounds)
        outcome_clear(failure);
    return !failure->error && interrupt_check(&failure->error);
}

bool simulation_is_checked(const Simulation *simulation)
{
    return simulation->is_checked && (simulation->has_checked_clock || !simulation->uses_time);
}

static bool reach(Simulation *simulation, unsigned count, GError **error)
{
    while (simulation->count < count) {
        if (!simulation->is_started)
            start_sets(simulation);
        g_autoptr(GArray) trials = list_trials(simulation, count);
        if (batch_run(&simulation->pace, trials, receive_round, simulation) &&
            check_method(simulation, count)) {
            simulation->count = count;
        } else if (simulator_adapt(simulation->simulator, &simulation->failure)) {
            outcome_clear(&simulation->failure);
            simulation->count = 0;
            simulation->is_started = false;
            simulation->pace = (Pace){simulation->simulator, &simulation->plan->hooks};
        } else {
            g_propagate_error(error, g_steal_pointer(&simulation->failure.error));
            return false;
        }
    }
    return true;
}

void simulation_expect_calls_round(Simulation *simulation)
{
    simulation->expects_calls_round = true;
}

bool simulation_relinks(const Simulation *simulation)
{
    return simulator_relinks(simulation->simulator);
}

bool simulation_preview(Simulation *simulation, GError **error)
{
    simulation->is_preview = true;
    return reach(simulation, 1, error);
}

static void end_preview(Simulation *simulation)
{
    simulation->is_preview = simulation->is_checked = false;
    simulation->count = 0;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        runset_run(simulation->sets[side], 0)->role = RUN_AS_BUILT;
        code_digest_clear(&simulation->sets[side]->program.code_digest);
        code_digest_init(&simulation->sets[side]->program.code_digest);
    }
}

bool simulation_reach(Simulation *simulation, unsigned count, GError **error)
{
    if (simulation->is_preview)
        end_preview(simulation);
    return reach(simulation, count, error);
}

/* Keeps the outcome in an array with a place for each side. */
static bool receive_aside(Outcome *outcome, TrialId id, void *data)
{
    outcome_move(&((Outcome *)data)[id.side], outcome);
    return true;
}

bool simulation_add_calls_round(Simulation *simulation, GError **error)
{
    g_autoptr(GArray) trials = trials_new();
    Outcome *outcomes = simulation->spare;

    if (simulation->tried_calls_round || !simulator_can_count_calls(simulation->simulator))
        return true;
    simulation->tried_calls_round = true;
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (!outcomes[side].run && !outcomes[side].error)
            trials_add(trials, side, CALLS_ROUND, RUN_CALLS);
    if (trials->len)
        batch_run(&simulation->pace, trials, receive_aside, outcomes);

    bool is_whole = outcomes[SIDE_OLD].run && outcomes[SIDE_NEW].run;
    for (Side side = 0; side < SIDE_COUNT && is_whole; side++) {
        add_round(simulation, side, &outcomes[side]);
        simulation->sets[side]->conditions.calls_relinked = simulation_relinks(simulation);
    }
    return interrupt_check(error);
}

/* Other output is no fault: a program that prints in the order of its addresses needs the probe
 * most. But plain routines only add instructions, so with far fewer it did not do the same job. */
static bool probe_is_sound(const Run *probe, const RunSet *set)
{
    const Run *first = runset_run(set, 0);

    return probe_took_effect(probe->profile) &&
           (g_str_equal(probe->output, first->output) ||
            probe->profile->counters[0].total > first->profile->counters[0].total / 2);
}

bool simulation_probe(Simulation *simulation, GError **error)
{
    if (simulation->probed || simulator_relinks(simulation->simulator))
        return true;
    simulation->probed = true;

    unsigned n_sides = simulation->harness->n_sides;
    double seconds =
        PROBE_SECONDS + PROBE_PATIENCE * simulation->pace.seconds / simulation->pace.done;
    const char *library = simulator_allow_probe(
        simulation->simulator, runset_run(simulation->sets[0], 0)->profile, seconds);
    if (!library)
        return true;

    g_autoptr(GArray) trials = trials_new();
    Outcome probes[SIDE_COUNT] = {0};
    for (Side side = 0; side < n_sides; side++)
        trials_add(trials, side, 0, RUN_PROBE);
    bool sound = batch_run(&simulation->pace, trials, receive_aside, probes);
    for (Side side = 0; side < n_sides && sound; side++)
        sound = probe_is_sound(probes[side].run, simulation->sets[side]);

    for (Side side = 0; side < n_sides; side++) {
        if (sound) {
            attributors_add_object(simulation->attributors, side, library);
            attribute_and_add(simulation, side, g_steal_pointer(&probes[side].run),
                              probes[side].warnings);
        }
        outcome_clear(&probes[side]);
    }
    return interrupt_check(error);
}

/* With no rounds of its own, the method has yet to learn what the programs need. */
static bool try_calls(Simulation *simulation, const GArray *trials)
{
    Outcome outcomes[SIDE_COUNT] = {0};
    bool counted = batch_run(&simulation->pace, trials, receive_aside, outcomes), again = false;

    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (counted)
            attribute_and_add(simulation, side, g_steal_pointer(&outcomes[side].run),
                              outcomes[side].warnings);
        else if (outcomes[side].error && !simulation->count)
            again = simulator_adapt(simulation->simulator, &outcomes[side]);
        outcome_clear(&outcomes[side]);
    }
    return again;
}

static double total_of(const RunSet *set, RunRole role, unsigned round)
{
    return (double)runset_find(set, role, round)->profile->counters[0].total;
}

/* The calls round can explain the change, unless its other addresses gave another. */
static bool has_fitting_calls(const Simulation *simulation)
{
    const RunSet *before = simulation->sets[SIDE_OLD], *after = simulation->sets[SIDE_NEW];

    if (!runset_find(after, RUN_CALLS, CALLS_ROUND))
        return false;
    double change = total_of(after, RUN_MEASURED, 0) - total_of(before, RUN_MEASURED, 0);
    double by_calls =
        total_of(after, RUN_CALLS, CALLS_ROUND) - total_of(before, RUN_CALLS, CALLS_ROUND);
    return simulation_relinks(simulation) ||
           fabs(by_calls - change) <= FITTING_SHARE * fabs(change);
}

bool simulation_count_calls(Simulation *simulation, CallsDetail detail, GError **error)
{
    bool real_clock = detail == CALLS_WITH_SYSTEM || (detail == CALLS_WITH_SYSTEM_IF_EXACT &&
                                                      !simulation->uses_time && simulation->count);
    g_autoptr(GArray) trials = trials_new();

    if (!real_clock && has_fitting_calls(simulation))
        return true;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (simulation->count != 1) /* else the noise rests on the calls round */
            runset_remove(simulation->sets[side], RUN_CALLS);
        g_array_append_vals(trials, &(TrialId){side, 0, RUN_CALLS, .has_real_clock = real_clock},
                            1);
    }
    while (simulator_can_count_calls(simulation->simulator) && try_calls(simulation, trials))
        continue;
    return interrupt_check(error);
}

/* A run that fails this time has not repeated. */
bool simulation_repeat(Simulation *simulation, bool *exactly, GError **error)
{
    g_autoptr(GArray) trials = trials_new();
    Outcome again[SIDE_COUNT] = {0};
    RunRole role = simulation->is_preview ? RUN_AS_BUILT : RUN_MEASURED;

    for (Side side = 0; side < simulation->harness->n_sides; side++)
        g_array_append_vals(trials, &(TrialId){side, 0, role, .is_repeat = true}, 1);
    *exactly = batch_run(&simulation->pace, trials, receive_aside, again);
    for (Side side = 0; side < simulation->harness->n_sides; side++) {
        RunSet *set = simulation->sets[side];
        Run *run = again[side].run;
        *exactly =
            *exactly && run &&
            run->profile->counters[0].total == runset_run(set, 0)->profile->counters[0].total;
        g_free(set->repeated);
        set->repeated = run ? g_steal_pointer(&run->output) : NULL;
        outcome_clear(&again[side]);
    }
    return interrupt_check(error);
}
