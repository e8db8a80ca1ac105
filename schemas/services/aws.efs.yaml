permissions:
  - {calls: [CreateFileSystem], also: [elasticfilesystem:TagResource]}
  - {calls: [CreateFileSystem], for: [kmsKeyId], also: [kms:CreateGrant, kms:DescribeKey, kms:GenerateDataKeyWithoutPlaintext]}
  - {calls: [CreateMountTarget], also: [ec2:CreateNetworkInterface, ec2:DescribeNetworkInterfaces, ec2:DescribeSubnets]}
  - {calls: [DeleteMountTarget], also: [ec2:DeleteNetworkInterface]}
  - {calls: [DescribeMountTargetSecurityGroups], also: [ec2:DescribeNetworkInterfaceAttribute]}
  - {calls: [ModifyMountTargetSecurityGroups], also: [ec2:ModifyNetworkInterfaceAttribute]}

errors:
  - {codes: [FileSystemNotFound], calls: [CreateMountTarget], is: not yet, advice: "if this lasts, check fileSystemId"}
  - {codes: [FileSystemNotFound, MountTargetNotFound], is: absent}
  - {codes: [Incorrect*State], is: not yet}
  - {codes: [FileSystemInUse], is: not yet, advice: "if this lasts, delete its mount targets"}
  - {codes: [MountTargetConflict], is: invalid, advice: "a file system has one mount target in each zone, all in one VPC"}
  - {codes: [IpAddressInUse, NoFreeAddressesInSubnet], is: not yet, advice: "if this lasts, choose another address or subnet"}
  - {codes: [TooManyRequests], is: not yet, advice: "EFS allows a change of throughputMode, or a lower throughput, once in 24 hours"}
