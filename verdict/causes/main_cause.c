/* A change in a function is its callers' doing
 *
 * - as far as it follows from their calling it more or less often,
 * - if the function runs on one side only, or as far as they call it on one side only,
 * - if the function is the same, and their calls of it changed enough to matter, or
 * - if the function is the same, and one that was edited calls it, directly or nearly so.
 *
 * It then passes to the edges from those callers, and the same is asked of each of them. What
 * passes no further stays, with a function's own code or with one of its edges. */
#include "verdict/causes/main_cause.h"

#include <math.h>

#include "verdict/causes/edits.h"
#include "verdict/causes/reasons.h"

enum {
    MOST_STEPS = 64,  /* calls go round in cycles, so the passing has to be cut off */
    NEAR_AN_EDIT = 4, /* calls; in an interpreter everything is called by everything in the end */
    FAR_FROM_EDITS = NEAR_AN_EDIT + 1,
};

/* Calls differ in cost, so those that came or went may be this many times as dear as the rest. */
static const double DEARER_CALLS = 10;

/* Callers that came, or went, only took the place of others if those had this share of their cost.
 */
static const double REPLACED = 0.1;

/* The ways in which a change passes to callers. */
typedef enum { PASS_BY_CALLS, PASS_BY_COST, PASS_TO_ONE_SIDED, PASS_TO_EDIT, PASS_WAYS } PassWay;

typedef struct {
    double weights[PASS_WAYS]; /* the sums over the edges that lead to it */
    double passing[PASS_WAYS];
    double calls_moved; /* the changes in each caller's number of calls, without their signs */
    double one_sided_against; /* like that weight, for the edges that went against its change */
    double own;               /* what stays with its own code */
    double total;             /* and with its edges too */
    unsigned steps_to_edit;
} NodeTrace;

typedef struct {
    const SourceGraph *graph;
    const CallFigures *figures;
    const CallCounts *counts;
    const EditState *edits;
    NodeTrace *nodes;
    double *edges; /* what stays with each */
} Tracing;

static double rise(const double pair[SIDE_COUNT])
{
    return pair[SIDE_NEW] - pair[SIDE_OLD];
}

static double edge_rise(const CallEdge *edge)
{
    return edge->inclusive[SIDE_NEW][0] - edge->inclusive[SIDE_OLD][0];
}

/* `part` if it has the sign of `whole`, without the sign; else 0. */
static double part_along(double part, double whole)
{
    return part * whole > 0 ? fabs(part) : 0;
}

static double one_sided_rise(const CallEdge *edge)
{
    bool is_one_sided = edge->inclusive[SIDE_OLD][0] == 0 || edge->inclusive[SIDE_NEW][0] == 0;
    return is_one_sided && edge->caller != edge->callee ? edge_rise(edge) : 0;
}

static bool is_edited(EditState state)
{
    return state == EDIT_OTHER_TEXT || state == EDIT_OTHER_CODE;
}

/* Inlined code is compiled with its caller, so its instructions can differ for the caller's sake.
 */
static bool may_pass_to_edit(const Tracing *tracing, size_t at)
{
    const CallEdge *edge = callgraph_edge(tracing->graph->calls, at);
    EditState state = tracing->edits[edge->callee];
    bool is_same =
        state == EDIT_SAME_CODE ||
        (state == EDIT_SAME_TEXT && source_edge(tracing->graph, at)->is_inlined &&
         reasons_of_own_code(source_node(tracing->graph, edge->callee)) == REASON_OWN_CODE);

    return is_same && edge_rise(edge) * rise(tracing->figures[edge->callee].inclusive) > 0;
}

static void measure_steps_to_edits(Tracing *tracing)
{
    for (guint i = 0; i < tracing->graph->nodes->len; i++)
        tracing->nodes[i].steps_to_edit = is_edited(tracing->edits[i]) ? 0 : FAR_FROM_EDITS;
    for (unsigned steps = 0; steps < NEAR_AN_EDIT; steps++)
        for (guint i = 0; i < tracing->graph->edges->len; i++) {
            const CallEdge *edge = callgraph_edge(tracing->graph->calls, i);
            NodeTrace *callee = &tracing->nodes[edge->callee];
            if (tracing->nodes[edge->caller].steps_to_edit == steps && may_pass_to_edit(tracing, i))
                callee->steps_to_edit = MIN(callee->steps_to_edit, steps + 1);
        }
}

