"""What every layer uses: light classes, and words."""
