"""The protocol that targets speak: its requests, and the loop that serves it."""
