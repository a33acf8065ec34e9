#include "verdict/decide.h"

#include <math.h>

#include "model/notice.h"
#include "verdict/stats/confidence.h"

/* Misses that layout could explain, yet cost this share of the cycles, leave the question open. */
static const double WORRYING_MISSES = 0.03;

/* Neither alignment nor addresses have moved a whole program by this share of its instructions. */
static const double BEYOND_PROBING = 0.10;

/* The calls round has tried other addresses. That leaves the probe only string routines to look
 * into, which is not worth a run for this share of a change. */
static const double FEW_STRINGS = 0.01;

enum { MOST_ROUNDS_ADVISED = 2000 };

/* Leaves out the functions in which a probe has shown that nothing but layout changed. */
static double unexplained_cycles(const Tally *tally)
{
    return tally->traits.miss->cycles * fabs(tally_real_change(tally) + tally->allowance.sample);
}

static bool is_worrying(const Tallies *tallies, const Tally *tally)
{
    if (!tally->traits.miss || tally->estimate.verdict != VERDICT_INCONCLUSIVE)
        return false;
    if (weigh_misses_stand_out(tally) &&
        fabs(tally_real_change(tally)) >
            NORMAL_QUANTILE * tally->noise.error + fabs(tally->allowance.sample))
        return true;
    return tallies->cycles[SIDE_OLD] > 0 &&
           unexplained_cycles(tally) > WORRYING_MISSES * tallies->cycles[SIDE_OLD];
}

/* The miss counter that moved by most cycles without being a finding, if that is a lot; else -1. */
static int worrying_misses(const Tallies *tallies)
{
    int counter = -1;

    for (size_t c = 0; c < tallies->n; c++)
        if (is_worrying(tallies, &tallies->of[c]) &&
            (counter < 0 ||
             unexplained_cycles(&tallies->of[c]) > unexplained_cycles(&tallies->of[counter])))
            counter = (int)c;
    return counter;
}

/* From then on, more rounds bring no new layouts. */
static bool repeats_builds(const Rounds *rounds)
{
    return rounds_have_builds(rounds) &&
           MAX(rounds->n[SIDE_OLD], rounds->n[SIDE_NEW]) > rounds->n_units;
}

static Doubt doubt_of(const Tally *tally, const Evidence *evidence)
{
    const Estimate *estimate = &tally->estimate;
    const Allowance *allowance = &tally->allowance;
    double noise = confidence_margin(&tally->noise, evidence->alpha);
    double width = (estimate->high - estimate->low) / 2;

    if (fabs(tally->overcounted) > noise + tally->assumed)
        return DOUBT_OVERCOUNT;
    if (!tally->measured)
        return DOUBT_ASSUMED;
    if (estimate->is_relinked && noise > 0)
        return DOUBT_NOISE;
    if (repeats_builds(evidence->rounds) && noise > 0)
        return DOUBT_LAYOUT;
    if (tally->traits.nature != NATURE_WORK && tally->traits.nature != NATURE_MISS)
        return DOUBT_NOISE;
    if (noise >= width / 2 && noise > 0)
        return DOUBT_NOISE;
    if (allowance->alignment && allowance->addresses <= (allowance->below + allowance->above) / 2)
        return DOUBT_ALIGNMENT;
    return tally->assumed >= width / 2 && tally->assumed > 0 ? DOUBT_ASSUMED : DOUBT_LAYOUT;
}

/* The rounds after which the interval would probably exclude zero if the change is as large as it
 * looks, or else lie within the band of `unchanged`. */
static unsigned rounds_needed(const Tallies *tallies, const Tally *tally)
{
    const double quantiles = NORMAL_QUANTILE + 0.84; /* for an 80% chance of getting there */
    double size = fabs(tally->findings);

    if (size == 0)
        size =
            MAX(fabs(tally_real_change(tally)), ESTIMATE_UNCHANGED_SHARE * tally->estimate.before);
    if (size <= tally->assumed)
        return 0;
    const Rounds *rounds = tallies->evidence->rounds;
    double runs = MAX((unsigned)MIN(rounds->n[SIDE_OLD], rounds->n[SIDE_NEW]),
                      tallies->columns->columns[0].run->profile->counters[0].repeats);
    double needed = runs * pow(quantiles * tally->noise.error / (size - tally->assumed), 2);
    needed = MAX(ceil(needed), 2 * runs);
    return needed <= MOST_ROUNDS_ADVISED ? (unsigned)needed : 0;
}

ChangeSize decide_size(double percent)
{
    double share = fabs(percent);
    return share < 0.1 ? SIZE_TINY : share < 1 ? SIZE_SMALL : share < 10 ? SIZE_CLEAR : SIZE_LARGE;
}

static ChangeSize size_of(const Tallies *tallies, const Tally *tally)
{
    if (tally->traits.miss && tallies->cycles[SIDE_OLD] > 0)
        return decide_size(100 * (tallies->cycles[SIDE_NEW] / tallies->cycles[SIDE_OLD] - 1));
    return decide_size(estimate_percent(&tally->estimate));
}

