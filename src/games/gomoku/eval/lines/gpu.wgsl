// The `lines` network, as in `evaluator.rs` and `quantised.rs`.
//
// A workgroup has no room for every cell's sums. It keeps each cell's four pairs of patterns, and
// adds up their vectors when it needs them. A word of a vector holds two channels.

override CHANNELS: u32;
override UNITS: u32;
const MAX_CHANNELS = 64u;
const MAX_UNITS = 32u;
// The score that stands for a log-odds of 1.
const UNIT = 16384.0;
// So many leaves are scored at once.
const LEAVES = 8u;

// Where each tensor begins in the weights, after the rank's factor. The vectors come last.
override WORDS = CHANNELS / 2u;
override CELL_BIASES = 1u;
override RANK_WEIGHTS = CELL_BIASES + WORDS;
override LINEAR_WEIGHTS = RANK_WEIGHTS + WORDS;
override HIDDEN_WEIGHTS = LINEAR_WEIGHTS + CHANNELS;
override HIDDEN_BIASES = HIDDEN_WEIGHTS + CHANNELS * UNITS;
override OUTPUT_WEIGHTS = HIDDEN_BIASES + UNITS;
override OUTPUT_BIAS = OUTPUT_WEIGHTS + UNITS;
override PAIR_VECTORS = OUTPUT_BIAS + 1u;

// For each cell, its four pairs in the first side's view, two to a word. Pair 0 has no stone.
var<workgroup> cell_pairs: array<vec2<u32>, MAX_CELLS>;
// The sum of all cells' activations, in the view after the move.
var<workgroup> pooled: array<atomic<i32>, MAX_CHANNELS>;
// For each leaf, its pooled integers, and then the bits of its hidden units' floats.
const LAYER_WORDS = MAX_CHANNELS + MAX_UNITS;
var<workgroup> layers: array<atomic<i32>, LEAVES * LAYER_WORDS>;

// The lookups number the halves before a cell, then those after it, and then the pair of each two.
fn pair_at(line: vec2<u32>, bit: u32) -> u32 {
    let halves = lookups[four_cells(line, bit - 4u)] | lookups[256u + four_cells(line, bit + 1u)];
    return lookups[512u + halves];
}

fn pair_through(cell: u32, direction: u32) -> u32 {
    let at = crossing(cell, direction);
    return pair_at(lines[at.line], at.bit);
}

fn pairs_index(cell: u32) -> u32 {
    return cell / 32u * MAX_SIZE + cell % 32u;
}

fn two_channels(index: u32) -> vec2<i32> {
    let word = weights[index];
    return bitcast<vec2<i32>>(vec2(word << 16u, word)) >> vec2(16u);
}

fn pair_vector(node: Node, pair: u32, view: u32, word: u32) -> vec2<i32> {
    return two_channels(node.weights + PAIR_VECTORS + (pair ^ view) * WORDS + word);
}

// Two channels of a cell before ReLU.
fn cell_sums(node: Node, cell: u32, view: u32, word: u32) -> vec2<i32> {
    let pairs = cell_pairs[pairs_index(cell)];
    return two_channels(node.weights + CELL_BIASES + word)
        + pair_vector(node, pairs.x & 0xffffu, view, word)
        + pair_vector(node, pairs.x >> 16u, view, word)
        + pair_vector(node, pairs.y & 0xffffu, view, word)
        + pair_vector(node, pairs.y >> 16u, view, word);
}

fn relu(sums: vec2<i32>) -> vec2<i32> {
    return max(sums, vec2(0));
}

// A stone's cell gets the pairs with no stone, under which it adds nothing to the pool.
fn look_at(node: Node) {
    for (var number = lane; number < job.size * job.size; number += LANES) {
        let cell = nth_cell(number);
        var pairs = vec2(0u);
        if has_bit(empties(lines[cell / 32u]), cell % 32u + MARGIN) {
            pairs.x = pair_through(cell, 0u) | (pair_through(cell, 1u) << 16u);
            pairs.y = pair_through(cell, 2u) | (pair_through(cell, 3u) << 16u);
        }
        cell_pairs[pairs_index(cell)] = pairs;
    }
    atomicStore(&pooled[lane], 0);
    workgroupBarrier();
}

// The upper word of the 64-bit product of a number and a factor below 2³¹.
fn upper_product(number: i32, factor: u32) -> i32 {
    let bits = bitcast<u32>(number);
    let left = vec2(bits & 0xffffu, bits >> 16u);
    let right = vec2(factor & 0xffffu, factor >> 16u);
    let one = left.y * right.x + ((left.x * right.x) >> 16u);
    let other = left.x * right.y + (one & 0xffffu);
    let unsigned_word = left.y * right.y + (one >> 16u) + (other >> 16u);
    return bitcast<i32>(unsigned_word - select(0u, factor, number < 0));
}

fn rank_moves(node: Node, first: u32, count: u32) {
    for (var index = first + lane; index < first + count; index += LANES) {
        var product = 0;
        for (var word = 0u; word < WORDS; word++) {
            let activations = relu(cell_sums(node, moves[index], node.stone_count % 2u, word));
            product += dot(activations, two_channels(node.weights + RANK_WEIGHTS + word));
        }
        atomicStore(&ranks[index], upper_product(product, weights[node.weights]));
    }
    workgroupBarrier();
}

