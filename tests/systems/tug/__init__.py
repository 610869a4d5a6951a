"""Tug of war: a system as small as one can be, in two versions, which tests install as `tug`."""
