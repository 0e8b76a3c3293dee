# Prometheus alert rules. They expect a scrape job named nbmilter.
groups:
  - name: nbmilter
    rules:
      - alert: NbmilterNotFiltering
        expr: up{job="nbmilter"} == 0 or nbmilter_model_loaded == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "nbmilter on {{ $labels.instance }} is down or has no model; run nbmilter doctor"

      - alert: NbmilterCannotLoad
        expr: nbmilter_last_load_successful == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "nbmilter on {{ $labels.instance }} refused its config or model file; its log says why"

      - alert: NbmilterErrors
        expr: increase(nbmilter_errors_total[15m]) > 5
        labels: {severity: warning}
        annotations:
          summary: "nbmilter on {{ $labels.instance }} is failing on messages; its log says why"

      - alert: NbmilterErasesVerdicts
        expr: >
          sum by (instance) (increase(nbmilter_removed_verdicts_total{verdict="spam"}[6h]))
          > 2 + 0.01 * sum by (instance) (increase(nbmilter_messages_total[6h]))
        labels: {severity: warning}
        annotations:
          summary: "nbmilter on {{ $labels.instance }} may be erasing another filter's verdicts; run nbmilter doctor"

      - alert: NbmilterLoginSendsSpam
        expr: sum by (login) (nbmilter_login_spam) >= 10
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.login }} sent {{ $value }} spam in an hour; the password may be stolen"

      - alert: NbmilterHistoryIncomplete
        expr: increase(nbmilter_history_dropped_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "nbmilter on {{ $labels.instance }} cannot write its history; check the disk and its log"

      - alert: NbmilterModelOld
        expr: nbmilter_model_age_seconds > 90 * 86400
        labels: {severity: info}
        annotations:
          summary: "nbmilter on {{ $labels.instance }} has learned nothing for 90 days"
      - alert: NbmilterTrainingStopped
        expr: time() - (nbmilter_training_due_timestamp_seconds > 0) > 12 * 3600
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "nbmilter on {{ $labels.instance }} has stopped training; run nbmilter doctor"
      - alert: NbmilterLabelsSetAside
        expr: nbmilter_labels_set_aside - min_over_time(nbmilter_labels_set_aside[7d]) >= 10
        labels: {severity: info}
        annotations:
          summary: "nbmilter doubts new labels; nbmilter status on {{ $labels.instance }} says whose, and how to accept or drop them"
