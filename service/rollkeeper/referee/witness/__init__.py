"""The witness: `asking` is the host's side of it, and `copies` the side of a server that is one."""
