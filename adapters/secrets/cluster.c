#include "adapters/secrets/cluster.h"

typedef struct {
    rf_arena *arena;
    rf_keys *keys;
    const rf_object_history *history;
    rf_error *err;
} sealer;

// A position in the object, with the values that were last written and last read there.
typedef struct {
    const rf_value *written, *seen;
    bool in_secret; // under a Secret's data or stringData
} place;

static bool opens_to(const sealer *s, const rf_value *known, const char *text) {
    rf_error unused;
    return rf_str(known) && rf_unseal_value(s->arena, s->keys, &known, &unused) &&
           rf_eq(rf_str(known), text);
}

// A manifest's value may be a token already, or have one inside, as after a Composition's combine.
static const rf_value *seal_whole(const sealer *s, const rf_value *value) {
    rf_bytes clear = rf_bytes_of(value->string), opened;
    rf_error unused;
    bool is_read = s->history->shows_secret != NULL;
    if (!is_read && rf_eq(value->string, RF_REDACTED)) {
        rf_fail(s->err, RF_BAD_INPUT, "a secret was redacted; give its real value");
        return NULL;
    }
    if (!is_read && rf_has_sealed(value->string)) {
        if (rf_eq(rf_redacted(s->arena, value->string), RF_REDACTED))
            return value;
        if (rf_unseal(s->arena, s->keys, value->string, &opened, &unused))
            clear = opened;
    }
    return rf_string(s->arena, rf_seal(s->arena, s->keys, clear, s->err));
}

static const rf_value *seal_text(const sealer *s, place at, const rf_value *value) {
    const char *text = value->string;
    if (!*text)
        return value;
    // Old tokens are kept, so that a key rotation doesn't look like a change.
    bool is_as_written = opens_to(s, at.written, text);
    if (is_as_written && (rf_holds_sealed(at.written) || !at.in_secret))
        return at.written;
    if (rf_holds_sealed(at.seen) && opens_to(s, at.seen, text))
        return at.seen;
    // A text that looks like a token is sealed too, or it would be opened as one.
    const rf_object_history *history = s->history;
    bool hides = at.in_secret || rf_holds_sealed(at.written) || rf_is_copy_of_secret(text) ||
                 (history->shows_secret &&
                  (rf_has_sealed(text) || history->shows_secret(history->context, text)));
    return hides ? seal_whole(s, value) : value;
}

// The earlier version of a list or an object, in which to look its entries up.
typedef struct {
    const rf_value *container;
    rf_value *by_name; // of a list's items
} earlier;

static earlier earlier_of(rf_arena *arena, const rf_value *container) {
    earlier known = {container, rf_object(arena)};
    RF_EACH(item, rf_is(container, RF_LIST) ? container : NULL)
        if (rf_get_str(item->value, "name"))
            rf_add_unsorted(arena, known.by_name, rf_get_str(item->value, "name"), item->value);
    rf_sort_keys(known.by_name);
    return known;
}

// The cluster may add to a list or reorder it, so items that have names are matched by name.
static const rf_value *counterpart(earlier known, const rf_entry *entry, size_t index) {
    if (entry->key)
        return rf_get(known.container, entry->key);
    const char *name = rf_get_str(entry->value, "name");
    const rf_value *same_index = rf_item(known.container, index);
    bool has_moved = name && !rf_eq(rf_get_str(same_index, "name"), name) &&
                     !rf_holds_sealed(rf_get(same_index, "name"));
    return has_moved ? rf_get(known.by_name, name) : same_index;
}

static const rf_value *seal_at(const sealer *s, place at, const rf_value *value) {
    if (rf_str(value))
        return seal_text(s, at, value);
    if (!rf_count(value))
        return value;
    rf_value *sealed = rf_edit(s->arena, value);
    earlier written = earlier_of(s->arena, at.written), seen = earlier_of(s->arena, at.seen);
    for (size_t i = 0; i < sealed->count; i++) {
        rf_entry *each = &sealed->entries[i];
        bool is_data =
            rf_is_secret(value) && (rf_eq(each->key, "data") || rf_eq(each->key, "stringData"));
        place inner = {counterpart(written, each, i), counterpart(seen, each, i),
                       at.in_secret || is_data};
        each->value = seal_at(s, inner, each->value);
        if (!each->value)
            return NULL;
    }
    return sealed;
}

const rf_value *rf_seal_cluster_object(rf_arena *arena, rf_keys *keys, const rf_value *value,
                                       rf_object_history history, rf_error *err) {
    sealer s = {arena, keys, &history, err};
    return seal_at(&s, (place){.written = history.written, .seen = history.seen}, value);
}
