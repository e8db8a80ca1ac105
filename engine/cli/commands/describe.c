#include "engine/cli/output.h"
#include "engine/cli/table.h"
#include "engine/harm/harm.h"
#include "engine/query/event_text.h"
#include "engine/query/history.h"
#include "engine/state/composite.h"
#include "refold/secret.h"
#include "refold/status.h"

#include <inttypes.h>
#include <stdio.h>

#define RECENT_EVENTS 12
#define LONGEST_VALUE 200

// One resource, with what must be gathered for it from the whole log.
typedef struct {
    const cli_session *session;
    rf_arena *arena;
    const rf_resource *resource;
    cli_table users;
    const cli_entry *recent[RECENT_EVENTS]; // a ring
    size_t event_count;
} subject;

static cli_table section(const subject *it) {
    return (cli_table){.arena = it->arena, .indent = 2};
}

static const char *label(const subject *it, const char *key) {
    return rf_resource_label(it->arena, it->session->args->catalog, key);
}

static const char *ago(const subject *it, int64_t time) {
    return rf_format(it->arena, "%s ago", cli_age(it->arena, it->session->now - time));
}

static const char *moment(const subject *it, int64_t time) {
    return rf_format(it->arena, "%s (%s)", rf_time_text(it->arena, time, false), ago(it, time));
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

static void print_facts(const subject *it, const rf_value *manifest) {
    const rf_resource *resource = it->resource;
    const rf_object_state *object = rf_current(resource);
    cli_table table = {.arena = it->arena};
    add_fact(&table, "Name:", cli_key_name(resource->key));
    add_fact(&table, "Namespace:", cli_key_namespace(it->arena, resource->key));
    add_fact(&table, "Kind:",
             rf_format(it->arena, "%s (%s)", rf_get_str(manifest, "kind"),
                       rf_get_str(manifest, "apiVersion")));
    add_fact(&table, "Labels:", pairs(it->arena, rf_at(manifest, "metadata.labels")));
    add_fact(&table, "Annotations:", pairs(it->arena, rf_at(manifest, "metadata.annotations")));
    add_fact(&table, "Generation:",
             rf_format(it->arena, "%" PRId64 "%s", resource->generation,
                       resource->observed_generation < resource->generation
                           ? " (no worker has acted on it yet)"
                           : ""));
    add_fact(&table, "Created:", moment(it, resource->created));
    if (resource->deleting)
        add_fact(&table, "Deleting since:", moment(it, resource->deletion_requested));
    if (object) {
        add_fact(&table, "External name:", object->identity.id);
        add_fact(&table, "Account:", object->identity.account);
        add_fact(&table, "Region:", object->identity.region);
    }
    const rf_view view = {.state = it->session->state, .catalog = it->session->args->catalog};
    rf_harm harm = rf_harm_of_deletion(it->arena, &view, resource, object);
    if (object && harm.type && object->observation.presence != RF_ABSENT)
        add_fact(&table, "At stake:", rf_format(it->arena, "deleting it %s", harm.words));
    for (const rf_object_state *old = resource->objects; old; old = old->next)
        if (old != object)
            add_fact(&table, "To be removed:", old->identity.id);
    cli_table_print(&table);
}

static void add_condition(cli_table *table, const subject *it, const char *type,
                          rf_condition condition) {
    CLI_ROW(table, type, condition.status ? "True" : "False", condition.reason,
            ago(it, condition.changed), condition.message);
}

static void print_conditions(const subject *it) {
    cli_table table = section(it);
    add_condition(&table, it, "Ready", rf_ready_condition(it->resource));
    add_condition(&table, it, "Synced", rf_synced_condition(it->resource));
    cli_table_print_under(&table, "Conditions");
}

static void print_work(const subject *it) {
    const rf_resource *resource = it->resource;
    const rf_intent *intent = resource->intent;
    const rf_failure *failure = resource->failure;
    cli_table table = section(it);
    if (intent) {
        add_fact(&table, "Open call:", cli_tell_intent(it->arena, intent));
        add_fact(&table, "Attempts:",
                 rf_format(it->arena, "%zu, the first %s", intent->attempt_count,
                           ago(it, intent->time)));
        add_fact(&table, "Token:",
                 rf_token(it->arena, rf_log_id(it->session->state), resource->partition,
                          intent->offset, intent->nonce));
    }
    if (failure) {
        add_fact(&table, "Failed:",
                 rf_format(it->arena, "to %s it, %s in a row, last %s", rf_verb_name(failure->verb),
                           cli_counted(it->arena, (size_t)failure->count, "time"),
                           ago(it, failure->time)));
        if (!rf_eq(failure->message, cli_tell_trouble(resource)))
            add_fact(&table, "Because:", failure->message);
    }
    if (it->session->state->paused)
        add_fact(&table, "Paused:", "all cloud writes are; `refold resume` restarts them");
    cli_table_print_under(&table, "Work");
}

// One row for each field, with the fields of objects as paths.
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

static void print_fields(const subject *it, const char *title, const rf_value *object) {
    cli_table table = section(it);
    add_fields(&table, "", object);
    cli_table_print_under(&table, title);
}

static void print_composed(const subject *it, const rf_value *status) {
    cli_table table = section(it);
    rf_value *rest = rf_edit(it->arena, status);
    rf_set(it->arena, rest, "resourceRefs", NULL);
    print_fields(it, "Status", rest);
    RF_EACH(ref, rf_get(status, "resourceRefs"))
        CLI_ROW(&table, rf_get_str(ref->value, "kind"), rf_get_str(ref->value, "name"));
    cli_table_print_under(&table, "Made of");
}

static rf_uses uses_of(const rf_resource *resource) {
    const rf_object_state *object = rf_current(resource);
    if (object)
        return object->uses;
    return resource->intent ? resource->intent->uses : (rf_uses){0};
}

static void print_relations(const subject *it) {
    cli_table table = section(it);
    rf_uses uses = uses_of(it->resource);
    for (size_t i = 0; i < uses.count; i++)
        CLI_ROW(&table, label(it, uses.items[i].resource), uses.items[i].field);
    cli_table_print_under(&table, "Uses");
    cli_table_print_under(&it->users, "Used by");
}

static void print_events(const subject *it) {
    cli_table table = section(it);
    size_t skipped = it->event_count > RECENT_EVENTS ? it->event_count - RECENT_EVENTS : 0;
    for (size_t i = skipped; i < it->event_count; i++) {
        const cli_entry *entry = it->recent[i % RECENT_EVENTS];
        CLI_ROW(&table, ago(it, entry->time), rf_event_name(entry->type), entry->text);
    }
    bool partial = skipped || it->session->cache.resumed;
    if (partial && !it->event_count)
        CLI_ROW(&table, "none since the local snapshot");
    cli_table_print_under(&table, partial ? "Recent events (`refold history` has all)" : "Events");
}

static void print_subject(subject it) {
    RF_SCRATCH(scratch);
    it.arena = &scratch;
    const rf_value *manifest = rf_json_read(&scratch, it.resource->manifest);
    rf_value *spec = rf_edit(&scratch, rf_get(manifest, "spec"));
    rf_set(&scratch, spec, "forProvider", NULL);
    print_facts(&it, manifest);
    print_conditions(&it);
    print_work(&it);
    print_fields(&it, "Asked for", rf_merge(&scratch, spec, rf_at(manifest, "spec.forProvider")));
    print_fields(&it, "Last seen in the cloud", rf_at_provider(&scratch, it.resource));
    if (rf_has_composite_status(it.resource))
        print_composed(&it,
                       rf_redacted_value(&scratch, rf_composite_status(&scratch, it.resource)));
    print_relations(&it);
    print_events(&it);
}

static void gather(const rf_map *subjects, const rf_state *state, cli_story *story) {
    for (const cli_entry *entry; (entry = cli_story_next(story));) {
        subject *it = rf_map_get(subjects, entry->key);
        if (it)
            it->recent[it->event_count++ % RECENT_EVENTS] = entry;
    }
    for (size_t i = 0; i < state->resource_count; i++) {
        rf_uses uses = uses_of(state->resources[i]);
        for (size_t j = 0; j < uses.count; j++) {
            subject *it = rf_map_get(subjects, uses.items[j].resource);
            if (it)
                CLI_ROW(&it->users, label(it, state->resources[i]->key), uses.items[j].field);
        }
    }
}

static cli_status describe_found(cli_session *session, void *context) {
    cli_story *story = context;
    cli_found found;
    rf_error err;
    if (!cli_query_run(story->query, session->state, &found, &err))
        return cli_report(&err);
    subject *subjects = RF_NEW(&story->arena, subject, found.count + 1);
    rf_map by_key = {0};
    for (size_t i = 0; i < found.count; i++) {
        subjects[i] = (subject){session, &story->arena, .resource = found.resources[i]};
        subjects[i].users = section(&subjects[i]);
        rf_map_put(&by_key, found.resources[i]->key, &subjects[i]);
    }
    gather(&by_key, session->state, story);
    rf_map_free(&by_key);
    for (size_t i = 0; i < found.count; i++) {
        printf("%s", i ? "\n\n" : "");
        print_subject(subjects[i]);
    }
    if (!found.count && !story->query->named)
        cli_say("No resources found");
    return cli_report_missing(session->args, &found);
}

cli_status cli_describe(const cli_args *args) {
    cli_query query;
    rf_error err;
    if (!rf_count(args->operands))
        return cli_misuse(args, "no kind given");
    if (!cli_query_parse(args, &query, &err))
        return cli_report(&err);
    cli_session session = {.args = args, .role = CLI_READS, .resumes = true};
    cli_story story = {.session = &session, .query = &query, .since = INT64_MIN, .until = RF_NEVER};
    session.hooks = cli_story_hooks(&story);
    cli_status status = cli_session_with(&session, describe_found, &story);
    cli_story_free(&story);
    return status;
}
