"""The state folder, the config, project identity, and text in and out."""
