// Resolves one ...Ref, ...Refs or ...Selector.
#include "engine/resolve/resolver.h"

#include "engine/state/in_cluster.h"
#include "refold/status.h"

#include <stdlib.h>

static rf_bond bond_of(const rf_site *site) {
    return site->field->reference->pins ? RF_PINS : RF_USES;
}

static bool takes_list(const rf_site *site) {
    return site->field->type == RF_FIELD_LIST;
}

static bool has_policy(const rf_value *pointer, const char *name, const char *choice) {
    return rf_eq(rf_get_str(rf_get(pointer, "policy"), name), choice);
}

// The current object's first recorded use at the site: of that source, or of any if `source` is
// NULL.
static const rf_use *recorded_use(const rf_resolver *r, const rf_site *site, const char *source) {
    for (size_t i = 0; r->object && i < r->object->uses.count; i++) {
        const rf_use *use = &r->object->uses.items[i];
        if (rf_eq(use->field, site->path) && (!source || rf_eq(use->resource, source)))
            return use;
    }
    return NULL;
}

// Whether the site is to be left empty for now. If the source's object must be deleted before it is
// made again, an updatable field that pins it is cleared, so that the delete can succeed. A use by
// one of this resource's old objects counts too, since an old object is deleted only after the
// current one has settled.
static bool lets_go(const rf_resolver *r, const rf_site *site, const rf_resource *source) {
    for (const rf_object_state *object = r->object; object; object = object->next) {
        for (size_t i = 0; i < object->uses.count; i++) {
            const rf_use *use = &object->uses.items[i];
            bool pins = use->bond == RF_PINS && rf_eq(use->field, site->path) &&
                        rf_eq(use->resource, source->key);
            const rf_object_state *used = pins ? rf_object_find(source, use->object) : NULL;
            if (used && used->standing == RF_CONDEMNED)
                return !rf_top_field(r->spec->kind, site->path)->immutable;
        }
    }
    return false;
}

static const rf_value *value_in(rf_arena *arena, const rf_site *site, const rf_resource *source) {
    const char *path = site->field->reference->path;
    if (!site->target->in_cluster)
        return path ? rf_at(rf_at_provider(arena, source), path)
                    : rf_string(arena, rf_current(source)->identity.id);
    const rf_value *live = rf_live_object(arena, source);
    return path ? rf_at(rf_at(live, "status.atProvider"), path)
                : rf_at(live, "metadata.annotations[crossplane.io/external-name]");
}

static void take(rf_resolver *r, const rf_site *site, const rf_resource *source, rf_value *values) {
    const char *path = site->field->reference->path;
    if (lets_go(r, site, source))
        return;
    if (source->deleting && !recorded_use(r, site, source->key)) {
        rf_resolver_wait(r, RF_CAUSE_SOURCE_DELETING, source->key, false, "%s: %s is being deleted",
                         site->path, rf_resolver_label(r, source->key));
        return;
    }
    if (!rf_source_is_ready(r, site->path, source))
        return;
    const rf_value *value = value_in(r->arena, site, source);
    if (rf_is_zero(value)) {
        rf_resolver_wait(r, RF_CAUSE_VALUE_MISSING, source->key, false, "%s: %s has no %s",
                         site->path, rf_resolver_label(r, source->key),
                         path ? path : "external name");
        return;
    }
    if (!rf_resolver_may_take(r, site->path, source->key, value))
        return;
    rf_push(r->arena, values, value);
    rf_resolver_use(r, site->path, source, bond_of(site));
}

static bool all_refs_known(const rf_resolver *r, const rf_site *site) {
    RF_EACH(ref, site->refs)
        if (!rf_exists(rf_resource_find(r->view->state,
                                        rf_site_ref_key(r->arena, r->spec, site, ref->value))))
            return false;
    return true;
}

static void follow_refs(rf_resolver *r, const rf_site *site, rf_value *values) {
    RF_EACH(ref, site->refs) {
        const char *key = rf_site_ref_key(r->arena, r->spec, site, ref->value);
        const rf_resource *source = rf_resource_find(r->view->state, key);
        if (rf_exists(source))
            take(r, site, source, values);
        else if (!has_policy(ref->value, "resolution", "Optional"))
            rf_resolver_wait(r, RF_CAUSE_SOURCE_MISSING, key, false,
                             "%s%s: %s doesn't exist; apply it, or correct the name", site->parent,
                             site->field->reference->ref, rf_resolver_label(r, key));
    }
}

static bool keeps_match(rf_resolver *r, const rf_site *site, const rf_query *query,
                        rf_value *values) {
    const rf_use *use = takes_list(site) ? NULL : recorded_use(r, site, NULL);
    const rf_resource *source = use ? rf_resource_find(r->view->state, use->resource) : NULL;
    if (source && rf_graph_matches(r->view->graph, query, source)) {
        take(r, site, source, values);
        return true;
    }
    return false;
}

