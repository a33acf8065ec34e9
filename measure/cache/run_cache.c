#include "measure/cache/run_cache.h"

#include <unistd.h>

#include "base/digest.h"
#include "base/quote.h"
#include "binary/elf_file.h"
#include "link/cache.h"
#include "measure/cache/dependencies.h"
#include "measure/trial/identity.h"
#include "store/store.h"

/* Whether it used the time, what it depends on, and a stored set with the one run. */
#define ENTRY_TYPE "(b" DEPENDENCIES_TYPE "ay)"

/* A run is kept if it took this many times as long as the native one that keeping it takes, or if
 * that is over within so many seconds anyway. */
static const double WORTH_KEEPING = 8, QUICK_SECONDS = 0.5;

struct RunCache {
    Harness *harness;
    double native_seconds;
    gint64 began;
    uint64_t common; /* a digest of all that the keys share */
    gint has_stored;
};

/* Valgrind takes names from a separate debug file too. */
static uint64_t digest_binary(const char *path, uint64_t seed)
{
    g_autoptr(ElfFile) file = elf_file_open(path, NULL);
    g_autoptr(ElfFile) debug = file ? elf_file_open_debug(file) : NULL;

    return digest_words((const char *const[]){path, NULL},
                        seed + digest_file(path, NULL) +
                            (debug ? digest_file(debug->path, NULL) : 0));
}

/* The boot id stands for the kernel and the CPU. */
static uint64_t digest_machine(const Valgrind *valgrind)
{
    g_autofree char *boot = NULL, *limits = NULL;
    g_autofree char *user = g_strdup_printf("%u %u %u", getuid(), getgid(), g_get_num_processors());

    g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL);
    g_file_get_contents("/proc/self/limits", &limits, NULL, NULL);
    return boot ? digest_words((const char *const[]){valgrind->version, user, boot, limits, NULL},
                               digest_file("/proc/self/exe", NULL) +
                                   digest_file(valgrind->path, NULL))
                : 0;
}

/* Records serve the commands that work with git. A program may look for a file that is named by a
 * credential, and such paths are stored. */
static bool can_repeat(const Harness *harness, const Plan *plan, const WarmUp *warm_up)
{
    const RunOptions *options = &harness->options;

    return !plan->simulation.remeasure && !options->canonical && !options->prepare &&
           !options->warm && !options->only && !options->region && harness_cycle(harness) == 1 &&
           !warm_up->blind && !warm_up->changing && !warm_up->cut_short && !warm_up->failure &&
           !warm_up->left_behind && !quote_has_secrets(harness->subjects[SIDE_OLD].args) &&
           !quote_has_secrets(harness->subjects[SIDE_OLD].env);
}

RunCache *run_cache_new(Harness *harness, const Plan *plan, const WarmUp *warm_up,
                        const Valgrind *valgrind)
{
    const GPtrArray *objects = harness->builds[SIDE_OLD]->used_files->objects;
    uint64_t common = can_repeat(harness, plan, warm_up) ? digest_machine(valgrind) : 0;
    if (!common)
        return NULL;

    g_autofree char *root = g_path_get_dirname(harness->scratch->path);
    uint64_t name =
        digest_words((const char *const[]){harness->directories[SIDE_OLD], objects->pdata[0], NULL},
                     digest_words(harness->subjects[SIDE_OLD].args, 0));
    harness->named = scratch_new_named(root, name, 0, NULL);
    common = identity_of_inputs(harness, SIDE_OLD, common + name);
    for (guint i = 0; i < objects->len; i++)
        common = digest_binary(objects->pdata[i], common);
    return g_memdup2(&(RunCache){harness, warm_up->seconds, g_get_real_time(), common},
                     sizeof(RunCache));
}

void run_cache_free(RunCache *cache)
{
    if (cache && cache->has_stored)
        link_cache_trim(LINK_CACHE_LIMIT);
    g_free(cache);
}

char *run_cache_key(const RunCache *cache, const Trial *trial, const GPtrArray *command,
                    const ChanceOptions *chance)
{
    const Luck needed = LUCK_RANDOM | LUCK_CLOCK;
    if (!cache || trial->id.side != SIDE_OLD || trial->id.is_repeat ||
        (chance->paired & needed) != needed)
        return NULL;

    g_autofree char *method = g_strdup_printf(
        "%u %u %d %d %s", trial->id.role, chance->paired, chance->sees_reads,
        trial->harness->options.expect_exit, trial->counters_path ? trial->counters_path : "");
    uint64_t digest = cache->common + relinked_digest(trial->relinked) + chance->seed;
    digest = digest_words((const char *const *)command->pdata, digest);
    digest = digest_words((const char *const[]){method, NULL}, digest);
    for (char **variable = trial->env; *variable; variable++) {
        g_autoptr(GString) text = g_string_new(*variable);
        g_string_replace(text, trial->harness->scratch->path, "", 0); /* the probe lies there */
        digest = digest_words((const char *const[]){text->str, NULL}, digest);
    }
    g_autofree char *text = digest_text(digest);
    return g_strconcat("run-", text, NULL);
}

Run *run_cache_load(const char *key, const Trial *trial, ChanceResult *result)
{
    g_autoptr(GBytes) bytes = key ? link_cache_read(key) : NULL;
    if (!bytes)
        return NULL;

    g_autoptr(GVariant) entry =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(ENTRY_TYPE), bytes, FALSE));
    g_autoptr(GVariant) dependencies = NULL, stored = NULL;
    gboolean uses_time = FALSE;
    g_variant_get(entry, "(b@" DEPENDENCIES_TYPE "@ay)", &uses_time, &dependencies, &stored);
    g_autoptr(GBytes) runs = g_variant_get_data_as_bytes(stored);
    g_autoptr(RunSet) set = dependencies_hold(dependencies) ? store_decode(runs, NULL) : NULL;
    if (!set || set->runs->len != 1)
        return NULL;

    Run *kept = runset_run(set, 0);
    *result = (ChanceResult){.uses_time = uses_time, .draws = kept->draws};
    return trial_to_run(trial, g_steal_pointer(&kept->profile), g_steal_pointer(&kept->output));
}

/* The command line may hold credentials, and the trial gives it again. */
static GBytes *encode(const Run *run)
{
    g_autoptr(RunSet) set = runset_new(NULL);
    Profile profile = *run->profile;
    Run view = *run;

    profile.command = NULL;
    view.profile = &profile;
    g_ptr_array_add(set->runs, &view);
    GBytes *bytes = store_encode(set, DETAIL_ADDRESS);
    g_ptr_array_steal_index(set->runs, 0);
    return bytes;
}

void run_cache_store(RunCache *cache, const char *key, TrialId id, const Outcome *outcome)
{
    if (!key || !outcome->run || outcome->varies || outcome->warnings->len ||
        cache->native_seconds > MAX(QUICK_SECONDS, outcome->seconds / WORTH_KEEPING))
        return;
    g_autoptr(GVariant) dependencies = dependencies_find(cache->harness, id, cache->began);
    if (!dependencies)
        return;

    g_autoptr(GBytes) runs = encode(outcome->run);
    g_autoptr(GVariant) entry = g_variant_ref_sink(
        g_variant_new("(b@" DEPENDENCIES_TYPE "@ay)", (gboolean)outcome->uses_time, dependencies,
                      g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, runs, TRUE)));
    g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(entry);
    if (link_cache_write(key, bytes, NULL))
        g_atomic_int_set(&cache->has_stored, true);
}
