// Which account a resource's objects are in, and what follows when its ProviderConfig changes.
#include "engine/decide/rules.h"

#include "engine/resolve/config.h"

bool rf_has_wanted_config(const rf_decider *d, const rf_object_state *object) {
    return rf_eq(object->identity.config, d->wanted.config);
}

// The account, if the manifest or the journal gives it; or NULL.
static const char *known_account(const rf_decider *d) {
    const char *field = d->kind->account_field;
    const char *named =
        field ? rf_get_str(rf_merge(d->arena, d->initial.inputs, d->wanted.inputs), field) : NULL;
    if (!rf_blank(named))
        return named;
    // A successor goes in its predecessor's account, even if the credentials now lead elsewhere.
    const rf_object_state *object = d->resource->objects;
    return object && rf_has_wanted_config(d, object) ? object->identity.account : NULL;
}

RF_RULE rf_find_account(rf_decider *d, const char **account) {
    *account = known_account(d);
    if (*account)
        return RF_GO_ON;
    rf_task task = {.type = RF_TASK_CONNECT,
                    .identity = {.config = d->wanted.config, .region = d->wanted.region}};
    const rf_read_result *read = NULL;
    RF_TRY(rf_read(d, rf_format(d->arena, "connect%s", d->wanted.config), &task, &read));
    *account = read->result.account;
    return *account ? RF_GO_ON : RF_STOP;
}

// The read uses the new credentials, since the old ones may have been revoked.
static rf_ruling record_new_config(rf_decider *d, const rf_object_state *object) {
    rf_object_state moved = *object;
    moved.identity.config = d->wanted.config;
    rf_object_read read;
    RF_TRY(rf_refresh(d, &moved, &read));
    if (read.finding == RF_FOUND_TOO_EARLY)
        return rf_poll_until_visible(d, object);
    rf_observed_event observed = {.object = object->serial,
                                  .intent = RF_NONE,
                                  .identity = moved.identity,
                                  .observation = object->observation};
    return rf_append(d, (rf_event){.type = RF_OBSERVED, .observed = observed});
}

RF_RULE rf_follow_provider_config(rf_decider *d, const rf_object_state *object, rf_diff *diff) {
    if (rf_has_wanted_config(d, object))
        return RF_GO_ON;
    const char *account = NULL;
    RF_TRY(rf_keep_standing_hold(d));
    RF_TRY(rf_find_account(d, &account));
    if (rf_eq(account, object->identity.account))
        return record_new_config(d, object);
    rf_value *change = rf_object(d->arena), *forced = rf_edit(d->arena, diff->forced);
    rf_set_str(d->arena, change, "from", object->identity.account);
    rf_set_str(d->arena, change, "to", account);
    rf_set(d->arena, forced, "account", change);
    diff->forced = forced;
    return RF_GO_ON;
}

// The resources that the credentials come from. Each is NULL unless it exists.
typedef struct {
    const rf_resource *config, *secret;
} credential_sources;

static credential_sources sources_of_credentials(const rf_decider *d) {
    const rf_state *state = d->view->state;
    const rf_resource *config = rf_resource_find(state, rf_config_key(d->arena, &d->spec));
    const char *secret_key = rf_config_secret_key(d->arena, config);
    const rf_resource *secret = secret_key ? rf_resource_find(state, secret_key) : NULL;
    return (credential_sources){rf_exists(config) ? config : NULL,
                                rf_exists(secret) ? secret : NULL};
}

static bool was_edited_since(const rf_decider *d, const rf_resource *source, int64_t since) {
    return source && source->requested_time > since && source->requested_time <= d->now;
}

bool rf_credentials_edited_since(const rf_decider *d, int64_t since) {
    credential_sources sources = sources_of_credentials(d);
    return was_edited_since(d, sources.config, since) || was_edited_since(d, sources.secret, since);
}

void rf_await_credentials(rf_decider *d) {
    credential_sources sources = sources_of_credentials(d);
    if (sources.config)
        rf_await(d, sources.config->key);
    if (sources.secret)
        rf_await(d, sources.secret->key);
}
