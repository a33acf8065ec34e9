#include "measure/valgrind/batch.h"

#define PROGRESS_INTERVAL (G_TIME_SPAN_SECOND / 4)
#define OVERDUE (2 * G_TIME_SPAN_SECOND) /* from here on, the time left is unknown */

typedef struct {
    Pace *pace;
    const TrialId *ids;
    unsigned count, n_workers;
    gint cancel;
    GAsyncQueue *queue; /* of `ids`; the batch itself tells a worker to stop */

    GMutex lock; /* for `pace` and all below */
    GCond changed;
    unsigned finished;
    Outcome *outcomes;
    bool *ready;
    gint64 expected_end; /* on the monotonic clock */
} Batch;

/* Outcomes are large, so they are handed over after this many groups for each worker. */
enum { GROUPS_PER_WORKER = 4 };

/* A group is trials that share a folder. */
static unsigned end_of_group(const Batch *batch, unsigned first)
{
    unsigned end = first + 1;
    while (end < batch->count && trial_shares_folder(batch->ids[first], batch->ids[end]))
        end++;
    return end;
}

static void update_estimate(Batch *batch)
{
    const Pace *pace = batch->pace;
    double each =
        pace->done ? pace->seconds / pace->done : simulator_guess_seconds(pace->simulator);
    unsigned waves = (batch->count - batch->finished + batch->n_workers - 1) / batch->n_workers;

    batch->expected_end = g_get_monotonic_time() + (gint64)(each * waves * G_TIME_SPAN_SECOND);
}

static bool has_failed(const Batch *batch, unsigned i)
{
    return !batch->outcomes[i].run && !batch->ids[i].is_spare;
}

/* A worker that has been busy starts no spare trials, but it does finish a group of them. */
static bool is_left_out(const Batch *batch, unsigned i, bool was_busy)
{
    bool continues = i > 0 && trial_shares_folder(batch->ids[i - 1], batch->ids[i]);
    return batch->ids[i].is_spare && (continues ? !batch->outcomes[i - 1].run : was_busy);
}

/* The next trial of a group goes to the back of the queue, so that no worker is left without work
 * while another has a whole group to do. Returns whether valgrind ran. */
static bool run_trial(Batch *batch, unsigned i, bool was_busy)
{
    if (g_atomic_int_get(&batch->cancel))
        return false;
    Outcome outcome = is_left_out(batch, i, was_busy)
                          ? (Outcome){0}
                          : simulator_run(batch->pace->simulator, batch->ids[i], &batch->cancel);

    g_mutex_lock(&batch->lock);
    batch->outcomes[i] = outcome;
    batch->ready[i] = true;
    batch->finished++;
    batch->pace->done += outcome.run || outcome.error;
    batch->pace->seconds += outcome.seconds;
    update_estimate(batch);
    if (!has_failed(batch, i) && i + 1 < end_of_group(batch, i))
        g_async_queue_push(batch->queue, (gpointer)&batch->ids[i + 1]);
    g_cond_signal(&batch->changed);
    g_mutex_unlock(&batch->lock);
    return outcome.seconds > 0;
}

static gpointer work(gpointer data)
{
    Batch *batch = data;
    bool was_busy = false;

    for (gpointer id; (id = g_async_queue_pop(batch->queue)) != batch;)
        was_busy |= run_trial(batch, (unsigned)((const TrialId *)id - batch->ids), was_busy);
    return NULL;
}

static void wait_for(Batch *batch, unsigned i)
{
    const PlanHooks *hooks = batch->pace->hooks;

    for (bool ready = false; !ready;) {
        g_mutex_lock(&batch->lock);
        if (!batch->ready[i])
            g_cond_wait_until(&batch->changed, &batch->lock,
                              g_get_monotonic_time() + PROGRESS_INTERVAL);
        ready = batch->ready[i];
        gint64 left = batch->expected_end - g_get_monotonic_time();
        Progress progress = {batch->pace->done, batch->pace->done + batch->count - batch->finished,
                             left < -OVERDUE ? -1 : (double)MAX(left, 0) / G_TIME_SPAN_SECOND};
        g_mutex_unlock(&batch->lock);
        if (hooks->progress)
            hooks->progress(&progress, hooks->progress_data);
    }
}

static unsigned count_groups(const Batch *batch)
{
    unsigned groups = 0;
    for (unsigned i = 0; i < batch->count; i = end_of_group(batch, i))
        groups++;
    return groups;
}

/* Runs some groups, from trial `first` on. Returns the end of the outcomes to hand over. They are
 * awaited in order, so a failure is the first in the array, whichever came first in time.
 *
 * The receiver forks to read DWARF, and a thread that is still ending may hold a lock that the
 * child needs. So the workers are joined, which a GThreadPool cannot do. */
static unsigned run_groups(Batch *batch, unsigned first)
{
    g_autofree GThread **workers = g_new0(GThread *, batch->n_workers);
    unsigned end = first, seen = first;
    /* One worker alone keeps to the order of the trials. */
    unsigned most = batch->n_workers > 1 ? GROUPS_PER_WORKER * batch->n_workers : 1;

    batch->queue = g_async_queue_new();
    for (unsigned n = 0; n < most && end < batch->count; n++) {
        g_async_queue_push(batch->queue, (gpointer)&batch->ids[end]);
        end = end_of_group(batch, end);
    }
    for (unsigned i = 0; i < batch->n_workers; i++)
        workers[i] = g_thread_new("trials", work, batch);
    for (bool failed = false; seen < end && !failed; seen++) {
        wait_for(batch, seen);
        failed = has_failed(batch, seen);
        g_atomic_int_set(&batch->cancel, failed);
    }
    for (unsigned i = 0; i < batch->n_workers; i++)
        g_async_queue_push(batch->queue, batch);
    for (unsigned i = 0; i < batch->n_workers; i++)
        g_thread_join(workers[i]);
    g_async_queue_unref(batch->queue);
    return seen;
}

bool batch_run(Pace *pace, const GArray *trials, BatchReceiver receive, void *data)
{
    g_autofree Outcome *outcomes = g_new0(Outcome, trials->len);
    g_autofree bool *ready = g_new0(bool, trials->len);
    g_autofree TrialId *ids = g_memdup2(trials->data, trials->len * sizeof(TrialId));
    Batch batch = {
        .pace = pace, .ids = ids, .count = trials->len, .outcomes = outcomes, .ready = ready};

    for (unsigned i = 0; i < batch.count; i++)
        ids[i].is_apart = simulator_keeps_sides_apart(pace->simulator);
    batch.n_workers = MIN(simulator_jobs(pace->simulator), count_groups(&batch));
    g_assert(batch.n_workers > 0);
    g_mutex_init(&batch.lock);
    g_cond_init(&batch.changed);
    update_estimate(&batch);

    bool taken = true;
    for (unsigned i = 0, end = 0; i < batch.count && taken; i++) {
        if (i == end)
            end = run_groups(&batch, i);
        bool succeeded = !has_failed(&batch, i);
        taken = receive(&outcomes[i], batch.ids[i], data) && succeeded;
    }

    for (unsigned i = 0; i < batch.count; i++)
        outcome_clear(&outcomes[i]);
    g_mutex_clear(&batch.lock);
    g_cond_clear(&batch.changed);
    return taken;
}
