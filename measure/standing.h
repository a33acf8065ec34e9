/* What the runs so far show, in the terms of the schedule. */
#pragma once

#include "measure/schedule.h"

/* Before the first round. `before` is NULL for a side alone. */
Standing standing_at_start(const Plan *plan, const RunSet *before, const RunSet *after,
                           unsigned cycle);

/* These give `earlier` with all but the seconds brought up to date. */
Standing standing_of_pair(Standing earlier, const Plan *plan, const Comparison *comparison);
Standing standing_of_side(Standing earlier, const Plan *plan, const RunSet *set);
