"""Flow logs as AWS runs them."""

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.ec2_shapes import editing_items, output_of, request_of
from harness.proxy.replies import Reply

PLAIN = {"FileFormat": "plain-text", "HiveCompatiblePartitions": False, "PerHourPartition": False}


@corrects("CreateFlowLogs", "DescribeFlowLogs")
def a_log_keeps_its_options_and_can_name_its_group_by_arn(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if call.mutating:
        for name in output_of(call, reply)["FlowLogIds"] if reply.ok else []:
            moto.memory[name] = request_of(call)
        return reply
    with editing_items(call, reply, "FlowLogs") as logs:
        for log in logs:
            request = moto.memory.get(log["FlowLogId"], {})
            log |= {key: request.get(key) for key in ("DeliverCrossAccountRole", "TrafficType")}
            if log["LogDestinationType"] == "s3":
                log["DestinationOptions"] = PLAIN | request.get("DestinationOptions", {})
            if "LogDestination" in request:  # moto looks for a group only by LogGroupName
                log |= {"DeliverLogsStatus": "SUCCESS", "DeliverLogsErrorMessage": None}
    return reply
