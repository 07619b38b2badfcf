intel_metric_files = files()
