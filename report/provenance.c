#include "report/provenance.h"

#include <inttypes.h>
#include <string.h>

#include "base/quote.h"
#include "report/wording.h"

static const RunSet *set_of(const Comparison *comparison, Side side)
{
    return comparison->columns->sets[side];
}

static const Profile *profile_of(const Comparison *comparison, Side side)
{
    return runset_run(set_of(comparison, side), 0)->profile;
}

static const char *method_of(const Comparison *comparison, Side side)
{
    const char *method = set_of(comparison, side)->conditions.method;
    return method ? method : profile_of(comparison, side)->creator;
}

static void say_runs(GString *out, const Comparison *comparison)
{
    const unsigned *runs = comparison->sampling.runs, *builds = comparison->sampling.builds;
    size_t counter = MIN(comparison->conclusion.decided_by, comparison->columns->n_counters - 1);
    unsigned repeats = columns_counter(comparison->columns, 0, counter)->repeats;

    if (comparison->sampling.paired)
        g_string_append_printf(out, "%u paired round%s", comparison->sampling.rounds,
                               comparison->sampling.rounds == 1 ? "" : "s");
    else if (runs[SIDE_OLD] != runs[SIDE_NEW])
        g_string_append_printf(out, "%u old and %u new runs", runs[SIDE_OLD], runs[SIDE_NEW]);
    else if (runs[SIDE_OLD] > 1)
        g_string_append_printf(out, "%u runs a side", runs[SIDE_OLD]);
    else
        g_string_append(out, repeats > 1 ? "a mean of repeated runs a side" : "one run a side");
    if (comparison->sampling.has_calls_round)
        g_string_append(out, " (the second of instructions alone)");
    if (builds[SIDE_OLD] > 1 || builds[SIDE_NEW] > 1)
        g_string_append_printf(out, " of %u old and %u new builds", builds[SIDE_OLD],
                               builds[SIDE_NEW]);
}

char *provenance_summary(const Comparison *comparison)
{
    GString *out = g_string_new(NULL);
    const char *before = method_of(comparison, SIDE_OLD), *after = method_of(comparison, SIDE_NEW);

    say_runs(out, comparison);
    if (!comparison->sampling.noise_measured)
        g_string_append(out, ", noise assumed");
    if (comparison->sampling.noise_measured && comparison->totals.n_groups &&
        set_of(comparison, SIDE_NEW)->conditions.method)
        g_string_append(out, comparison->sampling.layout_measured ? ", layout measured"
                                                                  : ", layout assumed");
    if (set_of(comparison, SIDE_NEW)->conditions.pairing)
        g_string_append_printf(out, ", seed %" PRIu64,
                               set_of(comparison, SIDE_NEW)->conditions.seed);
    if (before && g_strcmp0(before, after) != 0)
        g_string_append_printf(out, ", %s (old)", before);
    if (after)
        g_string_append_printf(out, ", %s%s", after, g_strcmp0(before, after) ? " (new)" : "");
    return g_string_free(out, FALSE);
}

/* Inputs give their command without quotes. Valgrind's banner alone escapes a few characters with
 * a backslash, so elsewhere an argument that held a space comes back as two. */
static char **command_words(const Profile *profile)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autoptr(GString) word = g_string_new(NULL);

    for (const char *at = profile->command ? profile->command : "";; at++) {
        if (profile->kind == PROFILE_SUMMARY && *at == '\\' && at[1] && strchr(" <>\\", at[1])) {
            g_string_append_c(word, *++at);
        } else if (*at && *at != ' ') {
            g_string_append_c(word, *at);
        } else if (word->len) {
            g_strv_builder_add(words, word->str);
            g_string_truncate(word, 0);
        }
        if (!*at)
            return g_strv_builder_end(words);
    }
}

static void add_arguments(GStrvBuilder *command, char **before, char **after)
{
    if (!g_strv_equal((const char *const *)before, (const char *const *)after)) {
        g_autofree char *old_line = quote_command((const char *const *)before);
        g_autofree char *new_line = quote_command((const char *const *)after);
        g_strv_builder_add_many(command, "--old-args", old_line, "--new-args", new_line, NULL);
    } else if (*after) {
        g_strv_builder_add(command, "--");
        g_strv_builder_addv(command, (const char **)after);
    }
}

/* The `cgdiff run` command for the programs that the inputs name, with OLD and NEW where they name
 * none. NULL if cgdiff cannot take such measurements itself. */
static char *run_command(const Comparison *comparison)
{
    ProfileKind kind = profile_of(comparison, SIDE_NEW)->kind;
    g_auto(GStrv) before = command_words(profile_of(comparison, SIDE_OLD));
    g_auto(GStrv) after = command_words(profile_of(comparison, SIDE_NEW));
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();

    if (kind == PROFILE_TICKY || kind == PROFILE_VALUES)
        return NULL;
    g_strv_builder_add_many(command, "cgdiff", "run", NULL);
    if (kind == PROFILE_PERF || kind == PROFILE_NATIVE)
        g_strv_builder_add(command, "--native");
    if (*before && *after) {
        /* The same command twice means that the program was rebuilt in between. */
        bool rebuilt = g_strv_equal((const char *const *)before, (const char *const *)after);
        g_autofree char *program = g_strconcat(*before, rebuilt ? ".old" : "", NULL);
        g_strv_builder_add_many(command, "--old", program, "--new", *after, NULL);
        add_arguments(command, before + 1, after + 1);
    } else {
        g_strv_builder_add_many(command, "--old", "OLD", "--new", "NEW", "--", "ARGS", NULL);
    }
    g_auto(GStrv) words = g_strv_builder_end(command);
    return quote_command((const char *const *)words);
}

