# Move items to the top of a stack, and print the stack
n m         | 1 <= n, m <= 2e5
moves[m]    | 1 <= moves <= n
