/* The part of report/wording.h that is words for tables. */
#include <math.h>
#include <string.h>

#include "report/number.h"
#include "report/selection.h"
#include "report/wording.h"
#include "verdict/rows.h"

/* Relinking seldom moves a count by more than this share, though it can. */
static const double USUAL_LAYOUT = 0.06;

const char *wording_estimate(const Estimate *estimate)
{
    if (estimate->verdict == VERDICT_NONE)
        return "not judged";
    if (verdict_is_finding(estimate->verdict))
        return verdict_name(estimate->verdict);
    if (estimate->delta == 0)
        return "same";
    if (!estimate_is_layout(estimate) && estimate->is_beyond_noise)
        return "maybe layout";
    if (!estimate_is_layout(estimate))
        return estimate->is_noise_assumed ? "unproven" : "within noise";
    bool leans = (estimate->low + estimate->high) / estimate->delta > 0.5;
    bool in_doubt = estimate->verdict == VERDICT_INCONCLUSIVE && !estimate->is_relinked &&
                    (leans || fabs(estimate->delta) > USUAL_LAYOUT * estimate->before);
    if (in_doubt)
        return "maybe layout";
    return estimate->is_noise_assumed ? "likely layout" : "layout noise";
}

char *wording_sum(const ListedLine *line, RowsBy by, Scale scale, bool named)
{
    static const char *const CLASSES[] = {[CHANGE_FINDING] = "",
                                          [CHANGE_STANDS_OUT] = ", standing out",
                                          [CHANGE_UNPROVEN] = ", unproven",
                                          [CHANGE_LAYOUT] = ", by layout",
                                          [CHANGE_NOISE] = ", within noise"};

    GString *text = g_string_new(number_grouped(line->count, 0).text);

    g_string_append_printf(text, " %s%s%s", named ? "other" : REPORT_ROW_KINDS[by],
                           line->count == 1 ? "" : "s",
                           line->is_real_in_sum ? ", real in sum" : CLASSES[line->change]);
    if (line->largest > 0)
        g_string_append_printf(text, ", none over %s", scale_amount(scale, line->largest).text);
    return g_string_free(text, FALSE);
}

const char *wording_row_name(const Row *row)
{
    return row->flags & ROW_STUBS ? "(PLT stubs)" : row->name;
}

char *wording_row_remarks(const Row *row)
{
    GString *out = g_string_new(NULL);

    if (row->flags & ROW_RENAMED)
        g_string_append(out, row->old_name ? ", renamed" : ", moved");
    if (row->flags & ROW_INLINING)
        g_string_append(out, ", inlining");
    if (row->flags & ROW_OTHER_VARIANT)
        g_string_append(out, ", libc's choice");
    if (row->flags & ROW_AMBIGUOUS)
        g_string_append(out, ", ambiguous");
    return g_string_free(g_string_erase(out, 0, (gssize)MIN(out->len, strlen(", "))), FALSE);
}

char *wording_place(const Row *row)
{
    if (row->file && row->line)
        return g_strdup_printf("%s:%s", row->file, number_plain(row->line).text);
    return g_strdup(row->file ? row->file : row->object ? row->object : "");
}

const char *wording_edit_mark(const Row *row)
{
    return row->flags & ROW_REMOVED ? "-" : row->flags & ROW_EDITED ? "+" : " ";
}

char *wording_sentence(const char *message)
{
    bool ended = *message && strchr(".?!", message[strlen(message) - 1]);
    return g_strconcat(message, ended ? "" : ".", NULL);
}

const char *wording_call_cause(const CallFigures *figures)
{
    const double *calls = figures->calls, *cost = figures->inclusive;
    bool more_often = calls[SIDE_NEW] > calls[SIDE_OLD];
    bool dearer = cost[SIDE_NEW] * calls[SIDE_OLD] > cost[SIDE_OLD] * calls[SIDE_NEW];

    if (calls[SIDE_OLD] == 0 && calls[SIDE_NEW] == 0)
        return "";
    if (calls[SIDE_OLD] == 0 || calls[SIDE_NEW] == 0)
        return more_often ? "newly called" : "no longer called";
    switch (figures->cause) {
    case CALLS_COUNT:
        return more_often ? "called more often" : "called less often";
    case CALLS_PER_CALL:
        return dearer ? "dearer per call" : "cheaper per call";
    case CALLS_BOTH:
        if (more_often)
            return dearer ? "more often, dearer" : "more often, cheaper";
        return dearer ? "less often, dearer" : "less often, cheaper";
    default:
        return "";
    }
}
