#include "measure/trial/sensitivity.h"

#include <sys/syscall.h>

#include "base/path_text.h"
#include "process/caller.h"

enum { CALL_LINK, CALL_LOOK };

static const WatchRule RULES[] = {
    {SYS_linkat, CALL_LINK},
    {SYS_execve, CALL_LOOK},
    {SYS_readlinkat, CALL_LOOK, .path = 1, .relative = true},
    {SYS_openat, CALL_LOOK, .path = 1, .relative = true},
#ifdef SYS_open
    {SYS_link, CALL_LINK},
    {SYS_readlink, CALL_LOOK},
    {SYS_open, CALL_LOOK},
#endif
};

/* Before the first library it is the loader that asks, to expand $ORIGIN. It needs no answer when
 * it starts the program itself. */
static bool has_loaded_library(const UsedFiles *used_files)
{
    return used_files->objects->len > 1;
}

static bool see(const WatchedCall *call, void *data)
{
    const SensitivityObserver *observer = data;
    g_autofree char *path = call->rule->kind == CALL_LOOK ? caller_path(call) : NULL;

    observer->found->makes_hard_links |= call->rule->kind == CALL_LINK;
    observer->found->asks_own_path |=
        path && path_is_within(path, "/proc") &&
        (g_str_has_suffix(path, "/exe") || g_str_has_suffix(path, "/cmdline")) &&
        has_loaded_library(observer->used_files);
    return false;
}

Watcher sensitivity_watcher(SensitivityObserver *observer)
{
    return (Watcher){RULES, G_N_ELEMENTS(RULES), see, observer};
}
