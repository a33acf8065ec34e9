#include "process/access.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>

#include "process/caller.h"

#define WRITING (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)

enum {
    CALL_OPEN,
    CALL_OPEN_HOW,     /* its flags come first in a struct */
    CALL_CHANGE_FILE,  /* at the end of any links */
    CALL_CHANGE_ENTRY, /* the link itself */
    CALL_RENAME,
    CALL_LISTEN,
    CALL_IPC, /* its first argument is a key or a name; 0 for a private object */
    CALL_EXEC,
    CALL_MAP,
    CALL_BIND,
    CALL_CHANGE_OPEN, /* argument `path` is a descriptor */
};

/* The first N_WITHOUT_CHANGE change nothing, or also match the calls that do not. The last
 * N_WRITES write through a descriptor. */
enum { N_WITHOUT_CHANGE = 5, N_WRITES = 11 };
static const WatchRule RULES[] = {
    {SYS_execve, CALL_EXEC},
    {SYS_execveat, CALL_EXEC, .path = 1, .relative = true},
    {SYS_mmap, CALL_MAP, .flags = 2, .bits = PROT_EXEC},
    {SYS_openat, CALL_OPEN, .flags = 2, .path = 1, .relative = true},
#ifdef SYS_open
    {SYS_open, CALL_OPEN, .flags = 1},
#else
    {SYS_openat, CALL_OPEN, .flags = 2, .path = 1, .relative = true},
#endif

    {SYS_listen, CALL_LISTEN},
    {SYS_bind, CALL_BIND},
    {SYS_shmget, CALL_IPC},
    {SYS_semget, CALL_IPC},
    {SYS_msgget, CALL_IPC},
    {SYS_mq_open, CALL_IPC},
    {SYS_fchmod, CALL_CHANGE_OPEN},
    {SYS_openat, CALL_OPEN, .flags = 2, .bits = WRITING, .path = 1, .relative = true},
    {SYS_openat2, CALL_OPEN_HOW, .flags = 2, .path = 1, .relative = true},
    {SYS_truncate, CALL_CHANGE_FILE},
    {SYS_fchmodat, CALL_CHANGE_FILE, .path = 1, .relative = true},
    {SYS_utimensat, CALL_CHANGE_FILE, .path = 1, .relative = true},
    {SYS_mkdirat, CALL_CHANGE_ENTRY, .path = 1, .relative = true},
    {SYS_mknodat, CALL_CHANGE_ENTRY, .path = 1, .relative = true},
    {SYS_unlinkat, CALL_CHANGE_ENTRY, .path = 1, .relative = true},
    {SYS_symlinkat, CALL_CHANGE_ENTRY, .path = 2, .relative = true},
    {SYS_linkat, CALL_CHANGE_ENTRY, .path = 3, .relative = true},
    {SYS_renameat2, CALL_RENAME, .path = 3, .relative = true},
#ifdef SYS_renameat
    {SYS_renameat, CALL_RENAME, .path = 3, .relative = true},
#endif
#ifdef SYS_open /* newer architectures have only the calls above */
    {SYS_open, CALL_OPEN, .flags = 1, .bits = WRITING},
    {SYS_creat, CALL_CHANGE_FILE},
    {SYS_chmod, CALL_CHANGE_FILE},
    {SYS_mkdir, CALL_CHANGE_ENTRY},
    {SYS_mknod, CALL_CHANGE_ENTRY},
    {SYS_rmdir, CALL_CHANGE_ENTRY},
    {SYS_unlink, CALL_CHANGE_ENTRY},
    {SYS_symlink, CALL_CHANGE_ENTRY, .path = 1},
    {SYS_link, CALL_CHANGE_ENTRY, .path = 1},
    {SYS_rename, CALL_RENAME, .path = 1},
#endif

    {SYS_write, CALL_CHANGE_OPEN},
    {SYS_writev, CALL_CHANGE_OPEN},
    {SYS_pwrite64, CALL_CHANGE_OPEN},
    {SYS_pwritev, CALL_CHANGE_OPEN},
    {SYS_pwritev2, CALL_CHANGE_OPEN},
    {SYS_ftruncate, CALL_CHANGE_OPEN},
    {SYS_fallocate, CALL_CHANGE_OPEN},
    {SYS_sendfile, CALL_CHANGE_OPEN},
    {SYS_splice, CALL_CHANGE_OPEN, .path = 2},
    {SYS_copy_file_range, CALL_CHANGE_OPEN, .path = 2},
    {SYS_mmap, CALL_CHANGE_OPEN, .flags = 3, .bits = MAP_SHARED, .path = 4},
};

