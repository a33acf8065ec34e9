#include "report/drill/drill_report.h"

#include <string.h>

#include "base/quote.h"
#include "match/names/outline.h"
#include "report/drill/drill_tables.h"
#include "report/figures.h"
#include "report/notices/notices.h"
#include "report/wording.h"
#include "verdict/causes/short_name.h"

/* "-4,293 I refs (-1.3%) in its own code, -14,583 with its callees" */
static char *describe_change(const Selection *selection, const Drill *drill)
{
    const Comparison *comparison = selection->comparison;
    const ComparedCounter *counter = &comparison->totals.counters[selection->main];
    Scale scale = scale_for(counter, comparison->sampling.per);
    DrillCost cost = drill->costs[selection->main];
    Estimate estimate = {cost.before, cost.before + cost.delta, cost.delta};
    Figures figures = figures_of_row(&estimate, scale, scale_round(scale, cost.delta));
    const double *inclusive = drill->calls.inclusive;
    GString *text = g_string_new(NULL);

    if (scale_round(scale, cost.delta) == 0)
        g_string_printf(text, "the same %s in its own code", counter->label);
    else
        g_string_printf(text, "%s %s (%s) in its own code", scale_change(scale, cost.delta).text,
                        counter->label, figures_share(&figures).text);
    if (drill->calls.callees && drill->calls.callees->len &&
        drill->calls.counter == selection->main && inclusive[SIDE_OLD] != inclusive[SIDE_NEW])
        g_string_append_printf(text, ", %s with its callees",
                               scale_change(scale, inclusive[SIDE_NEW] - inclusive[SIDE_OLD]).text);
    return g_string_free(text, FALSE);
}

static void add_gaps(Document *document, const Comparison *comparison, const Drill *drill)
{
    const RunSet *const *sets = comparison->columns->sets;
    bool has_addresses = g_hash_table_size(sets[SIDE_OLD]->program.instructions) &&
                         g_hash_table_size(sets[SIDE_NEW]->program.instructions);
    g_autoptr(GPtrArray) notes = notices_sentences(drill->notes);

    for (guint i = 0; i < notes->len; i++)
        document_add(document, BLOCK_REMARK, "%s", (const char *)notes->pdata[i]);
    if (!has_addresses)
        document_add(
            document, BLOCK_REMARK,
            "These runs do not hold single instructions%s; `cgdiff run --function` gives them.",
            drill->calls.callers ? "" : " or calls");
    else if (!drill->instructions->len)
        document_add(document, BLOCK_REMARK,
                     "Its instructions are not shown: they are the C library's, or the binary "
                     "could not be read.");
}

static void add_tables(Document *document, const Selection *selection, const Drill *drill)
{
    drill_table_of_calls(document, selection, drill);
    document_add(document, BLOCK_HTML, "<div class=\"code\">");
    drill_table_of_lines(document, selection, drill);
    drill_table_of_instructions(document, selection, drill);
    document_add(document, BLOCK_HTML, "</div>");
    add_gaps(document, selection->comparison, drill);
}

/* The page's table of rows finds the fold by its name and place. */
static void open_fold(Document *document, const Drill *drill, const char *change, bool is_open)
{
    g_autofree char *place = wording_place(&drill->row);
    g_autofree char *name = quote_for_terminal(drill->row.name), *file = quote_for_terminal(place);
    g_autofree char *words = quote_for_terminal(change);
    g_autofree char *markup = g_markup_printf_escaped(
        "<details class=\"drill\"%s><summary><code>%s</code> <small>%s</small> %s</summary>",
        is_open ? " open" : "", name, file, words);

    document_add(document, BLOCK_HTML, "%s", markup);
}

static void add_drill(Document *document, const Selection *selection, const Drill *drill,
                      bool is_open)
{
    const Row *row = &drill->row;
    bool is_page = selection->options->format == FORMAT_HTML;
    g_autofree char *change = describe_change(selection, drill), *place = wording_place(row);

    if (is_page)
        open_fold(document, drill, change, is_open);
    else
        document_add(document, BLOCK_HEADLINE, "Function `%s`%s%s%s: %s%s.", row->name,
                     *place ? " in `" : "", place, *place ? "`" : "", change,
                     selection->comparison->sampling.per > 0 ? ", per iteration" : "");
    if (row->old_name)
        document_add(document, BLOCK_PARAGRAPH, "It was `%s`.", row->old_name);
    add_tables(document, selection, drill);
    if (is_page)
        document_add(document, BLOCK_HTML, "</details>");
}

void drill_report_named(Document *document, const Selection *selection)
{
    const Depth *depth = &selection->comparison->depth;

    for (size_t i = 0; i < depth->n_named; i++)
        add_drill(document, selection, depth->drills->pdata[i], true);
    if (depth->n_left_out)
        document_add(
            document, BLOCK_PARAGRAPH,
            "The name also fits %zu more, which changed less; give all of it, or FILE:NAME.",
            depth->n_left_out);
}

static bool has_source(const Drill *drill)
{
    return drill->lines->len && g_array_index(drill->lines, DrillLine, 0).source;
}

void drill_report_movers(Document *document, const Selection *selection)
{
    const Depth *depth = &selection->comparison->depth;

    if (!depth->drills || depth->drills->len == depth->n_named)
        return;
    document_add(document, BLOCK_HEADING, "Inside the functions that moved");

    /* The first is open unless the page has shown source already. */
    for (size_t i = depth->n_named; i < depth->drills->len; i++)
        add_drill(document, selection, depth->drills->pdata[i],
                  i == 0 && has_source(depth->drills->pdata[i]) && !depth->lines &&
                      selection->comparison->where.by != BY_LINE);
}

/* Without the outer scopes that are too long for a line, or that a shell would take apart. */
static char *name_to_type(const char *name)
{
    g_autofree char *whole = short_name_of(name);
    g_autofree char *spoken =
        g_str_has_suffix(whole, SHORT_NAME_COPY) ? outline_of(name) : g_strdup(whole);
    enum { LONGEST_TYPED = 48 };
    const char *plain = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_:.";
    const char *at = spoken;

    for (const char *next; strlen(at) > LONGEST_TYPED || at[strspn(at, plain)];
         at = next + strlen("::"))
        if (!(next = strstr(at, "::")))
            break;
    if (strlen(at) > LONGEST_TYPED || at[strcspn(at, " `")])
        return g_strdup("NAME");
    return quote_command((const char *const[]){at, NULL});
}

void drill_report_hint(Document *document, const Selection *selection)
{
    const Locations *where = &selection->comparison->where;
    const RunSet *after = selection->comparison->columns->sets[SIDE_NEW];
    ProfileKind kind = runset_run(after, 0)->profile->kind;

    if (selection->options->format == FORMAT_HTML || !where->n_rows || where->by != BY_FUNCTION ||
        where->rows[0].change > CHANGE_STANDS_OUT || where->rows[0].row->flags & ROW_UNNAMED ||
        (kind != PROFILE_CACHEGRIND && kind != PROFILE_CALLGRIND))
        return;
    const CauseAnalysis *causes = where->causes;
    bool leads_in_own_code = causes && causes->n_rows && causes->rows[0].row->node >= 0;
    g_autofree char *name = name_to_type(causes && causes->main.function ? causes->main.function
                                         : leads_in_own_code             ? causes->rows[0].row->name
                                                             : where->rows[0].row->name);
    document_add(document, BLOCK_REMARK, "Add `--function %s` for its %s.", name,
                 after->conditions.method ? "calls, lines and instructions" : "lines");
}
