#include "verdict/drill/drill_calls.h"

#include <math.h>
#include <string.h>

#include "verdict/calls/calls.h"
#include "verdict/causes/graph_reader.h"
#include "verdict/drill/drill_find.h"

struct DrillCalls {
    size_t counter;
    double per;
    SourceGraph *source;
    CallAnalysis *analysis; /* of `source` */
    CallGraph *symbols;     /* for the insides of libraries, which `source` lacks; or NULL */
};

static const Profile *profile_with_calls(const RunSet *set)
{
    const Run *run = runset_calls(set);

    run = run ? run : runset_find(set, RUN_MEASURED, 0);
    return run && run->profile->calls.length ? run->profile : NULL;
}

DrillCalls *drill_calls_new(const Comparison *comparison, const MatchOptions *options,
                            const DrillCode *code, double per)
{
    const Columns *columns = comparison->columns;
    size_t counter = (size_t)MAX(columns_find_counter(columns, "Ir"), 0);
    SourceGraphInput input = {
        .profiles = {profile_with_calls(columns->sets[SIDE_OLD]),
                     profile_with_calls(columns->sets[SIDE_NEW])},
        .functions = comparison->matched.functions,
        .options = options,
        .counter = comparison->totals.counters[counter].name,
        .per = per,
        .with_calls = true,
    };
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (!input.profiles[side] || !profile_find_counter(input.profiles[side], input.counter))
            return NULL;

    DrillCalls *calls = g_new(DrillCalls, 1);
    *calls = (DrillCalls){counter, per, graph_reader_read(&input)};
    calls->analysis = calls_analyse(calls->source->calls, 0, 1);
    calls->symbols = code ? drill_code_graph(code) : NULL;
    return calls;
}

void drill_calls_free(DrillCalls *calls)
{
    if (!calls)
        return;
    calls_free(calls->analysis);
    source_graph_free(calls->source);
    callgraph_free(calls->symbols);
    g_free(calls);
}

void drill_calls_add_known(const DrillCalls *calls, GArray *known)
{
    for (guint i = 0; i < calls->source->nodes->len; i++) {
        const CallNode *node = callgraph_node(calls->source->calls, i);
        KnownFunction function = {{node->name, node->file, node->object, .node = -1}, -1};
        if (source_node(calls->source, i)->row < 0 && !source_node(calls->source, i)->is_library)
            g_array_append_val(known, function);
    }
}

static int find_node(const CallGraph *graph, const Row *function)
{
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(KnownFunction));

    for (guint i = 0; graph && i < graph->nodes->len; i++) {
        const CallNode *node = callgraph_node(graph, i);
        g_array_append_val(known, ((KnownFunction){{node->name, node->file, node->object}}));
    }
    return drill_find_row(known, function);
}

static int find_source_node(const SourceGraph *source, const Row *function, int group)
{
    for (guint i = 0; group >= 0 && i < source->nodes->len; i++)
        if (source_node(source, i)->row == group && !source_node(source, i)->is_library)
            return (int)i;

    /* Only the library functions that the user's code calls have edges. */
    int node = find_node(source->calls, function);
    for (guint i = 0; node >= 0 && i < source->edges->len; i++)
        if ((int)callgraph_edge(source->calls, i)->callee == node)
            return node;
    return -1;
}

static double size_of_change(const double pair[SIDE_COUNT])
{
    return fabs(pair[SIDE_NEW] - pair[SIDE_OLD]);
}

static int largest_change_first(const void *a, const void *b)
{
    const DrillCall *first = a, *second = b;
    double more = size_of_change(second->inclusive) - size_of_change(first->inclusive);

    if (more == 0)
        more = size_of_change(second->calls) - size_of_change(first->calls);
    if (more == 0)
        more = second->inclusive[SIDE_NEW] - first->inclusive[SIDE_NEW];
    return more != 0 ? (more > 0) - (more < 0) : strcmp(first->name, second->name);
}

static DrillCall call_of(const DrillCalls *calls, const CallGraph *graph, size_t i)
{
    const CallEdge *edge = callgraph_edge(graph, i);
    bool is_source = graph == calls->source->calls;
    double divisor = is_source ? 1 : calls->per;
    CallCounts counts = is_source ? source_graph_edge_calls(calls->source, i)
                                  : (CallCounts){{edge->calls[SIDE_OLD], edge->calls[SIDE_NEW]}};
    DrillCall call = {.is_inlined = is_source && source_edge(calls->source, i)->is_inlined};

    for (Side side = 0; side < SIDE_COUNT; side++) {
        call.calls[side] = counts.count[side] / divisor;
        call.inclusive[side] = edge->inclusive[side][0] / divisor;
    }
    return call;
}

static void add_call(GArray *list, DrillCall call, const CallNode *other, Names *names)
{
    call.name = names_intern(names, other->name);
    call.file = names_intern(names, other->file);
    g_array_append_val(list, call);
}

void drill_calls_add(const DrillCalls *calls, Drill *drill, int group)
{
    int node = find_source_node(calls->source, &drill->row, group);
    const CallGraph *graph = node >= 0 ? calls->source->calls : calls->symbols;
    DrillCallers *found = &drill->calls;

    *found = (DrillCallers){g_array_new(FALSE, FALSE, sizeof(DrillCall)),
                            g_array_new(FALSE, FALSE, sizeof(DrillCall)), calls->counter};
    for (Side side = 0; node >= 0 && side < SIDE_COUNT; side++)
        found->inclusive[side] = calls->analysis->figures[node].inclusive[side];
    node = node >= 0 ? node : find_node(graph, &drill->row);

    for (guint i = 0; node >= 0 && i < graph->edges->len; i++) {
        const CallEdge *edge = callgraph_edge(graph, i);
        if ((int)edge->callee == node)
            add_call(found->callers, call_of(calls, graph, i), callgraph_node(graph, edge->caller),
                     drill->names);
        else if ((int)edge->caller == node)
            add_call(found->callees, call_of(calls, graph, i), callgraph_node(graph, edge->callee),
                     drill->names);
    }
    g_array_sort(found->callers, largest_change_first);
    g_array_sort(found->callees, largest_change_first);
}
