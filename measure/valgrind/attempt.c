#include "measure/valgrind/attempt.h"

#include <sched.h>
#include <sys/syscall.h>

#include "measure/layouts/redirect.h"
#include "measure/trial/environment.h"
#include "measure/trial/outputs.h"
#include "measure/valgrind/probe.h"
#include "measure/valgrind/run_checks.h"
#include "model/notice.h"
#include "process/interrupt.h"

/* In seconds: how long to wait for descendants that the warm-up saw end, and for a daemon. */
#define LINGER_FOR_WORK 600.0
#define LINGER_FOR_DAEMON 2.0

/* A program that relinking or moving has broken may never end. It gets this many times as long as
 * we expect a run to take, and some seconds more. */
enum { MOVED_PATIENCE = 20, MOVED_SECONDS = 120 };

double attempt_guess_seconds(const Method *method)
{
    enum { CACHEGRIND_SLOWDOWN = 20, CALLGRIND_SLOWDOWN = 46 };
    const double start_up = 0.5;
    return start_up + method->warm_up->seconds *
                          (method->callgrind ? CALLGRIND_SLOWDOWN : CACHEGRIND_SLOWDOWN);
}

static bool uses_callgrind(const Method *method, TrialId id)
{
    return method->callgrind || id.role == RUN_CALLS;
}

static bool is_calls_round(TrialId id)
{
    return id.role == RUN_CALLS && id.round == CALLS_ROUND;
}

/* One run in progress. */
typedef struct {
    const Method *method;
    Trial *trial;
    Dumps *dumps;
    char *logs; /* a folder */
    Chance *chance;
} Attempt;

enum { CALL_SPLIT, CALL_OPEN };

static bool see(const WatchedCall *call, void *data)
{
    const Attempt *attempt = data;

    if (call->rule->kind == CALL_OPEN)
        return watch_open(
            call, stripped_copies_choose(attempt->method->stripped_copies, attempt->trial, call));
    dumps_rescue(attempt->dumps, call);
    return false;
}

static GArray *rules_for(const Method *method, TrialId id)
{
    static const WatchRule splits[] = {
        {SYS_execve, CALL_SPLIT},
        {SYS_clone, CALL_SPLIT, .bits = CLONE_VM, .without = true},
#ifdef SYS_fork
        {SYS_fork, CALL_SPLIT},
#endif
    };
    GArray *rules = g_array_new(FALSE, FALSE, sizeof(WatchRule));
    WatchRule opens = stripped_copies_rule(CALL_OPEN);

    if (uses_callgrind(method, id))
        g_array_append_vals(rules, splits, G_N_ELEMENTS(splits));
    if (method->stripped_copies)
        g_array_append_val(rules, opens);
    return rules;
}

/* Sets the trial's limits and environment too. */
static GPtrArray *make_command(const Attempt *attempt)
{
    const Method *method = attempt->method;
    Trial *trial = attempt->trial;
    Process *process = &trial->process;
    bool probing = trial->id.role == RUN_PROBE;
    g_auto(GStrv) extra = method->part ? part_options(method->part, trial, method->region) : NULL;
    ValgrindOptions options = {
        .callgrind = uses_callgrind(method, trial->id),
        .region = method->region,
        .extra = (const char *const *)extra,
        .instructions_only = probing || trial->id.is_quick || trial->id.role == RUN_CALLS,
        .system_calls = trial->id.role == RUN_CALLS && trial->id.has_real_clock,
        .logs = attempt->logs,
        .dumps = dumps_folder(attempt->dumps)};
    GPtrArray *command = valgrind_command(method->valgrind, &options);

    process->linger = method->warm_up->left_behind ? LINGER_FOR_DAEMON
                      : process->timeout > 0       ? process->timeout
                                                   : LINGER_FOR_WORK;
    if (probing) {
        probe_preload(trial, method->probe_library);
        process->timeout = process->linger = method->probe_seconds;
    }
    if (probing || (is_calls_round(trial->id) && !trial->relinked))
        probe_move(trial, method->valgrind, method->warm_up, command);
    if (trial->relinked)
        g_ptr_array_add(command, redirect_address_option(
                                     environment_seed(&trial->harness->options, trial->id.round)));
    if ((trial->relinked || is_calls_round(trial->id)) && process->timeout == 0)
        process->timeout = MOVED_SECONDS + MOVED_PATIENCE * attempt_guess_seconds(method);
    for (char **word = trial->argv; *word; word++)
        g_ptr_array_add(command, g_strdup(*word));
    g_ptr_array_add(command, NULL);
    return command;
}

static bool execute(Attempt *attempt, const GPtrArray *command, const gint *cancel, GError **error)
{
    Trial *trial = attempt->trial;
    Process *process = &trial->process;
    g_autoptr(GArray) rules = rules_for(attempt->method, trial->id);
    g_autoptr(GArray) watchers = g_array_new(FALSE, FALSE, sizeof(Watcher));

    process->cancel = cancel;
    process->argv = (const char *const *)command->pdata;
    chance_add_watchers(attempt->chance, watchers);
    if (trial->relinked)
        g_array_append_vals(watchers, (Watcher[]){redirect_watcher(trial)}, 1);
    g_array_append_vals(watchers, &(Watcher){(void *)rules->data, rules->len, see, attempt}, 1);
    bool ran = trial_run(trial, (void *)watchers->data, watchers->len, error);
    process->argv = (const char *const *)trial->argv;
    return ran;
}

