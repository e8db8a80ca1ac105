// Describes each type of event, and the state of a resource, in a phrase.
#include "engine/query/event_text.h"

#include "engine/base/phrases.h"
#include "engine/query/answer_text.h"
#include "engine/spec/key_parts.h"
#include "engine/state/composite.h"
#include "refold/cluster_object.h"
#include "refold/status.h"

#include <inttypes.h>

enum { LONGEST_VALUE = 60, LONGEST_PATH = 200, MOST_PATHS = 5 };

// Joins the three strings; if `last` is blank, returns just `first`.
static const char *join(rf_arena *arena, const char *first, const char *between, const char *last) {
    return rf_blank(last) ? first : rf_format(arena, "%s%s%s", first, between, last);
}

// "TEXT (REMARK)", or just the text if the remark is blank.
static const char *with_remark(rf_arena *arena, const char *text, const char *remark) {
    return rf_blank(remark) ? text : rf_format(arena, "%s (%s)", text, remark);
}

static const char *short_value(rf_arena *arena, const rf_value *value) {
    if (!value || rf_is(value, RF_NULL))
        return "unset";
    return rf_one_line(arena, rf_json(arena, value), LONGEST_VALUE);
}

static void add_change(rf_buf *text, const char *field, const rf_value *from, const rf_value *to) {
    rf_buf_format(text, "%s%s %s -> %s", text->size ? ", " : "", field,
                  short_value(text->arena, from), short_value(text->arena, to));
}

// A Kubernetes manifest is one deep field, so this names the places in it that differ. *room is how
// many more may be named, and ends below 0 if some were left out.
static void add_deep_changes(rf_buf *text, const char *path, const rf_value *from,
                             const rf_value *to, int *room) {
    rf_arena *arena = text->arena;
    if (*room < 0 || rf_equal(from, to))
        return;
    if (rf_is(from, RF_OBJECT) && rf_is(to, RF_OBJECT)) {
        RF_EACH(each, rf_merge(arena, from, to))
            add_deep_changes(text, join(arena, path, ".", each->key), rf_get(from, each->key),
                             rf_get(to, each->key), room);
    } else if (rf_is(from, RF_LIST) && rf_is(to, RF_LIST) && rf_count(from) == rf_count(to)) {
        for (size_t i = 0; i < rf_count(to); i++)
            add_deep_changes(text, rf_format(arena, "%s[%zu]", path, i), rf_item(from, i),
                             rf_item(to, i), room);
    } else if ((*room)-- > 0) {
        add_change(text, rf_one_line(arena, path, LONGEST_PATH), from, to);
    } else {
        rf_buf_str(text, ", and more");
    }
}

// Adds a change of one of the two fields that only a Kubernetes object has. False for any other.
static bool add_cluster_change(rf_buf *text, const char *field, const rf_value *from,
                               const rf_value *to) {
    int room = MOST_PATHS;
    if (rf_eq(field, "manifest") && rf_is(from, RF_OBJECT))
        add_deep_changes(text, field, from, to, &room);
    else if (rf_eq(field, "drift") && rf_count(from))
        rf_buf_format(text, "%s%s (changed in the cluster)", text->size ? ", " : "",
                      rf_one_line(text->arena, rf_joined(text->arena, from, ", "), LONGEST_PATH));
    else
        return false;
    return true;
}

// Words for a field that only refold uses. No manifest has it, so its name would mean nothing to
// the user. NULL for any other field.
static const char *internal_field_text(const char *field) {
    if (rf_eq(field, "defaultEgress"))
        return "egress (removing AWS's allow-all rule)";
    return rf_eq(field, "contentMatches") ? "content (it differs in the cloud)" : NULL;
}

// Names what differs at `path`. A block that a manifest gives leaves out what the cloud fills in,
// so within it only the members that `to` has count.
static void add_member_changes(rf_buf *text, const char *path, const rf_value *from,
                               const rf_value *to) {
    if (rf_equal(from, to))
        return;
    if (!rf_is(from, RF_OBJECT) || !rf_is(to, RF_OBJECT) || !rf_count(to)) {
        add_change(text, path, from, to);
        return;
    }
    RF_EACH(each, to)
        add_member_changes(text, join(text->arena, path, ".", each->key), rf_get(from, each->key),
                           each->value);
}

