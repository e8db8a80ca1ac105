// `refold describe`: prints what the log knows about some resources, and what was added to them.
#include "engine/base/phrases.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/search.h"
#include "engine/cli/common/setup.h"
#include "engine/cli/common/table.h"
#include "engine/discovering/additions.h"
#include "engine/harm/harm.h"
#include "engine/query/answer_text.h"
#include "engine/query/event_text.h"
#include "engine/query/history.h"
#include "engine/spec/key_parts.h"
#include "engine/spec/label.h"
#include "engine/state/composite.h"
#include "engine/state/in_cluster.h"
#include "refold/export.h"
#include "refold/secret.h"
#include "refold/status.h"

#include <inttypes.h>
#include <stdio.h>

#define RECENT_EVENTS 12
#define LONGEST_VALUE 200
#define USUAL_TIMEOUT_SECONDS 5

// A resource to describe, with its events and the resources that use it.
typedef struct {
    const rf_runtime *runtime;
    rf_arena *arena;
    const rf_resource *resource;
    cli_table users;
    const rf_value *additions;                     // a list of words
    const rf_history_entry *recent[RECENT_EVENTS]; // a ring buffer
    size_t event_count;
} subject;

static cli_table section(const subject *s) {
    return (cli_table){.arena = s->arena, .indent = 2};
}

static const char *label(const subject *s, const char *key) {
    return rf_distinct_label(s->arena, s->runtime->options.catalog, s->runtime->state, key);
}

static const char *ago(const subject *s, int64_t time) {
    return rf_format(s->arena, "%s ago", rf_age_text(s->arena, s->runtime->now - time));
}

static const char *moment(const subject *s, int64_t time) {
    return rf_format(s->arena, "%s (%s)", rf_time_text(s->arena, time, false), ago(s, time));
}

static void add_fact(cli_table *table, const char *name, const char *text) {
    if (!rf_blank(text))
        CLI_ROW(table, name, text);
}

static const char *pairs(rf_arena *arena, const rf_value *map) {
    rf_buf text = {.arena = arena};
    RF_EACH(entry, map) {
        rf_buf_format(&text, "%s%s=%s", text.size ? ", " : "", entry->key,
                      rf_text_of(arena, entry->value));
    }
    return rf_buf_text(&text);
}

static void print_facts(const subject *s, const rf_value *manifest) {
    const rf_resource *resource = s->resource;
    const rf_object_state *object = rf_current(resource);
    cli_table table = {.arena = s->arena};
    add_fact(&table, "Name:", rf_key_name(resource->key));
    add_fact(&table, "Namespace:", rf_key_namespace(s->arena, resource->key));
    add_fact(&table, "Kind:",
             rf_format(s->arena, "%s (%s)", rf_get_str(manifest, "kind"),
                       rf_get_str(manifest, "apiVersion")));
    add_fact(&table, "Labels:", pairs(s->arena, rf_at(manifest, "metadata.labels")));
    add_fact(&table, "Annotations:", pairs(s->arena, rf_at(manifest, "metadata.annotations")));
    add_fact(&table, "Generation:",
             rf_format(s->arena, "%" PRId64 "%s", resource->generation,
                       resource->observed_generation < resource->generation
                           ? " (no worker has acted on it yet)"
                           : ""));
    add_fact(&table, "Created:", moment(s, resource->created));
    if (resource->deleting)
        add_fact(&table, "Deleting since:", moment(s, resource->deletion_requested));
    if (object) {
        add_fact(&table, "External name:", object->identity.id);
        add_fact(&table, "Account:", object->identity.account);
        add_fact(&table, "Region:", object->identity.region);
    }
    const rf_view view = {.state = s->runtime->state, .catalog = s->runtime->options.catalog};
    rf_harm harm = rf_harm_of_deletion(s->arena, &view, resource, object);
    if (object && harm.type && object->observation.presence != RF_ABSENT)
        add_fact(&table, "At stake:", rf_format(s->arena, "deleting it %s", harm.words));
    for (const rf_object_state *old = resource->objects; old; old = old->next)
        if (old != object)
            add_fact(&table, "To be removed:", old->identity.id);
    cli_table_print(&table);
}

static void add_condition(cli_table *table, const subject *s, const char *type,
                          rf_condition condition) {
    CLI_ROW(table, type, condition.status ? "True" : "False", condition.reason,
            ago(s, condition.changed), condition.message);
}

static void print_conditions(const subject *s) {
    cli_table table = section(s);
    add_condition(&table, s, "Ready", rf_full_ready_condition(s->arena, s->resource));
    add_condition(&table, s, "Synced", rf_synced_condition(s->resource));
    cli_table_print_under(&table, "Conditions");
}

