"""Policies that are programs in any language, named as ``exec:COMMAND``."""
