kind: Key
group: kms.aws.upbound.io
plural: keys
versions: [v1beta1]
about: An encryption or signing key. Deleting it schedules its deletion.
naming: cloud
repeat: tag
tagging: always
visibility: 5m
showsWithin: 10m
stakes:
  holds: all that is encrypted with it
  rescue: aws kms cancel-key-deletion --key-id ${id} --region ${region} && aws kms enable-key --key-id ${id} --region ${region}
fields:
  customerMasterKeySpec: {immutable: true, aws: KeySpec}
  keyUsage: {immutable: true}
  multiRegion: {type: boolean, immutable: true}
  customKeyStoreId: {immutable: true}
  xksKeyId: {immutable: true, aws: {read: XksKeyConfiguration.Id}}
  description: {update: description, reset: ""}
  policy:
    guards: its Deny statements
    means: policy
    update: policy
    clears: true
    aws:
      whenEmpty: # what KMS gives a key that is created without a policy
        Version: "2012-10-17"
        Id: key-default-1
        Statement:
          - Sid: Enable IAM User Permissions
            Effect: Allow
            Principal: {AWS: "arn:${partition}:iam::${account}:root"}
            Action: "kms:*"
            Resource: "*"
  enableKeyRotation:
    {type: boolean, update: state, afterCreate: true, reset: false, aws: {read: KeyRotationEnabled, update: false}}
  rotationPeriodInDays: {type: integer, update: state, afterCreate: true, reset: 365}
  isEnabled: {type: boolean, update: state, afterCreate: true, reset: true, interrupts: enables or disables the key, aws: {read: Enabled, update: false}}
  bypassPolicyLockoutSafetyCheck: {type: boolean, local: true}
  deletionWindowInDays: {type: integer, local: true, aws: {delete: PendingWindowInDays}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_kms_key
  list:
    call: ListKeys
    items: Keys
    also: {call: DescribeKey, with: {KeyId: $entry.KeyId}}
    except: {KeyMetadata.KeyManager: AWS, KeyMetadata.KeyState: [PendingDeletion, PendingReplicaDeletion]}
    as: {_id: KeyId}
  defaults: {customerMasterKeySpec: [SYMMETRIC_DEFAULT], keyUsage: [ENCRYPT_DECRYPT]}
calls:
  hooks: kms.Key
  id: KeyId
  target: {KeyId: $id}
  tags: {listed: true, key: TagKey, value: TagValue, keys: TagKeys, set: TagResource, remove: UntagResource}
  create:
    call: CreateKey
    id: KeyMetadata.KeyId
    alongWith: &bypass {Policy: {BypassPolicyLockoutSafetyCheck: $bypassPolicyLockoutSafetyCheck}}
  also:
    - {call: ListResourceTags, justTags: true}
    - {call: GetKeyPolicy, with: {KeyId: $id, PolicyName: default}}
    - {call: GetKeyRotationStatus, empty: [UnsupportedOperationException]}
  ready: {KeyState: [Enabled, Disabled]}
  pending: {KeyState: [Creating, Updating]}
  status: {arn: Arn, keyId: KeyId}
  updates:
    description: {call: UpdateKeyDescription}
    policy: {call: PutKeyPolicy, with: {KeyId: $id, PolicyName: default}, alongWith: *bypass}
  delete: {call: ScheduleKeyDeletion, readsFirst: true}
