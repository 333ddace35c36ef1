"""A record, shaped for templates. A view chooses and orders; a template only words."""
