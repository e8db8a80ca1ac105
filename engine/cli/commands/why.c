#include "engine/cli/flags.h"
#include "engine/cli/output.h"
#include "engine/query/causes.h"
#include "engine/query/event_text.h"
#include "refold/status.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define DEEPEST 100
#define MOST_CAUSES 10 // of one event, in words
#define MOST_REPLIES 6 // to one write, in words
#define TIME_WIDTH 24

typedef struct {
    cli_story story;
    cli_query query;
    const char *word;    // a token or an id; NULL if the query names resources
    rf_map told;         // positions
    const char *subject; // the resource of the last heading
} inquiry;

static const char *label(inquiry *it, const char *key) {
    if (!*key)
        return "the log";
    return rf_resource_label(&it->story.arena, it->story.session->args->catalog, key);
}

static void print_line(const char *time, int depth, const char *text) {
    RF_SCRATCH(scratch);
    printf("%-*s   %*s%s\n", TIME_WIDTH, time, 2 * depth, "", cli_safe(&scratch, text));
}

static void print_entry(const inquiry *it, const cli_entry *entry, int depth, const char *role,
                        const char *lead) {
    RF_SCRATCH(scratch);
    if (it->story.json) {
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

// What came of a write: its replies, its repeats, and the read that settled it.
static void print_outcome(const inquiry *it, const cli_entry *intent, int depth) {
    RF_SCRATCH(scratch);
    rf_buf newest_first = {.arena = &scratch};
    for (const cli_entry *entry = cli_story_latest(&it->story, intent->key); entry != intent;
         entry = entry->earlier)
        if (entry->intent == intent)
            rf_buf_add(&newest_first, &(cli_cause){.entry = entry}, sizeof(cli_cause));
    const cli_cause *replies = (const void *)newest_first.data;
    size_t count = newest_first.size / sizeof *replies;
    if (!it->story.json && count > MOST_REPLIES) {
        print_line("", depth + 2, cli_counted(&scratch, count - MOST_REPLIES, "earlier event"));
        count = MOST_REPLIES;
    }
    if (!it->story.json && (!count || replies[count - 1].entry->type != RF_RESPONDED))
        print_line("", depth + 2, "no reply was recorded");
    while (count--)
        print_entry(it, replies[count].entry, it->story.json ? depth : depth + 2, "outcome",
                    "then ");
}

static const char *position_of(rf_arena *arena, const cli_entry *entry) {
    return rf_format(arena, "%" PRId32 ":%" PRId64, entry->partition, entry->offset);
}

static bool is_told(inquiry *it, const cli_entry *entry) {
    RF_SCRATCH(scratch);
    return rf_map_get(&it->told, position_of(&scratch, entry));
}

static void trace(inquiry *it, cli_cause cause, int depth) {
    RF_SCRATCH(scratch);
    const cli_entry *entry = cause.entry;
    const char *lead = rf_format(&scratch, "%s%s", depth ? "because " : "", label(it, entry->key));
    if (cause.field)
        lead = rf_format(&scratch, "%s, the source of %s", lead, cause.field);
    bool told = is_told(it, entry);
    if (told && !it->story.json)
        print_line(rf_time_text(&scratch, entry->time, true), depth,
                   rf_format(&scratch, "%s: %s, as above", lead, rf_event_name(entry->type)));
    else
        print_entry(it, entry, depth, depth ? "cause" : "subject",
                    rf_format(&scratch, "%s: ", lead));
    if (told)
        return;
    rf_map_put(&it->told, position_of(&it->story.arena, entry), it);
    if (entry->type == RF_INTENDED)
        print_outcome(it, entry, depth);
    cli_causes causes = cli_causes_of(&scratch, &it->story, entry);
    size_t most = it->story.json || causes.count < MOST_CAUSES ? causes.count : MOST_CAUSES;
    if (causes.count && depth == DEEPEST) {
        cli_say("the chain goes on; see `refold why %s`", position_of(&scratch, entry));
        return;
    }
    for (size_t i = 0; i < most; i++)
        trace(it, causes.items[i], depth + 1);
    if (most < causes.count)
        print_line("", depth + 1,
                   rf_format(&scratch, "and %s; -o json has all",
                             cli_counted(&scratch, causes.count - most, "more cause")));
}

static const char *tell_present(rf_arena *arena, const rf_resource *resource) {
    if (!rf_exists(resource))
        return resource ? "has been deleted" : "has never existed";
    const rf_object_state *object = rf_current(resource);
    if (!resource->settled || resource->intent || cli_tell_trouble(resource))
        return rf_format(arena, "is %s: %s",
                         rf_is_ready(resource) ? "ready, but not in sync" : "not ready",
                         cli_tell_activity(arena, resource));
    return object ? rf_format(arena, "is ready and in sync, as %s", object->identity.id)
                  : "is ready and in sync";
}

static void explain(inquiry *it, const cli_entry *entry) {
    RF_SCRATCH(scratch);
    if (!entry || is_told(it, entry))
        return;
    if (!it->story.json && *entry->key && !rf_eq(it->subject, entry->key)) {
        printf("%s", it->subject ? "\n" : "");
        cli_result("%s %s", label(it, entry->key),
                   tell_present(&scratch, rf_resource_find(it->story.session->state, entry->key)));
        it->subject = entry->key;
    }
    printf("%s", it->story.json ? "" : "\n");
    trace(it, (cli_cause){.entry = entry}, 0);
}

static bool is_hold(const cli_entry *entry) {
    return entry->type == RF_HELD;
}

// What holds it now, what was last done to it, and any later request.
static void explain_resource(inquiry *it, const rf_resource *resource) {
    const cli_entry *latest = cli_story_latest(&it->story, resource->key);
    const cli_entry *action = cli_latest(latest, cli_is_action);
    const cli_entry *demand = cli_latest(latest, cli_is_demand);
    if (resource->hold)
        explain(it, cli_latest(latest, is_hold));
    if (demand && (!action || demand->offset > action->offset))
        explain(it, demand);
    if (!resource->hold || resource->failure)
        explain(it, action);
}

// Whether an event is what `word` names, or tells of it. A token may come in its User-Agent.
static bool answers_to(const cli_entry *entry, const char *word) {
    RF_SCRATCH(scratch);
    const struct cli_trace *known = entry->trace;
    if ((entry->token && strstr(word, entry->token)) || rf_eq(known->request_id, word) ||
        rf_eq(position_of(&scratch, entry), word))
        return true;
    if (entry->type == RF_APPLIED)
        return rf_eq(rf_uid_text(&scratch, entry->partition, entry->offset), word);
    bool begins =
        entry->type == RF_ADOPTED || (entry->intent && entry->intent->trace->verb == RF_CREATE);
    bool ends =
        entry->type == RF_INTENDED && (known->verb == RF_DELETE || known->verb == RF_ORPHAN);
    return (begins || ends) && rf_eq(known->id, word);
}

static size_t explain_matches(inquiry *it, const char *word, const char *key) {
    size_t matches = 0;
    for (int32_t i = 0; it->story.firsts && i < it->story.session->state->partition_count; i++)
        for (const cli_entry *entry = it->story.firsts[i]; entry; entry = entry->next)
            if ((!key || rf_eq(key, entry->key)) && answers_to(entry, word)) {
                explain(it, entry->intent ? entry->intent : entry);
                matches++;
            }
    return matches;
}

static size_t explain_arn(inquiry *it) {
    const rf_state *state = it->story.session->state;
    size_t matches = 0;
    for (size_t i = 0; i < state->resource_count; i++) {
        const cli_entry *entry = cli_story_latest(&it->story, state->resources[i]->key);
        while (entry && !rf_eq(entry->trace->arn, it->word))
            entry = entry->earlier;
        matches += entry ? explain_matches(it, entry->trace->id, entry->key) : 0;
    }
    return matches;
}

static cli_status report_unknown(const inquiry *it) {
    const char *log_id = rf_log_id(it->story.session->state), *token = strstr(it->word, "rf-");
    int32_t partition;
    int64_t offset;
    if (token && rf_token_parse(token, log_id, &partition, &offset))
        cli_say("error: %s has this log's id, but no intent here made it; it is cut short, or this "
                "log is an older copy",
                token);
    else if (token == it->word && *log_id)
        cli_say("error: %s is no token of this log, whose tokens start with rf-%s; pass the --log "
                "that made it",
                token, log_id);
    else
        cli_say("error: the log has no token, cloud id or request id \"%s\"; for a resource, write "
                "`refold why KIND NAME`",
                it->word);
    return CLI_FAILED;
}

static cli_status answer(cli_session *session, void *context) {
    inquiry *it = context;
    if (it->word && (explain_matches(it, it->word, NULL) || explain_arn(it)))
        return CLI_DONE;
    if (it->word && !it->query.named)
        return report_unknown(it);
    cli_found found;
    rf_error err;
    if (!cli_query_run(&it->query, session->state, &found, &err))
        return cli_report(&err);
    for (size_t i = 0; i < found.count; i++)
        explain_resource(it, found.resources[i]);
    return cli_report_missing(session->args, &found);
}

cli_status cli_why(const cli_args *args) {
    cli_session session = {.args = args, .role = CLI_READS};
    inquiry it = {.story = {.session = &session,
                            .since = INT64_MIN,
                            .until = RF_NEVER,
                            .json = rf_eq(cli_text(args, FLAG_OUTPUT), "json"),
                            .traces = true}};
    const char *first = rf_str(rf_item(args->operands, 0));
    if (rf_blank(first))
        return cli_misuse(args, "nothing to explain");
    rf_error err;
    // One word may be KIND/NAME, or an id with a slash in it.
    it.word = rf_count(args->operands) == 1 ? first : NULL;
    if ((!it.word || strchr(it.word, '/')) && !cli_query_parse(args, &it.query, &err)) {
        if (!it.word)
            return cli_report(&err);
        it.query.named = false;
    }
    it.query.with_deleted = true;
    session.hooks = cli_story_hooks(&it.story);
    cli_status status = cli_session_with(&session, answer, &it);
    rf_map_free(&it.told);
    cli_story_free(&it.story);
    return status;
}
