// Reads, applies, tags and deletes one object. Every write has a precondition, so that it can't hit
// another object that has taken the name since the read.
#include "adapters/kubernetes/tasks.h"

#include "adapters/kubernetes/applied.h"
#include "adapters/kubernetes/call.h"
#include "adapters/kubernetes/objects.h"
#include "adapters/kubernetes/observe.h"

#define AS_REFOLD "fieldManager=" RF_FIELD_MANAGER

// An apply that creates ignores the resourceVersion, and one that updates needs it to match. No
// object has this one, which is that of an empty store. So such an apply can only create.
#define OF_NO_OBJECT "1"

// The plural goes on record with the identity: see rf_kube_target.
static void name_object(rf_job *job, const rf_kube_ref *ref, rf_found *found) {
    rf_arena *arena = rf_job_arena(job);
    rf_value *locator = rf_object(arena);
    found->id = rf_job_task(job)->identity.id;
    rf_set_str(arena, locator, RF_NAME_INPUT, found->id);
    rf_set_str(arena, locator, "plural", ref->plural);
    found->locator = rf_json(arena, locator);
}

static bool read_object(rf_job *job, const rf_kube_target *target, rf_result *result) {
    rf_kube_ref ref;
    const rf_value *live = NULL;
    if (!rf_kube_fetch(job, target, &ref, &live, result))
        return false;
    if (live) {
        name_object(job, &ref, &result->found);
        result->found.observation =
            rf_kube_observe(rf_job_arena(job), rf_get(rf_job_task(job)->inputs, "manifest"), live);
    }
    return true;
}

static bool send_write(rf_job *job, const rf_kube_ref *ref, const rf_kube_write *write,
                       rf_result *result) {
    const rf_reply *reply = rf_kube_ask_write(job, ref, write);
    return reply && (!reply->fault || rf_job_fail(result, reply));
}

// No schema says which fields are immutable. But if the cluster would take as a new object what it
// has refused as an edit, then only the existing object is in the way.
static bool explain_refused_edit(rf_job *job, const rf_kube_ref *ref, const rf_value *body,
                                 const rf_reply *refusal, rf_result *result) {
    const rf_reply *as_new = rf_kube_ask_dry_create(job, ref, body);
    if (!as_new)
        return false;
    const char *field = refusal->detail;
    if (as_new->fault == RF_FAULT_CONFLICT)
        return rf_job_refuse(job, result, RF_FAULT_CONFLICT,
                             "the cluster refuses to change %s in place", field);
    if (rf_eq(as_new->detail, field) ||
        (as_new->fault != RF_FAULT_INVALID && as_new->fault != RF_FAULT_DENIED))
        return rf_job_fail(result, refusal);
    return rf_job_refuse(job, result, RF_FAULT_INVALID,
                         "the cluster refuses to change %s in place; undo that, or delete the "
                         "resource and apply it again; a trial of a new one gave: %s",
                         field, as_new->message);
}

// Sends the manifest, with one member of its metadata as the precondition.
static bool apply(rf_job *job, const rf_kube_target *target, const rf_kube_ref *ref,
                  const char *path, const char *expected, rf_result *result) {
    const rf_task *task = rf_job_task(job);
    rf_arena *arena = rf_job_arena(job);
    rf_error err;
    if (!rf_kube_check(rf_get(task->inputs, "manifest"), &err))
        return rf_job_refuse(job, result, RF_FAULT_INVALID, "%s", err.text);
    if (!ref->plural || !rf_eq(ref->api_version, target->api_version))
        return rf_kube_refuse_kind(job, target, ref, result);
    const rf_value *body =
        rf_kube_applied(arena, rf_get(task->inputs, "manifest"), &task->owner_tags);
    rf_kube_write write = {"apply", "PATCH", AS_REFOLD "&fieldValidation=Strict&force=true",
                           RF_KUBE_APPLY, rf_with(arena, body, path, rf_string(arena, expected))};
    const rf_reply *reply = rf_kube_ask_write(job, ref, &write);
    if (reply && reply->fault == RF_FAULT_INVALID && !rf_blank(reply->detail) &&
        task->type == RF_TASK_UPDATE)
        return explain_refused_edit(job, ref, body, reply, result);
    return reply && (!reply->fault || rf_job_fail(result, reply));
}

