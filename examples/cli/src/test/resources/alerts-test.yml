# For 'promtool test rules'. Each alert has a case that fires it, and one that must not.
rule_files: [../../../../service/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="dss", instance="a"}', values: 0x40}
      - {series: 'up{job="dss", instance="b"}', values: 1x40}
      - {series: 'dss_node_up{host="dead", instance="b"}', values: 0x40}
      - {series: 'dss_node_up{host="moved", instance="b"}', values: 0x40}
      - {series: 'dss_node_up{host="moved", instance="c"}', values: 1x40}
      - {series: 'dss_node_memory_available_bytes{host="full"}', values: 4x40}
      - {series: 'dss_node_memory_size_bytes{host="full"}', values: 100x40}
      - {series: 'dss_node_memory_available_bytes{host="roomy"}', values: 40x40}
      - {series: 'dss_node_memory_size_bytes{host="roomy"}', values: 100x40}
      - {series: 'dss_job_ranks{mpi_job="bad"}', values: 4x40}
      - {series: 'dss_job_cpu_seconds_total{mpi_job="bad"}', values: 0+6x40}
      - {series: 'dss_job_memory_limit_ratio{mpi_job="bad"}', values: 0.95x40}
      - {series: 'dss_job_oom_kills_total{mpi_job="bad"}', values: 0x35 1x4}
      - {series: 'dss_job_ranks{mpi_job="good"}', values: 4x40}
      - {series: 'dss_job_cpu_seconds_total{mpi_job="good"}', values: 0+230x40}
      - {series: 'dss_job_memory_limit_ratio{mpi_job="good"}', values: 0.5x40}
      - {series: 'dss_job_oom_kills_total{mpi_job="good"}', values: 0x40}
    promql_expr_test:
      - expr: count by (alertname, instance, host, mpi_job) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="DssCollectorDown", instance="a"}', value: 1}
          - {labels: '{alertname="DssHostDown", host="dead"}', value: 1}
          - {labels: '{alertname="DssHostMemoryLow", host="full"}', value: 1}
          - {labels: '{alertname="DssJobIdle", mpi_job="bad"}', value: 1}
          - {labels: '{alertname="DssJobNearMemoryLimit", mpi_job="bad"}', value: 1}
          - {labels: '{alertname="DssJobOutOfMemory", mpi_job="bad"}', value: 1}
