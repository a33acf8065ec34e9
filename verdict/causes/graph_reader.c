/* Each side's sites are read, then its calls. What happens in a library's symbols has to wait until
 * all calls are known, since only those say on whose behalf the symbols ran. */
#include "verdict/causes/graph_reader.h"

#include <string.h>
#include <xxhash.h>

#include "binary/stable_name.h"
#include "verdict/causes/source_names.h"

#define NONE UINT32_MAX
#define SEVERAL (UINT32_MAX - 1)

typedef struct {
    CallEnd end;
    SourceFrame function;
    uint32_t namesake; /* the next symbol of the user's with this name and object, or NONE */
    uint32_t target;   /* the one symbol that it calls; NONE if it calls none, SEVERAL if more */
} RanSymbol;

/* Something that happened beneath an edge. */
typedef struct {
    double calls, cost;
    bool is_inlined;
} EdgeFlow;

/* What waits for the shares of `symbol`: the cost of a library function in it, or its entering the
 * user's code. */
typedef struct {
    uint32_t symbol;
    SourceFrame function;
    EdgeFlow flow;
} Deferred;

typedef struct {
    SourceGraph *graph;
    SourceNames *names;
    Index edges, portions;

    /* For the side in hand. */
    Side side;
    GArray *symbols, *deferred;
    Index symbol_index;
} GraphReader;

static uint32_t edge_between(GraphReader *reader, uint32_t caller, uint32_t callee)
{
    CallGraph *calls = reader->graph->calls;
    uint32_t key[] = {caller, callee};
    IndexProbe probe = index_probe(&reader->edges, XXH3_64bits(key, sizeof key));

    for (uint32_t at; index_next(&reader->edges, &probe, &at);)
        if (callgraph_edge(calls, at)->caller == caller &&
            callgraph_edge(calls, at)->callee == callee)
            return at;
    index_insert(&reader->edges, &probe, calls->edges->len);
    g_array_set_size(reader->graph->edges, calls->edges->len + 1);
    return callgraph_add_edge(calls, caller, callee);
}

static uint32_t add_flow(GraphReader *reader, uint32_t caller, uint32_t callee, EdgeFlow flow)
{
    uint32_t at = edge_between(reader, caller, callee);
    CallEdge *edge = callgraph_edge(reader->graph->calls, at);
    SourceNode *node = source_node(reader->graph, callee);

    edge->calls[reader->side] += flow.calls;
    edge->inclusive[reader->side][0] += caller == callee ? 0 : flow.cost;
    source_edge(reader->graph, at)->is_inlined |= flow.is_inlined;
    source_edge(reader->graph, at)->is_estimate |= flow.is_inlined;
    node->is_inlined[reader->side] |= flow.is_inlined;
    node->is_called[reader->side] |= !flow.is_inlined;
    return at;
}

static Portion *portion_of(GraphReader *reader, uint32_t edge, int row)
{
    GArray *portions = reader->graph->portions;
    Portion wanted = {edge, row};
    IndexProbe probe =
        index_probe(&reader->portions, XXH3_64bits(&wanted, offsetof(Portion, cost)));

    for (uint32_t at; index_next(&reader->portions, &probe, &at);)
        if (memcmp(&g_array_index(portions, Portion, at), &wanted, offsetof(Portion, cost)) == 0)
            return &g_array_index(portions, Portion, at);
    index_insert(&reader->portions, &probe, portions->len);
    g_array_append_val(portions, wanted);
    return &g_array_index(portions, Portion, portions->len - 1);
}

static void add_library_cost(GraphReader *reader, uint32_t edge, int row, double cost)
{
    portion_of(reader, edge, row)->cost[reader->side] += cost;
    if (edge == PAYER_NOBODY)
        return;
    CallEdge *call = callgraph_edge(reader->graph->calls, edge);
    call->inclusive[reader->side][0] += cost;
    callgraph_node(reader->graph->calls, call->callee)->self[reader->side][0] += cost;
}

static RanSymbol *symbol_at(const GraphReader *reader, uint32_t i)
{
    return &g_array_index(reader->symbols, RanSymbol, i);
}

/* Static functions of one name differ in their files. `function` is NULL for the end of a call,
 * which gets the likeliest symbol that there is. */
