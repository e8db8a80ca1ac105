kind: LBTargetGroupAttachment
group: elbv2.aws.upbound.io
plural: lbtargetgroupattachments
versions: [v1beta1]
about: One target of a target group, such as an instance, an address or a function.
naming: key
repeat: key
key: [targetGroupArn, targetId, port]
visibility: 2m
disposable: true
fields:
  targetGroupArn:
    {immutable: true, required: true, ref: {to: elbv2.LBTargetGroup, pins: true}, aws: {read: $targetGroupArn}}
  targetId: {immutable: true, required: true, aws: {create: false, read: Target.Id}}
  # The read asks for this one target. Its reply has the group's port, and may lack the zone.
  port: {type: integer, immutable: true, aws: {create: false, read: $port}}
  availabilityZone: {immutable: true, aws: {create: false, read: $availabilityZone}}
  quicServerId:
    immutable: true
    aws: {create: &server "Targets[0].QuicServerId", delete: *server, read: Target.QuicServerId}
discover:
  terraform: [aws_lb_target_group_attachment, aws_alb_target_group_attachment]
  unlisted: a listing can't tell them from the targets that services register
calls:
  variables:
    subject:
      - {Id: $targetId, Port: $port, AvailabilityZone: $availabilityZone}
      - {Id: $targetId, Port: $port}
      - {Id: $targetId, AvailabilityZone: $availabilityZone}
      - {Id: $targetId}
    address: ["${targetId},${port}", $targetId]
  id: "${targetGroupArn},${address}"
  target: {TargetGroupArn: $targetGroupArn, Targets: [$subject]}
  create: {call: RegisterTargets, overwrites: true}
  read: {call: DescribeTargetHealth, items: TargetHealthDescriptions}
  gone: {TargetHealth.Reason: [Target.NotRegistered, Target.DeregistrationInProgress]}
  delete: {call: DeregisterTargets, readsFirst: true}
