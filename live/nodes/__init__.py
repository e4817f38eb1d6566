"""The six nodes' logic: time and messages in, messages and jobs out."""
