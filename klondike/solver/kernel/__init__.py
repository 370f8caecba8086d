"""The search itself, on bit masks. Each module is plain Python with its C types in a .pxd."""
