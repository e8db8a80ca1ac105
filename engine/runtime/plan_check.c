// Checks a saved plan. A check has a state, a catalogue, a cloud and functions of its own. A dry
// run changes the first two, and closing the others is how a check is abandoned.
#include "engine/runtime/dry_run.h"

#include "engine/compose/compose.h"
#include "engine/plan/saved.h"
#include "engine/runtime/secrets.h"
#include "engine/state/snapshot.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    rf_arena arena;
    rf_state *state;
    rf_catalog *catalog;
    rf_cloud *cloud;
    rf_functions *functions;
    rf_plan *plan;
    const rf_value *reviewed;
    rf_manifests applied; // only their keys
    rf_prune prune;
    int64_t deadline;
    const char *too_slow, *failure;
} check;

typedef struct {
    rf_plan_checker base;
    const rf_runtime_options *options;
    rf_loop *loop;
    size_t first_source; // in the loop: the cloud's, and then the functions'
    check check;
    rf_read_cache cache; // its arena has the refusals too
} runner;

static bool write_bytes(void *buffer, const void *data, size_t size) {
    rf_buf_add(buffer, data, size);
    return true;
}

static bool read_bytes(void *context, uint64_t at, void *data, size_t size) {
    const rf_buf *buffer = context;
    if (size)
        memcpy(data, buffer->data + at, size);
    return true;
}

static rf_state *copy_of(const rf_state *state, const rf_bookmark *bookmarks, rf_error *err) {
    RF_SCRATCH(scratch);
    rf_buf bytes = {.arena = &scratch};
    rf_bookmark *unused = RF_NEW(&scratch, rf_bookmark, (size_t)state->partition_count);
    (void)!rf_snapshot_write((rf_snapshot_sink){write_bytes, &bytes}, state, bookmarks);
    return rf_snapshot_read((rf_snapshot_source){read_bytes, &bytes, bytes.size},
                            state->partition_count, NULL, unused, err);
}

static bool open_parts(runner *self, const rf_state *state, const rf_bookmark *bookmarks,
                       rf_error *err) {
    check *c = &self->check;
    if (!(c->state = copy_of(state, bookmarks, err)) ||
        !(c->functions = rf_functions_open(&self->options->functions, err)) ||
        !(c->cloud = rf_open_cloud_with_keys(&self->options->cloud, self->options->keys, err)))
        return false;
    c->catalog = rf_catalog_builtin(rf_rules_named);
    for (size_t i = 0; i < c->state->resource_count; i++)
        rf_learn_kinds(c->catalog, c->state->resources[i]);
    rf_loop_set_fd(self->loop, self->first_source, c->cloud->fd);
    rf_loop_set_fd(self->loop, self->first_source + 1, c->functions->fd);
    return true;
}

// A dry run opens no secret that only a write needs, so such a write would fail halfway.
static bool can_open_secrets(rf_keys *keys, const rf_checked_record *records, size_t count,
                             rf_error *err) {
    for (size_t i = 0; i < count; i++) {
        RF_SCRATCH(scratch);
        rf_bytes unused;
        const char *manifest = records[i].request.manifest;
        if (rf_has_sealed(manifest) && !rf_unseal(&scratch, keys, manifest, &unused, err))
            return rf_wrap(err, "%s", records[i].key);
    }
    return true;
}

static void request_again(check *c, const rf_checked_record *records, size_t count) {
    c->applied = (rf_manifests){&c->arena, c->catalog, .count = count,
                                .manifests = RF_NEW(&c->arena, rf_manifest, count + 1)};
    for (size_t i = 0; i < count; i++) {
        const rf_request *sent = &records[i].request;
        c->applied.manifests[i].key = rf_strdup(&c->arena, records[i].key);
        rf_plan_request(c->plan, records[i].key,
                        &(rf_request){.op = RF_OP_APPLY,
                                      .manifest = sent->manifest,
                                      .adopt = sent->adopt,
                                      .side_effect = sent->side_effect,
                                      .following = (int64_t)(count - 1 - i)});
    }
}

