"""What the dancer does, from pictures and their timestamps."""
