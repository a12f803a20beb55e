"""The tyre: its contact, radial spring, force law, relaxation, anchor and spin."""
