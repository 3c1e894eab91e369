"""Linear text models over hashed n-grams and the encoder's vector, as internal/linear applies them."""
