#include "engine/object/stakes.h"

#include <string.h>

#define TRAFFIC "its limits on network traffic"
#define ADMISSION "its checks of what enters the cluster"

static const struct {
    const char *group, *kind;
    rf_stakes stakes;
} known[] = {
    {"", "Namespace", {.holds = "everything in the namespace"}},
    {"", "PersistentVolume", {.holds = "the volume's data"}},
    {"", "PersistentVolumeClaim", {.holds = "its volume's data"}},
    {"", "Secret", {.holds = "its values"}},
    {"admissionregistration.k8s.io", "ValidatingAdmissionPolicy", {.guards = ADMISSION}},
    {"admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding", {.guards = ADMISSION}},
    {"admissionregistration.k8s.io", "ValidatingWebhookConfiguration", {.guards = ADMISSION}},
    {"apiextensions.k8s.io", "CustomResourceDefinition", {.holds = "every object of its kind"}},
    {"apps", "StatefulSet", {.holds = "its pods' state"}},
    {"networking.k8s.io", "NetworkPolicy", {.guards = TRAFFIC}},
    {"snapshot.storage.k8s.io", "VolumeSnapshot", {.holds = "the snapshot's data"}},
    {"snapshot.storage.k8s.io", "VolumeSnapshotContent", {.holds = "the snapshot's data"}},
};

static bool is_own_group(const char *group) {
    return !strchr(group, '.') || rf_ends(group, ".k8s.io");
}

// Whether a Secret's manifest has all of its values, so that a new one would be as good.
static bool states_all_values(const rf_value *applied, const rf_value *live) {
    const rf_value *data = rf_get(applied, "data"), *texts = rf_get(applied, "stringData");
    RF_EACH(value, rf_get(live, "data"))
        if (!rf_get(data, value->key) && !rf_get(texts, value->key))
            return false;
    return live && (rf_count(data) || rf_count(texts));
}

rf_stakes rf_stakes_in_cluster(rf_object_name name, const rf_value *applied, const rf_value *live) {
    for (size_t i = 0; i < RF_COUNT(known); i++) {
        if (!rf_eq(name.group, known[i].group) || !rf_eq(name.kind, known[i].kind))
            continue;
        rf_stakes stakes = known[i].stakes;
        stakes.restorable = rf_eq(name.kind, "Secret") && states_all_values(applied, live);
        return stakes;
    }
    if (is_own_group(name.group))
        return (rf_stakes){0};
    // A custom resource may stand for a database, and nothing says whether it does. Most are only
    // settings, so one that has vanished is made again, unless it stands for a cloud's object.
    return (rf_stakes){.holds = "whatever its controller keeps for it",
                       .restorable = !rf_at(applied, "spec.forProvider")};
}

static bool has_items_of(const rf_value *list, const rf_value *items) {
    RF_EACH(item, items) {
        const rf_entry *each = rf_begin(list);
        while (each != rf_end(list) && !rf_equal(each->value, item->value))
            each++;
        if (each == rf_end(list))
            return false;
    }
    return true;
}

static bool limits_ingress(const rf_value *spec) {
    const rf_value *types = rf_get(spec, "policyTypes");
    return !rf_count(types) || rf_has_str(types, "Ingress");
}

static bool limits_egress(const rf_value *spec) {
    const rf_value *types = rf_get(spec, "policyTypes");
    return rf_count(types) ? rf_has_str(types, "Egress") : rf_count(rf_get(spec, "egress")) > 0;
}

// A NetworkPolicy's rules allow traffic, so any rule that is new may let more through.
static bool allows_more(const rf_value *from, const rf_value *to) {
    const rf_value *pods = rf_get(from, "podSelector"), *new_pods = rf_get(to, "podSelector");
    if (!rf_equal(pods, new_pods) && !(rf_is_zero(pods) && rf_is_zero(new_pods)))
        return true;
    bool keeps_ingress =
        limits_ingress(to) && has_items_of(rf_get(from, "ingress"), rf_get(to, "ingress"));
    bool keeps_egress =
        limits_egress(to) && has_items_of(rf_get(from, "egress"), rf_get(to, "egress"));
    return (limits_ingress(from) && !keeps_ingress) || (limits_egress(from) && !keeps_egress);
}

static bool retains_volume(const rf_value *volume) {
    return !rf_eq(rf_str(rf_at(volume, "spec.persistentVolumeReclaimPolicy")), "Delete");
}

const char *rf_guard_weakened_in_cluster(const rf_value *from, const rf_value *to) {
    RF_SCRATCH(scratch);
    rf_object_name name = rf_object_name_of(&scratch, to);
    if (!from)
        return NULL;
    if (rf_eq(name.group, "networking.k8s.io") && rf_eq(name.kind, "NetworkPolicy"))
        return allows_more(rf_get(from, "spec"), rf_get(to, "spec")) ? TRAFFIC : NULL;
    if (!*name.group && rf_eq(name.kind, "PersistentVolume"))
        return retains_volume(from) && !retains_volume(to) ? "the retention of its data" : NULL;
    return NULL;
}
