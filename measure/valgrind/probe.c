#include "measure/valgrind/probe.h"

#include <sys/stat.h>

#include "base/embed.h"
#include "base/path_text.h"

EMBED_FILE(plain_strings, "cgdiff_plain_strings.so");

/* Valgrind's own choice is 0x4000000. This differs from it in many of the bits above the page
 * offset, and stays below 0x58000000, where valgrind itself lies. */
#define OTHER_ADDRESSES "--aspace-minaddr=0x1b6d5000"

char *probe_install(const Harness *harness)
{
    for (unsigned side = 0; side < harness->n_sides; side++)
        if (harness->builds[side]->program->is_elf && !harness->builds[side]->program->interpreter)
            return NULL;

    g_autofree char *path =
        g_build_filename(harness->scratch->path, "cgdiff_plain_strings.so", NULL);
    if (!g_file_set_contents_full(path, plain_strings, plain_strings_end - plain_strings,
                                  G_FILE_SET_CONTENTS_NONE, S_IRWXU, NULL))
        return NULL;
    return g_steal_pointer(&path);
}

void probe_preload(Trial *trial, const char *library)
{
    g_autofree char *preload =
        g_strjoin(":", library, g_environ_getenv(trial->env, "LD_PRELOAD"), NULL);

    trial->env = g_environ_setenv(trial->env, "LD_PRELOAD", preload, TRUE);
    trial->process.env = (const char *const *)trial->env;
}

void probe_move(const Trial *trial, const Valgrind *valgrind, const WarmUp *warm_up,
                GPtrArray *command)
{
    const Program *program = trial_build(trial)->program;

    g_ptr_array_add(command, g_strdup(OTHER_ADDRESSES));
    /* Its loader maps a program wherever there is room, as it does a library. */
    if (valgrind->release < VALGRIND_MOVES_PIE && program->relocatable && program->interpreter &&
        !warm_up->sensitivity.asks_own_path)
        g_ptr_array_add(command, g_strdup(program->interpreter));
}

bool probe_took_effect(const Profile *profile)
{
    for (size_t i = 0; i < profile->sites.length; i++)
        if (g_str_has_suffix(profile_site(profile, i)->file, RUN_PROBE_FILE))
            return true;
    return false;
}
