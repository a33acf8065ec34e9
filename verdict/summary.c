#include "verdict/summary.h"

#include "verdict/decide.h"

static unsigned count_agreeing(const Rounds *rounds, const Tally *tally)
{
    double real = tally->estimate.low + tally->estimate.high;
    double steady_layout = tally->noise.delta - (tally->delta - tally->estimate.layout_delta);
    unsigned count = 0;

    for (size_t i = 0; rounds->paired && i < rounds->n[SIDE_OLD]; i++) {
        double difference = tally->series.sides[SIDE_NEW][i] - tally->series.sides[SIDE_OLD][i];
        count += (difference - steady_layout) * real > 0;
    }
    return rounds->has_calls_round ? 2 * count : count;
}

Sampling summary_sampling(const Tallies *tallies, size_t decided_by, double per)
{
    const Evidence *evidence = tallies->evidence;
    const Rounds *rounds = evidence->rounds;
    const RunConditions *before = &tallies->columns->sets[SIDE_OLD]->conditions;
    const RunConditions *after = &tallies->columns->sets[SIDE_NEW]->conditions;

    unsigned extra = rounds->has_calls_round;

    return (Sampling){
        .paired_on = rounds->paired ? before->paired & after->paired : 0,
        .varies = before->varies | after->varies,
        .asks_chance = evidence_has_chance(evidence) || evidence_has(evidence, ROUTINE_SECONDS),
        .noise_measured = tallies->of[decided_by].measured,
        .layout_measured = rounds_sample_layout(rounds) || (extra && after->calls_relinked),
        .has_calls_round = extra,
        .paired = rounds->paired,
        .minus = rounds->minus,
        .runs = {(unsigned)rounds->n[SIDE_OLD] + extra, (unsigned)rounds->n[SIDE_NEW] + extra},
        .builds = {rounds->builds[SIDE_OLD].count, rounds->builds[SIDE_NEW].count},
        .rounds = (unsigned)MIN(rounds->n[SIDE_OLD], rounds->n[SIDE_NEW]) + extra,
        .rounds_agreeing = count_agreeing(rounds, &tallies->of[decided_by]),
        .per = per,
    };
}

static ComparedCounter per_iteration(const Tally *tally, double divisor)
{
    return (ComparedCounter){
        .estimate = estimate_divided(tally->estimate, divisor),
        .exact = {tally->totals[SIDE_OLD] / divisor, tally->totals[SIDE_NEW] / divisor},
    };
}

static ComparedCounter describe_counter(const Tallies *tallies, Decision decision, size_t c,
                                        double divisor)
{
    const Columns *columns = tallies->columns;
    const Tally *tally = &tallies->of[c];
    ComparedCounter counter = per_iteration(tally, divisor);

    counter.name = tallies_name(tallies, c);
    counter.unit = columns_counter(columns, 0, c)->unit;
    counter.label = tally->traits.label ? tally->traits.label : counter.name;
    counter.noun = tallies_noun(tallies, c);
    counter.is_time = tally->traits.nature == NATURE_TIME;
    counter.is_work = tally->traits.nature == NATURE_WORK || tally->traits.nature == NATURE_MISS ||
                      tally->traits.nature == NATURE_RETIRED;
    counter.can_decide = decide_has_say(tallies, decision, c);
    for (size_t i = 0; i < columns->n_columns; i++) {
        double running = columns_counter(columns, i, c)->running;
        if (running > 0 && (counter.running == 0 || running < counter.running))
            counter.running = running;
    }
    return counter;
}

/* Its name is NULL if a member is missing. */
static ComparedCounter describe_group(const Tallies *tallies, const CounterGroup *group,
                                      double divisor)
{
    const Tally *members[G_N_ELEMENTS(group->members)];
    size_t count = 0;

    for (; group->members[count]; count++) {
        int counter = columns_find_counter(tallies->columns, group->members[count]);
        if (counter < 0 || !tallies->of[counter].traits.label)
            return (ComparedCounter){0};
        members[count] = &tallies->of[counter];
    }
    g_auto(Tally) sum = tally_group(tallies->evidence, members, count);
    ComparedCounter line = per_iteration(&sum, divisor);
    line.name = group->name;
    line.label = group->label;
    line.noun = group->noun;
    return line;
}

static double startup_share(const Evidence *evidence)
{
    size_t counter = (size_t)evidence->instructions;
    double loader = 0;

    if (!evidence->functions || !evidence_has(evidence, ROUTINE_LOADER) || evidence->rounds->minus)
        return 0;
    for (size_t row = 0; row < evidence->functions->n_rows; row++)
        if (evidence->routines[row].kind == ROUTINE_LOADER)
            loader += rounds_gross(evidence->rounds, evidence->functions, row, SIDE_OLD, counter);
    return loader / MAX(rounds_gross_total(evidence->rounds, SIDE_OLD, counter), 1);
}

Totals summary_totals(const Tallies *tallies, Decision decision, double per)
{
    double divisor = per > 0 ? per : 1;
    Totals totals = {
        .counters = g_new(ComparedCounter, tallies->n),
        .n_counters = tallies->n,
        .n_row_counters = tallies->columns->n_site_counters,
        .groups = g_new(ComparedCounter, GROUP_COUNT),
        .startup_share = startup_share(tallies->evidence),
        .cycles = {tallies->cycles[SIDE_OLD] / divisor, tallies->cycles[SIDE_NEW] / divisor},
    };

    for (size_t c = 0; c < tallies->n; c++)
        totals.counters[c] = describe_counter(tallies, decision, c, divisor);
    for (size_t g = 0; g < GROUP_COUNT; g++) {
        ComparedCounter line = describe_group(tallies, &GROUPS[g], divisor);
        if (line.name)
            totals.groups[totals.n_groups++] = line;
    }
    return totals;
}
