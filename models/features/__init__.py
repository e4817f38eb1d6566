"""One streaming extractor for each medium, for live input and files alike."""
