"""Tables, rubric documents and the exports of quiz tools: bytes in, values out, and back."""
