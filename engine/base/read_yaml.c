// Parses YAML into nodes. libyaml gives a stream of events; this file adds anchors, merge keys and
// limits.
#include "engine/base/node.h"

#include "refold/map.h"

#include <string.h>
#include <yaml.h>

// A guard against "billion laughs". A node's weight is its size with every alias expanded. Aliases
// may add a fixed weight plus a multiple of the input's size, which keeps all later work linear in
// the input.
enum { NODE_WEIGHT = 8, FREE_EXPANSION = 4 << 20, EXPANSION_RATIO = 20 };

// libyaml compares each %TAG directive with all the earlier ones, which takes quadratic time.
enum { MOST_DIRECTIVES = 100 };

typedef struct {
    rf_node node;
    size_t weight;
    int height;
} anchored;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    rf_bytes text;
    size_t fed; // how many bytes libyaml has been given
    rf_syntax_error *why;
    size_t weight, expansion_left;
    // Of the current document:
    rf_arena arena;
    rf_map anchors;
    size_t nodes;
    int deepest;
} reader;

static int line_of(const reader *in) {
    return (int)in->event.start_mark.line + 1;
}

static bool refuse(reader *in, int line, const char *cause) {
    in->why->line = line;
    return rf_fail(&in->why->error, RF_BAD_INPUT, "%s", cause);
}

// A hint for a common mistake on the line that libyaml's own message doesn't reveal, such as a
// character pasted from a web page. NULL if there is none.
static const char *hint_for_line(rf_bytes text, size_t index) {
    RF_SCRATCH(scratch);
    const char *at = text.data, *end = at + text.size;
    while (index && at < end)
        index -= *at++ == '\n';
    const char *stop = memchr(at, '\n', (size_t)(end - at));
    const char *line = rf_strndup(&scratch, at, (size_t)((stop ? stop : end) - at));
    if (line[strspn(line, " ")] == '\t')
        return "is indented with a tab; use spaces";
    if (rf_starts(line, "```"))
        return "is a Markdown code fence; remove it";
    return strstr(line, "\xC2\xA0") ? "has a no-break space; retype its spaces" : NULL;
}

static bool refuse_syntax(reader *in) {
    const yaml_parser_t *parser = &in->parser;
    const char *problem = parser->problem ? parser->problem : "out of memory";
    if (parser->error == YAML_READER_ERROR) {
        in->why->line = 1;
        for (size_t i = 0; i < parser->problem_offset && i < in->text.size; i++)
            in->why->line += in->text.data[i] == '\n';
        return rf_fail(&in->why->error, RF_BAD_INPUT,
                       "not text: %s; save it as UTF-8, or as UTF-16 with a byte-order mark",
                       problem);
    }
    in->why->line = (int)parser->problem_mark.line + 1;
    // If the space after a key's colon is missing, libyaml reports the error on the next line.
    for (size_t back = 0; back < 2 && back <= parser->problem_mark.line && in->text.size; back++) {
        size_t index = parser->problem_mark.line - back;
        const char *slip = hint_for_line(in->text, index);
        if (slip)
            return rf_fail(&in->why->error, RF_BAD_INPUT, "not valid YAML: %s; line %zu %s",
                           problem, index + 1, slip);
    }
    if (!parser->context)
        return rf_fail(&in->why->error, RF_BAD_INPUT, "not valid YAML: %s", problem);
    return rf_fail(&in->why->error, RF_BAD_INPUT, "not valid YAML: %s, %s from line %zu", problem,
                   parser->context, parser->context_mark.line + 1);
}

static bool has_too_many_directives(const reader *in) {
    enum { BUILT_IN = 2 };
    const yaml_tag_directive_t *first = in->parser.tag_directives.start;
    return first && in->parser.tag_directives.top - first > MOST_DIRECTIVES + BUILT_IN;
}

// Gives libyaml its input. The limit on directives is enforced here, because libyaml reads all of a
// document's directives before it returns an event.
static int feed(void *context, unsigned char *buffer, size_t room, size_t *size) {
    reader *in = context;
    *size = in->text.size - in->fed < room ? in->text.size - in->fed : room;
    if (*size)
        memcpy(buffer, in->text.data + in->fed, *size);
    in->fed += *size;
    return !has_too_many_directives(in);
}

