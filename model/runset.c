#include "model/runset.h"

#include "base/secrets.h"
#include "model/notice.h"

void run_free(Run *run)
{
    profile_free(run->profile);
    g_free(run->output);
    g_free(run);
}

RunSet *runset_new(const char *label)
{
    RunSet *set = g_new0(RunSet, 1);
    set->runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    set->label = g_strdup(label);
    code_digest_init(&set->program.code_digest);
    set->program.sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    set->program.instructions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    set->warnings = notices_new();
    set->notes = notices_new();
    return set;
}

void runset_free(RunSet *set)
{
    if (!set)
        return;
    g_ptr_array_unref(set->runs);
    g_free(set->label);
    g_free(set->conditions.pairing);
    g_free(set->program.identity);
    g_free(set->reproduce);
    g_free(set->conditions.method);
    g_free(set->repeated);
    g_free(set->options.decide);
    code_digest_clear(&set->program.code_digest);
    g_hash_table_unref(set->program.sources);
    g_hash_table_unref(set->program.instructions);
    g_ptr_array_unref(set->warnings);
    g_ptr_array_unref(set->notes);
    g_free(set);
}

Run *runset_add(RunSet *set, Profile *profile)
{
    Run *run = g_new0(Run, 1);
    run->profile = profile;
    run->round = (unsigned)runset_count(set, RUN_MEASURED);
    g_ptr_array_add(set->runs, run);
    return run;
}

size_t runset_count(const RunSet *set, RunRole role)
{
    size_t count = 0;
    for (guint i = 0; i < set->runs->len; i++)
        count += runset_run(set, i)->role == role;
    return count;
}

void runset_remove(RunSet *set, RunRole role)
{
    for (guint i = set->runs->len; i-- > 0;)
        if (runset_run(set, i)->role == role)
            g_ptr_array_remove_index(set->runs, i);
}

const Run *runset_find(const RunSet *set, RunRole role, unsigned round)
{
    for (guint i = 0; i < set->runs->len; i++)
        if (runset_run(set, i)->role == role && runset_run(set, i)->round == round)
            return runset_run(set, i);
    return NULL;
}

const Run *runset_calls(const RunSet *set)
{
    const Run *run = runset_find(set, RUN_CALLS, 0);
    return run ? run : runset_find(set, RUN_CALLS, CALLS_ROUND);
}

const Run *runset_run_by_address(const RunSet *set)
{
    const Run *run = runset_calls(set);

    if (!run && !runset_find(set, RUN_AS_BUILT, 0))
        run = runset_find(set, RUN_MEASURED, 0);
    return run && run->profile->detail == DETAIL_ADDRESS ? run : NULL;
}

static char *mask_owned(char *text)
{
    g_autofree char *original = text;
    return original ? secrets_mask(original) : NULL;
}

static void mask_name(Profile *profile, const char **name)
{
    g_autofree char *masked = *name ? secrets_mask(*name) : NULL;
    *name = names_intern(profile->names, masked);
}

void runset_mask_secrets(RunSet *set)
{
    set->label = mask_owned(set->label);
    set->reproduce = mask_owned(set->reproduce);
    notices_mask_secrets(set->warnings);
    notices_mask_secrets(set->notes);
    for (guint i = 0; i < set->runs->len; i++) {
        Profile *profile = runset_run(set, i)->profile;
        mask_name(profile, &profile->command);
        mask_name(profile, &profile->origin);
    }
}
