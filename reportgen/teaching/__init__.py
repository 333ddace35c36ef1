"""Stories, questions and their answers. Templates word them."""
