// Hooks and rules for S3 objects. refold never puts an object's content in a status. It detects a
// change of content by the ETag, and downloads the content only where the ETag can't tell.
#include "adapters/aws/fault.h"
#include "adapters/aws/hooks/s3/s3.h"
#include "refold/meaning.h"

#include <openssl/evp.h>
#include <string.h>

// Sets *body from `content` or `contentBase64`. False if neither is given, or the base64 is bad.
static bool content_of(rf_operation *op, rf_bytes *body) {
    const char *text = rf_get_str(op->task->inputs, "content");
    const char *encoded = rf_get_str(op->task->inputs, "contentBase64");
    *body = rf_bytes_of(text);
    return rf_blank(encoded) ? text || encoded : rf_unbase64(op->arena, encoded, body);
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

// Downloads the object to compare it. If that isn't allowed, or the object is archived, the first
// version that refold sees is taken to match, so that an adoption doesn't overwrite it.
static bool compare_by_download(rf_operation *op, const rf_value *head, rf_bytes body,
                                bool *matches) {
    const rf_value *observed = op->task->observed;
    const char *last_etag = rf_get_str(observed, "etag");
    *matches =
        rf_eq(last_etag, etag_of(op->arena, head)) && rf_true(rf_get(observed, "contentMatches"));
    if (*matches)
        return true;
    const rf_reply *reply = rf_op_try(
        op, "GetObject", rf_with(op->arena, rf_op_target(op), "IfMatch", rf_get(head, "ETag")));
    if (!reply)
        return false;
    if (reply->fault == RF_FAULT_CONFLICT || reply->fault == RF_FAULT_ABSENT)
        return rf_op_refuse(op, RF_FAULT_NOT_YET, "the object changed while it was being read");
    bool unreadable = reply->fault == RF_FAULT_DENIED || reply->fault == RF_FAULT_INVALID;
    *matches = unreadable ? !last_etag
                          : rf_eq(rf_get_str(reply->value, "Body"), rf_base64(op->arena, body));
    return !reply->fault || unreadable || rf_op_fail(op, reply);
}

// An ETag is the content's MD5, unless the object has a KMS key or was uploaded in parts. Then the
// ETag of refold's last PutObject serves instead. An adopted object has had no such put.
static bool compare_content(rf_operation *op, const rf_value *head, bool *matches) {
    rf_bytes body;
    const char *etag = etag_of(op->arena, head), *put = rf_get_str(op->task->result, "etag");
    *matches = !content_of(op, &body) || rf_eq(etag, rf_hex(op->arena, md5_of(op->arena, body))) ||
               rf_eq(etag, put);
    bool is_md5 =
        !strchr(etag, '-') && !rf_starts(rf_get_str(head, "ServerSideEncryption"), "aws:kms");
    if (*matches || is_md5 || put || rf_num(rf_get(head, "ContentLength")) != (double)body.size)
        return true;
    return compare_by_download(op, head, body, matches);
}

static bool same_time(const rf_value *a, const rf_value *b) {
    int64_t one, other;
    return rf_str(a) && rf_str(b) && rf_time_parse(rf_str(a), &one) &&
           rf_time_parse(rf_str(b), &other) && one == other;
}

// Without s3:ListBucket, S3 answers 403 for a key that doesn't exist. A GET's denial, unlike a
// HEAD's, names the missing action, and reading a key that exists never needs s3:ListBucket. So a
// denial of that action shows that the object is absent. Any other denial proves nothing.
static bool is_hidden_absence(rf_operation *op, const rf_reply *head) {
    const rf_value *params =
        rf_with(op->arena, rf_op_target(op), "Range", rf_string(op->arena, "bytes=0-0"));
    const rf_reply *get = rf_op_try(op, "GetObject", params);
    if (!get)
        return false;
    if (get->fault != RF_FAULT_DENIED)
        return get->fault ? rf_op_missed(op, get) : rf_op_fail(op, head);
    const char *action = rf_aws_denied_action(op->arena, get->detail);
    if (rf_eq(action, "s3:ListBucket"))
        return true;
    // The advice for a denied HEAD names both actions.
    bool terse = rf_eq(get->code, "AccessDenied") && !action;
    return rf_op_fail(op, terse ? head : get);
}

// A 404 in reply to a HEAD has no body, so it could be a proxy's. GetObjectTagging, whose errors
// have a body, must confirm that the object is absent.
static bool fetch_object(rf_operation *op, const rf_value **item) {
    const rf_reply *head = rf_op_try(op, "HeadObject", rf_op_target(op));
    if (head && !head->fault) {
        *item = head->value;
        return true;
    }
    if (head && head->fault == RF_FAULT_DENIED)
        return is_hidden_absence(op, head);
    const rf_reply *tags =
        rf_op_missed(op, head) ? rf_op_try(op, "GetObjectTagging", rf_op_target(op)) : NULL;
    if (tags && !tags->fault)
        return rf_op_refuse(op, RF_FAULT_UNKNOWN,
                            "HeadObject: HTTP 404 for an object that S3 shows; if this lasts, "
                            "check the endpoint and any proxy");
    bool is_delete_marker = tags && rf_eq(tags->code, "MethodNotAllowed");
    return is_delete_marker || rf_op_missed(op, tags);
}

static bool describe_object(rf_operation *op, const rf_value *head, rf_value *fields) {
    static const char until[] = "objectLockRetainUntilDate";
    const char *etag = etag_of(op->arena, head);
    rf_set_str(op->arena, fields, "etag", etag);
    bool matches = false;
    if (!compare_content(op, head, &matches))
        return false;
    rf_set(op->arena, fields, "contentMatches", rf_bool(matches));
    if (!rf_get(fields, "storageClass"))
        rf_set_str(op->arena, fields, "storageClass", "STANDARD");
    if (same_time(rf_get(fields, until), rf_op_var(op, until)))
        rf_set(op->arena, fields, until, rf_op_var(op, until));
    // S3 shows no legal hold status for an object that has never had a legal hold.
    if (!rf_get(fields, "objectLockLegalHoldStatus") && rf_op_var(op, "objectLockLegalHoldStatus"))
        rf_set_str(op->arena, fields, "objectLockLegalHoldStatus", "OFF");
    return true;
}

static const char *tag_query(rf_arena *arena, const rf_value *tags) {
    rf_buf query = {.arena = arena};
    RF_EACH(tag, tags)
        rf_buf_format(&query, "%s%s=%s", query.size ? "&" : "", rf_url_encode(arena, tag->key, ""),
                      rf_url_encode(arena, rf_str(tag->value), ""));
    return query.size ? rf_buf_text(&query) : NULL;
}

// `guard` is "IfNoneMatch" or "IfMatch", and keeps the put from overwriting someone else's object.
static bool put_object(rf_operation *op, const rf_value *values, const rf_value *tags,
                       const char *guard, const char *condition) {
    rf_arena *arena = op->arena;
    rf_value *params = rf_op_send_fields(op, rf_op_target(op), values, RF_IN_CREATE, NULL);
    if (!params)
        return false;
    rf_bytes body;
    if (!content_of(op, &body) && rf_op_var(op, "contentBase64"))
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "contentBase64 is not base64: put plain text in content");
    rf_set_str(arena, params, "Body", rf_base64(arena, body));
    rf_set_str(arena, params, "ContentMD5", rf_base64(arena, md5_of(arena, body)));
    rf_set_str(arena, params, "Tagging", tag_query(arena, tags));
    rf_set_str(arena, params, guard, condition);
    if (rf_get(params, "SSEKMSKeyId") && !rf_get(params, "ServerSideEncryption"))
        rf_set_str(arena, params, "ServerSideEncryption", "aws:kms");
    const rf_value *output = rf_op_write(op, "PutObject", params);
    if (!output)
        return false;
    op->result->result =
        rf_json(arena, rf_with(arena, NULL, "etag", rf_string(arena, etag_of(arena, output))));
    return true;
}

