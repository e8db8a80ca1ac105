# Error codes that mean the same in every AWS service. A service's own rules are tried first, and
# the first rule that matches wins. docs/reference/call-tables.md describes the keys.
errors:
  - codes:
      [Throttl*, RequestThrottled*, EC2ThrottledException, TooManyRequestsException, SlowDown,
       RequestLimitExceeded, BandwidthLimitExceeded]
    is: throttled
    anyStatus: true
  - {codes: [LimitExceededException], saying: rate exceeded, is: throttled, anyStatus: true}
  # The call may have had its effect, even if the status is 400.
  - codes: [Internal*, ServerException, ServiceException, ServiceFailure, ServiceUnavailable*]
    is: unknown
  - {codes: [LimitExceededException], saying: simultaneously, is: not yet}
  - codes: ["*LimitExceeded*", LimitsExceeded, OverLimit, "*QuotaExceeded*", TooMany*]
    is: invalid
    advice: free some, or ask AWS for a higher quota

  - {codes: [RequestTimeTooSkewed, RequestInTheFuture], is: denied, advice: &clock check this machine's clock}
  - {codes: ["*Signature*"], saying: expired, is: denied, advice: *clock}
  - {codes: ["*Signature*"], saying: not yet current, is: denied, advice: *clock}
  - {codes: [RequestExpired], is: denied, advice: "renew the AWS credentials, or check this machine's clock"}
  - {codes: [ExpiredToken*, TokenRefreshRequired], is: denied, advice: renew the AWS credentials}
  - codes:
      [InvalidClientTokenId, InvalidAccessKeyId, InvalidToken, AuthFailure, SignatureDoesNotMatch,
       InvalidSignatureException, IncompleteSignature*, UnrecognizedClientException,
       MissingAuthenticationToken*, InvalidSecurity]
    is: denied
    advice: check the AWS credentials
  - codes: [OptInRequired, PendingVerification, Blocked, AccountProblem, AllAccessDisabled, NotSignedUp]
    is: denied
    advice: check the account's standing with AWS
  - {codes: [AccessDenied*, UnauthorizedOperation], is: denied}

  - {codes: [DependencyViolation, DeleteConflict], is: not yet, advice: "if this lasts, remove what still uses it"}
  - {codes: [OperationAborted*, ConcurrentModification*, ResourceNotReady*, RequestTimeout*], is: not yet}
  # A new role or user takes some seconds to become known to other services.
  - codes: [MalformedPolicy*]
    saying: invalid principal
    is: not yet
    advice: if this lasts, check that the principal exists

  # These mean "it exists" in reply to a create, and "it is busy" in reply to any other call.
  - {codes: &in-use [ResourceInUseException, ResourceConflictException], calls: [Create*], is: conflict}
  - {codes: *in-use, is: not yet}
  - codes: ["*AlreadyExists*", ResourceExistsException, IdempotentParameterMismatch]
    is: conflict

  # An API gateway or a proxy says this of a route that it lacks.
  - {codes: [NotFound], is: unknown, anyStatus: true, advice: check the endpoint and any proxy}
  # Class a code as absent only if it can be about a kind's own object: refold makes an absent
  # object again. Any other "not found" is about something that the request names.
  - {codes: [NotFoundException, ResourceNotFound*], is: absent}
  - codes: ["*NotFound*", NoSuch*]
    is: not yet
    advice: if this lasts, check that it exists in this account and region
