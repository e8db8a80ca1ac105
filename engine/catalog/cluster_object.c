// Names the objects of a Kubernetes cluster, and checks and tidies their manifests.
#include "refold/cluster_object.h"

#include "refold/secret.h"
#include "refold/suggest.h"

#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

enum { LONGEST_QUOTE = 40 };

bool rf_is_cluster_kind(const rf_kind *kind) {
    return rf_eq(kind->cloud, RF_KUBERNETES);
}

static const char *text_at(const rf_value *manifest, const char *path) {
    return rf_bytes_of(rf_str(rf_at(manifest, path))).data;
}

rf_object_name rf_object_name_of(rf_arena *arena, const rf_value *manifest) {
    const char *version = text_at(manifest, "apiVersion"), *slash = strchr(version, '/');
    return (rf_object_name){.group =
                                rf_strndup(arena, version, slash ? (size_t)(slash - version) : 0),
                            .kind = text_at(manifest, "kind"),
                            .namespace = text_at(manifest, "metadata.namespace"),
                            .name = text_at(manifest, "metadata.name")};
}

static void add_part(rf_buf *id, const char *before, const char *part, const char *escaped) {
    rf_buf_str(id, before);
    for (const char *c = part; *c; c++)
        if (strchr(escaped, *c))
            rf_buf_format(id, "%%%02X", (unsigned)*c);
        else
            rf_buf_char(id, *c);
}

const char *rf_object_name_text(rf_arena *arena, rf_object_name name) {
    rf_buf id = {.arena = arena};
    add_part(&id, "", name.kind, "/.");
    add_part(&id, *name.group ? "." : "", name.group, "/");
    add_part(&id, *name.namespace ? "/" : "", name.namespace, "/");
    add_part(&id, "/", name.name, "/");
    return rf_buf_text(&id);
}

bool rf_object_name_parse(rf_arena *arena, const char *id, rf_object_name *name) {
    char *kind = rf_strdup(arena, id), *first = strchr(kind, '/'), *last = strrchr(kind, '/');
    if (!first || (first != last && strchr(first + 1, '/') != last))
        return false;
    *first = *last = '\0';
    char *dot = strchr(kind, '.');
    if (dot)
        *dot = '\0';
    *name = (rf_object_name){.group = dot ? dot + 1 : "",
                             .kind = kind,
                             .namespace = first == last ? "" : first + 1,
                             .name = last + 1};
    return true;
}

bool rf_is_cluster_scoped(const char *group, const char *kind) {
    static const struct {
        const char *group, *kinds;
    } scoped[] = {
        {"", " ComponentStatus Namespace Node PersistentVolume "},
        {"admissionregistration.k8s.io",
         " MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration "
         "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding "
         "ValidatingWebhookConfiguration "},
        {"apiextensions.k8s.io", " CustomResourceDefinition "},
        {"apiregistration.k8s.io", " APIService "},
        {"certificates.k8s.io", " CertificateSigningRequest ClusterTrustBundle "},
        {"flowcontrol.apiserver.k8s.io", " FlowSchema PriorityLevelConfiguration "},
        {"networking.k8s.io", " IPAddress IngressClass ServiceCIDR "},
        {"node.k8s.io", " RuntimeClass "},
        {"rbac.authorization.k8s.io", " ClusterRole ClusterRoleBinding "},
        {"resource.k8s.io", " DeviceClass ResourceSlice "},
        {"scheduling.k8s.io", " PriorityClass "},
        {"storage.k8s.io",
         " CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass "},
    };
    RF_SCRATCH(scratch);
    for (size_t i = 0; i < RF_COUNT(scoped); i++)
        if (rf_eq(group, scoped[i].group))
            return strstr(scoped[i].kinds, rf_format(&scratch, " %s ", kind)) != NULL;
    return false;
}

static bool is_made_of(const char *text, const char *allowed) {
    return !rf_blank(text) && !text[strspn(text, allowed)];
}

static bool is_api_version(const char *text) {
    const char *slash = text ? strchr(text, '/') : NULL;
    if (!slash)
        return rf_eq(text, "v1");
    return slash > text && text + strspn(text, LETTERS DIGITS ".-") == slash &&
           is_made_of(slash + 1, LETTERS DIGITS "-");
}

static bool blame(const char **field, const char *path, rf_error *err, const char *expected) {
    *field = path;
    return rf_fail(err, RF_BAD_INPUT, "expected %s", expected);
}

static bool is_unset_or(const rf_value *value, rf_type type) {
    return !value || rf_is(value, RF_NULL) || rf_is(value, type);
}

