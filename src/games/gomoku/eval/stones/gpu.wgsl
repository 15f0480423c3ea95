// The `stones` and `window` networks: builds the tables of `table.rs`, and reads them.
//
// A player has a table for the rows and columns, and then one for the diagonals.

const HALVES = 121u;
const MOVER_ENTRIES = HALVES * HALVES;
const ENTRIES = 2u * MOVER_ENTRIES;

// The weights are the first entry for each role, the number of units, and then the units.
const UNIT_COUNT = 2u;
const FIRST_UNIT = 3u;
// A unit is its flags and, for each role, its bias, its output, and the sums behind and ahead.
const READS_STRAIGHT = 1u;
const READS_DIAGONALS = 2u;
const READS_BOTH_WAYS = 4u;
const ROLE_WORDS = 2u + 2u * HALVES;
const UNIT_WORDS = 1u + 2u * ROLE_WORDS;

@compute @workgroup_size(LANES)
fn build_tables(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    let player = begin(group.x, index);
    let network = player + PLAYER_HEAD;
    for (var entry = lane; entry < ENTRIES; entry += LANES) {
        let role = entry / MOVER_ENTRIES;
        let halves = vec2(entry / HALVES % HALVES, entry % HALVES);
        var sums = vec2(integer_weight(network + role));
        for (var number = 0u; number < weights[network + UNIT_COUNT]; number++) {
            let unit = network + FIRST_UNIT + number * UNIT_WORDS;
            let flags = weights[unit];
            let terms = unit + 1u + role * ROLE_WORDS;
            var output = unit_output(terms, halves);
            if (flags & READS_BOTH_WAYS) != 0u {
                output = add(output, unit_output(terms, halves.yx));
            }
            let is_read = (vec2(flags) & vec2(READS_STRAIGHT, READS_DIAGONALS)) != vec2(0u);
            sums += select(vec2(0), vec2(nearest_integer(output)), is_read);
        }
        tables[weights[player + TABLES] + entry] = sums.x;
        tables[weights[player + TABLES] + ENTRIES + entry] = sums.y;
    }
    report(FINISHED);
    check_loops();
}

fn unit_output(terms: u32, halves: vec2<u32>) -> f32 {
    let around = add(float_weight(terms + 2u + halves.x), float_weight(terms + 2u + HALVES + halves.y));
    return weighted_sigmoid(float_weight(terms + 1u), add(float_weight(terms), around));
}

// The index of the entry for the stone at a place, or if it is empty, for the waiting side's stone
// put there. The lookups number the halves behind, and then those ahead.
fn entry_at(node: Node, direction: u32, line: vec2<u32>, bit: u32) -> u32 {
    let behind = lookups[four_cells(line, bit - 4u)];
    let ahead = lookups[256u + four_cells(line, bit + 1u)];
    let role = (line.y >> bit) & 1u;
    return node.tables + direction / 2u * ENTRIES + role * MOVER_ENTRIES + behind * HALVES + ahead;
}

// After its move, the side to move is the waiting side.
fn line_after_move(node: Node, at: Crossing) -> vec2<u32> {
    return seen_by(lines[at.line], node.stone_count % 2u);
}

// Only the last ply needs the worth of the stones as they stand.
fn look_at(node: Node) {
    var worth = 0;
    for (var item = lane; node.depth == 1u && item < 4u * node.stone_count; item += LANES) {
        let at = crossing(stones[item / 4u], item % 4u);
        worth += tables[entry_at(node, item % 4u, line_after_move(node, at), at.bit)];
    }
    atomicAdd(&common_rank, worth);
}

// A new stone gains its own entry, and changes that of every stone within four places.
fn rank_moves(node: Node, first: u32, count: u32) {
    for (var item = lane; item < 4u * count; item += LANES) {
        let direction = item % 4u;
        let at = crossing(moves[first + item / 4u], direction);
        let line = line_after_move(node, at);
        var gain = tables[entry_at(node, direction, line, at.bit)];
        for (var rest = occupied(line) & near(at.bit); rest != 0u; rest &= rest - 1u) {
            let bit = firstTrailingBit(rest);
            let distance = max(bit, at.bit) - min(bit, at.bit);
            // The digits 1, 3, 9 and 27, a byte each.
            let digit = (0x1b090301u >> (8u * (distance - 1u))) & 255u;
            let entry = entry_at(node, direction, line, bit);
            gain += tables[entry + digit * select(1u, HALVES, at.bit < bit)] - tables[entry];
        }
        atomicAdd(&ranks[first + item / 4u], gain);
    }
    workgroupBarrier();
}

fn evaluation_work(node: Node, count: u32) -> u32 {
    return 20u + node.stone_count / 16u + 10u * (count / 16u);
}
