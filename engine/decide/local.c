// Kinds with no cloud object, which go when nothing uses them. A local kind, such as Secret,
// settles at once. A `credential` only observes, and a read after RF_NEXT_REFRESH gives it a new
// secret.
#include "engine/decide/rules.h"

#include "engine/resolve/config.h"

#include <string.h>

#define RETRY_AFTER (10 * RF_SECOND)

typedef struct {
    const char *key;
    // `leaving` is a user that will stop using the resource by itself, and `staying` is one that
    // won't. Each is the first such user in key order.
    const rf_resource *leaving, *staying;
} user_search;

static bool has_blocking_use(const rf_uses *uses, const char *key) {
    for (size_t i = 0; i < uses->count; i++)
        if (uses->items[i].bond != RF_FLOWS && rf_eq(uses->items[i].resource, key))
            return true;
    return false;
}

static bool visit_user(void *context, const rf_resource *user) {
    user_search *search = context;
    RF_SCRATCH(scratch);
    bool uses = user->intent && has_blocking_use(&user->intent->uses, search->key);
    uses |= rf_uses_config(user, search->key) ||
            rf_eq(rf_config_secret_key(&scratch, user), search->key);
    for (const rf_object_state *object = user->objects; object; object = object->next)
        uses |= has_blocking_use(&object->uses, search->key);
    bool leaves = user->deleting ? !user->hold || !user->hold->needs_person
                                 : !user->settled && !rf_is_stalled(user);
    const rf_resource **first = leaves ? &search->leaving : &search->staying;
    if (uses && (!*first || strcmp(user->key, (*first)->key) < 0))
        *first = user;
    return true;
}

static RF_RULE wait_for_users(rf_decider *d) {
    user_search search = {.key = d->resource->key};
    rf_graph_users(d->view->graph, d->resource, visit_user, &search);
    const rf_resource *user = search.leaving ? search.leaving : search.staying;
    if (!user)
        return RF_GO_ON;
    rf_wait_for(d, user->key);
    if (search.leaving)
        return rf_hold_while_users_leave(d);
    return rf_hold_for(
        d, RF_CAUSE_USED,
        "it is used by %s; delete or change that first, or apply this again to keep it",
        rf_label(d, user->key));
}

rf_ruling rf_decide_local_kind(rf_decider *d) {
    const rf_resource *resource = d->resource;
    if (!rf_exists(resource) || (resource->settled && !resource->deleting))
        return RF_STOP;
    if (!resource->deleting)
        return rf_append(d, (rf_event){.type = RF_SETTLED, .settled = {.object = RF_NONE}});
    // If the manifest has been applied again, Deleted also starts the new resource, so its users
    // never find it missing.
    if (resource->next_uid == RF_NONE) {
        RF_TRY(rf_hold_if_usage_stays(d, NULL));
        RF_TRY(wait_for_users(d));
        RF_TRY(rf_wait_for_usages(d, NULL));
        RF_TRY(rf_wait_for_barrier(d));
    }
    return rf_append(d, (rf_event){.type = RF_DELETED});
}

static int64_t renewal_time(rf_arena *arena, const rf_object_state *object) {
    const char *text = rf_get_str(rf_json_read(arena, object->observation.fields), RF_NEXT_REFRESH);
    int64_t time = 0;
    return text && rf_time_parse(text, &time) ? time : RF_NEVER;
}

bool rf_is_due_for_renewal(rf_arena *arena, const rf_view *view, const rf_resource *resource) {
    const rf_kind *kind = rf_kind_of_key(view->catalog, resource->key);
    const rf_object_state *object = kind && kind->credential ? rf_current(resource) : NULL;
    return object && object->observation.presence != RF_ABSENT &&
           view->now >= renewal_time(arena, object);
}

RF_RULE rf_renew_credential(rf_decider *d) {
    const rf_object_state *object = d->kind->credential ? rf_current(d->resource) : NULL;
    if (!object || object->observation.presence == RF_ABSENT)
        return RF_GO_ON;
    int64_t due = renewal_time(d->arena, object);
    if (d->now >= due) {
        rf_object_read read;
        // A failing read must not hold up a deletion, or the edit that would mend it.
        if (rf_refresh(d, object, &read).stops)
            return rf_is_idle(d) ? RF_GO_ON : RF_STOP;
        due = d->now + RETRY_AFTER; // the read gave nothing new
    }
    rf_idle(d, RF_PHASE_DONE, due);
    return RF_GO_ON;
}

// After a time without workers the recorded token has expired, and a call with it would be denied.
RF_RULE rf_wait_for_renewal(rf_decider *d, const char *config) {
    const rf_resource *writer = rf_config_secret_writer(d->arena, d->view, config);
    if (!writer || writer == d->resource || !rf_is_due_for_renewal(d->arena, d->view, writer))
        return RF_GO_ON;
    if (writer->hold && writer->hold->why != RF_CAUSE_USERS_LEAVING &&
        writer->hold->why != RF_CAUSE_USED)
        return RF_GO_ON; // no renewal is coming, and the token may last a little longer
    d->step.defers_read = true;
    d->keeps_hold = true;
    rf_await(d, writer->key);
    return rf_idle(d, RF_PHASE_BUSY, RF_NEVER);
}

RF_RULE rf_keep_credential_for_users(rf_decider *d, const rf_object_state *object) {
    bool is_needed = d->kind->credential && object == rf_current(d->resource) &&
                     object->observation.presence != RF_ABSENT;
    return is_needed ? rf_wait_for_users(d, object, false) : RF_GO_ON;
}
