/* Each function serves both directions. While writing, every field keeps its value. */
#include "store/fields.h"

#include <stdlib.h>

#include "base/names.h"
#include "model/notice.h"
#include "parsers/limits.h"

static const char *required_string(Wire *wire, const char *value)
{
    value = wire_string(wire, value);
    return wire_require(wire, value != NULL) ? value : "";
}

static void transfer_owned(Wire *wire, char **field)
{
    const char *value = wire_string(wire, *field);
    if (wire_is_reading(wire))
        *field = g_strdup(value);
}

static NoticeField transfer_field(Wire *wire, NoticeField field)
{
    field.name = required_string(wire, field.name);
    field.text = wire_string(wire, field.text);
    field.is_number = !field.text;
    if (field.is_number)
        field.number = wire_real(wire, field.number);
    return field;
}

static void write_notice(Wire *wire, const Notice *notice)
{
    wire_string(wire, notice->code);
    for (size_t i = 0, count = wire_count(wire, notice->fields->len); i < count; i++)
        transfer_field(wire, *notice_field(notice, i));
}

static Notice *read_notice(Wire *wire, unsigned version)
{
    const char *first = required_string(wire, NULL);
    Notice *notice = notice_new(version == 1 ? NOTICE_SENTENCE : first);

    if (version == 1)
        notice_add_field(notice, &(NoticeField)FIELD_TEXT("text", first));
    for (size_t count = version == 1 ? 0 : wire_count(wire, 0); count > 0; count--) {
        NoticeField field = transfer_field(wire, (NoticeField){0});
        notice_add_field(notice, &field);
    }
    return notice;
}

static void transfer_notices(Wire *wire, GPtrArray *notices, unsigned version)
{
    for (size_t i = 0, count = wire_count(wire, notices->len); i < count; i++) {
        if (wire_is_reading(wire))
            g_ptr_array_add(notices, read_notice(wire, version));
        else
            write_notice(wire, notices->pdata[i]);
    }
}

/* Sorted, so that equal sets give equal bytes. */
static gpointer *sorted_keys(GHashTable *table)
{
    guint count;
    gpointer *keys = g_hash_table_get_keys_as_array(table, &count);

    qsort(keys, count, sizeof *keys, names_order);
    return keys;
}

static void write_texts(Wire *wire, GHashTable *texts)
{
    g_autofree gpointer *files = sorted_keys(texts);

    for (size_t i = 0, count = wire_count(wire, g_hash_table_size(texts)); i < count; i++) {
        wire_string(wire, files[i]);
        wire_string(wire, g_hash_table_lookup(texts, files[i]));
    }
}

static void read_texts(Wire *wire, GHashTable *texts)
{
    for (size_t count = wire_count(wire, 0); count > 0; count--) {
        char *file = g_strdup(required_string(wire, NULL));
        g_hash_table_insert(texts, file, g_strdup(required_string(wire, NULL)));
    }
}

/* A total goes as two doubles, whose sum holds any 64-bit count exactly on every machine. */
static Counter transfer_counter(Wire *wire, Counter counter)
{
    counter.name = required_string(wire, counter.name);
    counter.unit = wire_string(wire, counter.unit);
    double high = wire_real(wire, (double)counter.total);
    counter.total = (long double)high + wire_real(wire, (double)(counter.total - high));
    counter.std_error = wire_real(wire, counter.std_error);
    counter.repeats = wire_bounded(wire, counter.repeats, G_MAXUINT);
    counter.running = wire_real(wire, counter.running);
    return counter;
}

static void read_counter(Wire *wire, Profile *profile, bool by_site)
{
    Counter read = transfer_counter(wire, (Counter){0});
    Counter *added = by_site ? profile_add_site_counter(profile, read.name)
                             : profile_add_counter(profile, read.name, 0);

    wire_require(wire, added != NULL);
    if (!added)
        return;
    read.name = added->name;
    read.unit = names_intern(profile->names, read.unit);
    *added = read;
}

static void transfer_counters(Wire *wire, Profile *profile)
{
    size_t count = wire_bounded(wire, (unsigned)profile->n_counters, LIMIT_ALL_COUNTERS);
    size_t by_site = wire_bounded(wire, (unsigned)profile->n_site_counters, LIMIT_COUNTERS);

    for (size_t c = 0; c < count && wire_require(wire, by_site <= count); c++) {
        if (wire_is_reading(wire))
            read_counter(wire, profile, c < by_site);
        else
            transfer_counter(wire, profile->counters[c]);
    }
    for (size_t i = 0, n = wire_count(wire, profile->absent->len); i < n; i++) {
        if (wire_is_reading(wire))
            g_ptr_array_add(profile->absent,
                            (gpointer)names_intern(profile->names, required_string(wire, NULL)));
        else
            wire_string(wire, profile->absent->pdata[i]);
    }
}

static void transfer_name(Wire *wire, Profile *profile, const char **field)
{
    const char *value = wire_string(wire, *field);
    if (wire_is_reading(wire))
        *field = names_intern(profile->names, value);
}

static void transfer_profile(Wire *wire, Profile *profile)
{
    profile->kind = wire_bounded(wire, profile->kind, PROFILE_VALUES);
    profile->detail = wire_bounded(wire, profile->detail, DETAIL_ADDRESS);
    transfer_name(wire, profile, &profile->origin);
    transfer_name(wire, profile, &profile->command);
    transfer_name(wire, profile, &profile->creator);
    for (CacheGeometry *cache = profile->caches; cache < profile->caches + CACHE_COUNT; cache++) {
        cache->size = wire_number(wire, cache->size);
        cache->ways = wire_number(wire, cache->ways);
        cache->line_size = wire_number(wire, cache->line_size);
    }
    transfer_counters(wire, profile);
}

