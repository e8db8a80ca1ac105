// Sums up a plan's events as one change for each resource, and builds the report from those.
#include "engine/plan/planner.h"

#include "engine/diff/diff.h"
#include "engine/diff/drift.h"
#include "engine/diff/removal.h"
#include "engine/spec/label.h"
#include "engine/spec/policy.h"

static const rf_kind *kind_of(const rf_plan *plan, const rf_resource *resource) {
    return rf_kind_of_key(plan->view.catalog, resource->key);
}

rf_value *rf_plan_entry(rf_plan *plan, rf_value *list, const char *key) {
    rf_arena *arena = &plan->arena;
    rf_value *entry = rf_object(arena);
    rf_set_str(arena, entry, "key", key);
    rf_set_str(arena, entry, "resource",
               rf_distinct_label(arena, plan->view.catalog, plan->view.state, key));
    rf_push(arena, list, entry);
    return entry;
}

void rf_plan_problem(rf_plan *plan, const char *key, const char *reason, const char *message) {
    rf_value *entry = rf_plan_entry(plan, plan->problems, key);
    rf_set_str(&plan->arena, entry, "reason", reason);
    rf_set_str(&plan->arena, entry, "message", rf_model_readable(plan, message));
}

// Gives the subject's current change. If there is none, starts a change with this action.
static rf_plan_change *change_of(rf_plan *plan, rf_plan_subject *subject, const char *action) {
    bool after_approval = rf_count(plan->approvals) > 0;
    if (subject->change && subject->change->after_approval == after_approval)
        return subject->change;
    const rf_object_state *object = subject->resource->objects;
    rf_plan_change *change = RF_NEW(&plan->arena, rf_plan_change, 1);
    *change = (rf_plan_change){.resource = subject->resource,
                               .action = action,
                               .id = object ? rf_model_readable(plan, object->identity.id) : NULL,
                               .after_approval = after_approval};
    subject->change = *plan->changes_end = change;
    plan->changes_end = &change->next;
    return change;
}

static bool makes_object(const rf_plan_change *change) {
    return rf_eq(change->action, "create") || rf_eq(change->action, "replace");
}

static rf_value *side_of(rf_arena *arena, const rf_value *changes, const char *side) {
    rf_value *values = rf_object(arena);
    RF_EACH(each, changes)
        rf_set(arena, values, each->key, rf_get(each->value, side));
    return values;
}

static void begin_replacement(rf_plan *plan, rf_plan_change *change, const rf_object_state *old,
                              const char *changes) {
    rf_arena *arena = &plan->arena;
    const rf_value *forced = rf_json_read(arena, changes);
    change->action = "replace";
    change->forced = forced ? forced : rf_object(arena);
    change->before =
        rf_merge(arena, rf_recorded_inputs(arena, old), side_of(arena, forced, "from"));
    change->after = side_of(arena, forced, "to");
}

// Ends the subject's change if it has this action. A manifest that was applied during a deletion
// then gets a change of its own.
static void close_change_if(rf_plan_subject *subject, const char *action) {
    if (subject->change && rf_eq(subject->change->action, action))
        subject->change = NULL;
}

static void record_create(rf_plan *plan, rf_plan_subject *subject, const rf_event *event) {
    rf_arena *arena = &plan->arena;
    close_change_if(subject, "orphan");
    rf_plan_change *change = change_of(plan, subject, "create");
    const rf_object_state *old = rf_current(subject->resource);
    if (event->intended.replaces && old) {
        begin_replacement(plan, change, old, event->intended.changes);
    } else if (rf_eq(change->action, "delete")) {
        change->action = "replace";
        change->deletes_first = true;
    } else if (!change->deletes_first) {
        change->action = "create";
        change->id = NULL;
        change->reason = old ? "it has gone from the cloud" : NULL;
    }
    rf_value *after = rf_merge(arena, change->after, rf_json_read(arena, event->intended.inputs));
    if (!change->forced && !rf_blank(event->intended.identity.region))
        rf_set_str(arena, after, "region", rf_strdup(arena, event->intended.identity.region));
    change->after = after;
}

