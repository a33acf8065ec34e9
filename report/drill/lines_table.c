#include <math.h>
#include <string.h>

#include "base/path_text.h"
#include "report/drill/drill_tables.h"
#include "report/drill/excerpt.h"
#include "report/number.h"
#include "report/wording.h"

enum { TAB_WIDTH = 4 };

typedef struct {
    const Selection *selection;
    const Drill *drill;
    const GArray *columns; /* the counters to show */
    Grid *grid;
    DrillCost *sums; /* of the lines so far, for each counter */
    size_t margin;   /* the indentation that all lines share */
} LinesTable;

static const DrillLine *line_at(const Drill *drill, size_t i)
{
    return &g_array_index(drill->lines, DrillLine, i);
}

static DrillCost cost_of(const Drill *drill, size_t line, size_t counter)
{
    const DrillCost *costs = line_at(drill, line)->costs;
    return costs ? costs[drill->only_counter < 0 ? counter : 0] : (DrillCost){0};
}

static size_t indentation_of(const char *source)
{
    size_t width = 0;

    for (; *source == ' ' || *source == '\t'; source++)
        width += *source == '\t' ? TAB_WIDTH - width % TAB_WIDTH : 1;
    return width;
}

static const char *code_of(const DrillLine *line)
{
    return line->source ? line->source + strspn(line->source, " \t") : "";
}

static size_t shared_indentation(const Drill *drill, const bool *shown)
{
    size_t least = SIZE_MAX;

    for (guint i = 0; i < drill->lines->len; i++)
        if (shown[i] && *code_of(line_at(drill, i)))
            least = MIN(least, indentation_of(line_at(drill, i)->source));
    return least;
}

/* Rounding the running sum, not each line, makes a column add up as it is shown. */
static double advance(Scale scale, double *sum, double value)
{
    double before = scale_round(scale, *sum);
    return scale_round(scale, *sum += value) - before;
}

static void add_costs(LinesTable *table, size_t first, size_t end)
{
    const Selection *selection = table->selection;

    for (guint column = 0; column < table->columns->len; column++) {
        size_t c = counter_at(table->columns, column);
        Scale scale = scale_for(&selection->comparison->totals.counters[c],
                                selection->comparison->sampling.per);
        DrillCost cost = {0};
        bool has_code = false;

        for (size_t i = first; i < end; i++) {
            has_code |= line_at(table->drill, i)->costs != NULL;
            cost.before += cost_of(table->drill, i, c).before;
            cost.delta += cost_of(table->drill, i, c).delta;
        }
        double before = advance(scale, &table->sums[c].before, cost.before);
        double delta = advance(scale, &table->sums[c].delta, cost.delta);
        if (table->columns->len == 1)
            grid_add(table->grid, has_code ? scale_amount(scale, before).text : NULL);
        grid_add_cell(table->grid, (GridCell){delta != 0 ? scale_change(scale, delta).text : NULL,
                                              excerpt_tint(delta)});
    }
}

static void add_line(LinesTable *table, size_t i)
{
    const DrillLine *line = line_at(table->drill, i);
    const char *mark = wording_edit_mark(&(Row){.flags = line->flags});
    int indent = *code_of(line) ? (int)(indentation_of(line->source) - table->margin) : 0;
    g_autofree char *text =
        g_strchomp(g_strdup_printf("%s %*s%s", mark, indent, "", code_of(line)));
    bool is_abroad = line->file && line->file != table->drill->row.file;
    g_autofree char *place = g_strconcat(is_abroad ? path_base(line->file) : "",
                                         is_abroad ? ":" : "", number_plain(line->line).text, NULL);

    add_costs(table, i, i + 1);
    grid_add(table->grid, line->line && !(line->flags & ROW_REMOVED) ? place : NULL);
    grid_add_cell(table->grid,
                  line->line ? (GridCell){text} : (GridCell){"code without a line", .prose = true});
}

static void add_gap(LinesTable *table, size_t first, size_t end)
{
    g_autofree char *text = g_strdup_printf("... %zu lines", end - first);

    add_costs(table, first, end);
    grid_add(table->grid, NULL);
    grid_add_cell(table->grid, (GridCell){text, .prose = true});
}

static bool *choose_lines(const Selection *selection, const Drill *drill)
{
    g_autofree ExcerptLine *lines = g_new(ExcerptLine, drill->lines->len);

    for (guint i = 0; i < drill->lines->len; i++) {
        const DrillLine *line = line_at(drill, i);
        DrillCost cost = cost_of(drill, i, selection->main);
        lines[i] = (ExcerptLine){cost.before, cost.delta, fabs(cost.delta), line->flags != 0};
    }
    return excerpt_choose(lines, drill->lines->len, selection->options);
}

static void add_columns(const LinesTable *table)
{
    Grid *grid = table->grid;
    const ComparedCounter *counters = table->selection->comparison->totals.counters;
    bool is_alone = table->columns->len == 1;

    if (is_alone)
        grid_column(grid, (GridColumn){GRID_NUMBER, "old", .minor = true});
    for (guint i = 0; i < table->columns->len; i++)
        grid_column(
            grid, (GridColumn){GRID_NUMBER,
                               is_alone ? "change" : counters[counter_at(table->columns, i)].name});
    grid_column(grid, (GridColumn){GRID_NUMBER, "line"});
    grid_column(grid, (GridColumn){GRID_SOURCE, "  source"});
}

void drill_table_of_lines(Document *document, const Selection *selection, const Drill *drill)
{
    const Totals *totals = &selection->comparison->totals;
    size_t count = drill->lines->len;
    if (!count || !line_at(drill, 0)->line)
        return;

    g_autofree bool *shown = choose_lines(selection, drill);
    g_autofree DrillCost *sums = g_new0(DrillCost, totals->n_row_counters);
    g_autoptr(GArray) columns = g_array_copy(selection->columns);
    RowFlags flags = 0;

    if (drill->only_counter >= 0)
        g_array_append_vals(g_array_set_size(columns, 0), &(size_t){(size_t)drill->only_counter},
                            1);
    document_add(document, BLOCK_HEADING, "%s by line%s",
                 columns->len > 1 ? "Changes" : totals->counters[counter_at(columns, 0)].label,
                 drill->only_counter < 0 ? "" : ", in one run");
    LinesTable table = {
        selection, drill, columns, document_grid(document), sums, shared_indentation(drill, shown)};
    add_columns(&table);
    for (size_t i = 0, end; i < count; i = end) {
        end = shown[i] ? i + 1 : excerpt_gap_end(shown, i, count);
        flags |= shown[i] ? line_at(drill, i)->flags : 0;
        if (shown[i])
            add_line(&table, i);
        else
            add_gap(&table, i, end);
    }
    if (flags)
        document_add(document, BLOCK_REMARK,
                     "A + marks a new or edited line, and a - one that is gone.");
}
