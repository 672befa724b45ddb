"""Gaming flags: responses that a keyword scorer would credit and a person would not."""
