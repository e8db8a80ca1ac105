#include "engine/render/source_fields.h"

#include "engine/builtin/builtin.h"
#include "engine/render/secret_fields.h"
#include "refold/map.h"

#include <ctype.h>
#include <string.h>

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_$"

// The first two bound the work on a huge source, and the last is of assignments in a chain.
enum { DEEPEST = 32, FARTHEST_KIND = 8192, LONGEST_CHAIN = 16 };

// Flags for where a value ends up. NAMED only says that the source has the name.
enum { NAMED = 1, HIDDEN = 2, SHOWN = 4 };

// A variable, or a field as "PARENT/NAME". PARENT is empty if the source doesn't spell it out.
typedef struct {
    const char *name;
    int ends_up;
} symbol;

// A stretch of the source whose values all go to one place.
typedef struct {
    const symbol *into;
    int depth; // of brackets, at its start
    size_t indent;
    bool one_line;
} scope;

typedef struct {
    symbol *from;
    const symbol *into;
} use;

static const symbol secret_place = {"", HIDDEN}, plain_place = {"", SHOWN}, no_place = {"", 0};

typedef struct {
    rf_arena *arena;
    rf_map symbols;
    rf_buf uses;
    const char *text, *line;
    size_t indent;
    int depth;
    const char *parent;   // the field that the next name is a member of, or ""
    const char *previous; // the name before this one
    bool indexes;         // among the arguments of a Go template's `index` or the like
    scope scopes[DEEPEST];
    size_t count;
} reader;

static symbol *symbol_named(reader *r, const char *name) {
    symbol *found = rf_map_get(&r->symbols, name);
    if (!found) {
        found = rf_memdup(r->arena, &(symbol){name, 0}, sizeof *found);
        rf_map_put(&r->symbols, name, found);
    }
    return found;
}

static void begin_scope(reader *r, const symbol *into, int depth, bool one_line) {
    if (r->count < DEEPEST)
        r->scopes[r->count++] = (scope){into, depth, r->indent, one_line};
}

static const scope *innermost(const reader *r) {
    static const scope whole = {&plain_place, .depth = -1};
    return r->count ? &r->scopes[r->count - 1] : &whole;
}

static bool is_quote(char c) {
    return c == '"' || c == '\'';
}

static const char *past(const char *text, const char *characters) {
    return text + strspn(text, characters);
}

// Whether the line gives an object a kind whose `data` is secret.
static bool names_secret_kind(const char *line) {
    size_t size = strcspn(line, "\n");
    const char *kind = memmem(line, size < FARTHEST_KIND ? size : FARTHEST_KIND, "kind", 4);
    const char *name = kind ? past(kind + 4, "\"']:= ") : "";
    return (rf_starts(name, "Secret") && !isalnum((unsigned char)name[6])) ||
           rf_starts(name, "CompositeConnectionDetails");
}

// A template's action or a comment may be indented in any way.
static bool has_no_level(const char *content) {
    return !*content || *content == '\n' || *content == '#' || rf_starts(content, "{{");
}

static const char *line_before(const char *text, const char *line) {
    if (line == text)
        return NULL;
    for (line--; line > text && line[-1] != '\n';)
        line--;
    return line;
}

// Looks at the members beside the current line, in one direction, and at the line that opens them.
static bool is_in_secret(const reader *r, bool upwards) {
    for (const char *line = r->line, *end;
         line && line - r->line < FARTHEST_KIND && r->line - line < FARTHEST_KIND;
         line = upwards                      ? line_before(r->text, line)
                : (end = strchr(line, '\n')) ? end + 1
                                             : NULL) {
        const char *content = past(line, " \t");
        size_t indent = (size_t)(content - line), size = strcspn(line, "\n");
        if (line != r->line && (has_no_level(content) || indent > r->indent))
            continue;
        if (indent < r->indent || rf_starts(content, "---"))
            return upwards && (names_secret_kind(line) || memmem(line, size, "Secret {", 8) ||
                               memmem(line, size, "Secret(", 7));
        if (names_secret_kind(line))
            return true;
    }
    return false;
}

