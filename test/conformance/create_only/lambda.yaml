Function:
  names: {_name: FunctionName}
  differs:
    tenancyConfig: Only CreateFunction takes it.
FunctionEventInvokeConfig:
  type: AWS::Lambda::EventInvokeConfig
Alias:
  names: {_name: Name}
Permission:
  differs:
    statementId: CloudFormation chooses the id itself.
    statementIdPrefix: It is part of the id.
    qualifier: CloudFormation has it in FunctionName.
EventSourceMapping:
  differs:
    topics: UpdateEventSourceMapping doesn't take it.
    queues: UpdateEventSourceMapping doesn't take it.
    amazonManagedKafkaEventSourceConfig: &group A consumer group can't be changed, and upstream replaces the mapping for any member.
    selfManagedKafkaEventSourceConfig: *group
FunctionURL:
  type: AWS::Lambda::Url
  names: {functionName: TargetFunctionArn}
LayerVersion:
  names: {s3Bucket: Content, s3Key: Content, s3ObjectVersion: Content, sourceCodeHash: Content}
