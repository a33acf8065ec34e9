/* The part of report/wording.h that says what caused the change. */
#include <math.h>
#include <string.h>

#include "report/format/mail.h"
#include "report/format/shorten.h"
#include "report/listing.h"
#include "report/number.h"
#include "report/wording.h"
#include "verdict/causes/short_name.h"

enum { LONGEST_NAME = 60, SHORT_NAME = 36, SHORTEST_NAME = 16, NAME_STEP = 4, MOST_LEADERS = 3 };

/* Shares of the real change from which a function is its cause, or its main cause. */
static const double WHOLE_CHANGE = 0.85, MOST_OF_CHANGE = 0.5;

/* A row with less of the whole change does not lead it. */
static const double LEAST_LEADER = 0.02;

typedef struct {
    GString *text;
    const Comparison *comparison;
    size_t name_width;
    bool is_terse; /* without figures in brackets */
} CauseWriter;

static void say_name(CauseWriter *writer, const char *name)
{
    g_autofree char *whole = short_name_of(name);
    g_autofree char *ascii = mail_ascii(whole);
    g_autofree char *shown = strlen(ascii) > writer->name_width
                                 ? shorten_name(ascii, writer->name_width)
                                 : g_strdup(whole);

    g_string_append_printf(writer->text, "`%s`", g_strdelimit(shown, "`", '\''));
}

Number wording_calls(double count, double per)
{
    return number_grouped(count, per > 0 && count != round(count) ? 2 : 0);
}

/* "343 fewer times", "about 1 more time", "20 times" */
static void say_times(CauseWriter *writer, const CallCounts *calls, double count, const char *more)
{
    double per = writer->comparison->sampling.per;
    Number number = wording_calls(count, per);

    g_string_append_printf(writer->text, "%s%s %stime%s%s", calls->is_estimate ? "about " : "",
                           number.text, more, g_str_equal(number.text, "1") ? "" : "s",
                           per > 0 ? " per iteration" : "");
}

/* " (95 instructions a call, from 120)", where the calls were counted. */
static void say_cost_of_a_call(CauseWriter *writer, const Reason *reason)
{
    const Comparison *comparison = writer->comparison;
    const double *count = reason->calls.count;

    if (writer->is_terse || reason->calls.is_estimate || count[SIDE_OLD] == 0 ||
        count[SIDE_NEW] == 0)
        return;
    double before = reason->cost[SIDE_OLD] / count[SIDE_OLD];
    double after = reason->cost[SIDE_NEW] / count[SIDE_NEW];
    int decimals = fabs(after - before) < 2;
    Number old_text = number_grouped(before, decimals), new_text = number_grouped(after, decimals);

    if ((after - before) * reason->delta > 0 && !g_str_equal(old_text.text, new_text.text))
        g_string_append_printf(writer->text, " (%s %s a call, from %s)", new_text.text,
                               wording_noun(deciding_counter(comparison)), old_text.text);
}

static void say_own_code(CauseWriter *writer, const Reason *reason)
{
    g_string_append(writer->text, reason->kind == REASON_INLINED       ? "is now inlined and "
                                  : reason->kind == REASON_NOT_INLINED ? "is no longer inlined and "
                                                                       : "");
    if (reason->cost[SIDE_OLD] == 0 || reason->cost[SIDE_NEW] == 0)
        g_string_append(writer->text, reason->delta > 0 ? "now runs code of its own"
                                                        : "no longer runs its own code");
    else
        g_string_append_printf(writer->text, "does %s work itself",
                               reason->delta > 0 ? "more" : "less");
    say_cost_of_a_call(writer, reason);
}

static void say_reason(CauseWriter *writer, const Reason *reason)
{
    GString *text = writer->text;
    const double *count = reason->calls.count;
    double more_calls = count[SIDE_NEW] - count[SIDE_OLD];

    switch (reason->kind) {
    case REASON_CALL_COUNT:
        g_string_append(text, "calls ");
        say_name(writer, reason->callee);
        g_string_append_c(text, ' ');
        say_times(writer, &reason->calls, fabs(more_calls), more_calls > 0 ? "more " : "fewer ");
        if (reason->through) {
            g_string_append(text, ", now through ");
            say_name(writer, reason->through);
        }
        break;
    case REASON_NEW_CALL:
    case REASON_GONE_CALL:
        g_string_append(text, reason->kind == REASON_NEW_CALL ? "now calls " : "no longer calls ");
        say_name(writer, reason->callee);
        if (more_calls != 0 && !writer->is_terse) {
            g_string_append(text, more_calls > 0 ? " " : " (");
            say_times(writer, &reason->calls, fabs(more_calls), "");
            g_string_append(text, more_calls > 0 ? "" : " before)");
        }
        break;
    case REASON_CALLEE_COST:
        g_string_append_printf(text, "spends %s in ", reason->delta > 0 ? "more" : "less");
        say_name(writer, reason->callee);
        say_cost_of_a_call(writer, reason);
        break;
    default:
        say_own_code(writer, reason);
    }
}

