#include "measure/valgrind/attributors.h"

#include "attribute/attribute.h"
#include "base/digest.h"
#include "binary/elf_file.h"
#include "measure/trial/identity.h"

struct Attributors {
    const Harness *harness;
    GPtrArray *of_build[SIDE_COUNT];
};

static bool is_script(const char *path)
{
    g_autoptr(ElfFile) file = elf_file_open(path, NULL);
    return !file;
}

/* Where its libraries were seen to come from. The variable itself may lead elsewhere from here. */
static char *library_path(const Subject *subject, const GPtrArray *objects)
{
    const char *own = g_environ_getenv((char **)subject->env, "LD_LIBRARY_PATH");
    if (objects->len == 1)
        return g_strdup(own ? own : g_getenv("LD_LIBRARY_PATH"));

    GString *folders = g_string_new(NULL);
    for (guint i = 1; i < objects->len; i++) {
        g_autofree char *folder = g_path_get_dirname(objects->pdata[i]);
        g_string_append_printf(folders, "%s%s", i > 1 ? ":" : "", folder);
    }
    return g_string_free(folders, FALSE);
}

static GPtrArray *new_attributors(const Harness *harness, Side side)
{
    GPtrArray *attributors = g_ptr_array_new_with_free_func((GDestroyNotify)attributor_free);

    for (unsigned i = 0; i < harness->n_builds[side]; i++) {
        const GPtrArray *objects = harness->builds[side][i].used_files->objects;
        Attributor *attributor = attributor_new();
        g_autofree char *libraries = library_path(&harness->subjects[side], objects);
        attributor_set_library_path(attributor, libraries);
        for (guint k = 0; k < objects->len; k++)
            if (!is_script(objects->pdata[k]))
                attributor_add_object(attributor, objects->pdata[k]);
        g_ptr_array_add(attributors, attributor);
    }
    return attributors;
}

Attributors *attributors_new(const Harness *harness)
{
    Attributors *attributors = g_new(Attributors, 1);

    *attributors = (Attributors){harness};
    for (Side side = 0; side < harness->n_sides; side++)
        attributors->of_build[side] = new_attributors(harness, side);
    return attributors;
}

void attributors_free(Attributors *attributors)
{
    for (Side side = 0; attributors && side < SIDE_COUNT; side++)
        g_clear_pointer(&attributors->of_build[side], g_ptr_array_unref);
    g_free(attributors);
}

void attributors_add_object(Attributors *attributors, Side side, const char *path)
{
    attributor_add_object(attributors->of_build[side]->pdata[0], path);
}

void attributors_apply(Attributors *attributors, Side side, Run *run, ProfileDetail detail,
                       GPtrArray *warnings)
{
    g_autoptr(Profile) raw = run->profile;
    run->profile =
        attributor_apply(attributors->of_build[side]->pdata[run->build], raw, detail, warnings);
}

/* A part of a run does not show the code that prepared its work. */
void attributors_take_code_digest(Attributors *attributors, Side side, const Profile *profile,
                                  CodeDigest *code_digest)
{
    const Harness *harness = attributors->harness;
    const GPtrArray *objects = harness->builds[side]->used_files->objects;
    uint64_t scripts = 0;

    if (harness->options.only || harness->options.region)
        return;
    for (guint i = 0; i < objects->len; i++)
        if (is_script(objects->pdata[i]))
            scripts += digest_file(objects->pdata[i], NULL);
    code_digest->data = code_digest->variables = identity_of_inputs(harness, side, scripts);
    attributor_code_digest(attributors->of_build[side]->pdata[0], profile, code_digest);
}
