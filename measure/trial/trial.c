#include "measure/trial/trial.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/path_text.h"
#include "base/quote.h"
#include "measure/trial/environment.h"
#include "measure/trial/reroot.h"
#include "measure/trial/staging.h"
#include "parsers/values.h"

/* Linux refuses a longer variable than 128 KiB; arguments that differ so much stay unequal. */
enum { MOST_SHORTFALL = 100000 };

static const Subject *subject_of(const Trial *trial)
{
    return &trial->harness->subjects[trial->id.side];
}

const Build *trial_build(const Trial *trial)
{
    return &trial->harness->builds[trial->id.side][trial->build];
}

static const char *const *arguments_of(const Trial *trial)
{
    return run_role_is_empty(trial->id.role) ? trial->harness->options.minus
                                             : subject_of(trial)->args;
}

static char *expand(const Trial *trial, const char *text)
{
    g_autofree char *own =
        reroot_text(text, trial->harness->options.working_tree, subject_of(trial)->tree);
    GString *expanded = g_string_new(own);
    g_string_replace(expanded, TRIAL_SCRATCH, trial->work, 0);
    return g_string_free(expanded, FALSE);
}

/* `first`, unless it is NULL, and then the words. */
static char **expand_all(const Trial *trial, const char *first, const char *const *words)
{
    GPtrArray *all = g_ptr_array_new();
    if (first)
        g_ptr_array_add(all, g_strdup(first));
    for (; words && *words; words++)
        g_ptr_array_add(all, expand(trial, *words));
    g_ptr_array_add(all, NULL);
    return (char **)g_ptr_array_free(all, FALSE);
}

static size_t expanded_size(const Trial *trial, const char *const *words)
{
    g_auto(GStrv) expanded = expand_all(trial, NULL, words);
    return environment_size((const char *const *)expanded);
}

static size_t argument_shortfall(const Trial *trial, const char *const *args)
{
    size_t largest = expanded_size(trial, trial->harness->options.minus);
    for (unsigned side = 0; side < trial->harness->n_sides; side++)
        largest = MAX(largest, expanded_size(trial, trial->harness->subjects[side].args));
    return MIN(largest - expanded_size(trial, args), MOST_SHORTFALL);
}

static char **make_environment(const Trial *trial, const char *temporary, const char *const *args)
{
    const Harness *harness = trial->harness;
    Side other = harness->n_sides - 1 - trial->id.side;
    g_auto(GStrv) own_env = expand_all(trial, NULL, subject_of(trial)->env);
    g_auto(GStrv) other_env = expand_all(trial, NULL, harness->subjects[other].env);
    const char *here = harness->directories[trial->id.side];
    bool alike = !harness->options.canonical && strlen(here) == strlen(harness->directories[other]);

    return environment_new(&(EnvironmentSpec){
        .options = &harness->options,
        .round = trial->id.round,
        .temporary = temporary,
        .work = trial->work,
        .directory = alike ? here : NULL,
        .own = (const char *const *)own_env,
        .other = (const char *const *)other_env,
        .shortfall = argument_shortfall(trial, args),
    });
}

static void make_process(Trial *trial, const char *temporary)
{
    trial->env = reroot_words(make_environment(trial, temporary, arguments_of(trial)),
                              trial->harness->options.working_tree, subject_of(trial)->tree);
    trial->process = (Process){
        .env = (const char *const *)trial->env,
        .directory = subject_of(trial)->directory,
        .input_path = trial->harness->inputs[trial->id.side],
        .output_path = trial->output_path,
        .errors_path = trial->errors_path,
        .timeout = trial->harness->options.timeout,
    };
}

static bool place_program(Trial *trial, GError **error)
{
    if (trial->harness->staged) {
        trial->changes->stage = trial->stage =
            staging_take(trial->harness, trial_build(trial), error);
        if (!trial->stage || !stage_enter(trial->stage, trial->folder, error))
            return false;
    }
    g_autofree char *program = trial->stage
                                   ? g_strdup(stage_program(trial->stage))
                                   : staging_path_in_place(trial->harness, trial_build(trial));
    trial->argv = expand_all(trial, program, arguments_of(trial));
    trial->process.argv = (const char *const *)trial->argv;
    return true;
}

static bool place_libraries(Trial *trial, GError **error)
{
    if (!replacement_is_needed(trial->harness))
        return true;
    trial->replacement =
        replacement_new(trial->harness, trial->id.side, trial->build, trial->folder, error);
    if (!trial->replacement)
        return false;
    trial->env = replacement_environment(trial->replacement, trial->env);
    trial->process.env = (const char *const *)trial->env;
    return true;
}

static bool prepare(const Trial *trial, GError **error)
{
    if (!trial->harness->options.prepare)
        return true;
    g_autofree char *command = expand(trial, trial->harness->options.prepare);
    g_autoptr(GString) output = g_string_new(NULL);
    Process process = {.argv = (const char *const[]){"/bin/sh", "-c", command, NULL},
                       .env = trial->process.env,
                       .directory = trial->process.directory,
                       .output = output,
                       .errors = output,
                       .timeout = trial->process.timeout};

    if (!process_run(&process, error))
        return false;
    if (process_exit_status(&process) == 0)
        return true;
    g_autofree char *end = process_describe_end(&process), *tail = process_tail(output->str);
    return error_fail(error, "the --prepare command (%s) %s%s%s", trial->harness->options.prepare,
                      end, *tail ? "\nIts output ended with:\n" : "", tail);
}

