/* The one pipeline: warm up; run rounds, attribute and judge them until the schedule says stop;
 * then check and explain the verdict. Start at measure_pair(). */
#include "measure/measure.h"

#include "base/path_text.h"
#include "measure/checks/checks.h"
#include "measure/native/native.h"
#include "measure/program_text.h"
#include "measure/standing.h"
#include "measure/trial/identity.h"
#include "measure/trial/piped.h"
#include "measure/trial/staging.h"
#include "measure/valgrind/simulation.h"
#include "model/notice.h"
#include "model/usage.h"
#include "verdict/checks/usage.h"
#include "verdict/validity/outputs.h"

typedef struct {
    const Plan *plan;
    const RunSet *baseline; /* the old side, if only the new one is measured; or NULL */
    Harness *harness;
    WarmUp warm_up;
    GPtrArray *warnings; /* of the warm-up */
    gint64 began;        /* on the real-time clock */
    GTimer *clock;

    /* One of the two makes the runs, and fills the sets. */
    Simulation *simulation;
    Native *native;
    RunSet *sets[SIDE_COUNT];
} Measurement;

static void measurement_clear(Measurement *m)
{
    simulation_free(m->simulation);
    native_free(m->native);
    for (Side side = 0; side < SIDE_COUNT; side++)
        runset_free(m->sets[side]);
    warm_up_clear(&m->warm_up);
    harness_free(m->harness);
    g_clear_pointer(&m->warnings, g_ptr_array_unref);
    g_clear_pointer(&m->clock, g_timer_destroy);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Measurement, measurement_clear)

static bool prepare(Measurement *m, const Subject *subjects, unsigned n_sides, GError **error)
{
    const Plan *plan = m->plan;
    bool is_native = plan->tool == TOOL_NATIVE;

    m->warnings = notices_new();
    m->clock = g_timer_new();
    m->began = g_get_real_time();
    if ((is_native && !native_check_plan(plan, error)) ||
        !(m->harness = harness_new(subjects, n_sides, &plan->run, error)))
        return false;
    /* A stage may be a copy on another file system, and a path's length costs next to no time. */
    if (!is_native)
        staging_choose(m->harness);
    if (!warm_up_run(m->harness, &m->warm_up, m->warnings, error))
        return false;

    for (Side side = 0; side < n_sides; side++)
        m->sets[side] = identity_new_set(m->harness, side);
    if (is_native)
        m->native = native_new(m->harness, plan, &m->warm_up, m->sets, error);
    else
        m->simulation = simulation_new(m->harness, plan, &m->warm_up, m->sets, error);
    return m->native || m->simulation;
}

static RunSet *new_side(const Measurement *m)
{
    return m->sets[m->harness->n_sides - 1];
}

/* NULL for a side alone. */
static const RunSet *old_side(const Measurement *m)
{
    return m->harness->n_sides > 1 ? m->sets[SIDE_OLD] : m->baseline;
}

/* NULL if the sides cannot be compared; the caller's own comparison will say why. */
static Comparison *judge(const Measurement *m)
{
    CompareOptions options = m->plan->compare;

    options.match.by = BY_FUNCTION; /* other rows are only for show */
    if (usage_is_counter(options.decide) &&
        !profile_find_counter(runset_run(new_side(m), 0)->profile, options.decide))
        options.decide = NULL; /* it is counted after the rounds */
    return compare_sides(old_side(m), new_side(m), &options, NULL);
}

/* Rounds differ by their seeds, which pairing cancels. What matters is whether one repeats. */
static bool look_alone(Measurement *m, Standing *standing, GError **error)
{
    bool repeats = true;

    if (m->simulation && !new_side(m)->repeated &&
        (!m->plan->rounds || outputs_vary(new_side(m))) &&
        !simulation_repeat(m->simulation, &repeats, error))
        return false;
    *standing = standing_of_side(*standing, m->plan, new_side(m));
    standing->is_exposed |= !repeats;
    return true;
}

/* Sets `wants_probe`. Returns whether more rounds of ours could be compared. */
static bool update_standing(const Measurement *m, Standing *standing, bool *wants_probe)
{
    g_autoptr(Comparison) comparison = judge(m);
    if (!comparison)
        return false;

    *standing = standing_of_pair(*standing, m->plan, comparison);
    standing->is_exact &= m->simulation && simulation_is_checked(m->simulation);
    /* One round alone has only an assumed interval to ask for a probe by. */
    *wants_probe = m->simulation && comparison->conclusion.wants_probe &&
                   (!standing->may_be_plain || comparison->sampling.noise_measured);
    return standing->rounds == runset_count(new_side(m), RUN_MEASURED) &&
           (!m->baseline || standing->rounds < runset_count(m->baseline, RUN_MEASURED));
}

