"""Every figure in docs/performance.md. Run `python -m benchmarks`, or name the parts to run."""
