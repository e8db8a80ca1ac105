// Builds, reads and compares JSON-shaped values.
#include "refold/value.h"

#include <stdlib.h>
#include <string.h>

const rf_value *rf_null(void) {
    static const rf_value null = {.type = RF_NULL};
    return &null;
}

const rf_value *rf_bool(bool boolean) {
    static const rf_value no = {.type = RF_BOOL}, yes = {.type = RF_BOOL, .boolean = true};
    return boolean ? &yes : &no;
}

static rf_value *make(rf_arena *arena, rf_value value) {
    return rf_memdup(arena, &value, sizeof value);
}

const rf_value *rf_number(rf_arena *arena, double number) {
    return make(arena, (rf_value){.type = RF_NUMBER, .number = number});
}

const rf_value *rf_string(rf_arena *arena, const char *text) {
    return text ? make(arena, (rf_value){.type = RF_STRING, .string = text}) : NULL;
}

rf_value *rf_list(rf_arena *arena) {
    return make(arena, (rf_value){.type = RF_LIST, .entries = NULL});
}

rf_value *rf_object(rf_arena *arena) {
    return make(arena, (rf_value){.type = RF_OBJECT, .entries = NULL});
}

bool rf_is(const rf_value *value, rf_type type) {
    return value && value->type == type;
}

size_t rf_count(const rf_value *container) {
    return container ? container->count : 0;
}

const rf_entry *rf_begin(const rf_value *container) {
    return rf_count(container) ? container->entries : NULL;
}

const rf_entry *rf_end(const rf_value *container) {
    return rf_count(container) ? container->entries + container->count : NULL;
}

rf_value *rf_edit(rf_arena *arena, const rf_value *container) {
    rf_value *copy = rf_is(container, RF_LIST) ? rf_list(arena) : rf_object(arena);
    if (rf_count(container)) {
        copy->count = copy->capacity = container->count;
        copy->entries = rf_memdup(arena, container->entries, copy->count * sizeof(rf_entry));
    }
    return copy;
}

const rf_value *rf_copy(rf_arena *arena, const rf_value *value) {
    if (!value)
        return NULL;
    if (value->type == RF_STRING)
        return rf_string(arena, rf_strdup(arena, value->string));
    if (value->type != RF_LIST && value->type != RF_OBJECT)
        return make(arena, *value);
    rf_value *copy = rf_edit(arena, value);
    for (size_t i = 0; i < copy->count; i++) {
        rf_entry *entry = &copy->entries[i];
        entry->key = entry->key ? rf_strdup(arena, entry->key) : NULL;
        entry->value = rf_copy(arena, entry->value);
    }
    return copy;
}

static void insert(rf_arena *arena, rf_value *container, size_t at, rf_entry entry) {
    if (container->count == container->capacity) {
        container->capacity = container->capacity ? container->capacity * 2 : 4;
        rf_entry *entries = RF_NEW(arena, rf_entry, container->capacity);
        if (container->count)
            memcpy(entries, container->entries, container->count * sizeof entry);
        container->entries = entries;
    }
    rf_entry *slot = container->entries + at;
    memmove(slot + 1, slot, (container->count++ - at) * sizeof entry);
    *slot = entry;
}

void rf_push(rf_arena *arena, rf_value *list, const rf_value *item) {
    rf_add_unsorted(arena, list, NULL, item);
}

void rf_add_unsorted(rf_arena *arena, rf_value *object, const char *key, const rf_value *value) {
    if (value)
        insert(arena, object, object->count, (rf_entry){key, value});
}

static int by_key(const void *a, const void *b) {
    return strcmp(((const rf_entry *)a)->key, ((const rf_entry *)b)->key);
}

const char *rf_sort_keys(rf_value *object) {
    bool sorted = true;
    for (size_t i = 1; sorted && i < object->count; i++)
        sorted = by_key(&object->entries[i - 1], &object->entries[i]) < 0;
    if (sorted)
        return NULL;
    qsort(object->entries, object->count, sizeof(rf_entry), by_key);
    for (size_t i = 1; i < object->count; i++)
        if (by_key(&object->entries[i - 1], &object->entries[i]) == 0)
            return object->entries[i].key;
    return NULL;
}

// A binary search. Returns whether the object has the key, and sets *at to where the key is or
// belongs.
static bool locate(const rf_value *object, const char *key, size_t *at) {
    size_t low = 0, high = object->count;
    while (low < high) {
        *at = (low + high) / 2;
        const char *other = object->entries[*at].key;
        int order = (unsigned char)*key - (unsigned char)*other; // avoids most calls of strcmp
        order = order ? order : strcmp(key, other);
        if (order == 0)
            return true;
        if (order < 0)
            high = *at;
        else
            low = *at + 1;
    }
    *at = low;
    return false;
}

