#include "verdict/checks/time_cause.h"

#include <math.h>
#include <string.h>

#include "model/usage.h"
#include "verdict/causes/graph_reader.h"
#include "verdict/checks/series.h"
#include "verdict/checks/usage.h"

/* Rough costs in nanoseconds, on the low side. The cause is the one that comes to most, if that is
 * a part of the change worth naming. */
static const double SYSCALL_COST = 100, FAULT_COST = 500, DIVISION_COST = 3, ATOMIC_COST = 4;
static const double PART_WORTH_NAMING = 0.1;

static const char *const DIVISIONS[] = {"div*",   "idiv*", "vdiv*",  "sdiv *",
                                        "udiv *", "fdiv*", "*sqrt*", NULL};
static const char *const ATOMICS[] = {"lock *", "xchg *ptr*", "mfence*", "cas*", "ldadd*",
                                      "swp*",   "st*xr*",     "dmb *",   NULL};

static const Profile *calls_of(const Columns *columns, Side side)
{
    const Run *run = runset_calls(columns->sets[side]);
    return run ? run->profile : NULL;
}

GArray *time_cause_by_function(const Columns *columns, const Matched *matched,
                               const MatchOptions *options, const char *counter, double per)
{
    const SourceGraphInput input = {{calls_of(columns, SIDE_OLD), calls_of(columns, SIDE_NEW)},
                                    matched->functions,
                                    options,
                                    counter,
                                    per,
                                    .with_calls = true};
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (!input.functions || !input.profiles[side] ||
            !profile_find_counter(input.profiles[side], counter))
            return NULL;

    SourceGraph *graph = graph_reader_read(&input);
    GArray *counts = named_counts_new();
    g_array_set_size(counts, graph->nodes->len);
    for (guint i = 0; i < graph->nodes->len; i++) {
        const CallNode *node = callgraph_node(graph->calls, i);
        NamedCount *count = &g_array_index(counts, NamedCount, i);
        count->name = g_strdup(node->name);
        for (Side side = 0; side < SIDE_COUNT && !source_node(graph, i)->is_library; side++)
            count->count[side] = *node->self[side];
    }
    for (guint i = 0; i < graph->portions->len; i++) {
        const Portion *portion = &g_array_index(graph->portions, Portion, i);
        for (Side side = 0; side < SIDE_COUNT && portion->edge != PAYER_NOBODY; side++)
            g_array_index(counts, NamedCount, callgraph_edge(graph->calls, portion->edge)->caller)
                .count[side] += portion->cost[side];
    }
    source_graph_free(graph);
    for (guint i = 0; i < counts->len; i++)
        for (Side side = 0; side < SIDE_COUNT; side++) {
            double *count = &g_array_index(counts, NamedCount, i).count[side];
            *count = round(*count * per) / per;
        }
    named_counts_order(counts);
    return counts;
}

static double change_of(const NamedCount *named)
{
    return named->count[SIDE_NEW] - named->count[SIDE_OLD];
}

/* The first of an ordered array that moved the way of `sign`. */
static char *leading_name(const GArray *counts, double sign)
{
    for (guint i = 0; counts && i < counts->len; i++)
        if (change_of(&g_array_index(counts, NamedCount, i)) * sign > 0)
            return g_strdup(g_array_index(counts, NamedCount, i).name);
    return NULL;
}

static bool is_one_of(const char *text, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (g_pattern_match_simple(*patterns, text))
            return true;
    return false;
}

/* The addresses in one of a program's `instructions` whose text fits a pattern. */
static GHashTable *addresses_of(const char *listing, const char *const *patterns)
{
    GHashTable *addresses = g_hash_table_new(NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(listing ? listing : "", "\n", -1);

    for (char **line = lines; *line; line++) {
        char *text = NULL;
        guint64 address = g_ascii_strtoull(*line, &text, 16);
        if (*text && is_one_of(text + 1, patterns))
            g_hash_table_add(addresses, GSIZE_TO_POINTER(address));
    }
    return addresses;
}

/* Of NamedCount: how often each function ran such instructions. */
static GArray *count_instructions(const Columns *columns, const char *const *patterns, double per)
{
    GArray *counts = named_counts_new();

    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Profile *profile = calls_of(columns, side);
        g_autoptr(GHashTable) objects =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
        for (size_t i = 0; profile && i < profile->sites.length; i++) {
            const Site *site = profile_site(profile, i);
            if (!g_hash_table_contains(objects, site->object))
                g_hash_table_insert(
                    objects, (void *)site->object,
                    addresses_of(g_hash_table_lookup(columns->sets[side]->program.instructions,
                                                     site->object),
                                 patterns));
            if (g_hash_table_contains(g_hash_table_lookup(objects, site->object),
                                      GSIZE_TO_POINTER(site->address)))
                named_counts_at(counts, site->function ? site->function : site->symbol)
                    ->count[side] += (double)*profile_costs_at(profile, i) / per;
        }
    }
    named_counts_order(counts);
    return counts;
}

