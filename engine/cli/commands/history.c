#include "engine/query/history.h"
#include "engine/cli/flags.h"
#include "engine/cli/output.h"
#include "engine/cli/table.h"
#include "engine/cli/watch.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct {
    cli_story story;
    cli_query query;
    cli_table table; // keeps its widths from one batch to the next
    size_t told;
} history;

static void add_rows(cli_table *table, const rf_catalog *catalog, const cli_entry *entry) {
    RF_SCRATCH(scratch);
    CLI_ROW(table, rf_time_text(&scratch, entry->time, true), rf_event_name(entry->type),
            *entry->key ? rf_resource_label(&scratch, catalog, entry->key) : "-", entry->text);
    RF_EACH(line, entry->details) {
        CLI_ROW(table, "", "", "", rf_str(line->value));
    }
}

static bool is_selected(const cli_story *story, const char *key) {
    RF_SCRATCH(scratch);
    const cli_query *query = story->query;
    return !query ||
           (cli_query_may_match(query, key) &&
            (!query->selector ||
             cli_selector_matches(query->selector, cli_story_labels(&scratch, story, key))));
}

static void print_news(cli_session *session, void *context) {
    RF_SCRATCH(scratch);
    history *it = context;
    it->table.arena = &scratch;
    it->table.rows = NULL;
    for (const cli_entry *entry; (entry = cli_story_next(&it->story));) {
        if (!is_selected(&it->story, entry->key))
            continue;
        if (it->story.json)
            puts(entry->text);
        else
            add_rows(&it->table, session->args->catalog, entry);
        it->told++;
    }
    cli_table_print(&it->table);
    it->table.arena = NULL;
}

static cli_status print_story(cli_session *session, void *context) {
    history *it = context;
    const cli_query *query = it->story.query;
    cli_found found = {0};
    rf_error err;
    if (query && !cli_query_run(query, session->state, &found, &err))
        return cli_report(&err);
    print_news(session, it);
    if (cli_on(session->args, FLAG_FOLLOW)) {
        RF_EACH(line, found.missing) {
            cli_warn(rf_str(line->value));
        }
        return cli_follow(session, print_news, it);
    }
    // A name that was only ever rejected has events and no resource.
    if (it->told && query && query->count == 1)
        return CLI_DONE;
    if (!it->told && !it->story.json && !rf_count(found.missing))
        cli_say("No events found");
    return cli_report_missing(session->args, &found);
}

static bool add_type(const char *word, uint32_t *types, rf_error *err) {
    RF_SCRATCH(scratch);
    rf_value *names = rf_list(&scratch);
    rf_buf all = {.arena = &scratch};
    for (rf_event_type type = 0; type <= RF_EVENT_TYPES; type++) {
        const char *name = type < RF_EVENT_TYPES ? rf_event_name(type) : "drift";
        if (strcasecmp(name, word) == 0) {
            *types |= UINT32_C(1) << type;
            return true;
        }
        rf_push(&scratch, names, rf_string(&scratch, name));
        rf_buf_format(&all, "%s%s", type ? ", " : "the types are ", name);
    }
    return rf_fail(err, RF_BAD_INPUT, "unknown event type \"%s\"; %s", word,
                   cli_did_you_mean(&scratch, word, names, rf_buf_text(&all)));
}

static bool read_types(const cli_args *args, uint32_t *types, rf_error *err) {
    RF_EACH(given, args->texts[FLAG_TYPE]) {
        for (char *rest = rf_strdup(args->arena, rf_str(given->value)); rest;)
            if (!add_type(strsep(&rest, ","), types, err))
                return false;
    }
    return true;
}

cli_status cli_history(const cli_args *args) {
    cli_session session = {.args = args, .role = CLI_READS};
    history it = {
        .story = {.session = &session,
                  .since = args->texts[FLAG_SINCE] ? args->numbers[FLAG_SINCE] : INT64_MIN,
                  .until = args->texts[FLAG_UNTIL] ? args->numbers[FLAG_UNTIL] : RF_NEVER,
                  .json = rf_eq(cli_text(args, FLAG_OUTPUT), "json"),
                  .with_void = cli_on(args, FLAG_VOID),
                  // REFOLD_ACTOR says who is asking, and must not hide what others did.
                  .actor = args->texts[FLAG_ACTOR] ? cli_text(args, FLAG_ACTOR) : NULL,
                  .request_id = cli_text(args, FLAG_REQUEST_ID)}};
    rf_error err;
    if (!cli_query_parse(args, &it.query, &err) || !read_types(args, &it.story.types, &err))
        return cli_report(&err);
    if (it.story.since > it.story.until)
        return cli_misuse(args, "--since is later than --until");
    if (args->texts[FLAG_UNTIL] && cli_on(args, FLAG_FOLLOW))
        return cli_misuse(args, "give either --until or --follow");
    it.query.with_deleted = true;
    if (rf_count(args->operands) || args->texts[FLAG_NAMESPACE] || it.query.selector)
        it.story.query = &it.query;
    session.hooks = cli_story_hooks(&it.story);
    cli_status status = cli_session_with(&session, print_story, &it);
    cli_story_free(&it.story);
    return status;
}
