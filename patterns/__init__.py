"""The RLE files behind `hashlife.named`. Private."""
