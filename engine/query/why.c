// Picks the events that explain a resource or an identifier.
#include "engine/query/why.h"

#include "engine/query/causes.h"

#include <inttypes.h>
#include <string.h>

static void add(rf_buf *list, const rf_history_entry *entry) {
    if (entry)
        rf_buf_add(list, (const void *)&entry, sizeof(const rf_history_entry *));
}

static rf_history_entries entries_of(const rf_buf *list) {
    return (rf_history_entries){(const rf_history_entry *const *)(const void *)list->data,
                                list->size / sizeof(const rf_history_entry *)};
}

const char *rf_entry_position(rf_arena *arena, const rf_history_entry *entry) {
    return rf_format(arena, "%" PRId32 ":%" PRId64, entry->partition, entry->offset);
}

static bool is_hold(const rf_history_entry *entry) {
    return entry->type == RF_HELD;
}

static bool is_answer(const rf_history_entry *entry) {
    return entry->type == RF_ANSWERED;
}

rf_history_entries rf_why_resource(rf_arena *arena, const rf_history *history,
                                   const rf_resource *resource) {
    rf_buf found = {.arena = arena};
    const rf_history_entry *latest = rf_history_latest(history, resource->key);
    const rf_history_entry *action = rf_latest_entry(latest, rf_entry_is_action);
    const rf_history_entry *request = rf_latest_entry(latest, rf_entry_is_change_request);
    if (resource->hold)
        add(&found, rf_latest_entry(latest, is_hold));
    if (resource->answer)
        add(&found, rf_latest_entry(latest, is_answer));
    if (request && (!action || request->offset > action->offset))
        add(&found, request);
    if (!resource->hold || resource->failure)
        add(&found, action);
    return entries_of(&found);
}

const rf_resource *rf_why_blocker(const rf_state *state, const rf_resource *resource) {
    const char *subject = resource->hold ? resource->hold->subject : NULL;
    const rf_resource *other = rf_blank(subject) ? NULL : rf_resource_find(state, subject);
    return rf_exists(other) && !(rf_is_ready(other) && rf_is_synced(other)) ? other : NULL;
}

// Whether the word identifies this event, or the cloud object that the event creates, adopts or
// removes.
static bool is_identified_by(const rf_history_entry *entry, const char *word) {
    RF_SCRATCH(scratch);
    const rf_entry_trace *known = entry->trace;
    if ((entry->token && strstr(word, entry->token)) || rf_eq(known->request_id, word) ||
        rf_eq(rf_entry_position(&scratch, entry), word))
        return true;
    if (entry->type == RF_APPLIED)
        return rf_eq(rf_uid_text(&scratch, entry->partition, entry->offset), word);
    bool begins =
        entry->type == RF_ADOPTED || (entry->intent && entry->intent->trace->verb == RF_CREATE);
    bool ends =
        entry->type == RF_INTENDED && (known->verb == RF_DELETE || known->verb == RF_ORPHAN);
    return (begins || ends) && rf_eq(known->id, word);
}

// With a key, looks only at that resource's events. A reply stands for the write that it answers.
static void add_identified(rf_buf *found, const rf_history *history, const char *word,
                           const char *key) {
    for (int32_t i = 0; history->firsts && i < history->state->partition_count; i++)
        for (const rf_history_entry *entry = history->firsts[i]; entry; entry = entry->next)
            if ((!key || rf_eq(key, entry->key)) && is_identified_by(entry, word))
                add(found, entry->intent ? entry->intent : entry);
}

// Writes record an object's id, and only reads show its ARN. So this finds a read with the ARN, and
// then looks up that read's id.
static void add_by_arn(rf_buf *found, const rf_history *history, const char *arn) {
    for (size_t i = 0; i < history->state->resource_count; i++) {
        const rf_history_entry *entry =
            rf_history_latest(history, history->state->resources[i]->key);
        while (entry && !rf_eq(entry->trace->arn, arn))
            entry = entry->earlier;
        if (entry)
            add_identified(found, history, entry->trace->id, entry->key);
    }
}

rf_history_entries rf_why_identifier(rf_arena *arena, const rf_history *history, const char *word) {
    rf_buf found = {.arena = arena};
    add_identified(&found, history, word, NULL);
    if (!found.size)
        add_by_arn(&found, history, word);
    return entries_of(&found);
}

const char *rf_why_not_found(rf_arena *arena, const rf_history *history, const char *word) {
    const char *log_id = rf_log_id(history->state), *token = strstr(word, "rf-");
    int32_t partition;
    int64_t offset;
    if (token && rf_token_parse(token, log_id, &partition, &offset))
        return rf_format(arena,
                         "%s has this log's id, but no intent here made it; it is cut short, or "
                         "this log is an older copy",
                         token);
    if (token == word && *log_id)
        return rf_format(arena,
                         "%s is no token of this log, whose tokens start with rf-%s; pass the "
                         "--log that made it",
                         token, log_id);
    return rf_format(arena,
                     "the log has no token, cloud id or request id \"%s\"; for a resource, write "
                     "`refold why KIND NAME`",
                     word);
}

rf_history_entries rf_write_outcomes(rf_arena *arena, const rf_history *history,
                                     const rf_history_entry *intent) {
    rf_buf found = {.arena = arena};
    for (const rf_history_entry *entry = rf_history_latest(history, intent->key); entry != intent;
         entry = entry->earlier)
        if (entry->intent == intent)
            add(&found, entry);
    return entries_of(&found);
}