static bool create_object(rf_job *job, const rf_kube_target *target, rf_result *result) {
    rf_kube_ref ref;
    if (!rf_kube_place(job, target, &ref, result))
        return false;
    if (!result->fault &&
        !apply(job, target, &ref, "metadata.resourceVersion", OF_NO_OBJECT, result))
        return false;
    if (!result->fault)
        name_object(job, &ref, &result->found);
    else if (rf_eq(result->code, "Conflict"))
        rf_job_refuse(job, result, RF_FAULT_CONFLICT, "apply: %s exists already",
                      rf_job_task(job)->identity.id);
    return true;
}

// Writes the owner tags and nothing else, or removes them if `tags` is NULL.
static bool annotate(rf_job *job, const rf_kube_ref *ref, const char *uid,
                     const rf_owner_tags *tags, rf_result *result) {
    rf_arena *arena = rf_job_arena(job);
    const rf_value *body =
        rf_with(arena, NULL, "metadata.annotations", rf_kube_owner_annotations(arena, tags));
    rf_kube_write write = {"annotate", "PATCH", AS_REFOLD, RF_KUBE_MERGE_PATCH,
                           rf_with(arena, body, "metadata.uid", rf_string(arena, uid))};
    return send_write(job, ref, &write, result);
}

// Without a policy, a Job's Pods would be orphaned.
static bool delete_object(rf_job *job, const rf_kube_ref *ref, const char *uid, rf_result *result) {
    rf_arena *arena = rf_job_arena(job);
    const char *policy = rf_get_str(rf_job_task(job)->inputs, "deletionPropagationPolicy");
    rf_value *options = rf_object(arena);
    rf_set_str(arena, options, "propagationPolicy", rf_blank(policy) ? "Background" : policy);
    rf_set(arena, options, "preconditions", rf_with(arena, NULL, "uid", rf_string(arena, uid)));
    return send_write(job, ref, &(rf_kube_write){"delete", "DELETE", NULL, RF_KUBE_JSON, options},
                      result);
}

// An object that was restored from a backup has a new uid, and still its owner tags.
static bool is_tasks_object(const rf_task *task, const rf_value *live, const char *uid) {
    rf_owner_tags owner = rf_kube_owner_of(live);
    return !rf_blank(uid) &&
           (rf_eq(uid, rf_str(rf_at(task->observed, "manifest.metadata.uid"))) ||
            (rf_eq(owner.log, task->owner_tags.log) && rf_eq(owner.uid, task->owner_tags.uid)));
}

static bool change_object(rf_job *job, const rf_kube_target *target, rf_result *result) {
    const rf_task *task = rf_job_task(job);
    rf_kube_ref ref;
    const rf_value *live = NULL;
    if (!rf_kube_fetch(job, target, &ref, &live, result))
        return false;
    const char *uid = rf_str(rf_at(live, "metadata.uid"));
    if (result->fault)
        return true;
    if (!is_tasks_object(task, live, uid))
        return rf_job_refuse(job, result, RF_FAULT_ABSENT, "%s has gone", task->identity.id);
    if (task->type == RF_TASK_DELETE)
        return delete_object(job, &ref, uid, result);
    if (task->type == RF_TASK_ORPHAN)
        return annotate(job, &ref, uid, NULL, result);
    if (rf_eq(task->call, "tags"))
        return annotate(job, &ref, uid, &task->owner_tags, result);
    return apply(job, target, &ref, "metadata.uid", uid, result);
}

static bool find_target(rf_job *job, rf_kube_target *target) {
    const rf_task *task = rf_job_task(job);
    rf_arena *arena = rf_job_arena(job);
    const rf_value *manifest = rf_get(task->inputs, "manifest");
    if (!rf_object_name_parse(arena, task->identity.id, &target->name))
        return false;
    bool same_group = rf_eq(rf_object_name_of(arena, manifest).group, target->name.group);
    target->api_version = same_group ? rf_get_str(manifest, "apiVersion") : NULL;
    target->plural = rf_get_str(rf_json_read(arena, task->identity.locator), "plural");
    return true;
}

bool rf_kube_run(rf_job *job, rf_result *result) {
    rf_task_type type = rf_job_task(job)->type;
    rf_kube_target target;
    // No object can be found by its tags alone, none has known users, and no write runs for long.
    if (type == RF_TASK_LIST || type == RF_TASK_USERS || type == RF_TASK_POLL)
        return true;
    if (!find_target(job, &target))
        return rf_job_refuse(job, result, RF_FAULT_INVALID,
                             "it names no object; give its manifest an apiVersion and a kind");
    if (type == RF_TASK_READ || type == RF_TASK_FIND)
        return read_object(job, &target, result);
    return type == RF_TASK_CREATE ? create_object(job, &target, result)
                                  : change_object(job, &target, result);
}