bool trial_run(Trial *trial, const Watcher *watchers, size_t count, GError **error)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Watcher));
    Watcher changes = changes_watcher(trial->changes);

    g_array_append_vals(all, watchers, (guint)count);
    g_array_append_val(all, changes);
    if (!watch_run(&trial->process, (const Watcher *)(void *)all->data, all->len, error))
        return false;
    if (trial->changes->refusal)
        g_propagate_error(error, g_error_copy(trial->changes->refusal));
    return !trial->changes->refusal;
}

/* How it ends does not matter: the run that follows will show that too. */
static bool warm_up(Trial *trial, GError **error)
{
    return !trial->harness->options.warm || trial_run(trial, NULL, 0, error);
}

/* One that is there already must not pass for this run's. */
static bool clear_counters(Trial *trial, GError **error)
{
    if (!trial->harness->options.counters_file)
        return true;
    g_autofree char *given = expand(trial, trial->harness->options.counters_file);
    g_autofree char *path =
        g_canonicalize_filename(given, trial->harness->directories[trial->id.side]);

    trial->counters_path = access_resolve_folder(path);
    if (!changes_expect(trial->changes, trial->counters_path, error))
        return false;
    unlink(trial->counters_path);
    return true;
}

/* The two probes are to run at once, and so are two runs of calls that only divide up what the
 * rounds measured. It does no harm if their paths have to differ in a letter for that. */
static int folder_letter(TrialId id)
{
    if (id.role == RUN_PROBE || id.role == RUN_CALLS)
        return (id.role == RUN_PROBE ? 'p' : 'c') + (id.is_apart || id.round ? 0 : (int)id.side);
    return run_role_is_as_built(id.role) ? 'b' : 'r';
}

bool trial_shares_folder(TrialId a, TrialId b)
{
    return a.round == b.round && folder_letter(a) == folder_letter(b) &&
           (!a.is_apart || a.side == b.side);
}

/* A program may hash the paths that it is given. So where rounds are to pair with those of another
 * day, the folder's name is part of the round, and not of the measurement. */
static bool name_folder(Trial *trial, GError **error)
{
    const Harness *harness = trial->harness;
    TrialId id = trial->id;
    g_autofree char *root = g_path_get_dirname(harness->scratch->path);
    uint64_t number =
        environment_seed(&harness->options, id.round) << CHAR_BIT | (unsigned)folder_letter(id);

    if (harness->options.canonical &&
        !(trial->parent = scratch_new_named(root, number, SCRATCH_PATIENCE, error)))
        return false;
    const Scratch *parent = trial->parent    ? trial->parent
                            : harness->named ? harness->named
                                             : harness->scratch;
    trial->folder = g_strdup_printf("%s/%c%06u", parent->path, folder_letter(id), id.round);
    if (!id.is_apart)
        return true;
    trial->shared = trial->folder;
    trial->folder =
        g_strdup_printf("%s/%s-%c%06u", parent->path, id.side == SIDE_OLD ? "old" : "new",
                        folder_letter(id), id.round);
    return scratch_make_folder(trial->shared, error);
}

void trial_take_alias(Trial *trial)
{
    if (!trial->shared || !trial->process.first_id)
        return;
    trial->alias = (FolderAlias){trial->folder, trial->shared};
    trial->process.alias = &trial->alias;
    for (char **word = trial->argv; *word; word++)
        *word = alias_to_seen(&trial->alias, *word);
    for (char **variable = trial->env; *variable; variable++)
        *variable = alias_to_seen(&trial->alias, *variable);
}

Trial *trial_new(Harness *harness, TrialId id, GError **error)
{
    g_autoptr(Trial) trial = g_new0(Trial, 1);

    *trial = (Trial){.harness = harness, .id = id, .build = id.round % harness->n_builds[id.side]};
    if (!change_lock_check(harness->change_lock, error) || !name_folder(trial, error))
        return NULL;
    trial->changes = changes_new(harness->change_lock, trial->folder);
    trial->changes->observer.sees_writes = harness->updates_files;
    trial->work = g_build_filename(trial->folder, "work", NULL);
    trial->output_path = g_build_filename(trial->folder, "stdout", NULL);
    trial->errors_path = g_build_filename(trial->folder, "stderr", NULL);
    g_autofree char *temporary = g_build_filename(trial->folder, "tmp", NULL);

    make_process(trial, temporary);
    if (!scratch_make_folder(trial->work, error) || !scratch_make_folder(temporary, error) ||
        !prepare(trial, error) || !place_program(trial, error) || !place_libraries(trial, error) ||
        !warm_up(trial, error) || !clear_counters(trial, error))
        return NULL;
    return g_steal_pointer(&trial);
}

