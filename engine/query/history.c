#include "engine/query/history.h"

#include "engine/query/event_detail.h"
#include "engine/state/composite.h"
#include "engine/state/store.h"
#include "refold/secret.h"

// What the fold forgets about a resource.
typedef struct {
    const char *key;
    const char *manifest, *fields; // on the heap
    cli_entry *latest;
    int64_t asked; // when, for a request that isn't fulfilled yet; else 0
    bool at_rest;  // nothing has been written since it settled
    bool deleted;
} past;

static past *past_of(cli_story *story, const char *key) {
    past *known = rf_map_get(&story->pasts, key);
    if (!known) {
        known = RF_NEW(&story->arena, past, 1);
        known->key = rf_strdup(&story->arena, key);
        rf_map_put(&story->pasts, known->key, known);
    }
    return known;
}

static bool is_of_current(const rf_event *event, const rf_verdict *verdict) {
    const rf_object_state *object = verdict->resource ? rf_current(verdict->resource) : NULL;
    return object &&
           (object->serial == event->observed.object || object->serial == event->observed.intent);
}

static bool is_drift(const past *known, const rf_event *event, const rf_verdict *verdict) {
    return rf_event_may_show_drift(event) && verdict->accepted && known->at_rest &&
           is_of_current(event, verdict) &&
           (event->observed.observation.presence == RF_ABSENT ||
            !rf_eq(known->fields, event->observed.observation.fields));
}

static void remember(past *known, const rf_event *event, const rf_verdict *verdict) {
    if (rf_event_is_request(event->type) && verdict->new_generation)
        known->asked = event->time;
    if (event->type == RF_APPLIED) {
        rf_store_text(&known->manifest, event->applied.manifest);
        known->deleted = false;
    } else if (event->type == RF_ADOPTED
                   ? event->adopted.origin != RF_AS_DUPLICATE
                   : event->type == RF_OBSERVED && is_of_current(event, verdict)) {
        rf_store_text(&known->fields, rf_event_observation(event)->fields);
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
        known->asked = 0;
    }
}

static cli_entry *entry_at(const past *known, int64_t offset) {
    cli_entry *entry = known->latest;
    while (entry && entry->offset > offset)
        entry = entry->earlier;
    return entry && entry->offset == offset ? entry : NULL;
}

static cli_entry *intent_of(const past *known, const rf_event *event) {
    bool has_one =
        event->type == RF_RETRIED || event->type == RF_RESPONDED || event->type == RF_OBSERVED;
    return has_one && rf_event_intent(event) != RF_NONE ? entry_at(known, rf_event_intent(event))
                                                        : NULL;
}

static cli_scene scene_of(const cli_story *story, const past *known, const cli_entry *entry,
                          const rf_event *event, const rf_verdict *verdict) {
    const cli_entry *attempt =
        event->type == RF_RESPONDED ? entry_at(known, event->responded.attempt) : NULL;
    bool fulfils = known->asked && (event->type == RF_SETTLED || event->type == RF_DELETED);
    return (cli_scene){.catalog = story->session->args->catalog,
                       .offset = entry->offset,
                       .event = event,
                       .verdict = verdict,
                       .manifest = known->deleted ? NULL : known->manifest,
                       .fields = is_of_current(event, verdict) ? known->fields : NULL,
                       .token = entry->intent ? entry->intent->token : entry->token,
                       .took = attempt ? event->time - attempt->time : RF_NONE,
                       .waited = fulfils ? event->time - known->asked : RF_NONE,
                       .drift = entry->drift};
}

