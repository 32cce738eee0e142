"""What a pattern cannot decide. Each check takes a candidate and yields the spots that it confirms."""
