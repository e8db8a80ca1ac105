// Judges who sent a request: whether its team may send it at all, and whether the team may approve
// what it asks for. team_limits.c judges what a manifest reaches for.
#include "engine/admission/teams.h"

#include "engine/harm/reviewed.h"
#include "engine/patch/forgery.h"
#include "engine/spec/key_parts.h"
#include "engine/spec/policy.h"
#include "engine/spec/team.h"
#include "engine/spec/usage.h"
#include "refold/secret.h"

static const rf_resource *find(const rf_admission_gate *gate, const char *key) {
    const rf_resource *resource = rf_resource_find(gate->state, key);
    return rf_exists(resource) ? resource : NULL;
}

// A Plan's prunes and approvals have a parent too, but they are judged as its team's own.
static bool is_composed(const rf_request *request) {
    return request->parent && !rf_is_plan(request->parent);
}

// Sealed values.

void rf_add_proof(rf_arena *arena, struct rf_keys *keys, rf_request *request) {
    if (!rf_blank(request->team) && rf_has_sealed(request->manifest))
        request->proof = rf_key_proof(arena, keys, request->team, rf_bytes_of(request->manifest));
}

// A team may send only the tokens that the resource has already, unless it has the key anyway.
static const char *why_token_is_foreign(const rf_team_change *c) {
    const rf_request *request = &c->part->request;
    const char *known = c->stored ? rf_json(c->arena, c->old.manifest) : "";
    if (!rf_has_token_beyond(request->manifest, known) ||
        rf_is_key_proof(c->gate->keys, request->proof, c->team, c->part->text))
        return NULL;
    if (request->rollback_to)
        return "rolling back a secret needs the key file; apply the earlier value and roll back "
               "the rest by kind or with -l, or ask an administrator";
    return "it has a sealed value that may be another's; send the value itself, which the workers "
           "then seal";
}

// Approvals.

static bool is_edited(const rf_team_change *c, const char *path) {
    return !rf_equal(rf_at(c->old.manifest, path), rf_at(c->spec.manifest, path));
}

// What the request would approve by itself, in words, or NULL.
static const char *approval_within(const rf_team_change *c) {
    rf_spec spec = c->spec;
    rf_inherit_policies(c->arena, c->gate->state, c->gate->catalog, &spec);
    if (c->old.protect && !spec.protect)
        return "remove refold.io/protect; an administrator must apply that";
    bool moves_usage = c->stored && rf_is_usage(c->part->key) &&
                       (is_edited(c, "spec." RF_USED) || is_edited(c, "spec." RF_USER));
    if (moves_usage)
        return "point a Usage elsewhere; add another, and delete this one";
    rf_spec old = rf_spec_read(c->arena, spec.kind, rf_json(c->arena, c->old.manifest));
    if (c->spec.always_replace && !old.always_replace)
        return "allow replacements with refold.io/replace; remove the annotation";
    if (c->spec.always_delete && !old.always_delete)
        return "allow deletions with refold.io/delete; remove the annotation";
    return NULL;
}

static const char *why_self_approval(const rf_team_change *c) {
    const char *approval = approval_within(c);
    return approval ? rf_format(c->arena, "team %s can't approve its own changes, so it can't %s",
                                c->team, approval)
                    : NULL;
}

static void guard_approval(const rf_admission_gate *gate, rf_batch *batch, rf_part *part) {
    RF_SCRATCH(scratch);
    rf_request *request = &part->request;
    const rf_resource *resource = find(gate, part->key);
    if (!resource)
        return; // rf_guard_batch refuses it
    bool is_reviewed = rf_team_needs_review(gate->state, resource->team);
    if (!rf_team_may_approve(gate->state, gate->catalog, request->team, resource))
        rf_refuse(batch, part, RF_REFUSAL_NOT_ALLOWED,
                  rf_format(&scratch, "team %s may not approve it; ask %s", request->team,
                            is_reviewed
                                ? rf_who_approves(&scratch, gate->state, gate->catalog, resource)
                                : "an administrator"));
    // Otherwise an edit that slips in just before the approval would be approved unseen.
    if (is_reviewed && !request->generation && !resource->settled &&
        resource->observed_generation != resource->generation)
        rf_refuse(batch, part, RF_REFUSAL_OUTDATED,
                  "the manifest changed meanwhile; look again, and approve again");
    request->generation = request->generation ? request->generation : resource->generation;
}

// Applies and deletes.