// The blocks and values of a field that differ at all, each shown whole.
static void add_whole_members(rf_buf *text, const char *field, const rf_value *from,
                              const rf_value *to) {
    RF_EACH(each, to) {
        if (!rf_equal(rf_get(from, each->key), each->value))
            add_change(text, join(text->arena, field, ".", each->key), rf_get(from, each->key),
                       each->value);
    }
}

static void add_object_change(rf_buf *text, const char *field, const rf_value *from,
                              const rf_value *to) {
    size_t before = text->size;
    RF_EACH(each, to)
        add_member_changes(text, join(text->arena, field, ".", each->key), rf_get(from, each->key),
                           each->value);
    if (text->size == before) // so the change is that a member goes
        add_whole_members(text, field, from, to);
}

static const char *changes_text(rf_arena *arena, const char *changes) {
    rf_buf text = {.arena = arena};
    RF_EACH(change, rf_json_read(arena, changes)) {
        const rf_value *from = rf_get(change->value, "from"), *to = rf_get(change->value, "to");
        const rf_value *removed = rf_get(change->value, "remove");
        if (!change->key || add_cluster_change(&text, change->key, from, to))
            continue;
        const char *internal = internal_field_text(change->key);
        if (internal) {
            rf_buf_format(&text, "%s%s", text.size ? ", " : "", internal);
            continue;
        }
        if (!rf_is(to, RF_OBJECT) && !removed) {
            add_change(&text, change->key, from, to);
            continue;
        }
        if (rf_is(to, RF_OBJECT))
            add_object_change(&text, change->key, from, to);
        RF_EACH(entry, removed) {
            const char *key = rf_text_of(arena, entry->value);
            add_change(&text, join(arena, change->key, ".", key), rf_get(from, key), NULL);
        }
    }
    return rf_buf_text(&text);
}

// `record` is the `result` of the Responded event that started a long-running operation.
static const char *operation_id(rf_arena *arena, const char *record) {
    enum { LONGEST_ID = 200 };
    return rf_one_line(arena, rf_get_str(rf_json_read(arena, record), RF_OPERATION_ID), LONGEST_ID);
}

const char *rf_intent_text(rf_arena *arena, const rf_intent *intent) {
    const char *changes = changes_text(arena, intent->changes);
    switch (intent->verb) {
    case RF_CREATE:
        return intent->replaces ? join(arena, "creating a replacement", ": ", changes) : "creating";
    case RF_UPDATE:
        return join(arena, "updating", " ", *changes ? changes : intent->call);
    case RF_DELETE:
        return join(arena, "deleting", " ", intent->identity.id);
    case RF_ORPHAN:
        break;
    }
    return join(arena, "leaving in the cloud", " ", intent->identity.id);
}

const char *rf_resource_trouble(const rf_resource *resource) {
    rf_condition synced = rf_synced_condition(resource);
    return synced.status || rf_blank(synced.message) ? NULL : synced.message;
}

// For a cluster's object whose deletion has begun, says which finalizers keep it. Otherwise NULL.
static const char *wait_for_finalizers(rf_arena *arena, const rf_object_state *object) {
    const rf_value *metadata =
        rf_at(rf_json_read(arena, object->observation.fields), "manifest.metadata");
    const rf_value *finalizers = rf_get(metadata, "finalizers");
    if (!rf_count(finalizers) || !(object->deleted || rf_get(metadata, "deletionTimestamp")))
        return NULL;
    return rf_format(arena, "%swaiting for the cluster's controllers to remove its finalizers %s",
                     object->deleted ? "" : "someone has deleted it; ",
                     rf_one_line(arena, rf_json(arena, finalizers), LONGEST_PATH));
}

