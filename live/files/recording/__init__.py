"""A recording: the journal written during a show, and the files finished from it."""