static bool is_kernel_file(const char *path)
{
    return g_str_has_prefix(path, "/proc/") || g_str_has_prefix(path, "/sys/") ||
           (g_str_has_prefix(path, "/dev/") && !g_str_has_prefix(path, "/dev/shm/"));
}

char *access_resolve_folder(const char *path)
{
    g_autofree char *trimmed = g_strdup(path);
    for (size_t end = strlen(trimmed); end > 1 && trimmed[end - 1] == '/'; end--)
        trimmed[end - 1] = '\0';
    g_autofree char *folder = g_path_get_dirname(trimmed), *name = g_path_get_basename(trimmed);
    g_autofree char *real = realpath(folder, NULL);

    if (!real && !g_str_equal(folder, trimmed))
        real = access_resolve_folder(folder);
    return g_canonicalize_filename(name, real ? real : "/");
}

/* Takes `given`, which may be NULL. Links in /proc, /sys and /dev are not followed, since
 * they lead elsewhere for us than for the caller. */
static char *resolve(char *given, bool follow)
{
    enum { MOST_LINKS = 40 };
    g_autofree char *path = given;

    for (int i = 0; path && !is_kernel_file(path) && i < MOST_LINKS; i++) {
        g_autofree char *entry = access_resolve_folder(path);
        g_autofree char *target = follow ? g_file_read_link(entry, NULL) : NULL;
        g_autofree char *folder = g_path_get_dirname(entry);
        if (!target)
            return g_steal_pointer(&entry);
        g_free(path);
        path = g_build_filename(g_path_is_absolute(target) ? "/" : folder, target, NULL);
    }
    return g_steal_pointer(&path);
}

static int report_access(const AccessObserver *observer, Access access)
{
    if (!access.path || !g_path_is_absolute(access.path) ||
        (is_kernel_file(access.path) && access.kind != ACCESS_READ))
        return 0;
    access.kind = is_kernel_file(access.path) ? ACCESS_KERNEL : access.kind;
    return observer->see(&access, observer->data);
}

static int report_sharing(const AccessObserver *observer, const char *what, const WatchedCall *call)
{
    return observer->see(&(Access){ACCESS_SHARE, what, .call = call}, observer->data);
}

static int see_path(const AccessObserver *observer, AccessKind kind, const WatchedCall *call)
{
    g_autofree char *path = resolve(caller_path(call), call->rule->kind != CALL_CHANGE_ENTRY);
    return report_access(observer, (Access){kind, path, .call = call,
                                            .in_place = call->rule->kind == CALL_CHANGE_FILE});
}

static int see_descriptor(const AccessObserver *observer, const WatchedCall *call)
{
    enum { MMAP_PROTECTION = 2 };
    uint64_t fd = call->args[call->rule->path];
    bool writes = call->rule->number != SYS_mmap || call->args[MMAP_PROTECTION] & PROT_WRITE;
    g_autofree char *path = writes && (int)fd >= 0 ? caller_descriptor(call, fd) : NULL;

    return path && g_file_test(path, G_FILE_TEST_EXISTS)
               ? report_access(observer,
                               (Access){ACCESS_CHANGE, path, .call = call, .in_place = true})
               : 0;
}

