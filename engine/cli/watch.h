// Commands that go on reading the log until they are interrupted, or their output is closed.
#ifndef CLI_WATCH_H
#define CLI_WATCH_H

#include "engine/query/search.h"
#include "engine/runtime/runtime.h"

// Calls `print` whenever there may be news, and flushes what it wrote.
cli_status cli_follow(cli_session *session, void (*print)(cli_session *, void *), void *context);

// A resource in `found` may be a tombstone.
typedef void cli_show(cli_session *session, const cli_found *found, void *context);

// Shows `found`, then whatever fits the query as it changes. Unless `whole`, only changes to a
// resource's generation, conditions or external name count.
cli_status cli_watch(cli_session *session, const cli_query *query, const cli_found *found,
                     bool whole, cli_show *show, void *context);

#endif
