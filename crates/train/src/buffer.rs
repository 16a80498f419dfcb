//! The replay buffer: the latest examples, from which batches are drawn.

use std::collections::VecDeque;

use plyforge_core::Rng;

use plyforge_selfplay::{Examples, MOST_BYTES};

#[derive(Default)]
pub(crate) struct Buffer {
    /// Each with the number of the examples before it, counted from the first that was ever added.
    rounds: VecDeque<(usize, Examples)>,
    added: usize,
    bytes: usize,
}

impl Buffer {
    /// Adds a round's examples and forgets the oldest. Early ones are soon outdated, so it keeps no
    /// more than half of all that it has seen.
    pub fn add(&mut self, examples: Examples, most: usize) {
        (self.added, self.bytes) = (self.added + examples.len(), self.bytes + examples.bytes());
        self.rounds.push_back((self.added - examples.len(), examples));
        while self.rounds.len() > 1
            && (self.added - self.rounds[1].0 >= most.min(self.added / 2) || self.bytes > MOST_BYTES)
        {
            self.bytes -= self.rounds.pop_front().map_or(0, |oldest| oldest.1.bytes());
        }
    }

    /// One of the examples, each as likely as another: its round's, and its index there. There is one.
    pub fn draw(&self, rng: &mut Rng) -> (&Examples, usize) {
        let number = self.rounds[0].0 + rng.below(self.added - self.rounds[0].0);
        let (first, examples) = &self.rounds[self.rounds.partition_point(|round| round.0 <= number) - 1];
        (examples, number - first)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use plyforge_core::Inputs;

    use super::*;

    #[test]
    fn it_draws_all_of_the_latest_examples_and_no_others() {
        let (mut buffer, mut rng) = (Buffer::default(), Rng::new(1));
        for round in 0..20 {
            let mut examples = Examples::default();
            (0..round % 2 * 5).for_each(|it| {
                examples.push(&Inputs::default(), [(10 * round + it) as f32; 8], [].into_iter())
            });
            buffer.add(examples, 10);
        }
        let drawn = BTreeSet::from_iter(
            (0..500).map(|_| buffer.draw(&mut rng)).map(|(it, index)| it.values[index][0] as u32),
        );
        assert!(drawn.into_iter().eq((170..175).chain(190..195)));
    }
}
