// The `free-window` network with offsets, as in `tables.rs`.
//
// Its exponents are sums of multiples of one power of two, which are exact in any order.

const WINDOW_SIZE = 15;
const WINDOW_INPUTS = 225u;
const REACH = 7;

// The weights are the number of units, the score's constant, what a stone of each role adds, and
// then rows of a float for each unit: the outputs for each role; the inputs, by the roles of the
// stone at the centre and of the stone that it sees; and a lone stone's exponents, by role and cell.
const CONSTANT = 1u;
const PER_STONE = 2u;
const FIRST_ROW = 4u;
const INPUT_ROWS = 2u;
const LONE_ROWS = INPUT_ROWS + 4u * WINDOW_INPUTS;

// One hidden unit in the window around one stone. After its move, the side to move has role 0.
struct Viewer {
    cell: u32,
    role: u32,
    units: u32,
    // Where the unit's float lies in the first row.
    column: u32,
}

fn viewer_of(node: Node, cell: u32, role: u32, unit: u32) -> Viewer {
    return Viewer(cell, role, weights[node.weights], node.weights + FIRST_ROW + unit);
}

fn role_of(node: Node, stone: u32) -> u32 {
    return (stone + node.stone_count) % 2u;
}

fn in_row(viewer: Viewer, row: u32) -> f32 {
    return float_weight(viewer.column + row * viewer.units);
}

// What another stone adds to the exponent. A stone adds nothing to its own window.
fn input_from(viewer: Viewer, cell: u32, role: u32) -> f32 {
    let offset = vec2<i32>(vec2(cell % 32u, cell / 32u)) - vec2<i32>(vec2(viewer.cell % 32u, viewer.cell / 32u));
    let seen = select(vec2(0), offset, all(abs(offset) <= vec2(REACH))) + REACH;
    let input = u32(seen.y * WINDOW_SIZE + seen.x);
    return in_row(viewer, INPUT_ROWS + (2u * viewer.role + role) * WINDOW_INPUTS + input);
}

fn exponent_among_stones(node: Node, viewer: Viewer) -> f32 {
    let row = viewer.role * job.size + viewer.cell / 32u;
    var exponent = in_row(viewer, LONE_ROWS + row * job.size + viewer.cell % 32u);
    for (var stone = 0u; stone < node.stone_count; stone++) {
        exponent += input_from(viewer, stones[stone], role_of(node, stone));
    }
    return exponent;
}

fn output_for(viewer: Viewer, exponent: f32) -> i32 {
    return nearest_integer(weighted_sigmoid(in_row(viewer, viewer.role), exponent));
}

fn look_at(node: Node) {
    if lane == LEADER {
        let waiting = i32(node.stone_count / 2u + 1u) * integer_weight(node.weights + PER_STONE);
        let movers = i32((node.stone_count + 1u) / 2u) * integer_weight(node.weights + PER_STONE + 1u);
        atomicStore(&common_rank, integer_weight(node.weights + CONSTANT) + waiting + movers);
    }
}

// A move changes every unit of every stone, and brings units of its own.
fn rank_moves(node: Node, first: u32, count: u32) {
    let units = weights[node.weights];
    for (var item = lane; item < node.stone_count * units; item += LANES) {
        let stone = item / units;
        let viewer = viewer_of(node, stones[stone], role_of(node, stone), item % units);
        let exponent = exponent_among_stones(node, viewer);
        // Each stone begins at another move, so that few lanes add to one rank at once.
        var index = stone % count;
        for (var turn = 0u; turn < count; turn++) {
            let after = exponent + input_from(viewer, moves[first + index], 0u);
            atomicAdd(&ranks[first + index], output_for(viewer, after));
            index = select(index + 1u, 0u, index + 1u == count);
        }
    }
    for (var item = lane; item < count * units; item += LANES) {
        let index = first + item / units;
        let viewer = viewer_of(node, moves[index], 0u, item % units);
        atomicAdd(&ranks[index], output_for(viewer, exponent_among_stones(node, viewer)));
    }
    workgroupBarrier();
}

fn evaluation_work(node: Node, count: u32) -> u32 {
    let both = node.stone_count + count;
    return both * (both * weights[node.weights] / LANES + 2u);
}
