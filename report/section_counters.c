#include <math.h>
#include <string.h>

#include "model/usage.h"
#include "report/figures.h"
#include "report/format/html_figures.h"
#include "report/glossary/glossary.h"
#include "report/sections.h"
#include "report/wording.h"
#include "verdict/checks/usage.h"
#include "verdict/rows.h"

enum { MOST_COUNTERS = 10, MOST_RISES = 3, MOST_NAMED = 3 };

static bool is_part_of(const ComparedCounter *counter, const ComparedCounter *group)
{
    g_auto(GStrv) parts = g_strsplit(group->name, "+", -1);
    return g_strv_contains((const char *const *)parts, counter->name);
}

static const ComparedCounter *group_of(const Comparison *comparison, const ComparedCounter *counter)
{
    for (size_t i = 0; i < comparison->totals.n_groups; i++)
        if (is_part_of(counter, &comparison->totals.groups[i]))
            return &comparison->totals.groups[i];
    return NULL;
}

static bool is_in_headline(const Comparison *comparison, const ComparedCounter *counter)
{
    ptrdiff_t index = counter - comparison->totals.counters;
    return index == (ptrdiff_t)comparison->conclusion.decided_by ||
           index == comparison->conclusion.opposed_by;
}

static int compare_importance(const void *a, const void *b, void *comparison)
{
    const ComparedCounter *left = *(ComparedCounter *const *)a;
    const ComparedCounter *right = *(ComparedCounter *const *)b;
    int order = is_in_headline(comparison, right) - is_in_headline(comparison, left);

    if (!order)
        order = verdict_is_finding(right->estimate.verdict) -
                verdict_is_finding(left->estimate.verdict);
    double larger = fabs(right->estimate.delta) - fabs(left->estimate.delta);
    return order ? order : (larger > 0) - (larger < 0);
}

/* Keeps the counters that matter most, and returns how many that differ are left out. */
static size_t keep_few(const Comparison *comparison, GPtrArray *counters, guint most)
{
    size_t left_out = 0;

    if (counters->len <= most)
        return 0;
    g_ptr_array_sort_with_data(counters, compare_importance, (void *)comparison);
    for (guint i = counters->len; i-- > 0;) {
        const ComparedCounter *counter = counters->pdata[i];
        bool is_zero = counter->estimate.before == 0 && counter->estimate.after == 0;
        if (!is_in_headline(comparison, counter) && (i >= most || is_zero)) {
            left_out += counter->estimate.delta != 0;
            g_ptr_array_remove_index(counters, i);
        }
    }
    return left_out;
}

/* The groups, then the counters that no group covers. One that the headline names is shown even
 * if it is part of a group. */
static GPtrArray *usual_counters(const Comparison *comparison, size_t *left_out)
{
    GPtrArray *counters = g_ptr_array_new();

    for (size_t i = 0; i < comparison->totals.n_counters; i++) {
        ComparedCounter *counter = &comparison->totals.counters[i];
        const ComparedCounter *group = group_of(comparison, counter);
        if (counter->source != COUNTER_INPUT && !is_in_headline(comparison, counter) &&
            !(counter->source == COUNTER_USAGE && verdict_is_finding(counter->estimate.verdict)))
            continue;
        if (!group ||
            (is_in_headline(comparison, counter) && !g_str_equal(group->name, counter->name)))
            g_ptr_array_add(counters, counter);
    }
    *left_out = keep_few(comparison, counters, MOST_COUNTERS);
    for (size_t i = 0; i < comparison->totals.n_groups; i++)
        g_ptr_array_insert(counters, (gint)i, &comparison->totals.groups[i]);
    return counters;
}

static GPtrArray *counters_to_show(const Selection *selection, size_t *left_out)
{
    if (!selection->shown->len)
        return usual_counters(selection->comparison, left_out);

    GPtrArray *counters = g_ptr_array_new();
    for (guint i = 0; i < selection->shown->len; i++)
        g_ptr_array_add(counters,
                        &selection->comparison->totals.counters[counter_at(selection->shown, i)]);
    return counters;
}

/* Whoever asks for counters by name gets them by name. */
static const char *title_of(const Selection *selection, const ComparedCounter *counter)
{
    return selection->shown->len ? counter->name : counter->label;
}

static bool has_word(const char *title, const char *word)
{
    g_auto(GStrv) words = g_strsplit_set(title, " _-.", -1);
    return g_strv_contains((const char *const *)words, word);
}