const char *rf_resource_activity(rf_arena *arena, const rf_resource *resource) {
    const char *trouble = rf_resource_trouble(resource);
    const rf_intent *intent = resource->intent;
    const rf_object_state *object = rf_current(resource);
    if (trouble)
        return trouble;
    if (rf_has_composite_status(resource))
        return RF_COMPOSING_TEXT;
    if (rf_starts(resource->key, RF_PLAN_ID "/"))
        return "waiting for its steps to finish";
    const rf_attempt *running = rf_running_attempt(resource);
    if (intent && running)
        return with_remark(arena, rf_intent_text(arena, intent),
                           rf_format(arena, "waiting for the operation %s",
                                     operation_id(arena, running->operation)));
    if (intent) {
        const rf_attempt *last = &intent->attempts[intent->attempt_count - 1];
        bool lost = last->answered && last->outcome == RF_UNKNOWN;
        return with_remark(arena, rf_intent_text(arena, intent),
                           lost ? "no clear reply came; finding out whether it worked" : NULL);
    }
    const rf_object_state *going = object ? object : resource->objects;
    const char *finalizers = going ? wait_for_finalizers(arena, going) : NULL;
    if (finalizers)
        return finalizers;
    if (resource->deleting)
        return object && object->deleted ? "waiting for the cloud to finish deleting it"
                                         : "waiting for its turn to be deleted";
    if (object && !object->seen)
        return "waiting for the cloud to show it";
    if (object && object->observation.presence == RF_PENDING)
        return with_remark(arena, "waiting for the cloud to make it ready",
                           rf_unmet_readiness(arena, resource));
    if (object && resource->updates)
        return "waiting for the cloud to show its update";
    return object ? "waiting to be compared with the cloud" : "waiting to be created";
}

const char *rf_resource_summary(rf_arena *arena, const rf_resource *resource) {
    if (!rf_exists(resource))
        return resource ? "has been deleted" : "has never existed";
    const rf_object_state *object = rf_current(resource);
    if (!resource->settled || resource->intent || rf_resource_trouble(resource))
        return rf_format(arena, "is %s: %s",
                         rf_is_ready(resource) ? "ready, but not in sync" : "not ready",
                         rf_resource_activity(arena, resource));
    return object ? rf_format(arena, "is ready and in sync, as %s", object->identity.id)
                  : "is ready and in sync";
}

bool rf_apply_creates(int64_t offset, const rf_verdict *verdict) {
    const rf_resource *resource = verdict->resource;
    return resource->uid == offset || (resource->deleting && resource->next_uid == offset);
}

// Admission marks all that a team with approvedBy sends as a side effect, even what it asked for.
static bool may_be_own_request(const rf_event *event) {
    return !rf_blank(event->team) && rf_blank(event->cause);
}

static const char *with_actor(rf_arena *arena, const char *what, const rf_event *event) {
    if (event->rollback_to)
        what = rf_format(arena, "%s in a rollback to %s", what,
                         rf_time_text(arena, event->rollback_to, true));
    else if (rf_event_is_side_effect(event) && !may_be_own_request(event))
        what = rf_format(arena, "%s as a side effect", what);
    // The team comes first, so that no actor's text can pass for it.
    what = join(arena, what, " for team ", event->team);
    return join(arena, join(arena, what, " by ", event->actor), " from ", event->sent_from);
}

static const char *approved_text(const rf_verdict *verdict) {
    if (!verdict->accepted)
        return NULL;
    if (!verdict->resource->may_replace)
        return "to adopt its object";
    switch (verdict->resource->approved_for) {
    case RF_CAUSE_UNREVIEWED:
        return "to take a step that its plan lacks";
    case RF_CAUSE_HARMFUL_UPDATE:
        return "to update its object";
    case RF_CAUSE_HARMFUL_DELETION:
        return "to delete its object";
    case RF_CAUSE_VANISHED:
        return "to make its vanished object anew";
    case RF_CAUSE_DUPLICATE:
        return "to make a second object";
    default:
        return "to replace its object";
    }
}

