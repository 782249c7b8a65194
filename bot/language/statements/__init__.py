"""The exact reader: lines such as `base rate 4/23`, in which every token is accounted for."""
