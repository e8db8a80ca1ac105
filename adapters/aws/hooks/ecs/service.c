// The settings of an ECS service that its API spells differently, and the wait for a deployment.
#include "adapters/aws/hooks/hooks.h"

#include <string.h>

#define LEAST_HEALTHY "deploymentConfiguration.minimumHealthyPercent"
#define TIME_TO_DEPLOY (20 * RF_MINUTE)

// The manifest has a block where the API has a list. A block without its main member is no entry.
static void empty_if_unnamed(rf_arena *arena, rf_value *params, const char *list,
                             const char *member) {
    if (rf_get(params, list) && rf_is_zero(rf_get(rf_item(rf_get(params, list), 0), member)))
        rf_set(arena, params, list, rf_list(arena));
}

static bool amend_service(rf_operation *op, rf_value *params) {
    rf_arena *arena = op->arena;
    bool creates = op->task->type == RF_TASK_CREATE;
    bool is_daemon = rf_eq(rf_op_text(op, "schedulingStrategy"), "DAEMON");
    empty_if_unnamed(arena, params, "serviceRegistries", "registryArn");
    empty_if_unnamed(arena, params, "volumeConfigurations", "name");
    if (creates && !is_daemon && !rf_get(params, "desiredCount")) // as in Crossplane
        rf_set(arena, params, "desiredCount", rf_number(arena, 0));
    if (is_daemon && rf_num(rf_at(params, LEAST_HEALTHY)) >= 100) // a reset, to a daemon's default
        rf_set_at(arena, params, LEAST_HEALTHY, rf_number(arena, 0));
    if (!creates && rf_get(params, "capacityProviderStrategy")) // ECS refuses it otherwise
        rf_set(arena, params, "forceNewDeployment", rf_bool(true));
    return true;
}

// A manifest may give the family, FAMILY:REVISION, or the ARN of either.
static bool names_revision(const char *given, const char *arn) {
    const char *slash = given && arn ? strchr(arn, '/') : NULL;
    if (!slash)
        return false;
    const char *shown = rf_starts(given, "arn:") ? arn : slash + 1;
    return rf_starts(shown, given) && strchr(":", shown[strlen(given)]);
}

static void show_minutes_as_text(rf_arena *arena, rf_value *fields) {
    static const char *const paths[] = {
        "deploymentConfiguration.bakeTimeInMinutes",
        "deploymentConfiguration.canaryConfiguration.canaryBakeTimeInMinutes",
        "deploymentConfiguration.linearConfiguration.stepBakeTimeInMinutes"};
    for (size_t i = 0; i < RF_COUNT(paths); i++)
        if (rf_at(fields, paths[i]))
            rf_set_at(arena, fields, paths[i],
                      rf_string(arena, rf_text_of(arena, rf_at(fields, paths[i]))));
}

// A pending service takes no edits, so a deployment that doesn't end must count as failed.
static void await_deployment(rf_operation *op, const rf_value *deployment, rf_value *fields) {
    const char *created = rf_get_str(deployment, "createdAt");
    int64_t time = 0;
    if (!rf_eq(rf_get_str(deployment, "rolloutState"), "IN_PROGRESS"))
        return;
    op->presence = RF_PENDING;
    if (!created || !rf_time_parse(created, &time) || rf_job_now(op->job) >= time + TIME_TO_DEPLOY)
        rf_set_str(op->arena, fields, RF_FAILED_STATE,
                   "its latest deployment isn't steady after 20 minutes");
}

static bool describe_service(rf_operation *op, const rf_value *service, rf_value *fields) {
    if (names_revision(rf_op_text(op, "taskDefinition"), rf_get_str(service, "taskDefinition")))
        rf_set(op->arena, fields, "taskDefinition", rf_op_var(op, "taskDefinition"));
    show_minutes_as_text(op->arena, fields);
    if (rf_true(rf_op_var(op, "waitForSteadyState")))
        await_deployment(op, rf_at(service, "Primary[0]"), fields);
    return true;
}

const rf_hooks rf_service_hooks = {
    .name = "ecs.Service", .describe = describe_service, .amend = amend_service};

static void tidy_service(rf_arena *arena, rf_value *inputs) {
    // A cluster's name and its ARN must give the same key.
    const char *cluster = rf_get_str(inputs, "cluster");
    if (rf_starts(cluster, "arn:") && strchr(cluster, '/'))
        rf_set_str(arena, inputs, "cluster", strchr(cluster, '/') + 1);
    // Crossplane writes a replica's default into a daemon's manifest, where ECS can't honour it.
    if (rf_eq(rf_get_str(inputs, "schedulingStrategy"), "DAEMON") &&
        rf_num(rf_get(inputs, "deploymentMinimumHealthyPercent")) >= 100)
        rf_set(arena, inputs, "deploymentMinimumHealthyPercent", NULL);
}

const rf_rules rf_service_rules = {"ecs.Service", NULL, tidy_service};
