#include <math.h>

#include "report/format/html_figures.h"
#include "report/number.h"
#include "report/sections.h"
#include "report/wording.h"
#include "verdict/causes/short_name.h"

enum { MOST_FUNCTIONS = 3, PATH_HEAD = 1, PATH_TAIL = 5 };

/* Of the first row's change. */
static const double LEAST_ROW = 0.05;

/* Times the whole change. */
static const double MOVED = 2;

/* Between source functions where the comparison has them, else between symbols. */
typedef struct {
    const Comparison *comparison;
    const CallAnalysis *analysis;
    const CallCounts *counts; /* NULL for symbols */
    const ComparedRow *rows;
    size_t n_rows;
} CallsView;

static CallsView view_of(const Comparison *comparison)
{
    const Locations *where = &comparison->where;
    const CauseAnalysis *causes = where->causes;

    if (causes && causes->calls)
        return (CallsView){comparison, causes->calls, causes->counts, causes->rows, causes->n_rows};
    return (CallsView){comparison, where->calls, NULL, where->rows, where->n_rows};
}

static const char *node_name(const CallAnalysis *analysis, int node)
{
    return g_array_index(analysis->graph->nodes, CallNode, node).name;
}

/* A symbol that only one side calls, and that costs far more than the whole change, was inlined:
 * its cost has only moved. */
static bool is_worth_a_line(const CallsView *view, int node)
{
    const Comparison *comparison = view->comparison;
    const CallFigures *figures = &view->analysis->figures[node];
    const double *calls = view->counts ? view->counts[node].count : figures->calls;
    double whole = comparison->totals.counters[comparison->where.rows_by_counter].estimate.delta;
    double change = figures->inclusive[SIDE_NEW] - figures->inclusive[SIDE_OLD];

    if (calls[SIDE_OLD] == 0 && calls[SIDE_NEW] == 0)
        return false;
    return (calls[SIDE_OLD] != 0 && calls[SIDE_NEW] != 0) || fabs(change) <= MOVED * fabs(whole);
}

static void add_once(GArray *nodes, int node)
{
    for (guint i = 0; i < nodes->len; i++)
        if (g_array_index(nodes, int, i) == node)
            return;
    g_array_append_val(nodes, node);
}

static GArray *leading_nodes(const CallsView *view)
{
    GArray *nodes = g_array_new(FALSE, FALSE, sizeof(int));
    size_t counter = view->comparison->where.rows_by_counter;

    for (size_t i = 0; i < view->n_rows && nodes->len < MOST_FUNCTIONS; i++) {
        const ComparedRow *row = &view->rows[i];
        if (row->change > CHANGE_STANDS_OUT ||
            fabs(row->estimates[counter].delta) <
                LEAST_ROW * fabs(view->rows[0].estimates[counter].delta))
            break;
        if (row->row->node >= 0 && is_worth_a_line(view, row->row->node))
            add_once(nodes, row->row->node);
    }
    return nodes;
}

/* Rows that go against the change, or that are not counted, must not crowd out its cause. */
static void add_cause(GArray *nodes, const CallsView *view)
{
    const CauseAnalysis *causes = view->comparison->where.causes;

    if (view->counts && causes->main.function && is_worth_a_line(view, causes->main.node))
        add_once(nodes, causes->main.node);
}

/* The first whose inclusive cost went the way of the whole. */
static int end_of_path(const GArray *nodes, const CallsView *view)
{
    const Comparison *comparison = view->comparison;
    double whole = comparison->totals.counters[comparison->where.rows_by_counter].estimate.delta;

    for (guint i = 0; i < nodes->len; i++) {
        const double *inclusive = view->analysis->figures[g_array_index(nodes, int, i)].inclusive;
        if ((inclusive[SIDE_NEW] - inclusive[SIDE_OLD]) * whole > 0)
            return g_array_index(nodes, int, i);
    }
    return g_array_index(nodes, int, 0);
}

static bool is_estimate(const CallsView *view, int node)
{
    const CallCounts *calls = view->counts ? &view->counts[node] : NULL;
    return calls && calls->is_estimate && calls->count[SIDE_OLD] != calls->count[SIDE_NEW];
}

