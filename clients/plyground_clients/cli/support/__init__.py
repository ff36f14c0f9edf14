"""What the commands share: options, output, and where matches are read from."""