static void record_update(rf_plan *plan, rf_plan_subject *subject, const rf_event *event) {
    rf_arena *arena = &plan->arena;
    rf_plan_change *change = change_of(plan, subject, "update");
    const rf_value *changes = rf_json_read(arena, event->intended.changes);
    rf_value *after = rf_edit(arena, change->after);
    RF_EACH(each, makes_object(change) ? rf_json_read(arena, event->intended.inputs)
                                       : side_of(arena, changes, "to"))
        rf_set(arena, after, each->key, each->value);
    change->after = after;
    if (makes_object(change))
        return;
    change->before = rf_merge(arena, side_of(arena, changes, "from"), change->before);
    const rf_object_state *object = rf_object_find(subject->resource, event->intended.object);
    if (object && object->settled && rf_eq(event->intended.inputs, object->inputs))
        change->reason = rf_count(changes) ? "it has drifted" : "refold's own tags are missing";
    else if (rf_get(changes, "contentMatches")) // an internal field, so it gets no line of its own
        change->reason = "its content differs, and is overwritten";
}

// A removal is shown as a change of its own, unless it is part of a replacement.
static void record_removal(rf_plan *plan, rf_plan_subject *subject, const char *action,
                           int64_t serial) {
    rf_plan_change *change = subject->change;
    if (change && !rf_eq(change->action, "replace") && !rf_eq(change->action, action))
        subject->change = change = NULL;
    if (!change || !rf_eq(change->action, "replace"))
        change = change_of(plan, subject, action);
    const rf_object_state *object = rf_object_find(subject->resource, serial);
    if (object && !makes_object(change))
        change->id = rf_model_readable(plan, object->identity.id);
    change->keeps_old = rf_eq(action, "orphan");
}

static void record_write(rf_plan *plan, rf_plan_subject *subject, const rf_event *event) {
    if (event->intended.verb == RF_CREATE)
        record_create(plan, subject, event);
    else if (event->intended.verb == RF_UPDATE)
        record_update(plan, subject, event);
    else
        record_removal(plan, subject, event->intended.verb == RF_DELETE ? "delete" : "orphan",
                       event->intended.object);
}

static void record_retry(rf_plan *plan, rf_plan_subject *subject) {
    const rf_intent *intent = subject->resource->intent;
    record_write(plan, subject,
                 &(rf_event){.type = RF_INTENDED,
                             .intended.verb = intent->verb,
                             .intended.object = intent->object,
                             .intended.replaces = intent->replaces,
                             .intended.identity = intent->identity,
                             .intended.inputs = intent->inputs,
                             .intended.changes = intent->changes});
}

// The fields in which a difference is drift. That leaves out computed fields, which change by
// themselves, and fields whose change is explained by a resource that uses the object.
static const rf_value *settable(rf_arena *arena, const rf_kind *kind, const char *fields,
                                const rf_event *observed) {
    rf_value *kept = rf_object(arena);
    RF_EACH(each, rf_without_explained(arena, rf_json_read(arena, fields), observed))
        if (rf_field_named(&kind->for_provider, each->key))
            rf_set(arena, kept, each->key, each->value);
    return kept;
}

static void record_drift(rf_plan *plan, const rf_resource *resource, const rf_event *event) {
    rf_arena *arena = &plan->arena;
    const rf_kind *kind = kind_of(plan, resource);
    const rf_object_state *object = rf_object_find(resource, event->observed.object);
    if (!object || resource->intent || !object->settled ||
        object->observation.presence == RF_ABSENT || rf_model_has(plan, kind, &object->identity))
        return;
    bool gone = event->observed.observation.presence == RF_ABSENT;
    const rf_value *fields =
        gone ? rf_list(arena)
             : rf_plan_fields(plan, kind, settable(arena, kind, object->observation.fields, event),
                              settable(arena, kind, event->observed.observation.fields, event),
                              NULL);
    if (!gone && !rf_count(fields))
        return;
    rf_value *entry = rf_plan_entry(plan, plan->drift, resource->key);
    rf_set(arena, entry, "gone", rf_bool(gone));
    rf_set(arena, entry, "fields", fields);
}

