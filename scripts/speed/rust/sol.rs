fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = text.split_whitespace().map(|it| it.parse().unwrap()).collect();
    let (n, moves) = (numbers[0], &numbers[2..]);
    let mut placed = vec![false; n + 1];
    let candidates = moves.iter().copied().rev().chain(1..=n);
    let stack = candidates.filter(|&item| !std::mem::replace(&mut placed[item], true));
    println!("{}", Vec::from_iter(stack.map(|it| it.to_string())).join(" "));
}
