#include <math.h>

#include "report/figures.h"
#include "report/format/html_figures.h"
#include "report/listing.h"
#include "report/sections.h"
#include "report/wording.h"
#include "verdict/rows.h"

enum { MOST_RENAMINGS = 3, MOST_DIVIDED = 4, MOST_CALLEES = 3 };

/* A callee gets a line if it has this share of its caller's change, and a caller gets such lines if
 * it has this share of the first row's. */
static const double LEAST_PART = 0.1;

static const ComparedCounter *column_counter(const Selection *selection, size_t column)
{
    return &selection->comparison->totals.counters[counter_at(selection->columns, column)];
}

static bool has_source(const GArray *listing)
{
    for (guint i = 0; i < listing->len; i++)
        if (listing_line(listing, i)->row && listing_line(listing, i)->row->row->source)
            return true;
    return false;
}

static void add_columns(Grid *grid, const Selection *selection, bool source, bool divided)
{
    RowsBy by = selection->comparison->where.by;

    for (guint i = 0; i < selection->columns->len; i++)
        grid_column(grid, (GridColumn){GRID_NUMBER, selection->shown->len
                                                        ? column_counter(selection, i)->name
                                                        : "change"});
    grid_column(grid, (GridColumn){GRID_NUMBER, "", .optional = !divided});
    if (by == BY_LINE) {
        grid_column(grid, (GridColumn){GRID_PATH, "line"});
        grid_column(
            grid, (GridColumn){source ? GRID_SOURCE : GRID_NAME, source ? "  source" : "function"});
    } else {
        bool paths = by == BY_FILE || by == BY_OBJECT;
        grid_column(grid, (GridColumn){paths ? GRID_PATH : GRID_NAME, REPORT_ROW_KINDS[by]});
        grid_column(grid, (GridColumn){GRID_PATH, "file", .optional = true, .minor = true});
    }
    grid_column(grid, (GridColumn){GRID_TEXT, ""});
}

static void add_line_place(Grid *grid, const Row *row, bool source)
{
    g_autofree char *place = wording_place(row);
    g_autofree char *text = g_strstrip(g_strdup(row->source ? row->source : row->name));
    g_autofree char *marked =
        g_strdup_printf(row->source ? "%s %s" : "%s (in %s)", wording_edit_mark(row), text);

    grid_add(grid, place);
    grid_add(grid, source ? marked : row->name);
}

static void add_place(Grid *grid, const Row *row, RowsBy by)
{
    g_autofree char *place = wording_place(row);

    grid_add_cell(grid, (GridCell){wording_row_name(row), .prose = row->flags & ROW_STUBS});
    grid_add(grid, by == BY_FILE || by == BY_OBJECT ? NULL : place);
}

static void add_remarks(Grid *grid, const ListedLine *line, const Estimate *estimate)
{
    static const char *const CLASSES[] = {[CHANGE_FINDING] = "",
                                          [CHANGE_STANDS_OUT] = "stands out",
                                          [CHANGE_UNPROVEN] = "unproven",
                                          [CHANGE_LAYOUT] = "layout",
                                          [CHANGE_NOISE] = "noise"};
    const char *class = estimate->delta == 0 || estimate->verdict == VERDICT_NONE ? ""
                        : line->is_real_in_sum                                    ? "varies"
                                               : CLASSES[line->change];
    g_autofree char *remarks = wording_row_remarks(line->row->row);
    g_autofree char *text = g_strconcat(class, *class && *remarks ? ", " : "", remarks, NULL);

    grid_add(grid, text);
}

static void add_line(Grid *grid, const Selection *selection, const ListedLine *line, bool source)
{
    const Comparison *comparison = selection->comparison;
    Scale main_scale =
        scale_for(&comparison->totals.counters[selection->main], comparison->sampling.per);

    for (guint i = 0; i < selection->columns->len; i++) {
        Scale scale = scale_for(column_counter(selection, i), comparison->sampling.per);
        Verdict tint = line->row ? line->row->estimates[counter_at(selection->columns, i)].verdict
                                 : VERDICT_NONE;
        if (verdict_is_finding(tint) && (tint == VERDICT_WORSE) != (line->deltas[i] > 0))
            tint = VERDICT_NONE; /* layout outweighs its real change */
        grid_add_cell(grid, (GridCell){scale_change(scale, line->deltas[i]).text, tint});
    }
    if (!line->row) {
        g_autofree char *sum =
            wording_sum(line, comparison->where.by, main_scale, grid_lines(grid) > 0);
        grid_add(grid, NULL);
        grid_add_cell(grid, (GridCell){sum, .prose = true});
        grid_end_line(grid);
        return;
    }

    const Estimate *estimate = &line->row->estimates[selection->main];
    bool has_share = !selection->shown->len && comparison->where.by != BY_LINE;
    Figures figures = figures_of_row(estimate, main_scale, line->deltas[0]);
    grid_add(grid, has_share ? figures_share(&figures).text : NULL);
    if (comparison->where.by == BY_LINE)
        add_line_place(grid, line->row->row, source);
    else
        add_place(grid, line->row->row, comparison->where.by);
    add_remarks(grid, line, estimate);
}

/* How many of a line's callees are shown beneath it. */
static guint count_callees(const Selection *selection, const GArray *listing, guint at)
{
    const ListedLine *line = listing_line(listing, at);
    if (!selection->charged || !line->row || at >= MOST_DIVIDED || line->change >= CHANGE_LAYOUT ||
        fabs(line->deltas[0]) < LEAST_PART * fabs(listing_line(listing, 0)->deltas[0]))
        return 0;

    const GArray *callees = causes_charge(selection->comparison->where.causes, line->row)->callees;
    guint count = 0;
    while (count < MIN(callees->len, MOST_CALLEES) &&
           fabs(g_array_index(callees, ChargedCallee, count).delta) >=
               LEAST_PART * fabs(line->deltas[0]))
        count++;
    return count;
}

