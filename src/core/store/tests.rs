use super::{Checkpoint, FileKind, Genome, envelope, metrics};
use crate::{
    ErrorKind,
    core::{game::properties::config, registry::NoEngines, train::Trainer},
};
use proptest::{collection::vec, prelude::*, sample::Index};

const GENOME: &[u8] = include_bytes!("../../../tests/fixtures/v1/best.genome");
const CHECKPOINT: &[u8] = include_bytes!("../../../tests/fixtures/v1/checkpoint.bin");

#[test]
fn version_1_files_read_and_write_back_unchanged() {
    assert_eq!(Genome::from_bytes(GENOME).unwrap().to_bytes(), GENOME);
    let checkpoint = Checkpoint::from_bytes(CHECKPOINT).unwrap();
    assert_eq!(checkpoint.best().to_bytes(), GENOME);
    assert_eq!(
        Checkpoint::from_bytes(&checkpoint.to_bytes()),
        Ok(checkpoint)
    );
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused() {
    for length in 0..GENOME.len() {
        assert_eq!(
            Genome::from_bytes(&GENOME[..length]).unwrap_err().kind(),
            ErrorKind::Damaged
        );
    }
    for bit in 0..8 * GENOME.len() {
        let mut altered = GENOME.to_vec();
        altered[bit / 8] ^= 1 << (bit % 8);
        assert!(
            Genome::from_bytes(&altered)
                .unwrap_err()
                .kind()
                .is_bad_input()
        );
    }
}

#[test]
fn a_gene_that_is_not_a_number_is_refused() {
    let mut genome = Genome::from_bytes(GENOME).unwrap();
    genome.genes[3] = f32::NAN;
    assert!(
        Genome::from_bytes(&genome.to_bytes())
            .unwrap_err()
            .to_string()
            .starts_with("gene 3: NaN is not a number")
    );
}

#[test]
fn rows_past_the_checkpoint_are_dropped_even_when_torn() {
    let whole = include_str!("../../../tests/fixtures/v1/metrics.csv");
    let generations = |text: &str, last| {
        metrics::parse(text, last)
            .unwrap()
            .iter()
            .map(|row| row.generation)
            .collect::<Vec<_>>()
    };
    assert_eq!(generations(&format!("{whole}4,3"), 3), [1, 2, 3]);
    assert_eq!(generations(whole, 2), [1, 2]);
}

/// The file with some payload bytes overwritten and a fresh checksum, so the change reaches the decoder.
fn resealed(kind: FileKind, file: &[u8], changes: &[(Index, u8)]) -> Vec<u8> {
    let mut payload = file[20..file.len() - 4].to_vec();
    changes
        .iter()
        .for_each(|(index, byte)| *index.get_mut(&mut payload) = *byte);
    envelope::wrap(kind, &payload)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, ..config() })]

    #[test]
    fn no_bytes_panic_a_reader(noise in vec(any::<u8>(), 0..200), changes in vec(any::<(Index, u8)>(), 1..4)) {
        prop_assert!(Genome::from_bytes(&noise).is_err() && Checkpoint::from_bytes(&noise).is_err());
        prop_assert!(Genome::from_bytes(&envelope::wrap(FileKind::Genome, &noise)).is_err());
        prop_assert!(Checkpoint::from_bytes(&envelope::wrap(FileKind::Checkpoint, &noise)).is_err());
        let _ = metrics::parse(&format!("{}{}", metrics::HEADER, String::from_utf8_lossy(&noise)), 9);
        let _ = crate::core::text::decode(&noise);
        let _ = Genome::from_bytes(&resealed(FileKind::Genome, GENOME, &changes)).and_then(|genome| genome.layout());
        let checkpoint = Checkpoint::from_bytes(&resealed(FileKind::Checkpoint, CHECKPOINT, &changes));
        let _ = checkpoint.and_then(|checkpoint| Trainer::from_checkpoint(checkpoint, &NoEngines));
    }
}