/* Where layout could be measured, what one round leaves open is not put down to it. */
static const char *verdict_of(const Comparison *comparison, const Estimate *estimate)
{
    bool is_open = comparison->sampling.layout_measured && estimate->is_noise_assumed &&
                   estimate->delta != 0 && estimate->verdict != VERDICT_NONE &&
                   !verdict_is_finding(estimate->verdict);
    return is_open ? "unproven" : wording_estimate(estimate);
}

static void add_line(Grid *grid, const Selection *selection, const ComparedCounter *counter)
{
    const Estimate *estimate = &counter->estimate;
    Figures figures = figures_of_counter(counter, selection->comparison->sampling.per);
    Scale scale = figures.scale;
    g_autoptr(GString) title = g_string_new(title_of(selection, counter));
    g_autofree char *chart = selection->options->format == FORMAT_HTML
                                 ? html_noise_plot(counter, selection->comparison->sampling.per)
                                 : NULL;

    if (scale.unit && !has_word(title->str, scale.unit))
        g_string_append_printf(title, " (%s)", scale.unit);
    if (counter->running > 0)
        g_string_append(title, " *");
    grid_add_cell(grid,
                  (GridCell){title->str, .prose = title_of(selection, counter) != counter->name});
    grid_add(grid, scale_amount(scale, figures.before).text);
    grid_add(grid, scale_amount(scale, figures.after).text);
    grid_add(grid, scale_change(scale, figures.change).text);
    grid_add(grid, figures_share(&figures).text);
    grid_add(grid, chart);
    grid_add_cell(grid, (GridCell){verdict_of(selection->comparison, estimate), estimate->verdict});
    grid_add(grid, figures.layout != 0 ? scale_change(scale, figures.layout).text : NULL);
    grid_add(grid, estimate->is_relinked
                       ? scale_change(scale, estimate_as_built(estimate).delta).text
                       : NULL);
}

static void add_table(Document *document, const Selection *selection, const GPtrArray *counters)
{
    Grid *grid = document_grid(document);

    grid_column(grid, (GridColumn){GRID_NAME,
                                   selection->comparison->sampling.per > 0 ? "per iteration" : ""});
    grid_column(grid, (GridColumn){GRID_NUMBER, "old", .optional = true});
    grid_column(grid, (GridColumn){GRID_NUMBER, "new", .optional = true});
    grid_column(grid, (GridColumn){GRID_NUMBER, "change"});
    grid_column(grid, (GridColumn){GRID_NUMBER, ""});
    grid_column(grid, (GridColumn){GRID_HTML, "change against noise", .minor = true});
    grid_column(grid, (GridColumn){GRID_TEXT, "verdict"});
    grid_column(grid, (GridColumn){GRID_NUMBER, "layout", .minor = true});
    grid_column(grid, (GridColumn){GRID_NUMBER, "as built", .minor = true});
    for (guint i = 0; i < counters->len; i++)
        add_line(grid, selection, counters->pdata[i]);
}

static void add_legend(Document *document, const GPtrArray *counters, size_t left_out,
                       const Sampling *sampling)
{
    g_autoptr(GString) text = g_string_new(NULL);
    double running = 1;
    bool layout = false, relinked = false, set_apart = false;
    bool one_layout = sampling->has_calls_round && sampling->layout_measured;

    for (guint i = 0; i < counters->len; i++) {
        const ComparedCounter *counter = counters->pdata[i];
        layout |= estimate_is_layout(&counter->estimate);
        set_apart |= figures_of_counter(counter, sampling->per).layout != 0;
        relinked |= counter->estimate.is_relinked;
        if (counter->running > 0)
            running = MIN(running, counter->running);
    }
    if (running < 1)
        g_string_append_printf(text,
                               "* Multiplexed: counted for as little as %.0f%% of the time, and "
                               "scaled up. ",
                               running * 100);
    if (layout && one_layout)
        g_string_append(
            text, "Misses are of one round; `--rounds 4` would tell their change from luck. ");
    if (relinked)
        g_string_append(text, "Means over matched layouts. As built, the change includes the luck "
                              "of your two links. ");
    else if ((layout && !one_layout) || set_apart)
        g_string_append(text, "Layout is the luck of code and data lying at other addresses. ");
    if (set_apart)
        g_string_append(text, relinked ? "What layout does even so is left out of the change. "
                                       : "Change and layout add up to the plain difference. ");
    if (left_out)
        g_string_append_printf(text, "%zu more %s: see `--show all`.", left_out,
                               left_out == 1 ? "counter differs" : "counters differ");
    if (text->len)
        document_add(document, BLOCK_REMARK, "%s", g_strchomp(text->str));
}

