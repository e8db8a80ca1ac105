// Collects the page's data. A frame is one accepted event, with its resource's state just after it.
// A lane is one resource's row in the timeline.
#include "engine/report/report.h"

#include "engine/harm/approval.h"
#include "engine/query/answer_text.h"
#include "engine/query/event_text.h"
#include "engine/report/notes.h"
#include "engine/state/composite.h"
#include "refold/secret.h"
#include "refold/status.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t index;
    bool was_settled, knows_kind;
    size_t seen;         // the number of the text that has the fields last read from the cloud
    const char *approve; // the key of the resource whose approval it needs now, or NULL
} lane;

static void add_record(rf_report *report, const char *json) {
    if (report->count == report->capacity) {
        report->capacity = 2 * report->capacity + 1;
        report->records = rf_heap_resize(report->records, report->capacity * sizeof(char *));
    }
    report->records[report->count++] = rf_strdup(&report->arena, json);
}

// Most events change little, so each distinct text is stored once, and frames refer to it by
// number.
static size_t text_number(rf_report *report, const char *text) {
    RF_SCRATCH(scratch);
    text = rf_redacted(&scratch,
                       text ? text : ""); // people share these pages, so they hold no secrets
    size_t *number = rf_map_get(&report->texts, text);
    if (!number) {
        number = RF_NEW(&report->arena, size_t, 1);
        *number = report->texts.count;
        rf_map_put(&report->texts, rf_strdup(&report->arena, text), number);
        add_record(report, rf_json(&scratch, rf_string(&scratch, text)));
    }
    return *number;
}

static void add_label(rf_report *report, const lane *own, const char *key, const char *label) {
    RF_SCRATCH(scratch);
    rf_value *record = rf_object(&scratch);
    rf_set(&scratch, record, "number", rf_number(&scratch, (double)own->index));
    rf_set_str(&scratch, record, "key", key);
    rf_set_str(&scratch, record, "label", label);
    add_record(report, rf_redacted(&scratch, rf_json(&scratch, record)));
}

// A claim may be folded before its XRD, which is in another partition. Its manifest has the kind.
static void learn_kind(rf_report *report, lane *own, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    const char *kind = rf_get_str(rf_json_read(&scratch, resource->manifest), "kind");
    const char *name = resource->key + strcspn(resource->key, "/");
    if (kind)
        add_label(report, own, resource->key, rf_format(&scratch, "%s%s", kind, name));
    own->knows_kind = true;
}

// Events about the whole log go in the lane of the blank key.
static lane *lane_of(rf_report *report, const char *key) {
    lane *found = rf_map_get(&report->lanes, key);
    if (found)
        return found;
    RF_SCRATCH(scratch);
    found = RF_NEW(&report->arena, lane, 1);
    found->index = report->lanes.count;
    rf_map_put(&report->lanes, rf_strdup(&report->arena, key), found);
    found->knows_kind = *key && rf_kind_of_key(report->catalog, key);
    add_label(report, found, key, *key ? rf_resource_label(&scratch, report->catalog, key) : "");
    return found;
}

static bool is_bookkeeping(int32_t partition, int64_t offset, const rf_event *event) {
    if (event->type == RF_CREATED) // only a raise of the log's format is shown, from partition 0
        return partition != 0 || offset == 0;
    if (event->type == RF_SWEPT)
        return !event->swept.drifted && !event->swept.failed && !event->swept.strays;
    return event->type == RF_ADMITTED || event->type == RF_CLAIMED || event->type == RF_RELEASED;
}

static bool is_error(const rf_event *event) {
    if (event->type == RF_RESPONDED)
        return event->responded.outcome == RF_REFUSED ||
               (event->responded.outcome == RF_PARTLY && event->responded.fault) ||
               (event->responded.outcome == RF_UNKNOWN && !rf_event_starts_operation(event));
    return event->type == RF_REJECTED || (event->type == RF_HELD && event->held.needs_person) ||
           (event->type == RF_SWEPT && event->swept.failed);
}

static const char *mark_of(const rf_event *event, const lane *before, size_t seen) {
    if (is_error(event))
        return "error";
    if (event->type == RF_RETIRED || (event->type == RF_INTENDED && event->intended.replaces))
        return "replacement";
    if (rf_event_may_show_drift(event) && before->was_settled && before->seen != seen)
        return "drift";
    return rf_event_is_request(event->type) ? "request" : "";
}

