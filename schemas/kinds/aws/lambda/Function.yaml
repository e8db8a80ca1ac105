kind: Function
group: lambda.aws.upbound.io
plural: functions
versions: [v1beta1, v1beta2]
about: Code that runs on demand, and its published versions.
naming: user
repeat: key
key: [_name]
tagging: always
visibility: 1m
checks:
  - atMostOne: [s3Key, imageUri]
normalize:
  publish: {omitIfZero: true} # false asks for nothing: published versions stay
fields:
  packageType: {choices: [Zip, Image], immutable: true}
  tenancyConfig: {type: object, immutable: true, fields: {tenantIsolationMode: {}}}

  role: {required: true, update: configuration, ref: {to: iam.Role, path: arn}}
  runtime: {update: configuration}
  handler: {update: configuration}
  description: {update: configuration, reset: ""}
  memorySize: {type: integer, update: configuration, reset: 128}
  timeout: {type: integer, update: configuration, reset: 3}
  kmsKeyArn: {guards: its encryption, update: configuration, reset: "", ref: {to: kms.Key, path: arn}, aws: KMSKeyArn}
  layers:
    type: list
    of: string
    update: configuration
    reset: []
    ref: {to: lambda.LayerVersion, path: arn, name: layersRefs, selector: layersSelector}
    aws: {read: "Layers[*].Arn"}
  durableConfig:
    type: object
    update: configuration
    fields: {executionTimeout: {type: integer}, retentionPeriod: {type: integer}}
    aws: {names: {retentionPeriod: RetentionPeriodInDays}}
  capacityProviderConfig:
    type: object
    update: configuration
    fields:
      lambdaManagedInstancesCapacityProviderConfig:
        type: object
        fields:
          capacityProviderArn: {}
          executionEnvironmentMemoryGibPerVcpu: {type: number}
          perExecutionEnvironmentMaxConcurrency: {type: integer}
    aws: {names: {executionEnvironmentMemoryGibPerVcpu: ExecutionEnvironmentMemoryGiBPerVCpu}}
  environment:
    {type: object, update: configuration, reset: {variables: {}}, fields: {variables: {private: true, type: map, of: string}}}
  deadLetterConfig:
    type: object
    update: configuration
    reset: {targetArn: ""}
    fields: {targetArn: {ref: {to: sqs.Queue, path: arn}}}
  ephemeralStorage: {type: object, update: configuration, reset: {size: 512}, fields: {size: {type: integer}}}
  fileSystemConfig:
    type: object
    update: configuration
    reset: {arn: "", localMountPath: ""}
    fields: {arn: {ref: {to: efs.AccessPoint, path: arn}}, localMountPath: {}}
    aws: "FileSystemConfigs[0]"
  imageConfig:
    type: object
    update: configuration
    reset: {command: [], entryPoint: [], workingDirectory: ""}
    fields: {command: {private: true, type: list, of: string}, entryPoint: {private: true, type: list, of: string}, workingDirectory: {}}
    aws: {read: ImageConfigResponse.ImageConfig}
  loggingConfig:
    type: object
    update: configuration
    whole: true
    reset: {logFormat: Text}
    fields:
      applicationLogLevel: {}
      logFormat: {choices: [JSON, Text]}
      logGroup: {ref: {to: cloudwatchlogs.Group}}
      systemLogLevel: {}
  snapStart:
    {type: object, update: configuration, reset: {applyOn: None}, fields: {applyOn: {choices: [PublishedVersions, None]}}}
  tracingConfig:
    {type: object, update: configuration, reset: {mode: PassThrough}, fields: {mode: {choices: [Active, PassThrough]}}}
  vpcConfig:
    type: object
    update: configuration
    reset: {securityGroupIds: [], subnetIds: []}
    fields:
      ipv6AllowedForDualStack: {type: boolean, reset: false}
      securityGroupIds:
        type: list
        of: string
        unordered: true
        ref: {to: ec2.SecurityGroup, pins: true, name: securityGroupIdRefs, selector: securityGroupIdSelector}
      subnetIds:
        type: list
        of: string
        unordered: true
        ref: {to: ec2.Subnet, pins: true, name: subnetIdRefs, selector: subnetIdSelector}

  s3Bucket: {writeOnly: true, update: code, givesWayTo: [imageUri], ref: {to: s3.Bucket}, aws: {create: Code.S3Bucket}}
  s3Key: {writeOnly: true, update: code, givesWayTo: [imageUri], aws: {create: Code.S3Key}}
  s3ObjectVersion: {writeOnly: true, update: code, reset: "", aws: {create: Code.S3ObjectVersion}}
  imageUri: {update: code, givesWayTo: [s3Key], aws: {member: Code.ImageUri, update: ImageUri}}
  sourceKmsKeyArn: {update: code, reset: "", aws: {member: Code.SourceKMSKeyArn, update: SourceKMSKeyArn}}
  architectures: {type: list, of: string, update: code, reset: [x86_64]}
  # This may be any text. When it changes, Lambda fetches the code again.
  sourceCodeHash: {writeOnly: true, update: code, aws: false}
  codeSha256: {update: code, aws: {member: false, read: CodeSha256}}

  codeSigningConfigArn: {update: signing, reset: "", guards: its code signing}
  reservedConcurrentExecutions:
    type: integer
    update: concurrency
    afterCreate: true
    reset: -1
    aws: {read: Concurrency.ReservedConcurrentExecutions, otherwise: -1}
  tags: {type: map, of: string, means: tags, update: tags}
  # Updates run in the order of their fields. This one is last, so that one version holds all of an edit.
  publish: {type: boolean, update: publish, afterCreate: true, aws: false}
  useResourceTimeoutForPropagation: {type: boolean, local: true}
