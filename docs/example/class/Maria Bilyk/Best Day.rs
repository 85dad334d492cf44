fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let mut profits = numbers[1..].to_vec();
    profits.sort();
    println!("{}", profits.last().unwrap());
}
