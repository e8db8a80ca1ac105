// Folds a long journal, and works out its digests, on two threads. Partitions fold independently,
// so each thread takes half of them, with its own state and its own connection to the log.
#ifndef ENGINE_RUNTIME_PARALLEL_FOLD_H
#define ENGINE_RUNTIME_PARALLEL_FOLD_H

#include "engine/runtime/runtime.h"

// Sets the session's state and events. If the journal is short or anything is amiss it sets
// neither, and leaves the log unread for a worker, which knows how to say what is wrong.
void cli_fold_in_parallel(cli_session *session);

#endif
