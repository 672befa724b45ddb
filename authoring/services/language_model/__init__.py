"""The optional language model. Only a job that a person started makes a call about a response."""
