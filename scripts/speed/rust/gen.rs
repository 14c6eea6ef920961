fn main() {
    let mut state: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    // SplitMix64
    let mut up_to = |most: u64| {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (bits ^ bits >> 31) % most + 1
    };
    let (n, m) = (up_to(20), up_to(20));
    let moves: Vec<_> = (0..m).map(|_| up_to(n).to_string()).collect();
    println!("{n} {m}\n{}", moves.join(" "));
}
