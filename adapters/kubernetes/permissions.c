// A permission is "GROUP/PLURAL" with whether it may be written.
#include "adapters/kubernetes/permissions.h"

#include "engine/catalog/cluster_groups.h"

#include <string.h>

void rf_kube_add_permissions(rf_arena *arena, const rf_kind_use *use, rf_value *permissions) {
    RF_EACH(each, use->fields) {
        const char *slash = strchr(each->key, '/');
        if (!slash)
            continue;
        const char *name = rf_format(arena, "%.*s/%s", (int)(slash - each->key), each->key,
                                     rf_usual_plural(arena, slash + 1));
        rf_set(arena, permissions, name,
               rf_bool(!use->read_only || rf_true(rf_get(permissions, name))));
    }
}

static const rf_value *list_of(rf_arena *arena, const char *text) {
    return rf_with(arena, NULL, "[0]", rf_string(arena, text));
}

// `name` is the only object that the rule covers, or NULL.
static const rf_value *rule(rf_arena *arena, const char *group, const char *plural,
                            const char *name, bool writes) {
    rf_value *made = rf_object(arena);
    rf_set(arena, made, "apiGroups", list_of(arena, group));
    rf_set(arena, made, "resources", list_of(arena, plural));
    rf_set(arena, made, "resourceNames", name ? list_of(arena, name) : NULL);
    rf_set(arena, made, "verbs",
           rf_json_read(arena, writes ? "[\"get\",\"create\",\"patch\",\"delete\"]" : "[\"get\"]"));
    return made;
}

static bool may_be_custom(const char *group) {
    return strchr(group, '.') != NULL;
}

const rf_value *rf_kube_permission_documents(rf_arena *arena, const rf_value *permissions) {
    rf_value *rules = rf_list(arena);
    rf_push(arena, rules, rule(arena, "", "namespaces", "kube-system", false));
    RF_EACH(each, permissions) {
        const char *plural = strchr(each->key, '/') + 1;
        const char *group = rf_strndup(arena, each->key, strcspn(each->key, "/"));
        rf_push(arena, rules, rule(arena, group, plural, NULL, rf_true(each->value)));
        if (may_be_custom(group))
            rf_push(arena, rules,
                    rule(arena, "apiextensions.k8s.io", "customresourcedefinitions",
                         rf_format(arena, "%s.%s", plural, group), false));
    }
    const rf_value *role =
        rf_json_read(arena, "{\"apiVersion\":\"rbac.authorization.k8s.io/v1\","
                            "\"kind\":\"ClusterRole\",\"metadata\":{\"name\":\"refold-objects\"}}");
    return list_of(arena, rf_json_pretty(arena, rf_with(arena, role, "rules", rules)));
}
