"""The one error that users see."""


class Refusal(Exception):  # noqa: N818
    """Input that Terpsi cannot use. Its text is one sentence: the file, the cause and the next step."""
