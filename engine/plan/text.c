// Prints a plan's report for people. The Markdown form is the same text in a `diff` block, which is
// why each change starts with a sign.
#include "engine/plan/plan.h"

#include <string.h>

enum { LONGEST_LINE = 4000, WIDEST_PATH = 32, MOST_NAMED = 10 };
#define RED "31"
#define GREEN "32"
#define YELLOW "33"
#define CYAN "36"
#define BOLD "1"

typedef struct {
    const char *action, *sign, *colour, *aside;
} style;

static const style styles[] = {
    {"create", "+", GREEN, NULL},
    {"adopt", ">", CYAN, NULL},
    {"observe", ">", CYAN, "never written to"},
    {"update", "~", YELLOW, NULL},
    {"replace", "!", RED, NULL},
    {"delete", "-", RED, NULL},
    {"orphan", "<", CYAN, "its object stays in the cloud"},
    {"forget", "<", CYAN, "nothing is deleted in the cloud"},
    {"keep", "=", GREEN, "its deletion is called off"},
    {"record", "=", NULL, "the manifest changes, and nothing in the cloud"},
};

typedef struct {
    rf_arena *arena;
    rf_buf out;
    bool colour;
} page;

// Keeps runs of spaces, which rf_one_line would close up.
static void put_line(page *p, const char *colour, const char *text) {
    bool paints = p->colour && colour;
    if (paints)
        rf_buf_format(&p->out, "\x1b[%sm", colour);
    while (*text) {
        size_t spaces = strspn(text, " "), word = strcspn(text + spaces, " ");
        rf_buf_add(&p->out, text, spaces);
        rf_buf_str(&p->out,
                   rf_one_line(p->arena, rf_strndup(p->arena, text + spaces, word), LONGEST_LINE));
        text += spaces + word;
    }
    rf_buf_str(&p->out, paints ? "\x1b[0m\n" : "\n");
}

static void put_heading(page *p, const char *text) {
    if (p->out.size)
        rf_buf_char(&p->out, '\n');
    put_line(p, BOLD, text);
}

static const char *value_text(rf_arena *arena, const rf_value *value) {
    const char *text = rf_str(value);
    bool stands_in = rf_eq(text, "(secret)") ||
                     (rf_starts(text, "(known after ") && rf_eq(strchr(text, ')'), ")"));
    return !value ? "(unset)" : stands_in ? text : rf_json(arena, value);
}

static rf_value *lines_of(rf_arena *arena, const char *text) {
    rf_value *lines = rf_list(arena);
    for (; text && *text; text += *text == '\n') {
        size_t length = strcspn(text, "\n");
        rf_push(arena, lines, rf_string(arena, rf_strndup(arena, text, length)));
        text += length;
    }
    return lines;
}

// Prints the lines that differ, leaving out those that both texts start with or end with.
static void put_text_change(page *p, const char *from, const char *to) {
    const rf_value *old = lines_of(p->arena, from), *new = lines_of(p->arena, to);
    size_t start = 0, old_end = rf_count(old), new_end = rf_count(new);
    while (start < old_end && start < new_end && rf_equal(rf_item(old, start), rf_item(new, start)))
        start++;
    while (start < old_end && start < new_end &&
           rf_equal(rf_item(old, old_end - 1), rf_item(new, new_end - 1)))
        old_end--, new_end--;
    if (start)
        put_line(p, NULL, rf_format(p->arena, "        from line %zu:", start + 1));
    for (size_t i = start; i < old_end; i++)
        put_line(p, RED, rf_format(p->arena, "-       | %s", rf_str(rf_item(old, i))));
    for (size_t i = start; i < new_end; i++)
        put_line(p, GREEN, rf_format(p->arena, "+       | %s", rf_str(rf_item(new, i))));
}

static bool has_lines(const rf_value *value) {
    const char *end = rf_is(value, RF_STRING) ? strchr(rf_str(value), '\n') : NULL;
    return end && end[1];
}

static void put_fields(page *p, const rf_value *fields, bool are_new) {
    size_t width = 0;
    RF_EACH(field, fields) {
        size_t length = strlen(rf_get_str(field->value, "path"));
        width = length > width && length <= WIDEST_PATH ? length : width;
    }
    RF_EACH(field, fields) {
        const rf_value *from = rf_get(field->value, "from"), *to = rf_get(field->value, "to");
        bool forces = rf_true(rf_get(field->value, "forcesReplacement"));
        bool as_block = has_lines(from) || has_lines(to);
        const char *values = as_block ? "(text)" : value_text(p->arena, to);
        if (!as_block && !are_new)
            values = rf_format(p->arena, "%s -> %s", value_text(p->arena, from), values);
        put_line(p, forces ? RED : NULL,
                 rf_format(p->arena, "      %-*s  %s%s", (int)width,
                           rf_get_str(field->value, "path"), values,
                           forces ? "  # forces replacement" : ""));
        if (as_block)
            put_text_change(p, rf_str(from), rf_str(to));
    }
}

static void put_change(page *p, const rf_value *change) {
    const style *s = styles;
    while (!rf_eq(s->action, rf_get_str(change, "action")))
        s++;
    const char *id = rf_get_str(change, "id"), *old = rf_get_str(change, "oldObject");
    const char *reason = s->aside ? s->aside : rf_get_str(change, "reason");
    rf_buf head = {.arena = p->arena};
    rf_buf_format(&head, "%s %s %s", s->sign, s->action, rf_get_str(change, "resource"));
    if (id)
        rf_buf_format(&head, " (%s)", id);
    if (reason)
        rf_buf_format(&head, ": %s", reason);
    if (old)
        rf_buf_format(&head, "%s the old object is %s", reason ? ";" : ":", old);
    put_line(p, s->colour, rf_buf_text(&head));
    RF_EACH(harm, rf_get(change, "harms"))
        put_line(p, RED,
                 rf_format(p->arena, "!     %s: %s", rf_get_str(harm->value, "type"),
                           rf_get_str(harm->value, "message")));
    put_fields(p, rf_get(change, "fields"), s == styles);
}