static int see_bind(const AccessObserver *observer, const WatchedCall *call)
{
    union {
        struct sockaddr_un local;
        char ended[sizeof(struct sockaddr_un) + 1];
    } address = {0};
    if (!caller_read(call, call->args[1], &address,
                     MIN((uint32_t)call->args[2], sizeof address.local)) ||
        address.local.sun_family != AF_UNIX)
        return 0;
    if (!*address.local.sun_path)
        return report_sharing(observer, "the name of a socket", call);

    const char *name = address.ended + offsetof(struct sockaddr_un, sun_path);
    g_autofree char *folder = g_path_is_absolute(name) ? g_strdup("/") : caller_link(call, "cwd");
    g_autofree char *path =
        folder ? resolve(alias_to_real(call->alias, g_build_filename(folder, name, NULL)), false)
               : NULL;
    return report_access(observer, (Access){ACCESS_CHANGE, path, .call = call});
}

static int see_open(const AccessObserver *observer, const WatchedCall *call)
{
    uint64_t flags = call->args[call->rule->flags];

    if (call->rule->kind == CALL_OPEN_HOW && !caller_read(call, flags, &flags, sizeof flags))
        return 0;
    if ((flags & O_TMPFILE) == O_TMPFILE || flags & O_PATH)
        return 0;
    bool reads = (flags & O_ACCMODE) != O_WRONLY && !(flags & O_TRUNC);
    g_autofree char *path = resolve(caller_path(call), true);
    bool waits = observer->sees_writes && reads && path && g_file_test(path, G_FILE_TEST_EXISTS);
    int refusal =
        flags & WRITING && !waits
            ? report_access(observer, (Access){ACCESS_CHANGE, path, .call = call, .in_place = true})
            : 0;

    if (refusal || !reads || observer->changes_only)
        return refusal;
    return report_access(observer,
                         (Access){ACCESS_READ, path, .call = call, .writes = flags & WRITING});
}

static int see_rename(const AccessObserver *observer, const WatchedCall *call)
{
    const WatchRule *rule = call->rule;
    g_autofree char *source = resolve(caller_path_in(call, rule->relative, rule->relative), false);
    g_autofree char *path = resolve(caller_path(call), false);

    return source ? report_access(observer, (Access){ACCESS_MOVE, path, source, call}) : 0;
}

/* A script's interpreter is started by the kernel, and first shows when it loads a library. */
static int see_map(const AccessObserver *observer, const WatchedCall *call)
{
    enum { MMAP_FD = 4 };
    g_autofree char *program = caller_link(call, "exe");
    g_autofree char *file = caller_descriptor(call, call->args[MMAP_FD]);

    report_access(observer, (Access){ACCESS_LOAD, program, .call = call});
    return report_access(observer, (Access){ACCESS_LOAD, file, .call = call});
}

static int see(const AccessObserver *observer, const WatchedCall *call)
{
    switch (call->rule->kind) {
    case CALL_OPEN:
    case CALL_OPEN_HOW:
        return see_open(observer, call);
    case CALL_RENAME:
        return see_rename(observer, call);
    case CALL_LISTEN:
        return report_sharing(observer, "a listening socket", call);
    case CALL_IPC:
        return (uint32_t)call->args[0] ? report_sharing(observer, "a named IPC object", call) : 0;
    case CALL_EXEC:
        return see_path(observer, ACCESS_RUN, call);
    case CALL_BIND:
        return see_bind(observer, call);
    case CALL_CHANGE_OPEN:
        return see_descriptor(observer, call);
    case CALL_MAP:
        return see_map(observer, call);
    default:
        return see_path(observer, ACCESS_CHANGE, call);
    }
}

static bool handle(const WatchedCall *call, void *observer)
{
    int refusal = see(observer, call);
    return refusal && watch_return(call, -refusal);
}

Watcher access_watcher(AccessObserver *observer)
{
    size_t skipped = observer->changes_only ? N_WITHOUT_CHANGE : 0;
    return (Watcher){RULES + skipped,
                     G_N_ELEMENTS(RULES) - skipped - (observer->sees_writes ? 0 : N_WRITES), handle,
                     observer};
}
