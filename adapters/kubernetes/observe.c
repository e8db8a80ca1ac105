// Says what of a live object goes into the journal.
#include "adapters/kubernetes/observe.h"

#include "adapters/kubernetes/applied.h"
#include "refold/cloud.h"
#include "refold/cluster_object.h"

#include <string.h>

// kubectl's copy of a manifest would double the size, and show a Secret's values.
#define LAST_APPLIED "kubectl.kubernetes.io/last-applied-configuration"
#define CROSSPLANE_MANAGER "provider-kubernetes/"

static const rf_value *without_bookkeeping(rf_arena *arena, const rf_value *live) {
    rf_value *metadata = rf_edit(arena, rf_get(live, "metadata"));
    rf_value *annotations = rf_edit(arena, rf_get(metadata, "annotations"));
    RF_EACH(own, rf_kube_owner_annotations(arena, NULL))
        rf_set(arena, annotations, own->key, NULL);
    rf_set(arena, annotations, LAST_APPLIED, NULL);
    rf_set(arena, metadata, "annotations", rf_count(annotations) ? annotations : NULL);
    rf_set(arena, metadata, "managedFields", NULL);
    rf_set(arena, metadata, "resourceVersion", NULL);
    return rf_with(arena, live, "metadata", metadata);
}

// provider-kubernetes tags nothing, but names its field manager after the Object. The engine takes
// that as it takes Crossplane's tags on a cloud's object.
static const rf_value *crossplane_tags(rf_arena *arena, const rf_value *live) {
    RF_EACH(entry, rf_at(live, "metadata.managedFields")) {
        const char *manager = rf_get_str(entry->value, "manager");
        if (!rf_starts(manager, CROSSPLANE_MANAGER))
            continue;
        rf_value *tags = rf_object(arena);
        rf_set_str(arena, tags, RF_TAG_KIND, "object." RF_KUBERNETES_GROUP);
        rf_set_str(arena, tags, RF_TAG_NAME, manager + strlen(CROSSPLANE_MANAGER));
        return tags;
    }
    return NULL;
}

rf_observation rf_kube_observe(rf_arena *arena, const rf_value *stated, const rf_value *live) {
    rf_owner_tags owner = rf_kube_owner_of(live);
    rf_value *fields = rf_object(arena);
    rf_set(arena, fields, "manifest", without_bookkeeping(arena, live));
    rf_set(arena, fields, "drift", rf_kube_drift(arena, stated, live));
    rf_set(arena, fields, "tags", rf_blank(owner.log) ? crossplane_tags(arena, live) : NULL);
    bool is_going = rf_str(rf_at(live, "metadata.deletionTimestamp")) != NULL;
    return (rf_observation){.presence = is_going ? RF_PENDING : RF_READY,
                            .fields = rf_json(arena, fields),
                            .birth = rf_str(rf_at(live, "metadata.uid")),
                            .owner_tags = owner};
}
