// Picks the resources that a rollback covers, and makes a record for each that isn't as it was.
#include "engine/rollback/rollback.h"

#include "engine/catalog/cluster_kinds.h"
#include "engine/harm/reviewed.h"
#include "engine/plan/prune.h"
#include "engine/rollback/applied.h"
#include "engine/rollback/losses.h"
#include "engine/spec/kept.h"
#include "engine/spec/label.h"
#include "engine/spec/lineage.h"
#include "engine/spec/team.h"
#include "refold/secret.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    rf_rollback *rollback;
    const rf_state *state;
    const rf_catalog *catalog;
    rf_arena *arena;
    rf_map covered; // of rf_resource, by key
} draft;

static const char *label(const draft *d, const char *key) {
    return rf_distinct_label(d->arena, d->catalog, d->state, key);
}

static void keep(const draft *d, const char *key, const char *message) {
    rf_rollback_remark(d->rollback, d->state, d->rollback->kept, key, message);
}

// Either may be NULL.
static bool mean_the_same(const char *a, const char *b) {
    RF_SCRATCH(scratch);
    return rf_eq(a, b) ||
           (a && b && rf_eq(rf_sealed_meaning(&scratch, a), rf_sealed_meaning(&scratch, b)));
}

static bool has_changed(const draft *d, const rf_resource *resource) {
    return !mean_the_same(rf_past_manifest(d->rollback->past, resource->key),
                          rf_standing_manifest(resource));
}

// Which resources are covered.

static bool has_labels(const rf_selector *selector, const char *manifest) {
    RF_SCRATCH(scratch);
    return !rf_blank(manifest) &&
           (!selector || rf_selector_matches(
                             selector, rf_at(rf_json_read(&scratch, manifest), "metadata.labels")));
}

static bool is_selected(const draft *d, const rf_resource *resource) {
    const rf_selector *selector = d->rollback->search->selector;
    const char *now = rf_standing_manifest(resource);
    return has_labels(selector, rf_past_manifest(d->rollback->past, resource->key)) ||
           has_labels(selector, now ? now : resource->manifest);
}

static const char *composer_of(const draft *d, const rf_resource *resource) {
    const rf_past_resource *then = rf_map_get(&d->rollback->past->resources, resource->key);
    if (then && then->composer)
        return then->composer;
    return rf_exists(resource) ? rf_composer_of(d->arena, d->catalog, d->state, resource->manifest)
                               : NULL;
}

static bool follows_cluster(const rf_resource *resource) {
    const rf_bridged *bridged = resource->bridged;
    for (const rf_cluster_copy *copy = bridged ? bridged->copies : NULL; copy; copy = copy->next)
        if (copy->leads)
            return !bridged->overridden;
    return false;
}

// Whether the resource says who may do what with the log, and the user gave no kind.
static bool is_unnamed_setting(const rf_search *search, const char *key) {
    return !search->targets->ids &&
           (rf_starts(key, RF_TEAM_ID "/") || rf_starts(key, RF_DELEGATION_ID "/"));
}

// Why the resource's manifest is no business of this rollback, or NULL.
static const char *why_not_own(const draft *d, const rf_resource *resource) {
    const char *team = d->rollback->team, *composer = composer_of(d, resource);
    if (composer)
        return rf_format(d->arena, "it is part of %s; roll back that, or its Composition",
                         label(d, composer));
    if (rf_is_plan(resource->key))
        return "it is a saved plan, which runs only once";
    return team && !rf_team_may_change(d->state, team, resource->key)
               ? rf_format(d->arena, "team %s may not change it", team)
               : NULL;
}

static const char *why_left_alone(const draft *d, const rf_resource *resource) {
    if (follows_cluster(resource))
        return "it follows an object in a Kubernetes cluster; roll it back there";
    return is_unnamed_setting(d->rollback->search, resource->key)
               ? "it is a setting of the log, which is rolled back only if you name its kind"
               : NULL;
}

