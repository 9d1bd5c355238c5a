"""The commands, in a module for each folder that they use. A docstring is its command's help."""