// Whether the name starts the target of a write, as in `data:` or `data["key"] =`.
static bool is_written(const char *rest) {
    const char *end = past(rest, NAME_CHARACTERS "\"'[].-"), *sign = past(end, " ");
    return rf_starts(rest, ".update(") || *sign == ':' || rf_starts(sign, "|=") ||
           (*sign == '=' && sign[1] != '=');
}

static bool opens_secret_place(const reader *r, const char *name, const char *rest) {
    if (rf_eq(name, "data"))
        return is_written(rest) && (is_in_secret(r, true) || is_in_secret(r, false));
    return (rf_eq(name, "stringData") || rf_eq(name, "connectionDetails") ||
            rf_eq(name, "connection_details")) &&
           is_written(rest);
}

// Whether a member of this name is read next: `.a`, `?.a`, `["a"]`, `.get("a")` or, as after a Go
// template's `index`, ` "a"`. A method such as `.encode()` is no member.
static bool has_member(const reader *r, const char *rest) {
    if (is_quote(*rest))
        rest = past(rest + 1, "])");
    rest = past(rest, "?");
    if (*rest == '.')
        return rf_starts(rest, ".get(") || *past(rest + 1, NAME_CHARACTERS) != '(';
    return (*rest == '[' || (*rest == ' ' && r->indexes)) && is_quote(rest[1]) &&
           !is_quote(rest[2]);
}

// An ordinary key may be one that refold has to read. That is not so of a variable of an
// environment, or of a key that is named as a secret.
static void read_key(reader *r, const char *name) {
    bool capitals = !strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
    if (innermost(r)->into != &secret_place &&
        (capitals || rf_names_a_secret(r->arena, name, false)))
        begin_scope(r, &no_place, r->depth, true);
}

// KCL's `items` and `dxr` are its output, and a Go template's `$_` takes a call with effects.
static void read_assignment(reader *r, const char *name, bool one_line) {
    symbol *variable = symbol_named(r, name);
    if (rf_eq(name, "items") || rf_eq(name, "$_") || rf_eq(name, "dxr"))
        variable->ends_up = SHOWN;
    begin_scope(r, variable, r->depth, one_line);
}

static void read_use(reader *r, const char *name, bool is_field, const char *rest) {
    symbol *from = symbol_named(r, is_field ? rf_format(r->arena, "%s/%s", r->parent, name) : name);
    from->ends_up |= NAMED;
    if (!has_member(r, rest))
        rf_buf_add(&r->uses, &(use){from, innermost(r)->into}, sizeof(use));
    r->parent = is_field && has_member(r, rest) ? name : "";
}

// As in `name["key"] =`, or a Go template's `set $name "key"`.
static bool sets_entry(const reader *r, const char *at, const char *rest) {
    return (*at == '$' && rf_eq(r->previous, "set")) ||
           (at == r->line + r->indent && !r->depth && *rest == '[' && is_written(rest));
}

// Gives the end of the name.
static const char *read_name(reader *r, const char *at) {
    const char *rest = past(at, NAME_CHARACTERS),
               *name = rf_strndup(r->arena, at, (size_t)(rest - at));
    bool quoted = at > r->text && is_quote(at[-1]) && is_quote(*rest);
    bool is_field = quoted || (at > r->text && at[-1] == '.');
    const char *sign = past(rest + quoted, " ");
    bool assigns = rf_starts(sign, ":=") || (*sign == '=' && sign[1] != '=');
    if (opens_secret_place(r, name, rest))
        begin_scope(r, &secret_place, r->depth - (quoted && rest[1] == ']'), false);
    else if (!is_field && (rf_eq(name, "if") || rf_eq(name, "elif") ||
                           (rf_eq(name, "with") && innermost(r)->into == &plain_place)))
        begin_scope(r, &no_place, r->depth, true);
    else if (rf_eq(name, "else") && innermost(r)->into == &no_place)
        r->count--;
    else if (!is_field && ((assigns && (*name == '$' || !r->depth)) || sets_entry(r, at, rest)))
        read_assignment(r, name, false);
    else if (!is_field && rf_starts(sign, "in ") && rf_starts(r->line + r->indent, "for "))
        read_assignment(r, name, true);
    else if (assigns || (*sign == ':' && !is_field) || (*sign == ':' && quoted))
        read_key(r, name);
    else if (rf_eq(name, "get") ||
             (!is_field && (rf_eq(name, "index") || rf_eq(name, "dig") || rf_eq(name, "hasKey"))))
        r->indexes = true;
    else
        read_use(r, name, is_field, rest);
    r->previous = name;
    return rest;
}

