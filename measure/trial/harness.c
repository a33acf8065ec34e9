#include "measure/trial/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

static bool find_builds(Harness *harness, GError **error)
{
    unsigned total = 0;
    for (unsigned side = 0; side < harness->n_sides; side++)
        total += harness->n_builds[side] = g_strv_length((char **)harness->subjects[side].programs);

    Build *build = g_new0(Build, total + 1);
    for (unsigned side = 0; side < harness->n_sides; side++) {
        const Subject *subject = &harness->subjects[side];
        harness->builds[side] = build;
        const char *directory = subject->directory ? subject->directory : ".";
        harness->directories[side] = realpath(directory, NULL);
        if (!harness->directories[side] || !g_file_test(directory, G_FILE_TEST_IS_DIR))
            return error_fail(error, "there is no folder %s to run in", directory);
        for (const char *const *typed = subject->programs; *typed; typed++, build++) {
            build->program = program_find(*typed, subject->directory, error);
            if (!build->program)
                return false;
            build->spare = g_async_queue_new_full((GDestroyNotify)stage_free);
            build->used_files = used_files_new(build->program->real);
        }
    }
    return true;
}

/* A shell, and LD_PRELOAD, would take any other for several words. */
static bool is_plain_path(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return !real || !strpbrk(real, " \t\n:;&|<>()[]{}*?$`\\'\"");
}

/* The program sees these paths, so canonical runs do not follow TMPDIR unless they have to. */
static const char *temporary_root(const RunOptions *options)
{
    struct statvfs info;
    bool usable =
        access(P_tmpdir, W_OK) == 0 && statvfs(P_tmpdir, &info) == 0 && !(info.f_flag & ST_NOEXEC);
    return !is_plain_path(g_get_tmp_dir()) || (options->canonical && usable) ? P_tmpdir
                                                                             : g_get_tmp_dir();
}

Harness *harness_new(const Subject *subjects, unsigned n_sides, const RunOptions *options,
                     GError **error)
{
    g_autoptr(Harness) harness = g_new0(Harness, 1);
    *harness = (Harness){.subjects = subjects,
                         .n_sides = n_sides,
                         .options = *options,
                         .change_lock = change_lock_new(),
                         .updates_files = true};

    if (!find_builds(harness, error))
        return NULL;
    g_assert(harness->builds[0] && harness->builds[0]->program);
    harness->scratch = scratch_new_in(temporary_root(options), error);
    if (!harness->scratch)
        return NULL;
    for (unsigned side = 0; side < n_sides; side++) {
        if (!subjects[side].input)
            continue;
        harness->inputs[side] =
            stdin_copies_settle(options->stdin_copies, subjects[side].input, error);
        if (!harness->inputs[side])
            return NULL;
    }
    return g_steal_pointer(&harness);
}

Harness *harness_new_plain(const Subject *subject, const RunOptions *options, GError **error)
{
    Harness *harness = harness_new(subject, 1, options, error);

    if (harness)
        harness->options.warm = false;
    return harness;
}

void harness_free(Harness *harness)
{
    if (!harness)
        return;
    for (Build *build = harness->builds[0]; build && build->program; build++) {
        g_async_queue_unref(build->spare);
        used_files_free(build->used_files);
        program_free(build->program);
        g_free(build->name);
    }
    g_free(harness->builds[0]);
    for (unsigned side = 0; side < harness->n_sides; side++) {
        g_free(harness->inputs[side]);
        g_free(harness->directories[side]);
    }
    change_lock_free(harness->change_lock);
    scratch_free(harness->named);
    scratch_free(harness->scratch);
    g_free(harness);
}

unsigned harness_cycle(const Harness *harness)
{
    unsigned cycle = harness->n_builds[0];
    while (cycle % harness->n_builds[harness->n_sides - 1])
        cycle += harness->n_builds[0];
    return cycle;
}

char *harness_describe(const Harness *harness, Side side, unsigned build)
{
    const char *which = harness->n_sides == 1 ? "" : side == SIDE_OLD ? "old " : "new ";
    return g_strdup_printf("the %sprogram (%s)", which,
                           harness->builds[side][build].program->typed);
}