static double sum_of_changes(const GArray *counts)
{
    double sum = 0;
    for (guint i = 0; counts && i < counts->len; i++)
        sum += change_of(&g_array_index(counts, NamedCount, i));
    return sum;
}

static double usage_change(const Totals *totals, const char *name)
{
    int counter = usage_find(totals, name);
    return counter < 0 ? 0 : totals->counters[counter].estimate.delta;
}

/* Takes `counts`. */
static char *take_leading_name(GArray *counts, double sign)
{
    char *name = leading_name(counts, sign);
    if (counts)
        g_array_unref(counts);
    return name;
}

/* The row whose first runs differ most in a counter, or with `by_size`, that is largest in it. */
static char *leading_row(const Columns *columns, const Table *table, const char *name, bool by_size)
{
    int counter = columns_find_counter(columns, name);
    size_t first_new = 0;
    const char *leader = NULL;
    int64_t most = 0;

    while (columns->columns[first_new].side == SIDE_OLD)
        first_new++;
    for (size_t row = 0; table && counter >= 0 && row < table->n_rows; row++) {
        int64_t before = table_costs(table, row, 0)[counter],
                after = table_costs(table, row, first_new)[counter];
        int64_t size = by_size ? MAX(before, after) : ABS(after - before);
        if (size > most) {
            most = size;
            leader = table->rows[row].name;
        }
    }
    return g_strdup(leader);
}

/* A real change in instructions says where the edit is, if it is not lost in start-up. Else the
 * time can only have gone where the instructions run. */
static char *likely_function(const Totals *totals, const Columns *columns, const Matched *matched)
{
    const double least_percent = 0.1;
    return leading_row(columns, matched->functions, "Ir",
                       fabs(estimate_percent(&totals->counters[0].estimate)) < least_percent);
}

static TimeCheck explain_cpu_time(TimeCheck check, const Totals *totals, const Columns *columns,
                                  double per)
{
    double change = totals->counters[check.counter].estimate.delta, most = PART_WORTH_NAMING;
    double syscalls = check.syscalls_by_name ? usage_change(totals, USAGE_SYSCALLS)
                                             : sum_of_changes(check.syscalls_by_function);
    g_autoptr(GArray) divisions = count_instructions(columns, DIVISIONS, per);
    g_autoptr(GArray) atomics = count_instructions(columns, ATOMICS, per);
    const struct {
        TimeCause cause;
        double amount, cost;
        const GArray *by_function;
    } candidates[] = {
        {TIME_IN_SYSCALLS, syscalls, SYSCALL_COST, check.syscalls_by_function},
        {TIME_IN_FAULTS, usage_change(totals, USAGE_FAULTS), FAULT_COST},
        {TIME_IN_DIVISIONS, sum_of_changes(divisions), DIVISION_COST, divisions},
        {TIME_IN_ATOMICS, sum_of_changes(atomics), ATOMIC_COST, atomics},
    };
    const GArray *by_function = NULL;

    check.cause = columns->sets[SIDE_OLD]->conditions.varies &
                          columns->sets[SIDE_NEW]->conditions.varies & LUCK_THREADS
                      ? TIME_IN_CONTENTION
                      : TIME_IN_INSTRUCTIONS;
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
        double part = candidates[i].amount * candidates[i].cost / change;
        if (part > most) {
            most = part;
            check.cause = candidates[i].cause;
            check.amount = candidates[i].amount;
            by_function = candidates[i].by_function;
        }
    }
    check.function = leading_name(by_function, change);
    return check;
}

TimeCheck time_cause_find(TimeCheck check, const Totals *totals, const Columns *columns,
                          const Matched *matched, const MatchOptions *options, double per)
{
    g_auto(NativeSeries) series = native_series_new(
        columns->sets[SIDE_OLD], columns->sets[SIDE_NEW], RUN_TIMED, USAGE_CPU_TIME);
    const Estimate *time = &totals->counters[check.counter].estimate;
    Estimate cpu = native_series_estimate(&series, false, check.claim.alpha);
    double waiting =
        MAX(time->after - cpu.after / per, 0) - MAX(time->before - cpu.before / per, 0);

    if (waiting / time->delta > 0.5) {
        check.cause = TIME_IN_WAITING;
        check.amount = waiting;
        check.function = take_leading_name(
            time_cause_by_function(columns, matched, options, "sysTime", per), waiting);
    } else if (cpu.delta / per / time->delta < 0.5) {
        check.cause = TIME_IN_OVERLAP;
    } else {
        check = explain_cpu_time(check, totals, columns, per);
    }
    if (check.cause == TIME_IN_FAULTS)
        check.function = leading_row(columns, matched->functions, "DLmw", false);
    if (!check.function && check.cause != TIME_IN_WAITING && check.cause != TIME_IN_SYSCALLS)
        check.function = likely_function(totals, columns, matched);
    return check;
}
