ec2.Instance:
  differences:
    force_destroy: It only steers the delete, so an import can't read it.
    root_block_device.tags.disk: An import reads `volumeTags` into the block of each device.

ec2.MainRouteTableAssociation:
  fails: The provider can't import this resource.

ec2.NATGateway:
  differences:
    private_ip: The cloud picks an address at random.

ec2.NetworkACLRule:
  differences:
    atProvider.id: &hash >-
      The provider's id is a hash that no call of AWS takes. refold shows the object's key.

ec2.Route:
  differences:
    atProvider.id: *hash

ec2.SecurityGroupRule:
  differences:
    atProvider.id: Each tool makes up an id from its own hash of the rule. No call of AWS takes it.

ec2.DefaultSecurityGroup:
  differences:
    revoke_rules_on_delete: &steers It only steers a write, so an import can't read it.

ec2.EBSVolume:
  differences:
    final_snapshot: *steers

ec2.LaunchTemplate:
  differences:
    update_default_version: *steers

ec2.VPCEndpointRouteTableAssociation:
  differences:
    atProvider.id: *hash

ec2.VPCPeeringConnection:
  differences:
    auto_accept: *steers
