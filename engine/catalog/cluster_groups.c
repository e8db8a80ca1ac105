#include "engine/catalog/cluster_groups.h"

#include "refold/suggest.h"

#include <string.h>

enum { LONGEST_GROUP = 253 };

// Groups that no CRD can add to, and their kinds that can be stored.
static const struct {
    const char *group, *kinds;
} own_groups[] = {
    {"v1", "ConfigMap Endpoints LimitRange Namespace Node PersistentVolume PersistentVolumeClaim "
           "Pod PodTemplate ReplicationController ResourceQuota Service ServiceAccount"},
    {"apps", "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet"},
    {"autoscaling", "HorizontalPodAutoscaler"},
    {"batch", "CronJob Job"},
    {"policy", "PodDisruptionBudget"},
    {"apiextensions.k8s.io", "CustomResourceDefinition"},
    {"apiregistration.k8s.io", "APIService"},
    {"discovery.k8s.io", "EndpointSlice"},
    {"networking.k8s.io", "IPAddress Ingress IngressClass NetworkPolicy ServiceCIDR"},
    {"node.k8s.io", "RuntimeClass"},
    {"rbac.authorization.k8s.io", "ClusterRole ClusterRoleBinding Role RoleBinding"},
    {"storage.k8s.io", "CSIDriver CSINode CSIStorageCapacity StorageClass VolumeAttachment "
                       "VolumeAttributesClass"},
};

const char *rf_group_of(rf_arena *arena, const char *api_version) {
    return rf_strndup(arena, api_version, strcspn(api_version, "/"));
}

const rf_value *rf_kubernetes_kinds(rf_arena *arena, const char *group) {
    for (size_t i = 0; i < RF_COUNT(own_groups); i++) {
        if (!rf_eq(group, own_groups[i].group))
            continue;
        rf_value *names = rf_list(arena);
        for (char *rest = rf_strdup(arena, own_groups[i].kinds); rest;)
            rf_push(arena, names, rf_string(arena, strsep(&rest, " ")));
        return names;
    }
    return NULL;
}

const char *rf_usual_plural(rf_arena *arena, const char *name) {
    const char *lower = rf_lower(arena, name);
    size_t size = strlen(lower);
    if (size > 1 && lower[size - 1] == 'y' && !strchr("aeiou", lower[size - 2]))
        return rf_format(arena, "%.*sies", (int)size - 1, lower);
    if (rf_eq(lower, "endpoints"))
        return lower;
    bool hisses =
        rf_ends(lower, "s") || rf_ends(lower, "x") || rf_ends(lower, "ch") || rf_ends(lower, "sh");
    return rf_format(arena, "%s%s", lower, hisses ? "es" : "s");
}

const char *rf_kubernetes_group_with(rf_arena *arena, const char *word, const char **name) {
    for (size_t i = 0; i < RF_COUNT(own_groups); i++) {
        RF_EACH(each, rf_kubernetes_kinds(arena, own_groups[i].group)) {
            *name = rf_str(each->value);
            if (rf_eq(word, rf_lower(arena, *name)) || rf_eq(word, rf_usual_plural(arena, *name)))
                return own_groups[i].group;
        }
    }
    return NULL;
}

bool rf_is_provider_group(const char *group) {
    RF_SCRATCH(scratch);
    for (char *rest = rf_strdup(&scratch, group); rest;) {
        const char *label = strsep(&rest, ".");
        if (strstr(label, "upbound") || rf_is_typo(label, "upbound") ||
            rf_is_typo(label, "crossplane"))
            return true;
    }
    return false;
}

bool rf_is_reserved_group(const char *group) {
    static const char *const patterns[] = {"refold.io",
                                           "apiextensions.crossplane.io",
                                           "protection.crossplane.io",
                                           "render.crossplane.io",
                                           "kubernetes.crossplane.io",
                                           "kubernetes.m.crossplane.io",
                                           "*pkg.crossplane.io",
                                           "*.fn.crossplane.io",
                                           "kustomize.config.k8s.io"};
    for (size_t i = 0; i < RF_COUNT(patterns); i++)
        if (rf_group_matches(patterns[i], group))
            return true;
    return false;
}

bool rf_is_group_pattern(const char *text) {
    RF_SCRATCH(scratch);
    if (rf_blank(text) || strlen(text) > LONGEST_GROUP)
        return false;
    for (char *rest = rf_strdup(&scratch, text); rest;) {
        const char *label = strsep(&rest, ".");
        if (!*label || *label == '-' || rf_ends(label, "-") ||
            label[strspn(label, "abcdefghijklmnopqrstuvwxyz0123456789-*")])
            return false;
    }
    return strpbrk(text, ".*") || rf_kubernetes_kinds(&scratch, text);
}

// After a mismatch only the last * needs to take more, so the cost is at worst quadratic.
bool rf_group_matches(const char *pattern, const char *group) {
    const char *after_star = NULL, *taken = NULL;
    while (*group) {
        if (*pattern == '*') {
            after_star = ++pattern;
            taken = group;
        } else if (*pattern == *group) {
            pattern++;
            group++;
        } else if (after_star) {
            pattern = after_star;
            group = ++taken;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}
