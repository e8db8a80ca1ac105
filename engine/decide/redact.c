// Keeps one resource's secrets out of what another resource records about the same object.
#include "engine/decide/questions.h"

#include "refold/cluster_object.h"
#include "refold/secret.h"

rf_observation rf_without_secrets_of(const rf_decider *d, const rf_resource *holder,
                                     const rf_object_state *held, rf_observation observation) {
    rf_arena *arena = d->arena;
    const rf_value *seen = held ? rf_json_read(arena, held->observation.fields) : NULL;
    const rf_value *written = held ? rf_recorded_inputs(arena, held) : NULL;
    const rf_value *writing = holder->intent ? rf_json_read(arena, holder->intent->inputs) : NULL;
    const rf_value *read = rf_json_read(arena, observation.fields);
    rf_value *kept = rf_edit(arena, read);
    RF_EACH(each, read) {
        if (rf_eq(each->key, RF_NOTES)) // they are the reader's own
            continue;
        const char *name = rf_eq(each->key, "tagsAll") ? "tags" : each->key;
        if (rf_holds_sealed(rf_get(seen, each->key)) || rf_holds_sealed(rf_get(written, name)) ||
            rf_holds_sealed(rf_get(writing, name)))
            rf_set(arena, kept, each->key, rf_get(seen, each->key));
    }
    if (read)
        observation.fields = rf_json(arena, kept);
    return observation;
}

rf_observation rf_observation_for_watcher(const rf_decider *d, const rf_identity *identity,
                                          const rf_found *found) {
    const rf_resource *holder = rf_tagged_owner(d, found);
    const rf_lock_request *locker = holder || rf_blank(identity->key)
                                        ? NULL
                                        : rf_key_lock_holder(d->view->state, identity->key);
    holder = locker ? rf_resource_find(d->view->state, locker->resource) : holder;
    if (!holder || holder == d->resource)
        return found->observation;
    const rf_object_state *held = holder->objects;
    while (held && !rf_eq(held->identity.id, found->id))
        held = held->next;
    if (!rf_is_cluster_kind(d->kind))
        return rf_without_secrets_of(d, holder, held ? held : rf_current(holder),
                                     found->observation);
    // A controller may copy an object's annotations, and so its owner tags, to what it makes. The
    // record of one object must never stand in for another.
    bool is_being_made = holder->intent && rf_eq(holder->intent->identity.id, found->id);
    return held || is_being_made ? rf_without_secrets_of(d, holder, held, found->observation)
                                 : found->observation;
}
