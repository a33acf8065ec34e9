#include "process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/interrupt.h"
#include "process/reaper.h"

/* Captured streams are files in memory, not pipes: nobody has to drain them while the child runs,
 * and it never waits for us. */
typedef struct {
    Reaper reaper;
    char *program;
    pid_t reaper_pid;
    int channel; /* our end of the reaper's */
} Running;

static void close_if_open(int fd)
{
    if (fd >= 0)
        close(fd);
}

static Running *running_new(const Process *process)
{
    Running *running = g_new0(Running, 1);
    running->reaper = (Reaper){
        .argv = (char *const *)process->argv,
        .env = process->env ? (char *const *)process->env : environ,
        .streams = {-1, -1, -1},
        .directory = process->directory,
        .timeout = process->timeout,
        .linger = process->linger,
        .interactive = process->interactive,
        .in_our_place = process->in_our_place,
        .setup = process->setup,
        .setup_data = process->setup_data,
        .first_id = process->first_id,
        .alias = process->alias,
        .channel = -1,
    };
    running->channel = -1;
    return running;
}

static void running_free(Running *running)
{
    for (int i = 0; i < 3; i++)
        close_if_open(running->reaper.streams[i]);
    close_if_open(running->reaper.channel);
    close_if_open(running->channel);
    if (running->reaper.report)
        munmap(running->reaper.report, sizeof(ReaperReport));
    g_free(running->program);
    g_free(running);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Running, running_free)

static int open_memory(GBytes *content)
{
    gsize size = 0;
    const char *bytes = content ? g_bytes_get_data(content, &size) : NULL;
    int fd = memfd_create("cgdiff", MFD_CLOEXEC);

    for (gsize done = 0; fd >= 0 && done < size;) {
        ssize_t written = pwrite(fd, bytes + done, size - done, (off_t)done);
        if (written < 0) {
            close(fd);
            return -1;
        }
        done += (gsize)written;
    }
    return fd;
}

