"""This package holds the Hanoi tab and its widgets."""
