//! A network as a GPU takes it. Each family that has a shader lays out its own weights.

/// A network's part of the shader. `gpu/search.wgsl` says what it must provide.
#[derive(Clone, Copy)]
pub(crate) struct Shader {
    /// Shaders with the same sources and constants are the same.
    pub sources: &'static [&'static str],
    /// The values of its overridable constants.
    pub constants: &'static [(&'static str, f64)],
    /// Makes the words that are the same for every genome.
    pub lookups: fn() -> Vec<u32>,
    /// How many words its entry point `build_tables` makes for each genome, if it has one.
    pub table_words: usize,
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        (self.sources, self.constants) == (other.sources, other.constants)
    }
}

/// The last ply for a network whose rank for a move is the score after it.
pub(super) const BEST_BY_RANK: &str = include_str!("best_by_rank.wgsl");

/// A genome's weights, in the order in which its shader reads them.
pub(crate) struct GpuWeights {
    pub shader: Shader,
    pub words: Vec<u32>,
}

impl GpuWeights {
    /// No genome has more words than this, either as weights or as tables.
    pub(crate) const MOST_WORDS: usize = 70_000;

    pub(super) fn new(shader: Shader) -> Self {
        let words = Vec::new();
        Self { shader, words }
    }

    /// Adds numbers of 32 bits.
    pub(super) fn push<T: bytemuck::NoUninit>(&mut self, values: &[T]) {
        self.words.extend_from_slice(bytemuck::cast_slice(values));
    }
}

/// For each byte that `four_cells` gives in a shader, the codes of those cells in a `Line`.
pub(super) fn codes_of_four_cells() -> impl Iterator<Item = usize> {
    let code = |byte: usize, cell: usize| (byte >> cell & 1) + 2 * (byte >> (cell + 4) & 1);
    (0..256).map(move |byte| (0..4).map(|cell| code(byte, cell) << (2 * cell)).sum())
}
