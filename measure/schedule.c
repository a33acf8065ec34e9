#include "measure/schedule.h"

#include <math.h>

/* Rounds under valgrind. */
enum {
    FIRST_LOOK = 2,
    MOST_ROUNDS = 24,

    /* With luck that is not paired. A count that flips between two values favours one side in all
     * of 4 rounds once in 128 times, and in all of 8 once in 32,768. */
    EXPOSED_ROUNDS = 8,
    EXPOSED_ROUNDS_ALONE = 12,
};

/* Native rounds. */
enum {
    LEAST_TIMED = 3,
    ENOUGH_TIMED = 12,        /* the fewest that can settle a 1% test despite one outlier */
    FIRST_TIMED_LOOK = 16,    /* the fewest whose signs can end it early */
    TIMED_ALONE = 30,         /* by default, for a record, which is kept for good */
    MOST_TIMED = 2000,        /* by now, chance is a smaller error than layout */
    LOOK_EVERY_NTH_PART = 20, /* a look sorts all rounds, so looks grow rarer */
};

static const double DEFAULT_BUDGET = 10;     /* seconds */
static const double DEFAULT_PRECISION = 0.1; /* percent: the bound of the verdict "unchanged" */

/* The default budget stretches this far, in seconds, to give a slow program enough rounds. */
static const double PATIENCE = 120;

/* A change in time is clear once it is this many half-widths from zero, so that its size is worth
 * quoting, and its interval has left the share that a change of layout alone often gives. */
static const double CLEAR_HALF_WIDTHS = 2;
static const double CLEAR_SHARE = 0.01;

static unsigned whole_cycles(const Standing *standing, unsigned rounds)
{
    return (rounds + standing->cycle - 1) / standing->cycle * standing->cycle;
}

double schedule_budget(const Plan *plan)
{
    return plan->native.budget > 0 ? plan->native.budget : DEFAULT_BUDGET;
}

static unsigned most_timed(const Plan *plan, const Standing *standing)
{
    bool by_default = plan->native.budget == 0 && plan->native.precision == 0;
    return standing->is_alone && by_default ? TIMED_ALONE : MOST_TIMED;
}

static double rounds_within(const Standing *standing, double seconds)
{
    return standing->rounds
               ? standing->rounds + (seconds - standing->seconds) / standing->round_seconds
               : 0;
}

static unsigned timed_limit(const Plan *plan, const Standing *standing)
{
    double rounds = rounds_within(standing, schedule_budget(plan));
    if (plan->native.budget == 0)
        rounds = fmax(rounds, fmin(ENOUGH_TIMED, rounds_within(standing, PATIENCE)));

    unsigned whole = (unsigned)fmin(fmax(rounds, 0), most_timed(plan, standing));
    return MAX(whole - whole % standing->cycle, whole_cycles(standing, LEAST_TIMED));
}

unsigned schedule_limit(const Plan *plan, const Standing *standing)
{
    if (plan->tool == TOOL_NATIVE)
        return plan->rounds ? plan->rounds : timed_limit(plan, standing);
    return whole_cycles(standing, plan->rounds           ? plan->rounds
                                  : !standing->is_alone  ? MOST_ROUNDS
                                  : standing->is_exposed ? EXPOSED_ROUNDS_ALONE
                                                         : SCHEDULE_USUAL_ROUNDS);
}

static StopReason stop_timing(const Plan *plan, const Standing *standing)
{
    double half_width = (standing->high - standing->low) / 2;
    double size = fabs(standing->high + standing->low) / 2, level = fabs(standing->level);
    double precision = plan->native.precision > 0 ? plan->native.precision : DEFAULT_PRECISION;

    if (standing->rounds < FIRST_TIMED_LOOK)
        return STOP_NOT_YET;
    if (half_width <= level * precision / 100)
        return STOP_PRECISE;
    if (standing->is_alone || plan->native.precision > 0)
        return STOP_NOT_YET;
    return size >= CLEAR_HALF_WIDTHS * half_width && size - half_width > CLEAR_SHARE * level
               ? STOP_CLEAR
               : STOP_NOT_YET;
}

static StopReason stop_counting(const Standing *standing)
{
    if (standing->is_alone)
        return STOP_NOT_YET;
    if (standing->is_exposed)
        return standing->is_settled && standing->rounds >= EXPOSED_ROUNDS ? STOP_CLEAR
                                                                          : STOP_NOT_YET;
    return standing->is_exact || (standing->is_settled && standing->rounds >= SCHEDULE_USUAL_ROUNDS)
               ? STOP_CLEAR
               : STOP_NOT_YET;
}

StopReason schedule_stop(const Plan *plan, const Standing *standing)
{
    bool is_timed = plan->tool == TOOL_NATIVE;

    if (standing->rounds >= schedule_limit(plan, standing))
        return is_timed && !plan->rounds &&
                       standing->rounds + standing->cycle <= most_timed(plan, standing)
                   ? STOP_BUDGET
                   : STOP_ROUNDS;
    if (plan->rounds)
        return STOP_NOT_YET;
    return is_timed ? stop_timing(plan, standing) : stop_counting(standing);
}

unsigned schedule_next(const Plan *plan, const Standing *standing)
{
    unsigned done = standing->rounds, limit = schedule_limit(plan, standing);
    unsigned next = done - done % SCHEDULE_USUAL_ROUNDS + SCHEDULE_USUAL_ROUNDS;

    if (plan->tool == TOOL_NATIVE)
        next = done + 1 + done / LOOK_EVERY_NTH_PART;
    else if (plan->rounds || standing->is_alone)
        next = limit;
    else if (!done && standing->cycle == 1)
        next = standing->is_identical || standing->may_be_plain ? 1 : FIRST_LOOK;
    else if (done == 1 && standing->may_be_plain)
        next = FIRST_LOOK;
    else if (standing->is_exposed)
        next = MAX(next, EXPOSED_ROUNDS);
    return MIN(whole_cycles(standing, next), limit);
}
