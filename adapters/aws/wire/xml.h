// XML as a tree in an arena.
#ifndef ADAPTERS_AWS_WIRE_XML_H
#define ADAPTERS_AWS_WIRE_XML_H

#include "refold/value.h"

typedef struct rf_xml rf_xml;

struct rf_xml {
    const char *name;           // without its prefix
    const char *text;           // "" if the element has children
    const rf_value *attributes; // by name without prefix; may be NULL
    rf_xml *first, *next;       // child and sibling
};

// NULL unless the text is well formed, nests at most RF_WIRE_DEPTH deep and has no DOCTYPE.
// Refusing a DOCTYPE keeps a document from declaring entities.
const rf_xml *rf_xml_parse(rf_arena *arena, rf_bytes text);
// The first child with that name, less any prefix. Both give NULL if there is none or no parent.
const rf_xml *rf_xml_child(const rf_xml *parent, const char *name);
const char *rf_xml_child_text(const rf_xml *parent, const char *name);
// "type" for "xsi:type".
const char *rf_xml_local(const char *name);

#endif
