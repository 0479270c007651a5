"""Widgets and helpers that both tabs use."""
