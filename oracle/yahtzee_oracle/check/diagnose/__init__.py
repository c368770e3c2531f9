"""From wrong replies to one finding for each fault."""
