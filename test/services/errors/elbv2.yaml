absent: [InvalidTarget, ListenerNotFound, LoadBalancerNotFound, RuleNotFound, TargetGroupNotFound]
conflict: [DuplicateListener@Create*, DuplicateLoadBalancerName, DuplicateTargetGroupName]
not yet:
  [AllocationIdNotFound, CapacityReservationPending, CertificateNotFound, InvalidTarget@RegisterTargets,
   ListenerNotFound@Create*, LoadBalancerNotFound@Create*, PriorRequestNotComplete, PriorityInUse, ResourceInUse,
   SubnetNotFound, TargetGroupNotFound@Create*, TargetGroupNotFound@ModifyListener, TargetGroupNotFound@ModifyRule,
   TargetGroupNotFound@RegisterTargets, TrustStoreNotFound, TrustStoreNotReady]
unknown: [HealthUnavailable, InsufficientCapacity]
