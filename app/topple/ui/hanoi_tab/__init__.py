"""The Hanoi tab."""
