// Gets the resource an object: one that it had, one that exists, or a new one.
#include "engine/decide/decider.h"

#include "engine/resolve/connection.h"

#include <string.h>

// What is left of a record for a create's inputs, beside its other fields.
enum { LARGEST_INPUTS = 400000 };
#define SECOND_LOOK (2 * RF_SECOND)

// Whether an object on its way out is just what the manifest wants again.
static bool is_wanted_back(const rf_decider *d, const rf_object_state *object) {
    bool intact = object->standing != RF_CURRENT && object->origin != RF_AS_DUPLICATE &&
                  !object->deleted && !object->orphaned && rf_blank(object->heir) &&
                  !rf_condemned_pin(d, object) && !rf_has_lost_secret(d->kind, object);
    return intact &&
           !rf_count(rf_diff_object(d->arena, d->kind, object, &d->wanted, d->initial.inputs, false)
                         .forced);
}

static bool has_none_to_revive(rf_decider *d) {
    for (const rf_object_state *object = d->resource->objects; object; object = object->next) {
        if (!is_wanted_back(d, object))
            continue;
        const char *account = rf_has_config(d, object) ? object->identity.account : rf_account(d);
        if (!account)
            return false;
        if (!rf_eq(account, object->identity.account))
            continue;
        const rf_found *found = rf_read_object(d, object);
        rf_finding finding = found ? rf_judge(d, object, found) : RF_IS_ABSENT;
        if (finding == RF_IS_UNSEEN)
            return rf_poll(d, object->created, object->created + d->window);
        if (finding == RF_IS_THERE)
            rf_adopt(d, RF_BY_RECOVERY, &object->identity, found);
        if (!found || finding == RF_IS_THERE)
            return false;
    }
    return true;
}

// When an absent object without a key, which a mistake would duplicate, may be made again. Each
// create that never showed doubles the wait for the next.
static int64_t given_up_at(const rf_decider *d, const rf_object_state *absent) {
    if (absent->seen)
        return d->resource->ready_changed + (d->window < SECOND_LOOK ? d->window : SECOND_LOOK);
    int64_t wait = d->window < RF_SECOND ? RF_SECOND : d->window;
    for (const rf_object_state *each = absent; each && wait < RF_HOUR; each = each->next)
        wait *= each->seen ? 1 : 2;
    return absent->created + wait;
}

// An object that was seen to be absent is looked for once more before it is given up.
static bool is_still_absent(rf_decider *d, const rf_object_state *object) {
    rf_finding finding;
    if (!object || object->observation.presence != RF_ABSENT)
        return true;
    int64_t due = d->kind->repeat == RF_REPEAT_BY_KEY ? 0 : given_up_at(d, object);
    if (!rf_refresh(d, object, &finding))
        return false;
    d->missed_at = d->read_at;
    return has_none_to_revive(d) && (d->missed_at >= due || rf_poll(d, object->created, due));
}

bool rf_may_forget(rf_decider *d) {
    const rf_object_state *object = rf_current(d->resource);
    if (!object || object->observation.presence != RF_ABSENT)
        return true;
    int64_t due = object->created + d->window;
    return d->missed_at >= due || rf_poll(d, object->created, due);
}

// The external name, where it is an id that should be adopted and isn't one that has been.
static const char *id_to_adopt(const rf_decider *d, const rf_value *forced) {
    const rf_object_state *object = rf_current(d->resource);
    const char *id = d->kind->naming == RF_NAMED_BY_CLOUD ? d->spec.external_name : NULL;
    if (forced)
        return rf_get(forced, RF_NAME_INPUT) ? id : NULL;
    for (object = object ? object : d->resource->objects; object; object = object->next)
        if (rf_eq(rf_get_str(rf_recorded_inputs(d->arena, object), RF_NAME_INPUT), id) ||
            rf_eq(object->identity.id, id))
            return NULL;
    return id;
}

static bool has_none_by_id(rf_decider *d, const char *account, const char *id) {
    if (!rf_is_absent_by_id(d, account, id))
        return false;
    if (d->resource->has_owned && !d->resource->objects)
        return true;
    rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_NO_SUCH_OBJECT,
                "%s doesn't exist in account %s; correct crossplane.io/external-name, or "
                "remove it to create a new object",
                id, account);
    rf_mark_hold(d);
    return false;
}

// Whether nothing of the resource's own stands where the new object would.
static bool has_room(rf_decider *d, const rf_identity *identity, const rf_value *forced) {
    for (const rf_object_state *object = d->resource->objects; object; object = object->next) {
        bool current = object->standing == RF_CURRENT;
        if (current && object->observation.presence == RF_ABSENT) {
            if (!rf_eq(object->identity.key, identity->key) && !rf_may_forget(d))
                return false;
        } else if (object->standing == RF_CONDEMNED && rf_has_lost_secret(d->kind, object)) {
            return false; // it may fill the parent's quota
        } else if (rf_identities_clash(d->arena, d->kind, &object->identity, identity)) {
            if (current || (object->standing == RF_RETIRING && rf_current(d->resource)))
                rf_condemn(d, forced);
            return false;
        }
    }
    return true;
}

