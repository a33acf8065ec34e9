/* The report of a series: a table for a cover letter, then what each changed commit did. */
#include "report/history/history.h"

#include "base/strings.h"
#include "report/describe.h"
#include "report/format/json.h"
#include "report/history/suite_data.h"
#include "report/history/suite_document.h"
#include "report/history/suite_words.h"
#include "report/number.h"
#include "report/report.h"
#include "report/selection.h"
#include "report/wording.h"

enum { LEADING_ROWS = 3 };

static void write_json(GString *out, const SeriesResult *series, const ReportOptions *options)
{
    g_string_append_printf(out, "{\"format\": %d, \"verdict\": \"%s\"", JSON_FORMAT,
                           suite_words_verdict(series->verdict));
    json_write_notices(out, series->warnings, series->notes);

    g_string_append_c(json_key_on_new_line(out, "commits"), '[');
    for (guint i = 0; i < series->steps->len; i++) {
        const SuiteResult *step = series_result_at(series, i);
        suite_json_commit(g_string_append(out, i ? ",\n{" : "\n{"), step->commit);
        suite_json_members(g_string_append(out, ", "), step, options);
        g_string_append_c(out, '}');
    }
    json_key_on_new_line(g_string_append_c(out, ']'), "net");
    if (series->net)
        suite_json_members(g_string_append_c(out, '{'), series->net, options);
    g_string_append(out, series->net ? "}}\n" : "null}\n");
}

static char *make_headline(const SeriesResult *series)
{
    if (!series->steps->len)
        return g_strdup(SUITE_WORDS_EMPTY_SHARD);

    const SuiteResult *net = series->net;
    g_autofree char *title = suite_words_title(series->verdict, series->output_differs);
    g_autofree char *tally = suite_words_tally(series->counts, "commit");
    if (!net || !net->mean.count || series->verdict == VERDICT_UNCHANGED)
        return g_strdup_printf("%s: %s.", title, tally);
    return g_strdup_printf("%s: %s; net effect %s.", title, tally,
                           number_percent(net->mean.change).text);
}

/* The comparison whose old side is where the series starts. */
static const SuiteResult *opening(const SeriesResult *series)
{
    return series->net ? series->net : series_result_at(series, 0);
}

static void add_table(Document *document, const SeriesResult *series)
{
    Grid *grid = document_grid(document);

    grid_column(grid, (GridColumn){GRID_TEXT, "commit"});
    grid_column(grid, (GridColumn){GRID_NUMBER, "change"});
    grid_column(grid, (GridColumn){GRID_TEXT, "verdict"});
    grid_column(grid, (GridColumn){GRID_SOURCE, "subject"});
    for (guint i = 0; i < series->steps->len; i++) {
        const SuiteResult *step = series_result_at(series, i);
        grid_add(grid, step->commit->brief);
        suite_add_outcome(grid, step);
        grid_add(grid, step->commit->subject);
    }
    if (opening(series)->benchmarks->len > 1)
        document_add(document, BLOCK_REMARK, "A change is the geometric mean over the benchmarks.");
}

static void add_gaps(Document *document, const SuiteResult *step)
{
    g_autoptr(GPtrArray) gaps = strings_new();

    for (guint i = 0; i < step->benchmarks->len; i++) {
        const BenchResult *bench = suite_result_at(step, i);
        if (!bench->comparison) {
            g_autofree char *failure = suite_words_failure(bench);
            strings_add(gaps, "`%s` was skipped: %s.", step->commit->brief, failure);
        } else if (!g_str_equal(bench->baseline->hash, step->commit->parents[0])) {
            strings_add(gaps,
                        "`%s` is held against `%s`, so its change includes what was skipped in "
                        "between.",
                        step->commit->brief, bench->baseline->brief);
        }
    }
    describe_messages(document, BLOCK_ITEM, gaps);
}

/* In percent; 0 unless the verdict is inconclusive. */
static double doubt_width(const Comparison *comparison)
{
    if (!comparison || comparison->conclusion.verdict != VERDICT_INCONCLUSIVE)
        return 0;
    const Estimate *estimate =
        &comparison->totals.counters[comparison->conclusion.decided_by].estimate;
    return percent_of_old(estimate, estimate->high - estimate->low);
}

/* A noisy benchmark leaves most commits in doubt for one reason, so the worst speaks for all. */
static void add_doubt(Document *document, const SeriesResult *series)
{
    const BenchResult *widest = NULL;
    const Commit *commit = NULL;

    for (guint i = 0; i < series->steps->len; i++) {
        const SuiteResult *step = series_result_at(series, i);
        for (guint k = 0; k < step->benchmarks->len; k++) {
            const BenchResult *bench = suite_result_at(step, k);
            if (doubt_width(bench->comparison) > (widest ? doubt_width(widest->comparison) : 0)) {
                widest = bench;
                commit = step->commit;
            }
        }
    }
    if (!widest)
        return;
    g_autofree char *assessment = wording_assessment(widest->comparison);
    document_add(document, BLOCK_ITEM, "The least certain result is `%s` at `%s`. %s", widest->name,
                 commit->brief, assessment);
}