static int open_own_counter(const Tallies *tallies)
{
    for (size_t c = 0; c < tallies->n; c++)
        if (tallies->of[c].estimate.verdict == VERDICT_INCONCLUSIVE && weigh_own_counts(tallies, c))
            return (int)c;
    return -1;
}

/* Equal instructions are not the whole answer while misses moved a lot, while a benchmark's own
 * counter is in doubt, or while some functions certainly changed and only the others' noise or
 * luck with addresses hides it. */
static Conclusion reconsider_unchanged(const Tallies *tallies, size_t counter)
{
    int worry = worrying_misses(tallies);
    int open = worry >= 0 ? worry : open_own_counter(tallies);
    const Tally *tally = &tallies->of[counter];

    if (open >= 0)
        return (Conclusion){VERDICT_INCONCLUSIVE, (size_t)open, -1};
    bool is_hidden =
        fabs(tally->findings) > 0.5 && (tally->noise.error > 0 || tally->allowance.addresses > 0);
    return (Conclusion){is_hidden ? VERDICT_INCONCLUSIVE : VERDICT_UNCHANGED, counter, -1};
}

static Conclusion conclude(const Tallies *tallies, Decision decision)
{
    Verdict verdict = tallies->of[decision.counter].estimate.verdict;

    if (decision.opposed >= 0)
        return (Conclusion){VERDICT_MIXED, decision.counter, decision.opposed};
    if (verdict == VERDICT_UNCHANGED && !decision.is_forced)
        return reconsider_unchanged(tallies, decision.counter);
    return (Conclusion){verdict == VERDICT_NONE ? VERDICT_INCONCLUSIVE : verdict, decision.counter,
                        -1};
}

static void warn_of_misses(const Tallies *tallies, const Tally *finding, GPtrArray *warnings)
{
    int worry = worrying_misses(tallies);

    if (worry >= 0 && tallies->of[worry].delta * tally_real_change(finding) < 0 &&
        unexplained_cycles(&tallies->of[worry]) >
            fabs(tallies->cycles[SIDE_NEW] - tallies->cycles[SIDE_OLD]))
        notices_add(
            warnings, "misses-may-outweigh",
            FIELD_TEXT("counter", tallies_noun(tallies, (size_t)worry)),
            FIELD_TEXT("remedy", finding->estimate.is_relinked ? "more rounds" : "`cgdiff build`"));
}

/* A native run is not watched, so its identity leaves out what the program loads. */
static bool ran_the_same(const Evidence *evidence)
{
    const RunSet *const *sets = evidence->rounds->columns->sets;

    return evidence->same_program && evidence->instructions >= 0 &&
           sets[SIDE_OLD]->program.code_digest.data == sets[SIDE_NEW]->program.code_digest.data &&
           sets[SIDE_OLD]->program.code_digest.addresses ==
               sets[SIDE_NEW]->program.code_digest.addresses;
}

static double strings_moved(const Evidence *evidence)
{
    double moved = 0;

    for (size_t row = 0; row < evidence->functions->n_rows; row++)
        if (evidence->routines[row].kind == ROUTINE_STRING)
            moved += fabs(evidence_change(evidence, row, evidence->instructions));
    return moved;
}

/* The probe is of use while layout could explain the change in instructions. */
static bool wants_probe(const Tallies *tallies)
{
    const Evidence *evidence = tallies->evidence;

    if (!evidence->kinds || evidence->repeats || evidence->rounds->relinked ||
        evidence->rounds->probe[SIDE_OLD] >= 0)
        return false;
    const Tally *tally = &tallies->of[evidence->instructions];
    double least = MAX(tally->estimate.low, -tally->estimate.high);
    if (evidence->rounds->has_calls_round && strings_moved(evidence) <= FEW_STRINGS * least)
        return false;
    return least < BEYOND_PROBING * tally->estimate.before || tally->allowance.alignment;
}

Conclusion decide_verdict(const Tallies *tallies, Decision decision, GPtrArray *warnings)
{
    Conclusion conclusion = conclude(tallies, decision);
    const Tally *tally = &tallies->of[conclusion.decided_by];

    if (verdict_is_finding(conclusion.verdict) && !decision.is_forced)
        warn_of_misses(tallies, tally, warnings);
    if (conclusion.verdict == VERDICT_INCONCLUSIVE)
        conclusion.doubt = doubt_of(tally, tallies->evidence);
    else if (verdict_is_change(conclusion.verdict) && ran_the_same(tallies->evidence))
        conclusion =
            (Conclusion){VERDICT_INCONCLUSIVE, conclusion.decided_by, -1, .doubt = DOUBT_IDENTICAL};

    conclusion.size = size_of(tallies, tally);
    conclusion.rounds_needed = conclusion.doubt == DOUBT_NOISE ? rounds_needed(tallies, tally) : 0;
    conclusion.settled = conclusion.doubt != DOUBT_NOISE && tally->measured;
    conclusion.wants_probe = wants_probe(tallies);
    return conclusion;
}

bool decide_has_say(const Tallies *tallies, Decision decision, size_t counter)
{
    if (decision.is_forced || counter == decision.counter)
        return counter == decision.counter;
    return (int)counter == tallies->evidence->instructions ||
           is_worrying(tallies, &tallies->of[counter]) || weigh_own_counts(tallies, counter);
}
