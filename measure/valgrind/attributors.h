/* From the runs of one measurement to source functions. Each build's binaries are read once. */
#pragma once

#include "measure/trial/harness.h"

typedef struct Attributors Attributors;

/* Borrows a harness that has been warmed up. */
Attributors *attributors_new(const Harness *harness);
void attributors_free(Attributors *attributors);

/* For a library that cgdiff itself has the side's first build load. */
void attributors_add_object(Attributors *attributors, Side side, const char *path);

/* Replaces the run's profile. */
void attributors_apply(Attributors *attributors, Side side, Run *run, ProfileDetail detail,
                       GPtrArray *warnings);

/* Of what ran in an attributed run of the side's first build, as it was built. */
void attributors_take_code_digest(Attributors *attributors, Side side, const Profile *profile,
                                  CodeDigest *code_digest);