static const char *phase_of(const rf_resource *resource) {
    if (!rf_exists(resource))
        return "absent";
    if (resource->hold)
        return resource->hold->needs_person ? "failing" : "waiting";
    if (rf_failure_of(resource))
        return "failing";
    return resource->settled && rf_is_ready(resource) && !resource->intent ? "ready" : "working";
}

static const char *condition_text(rf_arena *arena, rf_condition condition) {
    return rf_format(arena, "%s (%s)", condition.status ? "True" : "False", condition.reason);
}

static void add_steps(rf_arena *arena, rf_value *facts, const rf_answer *answer) {
    RF_EACH(step, answer ? rf_get(rf_json_read(arena, answer->json), "steps") : NULL) {
        rf_buf text = {.arena = arena};
        rf_buf_format(&text, "%s %s", rf_text_of(arena, rf_get(step->value, "function")),
                      rf_step_effects(arena, step->value));
        RF_EACH(result, rf_get(step->value, "results"))
            rf_buf_format(&text, "; %s", rf_step_result_text(arena, result->value));
        rf_set_str(arena, facts,
                   rf_format(arena, "Step %s", rf_text_of(arena, rf_get(step->value, "step"))),
                   rf_buf_text(&text));
    }
}

static const rf_value *facts_of(rf_arena *arena, const rf_resource *resource) {
    const rf_object_state *object = rf_current(resource);
    rf_value *facts = rf_object(arena);
    rf_buf retiring = {.arena = arena};
    rf_set_str(arena, facts, "Ready", condition_text(arena, rf_ready_condition(resource)));
    rf_set_str(arena, facts, "Synced", condition_text(arena, rf_synced_condition(resource)));
    rf_set(arena, facts, "Generation", rf_number(arena, (double)resource->generation));
    rf_set_str(arena, facts, "Trouble", rf_resource_trouble(resource));
    if (object && !rf_blank(object->identity.id))
        rf_set_str(arena, facts, "External name", object->identity.id);
    if (resource->intent)
        rf_set_str(arena, facts, "Open call", rf_intent_text(arena, resource->intent));
    for (const rf_object_state *old = resource->objects; old; old = old->next)
        if (old != object)
            rf_buf_format(&retiring, "%s%s", retiring.size ? ", " : "", old->identity.id);
    rf_set_str(arena, facts, "To be removed", retiring.size ? rf_buf_text(&retiring) : NULL);
    add_steps(arena, facts, resource->answer);
    return facts;
}

// The manifest, with forProvider's fields at the top.
static const rf_value *asked_of(rf_arena *arena, const rf_resource *resource) {
    const rf_value *manifest = rf_json_read(arena, resource->manifest);
    const rf_value *spec = rf_get(manifest, "spec"), *fields = rf_get(spec, "forProvider");
    rf_value *asked = rf_edit(arena, rf_is(fields, RF_OBJECT) ? fields : NULL);
    if (rf_is(spec, RF_OBJECT))
        rf_set(arena, asked, "spec", rf_with(arena, spec, "forProvider", rf_object(arena)));
    RF_EACH(entry, rf_is(manifest, RF_OBJECT) ? manifest : NULL) {
        if (!rf_eq(entry->key, "spec") && !rf_eq(entry->key, "kind") &&
            !rf_eq(entry->key, "apiVersion"))
            rf_set(arena, asked, entry->key, entry->value);
    }
    return asked;
}

static void add_lane_number(rf_report *report, rf_buf *list, const char *key) {
    rf_buf_format(list, "%s%zu", list->size ? "," : "", lane_of(report, key)->index);
}

static void add_uses(rf_report *report, rf_buf *list, rf_uses uses) {
    for (size_t i = 0; i < uses.count; i++)
        add_lane_number(report, list, uses.items[i].resource);
}

// Until a resource has settled, its manifest may name sources that it has taken nothing from yet.
static const char *uses_of(rf_arena *arena, rf_report *report, const rf_resource *resource) {
    rf_buf list = {.arena = arena};
    for (const rf_object_state *object = resource->objects; object; object = object->next)
        add_uses(report, &list, object->uses);
    if (resource->intent)
        add_uses(report, &list, resource->intent->uses);
    else if (!resource->settled)
        RF_EACH(key, rf_referenced_keys(arena, report->catalog, resource))
            add_lane_number(report, &list, rf_str(key->value));
    return rf_buf_text(&list);
}

