"""This package reads and writes model files, with one module for each format."""