static void record_adoption(rf_plan *plan, rf_plan_subject *subject, const rf_event *event) {
    bool watches = event->adopted.origin == RF_BY_WATCHING;
    close_change_if(subject, "orphan");
    close_change_if(subject, "delete");
    rf_plan_change *change = change_of(plan, subject, watches ? "observe" : "adopt");
    change->id = rf_model_readable(plan, event->adopted.identity.id);
    if (event->adopted.origin == RF_BY_HAND_OVER)
        change->reason = "handed over by the resource that held it";
    else if (!watches && rf_current(subject->resource) && !subject->resource->settled &&
             rf_current(subject->resource)->observation.presence != RF_ABSENT &&
             !rf_eq(rf_current(subject->resource)->identity.id, event->adopted.identity.id))
        begin_replacement(plan, change, rf_current(subject->resource), NULL);
}

// Completes the fields that the plan shows for a create. A field that the create call can't set,
// and that already had the wanted value, appears only in the Settled event.
static void record_settled(rf_plan *plan, rf_plan_change *change, const rf_event *event) {
    rf_arena *arena = &plan->arena;
    if (change->after_approval == (rf_count(plan->approvals) > 0))
        change->after = rf_merge(arena, rf_json_read(arena, event->settled.inputs), change->after);
}

static bool leaves_object(rf_plan *plan, const rf_resource *resource, const rf_event *dropped) {
    RF_SCRATCH(scratch);
    const rf_object_state *object = rf_object_find(resource, dropped->dropped.object);
    return object && object->origin != RF_BY_WATCHING && !object->deleted &&
           object->observation.presence != RF_ABSENT && rf_blank(object->heir) &&
           !rf_spec_in_force(&scratch, plan->state, plan->view.catalog, resource).may_delete;
}

void rf_plan_record(rf_plan *plan, rf_plan_subject *subject, const rf_event *event) {
    if (event->type == RF_INTENDED) {
        record_write(plan, subject, event);
    } else if (event->type == RF_RETRIED) {
        record_retry(plan, subject);
    } else if (event->type == RF_OBSERVED) {
        record_drift(plan, subject->resource, event);
    } else if (event->type == RF_SETTLED && subject->change && makes_object(subject->change)) {
        record_settled(plan, subject->change, event);
    } else if (event->type == RF_ADOPTED) {
        record_adoption(plan, subject, event);
    } else if (event->type == RF_RETIRED) {
        rf_plan_change *change = change_of(plan, subject, "replace");
        begin_replacement(plan, change, rf_current(subject->resource), event->retired.changes);
        change->deletes_first = true;
        change->reason = rf_blank(event->retired.changes)
                             ? rf_model_readable(plan, event->retired.reason)
                             : NULL;
    } else if (event->type == RF_DROPPED && leaves_object(plan, subject->resource, event)) {
        record_removal(plan, subject, "orphan", event->dropped.object);
    } else if (event->type == RF_REINSTATED) {
        subject->change = NULL;
        change_of(plan, subject, "keep");
        subject->change = NULL;
        subject->edited = false;
    } else if (event->type == RF_DELETED && rf_blank(subject->resource->next_manifest)) {
        change_of(plan, subject, "forget");
    }
    if (subject->change)
        rf_plan_note_harms(plan, subject->change, event);
}

static void report_change(rf_plan *plan, rf_value *list, const rf_plan_change *change) {
    rf_arena *arena = &plan->arena;
    rf_value *entry = rf_plan_entry(plan, list, change->resource->key);
    rf_set_str(arena, entry, "action", change->action);
    rf_set_str(arena, entry, "id", rf_blank(change->id) ? NULL : change->id);
    rf_set_str(arena, entry, "reason", change->reason);
    rf_set(arena, entry, "afterApproval", rf_bool(change->after_approval));
    rf_value *fields =
        rf_edit(arena, rf_plan_fields(plan, kind_of(plan, change->resource), change->before,
                                      change->after, change->forced));
    rf_plan_subject *subject = rf_map_get(&plan->subjects, change->resource->key);
    RF_EACH(line, rf_plan_settings(plan, subject))
        rf_push(arena, fields, line->value);
    subject->manifest_before = NULL; // show the settings only under the resource's first change
    rf_set(arena, entry, "fields", fields);
    rf_set(arena, entry, "harms", change->harms ? change->harms : rf_list(arena));
    if (rf_eq(change->action, "replace"))
        rf_set_str(arena, entry, "oldObject",
                   change->keeps_old       ? "left behind"
                   : change->deletes_first ? "deleted first"
                                           : "deleted afterwards");
}

