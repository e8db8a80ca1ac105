// The requests that a composite makes for its children.
#include "engine/compose/composer.h"

#include "engine/harm/reviewed.h"
#include "engine/spec/kept.h"
#include "engine/spec/lineage.h"
#include "engine/state/composite.h"
#include "refold/cluster_object.h"
#include "refold/secret.h"

#include <inttypes.h>

// A composite has no cloud object, so it adopts a stand-in object to hold its status, and the fold
// then clears may_adopt. To remember --adopt after that, rf_ensure_uses_recorded saves the
// generation in the stand-in's inputs.
bool rf_is_adopting(rf_arena *arena, const rf_resource *resource) {
    const rf_object_state *object = rf_current(resource);
    return resource->may_adopt || (rf_has_composite_status(resource) &&
                                   rf_num(rf_get(rf_json_read(arena, object->inputs), "adopt")) ==
                                       (double)resource->generation);
}

bool rf_is_stored_as(const rf_value *wanted, const rf_value *stored) {
    if (rf_has_sealed(rf_str(stored)))
        return true;
    if (!rf_count(wanted) || rf_count(wanted) != rf_count(stored))
        return rf_equal(wanted, stored);
    RF_EACH(each, wanted)
        if (!rf_is_stored_as(each->value, each->key
                                              ? rf_get(stored, each->key)
                                              : rf_item(stored, (size_t)(each - rf_begin(wanted)))))
            return false;
    return true;
}

const char *rf_rendered_hash(rf_arena *arena, const rf_manifest *manifest) {
    return rf_sha256_hex(arena, rf_bytes_of(rf_sealed_meaning(arena, manifest->json)));
}

// The manifest to apply. If it has secrets, it gets the RF_RENDERED annotation. For a nested
// composite, that is known only after admission has sealed its secrets once.
static const rf_value *as_applied(rf_arena *arena, const rf_family_member *member,
                                  const rf_manifest *manifest) {
    bool was_sealed = member && manifest->kind->definition && rf_holds_sealed(member->manifest);
    bool will_be_sealed = manifest->kind->takes_secrets || (rf_is_cluster_kind(manifest->kind) &&
                                                            rf_contains_secret(manifest->value));
    const rf_value *value = rf_with_kept(arena, manifest->value, member ? member->manifest : NULL);
    if (!will_be_sealed && !was_sealed && !rf_has_sealed(manifest->json))
        return value;
    return rf_with(arena, value, RF_RENDERED, rf_string(arena, rf_rendered_hash(arena, manifest)));
}

bool rf_differs(const rf_composer *c, const rf_family_member *member, const rf_child *wanted) {
    return !rf_is_stored_as(as_applied(c->arena, member, &wanted->manifest), member->manifest);
}

// A rendering also changes with an edit of the XRD or the Composition, a sibling's value, an edit
// of the child itself, or a release with other rules. If one of those coincides with the person's
// edit, the whole change counts as a side effect. For functions, runs.c has ruled on the cause.
bool rf_is_direct_edit(const rf_composer *c, const rf_resource *child) {
    const rf_resource *parent = c->resource;
    const rf_value *status = c->parent.status;
    return !parent->side_effect && !(c->answer && parent->answer->side_effect) &&
           child->source < parent->source &&
           rf_num(rf_get(status, RF_PASSED_ON)) < (double)parent->generation &&
           rf_eq(rf_get_str(status, RF_RENDERED_WITH), c->revision);
}

static const char *cause_at(rf_arena *arena, const rf_resource *resource, int64_t offset) {
    return rf_format(arena, "%s@%" PRId64, resource->key, offset);
}

// Deletions that share a request id are checked together, so the children's requests need an id. If
// a Kafka producer sent the composite's request without an id, this makes one up.
static const char *request_id_of(const rf_composer *c) {
    const rf_resource *parent = c->resource;
    if (!rf_blank(parent->request_id))
        return rf_strdup(c->arena, parent->request_id);
    return rf_format(c->arena, "%016" PRIx64,
                     rf_hash(cause_at(c->arena, parent, parent->requested)));
}

// Under a plan, a child has had --adopt once, and has lost it if its object wasn't the reviewed
// one.
static bool may_adopt_again(const rf_composer *c, const rf_resource *child) {
    if (!child->hold ||
        !(rf_cause_is_conflict(child->hold->why) || child->hold->why == RF_CAUSE_DUPLICATE))
        return false;
    const rf_value *step = NULL;
    const rf_resource *plan = rf_plan_of(c->arena, c->view->state, child, &step);
    return !plan || rf_has_left_plan(c->arena, c->view, plan, child);
}

