// Finds the places where a manifest reaches for a Secret in another namespace.
#include "engine/spec/isolation.h"

#include "engine/spec/lineage.h"
#include "refold/secret.h"

#include <string.h>

typedef struct {
    rf_arena *arena;
    const char *namespace;
    const char *found; // the message about the first reference that leaves the namespace
} search;

static void check(search *s, const rf_value *ref, const char *path) {
    const char *named = rf_get_str(ref, "namespace");
    if (!s->found && !rf_blank(named) && !rf_eq(named, s->namespace))
        s->found =
            rf_format(s->arena,
                      "%s.namespace: a resource in %s can use only that namespace's Secrets; "
                      "put the Secret there, and remove this field",
                      path, s->namespace);
}

static void check_fields(search *s, const rf_field *field, const rf_value *value,
                         const char *path) {
    if (field->secret_ref) {
        check(s, value, path);
        return;
    }
    RF_EACH(entry, field->type == RF_FIELD_MAP ? NULL : value) {
        const rf_field *inner = entry->key ? rf_field_named(field, entry->key) : field->element;
        if (inner && rf_count(entry->value))
            check_fields(s, inner, entry->value,
                         entry->key
                             ? rf_format(s->arena, "%s.%s", path, entry->key)
                             : rf_format(s->arena, "%s[%td]", path, entry - rf_begin(value)));
    }
}

static void check_managed(search *s, const rf_kind *kind, const rf_value *spec) {
    check_fields(s, &kind->for_provider, rf_get(spec, "forProvider"), "spec.forProvider");
    check_fields(s, &kind->for_provider, rf_get(spec, "initProvider"), "spec.initProvider");
    const rf_value *flows = rf_get(spec, "fieldsFrom");
    for (size_t i = 0; i < rf_count(flows); i++) {
        const rf_value *from = rf_get(rf_item(flows, i), "from");
        if (rf_eq(rf_type_id(s->arena, from), RF_SECRET_ID))
            check(s, from, rf_format(s->arena, "spec.fieldsFrom[%zu].from", i));
    }
}

const char *rf_foreign_secret(rf_arena *arena, const rf_kind *kind, const rf_value *manifest) {
    static const char written[] = "spec.writeConnectionSecretToRef";
    search s = {arena, rf_get_str(rf_get(manifest, "metadata"), "namespace"), NULL};
    if (rf_blank(s.namespace))
        return NULL;
    if (!kind->local)
        check_managed(&s, kind, rf_get(manifest, "spec"));
    check(&s, rf_at(manifest, written), written);
    return s.found;
}

bool rf_may_take(const rf_spec *spec, const char *source_key, const rf_value *value) {
    if (rf_blank(spec->namespace) || !rf_holds_sealed(value))
        return true;
    const char *rest = strchr(source_key, '/') + 1;
    return rf_starts(rest, spec->namespace) && rest[strlen(spec->namespace)] == '/';
}
