errors:
  - {codes: [TooManyUpdates], is: not yet, advice: "if this lasts, stop whatever else writes it"}
  - {codes: [ParameterNotFound], is: absent}
  - {codes: [InvalidResourceId], is: not yet, advice: "if this lasts, check that it exists in this account and region"}
