// Service Networking names a network by its project's number, which manifests don't have.
#include "adapters/cloud/table/operation.h"

#include <string.h>

// The network becomes its bare name, so that each connection has one key.
static void tidy(rf_arena *arena, rf_value *inputs) {
    const char *network = rf_get_str(inputs, "network");
    const char *slash = network ? strrchr(network, '/') : NULL;
    if (!slash)
        return;
    const char *project = strstr(network, "projects/");
    if (project) {
        project += strlen("projects/");
        rf_set_str(arena, inputs, "project", rf_strndup(arena, project, strcspn(project, "/")));
    }
    rf_set_str(arena, inputs, "network", slash + 1);
}

static bool prepare(rf_operation *op) {
    rf_arena *arena = op->arena;
    const char *path =
        rf_str(rf_op_pick(op, NULL, "projects/${project}/global/networks/${network}"));
    const char *service = rf_op_text(op, "service");
    if (path && service)
        rf_set_str(arena, op->variables, "connectionId",
                   rf_format(arena, "%s:%s", rf_url_encode(arena, path, ""), service));
    if (op->task->type == RF_TASK_POLL)
        return true;
    const rf_value *project = rf_op_read(op, "cloudresourcemanager.projects.get",
                                         rf_op_params(op, "{'projectId': '$project'}"));
    rf_set(arena, op->variables, "number", rf_get(project, "projectNumber"));
    rf_set(arena, op->variables, "consumer",
           rf_op_pick(op, NULL, "projects/${number}/global/networks/${network}"));
    return project != NULL;
}

// A network has at most one connection to a service, and the listing is of that pair.
static const rf_value *choose(rf_operation *op, const rf_value *items) {
    (void)op;
    return rf_item(items, 0);
}

const rf_hooks rf_gcp_service_connection_hooks = {.name = "service_connection",
                                                  .variables = "connectionId consumer",
                                                  .calls = "cloudresourcemanager.projects.get",
                                                  .prepare = prepare,
                                                  .choose = choose};
const rf_rules rf_gcp_service_connection_rules = {.name = "gcp.Connection", .tidy = tidy};