static void put_changes(page *p, const rf_value *report, bool after_approval, const char *heading) {
    RF_EACH(change, rf_get(report, "changes")) {
        if (rf_true(rf_get(change->value, "afterApproval")) != after_approval)
            continue;
        if (heading)
            put_heading(p, heading);
        heading = NULL;
        put_change(p, change->value);
    }
}

// The resources that have the same message, which is printed once.
typedef struct group {
    struct group *next;
    const char *message;
    rf_buf names;
    size_t count;
} group;

static const group *grouped(rf_arena *arena, const rf_value *entries) {
    rf_map by_message = {0};
    group *first = NULL, **last = &first;
    RF_EACH(entry, entries) {
        const char *reason = rf_get_str(entry->value, "reason");
        const char *message = rf_format(arena, "%s%s%s", reason ? reason : "", reason ? ": " : "",
                                        rf_get_str(entry->value, "message"));
        group *same = rf_map_get(&by_message, message);
        if (!same) {
            same = *last = RF_NEW(arena, group, 1);
            *same = (group){.message = message, .names.arena = arena};
            last = &same->next;
            rf_map_put(&by_message, message, same);
        }
        if (same->count++ < MOST_NAMED)
            rf_buf_format(&same->names, "%s%s", same->names.size ? ", " : "",
                          rf_get_str(entry->value, "resource"));
    }
    rf_map_free(&by_message);
    for (group *same = first; same; same = same->next)
        if (same->count > MOST_NAMED)
            rf_buf_format(&same->names, " and %zu more", same->count - MOST_NAMED);
    return first;
}

static void put_messages(page *p, const rf_value *entries, const char *heading, const char *sign) {
    if (rf_count(entries))
        put_heading(p, heading);
    for (const group *same = grouped(p->arena, entries); same; same = same->next)
        put_line(p, YELLOW,
                 rf_format(p->arena, "%s %s: %s", sign, rf_buf_text(&same->names), same->message));
}

static void put_additions(page *p, const rf_value *parents) {
    if (rf_count(parents))
        put_heading(p, "Added outside refold:");
    RF_EACH(parent, parents) {
        put_line(p, CYAN, rf_format(p->arena, "* %s", rf_get_str(parent->value, "resource")));
        RF_EACH(words, rf_get(parent->value, "added"))
            put_line(p, NULL, rf_format(p->arena, "      %s", rf_str(words->value)));
    }
}

static void put_sections(page *p, const rf_value *report) {
    put_messages(p, rf_get(report, "losses"), RF_LOSSES_HEADING, "-");
    put_messages(p, rf_get(report, "kept"), RF_KEPT_HEADING, "=");
    if (rf_count(rf_get(report, "drift")))
        put_heading(p, "Changed outside refold:");
    RF_EACH(entry, rf_get(report, "drift")) {
        put_line(p, CYAN,
                 rf_format(p->arena, "* %s%s", rf_get_str(entry->value, "resource"),
                           rf_true(rf_get(entry->value, "gone")) ? " has gone" : ""));
        put_fields(p, rf_get(entry->value, "fields"), false);
    }
    put_additions(p, rf_get(report, "additions"));
    put_changes(p, report, false, "Apply would:");
    put_messages(p, rf_get(report, "approvals"), "Then wait for approval:", "?");
    put_changes(p, report, true, "Once approved:");
    put_messages(p, rf_get(report, "problems"), "In the way:", "x");
    RF_EACH(note, rf_get(report, "notes"))
        put_heading(p, rf_format(p->arena, "Note: %s.", rf_str(note->value)));
}

static void add_count(rf_buf *out, size_t count, const char *words, const char *more) {
    if (count)
        rf_buf_format(out, "%s%zu %s%s", out->size ? ", " : "Plan: ", count, words, more);
}

static const char *summary_of(rf_arena *arena, const rf_value *report) {
    rf_buf out = {.arena = arena};
    for (const style *s = styles; s < styles + RF_COUNT(styles); s++)
        add_count(&out, (size_t)rf_num(rf_get(rf_get(report, "summary"), s->action)), "to ",
                  s->action);
    add_count(&out, rf_count(rf_get(report, "approvals")), "to approve", "");
    add_count(&out, rf_count(rf_get(report, "problems")), "blocked", "");
    return out.size ? rf_format(arena, "%s.", rf_buf_text(&out)) : "No changes.";
}

const char *rf_plan_text(rf_arena *arena, const rf_value *report, bool colour) {
    page p = {arena, {.arena = arena}, colour};
    put_sections(&p, report);
    put_heading(&p, summary_of(arena, report));
    return rf_buf_text(&p.out);
}

// The code fence is longer than any run of backticks in the report, so no value can end the block.
const char *rf_plan_markdown(rf_arena *arena, const rf_value *report) {
    page p = {arena, {.arena = arena}, false};
    put_sections(&p, report);
    const char *body = rf_buf_text(&p.out), *summary = summary_of(arena, report);
    if (!*body)
        return rf_format(arena, "**%s**\n", summary);
    rf_buf fence = {.arena = arena};
    rf_buf_str(&fence, "```");
    for (const char *c = body; (c = strchr(c, '`')); c += strspn(c, "`"))
        for (size_t run = strspn(c, "`"); fence.size <= run;)
            rf_buf_char(&fence, '`');
    return rf_format(arena, "**%s**\n\n%sdiff\n%s%s\n", summary, rf_buf_text(&fence), body,
                     rf_buf_text(&fence));
}