static uint32_t symbol_of(GraphReader *reader, CallEnd end, const SourceFrame *function)
{
    const char *key[] = {end.object, end.symbol};
    IndexProbe probe = index_probe(&reader->symbol_index, XXH3_64bits(key, sizeof key));
    uint32_t first = NONE, added = reader->symbols->len;

    for (uint32_t at; first == NONE && index_next(&reader->symbol_index, &probe, &at);)
        if (symbol_at(reader, at)->end.object == end.object &&
            symbol_at(reader, at)->end.symbol == end.symbol)
            first = at;
    for (uint32_t at = first; at != NONE; at = symbol_at(reader, at)->namesake)
        if (symbol_at(reader, at)->end.file == end.file)
            return at;
    if (first != NONE &&
        (!function || (function->is_library && symbol_at(reader, first)->function.is_library)))
        return first;

    Site site = {end.object, end.symbol, end.file};
    RanSymbol symbol = {
        end, function ? *function : source_names_function(reader->names, reader->side, &site),
        first == NONE ? NONE : symbol_at(reader, first)->namesake, NONE};
    if (first == NONE)
        index_insert(&reader->symbol_index, &probe, added);
    else
        symbol_at(reader, first)->namesake = added;
    g_array_append_val(reader->symbols, symbol);
    return added;
}

/* Where a chain of frames ends. */
typedef struct {
    uint32_t user;  /* the innermost of the user's functions, or NONE */
    uint32_t entry; /* the edge from there into inlined library code, or NONE */
} ChainEnd;

/* Adds `cost` to the edges between the user's frames, and `whole` to the one by which a library's
 * symbol enters them. An instruction at which an inlined function starts counts as a call of it
 * each time that it runs. */
static ChainEnd follow_frames(GraphReader *reader, const GArray *chain, uint32_t symbol,
                              double times_run, double cost, double whole)
{
    const SourceFrame *frames =
        chain ? (const SourceFrame *)(void *)chain->data : &symbol_at(reader, symbol)->function;
    ChainEnd end = {frames[0].is_library ? NONE : frames[0].node, NONE};

    for (guint i = 1; chain && i < chain->len; i++) {
        const SourceFrame *frame = &frames[i];
        EdgeFlow flow = {frame->is_entry ? times_run : 0, frame->is_library ? 0 : cost, true};
        if (frame->is_library) {
            if (end.user != NONE && end.entry == NONE)
                end.entry = add_flow(reader, end.user, frame->node, flow);
            continue;
        }
        /* gcc splits a function, and may inline the one part in the other. */
        if (end.user == NONE)
            g_array_append_val(reader->deferred,
                               ((Deferred){symbol, *frame, {flow.calls, whole, true}}));
        else if (end.user != frame->node)
            add_flow(reader, end.user, frame->node, flow);
        end = (ChainEnd){frame->node, NONE};
    }
    return end;
}

static void add_site(GraphReader *reader, const Site *site, double times_run, double cost)
{
    const GArray *chain =
        source_names_frames(reader->names, reader->side, site->frames, site->object);
    SourceFrame function = source_names_function(reader->names, reader->side, site);
    CallEnd place = {site->object, site->symbol_file ? site->symbol_file : site->file,
                     site->symbol};
    uint32_t symbol =
        symbol_of(reader, place, chain ? &g_array_index(chain, SourceFrame, 0) : &function);
    ChainEnd end = chain ? follow_frames(reader, chain, symbol, times_run, cost, cost)
                         : (ChainEnd){NONE, NONE};

    if (!function.is_library)
        callgraph_node(reader->graph->calls, function.node)->self[reader->side][0] += cost;
    else if (end.entry != NONE)
        add_library_cost(reader, end.entry, function.row, cost);
    else
        g_array_append_val(reader->deferred, ((Deferred){symbol, function, {.cost = cost}}));
}

/* Callgrind does not see through the stubs in .plt.sec and .plt.got, which have no names. */
static uint32_t called_node(const GraphReader *reader, uint32_t symbol)
{
    const RanSymbol *called = symbol_at(reader, symbol);
    const char *name = callgraph_node(reader->graph->calls, called->function.node)->name;
    bool is_stub = name == NAME_UNKNOWN && called->target < SEVERAL &&
                   symbol_at(reader, called->target)->function.is_library;

    return (is_stub ? symbol_at(reader, called->target) : called)->function.node;
}

/* Callgrind marks a symbol that is already on the stack. */
static bool is_reentered(const char *symbol)
{
    return symbol[stable_name_length_without_level(symbol)] != '\0';
}

static void add_call(GraphReader *reader, LibraryShares *shares, const Call *call, EdgeFlow flow)
{
    uint32_t from = symbol_of(reader, call->caller, NULL);
    uint32_t to = symbol_of(reader, call->callee, NULL);
    SourceFrame callee = symbol_at(reader, to)->function;
    const char *name = call->callee.symbol;
    bool is_recursive = is_reentered(name);
    double inclusive = flow.cost;

    /* A jump to the rarely run part of a function is no call that anybody wrote. */
    if (!callee.is_library && strstr(name, ".cold"))
        return;
    flow.cost = is_recursive ? 0 : inclusive; /* the outer call has it already */
    const GArray *chain =
        source_names_frames(reader->names, reader->side, call->frames, call->caller.object);
    ChainEnd end = follow_frames(reader, chain, from, 0, flow.cost,
                                 is_reentered(call->caller.symbol) ? flow.cost : inclusive);

    if (end.user == NONE && callee.is_library) {
        library_shares_add_call(shares, from, to, inclusive);
    } else if (end.user == NONE) {
        g_array_append_val(reader->deferred, ((Deferred){from, callee, flow}));
    } else if (callee.is_library) {
        if (end.entry == NONE)
            end.entry = add_flow(reader, end.user, called_node(reader, to), (EdgeFlow){flow.calls});
        library_shares_add_entry(shares, end.entry, to, inclusive);
    } else if (end.user != callee.node || is_recursive) {
        add_flow(reader, end.user, callee.node, flow);
    }
}

