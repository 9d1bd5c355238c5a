"""Long work, and many trials on many cores. Private: `hashlife` exports what is public."""
