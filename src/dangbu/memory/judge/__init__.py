"""The opt-in judge: a model that reads typed messages for the habits that sentence form does not reveal."""