// What is asked for.

// An old manifest must not lift a protection that a person has added since, nor bring back a
// standing approval that a person has withdrawn: either would let the rollback approve its own
// harm.
static const char *with_safeguards(const draft *d, const rf_resource *resource, const char *old) {
    static const char *const approvals[] = {"refold.io/replace", "refold.io/delete"};
    RF_SCRATCH(scratch);
    const char *standing = rf_standing_manifest(resource);
    if (!old || !rf_exists(resource) || rf_eq(old, standing))
        return old;
    const rf_value *now = rf_json_read(&scratch, standing ? standing : resource->manifest);
    const rf_value *stated = rf_json_read(&scratch, old);
    const rf_value *then = rf_with_kept(&scratch, stated, now); // as admission will
    rf_value *annotations = rf_edit(&scratch, rf_at(then, "metadata.annotations"));
    size_t remarks = rf_count(d->rollback->kept);
    const rf_value *had = rf_at(stated, "metadata.annotations");
    if (rf_is_kept(then, RF_PAUSE_ANNOTATION) && !rf_get(had, RF_PAUSE_ANNOTATION))
        keep(d, resource->key,
             rf_format(d->arena, "it stays " RF_KEPT_PAUSE_TEXT, label(d, resource->key)));
    if (resource->protect && !rf_eq(rf_get_str(had, RF_PROTECT_ANNOTATION), "true")) {
        rf_set_str(&scratch, annotations, RF_PROTECT_ANNOTATION, "true");
        keep(d, resource->key, "it keeps " RF_PROTECT_ANNOTATION ", which was added since");
    }
    for (size_t i = 0; i < RF_COUNT(approvals); i++) {
        if (!rf_get(annotations, approvals[i]) ||
            rf_get(rf_at(now, "metadata.annotations"), approvals[i]))
            continue;
        rf_set(&scratch, annotations, approvals[i], NULL);
        keep(d, resource->key,
             rf_format(d->arena, "it stays without %s, which was removed since", approvals[i]));
    }
    if (remarks == rf_count(d->rollback->kept))
        return old;
    const rf_value *kept = rf_count(annotations) ? annotations : NULL;
    return rf_json(d->arena, rf_with(&scratch, then, "metadata.annotations", kept));
}

// A manifest with a secret that won't open would take the place of one that works.
static bool check_secrets(const draft *d, const char *key, const char *manifest, rf_error *err) {
    RF_SCRATCH(scratch);
    rf_bytes clear;
    return !d->rollback->keys || !rf_has_sealed(manifest) ||
           rf_unseal(&scratch, d->rollback->keys, manifest, &clear, err) ||
           rf_wrap(err, "%s can't come back, so nothing is rolled back", label(d, key));
}

static bool add_record(const draft *d, const rf_resource *resource, rf_error *err) {
    rf_rollback *rollback = d->rollback;
    const char *wanted =
        with_safeguards(d, resource, rf_past_manifest(rollback->past, resource->key));
    bool differs = !mean_the_same(wanted, rf_standing_manifest(resource));
    // Asking again for unfinished work changes nothing, but makes the command wait for it.
    bool is_unfinished = rf_exists(resource) && !resource->settled;
    if (!differs && !is_unfinished)
        return true;
    if (wanted && differs && !check_secrets(d, resource->key, wanted, err))
        return false;
    rf_request request = {.op = wanted ? RF_OP_APPLY : RF_OP_DELETE,
                          .manifest = wanted ? wanted : rf_naming_manifest(d->arena, resource),
                          .rollback_to = rollback->past->time,
                          .seen = resource->source + 1};
    rollback->records[rollback->count++] = (rf_dry_record){resource->key, request};
    rollback->deletions += !wanted;
    return true;
}

