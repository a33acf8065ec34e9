#include "verdict/causes/causes.h"

#include "model/usage.h"
#include "verdict/causes/charges.h"
#include "verdict/causes/graph_reader.h"
#include "verdict/causes/main_cause.h"
#include "verdict/checks/usage.h"
#include "verdict/routine.h"

/* The allocator's share of a change from which the number of allocations is a part of its reason.
 */
static const double ALLOCATOR_SHARE = 0.25;

static const Profile *first_measured(const RunSet *set)
{
    guint i = 0;
    while (runset_run(set, i)->role != RUN_MEASURED)
        i++;
    return runset_run(set, i)->profile;
}

/* One run a side is enough: it only divides what all of them measured. */
static void choose_profiles(const Columns *columns, const char *counter,
                            const Profile *profiles[SIDE_COUNT])
{
    bool has_calls_runs = true;

    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Run *run = runset_calls(columns->sets[side]);
        profiles[side] = run ? run->profile : NULL;
        has_calls_runs = has_calls_runs && run && profile_find_counter(run->profile, counter);
    }
    for (Side side = 0; side < SIDE_COUNT && !has_calls_runs; side++)
        profiles[side] = first_measured(columns->sets[side]);
}

static bool has_frames(const Profile *profile)
{
    for (size_t i = 0; i < profile->sites.length; i++)
        if (profile_site(profile, i)->frames)
            return true;
    return false;
}

static double telling_allocations(const Comparison *comparison)
{
    const Locations *where = &comparison->where;
    int counter = usage_find(&comparison->totals, USAGE_ALLOCATIONS);
    const Estimate *count = counter < 0 ? NULL : &comparison->totals.counters[counter].estimate;
    const Estimate *whole = &comparison->totals.counters[where->rows_by_counter].estimate;
    double allocator = 0;

    if (!count || !verdict_is_finding(count->verdict) || count->verdict != whole->verdict)
        return 0;
    for (size_t i = 0; i < where->n_rows; i++)
        if (routine_of(where->rows[i].row, 0).kind == ROUTINE_ALLOCATOR)
            allocator += where->rows[i].estimates[where->rows_by_counter].delta;
    return allocator / (whole->delta - whole->layout_delta) >= ALLOCATOR_SHARE ? count->delta : 0;
}

CauseAnalysis *causes_find(const Comparison *comparison, const MatchOptions *options)
{
    SourceGraphInput input = {
        .functions = comparison->matched.functions,
        .options = options,
        .counter = comparison->totals.counters[comparison->where.rows_by_counter].name,
        .per = comparison->sampling.per > 0 ? comparison->sampling.per : 1,
    };
    choose_profiles(comparison->columns, input.counter, input.profiles);
    input.with_calls =
        input.profiles[SIDE_OLD]->calls.length && input.profiles[SIDE_NEW]->calls.length;
    if (!input.with_calls && !has_frames(input.profiles[SIDE_OLD]) &&
        !has_frames(input.profiles[SIDE_NEW]))
        return NULL;

    CauseAnalysis *causes = g_new0(CauseAnalysis, 1);
    causes->graph = graph_reader_read(&input);
    causes->calls = input.with_calls ? calls_analyse(causes->graph->calls, 0, 1) : NULL;
    g_auto(RealChanges) changes = charges_make(causes, comparison);
    if (input.with_calls) {
        causes->counts = source_graph_count_calls(causes->graph);
        causes->main = main_cause_find(causes, &changes, comparison);
        causes->main.allocations = telling_allocations(comparison);
    }
    return causes;
}

void causes_free(CauseAnalysis *causes)
{
    if (!causes)
        return;
    for (size_t i = 0; i < causes->n_rows; i++)
        g_array_unref(causes->charges[i].callees);
    g_free(causes->rows);
    g_free(causes->charges);
    g_free(causes->places);
    g_free(causes->estimates);
    g_free(causes->counts);
    calls_free(causes->calls);
    source_graph_free(causes->graph);
    g_free(causes);
}
