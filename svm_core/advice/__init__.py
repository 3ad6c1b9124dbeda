"""Which kernel to start with: the rule of thumb, and the measurements that test it."""
