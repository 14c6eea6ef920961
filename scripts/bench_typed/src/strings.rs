//! strsim 0.4.0, 0.5.2 and 0.9.2.

pub type Pair = (String, String);

fn letters((a, b): &Pair) -> (Vec<char>, Vec<char>) {
    (a.chars().collect(), b.chars().collect())
}

/// The edit distance. With `swaps`, two letters may change places, whatever was between them.
fn distance(pair: &Pair, swaps: bool) -> usize {
    let (a, b) = letters(pair);
    let mut cost = vec![Vec::from_iter(0..=b.len()); a.len() + 1];
    for i in 1..=a.len() {
        cost[i][0] = i;
        for j in 1..=b.len() {
            let replace = cost[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
            cost[i][j] = replace.min(cost[i - 1][j] + 1).min(cost[i][j - 1] + 1);
            if swaps
                && let Some(k) = a[..i - 1].iter().rposition(|&it| it == b[j - 1])
                && let Some(l) = b[..j - 1].iter().rposition(|&it| it == a[i - 1])
            {
                cost[i][j] = cost[i][j].min(cost[k][l] + (i - k - 2) + 1 + (j - l - 2));
            }
        }
    }
    cost[a.len()][b.len()]
}

/// `levenshtein` counts bytes.
pub mod multibyte {
    pub type Case = super::Pair;

    pub fn real((a, b): &Case) -> usize {
        strsim4::levenshtein(a, b)
    }

    pub fn model(pair: &Case) -> usize {
        super::distance(pair, false)
    }
}

/// `damerau_levenshtein` is the optimal string alignment.
pub mod damerau {
    pub type Case = super::Pair;

    pub fn real((a, b): &Case) -> usize {
        strsim5::damerau_levenshtein(a, b)
    }

    pub fn model(pair: &Case) -> usize {
        super::distance(pair, true)
    }
}

/// `jaro` of one letter and itself is 0.
pub mod jaro_of_equals {
    pub type Case = String;

    pub fn holds(text: &Case) -> bool {
        strsim9::jaro(text, text) == 1.0
    }
}

/// `jaro` miscounts transpositions.
pub mod jaro_transpositions {
    pub type Case = super::Pair;

    pub fn holds(pair: &Case) -> bool {
        let (a, b) = super::letters(pair);
        // Shorter strings show another bug.
        if a.len().min(b.len()) < 2 {
            return true;
        }
        let reach = a.len().max(b.len()) / 2 - 1;
        let (mut is_taken, mut matched) = (vec![false; b.len()], Vec::new());
        for (i, &letter) in a.iter().enumerate() {
            let mut near = i.saturating_sub(reach)..b.len().min(i + reach + 1);
            if let Some(j) = near.find(|&j| !is_taken[j] && b[j] == letter) {
                is_taken[j] = true;
                matched.push(letter);
            }
        }
        let in_b = (0..b.len()).filter(|&j| is_taken[j]).map(|j| b[j]);
        let swaps = in_b.zip(&matched).filter(|(x, y)| x != *y).count() / 2;
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        let count = matched.len();
        let sum = share(count, a.len()) + share(count, b.len()) + share(count - swaps, count);
        (strsim9::jaro(&pair.0, &pair.1) - sum / 3.0).abs() < 1e-9
    }
}

/// `jaro_winkler` rewards a common prefix of more than four letters.
pub mod winkler_prefix {
    pub type Case = super::Pair;

    pub fn holds((a, b): &Case) -> bool {
        let jaro = strsim9::jaro(a, b);
        strsim9::jaro_winkler(a, b) <= jaro + 0.4 * (1.0 - jaro) + 1e-9
    }
}
