// Maps a kind to its place in the API by discovery, and reads an object or proves it absent.
#include "adapters/kubernetes/objects.h"

#include "adapters/kubernetes/call.h"
#include "adapters/kubernetes/session.h"

#include <string.h>

// Gives the discovery document at the path, or NULL if there is none.
static bool discover(rf_job *job, const char *path, const char *kind, const rf_value **document,
                     rf_result *result) {
    const rf_reply *reply = rf_kube_ask_discovery(job, path);
    *document = NULL;
    if (!reply || reply->status == 404)
        return reply != NULL;
    if (reply->fault)
        return rf_job_fail(result, reply);
    if (!rf_eq(rf_get_str(reply->value, "kind"), kind))
        return rf_job_refuse(job, result, RF_FAULT_UNKNOWN,
                             "discover: the reply is no %s; check the kubeconfig's server", kind);
    *document = reply->value;
    return true;
}

static bool check_scope(rf_job *job, const rf_object_name *name, bool namespaced,
                        rf_result *result) {
    if (namespaced && !*name->namespace)
        return rf_job_refuse(job, result, RF_FAULT_INVALID,
                             "a %s is namespaced; give it a metadata.namespace", name->kind);
    if (!namespaced && *name->namespace)
        return rf_job_refuse(job, result, RF_FAULT_INVALID,
                             "a %s is cluster-scoped, so it can't be in the namespace %s; remove "
                             "metadata.namespace, or make it from a cluster-scoped resource",
                             name->kind, name->namespace);
    return true;
}

static bool place_in_version(rf_job *job, const rf_object_name *name, const char *api_version,
                             rf_kube_ref *ref, rf_result *result) {
    rf_error err;
    const char *path = rf_kube_discovery_path(rf_job_arena(job), api_version, &err);
    const rf_value *document = NULL;
    if (!path)
        return rf_job_refuse(job, result, RF_FAULT_INVALID, "%s", err.text);
    if (!discover(job, path, "APIResourceList", &document, result))
        return false;
    RF_EACH(each, rf_get(document, "resources")) {
        const char *plural = rf_get_str(each->value, "name");
        if (!plural || strchr(plural, '/') || !rf_eq(rf_get_str(each->value, "kind"), name->kind))
            continue;
        *ref = (rf_kube_ref){api_version, plural, name->namespace, name->name, NULL};
        return check_scope(job, name, rf_true(rf_get(each->value, "namespaced")), result);
    }
    return true;
}

static bool place_in_any_version(rf_job *job, const rf_object_name *name, rf_kube_ref *ref,
                                 rf_result *result) {
    rf_arena *arena = rf_job_arena(job);
    const rf_value *group = NULL;
    rf_error err;
    if (!*name->group)
        return place_in_version(job, name, "v1", ref, result);
    if (!rf_kube_discovery_path(arena, rf_format(arena, "%s/v1", name->group), &err))
        return rf_job_refuse(job, result, RF_FAULT_INVALID, "%s", err.text);
    const char *path = rf_format(arena, "/apis/%s", rf_url_encode(arena, name->group, ""));
    if (!discover(job, path, "APIGroup", &group, result))
        return false;
    RF_EACH(each, rf_get(group, "versions")) {
        const char *version = rf_bytes_of(rf_get_str(each->value, "version")).data;
        if (!place_in_version(job, name, rf_format(arena, "%s/%s", name->group, version), ref,
                              result))
            return false;
        if (ref->plural || result->fault)
            break;
    }
    return true;
}

bool rf_kube_place(rf_job *job, const rf_kube_target *target, rf_kube_ref *ref, rf_result *result) {
    *ref = (rf_kube_ref){0};
    if (target->api_version &&
        !place_in_version(job, &target->name, target->api_version, ref, result))
        return false;
    return ref->plural || result->fault || place_in_any_version(job, &target->name, ref, result);
}

// A CRD's group has a dot, so no CRD can bring a kind to `apps` or the core group.
static bool may_be_installed(const rf_object_name *name) {
    return strchr(name->group, '.') != NULL;
}

bool rf_kube_refuse_kind(rf_job *job, const rf_kube_target *target, const rf_kube_ref *ref,
                         rf_result *result) {
    const rf_object_name *name = &target->name;
    rf_fault fault = may_be_installed(name) ? RF_FAULT_NOT_YET : RF_FAULT_INVALID;
    const char *version = target->api_version ? target->api_version : name->group;
    if (ref->plural)
        return rf_job_refuse(job, result, fault, "the cluster has no %s in %s; did you mean %s?",
                             name->kind, version, ref->api_version);
    return rf_job_refuse(job, result, fault,
                         "the cluster has no %s in %s; %scorrect the kind and the apiVersion",
                         name->kind, version, may_be_installed(name) ? "install its CRD, or " : "");
}

// An object goes with its CRD. But discovery can lag behind a CRD, as when the apiserver starts, so
// it takes the CRD's own absence to prove that of an object that has been seen.
static bool confirm_kind_is_gone(rf_job *job, const rf_kube_target *target, rf_result *result) {
    if (!may_be_installed(&target->name))
        return rf_kube_refuse_kind(job, target, &(rf_kube_ref){0}, result);
    if (!target->plural)
        return true;
    const char *name = rf_format(rf_job_arena(job), "%s.%s", target->plural, target->name.group);
    const rf_reply *reply = rf_kube_ask_object(
        job, &(rf_kube_ref){"apiextensions.k8s.io/v1", "customresourcedefinitions", .name = name});
    if (!reply || reply->fault == RF_FAULT_ABSENT)
        return reply != NULL;
    if (reply->fault)
        return rf_job_fail(result, reply);
    return rf_job_refuse(job, result, RF_FAULT_NOT_YET,
                         "the cluster has the CRD %s, but doesn't serve it; check its versions",
                         name);
}

static bool read_placed(rf_job *job, const rf_kube_ref *ref, const rf_value **live,
                        rf_result *result) {
    const rf_reply *reply = rf_kube_ask_object(job, ref);
    if (!reply || reply->fault == RF_FAULT_ABSENT)
        return reply != NULL;
    if (reply->fault)
        return rf_job_fail(result, reply);
    const rf_value *metadata = rf_get(reply->value, "metadata");
    if (!rf_eq(rf_get_str(metadata, "name"), ref->name) ||
        rf_is(rf_get(metadata, "annotations"), RF_LIST))
        return rf_job_refuse(job, result, RF_FAULT_UNKNOWN,
                             "get: the reply is not the object; check the kubeconfig's server");
    *live = reply->value;
    return true;
}

bool rf_kube_fetch(rf_job *job, const rf_kube_target *target, rf_kube_ref *ref,
                   const rf_value **live, rf_result *result) {
    *live = NULL;
    if (!rf_kube_place(job, target, ref, result))
        return false;
    if (result->fault)
        return true;
    if (ref->plural ? !read_placed(job, ref, live, result)
                    : !confirm_kind_is_gone(job, target, result))
        return false;
    return *live || result->fault || rf_kube_confirm_cluster(job, result);
}
