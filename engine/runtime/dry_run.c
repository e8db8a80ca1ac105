// Opens the cloud and the functions for a plan, and runs the loop until the plan is finished.
#include "engine/runtime/dry_run.h"

#include "engine/plan/saved.h"
#include "engine/runtime/secrets.h"

typedef struct {
    rf_dry_run *run;
    const rf_runtime_options *options;
    rf_loop loop;
    int64_t deadline;
    bool settled; // the plan has nothing left to do
} planning;

static bool advance_plan(void *context, rf_turn *turn, rf_error *err) {
    planning *p = context;
    rf_turn_reached(turn, turn->now + RF_SECOND);
    p->settled = rf_plan_advance(p->run->plan, p->run->prune, turn->now, &turn->wake);
    return p->settled || turn->now < p->deadline ||
           rf_fail(err, RF_UNAVAILABLE,
                   "timed out after %s while reading the cloud; raise --timeout",
                   p->options->timeout_text);
}

static bool is_settled(void *context, rf_turn *turn) {
    (void)turn;
    return ((const planning *)context)->settled;
}

static void make_requests(const rf_dry_run *run) {
    const rf_manifests *set = run->manifests;
    size_t count = set ? set->count : run->record_count;
    for (size_t i = 0; i < count; i++) {
        rf_dry_record record = set ? (rf_dry_record){set->manifests[i].key,
                                                     {.op = RF_OP_APPLY,
                                                      .manifest = set->manifests[i].json,
                                                      .adopt = run->adopt}}
                                   : run->records[i];
        record.request.following = (int64_t)(count - 1 - i);
        rf_plan_request(run->plan, record.key, &record.request);
    }
}

bool rf_dry_run_on(rf_dry_run *run, rf_state *state, const rf_runtime_options *options,
                   rf_error *err) {
    if (run->manifests && !rf_seal_manifests(run->manifests, options->catalog, options->keys, err))
        return false;
    int64_t now = rf_clock_now();
    const char *log_id = rf_strdup(options->arena, rf_log_id(state)); // a plan makes one up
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
        .name = run->name,
        .has_cluster = !rf_blank(options->cloud.kubeconfig),
        .now = now,
        .call_timeout = options->cloud.call_timeout,
        .visibility_window = options->visibility_window});
    planning p = {run, options,
                  .deadline = options->timeout > 0 ? now + options->timeout : RF_NEVER};
    rf_loop_add(&p.loop, (rf_event_source){run->cloud->fd, advance_plan, &p});
    rf_loop_add(&p.loop, (rf_event_source){.fd = run->functions->fd});
    make_requests(run);
    bool finished = rf_loop_run(&p.loop, is_settled, &p, err);
    run->prune_obstacle = rf_plan_prune_obstacle(run->plan);
    rf_loop_free(&p.loop);
    if (finished && run->name)
        run->saved = rf_plan_manifest(options->arena, run->plan, run->name, log_id);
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
