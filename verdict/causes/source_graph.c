#include "verdict/causes/source_graph.h"

#include <math.h>

/* An estimated number of calls is believed if it explains all but this share of the change. */
static const double UNEXPLAINED = 0.25;

/* With no other side to check it by, a few dear calls cannot be told from a first instruction that
 * was moved to a path which seldom runs. */
static const double FEW_CALLS = 10, DEAR_CALL = 1000;

void source_graph_free(SourceGraph *graph)
{
    callgraph_free(graph->calls);
    g_array_unref(graph->nodes);
    g_array_unref(graph->edges);
    g_array_unref(graph->portions);
    g_free(graph);
}

/* An optimiser may move or copy the instruction at which an inlined function starts. Its count is
 * believed only where the cost bears it out. */
static CallCounts believable(CallCounts calls, const double cost[SIDE_COUNT])
{
    const double *count = calls.count;

    if (!calls.is_estimate)
        return calls;
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (count[side] == 0 && cost[side] != 0)
            return (CallCounts){0};
    if (count[SIDE_OLD] == 0 || count[SIDE_NEW] == 0)
        return count[SIDE_OLD] + count[SIDE_NEW] >= FEW_CALLS ||
                       cost[SIDE_OLD] + cost[SIDE_NEW] <=
                           DEAR_CALL * (count[SIDE_OLD] + count[SIDE_NEW])
                   ? calls
                   : (CallCounts){0};

    double change = cost[SIDE_NEW] - cost[SIDE_OLD];
    double by_count = (count[SIDE_NEW] / count[SIDE_OLD] - 1) * cost[SIDE_OLD];
    return fabs(change - by_count) <= UNEXPLAINED * fabs(change) ? calls : (CallCounts){0};
}

CallCounts source_graph_edge_calls(const SourceGraph *graph, size_t edge)
{
    const CallEdge *call = callgraph_edge(graph->calls, edge);

    return believable((CallCounts){{call->calls[SIDE_OLD], call->calls[SIDE_NEW]},
                                   source_edge(graph, edge)->is_estimate},
                      (const double[]){call->inclusive[SIDE_OLD][0], call->inclusive[SIDE_NEW][0]});
}

CallCounts *source_graph_count_calls(const SourceGraph *graph)
{
    guint n_nodes = graph->nodes->len;
    CallCounts *counts = g_new0(CallCounts, n_nodes);
    g_autofree double *costs = g_new0(double, (size_t)n_nodes *SIDE_COUNT);

    for (guint i = 0; i < graph->edges->len; i++) {
        const CallEdge *edge = callgraph_edge(graph->calls, i);
        counts[edge->callee].is_estimate |= source_edge(graph, i)->is_inlined;
        for (Side side = 0; side < SIDE_COUNT; side++) {
            counts[edge->callee].count[side] += edge->calls[side];
            costs[(size_t)edge->callee * SIDE_COUNT + side] += edge->inclusive[side][0];
        }
    }
    for (size_t node = 0; node < n_nodes; node++)
        counts[node] = believable(counts[node], &costs[node * SIDE_COUNT]);
    return counts;
}
