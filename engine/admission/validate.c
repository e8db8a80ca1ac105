// Validates the text of one record, and gives its canonical manifest.
#include "engine/admission/stages.h"

#include "engine/admission/patch.h"
#include "engine/manifest/checker.h"
#include "engine/manifest/packages.h"
#include "engine/resolve/family.h"
#include "engine/spec/kept.h"

enum { LONGEST_KEY = 512 };

typedef struct {
    rf_checker check;
    rf_manifest manifest;
    size_t documents;
    bool several;
    bool may_skip, skipped;
} reading;

// The key for a delete whose kind the catalogue lacks. A delete must be safe to repeat, even after
// the kind's XRD has been deleted too.
static const char *key_of_undefined(rf_checker *check, const rf_node *document) {
    rf_arena *arena = check->set->arena;
    const rf_node *metadata = rf_node_get(document, "metadata");
    const char *api_version = rf_node_get(document, "apiVersion")->text;
    rf_kind kind = {0};
    kind.id = kind.namespaced_id =
        rf_kind_id(arena, api_version, rf_node_get(document, "kind")->text);
    const char *name = rf_node_text(rf_node_get(metadata, "name"));
    const rf_kind *known = rf_kind_of_key(check->set->catalog, kind.id);
    if (name && rf_may_be_defined(api_version) &&
        (!known || known->in_cluster || rf_kind_is_gone(known)))
        return rf_one_line(
            arena,
            rf_resource_key(arena, &kind, rf_node_text(rf_node_get(metadata, "namespace")), name),
            LONGEST_KEY);
    check->set->defers = false;
    rf_checked_kind(check, &(rf_place){.node = document}, RF_KIND_OF_DOCUMENT);
    return NULL;
}

static bool take_only(void *context, const rf_node *document) {
    reading *in = context;
    in->several = in->documents++ > 0 || rf_list_items(document);
    if (in->several)
        return false;
    in->skipped = in->may_skip && rf_skip_cluster_setup(&in->check, document);
    if (in->skipped)
        return true;
    rf_checked_manifest(&in->check, document, &in->manifest);
    if (!in->manifest.kind && in->check.set->deferred)
        in->manifest.key = key_of_undefined(&in->check, document);
    return true;
}

// Returns why the part's text is refused, or NULL.
static const char *read_manifest(rf_manifests *set, rf_part *part, rf_manifest *manifest) {
    reading in = {.check = {.set = set, .file = "record", .discreet = true},
                  .may_skip = !part->refusal && !part->request.parent && !part->request.composed &&
                              !part->request.patch && part->request.op != RF_OP_APPROVE};
    rf_syntax_error why;
    if (!rf_read_documents(part->text, take_only, &in, &why))
        rf_problem_on_line(&in.check, why.line, why.error.text);
    part->skipped = in.skipped && !in.several && !in.check.faults;
    if (in.several)
        return "the value holds a List or several documents; send one manifest in each record";
    *manifest = in.manifest;
    if (!in.check.faults)
        return in.documents ? NULL : "the value is empty; send one manifest as JSON or YAML";
    // The sender of a patch never saw the text that the lines count in.
    const char *first = rf_str(rf_item(
        part->request.patch ? rf_without_lines(set->arena, set->problems) : set->problems, 0));
    return in.check.faults == 1
               ? first
               : rf_format(set->arena, "%s (and more, which `refold validate` lists)", first);
}

const char *rf_admitted_manifest(const rf_admission_gate *gate, const char *key) {
    const rf_resource *stored = rf_resource_find(gate->state, key);
    return rf_exists(stored) ? rf_newest_manifest(stored) : NULL;
}

// Reads a refused claim or composite again, beside its stored manifest.
static const char *read_as_edit(const rf_admission_gate *gate, rf_arena *arena, rf_part *part,
                                rf_manifest *manifest) {
    rf_value *stored = rf_object(arena);
    rf_set(arena, stored, manifest->key,
           rf_json_read(arena, rf_admitted_manifest(gate, manifest->key)));
    rf_manifests set = {arena, gate->catalog, .stored = {stored, gate->keys}};
    return read_manifest(&set, part, manifest);
}

