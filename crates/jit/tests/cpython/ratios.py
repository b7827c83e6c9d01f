R = [Fraction(0), Fraction(1, 2), Fraction(-7, 2), Fraction(2), Fraction(2**63 - 1, 3), Fraction(-(10**25), 7**30)]
