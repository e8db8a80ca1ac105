"""Launch templates as AWS runs them."""

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.ec2_shapes import editing_items, output_of
from harness.proxy.replies import Reply, error


@corrects("CreateLaunchTemplate", "CreateLaunchTemplateVersion")
def a_version_needs_some_data(call: Call, moto: Moto) -> Reply:
    if not call.values(r"LaunchTemplateData\..*"):
        return error(call, "MissingParameter", "The request must contain LaunchTemplateData.")
    return moto.send(call)


@corrects("CreateLaunchTemplate")
def a_templates_own_tags_are_not_in_its_data(call: Call, moto: Moto) -> Reply:
    own = {name: text for name, text in call.params.items() if name.startswith("TagSpecification.")}
    reply = moto.send(call.with_form({k: v for k, v in call.params.items() if k not in own}))
    if reply.ok and own:
        tags = [
            {"Key": key, "Value": own.get(name.removesuffix("Key") + "Value", "")}
            for name, key in own.items()
            if name.endswith(".Key")
        ]
        name = output_of(call, reply)["LaunchTemplate"]["LaunchTemplateId"]
        moto.client.create_tags(Resources=[name], Tags=tags)
    return reply


@corrects("DescribeLaunchTemplates")
def a_template_shows_its_present_tags(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    with editing_items(call, reply, "LaunchTemplates") as templates:
        for each in templates:
            where = [{"Name": "resource-id", "Values": [each["LaunchTemplateId"]]}]
            each["Tags"] = moto.client.describe_tags(Filters=where)["Tags"]
    return reply