/* How much of what the edge's callee passes on goes this way, relative to its other callers. */
static double weight_of(const Tracing *tracing, size_t at, PassWay way)
{
    const CallEdge *edge = callgraph_edge(tracing->graph->calls, at);

    if (edge->caller == edge->callee)
        return 0;
    if (way == PASS_BY_CALLS)
        return part_along(rise(edge->calls), rise(tracing->counts[edge->callee].count));
    if (way == PASS_TO_ONE_SIDED)
        return part_along(one_sided_rise(edge), rise(tracing->figures[edge->callee].inclusive));
    bool leads_to_edit =
        may_pass_to_edit(tracing, at) &&
        tracing->nodes[edge->caller].steps_to_edit < tracing->nodes[edge->callee].steps_to_edit &&
        tracing->nodes[edge->callee].steps_to_edit <= NEAR_AN_EDIT;
    return way == PASS_BY_COST || leads_to_edit
               ? part_along(edge_rise(edge), rise(tracing->figures[edge->callee].inclusive))
               : 0;
}

/* The share of a change from `before` to `after` that the function's number of calls explains. */
static double share_by_calls(const Tracing *tracing, uint32_t node, double before, double after)
{
    const CallCounts *calls = &tracing->counts[node];

    if (calls->count[SIDE_OLD] == 0 || before == after ||
        tracing->nodes[node].weights[PASS_BY_CALLS] == 0)
        return 0;
    double expected = before * rise(calls->count) / calls->count[SIDE_OLD];
    return CLAMP(expected / (after - before), 0, 1);
}

/* A function that is the same does other work only because of what it is given. */
static bool is_called_otherwise(const Tracing *tracing, uint32_t node)
{
    const CallFigures *figures = &tracing->figures[node];
    EditState state = tracing->edits[node];

    return (state == EDIT_SAME_CODE || state == EDIT_SAME_TEXT) &&
           reasons_of_own_code(source_node(tracing->graph, node)) == REASON_OWN_CODE &&
           tracing->nodes[node].calls_moved > 0 &&
           DEARER_CALLS * tracing->nodes[node].calls_moved * figures->inclusive[SIDE_OLD] >=
               fabs(rise(figures->inclusive)) * figures->calls[SIDE_OLD];
}

/* The share of a function's change that came through callers which only one side has. */
static double share_from_one_side(const NodeTrace *trace)
{
    double weight = trace->weights[PASS_TO_ONE_SIDED];
    return trace->one_sided_against < REPLACED * weight ? weight / trace->weights[PASS_BY_COST] : 0;
}

/* The share of a function's change that came through callers which lead to an edit. */
static double share_from_edits(const NodeTrace *trace)
{
    return trace->weights[PASS_TO_EDIT] > 0
               ? trace->weights[PASS_TO_EDIT] / trace->weights[PASS_BY_COST]
               : 0;
}

/* Of `amount`, which arose where `node` went from `before` to `after`, returns what stays. */
static double receive(Tracing *tracing, uint32_t node, double amount, double before, double after)
{
    NodeTrace *trace = &tracing->nodes[node];
    const double *inclusive = tracing->figures[node].inclusive;
    bool is_one_sided = inclusive[SIDE_OLD] == 0 || inclusive[SIDE_NEW] == 0;

    if ((is_one_sided || is_called_otherwise(tracing, node)) && trace->weights[PASS_BY_COST] > 0) {
        trace->passing[PASS_BY_COST] += amount;
        return 0;
    }
    double by_calls = share_by_calls(tracing, node, before, after);
    double by_callers = MAX(share_from_one_side(trace) - by_calls, 0);
    double rest = amount * (1 - by_calls - by_callers), to_edit = rest * share_from_edits(trace);

    trace->passing[PASS_BY_CALLS] += amount * by_calls;
    trace->passing[PASS_TO_ONE_SIDED] += amount * by_callers;
    trace->passing[PASS_TO_EDIT] += to_edit;
    trace->total += rest - to_edit;
    return rest - to_edit;
}

static void receive_on_edge(Tracing *tracing, size_t at, double amount)
{
    const CallEdge *edge = callgraph_edge(tracing->graph->calls, at);
    CallCounts calls = source_graph_edge_calls(tracing->graph, at);
    bool by_count = rise(calls.count) * amount > 0;

    tracing->edges[at] += receive(tracing, edge->caller, amount,
                                  by_count ? calls.count[SIDE_OLD] : edge->inclusive[SIDE_OLD][0],
                                  by_count ? calls.count[SIDE_NEW] : edge->inclusive[SIDE_NEW][0]);
}

