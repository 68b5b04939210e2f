"""A strategy in a few plain lines, which a person can follow at a table."""
