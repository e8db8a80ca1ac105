// `refold get compositionrevisions`.
#include "engine/cli/commands/get_revisions.h"

#include "engine/base/phrases.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/search.h"
#include "engine/cli/common/setup.h"
#include "engine/cli/common/table.h"
#include "engine/query/revisions.h"
#include "refold/yaml.h"

#include <stdio.h>

static size_t count_revision_targets(const rf_search *search) {
    size_t count = 0;
    for (size_t i = 0; i < search->count; i++)
        count += rf_has_str(search->targets[i].ids, RF_REVISION_ID);
    return count;
}

bool cli_asks_for_revisions(const rf_search *search) {
    return count_revision_targets(search) > 0;
}

// Without the labels that every revision has, since its name says the same.
static const char *labels_text(rf_arena *arena, const rf_value *revision) {
    rf_buf text = {.arena = arena};
    RF_EACH(label, rf_at(revision, "metadata.labels"))
        if (!rf_starts(label->key, "crossplane.io/composition-"))
            rf_buf_format(&text, "%s%s=%s", text.size ? "," : "", label->key,
                          rf_text_of(arena, label->value));
    return text.size ? rf_buf_text(&text) : "-";
}

static void print_table(const cli_args *args, const rf_value *revisions, int64_t now) {
    rf_arena *arena = args->arena;
    cli_table table = {.arena = arena};
    if (!cli_on(args, FLAG_NO_HEADERS))
        CLI_ROW(&table, "NAME", "REVISION", "XR-KIND", "COMPOSITES", "AGE", "LABELS");
    RF_EACH(each, revisions) {
        const rf_value *revision = each->value;
        int64_t created = 0;
        bool dated = rf_time_parse(rf_str(rf_at(revision, "metadata.creationTimestamp")), &created);
        CLI_ROW(&table, rf_str(rf_at(revision, "metadata.name")),
                rf_json(arena, rf_at(revision, "spec.revision")),
                rf_text_of(arena, rf_at(revision, "spec.compositeTypeRef.kind")),
                rf_json(arena, rf_at(revision, "status.composites")),
                dated ? rf_age_text(arena, now - created) : "-", labels_text(arena, revision));
    }
    cli_table_print(&table);
}

typedef struct {
    const rf_search *search;
    cli_fields *fields;
} query;

static cli_status print_revisions(const cli_args *args, rf_runtime *runtime, void *context) {
    const query *asked = context;
    const rf_search *search = asked->search;
    rf_arena *arena = args->arena;
    const char *format = cli_text(args, FLAG_OUTPUT);
    rf_matches matches = {.missing = rf_list(arena)};
    const rf_value *found = rf_find_revisions(search, runtime->state, matches.missing);
    bool as_list = !search->named || search->count > 1;
    const rf_value *whole = as_list ? cli_list_of(arena, found) : rf_item(found, 0);
    rf_error err;
    if (whole && asked->fields) {
        if (!cli_fields_print(asked->fields, found, as_list, &err))
            return cli_report(&err);
    } else if (whole && rf_eq(format, "json")) {
        (void)puts(rf_json_pretty(arena, whole));
    } else if (whole && rf_eq(format, "yaml")) {
        (void)fputs(rf_yaml(arena, whole), stdout);
    } else if (rf_eq(format, "name")) {
        RF_EACH(each, found)
            cli_result(RF_REVISION_ID "/%s", rf_str(rf_at(each->value, "metadata.name")));
    } else if (rf_count(found)) {
        print_table(args, found, runtime->now);
    } else if (!search->named) {
        cli_say("No CompositionRevisions found");
    }
    return cli_report_missing(args, &matches);
}

cli_status cli_get_revisions(const cli_args *args, const rf_search *search, cli_fields *fields) {
    if (count_revision_targets(search) < search->count || cli_on(args, FLAG_WATCH) ||
        cli_on(args, FLAG_REVEAL))
        return cli_misuse(args, "CompositionRevisions are listed on their own; leave out other "
                                "kinds, --watch and --reveal");
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    options.from_snapshot = true;
    return cli_with_runtime(args, &options, print_revisions, &(query){search, fields});
}
