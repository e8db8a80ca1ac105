// Wraps a cloud: unseals the secrets in each task on its way in, and seals those in its result on
// the way out. The engine never sees a resource's secrets in clear.
#include "adapters/secrets/keys.h"
#include "adapters/secrets/private.h"
#include "adapters/secrets/results.h"

#include "refold/cluster_object.h"
#include "refold/map.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = 24 };

// A task that involves secrets. Other tasks go straight to the inner cloud.
typedef struct secret_task {
    char name[NAME_SIZE];
    rf_arena arena;
    const rf_task *sealed;
    rf_task open;
    void *cookie;
    rf_error why_refused;
    struct secret_task *next_refused;
} secret_task;

typedef struct {
    rf_cloud cloud;
    rf_cloud *inner;
    rf_keys *keys;
    rf_map tasks;         // the secret_tasks, by their addresses, which `inner` gets as cookies
    secret_task *refused; // tasks that couldn't be unsealed; the next poll reports them
    rf_task_done *done;
    void *context;
} sealing;

static const char *name_of(const void *cookie, char name[NAME_SIZE]) {
    (void)snprintf(name, NAME_SIZE, "%p", cookie);
    return name;
}

static bool involves_secrets(const rf_task *task) {
    const rf_kind *kind = task->kind;
    return (kind && (kind->takes_secrets || kind->secrets || kind->has_private ||
                     rf_is_cluster_kind(kind))) ||
           rf_holds_sealed(task->inputs) || rf_holds_sealed(task->observed) ||
           rf_holds_sealed(task->result) || rf_holds_sealed(task->changes) ||
           rf_holds_sealed(task->config);
}

static bool open_task(rf_keys *keys, secret_task *task) {
    rf_task *open = &task->open;
    if (open->kind && open->kind->has_private)
        rf_drop_unreadable(&task->arena, keys, open);
    if (rf_get(open->observed, RF_NOTES)) // its connection details may be binary
        open->observed = rf_with(&task->arena, open->observed, RF_NOTES, NULL);
    const rf_value **parts[] = {&open->inputs, &open->observed, &open->result, &open->changes,
                                &open->config};
    for (size_t i = 0; i < RF_COUNT(parts); i++)
        if (!rf_unseal_value(&task->arena, keys, parts[i], &task->why_refused))
            return false;
    // Some secrets appear only in a create's reply, and would be lost if they couldn't be sealed.
    // So such a create is refused unless a key is available.
    return open->type != RF_TASK_CREATE || !open->kind->secrets ||
           rf_key_find(keys, NULL, &task->why_refused);
}

static void start(rf_cloud *cloud, const rf_task *task, void *cookie) {
    sealing *self = (sealing *)cloud;
    if (!involves_secrets(task)) {
        self->inner->ops->start(self->inner, task, cookie);
        return;
    }
    secret_task *own = rf_heap_alloc(sizeof *own);
    *own = (secret_task){.sealed = task, .open = *task, .cookie = cookie};
    rf_map_put(&self->tasks, name_of(own, own->name), own);
    if (open_task(self->keys, own)) {
        self->inner->ops->start(self->inner, &own->open, own);
    } else {
        own->next_refused = self->refused;
        self->refused = own;
    }
}

static void release_task(secret_task *task) {
    rf_arena_free(&task->arena);
    free(task);
}

// A NULL result reports the task as refused, for the reason in `why_refused`.
static void finish(sealing *self, secret_task *task, const rf_result *result) {
    rf_result refusal = {
        .outcome = RF_REFUSED, .fault = RF_FAULT_DENIED, .message = task->why_refused.text};
    rf_map_remove(&self->tasks, task->name);
    self->done(self->context, task->cookie, result ? result : &refusal);
    release_task(task);
}

static void on_done(void *context, void *cookie, const rf_result *given) {
    RF_SCRATCH(scratch);
    sealing *self = context;
    rf_result safe = rf_without_false_tokens(&scratch, given);
    char name[NAME_SIZE];
    secret_task *task = self->tasks.count ? rf_map_get(&self->tasks, name_of(cookie, name)) : NULL;
    if (!task) {
        self->done(self->context, cookie, &safe);
        return;
    }
    bool sealed = rf_seal_result(&task->arena, self->keys, task->sealed, &safe, &task->why_refused);
    // A write keeps its outcome even if sealing fails, since the cloud has acted on it.
    finish(self, task, sealed || task->open.type >= RF_TASK_CREATE ? &safe : NULL);
}

static void poll_tasks(rf_cloud *cloud, rf_task_done *done, void *context, int64_t now,
                       int64_t *wake) {
    sealing *self = (sealing *)cloud;
    self->done = done;
    self->context = context;
    secret_task *refused = self->refused;
    self->refused = NULL;
    for (secret_task *next; refused; refused = next) {
        next = refused->next_refused;
        finish(self, refused, NULL);
    }
    self->inner->ops->poll(self->inner, on_done, self, now, wake);
    if (self->refused && now < *wake)
        *wake = now;
}

static void close_cloud(rf_cloud *cloud) {
    sealing *self = (sealing *)cloud;
    self->inner->ops->close(self->inner);
    size_t cursor = 0;
    for (secret_task *task; (task = rf_map_next(&self->tasks, &cursor));)
        release_task(task);
    rf_map_free(&self->tasks);
    free(self);
}

static rf_permit *reserve(rf_cloud *cloud, const rf_task *task, void *cookie, int64_t now,
                          bool *granted) {
    rf_cloud *inner = ((sealing *)cloud)->inner;
    return inner->ops->reserve(inner, task, cookie, now, granted);
}

static void release(rf_cloud *cloud, rf_permit *permit, int64_t now) {
    rf_cloud *inner = ((sealing *)cloud)->inner;
    inner->ops->release(inner, permit, now);
}

static void share(rf_cloud *cloud, double part) {
    rf_cloud *inner = ((sealing *)cloud)->inner;
    inner->ops->share(inner, part);
}

static void hold_back(rf_cloud *cloud, bool on) {
    rf_cloud *inner = ((sealing *)cloud)->inner;
    inner->ops->hold_back(inner, on);
}

rf_cloud *rf_cloud_sealing(rf_cloud *inner, rf_keys *keys) {
    static const rf_cloud_ops ops = {.start = start,
                                     .poll = poll_tasks,
                                     .close = close_cloud,
                                     .reserve = reserve,
                                     .release = release,
                                     .share = share,
                                     .hold_back = hold_back};
    sealing *self = rf_heap_alloc(sizeof *self);
    *self = (sealing){{&ops, inner->fd}, inner, .keys = keys};
    return &self->cloud;
}