// A new request retries failed writes and looks for drift, so it must reach even unchanged
// children.
bool rf_owes_request_to(const rf_composer *c, const rf_resource *child) {
    const rf_resource *parent = c->resource;
    const rf_kind *kind = rf_kind_of_key(c->view->catalog, child->key);
    bool may_need_adoption = kind->definition || may_adopt_again(c, child);
    return (parent->requested_time >= child->requested_time &&
            !rf_eq(child->request_id, request_id_of(c))) ||
           (may_need_adoption && !child->settled && !child->deleting &&
            rf_is_adopting(c->arena, parent) && !rf_is_adopting(c->arena, child));
}

// The event that `refold why` shows as the cause of a request: the Composition's edit, a sibling's
// new value, or else the composite's own request.
static const char *cause_of(const rf_composer *c, const rf_resource *old, const rf_value *sources) {
    const rf_resource *parent = c->resource, *composition = c->composition;
    if (c->answer && parent->answer->offset > parent->requested)
        return cause_at(c->arena, parent, parent->answer->offset);
    int64_t known = old && old->source > parent->source ? old->source : parent->source;
    if (composition && c->followed == composition->revisions && composition->source > known &&
        parent->settled)
        return cause_at(c->arena, composition, composition->requested);
    RF_EACH(name, old && old->source > parent->source ? sources : NULL) {
        const rf_resource *sibling = rf_resource_of(c, rf_child_named(c, name->key));
        if (sibling)
            return cause_at(c->arena, sibling, sibling->basis);
    }
    return cause_at(c->arena, parent, parent->requested);
}

static void add_request(rf_composer *c, rf_family_member *member, const char *key,
                        rf_request request) {
    if (member && member->requested)
        return;
    if (member)
        member->requested = true;
    request.actor = rf_compose_label(c, c->resource->key);
    request.request_id = request_id_of(c);
    request.parent = c->resource->key;
    request.composition = c->composition ? c->composition->key : NULL;
    request.cause =
        request.cause ? request.cause : cause_at(c->arena, c->resource, c->resource->requested);
    rf_buf_add(&c->requests, &(rf_child_request){key, request}, sizeof(rf_child_request));
}

// Whether a new child may be handed the cloud object of a dropped child.
static bool may_inherit_object(const rf_composer *c) {
    RF_EACH_MEMBER(member, c)
        if (!member->wanted)
            return true;
    return c->resource->side_effect;
}

// Whether an edit of the Composition, or a move to another revision, adds this child as a setting
// of an object that exists already.
static bool is_added_setting(const rf_composer *c, const rf_child *wanted) {
    if (c->answer && c->resource->answer->side_effect && rf_current(c->resource)->settled)
        return wanted->manifest.kind->stakes.part_of; // the functions have changed their answer
    const char *before = rf_get_str(c->parent.status, RF_RENDERED_WITH);
    return wanted->manifest.kind->stakes.part_of && c->composition &&
           ((c->resource->settled && c->composition->source > c->resource->source) ||
            (before && !rf_eq(before, c->revision)));
}

void rf_request_child(rf_composer *c, rf_family_member *member, const rf_child *wanted) {
    const rf_resource *old = member ? member->resource : NULL;
    bool differs = !member || rf_differs(c, member, wanted);
    const rf_value *manifest = as_applied(c->arena, member, &wanted->manifest);
    add_request(
        c, member, old ? old->key : wanted->manifest.key,
        (rf_request){.op = RF_OP_APPLY,
                     .manifest = rf_json(c->arena, manifest),
                     .adopt = rf_is_adopting(c->arena, c->resource),
                     .cause = differs ? cause_of(c, old, wanted->sources) : NULL,
                     .side_effect = old ? differs && !rf_is_direct_edit(c, old)
                                        : may_inherit_object(c) || is_added_setting(c, wanted)});
}

void rf_request_unchanged(rf_composer *c, rf_family_member *member) {
    add_request(c, member, member->resource->key,
                (rf_request){.op = RF_OP_APPLY, .manifest = rf_json(c->arena, member->manifest)});
}

static const char *names_of(const rf_composer *c, const rf_family_member *member) {
    return rf_json(c->arena, rf_naming_part(c->arena, member->manifest));
}

void rf_request_deletion(rf_composer *c, rf_family_member *member, bool side_effect) {
    add_request(c, member, member->resource->key,
                (rf_request){.op = RF_OP_DELETE,
                             .manifest = names_of(c, member),
                             .cause = cause_of(c, NULL, NULL),
                             .side_effect = side_effect});
}

void rf_request_approval(rf_composer *c, rf_family_member *member) {
    add_request(c, member, member->resource->key,
                (rf_request){.op = RF_OP_APPROVE,
                             .manifest = names_of(c, member),
                             .generation = member->resource->generation});
}
