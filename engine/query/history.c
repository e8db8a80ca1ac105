// Collects history entries as events are folded, and remembers each resource's past to describe
// them.
#include "engine/query/history.h"

#include "engine/base/phrases.h"
#include "engine/query/event_detail.h"
#include "engine/state/composite.h"
#include "engine/state/store.h"
#include "refold/secret.h"

#include <strings.h>

// What history must remember about a resource, because the fold doesn't.
typedef struct {
    const char *key;
    const char *manifest, *fields; // as last applied and last read; on the heap
    const char *answer;            // as in rf_event_context; on the heap
    rf_history_entry *latest;
    int64_t requested_at; // the time of a request that isn't complete yet; else 0
    bool at_rest;         // its object has not been written to since it settled
    bool deleted;
} past;

static past *past_of(rf_history *history, const char *key) {
    past *known = rf_map_get(&history->pasts, key);
    if (!known) {
        known = RF_NEW(&history->arena, past, 1);
        known->key = rf_strdup(&history->arena, key);
        rf_map_put(&history->pasts, known->key, known);
    }
    return known;
}

// Whether the event is a read of the resource's present cloud object, and not of one that it
// replaced.
static bool reads_current_object(const rf_event *event, const rf_verdict *verdict) {
    const rf_object_state *object = verdict->resource ? rf_current(verdict->resource) : NULL;
    return event->type == RF_OBSERVED && object &&
           (object->serial == event->observed.object || object->serial == event->observed.intent);
}

static bool is_drift(const past *known, const rf_event *event, const rf_verdict *verdict) {
    return rf_event_may_show_drift(event) && verdict->accepted && known->at_rest &&
           reads_current_object(event, verdict) &&
           (event->observed.observation.presence == RF_ABSENT ||
            !rf_eq(known->fields, event->observed.observation.fields));
}

static void remember_answer(past *known, const char *answer) {
    RF_SCRATCH(scratch);
    if (!rf_get(rf_json_read(&scratch, answer), "fatal"))
        rf_store_text(&known->answer, answer);
}

static void remember(past *known, const rf_event *event, const rf_verdict *verdict) {
    if (rf_event_is_request(event->type) && verdict->new_generation)
        known->requested_at = event->time;
    if (event->type == RF_APPLIED) {
        rf_store_text(&known->manifest, event->applied.manifest);
        known->deleted = false;
    } else if (event->type == RF_ADOPTED ? event->adopted.origin != RF_AS_DUPLICATE
                                         : reads_current_object(event, verdict)) {
        rf_store_text(&known->fields, rf_event_observation(event)->fields);
    } else if (event->type == RF_ANSWERED) {
        remember_answer(known, event->answered.answer);
    } else if (event->type == RF_INTENDED) {
        const rf_object_state *object = rf_current(verdict->resource);
        bool writes_another = event->intended.verb != RF_CREATE &&
                              (!object || object->serial != event->intended.object);
        known->at_rest &= writes_another;
        if (event->intended.verb == RF_CREATE)
            rf_store_text(&known->fields, NULL);
    } else if (event->type == RF_SETTLED || event->type == RF_DELETED) {
        known->at_rest = event->type == RF_SETTLED;
        known->deleted = !rf_exists(verdict->resource);
        known->requested_at = 0;
        if (event->type == RF_DELETED)
            rf_store_text(&known->answer, NULL);
    }
}

static rf_history_entry *entry_at(const past *known, int64_t offset) {
    rf_history_entry *entry = known->latest;
    while (entry && entry->offset > offset)
        entry = entry->earlier;
    return entry && entry->offset == offset ? entry : NULL;
}

static rf_history_entry *intent_of(const past *known, const rf_event *event) {
    bool has_one =
        event->type == RF_RETRIED || event->type == RF_RESPONDED || event->type == RF_OBSERVED;
    return has_one && rf_event_intent(event) != RF_NONE ? entry_at(known, rf_event_intent(event))
                                                        : NULL;
}

static rf_event_context context_of(const rf_history *history, const past *known,
                                   const rf_history_entry *entry, const rf_event *event,
                                   const rf_verdict *verdict) {
    const rf_history_entry *attempt =
        event->type == RF_RESPONDED ? entry_at(known, event->responded.attempt) : NULL;
    bool fulfils = known->requested_at && (event->type == RF_SETTLED || event->type == RF_DELETED);
    return (rf_event_context){.catalog = history->catalog,
                              .offset = entry->offset,
                              .event = event,
                              .verdict = verdict,
                              .manifest = known->deleted ? NULL : known->manifest,
                              .fields = reads_current_object(event, verdict) ? known->fields : NULL,
                              .answer = known->answer,
                              .token = entry->intent ? entry->intent->token : entry->token,
                              .took = attempt ? event->time - attempt->time : RF_NONE,
                              .waited = fulfils ? event->time - known->requested_at : RF_NONE,
                              .drift = entry->drift};
}

