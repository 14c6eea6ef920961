# Count the substrings of odd length that are palindromes.
s   | s in [a-z]; 1 <= len(s) <= 2e5
