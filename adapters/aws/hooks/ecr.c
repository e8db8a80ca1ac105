// ECR repositories.
#include "adapters/aws/hooks/hooks.h"

#include <string.h>

// ECR shows a key's ARN, however it was named. The key can't change, so an id or an alias that
// was given still stands.
static bool describe_repository(rf_operation *op, const rf_value *item, rf_value *fields) {
    const rf_value *given = rf_op_var(op, "encryptionConfiguration[0].kmsKey");
    if (rf_str(given) && !strstr(rf_str(given), ":key/") &&
        rf_at(item, "encryptionConfiguration.kmsKey"))
        rf_set(op->arena, fields, "encryptionConfiguration",
               rf_with(op->arena, rf_get(fields, "encryptionConfiguration"), "[0].kmsKey", given));
    return true;
}

// The API requires a mutability and an encryption type where upstream has defaults, and takes no
// empty list of filters.
static bool amend_repository(rf_operation *op, rf_value *params) {
    rf_arena *arena = op->arena;
    const rf_value *encryption = rf_get(params, "encryptionConfiguration");
    if (encryption && !rf_get(encryption, "encryptionType")) {
        const char *type = rf_get(encryption, "kmsKey") ? "KMS" : "AES256";
        rf_set(arena, params, "encryptionConfiguration",
               rf_with(arena, encryption, "encryptionType", rf_string(arena, type)));
    }
    if (!rf_count(rf_get(params, "imageTagMutabilityExclusionFilters")))
        rf_set(arena, params, "imageTagMutabilityExclusionFilters", NULL);
    if (rf_eq(op->task->call, "mutability") && !rf_get(params, "imageTagMutability"))
        rf_set(arena, params, "imageTagMutability",
               rf_get(op->task->observed, "imageTagMutability"));
    return true;
}

const rf_hooks rf_repository_hooks = {
    .name = "ecr.Repository", .describe = describe_repository, .amend = amend_repository};
