// Refuses requests that are valid in themselves but unsafe in the current state, such as deleting a
// protected resource.
#include "engine/admission/stages.h"

#include "engine/admission/definitions.h"
#include "engine/admission/patch.h"
#include "engine/harm/in_use.h"
#include "engine/harm/sources.h"
#include "engine/spec/isolation.h"
#include "engine/spec/kept.h"
#include "engine/spec/label.h"
#include "engine/spec/lineage.h"
#include "engine/spec/policy.h"
#include "engine/spec/team.h"
#include "engine/state/copies.h"

#include <inttypes.h>
#include <string.h>

#define POLICY "spec.deletionPolicy"

typedef struct {
    const rf_admission_gate *gate;
    rf_batch *batch;
    rf_view view;
    rf_map deleted; // the keys that the batch deletes
    rf_map later;   // the keys that the batch applies after the current part, or rolls back
} guard;

static const char *label(rf_arena *arena, const guard *g, const char *key) {
    return rf_distinct_label(arena, g->gate->catalog, g->view.state, key);
}

// The resource, or NULL if it doesn't exist or its kind is unknown.
static const rf_resource *find(const rf_admission_gate *gate, const char *key) {
    const rf_resource *resource = key ? rf_resource_find(gate->state, key) : NULL;
    return rf_exists(resource) && rf_kind_of_key(gate->catalog, key) ? resource : NULL;
}

static const char *parent_key(rf_arena *arena, const rf_admission_gate *gate,
                              const rf_resource *child) {
    return child ? rf_parent_key(arena, gate->catalog, rf_json_read(arena, child->manifest)) : NULL;
}

// The delete request's spec. An unknown deletionPolicy may be a typo, so it counts as Orphan,
// unless it is the applied one, as a CRD's Retain or WipeOut may be.
static rf_spec spec_of_delete(rf_arena *arena, const rf_value *given, const rf_spec *in_force) {
    const rf_value *policy = rf_at(given, POLICY);
    if (policy && !rf_eq(rf_str(policy), "Delete") &&
        !rf_equal(policy, rf_at(in_force->manifest, POLICY)))
        given = rf_with(arena, given, POLICY, rf_string(arena, "Orphan"));
    return rf_spec_read(arena, in_force->kind, given ? rf_json(arena, given) : NULL);
}

// Names a safeguard that the delete request's manifest has and the applied manifest lacks, or gives
// NULL. The user probably believes that the safeguard is in force.
static const char *unapplied_safeguard(rf_arena *arena, const rf_part *part,
                                       const rf_spec *in_force) {
    const rf_value *manifest = rf_json_read(arena, part->request.manifest);
    rf_spec given = spec_of_delete(arena, manifest, in_force);
    if (given.protect)
        return "refold.io/protect";
    if (given.paused && !in_force->paused)
        return "a pause";
    if (!rf_get(given.manifest, "spec") || given.may_delete || !in_force->may_delete)
        return NULL;
    const char *policy = rf_str(rf_at(manifest, POLICY));
    if (!policy)
        return "managementPolicies without Delete";
    return rf_format(arena, "deletionPolicy: %s", in_force->kind->in_cluster ? policy : "Orphan");
}

// The composite that owns the resource, if that composite is not being deleted and so might
// recreate the resource. Otherwise NULL.
static const rf_resource *staying_parent(rf_arena *arena, const guard *g,
                                         const rf_resource *resource) {
    const rf_resource *parent = find(g->gate, parent_key(arena, g->gate, resource));
    bool stays = parent && !parent->deleting && !rf_map_get(&g->deleted, parent->key);
    return stays && !resource->deleting ? parent : NULL;
}

// The Usage that refuses the delete, or NULL. A delete is admitted, and waits, if the Usage is to
// go too or has replayDeletion. So is a composite's, since the composite would only ask again.
static const rf_usage_link *refusing_usage(rf_arena *arena, const guard *g, const rf_part *part) {
    const rf_resource *resource = find(g->gate, part->key);
    if (!g->gate->graph || !resource || part->request.op != RF_OP_DELETE || part->request.parent ||
        !part->request.manifest || rf_is_leaving(resource))
        return NULL;
    for (const rf_usage_link *link = rf_usages_with(arena, &g->view, resource, RF_USED); link;
         link = link->next)
        if (!rf_true(rf_at(link->spec.manifest, "spec.replayDeletion")) &&
            !rf_usage_will_go(arena, &g->view, link, &g->deleted))
            return link;
    return NULL;
}

