/* The part of report/wording.h that follows the headline. */
#include <math.h>

#include "report/figures.h"
#include "report/selection.h"
#include "report/wording.h"
#include "verdict/gate.h"
#include "verdict/rows.h"

/* Shares of a run in the dynamic loader that are worth a remark. */
static const double MOSTLY_STARTUP = 0.5, MUCH_STARTUP = 0.15;

/* In percent: the border of SIZE_TINY. */
static const double TOO_SMALL_TO_MATTER = 0.1;

/* Shares of a change: a part put down to layout that is worth a sentence, and an allowance for
 * layout that needs explaining. */
static const double NOTABLE_LAYOUT = 0.01, WIDE_ALLOWANCE = 0.03;

/* From here on, the ends of an interval read better in percent. */
static const double LONG_FIGURE = 1e5;

#define WORDING_MEASURE_LAYOUT                                                                     \
    "To measure layout, build both sides with `cgdiff build -- make`, and use `cgdiff run`. "

/* An interval may reach further down than there is cost to save. */
static double lowest_possible(const Estimate *estimate)
{
    return estimate->before > 0 && estimate->after >= 0 ? MAX(estimate->low, -estimate->before)
                                                        : estimate->low;
}

char *wording_interval(const ComparedCounter *counter, double per)
{
    const Estimate *estimate = &counter->estimate;
    Scale scale = scale_for(counter, per);

    if (estimate->before == 0)
        return g_strdup_printf("%s to %s", scale_change(scale, estimate->low).text,
                               scale_change(scale, estimate->high).text);
    return g_strdup_printf("%s to %s",
                           number_percent(percent_of_old(estimate, lowest_possible(estimate))).text,
                           number_percent(percent_of_old(estimate, estimate->high)).text);
}

static void say_size(GString *out, const Comparison *comparison)
{
    static const char *const GAINS[] = {
        [SIZE_TINY] = "but tiny: too small to be felt",
        [SIZE_SMALL] = "but small: worth having if the change is simple",
        [SIZE_CLEAR] = "and worth having",
        [SIZE_LARGE] = "and large: well worth having",
    };
    static const char *const COSTS[] = {
        [SIZE_TINY] = "but tiny: too small to be felt",
        [SIZE_SMALL] = "but small: it matters if such changes add up",
        [SIZE_CLEAR] = "and big enough to matter",
        [SIZE_LARGE] = "and large",
    };
    bool gain = comparison->conclusion.verdict == VERDICT_BETTER;

    g_string_append_printf(out, "The %s %s real %s. ", gain ? "gain" : "cost",
                           comparison->sampling.noise_measured ? "is" : "looks",
                           (gain ? GAINS : COSTS)[comparison->conclusion.size]);
    if (comparison->conclusion.size > SIZE_SMALL || comparison->sampling.minus)
        return;
    if (comparison->totals.startup_share >= MOSTLY_STARTUP)
        g_string_append(out, "The run is mostly start-up (see `cgdiff run --minus`). ");
    else if (comparison->totals.startup_share >= MUCH_STARTUP)
        g_string_append_printf(
            out, "At least %.0f%% of the run is start-up (see `cgdiff run --minus`). ",
            floor(comparison->totals.startup_share * 100));
}

static void say_layout_part(GString *out, const Comparison *comparison)
{
    Figures figures = figures_of_verdict(comparison);

    if (figures.layout != 0 && fabsl(figures.layout) >= NOTABLE_LAYOUT * fabsl(figures.change))
        g_string_append_printf(
            out, "%s %s to that, for a plain difference of %s. ",
            comparison->matched.variants ? "What may be layout or the machine adds" : "Layout adds",
            scale_change(figures.scale, figures.layout).text,
            scale_change(figures.scale, figures.change + figures.layout).text);
}

static void say_as_built(GString *out, const Comparison *comparison)
{
    const ComparedCounter *counter = deciding_counter(comparison);
    Scale scale = scale_for(counter, comparison->sampling.per);
    Estimate built = estimate_as_built(&counter->estimate);

    if (built.is_relinked && (built.delta < built.low || built.delta > built.high))
        g_string_append_printf(out,
                               "With the luck of their own layouts, your two builds differ by %s. ",
                               scale_change(scale, built.delta).text);
}

