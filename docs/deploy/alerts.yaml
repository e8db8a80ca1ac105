# Prometheus rules. Each log's workers must be scraped under a job name of their own.
# ../how-to/respond-to-alerts.md says what to do on each alert.
groups:
  - name: refold
    rules:
      - alert: RefoldDown
        expr: absent(refold_caught_up == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No refold worker is running and caught up."
      - alert: RefoldPartitionsUnowned
        expr: sum by (job) (refold_owned_partitions) < max by (job) (refold_journal_partitions)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Some of the journal's partitions have no worker."
      - alert: RefoldLogUnavailable
        expr: refold_log_trouble == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot read or write the log."
      - alert: RefoldLagging
        expr: refold_journal_lag_events > 10000 or refold_caught_up == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is behind the journal."
      - alert: RefoldBacklog
        expr: >-
          max by (job) (refold_backlog_requests) > 1000
          or sum by (job) (refold_queued_resources) > 1000
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Requests arrive faster than they are carried out."
      - alert: RefoldIntentOpen
        expr: max by (job) (refold_oldest_open_intent_age_seconds) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A cloud write has had no certain outcome for over 15 minutes."
      - alert: RefoldCallsFailing
        expr: >-
          sum by (job, cloud, service) (rate(refold_cloud_calls_total{outcome=~"denied|unsent|unknown"}[10m]))
          / sum by (job, cloud, service) (rate(refold_cloud_calls_total[10m])) > 0.2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Over a fifth of the calls to {{ $labels.cloud }} {{ $labels.service }} fail."
      - alert: RefoldThrottled
        expr: >-
          sum by (job, cloud, service) (rate(refold_cloud_calls_total{outcome="throttled"}[10m]))
          / sum by (job, cloud, service) (rate(refold_cloud_calls_total[10m])) > 0.1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Over a tenth of the calls to {{ $labels.cloud }} {{ $labels.service }} are throttled."
      - alert: RefoldResourcesStuck
        expr: >-
          max by (job, reason) (refold_resources{condition="Synced", status="False", reason!="ReconcilePaused"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Resources are not synced, with the reason {{ $labels.reason }}."
      - alert: RefoldDriftPersists
        expr: sum by (job) (increase(refold_drift_total[15m])) > 0
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: "Something else keeps changing refold's objects."
      - alert: RefoldSweepStalled
        expr: refold_sweep_stalled_seconds > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }}'s drift sweep has not advanced for over 10 minutes."
      - alert: RefoldChangesQueueUnusable
        expr: refold_changes_queue_trouble == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot use its queue of changes."
      - alert: RefoldStrays
        expr: max by (job) (refold_sweep_strays) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "Cloud objects carry this log's tag and belong to no resource."
      - alert: RefoldPaused
        expr: max by (job) (refold_paused) == 1
        for: 4h
        labels: {severity: warning}
        annotations:
          summary: "Cloud writes have been paused for 4 hours."
