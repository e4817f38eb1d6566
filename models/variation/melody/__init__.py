"""What a composer does to a tune."""
