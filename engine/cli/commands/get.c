// `refold get`: prints resources as a table, JSON or YAML, once or as they change.
#include "engine/base/phrases.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/commands/get_revisions.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/search.h"
#include "engine/cli/common/setup.h"
#include "engine/cli/common/table.h"
#include "engine/cli/kubectl/formats.h"
#include "engine/cli/rollback/manifests.h"
#include "engine/query/secret.h"
#include "engine/query/watch.h"
#include "engine/spec/key_parts.h"
#include "engine/spec/label.h"
#include "refold/manifest.h"
#include "refold/status.h"
#include "refold/yaml.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    rf_search search;
    cli_fields *fields; // NULL unless -o chooses the fields
} query;

typedef struct {
    bool namespace, kind, wide, labels;
    rf_buf kinds; // of the rows so far, and then NULL; kinds that share a name get their groups
} columns;

static columns columns_for(const cli_args *args) {
    columns shown = {.namespace = cli_on(args, FLAG_ALL_NAMESPACES),
                     .wide = rf_eq(cli_text(args, FLAG_OUTPUT), "wide"),
                     .labels = cli_on(args, FLAG_SHOW_LABELS),
                     .kinds = {.arena = args->arena}};
    rf_buf_add(&shown.kinds, &(const rf_kind *){NULL}, sizeof(const rf_kind *));
    return shown;
}

static const rf_kind **kinds_of(const columns *shown) {
    return (const rf_kind **)(void *)shown->kinds.data;
}

static void note_kinds(columns *shown, const rf_catalog *catalog, const rf_matches *found) {
    for (size_t i = 0; i < found->count; i++) {
        const rf_kind *kind = rf_kind_of_key(catalog, found->resources[i]->key);
        const rf_kind **slot = kinds_of(shown);
        while (*slot && *slot != kind)
            slot++;
        if (*slot || !kind)
            continue;
        *slot = kind;
        rf_buf_add(&shown->kinds, &(const rf_kind *){NULL}, sizeof(const rf_kind *));
    }
}

static const char *kind_cell(rf_arena *arena, const rf_runtime *runtime, const columns *shown,
                             const char *key) {
    const rf_kind *kind = rf_kind_of_key(runtime->options.catalog, key);
    if (!kind)
        return key;
    const char *in_table = rf_kind_word_among(arena, kind, kinds_of(shown));
    const char *in_messages = rf_kind_word(arena, runtime->options.catalog, runtime->state, key);
    return strlen(in_table) > strlen(in_messages) ? in_table : in_messages;
}

static const char *labels_cell(rf_arena *arena, const rf_resource *resource) {
    rf_buf cell = {.arena = arena};
    RF_EACH(label, rf_at(rf_json_read(arena, resource->manifest), "metadata.labels"))
        rf_buf_format(&cell, "%s%s=%s", cell.size ? "," : "", label->key,
                      rf_text_of(arena, label->value));
    return cell.size ? rf_buf_text(&cell) : "<none>";
}

static const char *when(bool shown, const char *cell) {
    return shown ? cell : NULL;
}

static const char *or_dash(const char *text) {
    return rf_blank(text) ? "-" : text;
}

static const char *truth(rf_condition condition) {
    return condition.status ? "True" : "False";
}

static void add_row(cli_table *table, const rf_runtime *runtime, columns shown,
                    const rf_resource *resource) {
    RF_SCRATCH(scratch);
    const char *kind = shown.kind ? kind_cell(&scratch, runtime, &shown, resource->key) : NULL;
    const rf_object_state *object = rf_current(resource);
    rf_identity where = object ? object->identity : (rf_identity){0};
    rf_condition ready = rf_ready_condition(resource), synced = rf_synced_condition(resource);
    const char *message = rf_blank(synced.message) ? ready.message : synced.message;
    bool gone = !rf_exists(resource);
    if (rf_blank(message))
        message = ready.status ? "" : ready.reason;
    CLI_ROW(table, when(shown.namespace, or_dash(rf_key_namespace(&scratch, resource->key))),
            rf_key_name(resource->key), kind, gone ? "Deleted" : truth(ready),
            gone ? "-" : truth(synced), or_dash(where.id),
            rf_age_text(&scratch, runtime->now - resource->created),
            when(shown.wide, or_dash(where.region)), when(shown.wide, or_dash(where.account)),
            when(shown.wide, gone ? "" : message),
            shown.labels ? labels_cell(&scratch, resource) : NULL);
}

static void add_heading(cli_table *table, columns shown) {
    CLI_ROW(table, when(shown.namespace, "NAMESPACE"), "NAME", when(shown.kind, "KIND"), "READY",
            "SYNCED", "EXTERNAL-NAME", "AGE", when(shown.wide, "REGION"),
            when(shown.wide, "ACCOUNT"), when(shown.wide, "MESSAGE"), when(shown.labels, "LABELS"));
}

