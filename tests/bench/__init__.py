"""`make bench`: every figure side by side in one run. docs/performance.md gives the method."""
