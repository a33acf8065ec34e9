#include "measure/valgrind/simulator.h"

#include <sched.h>
#include <string.h>

#include "binary/strip.h"
#include "measure/trial/staging.h"
#include "measure/valgrind/attempt.h"
#include "measure/valgrind/probe.h"
#include "model/notice.h"

struct Simulator {
    const Plan *plan;
    RunSet *remarks;
    Method method;
};

static bool use_callgrind(Simulator *simulator, const char *reason)
{
    if (simulator->method.callgrind || simulator->method.region == REGION_CACHEGRIND)
        return false;
    simulator->method.callgrind = true;
    if (simulator->plan->tool == TOOL_CACHEGRIND)
        notices_add(simulator->remarks->notes, "callgrind-used", FIELD_TEXT("reason", reason));
    return true;
}

static bool use_stripped_copies(Simulator *simulator)
{
    if (simulator->method.stripped_copies ||
        simulator->method.valgrind->release >= VALGRIND_READS_DWARF5)
        return false;
    simulator->method.stripped_copies =
        stripped_copies_new(simulator->method.harness->scratch->path);
    if (!watch_is_available())
        staging_strip(simulator->method.harness); /* this reaches only the programs themselves */
    use_callgrind(simulator, "since this valgrind cannot read the program's DWARF 5");
    return true;
}

/* Which requests a program makes shows only in which setting counts something. */
static bool try_next_region(Simulator *simulator)
{
    bool newer = simulator->method.valgrind->release >= VALGRIND_CACHEGRIND_REGIONS;

    if (simulator->method.region == REGION_TOGGLE)
        simulator->method.region = REGION_CALLGRIND;
    else if (simulator->method.region == REGION_CALLGRIND && newer)
        simulator->method.region = REGION_CACHEGRIND;
    else
        return false;
    simulator->method.callgrind = simulator->method.region != REGION_CACHEGRIND;
    return true;
}

static bool take_turns(Simulator *simulator, const char *shared)
{
    if (simulator->method.serial)
        return false;
    notices_add(simulator->remarks->notes, "serial-runs", FIELD_TEXT("file", shared));
    return simulator->method.serial = true;
}

static bool stop_relinking(Simulator *simulator, const char *reason)
{
    layouts_explain(simulator->remarks->notes, reason);
    g_clear_pointer(&simulator->method.layouts, layouts_free);
    return true;
}

bool simulator_adapt(Simulator *simulator, const Outcome *failure)
{
    Obstacle obstacle = failure->obstacle;

    if (obstacle == OBSTACLE_PAIRING)
        return pairing_adapt(simulator->method.pairing, failure);
    if (obstacle == OBSTACLE_RELINK)
        return simulator->method.layouts && stop_relinking(simulator, failure->error->message);
    if (obstacle == OBSTACLE_SHARED)
        return take_turns(simulator, failure->error->message);
    simulator->method.pairing->sees_reads |= obstacle == OBSTACLE_CHILDREN;
    if (obstacle == OBSTACLE_CHILDREN)
        return use_callgrind(simulator, "which miscounts a program that forks or execs");
    if (obstacle == OBSTACLE_DEBUG_INFO)
        return use_stripped_copies(simulator);
    if (obstacle == OBSTACLE_PART)
        return part_adapt(simulator->method.part);
    return obstacle == OBSTACLE_EMPTY_REGION && try_next_region(simulator);
}

static bool loads_unreadable_dwarf(const Harness *harness)
{
    for (const Build *build = harness->builds[0]; build->program; build++)
        for (guint i = 0; i < build->used_files->objects->len; i++)
            if (strip_is_needed(build->used_files->objects->pdata[i]))
                return true;
    return false;
}

static void choose_method(Simulator *simulator)
{
    const Plan *plan = simulator->plan;

    simulator->method.callgrind = plan->tool == TOOL_CALLGRIND;
    simulator->method.region = plan->run.region ? REGION_TOGGLE : REGION_NONE;
    if (plan->run.only || plan->run.region)
        use_callgrind(simulator, "to count only a part of the program");
    if (simulator->method.warm_up->execs)
        simulator_adapt(simulator, &(Outcome){.obstacle = OBSTACLE_CHILDREN});
    if (simulator->method.valgrind->release < VALGRIND_READS_DWARF5 &&
        loads_unreadable_dwarf(simulator->method.harness))
        use_stripped_copies(simulator);
}