static void print_table(const cli_args *args, const rf_runtime *runtime, const rf_search *search,
                        const rf_matches *found) {
    RF_SCRATCH(scratch);
    columns shown = columns_for(args);
    note_kinds(&shown, args->catalog, found);
    shown.kind = !rf_count(args->operands) || search->targets->category || !kinds_of(&shown)[0] ||
                 kinds_of(&shown)[1];
    cli_table table = {.arena = &scratch};
    if (!cli_on(args, FLAG_NO_HEADERS))
        add_heading(&table, shown);
    for (size_t i = 0; i < found->count; i++)
        add_row(&table, runtime, shown, found->resources[i]);
    cli_table_print(&table);
}

static void print_indented(const char *text, const char *first, const char *others) {
    for (const char *line = text; *line;) {
        int length = (int)strcspn(line, "\n");
        if (line == text)
            printf("%s%.*s", first, length, line);
        else
            printf("\n%s%.*s", length ? others : "", length, line);
        line += length + (line[length] == '\n');
    }
}

static void print_object(const rf_resource *resource, bool json, const char *first,
                         const char *others) {
    RF_SCRATCH(scratch);
    const rf_value *object = rf_status_object(&scratch, resource);
    print_indented(json ? rf_json_pretty(&scratch, object) : rf_yaml(&scratch, object), first,
                   others);
}

// Prints a Kubernetes List one item at a time, so that a long list needs no more memory than a
// short one.
static void print_list(const rf_matches *found, bool json) {
    printf(json ? "{\n  \"apiVersion\": \"v1\",\n  \"items\": [" : "apiVersion: v1\nitems:");
    for (size_t i = 0; i < found->count; i++) {
        printf(json && i ? ",\n" : "\n");
        print_object(found->resources[i], json, json ? "    " : "- ", json ? "    " : "  ");
    }
    if (json)
        printf("%s],\n  \"kind\": \"List\"\n}\n", found->count ? "\n  " : "");
    else
        printf("%s\nkind: List\n", found->count ? "" : " []");
}

static void say_none(const cli_args *args, const rf_runtime *runtime) {

    bool elsewhere = false;
    for (size_t i = 0; i < runtime->state->resource_count && !elsewhere; i++) {
        const rf_resource *resource = runtime->state->resources[i];
        elsewhere = rf_exists(resource) && *rf_key_namespace(args->arena, resource->key);
    }
    cli_say("No resources found in %s%s", runtime->log ? runtime->log->name : CLI_DEFAULT_LOG,
            elsewhere && !cli_on(args, FLAG_ALL_NAMESPACES) ? "; -A looks in every namespace" : "");
}

static const rf_value *watched_object(rf_arena *arena, const rf_resource *resource) {
    if (rf_exists(resource))
        return rf_status_object(arena, resource);
    rf_value *gone = rf_object(arena);
    rf_set_str(arena, gone, "deleted", resource->key);
    return gone;
}

// A deleted resource has no fields, and is left out.
static bool print_fields(cli_fields *fields, const rf_matches *found, bool as_list, rf_error *err) {
    RF_SCRATCH(scratch);
    rf_value *objects = rf_list(&scratch);
    for (size_t i = 0; i < found->count; i++)
        if (rf_exists(found->resources[i]))
            rf_push(&scratch, objects, rf_status_object(&scratch, found->resources[i]));
    return cli_fields_print(fields, objects, as_list, err);
}

typedef struct {
    const cli_args *args;
    const rf_runtime *runtime;
    cli_fields *fields;
    columns shown;
    rf_watch watch;
    // The table keeps its column widths between batches. The widths are zero until the heading has
    // been added.
    cli_table table;
} watcher;

static void print_batch(watcher *watching, const rf_matches *found) {
    RF_SCRATCH(scratch);
    const cli_args *args = watching->args;
    const char *format = cli_text(args, FLAG_OUTPUT);
    if (watching->fields) {
        rf_error err;
        if (!print_fields(watching->fields, found, false, &err))
            cli_warn(err.text); // the path may fit later, so the watch goes on
        return;
    }
    note_kinds(&watching->shown, args->catalog, found);
    cli_table table = watching->table;
    table.arena = &scratch;
    for (size_t i = 0; i < found->count; i++) {
        const rf_resource *resource = found->resources[i];
        if (rf_eq(format, "json")) {
            puts(rf_json_line(&scratch, watched_object(&scratch, resource)));
        } else if (rf_eq(format, "yaml")) {
            printf("---\n%s", rf_yaml(&scratch, watched_object(&scratch, resource)));
        } else if (rf_eq(format, "name")) {
            cli_result("%s", resource->key);
        } else {
            if (!table.widths[0] && !cli_on(args, FLAG_NO_HEADERS))
                add_heading(&table, watching->shown);
            add_row(&table, watching->runtime, watching->shown, resource);
        }
    }
    cli_table_print(&table);
    memcpy(watching->table.widths, table.widths, sizeof table.widths);
}

