// Values to YAML. libyaml lays out the text; what must be quoted is decided here.
#include "refold/yaml.h"

#include <string.h>
#include <strings.h>
#include <yaml.h>

// Whether YAML 1.1 or 1.2 might read this, unquoted, as anything but a string.
static bool looks_typed(const char *text) {
    static const char *const words[] = {"",   "~",     "null", "true",  "false", "yes",
                                        "no", "on",    "off",  "y",     "n",     "<<",
                                        "=",  "+.inf", ".inf", "-.inf", ".nan"};
    for (size_t i = 0; i < RF_COUNT(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    // Numbers in any base, and dates.
    return strchr("0123456789+-.", *text) &&
           !text[strspn(text, "0123456789abcdefABCDEFxXoO_+-.:,tTZ \t")];
}

static yaml_scalar_style_t style_of(const char *text) {
    // U+0085, U+2028 and U+2029 end a line in YAML 1.1, but not in 1.2.
    bool odd_break =
        strstr(text, "\xC2\x85") || strstr(text, "\xE2\x80\xA8") || strstr(text, "\xE2\x80\xA9");
    if (odd_break || looks_typed(text))
        return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    return strchr(text, '\n') ? YAML_LITERAL_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE;
}

static bool emit_scalar(yaml_emitter_t *out, const char *text, yaml_scalar_style_t style) {
    yaml_event_t event;
    return yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text, -1, 1, 1,
                                        style) &&
           yaml_emitter_emit(out, &event);
}

// As JSON writes it, except that YAML 1.1 wants a point before an exponent.
static const char *literal_text(rf_arena *arena, const rf_value *value) {
    const char *text = rf_json(arena, value);
    const char *exponent = value->type == RF_NUMBER ? strchr(text, 'e') : NULL;
    if (!exponent || strchr(text, '.'))
        return text;
    return rf_format(arena, "%.*s.0%s", (int)(exponent - text), text, exponent);
}

static bool emit(rf_arena *arena, yaml_emitter_t *out, const rf_value *value) {
    if (value->type == RF_STRING)
        return emit_scalar(out, value->string, style_of(value->string));
    if (value->type != RF_LIST && value->type != RF_OBJECT)
        return emit_scalar(out, literal_text(arena, value), YAML_PLAIN_SCALAR_STYLE);
    yaml_event_t event;
    bool is_list = value->type == RF_LIST;
    bool ok =
        is_list
            ? yaml_sequence_start_event_initialize(&event, NULL, NULL, 1, YAML_ANY_SEQUENCE_STYLE)
            : yaml_mapping_start_event_initialize(&event, NULL, NULL, 1, YAML_ANY_MAPPING_STYLE);
    ok = ok && yaml_emitter_emit(out, &event);
    RF_EACH(entry, value) {
        ok = ok && (is_list || emit_scalar(out, entry->key, style_of(entry->key))) &&
             emit(arena, out, entry->value);
    }
    ok = ok && (is_list ? yaml_sequence_end_event_initialize(&event)
                        : yaml_mapping_end_event_initialize(&event));
    return ok && yaml_emitter_emit(out, &event);
}

static int append(void *buffer, unsigned char *data, size_t size) {
    rf_buf_add(buffer, data, size);
    return 1;
}

const char *rf_yaml(rf_arena *arena, const rf_value *value) {
    rf_buf text = {.arena = arena};
    yaml_emitter_t out;
    yaml_event_t event;
    if (!value || !yaml_emitter_initialize(&out))
        return "";
    yaml_emitter_set_output(&out, append, &text);
    RF_SCRATCH(scratch);
    const char *json = rf_json(&scratch, value);
    // libyaml escapes either all non-ASCII text or none of it. So if the value has a character that
    // is unsafe for a terminal, such as U+202E, everything that isn't ASCII is escaped.
    yaml_emitter_set_unicode(&out, rf_visible(&scratch, json) == json);
    yaml_emitter_set_width(&out, -1);
    bool ok = yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING) &&
              yaml_emitter_emit(&out, &event) &&
              yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1) &&
              yaml_emitter_emit(&out, &event) && emit(arena, &out, value) &&
              yaml_document_end_event_initialize(&event, 1) && yaml_emitter_emit(&out, &event);
    yaml_emitter_delete(&out);
    // libyaml fails only on text that isn't UTF-8. Half a document would mislead, so print JSON,
    // which is also YAML.
    return ok ? rf_buf_text(&text) : rf_format(arena, "%s\n", rf_json(arena, value));
}
