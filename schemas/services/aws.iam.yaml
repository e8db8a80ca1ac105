permissions:
  - {calls: [AddRoleToInstanceProfile], for: [role], also: [iam:PassRole], to: [ec2.amazonaws.com*]}
  - {calls: [CreateInstanceProfile], also: [iam:TagInstanceProfile]}
  - {calls: [CreateOpenIDConnectProvider], also: [iam:TagOpenIDConnectProvider]}
  - {calls: [CreatePolicy], also: [iam:TagPolicy]}
  - {calls: [CreateRole], also: [iam:TagRole]}
  - {calls: [CreateUser], also: [iam:TagUser]}

calls:
  encodesPolicies: true
  tags: {keys: TagKeys}
  listings:
    users:
      call: GetAccountAuthorizationDetails
      with: {Filter: [User], MaxItems: 1000}
      items: UserDetailList
      member: UserName
      count: {call: GetAccountSummary, at: SummaryMap.Users}
    groups:
      call: GetAccountAuthorizationDetails
      with: {Filter: [Group], MaxItems: 1000}
      items: GroupDetailList
      member: GroupName
      count: {call: GetAccountSummary, at: SummaryMap.Groups}
    # A role's tags and policies are in this listing, and its description and session length in the next.
    roles:
      call: GetAccountAuthorizationDetails
      with: {Filter: [Role], MaxItems: 1000}
      items: RoleDetailList
      member: RoleName
      count: {call: GetAccountSummary, at: SummaryMap.Roles}
    roleSettings:
      call: ListRoles
      with: {MaxItems: 1000}
      items: Roles
      member: RoleName
      count: {call: GetAccountSummary, at: SummaryMap.Roles}

errors:
  - {codes: [EntityTemporarilyUnmodifiable, OpenIdIdpCommunicationError], is: not yet}
  - {codes: [NoSuchEntity], is: absent}
  - {codes: [InvalidInput], calls: [CreateServiceLinkedRole], saying: has been taken, is: conflict}
  # refold deletes the oldest version first, unless a list that lags still shows room.
  - {codes: [LimitExceeded], calls: [CreatePolicyVersion], saying: up to 5 versions, is: not yet}