void trial_free(Trial *trial)
{
    if (!trial)
        return;
    g_clear_pointer(&trial->changes, changes_free);
    if (trial->stage && stage_leave(trial->stage))
        g_async_queue_push(trial_build(trial)->spare, trial->stage);
    else
        stage_free(trial->stage);
    if (trial->folder)
        scratch_remove_tree(trial->folder, NULL);
    scratch_free(trial->parent);
    relinked_free(trial->relinked);
    replacement_free(trial->replacement);
    g_free(trial->folder);
    g_free(trial->shared);
    g_free(trial->work);
    g_strfreev(trial->argv);
    g_strfreev(trial->env);
    g_free(trial->output_path);
    g_free(trial->errors_path);
    g_free(trial->counters_path);
    g_free(trial);
}

static void append_tail(GString *message, const char *stream, const char *path)
{
    enum { ENOUGH = 4096 };
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    gsize size = file ? g_mapped_file_get_length(file) : 0, kept = MIN(size, ENOUGH);
    if (!size)
        return;

    g_autofree char *end =
        g_utf8_make_valid(g_mapped_file_get_contents(file) + size - kept, (gssize)kept);
    g_autofree char *tail = process_tail(end);
    if (*tail)
        g_string_append_printf(message, "\nIts %s ended with:\n%s", stream, tail);
}

bool trial_fail(const Trial *trial, const char *what, const char *advice, GError **error)
{
    g_autofree char *who = harness_describe(trial->harness, trial->id.side, trial->build);
    g_autoptr(GString) message = g_string_new(NULL);

    g_string_printf(message, "%s %s", who, what);
    if (run_role_is_empty(trial->id.role))
        g_string_append(message, " when given the arguments of --minus");
    if (trial->id.round > 0)
        g_string_append_printf(message, " in round %u (CGDIFF_SEED=%s)", trial->id.round + 1,
                               g_environ_getenv(trial->env, "CGDIFF_SEED"));
    append_tail(message, "output", trial->output_path);
    append_tail(message, "error output", trial->errors_path);
    g_string_replace(message, trial->argv[0], trial_build(trial)->program->path, 0);
    return error_fail(error, "%s\n%s", message->str, advice);
}

bool trial_finish(const Trial *trial, GError **error)
{
    int status = process_exit_status(&trial->process),
        expected = trial->harness->options.expect_exit;
    if (status == expected)
        return true;

    g_autofree char *end = process_describe_end(&trial->process);
    if (trial->process.timed_out)
        return trial_fail(trial, end, "Give it a larger --timeout, or less to do.", error);
    if (status < 0)
        return trial_fail(trial, end, "A run that crashes gets no verdict; fix that first.", error);
    g_autofree char *advice =
        g_strdup_printf("Status %d was expected. If %d means success here, pass --expect-exit %d, "
                        "or set expect-exit in the suite.",
                        expected, status, status);
    return trial_fail(trial, end, advice, error);
}

bool trial_add_counters(const Trial *trial, Profile *profile, GError **error)
{
    if (!trial->harness->options.counters_file)
        return true;
    g_autofree char *who = harness_describe(trial->harness, trial->id.side, trial->build);
    if (values_add_file(profile, trial->counters_path, error))
        return true;
    g_prefix_error(error, "the counters that %s should write: ", who);
    return false;
}

Run *trial_to_run(const Trial *trial, Profile *profile, char *output)
{
    g_autofree char *program =
        quote_command((const char *[]){trial_build(trial)->program->typed, NULL});
    g_autofree char *args = arguments_of(trial) ? quote_command(arguments_of(trial)) : NULL;
    g_autofree char *command = g_strchomp(g_strjoin(" ", program, args, NULL));
    Run *run = g_new0(Run, 1);

    /* As valgrind gives them, both name temporary files. */
    profile->command = names_intern(profile->names, command);
    profile->origin = NULL;
    *run = (Run){.profile = profile,
                 .role = trial->id.role,
                 .round = trial->id.round,
                 .build = trial->build,
                 .seed = environment_seed(&trial->harness->options, trial->id.round),
                 .output = output};
    return run;
}

char *trial_real_path(const Trial *trial, const char *seen)
{
    g_autofree char *path = alias_to_real(trial->process.alias, g_strdup(seen));

    if (relinked_original(trial->relinked, path))
        return g_strdup(relinked_original(trial->relinked, path));
    char *original = trial->stage ? stage_original(trial->stage, path) : NULL;
    if (!original)
        original = replacement_original(trial->replacement, path);
    return original ? original : g_steal_pointer(&path);
}

char *trial_file_name(const Trial *trial, const char *path)
{
    g_autofree char *real = trial_real_path(trial, path);
    g_autofree char *beside = g_path_get_dirname(trial_build(trial)->program->path);
    const char *const folders[] = {trial->harness->directories[trial->id.side],
                                   subject_of(trial)->tree, beside};

    if (path_below(path, trial->work))
        return g_build_filename(TRIAL_SCRATCH, path_below(path, trial->work), NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        if (folders[i] && path_below(real, folders[i]))
            return g_strdup(path_below(real, folders[i]));
    return g_steal_pointer(&real);
}
