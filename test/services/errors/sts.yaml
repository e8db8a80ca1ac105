not yet: [IDPCommunicationError]
denied: [ExpiredTokenException, IDPRejectedClaim, InvalidIdentityToken, RegionDisabledException]
