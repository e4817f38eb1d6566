"""The show file: its shape, its reading, and the mistakes that it can hold."""
