#include "process/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <seccomp.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

/* The calls of x32 programs pass for x86-64, and have numbers from here on. */
#define FOREIGN_NUMBERS 0x40000000

/* From Linux 6.6: the caller and we take turns on one CPU, which is several times as fast. */
#ifndef SECCOMP_IOCTL_NOTIF_SET_FLAGS
#define SECCOMP_IOCTL_NOTIF_SET_FLAGS SECCOMP_IOW(4, __u64)
#define SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP 1UL
#endif

#ifndef SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV /* from Linux 5.19 */
#define SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV (1UL << 5)
#endif

#define NS_PER_SECOND 1000000000

enum { OUR_END, CHILD_END };

typedef struct {
    const Watcher *watchers, *end;
    const Filter *filter;
    const FolderAlias *alias;
    int sockets[2]; /* the child sends its listener through these; shutting them ends the watch */
    void (*setup)(void *data);
    void *setup_data;
    bool listened, saw_foreign;
} Watch;

/* A message of one byte that carries one descriptor. */
typedef struct {
    struct msghdr header;
    struct iovec vector;
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
} DescriptorMessage;

static void message_init(DescriptorMessage *message)
{
    *message = (DescriptorMessage){.vector = {&message->byte, 1}};
    message->header = (struct msghdr){.msg_iov = &message->vector,
                                      .msg_iovlen = 1,
                                      .msg_control = message->control,
                                      .msg_controllen = sizeof message->control};
}

/* Handing over a descriptor is the newest feature that we use. A kernel that has it answers that
 * there is no call to hand one to. */
static gpointer try_in_own_thread(G_GNUC_UNUSED gpointer data)
{
    g_autoptr(Filter) filter = filter_new(NULL, 0);
    int listener = filter ? filter_install(filter, 0) : -1;
    if (listener < 0)
        return NULL;

    struct seccomp_notif_addfd request = {.srcfd = (uint32_t)listener};
    bool known = ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &request) < 0 && errno == ENOENT;
    close(listener);
    return GINT_TO_POINTER(known);
}

static gpointer try_watching(G_GNUC_UNUSED gpointer data)
{
    return g_thread_join(g_thread_new("watch", try_in_own_thread, NULL));
}

bool watch_is_available(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, try_watching, NULL) != NULL;
}

static void set_up_child(void *data)
{
    const Watch *watch = data;
    DescriptorMessage message;
    bool holds = false;

    /* A signal ends a call that waits for us with EINTR, even one that never does so by itself.
     * This flag prevents that from when we take the call up, but a long hold has to be open to
     * signals. */
    for (const Watcher *watcher = watch->watchers; watcher < watch->end; watcher++)
        holds |= watcher->resume != NULL;
    int listener =
        holds ? -1 : filter_install(watch->filter, SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV);
    listener = listener < 0 ? filter_install(watch->filter, 0) : listener;
    message_init(&message);
    struct cmsghdr *control = CMSG_FIRSTHDR(&message.header);
    *control = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof listener), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(control), &listener, sizeof listener);
    filter_send_unwatched(watch->sockets[CHILD_END], &message.header);
    if (watch->setup)
        watch->setup(watch->setup_data);
}

static int receive_listener(const Watch *watch)
{
    DescriptorMessage message;
    int listener = -1;

    message_init(&message);
    if (recvmsg(watch->sockets[OUR_END], &message.header, MSG_CMSG_CLOEXEC) == 1 &&
        CMSG_FIRSTHDR(&message.header))
        memcpy(&listener, CMSG_DATA(CMSG_FIRSTHDR(&message.header)), sizeof listener);
    return listener;
}

