// Resolves ...SecretRef fields to sealed values.
#include "engine/resolve/resolver.h"

#include "engine/resolve/connection.h"
#include "engine/spec/isolation.h"
#include "refold/secret.h"

bool rf_resolver_has_used(const rf_resolver *r, const char *key) {
    for (size_t i = 0; r->object && i < r->object->uses.count; i++)
        if (rf_eq(r->object->uses.items[i].resource, key))
            return true;
    return false;
}

// One value of a Secret, and the resources that write or generate any of that Secret.
typedef struct {
    const char *path, *key, *entry;
    const rf_resource **writers;
    size_t count;
} secret_value;

static bool is_for(const rf_generated *generated, const secret_value *wanted) {
    return rf_eq(generated->secret_key, wanted->key) && rf_eq(generated->entry, wanted->entry);
}

// A placeholder for a generated value. Its seed is a hash of the value's name, so every attempt,
// and every resource that shares the value, gets the same one.
static const rf_value *generate(const rf_resolver *r, const secret_value *wanted) {
    const char *name =
        rf_format(r->arena, "%s %s %s", rf_log_id(r->view->state), wanted->key, wanted->entry);
    return rf_string(r->arena, rf_format(r->arena, RF_GENERATED "%s}",
                                         rf_sha256_hex(r->arena, rf_bytes_of(name))));
}

// Returns false if no resource generates the value. Otherwise sets *value, to NULL if the resolver
// must wait.
static bool take_generated(rf_resolver *r, const secret_value *wanted, const rf_value **value) {
    rf_generated own = rf_generated_of(r->arena, r->spec->kind, r->spec->manifest);
    if (is_for(&own, wanted)) {
        *value = rf_only_watches(r->spec) ? NULL : generate(r, wanted);
        return true;
    }
    for (size_t i = 0; i < wanted->count; i++) {
        const rf_resource *writer = wanted->writers[i];
        rf_generated theirs =
            rf_generated_of(r->arena, rf_kind_of_key(r->view->catalog, writer->key),
                            rf_json_read(r->arena, writer->manifest));
        if (!is_for(&theirs, wanted))
            continue;
        if (!rf_source_is_ready(r, wanted->path, writer))
            return true;
        *value = rf_generated_value(r->arena, writer, &theirs);
        if (*value) {
            rf_resolver_use(r, wanted->path, writer, RF_FLOWS);
            return true;
        }
    }
    return false;
}

static void wait_for_entry(rf_resolver *r, const secret_value *wanted, bool exists) {
    const char *label = rf_resolver_label(r, wanted->key);
    if (exists)
        rf_resolver_wait(r, RF_CAUSE_VALUE_MISSING, wanted->key, false,
                         "%s: %s has no key %s; add it, or correct `key`", wanted->path, label,
                         wanted->entry);
    else
        rf_resolver_wait(r, RF_CAUSE_SOURCE_MISSING, wanted->key, false,
                         "%s: %s doesn't exist; apply it, or correct the name", wanted->path,
                         label);
    rf_push(r->arena, r->awaits, rf_string(r->arena, rf_writers_set(r->arena, wanted->key)));
}

static const rf_value *written_value(const rf_resolver *r, const secret_value *wanted,
                                     const rf_resource *writer) {
    const rf_kind *kind = rf_kind_of_key(r->view->catalog, writer->key);
    return rf_get(rf_connection_data(r->arena, kind, writer), wanted->entry);
}

// The writer to take the value from, or NULL. `secret` is the Secret's own resource, if any.
static const rf_resource *writer_of(const rf_resolver *r, const secret_value *wanted,
                                    const rf_resource *secret) {
    const rf_resource *writer = rf_connection_writer(wanted->writers, wanted->count, wanted->key);
    if (!writer || !rf_exists(secret))
        return writer;
    // A writer that is being replaced gives nothing for a while, and the old copy must not return.
    return writer != r->resource && rf_yields_to_writer(secret) &&
                   (written_value(r, wanted, writer) || rf_resolver_has_used(r, writer->key))
               ? writer
               : NULL;
}