// `above` is the key of the ancestor that imposes the protection, or NULL.
static const char *why_protected(rf_arena *arena, const guard *g, const rf_part *part,
                                 const char *above) {
    const char *key = above ? above : part->key, *name = label(arena, g, key);
    const char *team = part->request.team;
    bool may_lift = !rf_team_needs_review(g->gate->state, team) &&
                    rf_team_may_change(g->gate->state, team, key);
    const char *flag = may_lift && !rf_blank(team) ? rf_format(arena, " --team %s", team) : "";
    const char *remedy =
        rf_is_kept(rf_json_read(arena, rf_admitted_manifest(g->gate, key)), RF_PROTECT_ANNOTATION)
            ? rf_format(arena, "run `refold annotate %s " RF_PROTECT_ANNOTATION "-%s`", name, flag)
            : rf_format(arena, "apply %s without the annotation " RF_PROTECT_ANNOTATION,
                        above ? "that" : "it");
    if (!may_lift)
        remedy = rf_format(arena, "an administrator must %s", remedy);
    return above ? rf_format(arena, "it is part of %s, which is protected; %s first", name, remedy)
                 : rf_format(arena, "it is protected; %s first", remedy);
}

static void guard_delete(const guard *g, rf_part *part) {
    RF_SCRATCH(scratch);
    const rf_resource *resource = find(g->gate, part->key);
    if (!resource)
        return;
    rf_spec spec = rf_spec_in_force(&scratch, g->gate->state, g->gate->catalog, resource);
    if (spec.protect)
        rf_refuse(g->batch, part, RF_REFUSAL_PROTECTED,
                  why_protected(&scratch, g, part, spec.protected_by));
    const rf_usage_link *usage = refusing_usage(&scratch, g, part);
    if (usage)
        rf_refuse(g->batch, part, RF_REFUSAL_PROTECTED,
                  rf_format(&scratch, "it %s", rf_in_use_words(&scratch, &g->view, usage)));
    const char *safeguard = unapplied_safeguard(&scratch, part, &spec);
    if (safeguard)
        rf_refuse(g->batch, part, RF_REFUSAL_UNAPPLIED,
                  rf_format(&scratch,
                            "this manifest has %s, which the applied one lacks; apply it first, or "
                            "to go by the applied one, delete by name",
                            safeguard));
    const rf_resource *parent = staying_parent(&scratch, g, resource);
    if (!parent || part->request.composed)
        return;
    // The delete says that it comes from the parent composite, but any client can send those
    // headers. So the delete is marked as a side effect, and needs approval if it does harm.
    if (rf_eq(part->request.parent, parent->key))
        part->request.side_effect = true;
    else
        rf_refuse(g->batch, part, RF_REFUSAL_COMPOSED,
                  rf_format(&scratch,
                            "it is part of %s, which may make it again, empty; delete or change "
                            "that, or pass --composed (the header composed: true)",
                            label(&scratch, g, parent->key)));
}

// A namespaced resource may use only its own namespace's Secrets. A composed resource that breaks
// the rule is admitted and then held instead, so that its claim's status shows why.
static void guard_namespace(const guard *g, rf_part *part) {
    RF_SCRATCH(scratch);
    bool namespaced = strchr(part->key, '/') != strrchr(part->key, '/');
    if (!namespaced || part->request.parent)
        return;
    const char *foreign = rf_foreign_secret(&scratch, rf_kind_of_key(g->gate->catalog, part->key),
                                            rf_json_read(&scratch, part->request.manifest));
    if (foreign)
        rf_refuse(g->batch, part, RF_REFUSAL_NOT_ALLOWED, foreign);
}

static void guard_apply(guard *g, rf_part *part) {
    rf_error err;
    guard_namespace(g, part);
    rf_map_remove(&g->later, part->key);
    if (!rf_check_redefinition(g->gate, &g->later, part->key, part->request.manifest, &err))
        rf_refuse(g->batch, part, RF_REFUSAL_INVALID, err.text);
    if (rf_map_get(&g->deleted, part->key))
        rf_refuse(g->batch, part, RF_REFUSAL_INVALID,
                  "the request both applies and deletes it; send two requests");
}

static void guard_approved_sources(const guard *g, rf_part *part, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    int64_t last = rf_last_edit_with_sources(&g->view, resource);
    if (last >= part->request.seen)
        rf_refuse(g->batch, part, RF_REFUSAL_OUTDATED,
                  rf_format(&scratch,
                            "one of its sources changed meanwhile; look again, and approve with "
                            "--seen %" PRId64,
                            last + 1));
}

// A composite's `seen` is its fence, and says nothing of sources.
static bool approves_what_was_seen(const rf_request *request) {
    return request->op == RF_OP_APPROVE && request->seen && !request->parent;
}

