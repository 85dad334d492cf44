fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let mut best = 0;
    for &profit in &numbers[1..] {
        best = best.max(profit);
    }
    println!("{}", best);
}
