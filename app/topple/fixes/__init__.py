"""From a body that falls to one that stands. Here everything is in millimetres, with z up."""
