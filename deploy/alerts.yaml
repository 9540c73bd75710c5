# Example Prometheus rules for Quorate. docs/monitoring.md says what each means.
# They take each cluster to be one scrape job, whose name starts with "quorate".
groups:
  - name: quorate-nodes
    rules:
      - alert: QuorateNodeDown
        expr: up{job=~"quorate.*"} == 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped."
          description: Check that the process runs, and that Prometheus's certificate is valid.

      - alert: QuorateNodeUnresponsive
        expr: quorate_responsive == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} is still starting, or its thread hangs."
          description: Its /readyz says which. If it hangs, take a thread dump and restart it.

      - alert: QuorateCertificateExpiring
        expr: quorate_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The certificate of {{ $labels.instance }} expires within 14 days."
          description: Replace the files in its --tls-dir. It needs no restart.

  - name: quorate-quorum
    rules:
      - alert: QuorateNoLeader
        expr: max by (job) (quorate_role{role="leader"}) == 0
        for: 30s
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.job }} has no leader, and takes no writes."
          description: Bring a majority of the controllers back. Brokers go on serving their caches meanwhile.

      - alert: QuorateDigestsDiffer
        expr: max by (job) (quorate_digests_differ) == 1
        labels:
          severity: critical
        annotations:
          summary: "The controllers of {{ $labels.job }} do not hold the same metadata."
          description: Run `quorate quorum verify` to see which differs.

      - alert: QuorateFollowerUnreachable
        expr: quorate_follower_reachable == 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "The leader of {{ $labels.job }} is out of touch with controller {{ $labels.follower }}."
          description: The quorum can bear one failure fewer. Bring it back before stopping another.

      - alert: QuorateFollowerLagging
        expr: quorate_follower_lag_entries > 10000 and quorate_follower_reachable == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Controller {{ $labels.follower }} of {{ $labels.job }} is {{ $value }} entries behind."
          description: Check its disk, and its network to the leader.

      - alert: QuorateFrequentElections
        expr: max by (job) (changes(quorate_term[15m])) > 5
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job }} keeps changing its leader."
          description: Look for slow disks, long GC pauses or a lossy network, or raise --election-timeout.

      - alert: QuorateSlowSync
        expr: histogram_quantile(0.99, rate(quorate_sync_duration_seconds_bucket[5m])) > 0.1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The disk of {{ $labels.instance }} takes {{ $value | humanizeDuration }} to sync."
          description: Every write waits for a majority of the disks. Give the data directory a faster one.

      - alert: QuorateSlowCommit
        expr: histogram_quantile(0.99, rate(quorate_commit_duration_seconds_bucket[5m])) > 0.25
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job }} takes {{ $value | humanizeDuration }} to commit."
          description: If the disks are fast, check the network between the controllers.

      - alert: QuorateOverloaded
        expr: rate(quorate_refusals_total{reason="BUSY"}[5m]) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} is turning calls away, as its queues are full."
          description: Find the client that sends most, or look for a slow disk.

  # Every node reports the cluster as it has it. These rules go by the leader, whose view is the newest.
  - name: quorate-cluster
    rules:
      - alert: QuorateOfflinePartitions
        expr: max by (job) (quorate_offline_partitions and on (job, instance) quorate_role{role="leader"} == 1) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $value }} partitions of {{ $labels.job }} have no leader."
          description: "`quorate partition list --offline` shows them. Bring back a broker that holds them."

      - alert: QuorateUnderReplicatedPartitions
        expr: max by (job) (quorate_under_replicated_partitions and on (job, instance) quorate_role{role="leader"} == 1) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} partitions of {{ $labels.job }} have a replica out of sync."
          description: "`quorate partition list --under-replicated` shows them."

      - alert: QuorateBrokersFenced
        expr: max by (job) (quorate_brokers{state="fenced"} and on (job, instance) quorate_role{role="leader"} == 1) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} brokers of {{ $labels.job }} are fenced."
          description: "`quorate broker list` shows them. Restart them, or unregister those that are gone for good."

      - alert: QuorateBrokerCacheStale
        expr: quorate_cache_age_seconds > 30
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} serves metadata that is {{ $value | humanizeDuration }} old."
          description: It cannot reach a controller that is in touch with a leader, or cannot keep up with the log.
