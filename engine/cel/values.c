// Builds and compares CEL's values.
#include "engine/cel/values.h"

#include <math.h>
#include <string.h>

// The seconds from the Unix epoch to the start of the year 1, and to the end of the year 9999.
#define FIRST_SECOND INT64_C(-62135596800)
#define END_SECOND INT64_C(253402300800)

bool rf_cel_spend(cel_run *run, size_t steps) {
    run->steps += steps;
    return run->steps <= RF_CEL_MOST_STEPS;
}

const char *rf_cel_kind_name(cel_kind kind) {
    static const char *const names[128] = {[CEL_NULL] = "null_type",
                                           [CEL_BOOL] = "bool",
                                           [CEL_INT] = "int",
                                           [CEL_UINT] = "uint",
                                           [CEL_DOUBLE] = "double",
                                           [CEL_STRING] = "string",
                                           [CEL_BYTES] = "bytes",
                                           [CEL_LIST] = "list",
                                           [CEL_MAP] = "map",
                                           [CEL_OBJECT] = "object",
                                           [CEL_OPTIONAL] = "optional_type",
                                           [CEL_TYPE] = "type",
                                           [CEL_TIMESTAMP] = "timestamp",
                                           [CEL_DURATION] = "duration",
                                           [CEL_QUANTITY] = "quantity",
                                           [CEL_IP] = "IP",
                                           [CEL_CIDR] = "CIDR",
                                           [CEL_URL] = "URL",
                                           [CEL_VERSION] = "semver",
                                           [CEL_FORMAT] = "format"};
    return names[kind] ? names[kind] : "dyn";
}

cel_kind rf_cel_kind_of(const rf_value *schema) {
    static const struct {
        const char *type, *format;
        cel_kind kind;
    } kinds[] = {{"string", "byte", CEL_BYTES},     {"string", "duration", CEL_DURATION},
                 {"string", "date", CEL_TIMESTAMP}, {"string", "date-time", CEL_TIMESTAMP},
                 {"string", NULL, CEL_STRING},      {"integer", NULL, CEL_INT},
                 {"number", NULL, CEL_DOUBLE},      {"boolean", NULL, CEL_BOOL},
                 {"array", NULL, CEL_LIST}};
    const char *type = rf_get_str(schema, "type"), *format = rf_get_str(schema, "format");
    if (rf_true(rf_get(schema, "x-kubernetes-int-or-string")))
        return CEL_ANY;
    for (size_t i = 0; i < RF_COUNT(kinds); i++)
        if (rf_eq(type, kinds[i].type) && (!kinds[i].format || rf_eq(format, kinds[i].format)))
            return kinds[i].kind;
    if (rf_get(schema, "properties"))
        return CEL_OBJECT;
    if (rf_is(rf_get(schema, "additionalProperties"), RF_OBJECT))
        return CEL_MAP;
    return rf_eq(type, "object") ? CEL_OBJECT : CEL_ANY;
}

const char *rf_cel_unescaped(rf_arena *arena, const char *name) {
    static const char *const escapes[][2] = {
        {"__underscores__", "__"}, {"__dot__", "."}, {"__dash__", "-"}, {"__slash__", "/"}};
    static const char reserved[] =
        "__true__false__null__in__as__break__const__continue__else__for__function__if__import__let"
        "__loop__package__namespace__return__var__void__while__";
    if (!strstr(name, "__"))
        return name;
    if (strlen(name) > 4 && rf_starts(name, "__") && rf_ends(name, "__") && strstr(reserved, name))
        return rf_strndup(arena, name + 2, strlen(name) - 4);
    rf_buf out = {.arena = arena};
    while (*name) {
        size_t i = 0;
        while (i < RF_COUNT(escapes) && !rf_starts(name, escapes[i][0]))
            i++;
        if (i == RF_COUNT(escapes)) {
            rf_buf_char(&out, *name++);
            continue;
        }
        rf_buf_str(&out, escapes[i][1]);
        name += strlen(escapes[i][0]);
    }
    return rf_buf_text(&out);
}

