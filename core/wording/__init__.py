"""Number formats, the user’s vocabulary, and the sentences built from them."""
