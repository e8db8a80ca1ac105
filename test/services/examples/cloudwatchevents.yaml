listings:
  list_event_buses: "EventBuses[].Arn"
  list_rules: "Rules[].Arn"
