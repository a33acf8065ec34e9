#include "verdict/counter/tally.h"

#include <math.h>

#include "verdict/assumed/assumed.h"
#include "verdict/stats/confidence.h"
#include "verdict/stats/timing.h"

static Allowance allowance_of_functions(const Breakdown *breakdown)
{
    Allowance allowance = {0};

    for (size_t row = 0; row < breakdown->changes.n; row++)
        allowance_add(&allowance, breakdown->why.causes[row],
                      breakdown->changes.samples[row].delta);
    return allowance;
}

static Allowance allowance_of_total(const Evidence *evidence, const Traits *traits, size_t counter,
                                    double delta)
{
    Allowance allowance = {0};

    if (traits->miss && delta != 0)
        allowance_add(&allowance, assumed_cause_of_total(evidence, traits->miss, counter, delta),
                      delta);
    return allowance;
}

static double sum_findings(const Evidence *evidence, const Breakdown *breakdown)
{
    double sum = 0;

    for (size_t row = 0; row < breakdown->changes.n; row++) {
        double delta = breakdown->changes.samples[row].delta;
        Cause cause = breakdown->why.causes[row];
        if (cause.origin == ORIGIN_REAL &&
            fabs(delta) > breakdown_margin(breakdown, evidence, row) + cause.reach)
            sum += delta;
    }
    return sum;
}

/* A function that is only layout must not add its noise to the total's. */
static void subtract_layout(Series *totals, const Evidence *evidence, const Breakdown *breakdown)
{
    const RowChanges *changes = &breakdown->changes;
    g_auto(Series) series = series_new(evidence->rounds);

    for (size_t row = 0; row < changes->n; row++) {
        if (breakdown->why.causes[row].origin != ORIGIN_LAYOUT || changes->samples[row].error == 0)
            continue;
        series_of_row(&series, evidence->rounds, evidence->functions, row, changes->counter);
        series_add(totals, evidence->rounds, &series, -1);
    }
}

/* perf stat -r gives the standard error of each mean. */
static bool stated_noise(Sample *noise, const Rounds *rounds, size_t counter)
{
    double variances[SIDE_COUNT], denominator = 0;

    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Counter *stated =
            columns_counter(rounds->columns, rounds->sides[side][0].measured, counter);
        if (stated->repeats < 2)
            return false;
        variances[side] = stated->std_error * stated->std_error;
        denominator += variances[side] * variances[side] / (stated->repeats - 1);
    }
    double variance = variances[SIDE_OLD] + variances[SIDE_NEW];
    noise->error = sqrt(variance);
    noise->freedom = variance > 0 ? variance * variance / denominator : 1;
    return true;
}

static Estimate estimate_counted(const Tally *tally, const Evidence *evidence)
{
    Sample sample = {(double)tally->totals[SIDE_OLD], (double)tally->totals[SIDE_NEW],
                     tally->delta};
    double margin = hypot(confidence_margin(&tally->noise, evidence->alpha), tally->assumed);
    Estimate estimate = estimate_make(&sample, margin, &tally->allowance);

    estimate.is_relinked = evidence->rounds->relinked;
    return estimate;
}

static bool is_timed(const Tally *tally, const Rounds *rounds)
{
    return rounds->columns->columns[0].run->profile->kind == PROFILE_NATIVE &&
           tally->traits.nature != NATURE_OWN && MIN(rounds->n[SIDE_OLD], rounds->n[SIDE_NEW]) > 1;
}