static bool respond(const WatchedCall *call, struct seccomp_notif_resp response)
{
    response.id = call->id;
    ioctl(call->listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
    return true;
}

bool watch_return(const WatchedCall *call, int64_t result)
{
    return respond(
        call, (struct seccomp_notif_resp){.val = MAX(result, 0), .error = (int32_t)MIN(result, 0)});
}

bool watch_continue(const WatchedCall *call)
{
    return respond(call, (struct seccomp_notif_resp){.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE});
}

bool watch_open(const WatchedCall *call, const char *path)
{
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return false;
    struct seccomp_notif_addfd request = {.id = call->id, .srcfd = (uint32_t)fd};
    int number = ioctl(call->listener, SECCOMP_IOCTL_NOTIF_ADDFD, &request);
    close(fd);
    return number >= 0 && watch_return(call, number);
}

bool watch_is_held(const WatchedCall *call)
{
    return ioctl(call->listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &call->id) == 0;
}

bool watch_has_queue(const WatchedCall *call)
{
    struct pollfd event = {call->listener, POLLIN};
    return poll(&event, 1, 0) > 0 && event.revents & POLLIN;
}

static const WatchRule *find_rule(const Watcher *watcher, const struct seccomp_data *call)
{
    for (const WatchRule *rule = watcher->rules; rule < watcher->rules + watcher->n_rules; rule++)
        if ((rule->number == call->nr || rule->number == WATCH_EVERY_CALL) &&
            (!rule->bits || !(call->args[rule->flags] & rule->bits) == rule->without))
            return rule;
    return NULL;
}

static void see_call(Watch *watch, int listener)
{
    struct seccomp_notif notification = {0};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &notification) != 0)
        return;

    WatchedCall call = {.number = notification.data.nr,
                        .thread = (pid_t)notification.pid,
                        .alias = watch->alias,
                        .id = notification.id,
                        .listener = listener};
    bool foreign =
        notification.data.arch != seccomp_arch_native() || notification.data.nr & FOREIGN_NUMBERS;
    memcpy(call.args, notification.data.args, sizeof call.args);
    watch->saw_foreign |= foreign;
    for (const Watcher *watcher = watch->watchers; watcher < watch->end && !foreign; watcher++)
        if ((call.rule = find_rule(watcher, &notification.data)) &&
            watcher->handle(&call, watcher->data))
            return;
    watch_continue(&call);
}

static int64_t resume_all(const Watch *watch)
{
    int64_t soonest = WATCH_IDLE;

    for (const Watcher *watcher = watch->watchers; watcher < watch->end; watcher++) {
        int64_t wait = watcher->resume ? watcher->resume(watcher->data) : WATCH_IDLE;
        if (wait != WATCH_IDLE && (soonest == WATCH_IDLE || wait < soonest))
            soonest = wait;
    }
    return soonest;
}

static gpointer serve(gpointer data)
{
    Watch *watch = data;
    int listener = receive_listener(watch);
    if (listener < 0)
        return NULL;

    struct pollfd events[] = {{listener, POLLIN}, {watch->sockets[OUR_END], POLLIN}};
    watch->listened = true;
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SET_FLAGS, SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP);
    while (!(events[0].revents & POLLHUP) && !events[1].revents) {
        int64_t wait = resume_all(watch);
        struct timespec limit = {wait / NS_PER_SECOND, wait % NS_PER_SECOND};
        if (ppoll(events, G_N_ELEMENTS(events), wait == WATCH_IDLE ? NULL : &limit, NULL) > 0 &&
            events[0].revents & POLLIN)
            see_call(watch, listener);
    }
    close(listener);
    return NULL;
}

static Filter *filter_for(const Watcher *watchers, size_t count)
{
    g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(WatchRule));

    for (size_t i = 0; i < count; i++)
        g_array_append_vals(rules, watchers[i].rules, (guint)watchers[i].n_rules);
    return filter_new((const WatchRule *)(void *)rules->data, rules->len);
}

bool watch_run(Process *process, const Watcher *watchers, size_t count, GError **error)
{
    process->unwatched = !watch_is_available();
    if (!count || process->unwatched)
        return process_run(process, error);

    g_autoptr(Filter) filter = filter_for(watchers, count);
    if (!filter)
        return error_fail(error,
                          "cannot run %s: libseccomp cannot build the filter for its system calls",
                          process->argv[0]);
    Watch watch = {.watchers = watchers,
                   .end = watchers + count,
                   .filter = filter,
                   .alias = process->alias,
                   .setup = process->setup,
                   .setup_data = process->setup_data};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, watch.sockets) != 0)
        return error_fail(error, "cannot run %s: %s", process->argv[0], g_strerror(errno));

    GThread *server = g_thread_new("watch", serve, &watch);
    process->setup = set_up_child;
    process->setup_data = &watch;
    bool ran = process_run(process, error);
    process->setup = watch.setup;
    process->setup_data = watch.setup_data;

    shutdown(watch.sockets[CHILD_END], SHUT_RDWR);
    g_thread_join(server);
    close(watch.sockets[OUR_END]);
    close(watch.sockets[CHILD_END]);
    process->unwatched = !watch.listened || watch.saw_foreign;
    return ran;
}
