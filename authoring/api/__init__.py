"""The HTTP API. It checks what comes in and shapes what goes out; the services do the work."""
