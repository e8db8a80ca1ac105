// What RDS's instances and clusters have in common.
#include "adapters/aws/hooks/rds_database.h"

#include <string.h>

const rf_value *rf_rds_coming(const rf_value *item, const char *member) {
    const rf_value *queued = rf_get(rf_get(item, "PendingModifiedValues"), member);
    return queued ? queued : rf_get(item, member);
}

// A major version is one number for PostgreSQL, and two for the other engines, as in 8.0.36,
// 8.0.mysql_aurora.3.05.2, 15.00.4236.7.v1 and 19.0.0.0.ru-2024-04.
bool rf_rds_same_major_version(const char *engine, const char *a, const char *b) {
    size_t length = strcspn(a, ".");
    if (a[length] && !(engine && strstr(engine, "postgres")))
        length += 1 + strcspn(a + length + 1, ".");
    return strncmp(a, b, length) == 0 && (b[length] == '.' || !b[length]);
}

// A wanted version of 16 is satisfied by any 16.x. With automatic minor upgrades, 16.3 is satisfied
// by any later 16.x too, since RDS can't downgrade.
static void describe_version(rf_operation *op, rf_value *fields, bool upgrades_itself) {
    const char *want = rf_op_text(op, "engineVersion"), *have = rf_get_str(fields, "engineVersion");
    if (!want || !have)
        return;
    if (rf_starts(have, rf_format(op->arena, "%s.", want)) ||
        (upgrades_itself && rf_rds_same_major_version(rf_get_str(fields, "engine"), want, have) &&
         strverscmp(have, want) > 0))
        rf_set_str(op->arena, fields, "engineVersion", want);
}

// An alias passes for any key, except in the update that sets it, which would otherwise omit it.
static bool names_shown_key(rf_operation *op, const char *field, const char *arn) {
    const char *given = rf_op_text(op, field);
    return rf_kms_may_name(op->arena, given, arn) &&
           !(rf_kms_is_alias(given) && rf_get(op->task->changes, field));
}

static void describe_keys(rf_operation *op, rf_value *fields) {
    static const char *const keys[] = {"kmsKeyId", "masterUserSecretKmsKeyId",
                                       "performanceInsightsKmsKeyId"};
    for (size_t i = 0; i < RF_COUNT(keys); i++)
        if (names_shown_key(op, keys[i], rf_get_str(fields, keys[i])))
            rf_set(op->arena, fields, keys[i], rf_op_var(op, keys[i]));
}

// A restore or a replica can't be asked for encryption: it has its source's, or that of kmsKeyId.
static void describe_encryption(rf_operation *op, rf_value *fields) {
    static const char *const sources[] = {"snapshotIdentifier", "restoreToPointInTime",
                                          "replicateSourceDb"};
    if (!rf_true(rf_op_var(op, "storageEncrypted")) || rf_true(rf_get(fields, "storageEncrypted")))
        return;
    for (size_t i = 0; i < RF_COUNT(sources); i++) {
        if (rf_is_zero(rf_op_var(op, sources[i])))
            continue;
        rf_set_str(op->arena, fields, RF_FAILED_STATE,
                   "its source isn't encrypted, so neither is it; make it from an encrypted "
                   "snapshot, or set storageEncrypted: false");
        op->presence = RF_PENDING;
    }
}

void rf_rds_describe(rf_operation *op, rf_value *fields, bool upgrades_itself) {
    describe_version(op, fields, upgrades_itself);
    describe_keys(op, fields);
    describe_encryption(op, fields);
}
