"""The protocol that targets speak: its messages, and the loop that serves it."""
