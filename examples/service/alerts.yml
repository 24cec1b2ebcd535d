# Alerts on what 'dss collect --prometheus' serves. They need no series of ranks.
# The first expects the scrape job to be called dss.
groups:
  - name: dss
    rules:
      - alert: DssCollectorDown
        expr: up{job="dss"} == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "The collector {{ $labels.instance }} does not answer."}

      # A host that has moved to another collector is down only at the one that it left.
      - alert: DssHostDown
        expr: max by (host) (dss_node_up) == 0
        for: 2m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.host }} has stopped reporting."}

      - alert: DssHostMemoryLow
        expr: min by (host) (dss_node_memory_available_bytes / dss_node_memory_size_bytes) < 0.05
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.host }} has less than 5% of its memory left."}

      - alert: DssJobIdle
        expr: >
          sum by (mpi_job, step, slurm_job, user) (rate(dss_job_cpu_seconds_total[5m]))
          / sum by (mpi_job, step, slurm_job, user) (dss_job_ranks) < 0.05
        for: 30m
        labels: {severity: info}
        annotations: {summary: "The ranks of job {{ $labels.mpi_job }} use less than 5% of a CPU each."}

      - alert: DssJobNearMemoryLimit
        expr: max by (mpi_job, step, slurm_job, user) (dss_job_memory_limit_ratio) > 0.9
        for: 2m
        labels: {severity: warning}
        annotations: {summary: "Job {{ $labels.mpi_job }} holds more than 90% of a memory limit."}

      - alert: DssJobOutOfMemory
        expr: sum by (mpi_job, step, slurm_job, user) (increase(dss_job_oom_kills_total[10m])) > 0
        labels: {severity: warning}
        annotations: {summary: "A process of job {{ $labels.mpi_job }} was killed for lack of memory."}
