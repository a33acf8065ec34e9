/* Holds a verdict from counts against the timed runs. docs/time.md gives the method. */
#pragma once

#include "verdict/comparison.h"

/* With fewer, time never overrules: even at the border, noise alone puts all 8 on one side of it
 * only once in 256 times. */
enum { TIME_LEAST_PAIRS = 8 };

typedef struct {
    unsigned pairs; /* 0 unless the sides were timed in turns */
    Estimate estimate;
    TimeBearing bearing;
    bool has_dispute;      /* some pair, taken alone, goes against the counts */
    bool is_beyond_layout; /* by more than the luck of two links has been seen to give */
} TimeReading;

TimeClaim time_claim(const Conclusion *conclusion, const Totals *totals, const Columns *columns,
                     double per, double alpha);

TimeReading time_read(const RunSet *before, const RunSet *after, TimeClaim claim);

/* The conclusion once time, which is among the totals, has overruled the counts. */
Conclusion time_overrule(Conclusion conclusion, const Totals *totals, const TimeCheck *check,
                         bool is_beyond_layout);