static void transfer_run(Wire *wire, Run *run)
{
    run->role = wire_bounded(wire, run->role, RUN_ROLES - 1);
    run->round = wire_bounded(wire, run->round, LIMIT_RUNS);
    run->build = wire_bounded(wire, run->build, LIMIT_RUNS);
    run->seed = wire_number(wire, run->seed);
    transfer_owned(wire, &run->output);
    transfer_profile(wire, run->profile);
}

static void transfer_runs(Wire *wire, RunSet *set)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    unsigned count = wire_bounded(wire, set->runs->len, LIMIT_RUNS);

    for (unsigned i = 0; i < count && !wire_is_broken(wire); i++) {
        if (wire_is_reading(wire))
            g_ptr_array_add(set->runs,
                            g_memdup2(&(Run){.profile = profile_new(0, 0)}, sizeof(Run)));
        Run *run = runset_run(set, i);
        transfer_run(wire, run);
        size_t place = (size_t)run->round * RUN_ROLES + run->role;
        wire_require(wire, g_hash_table_add(seen, GSIZE_TO_POINTER(place)));
    }
}

static void transfer_flags(Wire *wire, RunConditions *conditions)
{
    enum { SEQUENTIAL = 1, CALLS_RELINKED = 2 };
    unsigned flags = wire_bounded(
        wire, conditions->sequential * SEQUENTIAL | conditions->calls_relinked * CALLS_RELINKED,
        SEQUENTIAL | CALLS_RELINKED);

    conditions->sequential = flags & SEQUENTIAL;
    conditions->calls_relinked = flags & CALLS_RELINKED;
}

void fields_transfer(Wire *wire, RunSet *set, unsigned version, bool with_sources)
{
    transfer_owned(wire, &set->label);
    transfer_owned(wire, &set->conditions.pairing);
    transfer_owned(wire, &set->program.identity);
    transfer_owned(wire, &set->reproduce);
    transfer_owned(wire, &set->conditions.method);
    set->conditions.seed = wire_number(wire, set->conditions.seed);
    transfer_flags(wire, &set->conditions);
    set->options.per = wire_real(wire, set->options.per);
    transfer_notices(wire, set->warnings, version);
    transfer_notices(wire, set->notes, version);
    if (wire_is_reading(wire))
        read_texts(wire, set->program.sources);
    else if (with_sources)
        write_texts(wire, set->program.sources);
    else
        wire_count(wire, 0);
    transfer_runs(wire, set);
}

static void transfer_code_digest(Wire *wire, CodeDigest *code_digest)
{
    guint known = g_hash_table_size(code_digest->symbols);
    g_autofree gpointer *symbols = sorted_keys(code_digest->symbols);

    code_digest->data = wire_number(wire, code_digest->data);
    code_digest->variables = wire_number(wire, code_digest->variables);
    code_digest->addresses = wire_number(wire, code_digest->addresses);
    code_digest->is_fixed = wire_bounded(wire, code_digest->is_fixed, true);
    for (size_t i = 0, count = wire_count(wire, known); i < count; i++) {
        if (wire_is_reading(wire)) {
            const char *symbol = required_string(wire, NULL);
            code_digest_add_symbol(code_digest, symbol, wire_bounded(wire, 0, G_MAXUINT32));
        } else {
            wire_string(wire, symbols[i]);
            wire_number(wire,
                        GPOINTER_TO_UINT(g_hash_table_lookup(code_digest->symbols, symbols[i])));
        }
    }
}

static void transfer_judgement(Wire *wire, RunSet *set)
{
    transfer_owned(wire, &set->options.decide);
    set->options.n_tests = wire_bounded(wire, set->options.n_tests, G_MAXUINT);
}

/* It may end before either part. It paired the environment alone, and a run's output was only the
 * digest of its standard output. */
static void read_version_1(Wire *wire, RunSet *set)
{
    if (wire_remaining(wire))
        transfer_code_digest(wire, &set->program.code_digest);
    if (wire_remaining(wire))
        transfer_judgement(wire, set);
    set->conditions.paired = set->conditions.pairing ? LUCK_ENVIRONMENT : 0;
    for (guint i = 0; i < set->runs->len; i++) {
        g_autofree char *digest = runset_run(set, i)->output;
        runset_run(set, i)->output =
            digest ? g_strconcat(digest, " " RUN_STANDARD_OUTPUT "\n", NULL) : NULL;
    }
}

void fields_transfer_tail(Wire *wire, RunSet *set, unsigned version)
{
    if (version == 1) {
        read_version_1(wire, set);
        return;
    }
    transfer_code_digest(wire, &set->program.code_digest);
    transfer_judgement(wire, set);
    set->options.output_may_differ = wire_bounded(wire, set->options.output_may_differ, true);
    set->conditions.paired = wire_bounded(wire, set->conditions.paired, LUCK_ALL);
    set->conditions.varies = wire_bounded(wire, set->conditions.varies, LUCK_ALL);
    transfer_owned(wire, &set->repeated);
    for (guint i = 0; i < set->runs->len; i++)
        runset_run(set, i)->draws = wire_number(wire, runset_run(set, i)->draws);

    /* The content ends here if the set has no instructions. */
    if (wire_is_reading(wire) && wire_remaining(wire))
        read_texts(wire, set->program.instructions);
    else if (!wire_is_reading(wire) && g_hash_table_size(set->program.instructions) &&
             runset_run_by_address(set))
        write_texts(wire, set->program.instructions);
}
