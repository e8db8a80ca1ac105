"""An availability zone that some accounts have, and moto doesn't."""

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.replies import Reply

MISSING, STAND_IN = "us-west-1c", "us-west-1b"


@corrects("CreateSubnet", "DescribeSubnets")
def us_west_1_has_a_zone_c(call: Call, moto: Moto) -> Reply:
    if call.params.get("AvailabilityZone") == MISSING:
        reply = moto.send(call.with_form(call.params | {"AvailabilityZone": STAND_IN}))
        moto.memory[reply.xml().findtext("subnet/subnetId")] = MISSING
    else:
        reply = moto.send(call)
    if reply.ok and moto.memory:
        with reply.editing() as root:
            for subnet in root.iterfind(".//*[subnetId]"):
                for zone in subnet.iterfind("availabilityZone"):
                    zone.text = moto.memory.get(subnet.findtext("subnetId"), zone.text)
    return reply
