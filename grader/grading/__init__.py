"""Marking notebooks. Nothing here touches the gradebook."""
