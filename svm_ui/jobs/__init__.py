"""Heavy work, run in worker processes so that it can be queued, bounded and stopped."""