static void begin_line(reader *r, const char *line) {
    const char *content = past(line, " \t");
    r->line = line;
    r->indent = (size_t)(content - line);
    r->parent = "";
    if (rf_starts(content, "---"))
        r->count = 0, r->depth = 0;
    while (
        r->count && innermost(r)->depth >= r->depth &&
        (innermost(r)->one_line || (!has_no_level(content) && r->indent <= innermost(r)->indent)))
        r->count--;
}

static void read_punctuation(reader *r, char c) {
    r->indexes &= !strchr("|})", c);
    r->depth += strchr("{[(", c) ? 1 : strchr("}])", c) && r->depth ? -1 : 0;
    while (innermost(r)->depth > r->depth ||
           (c == ',' && r->depth && innermost(r)->depth == r->depth))
        r->count--;
}

static void read_source(reader *r, const char *text) {
    r->text = text;
    r->count = 0;
    r->depth = 0;
    begin_line(r, text);
    // Once `end` is NULL, no later comment closes either.
    for (const char *at = text, *end = text; *at;) {
        if (strchr(NAME_CHARACTERS, *at))
            at = read_name(r, at);
        else if (*at == '\n')
            begin_line(r, ++at);
        else if (*at == '#' && (at == r->line || at[-1] == ' '))
            at += strcspn(at, "\n");
        else if (end && rf_starts(at, "/* ") && (end = strstr(at, "*/")))
            at = end + 2;
        else
            read_punctuation(r, *at++);
    }
}

static void read_strings(reader *r, const rf_value *value) {
    if (rf_str(value) && strchr(rf_str(value), ' '))
        read_source(r, rf_str(value));
    RF_EACH(each, value)
        read_strings(r, each->value);
}

const rf_value *rf_source_fields_of(rf_arena *arena, const rf_value *composition) {
    reader r = {arena, .uses = {.arena = arena}};
    RF_EACH(step, rf_at(composition, "spec.pipeline"))
        read_strings(&r, rf_builtin_for(step->value) ? NULL : rf_get(step->value, "input"));
    const use *uses = (void *)r.uses.data;
    for (int round = 0; round < LONGEST_CHAIN; round++)
        for (size_t i = r.uses.size / sizeof(use); i-- > 0;)
            uses[i].from->ends_up |= uses[i].into->ends_up;
    rf_value *fields = rf_object(arena);
    size_t cursor = 0;
    for (const symbol *each; (each = rf_map_next(&r.symbols, &cursor));)
        if (strchr(each->name, '/'))
            rf_add_unsorted(arena, fields, each->name, rf_number(arena, each->ends_up));
    rf_sort_keys(fields);
    rf_map_free(&r.symbols);
    return fields;
}

// `path` has no slash at its end.
static int fate_of(const rf_value *fields, const char *path) {
    const char *name = strrchr(path, '/'), *parent = name;
    while (parent > path && parent[-1] != '/')
        parent--;
    return (int)rf_num(rf_get(fields, name)) | (int)rf_num(rf_get(fields, parent));
}

// A field that the sources never name goes where its object goes, as with the entries of a map.
bool rf_source_hides_field(const rf_value *fields, const char *path) {
    RF_SCRATCH(scratch);
    char *rest = rf_strdup(&scratch, path);
    int fate = 0;
    for (char *end; !fate && (end = strrchr(rest, '/')) && end > rest;) {
        *end = '\0';
        if (!rf_eq(rest, "/spec") && !rf_eq(rest, "/spec/parameters"))
            fate = fate_of(fields, rest);
    }
    return (fate & (HIDDEN | SHOWN)) == HIDDEN;
}