static Run *collect(const Attempt *attempt, Outcome *outcome)
{
    const Method *method = attempt->method;
    const Trial *trial = attempt->trial;
    bool probing = trial->id.role == RUN_PROBE;
    const Profile *model = probing ? method->probe_model : NULL;
    g_autoptr(Profile) profile = method->part && method->callgrind
                                     ? part_sum(method->part, trial, attempt->dumps, model, outcome)
                                     : dumps_sum(attempt->dumps, model, &outcome->error);

    if (!profile)
        return NULL;
    if (!run_role_is_empty(trial->id.role) && !run_checks_counts(trial, profile, &outcome->error)) {
        outcome->obstacle = OBSTACLE_EMPTY_REGION;
        return NULL;
    }
    if (!probing && trial->id.role != RUN_CALLS &&
        !trial_add_counters(trial, profile, &outcome->error))
        return NULL;
    return trial_to_run(trial, g_steal_pointer(&profile), outputs_digest(trial));
}

typedef struct {
    const Method *method;
    TrialId id;
    const gint *cancel;
    char **key; /* for the cache, if the latest attempt is one to keep */
} Request;

static bool is_relinked(const Method *method, TrialId id)
{
    return method->layouts && (!run_role_is_as_built(id.role) || is_calls_round(id));
}

static Outcome run_once(const ChanceOptions *paired, ChanceResult *result, const void *data)
{
    const Request *request = data;
    const Method *method = request->method;
    Outcome outcome = {.warnings = notices_new()};
    g_autoptr(Trial) trial = trial_new(method->harness, request->id, &outcome.error);
    g_autoptr(Dumps) dumps = trial ? dumps_new(trial, &outcome.error) : NULL;
    if (!dumps)
        return outcome;

    uint64_t seed = environment_seed(&method->harness->options, request->id.round);
    RelinkedOptions where = {request->id.side, seed, trial->folder,
                             method->stripped_copies != NULL};
    if (is_relinked(method, request->id) &&
        !(trial->relinked = relinked_new(method->layouts, &where, &outcome.error))) {
        g_prefix_error(&outcome.error, "a relink failed: ");
        outcome.obstacle = OBSTACLE_RELINK;
        return outcome;
    }

    g_autofree char *logs = g_build_filename(trial->folder, "logs", NULL);
    ChanceOptions options = *paired;
    options.seed = seed;
    if (request->id.has_real_clock)
        options.paired &= ~(Luck)LUCK_CLOCK;
    g_autoptr(Chance) chance = chance_new(&options, &trial->process);
    trial_take_alias(trial);
    Attempt attempt = {method, trial, dumps, logs, chance};
    g_autoptr(GPtrArray) command = make_command(&attempt);
    g_free(*request->key);
    /* Callgrind names the probe's library, by a path that no later command has. */
    bool is_lasting = request->id.role != RUN_PROBE || !method->callgrind;
    *request->key = is_lasting ? run_cache_key(method->cache, trial, command, &options) : NULL;
    if ((outcome.run = run_cache_load(*request->key, trial, result))) {
        g_clear_pointer(request->key, g_free);
        return outcome;
    }
    if (!scratch_make_folder(logs, &outcome.error) ||
        !execute(&attempt, command, request->cancel, &outcome.error))
        return outcome;
    outcome.seconds = (double)trial->process.elapsed_ns / 1e9;
    *result = chance_result(chance);
    if (trial->changes->shared && !method->serial) {
        outcome.obstacle = OBSTACLE_SHARED;
        error_set(&outcome.error, "%s", trial->changes->shared);
        return outcome;
    }

    EndedRun ended = {.trial = trial,
                      .dumps = dumps,
                      .logs = logs,
                      .callgrind = uses_callgrind(method, request->id),
                      .dumps_expected = method->region != REGION_CALLGRIND,
                      .native_failure = method->warm_up->failure};
    if (run_checks_end(&ended, &outcome))
        outcome.run = collect(&attempt, &outcome);
    return outcome;
}

Outcome attempt_run(const Method *method, TrialId id, const gint *cancel)
{
    g_autofree char *key = NULL;
    Outcome outcome = pairing_run(method->pairing, run_once, &(Request){method, id, cancel, &key});

    run_cache_store(method->cache, key, id, &outcome);
    /* If the fault is the program's own, it shows again as built. */
    if (!outcome.run && !outcome.obstacle && is_relinked(method, id) && !interrupt_signal()) {
        g_clear_error(&outcome.error);
        error_set(&outcome.error, "the program fails when it is relinked");
        outcome.obstacle = OBSTACLE_RELINK;
    }
    return outcome;
}
