/* One side of a comparison: its runs, and how they were made. Everything that a report depends on
 * is here, so a stored RunSet gives the same report again. */
#pragma once

#include "model/code_digest.h"
#include "model/luck.h"
#include "model/profile.h"

typedef enum { SIDE_OLD, SIDE_NEW, SIDE_COUNT } Side;

typedef enum {
    RUN_MEASURED,
    RUN_EMPTY, /* the --minus run of the same round */
    RUN_PROBE, /* the same round again, at other addresses and with plain string routines */

    /* A set with these has the program as it was built in them, for round 0 alone. Its other runs
     * are of relinked binaries, in a layout that the round's seed decides. */
    RUN_AS_BUILT,
    RUN_AS_BUILT_EMPTY,

    /* The rest are of the program as it was built, and count other things than the runs above. */
    RUN_CALLS, /* round 0 or CALLS_ROUND under callgrind, by address and without caches */
    RUN_TIMED, /* on the real machine, in turns with the other side */
    RUN_USAGE, /* on the real machine, counting system calls and allocations */
} RunRole;

enum { RUN_ROLES = RUN_USAGE + 1 };

/* The calls round is a RUN_CALLS a side with the seed of this round, and at other addresses or
 * relinked. So besides who calls what, it shows whether one measured round's difference repeats. */
enum { CALLS_ROUND = 1 };

/* Whether such runs have the set's own counters, and so are columns of a comparison. */
static inline bool run_role_is_column(RunRole role)
{
    return role < RUN_CALLS;
}

static inline bool run_role_is_empty(RunRole role)
{
    return role == RUN_EMPTY || role == RUN_AS_BUILT_EMPTY;
}

static inline bool run_role_is_as_built(RunRole role)
{
    return role >= RUN_AS_BUILT;
}

/* Names in a run's `output`. */
#define RUN_STANDARD_OUTPUT "standard output"
#define RUN_STANDARD_ERROR "standard error"

typedef struct {
    Profile *profile;
    RunRole role;
    unsigned round; /* from 0; no two runs of a set have the same role and round */
    unsigned build; /* which of the side's builds ran, from 0 */
    uint64_t seed;  /* the round's CGDIFF_SEED */
    uint64_t draws; /* a digest of the random bytes and times that it asked for; 0 if unknown.
                     * Timed runs have a number here that they share with those that they took turns
                     * with. */
    char *output;   /* a line "DIGEST NAME" for each stream and each file written; or NULL */
} Run;

void run_free(Run *run);

/* How the runs were made. Here and below, strings are owned, and NULL when unknown. */
typedef struct {
    char *method;    /* such as "valgrind-3.19.0 cachegrind" or "software counters (no PMU)" */
    char *pairing;   /* sets with the same text here shared their conditions round by round */
    uint64_t seed;   /* the --seed that the rounds' seeds come from; meaningful with `pairing` */
    Luck paired;     /* what `pairing` stands for */
    Luck varies;     /* what was seen that no pairing reaches */
    bool sequential; /* the number of rounds was chosen by looking at the results */
    bool calls_relinked; /* it has a calls round in a matched layout */
} RunConditions;

/* As in CompareOptions: how they were judged when they were saved. A record has no `decide` and no
 * `n_tests`. */
typedef struct {
    double per;
    char *decide;
    unsigned n_tests;
    bool output_may_differ;
} SavedOptions;

/* What ran. */
typedef struct {
    char *identity; /* a digest of its code, the files it reads, arguments and own environment */
    CodeDigest code_digest; /* of the first run */
    GHashTable *sources;    /* a site's `file` to its text (char *), for --by line */

    /* A site's `object` to a line "ADDRESS TEXT" for each instruction of it that ran in the run by
     * address. Addresses are in hex. */
    GHashTable *instructions;
} RunProgram;

/* In the text of an instruction, this comes before the address of a jump within its function. */
#define INSTRUCTIONS_JUMP "->"

typedef struct {
    GPtrArray *runs;
    char *repeated;  /* the `output` of round 0 when it was run once more */
    char *label;     /* the file, folder, program or commit, as the user knows it */
    char *reproduce; /* the cgdiff command that measures this again, quoted for a shell */
    RunProgram program;
    RunConditions conditions;
    SavedOptions options;
    GPtrArray *warnings; /* notices on what may make the result wrong */
    GPtrArray *notes;    /* notices on what else a reader should know */
} RunSet;

RunSet *runset_new(const char *label);
void runset_free(RunSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunSet, runset_free)

/* Takes the profile, as a measured run in the next round. The caller may then change the Run. */
Run *runset_add(RunSet *set, Profile *profile);

/* Masks the credentials in all text that may come from a command line. */
void runset_mask_secrets(RunSet *set);

size_t runset_count(const RunSet *set, RunRole role);

/* Frees the runs that have this role. */
void runset_remove(RunSet *set, RunRole role);

/* NULL if there is none. */
const Run *runset_find(const RunSet *set, RunRole role, unsigned round);

/* The RUN_CALLS that tells most, or NULL. */
const Run *runset_calls(const RunSet *set);

/* The run that tells how often each instruction of the program as built ran, or NULL. */
const Run *runset_run_by_address(const RunSet *set);

static inline Run *runset_run(const RunSet *set, size_t i)
{
    return set->runs->pdata[i];
}

/* Whether its runs are exposed to luck that is not paired. */
static inline bool runset_is_exposed(const RunSet *set)
{
    return set->conditions.varies || (~set->conditions.paired & (LUCK_RANDOM | LUCK_CLOCK));
}
