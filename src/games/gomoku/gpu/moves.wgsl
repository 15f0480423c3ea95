// What the rules say of a position, and its list of moves: `tactics` and `candidates` in `rules/`.
//
// Where the CPU takes the first cell that it finds, every lane offers its own, and `atomicMin` keeps
// the first.

// One more than the cells, which leaves a place for a killer move.
const MOVE_SLOTS = MAX_CELLS + 1u;

// The candidates, row by row, and their ranks, which begin at zero.
var<workgroup> moves: array<u32, MOVE_SLOTS>;
var<workgroup> ranks: array<atomic<i32>, MOVE_SLOTS>;

// For each line, the places at which the side to move makes a four, and two fours.
var<workgroup> four_makers: array<vec2<u32>, LINES>;
// For each row, the places that are forbidden, those that are not, and those of them near a stone.
var<workgroup> fouls: array<atomic<u32>, MAX_SIZE>;
var<workgroup> playable: array<u32, MAX_SIZE>;
var<workgroup> nearby: array<u32, MAX_SIZE>;

// What the lanes have found between them. A maker is 32 × its line + its bit.
struct Findings {
    own_five_maker: atomic<u32>,
    opposing_five_maker: atomic<u32>,
    double_maker: atomic<u32>,
    first_playable: atomic<u32>,
    playable_count: atomic<u32>,
    nearby_count: atomic<u32>,
}

var<workgroup> findings: Findings;

struct Tactics {
    // The number of candidates. With none, the game is drawn.
    count: u32,
    // The winning or forced move, if there is one. It is then the only candidate.
    only: u32,
    // The plies to a win, or 0.
    win_in: u32,
}

var<workgroup> tactics: Tactics;

// The leader calls this before each position is surveyed.
fn forget_findings() {
    atomicStore(&findings.own_five_maker, NONE);
    atomicStore(&findings.opposing_five_maker, NONE);
    atomicStore(&findings.double_maker, NONE);
    atomicStore(&findings.first_playable, NONE);
    atomicStore(&findings.playable_count, 0u);
    atomicStore(&findings.nearby_count, 0u);
}

// Finds the tactics of the position with so many stones, and lists its moves.
fn survey(stone_count: u32) -> Tactics {
    let side = stone_count % 2u;
    find_fives_and_fours(side);
    if IS_RENJU && side == BLACK {
        find_fouls();
    }
    workgroupBarrier();
    find_double_makers();
    if lane < job.size {
        find_playable(lane);
    }
    workgroupBarrier();
    if lane == LEADER {
        tactics = choose_tactics(stone_count);
    }
    let chosen = workgroupUniformLoad(&tactics);
    if lane < job.size {
        list_row(lane, chosen.only);
        atomicStore(&fouls[lane], 0u);
    }
    workgroupBarrier();
    return chosen;
}

fn find_fives_and_fours(side: u32) {
    for (var line = lane; line < LINES; line += LANES) {
        let own = windows(lines[line], side, ~0u);
        let opposing = windows(lines[line], 1u - side, ~0u);
        if own.with_four != 0u {
            atomicMin(&findings.own_five_maker, 32u * line + firstTrailingBit(gaps(own, own.with_four)));
        }
        if opposing.with_four != 0u {
            let bit = firstTrailingBit(gaps(opposing, opposing.with_four));
            atomicMin(&findings.opposing_five_maker, 32u * line + bit);
        }
        four_makers[line] = vec2(gaps(own, own.with_three), double_makers(own));
    }
}

fn find_fouls() {
    for (var number = lane; number < job.size * job.size; number += LANES) {
        let cell = nth_cell(number);
        let at = crossing(cell, 0u);
        if has_bit(empties(lines[at.line]), at.bit) && is_foul(cell) {
            atomicOr(&fouls[at.line], 1u << at.bit);
        }
    }
}

fn has_bit(word: u32, bit: u32) -> bool {
    return ((word >> bit) & 1u) == 1u;
}

fn is_allowed(cell: u32) -> bool {
    return !has_bit(atomicLoad(&fouls[cell / 32u]), cell % 32u + MARGIN);
}

// A cell makes two fours on one line alone, or on that line and one with a lower number.
fn find_double_makers() {
    for (var line = lane; line < LINES; line += LANES) {
        for (var rest = four_makers[line].x; rest != 0u; rest &= rest - 1u) {
            let bit = firstTrailingBit(rest);
            let cell = cell_at(line, bit);
            var is_double = has_bit(four_makers[line].y, bit);
            for (var direction = 0u; direction < direction_of(line); direction++) {
                let at = crossing(cell, direction);
                is_double |= has_bit(four_makers[at.line].x, at.bit);
            }
            if is_double && is_allowed(cell) {
                atomicMin(&findings.double_maker, 32u * line + bit);
            }
        }
    }
}

fn find_playable(row: u32) {
    var around = 0u;
    for (var step = -2; step <= 2; step++) {
        around |= occupied(lines[clamp(i32(row) + step, 0, i32(job.size) - 1)]);
    }
    around |= (around << 1u) | (around << 2u) | (around >> 1u) | (around >> 2u);

    let places = empties(lines[row]) & ~atomicLoad(&fouls[row]);
    playable[row] = places;
    nearby[row] = places & around;
    if places != 0u {
        atomicMin(&findings.first_playable, cell_at(row, firstTrailingBit(places)));
        atomicAdd(&findings.playable_count, countOneBits(places));
        atomicAdd(&findings.nearby_count, countOneBits(places & around));
    }
}

fn cell_of_maker(maker: u32) -> u32 {
    return cell_at(maker / 32u, maker % 32u);
}

// Complete a five; else block the opponent's; else leave two cells that each complete one.
fn choose_tactics(stone_count: u32) -> Tactics {
    let five = atomicLoad(&findings.own_five_maker);
    let block = atomicLoad(&findings.opposing_five_maker);
    let two_fours = atomicLoad(&findings.double_maker);
    let first_playable = atomicLoad(&findings.first_playable);
    let nearby_count = atomicLoad(&findings.nearby_count);

    var chosen = Tactics(1u, NONE, 0u);
    if first_playable == NONE {
        chosen.count = 0u;
    } else if five != NONE {
        chosen = Tactics(1u, cell_of_maker(five), 1u);
    } else if block != NONE && is_allowed(cell_of_maker(block)) {
        chosen.only = cell_of_maker(block);
    } else if block != NONE || stone_count + 1u == job.size * job.size {
        chosen.only = first_playable;
    } else if two_fours != NONE {
        chosen = Tactics(1u, cell_of_maker(two_fours), 3u);
    } else if stone_count == 0u {
        chosen.only = 33u * (job.size / 2u);
    } else {
        // Where no nearby cell is allowed, any cell will do.
        chosen.count = select(nearby_count, atomicLoad(&findings.playable_count), nearby_count == 0u);
    }
    return chosen;
}

fn candidates_in(row: u32) -> u32 {
    return select(nearby[row], playable[row], atomicLoad(&findings.nearby_count) == 0u);
}

fn list_row(row: u32, only: u32) {
    var index = 0u;
    var places = select(0u, 1u << (only % 32u + MARGIN), only / 32u == row);
    if only == NONE {
        places = candidates_in(row);
        for (var earlier = 0u; earlier < row; earlier++) {
            index += countOneBits(candidates_in(earlier));
        }
    }
    for (; places != 0u; places &= places - 1u) {
        moves[index] = 32u * row + firstTrailingBit(places) - MARGIN;
        atomicStore(&ranks[index], 0);
        index++;
    }
}