static void say_interval(GString *out, const Comparison *comparison)
{
    const ComparedCounter *counter = deciding_counter(comparison);
    const Estimate *estimate = &counter->estimate;
    Scale scale = scale_for(counter, comparison->sampling.per);
    bool in_percent = estimate->before != 0 && fabs(estimate->high) / scale.divisor >= LONG_FIGURE;
    Number low = in_percent ? number_percent(percent_of_old(estimate, lowest_possible(estimate)))
                            : scale_change(scale, lowest_possible(estimate));
    Number high = in_percent ? number_percent(percent_of_old(estimate, estimate->high))
                             : scale_change(scale, estimate->high);

    if (g_str_equal(low.text, high.text))
        return;
    g_string_append_printf(out, "The 99%% interval is %s to %s", low.text, high.text);
    if (scale.unit && !in_percent)
        g_string_append_printf(out, " %s", scale.unit);
    if (!comparison->sampling.layout_measured && comparison->totals.n_groups &&
        (estimate->high - estimate->low) / 2 - estimate->noise >
            WIDE_ALLOWANCE * fabs(estimate->delta))
        g_string_append(out, ", since layout is assumed; `cgdiff build` would measure it");
    g_string_append(out, ". ");
}

static void say_cycles(GString *out, const Comparison *comparison)
{
    const double *cycles = comparison->totals.cycles;

    if (cycles[SIDE_OLD] > 0 && deciding_counter(comparison)->is_work &&
        (comparison->conclusion.verdict == VERDICT_MIXED ||
         comparison->conclusion.size > SIZE_TINY))
        g_string_append_printf(
            out, "A rough model puts the change in cycles at %s. ",
            number_percent((cycles[SIDE_NEW] / cycles[SIDE_OLD] - 1) * 100).text);
}

static void say_if_untimed(GString *out, const Comparison *comparison)
{
    bool is_timed = comparison->native;

    for (size_t c = 0; c < comparison->totals.n_counters; c++)
        is_timed |= comparison->totals.counters[c].is_time;
    if (!is_timed && deciding_counter(comparison)->is_work &&
        comparison->conclusion.size > SIZE_TINY)
        g_string_append(out, "That is a count, not speed: no time was checked. ");
}

static void say_what_could_hide(GString *out, const Comparison *comparison)
{
    const Estimate *estimate = &deciding_counter(comparison)->estimate;
    g_autofree char *interval =
        wording_interval(deciding_counter(comparison), comparison->sampling.per);

    if (estimate->verdict == VERDICT_NONE || (estimate->low == 0 && estimate->high == 0))
        return;
    if (!comparison->sampling.noise_measured && estimate->delta != 0 &&
        !estimate_is_layout(estimate) &&
        fabs(percent_of_old(estimate, estimate->delta)) < TOO_SMALL_TO_MATTER)
        g_string_append(out, "Even if real, a difference this small would not be felt, so judge "
                             "the change on other grounds, such as clearer code. ");
    if (comparison->conclusion.verdict == VERDICT_UNCHANGED)
        g_string_append_printf(out, "Any real change lies within %s (99%% interval). ", interval);
    else
        g_string_append_printf(out, "A change of %s could hide in the noise (99%% interval). ",
                               interval);
}

static void say_rounds_needed(GString *out, const Comparison *comparison)
{
    const RunSet *set = comparison->columns->sets[SIDE_NEW];

    g_string_append_printf(out, "About %s %s should settle it",
                           number_grouped(comparison->conclusion.rounds_needed, 0).text,
                           comparison->sampling.paired ? "rounds" : "runs a side");
    /* Native runs are bounded by time as well, which their own notes explain. */
    if (set->reproduce && runset_run(set, 0)->profile->kind != PROFILE_NATIVE)
        g_string_append_printf(out, ": `--rounds %u`", comparison->conclusion.rounds_needed);
    g_string_append(out, ". ");
}

static void say_what_would_settle(GString *out, const Comparison *comparison)
{
    if (comparison->conclusion.doubt == DOUBT_NOISE && comparison->conclusion.rounds_needed)
        say_rounds_needed(out, comparison);
    else if (comparison->conclusion.doubt == DOUBT_NOISE)
        g_string_append(out, "No practical number of rounds would settle it: make the runs vary "
                             "less, or the changed code a larger part of them. ");
    else if (comparison->conclusion.doubt == DOUBT_ALIGNMENT)
        g_string_append(out, "The difference lies in string routines, whose cost depends on where "
                             "their data lies. ");
    if (comparison->conclusion.doubt != DOUBT_ALIGNMENT &&
        comparison->conclusion.doubt != DOUBT_LAYOUT)
        return;
    if (deciding_counter(comparison)->estimate.is_relinked)
        g_string_append(
            out, "It lies in searches of tables that the linker writes, which no layout can match; "
                 "judge the change by the other functions. ");
    else if (comparison->totals.n_groups &&
             MAX(comparison->sampling.builds[SIDE_OLD], comparison->sampling.builds[SIDE_NEW]) == 1)
        g_string_append(out, WORDING_MEASURE_LAYOUT);
    else
        g_string_append(out, "More builds a side, linked in different orders, would settle it: "
                             "repeat `--old` and `--new` in `cgdiff run`. ");
}

