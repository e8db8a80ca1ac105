// Parses XML into a tree, with Expat.
#include "adapters/aws/wire/xml.h"

#include "adapters/aws/wire/codec.h"

#include <ctype.h>
#include <expat.h>
#include <limits.h>
#include <string.h>

typedef struct {
    rf_arena *arena;
    XML_Parser parser;
    rf_buf text; // since the last tag
    bool refused;
    size_t depth;
    struct {
        rf_xml *element, *last_child;
    } open[RF_WIRE_DEPTH + 1]; // the first is the document
} builder;

const char *rf_xml_local(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

static void refuse(builder *b) {
    b->refused = true;
    XML_StopParser(b->parser, XML_FALSE);
}

static const rf_value *attributes_of(rf_arena *arena, const char **pairs) {
    rf_value *attributes = *pairs ? rf_object(arena) : NULL;
    for (; *pairs; pairs += 2)
        if (!rf_starts(pairs[0], "xmlns"))
            rf_add_unsorted(arena, attributes, rf_strdup(arena, rf_xml_local(pairs[0])),
                            rf_string(arena, rf_strdup(arena, pairs[1])));
    return attributes && !rf_sort_keys(attributes) ? attributes : NULL;
}

static void on_start(void *context, const char *name, const char **attributes) {
    builder *b = context;
    if (b->depth == RF_WIRE_DEPTH) {
        refuse(b);
        return;
    }
    rf_xml *element = RF_NEW(b->arena, rf_xml, 1), *before = b->open[b->depth].last_child;
    *element = (rf_xml){.name = rf_strdup(b->arena, rf_xml_local(name)),
                        .text = "",
                        .attributes = attributes_of(b->arena, attributes)};
    *(before ? &before->next : &b->open[b->depth].element->first) = element;
    b->open[b->depth++].last_child = element;
    b->open[b->depth].element = element;
    b->open[b->depth].last_child = NULL;
    b->text.size = 0;
}

static void on_end(void *context, const char *name) {
    (void)name;
    builder *b = context;
    if (b->refused) // Expat still closes an empty element after it is stopped
        return;
    rf_xml *element = b->open[b->depth--].element;
    if (!element->first && b->text.size)
        element->text = rf_strndup(b->arena, b->text.data, b->text.size);
}

static void on_text(void *context, const char *text, int size) {
    builder *b = context;
    rf_buf_add(&b->text, text, (size_t)size);
}

static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset) {
    (void)name, (void)system, (void)public, (void)has_subset;
    refuse(context);
}

const rf_xml *rf_xml_parse(rf_arena *arena, rf_bytes text) {
    // S3 sends spaces to keep a slow call's connection open.
    while (text.size && isspace((unsigned char)*text.data))
        text = (rf_bytes){text.data + 1, text.size - 1};
    XML_Parser parser = text.size && text.size <= INT_MAX ? XML_ParserCreate(NULL) : NULL;
    if (!parser)
        return NULL;
    RF_SCRATCH(scratch);
    rf_xml document = {0};
    builder b = {.arena = arena, .parser = parser, .text.arena = &scratch};
    b.open[0].element = &document;
    XML_SetUserData(parser, &b);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetStartDoctypeDeclHandler(parser, on_doctype);
    bool ok = XML_Parse(parser, text.data, (int)text.size, XML_TRUE) == XML_STATUS_OK;
    XML_ParserFree(parser);
    return ok ? document.first : NULL;
}

const rf_xml *rf_xml_child(const rf_xml *parent, const char *name) {
    name = rf_xml_local(name);
    const rf_xml *child = parent ? parent->first : NULL;
    while (child && strcmp(child->name, name) != 0)
        child = child->next;
    return child;
}

const char *rf_xml_child_text(const rf_xml *parent, const char *name) {
    const rf_xml *child = rf_xml_child(parent, name);
    return child ? child->text : NULL;
}