static void note_reselection(rf_resolver *r, const rf_site *site, size_t taken, size_t kept) {
    size_t before = 0;
    for (size_t i = 0; r->object && i < r->object->uses.count; i++)
        before += rf_eq(r->object->uses.items[i].field, site->path);
    if (before && (kept < taken || kept < before))
        rf_push(r->arena, r->reselected,
                rf_string(r->arena, rf_top_field(r->spec->kind, site->path)->name));
}

static void follow_selector(rf_resolver *r, const rf_site *site, rf_value *values) {
    rf_query query = rf_site_query(r->arena, r->spec, site);
    if (keeps_match(r, site, &query, values))
        return;
    size_t count = 0, taken = 0, kept = 0;
    const rf_resource *first = NULL, **matches = &first;
    if (takes_list(site))
        matches = rf_graph_select(r->view->graph, r->arena, &query, &count);
    else if ((first = rf_graph_pick(r->view->graph, &query)))
        count = 1;
    for (size_t i = 0; i < count; i++) {
        if (matches[i]->deleting)
            continue;
        taken++;
        kept += recorded_use(r, site, matches[i]->key) != NULL;
        take(r, site, matches[i], values);
    }
    if (!taken && !has_policy(site->selector, "resolution", "Optional"))
        rf_resolver_wait(r, RF_CAUSE_NO_MATCH, query.scope, false,
                         "%s%s: no %s matches%s%s%s; apply one, or correct it", site->parent,
                         site->field->reference->selector, site->target->name,
                         rf_count(query.labels) ? " " : "",
                         rf_count(query.labels) ? rf_json(r->arena, query.labels) : "",
                         query.controller ? " with the same controller" : "");
    note_reselection(r, site, taken, kept);
    if (values->count > 1)
        qsort(values->entries, values->count, sizeof(rf_entry), rf_by_value);
}

// If a literal value names an object that refold manages, as `bucket: logs` may, creation and
// deletion are ordered as they would be for a reference.
static void follow_literal(rf_resolver *r, const rf_site *site) {
    const char *key = rf_site_literal_key(r->arena, r->spec, site);
    const rf_resource *source = key ? rf_resource_find(r->view->state, key) : NULL;
    if (!rf_exists(source) || source == r->resource)
        return;
    const rf_object_state *object = rf_current(source);
    if (!r->object && rf_is_busy(source) && !rf_is_ready(source))
        rf_resolver_wait(r, RF_CAUSE_SOURCE_NOT_READY, key, true, "%s: %s is not ready", site->path,
                         rf_resolver_label(r, key));
    else if (object && rf_eq(object->identity.id, rf_str(site->literal)))
        rf_resolver_use(r, site->path, source, bond_of(site));
}

// For `resolve: IfNotPresent`: the value that the site was first given, whose uses are carried
// over.
static const rf_value *frozen_value(rf_resolver *r, const rf_site *site) {
    const rf_value *value = NULL;
    if (recorded_use(r, site, NULL))
        value = rf_at(rf_json_read(r->arena, r->object->inputs), site->path);
    for (size_t i = 0; value && i < r->object->uses.count; i++)
        if (rf_eq(r->object->uses.items[i].field, site->path))
            rf_buf_add(&r->uses, &r->object->uses.items[i], sizeof(rf_use));
    return value;
}

static const rf_value *value_of(rf_resolver *r, const rf_site *site) {
    const rf_value *pointer = site->selector ? site->selector : rf_item(site->refs, 0);
    bool once = has_policy(pointer, "resolve", "IfNotPresent");
    bool selects = site->selector && has_policy(pointer, "resolve", "Always");
    bool follows_refs = !once && site->target && site->refs && all_refs_known(r, site);
    if (!pointer || (!rf_is_zero(site->literal) && !follows_refs && !(selects && site->target))) {
        follow_literal(r, site);
        return site->literal;
    }
    if (!site->target) {
        rf_resolver_wait(r, RF_CAUSE_SOURCE_MISSING, NULL, false,
                         "%s: refers to %s; upstream has this kind, and refold doesn't support it "
                         "yet; set %s itself",
                         site->path, site->field->reference->to, site->field->name);
        return NULL;
    }
    const rf_value *frozen = once ? frozen_value(r, site) : NULL;
    if (frozen)
        return frozen;
    rf_value *values = rf_list(r->arena);
    if (site->refs && !selects)
        follow_refs(r, site, values);
    else
        follow_selector(r, site, values);
    return takes_list(site) ? values : rf_item(values, 0);
}

void rf_resolve_site(rf_resolver *r, const rf_site *site) {
    const rf_reference *reference = site->field->reference;
    const char *pointers[] = {reference->ref, reference->selector};
    r->values = rf_with(r->arena, r->values, site->path, value_of(r, site));
    for (size_t i = 0; i < RF_COUNT(pointers); i++)
        r->values = rf_with(r->arena, r->values,
                            rf_format(r->arena, "%s%s", site->parent, pointers[i]), NULL);
}
