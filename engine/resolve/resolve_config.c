// Resolves providerConfigRef.
#include "engine/resolve/resolver.h"

#include "engine/resolve/config.h"
#include "refold/cloud.h"

const char *rf_resolve_config(rf_resolver *r) {
    const rf_state *state = r->view->state;
    const char *key = rf_config_key(r->arena, r->spec);
    const rf_resource *config = rf_resource_find(state, key);
    if (!rf_exists(config) && !r->spec->config && !rf_names_own_config(r->spec))
        return "";
    const char *label = rf_resolver_label(r, key), *secret = rf_config_secret_key(r->arena, config);
    if (!rf_exists(config))
        rf_resolver_wait(r, RF_CAUSE_SOURCE_MISSING, key, false,
                         "providerConfigRef: %s doesn't exist; apply it, or correct the name",
                         label);
    else if (config->deleting && !rf_uses_config(r->resource, key))
        rf_resolver_wait(r, RF_CAUSE_SOURCE_DELETING, key, false,
                         "providerConfigRef: %s is being deleted", label);
    else if (secret && !rf_get(rf_config_settings(r->arena, state, key), RF_CONFIG_SECRET))
        rf_resolver_wait(r, RF_CAUSE_SOURCE_MISSING, secret, false,
                         "providerConfigRef: %s needs a key of %s that doesn't exist; apply it, or "
                         "correct secretRef",
                         label, rf_resolver_label(r, secret));
    return key;
}
