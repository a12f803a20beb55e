"""The application: it reads `physics`, and writes only through its front door."""
