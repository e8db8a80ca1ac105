listings:
  list_queues: QueueUrls
