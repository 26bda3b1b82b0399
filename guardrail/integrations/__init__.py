"""The guard inside other frameworks. Each module needs its own extra."""
