// Marks what refold applies with its owner and a digest, and checks those marks on a live object.
#include "adapters/kubernetes/applied.h"

#include "adapters/kubernetes/drift.h"
#include "refold/cluster_object.h"
#include "refold/secret.h"

// A digest of the manifest. A cluster that is restored from a backup still lists refold as the
// manager of each field, so only this shows that the values are those of an older manifest.
#define DIGEST_ANNOTATION "refold-applied"
enum { DIGEST_DIGITS = 32 };

rf_value *rf_kube_owner_annotations(rf_arena *arena, const rf_owner_tags *tags) {
    rf_value *all = rf_object(arena);
    rf_set(arena, all, RF_LOG_ANNOTATION, tags ? rf_string(arena, tags->log) : rf_null());
    rf_set(arena, all, RF_UID_ANNOTATION, tags ? rf_string(arena, tags->uid) : rf_null());
    rf_set(arena, all, RF_TOKEN_ANNOTATION, tags ? rf_string(arena, tags->token) : rf_null());
    rf_set(arena, all, DIGEST_ANNOTATION, tags ? NULL : rf_null());
    return all;
}

rf_owner_tags rf_kube_owner_of(const rf_value *live) {
    const rf_value *all = rf_at(live, "metadata.annotations");
    return (rf_owner_tags){rf_get_str(all, RF_LOG_ANNOTATION), rf_get_str(all, RF_UID_ANNOTATION),
                           rf_get_str(all, RF_TOKEN_ANNOTATION)};
}

bool rf_kube_check(const rf_value *manifest, rf_error *err) {
    RF_SCRATCH(scratch);
    const char *field = NULL;
    rf_value *inputs = rf_object(&scratch);
    rf_set(&scratch, inputs, "manifest", manifest);
    return rf_cluster_object_rules.check(inputs, &field, err) || rf_wrap(err, "%s", field);
}

// The apiserver moves stringData into data without recording a manager there, so it would neither
// show a change to such a key nor remove one. What isn't text stays, for the apiserver to refuse.
static void merge_string_data(rf_arena *arena, rf_value *secret) {
    const rf_value *texts = rf_get(secret, "stringData");
    rf_value *encoded = rf_object(arena);
    RF_EACH(each, texts) {
        if (!each->key || !rf_str(each->value))
            return;
        rf_add_unsorted(arena, encoded, each->key,
                        rf_string(arena, rf_base64(arena, rf_bytes_of(rf_str(each->value)))));
    }
    if (!rf_is(texts, RF_OBJECT))
        return;
    rf_set(arena, secret, "data", rf_merge(arena, rf_get(secret, "data"), encoded));
    rf_set(arena, secret, "stringData", NULL);
}

// A manifest that was copied from a live object may have refold's annotations, which don't count.
static const rf_value *as_stated(rf_arena *arena, const rf_value *manifest) {
    rf_value *stated = rf_edit(arena, manifest);
    if (rf_is_secret(stated))
        merge_string_data(arena, stated);
    rf_value *metadata = rf_edit(arena, rf_get(stated, "metadata"));
    rf_value *annotations = rf_edit(arena, rf_get(metadata, "annotations"));
    RF_EACH(own, rf_kube_owner_annotations(arena, NULL))
        rf_set(arena, annotations, own->key, NULL);
    rf_set(arena, metadata, "annotations", rf_count(annotations) ? annotations : NULL);
    rf_set(arena, stated, "metadata", metadata);
    return stated;
}

// Tools show a Secret's annotations to people who may not see its data, who could guess a short
// value from a digest. So the values are left out, and compared one by one.
static const char *digest_of(rf_arena *arena, const rf_value *stated) {
    rf_value *covered = rf_edit(arena, stated);
    if (rf_is_secret(stated)) {
        rf_value *keys = rf_list(arena);
        RF_EACH(each, rf_get(stated, "data"))
            rf_push(arena, keys, rf_string(arena, each->key));
        rf_set(arena, covered, "data", keys);
    }
    return rf_strndup(arena, rf_sha256_hex(arena, rf_bytes_of(rf_json(arena, covered))),
                      DIGEST_DIGITS);
}

const rf_value *rf_kube_applied(rf_arena *arena, const rf_value *manifest,
                                const rf_owner_tags *tags) {
    const rf_value *stated = as_stated(arena, manifest);
    rf_value *own = rf_kube_owner_annotations(arena, tags);
    rf_set_str(arena, own, DIGEST_ANNOTATION, digest_of(arena, stated));
    return rf_merge(arena, stated, rf_with(arena, NULL, "metadata.annotations", own));
}

// Whether two values of a Secret's data are the same bytes. Base64 may be wrapped into lines.
static bool is_same_data(const char *stated, const char *live) {
    for (; *stated; stated++)
        if (*stated != '\n' && *stated != '\r' && *stated != *live++)
            return false;
    return !*live;
}

static bool has_stated_data(const rf_value *stated, const rf_value *live) {
    RF_EACH(each, rf_get(stated, "data")) {
        const char *shown = rf_bytes_of(rf_get_str(rf_get(live, "data"), each->key)).data;
        if (rf_str(each->value) && !is_same_data(rf_str(each->value), shown))
            return false;
    }
    return true;
}

const rf_value *rf_kube_drift(rf_arena *arena, const rf_value *manifest, const rf_value *live) {
    rf_error unused;
    // Another version may have another shape.
    if (!rf_kube_check(manifest, &unused) ||
        !rf_eq(rf_get_str(manifest, "apiVersion"), rf_get_str(live, "apiVersion")))
        return rf_list(arena);
    const rf_value *stated = as_stated(arena, manifest);
    rf_value *paths = rf_kube_lost_fields(arena, stated, live, RF_FIELD_MANAGER);
    const char *digest = rf_get_str(rf_at(live, "metadata.annotations"), DIGEST_ANNOTATION);
    if (!rf_count(paths) && rf_is_secret(stated) && !has_stated_data(stated, live))
        rf_push(arena, paths, rf_string(arena, "data"));
    if (!rf_count(paths) && digest && !rf_eq(digest, digest_of(arena, stated)))
        rf_push(arena, paths, rf_string(arena, "metadata.annotations." DIGEST_ANNOTATION));
    return paths;
}
