#include "verdict/checks/time.h"

#include <math.h>

#include "model/usage.h"
#include "verdict/checks/series.h"
#include "verdict/decide.h"

/* Time is that of two binaries as they were built, so it includes the luck of their layouts, which
 * more runs do not average out. It must differ by this share to overrule; against counts that claim
 * a large change themselves, the second is enough. */
static const double LAYOUT_SHARE = 0.10, LEAST_SHARE = 0.03;

/* A small hot loop can gain or lose this much by its address alone. */
static const double LOOP_LAYOUT_SHARE = 0.5;

/* In nanoseconds: what starting one file rather than another can cost. */
static const double START_UP_LUCK = 0.5e6;

/* Time that goes the way of the counts leads only if it moved this many times as far. */
static const double TIME_LEADS = 3;

static bool is_withdrawn(const Conclusion *conclusion)
{
    return conclusion->machines_differ || conclusion->doubt == DOUBT_IDENTICAL;
}

static double size_of_ratio(double before, double change)
{
    return before > 0 && before + change > 0 ? expm1(fabs(log1p(change / before))) : 0;
}

TimeClaim time_claim(const Conclusion *conclusion, const Totals *totals, const Columns *columns,
                     double per, double alpha)
{
    const RunProgram *before = &columns->sets[SIDE_OLD]->program;
    const Estimate *work = &totals->counters[0].estimate;
    double whole = (double)columns_counter(columns, 0, 0)->total / (per > 0 ? per : 1);
    double cycles = totals->cycles[SIDE_NEW] - totals->cycles[SIDE_OLD];

    return (TimeClaim){
        .sign = (conclusion->verdict == VERDICT_WORSE) - (conclusion->verdict == VERDICT_BETTER),
        .share = MAX(size_of_ratio(whole, work->delta),
                     size_of_ratio(MAX(totals->cycles[SIDE_OLD], whole), cycles)),
        .alpha = alpha,
        .is_final = is_withdrawn(conclusion) ||
                    (before->identity &&
                     g_strcmp0(before->identity, columns->sets[SIDE_NEW]->program.identity) == 0),
    };
}

/* Whether a change is beyond a share of the faster side's time. */
static bool exceeds(double change, double whole, double share)
{
    return fabs(change) > START_UP_LUCK && fabs(change) > share * MIN(whole, whole + change);
}

static double share_to_overrule(TimeClaim claim, double change)
{
    if (claim.sign * change > 0)
        return LOOP_LAYOUT_SHARE + TIME_LEADS * claim.share;
    return claim.sign ? MAX(LEAST_SHARE, LAYOUT_SHARE - claim.share) : LAYOUT_SHARE;
}

TimeReading time_read(const RunSet *before, const RunSet *after, TimeClaim claim)
{
    g_auto(NativeSeries) times = native_series_new(before, after, RUN_TIMED, USAGE_TIME);
    g_auto(NativeSeries) empty = native_series_new(before, after, RUN_TIMED, USAGE_EMPTY_TIME);
    bool is_enough = times.n >= TIME_LEAST_PAIRS;
    TimeReading reading = {(unsigned)times.n,
                           native_series_estimate_times(&times, is_enough, claim.alpha)};
    Estimate *estimate = &reading.estimate;
    double whole = estimate->before + native_series_estimate(&empty, false, claim.alpha).before;
    double least = estimate->low > 0 ? estimate->low : MIN(estimate->high, 0);
    double share = share_to_overrule(claim, estimate->delta);

    if (!claim.is_final && exceeds(estimate->delta, whole, share))
        reading.bearing =
            is_enough && exceeds(least, whole, share) ? TIME_OVERRULES : TIME_MAY_OVERRULE;
    for (size_t i = 0; i < times.n; i++) {
        double change = times.sides[SIDE_NEW][i] - times.sides[SIDE_OLD][i];
        reading.has_dispute |= exceeds(change, whole, share_to_overrule(claim, change));
    }
    reading.is_beyond_layout = exceeds(least, whole, LOOP_LAYOUT_SHARE);

    if (reading.bearing == TIME_OVERRULES || (times.n > 1 && exceeds(least, whole, LAYOUT_SHARE)))
        estimate->verdict = least > 0 ? VERDICT_WORSE : VERDICT_BETTER;
    else if (times.n > 1 && !exceeds(estimate->low, whole, LAYOUT_SHARE) &&
             !exceeds(estimate->high, whole, LAYOUT_SHARE))
        estimate->verdict = VERDICT_UNCHANGED;
    else
        estimate->verdict = VERDICT_INCONCLUSIVE;
    return reading;
}

Conclusion time_overrule(Conclusion conclusion, const Totals *totals, const TimeCheck *check,
                         bool is_beyond_layout)
{
    const Estimate *time = &totals->counters[check->counter].estimate;
    Conclusion overruled = {
        .verdict = time->verdict,
        .decided_by = (size_t)check->counter,
        .opposed_by = -1,
        .size = decide_size(estimate_percent(time)),
        .settled = conclusion.settled,
        .wants_probe = conclusion.wants_probe,
    };

    if (verdict_is_change(conclusion.verdict)) {
        bool agrees = totals->counters[conclusion.decided_by].estimate.verdict == time->verdict;
        overruled.opposed_by = agrees ? conclusion.opposed_by : (int)conclusion.decided_by;
        if (overruled.opposed_by >= 0)
            overruled.verdict = VERDICT_MIXED;
    } else if (!is_beyond_layout && check->cause <= TIME_IN_CONTENTION) {
        overruled.verdict = VERDICT_INCONCLUSIVE;
        overruled.doubt = DOUBT_TIME;
    }
    return overruled;
}
