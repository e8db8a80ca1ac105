// Runs a resolution: references, Secrets, fieldsFrom and the ProviderConfig, in that order.
#include "engine/resolve/resolver.h"

#include "engine/resolve/holders.h"
#include "engine/spec/label.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_AWAITS = 8 };

void rf_resolver_wait(rf_resolver *r, rf_cause why, const char *key, bool busy, const char *format,
                      ...) {
    if (key && why != RF_CAUSE_NO_MATCH && rf_count(r->awaits) < MOST_AWAITS)
        rf_push(r->arena, r->awaits, rf_string(r->arena, key));
    // The first cause is reported, except that a lasting cause replaces one that will pass by
    // itself.
    if (r->waiting && (busy || !r->only_busy))
        return;
    rf_error line;
    va_list args;
    va_start(args, format);
    (void)vsnprintf(line.text, sizeof line.text, format, args);
    va_end(args);
    r->waiting = rf_one_line(r->arena, line.text, sizeof line.text);
    r->why = why;
    r->subject = key;
    r->only_busy = busy;
}

void rf_resolver_use(rf_resolver *r, const char *path, const rf_resource *source, rf_bond bond) {
    const rf_object_state *object = rf_current(source);
    rf_use use = {path, source->key, object ? object->serial : RF_NONE,
                  source->basis > source->requested ? source->basis : source->requested, bond};
    rf_buf_add(&r->uses, &use, sizeof use);
}

const char *rf_resolver_label(const rf_resolver *r, const char *key) {
    return rf_distinct_label(r->arena, r->view->catalog, r->view->state, key);
}

static void begin(rf_resolver *r, const rf_value *fields) {
    const rf_object_state *object = rf_current(r->resource);
    r->object = object && object->observation.presence != RF_ABSENT ? object : NULL;
    r->values = fields;
    r->uses = (rf_buf){.arena = r->arena};
    r->reselected = rf_list(r->arena);
    r->sources = rf_list(r->arena);
    r->awaits = rf_list(r->arena);
    for (const rf_site *site = rf_sites(r->arena, r->view->catalog, r->spec, fields); site;
         site = site->next)
        rf_resolve_site(r, site);
    rf_resolve_secrets(r, fields);
}

// Whether the value is a "" or 0 that means "not set". Crossplane's late initialisation writes such
// values into specs, so exported manifests have them.
static bool means_unset(const rf_field *field, const rf_value *value) {
    bool unsets = field->reset && (field->immutable || rf_is_zero(field->reset));
    if (!value || !rf_is_zero(value) || unsets || field->required || field->write_only)
        return false;
    return field->type == RF_FIELD_STRING || (field->immutable && field->type != RF_FIELD_BOOLEAN);
}

static rf_value *tidied(const rf_resolver *r) {
    rf_value *inputs = rf_edit(r->arena, r->values);
    RF_EACH_FIELD(field, r->spec->kind)
        if (field->unsupported || means_unset(field, rf_get(inputs, field->name)))
            rf_set(r->arena, inputs, field->name, NULL);
    return inputs;
}

static rf_resolution finish(const rf_resolver *r, const rf_value *inputs, const char *region) {
    return (rf_resolution){.resource = r->resource,
                           .inputs = inputs,
                           .region = region ? region : "",
                           .uses = {(void *)r->uses.data, r->uses.size / sizeof(rf_use)},
                           .reselected = r->reselected,
                           .sources = r->sources,
                           .waiting = r->waiting,
                           .why = r->why,
                           .subject = r->subject,
                           .only_busy = r->only_busy,
                           .awaits = r->awaits};
}

rf_resolution rf_resolver_run(rf_resolver *r) {
    const rf_spec *spec = r->spec;
    const rf_kind *kind = spec->kind;
    begin(r, spec->for_provider);
    RF_EACH(flow, spec->flows)
        rf_resolve_flow(r, flow->value);
    rf_resolve_object_references(r);
    const char *config = rf_resolve_config(r);
    rf_value *inputs = tidied(r);
    rf_refuse_exposed_secrets(r, inputs);
    const char *region = kind->global ? NULL : rf_get_str(inputs, "region");
    if (!rf_field_named(&kind->for_provider, "region"))
        rf_set(r->arena, inputs, "region", NULL);
    bool by_own_name = kind->naming == RF_NAMED_BY_USER && !spec->external_name;
    rf_set_str(r->arena, inputs, RF_NAME_INPUT, by_own_name ? spec->name : spec->external_name);
    if (!r->waiting)
        rf_kind_normalize(r->arena, kind, inputs);
    if (!r->waiting && rf_is_cluster_kind(kind))
        rf_check_object_place(r, inputs, config);
    rf_resolution resolution = finish(r, inputs, region);
    resolution.config = config;
    resolution.holders = rf_item_holders(r->arena, r->view, kind, r->object, inputs);
    return resolution;
}

rf_resolution rf_resolve_with(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                              const rf_spec *spec, const rf_value *live) {
    rf_resolver r = {
        .arena = arena, .view = view, .resource = resource, .spec = spec, .live = live};
    return rf_resolver_run(&r);
}

rf_resolution rf_resolve(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                         const rf_spec *spec) {
    return rf_resolve_with(arena, view, resource, spec, NULL);
}

rf_resolution rf_resolve_initial(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                                 const rf_spec *spec) {
    rf_resolver r = {.arena = arena, .view = view, .resource = resource, .spec = spec};
    begin(&r, spec->init_provider);
    return finish(&r, tidied(&r), NULL);
}

static bool same_use(const rf_use *a, const rf_use *b) {
    return a->object == b->object && a->bond == b->bond && rf_eq(a->resource, b->resource) &&
           rf_eq(a->field, b->field);
}

bool rf_uses_within(const rf_uses *a, const rf_uses *b) {
    for (size_t i = 0; i < a->count; i++) {
        size_t tried = 0; // the two lists are usually in the same order
        while (tried < b->count && !same_use(&a->items[i], &b->items[(i + tried) % b->count]))
            tried++;
        if (tried == b->count)
            return false;
    }
    return true;
}
