# The interactor reads this, and tells the solution only n. It answers each guess with <, > or =.
n secret    | 1 <= secret <= n <= 1e9
