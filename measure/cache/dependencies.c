#include "measure/cache/dependencies.h"

#include <sys/stat.h>
#include <sys/syscall.h>
#include <xxhash.h>

#include "base/digest.h"
#include "base/file_time.h"
#include "base/path_text.h"
#include "base/secrets.h"
#include "binary/elf_file.h"
#include "process/caller.h"

enum { MOST_PATHS = 20000 };
enum { LOOKS = 1, OPENS = 2, LEAVES_FILES = 4 };

#define AT .path = 1, .relative = true
static const WatchRule RULES[] = {
    {SYS_openat, OPENS, AT},
    {SYS_openat2, OPENS, AT},
    {SYS_execve, OPENS},
    {SYS_execveat, OPENS, AT},
    {SYS_newfstatat, LOOKS, AT},
    {SYS_statx, LOOKS, AT},
    {SYS_faccessat, LOOKS, AT},
    {SYS_faccessat2, LOOKS, AT},
    {SYS_readlinkat, LOOKS, AT},
    {SYS_chdir, LOOKS},
    {SYS_mkdirat, LOOKS, AT},
    {SYS_unlinkat, LOOKS, AT},
    {SYS_renameat2, OPENS, AT},
    {SYS_linkat, OPENS, AT},
    {SYS_socket, LEAVES_FILES},
    {SYS_shmget, LEAVES_FILES},
    {SYS_msgget, LEAVES_FILES},
    {SYS_semget, LEAVES_FILES},
    {SYS_mq_open, LEAVES_FILES},
    {SYS_getxattr, LEAVES_FILES},
    {SYS_lgetxattr, LEAVES_FILES},
    {SYS_fgetxattr, LEAVES_FILES},
    {SYS_io_uring_setup, LEAVES_FILES},
#ifdef SYS_open
    {SYS_open, OPENS},
    {SYS_stat, LOOKS},
    {SYS_lstat, LOOKS},
    {SYS_access, LOOKS},
    {SYS_readlink, LOOKS},
    {SYS_mkdir, LOOKS},
    {SYS_unlink, LOOKS},
    {SYS_rmdir, LOOKS},
    {SYS_rename, OPENS},
    {SYS_renameat, OPENS, AT},
    {SYS_link, OPENS},
#endif
};

/* What these give is the run's own, or paired. */
static const char *const OWN_PATHS[] = {
    "/proc/self",  "/proc/thread-self", "/dev/null",   "/dev/zero",   "/dev/urandom",
    "/dev/random", "/dev/stdin",        "/dev/stdout", "/dev/stderr", "/dev/fd"};

typedef struct {
    const Trial *trial;
    GHashTable *paths; /* to LOOKS, OPENS or both */
    bool is_unknown;
} Lookups;

static bool is_runs_own(const Trial *trial, const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(OWN_PATHS); i++)
        if (path_is_within(path, OWN_PATHS[i]))
            return true;
    return path_is_within(path,
                          trial->harness->named ? trial->harness->named->path : trial->folder);
}

static bool see(const WatchedCall *call, void *data)
{
    Lookups *lookups = data;
    char first = 0;

    /* An empty path stands for a descriptor, which was seen when it was opened. */
    if (call->rule->kind != LEAVES_FILES &&
        (!caller_read(call, call->args[call->rule->path], &first, 1) || !first))
        return false;
    g_autofree char *given = first ? caller_path(call) : NULL;
    g_autofree char *path = given ? trial_real_path(lookups->trial, given) : NULL;

    lookups->is_unknown |= !path || g_hash_table_size(lookups->paths) > MOST_PATHS;
    if (lookups->is_unknown || is_runs_own(lookups->trial, path))
        return false;
    int uses = GPOINTER_TO_INT(g_hash_table_lookup(lookups->paths, path)) | call->rule->kind;
    g_hash_table_insert(lookups->paths, g_steal_pointer(&path), GINT_TO_POINTER(uses));
    return false;
}

