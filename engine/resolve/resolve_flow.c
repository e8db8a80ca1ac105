// Resolves one entry of spec.fieldsFrom.
#include "engine/resolve/resolver.h"

#include "engine/catalog/cluster_kinds.h"
#include "engine/state/in_cluster.h"
#include "refold/meaning.h"
#include "refold/secret.h"
#include "refold/status.h"

#include <string.h>

// The uses of fieldsFrom only explain a write, and block nothing. So they are capped, to keep an
// event small when a selector has many matches.
enum { MOST_RECORDED = 200 };

static const char *formatted(rf_arena *arena, const char *format, const char *text) {
    rf_buf out = {.arena = arena};
    for (const char *c = format; *c; c++) {
        bool special = c[0] == '%' && c[1];
        c += special;
        if (special && *c == 's')
            rf_buf_str(&out, text);
        else
            rf_buf_char(&out, *c);
    }
    return rf_buf_text(&out);
}

bool rf_comes_from_cloud(const char *path) {
    return !rf_starts(path, "spec") &&
           (!rf_starts(path, "metadata") || strstr(path, "external-name"));
}

// A format or a join must not put a token together from pieces, since it would then be opened.
// `text` is their result for the redacted values.
static bool forges_token(rf_resolver *r, const rf_value *flow, const char *text) {
    if (rf_has_sealed(text))
        rf_resolver_wait(r, RF_CAUSE_NOT_ALLOWED, NULL, false,
                         "%s: its value would look like a sealed secret; correct fieldsFrom",
                         rf_get_str(flow, "toField"));
    return rf_has_sealed(text);
}

static void take(rf_resolver *r, const rf_value *flow, const rf_resource *source,
                 rf_value *values) {
    const char *target = rf_get_str(flow, "toField"), *path = rf_get_str(flow, "fieldPath");
    const char *format = rf_get_str(flow, "format");
    const rf_kind *kind = rf_kind_of_key(r->view->catalog, source->key);
    if ((!kind->local || kind->definition) && (kind->in_cluster || rf_comes_from_cloud(path)) &&
        !rf_source_is_ready(r, target, source))
        return;
    RF_SCRATCH(scratch);
    const rf_value *shown = kind->in_cluster ? rf_observed_in_cluster(&scratch, source)
                                             : rf_sealed_status(&scratch, source);
    const rf_value *value = rf_copy(r->arena, rf_at(shown, path));
    if (!value || rf_is(value, RF_NULL)) {
        rf_resolver_wait(r, RF_CAUSE_VALUE_MISSING, source->key, false, "%s: %s has no %s", target,
                         rf_resolver_label(r, source->key), path);
        return;
    }
    if (!rf_resolver_may_take(r, target, source->key, value))
        return;
    if (format && forges_token(r, flow,
                               formatted(r->arena, rf_redacted(r->arena, format),
                                         rf_redacted(r->arena, rf_text_of(r->arena, value)))))
        return;
    if (format)
        value = rf_string(r->arena, formatted(r->arena, format, rf_text_of(r->arena, value)));
    rf_push(r->arena, values, value);
    if (values->count <= MOST_RECORDED)
        rf_resolver_use(r, target, source, RF_FLOWS);
}

static const rf_value *joined(rf_arena *arena, const rf_value *values, const char *separator) {
    rf_buf out = {.arena = arena};
    RF_EACH(item, values) {
        rf_buf_str(&out, item == rf_begin(values) ? "" : separator);
        rf_buf_str(&out, rf_text_of(arena, item->value));
    }
    return rf_string(arena, rf_buf_text(&out));
}

static const rf_value *safely_joined(rf_resolver *r, const rf_value *flow, const rf_value *values) {
    const char *separator = rf_get_str(flow, "join");
    const rf_value *redacted =
        joined(r->arena, rf_redacted_value(r->arena, values), rf_redacted(r->arena, separator));
    return forges_token(r, flow, rf_str(redacted)) ? NULL : joined(r->arena, values, separator);
}

