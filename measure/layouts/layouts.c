#include "measure/layouts/layouts.h"

#include "base/digest.h"
#include "base/path_text.h"
#include "binary/elf_file.h"
#include "model/notice.h"

struct Layouts {
    GPtrArray *relinkers[SIDE_COUNT];
};

void layouts_free(Layouts *layouts)
{
    for (Side side = 0; layouts && side < SIDE_COUNT; side++)
        g_ptr_array_unref(layouts->relinkers[side]);
    g_free(layouts);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layouts, layouts_free)

void layouts_explain(GPtrArray *notes, const char *reason)
{
    notices_add(notes, "not-relinked", FIELD_TEXT("reason", reason));
}

static bool is_binary(const char *path)
{
    g_autoptr(ElfFile) file = elf_file_open(path, NULL);
    return file;
}

/* Whether it can hold a part of the change. Records of a commit are to pair with those of any
 * other, so in a checkout everything counts. */
static bool is_under_test(const Harness *harness, Side side, const char *path)
{
    if (harness->subjects[side].tree)
        return path_is_within(path, harness->subjects[side].tree);
    if (harness->n_sides == 1)
        return g_str_equal(path, harness->builds[0]->program->real);

    const UsedFiles *other = harness->builds[side == SIDE_OLD ? SIDE_NEW : SIDE_OLD]->used_files;
    if (used_files_has_object(other, path))
        return false;
    uint64_t digest = digest_file(path, NULL);
    for (guint i = 0; i < other->objects->len; i++)
        if (digest_file(other->objects->pdata[i], NULL) == digest)
            return false;
    return true;
}

static GPtrArray *list_under_test(const Harness *harness, Side side)
{
    GPtrArray *paths = g_ptr_array_new();

    for (guint i = 0;
         side < harness->n_sides && i < harness->builds[side]->used_files->objects->len; i++) {
        char *path = harness->builds[side]->used_files->objects->pdata[i];
        if (is_binary(path) && is_under_test(harness, side, path))
            g_ptr_array_add(paths, path);
    }
    return paths;
}

static size_t count_kept(GPtrArray *const paths[SIDE_COUNT])
{
    size_t count = 0;

    for (Side side = 0; side < SIDE_COUNT; side++)
        for (guint i = 0; i < paths[side]->len; i++)
            count += relinker_is_known(paths[side]->pdata[i]);
    return count;
}

/* The making of one side's relinkers. */
typedef struct {
    const Harness *harness;
    Side side;
    const GPtrArray *paths;
    GPtrArray *relinkers;
    GError *failure; /* of the first path that has none */
} SideRelinkers;

static gpointer prepare_side(gpointer data)
{
    SideRelinkers *own = data;

    for (guint i = 0; i < own->paths->len && !own->failure; i++) {
        g_autofree char *folder =
            g_strdup_printf("%s/link%u-%u", own->harness->scratch->path, own->side, i);
        Relinker *relinker = relinker_new(own->paths->pdata[i], folder, &own->failure);
        if (relinker)
            g_ptr_array_add(own->relinkers, relinker);
    }
    return NULL;
}

static void explain_failure(const SideRelinkers *own, GPtrArray *notes)
{
    g_autofree char *reason =
        g_strdup_printf("%s`%s` cannot be relinked: %s",
                        own->harness->n_sides == 1 ? ""
                        : own->side == SIDE_OLD    ? "the old "
                                                   : "the new ",
                        path_base(own->paths->pdata[own->relinkers->len]), own->failure->message);

    layouts_explain(notes, reason);
}

static bool prepare_sides(Layouts *layouts, const Harness *harness,
                          GPtrArray *const paths[SIDE_COUNT], GPtrArray *notes)
{
    SideRelinkers before = {harness, SIDE_OLD, paths[SIDE_OLD], layouts->relinkers[SIDE_OLD]};
    SideRelinkers after = {harness, SIDE_NEW, paths[SIDE_NEW], layouts->relinkers[SIDE_NEW]};
    GThread *other = g_thread_new("relink", prepare_side, &after);

    prepare_side(&before);
    g_thread_join(other);
    bool failed = before.failure || after.failure;
    if (failed)
        explain_failure(before.failure ? &before : &after, notes);
    g_clear_error(&before.failure);
    g_clear_error(&after.failure);
    return !failed;
}

Layouts *layouts_new(const Harness *harness, GPtrArray *notes)
{
    if (harness_cycle(harness) > 1)
        return NULL;
    g_autoptr(GPtrArray) before = list_under_test(harness, SIDE_OLD),
                         after = list_under_test(harness, SIDE_NEW);
    GPtrArray *const paths[] = {before, after};
    if (count_kept(paths) == 0)
        return NULL;

    g_autoptr(Layouts) layouts = g_new(Layouts, 1);
    for (Side side = 0; side < SIDE_COUNT; side++)
        layouts->relinkers[side] = g_ptr_array_new_with_free_func((GDestroyNotify)relinker_free);
    return prepare_sides(layouts, harness, paths, notes) ? g_steal_pointer(&layouts) : NULL;
}

size_t layouts_count(const Layouts *layouts, Side side)
{
    return layouts->relinkers[side]->len;
}

/* Both sides load their binaries in one order, unless the change adds or drops one. Then names
 * tell. */
static const Relinker *find_partner(const GPtrArray *own, const GPtrArray *others, size_t i)
{
    g_autofree char *name = path_unversioned(relinker_binary(own->pdata[i]));

    if (own->len == others->len)
        return others->pdata[i];
    for (guint k = 0; k < others->len; k++) {
        g_autofree char *other = path_unversioned(relinker_binary(others->pdata[k]));
        if (g_str_equal(name, other))
            return others->pdata[k];
    }
    return NULL;
}

RelinkRequest layouts_request(const Layouts *layouts, Side side, size_t i)
{
    Side other = side == SIDE_OLD ? SIDE_NEW : SIDE_OLD;
    RelinkRequest request = {.which = side};

    request.pair[side] = layouts->relinkers[side]->pdata[i];
    request.pair[other] = find_partner(layouts->relinkers[side], layouts->relinkers[other], i);
    return request;
}