/* Times are judged by their typical value and not their mean, so the totals change too. */
static Tally as_timed(Tally tally, const Evidence *evidence, size_t counter)
{
    const Rounds *rounds = evidence->rounds;
    g_auto(Series) series = series_new(rounds);
    Estimate *estimate = &tally.estimate;

    series_of_totals(&series, rounds, counter, 0);
    TimingSample timing = {
        .before = series.sides[SIDE_OLD],
        .after = series.sides[SIDE_NEW],
        .n_before = rounds->n[SIDE_OLD],
        .n_after = rounds->n[SIDE_NEW],
        .paired = rounds->paired,
        .sequential = rounds->sequential,
        .alpha = evidence->whole_alpha,
        .builds = rounds_have_builds(rounds) ? rounds->builds : NULL,
    };
    *estimate = (Estimate){.is_relinked = rounds->relinked};
    timing_typical(&timing, &estimate->before, &estimate->after);
    tally.totals[SIDE_OLD] = estimate->before;
    tally.totals[SIDE_NEW] = estimate->after;
    tally.delta = estimate->delta = estimate->after - estimate->before;
    timing_interval(&timing, &estimate->low, &estimate->high);
    /* The error that would give an interval as wide, for advice on how many more rounds to take. */
    tally.noise.error = (estimate->high - estimate->low) / 2 / NORMAL_QUANTILE;
    estimate->noise = (estimate->high - estimate->low) / 2 + tally.assumed;
    estimate->low -= tally.assumed;
    estimate->high += tally.assumed;
    estimate->verdict = estimate_verdict(estimate);
    return tally;
}

static bool caches_differ(const Columns *columns, unsigned caches)
{
    for (Cache cache = 0; cache < CACHE_COUNT; cache++)
        if (caches & 1U << cache && columns_cache_differs(columns, cache))
            return true;
    return false;
}

Tally tally_counter(const Evidence *evidence, size_t counter, const Breakdown *breakdown)
{
    const Rounds *rounds = evidence->rounds;
    Traits traits = traits_of(rounds->columns, counter);
    Tally tally = {
        .traits = traits,
        .judged = traits.nature != NATURE_UNJUDGED &&
                  !(traits.miss && caches_differ(rounds->columns, traits.miss->caches)),
        .totals = {rounds_net_total(rounds, SIDE_OLD, counter),
                   rounds_net_total(rounds, SIDE_NEW, counter)},
        .series = series_new(rounds),
    };

    series_of_totals(&tally.series, rounds, counter, floorl(tally.totals[SIDE_OLD]));
    tally.delta = series_sample(&tally.series, rounds).delta;
    if (breakdown) {
        tally.assumed = breakdown->assumed;
        tally.allowance = allowance_of_functions(breakdown);
        tally.findings = sum_findings(evidence, breakdown);
        tally.overcounted = breakdown->why.overcounted;
        subtract_layout(&tally.series, evidence, breakdown);
    } else {
        tally.assumed = assumed_margin(evidence, traits.nature, counter, NULL);
        tally.allowance = allowance_of_total(evidence, &traits, counter, tally.delta);
    }
    tally.noise = series_sample(&tally.series, rounds);
    tally.measured = rounds_repeat(rounds) ||
                     (rounds->has_calls_round && traits.nature == NATURE_WORK) ||
                     stated_noise(&tally.noise, rounds, counter);

    if (is_timed(&tally, rounds))
        tally = as_timed(tally, evidence, counter);
    else
        tally.estimate = estimate_counted(&tally, evidence);
    for (Side side = 0; side < SIDE_COUNT && rounds->relinked; side++)
        tally.estimate.built[side] = rounds_built_total(rounds, side, counter);
    tally.estimate.is_noise_assumed = !tally.measured;
    if (!tally.judged)
        tally.estimate.verdict = VERDICT_NONE;
    return tally;
}

Tally tally_group(const Evidence *evidence, const Tally *const *members, size_t count)
{
    Tally sum = {.judged = true, .series = series_new(evidence->rounds)};

    for (size_t i = 0; i < count; i++) {
        sum.judged &= members[i]->judged;
        sum.totals[SIDE_OLD] += members[i]->totals[SIDE_OLD];
        sum.totals[SIDE_NEW] += members[i]->totals[SIDE_NEW];
        sum.delta += members[i]->delta;
        sum.assumed += members[i]->assumed;
        series_add(&sum.series, evidence->rounds, &members[i]->series, 1);
        allowance_merge(&sum.allowance, &members[i]->allowance);
    }
    sum.noise = series_sample(&sum.series, evidence->rounds);
    sum.estimate = estimate_counted(&sum, evidence);
    for (size_t i = 0; i < count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            sum.estimate.built[side] += members[i]->estimate.built[side];
    sum.estimate.is_noise_assumed = members[0]->estimate.is_noise_assumed;
    if (!sum.judged)
        sum.estimate.verdict = VERDICT_NONE;
    return sum;
}

void tally_clear(Tally *tally)
{
    series_clear(&tally->series);
}