static void add_deferred(GraphReader *reader, const Deferred *item, const GArray *shares)
{
    for (guint i = 0; i < shares->len; i++) {
        const LibraryShare *part = &g_array_index(shares, LibraryShare, i);
        EdgeFlow flow = {item->flow.calls * part->share, item->flow.cost * part->share,
                         item->flow.is_inlined};

        if (item->function.is_library) {
            add_library_cost(reader, part->payer, item->function.row, flow.cost);
        } else if (part->payer != PAYER_NOBODY) {
            uint32_t caller = callgraph_edge(reader->graph->calls, part->payer)->caller;
            uint32_t edge = add_flow(reader, caller, item->function.node, flow);
            source_edge(reader->graph, edge)->is_estimate |= shares->len > 1;
        }
    }
}

/* The index of a counter that is broken down by site, or -1. */
static ptrdiff_t site_counter(const Profile *profile, const char *name)
{
    const Counter *counter = profile_find_counter(profile, name);
    return counter && counter < profile->counters + profile->n_site_counters
               ? counter - profile->counters
               : -1;
}

static void add_side(GraphReader *reader, const SourceGraphInput *input)
{
    const Profile *profile = input->profiles[reader->side];
    ptrdiff_t counter = MAX(site_counter(profile, input->counter), 0);
    ptrdiff_t instructions = site_counter(profile, "Ir");
    size_t n_calls = input->with_calls ? profile->calls.length : 0;

    for (size_t i = 0; i < profile->sites.length; i++) {
        const int64_t *costs = profile_costs_at(profile, i);
        add_site(reader, profile_site(profile, i),
                 instructions < 0 ? 0 : (double)costs[instructions] / input->per,
                 (double)costs[counter] / input->per);
    }
    for (size_t i = 0; i < n_calls; i++) {
        uint32_t from = symbol_of(reader, profile_call(profile, i)->caller, NULL);
        uint32_t to = symbol_of(reader, profile_call(profile, i)->callee, NULL);
        uint32_t *target = &symbol_at(reader, from)->target;
        *target = *target == NONE || *target == to ? to : SEVERAL;
    }

    g_autoptr(LibraryShares) shares = library_shares_new(reader->symbols->len);
    for (size_t i = 0; i < n_calls; i++) {
        const int64_t *values = profile_call_costs_at(profile, i);
        add_call(
            reader, shares, profile_call(profile, i),
            (EdgeFlow){(double)values[0] / input->per, (double)values[1 + counter] / input->per});
    }
    library_shares_solve(shares);
    for (guint i = 0; i < reader->deferred->len; i++) {
        Deferred item = g_array_index(reader->deferred, Deferred, i);
        /* Neighbouring sites are mostly of one function, and malloc() can have many shares. */
        for (; item.function.is_library && i + 1 < reader->deferred->len; i++) {
            const Deferred *next = &g_array_index(reader->deferred, Deferred, i + 1);
            if (next->symbol != item.symbol || !next->function.is_library ||
                next->function.row != item.function.row)
                break;
            item.flow.cost += next->flow.cost;
        }
        add_deferred(reader, &item, library_shares_of(shares, item.symbol));
    }
}

SourceGraph *graph_reader_read(const SourceGraphInput *input)
{
    SourceGraph *graph = g_new(SourceGraph, 1);
    *graph = (SourceGraph){callgraph_new(1), g_array_new(FALSE, TRUE, sizeof(SourceNode)),
                           g_array_new(FALSE, TRUE, sizeof(SourceEdge)),
                           g_array_new(FALSE, TRUE, sizeof(Portion))};
    g_autoptr(SourceNames) names = source_names_new(graph, input);
    GraphReader reader = {graph, names};

    for (reader.side = 0; reader.side < SIDE_COUNT; reader.side++) {
        reader.symbols = g_array_new(FALSE, FALSE, sizeof(RanSymbol));
        reader.deferred = g_array_new(FALSE, FALSE, sizeof(Deferred));
        reader.symbol_index = (Index){0};
        add_side(&reader, input);
        index_clear(&reader.symbol_index);
        g_array_unref(reader.symbols);
        g_array_unref(reader.deferred);
    }
    index_clear(&reader.edges);
    index_clear(&reader.portions);
    return graph;
}
