absent: [ClusterNotFoundException, ResourceNotFoundException, ServiceNotFoundException]
denied: [AccessDeniedException]
not yet:
  - ClusterContainsCapacityProviderException
  - ClusterContainsContainerInstancesException
  - ClusterContainsServicesException
  - ClusterContainsTasksException
  - ClusterNotFoundException@CreateService
  - NamespaceNotFoundException
  - ServiceNotActiveException
  - UpdateInProgressException
unknown: [ServerException]
