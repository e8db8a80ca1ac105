#include "engine/cli/flags.h"
#include "engine/cli/output.h"
#include "engine/cli/secrets.h"
#include "engine/cli/table.h"
#include "engine/cli/watch.h"
#include "engine/query/search.h"
#include "engine/runtime/runtime.h"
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

static void add_row(cli_table *table, const cli_session *session, columns shown,
                    const rf_resource *resource) {
    RF_SCRATCH(scratch);
    const rf_kind *kind = rf_kind_of_key(session->args->catalog, resource->key);
    const rf_object_state *object = rf_current(resource);
    rf_identity where = object ? object->identity : (rf_identity){0};
    rf_condition ready = rf_ready_condition(resource), synced = rf_synced_condition(resource);
    const char *message = rf_blank(synced.message) ? ready.message : synced.message;
    bool gone = !rf_exists(resource);
    if (rf_blank(message))
        message = ready.status ? "" : ready.reason;
    CLI_ROW(table, when(shown.namespace, or_dash(cli_key_namespace(&scratch, resource->key))),
            cli_key_name(resource->key), when(shown.kind, kind ? kind->name : resource->key),
            gone ? "Deleted" : truth(ready), gone ? "-" : truth(synced), or_dash(where.id),
            cli_age(&scratch, session->now - resource->created),
            when(shown.wide, or_dash(where.region)), when(shown.wide, or_dash(where.account)),
            when(shown.wide, gone ? "" : message));
}

static void add_heading(cli_table *table, columns shown) {
    CLI_ROW(table, when(shown.namespace, "NAMESPACE"), "NAME", when(shown.kind, "KIND"), "READY",
            "SYNCED", "EXTERNAL-NAME", "AGE", when(shown.wide, "REGION"),
            when(shown.wide, "ACCOUNT"), when(shown.wide, "MESSAGE"));
}

static void print_table(const cli_session *session, const cli_found *found, bool wide) {
    RF_SCRATCH(scratch);
    const cli_args *args = session->args;
    columns shown = {.namespace = cli_on(args, FLAG_ALL_NAMESPACES),
                     .kind = !rf_count(args->operands),
                     .wide = wide};
    const rf_kind *first = rf_kind_of_key(args->catalog, found->resources[0]->key);
    for (size_t i = 1; i < found->count && !shown.kind; i++)
        shown.kind = rf_kind_of_key(args->catalog, found->resources[i]->key) != first;
    cli_table table = {.arena = &scratch};
    add_heading(&table, shown);
    for (size_t i = 0; i < found->count; i++)
        add_row(&table, session, shown, found->resources[i]);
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

// One item at a time, so that a long list needs no more memory than a short one.
static void print_list(const cli_found *found, bool json) {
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

static void say_none(const cli_session *session) {
    const cli_args *args = session->args;
    bool elsewhere = false;
    for (size_t i = 0; i < session->state->resource_count && !elsewhere; i++) {
        const rf_resource *resource = session->state->resources[i];
        elsewhere = rf_exists(resource) && *cli_key_namespace(args->arena, resource->key);
    }
    cli_say("No resources found in %s%s", session->log ? session->log->name : CLI_DEFAULT_LOG,
            elsewhere && !cli_on(args, FLAG_ALL_NAMESPACES) ? "; -A looks in every namespace" : "");
}

static const rf_value *watched_object(rf_arena *arena, const rf_resource *resource) {
    if (rf_exists(resource))
        return rf_status_object(arena, resource);
    rf_value *gone = rf_object(arena);
    rf_set_str(arena, gone, "deleted", resource->key);
    return gone;
}

// The context is a table that keeps its widths, which are zero until it has had its heading.
static void print_batch(cli_session *session, const cli_found *found, void *context) {
    RF_SCRATCH(scratch);
    const cli_args *args = session->args;
    const char *format = cli_text(args, FLAG_OUTPUT), *kind = rf_str(rf_item(args->operands, 0));
    columns shown = {.namespace = cli_on(args, FLAG_ALL_NAMESPACES),
                     .kind = !kind || strpbrk(kind, ",/") || rf_eq(kind, "all") ||
                             rf_eq(kind, "managed"),
                     .wide = rf_eq(format, "wide")};
    cli_table *kept = context, table = *kept;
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
            add_row(&table, session, shown, resource);
        }
    }
    cli_table_print(&table);
    memcpy(kept->widths, table.widths, sizeof table.widths);
}

static cli_status print_found(cli_session *session, void *context) {
    const cli_query *query = context;
    const char *format = cli_text(session->args, FLAG_OUTPUT);
    bool json = rf_eq(format, "json"), whole = json || rf_eq(format, "yaml");
    cli_found found;
    rf_error err;
    if (cli_on(session->args, FLAG_REVEAL))
        return cli_reveal(query, session->state);
    if (!cli_query_run(query, session->state, &found, &err))
        return cli_report(&err);
    if (cli_on(session->args, FLAG_WATCH))
        return cli_report_missing(session->args, &found) == CLI_DONE
                   ? cli_watch(session, query, &found, whole, print_batch, &(cli_table){0})
                   : CLI_FAILED;
    if (whole && !(query->named && query->count == 1)) {
        print_list(&found, json);
    } else if (whole && found.count) {
        print_object(found.resources[0], json, "", "");
        putchar('\n');
    } else if (rf_eq(format, "name")) {
        for (size_t i = 0; i < found.count; i++)
            cli_result("%s", found.resources[i]->key);
    } else if (found.count) {
        print_table(session, &found, rf_eq(format, "wide"));
        if (session->state->paused)
            cli_warn("all cloud writes are paused; `refold resume` restarts them");
    } else if (!query->named) {
        say_none(session);
    }
    return cli_report_missing(session->args, &found);
}

cli_status cli_get(const cli_args *args) {
    cli_query query;
    rf_error err;
    if (args->texts[FLAG_AT] && cli_on(args, FLAG_WATCH))
        return cli_misuse(args, "the past doesn't change; leave out --at or --watch");
    if (!cli_query_parse(args, &query, &err))
        return cli_report(&err);
    cli_session session = {.args = args, .role = CLI_READS, .resumes = true};
    if (query.named && !cli_on(args, FLAG_WATCH) && !cli_on(args, FLAG_REVEAL))
        session.only = &query;
    return cli_session_with(&session, print_found, &query);
}
