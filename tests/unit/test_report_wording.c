#include <string.h>

#include "report/wording.h"
#include "tests/unit/unit.h"

static ComparedCounter counter_of(const char *noun, double before, double low, double high,
                                  Verdict verdict)
{
    double delta = (low + high) / 2;
    return (ComparedCounter){
        .name = noun,
        .label = noun,
        .noun = noun,
        .estimate = {before, before + delta, delta, 0, low, high, .verdict = verdict},
        .exact = {before, before + delta},
    };
}

static Comparison decided_by(ComparedCounter *counters)
{
    return (Comparison){.conclusion.verdict = counters->estimate.verdict,
                        .conclusion.opposed_by = -1,
                        .sampling.noise_measured = true,
                        .totals.counters = counters};
}

static void assert_headline(const Comparison *comparison, const char *expected)
{
    g_autofree char *headline = wording_headline(comparison);
    assert_string_equal(headline, expected);
}

static void mixed_names_both_counters(G_GNUC_UNUSED void **state)
{
    ComparedCounter counters[] = {counter_of("instructions", 1e6, -2e4, -2e4, VERDICT_BETTER),
                                  counter_of("D1 misses", 1e3, 9e2, 9e2, VERDICT_WORSE)};
    Comparison comparison = decided_by(counters);
    comparison.conclusion.verdict = VERDICT_MIXED;
    comparison.conclusion.opposed_by = 1;

    assert_headline(&comparison,
                    "Mixed: 20,000 fewer instructions (-2.0%), but 900 more D1 misses (+90%).");
    g_autofree char *brief = wording_short_headline(&comparison);
    assert_string_equal(brief, "Mixed: instructions -2.0%, but D1 misses +90%.");
}

static void the_headline_leaves_layout_out_of_a_finding(G_GNUC_UNUSED void **state)
{
    ComparedCounter counter = counter_of("instructions", 1e6, 500, 500, VERDICT_WORSE);
    counter.estimate.delta = -100;
    counter.estimate.layout_delta = -600;
    Comparison comparison = decided_by(&counter);

    assert_headline(&comparison, "Worse: 500 more instructions (+0.050%).");
    g_autofree char *assessment = wording_assessment(&comparison);
    assert_non_null(strstr(assessment, "Layout adds -600 to that, for a plain difference of -100"));
}

static void a_large_difference_is_not_said_to_be_layout(G_GNUC_UNUSED void **state)
{
    Estimate usual = {1000, 980, -20, -20, -60, 60, .verdict = VERDICT_INCONCLUSIVE};
    Estimate large = {1000, 830, -170, -170, -400, 400, .verdict = VERDICT_INCONCLUSIVE};
    Estimate allowed = {
        1000, 830, -170, 0, -400, 60, .verdict = VERDICT_INCONCLUSIVE, .is_beyond_noise = true};
    Estimate noisy = {1000, 830, -170, 0, -400, 60, .verdict = VERDICT_INCONCLUSIVE};

    assert_string_equal(wording_estimate(&usual), "layout noise");
    assert_string_equal(wording_estimate(&large), "maybe layout");
    assert_string_equal(wording_estimate(&allowed), "maybe layout");
    assert_string_equal(wording_estimate(&noisy), "within noise");
}

static void one_of_a_thing_is_singular(G_GNUC_UNUSED void **state)
{
    ComparedCounter counter = counter_of("D1 misses", 100, 1, 1, VERDICT_WORSE);
    counter.name = "D1mr";
    Comparison comparison = decided_by(&counter);

    assert_headline(&comparison, "Worse: 1 more D1 miss (+1.0%).");
}

static void time_is_less_and_has_a_unit(G_GNUC_UNUSED void **state)
{
    ComparedCounter counter = counter_of("wall-time", 2e8, -2e7, -1e7, VERDICT_BETTER);
    counter.unit = "ns";
    Comparison comparison = decided_by(&counter);

    assert_headline(&comparison, "Better: 15.000 ms less wall time (-7.5%).");
}

/* The simulated change is -10%; the native one lies between `low` and `high` percent. */
static void assert_agreement(double low, double high, Verdict verdict, bool agrees,
                             const char *expected)
{
    ComparedCounter instructions = counter_of("instructions", 100, -10, -10, VERDICT_BETTER);
    ComparedCounter time = counter_of("time", 100, low, high, verdict);
    Comparison simulated = decided_by(&instructions), native = decided_by(&time);
    simulated.native = &native;

    bool agree = !agrees;
    g_autofree char *sentence = wording_agreement(&simulated, &agree);
    assert_int_equal(agree, agrees);
    assert_non_null(strstr(sentence, expected));
}

static void native_results_are_set_against_simulated_ones(G_GNUC_UNUSED void **state)
{
    assert_agreement(-12, -6, VERDICT_BETTER, true, "agrees (time -12% to -6.0%)");
    assert_agreement(-15, 5, VERDICT_INCONCLUSIVE, true, "does not contradict");
    assert_agreement(2, 5, VERDICT_WORSE, false, "went the other way");
    assert_agreement(-0.05, 0.05, VERDICT_UNCHANGED, false, "does not show in time");
    assert_agreement(-1, -0.5, VERDICT_BETTER, false, "far less");
    assert_agreement(-60, -50, VERDICT_BETTER, false, "far more");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mixed_names_both_counters),
        cmocka_unit_test(the_headline_leaves_layout_out_of_a_finding),
        cmocka_unit_test(a_large_difference_is_not_said_to_be_layout),
        cmocka_unit_test(one_of_a_thing_is_singular),
        cmocka_unit_test(time_is_less_and_has_a_unit),
        cmocka_unit_test(native_results_are_set_against_simulated_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
