//! Wrong solutions to the bundled tasks, of the kinds that people write. The fuzz targets use them too.

mod move_to_front;
mod rotation_column;
mod tournament_bribes;

use gainsay::Input;

pub struct Variant {
    pub name: &'static str,
    pub solve: fn(&Input) -> String,
    /// How many tokens the least input has on which it fails.
    pub least_tokens: usize,
}

pub fn variants(task: &str) -> &'static [Variant] {
    match task {
        "move-to-front" => move_to_front::VARIANTS,
        "rotation-column" => rotation_column::VARIANTS,
        "tournament-bribes" => tournament_bribes::VARIANTS,
        _ => panic!("{task} has no wrong variants"),
    }
}

macro_rules! list {
    ($($solve:ident: $least_tokens:literal,)*) => {
        pub const VARIANTS: &[super::Variant] = &[
            $(super::Variant { name: stringify!($solve), solve: $solve, least_tokens: $least_tokens },)*
        ];
    };
}
use list;

fn printed(values: impl IntoIterator<Item = usize>) -> String {
    values.into_iter().map(|value| format!("{value} ")).collect()
}