static void add_line(Grid *grid, const CallsView *view, int node)
{
    const Comparison *comparison = view->comparison;
    const CallFigures *figures = &view->analysis->figures[node];
    const double *calls = figures->calls, *inclusive = figures->inclusive;
    Scale scale = scale_for(&comparison->totals.counters[comparison->where.rows_by_counter],
                            comparison->sampling.per);
    int decimals = comparison->sampling.per > 0 ? 2 : 0;
    g_autofree char *change =
        g_strconcat(is_estimate(view, node) ? "~" : "",
                    number_signed(calls[SIDE_NEW] - calls[SIDE_OLD], decimals).text, NULL);

    grid_add(grid, scale_change(scale, inclusive[SIDE_NEW] - inclusive[SIDE_OLD]).text);
    grid_add(grid, node_name(view->analysis, node));
    grid_add(grid, number_grouped(calls[SIDE_OLD], decimals).text);
    grid_add(grid, change);
    grid_add(grid, wording_call_cause(figures));
}

static void add_table(Document *document, const CallsView *view, const GArray *nodes)
{
    Grid *grid = document_grid(document);
    bool has_estimates = false;

    grid_column(grid, (GridColumn){GRID_NUMBER, "inclusive"});
    grid_column(grid, (GridColumn){GRID_NAME, "function"});
    grid_column(grid, (GridColumn){GRID_NUMBER, "old calls", .optional = true});
    grid_column(grid, (GridColumn){GRID_NUMBER, "+/- calls"});
    grid_column(grid, (GridColumn){GRID_TEXT, ""});
    for (guint i = 0; i < nodes->len; i++) {
        add_line(grid, view, g_array_index(nodes, int, i));
        has_estimates |= is_estimate(view, g_array_index(nodes, int, i));
    }
    if (has_estimates)
        document_add(document, BLOCK_REMARK,
                     "A ~ marks calls that were inlined, and so are estimated.");
}

/* From the outermost caller, or from main if it is on the way. */
static GPtrArray *path_to(const CallAnalysis *analysis, int node)
{
    GPtrArray *path = g_ptr_array_new();

    for (; node >= 0; node = analysis->figures[node].via) {
        g_ptr_array_insert(path, 0, (void *)node_name(analysis, node));
        if (g_str_equal(path->pdata[0], "main"))
            break;
    }
    return path;
}

static void add_path(Document *document, const CallAnalysis *analysis, int node)
{
    g_autoptr(GPtrArray) path = path_to(analysis, node);
    g_autoptr(GString) text = g_string_new(NULL);
    bool too_long = path->len > PATH_HEAD + PATH_TAIL + 1;

    for (guint i = 0; i < path->len; i++) {
        if (too_long && i == PATH_HEAD) {
            g_string_append(text, " -> ...");
            i = path->len - PATH_TAIL;
        }
        g_autofree char *name = short_name_of(path->pdata[i]);
        g_string_append_printf(text, "%s`%s`", i ? " -> " : "", name);
    }
    if (path->len > 1)
        document_add(document, BLOCK_REMARK, "Call path: %s", text->str);
}

void section_calls(Document *document, const Selection *selection)
{
    const Comparison *comparison = selection->comparison;
    CallsView view = view_of(comparison);

    if (!view.analysis)
        return;
    g_autoptr(GArray) nodes = leading_nodes(&view);
    add_cause(nodes, &view);
    if (nodes->len) {
        document_add(document, BLOCK_HEADING, "Calls and inclusive %s%s",
                     comparison->totals.counters[comparison->where.rows_by_counter].label,
                     view.counts && comparison->sampling.rounds > 1 ? ", in one run" : "");
        add_table(document, &view, nodes);
        add_path(document, view.analysis, end_of_path(nodes, &view));
    }
    if (selection->options->format == FORMAT_HTML && view.analysis->n_frames) {
        document_add(document, BLOCK_HEADING, "Flame graph");
        html_flame_graph(document, comparison, view.analysis);
    }
}
