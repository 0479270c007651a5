"""Reads the colours and textures of model files, apart from their shapes and only on request."""
