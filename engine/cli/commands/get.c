// `refold get`: prints resources as a table, JSON or YAML, once or as they change.
#include "engine/base/phrases.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/commands/get_revisions.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/search.h"
#include "engine/cli/common/setup.h"
#include "engine/cli/common/table.h"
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
    bool namespace, kind, wide;
} columns;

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
    const char *kind =
        rf_kind_word(&scratch, runtime->options.catalog, runtime->state, resource->key);
    const rf_object_state *object = rf_current(resource);
    rf_identity where = object ? object->identity : (rf_identity){0};
    rf_condition ready = rf_ready_condition(resource), synced = rf_synced_condition(resource);
    const char *message = rf_blank(synced.message) ? ready.message : synced.message;
    bool gone = !rf_exists(resource);
    if (rf_blank(message))
        message = ready.status ? "" : ready.reason;
    CLI_ROW(table, when(shown.namespace, or_dash(rf_key_namespace(&scratch, resource->key))),
            rf_key_name(resource->key), when(shown.kind, kind ? kind : resource->key),
            gone ? "Deleted" : truth(ready), gone ? "-" : truth(synced), or_dash(where.id),
            rf_age_text(&scratch, runtime->now - resource->created),
            when(shown.wide, or_dash(where.region)), when(shown.wide, or_dash(where.account)),
            when(shown.wide, gone ? "" : message));
}

static void add_heading(cli_table *table, columns shown) {
    CLI_ROW(table, when(shown.namespace, "NAMESPACE"), "NAME", when(shown.kind, "KIND"), "READY",
            "SYNCED", "EXTERNAL-NAME", "AGE", when(shown.wide, "REGION"),
            when(shown.wide, "ACCOUNT"), when(shown.wide, "MESSAGE"));
}

static void print_table(const cli_args *args, const rf_runtime *runtime, const rf_search *search,
                        const rf_matches *found, bool wide) {
    RF_SCRATCH(scratch);

    columns shown = {.namespace = cli_on(args, FLAG_ALL_NAMESPACES),
                     .kind = !rf_count(args->operands) || search->targets->category,
                     .wide = wide};
    const rf_kind *first = rf_kind_of_key(args->catalog, found->resources[0]->key);
    for (size_t i = 1; i < found->count && !shown.kind; i++)
        shown.kind = rf_kind_of_key(args->catalog, found->resources[i]->key) != first;
    cli_table table = {.arena = &scratch};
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

typedef struct {
    const cli_args *args;
    const rf_runtime *runtime;
    rf_watch watch;
    // The table keeps its column widths between batches. The widths are zero until the heading has
    // been added.
    cli_table table;
} watcher;

static void print_batch(watcher *watching, const rf_matches *found) {
    RF_SCRATCH(scratch);
    const cli_args *args = watching->args;

    const char *format = cli_text(args, FLAG_OUTPUT), *kind = rf_str(rf_item(args->operands, 0));
    columns shown = {.namespace = cli_on(args, FLAG_ALL_NAMESPACES),
                     .kind = !watching->watch.search->targets->ids || strpbrk(kind, ",/"),
                     .wide = rf_eq(format, "wide")};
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
            if (!table.widths[0])
                add_heading(&table, shown);
            add_row(&table, watching->runtime, shown, resource);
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

static cli_status watch(const cli_args *args, rf_runtime *runtime, const rf_search *search,
                        const rf_matches *found, bool any_field) {
    watcher watching = {args, runtime, .watch = {search, .any_field = any_field}};
    runtime->hooks = rf_watch_start(&watching.watch, found);
    print_batch(&watching, found);
    cli_status status = cli_follow(runtime, print_changes, &watching);
    runtime->hooks = (rf_worker_hooks){0};
    rf_watch_free(&watching.watch);
    return status;
}

static cli_status reveal(const cli_args *args, const rf_search *search, const rf_state *state) {
    rf_arena *arena = args->arena;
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
    if (rf_eq(cli_text(args, FLAG_OUTPUT), "json"))
        (void)puts(rf_json_pretty(arena, secret));
    else
        (void)fputs(rf_yaml(arena, secret), stdout);
    return CLI_DONE;
}

static cli_status print_found(const cli_args *args, rf_runtime *runtime, void *context) {
    const rf_search *search = context;
    const char *format = cli_text(args, FLAG_OUTPUT);
    bool json = rf_eq(format, "json"), whole = json || rf_eq(format, "yaml");
    rf_matches found;
    rf_error err;
    if (cli_on(args, FLAG_REVEAL))
        return reveal(args, search, runtime->state);
    if (!rf_search_run(search, runtime->state, &found, &err))
        return cli_report(&err);
    if (cli_on(args, FLAG_WATCH))
        return cli_report_missing(args, &found) == CLI_DONE
                   ? watch(args, runtime, search, &found, whole)
                   : CLI_FAILED;
    if (whole && !(search->named && search->count == 1)) {
        print_list(&found, json);
    } else if (whole && found.count) {
        print_object(found.resources[0], json, "", "");
        putchar('\n');
    } else if (rf_eq(format, "name")) {
        for (size_t i = 0; i < found.count; i++)
            cli_result("%s", found.resources[i]->key);
    } else if (found.count) {
        print_table(args, runtime, search, &found, rf_eq(format, "wide"));
        if (runtime->state->paused)
            cli_warn("all cloud writes are paused; `refold resume` restarts them");
    } else if (!search->named) {
        say_none(args, runtime);
    }
    return cli_report_missing(args, &found);
}

cli_status cli_get(const cli_args *args) {
    rf_search search;
    rf_error err;
    if (args->texts[FLAG_AT] && cli_on(args, FLAG_WATCH))
        return cli_misuse(args, "the past doesn't change; leave out --at or --watch");
    if (!cli_search_parse(args, &search, &err))
        return cli_report(&err);
    if (rf_eq(cli_text(args, FLAG_OUTPUT), "manifest"))
        return cli_get_manifests(args, &search);
    if (cli_asks_for_revisions(&search))
        return cli_get_revisions(args, &search);
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    options.from_snapshot = true;
    if (search.named && !cli_on(args, FLAG_WATCH) && !cli_on(args, FLAG_REVEAL))
        options.only = &search;
    return cli_with_runtime(args, &options, print_found, &search);
}