static const char *reason_to_create(const rf_decider *d, const rf_value *forced) {
    if (forced)
        return "an immutable field changed";
    if (rf_current(d->resource))
        return "it has gone from the cloud";
    return d->resource->has_owned ? "its predecessor has gone" : "it is new";
}

// A list that lags may lack the resource's own objects, which would then pass for the new one.
static const char *ids_before(const rf_decider *d, const rf_found *listed) {
    const rf_value *shown = rf_json_read(d->arena, listed->observation.fields);
    rf_value *ids = rf_is(shown, RF_LIST) ? rf_edit(d->arena, shown) : rf_list(d->arena);
    for (const rf_object_state *object = d->resource->objects; object; object = object->next)
        if (!rf_has_str(ids, object->identity.id))
            rf_push(d->arena, ids, rf_string(d->arena, object->identity.id));
    return rf_json(d->arena, ids);
}

static void create(rf_decider *d, const rf_identity *identity, const rf_value *inputs,
                   const rf_value *forced, const rf_found *before) {
    if (!d->spec.may_create) {
        rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_NO_SUCH_OBJECT,
                    "there is no such object, and managementPolicies lacks Create; add it, or "
                    "correct crossplane.io/external-name");
        rf_mark_hold(d);
        return;
    }
    if (!rf_may_make_again(d) || !rf_has_its_guards(d) || !rf_spares_its_parent(d) ||
        !rf_may_write(d, RF_CREATE) || (forced && !rf_pass_barrier(d)))
        return;
    rf_buf uses = {.arena = d->arena};
    rf_buf_add(&uses, d->wanted.uses.items, d->wanted.uses.count * sizeof(rf_use));
    rf_buf_add(&uses, d->initial.uses.items, d->initial.uses.count * sizeof(rf_use));
    rf_intended_event *intended = &rf_intend(d, RF_CREATE, identity, inputs)->intended;
    intended->uses = (const void *)uses.data;
    intended->use_count = uses.size / sizeof(rf_use);
    intended->replaces = forced != NULL;
    intended->changes = rf_json(d->arena, forced);
    intended->before = before ? ids_before(d, before) : NULL;
    intended->reason = reason_to_create(d, forced);
}

// The giver goes on holding the key until it has seen for itself that its object has gone.
// It says nothing if the object is there after all, so this one must look again.
static bool is_first(rf_decider *d, const char *key) {
    const rf_resource *giver = NULL;
    return !rf_offer_to(d->view, d->kind, d->resource, key, &giver) ||
           rf_poll(d, giver->requested_time, RF_NEVER);
}

static void obtain_at(rf_decider *d, const rf_identity *identity, const rf_value *inputs,
                      const rf_value *forced) {
    bool keyed = !rf_blank(identity->key);
    if ((keyed && !rf_acquire(d, identity)) || !has_room(d, identity, forced) ||
        !rf_confirm(d, forced))
        return;
    const rf_found *found = NULL;
    if (keyed || d->kind->repeat == RF_REPEAT_BY_LIST) {
        found = rf_read_candidate(d, identity);
        if (!found)
            return;
    }
    if (found && found->observation.presence != RF_ABSENT)
        rf_decide_existing(d, identity, found);
    else if (is_first(d, identity->key) && rf_knows_its_objects(d, identity))
        create(d, identity, inputs, forced, keyed ? NULL : found);
}

static bool fits(rf_decider *d, const char *inputs) {
    return strlen(inputs) <= LARGEST_INPUTS ||
           rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_TOO_LARGE,
                       "its fields come to more than %d bytes; narrow fieldsFrom", LARGEST_INPUTS);
}

void rf_decide_obtain(rf_decider *d, const rf_value *forced) {
    const rf_resource *resource = d->resource;
    if (!rf_resolve_for_create(d) || !rf_is_unheld(d))
        return;
    const rf_value *inputs =
        rf_create_inputs(d->arena, &d->spec, d->wanted.inputs, d->initial.inputs);
    const char *text = rf_json(d->arena, inputs);
    bool failed = resource->failure && resource->failure->verb == RF_CREATE;
    if (failed && resource->failure->offset > resource->requested)
        d->claim = resource->wanted;
    if (!fits(d, text) || (failed && !rf_has_backed_off(d, resource->failure, text)) ||
        !is_still_absent(d, rf_current(resource)) || !has_none_to_revive(d))
        return;
    if (rf_only_watches(&d->spec)) {
        rf_decide_watch(d);
        return;
    }
    const char *account = rf_account(d), *id = id_to_adopt(d, forced);
    if (!account || (id && (!rf_confirm(d, forced) || !has_none_by_id(d, account, id))))
        return;
    if (!forced && !rf_doubles_nothing(d, account))
        return;
    rf_identity identity = rf_identity_of(d->arena, d->kind, account, d->wanted.region, inputs);
    identity.config = d->wanted.config;
    obtain_at(d, &identity, inputs, forced);
}
