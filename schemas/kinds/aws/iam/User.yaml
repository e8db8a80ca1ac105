kind: User
group: iam.aws.upbound.io
plural: users
versions: [v1beta1]
about: An identity with long-lived credentials.
naming: user
repeat: key
key: [_name]
uniqueIn: account
global: true
tagging: always
visibility: 2m
stakes: {forcedBy: forceDestroy}
fields:
  path: {inId: true, update: path, reset: /, aws: {update: NewPath}}
  permissionsBoundary: {guards: its permissions boundary, weak: ["*"], update: boundary, reset: "", aws: {read: PermissionsBoundary.PermissionsBoundaryArn}}
  forceDestroy: {type: boolean, local: true}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_iam_user
  list: {call: ListUsers, items: Users, as: {_name: UserName}}
  additions: [iam.UserPolicyAttachment]
calls:
  target: {UserName: $_name}
  birth: UserId
  tags: {set: TagUser, remove: UntagUser}
  create: {call: CreateUser}
  read: {call: GetUser, items: User}
  sweep: {from: [users], by: _name}
  status: {arn: Arn, uniqueId: UserId}
  updates:
    path: {call: UpdateUser}
    boundary: {call: PutUserPermissionsBoundary, clear: DeleteUserPermissionsBoundary}
  delete:
    call: DeleteUser
    blocked:
      code: DeleteConflict
      passes: true
      advice: "the user still has credentials, policies or groups: remove them, or set forceDestroy: true and delete again. Applying its manifest calls the deletion off"
    first:
      - {when: [forceDestroy], list: ListAccessKeys, items: AccessKeyMetadata, call: DeleteAccessKey, each: {AccessKeyId: AccessKeyId}}
      - {when: [forceDestroy], list: GetLoginProfile, items: LoginProfile, call: DeleteLoginProfile}
      - {when: [forceDestroy], list: ListMFADevices, items: MFADevices, call: DeactivateMFADevice, each: {SerialNumber: SerialNumber}}
      - {when: [forceDestroy], list: ListSSHPublicKeys, items: SSHPublicKeys, call: DeleteSSHPublicKey, each: {SSHPublicKeyId: SSHPublicKeyId}}
      - {when: [forceDestroy], list: ListSigningCertificates, items: Certificates, call: DeleteSigningCertificate, each: {CertificateId: CertificateId}}
      - when: [forceDestroy]
        list: ListServiceSpecificCredentials
        items: ServiceSpecificCredentials
        call: DeleteServiceSpecificCredential
        each: {ServiceSpecificCredentialId: ServiceSpecificCredentialId}
      # Groups and policies may deny things, so they stay until the user has no credentials left.
      - {when: [forceDestroy], list: ListGroupsForUser, items: Groups, call: RemoveUserFromGroup, each: {GroupName: GroupName}}
      - {when: [forceDestroy], list: ListAttachedUserPolicies, items: AttachedPolicies, call: DetachUserPolicy, each: {PolicyArn: PolicyArn}}
      - {when: [forceDestroy], list: ListUserPolicies, items: PolicyNames, call: DeleteUserPolicy, each: {PolicyName: .}}
    users:
      - unless: [forceDestroy]
        list: ListGroupsForUser
        items: Groups
        id: GroupName
        what: its membership of the group
        unlink: {call: RemoveUserFromGroup, each: {GroupName: GroupName}}
      - {unless: [forceDestroy], list: ListAccessKeys, items: AccessKeyMetadata, id: AccessKeyId, what: the access key}
      - {unless: [forceDestroy], list: GetLoginProfile, items: LoginProfile, what: its console password}
      - {unless: [forceDestroy], list: ListMFADevices, items: MFADevices, id: SerialNumber, what: the MFA device}
      - {unless: [forceDestroy], list: ListSSHPublicKeys, items: SSHPublicKeys, id: SSHPublicKeyId, what: the SSH key}
      - {unless: [forceDestroy], list: ListSigningCertificates, items: Certificates, id: CertificateId, what: the signing certificate}
      - {unless: [forceDestroy], list: ListAttachedUserPolicies, items: AttachedPolicies, id: PolicyArn, what: the attached policy}
      - {unless: [forceDestroy], list: ListUserPolicies, items: PolicyNames, id: ., what: the inline policy}
