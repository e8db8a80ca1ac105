// Objects that exist already: whose they are, and whether the resource may take them.
#include "engine/decide/decider.h"

#include "engine/diff/adoption.h"

const char *rf_account(rf_decider *d) {
    const char *field = d->kind->account_field;
    const char *named =
        field ? rf_get_str(rf_merge(d->arena, d->initial.inputs, d->wanted.inputs), field) : NULL;
    if (!rf_blank(named))
        return named;
    // A successor goes where its predecessor is, whatever the credentials have become.
    if (d->resource->objects && rf_has_config(d, d->resource->objects))
        return d->resource->objects->identity.account;
    rf_task task = {.type = RF_TASK_CONNECT,
                    .identity = {.config = d->wanted.config, .region = d->wanted.region}};
    const rf_result *result = rf_look(d, rf_format(d->arena, "connect%s", d->wanted.config), &task);
    return result ? result->account : NULL;
}

const rf_found *rf_read_candidate(rf_decider *d, const rf_identity *identity) {
    rf_task task = {.type = RF_TASK_READ,
                    .identity = *identity,
                    .inputs = rf_merge(d->arena, d->initial.inputs, d->wanted.inputs)};
    // A setting with the values that every new parent has shows only to a read with its id.
    const rf_resource *giver = NULL;
    const rf_object_state *offer =
        d->kind->stakes.part_of && !rf_blank(identity->key)
            ? rf_offer_to(d->view, d->kind, d->resource, identity->key, &giver)
            : NULL;
    if (offer)
        task.identity.id = offer->identity.id;
    const char *name = rf_format(d->arena, "candidate %s %s %s %s", identity->account,
                                 identity->region, task.identity.id, identity->locator);
    const rf_result *result = rf_look(d, name, &task);
    return result ? &result->found : NULL;
}

void rf_adopt(rf_decider *d, rf_origin origin, const rf_identity *identity, const rf_found *found) {
    if (!rf_may_forget(d))
        return;
    rf_adopted_event *adopted = &rf_append(d, RF_ADOPTED)->adopted;
    adopted->origin = origin;
    adopted->identity = rf_identity_with(identity, found->id, found->locator);
    adopted->observation =
        origin == RF_BY_WATCHING ? rf_as_watched(d, identity, found) : found->observation;
    adopted->uses = d->wanted.uses.items;
    adopted->use_count = d->wanted.uses.count;
    const rf_value *fields = rf_json_read(d->arena, found->observation.fields);
    const rf_value *inputs = d->wanted.inputs;
    if (origin != RF_BY_WATCHING)
        inputs = rf_credible_inputs(d->arena, d->kind, inputs, fields, rf_is_adoption(origin));
    adopted->inputs = rf_json(d->arena, inputs);
}

const rf_resource *rf_marked_owner(const rf_decider *d, const rf_found *found) {
    const rf_owner_tags *owner_tags = &found->observation.owner_tags;
    const rf_resource *owner = rf_is_marked_here(d, owner_tags)
                                   ? rf_resource_of_uid(d->view->state, owner_tags->uid)
                                   : NULL;
    if (!owner || owner == d->resource)
        return NULL;
    for (const rf_object_state *object = owner->objects; object; object = object->next)
        if (object->origin != RF_BY_WATCHING && rf_eq(object->identity.id, found->id))
            return owner;
    return owner->intent && owner->intent->verb == RF_CREATE ? owner : NULL;
}

static void hold_conflict(rf_decider *d, const rf_identity *identity, const rf_found *found,
                          const rf_resource *owner) {
    const char *id = rf_blank(found->id) ? identity->id : found->id;
    const char *what = rf_blank(id) ? "the object" : id;
    const char *log = found->observation.owner_tags.log;
    const char *command = rf_approve_command(d, d->resource->key);
    if (found->observation.presence == RF_FOREIGN)
        rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_FOREIGN,
                    "the name %s belongs to another account, which refold does not own; choose "
                    "another name",
                    what);
    else if (owner)
        rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_OWNED_HERE,
                    "%s owns %s; delete one of the two, or change what it names",
                    rf_label(d, owner->key), what);
    else if (!rf_blank(log) && !rf_eq(log, rf_log_id(d->view->state)))
        rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_OWNED_ELSEWHERE,
                    "%s belongs to another refold log, %s; to take it from there, run `%s`", what,
                    log, command);
    else
        rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_UNOWNED,
                    "%s exists already, and %s; to take it over, run `%s`", what,
                    d->resource->unanswered_until || d->resource->uncertain_until
                        ? "nothing shows that a create whose reply was lost made it"
                        : "refold does not own it",
                    command);
    rf_mark_hold(d);
}

static bool take_over(rf_decider *d, const rf_identity *identity, const rf_found *found) {
    const rf_resource *giver = NULL;
    const rf_object_state *offer =
        rf_offer_to(d->view, d->kind, d->resource, identity->key, &giver);
    if (!offer)
        return false;
    rf_decider as_giver = *d;
    as_giver.resource = giver;
    bool is_other = d->kind->naming == RF_NAMED_BY_CLOUD && !rf_eq(found->id, offer->identity.id);
    // Either this read lags, or the giver is about to see the same and withdraw.
    if (is_other || rf_judge(&as_giver, offer, found) != RF_IS_THERE)
        return !rf_poll(d, giver->requested_time, RF_NEVER);
    // What refold never created stays marked as adopted, with the care that this brings.
    rf_adopt(d, rf_is_adoption(offer->origin) ? offer->origin : RF_BY_HAND_OVER, &offer->identity,
             found);
    d->step.event.adopted.identity.key = identity->key;
    d->step.event.adopted.observation = rf_without_secrets_of(d, giver, offer, found->observation);
    d->step.event.adopted.inputs = rf_json(d->arena, rf_recorded_inputs(d->arena, offer));
    return true;
}

