// S3 objects. Their content is never read back, or put in a status: the ETag shows a change.
#include "adapters/aws/kinds/code.h"

#include <openssl/evp.h>
#include <string.h>

// The content that the inputs give, and whether they give any.
static bool content_of(rf_operation *e, rf_bytes *body) {
    const char *text = rf_get_str(e->task->inputs, "content");
    const char *encoded = rf_get_str(e->task->inputs, "contentBase64");
    *body = rf_bytes_of(text);
    return rf_blank(encoded) ? text || encoded : rf_unbase64(e->arena, encoded, body);
}

static rf_bytes md5_of(rf_arena *arena, rf_bytes body) {
    unsigned char *digest = rf_alloc(arena, EVP_MAX_MD_SIZE);
    unsigned size = 0;
    EVP_Digest(body.data, body.size, digest, &size, EVP_md5(), NULL);
    return (rf_bytes){(const char *)digest, size};
}

static const char *etag_of(rf_arena *arena, const rf_value *output) {
    const char *quoted = rf_text_of(arena, rf_get(output, "ETag"));
    quoted += *quoted == '"';
    return rf_strndup(arena, quoted, strcspn(quoted, "\""));
}

// Under a KMS key the ETag is no digest, and only the last write's reply says what it should be.
static bool content_matches(rf_operation *e, const char *etag) {
    rf_bytes body;
    return !content_of(e, &body) || rf_eq(etag, rf_hex(e->arena, md5_of(e->arena, body))) ||
           rf_eq(etag, rf_get_str(e->task->result, "etag"));
}

static bool same_time(const rf_value *a, const rf_value *b) {
    int64_t one, other;
    return rf_str(a) && rf_str(b) && rf_time_parse(rf_str(a), &one) &&
           rf_time_parse(rf_str(b), &other) && one == other;
}

// A HEAD's 404 has no body to tell S3's from a proxy's, so a call whose errors have one must agree.
static bool fetch_object(rf_operation *e, const rf_value **item) {
    const rf_reply *head = rf_op_try(e, "HeadObject", rf_op_target(e));
    if (head && !head->fault) {
        *item = head->value;
        return true;
    }
    const rf_reply *tags =
        rf_op_missed(e, head) ? rf_op_try(e, "GetObjectTagging", rf_op_target(e)) : NULL;
    if (tags && !tags->fault)
        return rf_op_refuse(e, RF_FAULT_UNKNOWN,
                            "HeadObject: HTTP 404 for an object that S3 shows; if this lasts, "
                            "check the endpoint and any proxy");
    bool is_delete_marker = tags && rf_eq(tags->code, "MethodNotAllowed");
    return is_delete_marker || rf_op_missed(e, tags);
}

static bool describe_object(rf_operation *e, const rf_value *head, rf_value *fields) {
    static const char until[] = "objectLockRetainUntilDate";
    const char *etag = etag_of(e->arena, head);
    rf_set_str(e->arena, fields, "etag", etag);
    rf_set(e->arena, fields, "contentMatches", rf_bool(content_matches(e, etag)));
    if (!rf_get(fields, "storageClass"))
        rf_set_str(e->arena, fields, "storageClass", "STANDARD");
    if (same_time(rf_get(fields, until), rf_op_var(e, until)))
        rf_set(e->arena, fields, until, rf_op_var(e, until));
    // S3 shows no status for an object that was never held.
    if (!rf_get(fields, "objectLockLegalHoldStatus") && rf_op_var(e, "objectLockLegalHoldStatus"))
        rf_set_str(e->arena, fields, "objectLockLegalHoldStatus", "OFF");
    return true;
}

static const char *tag_query(rf_arena *arena, const rf_value *tags) {
    rf_buf query = {.arena = arena};
    RF_EACH(tag, tags)
        rf_buf_format(&query, "%s%s=%s", query.size ? "&" : "", rf_url_encode(arena, tag->key, ""),
                      rf_url_encode(arena, rf_str(tag->value), ""));
    return query.size ? rf_buf_text(&query) : NULL;
}