static bool advance(reader *in) {
    yaml_event_delete(&in->event);
    bool parsed = yaml_parser_parse(&in->parser, &in->event);
    if (!has_too_many_directives(in))
        return parsed || refuse_syntax(in);
    in->why->line = (int)in->parser.mark.line + 1;
    return rf_fail(&in->why->error, RF_BAD_INPUT, "more than %d %%TAG directives; remove them",
                   MOST_DIRECTIVES);
}

// YAML reads an unquoted password that starts with ! as a tag, and one that starts with * as an
// alias. So errors never quote a tag or an alias.
static bool check_tag(reader *in, const yaml_char_t *tag) {
    static const char *const known[] = {"!",          YAML_STR_TAG,  YAML_INT_TAG, YAML_FLOAT_TAG,
                                        YAML_MAP_TAG, YAML_BOOL_TAG, YAML_SEQ_TAG, YAML_NULL_TAG};
    for (size_t i = 0; tag && i < RF_COUNT(known); i++)
        if (rf_eq((const char *)tag, known[i]))
            return true;
    return !tag || refuse(in, line_of(in), "unknown YAML tag; quote text that starts with !");
}

static bool read_alias(reader *in, rf_node *node, int depth) {
    const anchored *target = rf_map_get(&in->anchors, (const char *)in->event.data.alias.anchor);
    if (!target)
        return refuse(in, line_of(in),
                      "an alias has no anchor before it; quote text that starts with *");
    if (target->weight > in->expansion_left)
        return refuse(in, line_of(in), "aliases expand to too much; write the values out");
    in->expansion_left -= target->weight;
    in->weight += target->weight;
    *node = target->node;
    node->line = line_of(in);
    depth += target->height;
    in->deepest = depth > in->deepest ? depth : in->deepest;
    return rf_node_fits(&in->nodes, depth, node->line, in->why);
}

static bool read_scalar(reader *in, rf_node *node) {
    const char *text = (const char *)in->event.data.scalar.value;
    const char *tag = (const char *)in->event.data.scalar.tag;
    size_t size = in->event.data.scalar.length;
    if (memchr(text, '\0', size))
        return refuse(in, node->line, "text may not hold a NUL character");
    node->text = rf_strndup(&in->arena, text, size);
    node->plain = tag ? !rf_eq(tag, YAML_STR_TAG) && !rf_eq(tag, "!")
                      : in->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    in->weight += size;
    return check_tag(in, in->event.data.scalar.tag);
}

static bool read_node(reader *in, rf_node *node, int depth);

