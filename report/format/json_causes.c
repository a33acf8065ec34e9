/* The part of report/format/json.h that says what caused a change. */
#include "report/format/json.h"
#include "verdict/causes/cause_analysis.h"

static void write_calls(GString *out, const CallCounts *calls)
{
    json_key(out, "calls");
    if (calls->count[SIDE_OLD] == 0 && calls->count[SIDE_NEW] == 0) {
        g_string_append(out, "null");
        return;
    }
    json_write_number(g_string_append(out, "{\"old\": "), calls->count[SIDE_OLD]);
    json_write_number(json_key(out, "new"), calls->count[SIDE_NEW]);
    json_write_boolean(json_key(out, "estimated"), calls->is_estimate);
    g_string_append_c(out, '}');
}

static void write_reason(GString *out, const Reason *reason)
{
    static const char *const KINDS[] = {
        [REASON_OWN_CODE] = "own_code",       [REASON_INLINED] = "inlined",
        [REASON_NOT_INLINED] = "not_inlined", [REASON_CALL_COUNT] = "call_count",
        [REASON_NEW_CALL] = "new_call",       [REASON_GONE_CALL] = "gone_call",
        [REASON_CALLEE_COST] = "callee_cost"};

    json_write_string(g_string_append(out, "{\"kind\": "), KINDS[reason->kind]);
    json_write_string(json_key(out, "callee"), reason->callee);
    json_write_string(json_key(out, "through"), reason->through);
    json_write_number(json_key(out, "delta"), reason->delta);
    write_calls(out, &reason->calls);
    g_string_append_c(out, '}');
}

static void write_main_cause(GString *out, const MainCause *cause)
{
    json_write_string(g_string_append(out, "{\"function\": "), cause->function);
    json_write_string(json_key(out, "file"), cause->file);
    json_write_number(json_key(out, "share"), cause->share);
    g_string_append_c(json_key(out, "reasons"), '[');
    for (size_t i = 0; i < cause->n_reasons; i++)
        write_reason(g_string_append(out, i ? ", " : ""), &cause->reasons[i]);
    g_string_append_c(json_key(g_string_append_c(out, ']'), "edited"), '[');
    for (size_t i = 0; i < MIN(cause->n_edited, MOST_EDITS_NAMED); i++)
        json_write_string(g_string_append(out, i ? ", " : ""), cause->edited[i]);
    g_string_append(out, "]}");
}

static void write_charged_row(GString *out, const ComparedRow *row, const Charge *charge,
                              size_t counter)
{
    json_write_string(g_string_append(out, "{\"name\": "), row->row->name);
    json_write_string(json_key(out, "file"), row->row->file);
    json_write_string(json_key(out, "change"), JSON_CHANGE_CLASSES[row->change]);
    json_write_number(json_key(out, "old"), row->estimates[counter].before);
    json_write_number(json_key(out, "delta"), row->estimates[counter].delta);
    json_write_number(json_key(out, "own_delta"), charge->own);
    g_string_append_c(json_key(out, "callees"), '[');
    for (guint i = 0; i < charge->callees->len; i++) {
        const ChargedCallee *callee = &g_array_index(charge->callees, ChargedCallee, i);
        json_write_string(g_string_append(out, i ? ", {\"name\": " : "{\"name\": "), callee->name);
        json_write_number(json_key(out, "old"), callee->before);
        json_write_number(json_key(out, "delta"), callee->delta);
        write_calls(out, &callee->calls);
        g_string_append_c(out, '}');
    }
    g_string_append(out, "]}");
}

void json_write_causes(GString *out, const Comparison *comparison)
{
    const CauseAnalysis *causes = comparison->where.causes;
    size_t counter = comparison->where.rows_by_counter;

    json_key_on_new_line(out, "cause");
    if (causes && causes->main.function && verdict_is_change(comparison->conclusion.verdict))
        write_main_cause(out, &causes->main);
    else
        g_string_append(out, "null");

    json_key_on_new_line(out, "charged");
    if (!causes) {
        g_string_append(out, "null");
        return;
    }
    json_write_string(g_string_append(out, "{\"counter\": "),
                      comparison->totals.counters[counter].name);
    g_string_append_c(json_key(out, "rows"), '[');
    for (size_t i = 0; i < causes->n_rows; i++)
        write_charged_row(g_string_append(out, i ? ",\n  " : "\n  "), &causes->rows[i],
                          &causes->charges[i], counter);
    g_string_append(out, "]}");
}
