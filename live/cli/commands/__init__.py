"""One small file a command. Each imports its work when called, so that `--help` is instant."""
