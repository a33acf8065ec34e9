#include "verdict/causes/reasons.h"

#include <math.h>
#include <string.h>

#include "verdict/causes/edits.h"
#include "verdict/causes/short_name.h"

/* A second reason is named if it is this share of the first; a call that took the place of another,
 * from the second share. */
static const double SECOND_REASON = 0.3, REPLACEMENT = 0.03;

static double rise(const double pair[SIDE_COUNT])
{
    return pair[SIDE_NEW] - pair[SIDE_OLD];
}

ReasonKind reasons_of_own_code(const SourceNode *node)
{
    if (!node->is_inlined[SIDE_OLD] && node->is_called[SIDE_OLD] && node->is_inlined[SIDE_NEW] &&
        !node->is_called[SIDE_NEW])
        return REASON_INLINED;
    if (node->is_inlined[SIDE_OLD] && !node->is_called[SIDE_OLD] && !node->is_inlined[SIDE_NEW] &&
        node->is_called[SIDE_NEW])
        return REASON_NOT_INLINED;
    return REASON_OWN_CODE;
}

static bool is_known(const CallCounts *calls)
{
    return calls->count[SIDE_OLD] != 0 || calls->count[SIDE_NEW] != 0;
}

/* To a reader, overloads and the instances of a template are one callee. So are a caller's lambdas,
 * whose names change with its own. */
static char *callee_key(const char *name)
{
    return strstr(name, "{lambda") || strstr(name, "{closure") ? g_strdup("{}")
                                                               : short_name_of(name);
}

/* An inlined call that leaves no instruction on one side cannot be seen there. */
static bool is_only_optimised_away(const Blame *blame, const Reason *reason)
{
    if (reason->kind != REASON_NEW_CALL && reason->kind != REASON_GONE_CALL)
        return false;
    g_autofree char *name = short_name_of(reason->callee);
    return reason->calls.is_estimate &&
           edits_keep_call(source_node(blame->causes->graph, blame->node), blame->columns, name);
}

static void add_reason(Reason *sum, const Reason *added)
{
    bool has_counts = is_known(&sum->calls) && is_known(&added->calls);

    sum->callee = sum->cost[SIDE_NEW] == 0 ? added->callee : sum->callee;
    sum->delta += added->delta;
    sum->calls.is_estimate |= added->calls.is_estimate;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        sum->cost[side] += added->cost[side];
        sum->calls.count[side] = has_counts ? sum->calls.count[side] + added->calls.count[side] : 0;
    }
}

/* `by_name` has the index in `reasons` of each callee_key(), plus one. */
static void add_edge_reason(GArray *reasons, GHashTable *by_name, const Blame *blame, size_t at)
{
    const CallEdge *edge = callgraph_edge(blame->causes->graph->calls, at);
    Reason added = {REASON_CALLEE_COST,
                    callgraph_node(blame->causes->graph->calls, edge->callee)->name,
                    blame->edges[at],
                    source_graph_edge_calls(blame->causes->graph, at),
                    {edge->inclusive[SIDE_OLD][0], edge->inclusive[SIDE_NEW][0]}};
    g_autofree char *name = callee_key(added.callee);
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(by_name, name));

    if (!earlier) {
        g_array_append_val(reasons, added);
        g_hash_table_insert(by_name, g_steal_pointer(&name), GUINT_TO_POINTER(reasons->len));
        return;
    }
    add_reason(&g_array_index(reasons, Reason, earlier - 1), &added);
}

static char *unqualified_name(const Reason *reason)
{
    g_autofree char *name = short_name_of(reason->callee);
    const char *scope_end = g_strrstr(name, "::");

    return g_strdup(scope_end ? scope_end + strlen("::") : name);
}

/* A call that went and one that came are one call if only the callee's scope differs: it was moved,
 * or on one side the compiler folded it into an identical twin. Reason 0 is no call. */
static void join_moved_callees(GArray *reasons)
{
    g_autoptr(GHashTable) gone = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 1; i < reasons->len; i++) {
        Reason *reason = &g_array_index(reasons, Reason, i);
        if (reason->cost[SIDE_NEW] == 0 && reason->calls.count[SIDE_OLD] > 0)
            g_hash_table_insert(gone, unqualified_name(reason), reason);
    }
    for (guint i = 1; i < reasons->len; i++) {
        Reason *came = &g_array_index(reasons, Reason, i);
        g_autofree char *name = unqualified_name(came);
        Reason *went = came->cost[SIDE_OLD] == 0 ? g_hash_table_lookup(gone, name) : NULL;
        if (went && went->calls.count[SIDE_OLD] == came->calls.count[SIDE_NEW]) {
            add_reason(went, came);
            came->delta = 0;
            g_hash_table_remove(gone, name);
        }
    }
}