static void print_work(const subject *s) {
    const rf_resource *resource = s->resource;
    const rf_intent *intent = resource->intent;
    const rf_failure *failure = resource->failure;
    cli_table table = section(s);
    if (intent) {
        add_fact(&table, "Open call:", rf_intent_text(s->arena, intent));
        add_fact(
            &table, "Attempts:",
            rf_format(s->arena, "%zu, the first %s", intent->attempt_count, ago(s, intent->time)));
        add_fact(&table, "Token:",
                 rf_token(s->arena, rf_log_id(s->runtime->state), resource->partition,
                          intent->offset, intent->nonce));
    }
    if (failure) {
        add_fact(&table, "Failed:",
                 rf_format(s->arena, "to %s it, %s in a row, last %s", rf_verb_name(failure->verb),
                           rf_counted(s->arena, (size_t)failure->count, "time"),
                           ago(s, failure->time)));
        if (!rf_eq(failure->message, rf_resource_trouble(resource)))
            add_fact(&table, "Because:", failure->message);
    }
    if (s->runtime->state->paused)
        add_fact(&table, "Paused:", "all cloud writes are; `refold resume` restarts them");
    cli_table_print_under(&table, "Work");
}

// Adds one row for each field. The fields of a nested object get paths, such as "tags.team".
static void add_fields(cli_table *table, const char *prefix, const rf_value *object) {
    rf_arena *arena = table->arena;
    RF_EACH(field, rf_is(object, RF_OBJECT) ? object : NULL) {
        const char *path = rf_format(arena, "%s%s", prefix, field->key);
        if (rf_is(field->value, RF_OBJECT))
            add_fields(table, rf_format(arena, "%s.", path), field->value);
        else
            add_fact(table, path,
                     rf_one_line(arena, rf_text_of(arena, field->value), LONGEST_VALUE));
    }
}

static void print_fields(const subject *s, const char *title, const rf_value *object) {
    cli_table table = section(s);
    add_fields(&table, "", object);
    cli_table_print_under(&table, title);
}

static void print_composed(const subject *s, const rf_value *status) {
    cli_table table = section(s);
    rf_value *rest = rf_edit(s->arena, status);
    rf_set(s->arena, rest, "resourceRefs", NULL);
    print_fields(s, "Status", rest);
    RF_EACH(ref, rf_get(status, "resourceRefs"))
        CLI_ROW(&table, rf_get_str(ref->value, "kind"), rf_get_str(ref->value, "name"));
    cli_table_print_under(&table, "Made of");
}

static void print_functions(const subject *s) {
    cli_table table = section(s);
    const rf_answer *answer = s->resource->answer;
    RF_EACH(line, answer ? rf_answer_lines(s->arena, rf_json_read(s->arena, answer->json)) : NULL)
        CLI_ROW(&table, rf_str(line->value));
    cli_table_print_under(&table, "Functions");
}

static rf_uses uses_of(const rf_resource *resource) {
    const rf_object_state *object = rf_current(resource);
    if (object)
        return object->uses;
    return resource->intent ? resource->intent->uses : (rf_uses){0};
}

static void print_relations(const subject *s) {
    cli_table table = section(s);
    rf_uses uses = uses_of(s->resource);
    for (size_t i = 0; i < uses.count; i++)
        CLI_ROW(&table, label(s, uses.items[i].resource), uses.items[i].field);
    cli_table_print_under(&table, "Uses");
    cli_table_print_under(&s->users, "Used by");
}

static void print_additions(const subject *s) {
    cli_table table = section(s);
    RF_EACH(words, s->additions)
        CLI_ROW(&table, rf_str(words->value));
    cli_table_print_under(&table, "Added outside refold");
}

static void print_events(const subject *s) {
    cli_table table = section(s);
    size_t skipped = s->event_count > RECENT_EVENTS ? s->event_count - RECENT_EVENTS : 0;
    for (size_t i = skipped; i < s->event_count; i++) {
        const rf_history_entry *entry = s->recent[i % RECENT_EVENTS];
        CLI_ROW(&table, ago(s, entry->time), rf_event_name(entry->type), entry->text);
    }
    bool partial = skipped || rf_runtime_resumed(s->runtime);
    if (partial && !s->event_count)
        CLI_ROW(&table, "none since the local snapshot");
    cli_table_print_under(&table, partial ? "Recent events (`refold history` has all)" : "Events");
}

