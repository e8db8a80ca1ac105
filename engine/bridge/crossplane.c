// Recognises Crossplane's controllers, and the objects that they hold or have held.
#include "engine/bridge/object.h"

#include "engine/crds/crds.h"
#include "engine/render/render.h"

#include <string.h>

bool rf_is_crossplane_finalizer(const char *name) {
    return rf_ends(name, ".crossplane.io");
}

bool rf_has_crossplane_finalizer(const rf_value *object) {
    RF_EACH(each, rf_at(object, "metadata.finalizers"))
        if (rf_is_crossplane_finalizer(rf_str(each->value)))
            return true;
    return false;
}

bool rf_comes_from_crossplane(const rf_value *object) {
    return rf_has_crossplane_finalizer(object) ||
           rf_at(object, "metadata.annotations[crossplane.io/external-create-succeeded]") ||
           rf_composite_setting(object, "resourceRefs") ||
           rf_composite_setting(object, "resourceRef");
}

static const char *owner_named(const rf_value *object, const char *kind) {
    RF_EACH(owner, rf_at(object, "metadata.ownerReferences"))
        if (rf_eq(rf_get_str(owner->value, "kind"), kind))
            return rf_get_str(owner->value, "name");
    return NULL;
}

static const char *pod_label(const rf_value *deployment, const char *name) {
    return rf_get_str(rf_at(deployment, "spec.template.metadata.labels"), name);
}

static bool is_core(const rf_value *deployment) {
    return rf_eq(pod_label(deployment, "app"), "crossplane");
}

static bool is_provider(const rf_value *deployment) {
    return owner_named(deployment, "ProviderRevision") ||
           pod_label(deployment, "pkg.crossplane.io/provider");
}

bool rf_is_crossplane(const rf_value *deployment) {
    return is_core(deployment) || is_provider(deployment);
}

// Whether a package, such as "example.org/upbound/provider-aws-s3:v2", serves an API group. The
// words of its name, "aws" and "s3", must all be labels of the group.
static bool package_serves(const char *package, const char *group) {
    RF_SCRATCH(scratch);
    const char *slash = package ? strrchr(package, '/') : NULL;
    const char *name = slash ? slash + 1 : package;
    const char *start = name ? strstr(name, "provider-") : NULL;
    if (!start)
        return false;
    char *words = rf_strndup(&scratch, start, strcspn(start, ":@")), *rest = NULL;
    const char *labels = rf_format(&scratch, ".%s.", group), *cloud = NULL;
    bool family = false;
    for (char *word = strtok_r(words, "-", &rest); word; word = strtok_r(NULL, "-", &rest)) {
        family |= rf_eq(word, "family");
        if (rf_eq(word, "provider") || rf_eq(word, "family") || rf_eq(word, "upjet") ||
            rf_eq(word, "jet"))
            continue;
        const char *label = rf_format(&scratch, ".%s.", word);
        if (!strstr(labels, label))
            return false;
        cloud = cloud ? cloud : label;
    }
    // A family's own package has only the ProviderConfigs, whose group starts with the cloud.
    return cloud && (!family || rf_starts(labels, cloud));
}

static bool provider_serves(const rf_value *deployment, const rf_value *crd, const char *group) {
    const char *revision = owner_named(deployment, "ProviderRevision");
    if (revision && rf_eq(revision, owner_named(crd, "ProviderRevision")))
        return true;
    RF_EACH(container, rf_at(deployment, "spec.template.spec.containers"))
        if (package_serves(rf_get_str(container->value, "image"), group))
            return true;
    return package_serves(pod_label(deployment, "pkg.crossplane.io/provider"), group);
}

static bool core_serves(const rf_value *crd, const char *group) {
    return rf_eq(group, "apiextensions.crossplane.io") ||
           rf_eq(group, "protection.crossplane.io") ||
           owner_named(crd, "CompositeResourceDefinition");
}

rf_crossplane rf_crossplane_of(const rf_value *deployment, const rf_value *crd) {
    const char *name = rf_str(rf_at(crd, "metadata.name"));
    const char *dot = name ? strchr(name, '.') : NULL, *group = dot ? dot + 1 : "";
    bool serves = is_core(deployment)
                      ? core_serves(crd, group)
                      : is_provider(deployment) && provider_serves(deployment, crd, group);
    const rf_value *wanted = rf_at(deployment, "spec.replicas");
    bool runs = !wanted || rf_num(wanted) > 0 || rf_num(rf_at(deployment, "status.replicas")) > 0 ||
                rf_num(rf_at(deployment, "status.terminatingReplicas")) > 0;
    if (serves)
        return runs ? RF_CROSSPLANE_RUNNING : RF_CROSSPLANE_STOPPED;
    // refold's CRD for an XRD may have replaced Crossplane's, whose objects it then has. Or the XRD
    // is refold's alone, and a Crossplane that runs for other kinds has no say in it.
    bool is_defined = rf_at(crd, "metadata.annotations[" RF_CRD_XRD_ANNOTATION "]") != NULL;
    return is_defined && is_core(deployment) && !runs ? RF_CROSSPLANE_STOPPED
                                                      : RF_CROSSPLANE_UNSEEN;
}
