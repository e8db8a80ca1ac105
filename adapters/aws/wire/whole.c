// Tells a complete reply from AWS apart from a success that merely parses. The protocols let any
// member be left out, so to the decoder `{}` from a proxy is a valid reply that shows no object.
#include "adapters/aws/wire/codec.h"
#include "adapters/aws/wire/output.h"

enum { NO_CONTENT = 204 };

// Calls whose genuine reply may have no member in its body. Such a reply is recognised by the
// member or root element given here. If neither is given, an empty reply is accepted too.
static const struct exception {
    const char *call, *member, *root;
} exceptions[] = {
    {"DeleteObjects", NULL, "DeleteResult"},
    {"GetBucketLogging", NULL, "BucketLoggingStatus"},
    {"GetBucketNotificationConfiguration", NULL, "NotificationConfiguration"},
    {"GetBucketVersioning", NULL, "VersioningConfiguration"},
    {"GetFunctionCodeSigningConfig", NULL, NULL},
    {"HeadObject", "ETag", NULL},
    {"ListObjectVersions", "IsTruncated", NULL},
    {"ListQueueTags", NULL, NULL},
    {"ListQueues", NULL, NULL},
};

static bool starts_with_any(const char *name, const char *const *words) {
    while (*words && !rf_starts(name, *words))
        words++;
    return *words != NULL;
}

static bool reads(const rf_wire_operation *operation) {
    static const char *const verbs[] = {"Describe", "Get", "Head", "List", NULL};
    return starts_with_any(operation->name, verbs);
}

static bool deletes(const rf_wire_operation *operation) {
    static const char *const verbs[] = {"Delete", "Deregister", "ScheduleKeyDeletion", "Terminate",
                                        NULL};
    return starts_with_any(operation->name, verbs);
}

// Whether the call removes something. The calls after Unsubscribe serve as the delete for kinds
// whose API has no delete call.
static bool removes(const rf_wire_operation *operation) {
    static const char *const verbs[] = {"Detach",
                                        "Disable",
                                        "Disassociate",
                                        "Release",
                                        "Remove",
                                        "Revoke",
                                        "Unsubscribe",
                                        "CancelRotateSecret",
                                        "ChangeResourceRecordSets",
                                        "ModifyVpcEndpoint",
                                        "PutBucketAcl",
                                        "PutBucketEncryption",
                                        "PutBucketLogging",
                                        "PutBucketNotificationConfiguration",
                                        "PutBucketOwnershipControls",
                                        "PutBucketVersioning",
                                        "PutPublicAccessBlock",
                                        "SetQueueAttributes",
                                        "SetTopicAttributes",
                                        "UpdateSecretVersionStage",
                                        NULL};
    return deletes(operation) || starts_with_any(operation->name, verbs);
}

static bool holds_error(const rf_shape *shape, const rf_value *json, const rf_xml *xml) {
    static const char *const names[] = {"__type",  "Code",         "code",     "Error",
                                        "error",   "Errors",       "errors",   "Message",
                                        "message", "errorMessage", "errorType"};
    for (size_t i = 0; i < RF_COUNT(names); i++)
        // If the output has a list `Errors`, then `Error` is one of its items, not a failed call.
        if (!rf_shape_member(shape, names[i]) &&
            (rf_get(json, names[i]) || rf_xml_child(xml, names[i])) &&
            !(rf_eq(names[i], "Error") && rf_shape_member(shape, "Errors")))
            return true;
    return false;
}

static bool is_empty_structure(const rf_shape *shape, const rf_value *value) {
    return shape->type == RF_SHAPE_STRUCTURE && !rf_count(value);
}

static bool has_empty_item(const rf_shape *shape, const rf_value *output) {
    for (const rf_member *member = shape->members; member < shape->members + shape->member_count;
         member++)
        RF_EACH(item, member->shape->item ? rf_get(output, member->name) : NULL)
            if (is_empty_structure(member->shape->item->shape, item->value))
                return true;
    return false;
}

