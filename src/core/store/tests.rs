use super::{FileKind, Genome, checkpoint, envelope, metrics, payloads::CheckpointV2};
use crate::{
    ErrorKind, Registry,
    core::{game::properties::config, text::decode, train::Trainer},
};
use proptest::{collection::vec, prelude::*, sample::Index};

const GENOME: &[u8] = include_bytes!("../../../tests/fixtures/v1/best.genome");
const CHECKPOINT: &[u8] = include_bytes!("../../../tests/fixtures/v1/checkpoint.bin");
const LEARNING_CHECKPOINT: &[u8] =
    include_bytes!("../../../tests/fixtures/v2/learning/checkpoint.bin");

#[test]
fn version_1_files_migrate_whole() {
    let genome = Genome::from_bytes(GENOME).unwrap();
    assert_eq!(Genome::from_bytes(&genome.to_bytes()).as_ref(), Ok(&genome));
    let state = checkpoint::from_bytes(CHECKPOINT).unwrap();
    assert_eq!(state.best(), genome);
    assert_eq!(
        checkpoint::from_bytes(&checkpoint::to_bytes(&state)),
        Ok(state)
    );
}

/// Some working types are stored as they stand, so this fails if a change to one alters the format.
#[test]
fn version_2_checkpoints_are_written_as_they_were_released() {
    // A config's text gains a line with each new key.
    let without_config = |file: &[u8]| {
        let mut stored: CheckpointV2 = envelope::unpack(&file[20..file.len() - 4]).unwrap();
        stored.0.config.clear();
        envelope::pack(&stored)
    };
    let tuning = include_bytes!("../../../tests/fixtures/v2/tuning/checkpoint.bin");
    for file in [LEARNING_CHECKPOINT, tuning] {
        let written = checkpoint::to_bytes(&checkpoint::from_bytes(file).unwrap());
        assert_eq!(without_config(&written), without_config(file));
    }
}

/// Two fields of one type could change places, and a file would still come back as it was.
#[test]
fn a_genomes_inheritance_is_stored_in_the_released_order() {
    let state = checkpoint::from_bytes(LEARNING_CHECKPOINT).unwrap();
    let genome = &state.learning.genomes[0];
    let (adam, settings) = (&genome.optimiser, genome.settings);
    let released = (
        adam.steps,
        &adam.means,
        &adam.mean_squares,
        settings.rate,
        settings.lambda,
    );
    assert_ne!(settings.rate, settings.lambda);
    assert_eq!(envelope::pack(genome), envelope::pack(&released));
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused() {
    for file in [
        GENOME.to_vec(),
        Genome::from_bytes(GENOME).unwrap().to_bytes(),
    ] {
        for length in 0..file.len() {
            let error = Genome::from_bytes(&file[..length]).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Damaged);
        }
        for bit in 0..8 * file.len() {
            let mut altered = file.clone();
            altered[bit / 8] ^= 1 << (bit % 8);
            assert!(
                Genome::from_bytes(&altered)
                    .unwrap_err()
                    .kind()
                    .is_bad_input()
            );
        }
    }
}

#[test]
fn a_gene_that_is_not_a_number_is_refused() {
    let mut genome = Genome::from_bytes(GENOME).unwrap();
    genome.genes[3] = f32::NAN;
    let error = Genome::from_bytes(&genome.to_bytes()).unwrap_err();
    assert!(error.to_string().starts_with("gene 3: NaN is not a number"));
}

#[test]
fn rows_past_the_checkpoint_are_dropped_even_when_torn() {
    let whole = include_str!("../../../tests/fixtures/v1/metrics.csv");
    let generations = |text: &str, last| -> Vec<u32> {
        let rows = metrics::parse(text, last).unwrap().rows;
        rows.iter().map(|row| row.generation).collect()
    };
    assert_eq!(generations(&format!("{whole}4,3"), 3), [1, 2, 3]);
    assert_eq!(generations(whole, 2), [1, 2]);
}

/// The file with some payload bytes overwritten and a fresh checksum, so that the change reaches
/// the decoder.
fn altered(kind: FileKind, file: &[u8], changes: &[(Index, u8)]) -> Vec<u8> {
    let version = file[8].into();
    let mut payload = file[20..file.len() - 4].to_vec();
    for (index, byte) in changes {
        *index.get_mut(&mut payload) = *byte;
    }
    envelope::wrap(kind, version, &payload)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, ..config() })]

    #[test]
    fn no_noise_panics_a_reader(noise in vec(any::<u8>(), 0..200), version in 1..=2u32) {
        let wrapped = |kind| envelope::wrap(kind, version, &noise);
        prop_assert!(Genome::from_bytes(&noise).is_err());
        prop_assert!(checkpoint::from_bytes(&noise).is_err());
        prop_assert!(Genome::from_bytes(&wrapped(FileKind::Genome)).is_err());
        prop_assert!(checkpoint::from_bytes(&wrapped(FileKind::Checkpoint)).is_err());
        let rows = [metrics::HEADER.as_bytes(), &noise].concat();
        let _ = metrics::parse(&String::from_utf8_lossy(&rows), 9);
        let _ = decode(&noise);
    }

    #[test]
    fn no_altered_file_panics(changes in vec(any::<(Index, u8)>(), 1..4)) {
        let registry = Registry::built_in();
        let state = checkpoint::from_bytes(CHECKPOINT).unwrap();
        for file in [GENOME, &state.best().to_bytes()] {
            if let Ok(genome) = Genome::from_bytes(&altered(FileKind::Genome, file, &changes)) {
                let _ = registry.network_of(&genome);
            }
        }
        for file in [CHECKPOINT, &checkpoint::to_bytes(&state)] {
            let file = altered(FileKind::Checkpoint, file, &changes);
            if let Ok(state) = checkpoint::from_bytes(&file) {
                let _ = Trainer::from_state(&registry, state);
            }
        }
    }
}
