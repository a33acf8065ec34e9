/* The one rule for how many rounds are measured, under valgrind or natively, and for whether stored
 * rounds are enough. Its steps do not depend on -j, so that the result does not either. */
#pragma once

#include "measure/plan.h"

enum {
    /* The fewest in which a count that flips between two values favours one side every time with a
     * chance below 1%. */
    SCHEDULE_USUAL_ROUNDS = 4,
};

/* Where a measurement stands. Before the first round only the first four fields are set. */
typedef struct {
    unsigned cycle;    /* the least number of rounds in which every build runs equally often */
    bool is_alone;     /* there is no other side, and so no verdict to wait for */
    bool is_identical; /* both sides are the same program with the same input */
    bool may_be_plain; /* a large change that repeats exactly, and needs few rounds, is possible */

    unsigned rounds;
    double seconds, round_seconds; /* spent so far, and on a usual round */
    bool is_exposed;               /* to luck that no pairing reaches */

    bool is_settled;  /* more rounds would not change the verdict */
    bool is_exact;    /* the counts repeat so closely that a first look is enough */
    double level;     /* of the deciding counter on the old side */
    double low, high; /* the interval of its change; for a side alone, of its level */
} Standing;

typedef enum {
    STOP_NOT_YET,
    STOP_ROUNDS, /* the plan's number, or the most that are made */
    STOP_CLEAR,  /* there is an answer; natively, a change whose size is roughly known */
    STOP_PRECISE,
    STOP_BUDGET,
} StopReason;

StopReason schedule_stop(const Plan *plan, const Standing *standing);

/* If not yet: the number of rounds at which to ask again. */
unsigned schedule_next(const Plan *plan, const Standing *standing);

/* The rounds that there will be in all, unless the results end them sooner. */
unsigned schedule_limit(const Plan *plan, const Standing *standing);

/* The seconds that native rounds may take. */
double schedule_budget(const Plan *plan);
