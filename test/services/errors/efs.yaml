absent: [FileSystemNotFound, MountTargetNotFound]
conflict: [FileSystemAlreadyExists, ReplicationAlreadyExists]
not yet:
  [FileSystemNotFound@CreateMountTarget, AccessPointNotFound, FileSystemInUse, IncorrectFileSystemLifeCycleState,
   IncorrectMountTargetState, IpAddressInUse, NoFreeAddressesInSubnet, SecurityGroupNotFound, SubnetNotFound, TooManyRequests]
throttled: [ThrottlingException]
unknown: [DependencyTimeout, InsufficientThroughputCapacity, InternalServerError]