// NULL for a path that the schema doesn't have, such as `region`.
static const rf_field *field_at(rf_arena *arena, const rf_field *field, const char *path) {
    const rf_value *steps = rf_with(arena, NULL, path, rf_bool(true));
    for (; field && field->type != RF_FIELD_ANY && rf_count(steps); steps = rf_end(steps)[-1].value)
        field = field->type == RF_FIELD_OBJECT ? rf_field_named(field, rf_end(steps)[-1].key)
                                               : field->element;
    return field;
}

// The value with the field's type, or NULL if it can't have that.
static const rf_value *typed(rf_arena *arena, const rf_field *field, const rf_value *value) {
    if (field && field->type == RF_FIELD_ANY)
        return value;
    if (!field || field->type == RF_FIELD_STRING)
        return rf_string(arena, rf_text_of(arena, value));
    if (field->type == RF_FIELD_MAP || field->type == RF_FIELD_OBJECT)
        return rf_is(value, RF_OBJECT) ? value : NULL;
    if (field->type != RF_FIELD_LIST) {
        value = rf_normal(arena, field, value);
        return rf_is(value, field->type == RF_FIELD_BOOLEAN ? RF_BOOL : RF_NUMBER) ? value : NULL;
    }
    rf_value *list = rf_list(arena);
    size_t count = rf_is(value, RF_LIST) ? rf_count(value) : 1;
    for (size_t i = 0; i < count; i++)
        rf_push(arena, list,
                typed(arena, field->element, rf_is(value, RF_LIST) ? rf_item(value, i) : value));
    return list->count == count ? list : NULL;
}

static const rf_value *gather(rf_resolver *r, const rf_value *flow) {
    const char *key = NULL, *separator = rf_get_str(flow, "join");
    rf_query query = rf_flow_query(r->arena, r->view->catalog, r->spec, flow, &key);
    rf_value *values = rf_list(r->arena);
    if (key) {
        const rf_resource *source = rf_resource_find(r->view->state, key);
        if (rf_exists(source) && !source->deleting)
            take(r, flow, source, values);
        else
            rf_resolver_wait(r, RF_CAUSE_SOURCE_MISSING, key, false,
                             "%s: %s doesn't exist; apply it, or correct fieldsFrom",
                             rf_get_str(flow, "toField"), rf_resolver_label(r, key));
        const rf_value *only = rf_item(values, 0);
        return separator && rf_is(only, RF_LIST) ? safely_joined(r, flow, only) : only;
    }
    size_t count = 0;
    const rf_resource **matches = rf_graph_select(r->view->graph, r->arena, &query, &count);
    for (size_t i = 0; i < count; i++)
        if (!matches[i]->deleting)
            take(r, flow, matches[i], values);
    return separator ? safely_joined(r, flow, values) : values;
}

static const char *as_base64(rf_arena *arena, const char *text, void *context) {
    (void)context;
    return rf_sealed_as_base64(arena, text);
}

void rf_resolve_flow(rf_resolver *r, const rf_value *flow) {
    const char *target = rf_get_str(flow, "toField");
    const rf_value *gathered = gather(r, flow);
    if (!gathered)
        return;
    const rf_kind *kind = r->spec->kind;
    // The tokens of refold's Secret stand for its bytes, and the cluster takes those encoded.
    if (rf_eq(kind->id, RF_SECRET_COPY_ID))
        gathered = rf_change_strings(r->arena, gathered, as_base64, NULL);
    const rf_value *value =
        kind->in_cluster
            ? gathered
            : typed(r->arena, field_at(r->arena, &kind->for_provider, target), gathered);
    if (value)
        r->values = rf_with(r->arena, r->values, target, value);
    else
        rf_resolver_wait(r, RF_CAUSE_VALUE_MISSING, NULL, false,
                         "%s: %s has the wrong type for it; correct fieldsFrom", target,
                         rf_get_str(flow, "fieldPath"));
}
