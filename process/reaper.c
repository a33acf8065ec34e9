/* All of this runs in the fork of a process with threads, so it may not allocate or take locks. */
#include "process/reaper.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "process/namespace.h"

#define NS_PER_SECOND INT64_C(1000000000)
#define NS_PER_MS INT64_C(1000000)
#define NEVER INT64_MAX

/* After SIGTERM, time for make to remove a half-written target and for git to drop its locks. */
#define GRACE_SECONDS 1.0

/* SIGKILL is sent again and again, since each process that dies leaves its children to us. The
 * limit is for a process that cannot be killed, such as one of another user. */
#define KILL_INTERVAL_SECONDS 0.01
enum { MOST_KILLS = 500 };

enum { CHANNEL_FD = 0, EXIT_NOT_STARTED = 127 };

typedef enum { UNTIL_CHILD_ENDS, UNTIL_ALL_END } Until;
typedef enum { WAIT_DONE, WAIT_TIMED_OUT, WAIT_CANCELLED } WaitResult;

typedef struct {
    ReaperReport *report;
    struct pollfd events[2]; /* SIGCHLD, and the channel to cgdiff */
} Children;

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static int64_t deadline_in(double seconds)
{
    double ns = seconds * (double)NS_PER_SECOND;
    return ns < (double)(NEVER / 2) ? now_ns() + (int64_t)ns : NEVER;
}

static _Noreturn void fail_to_start(ReaperReport *report)
{
    report->start_errno = errno;
    _exit(EXIT_NOT_STARTED);
}

/* Outside the foreground group, a read from the terminal would stop the child for good. With no
 * terminal it gets an error instead. */
static void leave_terminal(void)
{
    int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (terminal >= 0) {
        ioctl(terminal, TIOCNOTTY);
        close(terminal);
    }
}

static _Noreturn void exec_program(const Reaper *reaper)
{
    sigset_t none;

    if (!reaper->interactive && !reaper->in_our_place)
        setpgid(0, 0);
    for (int fd = 0; fd < 3 && !reaper->in_our_place; fd++)
        if (dup2(reaper->streams[fd], fd) < 0)
            fail_to_start(reaper->report);
    if (reaper->directory && chdir(reaper->directory) != 0) {
        reaper->report->directory_wrong = true;
        fail_to_start(reaper->report);
    }
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    if (reaper->setup)
        reaper->setup(reaper->setup_data);
    if (!reaper->in_our_place)
        closefrom(3);
    reaper->report->start_ns = now_ns();
    execve(reaper->program, reaper->argv, reaper->env);
    fail_to_start(reaper->report);
}

/* Collects the children that have ended, and says whether any are left. */
static bool reap(ReaperReport *report)
{
    for (;;) {
        int status = 0;
        pid_t pid = waitpid(-1, &status, WNOHANG);
        if (pid <= 0)
            return pid == 0;
        if (pid == report->pid) {
            report->end_ns = now_ns();
            report->status = status;
            report->ended = true;
        }
    }
}

static WaitResult wait_for(Children *children, Until until, int64_t deadline)
{
    enum { LONGEST_POLL_MS = 60000 };

    while (reap(children->report) && !(until == UNTIL_CHILD_ENDS && children->report->ended)) {
        int64_t left = deadline - now_ns();
        if (left <= 0)
            return WAIT_TIMED_OUT;
        poll(children->events, G_N_ELEMENTS(children->events),
             (int)MIN(left / NS_PER_MS + 1, LONGEST_POLL_MS));
        if (children->events[1].revents) {
            children->events[1].fd = -1;
            return WAIT_CANCELLED;
        }
        struct signalfd_siginfo info;
        G_GNUC_UNUSED ssize_t size = read(children->events[0].fd, &info, sizeof info);
    }
    return WAIT_DONE;
}

/* Only ids that cannot have been reused are signalled: those of children not yet reaped. */
static void signal_children(const ReaperReport *report, int number)
{
    bool group_signalled = !report->ended && kill(-report->pid, number) == 0;
    if (!report->ended && !group_signalled)
        kill(report->pid, number);

    int list = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
    if (list < 0)
        return;
    pid_t pid = 0;
    for (char c; read(list, &c, 1) == 1;) {
        if (g_ascii_isdigit(c)) {
            pid = pid * 10 + (c - '0');
            continue;
        }
        if (pid > 0 && pid != report->pid)
            kill(pid, number);
        pid = 0;
    }
    close(list);
}

static void end_all(Children *children)
{
    children->events[1].fd = -1;
    signal_children(children->report, SIGTERM);
    WaitResult result = wait_for(children, UNTIL_ALL_END, deadline_in(GRACE_SECONDS));
    for (int attempt = 0; attempt < MOST_KILLS && result != WAIT_DONE; attempt++) {
        signal_children(children->report, SIGKILL);
        result = wait_for(children, UNTIL_ALL_END, deadline_in(KILL_INTERVAL_SECONDS));
    }
}

static void supervise(const Reaper *reaper)
{
    ReaperReport *report = reaper->report;
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    Children children = {
        report, {{signalfd(-1, &child_ended, SFD_NONBLOCK), POLLIN}, {CHANNEL_FD, POLLIN}}};
    int64_t deadline = reaper->timeout > 0 ? deadline_in(reaper->timeout) : NEVER;

    WaitResult result = wait_for(&children, UNTIL_CHILD_ENDS, deadline);
    report->timed_out = result == WAIT_TIMED_OUT;
    if (result == WAIT_DONE) {
        if (reaper->interactive)
            return;
        result = wait_for(&children, UNTIL_ALL_END, deadline_in(reaper->linger));
        report->left_behind = result == WAIT_TIMED_OUT;
    }
    if (result != WAIT_DONE)
        end_all(&children);
}

_Noreturn void reaper_main(const Reaper *reaper)
{
    signal(SIGCHLD, SIG_DFL);
    if (!reaper->interactive && !reaper->in_our_place) {
        setpgid(0, 0);
        leave_terminal();
    }
    if (reaper->first_id && !namespace_enter(reaper->first_id, reaper->alias))
        fail_to_start(reaper->report);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    pid_t pid = _Fork();
    if (pid < 0)
        fail_to_start(reaper->report);
    if (pid == 0)
        exec_program(reaper);
    reaper->report->pid = pid;

    /* Our copies of cgdiff's descriptors would keep its pipes open and its locks held. */
    dup2(reaper->channel, CHANNEL_FD);
    closefrom(CHANNEL_FD + 1);
    send(CHANNEL_FD, "", 1, MSG_NOSIGNAL);
    supervise(reaper);
    _exit(0);
}
