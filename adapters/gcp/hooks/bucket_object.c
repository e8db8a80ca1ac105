// Uploads an object, and tells from its checksum whether it still has the manifest's content.
#include "adapters/cloud/table/operation.h"

#include <openssl/evp.h>
#include <string.h>

static const char *md5_of(rf_arena *arena, const char *text) {
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    EVP_Digest(text, strlen(text), digest, &size, EVP_md5(), NULL);
    return rf_base64(arena, (rf_bytes){(const char *)digest, size});
}

static const rf_value *contexts_shown(rf_arena *arena, const rf_value *item) {
    rf_value *list = rf_list(arena);
    RF_EACH(each, rf_at(item, "contexts.custom")) {
        rf_value *pair = rf_object(arena);
        rf_set_str(arena, pair, "key", each->key);
        rf_set(arena, pair, "value", rf_get(each->value, "value"));
        rf_push(arena, list, pair);
    }
    return rf_count(list) ? rf_with(arena, NULL, "custom", list) : NULL;
}

static const rf_value *contexts_sent(rf_arena *arena, const rf_value *given) {
    rf_value *map = rf_object(arena);
    RF_EACH(each, rf_at_loosely(given, "custom"))
        rf_set(arena, map, rf_bytes_of(rf_get_str(each->value, "key")).data,
               rf_with(arena, NULL, "value", rf_get(each->value, "value")));
    return rf_count(map) ? rf_with(arena, NULL, "custom", map) : NULL;
}

// Reads name the key's version, which a manifest can't choose.
static const char *key_of(rf_arena *arena, const rf_value *item) {
    const char *name = rf_get_str(item, "kmsKeyName");
    const char *version = name ? strstr(name, "/cryptoKeyVersions/") : NULL;
    return version ? rf_strndup(arena, name, (size_t)(version - name)) : name;
}

static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    rf_arena *arena = op->arena;
    const char *content = rf_get_str(op->task->inputs, "content"),
               *hash = rf_get_str(item, "md5Hash");
    rf_set(arena, fields, "contentMatches",
           rf_bool(!content || rf_eq(hash, md5_of(arena, content))));
    rf_bytes digest;
    if (hash && rf_unbase64(arena, hash, &digest))
        rf_set_str(arena, fields, "md5hexhash", rf_hex(arena, digest));
    rf_set(arena, fields, "generation", rf_json_read(arena, rf_get_str(item, "generation")));
    rf_set(arena, fields, "contexts", contexts_shown(arena, item));
    rf_set_str(arena, fields, "kmsKeyName", key_of(arena, item));
    int64_t until;
    const char *time = rf_str(rf_at(item, "retention.retainUntilTime"));
    if (time && rf_time_parse(time, &until))
        rf_set_at(arena, fields, "retention.retainUntilTime",
                  rf_string(arena, rf_time_text(arena, until, until % RF_SECOND)));
    return true;
}

// An upload resets all that it isn't given, so it repeats what the manifest doesn't manage.
static rf_value *metadata_for(rf_operation *op, const rf_value *item) {
    static const char *const kept[] = {"cacheControl",    "contentDisposition", "contentEncoding",
                                       "contentLanguage", "contentType",        "metadata",
                                       "storageClass"};
    rf_arena *arena = op->arena;
    rf_value *body = rf_op_send_fields(op, rf_object(arena), op->variables, RF_IN_CREATE, NULL);
    for (size_t i = 0; i < RF_COUNT(kept); i++)
        if (!rf_get(op->task->inputs, kept[i]))
            rf_set(arena, body, kept[i], rf_get(item, kept[i]));
    if (!rf_get(op->task->inputs, "kmsKeyName"))
        rf_set_str(arena, body, "kmsKeyName", key_of(arena, item));
    if (!rf_count(rf_get(body, "retention")))
        rf_set(arena, body, "retention", NULL);
    const rf_value *contexts = rf_get(op->task->inputs, "contexts");
    rf_set(arena, body, "contexts",
           contexts_sent(arena, contexts ? contexts : contexts_shown(arena, item)));
    if (rf_true(rf_op_var(op, "forceEmptyContentType")))
        rf_set(arena, body, "contentType", NULL);
    else if (!rf_get(body, "contentType"))
        rf_set_str(arena, body, "contentType", "text/plain; charset=utf-8");
    return body;
}

// Generation 0 means "no such object", so a create can't overwrite someone else's.
static bool upload(rf_operation *op, const rf_value *item) {
    rf_arena *arena = op->arena;
    const char *content = rf_get_str(op->task->inputs, "content");
    if (!content)
        return rf_op_refuse(op, RF_FAULT_INVALID, "the object can't be written without content");
    rf_value *params = rf_op_params(op, "{'bucket': '$bucket', 'ifGenerationMatch': '0'}");
    if (!params)
        return false;
    rf_value *body = metadata_for(op, item);
    rf_set_str(arena, body, "md5Hash", md5_of(arena, content));
    rf_set(arena, params, "body", body);
    rf_set_str(arena, params, "media", content);
    if (item)
        rf_set(arena, params, "ifGenerationMatch", rf_get(item, "generation"));
    return rf_op_step_on_part(op, "storage.objects.insert", params, true);
}

static bool create(rf_operation *op) {
    if (!upload(op, NULL))
        return false;
    rf_op_identify(op, NULL, op->table->id, &op->result->found);
    return true;
}

const rf_hooks rf_gcp_bucket_object_hooks = {.name = "bucket_object",
                                             .calls = "storage.objects.insert",
                                             .describe = describe,
                                             .create = create,
                                             .update = upload};
