// Resolves providerConfigRef.
#include "engine/resolve/resolver.h"

#include "engine/resolve/config.h"
#include "engine/resolve/connection.h"
#include "engine/resolve/family.h"
#include "engine/spec/lineage.h"
#include "refold/cloud.h"

#define PATH "providerConfigRef"

// A composite isn't ready before its children are, and outlasts them anyway.
static bool is_self_or_ancestor(const rf_resolver *r, const rf_resource *other) {
    const rf_resource *each = r->resource;
    for (int depth = 0; each && each != other && depth < RF_MOST_ANCESTORS; depth++)
        each = rf_parent_of(r->arena, r->view, each);
    return each == other;
}

// A resource that writes the credentials must be ready first, and must outlast this one.
static void resolve_credentials(rf_resolver *r, const char *key, const char *secret) {
    const rf_resource *writer = rf_config_secret_writer(r->arena, r->view, key);
    bool waits_for_this = writer && is_self_or_ancestor(r, writer);
    if (writer && !waits_for_this) {
        if (!rf_source_is_ready(r, PATH, writer))
            return;
        rf_resolver_use(r, PATH, writer, RF_USES);
    }
    if (rf_get(rf_config_settings(r->arena, r->view, key), RF_CONFIG_SECRET))
        return;
    const char *lack =
        waits_for_this
            ? rf_format(r->arena,
                        "that %s can't write until this resource is ready; name another Secret in "
                        "secretRef",
                        rf_resolver_label(r, writer->key))
            : "that doesn't exist; apply it, or correct secretRef";
    rf_resolver_wait(r, RF_CAUSE_SOURCE_MISSING, secret, false, PATH ": %s needs a key of %s %s",
                     rf_resolver_label(r, key), rf_resolver_label(r, secret), lack);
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
