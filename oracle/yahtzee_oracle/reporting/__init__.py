"""The one `Finding` and the one `Report`, as text, as JSON and as JUnit XML."""
