#include "measure/checks/checks.h"

#include <string.h>

#include "measure/checks/usage_run.h"
#include "measure/native/timer.h"
#include "model/notice.h"
#include "model/usage.h"
#include "process/interrupt.h"
#include "verdict/checks/time.h"

/* While nothing is amiss, either kind of run takes at most half of this: a share of the wait so
 * far, or some seconds if that is more. */
static const double BUDGET_SHARE = 0.15, BUDGET_SECONDS = 1;

/* Likewise once a few pairs have all agreed with the counts. */
static const double AGREEING_SECONDS = 0.3;

/* While time seems to contradict the counts, it may take as long again as they did, or this. */
static const double DISPUTE_SECONDS = 20;

/* A run that counts system calls is given up after this many times the warm-up, and some seconds.
 */
static const double USAGE_SLOWDOWN = 20, USAGE_SECONDS = 5;

enum {
    USAGE_ROUNDS = 4,
    LEAST_USAGE_ROUNDS = 2, /* if the sides differ */
    AGREEING_PAIRS = 2,
    FEW_PAIRS = 5,
    MOST_PAIRS = 60,
};

bool checks_are_wanted(const Plan *plan)
{
    return plan->tool != TOOL_NATIVE && !plan->run.only && !plan->run.region &&
           (!plan->compare.decide || usage_is_counter(plan->compare.decide));
}

static bool has_time_for_another(const Checks *checks, GTimer *clock, unsigned done, double seconds)
{
    double spent = g_timer_elapsed(clock, NULL);
    return checks->spares_no_run ||
           spent + spent / done <= MAX(seconds, BUDGET_SHARE * checks->waited) / 2;
}

static void remove_runs(const Checks *checks, RunRole role)
{
    for (Side side = 0; side < checks->harness->n_sides; side++)
        runset_remove(checks->sets[side], role);
}

static bool give_up(const Checks *checks, RunRole role, const GError *failure, GError **error)
{
    g_autofree char *reason = g_strndup(failure->message, strcspn(failure->message, "\n"));
    RunSet *last = checks->sets[checks->harness->n_sides - 1];

    remove_runs(checks, role);
    if (role == RUN_TIMED)
        notices_add(last->warnings, "time-not-checked", FIELD_TEXT("reason", reason));
    else
        notices_add(last->notes, "usage-not-counted", FIELD_TEXT("reason", reason));
    return interrupt_check(error);
}

static bool sides_use_the_same(const Checks *checks)
{
    if (checks->harness->n_sides < SIDE_COUNT)
        return false;
    const Profile *before = runset_find(checks->sets[SIDE_OLD], RUN_USAGE, 0)->profile;
    const Profile *after = runset_find(checks->sets[SIDE_NEW], RUN_USAGE, 0)->profile;

    for (size_t c = 0; c < MIN(before->n_counters, after->n_counters); c++)
        if (before->counters[c].total != after->counters[c].total)
            return false;
    return true;
}

bool checks_count_usage(const Checks *checks, GError **error)
{
    double patience = USAGE_SECONDS + USAGE_SLOWDOWN * checks->warm_up->seconds;
    unsigned most = checks->harness->n_sides > 1 ? USAGE_ROUNDS : LEAST_USAGE_ROUNDS;
    g_autoptr(GTimer) clock = g_timer_new();
    g_autoptr(GError) failure = NULL;

    remove_runs(checks, RUN_USAGE);
    for (unsigned round = 0; round < most && !checks->warm_up->blind; round++) {
        if ((round == 1 && sides_use_the_same(checks) && !checks->spares_no_run) ||
            (round >= LEAST_USAGE_ROUNDS &&
             !has_time_for_another(checks, clock, round, BUDGET_SECONDS)))
            break;
        for (Side side = 0; side < checks->harness->n_sides; side++) {
            Run *run = usage_run(checks->harness, side, round, patience, &failure);
            if (!run)
                return give_up(checks, RUN_USAGE, failure, error);
            g_ptr_array_add(checks->sets[side]->runs, run);
        }
    }
    return true;
}

typedef struct {
    double time, cpu_time, faults, peak_memory;
} Timed;

