// Parses JSON manifests into nodes. Neither library will do: cJSON keeps no line numbers and no
// numbers' spellings, and libyaml refuses surrogate escapes and concatenated values.
#include "engine/base/node.h"

#include <string.h>

typedef struct {
    const char *at, *end;
    int line;
    rf_syntax_error *why;
    bool malformed; // the text isn't JSON, as opposed to JSON that breaks a limit
    // Of the current document:
    rf_arena arena;
    size_t nodes;
} reader;

static bool at_comment(const reader *in) {
    return in->end - in->at >= 2 && in->at[0] == '/' && (in->at[1] == '/' || in->at[1] == '*');
}

static bool expected(reader *in, const char *what) {
    in->malformed = !at_comment(in); // YAML would take a comment for part of a key
    in->why->line = in->line;
    if (at_comment(in))
        return rf_fail(&in->why->error, RF_BAD_INPUT,
                       "not valid JSON: it has no comments; remove this one, or use YAML and #");
    return rf_fail(&in->why->error, RF_BAD_INPUT, "not valid JSON: expected %s", what);
}

// The next character that isn't white space, or EOF.
static int peek(reader *in) {
    for (; in->at < in->end; in->at++) {
        char c = *in->at;
        if (c != ' ' && c != '\n' && c != '\t' && c != '\r')
            return (unsigned char)c;
        in->line += c == '\n';
    }
    return -1;
}

static bool skip(reader *in, char c) {
    bool found = peek(in) == c;
    in->at += found;
    return found;
}

static bool read_string(reader *in, const char **text) {
    if (!skip(in, '"'))
        return expected(in, "a string in double quotes");
    const char *start = in->at;
    bool simple = true;
    for (; in->at < in->end && *in->at != '"' && (unsigned char)*in->at >= ' '; in->at++) {
        simple = simple && *in->at != '\\' && (unsigned char)*in->at < 0x80;
        in->at += *in->at == '\\' && in->at + 1 < in->end;
    }
    if (in->at == in->end || *in->at != '"')
        return expected(in, "a closing quote before the end of the line");
    size_t size = (size_t)(in->at++ - start);
    rf_error ignored;
    *text = simple ? rf_strndup(&in->arena, start, size)
                   : rf_str(rf_json_parse(&in->arena, (rf_bytes){start - 1, size + 2}, &ignored));
    return *text || expected(in, "a string of UTF-8 with valid escapes and no NUL");
}

static bool read_literal(reader *in, rf_node *node) {
    const char *start = in->at;
    while (in->at < in->end && *in->at && !strchr(",]}/ \t\r\n", *in->at))
        in->at++;
    const char *text = node->text = rf_strndup(&in->arena, start, (size_t)(in->at - start));
    node->plain = true;
    double number = 0;
    if (rf_eq(text, "true") || rf_eq(text, "false") || rf_eq(text, "null") ||
        rf_decimal(text, &number))
        return true;
    in->at = start;
    return expected(in, "a value");
}

static bool read_value(reader *in, rf_node *node, int depth);

static bool read_children(reader *in, rf_node *parent, char closer, int depth) {
    if (skip(in, closer))
        return true;
    rf_node **tail = &parent->first;
    do {
        rf_node *child = *tail = RF_NEW(&in->arena, rf_node, 1);
        tail = &child->next;
        peek(in);
        child->line = in->line;
        if (closer == '}' &&
            !(read_string(in, &child->key) && (skip(in, ':') || expected(in, "a colon"))))
            return false;
        if (!read_value(in, child, depth + 1))
            return false;
    } while (skip(in, ','));
    return skip(in, closer) || expected(in, closer == '}' ? "a comma or }" : "a comma or ]");
}

static bool read_value(reader *in, rf_node *node, int depth) {
    if (!rf_node_fits(&in->nodes, depth, in->line, in->why))
        return false;
    if (skip(in, '{')) {
        node->type = RF_NODE_MAP;
        return read_children(in, node, '}', depth) && rf_node_keys_unique(node, in->why);
    }
    if (skip(in, '[')) {
        node->type = RF_NODE_LIST;
        return read_children(in, node, ']', depth);
    }
    return peek(in) == '"' ? read_string(in, &node->text) : read_literal(in, node);
}

static bool at_container(reader *in) {
    return peek(in) == '{' || peek(in) == '[';
}

// Passes each top-level value to `take`, and counts them in *taken.
static bool read_values(reader *in, rf_document_fn *take, void *context, size_t *taken) {
    while (peek(in) >= 0) {
        rf_node root = {.line = in->line};
        if (!read_value(in, &root, 0))
            return false;
        if (peek(in) >= 0 && !at_container(in))
            return expected(in, "another object or the end of the input");
        ++*taken;
        if (!take(context, &root))
            break;
        rf_arena_free(&in->arena);
        in->nodes = 0;
    }
    return true;
}

bool rf_read_documents(rf_bytes text, rf_document_fn *take, void *context, rf_syntax_error *why) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (text.size > RF_LARGEST_INPUT) {
        why->line = 1;
        return rf_fail(&why->error, RF_BAD_INPUT, "larger than %d MiB; split it into several files",
                       RF_LARGEST_INPUT >> 20);
    }
    if (!text.size)
        return true;
    reader in = {.at = text.data, .end = text.data + text.size, .line = 1, .why = why};
    if (text.size >= 3 && memcmp(text.data, byte_order_mark, 3) == 0)
        in.at += 3;
    if (!at_container(&in) && !at_comment(&in))
        return rf_read_yaml(text, take, context, why);
    size_t taken = 0;
    bool ok = read_values(&in, take, context, &taken);
    rf_arena_free(&in.arena);
    if (ok || taken || !in.malformed)
        return ok;
    // Flow-style YAML also starts with a bracket. If the text is neither JSON nor YAML, report the
    // error of the parser that got further.
    rf_syntax_error as_yaml;
    if (rf_read_yaml(text, take, context, &as_yaml))
        return true;
    if (as_yaml.line > why->line)
        *why = as_yaml;
    return false;
}
