// Takes names from an object's identity and observation, and from a report.
#include "engine/hints/names.h"

#include <ctype.h>
#include <string.h>

// Some services ignore case, and a DNS name may end in a dot or have its star escaped.
static const char *plain(rf_arena *arena, const char *text) {
    char *name = rf_lower(arena, text);
    size_t size = strlen(name);
    if (size > 1 && name[size - 1] == '.')
        name[size - 1] = '\0';
    return rf_starts(name, "\\052") ? rf_format(arena, "*%s", name + strlen("\\052")) : name;
}

// Most calls take either an object's name or an ARN that ends in it. A number at the end is no
// name, but a version or the length of a prefix.
static const char *last_part(const char *name) {
    const char *part = name + strlen(name);
    while (part > name && part[-1] != '/' && part[-1] != ':')
        part--;
    return part[strspn(part, "0123456789")] ? part : name;
}

static void add(rf_arena *arena, rf_value *names, const char *name) {
    if (*name)
        rf_set(arena, names, name, rf_bool(true));
}

static void add_key_value(rf_arena *arena, rf_value *names, const rf_value *value) {
    RF_EACH(item, value)
        add_key_value(arena, names, item->value);
    if (rf_is(value, RF_STRING) || (rf_is(value, RF_NUMBER) && rf_num(value) > 0))
        add(arena, names, last_part(plain(arena, rf_text_of(arena, value))));
}

static bool refers(const rf_kind *kind, const char *input) {
    const rf_field *field = rf_field_named(&kind->for_provider, input);
    return field && (field->reference || rf_eq(input, kind->stakes.part_of));
}

// Whether the kind's natural key is a name of the object itself, as a bucket's is.
static bool has_plain_key(const rf_kind *kind) {
    return rf_count(kind->key) == 1 && !refers(kind, rf_str(rf_item(kind->key, 0)));
}

rf_object_names rf_key_names(rf_arena *arena, const rf_kind *kind, const rf_object_state *object) {
    rf_object_names names = {rf_object(arena), rf_object(arena), rf_object(arena)};
    if (has_plain_key(kind))
        return names;
    RF_EACH(each, rf_json_read(arena, object->identity.locator)) {
        if (!rf_has_str(kind->key, each->key))
            continue;
        add_key_value(arena, names.key, each->value);
        if (refers(kind, each->key) || rf_eq(each->key, RF_NAME_INPUT))
            add_key_value(arena, names.anchors, each->value);
    }
    if (!rf_count(names.anchors))
        names.anchors = names.key;
    return names;
}

// A setting of a bucket has the bucket's name as its id, and an inline policy has a name that many
// roles may share. Neither identifies the object.
static void add_own(rf_arena *arena, rf_object_names *names, const char *text) {
    const char *name = plain(arena, text);
    if (!rf_get(names->key, name))
        add(arena, names->own, name);
}

rf_object_names rf_names_of(rf_arena *arena, const rf_kind *kind, const rf_object_state *object) {
    rf_object_names names = rf_key_names(arena, kind, object);
    if (kind->stakes.part_of && kind->naming == RF_NAMED_BY_KEY)
        return names; // any ARN or URL that it has is its parent's
    const rf_value *fields = rf_json_read(arena, object->observation.fields);
    add_own(arena, &names, object->identity.id);
    add_own(arena, &names, rf_get_str(fields, "arn"));
    add_own(arena, &names, rf_get_str(fields, "associationId"));
    add(arena, names.own, plain(arena, rf_get_str(fields, "fqdn")));
    if (has_plain_key(kind))
        add_own(arena, &names,
                rf_get_str(rf_json_read(arena, object->identity.locator),
                           rf_str(rf_item(kind->key, 0))));
    return names;
}

const rf_value *rf_reported_names(rf_arena *arena, const rf_value *names) {
    rf_value *reported = rf_object(arena);
    RF_EACH(each, names) {
        const char *name = plain(arena, rf_str(each->value));
        add(arena, reported, name);
        add(arena, reported, last_part(name));
    }
    return reported;
}

const char *rf_action_noun(const char *action) {
    const char *noun = action + (*action != '\0');
    while (islower((unsigned char)*noun))
        noun++;
    return noun;
}
