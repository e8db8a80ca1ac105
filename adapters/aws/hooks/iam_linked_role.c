// A service-linked role. IAM chooses its name, and shows its service and suffix only in its ARN:
// arn:aws:iam::ACCOUNT:role/aws-service-role/SERVICE/NAME_SUFFIX.
#include "adapters/aws/hooks/hooks.h"

#include <string.h>

#define PATH_PREFIX "/aws-service-role/"

static bool name_role(rf_operation *op) {
    const char *arn = rf_op_text(op, "id"), *slash = arn ? strrchr(arn, '/') : NULL;
    rf_set_str(op->arena, op->variables, "roleName", slash ? slash + 1 : arn);
    return true;
}

// The role with the members of its create. NULL if it is an ordinary role.
static const rf_value *with_service(rf_arena *arena, const rf_value *role) {
    const char *path = rf_get_str(role, "Path"), *name = rf_get_str(role, "RoleName");
    if (!name || !rf_starts(path, PATH_PREFIX))
        return NULL;
    path += strlen(PATH_PREFIX);
    const char *service = rf_strndup(arena, path, strcspn(path, "/"));
    // Application Auto Scaling takes no suffix, but has an underscore in its roles' own names.
    const char *suffix = strstr(service, ".application-autoscaling.") ? NULL : strchr(name, '_');
    rf_value *item = rf_edit(arena, role);
    rf_set_str(arena, item, "AWSServiceName", service);
    rf_set_str(arena, item, "CustomSuffix", suffix ? suffix + 1 : NULL);
    return item;
}

// Sets `roleName`, if the service has a role with the manifest's suffix.
static bool look_up(rf_operation *op) {
    const rf_value *listed = rf_op_read(
        op, "ListRoles", rf_op_params(op, "{'PathPrefix': '" PATH_PREFIX "${awsServiceName}/'}"));
    RF_EACH(each, rf_get(listed, "Roles")) {
        const rf_value *role = with_service(op->arena, each->value);
        if (rf_equal(rf_get(role, "AWSServiceName"), rf_op_var(op, "awsServiceName")) &&
            rf_op_same(op, "customSuffix", rf_get(role, "CustomSuffix"),
                       rf_op_var(op, "customSuffix")))
            rf_set(op->arena, op->variables, "roleName", rf_get(role, "RoleName"));
    }
    return listed != NULL;
}

static bool fetch_role(rf_operation *op, const rf_value **item) {
    if (rf_op_lacks_id(op) && !look_up(op))
        return false;
    if (!rf_op_var(op, "roleName"))
        return true;
    const rf_reply *reply = rf_op_try(op, "GetRole", rf_op_target(op));
    if (!reply || reply->fault)
        return rf_op_missed(op, reply);
    *item = with_service(op->arena, rf_get(reply->value, "Role"));
    return true;
}

const rf_hooks rf_linked_role_hooks = {.name = "iam.ServiceLinkedRole",
                                       .variables = "roleName",
                                       .calls = "GetRole ListRoles",
                                       .prepare = name_role,
                                       .fetch = fetch_role};
