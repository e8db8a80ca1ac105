#include "engine/patch/forgery.h"

#include "refold/map.h"
#include "refold/secret.h"

#include <string.h>

// Moves *text past its next token, and gives that. A token that is cut short ends with its string.
static char *next_token(rf_arena *arena, const char **text) {
    const char *start = strstr(*text, RF_SEALED);
    if (!start)
        return NULL;
    *text = start + strcspn(start, "}\"");
    *text += **text == '}';
    return rf_strndup(arena, start, (size_t)(*text - start));
}

bool rf_has_token_beyond(const char *json, const char *known) {
    RF_SCRATCH(scratch);
    rf_map tokens = {0};
    char *token;
    while ((token = next_token(&scratch, &known)))
        if (rf_ends(token, "}"))
            rf_map_put(&tokens, token, token);
    do
        token = next_token(&scratch, &json);
    while (token && rf_map_get(&tokens, token));
    rf_map_free(&tokens);
    return token != NULL;
}
