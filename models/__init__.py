"""Arrays in, arrays out: nothing here knows of clocks, devices or users' files."""
