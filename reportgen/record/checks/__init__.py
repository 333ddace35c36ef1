"""Refuse a saved record that is valid in form, but whose parts do not fit together.

Pages rely on all of this, so that an error in rendering is a bug and never a damaged file.
"""
