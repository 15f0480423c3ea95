use super::*;
use crate::core::{config::Config, game::properties::seeded, train::Trainer};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};
use std::sync::LazyLock;

const FORMATS: &[ExportFormat] = &[ExportFormat::Json, ExportFormat::Safetensors];

/// About how many bytes of an export come before its arrays.
const HEADER_LENGTH: usize = 600;

static GENOMES: LazyLock<[Genome; 3]> = LazyLock::new(|| {
    [("stones", 8), ("board", 1), ("patterns", 1)].map(|(kind, hidden)| {
        let config =
            Config::parse(&format!("[network]\nkind = '{kind}'\nhidden = {hidden}")).unwrap();
        Genome {
            search_genes: vec![0.1, -0.7],
            generation: 7,
            ..Trainer::new(&config).unwrap().best_genome().unwrap()
        }
    })
});

/// Checks that an import fails as bad input or gives a genome that loads, and that every genome
/// but the original is marked as altered.
fn assert_sound(format: ExportFormat, bytes: &[u8], original: &Genome) {
    match format.import(&Registry::built_in(), bytes) {
        Ok(Imported { genome, is_altered }) => {
            let reloaded = Genome::from_bytes(&genome.to_bytes()).unwrap();
            assert!(Registry::built_in().network_of(&reloaded).is_ok());
            assert_eq!(is_altered, genome != *original);
        }
        Err(error) => assert!(
            error.kind().is_bad_input() && error.to_string().contains("fix: "),
            "{error}"
        ),
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_genes_come_back_bit_for_bit(
        format in select(FORMATS),
        kind in 0..3usize,
        bits in vec(any::<u32>(), 228),
    ) {
        let mut genome = GENOMES[kind].clone();
        for (gene, bits) in genome.genes.iter_mut().zip(bits) {
            let value = f32::from_bits(bits);
            *gene = if value.abs() <= 1000.0 { value } else { -0.0 };
        }
        let bytes = format.export(&Registry::built_in(), &genome, Vec::new()).unwrap();
        let imported = format.import(&Registry::built_in(), &bytes).unwrap();
        prop_assert_eq!(imported.genome.to_bytes(), genome.to_bytes());
    }

    #[test]
    fn no_bytes_panic_a_reader(format in select(FORMATS), bytes in vec(any::<u8>(), 0..200)) {
        assert_sound(format, &bytes, &GENOMES[0]);
    }

    #[test]
    fn no_damage_panics_a_reader(
        format in select(FORMATS),
        kind in 0..3usize,
        edits in vec(
            (any::<Index>(), any::<bool>(), prop_oneof![any::<u8>(), b'0'..=b'9']),
            1..3,
        ),
        cut in proptest::option::weighted(0.1, any::<Index>()),
    ) {
        let mut bytes = format.export(&Registry::built_in(), &GENOMES[kind], Vec::new()).unwrap();
        for (place, is_in_header, byte) in edits {
            let place = place.index(if is_in_header { HEADER_LENGTH } else { bytes.len() });
            bytes[place] = byte;
        }
        if let Some(cut) = cut {
            bytes.truncate(cut.index(bytes.len()));
        }
        assert_sound(format, &bytes, &GENOMES[kind]);
    }

    #[test]
    fn no_shape_panics_a_reader(
        format in select(FORMATS),
        kind in 0..3usize,
        which: Index,
        shape in vec(0..3usize, 0..4),
    ) {
        let bytes = format.export(&Registry::built_in(), &GENOMES[kind], Vec::new()).unwrap();
        let (description, mut arrays) = format.read(&bytes).unwrap();
        let which = which.index(arrays.len());
        *arrays.values_mut().nth(which).unwrap() = ArrayD::zeros(shape);
        assert_sound(format, &format.write(&description, &arrays).unwrap(), &GENOMES[kind]);
    }
}

#[test]
fn reading_json_takes_a_small_multiple_of_its_size() {
    let zeros = vec!["0"; 50_000].join(",");
    for key in ["genes", "samples", "misspelt"] {
        let file = format!(r#"{{"game":"gomoku","network":{{"kind":"lines"}},"{key}":[{zeros}]}}"#);
        let peak =
            allocation_counter::measure(|| _ = ExportFormat::Json.read(file.as_bytes())).bytes_max;
        assert!(peak < 5 * file.len() as u64, "{key}: {peak} bytes");
    }
}

#[test]
fn offsets_near_the_end_of_the_address_space_are_refused() {
    let length = usize::MAX / 8;
    let tensor = |index: usize| {
        let offsets = [index * length, (index + 1) * length];
        format!(r#""{index}":{{"dtype":"U8","shape":[{length}],"data_offsets":{offsets:?}}}"#)
    };
    let header = format!("{{{}}}", (0..8).map(tensor).collect::<Vec<_>>().join(","));
    assert_sound(
        ExportFormat::Safetensors,
        &[&(header.len() as u64).to_le_bytes(), header.as_bytes()].concat(),
        &GENOMES[0],
    );
}
