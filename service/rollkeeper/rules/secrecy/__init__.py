"""What is hidden, how it is revealed, and the one filter on all that is shown."""