static bool read_list(reader *in, rf_node *list, int depth) {
    list->type = RF_NODE_LIST;
    for (rf_node **tail = &list->first; advance(in); tail = &(*tail)->next) {
        if (in->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        *tail = RF_NEW(&in->arena, rf_node, 1);
        if (!read_node(in, *tail, depth + 1))
            return false;
    }
    return false;
}

// Applies the merge key `<<`: adds the sources' members that the mapping lacks. If several sources
// have a key, the first wins.
static bool merge(reader *in, rf_node *map, const rf_node *sources) {
    rf_map present = {0};
    rf_node **tail = &map->first;
    for (; *tail; tail = &(*tail)->next)
        rf_map_put(&present, (*tail)->key, *tail);
    const rf_node *source = sources->type == RF_NODE_LIST ? sources->first : sources;
    for (; source && source->type == RF_NODE_MAP;
         source = source == sources ? NULL : source->next) {
        RF_CHILDREN(member, source) {
            if (rf_map_get(&present, member->key))
                continue;
            *tail = rf_memdup(&in->arena, member, sizeof *member);
            (*tail)->next = NULL;
            rf_map_put(&present, member->key, *tail);
            tail = &(*tail)->next;
            in->nodes++;
        }
    }
    rf_map_free(&present);
    return !source || refuse(in, sources->line, "<<: expected a mapping or a list of mappings");
}

static bool read_map(reader *in, rf_node *map, int depth) {
    map->type = RF_NODE_MAP;
    rf_node **tail = &map->first, **merge_link = NULL;
    for (;; tail = &(*tail)->next) {
        rf_node key = {0};
        if (!advance(in))
            return false;
        if (in->event.type == YAML_MAPPING_END_EVENT)
            break;
        if (!read_node(in, &key, depth + 1))
            return false;
        if (key.type != RF_NODE_SCALAR)
            return refuse(in, key.line,
                          "a key must be text; is this a template not yet filled in?");
        *tail = RF_NEW(&in->arena, rf_node, 1);
        if (!advance(in) || !read_node(in, *tail, depth + 1))
            return false;
        (*tail)->key = key.text;
        (*tail)->line = key.line;
        merge_link = key.plain && strcmp(key.text, "<<") == 0 ? tail : merge_link;
    }
    if (!rf_node_keys_unique(map, in->why))
        return false;
    if (!merge_link)
        return true;
    const rf_node *sources = *merge_link;
    *merge_link = sources->next;
    return merge(in, map, sources);
}

static bool read_content(reader *in, rf_node *node, int depth) {
    if (in->event.type == YAML_SCALAR_EVENT)
        return read_scalar(in, node);
    if (in->event.type == YAML_SEQUENCE_START_EVENT)
        return check_tag(in, in->event.data.sequence_start.tag) && read_list(in, node, depth);
    return check_tag(in, in->event.data.mapping_start.tag) && read_map(in, node, depth);
}

static const yaml_char_t *anchor_of(const yaml_event_t *event) {
    return event->type == YAML_SCALAR_EVENT           ? event->data.scalar.anchor
           : event->type == YAML_SEQUENCE_START_EVENT ? event->data.sequence_start.anchor
                                                      : event->data.mapping_start.anchor;
}

// Reads the node that starts at the current event. An anchor is defined only once its node is
// complete, so no node can contain itself.
static bool read_node(reader *in, rf_node *node, int depth) {
    if (in->event.type == YAML_ALIAS_EVENT)
        return read_alias(in, node, depth);
    const char *anchor = (const char *)anchor_of(&in->event);
    anchor = anchor ? rf_strdup(&in->arena, anchor) : NULL;
    size_t weight_before = in->weight;
    int deepest_before = in->deepest;
    in->weight += NODE_WEIGHT;
    in->deepest = depth;
    node->line = line_of(in);
    if (!rf_node_fits(&in->nodes, depth, node->line, in->why) || !read_content(in, node, depth))
        return false;
    if (anchor) {
        anchored target = {*node, in->weight - weight_before, in->deepest - depth};
        rf_map_put(&in->anchors, anchor, rf_memdup(&in->arena, &target, sizeof target));
    }
    in->deepest = deepest_before > in->deepest ? deepest_before : in->deepest;
    return true;
}

static void forget_document(reader *in) {
    rf_map_free(&in->anchors);
    rf_arena_free(&in->arena);
    in->nodes = 0;
}

static bool read_stream(reader *in, rf_document_fn *take, void *context) {
    while (advance(in)) {
        if (in->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (in->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        rf_node root = {0};
        if (!advance(in) || !read_node(in, &root, 0))
            return false;
        if (!rf_node_is_null(&root) && !take(context, &root))
            return true;
        forget_document(in);
    }
    return false;
}

bool rf_read_yaml(rf_bytes text, rf_document_fn *take, void *context, rf_syntax_error *why) {
    reader in = {.text = text, .why = why};
    in.expansion_left = FREE_EXPANSION + EXPANSION_RATIO * text.size;
    if (!yaml_parser_initialize(&in.parser))
        return refuse_syntax(&in);
    yaml_parser_set_input(&in.parser, feed, &in);
    bool ok = read_stream(&in, take, context);
    forget_document(&in);
    yaml_event_delete(&in.event);
    yaml_parser_delete(&in.parser);
    return ok;
}
