fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = text.split_whitespace().map(|it| it.parse().unwrap()).collect();
    let mut stack = Vec::from_iter(1..=numbers[0]);
    for &item in &numbers[2..] {
        stack.retain(|&other| other != item);
        stack.insert(0, item);
    }
    println!("{}", Vec::from_iter(stack.iter().map(|it| it.to_string())).join(" "));
}
