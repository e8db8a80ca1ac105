#include "engine/plan/plan.h"
#include "engine/cli/flags.h"
#include "engine/cli/output.h"
#include "engine/cli/secrets.h"
#include "engine/plan/prune.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const cli_applying *applying;
    rf_state *state;
    rf_cloud *cloud;
    rf_plan *plan;
    int64_t deadline;
    const char *obstacle; // to pruning
} planning;

static bool settle(const planning *p) {
    for (;;) {
        int64_t now = cli_now(), wake = now + RF_SECOND;
        if (rf_plan_advance(p->plan, now, &wake))
            return true;
        if (now >= p->deadline)
            return false;
        struct pollfd cloud = {.fd = p->cloud->fd, .events = POLLIN};
        (void)poll(&cloud, 1, wake > now ? (int)(wake - now) : 0);
    }
}

static void prune(const planning *p) {
    const rf_value *keys = cli_prunable(p->applying, p->state);
    RF_EACH(each, keys)
        rf_plan_request(
            p->plan, each->key,
            &(rf_request){.op = RF_OP_DELETE,
                          .manifest = cli_naming_manifest(p->applying->args->arena,
                                                          rf_resource_find(p->state, each->key)),
                          .following = rf_end(keys) - 1 - each,
                          .side_effect = true});
}

static bool foresee(planning *p) {
    const cli_applying *applying = p->applying;
    for (const rf_manifest *each = applying->set.manifests;
         each < applying->set.manifests + applying->set.count; each++)
        rf_plan_request(
            p->plan, each->key,
            &(rf_request){.op = RF_OP_APPLY,
                          .manifest = each->json,
                          .following = applying->set.manifests + applying->set.count - 1 - each,
                          .adopt = cli_on(applying->args, FLAG_ADOPT)});
    bool pruned = false;
    do {
        if (!settle(p))
            return false;
        p->obstacle = pruned ? NULL : cli_prune_obstacle(applying, p->state);
        if (pruned || p->obstacle)
            continue;
        pruned = true;
        prune(p);
        if (!settle(p))
            return false;
    } while (rf_plan_approve(p->plan));
    if (p->obstacle)
        rf_plan_note(p->plan, p->obstacle);
    return true;
}

static cli_status show(const cli_args *args, const rf_value *report, bool obstructed) {
    const char *format = cli_text(args, FLAG_OUTPUT);
    bool colour =
        isatty(STDOUT_FILENO) && rf_blank(getenv("NO_COLOR")) && !rf_eq(getenv("TERM"), "dumb");
    if (rf_eq(format, "json"))
        (void)puts(rf_json_pretty(args->arena, report));
    else
        (void)fputs(rf_eq(format, "markdown") ? rf_plan_markdown(args->arena, report)
                                              : rf_plan_text(args->arena, report, colour),
                    stdout);
    bool changes = obstructed || rf_count(rf_get(report, "changes")) > 0;
    RF_EACH(problem, rf_get(report, "problems")) {
        const char *reason = rf_get_str(problem->value, "reason");
        changes |= !rf_eq(reason, "ReconcilePaused");
        if (!rf_eq(reason, "Failed") && !rf_eq(reason, "Rejected"))
            continue;
        cli_say("error: %s: %s", rf_get_str(problem->value, "resource"),
                rf_get_str(problem->value, "message"));
        return CLI_FAILED;
    }
    return changes && cli_on(args, FLAG_DETAILED_EXITCODE) ? CLI_CHANGES : CLI_DONE;
}

static cli_status plan_on(const cli_applying *applying, rf_state *state) {
    rf_error unsealed;
    if (!cli_seal_manifests(applying->args, &applying->set, &unsealed))
        return cli_report(&unsealed);
    const cli_args *args = applying->args;
    rf_error err;
    int64_t now = cli_now(), timeout = args->numbers[FLAG_TIMEOUT];
    planning p = {applying, state, .deadline = timeout > 0 ? now + timeout : RF_NEVER};
    p.cloud = cli_cloud_open(args, NULL, &err);
    if (!p.cloud)
        return cli_report(&err);
    p.plan =
        rf_plan_new(&(rf_plan_options){.state = state,
                                       .cloud = p.cloud,
                                       .catalog = args->catalog,
                                       .keys = args->keys,
                                       .now = now,
                                       .call_timeout = args->numbers[FLAG_CALL_TIMEOUT],
                                       .visibility_window = args->numbers[FLAG_VISIBILITY_WINDOW]});
    cli_status status = CLI_FAILED;
    if (foresee(&p))
        status = show(args, rf_plan_report(p.plan), p.obstacle != NULL);
    else
        cli_say("error: timed out after %s while reading the cloud; raise --timeout",
                cli_text(args, FLAG_TIMEOUT));
    p.cloud->ops->close(p.cloud);
    rf_plan_free(p.plan);
    return status;
}

static cli_status plan_on_log(cli_session *session, void *applying) {
    return plan_on(applying, cli_session_take_state(session));
}

cli_status cli_plan(const cli_args *args) {
    cli_applying applying;
    if (!cli_applying_read(args, &applying))
        return CLI_BAD_INPUT;
    const char *log = cli_text(args, FLAG_LOG);
    if (!cli_log_is_unmade(args)) {
        cli_session session = {.args = args, .role = CLI_READS, .resumes = true};
        return cli_session_with(&session, plan_on_log, &applying);
    }
    if (!rf_eq(log, CLI_DEFAULT_LOG))
        cli_say("there is no log at %s yet; apply would make one", log);
    rf_state *state = rf_state_new(1);
    cli_status status = plan_on(&applying, state);
    rf_state_free(state);
    return status;
}
