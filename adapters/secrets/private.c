// Seals what is read from private fields.
#include "adapters/secrets/private.h"

#include <string.h>

typedef struct {
    rf_arena *arena;
    rf_keys *keys;
    rf_value *given; // the set of strings that the manifest or the inputs give in clear
    bool was_sealed; // the field's last observation held a sealed value
} sealer;

bool rf_has_private_part(const rf_field *field) {
    for (size_t i = 0; field && i < field->field_count; i++)
        if (rf_has_private_part(&field->fields[i]))
            return true;
    return field && (field->privacy || rf_has_private_part(field->element));
}

static void note_clear_strings(const sealer *s, const rf_value *value) {
    RF_EACH(entry, value)
        note_clear_strings(s, entry->value);
    if (rf_str(value))
        rf_set(s->arena, s->given, value->string, rf_null());
}

// A URL can carry credentials before its host (user:password@) or in its query.
static bool may_hold_credentials(const char *url) {
    const char *host = strstr(url, "://");
    return host && (memchr(host + 3, '@', strcspn(host + 3, "/")) || strchr(host, '?'));
}

static const rf_value *seal_text(const sealer *s, rf_privacy privacy, const rf_value *read) {
    const char *text = read->string;
    bool hides = privacy == RF_PRIVATE ||
                 (privacy == RF_PRIVATE_URL && (s->was_sealed || may_hold_credentials(text)));
    if (!hides || !*text || rf_has_sealed(text) || rf_get(s->given, text))
        return read;
    rf_error unused;
    const char *sealed = rf_seal(s->arena, s->keys, rf_bytes_of(text), &unused);
    return rf_string(s->arena, sealed ? sealed : RF_WITHHELD);
}

static const rf_value *seal_within(const sealer *s, const rf_field *field, rf_privacy privacy,
                                   const rf_value *read) {
    privacy = field && field->privacy ? field->privacy : privacy;
    if (rf_str(read))
        return seal_text(s, privacy, read);
    if (!rf_count(read))
        return read;
    rf_value *sealed = rf_edit(s->arena, read);
    for (rf_entry *each = sealed->entries; each < sealed->entries + sealed->count; each++) {
        const rf_field *inner = field && field->element ? field->element
                                : each->key             ? rf_field_named(field, each->key)
                                            : field; // an object written as a one-item list
        each->value = seal_within(s, inner, privacy, each->value);
    }
    return sealed;
}

const rf_value *rf_seal_private(rf_arena *arena, rf_keys *keys, const rf_task *task,
                                const rf_field *field, const rf_value *read) {
    sealer s = {arena, keys, rf_object(arena),
                rf_holds_sealed(rf_get(task->observed, field->name))};
    note_clear_strings(&s, rf_get(task->inputs, field->name));
    note_clear_strings(&s, rf_get(task->stated, field->name));
    return seal_within(&s, field, RF_PUBLIC, read);
}

static const rf_value *readable_part(rf_arena *arena, rf_keys *keys, const rf_value *value) {
    rf_error unused;
    const rf_value *opened = value;
    if (rf_unseal_value(arena, keys, &opened, &unused))
        return value;
    if (!rf_count(value))
        return NULL;
    rf_value *kept = rf_is(value, RF_LIST) ? rf_list(arena) : rf_object(arena);
    RF_EACH(each, value) {
        const rf_value *part = readable_part(arena, keys, each->value);
        if (each->key)
            rf_set(arena, kept, each->key, part);
        else
            rf_push(arena, kept, part);
    }
    return kept;
}

void rf_drop_unreadable(rf_arena *arena, rf_keys *keys, rf_task *task) {
    const rf_field *all = &task->kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++) {
        if (!rf_has_private_part(field))
            continue;
        const rf_value *seen = rf_get(task->observed, field->name);
        if (rf_holds_sealed(seen)) {
            rf_value *observed = rf_edit(arena, task->observed);
            rf_set(arena, observed, field->name, readable_part(arena, keys, seen));
            task->observed = observed;
        }
        const rf_value *from = rf_get(rf_get(task->changes, field->name), "from");
        if (rf_holds_sealed(from)) {
            rf_value *change = rf_edit(arena, rf_get(task->changes, field->name));
            rf_set(arena, change, "from", readable_part(arena, keys, from));
            task->changes = rf_with(arena, task->changes, field->name, change);
        }
    }
}