static bool is_unfolded(const rf_admission_gate *gate, const char *key) {
    return gate->unfolded && rf_map_get(gate->unfolded, key);
}

// Adds the pause or the protection that a patch has set. False if that isn't known yet.
static bool add_kept(const rf_admission_gate *gate, rf_arena *arena, rf_manifest *manifest) {
    const char *stored = rf_admitted_manifest(gate, manifest->key);
    bool has_kept = rf_may_have_kept(stored);
    if ((has_kept || gate->unfolded_kept) && is_unfolded(gate, manifest->key))
        return false;
    if (has_kept) {
        manifest->value = rf_with_kept(arena, manifest->value, rf_json_read(arena, stored));
        manifest->json = rf_json(arena, manifest->value);
    }
    return true;
}

static bool validate_text(const rf_admission_gate *gate, rf_batch *batch, rf_part *part) {
    RF_SCRATCH(scratch);
    rf_op op = part->request.op;
    // A refused record is read only for its key.
    bool whole = op == RF_OP_APPLY && !part->refusal;
    rf_manifests set = {&scratch, gate->catalog, .reading = whole ? RF_READ_WHOLE : RF_READ_NAMES,
                        .defers = op == RF_OP_DELETE};
    rf_manifest manifest = {0};
    const char *fault = read_manifest(&set, part, &manifest);
    if (part->skipped) {
        const char *warning = rf_str(rf_item(rf_without_lines(&scratch, set.warnings), 0));
        part->reason = warning ? rf_strdup(&batch->arena, warning) : NULL;
        return true;
    }
    if (set.refused_instance && manifest.key) {
        if (is_unfolded(gate, manifest.key))
            return false;
        fault = read_as_edit(gate, &scratch, part, &manifest);
    }
    part->key = manifest.key ? rf_strdup(&batch->arena, manifest.key) : part->key;
    if (fault)
        rf_refuse(batch, part, RF_REFUSAL_INVALID, fault);
    if (part->refusal)
        return true;
    // A composite has added them itself, and a patch may be removing them.
    if (whole && !part->request.parent && !part->request.patch &&
        !add_kept(gate, &scratch, &manifest))
        return false;
    part->request.manifest = manifest.json ? rf_strdup(&batch->arena, manifest.json) : "";
    part->protect =
        rf_eq(rf_str(rf_at(manifest.value, "metadata.annotations[refold.io/protect]")), "true");
    return true;
}

static bool validate_patch(const rf_admission_gate *gate, rf_batch *batch, rf_part *part) {
    RF_SCRATCH(scratch);
    rf_manifests set = {&scratch, gate->catalog, .reading = RF_READ_NAMES};
    rf_manifest named = {0};
    const char *fault = read_manifest(&set, part, &named);
    part->key = named.key ? rf_strdup(&batch->arena, named.key) : part->key;
    if (fault) {
        rf_refuse(batch, part, RF_REFUSAL_INVALID, fault);
        return true;
    }
    if (is_unfolded(gate, part->key) ||
        (gate->unfolded_bridged && rf_map_get(gate->unfolded_bridged, part->key)))
        return false;
    const char *patched = rf_patched_manifest(&scratch, gate, batch, part);
    if (!patched)
        return true;
    // The part keeps its own text, since the batch may be validated again.
    rf_bytes patch = part->text;
    part->text = rf_bytes_of(patched);
    bool validated = validate_text(gate, batch, part);
    part->text = patch;
    return validated;
}

bool rf_validate_part(const rf_admission_gate *gate, rf_batch *batch, rf_part *part) {
    if (!part->text.data)
        return true;
    return part->request.patch && !part->refusal ? validate_patch(gate, batch, part)
                                                 : validate_text(gate, batch, part);
}