static int64_t blocker_of(rf_report *report, const rf_resource *resource) {
    const char *key = rf_blocker_key(report->catalog, resource);
    return key ? (int64_t)lane_of(report, key)->index : RF_NONE;
}

static void add_frame(void *context, int32_t partition, int64_t offset, const rf_event *event,
                      const rf_verdict *verdict) {
    rf_report *report = context;
    if (report->graph)
        rf_graph_note(report->graph, event, verdict);
    if (!verdict->accepted || is_bookkeeping(partition, offset, event))
        return;
    RF_SCRATCH(scratch);
    const rf_resource *resource = verdict->resource;
    bool exists = rf_exists(resource);
    lane *own = lane_of(report, event->resource ? event->resource : "");
    if (exists && !own->knows_kind)
        learn_kind(report, own, resource);
    const char *words = rf_event_text(&scratch, report->catalog, offset, event, verdict);
    const char *facts = exists ? rf_json(&scratch, facts_of(&scratch, resource)) : "{}";
    const char *asked = exists ? rf_json(&scratch, asked_of(&scratch, resource)) : "{}";
    const char *seen = exists ? rf_json(&scratch, rf_at_provider(&scratch, resource)) : "{}";
    size_t seen_number = text_number(report, seen);
    const rf_value *notes = rf_event_notes(&scratch, report->catalog, offset, event, verdict);
    const char *approve = rf_str(rf_at(notes, "need.approve"));
    const char *texts[] = {rf_event_name(event->type),
                           words,
                           mark_of(event, own, seen_number),
                           phase_of(resource),
                           rf_json(&scratch, notes),
                           facts,
                           asked};

    rf_buf frame = {.arena = &scratch};
    rf_buf_format(&frame, "[%zu,%" PRId64 ",%" PRId32 ",%" PRId64 ",[%s]", own->index, event->time,
                  partition, offset, exists ? uses_of(&scratch, report, resource) : "");
    rf_buf_format(&frame, ",%" PRId64, exists ? blocker_of(report, resource) : RF_NONE);
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        rf_buf_format(&frame, ",%zu", text_number(report, texts[i]));
    rf_buf_format(&frame, ",%zu]", seen_number);
    add_record(report, rf_buf_text(&frame));
    own->was_settled = rf_eq(phase_of(resource), "ready");
    own->seen = seen_number;
    own->approve = approve ? rf_strdup(&report->arena, approve) : NULL;
}

rf_worker_hooks rf_report_hooks(rf_report *report) {
    return (rf_worker_hooks){.context = report, .event = add_frame};
}

size_t rf_report_records(rf_buf *out, const rf_report *report, size_t first, size_t most) {
    size_t next = first;
    rf_buf_char(out, '[');
    for (; next < report->count && out->size <= most; next++) {
        rf_buf_str(out, next > first ? "," : "");
        rf_buf_str(out, report->records[next]);
    }
    rf_buf_char(out, ']');
    return next;
}

static rf_view view_of(rf_report *report, const rf_state *state) {
    report->graph = report->graph ? report->graph : rf_graph_new(state, report->catalog);
    rf_graph_flush(report->graph, rf_ignore_each, NULL);
    return (rf_view){.state = state, .graph = report->graph, .catalog = report->catalog};
}

const char *rf_report_team_flags(rf_arena *arena, rf_report *report, const rf_state *state) {
    rf_value *pairs = rf_list(arena);
    size_t cursor = 0;
    for (const lane *each; state->teams.count && (each = rf_map_next(&report->lanes, &cursor));) {
        const rf_resource *held = each->approve ? rf_resource_find(state, each->approve) : NULL;
        if (!rf_exists(held))
            continue;
        RF_SCRATCH(scratch);
        rf_view view = view_of(report, state);
        rf_value *pair = rf_list(arena);
        rf_push(arena, pair, rf_string(arena, each->approve));
        rf_push(arena, pair,
                rf_string(arena, rf_strdup(arena, rf_approval_team_flags(&scratch, &view, held))));
        rf_push(arena, pairs, pair);
    }
    return rf_json(arena, pairs);
}

void rf_report_free(rf_report *report) {
    rf_graph_free(report->graph);
    free(report->records);
    rf_map_free(&report->lanes);
    rf_map_free(&report->texts);
    rf_arena_free(&report->arena);
}
