"""Small prediction files for trying reportgen; README.md says where they come from."""
