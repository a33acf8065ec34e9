/* The probe: round 0 again, at other addresses and with plain string routines. What changes between
 * the two tells layout and alignment from work; docs/assumptions.md says how. */
#pragma once

#include "measure/trial/trial.h"
#include "measure/trial/warm_up.h"
#include "measure/valgrind/valgrind.h"

/* Writes the library of string routines into the harness's folder and returns its path. NULL if
 * that fails, or if a program is static and could not load it. */
char *probe_install(const Harness *harness);

/* The two make a probe of the trial. `command` is valgrind's, up to the program. */
void probe_preload(Trial *trial, const char *library);
void probe_move(const Trial *trial, const Valgrind *valgrind, const WarmUp *warm_up,
                GPtrArray *command);

/* Whether the plain routines did take the place of libc's in a probe's profile. */
bool probe_took_effect(const Profile *profile);