static const char *applied_text(rf_arena *arena, int64_t offset, const rf_event *event,
                                const rf_verdict *verdict) {
    if (!verdict->accepted)
        return with_actor(arena, "applied", event);
    const char *effect = "during its deletion";
    if (!verdict->resource->deleting)
        effect = !verdict->new_generation && !rf_apply_creates(offset, verdict)
                     ? "unchanged"
                     : rf_format(arena, "generation %" PRId64, verdict->resource->generation);
    return with_remark(arena, with_actor(arena, "applied", event), effect);
}

static const char *intended_text(rf_arena *arena, const rf_event *event) {
    rf_intent intent = {.verb = event->intended.verb,
                        .replaces = event->intended.replaces,
                        .identity = event->intended.identity,
                        .call = event->intended.call,
                        .changes = event->intended.changes};
    return rf_intent_text(arena, &intent);
}

static const char *responded_text(rf_arena *arena, const rf_event *event) {
    const char *call = rf_blank(event->responded.call) ? "the call" : event->responded.call;
    if (rf_event_starts_operation(event) && !rf_blank(event->responded.message))
        return event->responded.message;
    if (rf_event_starts_operation(event))
        return rf_format(arena, "%s started the operation %s", call,
                         operation_id(arena, event->responded.result));
    switch (event->responded.outcome) {
    case RF_DONE:
        return with_remark(arena, rf_format(arena, "%s succeeded", call),
                           event->responded.identity.id);
    case RF_PARTLY:
        if (event->responded.fault) // a create's operation failed after it had made the object
            return join(arena, "created, but not in full", ": ", event->responded.message);
        return rf_format(arena, "%s succeeded, and more calls follow", call);
    case RF_REFUSED:
        return rf_blank(event->responded.message) ? rf_format(arena, "%s was refused", call)
                                                  : event->responded.message;
    case RF_UNKNOWN:
        break;
    }
    return join(arena, "outcome unknown", ": ", event->responded.message);
}

const char *rf_changed_by_text(rf_arena *arena, const rf_event *event) {
    rf_buf text = {.arena = arena};
    RF_EACH(call, rf_json_read(arena, event->observed.changed_by))
        rf_buf_format(&text, "%s %s by %s", text.size ? " and" : ", after",
                      rf_text_of(arena, rf_get(call->value, "action")),
                      rf_text_of(arena, rf_get(call->value, "principal")));
    return rf_buf_text(&text);
}

static const char *observed_text(rf_arena *arena, const rf_event *event) {
    static const char *const presences[] = {
        [RF_ABSENT] = "is not in the cloud",
        [RF_PENDING] = "is in the cloud, and not ready",
        [RF_READY] = "was read from the cloud",
        [RF_FOREIGN] = "belongs to someone else",
    };
    if (rf_event_is_of_composite(event))
        return event->observed.observation.presence == RF_READY ? "its resources are ready"
                                                                : "its resources are not ready";
    const char *id =
        rf_blank(event->observed.identity.id) ? "the object" : event->observed.identity.id;
    bool in_cluster = rf_has_str(rf_json_read(arena, event->observed.explained), RF_NOTES);
    if (event->observed.by_neighbours && !in_cluster)
        return rf_format(arena, "%s shows a change to a resource that uses it", id);
    return with_remark(arena, join(arena, id, " ", presences[event->observed.observation.presence]),
                       event->observed.intent == RF_NONE ? NULL : "this settles the open call");
}

static const char *adopted_text(rf_arena *arena, const rf_event *event) {
    static const char *const grounds[] = {
        [RF_BY_CREATION] = "it made it",
        [RF_BY_EXTERNAL_NAME] = "its external name says so",
        [RF_BY_APPROVAL] = "approved",
        [RF_BY_HAND_OVER] = "handed over by its last owner",
        [RF_BY_RECOVERY] = "it carries this resource's tags",
        [RF_BY_WATCHING] = "only to observe it",
        [RF_AS_DUPLICATE] = "a twin from a repeated create, to be removed",
    };
    if (rf_event_is_of_usage(event)) {
        const char *used = rf_get_str(rf_json_read(arena, event->adopted.observation.fields), "of");
        return rf_format(arena, "protecting %s", used ? used : "nothing");
    }
    if (rf_event_is_of_composite(event))
        return join(arena, "composing", " with ",
                    event->adopted.use_count > 1 ? rf_key_name(event->adopted.uses[1].resource)
                                                 : NULL);
    return with_remark(arena, join(arena, "adopted", " ", event->adopted.identity.id),
                       grounds[event->adopted.origin]);
}

