//! The learning settings that are genes. They have no gradient, so only selection can tune them.

use crate::core::random::Stream;

/// No gene goes further from zero than this, a factor of 55 either way.
const LIMIT: f64 = 4.0;

/// How far one genome's settings lie from the config's. Zeros are the config's own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SettingGenes {
    /// The logarithm of a factor on the learning rate.
    pub rate: f64,
    /// The logarithm of a factor on the odds of λ, which thus stays between 0 and 1.
    pub lambda: f64,
}

impl SettingGenes {
    /// The mean of each gene, or zeros if there are no genomes.
    pub(crate) fn mean(genomes: impl ExactSizeIterator<Item = Self>) -> Self {
        let count = genomes.len() as f64;
        let mut mean = Self::default();
        for genes in genomes {
            mean.rate += genes.rate / count;
            mean.lambda += genes.lambda / count;
        }
        mean
    }

    pub(super) fn mutated(self, sigma: f64, stream: &mut Stream) -> Self {
        let mut mutate = |gene: f64| (gene + sigma * stream.normal()).clamp(-LIMIT, LIMIT);
        Self {
            rate: mutate(self.rate),
            lambda: mutate(self.lambda),
        }
    }

    pub(crate) fn is_within_limits(self) -> bool {
        self.rate.abs() <= LIMIT && self.lambda.abs() <= LIMIT
    }

    /// What this genome multiplies the scheduled learning rate by.
    pub(crate) fn rate_factor(self) -> f64 {
        libm::exp(self.rate)
    }

    /// This genome's λ, where the config has `usual`.
    pub(crate) fn lambda(self, usual: f64) -> f64 {
        let scaled = usual * libm::exp(self.lambda);
        scaled / (1.0 - usual + scaled)
    }
}