static void say_edits(CauseWriter *writer, const MainCause *cause)
{
    size_t named = MIN(cause->n_edited, MOST_EDITS_NAMED);

    if (!named)
        return;
    g_string_append(writer->text, " Its own source is the same; the edit is in ");
    for (size_t i = 0; i < named; i++) {
        g_string_append(writer->text, !i ? "" : i + 1 == cause->n_edited ? " and " : ", ");
        say_name(writer, cause->edited[i]);
    }
    if (cause->n_edited > named)
        g_string_append_printf(writer->text, " and %zu more", cause->n_edited - named);
    g_string_append_c(writer->text, '.');
}

static void say_allocations(CauseWriter *writer, const MainCause *cause)
{
    if (cause->allocations == 0)
        return;
    g_string_append(writer->text, " The program allocates ");
    say_times(writer, &(CallCounts){0}, fabs(cause->allocations),
              cause->allocations > 0 ? "more " : "fewer ");
    g_string_append_c(writer->text, '.');
}

static void say_main_cause(CauseWriter *writer, const MainCause *cause, size_t n_reasons)
{
    g_string_assign(writer->text, cause->share >= WHOLE_CHANGE     ? "Cause: "
                                  : cause->share >= MOST_OF_CHANGE ? "Main cause: "
                                                                   : "Largest cause: ");
    say_name(writer, cause->function);
    for (size_t i = 0; i < n_reasons; i++) {
        bool agrees = cause->reasons[i].delta * cause->reasons[0].delta > 0;
        g_string_append(writer->text, !i ? " " : agrees ? ", and " : ", but ");
        say_reason(writer, &cause->reasons[i]);
    }
    g_string_append_c(writer->text, '.');
}

/* Backquotes take no room in plain text. */
static size_t plain_length(const GString *text)
{
    g_autofree char *ascii = mail_ascii(text->str);
    size_t length = 0;

    for (const char *at = ascii; *at; at++)
        length += *at != '`';
    return length;
}

/* Gives up the figures in brackets, then the second reason, then more and more of the names. */
static void fit_main_cause(CauseWriter *writer, const MainCause *cause, size_t width)
{
    say_main_cause(writer, cause, cause->n_reasons);
    writer->is_terse = true;
    if (plain_length(writer->text) > width)
        say_main_cause(writer, cause, cause->n_reasons);
    for (; plain_length(writer->text) > width && writer->name_width >= SHORTEST_NAME;
         writer->name_width -= NAME_STEP)
        say_main_cause(writer, cause, 1);
}

static void say_leader(CauseWriter *writer, const Selection *selection, const ListedLine *line)
{
    const Comparison *comparison = selection->comparison;
    Scale scale = scale_for(&comparison->totals.counters[counter_at(selection->columns, 0)],
                            comparison->sampling.per);
    const GArray *callees =
        selection->charged ? causes_charge(comparison->where.causes, line->row)->callees : NULL;

    say_name(writer, wording_row_name(line->row->row));
    g_string_append_printf(writer->text, " (%s", scale_change(scale, line->deltas[0]).text);
    if (callees && callees->len && line->deltas[0] != 0 &&
        g_array_index(callees, ChargedCallee, 0).delta / line->deltas[0] >= MOST_OF_CHANGE) {
        g_string_append(writer->text, ", mostly in ");
        say_name(writer, g_array_index(callees, ChargedCallee, 0).name);
    }
    g_string_append_c(writer->text, ')');
}

/* Without calls there is only where the change is: as many findings as fit. */
static void say_leaders(CauseWriter *writer, const Selection *selection, size_t width)
{
    g_autoptr(GArray) listing = listing_new(selection);
    double whole =
        selection->comparison->totals.counters[counter_at(selection->columns, 0)].estimate.delta;

    writer->name_width = SHORT_NAME;
    for (guint i = 0; i < MIN(listing->len, MOST_LEADERS); i++) {
        const ListedLine *line = listing_line(listing, i);
        size_t length = writer->text->len;
        if (!line->row || line->change != CHANGE_FINDING ||
            fabs(line->deltas[0]) < LEAST_LEADER * fabs(whole))
            break;
        g_string_append(writer->text, i ? ", " : "Led by ");
        say_leader(writer, selection, line);
        if (i && plain_length(writer->text) >= width) {
            g_string_truncate(writer->text, length);
            break;
        }
    }
    if (writer->text->len)
        g_string_append_c(writer->text, '.');
}

char *wording_cause(const Comparison *comparison, const ReportOptions *options, bool one_line)
{
    const CauseAnalysis *causes = comparison->where.causes;
    CauseWriter writer = {g_string_new(NULL), comparison, LONGEST_NAME};
    bool is_known = causes && causes->main.function &&
                    verdict_is_change(comparison->conclusion.verdict) &&
                    comparison->where.rows_by_counter == comparison->conclusion.decided_by;

    if (is_known && one_line) {
        fit_main_cause(&writer, &causes->main, MAIL_WIDTH);
    } else if (is_known) {
        say_main_cause(&writer, &causes->main, causes->main.n_reasons);
        say_edits(&writer, &causes->main);
        say_allocations(&writer, &causes->main);
    } else if (comparison->where.n_rows) {
        g_autoptr(Selection) selection = selection_new(comparison, options);
        selection_charge(selection);
        say_leaders(&writer, selection, MAIL_WIDTH);
    }
    return g_string_free(writer.text, !writer.text->len);
}
