"""The benchmarks and the soak."""