cel_value *rf_cel_new(cel_run *run, cel_kind kind) {
    cel_value *value = RF_NEW(run->arena, cel_value, 1);
    value->kind = kind;
    return value;
}

const cel_value *rf_cel_bool(bool truth) {
    static const cel_value both[] = {{CEL_BOOL, .whole = 0}, {CEL_BOOL, .whole = 1}};
    return &both[truth];
}

static bool is_in_range(cel_kind kind, cel_wide whole) {
    if (kind == CEL_UINT)
        return whole >= 0 && whole <= UINT64_MAX;
    if (kind == CEL_TIMESTAMP)
        return whole >= (cel_wide)FIRST_SECOND * CEL_BILLION &&
               whole < (cel_wide)END_SECOND * CEL_BILLION;
    return kind == CEL_QUANTITY || (whole >= INT64_MIN && whole <= INT64_MAX);
}

const cel_value *rf_cel_whole(cel_run *run, cel_kind kind, cel_wide whole) {
    if (!is_in_range(kind, whole))
        return rf_cel_error(run, rf_format(run->arena, "%s overflow", rf_cel_kind_name(kind)));
    cel_value *value = rf_cel_new(run, kind);
    value->whole = whole;
    return value;
}

const cel_value *rf_cel_double(cel_run *run, double real) {
    cel_value *value = rf_cel_new(run, CEL_DOUBLE);
    value->real = real;
    return value;
}

const cel_value *rf_cel_text(cel_run *run, cel_kind kind, const char *data, size_t size) {
    cel_value *value = rf_cel_new(run, kind);
    char *copy = rf_alloc(run->arena, size + 1);
    if (size)
        memcpy(copy, data, size);
    value->text = (rf_bytes){copy, size};
    rf_cel_spend(run, size / 10);
    return value;
}

const cel_value *rf_cel_string(cel_run *run, const char *text) {
    return rf_cel_text(run, CEL_STRING, text, strlen(text));
}

const cel_value *rf_cel_optional(cel_run *run, const cel_value *value) {
    cel_value *optional = rf_cel_new(run, CEL_OPTIONAL);
    if (value)
        rf_cel_add(run, optional, NULL, value);
    return optional;
}

const cel_value *rf_cel_error(cel_run *run, const char *cause) {
    cel_value *error = rf_cel_new(run, CEL_ERROR);
    error->text = rf_bytes_of(cause);
    return error;
}

void rf_cel_add(cel_run *run, cel_value *container, const cel_value *key, const cel_value *value) {
    if (container->count == container->capacity) {
        container->capacity = container->capacity * 2 + 1;
        cel_entry *larger = RF_NEW(run->arena, cel_entry, container->capacity);
        if (container->count)
            memcpy(larger, container->entries, container->count * sizeof *larger);
        container->entries = larger;
    }
    container->entries[container->count++] = (cel_entry){key, value};
    rf_cel_spend(run, 1);
}

bool rf_cel_is_fault(const cel_value *value) {
    return value->kind == CEL_ERROR || value->kind == CEL_HIDDEN;
}

const cel_value *rf_cel_passed_on(cel_run *run, const cel_value *fault) {
    return fault->kind == CEL_HIDDEN ? rf_cel_new(run, CEL_HIDDEN) : fault;
}

bool rf_cel_is_number(const cel_value *value) {
    return value->kind == CEL_INT || value->kind == CEL_UINT || value->kind == CEL_DOUBLE;
}

bool rf_cel_is(const cel_value *value, bool truth) {
    return value->kind == CEL_BOOL && value->whole == truth;
}

static double real_of(const cel_value *number) {
    return number->kind == CEL_DOUBLE ? number->real : (double)number->whole;
}