/* A --prepare command is there to reset something that runs share, unless it fills their own
 * folder. */
static void choose_schedule(Simulator *simulator)
{
    const Plan *plan = simulator->plan;
    const WarmUp *warm_up = simulator->method.warm_up;

    simulator->method.serial = plan->simulation.serial;
    if (warm_up->shared)
        take_turns(simulator, warm_up->shared);
    simulator->method.serial |=
        warm_up->blind || (plan->run.prepare && !strstr(plan->run.prepare, TRIAL_SCRATCH));
}

Simulator *simulator_new(Harness *harness, const Plan *plan, const WarmUp *warm_up, RunSet *remarks,
                         GError **error)
{
    g_autoptr(Simulator) simulator = g_new(Simulator, 1);

    *simulator = (Simulator){plan, remarks, {harness, warm_up}};
    if (!(simulator->method.valgrind = valgrind_find(plan->simulation.valgrind, error)))
        return NULL;
    if ((harness->options.only || harness->options.region) &&
        !(simulator->method.part = part_new(harness, error)))
        return NULL;
    if (staging_has_uneven_scripts(harness))
        notices_add(remarks->notes, "script-names-differ");
    simulator->method.pairing = pairing_new(plan, warm_up, remarks->notes);
    if (!warm_up->blind && !plan->simulation.as_built)
        simulator->method.layouts = layouts_new(harness, remarks->notes);
    simulator->method.cache = run_cache_new(harness, plan, warm_up, simulator->method.valgrind);
    choose_method(simulator);
    choose_schedule(simulator);
    return g_steal_pointer(&simulator);
}

void simulator_free(Simulator *simulator)
{
    if (!simulator)
        return;
    valgrind_free(simulator->method.valgrind);
    run_cache_free(simulator->method.cache);
    part_free(simulator->method.part);
    layouts_free(simulator->method.layouts);
    g_free(simulator->method.pairing);
    stripped_copies_free(simulator->method.stripped_copies);
    g_free(simulator->method.probe_library);
    g_free(simulator);
}

unsigned simulator_jobs(const Simulator *simulator)
{
    cpu_set_t allowed;

    if (simulator->method.serial)
        return 1;
    if (simulator->plan->simulation.jobs)
        return simulator->plan->simulation.jobs;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed)
                                                               : g_get_num_processors();
}

/* What --prepare or a warming run leaves may hold the folder's real path. A record has to pair with
 * those of machines that allow no namespace. */
bool simulator_keeps_sides_apart(const Simulator *simulator)
{
    const RunOptions *options = &simulator->plan->run;

    return !simulator->method.serial && simulator->method.pairing->paired & LUCK_PID &&
           !simulator->method.warm_up->sensitivity.makes_hard_links && !options->canonical &&
           !options->prepare && !options->warm;
}

double simulator_guess_seconds(const Simulator *simulator)
{
    return attempt_guess_seconds(&simulator->method);
}

bool simulator_relinks(const Simulator *simulator)
{
    return simulator->method.layouts;
}

void simulator_describe(const Simulator *simulator, RunSet *set)
{
    set->conditions.method =
        g_strconcat(simulator->method.valgrind->version,
                    simulator->method.callgrind ? " callgrind" : " cachegrind", NULL);
    set->conditions.paired |= simulator->method.pairing->paired;
    set->conditions.varies |= simulator->method.pairing->varies;
    if (simulator->method.warm_up->blind)
        g_clear_pointer(&set->program.identity, g_free); /* what it loads and reads went unseen */
}

const char *simulator_allow_probe(Simulator *simulator, const Profile *model, double seconds)
{
    simulator->method.probe_model = model;
    simulator->method.probe_seconds = seconds;
    if (!simulator->method.probe_library)
        simulator->method.probe_library = probe_install(simulator->method.harness);
    return simulator->method.probe_library;
}

bool simulator_can_count_calls(const Simulator *simulator)
{
    return simulator->method.region != REGION_CACHEGRIND;
}

Outcome simulator_run(const Simulator *simulator, TrialId id, const gint *cancel)
{
    return attempt_run(&simulator->method, id, cancel);
}
