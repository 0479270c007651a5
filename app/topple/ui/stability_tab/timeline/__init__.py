"""The timeline under the view, for a model that has animation clips or joints."""
