Cluster:
  names: {_name: ClusterName}
Service:
  names: {_name: ServiceName, iamRole: Role}
TaskDefinition:
  names: {volume: Volumes}
  differs: {InferenceAccelerators: "AWS has retired Elastic Inference, and refold refuses the field"}