static ReasonKind kind_of_call(const Reason *reason)
{
    const double *count = reason->calls.count, *cost = reason->cost;

    if (cost[SIDE_OLD] == 0 && count[SIDE_OLD] == 0)
        return REASON_NEW_CALL;
    if (cost[SIDE_NEW] == 0 && count[SIDE_NEW] == 0)
        return REASON_GONE_CALL;
    if (count[SIDE_OLD] == 0 || rise(count) * reason->delta <= 0)
        return REASON_CALLEE_COST;
    double by_count = rise(count) / count[SIDE_OLD] * cost[SIDE_OLD];
    return 2 * fabs(by_count) >= MIN(fabs(rise(cost)), fabs(reason->delta)) ? REASON_CALL_COUNT
                                                                            : REASON_CALLEE_COST;
}

static int largest_first(const void *a, const void *b)
{
    double more = fabs(((const Reason *)b)->delta) - fabs(((const Reason *)a)->delta);
    return (more > 0) - (more < 0);
}

/* The largest first. */
static GArray *list_reasons(const Blame *blame)
{
    const SourceGraph *graph = blame->causes->graph;
    GArray *reasons = g_array_new(FALSE, FALSE, sizeof(Reason));
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const double *self = blame->causes->calls->figures[blame->node].self;
    Reason own = {reasons_of_own_code(source_node(graph, blame->node)),
                  NULL,
                  blame->own,
                  blame->causes->counts[blame->node],
                  {self[SIDE_OLD], self[SIDE_NEW]}};

    g_array_append_val(reasons, own);
    for (guint i = 0; i < graph->edges->len; i++)
        if (callgraph_edge(graph->calls, i)->caller == blame->node)
            add_edge_reason(reasons, by_name, blame, i);
    join_moved_callees(reasons);
    for (guint i = 1; i < reasons->len; i++) {
        Reason *reason = &g_array_index(reasons, Reason, i);
        reason->kind = kind_of_call(reason);
        if (is_only_optimised_away(blame, reason))
            reason->kind = REASON_CALLEE_COST;
    }
    g_array_sort(reasons, largest_first);
    return reasons;
}

static bool is_replacement(const Reason *first, const Reason *other)
{
    return first->kind != other->kind &&
           (first->kind == REASON_GONE_CALL || first->kind == REASON_NEW_CALL) &&
           (other->kind == REASON_GONE_CALL || other->kind == REASON_NEW_CALL) &&
           -other->delta / first->delta >= REPLACEMENT;
}

/* A callee that the function now reaches through a new one, such as a cache, is not gone. */
static bool join_detour(Reason *gone, const Reason *came, const SourceGraph *graph)
{
    for (guint i = 0; gone->kind == REASON_GONE_CALL && i < graph->edges->len; i++) {
        const CallEdge *edge = callgraph_edge(graph->calls, i);
        double calls = source_graph_edge_calls(graph, i).count[SIDE_NEW];
        if (callgraph_node(graph->calls, edge->caller)->name != came->callee ||
            callgraph_node(graph->calls, edge->callee)->name != gone->callee || calls == 0 ||
            !is_known(&gone->calls) || (calls - gone->calls.count[SIDE_OLD]) * gone->delta <= 0)
            continue;
        gone->kind = REASON_CALL_COUNT;
        gone->through = came->callee;
        gone->delta += came->delta;
        gone->calls.count[SIDE_NEW] = calls;
        gone->calls.is_estimate |= source_edge(graph, i)->is_estimate;
        return true;
    }
    return false;
}

/* NULL if the first says enough. */
static const Reason *choose_second(Reason *first, const GArray *others, const SourceGraph *graph)
{
    const Reason *all = (const Reason *)(void *)others->data, *replacement = NULL;

    for (guint i = 0; i < others->len && !replacement; i++)
        replacement = is_replacement(first, &all[i]) ? &all[i] : NULL;
    if (replacement && join_detour(first, replacement, graph))
        return NULL;
    return others->len && fabs(all->delta) >= SECOND_REASON * fabs(first->delta) ? all
                                                                                 : replacement;
}

/* The first reason goes the way of the whole; the second may go against it. */
void reasons_find(MainCause *cause, const Blame *blame)
{
    g_autoptr(GArray) reasons = list_reasons(blame);
    Reason *pair = cause->reasons;
    guint first = 0;

    while (first + 1 < reasons->len &&
           g_array_index(reasons, Reason, first).delta * blame->total <= 0)
        first++;
    pair[cause->n_reasons++] = g_array_index(reasons, Reason, first);
    g_array_remove_index(reasons, first);
    const Reason *second = choose_second(&pair[0], reasons, blame->causes->graph);
    if (second)
        pair[cause->n_reasons++] = *second;

    /* Of two that go the same way, a call that came or went says more than a cost that moved. */
    if (pair[0].kind == REASON_CALLEE_COST && pair[1].callee &&
        pair[1].kind != REASON_CALLEE_COST && pair[0].delta * pair[1].delta > 0) {
        Reason vaguer = pair[0];
        pair[0] = pair[1];
        pair[1] = vaguer;
    }
}