static bool has_one_thread(const RunSet *set)
{
    static const char *const STARTS[] = {"clone", "clone3", "fork", "vfork", NULL};
    const Run *run = runset_find(set, RUN_USAGE, 0);

    for (size_t i = 0; run && i < run->profile->sites.length; i++)
        if (g_strv_contains(STARTS, profile_site(run->profile, i)->symbol))
            return false;
    return run;
}

/* Other programs' use of the CPU is not this one's cost. But the kernel tells only how long the
 * first thread waited, and leaving out just that would favour the side that does its work there. */
static Trial *time_trial(Timer *timer, bool knows_wait, TrialId id, Timed *timed, GError **error)
{
    Reading readings[NATIVE_COUNTERS] = {0};
    Trial *trial = timer_run(timer, id, readings, error);

    *timed = (Timed){readings[NATIVE_WALL_TIME].value - (knows_wait ? timer->stopwatch->queued : 0),
                     readings[NATIVE_TASK_CLOCK].value, readings[NATIVE_PAGE_FAULTS].value,
                     readings[NATIVE_MAX_RSS].value};
    return trial;
}

static Run *time_side(Timer *timer, bool knows_wait, Side side, unsigned round, GError **error)
{
    Timed whole, empty = {0};

    if (timer->harness->options.minus) {
        g_autoptr(Trial) trial = time_trial(
            timer, knows_wait, (TrialId){side, round, RUN_AS_BUILT_EMPTY}, &empty, error);
        if (!trial)
            return NULL;
    }
    g_autoptr(Trial) trial =
        time_trial(timer, knows_wait, (TrialId){side, round, RUN_TIMED}, &whole, error);
    if (!trial)
        return NULL;

    Profile *profile = profile_new(PROFILE_VALUES, DETAIL_FUNCTION);
    profile_add_counter(profile, USAGE_TIME, whole.time - empty.time);
    profile_add_counter(profile, USAGE_CPU_TIME, whole.cpu_time - empty.cpu_time);
    profile_add_counter(profile, USAGE_EMPTY_TIME, empty.time);
    profile_add_counter(profile, USAGE_FAULTS, whole.faults - empty.faults);
    profile_add_counter(profile, USAGE_PEAK_MEMORY, whole.peak_memory);
    return trial_to_run(trial, profile, NULL);
}

static bool wants_another_pair(const Checks *checks, TimeClaim claim, GTimer *clock, unsigned done)
{
    TimeReading reading = time_read(checks->sets[SIDE_OLD], checks->sets[SIDE_NEW], claim);
    double seconds =
        done < AGREEING_PAIRS || reading.has_dispute ? BUDGET_SECONDS : AGREEING_SECONDS;

    if (reading.bearing != TIME_MAY_OVERRULE || checks->spares_no_run)
        return done < FEW_PAIRS && has_time_for_another(checks, clock, done, seconds);
    return done < TIME_LEAST_PAIRS ||
           (done < MOST_PAIRS &&
            g_timer_elapsed(clock, NULL) < MAX(DISPUTE_SECONDS, checks->waited));
}

/* The runs may use every CPU, or threads could not show what they gain. */
static bool take_pairs(const Checks *checks, TimeClaim claim, GError **error)
{
    g_autoptr(GTimer) clock = g_timer_new();
    Stopwatch *stopwatch = stopwatch_new(NULL, &(cpu_set_t){0}, error);
    g_autoptr(Timer) timer = stopwatch ? timer_new(checks->harness, stopwatch) : NULL;
    uint64_t occasion = (uint64_t)g_random_int() << 32 | g_random_int();
    bool knows_wait =
        has_one_thread(checks->sets[SIDE_OLD]) && has_one_thread(checks->sets[SIDE_NEW]);

    for (unsigned round = 0; timer && (!round || wants_another_pair(checks, claim, clock, round));
         round++) {
        for (unsigned turn = 0, first = timer_toss(timer); turn < SIDE_COUNT; turn++) {
            Side side = (first + turn) % SIDE_COUNT;
            Run *run = time_side(timer, knows_wait, side, round, error);
            if (!run)
                return false;
            run->draws = occasion;
            g_ptr_array_add(checks->sets[side]->runs, run);
        }
    }
    return timer;
}

bool checks_take_times(const Checks *checks, TimeClaim claim, GError **error)
{
    g_autoptr(GError) failure = NULL;

    remove_runs(checks, RUN_TIMED);
    return take_pairs(checks, claim, &failure) || give_up(checks, RUN_TIMED, failure, error);
}
