//! A step size that changes over a run.

use crate::{Result, core::parameters::Parameters};

/// A value that moves geometrically from `first` to `last` and then stays. It depends on the
/// generation alone, so extending a run does not change its past.
#[derive(Clone, Copy, Debug)]
pub(super) struct Schedule {
    pub first: f64,
    pub last: f64,
    /// 0 keeps `first` for ever.
    pub generations: u32,
}

impl Schedule {
    /// The schedule of `mutation.sigma`.
    pub(super) fn of_sigma(parameters: &Parameters) -> Result<Self> {
        let first = parameters.number("mutation.sigma")?;
        let generations = parameters.count("mutation.decay_generations")? as u32;
        let last = match generations {
            0 => first,
            _ => parameters.number("mutation.final_sigma")?,
        };
        Ok(Self {
            first,
            last,
            generations,
        })
    }

    pub(super) fn at(self, generation: u32) -> f64 {
        if self.generations == 0 {
            return self.first;
        }
        let progress = f64::from(generation.min(self.generations)) / f64::from(self.generations);
        // A geometric fall never reaches zero, so that one is a straight line.
        if self.last == 0.0 {
            return self.first * (1.0 - progress);
        }
        libm::pow(self.first, 1.0 - progress) * libm::pow(self.last, progress)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fall_to_zero_takes_all_its_generations() {
        let schedule = Schedule {
            first: 1.0,
            last: 0.0,
            generations: 4,
        };
        let values = [0, 1, 2, 4, 9].map(|generation| schedule.at(generation));
        assert_eq!(values, [1.0, 0.75, 0.5, 0.0, 0.0]);
    }
}