static bool check_metadata(const rf_value *metadata, const char **field, rf_error *err) {
    const rf_value *name = rf_get(metadata, "name"), *annotations = rf_get(metadata, "annotations");
    if (!is_unset_or(metadata, RF_OBJECT))
        return blame(field, "manifest.metadata", err, "a mapping");
    if (!is_unset_or(name, RF_STRING) || strpbrk(rf_bytes_of(rf_str(name)).data, "/%"))
        return blame(field, "manifest.metadata.name", err, "a string without / or %");
    if (!is_unset_or(rf_get(metadata, "namespace"), RF_STRING))
        return blame(field, "manifest.metadata.namespace", err, "a string");
    if (!is_unset_or(annotations, RF_OBJECT))
        return blame(field, "manifest.metadata.annotations", err, "a mapping");
    return true;
}

// Values under a misspelt `stringData` wouldn't be sealed, so they must not get as far as the log.
static bool check_secret(const rf_value *manifest, const char **field, rf_error *err) {
    static const char known[] = " apiVersion data immutable kind metadata stringData type ";
    RF_SCRATCH(scratch);
    RF_EACH(member, manifest) {
        if (strstr(known, rf_format(&scratch, " %s ", member->key)) && !strchr(member->key, ' '))
            continue;
        *field = "manifest";
        return rf_fail(err, RF_BAD_INPUT,
                       "a Secret has no field %s; put its values under data or stringData",
                       rf_one_line(&scratch, member->key, LONGEST_QUOTE));
    }
    return true;
}

// Nor would those of a Secret whose kind or apiVersion is misspelt. A CRD may have any name and
// fields, but its group has a dot.
static bool is_mistyped_secret(const rf_value *manifest) {
    RF_SCRATCH(scratch);
    rf_object_name name = rf_object_name_of(&scratch, manifest);
    return !rf_is_secret(manifest) && !strchr(name.group, '.') &&
           (rf_get(manifest, "stringData") || rf_is_typo(name.kind, "Secret"));
}

static bool check(const rf_value *for_provider, const char **field, rf_error *err) {
    const rf_value *manifest = rf_get(for_provider, "manifest");
    const char *kind = rf_get_str(manifest, "kind");
    if (!rf_is(manifest, RF_OBJECT))
        return blame(field, "manifest", err, "a Kubernetes object, with apiVersion and kind");
    if (!is_api_version(rf_get_str(manifest, "apiVersion")))
        return blame(field, "manifest.apiVersion", err, "v1 or GROUP/VERSION, such as apps/v1");
    if (!is_made_of(kind, LETTERS DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZ-"))
        return blame(field, "manifest.kind", err, "a kind's name, such as ConfigMap");
    if (is_mistyped_secret(manifest))
        return blame(field, "manifest", err,
                     "apiVersion: v1 and kind: Secret, as for any Secret and any stringData");
    return (!rf_is_secret(manifest) || check_secret(manifest, field, err)) &&
           check_metadata(rf_get(manifest, "metadata"), field, err);
}

// What `kubectl get` prints, and an apply must not send.
static rf_value *without_server_fields(rf_arena *arena, const rf_value *given) {
    static const char *const keys[] = {"creationTimestamp", "deletionGracePeriodSeconds",
                                       "deletionTimestamp", "generation",
                                       "managedFields",     "resourceVersion",
                                       "selfLink",          "uid"};
    rf_value *metadata = rf_edit(arena, given);
    for (size_t i = 0; i < RF_COUNT(keys); i++)
        rf_set(arena, metadata, keys[i], NULL);
    return metadata;
}

static void tidy(rf_arena *arena, rf_value *inputs) {
    if (!rf_is(rf_get(inputs, "manifest"), RF_OBJECT) ||
        !is_unset_or(rf_at(inputs, "manifest.metadata"), RF_OBJECT)) {
        rf_set_str(arena, inputs, RF_NAME_INPUT, ""); // a reference has put something else there
        return;
    }
    rf_value *manifest = rf_edit(arena, rf_get(inputs, "manifest"));
    rf_value *metadata = without_server_fields(arena, rf_get(manifest, "metadata"));
    rf_set(arena, manifest, "metadata", metadata);
    // The external name is the resource's name at first, and the whole id in an export.
    const char *given = rf_get_str(inputs, RF_NAME_INPUT);
    const char *slash = given ? strrchr(given, '/') : NULL;
    if (rf_blank(rf_get_str(metadata, "name")))
        rf_set_str(arena, metadata, "name", slash ? slash + 1 : given);
    rf_object_name name = rf_object_name_of(arena, manifest);
    if (!*name.namespace || rf_is_cluster_scoped(name.group, name.kind)) {
        name.namespace = "";
        rf_set(arena, metadata, "namespace", NULL);
    }
    rf_set(arena, inputs, "manifest", manifest);
    rf_set_str(arena, inputs, RF_NAME_INPUT, rf_object_name_text(arena, name));
}

const rf_rules rf_cluster_object_rules = {.name = "clusterObject", .check = check, .tidy = tidy};
