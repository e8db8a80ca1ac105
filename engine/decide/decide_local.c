// Kinds with no cloud object, such as Secret: they settle at once, and go when nothing uses them.
#include "engine/decide/decider.h"

#include "engine/resolve/config.h"

#include <string.h>

typedef struct {
    const char *key;
    const rf_resource *moving, *staying;
} users;

static bool names(const rf_uses *uses, const char *key) {
    for (size_t i = 0; i < uses->count; i++)
        if (uses->items[i].bond != RF_FLOWS && rf_eq(uses->items[i].resource, key))
            return true;
    return false;
}

static bool note_user(void *context, const rf_resource *user) {
    users *found = context;
    RF_SCRATCH(scratch);
    bool uses = user->intent && names(&user->intent->uses, found->key);
    uses |=
        rf_uses_config(user, found->key) || rf_eq(rf_config_secret_key(&scratch, user), found->key);
    for (const rf_object_state *object = user->objects; object; object = object->next)
        uses |= names(&object->uses, found->key);
    bool moves = user->deleting ? !user->hold || !user->hold->needs_person
                                : !user->settled && !rf_is_stalled(user);
    const rf_resource **first = moves ? &found->moving : &found->staying;
    if (uses && (!*first || strcmp(user->key, (*first)->key) < 0))
        *first = user;
    return true;
}

static bool is_free(rf_decider *d) {
    users found = {.key = d->resource->key};
    rf_graph_users(d->view->graph, d->resource, note_user, &found);
    const rf_resource *user = found.moving ? found.moving : found.staying;
    if (!user)
        return true;
    rf_wait_for(d, user->key);
    if (found.moving)
        return rf_hold_for(d, RF_PHASE_WAITING, RF_CAUSE_USERS_LEAVING,
                           "waiting for the resources that use it");
    return rf_hold_for(
        d, RF_PHASE_STUCK, RF_CAUSE_USED,
        "it is used by %s; delete or change that first, or apply this again to keep it",
        rf_label(d, user->key));
}

void rf_decide_local(rf_decider *d) {
    const rf_resource *resource = d->resource;
    if (!rf_exists(resource))
        return;
    bool comes_back =
        resource->next_uid != RF_NONE; // in the same event, so its users never miss it
    if (!resource->deleting && !resource->settled)
        rf_append(d, RF_SETTLED);
    else if (resource->deleting && (comes_back || (is_free(d) && rf_pass_barrier(d))))
        rf_append(d, RF_DELETED);
}
