#include "adapters/kubernetes/api/entry.h"

#include "refold/suggest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_KEY = 32 };

// A slip in the YAML can make a key of a credential, so only what looks like a key is shown.
static bool refuse_key(rf_arena *arena, const char *key, const rf_kube_key *keys, rf_error *err) {
    rf_value *known = rf_list(arena);
    for (const rf_kube_key *each = keys; each->name; each++)
        rf_push(arena, known, rf_string(arena, each->name));
    const char *meant = rf_suggest(key, known);
    if (meant)
        return rf_fail(err, RF_BAD_INPUT, "unknown key \"%s\"; did you mean %s?",
                       rf_one_line(arena, key, LONGEST_KEY), meant);
    if (strlen(key) <= LONGEST_KEY && !key[strspn(key, "abcdefghijklmnopqrstuvwxyz-")])
        return rf_fail(err, RF_BAD_INPUT, "unknown key \"%s\"", key);
    return rf_fail(err, RF_BAD_INPUT, "it has an unknown key");
}

bool rf_kube_entry_check(rf_arena *arena, const rf_value *entry, const rf_kube_key *keys,
                         rf_error *err) {
    static const char *const TYPES[] = {[RF_BOOL] = "true or false",
                                        [RF_STRING] = "a string",
                                        [RF_LIST] = "a list",
                                        [RF_OBJECT] = "a mapping"};
    if (entry && !rf_is(entry, RF_NULL) && !rf_is(entry, RF_OBJECT))
        return rf_fail(err, RF_BAD_INPUT, "expected a mapping");
    RF_EACH(member, entry) {
        const rf_kube_key *key = keys;
        while (key->name && !rf_eq(key->name, member->key))
            key++;
        if (!key->name)
            return refuse_key(arena, member->key, keys, err);
        if (!rf_is(member->value, key->type) && !rf_is(member->value, RF_NULL))
            return rf_fail(err, RF_BAD_INPUT, "%s: expected %s", key->name, TYPES[key->type]);
    }
    return true;
}

const char *rf_kube_entry_text(const rf_value *entry, const char *key) {
    const char *text = rf_get_str(entry, key);
    return rf_blank(text) ? NULL : text;
}

const char *rf_kube_entry_path(rf_arena *arena, const char *folder, const char *path) {
    return !path || *path == '/' ? path : rf_format(arena, "%s/%s", folder, path);
}

const char *rf_kube_token(rf_arena *arena, const char *text, rf_error *err) {
    static const char SPACE[] = " \t\r\n";
    const char *start = text + strspn(text, SPACE), *end = start;
    while (isgraph((unsigned char)*end))
        end++;
    if (end > start && !end[strspn(end, SPACE)])
        return rf_strndup(arena, start, (size_t)(end - start));
    rf_fail(err, RF_BAD_INPUT, "the token is empty, or is not one word of ASCII");
    return NULL;
}
