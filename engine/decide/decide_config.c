// What follows when a resource names another ProviderConfig, or its own is edited.
#include "engine/decide/decider.h"

#include "engine/resolve/config.h"

bool rf_has_config(const rf_decider *d, const rf_object_state *object) {
    return rf_eq(object->identity.config, d->wanted.config);
}

// The read uses the new credentials, since the old ones may have been revoked.
static bool record_config(rf_decider *d, const rf_object_state *object) {
    rf_object_state moved = *object;
    moved.identity.config = d->wanted.config;
    rf_finding finding;
    if (!rf_refresh(d, &moved, &finding))
        return false;
    if (finding == RF_IS_UNSEEN)
        return rf_poll(d, object->created, object->created + d->window);
    rf_observed_event *observed = &rf_append(d, RF_OBSERVED)->observed;
    observed->object = object->serial;
    observed->identity = moved.identity;
    observed->observation = object->observation;
    return false;
}

bool rf_follow_config(rf_decider *d, const rf_object_state *object, rf_diff *diff) {
    if (rf_has_config(d, object))
        return true;
    const char *account = rf_is_unheld(d) ? rf_account(d) : NULL;
    if (!account)
        return false;
    if (rf_eq(account, object->identity.account))
        return record_config(d, object);
    rf_value *change = rf_object(d->arena), *forced = rf_edit(d->arena, diff->forced);
    rf_set_str(d->arena, change, "from", object->identity.account);
    rf_set_str(d->arena, change, "to", account);
    rf_set(d->arena, forced, "account", change);
    diff->forced = forced;
    return true;
}

static bool is_edited(rf_decider *d, const char *key, int64_t since) {
    const rf_resource *source = key ? rf_resource_find(d->view->state, key) : NULL;
    if (!source || !rf_exists(source))
        return false;
    if (source->requested_time > since && source->requested_time <= d->now)
        return true;
    rf_await(d, key);
    return false;
}

bool rf_has_new_credentials(rf_decider *d, int64_t since) {
    const char *key = rf_config_key(d->arena, &d->spec);
    return is_edited(d, key, since) ||
           is_edited(d, rf_config_secret_key(d->arena, rf_resource_find(d->view->state, key)),
                     since);
}
