// Two blocking queries that commands make: whether the journal holds the records that a snapshot
// was made from, and who is in the workers' group.
#include "adapters/log/kafka/kafka.h"

#include "refold/map.h"

#include <poll.h>

typedef enum { UNASKED, ASKED, ANSWERED } inquiry;

static rd_kafka_resp_err_t compare_lasts(rf_kafka *k, rd_kafka_queue_t *queue,
                                         const rf_bookmark *bookmarks, inquiry *stages,
                                         bool *held) {
    for (int32_t left = k->log.partitions; left && *held;) {
        rd_kafka_message_t *message = rd_kafka_consume_queue(queue, RF_KAFKA_TIMEOUT);
        if (!message)
            return RD_KAFKA_RESP_ERR__TIMED_OUT;
        int32_t p = message->partition;
        bool awaited = p >= 0 && p < k->log.partitions && stages[p] == ASKED;
        rd_kafka_resp_err_t code = awaited ? message->err : RD_KAFKA_RESP_ERR_NO_ERROR;
        if (awaited) {
            stages[p] = ANSWERED;
            left--;
            *held = !code && message->offset == bookmarks[p].next - 1 &&
                    rf_hash_bytes(message->payload, message->len) == bookmarks[p].last;
        }
        rd_kafka_message_destroy(message);
        if (code && code != RD_KAFKA_RESP_ERR__PARTITION_EOF)
            return code;
    }
    return RD_KAFKA_RESP_ERR_NO_ERROR;
}

// Opening the log has checked that each partition starts at offset 0.
bool rf_kafka_holds(rf_log *log, const rf_bookmark *bookmarks, bool *held, rf_error *err) {
    rf_kafka *k = (rf_kafka *)log;
    int64_t ends[RF_MOST_PARTITIONS];
    if (!rf_kafka_offsets(&k->probe, RF_TOPIC_EVENTS, 0, log->partitions, RD_KAFKA_OFFSET_END, ends,
                          err))
        return false;
    *held = bookmarks[0].first == rf_hash_bytes(k->created.data, k->created.size);
    for (int32_t p = 0; p < log->partitions; p++)
        *held &= bookmarks[p].next <= ends[p];
    if (!*held)
        return true;
    rd_kafka_topic_t *journal = rf_kafka_topic(&k->reader.client, RF_TOPIC_EVENTS);
    rd_kafka_queue_t *queue = rd_kafka_queue_new(k->reader.client.handle);
    inquiry stages[RF_MOST_PARTITIONS] = {UNASKED};
    rd_kafka_resp_err_t code = RD_KAFKA_RESP_ERR_NO_ERROR;
    for (int32_t p = 0; p < log->partitions && !code; p++) {
        if (rd_kafka_consume_start_queue(journal, p, bookmarks[p].next - 1, queue))
            code = rd_kafka_last_error();
        else
            stages[p] = ASKED;
    }
    code = code ? code : compare_lasts(k, queue, bookmarks, stages, held);
    for (int32_t p = 0; p < log->partitions; p++)
        if (stages[p] != UNASKED)
            rd_kafka_consume_stop(journal, p);
    rd_kafka_queue_destroy(queue);
    return !code || rf_kafka_unanswered(&k->probe, code, err);
}

static rf_member member_of(const rf_kafka *k, rf_arena *arena,
                           const rd_kafka_MemberDescription_t *described) {
    const char *host = rd_kafka_MemberDescription_host(described);
    bool *owned = RF_NEW(arena, bool, (size_t)k->log.partitions);
    const rd_kafka_topic_partition_list_t *share =
        rd_kafka_MemberAssignment_partitions(rd_kafka_MemberDescription_assignment(described));
    for (int i = 0; share && i < share->cnt; i++)
        if (share->elems[i].partition >= 0 && share->elems[i].partition < k->log.partitions)
            owned[share->elems[i].partition] = true;
    return (rf_member){.name = rf_strdup(arena, rd_kafka_MemberDescription_client_id(described)),
                       .host = rf_strdup(arena, host + rf_starts(host, "/")),
                       .owned = owned};
}

