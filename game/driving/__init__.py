"""Routes, and the drivers and traffic that follow them."""
