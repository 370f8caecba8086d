"""The screens of the program. Each has a session, which answers keys, and a scene."""
