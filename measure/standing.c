#include "measure/standing.h"

#include <math.h>

#include "measure/native/native_results.h"
#include "measure/valgrind/rounds_range.h"
#include "verdict/stats/confidence.h"
#include "verdict/stats/timing.h"
#include "verdict/traits.h"

/* A first look is enough for a change of this share, the bound of the verdict "unchanged", */
static const double PLAIN_SHARE = 0.001;
/* if it is this many times the part of its half-width that more rounds would narrow, */
static const double HALF_WIDTHS = 20;
/* and this many times what luck does to either side. Then no seed is likely to reverse it. */
static const double OWN_RANGES = 4;

/* A counter is in question if it moved by half of what could decide, and more rounds could tell
 * whether that is real. */
static const double SHARE_MEASURED = 0.01, SHARE_ASSUMED = 0.125, LEAST_IN_QUESTION = 25;

/* Misses must also come to this part of the change in instructions, in cycles. The second is for
 * binaries that could be relinked and have only run as built, whose luck may hide some. */
static const double MISSES_PART = 0.25, MISSES_PART_AS_BUILT = 0.025;

/* The calls round counts only instructions, of the whole command. A record needs full rounds. */
static bool can_use_calls_round(const Plan *plan)
{
    return plan->tool != TOOL_NATIVE && !plan->rounds && !plan->simulation.no_pairing &&
           !plan->run.canonical && !plan->run.minus && !plan->run.counters_file;
}

Standing standing_at_start(const Plan *plan, const RunSet *before, const RunSet *after,
                           unsigned cycle)
{
    Standing standing = {
        .cycle = cycle,
        .is_alone = !before,
        .is_identical = before && before->program.identity &&
                        g_strcmp0(before->program.identity, after->program.identity) == 0,
    };

    standing.may_be_plain =
        before && cycle == 1 && !standing.is_identical && can_use_calls_round(plan);
    return standing;
}

static bool all_are_equal(const Comparison *comparison)
{
    for (size_t c = 0; c < comparison->columns->n_counters; c++)
        if (comparison->totals.counters[c].estimate.delta != 0)
            return false;
    return true;
}

static bool is_in_question(const Estimate *estimate, bool layout_measured, double per)
{
    return estimate->verdict == VERDICT_INCONCLUSIVE && (estimate->noise > 0 || layout_measured) &&
           fabs(estimate->delta) >=
               MAX((layout_measured ? SHARE_MEASURED : SHARE_ASSUMED) * estimate->before,
                   LEAST_IN_QUESTION / per);
}

static bool any_in_question(const Comparison *comparison, double per)
{
    const Estimate *instructions = &comparison->totals.counters[0].estimate;
    bool layout_measured = comparison->sampling.layout_measured;
    double cycles = 0;

    for (size_t c = 0; c < comparison->columns->n_counters; c++) {
        const Estimate *estimate = &comparison->totals.counters[c].estimate;
        Traits traits = traits_of(comparison->columns, c);
        if (traits.nature == NATURE_WORK || !is_in_question(estimate, layout_measured, per))
            continue;
        if (!traits.miss)
            return true;
        cycles += traits.miss->cycles * fabs(estimate->delta);
    }
    return cycles >=
           (layout_measured && !instructions->is_relinked ? MISSES_PART_AS_BUILT : MISSES_PART) *
               fabs(instructions->delta);
}

static double own_range(const RunSet *set)
{
    const Run *calls = runset_find(set, RUN_CALLS, CALLS_ROUND);
    RoundsRange range = rounds_range(set);
    double total =
        calls && range.count == 1 ? (double)calls->profile->counters[0].total : range.most;

    return MAX(range.most, total) - MIN(range.least, total);
}

/* Binaries as built stand for matched layouts only if nothing had to be assumed of them. */
static bool calls_round_agrees(const Comparison *comparison, const Plan *plan)
{
    const RunSet *const *sets = comparison->columns->sets;
    const Estimate *estimate = &comparison->totals.counters[0].estimate;

    return (!comparison->sampling.layout_measured || estimate->is_relinked ||
            (estimate->low == estimate->delta && estimate->high == estimate->delta)) &&
           (plan->compare.output_may_differ ||
            g_strcmp0(runset_find(sets[SIDE_OLD], RUN_CALLS, CALLS_ROUND)->output,
                      runset_find(sets[SIDE_NEW], RUN_CALLS, CALLS_ROUND)->output) == 0);
}

static bool is_plain_change(const Comparison *comparison, const Plan *plan)
{
    const Estimate *estimate = &comparison->totals.counters[0].estimate;
    double per = comparison->sampling.per > 0 ? comparison->sampling.per : 1;
    double least = MAX(estimate->low, -estimate->high);

    for (Side side = 0; side < SIDE_COUNT; side++)
        if (least * per < OWN_RANGES * own_range(comparison->columns->sets[side]))
            return false;
    if (comparison->sampling.has_calls_round && !calls_round_agrees(comparison, plan))
        return false;
    return comparison->conclusion.settled && comparison->conclusion.decided_by == 0 &&
           verdict_is_finding(comparison->conclusion.verdict) &&
           least >= PLAIN_SHARE * estimate->before && least >= HALF_WIDTHS * estimate->noise &&
           !any_in_question(comparison, per);
}

Standing standing_of_pair(Standing earlier, const Plan *plan, const Comparison *comparison)
{
    const RunSet *const *sets = comparison->columns->sets;
    int counter = columns_find_counter(comparison->columns, native_results_counter(plan));
    const Estimate *estimate = &comparison->totals.counters[MAX(counter, 0)].estimate;
    Standing standing = earlier;

    standing.rounds = comparison->sampling.rounds - comparison->sampling.has_calls_round;
    standing.is_exposed = runset_is_exposed(sets[SIDE_OLD]) || runset_is_exposed(sets[SIDE_NEW]);
    standing.may_be_plain &=
        !standing.is_exposed && fabs(estimate->delta) >= PLAIN_SHARE * estimate->before;
    standing.is_settled = comparison->conclusion.settled;
    standing.is_exact =
        standing.is_identical ? all_are_equal(comparison) : is_plain_change(comparison, plan);
    standing.level = estimate->before;
    standing.low = estimate->low;
    standing.high = estimate->high;
    return standing;
}

Standing standing_of_side(Standing earlier, const Plan *plan, const RunSet *set)
{
    Standing standing = earlier;

    standing.rounds = (unsigned)runset_count(set, RUN_MEASURED);
    standing.is_exposed |= runset_is_exposed(set);
    if (plan->tool != TOOL_NATIVE || standing.rounds < 2)
        return standing;

    g_autofree double *values = native_results_values(set, native_results_counter(plan));
    standing.level = timing_median(values, standing.rounds);
    timing_median_interval(values, standing.rounds, true, CONFIDENCE_ALPHA, &standing.low,
                           &standing.high);
    return standing;
}