static bool has_callees(const Selection *selection, const GArray *listing)
{
    for (guint i = 0; i < listing->len; i++)
        if (count_callees(selection, listing, i))
            return true;
    return false;
}

static void add_part(Grid *grid, Scale scale, double change, GridCell name)
{
    if (scale_round(scale, change) == 0)
        return;
    name.nested = true;
    grid_add(grid, NULL);
    grid_add(grid, scale_change(scale, change).text);
    grid_add_cell(grid, name);
    grid_end_line(grid);
}

/* The parts add up to the line as it is printed. */
static void add_callees(Grid *grid, const Selection *selection, const ListedLine *line, guint count)
{
    const Charge *charge = causes_charge(selection->comparison->where.causes, line->row);
    Scale scale = scale_for(column_counter(selection, 0), selection->comparison->sampling.per);
    bool has_others = count < charge->callees->len;
    double own = scale_round(scale, charge->own), left = line->deltas[0] - own;

    for (guint i = 0; i < count; i++) {
        const ChargedCallee *callee = &g_array_index(charge->callees, ChargedCallee, i);
        bool is_last = i + 1 == count && !has_others;
        double change = is_last ? left : scale_round(scale, callee->delta);
        add_part(grid, scale, change, (GridCell){callee->name});
        left -= change;
    }
    add_part(grid, scale, left, (GridCell){"other library code", .prose = true});
    add_part(grid, scale, own, (GridCell){"its own code", .prose = true});
}

static bool has_charges(const Selection *selection, const GArray *listing)
{
    for (guint i = 0; selection->charged && i < listing->len; i++) {
        const ComparedRow *row = listing_line(listing, i)->row;
        if (row && causes_charge(selection->comparison->where.causes, row)->callees->len)
            return true;
    }
    return false;
}

static void add_legend(Document *document, const Selection *selection, const GArray *listing)
{
    g_autoptr(GString) text = g_string_new(NULL);
    RowFlags flags = 0;
    bool stands_out = false, varies = false;

    for (guint i = 0, renamings = 0; i < listing->len; i++) {
        const Row *row = listing_line(listing, i)->row ? listing_line(listing, i)->row->row : NULL;
        flags |= row ? row->flags : 0;
        stands_out |= listing_line(listing, i)->change == CHANGE_STANDS_OUT;
        varies |= row && listing_line(listing, i)->is_real_in_sum;
        if (row && row->flags & ROW_RENAMED && !row->line && renamings++ < MOST_RENAMINGS)
            g_string_append_printf(text, "`%s` was %s`%s`. ", row->name, row->old_name ? "" : "in ",
                                   row->old_name ? row->old_name : row->old_file);
    }
    if (has_charges(selection, listing))
        g_string_append(text, "A function includes the library code that it uses; `--by function` "
                              "lists that apart. ");
    if (varies)
        g_string_append(
            text,
            "A row that varies is too noisy to judge alone, but the sum of such rows is real. ");
    if (stands_out)
        g_string_append_printf(
            text,
            "A row that stands out is unproven too, but moved by %g%% or more of its own cost. ",
            100 * ROWS_STANDING_OUT);
    if (flags & ROW_EDITED)
        g_string_append(text, "A + marks a new or edited line. ");
    if (flags & ROW_REMOVED)
        g_string_append(text, "A - marks a line that is gone. ");
    if (text->len)
        document_add(document, BLOCK_REMARK, "%s", g_strchomp(text->str));
}

static void add_heading(Document *document, const Selection *selection)
{
    const Comparison *comparison = selection->comparison;
    const ComparedCounter *counter = column_counter(selection, 0);

    document_add(document, BLOCK_HEADING, "%s by %s%s",
                 selection->shown->len ? "Changes" : counter->label,
                 REPORT_ROW_KINDS[comparison->where.by],
                 comparison->sampling.per > 0 ? ", per iteration" : "");
}

static void add_listing(Document *document, const Selection *selection, const GArray *listing)
{
    bool source = has_source(listing);
    Grid *grid = document_grid(document);

    add_columns(grid, selection, source, has_callees(selection, listing));
    for (guint i = 0; i < listing->len; i++) {
        guint n_callees = count_callees(selection, listing, i);
        add_line(grid, selection, listing_line(listing, i), source);
        if (n_callees)
            add_callees(grid, selection, listing_line(listing, i), n_callees);
    }
}

/* The page's own table has every counter of every row, so it cannot be the charged one. */
static void add_page_table(Document *document, const Selection *selection)
{
    g_autoptr(GArray) listing = listing_new(selection);

    document_add(document, BLOCK_HEADING, "Change by %s",
                 REPORT_ROW_KINDS[selection->comparison->where.by]);
    html_row_table(document, selection);
    document_add(document, BLOCK_HTML, "<noscript>");
    add_listing(document, selection, listing);
    document_add(document, BLOCK_HTML, "</noscript>");
    add_legend(document, selection, listing);
}

void section_rows(Document *document, const Selection *selection)
{
    if (!selection->comparison->where.n_rows)
        return;

    g_autoptr(Selection) charged = selection_new(selection->comparison, selection->options);
    selection_charge(charged);
    g_autoptr(GArray) listing = listing_new(charged);
    bool is_page = selection->options->format == FORMAT_HTML;

    if (is_page ? has_charges(charged, listing) : listing->len > 0) {
        add_heading(document, charged);
        add_listing(document, charged, listing);
        add_legend(document, charged, listing);
    }
    if (is_page)
        add_page_table(document, selection);
}