static void start(rf_plan_checker *base, const rf_state *state, const rf_bookmark *bookmarks,
                  const rf_checked_record *plan, const rf_checked_record *records, size_t count,
                  bool again, int64_t now) {
    runner *self = (runner *)base;
    const rf_runtime_options *options = self->options;
    check *c = &self->check;
    rf_error err;
    if (!can_open_secrets(options->keys, records, count, &err) ||
        !open_parts(self, state, bookmarks, &err)) {
        c->failure = rf_format(&c->arena, "the worker can't check the plan: %s", err.text);
        return;
    }
    const char *team = plan->request.team;
    c->reviewed = rf_json_read(&c->arena, plan->request.manifest);
    c->deadline = now + (again ? RF_LONGEST_REPEATED_CHECK : RF_LONGEST_PLAN_CHECK);
    c->too_slow = again
                      ? "other requests came during the plan's check, and a second check took too "
                        "long; apply it again"
                      : "the worker couldn't read all of the plan's objects in time; apply it "
                        "again, or plan fewer at a time";
    c->prune = (rf_prune){&c->applied, .keys = rf_at(c->reviewed, "spec.prune")};
    c->plan = rf_plan_new(&(rf_plan_options){
        .state = c->state,
        .cloud = c->cloud,
        .functions = rf_count(options->functions.addresses) ? c->functions : NULL,
        .catalog = c->catalog,
        .keys = options->keys,
        .team = rf_blank(team) ? NULL : rf_strdup(&c->arena, team),
        .name = rf_str(rf_at(c->reviewed, "metadata.name")),
        .cache = &self->cache,
        .has_cluster = !rf_blank(options->cloud.kubeconfig),
        .now = now,
        .call_timeout = options->cloud.call_timeout,
        .visibility_window = options->visibility_window});
    request_again(c, records, count);
}

static bool advance(check *c, int64_t now, int64_t *wake, const char **refusal) {
    *refusal = c->failure;
    if (c->failure)
        return true;
    if (rf_plan_advance(c->plan, c->prune.keys ? &c->prune : NULL, now, wake)) {
        *refusal = rf_plan_difference(&c->arena, c->plan, c->reviewed);
        return true;
    }
    *wake = c->deadline < *wake ? c->deadline : *wake;
    *refusal = c->too_slow;
    return now >= c->deadline;
}

static void close_check(runner *self) {
    check *c = &self->check;
    rf_loop_set_fd(self->loop, self->first_source, -1);
    rf_loop_set_fd(self->loop, self->first_source + 1, -1);
    if (c->functions)
        c->functions->ops->close(c->functions);
    if (c->cloud)
        c->cloud->ops->close(c->cloud);
    if (c->plan)
        rf_plan_free(c->plan);
    rf_catalog_free(c->catalog);
    rf_state_free(c->state);
    rf_arena_free(&c->arena);
    *c = (check){0};
}

static bool poll_check(rf_plan_checker *base, int64_t now, int64_t *wake, const char **refusal) {
    runner *self = (runner *)base;
    if (!advance(&self->check, now, wake, refusal))
        return false;
    *refusal = *refusal ? rf_strdup(&self->cache.arena, *refusal) : NULL;
    close_check(self);
    return true;
}

static void stop(rf_plan_checker *base) {
    runner *self = (runner *)base;
    close_check(self);
    rf_map_free(&self->cache.results);
    rf_arena_free(&self->cache.arena);
    self->cache = (rf_read_cache){0};
}

rf_plan_checker *rf_plan_checker_new(const rf_runtime_options *options, rf_loop *loop) {
    runner *self = rf_heap_alloc(sizeof *self);
    *self = (runner){{start, poll_check, stop}, options, loop, .first_source = loop->count};
    rf_loop_add(loop, (rf_event_source){.fd = -1});
    rf_loop_add(loop, (rf_event_source){.fd = -1});
    return &self->base;
}

void rf_plan_checker_free(rf_plan_checker *checker) {
    if (checker)
        stop(checker);
    free(checker);
}