// `guard` is the conditional member that keeps the put from overwriting someone else's object.
static bool put_object(rf_operation *e, const rf_value *values, const rf_value *tags,
                       const char *guard, const char *condition) {
    rf_arena *arena = e->arena;
    rf_value *params = rf_op_send_fields(e, rf_op_target(e), values, "create", NULL);
    if (!params)
        return false;
    rf_bytes body;
    if (!content_of(e, &body) && rf_op_var(e, "contentBase64"))
        return rf_op_refuse(e, RF_FAULT_INVALID,
                            "contentBase64 is not base64: put plain text in content");
    rf_set_str(arena, params, "Body", rf_base64(arena, body));
    rf_set_str(arena, params, "ContentMD5", rf_base64(arena, md5_of(arena, body)));
    rf_set_str(arena, params, "Tagging", tag_query(arena, tags));
    rf_set_str(arena, params, guard, condition);
    if (rf_get(params, "SSEKMSKeyId") && !rf_get(params, "ServerSideEncryption"))
        rf_set_str(arena, params, "ServerSideEncryption", "aws:kms");
    const rf_value *output = rf_op_write(e, "PutObject", params);
    if (!output)
        return false;
    e->result->result =
        rf_json(arena, rf_with(arena, NULL, "etag", rf_string(arena, etag_of(arena, output))));
    return true;
}

static bool create_object(rf_operation *e) {
    rf_op_identify(e, NULL, rf_get_str(e->calls, "id"), &e->result->found);
    return put_object(e, e->variables, rf_op_new_tags(e), "IfNoneMatch", "*");
}

// A put replaces everything, so the settings that the manifest leaves out are sent as they are.
static const rf_value *settings_to_keep(rf_operation *e, const rf_value *head) {
    rf_value *values = rf_edit(e->arena, e->task->inputs);
    bool encrypts = rf_op_var(e, "serverSideEncryption") || rf_op_var(e, "kmsKeyId") ||
                    rf_get(e->task->changes, "serverSideEncryption") ||
                    rf_get(e->task->changes, "kmsKeyId");
    const rf_field *all = &e->kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++) {
        bool encryption = rf_eq(field->name, "serverSideEncryption") ||
                          rf_eq(field->name, "kmsKeyId") || rf_eq(field->name, "bucketKeyEnabled");
        if (rf_eq(field->update, "object") && !rf_get(values, field->name) &&
            !(encryption && encrypts))
            rf_set(e->arena, values, field->name, rf_op_read_field(e, field, head));
    }
    return values;
}

static bool update_object(rf_operation *e, const rf_value *head) {
    rf_bytes body;
    if (!content_of(e, &body) && rf_num(rf_get(head, "ContentLength")) > 0)
        return rf_op_refuse(e, RF_FAULT_INVALID,
                            "this change writes the object again, and its content is not in "
                            "the manifest: give content or contentBase64");
    head = rf_op_complete(e, head);
    if (!head)
        return false;
    rf_value *tags = rf_op_tags_of(e, head), *marked = rf_op_new_tags(e);
    RF_EACH(tag, marked)
        rf_set(e->arena, tags, tag->key, tag->value);
    return put_object(e, settings_to_keep(e, head), tags, "IfMatch", rf_get_str(head, "ETag"));
}

static bool put_object_tags(rf_operation *e, const rf_value *tags) {
    const rf_value *list = rf_tag_list(e->arena, tags);
    if (!rf_count(list))
        return rf_op_step(e, "DeleteObjectTagging", rf_op_target(e), true);
    return rf_op_step(e, "PutObjectTagging",
                      rf_with(e->arena, rf_op_target(e), "Tagging.TagSet", list), true);
}

// An object from before versioning has the version "null", which a read may leave unsaid. A plain
// delete would only hide it. *version stays NULL if the bucket has no versions, or won't tell.
static bool find_version(rf_operation *e, const rf_value *head, const char **version) {
    *version = rf_get_str(head, "VersionId");
    if (*version)
        return true;
    const rf_reply *reply =
        rf_op_try(e, "GetBucketVersioning", rf_op_params(e, "{'Bucket': '$bucket'}"));
    if (!reply || (reply->fault && reply->fault != RF_FAULT_DENIED))
        return reply && rf_op_fail(e, reply);
    *version = !reply->fault && rf_get_str(reply->value, "Status") ? "null" : NULL;
    return true;
}

