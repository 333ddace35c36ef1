"""What a model's score columns mean, and the predictions that follow from them."""
