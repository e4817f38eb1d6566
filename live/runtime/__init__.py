"""The bus, the supervisor, and the live and offline runners."""