unsupported:
  - publishTo
  - replaceSecurityGroupsOnDestroy
  - replacementSecurityGroupIds
  - replacementSecurityGroupIdRefs
  - replacementSecurityGroupIdSelector
  - skipDestroy
discover:
  terraform: aws_lambda_function
  attributes: {_name: function_name}
  list: {call: ListFunctions, items: Functions, as: {_name: FunctionName}}
  omit: [codeSha256]
  defaults: {packageType: [Zip]}
calls:
  hooks: lambda.Function
  target: {FunctionName: $_name}
  tags: {with: {Resource: $item.FunctionArn}}
  create: {call: CreateFunction}
  read: {call: GetFunction, lift: Configuration}
  also:
    - {call: ListVersionsByFunction}
    - {call: GetFunctionCodeSigningConfig, for: [codeSigningConfigArn]}
  # An idle function is Inactive until its next call. On a capacity provider, only versions take calls.
  ready: {State: [Active, Inactive, ActiveNonInvocable], LastUpdateStatus: [Successful]}
  pending: {State: [Pending, Deactivating, Deleting], LastUpdateStatus: [InProgress]}
  failed: {State: [Failed, Deactivated], LastUpdateStatus: [Failed]}
  reasons: {State: StateReason, LastUpdateStatus: LastUpdateStatusReason}
  status:
    arn: FunctionArn
    invokeArn: "arn:${partition}:apigateway:${region}:lambda:path/2015-03-31/functions/${item.FunctionArn}/invocations"
    responseStreamingInvokeArn: "arn:${partition}:apigateway:${region}:lambda:path/2021-11-15/functions/${item.FunctionArn}/response-streaming-invocations"
    lastModified: LastModified
    signingJobArn: SigningJobArn
    signingProfileVersionArn: SigningProfileVersionArn
    sourceCodeSize: CodeSize
  updates:
    configuration:
      call: UpdateFunctionConfiguration
      # Sending even an unchanged role needs iam:PassRole, and an unchanged VPC needs EC2's reads.
      changedOnly: true
      together: [[environment, kmsKeyArn]] # a new key takes effect when the variables are written
      omitZero: [Runtime, LoggingConfig.ApplicationLogLevel, LoggingConfig.SystemLogLevel, LoggingConfig.LogGroup]
    code: {call: UpdateFunctionCode, omitZero: [S3ObjectVersion, SourceKMSKeyArn]}
    signing: {call: PutFunctionCodeSigningConfig, clear: DeleteFunctionCodeSigningConfig}
    # A repeat makes no second version, and the hash keeps someone else's upload from being published.
    publish: {call: PublishVersion, readsFirst: true, optional: {CodeSha256: $item.CodeSha256}}
  delete: {call: DeleteFunction}
