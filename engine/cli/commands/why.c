// `refold why`: prints events with their causes below them, as an indented tree.
#include "engine/query/why.h"
#include "engine/base/phrases.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/search.h"
#include "engine/cli/common/setup.h"
#include "engine/query/causes.h"
#include "engine/query/event_text.h"
#include "engine/query/history.h"
#include "engine/spec/label.h"

#include <stdio.h>
#include <string.h>

#define DEEPEST 100
#define MOST_CAUSES 10 // shown for one event, except in JSON
#define MOST_REPLIES 6 // shown for one cloud write, except in JSON
#define TIME_WIDTH 24

typedef struct {
    rf_history history;
    rf_search search;
    const char *word;    // a token or an id; NULL if the operands can only name resources
    rf_map printed;      // the events printed so far, by position
    const char *subject; // the resource of the last heading
    rf_map explained;    // the resources explained so far, by key
    bool of_blocker;     // the resource is one that the user's resource waits for
} inquiry;

static const char *label(inquiry *why, const char *key) {
    if (!*key)
        return "the log";
    return rf_distinct_label(&why->history.arena, why->history.catalog, why->history.state, key);
}

static void print_line(const char *time, int depth, const char *text) {
    RF_SCRATCH(scratch);
    printf("%-*s   %*s%s\n", TIME_WIDTH, time, 2 * depth, "", rf_safe_line(&scratch, text));
}

static void print_entry(const inquiry *why, const rf_history_entry *entry, int depth,
                        const char *role, const char *lead) {
    RF_SCRATCH(scratch);
    if (why->history.json) {
        rf_value *line = rf_edit(&scratch, rf_json_read(&scratch, entry->text));
        rf_set(&scratch, line, "depth", rf_number(&scratch, depth));
        rf_set_str(&scratch, line, "role", role);
        puts(rf_json_line(&scratch, line));
        return;
    }
    print_line(rf_time_text(&scratch, entry->time, true), depth,
               rf_format(&scratch, "%s%s", lead, entry->text));
    RF_EACH(line, entry->details) {
        print_line("", depth + 2, rf_str(line->value));
    }
}

static void print_outcome(const inquiry *why, const rf_history_entry *intent, int depth) {
    RF_SCRATCH(scratch);
    rf_history_entries newest_first = rf_write_outcomes(&scratch, &why->history, intent);
    size_t count = newest_first.count;
    if (!why->history.json && count > MOST_REPLIES) {
        print_line("", depth + 2, rf_counted(&scratch, count - MOST_REPLIES, "earlier event"));
        count = MOST_REPLIES;
    }
    if (!why->history.json && (!count || newest_first.items[count - 1]->type != RF_RESPONDED))
        print_line("", depth + 2, "no reply was recorded");
    while (count--)
        print_entry(why, newest_first.items[count], why->history.json ? depth : depth + 2,
                    "outcome", "then ");
}

static bool is_printed(const inquiry *why, const rf_history_entry *entry) {
    RF_SCRATCH(scratch);
    return rf_map_get(&why->printed, rf_entry_position(&scratch, entry));
}

static void print_with_causes(inquiry *why, rf_entry_cause cause, int depth) {
    RF_SCRATCH(scratch);
    const rf_history_entry *entry = cause.entry;
    const char *lead = rf_format(&scratch, "%s%s", depth ? "because " : "", label(why, entry->key));
    if (cause.field)
        lead = rf_format(&scratch, "%s, the source of %s", lead, cause.field);
    bool printed = is_printed(why, entry);
    if (printed && !why->history.json)
        print_line(rf_time_text(&scratch, entry->time, true), depth,
                   rf_format(&scratch, "%s: %s, as above", lead, rf_event_name(entry->type)));
    else
        print_entry(why, entry, depth,
                    depth             ? "cause"
                    : why->of_blocker ? "blocker"
                                      : "subject",
                    rf_format(&scratch, "%s: ", lead));
    if (printed)
        return;
    rf_map_put(&why->printed, rf_entry_position(&why->history.arena, entry), why);
    if (entry->type == RF_INTENDED)
        print_outcome(why, entry, depth);
    rf_entry_causes causes = rf_causes_of(&scratch, &why->history, entry);
    size_t most = why->history.json || causes.count < MOST_CAUSES ? causes.count : MOST_CAUSES;
    if (causes.count && depth == DEEPEST) {
        cli_say("the chain goes on; see `refold why %s`", rf_entry_position(&scratch, entry));
        return;
    }
    for (size_t i = 0; i < most; i++)
        print_with_causes(why, causes.items[i], depth + 1);
    if (most < causes.count)
        print_line("", depth + 1,
                   rf_format(&scratch, "and %s; -o json has all",
                             rf_counted(&scratch, causes.count - most, "more cause")));
}

