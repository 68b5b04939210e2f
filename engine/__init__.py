"""How nodes run: the node, its context, the loop, the trace, and checks on users' nodes."""