static void print_changes(void *context) {
    RF_SCRATCH(scratch);
    watcher *watching = context;
    rf_matches changed = rf_watch_changes(&scratch, &watching->watch);
    if (changed.count)
        print_batch(watching, &changed);
}

static cli_status watch(const cli_args *args, rf_runtime *runtime, const query *asked,
                        const rf_matches *found, bool any_field) {
    watcher watching = {args, runtime, asked->fields, columns_for(args),
                        .watch = {&asked->search, .any_field = any_field}};
    watching.shown.kind =
        !asked->search.targets->ids || strpbrk(rf_str(rf_item(args->operands, 0)), ",/");
    runtime->hooks = rf_watch_start(&watching.watch, found);
    print_batch(&watching, found);
    cli_status status = cli_follow(runtime, print_changes, &watching);
    runtime->hooks = (rf_worker_hooks){0};
    rf_watch_free(&watching.watch);
    return status;
}

static cli_status reveal(const cli_args *args, const query *asked, const rf_state *state) {
    rf_arena *arena = args->arena;
    const rf_search *search = &asked->search;
    const rf_search_target *target = search->targets;
    if (!search->named || search->count != 1 || !rf_has_str(target->ids, RF_SECRET_ID) ||
        cli_on(args, FLAG_WATCH))
        return cli_misuse(args, "--reveal shows one Secret.v1, by name, once");
    const char *namespace = target->namespace ? target->namespace : "default";
    const rf_value *secret = rf_find_secret(arena, args->catalog, state, namespace, target->name);
    if (!secret) {
        cli_error("Secret \"%s\" not found in the namespace %s; -n names another", target->name,
                  namespace);
        return CLI_FAILED;
    }
    rf_error err;
    secret = rf_reveal_secret(arena, args->keys, secret, &err);
    if (!secret)
        return cli_report(&err);
    if (asked->fields) {
        rf_value *only = rf_list(arena);
        rf_push(arena, only, secret);
        return cli_fields_print(asked->fields, only, false, &err) ? CLI_DONE : cli_report(&err);
    }
    if (rf_eq(cli_text(args, FLAG_OUTPUT), "json"))
        (void)puts(rf_json_pretty(arena, secret));
    else
        (void)fputs(rf_yaml(arena, secret), stdout);
    return CLI_DONE;
}

static cli_status print_found(const cli_args *args, rf_runtime *runtime, void *context) {
    const query *asked = context;
    const rf_search *search = &asked->search;
    const char *format = cli_text(args, FLAG_OUTPUT);
    bool json = rf_eq(format, "json"), whole = json || rf_eq(format, "yaml");
    rf_matches found;
    rf_error err;
    if (cli_on(args, FLAG_REVEAL))
        return reveal(args, asked, runtime->state);
    if (!rf_search_run(search, runtime->state, &found, &err))
        return cli_report(&err);
    if (cli_on(args, FLAG_WATCH))
        return cli_report_missing(args, &found) == CLI_DONE
                   ? watch(args, runtime, asked, &found, whole || asked->fields)
                   : CLI_FAILED;
    bool as_list = !search->named || search->count > 1;
    if (asked->fields) {
        if ((as_list || found.count) && !print_fields(asked->fields, &found, as_list, &err))
            return cli_report(&err);
    } else if (whole && as_list) {
        print_list(&found, json);
    } else if (whole && found.count) {
        print_object(found.resources[0], json, "", "");
        putchar('\n');
    } else if (rf_eq(format, "name")) {
        for (size_t i = 0; i < found.count; i++)
            cli_result("%s", found.resources[i]->key);
    } else if (found.count) {
        print_table(args, runtime, search, &found);
        if (runtime->state->paused)
            cli_warn("all cloud writes are paused; `refold resume` restarts them");
    } else if (!search->named) {
        say_none(args, runtime);
    }
    return cli_report_missing(args, &found);
}

cli_status cli_get(const cli_args *args) {
    query asked;
    rf_search *search = &asked.search;
    rf_error err;
    if (args->texts[FLAG_AT] && cli_on(args, FLAG_WATCH))
        return cli_misuse(args, "the past doesn't change; leave out --at or --watch");
    const char *format = cli_text(args, FLAG_OUTPUT);
    if (cli_on(args, FLAG_SHOW_LABELS) && format && !rf_eq(format, "table") &&
        !rf_eq(format, "wide"))
        return cli_misuse(args, "--show-labels goes with -o table or -o wide");
    if (!cli_fields_parse(args, &asked.fields, &err) || !cli_search_parse(args, search, &err))
        return cli_report(&err);
    if (rf_eq(format, "manifest"))
        return cli_get_manifests(args, search);
    if (cli_asks_for_revisions(search))
        return cli_get_revisions(args, search, asked.fields);
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    options.from_snapshot = true;
    if (search->named && !cli_on(args, FLAG_WATCH) && !cli_on(args, FLAG_REVEAL))
        options.only = search;
    return cli_with_runtime(args, &options, print_found, &asked);
}
