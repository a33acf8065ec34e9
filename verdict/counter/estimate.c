#include "verdict/counter/estimate.h"

#include <math.h>

/* In relinked programs the total change in misses stayed within three times the root sum of
 * squares of the functions' changes. */
static const double SAMPLE_FACTOR = 3;

void allowance_add(Allowance *allowance, Cause cause, double delta)
{
    if (cause.origin == ORIGIN_REAL) {
        allowance->reach_squares += cause.reach * cause.reach;
        return;
    }
    allowance->layout += delta;
    if (cause.origin == ORIGIN_SAMPLE) {
        allowance->sample += delta;
        allowance->sample_squares += delta * delta;
    } else if (cause.origin != ORIGIN_LAYOUT) {
        allowance->below += MAX(-delta, 0);
        allowance->above += MAX(delta, 0);
        allowance->alignment |= cause.origin == ORIGIN_ALIGNMENT;
        allowance->addresses += cause.origin == ORIGIN_ADDRESSES ? fabs(delta) : 0;
    }
}

void allowance_merge(Allowance *allowance, const Allowance *other)
{
    allowance->layout += other->layout;
    allowance->below += other->below;
    allowance->above += other->above;
    allowance->sample += other->sample;
    allowance->sample_squares += other->sample_squares;
    allowance->reach_squares += other->reach_squares;
    allowance->alignment |= other->alignment;
    allowance->addresses += other->addresses;
}

/* Means of whole numbers are rounded, and what should cancel may leave a residue of either sign. */
static double without_residue(double value, const Sample *sample, const Allowance *allowance)
{
    double scale = fabs(sample->delta) + allowance->below + allowance->above;
    return allowance->layout != 0 && fabs(value) < 1e-6 + 1e-12 * scale ? 0 : value;
}

Estimate estimate_make(const Sample *sample, double margin, const Allowance *allowance)
{
    double real = without_residue(sample->delta - allowance->layout, sample, allowance);
    double width = margin;

    if (allowance->reach_squares > 0)
        width += sqrt(allowance->reach_squares);
    if (allowance->sample_squares > 0)
        width += MAX(SAMPLE_FACTOR * sqrt(allowance->sample_squares), fabs(allowance->sample));

    Estimate estimate = {
        .before = sample->before,
        .after = sample->after,
        .delta = sample->delta,
        .layout_delta = real == 0 ? sample->delta : allowance->layout,
        .low = without_residue(real - width - allowance->below, sample, allowance),
        .high = without_residue(real + width + allowance->above, sample, allowance),
        .noise = margin,
        .is_beyond_noise = fabs(real) > margin,
    };
    estimate.verdict = estimate_verdict(&estimate);
    /* Longer strings may hide in the alignment, by more than the change that we see. */
    if (estimate.verdict == VERDICT_UNCHANGED && allowance->alignment)
        estimate.verdict = VERDICT_INCONCLUSIVE;
    return estimate;
}

Verdict estimate_verdict(const Estimate *estimate)
{
    double band = ESTIMATE_UNCHANGED_SHARE * fabs(estimate->before);

    if (estimate->low > 0)
        return VERDICT_WORSE;
    if (estimate->high < 0)
        return VERDICT_BETTER;
    return estimate->low >= -band && estimate->high <= band ? VERDICT_UNCHANGED
                                                            : VERDICT_INCONCLUSIVE;
}

Estimate estimate_divided(Estimate estimate, double divisor)
{
    estimate.before /= divisor;
    estimate.after /= divisor;
    estimate.delta /= divisor;
    estimate.layout_delta /= divisor;
    estimate.low /= divisor;
    estimate.high /= divisor;
    estimate.noise /= divisor;
    for (Side side = 0; side < SIDE_COUNT; side++)
        estimate.built[side] /= divisor;
    return estimate;
}