// Whether it is the object that another read has just missed. The next one will put that right.
static bool is_back(const rf_decider *d, const rf_identity *identity, const rf_found *found) {
    const rf_object_state *known = rf_current(d->resource);
    rf_identity shown = rf_identity_with(identity, found->id, found->locator);
    if (!known || known->observation.presence != RF_ABSENT ||
        !rf_same_object(&known->identity, &shown))
        return false;
    rf_finding finding = rf_judge(d, known, found);
    return finding == RF_IS_THERE || finding == RF_IS_UNSEEN;
}

// Anyone may hit on a name that is taken. Nobody writes an id of the cloud's choosing by chance.
static bool is_named_on_purpose(const rf_decider *d, const rf_found *found) {
    const char *name = d->spec.external_name;
    return name &&
           ((d->kind->random_id && rf_eq(name, found->id)) || rf_was_kept_by_crossplane(d, found));
}

// An heir holds an object before it has retagged it, so the marks may still be the giver's.
static const rf_resource *heir_holding(const rf_decider *d, const char *key,
                                       const rf_found *found) {
    const rf_key_lock *claim = rf_key_lock_find(d->view->state, key);
    for (size_t i = 0; claim && i < claim->count; i++) {
        const rf_resource *rival = rf_resource_find(d->view->state, claim->requesters[i].resource);
        const rf_object_state *held = rival == d->resource ? NULL : rf_current(rival);
        if (held && held->origin != RF_BY_WATCHING && rf_eq(held->identity.id, found->id))
            return rival;
    }
    return NULL;
}

void rf_decide_existing(rf_decider *d, const rf_identity *identity, const rf_found *found) {
    if (is_back(d, identity, found)) {
        rf_poll(d, d->resource->ready_changed, RF_NEVER);
        return;
    }
    if (take_over(d, identity, found))
        return;
    const rf_owner_tags *owner_tags = &found->observation.owner_tags;
    bool other_log =
        !rf_blank(owner_tags->log) && !rf_eq(owner_tags->log, rf_log_id(d->view->state));
    const rf_resource *owner = rf_marked_owner(d, found);
    if (!owner && rf_has_owner_tags(d, owner_tags))
        owner = heir_holding(d, identity->key, found);
    bool free = found->observation.presence != RF_FOREIGN && !owner;
    if (free && rf_has_owner_tags(d, owner_tags))
        rf_adopt(d, RF_BY_RECOVERY, identity, found);
    else if (free && is_named_on_purpose(d, found) && !other_log)
        rf_adopt(d, RF_BY_EXTERNAL_NAME, identity, found);
    else if (free && d->resource->may_adopt)
        rf_adopt(d, RF_BY_APPROVAL, identity, found);
    else
        hold_conflict(d, identity, found, owner);
}

// Its key comes from what is read, so that it collides with a manifest that spells the key out.
bool rf_is_absent_by_id(rf_decider *d, const char *account, const char *id) {
    rf_identity where = {
        .config = d->wanted.config, .account = account, .region = d->wanted.region, .id = id};
    const rf_found *found = rf_read_candidate(d, &where);
    if (!found || found->observation.presence == RF_ABSENT)
        return found != NULL;
    rf_identity identity = rf_identity_of(d->arena, d->kind, account, d->wanted.region,
                                          rf_json_read(d->arena, found->observation.fields));
    identity.config = d->wanted.config;
    identity.id = id;
    identity.key = rf_key_lock_name(d->arena, d->kind, &identity);
    if (rf_acquire(d, &identity))
        rf_decide_existing(d, &identity, found);
    return false;
}

void rf_hold_taken(rf_decider *d, const rf_object_state *object, const rf_found *found) {
    const rf_resource *owner = rf_marked_owner(d, found);
    // Just after a change of hands, a read may still show the marks from before.
    if (object->origin != RF_BY_CREATION && d->now < object->written + d->window)
        rf_poll(d, object->written, object->written + d->window);
    else if (d->resource->may_adopt && found->observation.presence != RF_FOREIGN && !owner)
        rf_adopt(d, RF_BY_APPROVAL, &object->identity, found);
    else
        hold_conflict(d, &object->identity, found, owner);
}

void rf_decide_watch(rf_decider *d) {
    const char *account = rf_account(d);
    if (!account)
        return;
    const rf_value *values = rf_create_inputs(d->arena, &d->spec, d->wanted.inputs, NULL);
    rf_identity identity = rf_identity_of(d->arena, d->kind, account, d->wanted.region, values);
    identity.config = d->wanted.config;
    if (d->kind->naming == RF_NAMED_BY_CLOUD)
        identity.id = d->spec.external_name;
    const rf_found *found = rf_read_candidate(d, &identity);
    if (!found)
        return;
    if (found->observation.presence == RF_READY || found->observation.presence == RF_PENDING) {
        rf_adopt(d, RF_BY_WATCHING, &identity, found);
        return;
    }
    rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_NO_SUCH_OBJECT,
                "there is no such object to observe; correct crossplane.io/external-name, or allow "
                "Create in managementPolicies");
    rf_mark_hold(d);
}