/* In the order in which a program would get them. */
static uint64_t digest_listing(const char *path)
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    uint64_t digest = 0;

    for (const char *name; listing && (name = g_dir_read_name(listing));)
        digest = digest_words((const char *const[]){name, NULL}, digest);
    return digest;
}

static uint64_t digest_content(const char *path, const struct stat *info)
{
    g_autofree char *text = NULL;
    gsize size = 0;

    /* The kernel's own files have no size to go by. */
    if (!path_is_within(path, "/proc") && !path_is_within(path, "/sys"))
        return info->st_size ? digest_file(path, NULL) : 0;
    return g_file_get_contents(path, &text, &size, NULL) ? XXH64(text, size, 0) : 0;
}

/* 0 for what has no state to compare, such as a pipe. A program may go by the time of a file or
 * folder, as Python does for its compiled modules. But a binary that is only run or loaded is still
 * the same when it has been built or copied again. */
static uint64_t state_of(const char *path, int uses, gint64 since)
{
    g_autofree char *target = g_file_read_link(path, NULL);
    struct stat info = {0};
    uint64_t facts[4] = {digest_words((const char *const[]){target, NULL}, 0)};
    bool is_opened = uses & OPENS;
    bool has_time = stat(path, &info) == 0 && (S_ISREG(info.st_mode) || S_ISDIR(info.st_mode)) &&
                    !path_is_within(path, "/proc") && !path_is_within(path, "/sys");

    if (has_time && file_time(info.st_mtim) > since)
        return 0;
    if (S_ISREG(info.st_mode)) {
        g_autoptr(ElfFile) binary = uses == OPENS ? elf_file_open(path, NULL) : NULL;
        has_time &= !binary;
        facts[2] = is_opened ? digest_content(path, &info) : (uint64_t)info.st_size;
    } else if (S_ISDIR(info.st_mode)) {
        facts[2] = is_opened ? digest_listing(path) : 0;
    } else if (info.st_mode && is_opened) {
        return 0;
    }
    facts[1] = info.st_mode;
    facts[3] = has_time ? (uint64_t)file_time(info.st_mtim) : 0;
    return XXH64(facts, sizeof facts, 0) | 1;
}

static bool watch_lookups(Harness *harness, TrialId id, Lookups *lookups)
{
    g_autoptr(Trial) trial = trial_new(harness, id, NULL);

    lookups->trial = trial;
    return trial &&
           trial_run(trial, &(Watcher){RULES, G_N_ELEMENTS(RULES), see, lookups}, 1, NULL) &&
           trial_finish(trial, NULL) && !trial->process.unwatched && !trial->process.left_behind &&
           !lookups->is_unknown;
}

GVariant *dependencies_find(Harness *harness, TrialId id, gint64 since)
{
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GVariantBuilder) list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(DEPENDENCIES_TYPE));
    GHashTableIter iterator;
    if (!watch_lookups(harness, id, &(Lookups){.paths = paths}))
        return NULL;

    g_hash_table_iter_init(&iterator, paths);
    for (void *path, *uses; g_hash_table_iter_next(&iterator, &path, &uses);) {
        guint64 state = state_of(path, GPOINTER_TO_INT(uses), since);
        if (!state || secrets_occur_in(path))
            return NULL;
        g_variant_builder_add(&list, "(^ayit)", path, GPOINTER_TO_INT(uses), state);
    }
    return g_variant_ref_sink(g_variant_builder_end(&list));
}

bool dependencies_hold(GVariant *list)
{
    GVariantIter iterator;
    const char *path = NULL;
    gint32 uses = 0;
    guint64 state = 0;

    g_variant_iter_init(&iterator, list);
    while (g_variant_iter_next(&iterator, "(^&ayit)", &path, &uses, &state))
        if (state_of(path, uses, G_MAXINT64) != state)
            return false;
    return true;
}