static void say_counts(GString *text, const char *lead, const GArray *counts, double per)
{
    for (guint i = 0; counts && i < MIN(counts->len, MOST_NAMED); i++) {
        const NamedCount *named = &g_array_index(counts, NamedCount, i);
        double change = named->count[SIDE_NEW] - named->count[SIDE_OLD];
        g_string_append_printf(text, "%s`%s` %s%s", i ? ", " : lead, named->name,
                               change > 0 ? "+" : "-", wording_calls(fabs(change), per).text);
    }
}

static void add_system_calls(Document *document, const Comparison *comparison)
{
    int counter = usage_find(&comparison->totals, USAGE_SYSCALLS);
    g_autoptr(GString) text = g_string_new(NULL);

    if (counter < 0 || !verdict_is_finding(comparison->totals.counters[counter].estimate.verdict))
        return;
    say_counts(text, "System calls: ", comparison->time.syscalls_by_name, comparison->sampling.per);
    if (!text->len)
        return;
    say_counts(text, "; from ", comparison->time.syscalls_by_function, comparison->sampling.per);
    document_add(document, BLOCK_REMARK, "%s.", text->str);
}

static void add_meanings(Document *document, const Selection *selection, const GPtrArray *counters)
{
    for (guint i = 0; i < counters->len; i++) {
        const ComparedCounter *counter = counters->pdata[i];
        const char *meaning = glossary_meaning(counter->name);
        document_add(document, BLOCK_ITEM, "%s: %s.", title_of(selection, counter),
                     meaning ? meaning : "not a counter that cgdiff knows");
    }
}

static bool rose_within_noise(const ComparedCounter *counter)
{
    const Estimate *estimate = &counter->estimate;
    return estimate->delta > 0 && estimate->verdict != VERDICT_NONE &&
           !verdict_is_finding(estimate->verdict);
}

/* A reader of valgrind's summary also sees a part rise where its group does not. */
static GPtrArray *risen_counters(const Comparison *comparison)
{
    GPtrArray *risen = g_ptr_array_new();

    for (size_t i = 0; i < comparison->totals.n_groups; i++)
        if (rose_within_noise(&comparison->totals.groups[i]))
            g_ptr_array_add(risen, &comparison->totals.groups[i]);
    for (size_t i = 0; i < comparison->totals.n_counters; i++) {
        const ComparedCounter *group = group_of(comparison, &comparison->totals.counters[i]);
        if (group && group->estimate.delta <= 0 &&
            rose_within_noise(&comparison->totals.counters[i]))
            g_ptr_array_add(risen, &comparison->totals.counters[i]);
    }
    return risen;
}

/* Whoever pastes two summaries in which the instructions fell wants to know whether the numbers
 * that rose count against the change. */
static void add_rises(Document *document, const Comparison *comparison)
{
    g_autoptr(GPtrArray) risen = risen_counters(comparison);

    if (comparison->totals.n_row_counters || !risen->len ||
        deciding_counter(comparison)->estimate.delta >= 0)
        return;
    document_add(document, BLOCK_HEADING, "What rose");
    for (guint i = 0; i < MIN(risen->len, MOST_RISES); i++) {
        const ComparedCounter *counter = risen->pdata[i];
        const char *meaning = glossary_meaning(counter->name);
        document_add(
            document, BLOCK_ITEM, "%s, by %s%s%s.", counter->label,
            scale_amount(scale_for(counter, comparison->sampling.per), counter->estimate.delta)
                .text,
            meaning ? ": " : "", meaning ? meaning : "");
    }
    document_add(document, BLOCK_REMARK,
                 "A rise this small does not count against the change. Any rebuild moves code and "
                 "data to other addresses, and that alone shifts such counts up or down.");
}

void section_counters(Document *document, const Selection *selection)
{
    size_t left_out = 0;
    g_autoptr(GPtrArray) counters = counters_to_show(selection, &left_out);

    add_table(document, selection, counters);
    if (selection->options->format == FORMAT_HTML)
        document_add(document, BLOCK_REMARK,
                     "The dot is the change, and the band is what noise and layout can explain. "
                     "Each line has its own scale.");
    add_legend(document, counters, left_out, &selection->comparison->sampling);
    add_system_calls(document, selection->comparison);
    g_autofree char *time = wording_time(selection->comparison);
    if (time)
        document_add(document, BLOCK_REMARK, "%s", time);
    if (selection->options->explain)
        add_meanings(document, selection, counters);
    add_rises(document, selection->comparison);
}
