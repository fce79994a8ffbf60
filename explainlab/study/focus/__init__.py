"""Focus groups: clinicians rank and discuss variants of a display."""
