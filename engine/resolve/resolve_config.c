// Resolves providerConfigRef.
#include "engine/resolve/resolver.h"

#include "engine/resolve/config.h"
#include "engine/resolve/connection.h"
#include "refold/cloud.h"

#define PATH "providerConfigRef"

// A resource that writes the credentials must be ready first, and must outlast this one.
static void resolve_credentials(rf_resolver *r, const char *key, const char *secret) {
    const rf_resource *writer = rf_config_secret_writer(r->arena, r->view, key);
    if (writer && writer != r->resource) {
        if (!rf_source_is_ready(r, PATH, writer))
            return;
        rf_resolver_use(r, PATH, writer, RF_USES);
    }
    if (rf_get(rf_config_settings(r->arena, r->view, key), RF_CONFIG_SECRET))
        return;
    rf_resolver_wait(r, RF_CAUSE_SOURCE_MISSING, secret, false,
                     PATH
                     ": %s needs a key of %s that doesn't exist; apply it, or correct secretRef",
                     rf_resolver_label(r, key), rf_resolver_label(r, secret));
    rf_push(r->arena, r->awaits, rf_string(r->arena, rf_writers_set(r->arena, secret)));
    if (writer)
        rf_push(r->arena, r->awaits, rf_string(r->arena, writer->key));
}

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
    else if (secret)
        resolve_credentials(r, key, secret);
    return key;
}