static void explain(inquiry *why, const rf_history_entry *entry) {
    RF_SCRATCH(scratch);
    if (is_printed(why, entry))
        return;
    if (!why->history.json && *entry->key && !rf_eq(why->subject, entry->key)) {
        printf("%s", why->subject ? "\n" : "");
        cli_result("%s %s", label(why, entry->key),
                   rf_resource_summary(&scratch, rf_resource_find(why->history.state, entry->key)));
        why->subject = entry->key;
    }
    printf("%s", why->history.json ? "" : "\n");
    print_with_causes(why, (rf_entry_cause){.entry = entry}, 0);
}

static void explain_all(inquiry *why, rf_history_entries entries) {
    for (size_t i = 0; i < entries.count; i++)
        explain(why, entries.items[i]);
}

// "Cluster/prod is not ready" explains little, so the chain of waits is followed to its end.
static void explain_resource(inquiry *why, const rf_resource *resource) {
    const rf_history *history = &why->history;
    why->of_blocker = false;
    while (resource && !rf_map_put(&why->explained, resource->key, why)) {
        RF_SCRATCH(scratch);
        explain_all(why, rf_why_resource(&scratch, history, resource));
        resource = rf_why_blocker(history->state, resource);
        why->of_blocker = true;
    }
}

static cli_status answer(const cli_args *args, rf_runtime *runtime, void *context) {
    inquiry *why = context;
    if (why->word) {
        rf_history_entries entries = rf_why_identifier(args->arena, &why->history, why->word);
        explain_all(why, entries);
        if (entries.count)
            return CLI_DONE;
    }
    if (why->word && !why->search.named) {
        cli_error("%s", rf_why_not_found(args->arena, &why->history, why->word));
        return CLI_FAILED;
    }
    rf_matches found;
    rf_error err;
    if (!rf_search_run(&why->search, runtime->state, &found, &err))
        return cli_report(&err);
    for (size_t i = 0; i < found.count; i++)
        explain_resource(why, found.resources[i]);
    return cli_report_missing(args, &found);
}

cli_status cli_why(const cli_args *args) {

    inquiry why = {.history = {.catalog = args->catalog,
                               .since = INT64_MIN,
                               .until = RF_NEVER,
                               .json = rf_eq(cli_text(args, FLAG_OUTPUT), "json"),
                               .traces = true}};
    const char *first = rf_str(rf_item(args->operands, 0));
    if (rf_blank(first))
        return cli_misuse(args, "nothing to explain");
    rf_error err;
    // A single operand with a slash may be KIND/NAME, or an id such as an ARN.
    why.word = rf_count(args->operands) == 1 ? first : NULL;
    if ((!why.word || strchr(why.word, '/')) && !cli_search_parse(args, &why.search, &err)) {
        if (!why.word)
            return cli_report(&err);
        why.search.named = false;
    }
    why.search.with_deleted = true;
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    cli_status status = cli_with_history(args, &options, &why.history, answer, &why);
    rf_map_free(&why.printed);
    rf_map_free(&why.explained);
    rf_history_free(&why.history);
    return status;
}