static const char *as_json(rf_arena *arena, const rf_history *history, int32_t partition,
                           const rf_event_context *folded) {
    const rf_event *event = folded->event;
    rf_value *line = rf_event_value(history->codec, arena, event);
    rf_set(arena, line, "partition", rf_number(arena, partition));
    rf_set(arena, line, "offset", rf_number(arena, (double)folded->offset));
    rf_set_str(arena, line, "time", rf_time_text(arena, event->time, true));
    rf_set_str(arena, line, "type", rf_event_name(event->type));
    rf_set(arena, line, "resource",
           rf_blank(event->resource) ? rf_null() : rf_string(arena, event->resource));
    rf_set_str(arena, line, "token", folded->token);
    rf_set_str(arena, line, "summary", rf_event_summary(arena, folded));
    rf_set(arena, line, "diff", rf_event_field_changes(arena, folded));
    if (folded->took >= 0)
        rf_set(arena, line, "tookMillis", rf_number(arena, (double)folded->took));
    if (folded->drift)
        rf_set(arena, line, "drift", rf_bool(true));
    if (!folded->verdict->accepted)
        rf_set_str(arena, line, "void", folded->verdict->why_void);
    return rf_json_line(arena, rf_redacted_value(arena, line));
}

static const char *keep(rf_arena *arena, const char *text) {
    return rf_blank(text) ? "" : rf_strdup(arena, text);
}

static rf_write_purpose purpose_of(const rf_event *event, const rf_verdict *verdict) {
    if (event->type != RF_INTENDED || !verdict->accepted)
        return RF_FOR_INPUTS;
    if (event->intended.verb == RF_CREATE)
        return rf_current(verdict->resource) && !event->intended.replaces ? RF_FOR_REPAIR
                                                                          : RF_FOR_INPUTS;
    const rf_object_state *object = rf_object_find(verdict->resource, event->intended.object);
    if (!object || object->origin == RF_AS_DUPLICATE)
        return RF_FOR_INPUTS;
    if (event->intended.verb == RF_UPDATE)
        return object->settled && rf_eq(object->inputs, event->intended.inputs) ? RF_FOR_REPAIR
                                                                                : RF_FOR_INPUTS;
    return verdict->resource->deleting ? RF_FOR_DELETION : RF_FOR_REPLACEMENT;
}

static const rf_value *required_by(rf_arena *arena, const char *answer) {
    RF_SCRATCH(scratch);
    rf_value *selectors = rf_list(arena);
    RF_EACH(step, rf_get(rf_json_read(&scratch, answer), "steps"))
        RF_EACH(selector, rf_get(step->value, "required"))
            rf_push(arena, selectors, rf_copy(arena, selector->value));
    return selectors;
}

static rf_entry_trace *trace_of(rf_arena *arena, const rf_event *event, const rf_verdict *verdict) {
    RF_SCRATCH(scratch);
    size_t use_count = 0;
    rf_use *uses = rf_event_uses_copy(arena, event, &use_count);
    rf_entry_trace *trace = RF_NEW(arena, rf_entry_trace, 1);
    *trace = (rf_entry_trace){
        .changes_something = verdict->new_generation || event->type == RF_APPROVED,
        .replaces = rf_event_replaces(event),
        .verb = event->type == RF_INTENDED ? event->intended.verb : RF_CREATE,
        .purpose = purpose_of(event, verdict),
        .cause = keep(arena, event->cause),
        .request_id = keep(arena, event->request_id),
        .id = keep(arena, rf_event_identity(event)->id),
        .arn = keep(arena,
                    rf_get_str(rf_json_read(&scratch, rf_event_observation(event)->fields), "arn")),
        .changes = rf_json_read(arena, rf_event_changes(event)),
        .uses = {uses, use_count},
        .required = event->type == RF_ANSWERED ? required_by(arena, event->answered.answer) : NULL};
    return trace;
}

// Puts causes before their effects: first the log's creation, then requests in the order they were
// made, then their admission, then key locks, then all else.
static int64_t rank_of(const rf_event *event) {
    if (event->type == RF_CREATED)
        return RF_NONE;
    if (rf_event_is_request(event->type))
        return event->source;
    return INT64_MAX - (event->type == RF_ADMITTED ? 2 : event->type == RF_CLAIMED);
}

static void append(rf_history *history, int32_t partition, rf_history_entry *entry) {
    if (!history->firsts) {
        size_t partitions = (size_t)history->state->partition_count;
        history->firsts = RF_NEW(&history->arena, rf_history_entry *, partitions);
        history->lasts = RF_NEW(&history->arena, rf_history_entry *, partitions);
    }
    if (history->firsts[partition])
        history->lasts[partition]->next = entry;
    else
        history->firsts[partition] = entry;
    history->lasts[partition] = entry;
}

