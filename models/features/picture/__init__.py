"""What a still picture looks like."""
