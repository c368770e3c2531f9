"""The engine. `kernel` and `tables` state the rules; the rest checks input and adds up."""