/* Sets `is_over` if more rounds of ours could not be compared. */
static bool look_at_pair(Measurement *m, Standing *standing, bool *is_over, GError **error)
{
    bool wants_probe = false;

    *is_over = !update_standing(m, standing, &wants_probe);
    if (!*is_over && standing->may_be_plain && standing->rounds == 1) {
        if (!simulation_add_calls_round(m->simulation, error))
            return false;
        update_standing(m, standing, &wants_probe);
    }
    if (!wants_probe)
        return true;
    if (!simulation_probe(m->simulation, error))
        return false;
    update_standing(m, standing, &wants_probe);
    return true;
}

/* The binaries have to run as built in any case, and with the calls round that may be enough. */
static bool look_as_built(Measurement *m, Standing *standing, StopReason *reason, GError **error)
{
    bool is_over = false;

    if (!simulation_preview(m->simulation, error) || !look_at_pair(m, standing, &is_over, error))
        return false;
    *reason = schedule_stop(m->plan, standing);
    standing->rounds = 0;
    return true;
}

static bool run_rounds(Measurement *m, StopReason *reason, GError **error)
{
    Standing standing =
        standing_at_start(m->plan, old_side(m), new_side(m), harness_cycle(m->harness));
    double first = g_timer_elapsed(m->clock, NULL);

    if (standing.may_be_plain)
        simulation_expect_calls_round(m->simulation);
    if (standing.may_be_plain && simulation_relinks(m->simulation) &&
        !look_as_built(m, &standing, reason, error))
        return false;
    for (bool is_over = false; !is_over && *reason == STOP_NOT_YET;) {
        unsigned rounds = schedule_next(m->plan, &standing);
        if (!(m->native ? native_reach(m->native, rounds, &standing, error)
                        : simulation_reach(m->simulation, rounds, error)) ||
            !(standing.is_alone ? look_alone(m, &standing, error)
                                : look_at_pair(m, &standing, &is_over, error)))
            return false;
        standing.seconds = g_timer_elapsed(m->clock, NULL);
        standing.round_seconds = (standing.seconds - first) / rounds;
        *reason = schedule_stop(m->plan, &standing);
    }
    return true;
}

/* A difference in output counts only if each side repeats its own. */
static bool look_into_output(Measurement *m, GError **error)
{
    OutputMatch match = outputs_compare(old_side(m), new_side(m), NULL);
    bool exactly = false;

    if (m->plan->compare.output_may_differ || match == OUTPUT_SAME ||
        (match == OUTPUT_DIFFERS && runset_count(new_side(m), RUN_MEASURED) > 1))
        return true;
    return simulation_repeat(m->simulation, &exactly, error);
}

static bool measure_rounds(Measurement *m, GError **error)
{
    StopReason reason = STOP_NOT_YET;
    GError *failure = NULL;

    if (m->simulation)
        return run_rounds(m, &reason, error) &&
               (old_side(m) ? look_into_output(m, error) : simulation_probe(m->simulation, error));
    if (native_begin(m->native, g_timer_elapsed(m->clock, NULL), &failure))
        run_rounds(m, &reason, &failure);
    return native_end(m->native, reason, failure, error);
}

static Checks checks_of(Measurement *m)
{
    return (Checks){m->harness, &m->warm_up, m->sets, g_timer_elapsed(m->clock, NULL),
                    m->plan->compare.decide != NULL};
}

/* Calls say why something changed. */
static bool explain_verdict(Measurement *m, const Comparison *comparison, GError **error)
{
    int syscalls = usage_find(&comparison->totals, USAGE_SYSCALLS);
    CallsDetail detail = CALLS_PLAIN;
    TimeCause cause = comparison->time.cause;

    if (comparison->time.bearing == TIME_OVERRULES &&
        (syscalls < 0 || cause == TIME_IN_WAITING || cause == TIME_IN_SYSCALLS))
        detail = CALLS_WITH_SYSTEM;
    else if (syscalls >= 0 &&
             verdict_is_finding(comparison->totals.counters[syscalls].estimate.verdict))
        detail = CALLS_WITH_SYSTEM_IF_EXACT;
    return (!m->plan->simulation.calls && comparison->conclusion.verdict == VERDICT_UNCHANGED) ||
           simulation_count_calls(m->simulation, detail, error);
}

