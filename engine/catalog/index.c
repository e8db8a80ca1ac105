// Builds and searches the index of kinds' names.
#include "engine/catalog/index.h"

#include "refold/map.h"

#include <string.h>

static uint32_t add_text(rf_buf *text, const char *string) {
    uint32_t offset = (uint32_t)text->size;
    rf_buf_add(text, string, strlen(string) + 1);
    return offset;
}

// Adds a slot to `slots` for each of one kind's distinct words.
static void add_words(rf_buf *text, rf_buf *slots, const rf_value *words, size_t position) {
    rf_value *distinct = rf_object(text->arena);
    RF_EACH(word, words)
        rf_set(text->arena, distinct, rf_lower(text->arena, rf_str(word->value)), word->value);
    RF_EACH(word, distinct) {
        rf_index_slot slot = {add_text(text, word->key), (uint32_t)position};
        rf_buf_add(slots, &slot, sizeof slot);
    }
}

static const rf_value *words_of(rf_arena *arena, const char *first, const char *second,
                                const rf_value *more) {
    rf_value *words = rf_list(arena);
    rf_push(arena, words, rf_string(arena, first));
    rf_push(arena, words, rf_string(arena, second));
    RF_EACH(word, more)
        rf_push(arena, words, word->value);
    return words;
}

static rf_index_table hash_table(rf_arena *arena, const char *text, const rf_buf *unplaced) {
    const rf_index_slot *words = (const void *)unplaced->data;
    size_t count = unplaced->size / sizeof *words, size = 1;
    while (size < 2 * count)
        size *= 2;
    rf_index_slot *slots = RF_NEW(arena, rf_index_slot, size);
    for (size_t i = 0; i < count; i++) {
        size_t at = rf_hash(text + words[i].word) & (size - 1);
        while (slots[at].word)
            at = (at + 1) & (size - 1);
        slots[at] = words[i];
    }
    return (rf_index_table){slots, size};
}

rf_kind_index rf_index_build(rf_arena *arena, const rf_kind_source *sources, const rf_kind *kinds,
                             size_t count) {
    rf_buf text = {.arena = arena}, ids = {.arena = arena}, names = {.arena = arena};
    rf_index_entry *entries = RF_NEW(arena, rf_index_entry, count);
    add_text(&text, ""); // takes offset 0, which marks an empty slot
    for (size_t i = 0; i < count; i++) {
        const rf_kind *kind = &kinds[i];
        entries[i].file = add_text(&text, sources[i].name);
        entries[i].name = add_text(&text, kind->name);
        entries[i].plural = add_text(&text, kind->plural);
        entries[i].group = add_text(&text, kind->group);
        entries[i].id = add_text(&text, kind->id);
        add_words(&text, &ids, words_of(arena, kind->id, kind->namespaced_id, NULL), i);
        add_words(&text, &names, words_of(arena, kind->name, kind->plural, kind->short_names), i);
    }
    return (rf_kind_index){.text = {text.data, text.size},
                           .kinds = entries,
                           .count = count,
                           .by_id = hash_table(arena, text.data, &ids),
                           .by_name = hash_table(arena, text.data, &names)};
}

bool rf_index_next(const rf_kind_index *index, const rf_index_table *table, const char *word,
                   size_t *cursor, size_t *position) {
    for (uint64_t hash = rf_hash(word);;) {
        const rf_index_slot *slot = &table->slots[(hash + (*cursor)++) & (table->size - 1)];
        if (!slot->word)
            return false;
        if (strcmp(index->text.data + slot->word, word) == 0) {
            *position = slot->kind;
            return true;
        }
    }
}