// Admission reads a claim with the XRDs that come before it in the request.
static int rank_of(const rf_dry_record *record) {
    if (record->request.op == RF_OP_DELETE)
        return 3;
    return rf_starts(record->key, RF_XRD_ID "/")           ? 0
           : rf_starts(record->key, RF_COMPOSITION_ID "/") ? 1
                                                           : 2;
}

static int by_rank(const void *a, const void *b) {
    const rf_dry_record *x = a, *y = b;
    return rank_of(x) != rank_of(y) ? rank_of(x) - rank_of(y) : strcmp(x->key, y->key);
}

// A claim that is rolled back without its Composition is rendered as it would be today.
static void note_compositions(const draft *d) {
    rf_map types = {0};
    size_t cursor = 0;
    for (rf_resource *each; (each = rf_map_next(&d->covered, &cursor));) {
        const rf_kind *kind = rf_kind_of_key(d->catalog, each->key);
        if (kind && kind->definition && rf_past_manifest(d->rollback->past, each->key))
            rf_map_put(&types, kind->definition->composite->id, each);
    }
    for (size_t i = 0; i < d->state->resource_count && types.count; i++) {
        RF_SCRATCH(scratch);
        const rf_resource *each = d->state->resources[i];
        if (!rf_starts(each->key, RF_COMPOSITION_ID "/") || !rf_exists(each) ||
            rf_map_get(&d->covered, each->key) || !has_changed(d, each))
            continue;
        const rf_value *type =
            rf_at(rf_json_read(&scratch, each->manifest), "spec.compositeTypeRef");
        if (rf_map_get(&types, rf_type_id(&scratch, type)))
            keep(d, each->key,
                 "it has changed since and isn't rolled back, so its composites may differ");
    }
    rf_map_free(&types);
}

static bool cover(draft *d, const rf_resource *resource, rf_error *err) {
    const char *foreign = why_not_own(d, resource);
    const char *why = foreign ? foreign : why_left_alone(d, resource);
    if (why && d->rollback->search->named)
        return rf_fail(err, RF_BAD_INPUT, "%s: %s", label(d, resource->key), why);
    if (why && !foreign && has_changed(d, resource))
        keep(d, resource->key, why);
    if (why)
        return true;
    rf_map_put(&d->covered, resource->key, (void *)resource);
    return add_record(d, resource, err);
}

static bool cover_all(draft *d, const rf_matches *found, rf_error *err) {
    const rf_search *search = d->rollback->search;
    for (size_t i = 0; i < found->count; i++)
        if ((search->named || is_selected(d, found->resources[i])) &&
            !cover(d, found->resources[i], err))
            return false;
    if (d->covered.count || rf_count(d->rollback->kept))
        return true;
    return rf_fail(err, RF_BAD_INPUT, "no %s matches, either then or now%s",
                   d->rollback->team ? "manifest of the team" : "applied manifest",
                   search->all_namespaces ? "" : "; -A looks in every namespace");
}

bool rf_rollback_prepare(rf_rollback *rollback, const rf_state *state, rf_error *err) {
    // Every resource of the past is still in the state, if only as a tombstone.
    rf_search search = *rollback->search;
    search.with_deleted = true;
    search.selector = NULL;
    rf_matches found;
    if (!rf_search_run(&search, state, &found, err))
        return false;
    if (rf_count(found.missing))
        return rf_fail(err, RF_BAD_INPUT, "%s", rf_str(rf_item(found.missing, 0)));
    draft d = {rollback, state, search.catalog, .arena = search.arena};
    rollback->records = RF_NEW(d.arena, rf_dry_record, found.count + 1);
    rollback->losses = rf_list(d.arena);
    rollback->kept = rf_list(d.arena);
    bool covered = cover_all(&d, &found, err);
    if (covered) {
        qsort(rollback->records, rollback->count, sizeof *rollback->records, by_rank);
        note_compositions(&d);
        rf_find_losses(rollback, state, &d.covered);
    }
    rf_map_free(&d.covered);
    return covered;
}