static int order_of_texts(rf_bytes a, rf_bytes b) {
    size_t shared = a.size < b.size ? a.size : b.size;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

bool rf_cel_order(const cel_value *a, const cel_value *b, int *order) {
    bool numbers = rf_cel_is_number(a) && rf_cel_is_number(b);
    if (!numbers && (a->kind != b->kind || !strchr("bsyteq", (int)a->kind)))
        return false;
    if (a->kind == CEL_DOUBLE || b->kind == CEL_DOUBLE) {
        *order = (real_of(a) > real_of(b)) - (real_of(a) < real_of(b));
        return !isnan(a->real) && !isnan(b->real);
    }
    *order = a->whole == b->whole ? order_of_texts(a->text, b->text) : a->whole > b->whole ? 1 : -1;
    return true;
}

const cel_value *rf_cel_either(cel_run *run, bool decisive, const cel_value *a,
                               const cel_value *b) {
    if (rf_cel_is(a, decisive) || rf_cel_is(b, decisive))
        return rf_cel_bool(decisive);
    const cel_value *odd = a->kind == CEL_BOOL || b->kind == CEL_HIDDEN ? b : a;
    return odd->kind == CEL_BOOL || rf_cel_is_fault(odd) ? odd
                                                         : rf_cel_error(run, "expected a bool");
}

const cel_value *rf_cel_contains(cel_run *run, const cel_value *list, const cel_value *item) {
    const cel_value *found = rf_cel_bool(false);
    for (size_t i = 0; i < list->count && !rf_cel_is(found, true) && rf_cel_spend(run, 0); i++)
        found = rf_cel_either(run, true, found, rf_cel_equal(run, list->entries[i].value, item));
    return found;
}

const cel_value *rf_cel_lookup(cel_run *run, const cel_value *map, const cel_value *key) {
    size_t low = 0, high = map->count;
    while (low < high && rf_cel_spend(run, 1 + key->text.size / 100)) {
        size_t at = map->sorted ? (low + high) / 2 : low;
        int order = 0;
        if (!rf_cel_order(map->entries[at].key, key, &order))
            order = -1;
        if (!order)
            return map->entries[at].value;
        if (map->sorted && order > 0)
            high = at;
        else
            low = at + 1;
    }
    return NULL;
}

// Kubernetes ignores the order of a list that is a set or a map.
static bool is_unordered(const cel_value *list) {
    const char *type = rf_get_str(list->schema, "x-kubernetes-list-type");
    return rf_eq(type, "set") || rf_eq(type, "map");
}

static const cel_value *equal_entries(cel_run *run, const cel_value *a, const cel_value *b) {
    const cel_value *same = rf_cel_bool(a->count == b->count);
    for (size_t i = 0; i < a->count && !rf_cel_is(same, false) && rf_cel_spend(run, 0); i++) {
        const cel_entry *own = &a->entries[i];
        const cel_value *other = own->key ? rf_cel_lookup(run, b, own->key) : b->entries[i].value;
        const cel_value *pair = other ? rf_cel_equal(run, own->value, other) : rf_cel_bool(false);
        if (!rf_cel_is(pair, true) && is_unordered(a))
            pair = rf_cel_contains(run, b, own->value);
        same = rf_cel_either(run, false, same, pair);
    }
    return same;
}

const cel_value *rf_cel_equal(cel_run *run, const cel_value *a, const cel_value *b) {
    int order = 0;
    rf_cel_spend(run, 1 + (a->text.size == b->text.size ? a->text.size / 100 : 0));
    if (a->kind == CEL_HIDDEN && b->kind == CEL_HIDDEN && a->text.size && b->text.size)
        return rf_cel_bool(!order_of_texts(a->text, b->text));
    if (rf_cel_is_fault(a) || rf_cel_is_fault(b))
        return rf_cel_passed_on(run, rf_cel_is_fault(a) ? a : b);
    if (rf_cel_is_number(a))
        return rf_cel_bool(rf_cel_order(a, b, &order) && !order);
    if (a->kind != b->kind || a->whole != b->whole || a->text.size != b->text.size ||
        order_of_texts(a->text, b->text))
        return rf_cel_bool(false);
    return equal_entries(run, a, b);
}