// Whether the member carries the reply's content: any body member, or in a paged listing only a
// list or a map, since a page token alone shows nothing.
static bool is_main_member(const rf_wire_operation *operation, const rf_member *member) {
    return rf_wire_in_reply_body(member) && (!operation->paging || member->shape->item);
}

static bool expects_substance(const rf_wire_operation *operation) {
    const rf_shape *shape = operation->output->shape;
    for (size_t i = 0; i < shape->member_count; i++)
        if (is_main_member(operation, &shape->members[i]))
            return true;
    return false;
}

static bool has_substance(const rf_wire_operation *operation, const rf_value *output) {
    const rf_shape *shape = operation->output->shape;
    for (size_t i = 0; i < shape->member_count; i++) {
        const rf_member *member = &shape->members[i];
        const rf_value *value = rf_get(output, member->name);
        if (is_main_member(operation, member) && value && !is_empty_structure(member->shape, value))
            return true;
    }
    return false;
}

static bool lacks_required_structure(const rf_shape *shape, const rf_value *output) {
    for (const rf_member *member = shape->members; member < shape->members + shape->member_count;
         member++)
        if (member->required && is_empty_structure(member->shape, rf_get(output, member->name)))
            return true;
    return false;
}

static bool is_cut_short(rf_arena *arena, const rf_wire_operation *operation,
                         const rf_value *output) {
    const char *more = operation->paging ? operation->paging->more_results : NULL;
    return more && rf_true(rf_at(output, more)) &&
           !rf_wire_next_page(arena, operation, NULL, output);
}

// A reply that has no members is taken to be AWS's if it has a request id and the protocol's
// syntax.
static bool is_empty_reply_from_aws(const rf_http_response *response, const rf_wire_reply *reply) {
    return response->status == NO_CONTENT ||
           (!rf_blank(reply->request_id) && (!response->body.size || reply->json || reply->xml));
}

static bool has_own_root(const rf_wire_operation *operation, const rf_xml *root) {
    return root && rf_starts(root->name, operation->name) &&
           !rf_eq(rf_xml_child_text(root, "return"), "false");
}

static bool is_policy(rf_arena *arena, const rf_value *text) {
    return rf_get(rf_json_read(arena, rf_str(text)), "Statement") != NULL;
}

static bool answers(rf_arena *arena, const rf_wire_operation *operation,
                    const rf_http_response *response, const rf_wire_reply *reply) {
    const rf_value *output = reply->output;
    for (const struct exception *each = exceptions; each < exceptions + RF_COUNT(exceptions);
         each++) {
        if (!rf_eq(each->call, operation->name))
            continue;
        if (each->member)
            return rf_get(output, each->member) != NULL;
        if (each->root)
            return reply->xml && rf_eq(reply->xml->name, each->root);
        return rf_count(output) ||
               (!rf_count(reply->json) && is_empty_reply_from_aws(response, reply));
    }
    if (rf_eq(operation->name, "GetBucketPolicy"))
        return is_policy(arena, rf_get(output, "Policy"));
    rf_wire_protocol protocol = operation->service->protocol;
    if (protocol == RF_WIRE_QUERY || protocol == RF_WIRE_EC2)
        return has_own_root(operation, reply->xml) &&
               (!reads(operation) || has_substance(operation, output));
    if ((reads(operation) || deletes(operation)) && expects_substance(operation))
        return has_substance(operation, output);
    return has_substance(operation, output) || is_empty_reply_from_aws(response, reply);
}

bool rf_wire_is_whole(rf_arena *arena, const rf_wire_operation *operation,
                      const rf_http_response *response, const rf_wire_reply *reply) {
    const rf_shape *shape = operation->output->shape;
    if (rf_http_header_get(&response->headers, "x-amzn-ErrorType") ||
        holds_error(shape, reply->json, reply->xml))
        return false;
    if (reads(operation) &&
        (has_empty_item(shape, reply->output) || lacks_required_structure(shape, reply->output) ||
         is_cut_short(arena, operation, reply->output)))
        return false;
    return !(reads(operation) || removes(operation)) || answers(arena, operation, response, reply);
}