static bool check_verdict(Measurement *m, GError **error)
{
    g_autoptr(Comparison) comparison = m->simulation ? judge(m) : NULL;
    const Checks checks = checks_of(m);

    if (comparison && checks_are_wanted(m->plan)) {
        TimeClaim claim = comparison->time.claim;
        g_clear_pointer(&comparison, comparison_free);
        if (!checks_count_usage(&checks, error) || !checks_take_times(&checks, claim, error))
            return false;
        comparison = judge(m);
    }
    return !comparison || explain_verdict(m, comparison, error);
}

/* A record keeps those counters of the real machine that repeat. */
static bool complete_record(Measurement *m, GError **error)
{
    const Checks checks = checks_of(m);
    return !m->simulation || m->baseline || !checks_are_wanted(m->plan) ||
           checks_count_usage(&checks, error);
}

/* Beside the calls, it tells which functions were edited. */
static bool wants_source(const Plan *plan, const RunSet *set)
{
    return plan->simulation.detail >= DETAIL_LINE || runset_calls(set);
}

/* Hands the sets over. */
static bool finish(Measurement *m, RunSet **sets, GError **error)
{
    const Harness *harness = m->harness;
    g_autofree char *modified = m->simulation ? identity_find_modified(harness, m->began) : NULL;

    if (!change_lock_check(harness->change_lock, error))
        return false;
    notices_add_all(new_side(m)->warnings, m->warnings);
    if (modified) {
        new_side(m)->conditions.varies |= LUCK_INPUT;
        notices_add(new_side(m)->warnings, "input-changed",
                    FIELD_TEXT("file", path_base(modified)));
    }
    for (Side side = 0; side < harness->n_sides; side++) {
        sets[side] = g_steal_pointer(&m->sets[side]);
        sets[side]->options.output_may_differ = m->plan->compare.output_may_differ;
        sets[side]->options.per = m->plan->compare.per;
        if (m->simulation && wants_source(m->plan, sets[side]))
            program_text_load(sets[side], harness->subjects[side].directory);
    }
    return true;
}

bool measure_pair(const Subject given[SIDE_COUNT], const Plan *plan, RunSet *sets[SIDE_COUNT],
                  GError **error)
{
    Subject subjects[] = {given[SIDE_OLD], given[SIDE_NEW]};
    g_auto(Measurement) m = {plan};

    return (plan->run.canonical || piped_offer(subjects, &plan->run, error)) &&
           prepare(&m, subjects, SIDE_COUNT, error) && measure_rounds(&m, error) &&
           check_verdict(&m, error) && finish(&m, sets, error);
}

RunSet *measure_alone(const Subject *subject, const Plan *plan, const RunSet *baseline,
                      GError **error)
{
    g_auto(Measurement) m = {plan, baseline};
    RunSet *set = NULL;

    return prepare(&m, subject, 1, error) && measure_rounds(&m, error) &&
                   complete_record(&m, error) && finish(&m, &set, error)
               ? set
               : NULL;
}

bool measure_is_enough(const Comparison *comparison, const Plan *plan)
{
    const RunSet *const *sets = comparison->columns->sets;
    Standing start = standing_at_start(plan, sets[SIDE_OLD], sets[SIDE_NEW], 1);
    Standing standing = standing_of_pair(start, plan, comparison);

    return schedule_stop(plan, &standing) != STOP_NOT_YET;
}

bool measure_wants_checks(const Comparison *comparison, const Plan *plan)
{
    return plan->simulation.calls ||
           (checks_are_wanted(plan) && (!comparison->time.claim.is_final || plan->compare.decide));
}

static void swap_sets(RunSet **a, RunSet **b)
{
    for (Side side = 0; side < SIDE_COUNT; side++) {
        RunSet *set = a[side];
        a[side] = b[side];
        b[side] = set;
    }
}

bool measure_checks(const Subject subjects[SIDE_COUNT], const Plan *plan, RunSet *sets[SIDE_COUNT],
                    GError **error)
{
    Plan as_built = *plan;
    g_auto(Measurement) m = {&as_built};

    as_built.simulation.as_built = true; /* there are no rounds to relink for */
    if (!prepare(&m, subjects, SIDE_COUNT, error))
        return false;
    swap_sets(m.sets, sets);
    bool checked = check_verdict(&m, error) && change_lock_check(m.harness->change_lock, error);
    swap_sets(m.sets, sets);
    for (Side side = 0; side < SIDE_COUNT && checked; side++)
        if (wants_source(plan, sets[side]))
            program_text_load(sets[side], subjects[side].directory);
    return checked;
}

UsedFiles *measure_used_files(const Subject *subject, const Plan *plan, bool *worked,
                              GError **error)
{
    g_autoptr(Harness) harness = harness_new_plain(subject, &plan->run, error);

    return harness && warm_up_first(harness, worked, error)
               ? g_steal_pointer(&harness->builds[0]->used_files)
               : NULL;
}
