// Tells whether an entry of a Composition was renamed, or was dropped while another was added.
#include "engine/compose/composer.h"

#include "engine/harm/approval.h"
#include "engine/spec/lineage.h"
#include "engine/spec/policy.h"
#include "refold/cluster_object.h"

#define EXTERNAL_NAME "metadata.annotations[crossplane.io/external-name]"

// How strong the evidence is that a new entry is a dropped child, from none to most.
typedef enum { UNLIKE, SAME_KIND, SAME_SPEC, SAME_SPEC_AND_LABELS, SAME_NAME } likeness;

typedef struct {
    likeness best;
    size_t other;
    bool tied;
} match;

static bool has_same(const rf_child *entry, const rf_observed *old, const char *path) {
    return rf_is_stored_as(rf_at(entry->manifest.value, path), rf_at(old->manifest, path));
}

static bool has_same_place(const rf_child *entry, const rf_observed *old) {
    return has_same(entry, old, "spec.providerConfigRef") &&
           has_same(entry, old, "spec.forProvider.region");
}

// Whether the Composition sets the entry's metadata.name, which is otherwise generated.
static bool has_own_name(const rf_composer *c, const rf_child *entry) {
    return !rf_eq(rf_str(rf_at(entry->manifest.value, "metadata.name")),
                  rf_child_name(c->arena, &c->parent, entry->name));
}

// Compares the fields that name the cloud object, such as a queue's name. Gives SAME_KIND if the
// entry doesn't set them all.
static likeness likeness_of_keys(const rf_child *entry, const rf_observed *old) {
    const rf_value *key = entry->manifest.kind->key;
    bool same = has_same_place(entry, old);
    RF_EACH(field, key) {
        const char *name = rf_str(field->value);
        const rf_value *value = rf_get(rf_at(entry->manifest.value, "spec.forProvider"), name);
        if (!value)
            return SAME_KIND;
        same &= rf_equal(value, rf_get(rf_at(old->manifest, "spec.forProvider"), name));
    }
    return !rf_count(key) ? SAME_KIND : same ? SAME_NAME : UNLIKE;
}

static likeness likeness_of(const rf_composer *c, const rf_child *entry, bool named,
                            const rf_observed *old) {
    if (rf_kind_of_key(c->view->catalog, old->key) != entry->manifest.kind)
        return UNLIKE;
    if (named)
        return rf_eq(entry->manifest.key, old->key) ? SAME_NAME : UNLIKE;
    const rf_value *external = rf_at(entry->manifest.value, EXTERNAL_NAME);
    if (external) {
        const rf_value *had = rf_at(old->manifest, EXTERNAL_NAME);
        bool same = rf_equal(external, had ? had : rf_at(old->object, EXTERNAL_NAME));
        return same && has_same_place(entry, old) ? SAME_NAME : UNLIKE;
    }
    likeness keys =
        has_same(entry, old, "metadata.namespace") ? likeness_of_keys(entry, old) : UNLIKE;
    if (keys != SAME_KIND || !has_same(entry, old, "spec"))
        return keys;
    return has_same(entry, old, "metadata.labels") ? SAME_SPEC_AND_LABELS : SAME_SPEC;
}

static void consider(match *known, likeness found, size_t other) {
    if (found > known->best)
        *known = (match){found, other, false};
    else
        known->tied |= found == known->best;
}

// The indexes of the dropped children, as an array of size_t.
static rf_buf dropped_by(const rf_composer *c, const rf_rendering *rendering) {
    bool *kept = RF_NEW(c->arena, bool, c->parent.observed_count + 1);
    RF_EACH_CHILD(child, rendering)
        if (child->observed)
            kept[child->observed - c->observed] = true;
    rf_buf dropped = {.arena = c->arena};
    for (size_t i = 0; i < c->parent.observed_count; i++)
        if (!kept[i])
            rf_buf_add(&dropped, &i, sizeof i);
    return dropped;
}

// An entry and a child are paired only if each is the other's best match, with no tie.
bool rf_follow_renames(rf_composer *c, const rf_rendering *rendering) {
    rf_buf list = dropped_by(c, rendering);
    const size_t *dropped = (const void *)list.data, count = list.size / sizeof *dropped;
    if (!count || c->parent.kind->claim)
        return false;
    match *entries = RF_NEW(c->arena, match, rendering->count + 1);
    match *olds = RF_NEW(c->arena, match, count);
    for (size_t i = 0; i < rendering->count; i++) {
        const rf_child *entry = &rendering->children[i];
        if (entry->observed || entry->incomplete)
            continue;
        bool named = has_own_name(c, entry);
        for (size_t j = 0; j < count; j++) {
            likeness found = likeness_of(c, entry, named, &c->observed[dropped[j]]);
            consider(&entries[i], found, j);
            consider(&olds[j], found, i);
        }
    }
    bool any = false;
    for (size_t j = 0; j < count; j++) {
        const match *back = &entries[olds[j].other];
        if (olds[j].best <= SAME_KIND || olds[j].tied || back->tied || back->other != j)
            continue;
        rf_observed *old = &c->observed[dropped[j]];
        old->object = rf_with(c->arena, old->object, "metadata.annotations[" RF_TEMPLATE_NAME "]",
                              rf_string(c->arena, rendering->children[olds[j].other].name));
        any = true;
    }
    return any;
}

static bool holds_unapproved_data(const rf_composer *c, const rf_resource *child) {
    rf_spec spec = rf_spec_in_force(c->arena, c->view->state, c->view->catalog, child);
    return spec.may_delete && (!child->deleting || child->side_effect) &&
           rf_harm_of_deletion(c->arena, c->view, child, rf_current(child)).type == RF_LOSES_DATA &&
           !rf_is_approved(c->view, child, &spec, RF_CAUSE_HARMFUL_DELETION);
}

bool rf_may_be_a_rename(const rf_composer *c, const rf_child *entry) {
    if (entry->observed || entry->incomplete ||
        !(entry->manifest.kind->stakes.holds || rf_is_cluster_kind(entry->manifest.kind)))
        return false;
    bool named = has_own_name(c, entry);
    RF_EACH_MEMBER(member, c)
        if (!member->wanted && likeness_of(c, entry, named, &c->observed[member - c->members]) &&
            holds_unapproved_data(c, member->resource))
            return true;
    return false;
}
