// Answers a resource's reads and writes: truthfully, unless the trace has scripted another reply.
#include "test/traces/runner/runner.h"

#include "engine/spec/identity.h"
#include "engine/worker/common/copy.h"

static const char *const task_names[] = {"connect", "read", "find", "list", "users"};
static const char *const presences[] = {"absent", "pending", "ready", "foreign"};
static const char *const faults[] = {"none",   "absent",  "conflict", "throttled", "not_yet",
                                     "denied", "invalid", "unsent",   "unknown"};

static rf_fault fault_named(const char *name) {
    for (size_t i = 0; i < RF_COUNT(faults); i++)
        if (rf_eq(faults[i], name))
            return (rf_fault)i;
    return RF_FAULT_NONE;
}

static bool is_valid(const scripted_reply *reply, bool to_read) {
    int64_t age = 0;
    if (rf_eq(reply->what, "refused"))
        return fault_named(reply->detail) != RF_FAULT_NONE;
    if (rf_eq(reply->what, "stale"))
        return to_read && reply->detail && rf_duration_parse(reply->detail, &age);
    if (to_read)
        return rf_eq(reply->what, "true") || rf_eq(reply->what, "absent");
    return rf_eq(reply->what, "true") || rf_eq(reply->what, "lost") ||
           rf_eq(reply->what, "dropped") || rf_eq(reply->what, "late");
}

bool script_reply(runner *r, const command *c, rf_error *err) {
    reconcile *rec = reconcile_named(r, c->words[1], err);
    if (!rec)
        return false;
    scripted_reply reply = {.what = c->words[3], .detail = c->words[4]};
    bool to_read = rf_eq(c->words[2], "read");
    if (!(to_read || rf_eq(c->words[2], "write")) || !is_valid(&reply, to_read))
        return rf_fail(err, RF_BAD_INPUT, "there is no such reply; see test/traces/README.md");
    scripted_reply **last = to_read ? &rec->reads : &rec->writes;
    while (*last)
        last = &(*last)->next;
    *last = rf_memdup(sim.arena, &reply, sizeof reply);
    return true;
}

static scripted_reply take_reply(scripted_reply **queue) {
    scripted_reply reply = *queue ? **queue : (scripted_reply){.what = "true"};
    *queue = reply.next;
    return reply;
}

static rf_result refusal(const char *fault) {
    return (rf_result){RF_REFUSED, fault_named(fault), .message = fault};
}

static const char *describe_read(const rf_task *task, const rf_result *result) {
    const rf_observation *seen = &result->found.observation;
    if (result->fault)
        return rf_format(sim.arena, "fails: %s", result->message);
    if (task->type == RF_TASK_USERS)
        return result->result;
    if (task->type == RF_TASK_LIST)
        return rf_format(sim.arena, "%zu found", result->listed_count);
    return rf_format(sim.arena, "%s%s%s", presences[seen->presence], seen->fields ? " " : "",
                     seen->fields ? seen->fields : "");
}

rf_result answer_read(runner *r, reconcile *rec, const rf_task *task) {
    if (task->type == RF_TASK_CONNECT)
        return sim_read(task, sim.now);
    // A listing looks for another log's objects, which a trace has none of.
    scripted_reply reply =
        take_reply(task->type == RF_TASK_LIST ? &(scripted_reply *){0} : &rec->reads);
    int64_t age = 0;
    bool stale = rf_eq(reply.what, "stale") && rf_duration_parse(reply.detail, &age);
    rf_result result = rf_eq(reply.what, "refused")  ? refusal(reply.detail)
                       : rf_eq(reply.what, "absent") ? (rf_result){0}
                                                     : sim_read(task, sim.now - age);
    const char *name = rf_blank(task->identity.id) ? task->identity.key : task->identity.id;
    print_line(r, rec->resource->key, "  %s%s%s%s -> %s", task_names[task->type],
               rf_blank(name) ? "" : " ", rf_blank(name) ? "" : name, stale ? " (stale)" : "",
               describe_read(task, &result));
    return result;
}

static rf_result carry_out(const rf_task *task) {
    static sim_slot owner; // the model only asks whether an object has an owner
    return sim_write(task, &(sim_intent){.slot = &owner}, false);
}

void send_write(runner *r, reconcile *rec) {
    static const rf_result no_reply = {RF_UNKNOWN, RF_FAULT_UNKNOWN, .message = "no reply"};
    rf_view view = view_of(r);
    rf_task borrowed = rf_write_task(sim.arena, &view, rec->resource);
    rf_task task = rf_task_copy(sim.arena, &borrowed);
    scripted_reply reply = take_reply(&rec->writes);
    rf_result result = rf_eq(reply.what, "refused") ? refusal(reply.detail) : no_reply;
    if (rf_eq(reply.what, "true"))
        result = carry_out(&task);
    else if (rf_eq(reply.what, "lost"))
        carry_out(&task);
    else if (rf_eq(reply.what, "late"))
        rec->late_call = rf_memdup(sim.arena, &task, sizeof task);
    const rf_intent *intent = rec->resource->intent;
    rf_event event = {.type = RF_RESPONDED, .resource = rec->resource->key};
    event.responded = (rf_responded_event){
        .intent = intent->offset,
        .attempt = intent->attempts[intent->attempt_count - 1].offset,
        .outcome = result.outcome,
        .fault = rf_fault_of_write(&task, result.fault),
        .message = result.message,
        .identity = rf_identity_with(&task.identity, result.found.id, result.found.locator)};
    rec->has_call = false;
    record(r, &event);
}

bool land_late_call(runner *r, const command *c, rf_error *err) {
    reconcile *rec = reconcile_named(r, c->words[1], err);
    if (!rec || !rec->late_call)
        return rec && rf_fail(err, RF_BAD_INPUT, "no write of that resource was answered 'late'");
    sim.now++;
    rf_result result = carry_out(rec->late_call);
    rec->late_call = NULL;
    print_line(r, rec->resource->key, "  the late call lands -> %s",
               result.message    ? result.message
               : result.found.id ? result.found.id
                                 : "done");
    return true;
}