static rf_value *versions_of_key(rf_operation *e, const rf_value *listed) {
    rf_value *versions = rf_list(e->arena);
    RF_EACH(version, listed)
        if (rf_equal(rf_get(version->value, "Key"), rf_op_var(e, "key")))
            rf_push(e->arena, versions, version->value);
    return versions;
}

// Drops from the end of a list, newest first, the versions from before this resource's first put.
// One whose tags can't be read counts as older.
static bool spare_older_versions(rf_operation *e, rf_value *versions) {
    for (; versions->count; versions->count--) {
        const rf_value *id = rf_get(rf_item(versions, versions->count - 1), "VersionId");
        const rf_reply *reply =
            rf_op_try(e, "GetObjectTagging", rf_with(e->arena, rf_op_target(e), "VersionId", id));
        if (!reply || (reply->fault && reply->fault != RF_FAULT_DENIED))
            return reply && rf_op_fail(e, reply);
        const rf_value *tags = reply->fault ? NULL : rf_op_tags_of(e, reply->value);
        if (rf_eq(rf_get_str(tags, RF_TAG_LOG), e->task->owner_tags.log) &&
            rf_eq(rf_get_str(tags, RF_TAG_UID), e->task->owner_tags.uid))
            break;
    }
    return true;
}

// The versions and delete markers that a delete destroys. With none, it only adds a marker.
static const rf_value *doomed_versions(rf_operation *e, const rf_value *page, bool forced) {
    rf_value *versions = versions_of_key(e, rf_get(page, "Versions"));
    size_t all = versions->count;
    if (!forced && !spare_older_versions(e, versions))
        return NULL;
    if (versions->count == all)
        return versions_of_key(e, rf_s3_versions(e->arena, page));
    // A marker must stay above the older versions, or the newest of them would be the object.
    bool hidden = rf_count(versions_of_key(e, rf_get(page, "DeleteMarkers"))) > 0;
    return hidden ? versions : rf_list(e->arena);
}

// Only forceDestroy takes versions that are older than the resource, as all of an adopted object's
// may be. The current one goes last, since it bears the tags that show whose object this is.
static bool remove_object(rf_operation *e, const rf_value *head) {
    const char *current = NULL;
    if (!find_version(e, head, &current))
        return false;
    bool forced = rf_true(rf_op_var(e, "forceDestroy"));
    if (!current || (e->task->adopted && !forced))
        return rf_op_delete(e);
    if (forced && rf_eq(rf_get_str(head, "ObjectLockLegalHoldStatus"), "ON"))
        return rf_op_step(
            e, "PutObjectLegalHold",
            rf_with(e->arena, rf_op_target(e), "LegalHold.Status", rf_string(e->arena, "OFF")),
            false);
    const rf_value *page = rf_op_read_page(
        e, "ListObjectVersions", rf_op_params(e, "{'Bucket': '$bucket', 'Prefix': '$key'}"));
    const rf_value *versions = page ? doomed_versions(e, page, forced) : NULL;
    if (!rf_count(versions))
        return versions && rf_op_delete(e);
    rf_value *older = rf_list(e->arena), *newest = rf_list(e->arena);
    RF_EACH(version, versions)
        rf_push(e->arena, rf_eq(rf_get_str(version->value, "VersionId"), current) ? newest : older,
                version->value);
    if (!rf_count(newest))
        return rf_op_refuse(e, RF_FAULT_NOT_YET, "the object changed while it was being read");
    return rf_s3_delete_versions(e, rf_count(older) ? older : newest,
                                 forced && rf_get(head, "ObjectLockMode"), !rf_count(older));
}

const rf_kind_code rf_s3_object_code = {.name = "s3.Object",
                                        .fetch = fetch_object,
                                        .describe = describe_object,
                                        .create = create_object,
                                        .update = update_object,
                                        .put_tags = put_object_tags,
                                        .remove = remove_object};
