// Holds a deletion or a replacement before its first write, if it couldn't be carried through.
#include "engine/decide/rules.h"

#include "engine/harm/users.h"
#include "engine/spec/policy.h"

#include <inttypes.h>

// At most this many users are checked in advance. The rest are checked when they are deleted.
enum { MOST_USERS_READ = 200 };

RF_RULE rf_hold_for_obstacle(rf_decider *d, rf_obstacle obstacle, const char *change) {
    if (!obstacle.resource)
        return RF_GO_ON;
    if (obstacle.also_await)
        rf_await(d, obstacle.also_await);
    if (obstacle.resource == d->resource)
        return rf_hold_for(d, obstacle.why, "%s, but it %s", change, obstacle.words);
    const char *key = obstacle.resource->key;
    rf_await(d, key);
    return rf_hold_on(d, key, RF_PHASE_STUCK, obstacle.why, "%s, and that reaches %s, which %s",
                      change, rf_label(d, key), obstacle.words);
}

// An object that the change would delete: the resource's own, or that of one of its users.
typedef struct {
    const rf_resource *resource, *heir;
    const rf_spec *spec;
    const rf_object_state *object;
} doomed_object;

static rf_ruling hold_as_blocked(rf_decider *d, const doomed_object *doomed, const char *user) {
    bool deleting = d->resource->deleting;
    const char *force = doomed->spec->kind->stakes.forced_by;
    const char *subject = doomed->resource == d->resource ? NULL : doomed->resource->key;
    rf_hold_on(d, subject, RF_PHASE_STUCK, RF_CAUSE_BLOCKED,
               "%sthe cloud would refuse to delete %s because of %s, so nothing was changed; "
               "remove that%s%s and %s again, or %s",
               deleting ? "" : "the edit replaces the object, but ",
               subject ? rf_label(d, subject) : doomed->object->identity.id, user,
               force ? ", or set " : "", force ? force : "", deleting ? "delete" : "apply",
               deleting ? "apply the manifests to call the deletion off" : "undo the edit");
    return rf_make_hold_stand(d);
}

static RF_RULE check_cloud_users(rf_decider *d, const doomed_object *doomed) {
    rf_task task = rf_read_task(d->arena, doomed->spec, doomed->object);
    task.type = RF_TASK_USERS;
    task.kind = doomed->spec->kind;
    const char *name =
        rf_format(d->arena, "users %" PRId64 " %s", doomed->object->serial, doomed->resource->key);
    // A deletion that a person asked for goes ahead even without permission to list the users.
    const rf_read_result *read = rf_read_named(d, name);
    bool was_asked_for = d->resource->deleting && !d->resource->side_effect;
    if (was_asked_for && read && read->result.fault == RF_FAULT_DENIED)
        return RF_GO_ON;
    RF_TRY(rf_read(d, name, &task, &read));
    const char *user = rf_unmanaged_user(d->arena, d->view, doomed->resource, doomed->heir,
                                         rf_json_read(d->arena, read->result.result));
    return user ? hold_as_blocked(d, doomed, user) : RF_GO_ON;
}

RF_RULE rf_hold_for_unmanaged_user(rf_decider *d, const rf_object_state *object,
                                   const rf_resource *heir) {
    const rf_view *view = d->view;
    if (object->deleted)
        return RF_GO_ON;
    doomed_object own = {.resource = d->resource, .heir = heir, .spec = &d->spec, .object = object};
    if (d->kind->stakes.has_users && d->spec.may_delete)
        RF_TRY(check_cloud_users(d, &own));

    int reads = 0;
    RF_EACH(key, rf_users_deleted_with(d->arena, view, d->resource)) {
        const rf_resource *user = rf_resource_find(view->state, rf_str(key->value));
        const rf_object_state *current = rf_current(user);
        if (!rf_kind_of_key(view->catalog, user->key)->stakes.has_users || !current ||
            current->deleted || ++reads > MOST_USERS_READ)
            continue;
        rf_spec spec = rf_spec_in_force(d->arena, view->state, view->catalog, user);
        doomed_object doomed = {.resource = user, .spec = &spec, .object = current};
        RF_TRY(check_cloud_users(d, &doomed));
    }
    return RF_GO_ON;
}
