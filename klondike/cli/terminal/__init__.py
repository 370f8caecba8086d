"""The keyboard, the mouse and the whole screen."""