static const char *why_key_is_outside(rf_arena *arena, const rf_value *rules, const rf_part *part) {
    const char *team = part->request.team, *namespace = rf_key_namespace(arena, part->key);
    if (!*namespace)
        return rf_format(arena,
                         "it has no namespace, and team %s may change only what is in its "
                         "namespaces; ask an administrator",
                         team);
    const rf_value *namespaces = rf_get(rules, "namespaces");
    if (!rf_count(namespaces))
        return rf_format(arena, "team %s has no namespaces, so it can only approve; check --team",
                         team);
    if (!rf_has_str(namespaces, namespace))
        return rf_format(arena, "team %s may not change the namespace %s; its namespaces are %s%s",
                         team, namespace, rf_json(arena, namespaces),
                         rf_eq(namespace, "default") ? ", so give -n or metadata.namespace" : "");
    if (!rf_team_allows_kind(rules, part->key))
        return rf_format(arena, "team %s may not use this kind; its kinds are %s", team,
                         rf_json(arena, rf_get(rules, "kinds")));
    return NULL;
}

static const char *why_change_is_refused(rf_arena *arena, const rf_admission_gate *gate,
                                         const rf_batch *batch, const rf_part *part,
                                         const rf_value *rules) {
    const rf_request *request = &part->request;
    if (rf_is_plan(part->key)) { // it has no namespace, and changes nothing by itself
        const rf_resource *plan = find(gate, part->key);
        return !plan || rf_eq(plan->team, request->team) ? NULL : "the Plan is not this team's";
    }
    const char *why = is_composed(request) ? NULL : why_key_is_outside(arena, rules, part);
    const rf_kind *kind = rf_kind_of_key(gate->catalog, part->key);
    if (why || !kind)
        return why;
    rf_team_change c = {arena,
                        gate,
                        batch,
                        part,
                        request->team,
                        rules,
                        find(gate, part->key),
                        .spec = rf_spec_read(arena, kind, request->manifest)};
    if (c.stored)
        c.old = rf_spec_in_force(arena, gate->state, gate->catalog, c.stored);
    if (is_composed(request))
        return request->op == RF_OP_APPLY ? rf_why_composed_outside_team(&c) : NULL;
    why = rf_why_outside_team(&c);
    if (why || request->op != RF_OP_APPLY)
        return why;
    why = why_token_is_foreign(&c);
    return why || !rf_team_needs_review(gate->state, c.team) ? why : why_self_approval(&c);
}

// Nothing that such a team asks for counts as asked for, so `decide` holds any harm in it. A
// composite passes on whether its own deletion was asked for, and an administrator's --adopt.
static void withhold_consent(rf_request *request) {
    request->side_effect |= request->op == RF_OP_APPLY || !is_composed(request);
    request->adopt &= request->parent != NULL;
}

static void guard_part(const rf_admission_gate *gate, rf_batch *batch, rf_part *part) {
    RF_SCRATCH(scratch);
    rf_request *request = &part->request;
    const rf_value *rules = rf_team_spec(&scratch, gate->state, request->team);
    const char *why = NULL;
    if (!rules && !request->parent)
        why = rf_format(&scratch, "there is no Team named %s; an administrator must apply one",
                        request->team);
    else if (request->op == RF_OP_PAUSE || request->op == RF_OP_RESUME)
        why = "only an administrator may pause or resume the log; `refold pause KIND NAME` "
              "pauses one resource";
    else if (request->manifest && request->op != RF_OP_APPROVE)
        why = why_change_is_refused(&scratch, gate, batch, part, rules);
    else if (request->manifest && !is_composed(request))
        guard_approval(gate, batch, part);
    if (why)
        rf_refuse(batch, part, RF_REFUSAL_NOT_ALLOWED, why);
    // Even a refused request of a bridge changes what the journal knows of the resource.
    if (!request->parent && !rf_team_may_change(gate->state, request->team, part->key))
        request->bridge = NULL;
    // Without a manifest, no verdict of another worker can turn the part into a change.
    if (part->refusal)
        request->manifest = NULL;
    if (rf_team_needs_review(gate->state, request->team))
        withhold_consent(request);
}

static bool awaits_fold(const rf_admission_gate *gate, const rf_batch *batch) {
    if (!gate->unfolded || !gate->unfolded->count)
        return false;
    size_t cursor = 0;
    for (const rf_resource *team; (team = rf_map_next(&gate->state->teams, &cursor));)
        if (rf_map_get(gate->unfolded, team->key))
            return true;
    for (const rf_part *part = batch->first; part; part = part->next)
        if (!part->request.parent && rf_map_get(gate->unfolded, part->key))
            return true;
    return false;
}

bool rf_guard_teams(const rf_admission_gate *gate, rf_batch *batch) {
    bool has_team = false;
    for (rf_part *part = batch->first; part; part = part->next) {
        const rf_resource *parent = part->request.parent ? find(gate, part->request.parent) : NULL;
        if (parent)
            part->request.team = *parent->team ? rf_strdup(&batch->arena, parent->team) : "";
        has_team |= !rf_blank(part->request.team);
    }
    if (has_team && awaits_fold(gate, batch))
        return false;
    for (rf_part *part = batch->first; part; part = part->next)
        if (!rf_blank(part->request.team) && !part->skipped)
            guard_part(gate, batch, part);
    return true;
}
