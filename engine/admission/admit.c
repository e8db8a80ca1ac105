// Runs admission's stages in order: validate, guard, seal, and check what is sealed against its
// XRD.
#include "engine/admission/teams.h"

#include "engine/manifest/rules.h"
#include "engine/render/secret_fields.h"
#include "refold/manifest.h"

// What the catalogue had for an XRD before the batch redefined it.
typedef struct undo {
    struct undo *earlier;
    const char *key, *manifest;
    int64_t rank;
} undo;

static undo *define_temporarily(rf_arena *arena, rf_catalog *catalog, const rf_part *xrd,
                                undo *earlier) {
    const rf_definition *had = rf_definition_at(catalog, xrd->key);
    undo *note = RF_NEW(arena, undo, 1);
    *note = (undo){earlier, xrd->key, had ? had->manifest : "", had ? had->rank : RF_NONE};
    rf_catalog_define(catalog, xrd->key, xrd->request.manifest, RF_NONE);
    return note;
}

static void seal(const rf_admission_gate *gate, const rf_value *compositions, rf_batch *batch,
                 rf_part *part) {
    RF_SCRATCH(scratch);
    rf_request *request = &part->request;
    rf_error err;
    const rf_kind *kind = rf_kind_of_key(gate->catalog, part->key);
    const char *json = rf_seal_composed(&scratch, gate->keys, gate->catalog, compositions, kind,
                                        request->manifest, &err);
    const char *sealed = json ? rf_seal_manifest(&scratch, gate->keys, kind, json, &err) : NULL;
    if (!sealed) {
        request->manifest = part->fingerprint = NULL;
        rf_refuse(batch, part, RF_REFUSAL_UNSEALABLE, err.text);
        return;
    }
    if (sealed != request->manifest)
        request->manifest = rf_strdup(&batch->arena, sealed);
    const char *fingerprint = rf_sealed_fingerprint(&scratch, sealed);
    part->fingerprint = fingerprint ? rf_strdup(&batch->arena, fingerprint) : NULL;
}

// The Compositions that the batch applies, as {KEY: manifest}.
static const rf_value *compositions_in(rf_arena *arena, const rf_batch *batch) {
    rf_value *all = rf_object(arena);
    for (const rf_part *part = batch->first; part; part = part->next)
        if (part->request.op == RF_OP_APPLY && part->request.manifest &&
            rf_starts(part->key, RF_COMPOSITION_ID "/"))
            rf_set(arena, all, part->key, rf_json_read(arena, part->request.manifest));
    return all;
}

static void seal_batch(const rf_admission_gate *gate, rf_batch *batch) {
    RF_SCRATCH(scratch);
    const rf_value *compositions = NULL;
    for (rf_part *part = batch->first; part; part = part->next) {
        if (part->request.op != RF_OP_APPLY || !part->request.manifest)
            continue;
        if (!compositions && rf_kind_of_key(gate->catalog, part->key)->definition)
            compositions = compositions_in(&scratch, batch);
        seal(gate, compositions, batch, part);
    }
}

// Whether a transition rule needs a manifest that is admitted, but not yet folded into the state.
static bool lacks_old_manifest(const rf_admission_gate *gate, const rf_batch *batch) {
    for (const rf_part *part = batch->first; gate->unfolded && part; part = part->next)
        if (part->request.op == RF_OP_APPLY && part->request.manifest &&
            rf_map_get(gate->unfolded, part->key) &&
            rf_has_transition_rules(rf_kind_of_key(gate->catalog, part->key)))
            return true;
    return false;
}

// This follows sealing, so that a sealed field can be compared with its stored value.
static void check_sealed(const rf_admission_gate *gate, rf_batch *batch) {
    for (rf_part *part = batch->first; part; part = part->next) {
        if (part->request.op != RF_OP_APPLY || !part->request.manifest)
            continue;
        const rf_kind *kind = rf_kind_of_key(gate->catalog, part->key);
        const char *old = rf_admitted_manifest(gate, part->key), *json = part->request.manifest;
        rf_error err;
        if (!rf_check_transition(kind, old, json, &err) || !rf_check_opened(gate, part, &err))
            rf_refuse(batch, part, RF_REFUSAL_INVALID, err.text);
        rf_guard_takeover(gate, batch, part);
    }
}

// A bridge's request has one record. False if the outcome of the previous one is not yet folded.
static bool guard_bridged(const rf_admission_gate *gate, rf_batch *batch) {
    rf_part *part = batch->first;
    if (!part || !part->request.bridge)
        return true;
    if ((gate->unfolded && rf_map_get(gate->unfolded, part->key)) ||
        (gate->unfolded_bridged && rf_map_get(gate->unfolded_bridged, part->key)))
        return false;
    rf_guard_bridged(gate, batch, part);
    return true;
}

static void set_skipped_aside(rf_batch *batch) {
    rf_part **link = &batch->first, **end = &batch->skipped;
    batch->last = NULL;
    for (rf_part *part; (part = *link);) {
        if (!part->skipped) {
            batch->last = part;
            link = &part->next;
            continue;
        }
        *link = part->next;
        part->next = NULL;
        *end = part;
        end = &part->next;
        batch->count--;
    }
}

static void give_verdict(rf_batch *batch) {
    for (const rf_part *part = batch->first; part && !batch->culprit; part = part->next)
        batch->culprit = part->refusal ? part : NULL;
    batch->refused = batch->culprit != NULL;
}

bool rf_admit(const rf_admission_gate *gate, rf_batch *batch) {
    RF_SCRATCH(scratch);
    undo *undos = NULL;
    bool validated = true;
    for (rf_part *part = batch->first; part && validated; part = part->next) {
        validated = rf_validate_part(gate, batch, part);
        // Later records of the batch may use its kinds. A team's XRD is about to be refused.
        if (validated && rf_applies_xrd(part) && rf_blank(part->request.team))
            undos = define_temporarily(&scratch, gate->catalog, part, undos);
    }
    bool judged = validated && !lacks_old_manifest(gate, batch) && rf_guard_teams(gate, batch) &&
                  guard_bridged(gate, batch) && rf_guard_plans(gate, batch) &&
                  rf_guard_batch(gate, batch);
    if (judged) {
        set_skipped_aside(batch);
        seal_batch(gate, batch);
        check_sealed(gate, batch);
    }
    for (; undos; undos = undos->earlier)
        rf_catalog_define(gate->catalog, undos->key, undos->manifest, undos->rank);
    if (judged)
        give_verdict(batch);
    return judged;
}
