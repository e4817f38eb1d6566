"""Data that users copy and edit: instruments, styles, themes, shows and shipped weights."""
