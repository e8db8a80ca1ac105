// Takes a plan through the same stages as `apply`: the manifests, pruning, and approvals.
#include "engine/runtime/dry_run.h"

#include "engine/runtime/secrets.h"

typedef struct {
    rf_dry_run *run;
    const rf_state *state;
    const rf_runtime_options *options;
    rf_loop loop;
    int64_t deadline;
    bool settled; // the plan has nothing left to do
} planning;

static bool advance_plan(void *context, rf_turn *turn, rf_error *err) {
    planning *p = context;
    rf_turn_reached(turn, turn->now + RF_SECOND);
    p->settled = rf_plan_advance(p->run->plan, turn->now, &turn->wake);
    return p->settled || turn->now < p->deadline ||
           rf_fail(err, RF_UNAVAILABLE,
                   "timed out after %s while reading the cloud; raise --timeout",
                   p->options->timeout_text);
}

static bool is_settled(void *context, rf_turn *turn) {
    (void)turn;
    return ((const planning *)context)->settled;
}

static bool settle(planning *p, rf_error *err) {
    return rf_loop_run(&p->loop, is_settled, p, err);
}

static void request_manifests(const rf_dry_run *run) {
    const rf_manifests *set = run->manifests;
    for (size_t i = 0; i < set->count; i++)
        rf_plan_request(run->plan, set->manifests[i].key,
                        &(rf_request){.op = RF_OP_APPLY,
                                      .manifest = set->manifests[i].json,
                                      .following = (int64_t)(set->count - 1 - i),
                                      .adopt = run->adopt});
}

static void request_pruning(const planning *p) {
    const rf_value *keys = p->run->prune ? rf_prune_keys(p->run->prune, p->state) : NULL;
    RF_EACH(each, keys) {
        const rf_resource *resource = rf_resource_find(p->state, each->key);
        rf_plan_request(p->run->plan, each->key,
                        &(rf_request){.op = RF_OP_DELETE,
                                      .manifest = rf_naming_manifest(p->options->arena, resource),
                                      .following = rf_end(keys) - 1 - each,
                                      .side_effect = true});
    }
}

// Each round assumes the approvals that the previous round waited for. Those approvals may remove
// an obstacle to pruning.
static bool run_stages(planning *p, rf_error *err) {
    rf_dry_run *run = p->run;
    request_manifests(run);
    bool pruned = false;
    do {
        if (!settle(p, err))
            return false;
        run->prune_obstacle =
            pruned || !run->prune ? NULL : rf_prune_obstacle(run->prune, p->state);
        if (pruned || run->prune_obstacle)
            continue;
        pruned = true;
        request_pruning(p);
        if (!settle(p, err))
            return false;
    } while (rf_plan_approve(run->plan));
    if (run->prune_obstacle)
        rf_plan_note(run->plan, run->prune_obstacle);
    return true;
}

bool rf_dry_run_on(rf_dry_run *run, rf_state *state, const rf_runtime_options *options,
                   rf_error *err) {
    if (!rf_seal_manifests(run->manifests, options->catalog, options->keys, err))
        return false;
    int64_t now = rf_clock_now();
    run->functions = rf_functions_open(&options->functions, err);
    run->cloud =
        run->functions ? rf_open_cloud_with_keys(&options->cloud, options->keys, err) : NULL;
    if (!run->cloud)
        return false;
    run->plan = rf_plan_new(&(rf_plan_options){
        .state = state,
        .cloud = run->cloud,
        .functions = rf_count(options->functions.addresses) ? run->functions : NULL,
        .catalog = options->catalog,
        .keys = options->keys,
        .team = options->log.team,
        .has_cluster = !rf_blank(options->cloud.kubeconfig),
        .now = now,
        .call_timeout = options->cloud.call_timeout,
        .visibility_window = options->visibility_window});
    planning p = {run, state, options,
                  .deadline = options->timeout > 0 ? now + options->timeout : RF_NEVER};
    rf_loop_add(&p.loop, (rf_event_source){run->cloud->fd, advance_plan, &p});
    rf_loop_add(&p.loop, (rf_event_source){.fd = run->functions->fd});
    bool finished = run_stages(&p, err);
    rf_loop_free(&p.loop);
    run->report = finished ? rf_plan_report(run->plan) : NULL;
    return finished;
}

void rf_dry_run_free(rf_dry_run *run) {
    if (run->functions)
        run->functions->ops->close(run->functions);
    if (!run->cloud)
        return;
    run->cloud->ops->close(run->cloud);
    rf_plan_free(run->plan);
}