static bool create_object(rf_operation *op) {
    rf_op_identify(op, NULL, op->table->id, &op->result->found);
    return put_object(op, op->variables, rf_op_new_tags(op), "IfNoneMatch", "*");
}

// PutObject replaces all of an object's settings, so a setting that the manifest omits is resent at
// its present value.
static const rf_value *settings_to_keep(rf_operation *op, const rf_value *head) {
    rf_value *values = rf_edit(op->arena, op->task->inputs);
    bool encrypts = rf_op_var(op, "serverSideEncryption") || rf_op_var(op, "kmsKeyId") ||
                    rf_get(op->task->changes, "serverSideEncryption") ||
                    rf_get(op->task->changes, "kmsKeyId");
    const rf_field *all = &op->kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++) {
        bool encryption = rf_eq(field->name, "serverSideEncryption") ||
                          rf_eq(field->name, "kmsKeyId") || rf_eq(field->name, "bucketKeyEnabled");
        if (rf_eq(field->update, "object") && !rf_get(values, field->name) &&
            !(encryption && encrypts))
            rf_set(op->arena, values, field->name, rf_op_read_field(op, field, head));
    }
    return values;
}

static bool update_object(rf_operation *op, const rf_value *head) {
    rf_bytes body;
    if (!content_of(op, &body) && rf_num(rf_get(head, "ContentLength")) > 0)
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "this change writes the object again, and its content is not in "
                            "the manifest: give content or contentBase64");
    head = rf_op_complete(op, head);
    if (!head)
        return false;
    const rf_value *tags = rf_merge(op->arena, rf_op_tags_of(op, head), rf_op_new_tags(op));
    return put_object(op, settings_to_keep(op, head), tags, "IfMatch", rf_get_str(head, "ETag"));
}

