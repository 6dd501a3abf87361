"""Items to offer with a cart or to a customer."""