/* Returns whether anything passed. */
static bool pass_to_callers(Tracing *tracing)
{
    guint n_nodes = tracing->graph->nodes->len;
    g_autofree NodeTrace *earlier = g_memdup2(tracing->nodes, n_nodes * sizeof(NodeTrace));
    bool passed = false;

    for (guint i = 0; i < n_nodes; i++)
        for (PassWay way = 0; way < PASS_WAYS; way++)
            tracing->nodes[i].passing[way] = 0;
    for (guint i = 0; i < tracing->graph->edges->len; i++) {
        const NodeTrace *callee = &earlier[callgraph_edge(tracing->graph->calls, i)->callee];
        double amount = 0;
        for (PassWay way = 0; way < PASS_WAYS; way++)
            if (callee->passing[way] != 0)
                amount += callee->passing[way] * weight_of(tracing, i, way) / callee->weights[way];
        if (amount != 0)
            receive_on_edge(tracing, i, amount);
        passed |= amount != 0;
    }
    return passed;
}

static void trace(Tracing *tracing, const RealChanges *changes)
{
    const SourceGraph *graph = tracing->graph;

    measure_steps_to_edits(tracing);
    for (guint i = 0; i < graph->edges->len; i++) {
        const CallEdge *edge = callgraph_edge(graph->calls, i);
        NodeTrace *callee = &tracing->nodes[edge->callee];
        callee->calls_moved += edge->caller == edge->callee ? 0 : fabs(rise(edge->calls));
        callee->one_sided_against +=
            part_along(-one_sided_rise(edge), rise(tracing->figures[edge->callee].inclusive));
        for (PassWay way = 0; way < PASS_WAYS; way++)
            callee->weights[way] += weight_of(tracing, i, way);
    }
    for (guint i = 0; i < graph->nodes->len; i++) {
        const double *self = tracing->figures[i].self;
        tracing->nodes[i].own =
            receive(tracing, i, changes->of_node[i], self[SIDE_OLD], self[SIDE_NEW]);
    }
    for (guint i = 0; i < graph->edges->len; i++)
        receive_on_edge(tracing, i, changes->of_edge[i]);
    for (unsigned step = 0; step < MOST_STEPS && pass_to_callers(tracing);)
        step++;
}

static int most_changed_first(const void *a, const void *b, void *data)
{
    const CallFigures *figures = data;
    double more = fabs(rise(figures[*(const guint *)b].inclusive)) -
                  fabs(rise(figures[*(const guint *)a].inclusive));
    return (more > 0) - (more < 0);
}

static void name_edits(MainCause *cause, const Tracing *tracing)
{
    g_autoptr(GArray) edited = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint i = 0; i < tracing->graph->nodes->len; i++)
        if (tracing->edits[i] == EDIT_OTHER_TEXT)
            g_array_append_val(edited, i);
    g_array_sort_with_data(edited, most_changed_first, (void *)tracing->figures);
    cause->n_edited = edited->len;
    for (guint i = 0; i < MIN(edited->len, MOST_EDITS_NAMED); i++)
        cause->edited[i] =
            callgraph_node(tracing->graph->calls, g_array_index(edited, guint, i))->name;
}

MainCause main_cause_find(const CauseAnalysis *causes, const RealChanges *changes,
                          const Comparison *comparison)
{
    const SourceGraph *graph = causes->graph;
    const Estimate *whole =
        &comparison->totals.counters[comparison->where.rows_by_counter].estimate;
    double real = whole->delta - whole->layout_delta;
    g_autofree EditState *edits = edits_find(graph, comparison);
    g_autofree NodeTrace *nodes = g_new0(NodeTrace, graph->nodes->len);
    g_autofree double *edges = g_new0(double, graph->edges->len);
    Tracing tracing = {graph, causes->calls->figures, causes->counts, edits, nodes, edges};
    MainCause cause = {0};
    uint32_t best = 0;

    trace(&tracing, changes);
    for (guint i = 0; real != 0 && i < graph->nodes->len; i++) {
        best = nodes[i].total / real > cause.share ? i : best;
        cause.share = MAX(cause.share, nodes[i].total / real);
    }
    if (cause.share == 0)
        return cause;
    cause.function = callgraph_node(graph->calls, best)->name;
    cause.node = (int)best;
    cause.file = callgraph_node(graph->calls, best)->file;
    reasons_find(&cause, &(Blame){causes, comparison->columns, best, nodes[best].own,
                                  nodes[best].total, edges});
    if (edits[best] == EDIT_SAME_CODE || edits[best] == EDIT_SAME_TEXT)
        name_edits(&cause, &tracing);
    return cause;
}