static const char *as_json(rf_arena *arena, const cli_story *story, int32_t partition,
                           const cli_scene *scene) {
    const rf_event *event = scene->event;
    rf_value *line = rf_event_value(rf_worker_codec(story->session->worker), arena, event);
    rf_set(arena, line, "partition", rf_number(arena, partition));
    rf_set(arena, line, "offset", rf_number(arena, (double)scene->offset));
    rf_set_str(arena, line, "time", rf_time_text(arena, event->time, true));
    rf_set_str(arena, line, "type", rf_event_name(event->type));
    rf_set(arena, line, "resource",
           rf_blank(event->resource) ? rf_null() : rf_string(arena, event->resource));
    rf_set_str(arena, line, "token", scene->token);
    rf_set_str(arena, line, "summary", cli_narrate(arena, scene));
    rf_set(arena, line, "diff", cli_scene_changes(arena, scene));
    if (scene->took >= 0)
        rf_set(arena, line, "tookMillis", rf_number(arena, (double)scene->took));
    if (scene->drift)
        rf_set(arena, line, "drift", rf_bool(true));
    if (!scene->verdict->accepted)
        rf_set_str(arena, line, "void", scene->verdict->why_void);
    return rf_json_line(arena, rf_redacted_value(arena, line));
}

static const char *keep(rf_arena *arena, const char *text) {
    return rf_blank(text) ? "" : rf_strdup(arena, text);
}

static cli_purpose purpose_of(const rf_event *event, const rf_verdict *verdict) {
    if (event->type != RF_INTENDED || !verdict->accepted)
        return CLI_FOR_INPUTS;
    if (event->intended.verb == RF_CREATE)
        return rf_current(verdict->resource) && !event->intended.replaces ? CLI_FOR_REPAIR
                                                                          : CLI_FOR_INPUTS;
    const rf_object_state *object = rf_object_find(verdict->resource, event->intended.object);
    if (!object || object->origin == RF_AS_DUPLICATE)
        return CLI_FOR_INPUTS;
    if (event->intended.verb == RF_UPDATE)
        return object->settled && rf_eq(object->inputs, event->intended.inputs) ? CLI_FOR_REPAIR
                                                                                : CLI_FOR_INPUTS;
    return verdict->resource->deleting ? CLI_FOR_DELETION : CLI_FOR_REPLACEMENT;
}

static struct cli_trace *trace_of(rf_arena *arena, const rf_event *event,
                                  const rf_verdict *verdict) {
    RF_SCRATCH(scratch);
    size_t use_count = 0;
    const rf_use *borrowed = rf_event_uses(event, &use_count);
    rf_use *uses = RF_NEW(arena, rf_use, use_count + 1);
    for (size_t i = 0; i < use_count; i++) {
        uses[i] = borrowed[i];
        uses[i].field = keep(arena, uses[i].field);
        uses[i].resource = keep(arena, uses[i].resource);
    }
    struct cli_trace *trace = RF_NEW(arena, struct cli_trace, 1);
    *trace = (struct cli_trace){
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
        .uses = {uses, use_count}};
    return trace;
}

// Causes before effects: the log's creation, requests as they were made, their admission, claims.
static int64_t rank_of(const rf_event *event) {
    if (event->type == RF_CREATED)
        return RF_NONE;
    if (rf_event_is_request(event->type))
        return event->source;
    return INT64_MAX - (event->type == RF_ADMITTED ? 2 : event->type == RF_CLAIMED);
}

static void append(cli_story *story, int32_t partition, cli_entry *entry) {
    if (!story->firsts) {
        size_t partitions = (size_t)story->session->state->partition_count;
        story->firsts = RF_NEW(&story->arena, cli_entry *, partitions);
        story->lasts = RF_NEW(&story->arena, cli_entry *, partitions);
    }
    if (story->firsts[partition])
        story->lasts[partition]->next = entry;
    else
        story->firsts[partition] = entry;
    story->lasts[partition] = entry;
}

static bool is_wanted(const cli_story *story, const cli_entry *entry, const rf_event *event) {
    bool is_copy = event->type == RF_CREATED && entry->partition != 0;
    uint32_t types = UINT32_C(1) << event->type | (entry->drift ? CLI_DRIFT : 0);
    return event->time >= story->since && event->time <= story->until &&
           (story->json || !is_copy) && (!story->types || story->types & types) &&
           (!story->actor || rf_eq(story->actor, event->actor)) &&
           (!story->request_id || rf_eq(story->request_id, event->request_id));
}

