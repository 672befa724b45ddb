"""Words that may disclose harm to the student or to others: the detector, and its rules by kind."""
