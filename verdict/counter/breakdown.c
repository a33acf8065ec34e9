#include "verdict/counter/breakdown.h"

#include "verdict/assumed/assumed.h"
#include "verdict/counter/linker_tables.h"
#include "verdict/validity/variant.h"

/* One matched layout does not show what is left of the luck in misses. */
static Causes explain(const Evidence *evidence, const Traits *traits, const RowChanges *changes,
                      const Causes *instructions)
{
    Causes layout = evidence->rounds->relinked && (!traits->miss || rounds_repeat(evidence->rounds))
                        ? (Causes){linker_tables_causes(evidence, traits, changes)}
                        : assumed_causes(evidence, traits, changes, instructions);
    g_autofree Cause *by_layout = layout.causes;

    return (Causes){variant_causes(evidence, traits, changes, by_layout), layout.sign,
                    layout.overcounted};
}

Breakdown *breakdown_new(const Evidence *evidence, size_t counter, const Breakdown *instructions)
{
    Traits traits = traits_of(evidence->rounds->columns, counter);
    RowChanges changes = changes_measure(evidence, evidence->functions, counter);
    Breakdown breakdown = {
        .changes = changes,
        .why = explain(evidence, &traits, &changes, instructions ? &instructions->why : NULL),
        .assumed = assumed_margin(evidence, traits.nature, counter, &changes),
    };
    return g_memdup2(&breakdown, sizeof breakdown);
}

void breakdown_free(Breakdown *breakdown)
{
    changes_clear(&breakdown->changes);
    g_free(breakdown->why.causes);
    g_free(breakdown);
}

double breakdown_margin(const Breakdown *breakdown, const Evidence *evidence, size_t row)
{
    return breakdown->changes.margins[row] + assumed_row_margin(evidence, breakdown->assumed,
                                                                &evidence->functions->rows[row],
                                                                &breakdown->changes.samples[row]);
}

Estimate breakdown_estimate(const Breakdown *breakdown, const Evidence *evidence, size_t row)
{
    const Sample *sample = &breakdown->changes.samples[row];
    Cause cause = breakdown->why.causes[row];
    double margin = cause.origin == ORIGIN_LAYOUT ? 0 : breakdown_margin(breakdown, evidence, row);
    Allowance allowance = {0};

    allowance_add(&allowance, cause, sample->delta);
    return estimate_make(sample, margin, &allowance);
}
