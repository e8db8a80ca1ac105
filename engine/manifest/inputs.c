// Reads the files of one request: puts manifests in their namespace, and XRDs before their claims.
#include "engine/manifest/inputs.h"

#include "engine/base/node.h"
#include "engine/spec/isolation.h"
#include "refold/event.h"

#include <string.h>

typedef struct {
    const char *name;
    rf_bytes text;
} input_file;

rf_inputs rf_inputs_new(rf_manifests *set, rf_arena *arena, rf_catalog *catalog, rf_reading reading,
                        const char *namespace) {
    *set = (rf_manifests){arena, catalog, reading, .defers = true};
    return (rf_inputs){set, catalog, namespace, .files.arena = arena};
}

static void push_problem(rf_manifests *set, const char *problem) {
    if (!set->problems)
        set->problems = rf_list(set->arena);
    rf_push(set->arena, set->problems, rf_string(set->arena, problem));
}

void rf_inputs_add_problem(rf_inputs *inputs, const char *place, const char *cause) {
    inputs->incomplete = true;
    push_problem(inputs->set, rf_format(inputs->set->arena, "%s: %s", place, cause));
}

typedef struct {
    rf_manifests *set;
    const char *file, *namespace;
} namespace_check;

// Looks at the document as written, because a validated manifest says "default" whether or not the
// file did.
static bool check_written_namespace(void *context, const rf_node *document) {
    const namespace_check *check = context;
    const rf_node *items =
        document->type == RF_NODE_LIST ? document : rf_node_get(document, "items");
    RF_CHILDREN(item, items) {
        check_written_namespace(context, item);
    }
    const rf_node *written = rf_node_get(rf_node_get(document, "metadata"), "namespace");
    const char *namespace = rf_node_text(written);
    if (!rf_blank(namespace) && !rf_eq(namespace, check->namespace))
        push_problem(
            check->set,
            rf_format(check->set->arena,
                      "%s:%d: metadata.namespace: \"%s\" differs from -n %s; leave one out",
                      check->file, written->line, namespace, check->namespace));
    return true;
}

static void move_to_namespace(rf_arena *arena, rf_manifest *manifest, const char *namespace) {
    const char *name = rf_str(rf_at(manifest->value, "metadata.name"));
    manifest->key = rf_resource_key(arena, manifest->kind, namespace, name);
    manifest->value =
        rf_with(arena, manifest->value, "metadata.namespace", rf_string(arena, namespace));
    manifest->json = rf_json(arena, manifest->value);
}

static void read_file(const rf_inputs *inputs, input_file file) {
    rf_manifests *set = inputs->set;
    size_t first = set->count;
    if (!rf_manifests_read(set, file.name, file.text) || !inputs->namespace)
        return;
    rf_syntax_error unused; // the text has just been parsed without one
    rf_read_documents(file.text, check_written_namespace,
                      &(namespace_check){set, file.name, inputs->namespace}, &unused);
    for (size_t i = first; i < set->count; i++)
        if (rf_at(set->manifests[i].value, "metadata.namespace"))
            move_to_namespace(set->arena, &set->manifests[i], inputs->namespace);
}

void rf_inputs_add(rf_inputs *inputs, const char *file, rf_bytes text) {
    input_file added = {file, text};
    rf_buf_add(&inputs->files, &added, sizeof added);
    read_file(inputs, added);
}

static bool is_xrd(const rf_manifest *manifest) {
    return rf_eq(manifest->kind->id, RF_XRD_ID);
}

// Adds the kinds of the files' XRDs to the catalogue. Returns whether there is any XRD.
static bool define_kinds(const rf_inputs *inputs) {
    const rf_manifests *set = inputs->set;
    bool any = false;
    for (size_t i = 0; i < set->count; i++) {
        if (is_xrd(&set->manifests[i]))
            rf_catalog_define(inputs->catalog, set->manifests[i].key, set->manifests[i].json,
                              RF_NONE);
        any |= is_xrd(&set->manifests[i]);
    }
    return any;
}

static void read_again(const rf_inputs *inputs, bool defers) {
    rf_manifests *set = inputs->set;
    const input_file *files = (const void *)inputs->files.data;
    *set = (rf_manifests){
        set->arena,       set->catalog,          set->reading,
        .defers = defers, .stored = set->stored, .refused_groups = set->refused_groups};
    for (size_t i = 0; i < inputs->files.size / sizeof *files; i++)
        read_file(inputs, files[i]);
}

// Reads the documents whose kinds were unknown the first time. The XRDs in the files are tried
// first, and take precedence over the XRDs in the log.
static void read_deferred(const rf_inputs *inputs, rf_kind_learner learn_kinds) {
    if (!inputs->set->deferred || inputs->incomplete)
        return;
    if (define_kinds(inputs))
        read_again(inputs, true);
    if (!inputs->set->deferred)
        return;
    learn_kinds.learn(learn_kinds.context);
    define_kinds(inputs);
    read_again(inputs, false);
}

// Gives refused claims and composites a second chance, beside their stored manifests.
static void read_as_edits(const rf_inputs *inputs) {
    rf_manifests *set = inputs->set;
    if (!set->refused_instance || !inputs->load_stored || inputs->incomplete)
        return;
    set->stored = inputs->load_stored(inputs->context);
    set->stored.namespace = inputs->namespace;
    define_kinds(inputs);
    if (rf_count(set->stored.manifests))
        read_again(inputs, false);
}

// Admission takes manifests in order, and must know a kind before it meets a resource of that kind.
static void put_xrds_first(rf_manifests *set) {
    size_t next = 0;
    for (size_t i = 0; i < set->count; i++) {
        rf_manifest manifest = set->manifests[i];
        if (!is_xrd(&manifest))
            continue;
        memmove(set->manifests + next + 1, set->manifests + next, (i - next) * sizeof manifest);
        set->manifests[next++] = manifest;
    }
}

// Admission also refuses a manifest that names another namespace's Secret. This check comes last,
// once each manifest is in its final namespace.
static void check_secret_namespaces(rf_inputs *inputs) {
    const rf_manifests *set = inputs->set;
    for (const rf_manifest *each = set->manifests; each < set->manifests + set->count; each++) {
        RF_SCRATCH(scratch);
        const char *foreign = rf_foreign_secret(&scratch, each->kind, each->value);
        if (foreign)
            rf_inputs_add_problem(inputs, rf_format(&scratch, "%s:%d", each->file, each->line),
                                  foreign);
    }
}

bool rf_inputs_finish(rf_inputs *inputs, rf_kind_learner learn_kinds) {
    read_deferred(inputs, learn_kinds);
    read_as_edits(inputs);
    put_xrds_first(inputs->set);
    check_secret_namespaces(inputs);
    return rf_manifests_finish(inputs->set) && !rf_count(inputs->set->problems);
}