static void guard_approve(const guard *g, rf_part *part) {
    const rf_resource *resource = find(g->gate, part->key);
    int64_t generation = part->request.generation;
    if (!resource)
        rf_refuse(g->batch, part, RF_REFUSAL_OUTDATED, "there is no such resource");
    else if (generation && generation != resource->generation)
        rf_refuse(g->batch, part, RF_REFUSAL_OUTDATED,
                  "the manifest changed meanwhile; look again, and approve again");
    else if (approves_what_was_seen(&part->request))
        guard_approved_sources(g, part, resource);
}

// A rollback is worked out from the resource as its sender read it, and must not undo a later edit.
static void guard_rollback(const guard *g, rf_part *part) {
    const rf_resource *resource = rf_resource_find(g->gate->state, part->key);
    if (rf_was_applied(resource) && resource->source >= part->request.seen)
        rf_refuse(g->batch, part, RF_REFUSAL_OUTDATED,
                  "another request changed it meanwhile; look at its history, and roll back again");
}

static bool is_unfolded(const rf_admission_gate *gate, const char *key) {
    return gate->unfolded && rf_map_get(gate->unfolded, key);
}

static bool is_applied_already(const rf_admission_gate *gate, const rf_part *part) {
    const rf_resource *resource = find(gate, part->key);
    return resource && !is_unfolded(gate, part->key) &&
           rf_eq(resource->manifest, part->request.manifest);
}

static bool can_judge_apply(const rf_admission_gate *gate, const rf_part *part) {
    if (rf_applies_xrd(part)) // an XRD is checked against all of its claims and composites
        return is_applied_already(gate, part);
    if (rf_starts(part->key, RF_COMPOSITION_ID "/"))
        return !is_unfolded(gate, part->key);
    // The Compositions say which fields of a claim or a composite must be sealed.
    return !gate->unfolded_composition || !rf_kind_of_key(gate->catalog, part->key)->definition;
}

// Whether every change that guarding and sealing this part depend on has been folded into the
// state.
static bool can_be_guarded(const rf_admission_gate *gate, const rf_part *part) {
    RF_SCRATCH(scratch);
    if (!gate->unfolded || !gate->unfolded->count || !part->request.manifest)
        return true;
    if (approves_what_was_seen(&part->request)) // any change may be to a source
        return false;
    if (part->request.rollback_to && is_unfolded(gate, part->key))
        return false;
    if (part->request.op == RF_OP_APPLY)
        return can_judge_apply(gate, part);
    if (gate->unfolded_usage && part->request.op == RF_OP_DELETE && !part->request.parent)
        return false;
    const char *key = part->key;
    for (int depth = 0; key && depth < RF_MOST_ANCESTORS; depth++) {
        if (is_unfolded(gate, key))
            return false;
        key = parent_key(&scratch, gate, find(gate, key));
    }
    return true;
}

// Whether a Usage would refuse the batch, while a change that may lift that is not yet folded.
static bool is_refusal_in_doubt(const guard *g) {
    RF_SCRATCH(scratch);
    const rf_map *unfolded = g->gate->unfolded;
    for (const rf_part *part = g->batch->first; part && unfolded && unfolded->count;
         part = part->next)
        if (refusing_usage(&scratch, g, part))
            return true;
    return false;
}

bool rf_guard_batch(const rf_admission_gate *gate, rf_batch *batch) {
    for (const rf_part *part = batch->first; part; part = part->next)
        if (!can_be_guarded(gate, part))
            return false;
    rf_refuse_overlapping_patches(batch);
    guard g = {.gate = gate,
               .batch = batch,
               .view = {.state = gate->state, .graph = gate->graph, .catalog = gate->catalog}};
    for (rf_part *part = batch->first; part; part = part->next) {
        if (part->request.op == RF_OP_DELETE && part->request.manifest)
            rf_map_put(&g.deleted, part->key, part);
        if ((part->request.op == RF_OP_APPLY || part->request.rollback_to) &&
            part->request.manifest)
            rf_map_put(&g.later, part->key, part);
    }
    bool judged = !is_refusal_in_doubt(&g);
    for (rf_part *part = batch->first; part && judged; part = part->next) {
        if (!part->request.manifest)
            continue;
        if (part->request.rollback_to)
            guard_rollback(&g, part);
        if (part->request.op == RF_OP_APPLY)
            guard_apply(&g, part);
        else if (part->request.op == RF_OP_DELETE)
            guard_delete(&g, part);
        else
            guard_approve(&g, part);
    }
    rf_map_free(&g.deleted);
    rf_map_free(&g.later);
    return judged;
}
