s       | s in [a-z]; 1 <= len(s) <= 2e5
