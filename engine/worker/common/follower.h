// Follows the journal: folds each record into the state, and knows how far the fold has come.
#ifndef ENGINE_WORKER_COMMON_FOLLOWER_H
#define ENGINE_WORKER_COMMON_FOLLOWER_H

#include "engine/worker/common/context.h"

// Teaches the catalogue the state's XRDs, builds the graph, and starts reading the journal.
void rf_follower_init(rf_worker *w);
void rf_follower_free(rf_worker *w);

// Decodes and folds a journal record, and updates the catalogue and the graph. The event borrows
// from the arena and the record. False, with w->fatal set, if the journal can't be followed.
RF_MUST_CHECK bool rf_follower_fold(rf_worker *w, rf_arena *arena, const rf_record *record,
                                    rf_event *event, rf_verdict *verdict);

// A barrier has passed once the worker has folded all that the journal held when the barrier was
// sent to the log. Barriers are numbered from 1, and pass in order.
//
// Asks for a barrier, and gives its number. All who ask during one tick share one barrier.
uint64_t rf_barrier_request(rf_worker *w);
bool rf_barrier_has_passed(const rf_worker *w, uint64_t barrier);
// At the end of a tick: sends the log the barrier that was asked for, if any.
void rf_barrier_send(rf_worker *w);
// The log's callback.
void rf_on_barrier_passed(void *worker, uint64_t barrier);

// The events of one request go to several partitions, so the state may hold only some of them. A
// request is *covered* once the worker has folded an `Admitted` marker for it and every position
// that the marker lists. Workers act only on covered requests.
//
// The offset on P.desired up to which requests are covered, or RF_NONE.
int64_t rf_follower_covered(const rf_worker *w);
// Moves that offset as far as the fold allows. Returns whether more requests are now covered.
bool rf_follower_extend_cover(rf_worker *w);

#endif