static rd_kafka_resp_err_t read_group(const rf_kafka *k, rf_arena *arena, rd_kafka_event_t *answer,
                                      rf_group *group) {
    if (rd_kafka_event_error(answer))
        return rd_kafka_event_error(answer);
    size_t count = 0;
    const rd_kafka_ConsumerGroupDescription_t **groups =
        rd_kafka_DescribeConsumerGroups_result_groups(
            rd_kafka_event_DescribeConsumerGroups_result(answer), &count);
    if (!count)
        return RD_KAFKA_RESP_ERR__BAD_MSG;
    const rd_kafka_error_t *error = rd_kafka_ConsumerGroupDescription_error(groups[0]);
    if (error)
        return rd_kafka_error_code(error);
    rd_kafka_consumer_group_state_t state = rd_kafka_ConsumerGroupDescription_state(groups[0]);
    group->rebalancing = state == RD_KAFKA_CONSUMER_GROUP_STATE_PREPARING_REBALANCE ||
                         state == RD_KAFKA_CONSUMER_GROUP_STATE_COMPLETING_REBALANCE;
    group->count = rd_kafka_ConsumerGroupDescription_member_count(groups[0]);
    group->members = RF_NEW(arena, rf_member, group->count);
    for (size_t i = 0; i < group->count; i++)
        group->members[i] =
            member_of(k, arena, rd_kafka_ConsumerGroupDescription_member(groups[0], i));
    return RD_KAFKA_RESP_ERR_NO_ERROR;
}

static rd_kafka_resp_err_t describe_group(const rf_kafka *k, rf_arena *arena, const char *name,
                                          rf_group *group) {
    rd_kafka_queue_t *queue = rd_kafka_queue_new(k->probe.handle);
    rd_kafka_AdminOptions_t *options =
        rd_kafka_AdminOptions_new(k->probe.handle, RD_KAFKA_ADMIN_OP_DESCRIBECONSUMERGROUPS);
    rd_kafka_AdminOptions_set_request_timeout(options, RF_KAFKA_TIMEOUT, NULL, 0);
    rd_kafka_DescribeConsumerGroups(k->probe.handle, &name, 1, options, queue);
    rd_kafka_event_t *answer = rd_kafka_queue_poll(queue, 2 * RF_KAFKA_TIMEOUT);
    *group = (rf_group){0};
    rd_kafka_resp_err_t code =
        answer ? read_group(k, arena, answer, group) : RD_KAFKA_RESP_ERR__TIMED_OUT;
    rd_kafka_event_destroy(answer);
    rd_kafka_AdminOptions_destroy(options);
    rd_kafka_queue_destroy(queue);
    return code;
}

// A new cluster sets up its coordinators only when it is first asked about a group.
static bool lacks_coordinator(rd_kafka_resp_err_t code) {
    return code == RD_KAFKA_RESP_ERR_COORDINATOR_NOT_AVAILABLE ||
           code == RD_KAFKA_RESP_ERR_COORDINATOR_LOAD_IN_PROGRESS ||
           code == RD_KAFKA_RESP_ERR_NOT_COORDINATOR;
}

bool rf_kafka_group(rf_log *log, rf_arena *arena, rf_group *group, rf_error *err) {
    enum { PAUSE = 100 }; // milliseconds
    rf_kafka *k = (rf_kafka *)log;
    const char *name = rf_format(arena, "%s.workers", k->settings.prefix);
    rd_kafka_resp_err_t code = describe_group(k, arena, name, group);
    for (int waited = 0; lacks_coordinator(code) && waited < RF_KAFKA_TIMEOUT; waited += PAUSE) {
        (void)poll(NULL, 0, PAUSE);
        code = describe_group(k, arena, name, group);
    }
    return !code ||
           rf_fail(err, RF_UNAVAILABLE, "cannot describe the group %s (%s); %s", name,
                   rd_kafka_err2str(code),
                   code == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED ? "allow Describe on it"
                                                                        : "try again");
}