static void word(cli_story *story, cli_entry *entry, const cli_scene *scene) {
    RF_SCRATCH(scratch);
    entry->text =
        rf_strdup(&story->arena, story->json ? as_json(&scratch, story, entry->partition, scene)
                                             : cli_narrate(&scratch, scene));
    const rf_value *details = story->json ? NULL : cli_narrate_details(&scratch, scene);
    entry->details = details ? rf_copy(&story->arena, details) : NULL;
    if (story->traces)
        entry->trace = trace_of(&story->arena, scene->event, scene->verdict);
}

static void collect(void *context, int32_t partition, int64_t offset, const rf_event *event,
                    const rf_verdict *verdict) {
    cli_story *story = context;
    const char *key = event->resource ? event->resource : "";
    if ((!verdict->accepted && !story->with_void) ||
        (story->query && !(*key && cli_query_may_match(story->query, key))))
        return;
    past *known = past_of(story, key);
    cli_entry draft = {.partition = partition,
                       .offset = offset,
                       .time = event->time,
                       .rank = rank_of(event),
                       .type = event->type,
                       .key = known->key,
                       .is_void = !verdict->accepted,
                       .drift = is_drift(known, event, verdict)};
    bool is_own =
        verdict->accepted && *key && event->type != RF_CLAIMED && event->type != RF_RELEASED;
    bool wanted = is_wanted(story, &draft, event);
    // A reply that is wanted needs its attempt, for the token and the duration.
    if (wanted || (is_own && (event->type == RF_INTENDED || event->type == RF_RETRIED))) {
        cli_entry *entry = RF_NEW(&story->arena, cli_entry, 1);
        *entry = draft;
        entry->earlier = known->latest;
        entry->intent = intent_of(known, event);
        if (is_own && event->type == RF_INTENDED)
            entry->token =
                rf_token(&story->arena, story->session->state->partitions[partition].log_id,
                         partition, offset, event->intended.nonce);
        if (wanted) {
            cli_scene scene = scene_of(story, known, entry, event, verdict);
            word(story, entry, &scene);
            append(story, partition, entry);
        }
        known->latest = is_own ? entry : known->latest;
    }
    if (is_own)
        remember(known, event, verdict);
}

rf_worker_hooks cli_story_hooks(cli_story *story) {
    return (rf_worker_hooks){.context = story, .event = collect};
}

static bool precedes(const cli_entry *a, const cli_entry *b) {
    return a->time != b->time ? a->time < b->time : a->rank < b->rank;
}

cli_entry *cli_story_next(cli_story *story) {
    cli_entry **oldest = NULL;
    for (int32_t i = 0; story->firsts && i < story->session->state->partition_count; i++)
        if (story->firsts[i] && (!oldest || precedes(story->firsts[i], *oldest)))
            oldest = &story->firsts[i];
    if (!oldest)
        return NULL;
    cli_entry *entry = *oldest;
    *oldest = entry->next;
    return entry;
}

cli_entry *cli_story_latest(const cli_story *story, const char *key) {
    const past *known = rf_map_get(&story->pasts, key);
    return known ? known->latest : NULL;
}

const rf_value *cli_story_labels(rf_arena *arena, const cli_story *story, const char *key) {
    const past *known = rf_map_get(&story->pasts, key);
    return known ? rf_at(rf_json_read(arena, known->manifest), "metadata.labels") : NULL;
}

void cli_story_free(cli_story *story) {
    size_t cursor = 0;
    for (past *known; (known = rf_map_next(&story->pasts, &cursor));) {
        rf_store_text(&known->manifest, NULL);
        rf_store_text(&known->fields, NULL);
    }
    rf_map_free(&story->pasts);
    rf_arena_free(&story->arena);
}
