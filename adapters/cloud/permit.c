// Room for a write, which the worker gets before it records the intent. The token is paid then,
// when the adapter hasn't yet said which call it will make: that is taken to be the call of the
// last such write, or else the one that the kind's table names.
#include "adapters/cloud/dispatch.h"

#include <stdlib.h>
#include <string.h>

static const char *habit_name(rf_arena *arena, const rf_task *task) {
    return rf_format(arena, "%s %d %s", task->kind->id, task->type, rf_bytes_of(task->call).data);
}

static rf_call likely_call(const rf_dispatcher *self, rf_arena *arena, const rf_task *task) {
    const rf_call *habit = rf_map_get(&self->habits, habit_name(arena, task));
    if (habit)
        return *habit;
    const char *step = task->type == RF_TASK_CREATE   ? "create"
                       : task->type == RF_TASK_DELETE ? "delete"
                                                      : "";
    const char *named = rf_get_str(rf_get(task->kind->calls, step), "call");
    const char *dot = named ? strchr(named, '.') : NULL; // "iam.projects.serviceAccounts.create"
    return (rf_call){.service = dot ? rf_strndup(arena, named, (size_t)(dot - named))
                                    : task->kind->service,
                     .operation = named ? named : task->call};
}

rf_permit *rf_permit_reserve(rf_cloud *cloud, const rf_task *task, void *cookie, int64_t now,
                             bool *granted) {
    RF_SCRATCH(scratch);
    rf_dispatcher *self = (rf_dispatcher *)cloud;
    rf_call call = likely_call(self, &scratch, task);
    rf_route route = {task->kind->cloud, task->identity.account, task->identity.region,
                      call.service,      call.operation,         true};
    rf_permit *permit = rf_heap_alloc(sizeof *permit);
    permit->pass = (rf_pass){.gate = rf_limiter_gate(self->limiter, &route, now),
                             .type = RF_PASS_WRITE,
                             .owner = cookie};
    LIST_INSERT_HEAD(&self->permits, permit, link);
    *granted = rf_limiter_enter(self->limiter, &permit->pass, now);
    if (!*granted)
        rf_http_wake(self->http);
    return permit;
}

void rf_permit_release(rf_cloud *cloud, rf_permit *permit, int64_t now) {
    rf_limiter_leave(&permit->pass, permit->spent, now);
    LIST_REMOVE(permit, link);
    free(permit);
    rf_http_wake(((rf_dispatcher *)cloud)->http);
}

bool rf_permit_spend(const rf_job *job, const rf_call *call, const rf_gate *gate) {
    RF_SCRATCH(scratch);
    rf_dispatcher *self = job->batch->dispatcher;
    rf_permit *permit = job->task.permit;
    if (!permit || permit->spent)
        return false;
    permit->spent = true; // even at another gate, so that wrong guesses are paced too
    if (permit->pass.gate == gate)
        return true;
    const char *name = habit_name(&scratch, &job->task);
    const char *text = rf_format(&scratch, "%s>%s %s", name, call->service, call->operation);
    rf_call *habit = rf_map_get(&self->habits, text); // each is made once, however often it returns
    if (!habit) {
        habit = RF_NEW(&self->arena, rf_call, 1);
        habit->service = rf_strdup(&self->arena, call->service);
        habit->operation = rf_strdup(&self->arena, call->operation);
        rf_map_put(&self->habits, rf_strdup(&self->arena, text), habit);
    }
    rf_map_put(&self->habits, rf_strdup(&self->arena, name), habit);
    return false;
}
