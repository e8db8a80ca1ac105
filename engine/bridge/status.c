// Builds the status of a cluster's object from the log's resource.
#include "engine/bridge/status.h"

#include "engine/bridge/status_parts.h"
#include "engine/resolve/family.h"
#include "engine/state/composite.h"
#include "refold/secret.h"
#include "refold/status.h"

// A claim's composite is not in the cluster, so the claim lists that composite's resources.
static const rf_value *resources_of_claim(rf_arena *arena, const rf_view *view,
                                          const rf_value *ref) {
    const char *id = rf_kind_id(arena, rf_get_str(ref, "apiVersion"), rf_get_str(ref, "kind"));
    const char *name = rf_get_str(ref, "name");
    const rf_resource *composite =
        name ? rf_resource_find(view->state, rf_format(arena, "%s/%s", id, name)) : NULL;
    return rf_exists(composite) ? rf_get(rf_composite_status(arena, composite), "resourceRefs")
                                : NULL;
}

static rf_value *composite_fields(rf_arena *arena, const rf_status_facts *facts) {
    static const char *const internal[] = {RF_RENDERED_WITH, RF_APPROVAL_USED, RF_CLEARED,
                                           RF_DELETION_ORDER};
    rf_value *fields = rf_merge(arena, rf_composite_status(arena, facts->verdict.resource), NULL);
    for (size_t i = 0; i < RF_COUNT(internal); i++)
        rf_set(arena, fields, internal[i], NULL);
    if (facts->kind->claim)
        rf_set(arena, fields, "resourceRefs",
               resources_of_claim(arena, facts->view, rf_get(fields, "resourceRef")));
    return fields;
}

static rf_value *fields_of(rf_arena *arena, const rf_status_facts *facts) {
    rf_value *fields = rf_object(arena);
    const rf_object_state *object =
        rf_exists(facts->verdict.resource) ? rf_current(facts->verdict.resource) : NULL;
    if (!object)
        return fields;
    if (facts->kind->definition)
        return composite_fields(arena, facts);
    if (facts->kind->local)
        return fields;
    rf_set(arena, fields, "atProvider", rf_at_provider(arena, facts->verdict.resource));
    if (!rf_blank(object->identity.id))
        rf_set_str(arena, fields, "externalName", object->identity.id);
    return fields;
}

const rf_value *rf_cluster_status(rf_arena *arena, const rf_status_facts *facts) {
    if (rf_is(facts->schema, RF_NULL))
        return NULL;
    rf_value *status = fields_of(arena, facts);
    rf_set(arena, status, "conditions",
           rf_cluster_conditions(arena, facts, rf_get(status, "conditions")));
    rf_set(arena, status, "observedGeneration", rf_at(facts->object, "metadata.generation"));
    return rf_fitted(arena, rf_redacted_value(arena, status), facts->schema);
}
