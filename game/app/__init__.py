"""Start-up, and the window's loop. It joins the features below it into the game."""
