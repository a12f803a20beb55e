"""Vehicle bodies, generated from the files in models/bodies/ and fitted to each vehicle."""
