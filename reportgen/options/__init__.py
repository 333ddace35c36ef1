"""What the user asked for, checked and in one form."""
