listings:
  list_functions: "Functions[].FunctionArn"
  list_event_source_mappings: "EventSourceMappings[].UUID"
fails:
  "next/examples/aws/lambda/*/layerversion.yaml":
    because: It names a file on the provider's own disk, which no manifest may make refold read.
    refused: [spec.forProvider.filename]
  "next/examples/aws/lambda/*/eventsourcemapping.yaml":
    because: It names no source of events.
    refused: [spec.forProvider.eventSourceArn]