static int open_sink(const GString *string, const char *path)
{
    if (string)
        return open_memory(NULL);
    return open(path ? path : "/dev/null", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
}

static int open_stream(const Process *process, const Reaper *reaper, int stream)
{
    if (stream == STDIN_FILENO && process->input)
        return open_memory(process->input);
    if (stream == STDIN_FILENO)
        return open(process->input_path ? process->input_path : "/dev/null", O_RDONLY | O_CLOEXEC);
    if (stream == STDOUT_FILENO)
        return open_sink(process->output, process->output_path);
    if (process->errors == process->output &&
        g_strcmp0(process->errors_path, process->output_path) == 0)
        return fcntl(reaper->streams[STDOUT_FILENO], F_DUPFD_CLOEXEC, 0);
    return open_sink(process->errors, process->errors_path);
}

static bool open_streams(const Process *process, Reaper *reaper, GError **error)
{
    const char *paths[] = {process->input_path, process->output_path, process->errors_path};

    for (int stream = 0; stream < 3; stream++) {
        int fd = open_stream(process, reaper, stream);
        if (fd < 0)
            return error_fail(error, "cannot open %s: %s",
                              paths[stream] ? paths[stream] : "a stream for a child process",
                              g_strerror(errno));
        /* If we were started with a standard stream closed, `fd` may have its number. */
        reaper->streams[stream] = fcntl(fd, F_DUPFD_CLOEXEC, 3);
        close(fd);
    }
    return true;
}

static bool fail_start(const Process *process, int number, GError **error)
{
    return error_fail(error, "cannot run %s: %s",
                      process->program ? process->program : process->argv[0], g_strerror(number));
}

static bool fork_reaper(const Process *process, Running *running, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_start(process, errno, error);
    running->channel = ends[0];
    running->reaper.channel = ends[1];

    void *shared =
        mmap(NULL, sizeof(ReaperReport), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return fail_start(process, errno, error);
    running->reaper.report = shared;

    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    running->reaper_pid = fork();
    if (running->reaper_pid == 0)
        reaper_main(&running->reaper);
    int number = errno;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);

    close(running->reaper.channel);
    running->reaper.channel = -1;
    return running->reaper_pid > 0 || fail_start(process, number, error);
}

static bool start(const Process *process, Running *running, GError **error)
{
    const char *name = process->program ? process->program : process->argv[0];

    if (!interrupt_check(error))
        return false;
    running->program = strchr(name, '/') ? g_strdup(name) : g_find_program_in_path(name);
    running->reaper.program = running->program;
    if (!running->program)
        return error_fail(error, "cannot run %s: it is not in PATH", name);
    if (!open_streams(process, &running->reaper, error) || !fork_reaper(process, running, error))
        return false;

    char byte;
    if (TEMP_FAILURE_RETRY(read(running->channel, &byte, 1)) != 1) {
        waitpid(running->reaper_pid, NULL, 0);
        return fail_start(process, running->reaper.report->start_errno, error);
    }
    return true;
}

static bool is_cancelled(const Process *process)
{
    return process->cancel && g_atomic_int_get(process->cancel);
}

static void wait_for_reaper(const Process *process, const Running *running)
{
    enum { CANCEL_CHECK_MS = 50 };
    struct pollfd events[] = {{running->channel, POLLIN}, {interrupt_fd(), POLLIN}};

    while (!events[0].revents && !interrupt_signal() && !is_cancelled(process) &&
           !g_atomic_int_get(&process->stop))
        poll(events, G_N_ELEMENTS(events), process->cancel ? CANCEL_CHECK_MS : -1);
    shutdown(running->channel, SHUT_WR);
    TEMP_FAILURE_RETRY(waitpid(running->reaper_pid, NULL, 0));
}

static void collect(int fd, GString *string)
{
    char block[BUFSIZ];
    off_t offset = 0;

    for (ssize_t size; (size = pread(fd, block, sizeof block, offset)) > 0; offset += size)
        g_string_append_len(string, block, size);
}

static bool finish(Process *process, const Running *running, GError **error)
{
    const ReaperReport *report = running->reaper.report;

    wait_for_reaper(process, running);
    process->status = report->ended ? report->status : W_EXITCODE(0, SIGKILL);
    process->timed_out = report->timed_out;
    process->left_behind = report->left_behind;
    process->elapsed_ns = report->end_ns - report->start_ns;
    if (process->output)
        collect(running->reaper.streams[STDOUT_FILENO], process->output);
    if (process->errors && process->errors != process->output)
        collect(running->reaper.streams[STDERR_FILENO], process->errors);

    if (!interrupt_check(error))
        return false;
    if (is_cancelled(process)) {
        error_set(error, "cancelled");
        return false;
    }
    if (report->directory_wrong)
        return error_fail(error, "cannot enter %s: %s", process->directory,
                          g_strerror(report->start_errno));
    return !report->start_errno || fail_start(process, report->start_errno, error);
}

bool process_run(Process *process, GError **error)
{
    g_autoptr(Running) running = running_new(process);
    return start(process, running, error) && finish(process, running, error);
}

void process_forbid_core_dumps(G_GNUC_UNUSED void *unused)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

int process_exit_status(const Process *process)
{
    return !process->timed_out && WIFEXITED(process->status) ? WEXITSTATUS(process->status) : -1;
}

char *process_describe_end(const Process *process)
{
    if (process->timed_out)
        return g_strdup_printf("was stopped after %g second%s", process->timeout,
                               process->timeout == 1 ? "" : "s");
    if (WIFEXITED(process->status))
        return g_strdup_printf("exited with status %d", WEXITSTATUS(process->status));

    const char *name = sigabbrev_np(WTERMSIG(process->status));
    if (!name)
        return g_strdup_printf("was killed by signal %d", WTERMSIG(process->status));
    return g_strdup_printf("was killed by SIG%s", name);
}

char *process_tail(const char *output)
{
    enum { MOST_LINES = 12, MOST_BYTES = 4000 };
    size_t length = strlen(output);
    g_autofree char *end = g_strchomp(g_strdup(output + length - MIN(length, MOST_BYTES)));
    g_auto(GStrv) lines = g_strsplit(end, "\n", -1);
    guint count = g_strv_length(lines);
    GString *tail = g_string_new(NULL);

    for (guint i = count - MIN(count, MOST_LINES); i < count; i++)
        g_string_append_printf(tail, "%s    %s", tail->len ? "\n" : "", g_strchomp(lines[i]));
    return g_string_free(tail, FALSE);
}
