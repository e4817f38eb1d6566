"""The long work that commands, the console and a running show share."""