// Scores the beam. If that holds every move, they stay unranked, and so in the order of the rows.
fn best_leaf(node: Node, count: u32) -> Step {
    if count > node.beam {
        rank_moves(node, 0u, count);
    }
    pool_cells(node);
    let width = fill_beam(node, count);
    for (var first = 0u; first < width; first += LEAVES) {
        score_leaves(node, first, min(LEAVES, width - first));
    }
    let best = index_of_highest(width);
    return Step(atomicLoad(&ranks[best]), beam[best], 0u);
}

fn pool_cells(node: Node) {
    for (var item = lane; item < job.size * job.size * WORDS; item += LANES) {
        let cell = nth_cell(item / WORDS);
        let word = item % WORDS;
        if any(cell_pairs[pairs_index(cell)] != vec2(0u)) {
            let activations = relu(cell_sums(node, cell, 1u - node.stone_count % 2u, word));
            atomicAdd(&pooled[2u * word], activations.x);
            atomicAdd(&pooled[2u * word + 1u], activations.y);
        }
    }
}

// Puts the scores of `count` moves of the beam into `ranks`.
fn score_leaves(node: Node, first: u32, count: u32) {
    for (var item = lane; item < count * CHANNELS; item += LANES) {
        let channel = item % CHANNELS;
        atomicStore(&layers[item / CHANNELS * LAYER_WORDS + channel], atomicLoad(&pooled[channel]));
    }
    workgroupBarrier();
    for (var item = lane; item < count * 4u * WORDS; item += LANES) {
        let leaf = item / WORDS / 4u;
        let word = item % WORDS;
        let growth = growth_along(node, beam[first + leaf], item / WORDS % 4u, word);
        atomicAdd(&layers[leaf * LAYER_WORDS + 2u * word], growth.x);
        atomicAdd(&layers[leaf * LAYER_WORDS + 2u * word + 1u], growth.y);
    }
    workgroupBarrier();
    for (var item = lane; item < count * UNITS; item += LANES) {
        let layer = item / UNITS * LAYER_WORDS;
        let activation = hidden_unit(node, layer, item % UNITS);
        atomicStore(&layers[layer + MAX_CHANNELS + item % UNITS], bitcast<i32>(activation));
    }
    workgroupBarrier();
    if lane < count {
        atomicStore(&ranks[first + lane], -head_score(node, lane * LAYER_WORDS));
    }
    workgroupBarrier();
}

// What a stone adds to two channels of the pool, through the empty cells in one direction. Its own
// cell leaves the pool with the first direction.
fn growth_along(node: Node, cell: u32, direction: u32, word: u32) -> vec2<i32> {
    let side = node.stone_count % 2u;
    let view = 1u - side;
    let at = crossing(cell, direction);
    let before = lines[at.line];
    let after = before | stone_bits(at.bit, side);

    var growth = -relu(cell_sums(node, cell, view, word)) * i32(direction == 0u);
    for (var rest = empties(after) & near(at.bit); rest != 0u; rest &= rest - 1u) {
        let bit = firstTrailingBit(rest);
        let sums = cell_sums(node, cell_at(at.line, bit), view, word);
        let gained = pair_vector(node, pair_at(after, bit), view, word);
        let lost = pair_vector(node, pair_at(before, bit), view, word);
        growth += relu(sums + gained - lost) - relu(sums);
    }
    return growth;
}

// A pooled channel or a hidden unit, times a weight. The CPU has made sure that no sum of these is
// too small to be normal.
fn weighted(index: u32, weight: u32) -> f32 {
    let word = atomicLoad(&layers[index]);
    let value = select(f32(word), bitcast<f32>(word), index % LAYER_WORDS >= MAX_CHANNELS);
    return multiply(value, float_weight(weight));
}

// This and the next two add in the order of `quantised.rs` and `core/eval/kernel.rs`.
fn hidden_unit(node: Node, layer: u32, unit: u32) -> f32 {
    var even = float_weight(node.weights + HIDDEN_BIASES + unit);
    var odd = 0.0;
    for (var channel = 0u; channel < CHANNELS; channel += 2u) {
        let weight = node.weights + HIDDEN_WEIGHTS + channel * UNITS + unit;
        even = add(even, weighted(layer + channel, weight));
        odd = add(odd, weighted(layer + channel + 1u, weight + UNITS));
    }
    return max(add(even, odd), 0.0);
}

fn head_score(node: Node, layer: u32) -> i32 {
    let direct = dot_product(layer, node.weights + LINEAR_WEIGHTS, CHANNELS);
    let hidden = dot_product(layer + MAX_CHANNELS, node.weights + OUTPUT_WEIGHTS, UNITS);
    let output = add(add(direct, hidden), float_weight(node.weights + OUTPUT_BIAS));
    return i32(clamp(multiply(output, UNIT), -f32(SCORE_LIMIT), f32(SCORE_LIMIT)));
}

fn dot_product(values: u32, first_weight: u32, count: u32) -> f32 {
    var sums = array<f32, 8>();
    for (var index = 0u; index < count; index++) {
        sums[index % 8u] = add(sums[index % 8u], weighted(values + index, first_weight + index));
    }
    let even = add(add(sums[0], sums[4]), add(sums[2], sums[6]));
    return add(even, add(add(sums[1], sums[5]), add(sums[3], sums[7])));
}

fn evaluation_work(node: Node, count: u32) -> u32 {
    let groups = min(count, node.beam) / LEAVES + 1u;
    return CHANNELS * (8u + 9u * groups);
}