/* In the form of valgrind's options. */
static void say_caches(GString *out, const Profile *profile, const char *lead)
{
    static const char *const NAMES[] = {[CACHE_I1] = "I1", [CACHE_D1] = "D1", [CACHE_LL] = "LL"};

    for (int i = 0; i < CACHE_COUNT; i++) {
        CacheGeometry cache = profile->caches[i];
        if (!cache.size)
            continue;
        g_string_append_printf(out, "%s %s=%" PRIu64 ",%" PRIu64 ",%" PRIu64, lead, NAMES[i],
                               cache.size, cache.ways, cache.line_size);
        lead = "";
    }
}

static void describe_commands(Document *document, const Comparison *comparison)
{
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Profile *profile = profile_of(comparison, side);
        g_auto(GStrv) words = command_words(profile);
        g_autofree char *command = profile->kind == PROFILE_TICKY
                                       ? g_strjoinv(" ", words)
                                       : quote_command((const char *const *)words);
        if (*command && (side == SIDE_OLD ||
                         g_strcmp0(profile->command, profile_of(comparison, SIDE_OLD)->command)))
            document_add(document, BLOCK_COMMAND, "%s", command);
    }
}

static char *describe_inputs(const Comparison *comparison)
{
    const RunSet *before = set_of(comparison, SIDE_OLD), *after = set_of(comparison, SIDE_NEW);
    const char *origin = profile_of(comparison, SIDE_OLD)->origin;
    bool one_input = origin && g_strcmp0(origin, profile_of(comparison, SIDE_NEW)->origin) == 0;

    if (after->reproduce || one_input || !before->label || !after->label)
        return g_strdup("Measured with ");
    return g_strdup_printf("Compared `%s` with `%s`: ", before->label, after->label);
}

static void say_pairing(GString *out, Luck paired)
{
    static const struct {
        Luck luck;
        const char *name;
    } NAMES[] = {{LUCK_ENVIRONMENT, "environment"},
                 {LUCK_RANDOM, "random numbers"},
                 {LUCK_CLOCK, "clocks"},
                 {LUCK_PID, "process ids"}};
    const char *lead = "; the sides shared ";

    if (!(paired & LUCK_CHANCE)) /* "paired rounds" says as much */
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        if (!(paired & NAMES[i].luck))
            continue;
        paired &= ~NAMES[i].luck;
        g_string_append_printf(out, "%s%s", lead, NAMES[i].name);
        lead = paired & (paired - 1) ? ", " : " and ";
    }
}

static char *describe_conditions(const Comparison *comparison)
{
    const Profile *old_run = profile_of(comparison, SIDE_OLD);
    const Profile *new_run = profile_of(comparison, SIDE_NEW);
    g_autofree char *summary = provenance_summary(comparison);
    g_autofree char *inputs = describe_inputs(comparison);
    GString *text = g_string_new(inputs);

    g_string_append(text, summary);
    say_pairing(text, comparison->sampling.paired_on);
    bool caches_differ = memcmp(old_run->caches, new_run->caches, sizeof new_run->caches) != 0;
    if (caches_differ)
        say_caches(text, old_run, "; old caches");
    say_caches(text, new_run, caches_differ ? "; new caches" : "; caches");
    return g_string_free(text, FALSE);
}

/* Why and how to measure again, or NULL if these runs have done all that cgdiff run would. */
static const char *advice(const Comparison *comparison)
{
    if (comparison->sampling.noise_measured)
        return comparison->conclusion.doubt == DOUBT_NOISE && !comparison->sampling.paired
                   ? "Paired runs would have less noise. To make them, run:"
                   : NULL;
    return verdict_is_change(comparison->conclusion.verdict)
               ? "To measure the noise, keep both builds and run:"
               : "To measure the noise and settle the question, keep both builds and run:";
}

static const char *advice_without_command(const Comparison *comparison)
{
    if (comparison->sampling.noise_measured)
        return "";
    return profile_of(comparison, SIDE_NEW)->kind == PROFILE_TICKY
               ? " Ticky counts exactly, so only a program that varies by itself needs more runs."
               : " To measure the noise, compare two folders of repeated runs.";
}

void provenance_describe(Document *document, const Comparison *comparison)
{
    const char *reproduce = set_of(comparison, SIDE_NEW)->reproduce;
    g_autofree char *conditions = describe_conditions(comparison);
    g_autofree char *run = advice(comparison) ? run_command(comparison) : NULL;

    if (reproduce) {
        document_add(document, BLOCK_PARAGRAPH, "%s:", conditions);
        document_add(document, BLOCK_COMMAND, "%s", reproduce);
    } else if (run) {
        document_add(document, BLOCK_PARAGRAPH, "%s. %s", conditions, advice(comparison));
        document_add(document, BLOCK_COMMAND, "%s", run);
    } else {
        document_add(document, BLOCK_PARAGRAPH, "%s.%s", conditions,
                     advice_without_command(comparison));
        describe_commands(document, comparison);
    }
}