static void add_benchmark(Grid *grid, const BenchResult *bench)
{
    const Comparison *comparison = bench->comparison;
    const ComparedCounter *counter =
        &comparison->totals.counters[comparison->where.rows_by_counter];
    g_autofree char *verdict = suite_words_outcome(bench);
    g_autofree char *change =
        g_strjoin(" ", suite_words_percent(bench).text,
                  comparison->totals.counters[comparison->conclusion.decided_by].label, NULL);

    grid_add(grid, bench->name);
    grid_add(grid, change);
    grid_add_cell(grid, (GridCell){verdict, comparison->conclusion.verdict});
    const CauseAnalysis *causes = comparison->where.causes;
    for (size_t i = 0; i < MIN(causes ? causes->n_rows : comparison->where.n_rows, LEADING_ROWS);
         i++) {
        const ComparedRow *row = causes ? &causes->rows[i] : &comparison->where.rows[i];
        if (row->change != CHANGE_FINDING)
            break;
        if (i)
            suite_add_empty(grid, 3);
        grid_add(grid, scale_change(scale_for(counter, comparison->sampling.per),
                                    row->estimates[comparison->where.rows_by_counter].delta)
                           .text);
        grid_add(grid, wording_row_name(row->row));
    }
    grid_end_line(grid);
}

static void add_causes(Document *document, const SuiteResult *step, const ReportOptions *options)
{
    for (guint i = 0; i < step->benchmarks->len; i++) {
        const BenchResult *bench = suite_result_at(step, i);
        const CauseAnalysis *causes =
            bench_result_changed(bench) ? bench->comparison->where.causes : NULL;
        g_autofree char *cause = causes && causes->main.function
                                     ? wording_cause(bench->comparison, options, false)
                                     : NULL;
        if (cause && step->benchmarks->len > 1)
            document_add(document, BLOCK_REMARK, "`%s`. %s", bench->name, cause);
        else if (cause)
            document_add(document, BLOCK_REMARK, "%s", cause);
    }
}

static void add_changes(Document *document, const SuiteResult *step, const ReportOptions *options)
{
    Grid *grid = NULL;

    for (guint i = 0; i < step->benchmarks->len; i++) {
        const BenchResult *bench = suite_result_at(step, i);
        if (!bench_result_changed(bench))
            continue;
        if (!grid) {
            document_add(document, BLOCK_HEADING, "%s %s", step->commit->brief,
                         step->commit->subject);
            grid = document_grid(document);
            grid_column(grid, (GridColumn){GRID_NAME, "benchmark"});
            grid_column(grid, (GridColumn){GRID_NUMBER, "change"});
            grid_column(grid, (GridColumn){GRID_TEXT, "verdict"});
            grid_column(grid, (GridColumn){GRID_NUMBER, "led by"});
            grid_column(grid, (GridColumn){GRID_NAME, ""});
        }
        add_benchmark(grid, bench);
    }
    add_causes(document, step, options);
    suite_add_trailers(document, step);
}

static void add_body(Document *document, const SeriesResult *series, const ReportOptions *options)
{
    g_autofree char *baseline = suite_words_baseline(opening(series), "Baseline");
    g_autoptr(GPtrArray) warnings = series_result_warnings(series);

    document_add(document, BLOCK_PARAGRAPH, "%s", baseline);
    describe_notices(document, BLOCK_WARNING, warnings);
    add_table(document, series);
    for (guint i = 0; i < series->steps->len; i++)
        add_gaps(document, series_result_at(series, i));
    add_doubt(document, series);
    for (guint i = 0; i < series->steps->len; i++)
        add_changes(document, series_result_at(series, i), options);

    if (series->net) {
        document_add(document, BLOCK_HEADING, "Net effect of the series");
        suite_add_table(document, series->net);
        if (!series->step_trips)
            suite_add_trailers(document, series->net);
    }
    describe_notices(document, BLOCK_ITEM, opening(series)->notes);
    describe_notices(document, BLOCK_ITEM, series->notes);
    suite_add_conditions(document, (const SuiteResult *const *)series->steps->pdata,
                         series->steps->len);
}

static void write_brief(GString *out, const char *headline, const SeriesResult *series,
                        const ReportOptions *options)
{
    g_autoptr(GString) changed = g_string_new(NULL);

    for (guint i = 0; i < series->steps->len; i++) {
        const SuiteResult *step = series_result_at(series, i);
        g_autofree char *changes = suite_list_changes(step);
        if (changes)
            g_string_append_printf(changed, "%s%s: %s", changed->len ? "; " : "",
                                   step->commit->brief, changes);
    }
    g_autofree char *third =
        series->steps->len ? suite_words_brief_baseline(opening(series)) : NULL;
    const char *const lines[] = {headline, changed->len ? changed->str : NULL, third};
    suite_write_brief(out, lines, G_N_ELEMENTS(lines), options);
}

bool report_series(GString *out, const SeriesResult *series, const ReportOptions *options,
                   GError **error)
{
    for (guint i = 0; i < series->steps->len; i++)
        if (!selection_check_suite(series_result_at(series, i), options, error))
            return false;

    if (options->format == FORMAT_JSON) {
        write_json(out, series, options);
        return true;
    }
    if (options->format == FORMAT_CSV) {
        suite_csv_titles(out);
        for (guint i = 0; i < series->steps->len; i++)
            suite_csv_lines(out, series_result_at(series, i), options);
        return true;
    }

    g_autofree char *headline = make_headline(series);
    if (options->brief) {
        write_brief(out, headline, series, options);
        return true;
    }
    g_autoptr(Document) document = document_new();
    document_headline(document, series->verdict, headline);
    if (series->steps->len)
        add_body(document, series, options);
    report_document(out, document, options);
    return true;
}