// Finds the object's current version id. An object that was written before versioning was enabled
// has the id "null", which HeadObject may omit. A delete without that id would only add a delete
// marker. *version stays NULL if the bucket was never versioned, or if refold may not ask.
static bool find_version(rf_operation *op, const rf_value *head, const char **version) {
    *version = rf_get_str(head, "VersionId");
    if (*version)
        return true;
    const rf_reply *reply =
        rf_op_try(op, "GetBucketVersioning", rf_op_params(op, "{'Bucket': '$bucket'}"));
    if (!reply || (reply->fault && reply->fault != RF_FAULT_DENIED))
        return reply && rf_op_fail(op, reply);
    *version = !reply->fault && rf_get_str(reply->value, "Status") ? "null" : NULL;
    return true;
}

static rf_value *versions_of_key(rf_operation *op, const rf_value *listed) {
    return rf_op_all_with(op, listed, "Key", rf_op_text(op, "key"));
}

// `versions` is sorted newest first. Removes from its end the versions that predate this resource's
// first put, so that the delete spares them. A version whose tags can't be read counts as older.
static bool spare_older_versions(rf_operation *op, rf_value *versions) {
    for (; versions->count; versions->count--) {
        const rf_value *id = rf_get(rf_item(versions, versions->count - 1), "VersionId");
        const rf_reply *reply = rf_op_try(op, "GetObjectTagging",
                                          rf_with(op->arena, rf_op_target(op), "VersionId", id));
        if (!reply || (reply->fault && reply->fault != RF_FAULT_DENIED))
            return reply && rf_op_fail(op, reply);
        const rf_value *tags = reply->fault ? NULL : rf_op_tags_of(op, reply->value);
        if (rf_eq(rf_get_str(tags, RF_TAG_LOG), op->task->owner_tags.log) &&
            rf_eq(rf_get_str(tags, RF_TAG_UID), op->task->owner_tags.uid))
            break;
    }
    return true;
}

