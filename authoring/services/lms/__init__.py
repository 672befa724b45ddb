"""What launches from an LMS do here, and what goes back to it. `authoring.lti` speaks the protocol."""
