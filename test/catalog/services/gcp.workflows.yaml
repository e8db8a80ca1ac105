# Only for tests: an error rule, which holds for a refusal and for a failed operation alike.
errors:
  - {codes: [INVALID_ARGUMENT], saying: still in use, is: denied, advice: ask its user}
