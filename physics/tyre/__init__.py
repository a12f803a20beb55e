"""The tyre: its curves, contact, friction, anchor and spin."""