static void report_outcome(rf_plan *plan, rf_value *changes, rf_plan_subject *subject) {
    const rf_resource *resource = subject->resource;
    rf_condition synced = rf_synced_condition(resource);
    RF_EACH(warning, rf_rendering_warnings(&plan->arena, resource))
        if (!rf_has_str(plan->notes, rf_text_of(&plan->arena, warning->value)))
            rf_plan_note(plan, rf_text_of(&plan->arena, warning->value));
    RF_EACH(warning, rf_unmanaged_warnings(&plan->arena, resource))
        rf_plan_note(plan, rf_format(&plan->arena, "%s: %s",
                                     rf_distinct_label(&plan->arena, plan->view.catalog,
                                                       plan->view.state, resource->key),
                                     rf_str(warning->value)));
    if (subject->failure)
        rf_plan_problem(plan, resource->key, "Failed", subject->failure);
    else if (subject->phase != RF_PHASE_DONE && !synced.status)
        rf_plan_problem(plan, resource->key, synced.reason, synced.message);
    else if (subject->phase != RF_PHASE_DONE)
        rf_plan_problem(plan, resource->key, "Waiting",
                        subject->awaited
                            ? rf_format(&plan->arena, "it waits for %s",
                                        rf_distinct_label(&plan->arena, plan->view.catalog,
                                                          plan->view.state, subject->awaited))
                            : "its object is still changing; plan again when it is ready");
    bool is_done = !subject->failure && subject->phase == RF_PHASE_DONE;
    if (subject->edited && !subject->change &&
        (is_done || rf_count(rf_plan_settings(plan, subject))))
        report_change(plan, changes, &(rf_plan_change){.resource = resource, .action = "record"});
}

static bool has_work_left(const rf_resource *resource) {
    const rf_hold *hold = resource->hold;
    bool rests =
        hold && resource->observed_generation == resource->generation &&
        (hold->needs_person || !resource->deleting || rf_eq(hold->reason, "ReconcilePaused"));
    return rf_exists(resource) && !resource->settled && !rests;
}

// Adds a note if resources outside the plan have unfinished work. The note names one of them,
// preferring a deletion.
static void note_other_work(rf_plan *plan) {
    const rf_resource *named = NULL;
    size_t count = 0;
    for (size_t i = 0; i < plan->state->resource_count; i++) {
        const rf_resource *resource = plan->state->resources[i];
        if (!has_work_left(resource) || rf_map_get(&plan->subjects, resource->key))
            continue;
        count++;
        if (!named || (resource->deleting && !named->deleting))
            named = resource;
    }
    if (!named)
        return;
    rf_arena *arena = &plan->arena;
    rf_plan_note(
        plan, rf_format(arena,
                        "this leaves out the unfinished %s %s%s, which a worker, or any apply "
                        "on an embedded log, goes on with",
                        named->deleting ? "deletion of" : "work on",
                        rf_distinct_label(arena, plan->view.catalog, plan->view.state, named->key),
                        count > 1 ? rf_format(arena, " and work on %zu more", count - 1) : ""));
}

const rf_value *rf_plan_report(rf_plan *plan) {
    rf_arena *arena = &plan->arena;
    rf_value *report = rf_object(arena), *changes = rf_list(arena), *summary = rf_object(arena);
    for (const rf_plan_change *change = plan->changes; change; change = change->next)
        report_change(plan, changes, change);
    for (rf_plan_subject *subject = plan->first; subject; subject = subject->next)
        report_outcome(plan, changes, subject);
    RF_EACH(change, changes) {
        const char *action = rf_get_str(change->value, "action");
        rf_set(arena, summary, action, rf_number(arena, rf_num(rf_get(summary, action)) + 1));
    }
    note_other_work(plan);
    rf_set(arena, report, "changes", changes);
    rf_set(arena, report, "summary", summary);
    rf_set(arena, report, "drift", plan->drift);
    rf_set(arena, report, "approvals", plan->approvals);
    rf_set(arena, report, "problems", plan->problems);
    rf_set(arena, report, "notes", plan->notes);
    return report;
}