void rf_set(rf_arena *arena, rf_value *object, const char *key, const rf_value *value) {
    size_t at = 0;
    if (!locate(object, key, &at)) {
        if (value)
            insert(arena, object, at, (rf_entry){key, value});
    } else if (value) {
        object->entries[at].value = value;
    } else {
        rf_entry *slot = object->entries + at;
        memmove(slot, slot + 1, (--object->count - at) * sizeof *slot);
    }
}

void rf_set_str(rf_arena *arena, rf_value *object, const char *key, const char *text) {
    rf_set(arena, object, key, rf_string(arena, text));
}

static rf_entry merge_entry(rf_arena *arena, const rf_entry *below, const rf_entry *above) {
    bool deep = rf_is(below->value, RF_OBJECT) && rf_is(above->value, RF_OBJECT);
    return (rf_entry){above->key,
                      deep ? rf_merge(arena, below->value, above->value) : above->value};
}

rf_value *rf_merge(rf_arena *arena, const rf_value *base, const rf_value *top) {
    size_t bases = rf_is(base, RF_OBJECT) ? base->count : 0;
    size_t tops = rf_is(top, RF_OBJECT) ? top->count : 0;
    rf_value *merged = rf_object(arena);
    merged->capacity = (uint32_t)(bases + tops);
    merged->entries = RF_NEW(arena, rf_entry, merged->capacity);
    for (size_t b = 0, t = 0; b < bases || t < tops;) {
        int order = t == tops ? -1 : b == bases ? 1 : by_key(&base->entries[b], &top->entries[t]);
        rf_entry *next = &merged->entries[merged->count++];
        if (order < 0)
            *next = base->entries[b++];
        else if (order > 0)
            *next = top->entries[t++];
        else
            *next = merge_entry(arena, &base->entries[b++], &top->entries[t++]);
    }
    return merged;
}

const rf_value *rf_item(const rf_value *list, size_t index) {
    return rf_is(list, RF_LIST) && index < list->count ? list->entries[index].value : NULL;
}

const rf_value *rf_get(const rf_value *object, const char *key) {
    size_t at = 0;
    bool found = key && rf_is(object, RF_OBJECT) && locate(object, key, &at);
    return found ? object->entries[at].value : NULL;
}

const char *rf_str(const rf_value *value) {
    return rf_is(value, RF_STRING) ? value->string : NULL;
}

const char *rf_get_str(const rf_value *object, const char *key) {
    return rf_str(rf_get(object, key));
}

double rf_num(const rf_value *value) {
    return rf_is(value, RF_NUMBER) ? value->number : 0;
}

bool rf_true(const rf_value *value) {
    return rf_is(value, RF_BOOL) && value->boolean;
}

bool rf_is_zero(const rf_value *value) {
    return !rf_true(value) && rf_num(value) == 0 && rf_blank(rf_str(value)) && !rf_count(value);
}

bool rf_has_str(const rf_value *list, const char *text) {
    RF_EACH(item, list) {
        if (rf_is(item->value, RF_STRING) && rf_eq(item->value->string, text))
            return true;
    }
    return false;
}

static int compare_entries(const rf_value *a, const rf_value *b) {
    for (size_t i = 0; i < a->count && i < b->count; i++) {
        int order = a->type == RF_OBJECT ? by_key(&a->entries[i], &b->entries[i]) : 0;
        order = order ? order : rf_compare(a->entries[i].value, b->entries[i].value);
        if (order)
            return order;
    }
    return (a->count > b->count) - (a->count < b->count);
}

int rf_compare(const rf_value *a, const rf_value *b) {
    if (!a || !b)
        return (a != NULL) - (b != NULL);
    if (a->type != b->type)
        return (int)a->type - (int)b->type;
    switch (a->type) {
    case RF_NULL:
        return 0;
    case RF_BOOL:
        return (int)a->boolean - (int)b->boolean;
    case RF_NUMBER:
        return (a->number > b->number) - (a->number < b->number);
    case RF_STRING:
        return strcmp(a->string, b->string);
    default:
        return compare_entries(a, b);
    }
}

int rf_by_value(const void *a, const void *b) {
    return rf_compare(((const rf_entry *)a)->value, ((const rf_entry *)b)->value);
}

bool rf_equal(const rf_value *a, const rf_value *b) {
    return rf_compare(a, b) == 0;
}
