"""From a master to a hand-out."""