static const char *dropped_text(rf_arena *arena, const rf_catalog *catalog, const rf_event *event) {
    const rf_kind *kind = rf_kind_of_key(catalog, event->resource);
    return kind && kind->definition
               ? "its resources have gone"
               : with_remark(arena, "no longer holds its object", event->dropped.reason);
}

static const char *swept_text(rf_arena *arena, const rf_event *event) {
    return rf_format(arena, "checked %s: %" PRId64 " changed, %" PRId64 " unreadable, %s",
                     rf_counted(arena, (size_t)event->swept.checked, "resource"),
                     event->swept.drifted, event->swept.failed,
                     rf_counted(arena, (size_t)event->swept.strays, "stray"));
}

const char *rf_event_text(rf_arena *arena, const rf_catalog *catalog, int64_t offset,
                          const rf_event *event, const rf_verdict *verdict) {
    switch (event->type) {
    case RF_CREATED:
        if (offset && verdict->accepted)
            return rf_format(arena, "raised to format %d, which earlier releases can't read",
                             event->created.format);
        return rf_format(arena, "log %s, with %s", event->created.log_id,
                         rf_counted(arena, (size_t)event->created.partitions, "partition"));
    case RF_ADMITTED:
        return rf_format(arena, "requests admitted up to offset %" PRId64, event->source);
    case RF_SWEPT:
        return swept_text(arena, event);
    case RF_MOVED:
        return with_actor(arena, "journal imported", event);
    case RF_APPLIED:
        return applied_text(arena, offset, event, verdict);
    case RF_DELETE_REQUESTED:
        return with_actor(arena, "deletion requested", event);
    case RF_APPROVED:
        return with_remark(arena, with_actor(arena, "approved", event), approved_text(verdict));
    case RF_REJECTED:
        return join(arena, with_actor(arena, "rejected a request", event), ": ",
                    event->rejected.reason);
    case RF_PAUSED:
        return with_actor(arena, "cloud writes paused", event);
    case RF_RESUMED:
        return with_actor(arena, "cloud writes resumed", event);
    case RF_CLAIMED:
        return join(arena, "claimed", " ", event->claimed.claim);
    case RF_RELEASED:
        return join(arena, "released", " ", event->released.claim);
    case RF_RESPONDED:
        return responded_text(arena, event);
    case RF_INTENDED:
        return intended_text(arena, event);
    case RF_RETRIED:
        return "repeating the call with the same token";
    case RF_OBSERVED:
        return join(arena, observed_text(arena, event), "", rf_changed_by_text(arena, event));
    case RF_HELD:
        return rf_blank(event->held.message) ? event->held.reason : event->held.message;
    case RF_SETTLED:
        return with_remark(arena, "ready", event->settled.identity.id);
    case RF_ADOPTED:
        return adopted_text(arena, event);
    case RF_RETIRED:
        return join(arena, "must be deleted and made again", ": ",
                    changes_text(arena, event->retired.changes));
    case RF_OFFERED:
        return rf_blank(event->offered.heir)
                   ? "withdrew the offer of its object"
                   : join(arena, "offered its object to", " ",
                          rf_resource_label(arena, catalog, event->offered.heir));
    case RF_DROPPED:
        return dropped_text(arena, catalog, event);
    case RF_REINSTATED:
        return "its deletion is called off";
    case RF_ANSWERED:
        return with_remark(arena,
                           rf_answer_summary(arena, rf_json_read(arena, event->answered.answer)),
                           event->answered.side_effect ? "a side effect" : NULL);
    case RF_CONFIRMED:
        return "its functions saw new inputs, and ask for the same as before";
    case RF_DELETED:
    case RF_EVENT_TYPES:
        break;
    }
    return "deleted";
}
