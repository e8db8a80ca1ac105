// Hooks for a bucket's ACL.
#include "adapters/aws/hooks/hooks.h"

#include <string.h>

// What each canned ACL grants to others than the owner, in sorted order.
static const struct {
    const char *name, *grants;
} canned[] = {
    {"private", "[]"},
    {"public-read", "[\"AllUsers READ\"]"},
    {"public-read-write", "[\"AllUsers READ\",\"AllUsers WRITE\"]"},
    {"authenticated-read", "[\"AuthenticatedUsers READ\"]"},
    {"log-delivery-write", "[\"LogDelivery READ_ACP\",\"LogDelivery WRITE\"]"},
    {"aws-exec-read", "[\"user READ\"]"},
};

static const char *grant_in_words(rf_arena *arena, const rf_value *grant) {
    const char *group = strrchr(rf_bytes_of(rf_str(rf_at(grant, "Grantee.URI"))).data, '/');
    return rf_format(arena, "%s %s", group ? group + 1 : "user",
                     rf_text_of(arena, rf_get(grant, "Permission")));
}

// S3 shows only grants. This gives the name of the canned ACL that makes them, or NULL.
static const char *canned_name(rf_arena *arena, const rf_value *item) {
    rf_value *others = rf_list(arena);
    bool owner_controls = false;
    RF_EACH(grant, rf_get(item, "Grants")) {
        bool is_owners = rf_equal(rf_at(grant->value, "Grantee.ID"), rf_at(item, "Owner.ID")) &&
                         rf_eq(rf_get_str(grant->value, "Permission"), "FULL_CONTROL");
        owner_controls |= is_owners;
        if (!is_owners)
            rf_push(arena, others, rf_string(arena, grant_in_words(arena, grant->value)));
    }
    const rf_value *sorted = rf_sorted_strings(arena, others, NULL);
    for (size_t i = 0; owner_controls && i < RF_COUNT(canned); i++)
        if (rf_count(sorted) == rf_count(others) && rf_eq(rf_json(arena, sorted), canned[i].grants))
            return canned[i].name;
    return NULL;
}

// One reader may be EC2 or anyone else, so it counts as aws-exec-read only if that was asked for.
static bool describe_acl(rf_operation *op, const rf_value *item, rf_value *fields) {
    const char *name = canned_name(op->arena, item);
    if (!rf_eq(name, "aws-exec-read") || rf_eq(name, rf_op_text(op, "acl")))
        rf_set_str(op->arena, fields, "acl", name);
    return true;
}

// A new bucket has ACLs turned off, and refuses even `private`. It is private already.
static bool create_acl(rf_operation *op) {
    if (!rf_eq(rf_op_text(op, "acl"), "private"))
        return rf_op_create(op);
    const rf_value *item;
    if (!rf_op_fetch_plainly(op, &item))
        return false;
    if (!rf_eq(canned_name(op->arena, item), "private"))
        return rf_op_create(op);
    rf_op_identify(op, item, op->table->id, &op->result->found);
    return true;
}

static bool remove_acl(rf_operation *op, const rf_value *item) {
    return rf_eq(canned_name(op->arena, item), "private") || rf_op_delete(op);
}

const rf_hooks rf_bucket_acl_hooks = {
    .name = "s3.BucketACL", .describe = describe_acl, .create = create_acl, .remove = remove_acl};
