// OpenID Connect providers, whose ARN follows from their URL.
#include "adapters/aws/hooks/hooks.h"

#include <string.h>

#define SCHEME "https://"

static const char *without_scheme(const char *url) {
    return url && rf_starts(url, SCHEME) ? url + strlen(SCHEME) : url;
}

static bool prepare_provider(rf_operation *op) {
    rf_set_str(op->arena, op->variables, "url", without_scheme(rf_op_text(op, "url")));
    const rf_value *id = rf_op_var(op, "id");
    rf_set(op->arena, op->variables, "arn",
           id ? id : rf_op_pick(op, NULL, "arn:${partition}:iam::${account}:oidc-provider/${url}"));
    return true;
}

static bool amend_provider(rf_operation *op, rf_value *params) {
    const char *url = rf_get_str(params, "Url");
    if (url)
        rf_set_str(op->arena, params, "Url", rf_format(op->arena, SCHEME "%s", url));
    return true;
}

static const rf_value *only_in(rf_arena *arena, const rf_value *list, const rf_value *other) {
    rf_value *items = rf_list(arena);
    RF_EACH(item, list)
        if (!rf_has_str(other, rf_str(item->value)) && !rf_has_str(items, rf_str(item->value)))
            rf_push(arena, items, item->value);
    return items;
}

// Audiences are added before any is removed, so that none that both lists allow is turned away.
static bool update_clients(rf_operation *op, const rf_value *provider) {
    const rf_value *want = rf_op_var(op, "clientIdList");
    const rf_value *have = rf_get(provider, "ClientIDList");
    const rf_value *add = only_in(op->arena, want, have), *drop = only_in(op->arena, have, want);
    size_t count = rf_count(add) + rf_count(drop);
    if (!count)
        return true;
    const char *call = rf_count(add) ? "AddClientIDToOpenIDConnectProvider"
                                     : "RemoveClientIDFromOpenIDConnectProvider";
    const rf_value *client = rf_item(rf_count(add) ? add : drop, 0);
    return rf_op_step(op, call, rf_with(op->arena, rf_op_target(op), "ClientID", client),
                      count == 1);
}

const rf_hooks rf_oidc_hooks = {.name = "iam.OpenIDConnectProvider",
                                .variables = "arn",
                                .prepare = prepare_provider,
                                .amend = amend_provider,
                                .update = update_clients};
