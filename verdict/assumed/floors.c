/* Noise that the runs cannot show: all of it with one run a side, and what unpaired runs have in
 * common within a side. */
#include <math.h>

#include "verdict/assumed/assumed.h"
#include "verdict/assumed/rules.h"

/* Shares of the total. docs/assumptions.md says what each rests on. */
static const double PROFILE_FLOOR = 0.002, PROFILE_CEILING = 0.03;
static const double THREADS_CEILING = 0.10; /* how long one waits for another follows the load */
static const double SUMMARY_FLOOR = 0.005;  /* there are no functions to look at */

/* A variable more in the environment cost an interpreter up to 6,834 instructions, and a longer
 * path up to 121. Neither is more than a small share of a program that does so little. */
static const double ENVIRONMENT = 7000;
static const double PATHS = 300;
static const double ENVIRONMENT_SHARE = 0.01;

/* Seeds and addresses move a function by less than this share of itself. The most in the tuning
 * workloads was 43%, in a hash function of Lua's. */
static const double OWN_SHARE = 0.5;

/* The change of an edited function that may be all noise is the only sample of that noise, which
 * may also have hidden a change the other way. So it counts this many times. */
static const double DOUBT_FACTOR = 2;

/* So that an interval which is all noise includes zero, and does not just end there. */
static const double SLACK = 1.05;

static bool may_vary(const Evidence *evidence)
{
    return evidence_has_chance(evidence) || evidence_has(evidence, ROUTINE_SECONDS);
}

/* How far noise may move one function. Chance can give it any amount of work, so in a program with
 * chance only an edit is evidence of a real change. */
static double own_noise(const Evidence *evidence, const Row *row, const Sample *sample)
{
    double share = OWN_SHARE * MIN(sample->before, sample->after);

    if (row->flags & ROW_CODE_CHANGED)
        return share;
    return may_vary(evidence) ? INFINITY : MAX(ENVIRONMENT, share);
}

/* Only the functions that moved can have added noise to the total. Where nothing suggests that the
 * program is noisy, only its searches are suspected.
 *
 * The net change of unedited functions may be all luck or all real, and the interval covers both.
 * Where their changes cancel, the root sum of squares shows how much luck there was to be had. */
static double sum_of_noise(const Evidence *evidence, const RowChanges *changes)
{
    bool is_noisy = may_vary(evidence) || layout_code_moved_both_ways(evidence, changes);
    double edited = 0, net = 0, squares = 0;

    for (size_t row = 0; row < changes->n; row++) {
        const Sample *sample = &changes->samples[row];
        const Row *function = &evidence->functions->rows[row];
        if (sample->delta == 0 || !(is_noisy || layout_code_may_be_search(evidence, sample, row)))
            continue;
        double most = own_noise(evidence, function, sample);
        double luck = CLAMP(sample->delta, -most, most);
        if (function->flags & ROW_CODE_CHANGED) {
            edited += MIN(DOUBT_FACTOR * fabs(luck), most);
        } else {
            net += luck;
            squares += luck * luck;
        }
    }
    return edited + SLACK * MAX(fabs(net), sqrt(squares));
}

static double work_margin(const Evidence *evidence, double total, const RowChanges *changes)
{
    if (evidence->repeats || evidence->rounds->has_calls_round)
        return 0;
    if (rounds_repeat(evidence->rounds))
        return evidence->rounds->paired ? 0 : MIN(PATHS, ENVIRONMENT_SHARE * total);

    double environment = MIN(ENVIRONMENT, ENVIRONMENT_SHARE * total);
    if (!changes)
        return MAX(SUMMARY_FLOOR * total, environment);
    double noise = sum_of_noise(evidence, changes);
    double ceiling = evidence_has(evidence, ROUTINE_THREADS) ? THREADS_CEILING : PROFILE_CEILING;
    return MAX(CLAMP(noise, PROFILE_FLOOR * total, ceiling * total), environment);
}

/* For counters from a real machine, as shares of the total. `repeated` is what repeating cannot
 * show: layout, and drift between one side's runs and the other's. */
static const struct {
    double single, repeated;
} MACHINE[] = {
    [NATURE_RETIRED] = {0.01, 0.0002},
    [NATURE_TIME] = {0.10, 0.005},
    [NATURE_ERRATIC] = {0.50, 0.05},
    [NATURE_UNKNOWN] = {0.03, 0},
};

/* Interleaved runs do not drift apart, which leaves layout. */
static const double INTERLEAVED_PART = 0.4;

/* A multiplexed event is extrapolated from the time that it was counted. */
static const double MULTIPLEX_ERROR = 0.05;

static double machine_margin(const Evidence *evidence, Nature nature, size_t counter, double total)
{
    const Rounds *rounds = evidence->rounds;
    const Counter *before = columns_counter(rounds->columns, 0, counter);
    const Counter *after =
        columns_counter(rounds->columns, rounds->columns->n_columns - 1, counter);

    if (rounds_repeat(rounds) || (before->repeats > 1 && after->repeats > 1)) {
        if (!rounds->paired)
            return MACHINE[nature].repeated * total;
        return evidence->same_program ? 0 : INTERLEAVED_PART * MACHINE[nature].repeated * total;
    }
    double share = MACHINE[nature].single;
    if (before->running > 0 || after->running > 0)
        share += MULTIPLEX_ERROR * (1 - MIN(before->running, after->running));
    /* Few events vary by their square root at the least, whatever share of them that is. */
    return share * total + (nature == NATURE_ERRATIC && !before->unit ? 3 * sqrt(total) : 0);
}

double assumed_margin(const Evidence *evidence, Nature nature, size_t counter,
                      const RowChanges *changes)
{
    double before = fabs(rounds_gross_total(evidence->rounds, SIDE_OLD, counter));
    double after = fabs(rounds_gross_total(evidence->rounds, SIDE_NEW, counter));
    double total = nature == NATURE_WORK ? MIN(before, after) : (before + after) / 2;

    switch (nature) {
    case NATURE_WORK:
        return work_margin(evidence, total, changes);
    case NATURE_MISS:
    case NATURE_OWN:
    case NATURE_UNJUDGED:
        return 0;
    default:
        return machine_margin(evidence, nature, counter, total);
    }
}

double assumed_row_margin(const Evidence *evidence, double total_margin, const Row *row,
                          const Sample *sample)
{
    if (sample->delta == 0)
        return 0;
    if (rounds_repeat(evidence->rounds))
        return total_margin;
    return MIN(total_margin, own_noise(evidence, row, sample));
}
