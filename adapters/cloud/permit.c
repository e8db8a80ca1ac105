// Permits: rate limit capacity that the worker reserves for a write before it records the intent.
//
// The adapter hasn't yet chosen its call at that point, so the permit guesses. It takes a token for
// the call that the last write of the same kind and type made. If there was no such write, it uses
// the call in the kind's table.
#include "adapters/cloud/dispatch.h"

#include <stdlib.h>
#include <string.h>

static const char *write_type(rf_arena *arena, const rf_task *task) {
    return rf_format(arena, "%s %d %s", task->kind->id, task->type, rf_bytes_of(task->call).data);
}

static rf_call likely_call(const rf_dispatcher *self, rf_arena *arena, const rf_task *task) {
    const rf_call *last = rf_map_get(&self->last_writes, write_type(arena, task));
    if (last)
        return *last;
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
    permit->spent = true; // even if the guess was wrong, so that every write is paced
    if (permit->pass.gate == gate)
        return true;
    const char *name = write_type(&scratch, &job->task);
    const char *text = rf_format(&scratch, "%s>%s %s", name, call->service, call->operation);
    rf_call *last = rf_map_get(&self->last_writes, text); // reused, so the arena stays bounded
    if (!last) {
        last = RF_NEW(&self->arena, rf_call, 1);
        last->service = rf_strdup(&self->arena, call->service);
        last->operation = rf_strdup(&self->arena, call->operation);
        rf_map_put(&self->last_writes, rf_strdup(&self->arena, text), last);
    }
    rf_map_put(&self->last_writes, rf_strdup(&self->arena, name), last);
    return false;
}