static bool is_wanted(const rf_history *history, const rf_history_entry *entry,
                      const rf_event *event) {
    bool repeats_created = event->type == RF_CREATED && entry->partition != 0;
    uint32_t types = UINT32_C(1) << event->type | (entry->drift ? RF_HISTORY_DRIFT : 0);
    return event->time >= history->since && event->time <= history->until &&
           (history->json || !repeats_created) && (!history->types || history->types & types) &&
           (!history->team || rf_eq(history->team, event->team)) &&
           (!history->actor || rf_eq(history->actor, event->actor)) &&
           (!history->request_id || rf_eq(history->request_id, event->request_id));
}

static void describe(rf_history *history, rf_history_entry *entry, const rf_event_context *folded) {
    RF_SCRATCH(scratch);
    entry->text = rf_strdup(&history->arena,
                            history->json ? as_json(&scratch, history, entry->partition, folded)
                                          : rf_event_summary(&scratch, folded));
    const rf_value *details = history->json ? NULL : rf_event_detail_lines(&scratch, folded);
    entry->details = details ? rf_copy(&history->arena, details) : NULL;
    if (history->traces)
        entry->trace = trace_of(&history->arena, folded->event, folded->verdict);
}

static void collect(void *context, int32_t partition, int64_t offset, const rf_event *event,
                    const rf_verdict *verdict) {
    rf_history *history = context;
    const char *key = event->resource ? event->resource : "";
    if ((!verdict->accepted && !history->with_void) ||
        (history->search && !(*key && rf_search_may_match(history->search, key))))
        return;
    past *known = past_of(history, key);
    rf_history_entry draft = {.partition = partition,
                              .offset = offset,
                              .time = event->time,
                              .rank = rank_of(event),
                              .type = event->type,
                              .key = known->key,
                              .is_void = !verdict->accepted,
                              .drift = is_drift(known, event, verdict)};
    bool is_own_event =
        verdict->accepted && *key && event->type != RF_CLAIMED && event->type != RF_RELEASED;
    bool wanted = is_wanted(history, &draft, event);
    // An attempt is kept even if it is filtered out: its reply needs its token and its time.
    if (wanted || (is_own_event && (event->type == RF_INTENDED || event->type == RF_RETRIED))) {
        rf_history_entry *entry = RF_NEW(&history->arena, rf_history_entry, 1);
        *entry = draft;
        entry->earlier = known->latest;
        entry->intent = intent_of(known, event);
        if (is_own_event && event->type == RF_INTENDED)
            entry->token = rf_token(&history->arena, history->state->partitions[partition].log_id,
                                    partition, offset, event->intended.nonce);
        if (wanted) {
            rf_event_context folded = context_of(history, known, entry, event, verdict);
            describe(history, entry, &folded);
            append(history, partition, entry);
        }
        known->latest = is_own_event ? entry : known->latest;
    }
    if (is_own_event)
        remember(known, event, verdict);
}

rf_worker_hooks rf_history_hooks(rf_history *history, const rf_worker *worker,
                                 const rf_state *state) {
    history->state = state;
    history->codec = worker ? rf_worker_codec(worker) : NULL;
    return (rf_worker_hooks){.context = history, .event = collect};
}

static bool precedes(const rf_history_entry *a, const rf_history_entry *b) {
    return a->time != b->time ? a->time < b->time : a->rank < b->rank;
}

static rf_history_entry *take_oldest(rf_history *history) {
    rf_history_entry **oldest = NULL;
    for (int32_t i = 0; history->firsts && i < history->state->partition_count; i++)
        if (history->firsts[i] && (!oldest || precedes(history->firsts[i], *oldest)))
            oldest = &history->firsts[i];
    if (!oldest)
        return NULL;
    rf_history_entry *entry = *oldest;
    *oldest = entry->next;
    return entry;
}

// The label selector is applied here, and not while collecting, so that a resource's newest labels
// select its whole history.
static bool is_selected(const rf_history *history, const char *key) {
    RF_SCRATCH(scratch);
    const rf_search *search = history->search;
    if (!search)
        return true;
    const past *known = rf_map_get(&history->pasts, key);
    return rf_search_may_match(search, key) &&
           (!search->selector ||
            rf_selector_matches(search->selector,
                                rf_at(rf_json_read(&scratch, known->manifest), "metadata.labels")));
}

rf_history_entry *rf_history_next(rf_history *history) {
    rf_history_entry *entry = take_oldest(history);
    while (entry && !is_selected(history, entry->key))
        entry = take_oldest(history);
    return entry;
}

rf_history_entry *rf_history_latest(const rf_history *history, const char *key) {
    const past *known = rf_map_get(&history->pasts, key);
    return known ? known->latest : NULL;
}

void rf_history_free(rf_history *history) {
    size_t cursor = 0;
    for (past *known; (known = rf_map_next(&history->pasts, &cursor));) {
        rf_store_text(&known->manifest, NULL);
        rf_store_text(&known->fields, NULL);
        rf_store_text(&known->answer, NULL);
    }
    rf_map_free(&history->pasts);
    rf_arena_free(&history->arena);
}

bool rf_history_add_type(uint32_t *types, const char *word, rf_error *err) {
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
                   rf_did_you_mean(&scratch, word, names, rf_buf_text(&all)));
}
