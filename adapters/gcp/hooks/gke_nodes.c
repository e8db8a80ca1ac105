// Node configurations and versions, which GKE completes and respells.
#include "adapters/gcp/hooks/gke_nodes.h"

#include <ctype.h>
#include <string.h>

#define SCOPE "https://www.googleapis.com/auth/"

// GKE never shows an enumeration's zero, such as PROVIDER_UNSPECIFIED.
static const rf_value *without_unspecified(rf_arena *arena, const rf_value *value) {
    if (!rf_count(value))
        return rf_ends(rf_str(value), "_UNSPECIFIED") ? NULL : value;
    rf_value *kept = rf_is(value, RF_LIST) ? rf_list(arena) : rf_object(arena);
    RF_EACH(each, value) {
        if (each->key)
            rf_set(arena, kept, each->key, without_unspecified(arena, each->value));
        else
            rf_push(arena, kept, without_unspecified(arena, each->value));
    }
    return kept;
}

static const char *full_scope(rf_arena *arena, const char *scope) {
    static const char *const aliases[][2] = {
        {"compute-ro", "compute.readonly"},
        {"compute-rw", "compute"},
        {"logging-write", "logging.write"},
        {"monitoring-write", "monitoring.write"},
        {"service-control", "servicecontrol"},
        {"service-management", "service.management.readonly"},
        {"sql-admin", "sqlservice.admin"},
        {"storage-full", "devstorage.full_control"},
        {"storage-ro", "devstorage.read_only"},
        {"storage-rw", "devstorage.read_write"},
        {"trace", "trace.append"},
        {"trace-append", "trace.append"},
        {"userinfo-email", "userinfo.email"},
    };
    for (size_t i = 0; i < RF_COUNT(aliases); i++)
        if (rf_eq(scope, aliases[i][0]))
            return rf_format(arena, SCOPE "%s", aliases[i][1]);
    return !scope || strchr(scope, '/') ? scope : rf_format(arena, SCOPE "%s", scope);
}

void rf_gke_tidy(rf_arena *arena, rf_value *inputs) {
    // The API takes these as false if their block omits them.
    static const char *const usually_on[][2] = {
        {"management", "autoRepair"},
        {"management", "autoUpgrade"},
        {"nodeConfig.shieldedInstanceConfig", "enableIntegrityMonitoring"},
        {"resourceUsageExportConfig", "enableResourceConsumptionMetering"},
    };
    *inputs = *rf_edit(arena, without_unspecified(arena, inputs));
    for (size_t i = 0; i < RF_COUNT(usually_on); i++) {
        const rf_value *block = rf_at(inputs, usually_on[i][0]);
        if (rf_is(block, RF_OBJECT) && !rf_get(block, usually_on[i][1]))
            rf_set_at(arena, inputs, usually_on[i][0],
                      rf_with(arena, block, usually_on[i][1], rf_bool(true)));
    }
    rf_value *scopes = rf_list(arena);
    RF_EACH(scope, rf_at(inputs, "nodeConfig.oauthScopes"))
        rf_push(arena, scopes, rf_string(arena, full_scope(arena, rf_str(scope->value))));
    rf_set_at(arena, inputs, "nodeConfig.oauthScopes", rf_count(scopes) ? scopes : NULL);
}

void rf_gke_default_scopes(rf_arena *arena, rf_value *params, const char *path) {
    static const char *const usual[] = {"storage-ro",         "logging-write",   "monitoring",
                                        "service-management", "service-control", "trace"};
    path = rf_format(arena, "%s.oauthScopes", path);
    rf_value *scopes = rf_list(arena);
    for (size_t i = 0; i < RF_COUNT(usual); i++)
        rf_push(arena, scopes, rf_string(arena, full_scope(arena, usual[i])));
    if (!rf_at(params, path))
        rf_set_at(arena, params, path, scopes);
}

// `name` is the key of a label, a taint or metadata, or a scope.
static bool is_added_by_gke(const char *name) {
    static const char *const prefixes[] = {
        "goog-gke-",          "disable-legacy-endpoints",
        "sandbox.gke.io/",    "nvidia.com/gpu",
        "google.com/tpu",     "kubernetes.io/arch",
        "cloud.google.com/",  "node.kubernetes.io/os",
        (SCOPE "monitoring"), (SCOPE "logging.write"),
    };
    for (size_t i = 0; i < RF_COUNT(prefixes); i++)
        if (rf_starts(name, prefixes[i]))
            return true;
    return false;
}

static const char *name_of(const rf_entry *entry) {
    const char *name = entry->key ? entry->key : rf_get_str(entry->value, "key");
    return name ? name : rf_str(entry->value);
}

static bool has_entry(const rf_value *container, const char *name) {
    RF_EACH(entry, container)
        if (rf_eq(name_of(entry), name))
            return true;
    return false;
}

static void hide_additions(rf_operation *op, rf_value *fields, const char *path) {
    const rf_value *given = rf_op_var(op, path), *shown = rf_at(fields, path);
    if (!shown)
        return;
    rf_value *kept = rf_is(shown, RF_LIST) ? rf_list(op->arena) : rf_object(op->arena);
    RF_EACH(entry, shown) {
        if (is_added_by_gke(name_of(entry)) && !has_entry(given, name_of(entry)))
            continue;
        if (entry->key)
            rf_set(op->arena, kept, entry->key, entry->value);
        else
            rf_push(op->arena, kept, entry->value);
    }
    rf_set_at(op->arena, fields, path, kept);
}

void rf_gke_describe_scopes(rf_operation *op, rf_value *fields, const char *path) {
    if (rf_op_var(op, path))
        hide_additions(op, fields, path);
}

void rf_gke_describe_nodes(rf_operation *op, rf_value *fields) {
    rf_set_at(op->arena, fields, "nodeConfig.effectiveTaints", rf_at(fields, "nodeConfig.taint"));
    hide_additions(op, fields, "nodeConfig.labels");
    hide_additions(op, fields, "nodeConfig.resourceLabels");
    hide_additions(op, fields, "nodeConfig.taint");
    hide_additions(op, fields, "nodeConfig.metadata");
    rf_gke_describe_scopes(op, fields, "nodeConfig.oauthScopes");
}

void rf_gke_describe_version(rf_operation *op, rf_value *fields, const char *field, bool or_later) {
    const char *wanted = rf_op_text(op, field), *shown = rf_get_str(fields, field);
    if (!wanted || !shown)
        return;
    bool is_alias = rf_eq(wanted, "latest") || rf_eq(wanted, "-");
    bool completes = rf_starts(shown, wanted) && !isdigit((unsigned char)shown[strlen(wanted)]);
    if (is_alias || completes || (or_later && strverscmp(shown, wanted) > 0))
        rf_set_str(op->arena, fields, field, wanted);
}