// The versions and delete markers that a delete destroys. If there are none, the delete only adds a
// marker.
static const rf_value *versions_to_delete(rf_operation *op, const rf_value *page, bool forced) {
    rf_value *versions = versions_of_key(op, rf_get(page, "Versions"));
    size_t all = versions->count;
    if (!forced && !spare_older_versions(op, versions))
        return NULL;
    if (versions->count == all)
        return versions_of_key(op, rf_s3_versions(op, page));
    // Older versions will remain, and without a delete marker the newest of them would become the
    // current object. So if there is no marker yet, this task only adds one.
    bool hidden = rf_count(versions_of_key(op, rf_get(page, "DeleteMarkers"))) > 0;
    return hidden ? versions : rf_list(op->arena);
}

// Versions that predate the resource are deleted only with forceDestroy. Any version of an adopted
// object may predate it, so without forceDestroy such an object just gets a delete marker. The
// current version is deleted last, since it carries the owner tags.
static bool remove_object(rf_operation *op, const rf_value *head) {
    const char *current = NULL;
    if (!find_version(op, head, &current))
        return false;
    bool forced = rf_true(rf_op_var(op, "forceDestroy"));
    if (!current || (op->task->adopted && !forced))
        return rf_op_delete(op);
    if (forced && rf_eq(rf_get_str(head, "ObjectLockLegalHoldStatus"), "ON"))
        return rf_op_step(
            op, "PutObjectLegalHold",
            rf_with(op->arena, rf_op_target(op), "LegalHold.Status", rf_string(op->arena, "OFF")),
            false);
    const rf_value *page = rf_op_read_page(
        op, "ListObjectVersions", rf_op_params(op, "{'Bucket': '$bucket', 'Prefix': '$key'}"));
    const rf_value *versions = page ? versions_to_delete(op, page, forced) : NULL;
    if (!rf_count(versions))
        return versions && rf_op_delete(op);
    rf_value *older = rf_list(op->arena), *newest = rf_list(op->arena);
    RF_EACH(version, versions)
        rf_push(op->arena, rf_eq(rf_get_str(version->value, "VersionId"), current) ? newest : older,
                version->value);
    if (!rf_count(newest))
        return rf_op_refuse(op, RF_FAULT_NOT_YET, "the object changed while it was being read");
    return rf_s3_delete_versions(op, rf_count(older) ? older : newest,
                                 forced && rf_get(head, "ObjectLockMode"), !rf_count(older));
}

const rf_hooks rf_s3_object_hooks = {.name = "s3.Object",
                                     .calls = "DeleteObjects GetBucketVersioning GetObject "
                                              "GetObjectTagging HeadObject ListObjectVersions "
                                              "PutObject PutObjectLegalHold",
                                     .fetch = fetch_object,
                                     .describe = describe_object,
                                     .create = create_object,
                                     .update = update_object,
                                     .remove = remove_object};

static bool check_object(const rf_value *fields, const char **field, rf_error *err) {
    RF_SCRATCH(arena);
    rf_bytes body;
    const char *encoded = rf_get_str(fields, "contentBase64");
    if (encoded && !rf_unbase64(&arena, encoded, &body)) {
        *field = "contentBase64";
        return rf_fail(err, RF_BAD_INPUT, "is not base64: put plain text in content");
    }
    return true;
}

// S3 keeps metadata keys in lower case, and upstream drops a key's leading and repeated slashes.
static void tidy_object(rf_arena *arena, rf_value *inputs) {
    const rf_value *given = rf_get(inputs, "metadata");
    rf_value *metadata = rf_object(arena);
    RF_EACH(entry, given)
        rf_set(arena, metadata, rf_lower(arena, entry->key), entry->value);
    if (given)
        rf_set(arena, inputs, "metadata", metadata);
    const rf_field key = {.type = RF_FIELD_STRING, .meaning = RF_MEANS_PATH};
    rf_set(arena, inputs, "key", rf_normal(arena, &key, rf_get(inputs, "key")));
}

const rf_rules rf_s3_object_rules = {"s3.Object", check_object, tidy_object};