static void print_subject(subject s) {
    RF_SCRATCH(scratch);
    s.arena = &scratch;
    const rf_value *manifest = rf_json_read(&scratch, s.resource->manifest);
    rf_value *spec = rf_edit(&scratch, rf_get(manifest, "spec"));
    rf_set(&scratch, spec, "forProvider", NULL);
    RF_EACH(each, rf_is_in_cluster(manifest) ? manifest : NULL) // such as a ConfigMap's data
        if (rf_count(each->value) && !rf_eq(each->key, "spec") && !rf_eq(each->key, "metadata"))
            rf_set(&scratch, spec, each->key, each->value);
    print_facts(&s, manifest);
    print_conditions(&s);
    print_work(&s);
    print_fields(&s, "Asked for", rf_merge(&scratch, spec, rf_at(manifest, "spec.forProvider")));
    print_fields(&s, "Last seen in the cloud", rf_at_provider(&scratch, s.resource));
    if (rf_has_composite_status(s.resource))
        print_composed(&s, rf_redacted_value(&scratch, rf_composite_status(&scratch, s.resource)));
    print_functions(&s);
    print_relations(&s);
    print_additions(&s);
    print_events(&s);
}

static void gather(const rf_map *subjects, const rf_state *state, rf_history *history) {
    for (const rf_history_entry *entry; (entry = rf_history_next(history));) {
        subject *s = rf_map_get(subjects, entry->key);
        if (s)
            s->recent[s->event_count++ % RECENT_EVENTS] = entry;
    }
    for (size_t i = 0; i < state->resource_count; i++) {
        rf_uses uses = uses_of(state->resources[i]);
        for (size_t j = 0; j < uses.count; j++) {
            subject *s = rf_map_get(subjects, uses.items[j].resource);
            if (s)
                CLI_ROW(&s->users, label(s, state->resources[i]->key), uses.items[j].field);
        }
    }
}

// The cloud shows only the present, so a past moment or an export gets no check. A person without
// credentials or a network still gets the rest, and soon.
static const rf_value *find_additions(const cli_args *args, const rf_runtime *runtime,
                                      const rf_matches *found) {
    rf_runtime_options options = runtime->options;
    if (options.moment || rf_ends(options.log.location, RF_EXPORT_SUFFIX))
        return NULL;
    if (!args->texts[FLAG_TIMEOUT]) {
        options.timeout = USUAL_TIMEOUT_SECONDS * RF_SECOND;
        options.timeout_text = rf_format(args->arena, "%ds", USUAL_TIMEOUT_SECONDS);
    }
    rf_value *keys = rf_list(args->arena);
    for (size_t i = 0; i < found->count; i++)
        if (!rf_has_composite_status(found->resources[i]))
            rf_push(args->arena, keys, rf_string(args->arena, found->resources[i]->key));
    rf_additions additions = rf_find_additions(args->arena, runtime->state, keys, &options);
    RF_EACH(line, additions.failures)
        cli_warning("what was added outside refold may be missing: %s", rf_str(line->value));
    return additions.found;
}

static cli_status describe_found(const cli_args *args, rf_runtime *runtime, void *context) {
    rf_history *history = context;
    rf_matches found;
    rf_error err;
    if (!rf_search_run(history->search, runtime->state, &found, &err))
        return cli_report(&err);
    subject *subjects = RF_NEW(&history->arena, subject, found.count + 1);
    const rf_value *additions = find_additions(args, runtime, &found);
    rf_map by_key = {0};
    for (size_t i = 0; i < found.count; i++) {
        subjects[i] = (subject){runtime, &history->arena, .resource = found.resources[i]};
        subjects[i].users = section(&subjects[i]);
        subjects[i].additions = rf_get(additions, found.resources[i]->key);
        rf_map_put(&by_key, found.resources[i]->key, &subjects[i]);
    }
    gather(&by_key, runtime->state, history);
    rf_map_free(&by_key);
    for (size_t i = 0; i < found.count; i++) {
        printf("%s", i ? "\n\n" : "");
        print_subject(subjects[i]);
    }
    return cli_report_none_or_missing(args, &found);
}

cli_status cli_describe(const cli_args *args) {
    rf_search search;
    cli_status parsed = cli_search_parse_kinds(args, &search);
    if (parsed != CLI_DONE)
        return parsed;
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    options.from_snapshot = true;
    rf_history history = {
        .catalog = args->catalog, .search = &search, .since = INT64_MIN, .until = RF_NEVER};

    cli_status status = cli_with_history(args, &options, &history, describe_found, &history);
    rf_history_free(&history);
    return status;
}
