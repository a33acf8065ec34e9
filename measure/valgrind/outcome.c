#include "measure/valgrind/outcome.h"

void outcome_clear(Outcome *outcome)
{
    g_clear_pointer(&outcome->run, run_free);
    g_clear_error(&outcome->error);
    g_clear_pointer(&outcome->warnings, g_ptr_array_unref);
    *outcome = (Outcome){0};
}