const rf_value *rf_resolve_secret(rf_resolver *r, const char *path, const rf_value *ref,
                                  const char *namespace) {
    secret_value wanted = {path, rf_secret_key(r->arena, ref, namespace),
                           .entry = rf_get_str(ref, "key")};
    if (!wanted.key || !wanted.entry)
        return NULL;
    const rf_resource *secret = rf_resource_find(r->view->state, wanted.key);
    const rf_value *value = NULL;
    if (rf_exists(secret)) {
        if (secret->deleting && !rf_resolver_has_used(r, wanted.key)) {
            rf_resolver_wait(r, RF_CAUSE_SOURCE_DELETING, wanted.key, false,
                             "%s: %s is being deleted", path, rf_resolver_label(r, wanted.key));
            return NULL;
        }
        value = rf_get(rf_get(rf_json_read(r->arena, secret->manifest), "data"), wanted.entry);
        rf_resolver_use(r, path, secret, RF_USES);
    }
    rf_query query = {.scope = rf_writers_set(r->arena, wanted.key)};
    wanted.writers = rf_graph_select(r->view->graph, r->arena, &query, &wanted.count);
    if (rf_is_zero(value) && take_generated(r, &wanted, &value))
        return value;
    const rf_resource *writer = writer_of(r, &wanted, secret);
    if (writer) {
        if (!rf_source_is_ready(r, path, writer))
            return NULL;
        rf_resolver_use(r, path, writer, RF_FLOWS);
        const rf_value *written = written_value(r, &wanted, writer);
        value = written ? written : value;
    }
    if (!value)
        wait_for_entry(r, &wanted, writer || rf_exists(secret));
    return value;
}

static void resolve_within(rf_resolver *r, const rf_field *field, const rf_value *value,
                           const char *path) {
    if (field->secret_ref) {
        r->values = rf_with(r->arena, r->values, path,
                            rf_resolve_secret(r, path, value, r->spec->namespace));
        return;
    }
    RF_EACH(entry, field->type == RF_FIELD_MAP ? NULL : value) {
        const rf_field *inner = entry->key ? rf_field_named(field, entry->key) : field->element;
        if (!inner || !rf_count(entry->value))
            continue;
        resolve_within(r, inner, entry->value,
                       entry->key
                           ? rf_format(r->arena, "%s%s%s", path, *path ? "." : "", entry->key)
                           : rf_format(r->arena, "%s[%td]", path, entry - rf_begin(value)));
    }
}

bool rf_resolver_may_take(rf_resolver *r, const char *path, const char *source_key,
                          const rf_value *value) {
    if (rf_may_take(r->spec, source_key, value))
        return true;
    rf_resolver_wait(r, RF_CAUSE_NOT_ALLOWED, NULL, false,
                     "%s: the value is a secret of %s, which is outside the namespace %s; take it "
                     "from a Secret there",
                     path, rf_resolver_label(r, source_key), r->spec->namespace);
    return false;
}

void rf_resolve_secrets(rf_resolver *r, const rf_value *fields) {
    const char *foreign = rf_foreign_secret(r->arena, r->spec->kind, r->spec->manifest);
    if (foreign)
        rf_resolver_wait(r, RF_CAUSE_NOT_ALLOWED, NULL, false, "%s", foreign);
    if (r->spec->kind->takes_secrets)
        resolve_within(r, &r->spec->kind->for_provider, fields, "");
}

void rf_refuse_exposed_secrets(rf_resolver *r, const rf_value *inputs) {
    const rf_kind *kind = r->spec->kind;
    RF_EACH(input, inputs) {
        const rf_field *field = rf_field_named(&kind->for_provider, input->key);
        bool names = rf_has_str(kind->key, input->key) || rf_eq(input->key, "region") ||
                     rf_eq(input->key, kind->account_field) || (field && field->in_id);
        if ((names || (field && field->shared)) && rf_holds_sealed(input->value))
            rf_resolver_wait(r, RF_CAUSE_VALUE_MISSING, NULL, false,
                             "%s: %s, so it can't be kept secret; give it a value that isn't from "
                             "a Secret",
                             input->key,
                             names ? "it names the object" : "another kind's status shows it");
    }
}