static Number plain_rise(const ComparedCounter *counter)
{
    double percent = estimate_plain_percent(&counter->estimate);
    return isfinite(percent) ? number_percent(percent) : (Number){"up from none"};
}

char *wording_failing_doubt(const Comparison *comparison, double tolerance)
{
    const ComparedCounter *counter = gate_doubted_rise(comparison, tolerance);

    if (comparison->conclusion.doubt == DOUBT_OUTPUT)
        return g_strdup("the new side does less, but gives different output");
    if (comparison->conclusion.doubt == DOUBT_DEADLINE)
        return g_strdup("the program works for a set time, so its counts cannot be compared");
    if (comparison->conclusion.machines_differ)
        return g_strdup("the C library ran other routines, and the rest does not decide");
    return counter ? g_strdup_printf("the plain difference in %s is %s, and a rise of over %g%% "
                                     "fails even in doubt",
                                     wording_noun(counter), plain_rise(counter).text,
                                     MAX(GATE_DOUBTED_RISE, tolerance))
                   : NULL;
}

static void say_doubted_rise(GString *out, const Comparison *comparison)
{
    const ComparedCounter *counter = gate_doubted_rise(comparison, 0);

    if (counter && !gate_is_unmeasured(comparison))
        g_string_append_printf(
            out,
            "Even in doubt, a rise in %s of over %g%% (here %s) fails `--fail-on "
            "worse`, unless a tolerance covers it. ",
            wording_noun(counter), GATE_DOUBTED_RISE, plain_rise(counter).text);
}

char *wording_assessment(const Comparison *comparison)
{
    GString *out = g_string_new(NULL);
    g_autofree char *of_time = wording_time_assessment(comparison);

    if (of_time) {
        g_string_append_printf(out, "%s ", of_time);
    } else if (comparison->conclusion.verdict == VERDICT_MIXED) {
        g_string_append(out, "Both changes are beyond the noise, and `cgdiff run --native` would "
                             "show which counts for more. ");
        say_cycles(out, comparison);
    } else if (verdict_is_finding(comparison->conclusion.verdict)) {
        say_size(out, comparison);
        say_interval(out, comparison);
        say_layout_part(out, comparison);
        say_cycles(out, comparison);
        say_if_untimed(out, comparison);
    } else if (comparison->conclusion.doubt == DOUBT_OUTPUT) {
        g_string_append(out, "A build that gives another answer is not a faster one, so this is no "
                             "gain, and `--fail-on` fails. ");
    } else if (comparison->conclusion.doubt == DOUBT_DEADLINE) {
        g_string_append(out, "Its counts show only how much valgrind got done in that time, so "
                             "`--fail-on` fails. Give it a fixed amount of work to do. ");
    } else if (comparison->conclusion.machines_differ) {
        g_string_append(out, "The cost of those routines cannot be compared, and the rest does not "
                             "decide without it, so `--fail-on` fails whatever the tolerance. ");
    } else if (comparison->conclusion.doubt == DOUBT_IDENTICAL) {
        g_string_append(out, "Their code, arguments and the files that they read are the same, so "
                             "the difference comes from their names or folders, or by chance. To "
                             "settle it, give them one name in folders that are alike. ");
    } else if (comparison->conclusion.doubt == DOUBT_OVERCOUNT) {
        g_string_append(out, "Instructions and data accesses moved opposite ways, and by default "
                             "cachegrind counts some instructions that never ran. `cgdiff run` "
                             "would settle it, and so would callgrind. ");
    } else {
        say_what_could_hide(out, comparison);
        say_what_would_settle(out, comparison);
        if (comparison->where.n_rows && comparison->where.rows[0].change == CHANGE_FINDING &&
            !(comparison->where.rows[0].row->flags & ROW_UNNAMED))
            g_string_append(out, "Parts of the program did change beyond their own noise. ");
    }
    say_as_built(out, comparison);
    if (comparison->sampling.minus)
        g_string_append(out, "The cost of an empty run is left out. ");
    say_doubted_rise(out, comparison);
    return g_strchomp(g_string_free(out, FALSE));
}
