// Tells a user which fields an adoption has left unwritten.
#include "engine/diff/adoption.h"

#include "engine/resolve/connection.h"
#include "refold/cluster_object.h"
#include "refold/secret.h"

#include <string.h>

bool rf_is_adoption(rf_origin origin) {
    return origin == RF_BY_EXTERNAL_NAME || origin == RF_BY_APPROVAL;
}

// An S3 object's ETag shows whether it has the content that the manifest gives.
static bool is_checked_by_digest(const rf_kind *kind, const rf_field *field) {
    return rf_starts(field->name, "content") &&
           rf_field_named(&kind->for_provider, "contentMatches");
}

const char *rf_unwritten_warning(rf_arena *arena, const rf_kind *kind, const char *manifest,
                                 const rf_event *adopted) {
    if (!kind || kind->local || rf_is_cluster_kind(kind) ||
        !rf_is_adoption(adopted->adopted.origin))
        return NULL;
    const rf_value *inputs = rf_json_read(arena, adopted->adopted.inputs);
    rf_generated generated = rf_generated_of(arena, kind, rf_json_read(arena, manifest));
    if (generated.field && !rf_get(inputs, generated.field))
        return rf_format(arena,
                         "it keeps its password, which refold doesn't know; apply the Secret %s "
                         "with that password, or a new one, under the key %s",
                         generated.secret_key + strlen(RF_SECRET_ID "/"), generated.entry);
    rf_buf names = {.arena = arena};
    RF_EACH(input, inputs) {
        const rf_field *field = rf_field_named(&kind->for_provider, input->key);
        if (field && field->write_only && !field->immutable && !is_checked_by_digest(kind, field))
            rf_buf_format(&names, "%s%s", names.size ? ", " : "", input->key);
    }
    return names.size ? rf_format(arena,
                                  "no read shows %s, so refold takes the object to match, and "
                                  "writes only a later edit",
                                  names.data)
                      : NULL;
}
