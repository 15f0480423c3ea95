// The plain search of `core/search/plain.rs`, and the game that it plays.
//
// A workgroup visits one node at a time. All its lanes find and rank the moves, and then the leader
// walks to the next node. The path is kept in `frames` and the game's record, so a dispatch can end
// after any node and the next one go on from there.
//
// The network's part of the shader provides these, for the side to move:
//
//   look_at(node)                    prepares for the other two
//   rank_moves(node, first, count)   fills in the `ranks` of these `moves`
//   best_leaf(node, count) -> Step   the best move at the last ply
//   evaluation_work(node, count)     at least the turns of loops that those take for one lane

const WIN = (1 << 30) + 1024;
const INFINITY = (1 << 30) + 1024 * 1024;
const SCORE_LIMIT = 1 << 29;

// A dispatch leaves a game once its loops have turned about this often. That keeps it short, and
// under the 65,535 turns after which Mesa's software driver ends every loop.
const WORK_PER_DISPATCH = 16000u;
const WORK_PER_NODE = 150u;
const WORK_FOR_FOULS = 500u;

// The words of a frame, which are followed by the moves of its beam.
const ALPHA = 0u;
const BETA = 1u;
const BEST_SCORE = 2u;
const BEST_MOVE = 3u;
const TRIED = 4u;
const WIDTH = 5u;
const FRAME_HEAD = 6u;

struct Node {
    stone_count: u32,
    ply: u32,
    // The plies still to search.
    depth: u32,
    beta: i32,
    // The player whose search this is: its beam, and where its weights and tables begin.
    beam: u32,
    weights: u32,
    tables: u32,
    // Whether this dispatch is to visit it.
    is_due: u32,
}

// What a visit has found: a score and its move, or else that `width` moves of the beam must be tried.
struct Step {
    score: i32,
    cell: u32,
    width: u32,
}

var<workgroup> next_node: Node;
// The best-ranked moves, the best first.
var<workgroup> beam: array<u32, MAX_CELLS>;
// What the network adds to the rank of every move.
var<workgroup> common_rank: atomic<i32>;
var<workgroup> highest_rank: atomic<i32>;
var<workgroup> highest_index: atomic<u32>;

// Where this workgroup's game begins in `records`, and in `frames`.
var<private> record: u32;
var<private> first_frame: u32;
// Only the leader keeps these up to date.
var<private> stone_total: u32;
var<private> ply: u32;
var<private> is_finished: bool;
var<private> work: u32;
var<private> killer: u32 = NONE;

@compute @workgroup_size(LANES)
fn play(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    let game = begin(group.x, index);
    record = game * job.record_words;
    first_frame = game * job.frames_per_game * job.frame_words;
    load_game();

    let shader = weights[searcher() + SHADER];
    loop {
        if lane == LEADER {
            enter_node(shader);
        }
        let node = workgroupUniformLoad(&next_node);
        if node.is_due == 0u {
            save_stones(node.stone_count);
            break;
        }
        let step = visit(node);
        workgroupBarrier();
        if lane == LEADER {
            walk_on(node, step);
        }
    }

    if lane == LEADER {
        records[record + STONE_COUNT] = stone_total;
        records[record + PLY] = ply;
        report(select(WAITING + weights[searcher() + SHADER], FINISHED, is_finished));
    }
    check_loops();
}

fn load_game() {
    stone_total = records[record + STONE_COUNT];
    ply = records[record + PLY];
    for (var line = lane; line < LINES; line += LANES) {
        lines[line] = empty_line(line);
    }
    for (var number = lane; number < stone_total; number += LANES) {
        stones[number] = (records[record + RECORD_HEAD + number / 2u] >> (16u * (number % 2u))) & 0xffffu;
    }
    if lane < MAX_SIZE {
        atomicStore(&fouls[lane], 0u);
    }
    workgroupBarrier();
    if lane < 4u {
        for (var number = 0u; number < stone_total; number++) {
            toggle(stones[number], number % 2u, lane);
        }
    }
    storageBarrier();
}

fn save_stones(count: u32) {
    for (var pair = lane; 2u * pair < count; pair += LANES) {
        records[record + RECORD_HEAD + pair] = stones[2u * pair] | (stones[2u * pair + 1u] << 16u);
    }
}

// Where the player at the root of the search begins in `weights`.
fn searcher() -> u32 {
    return records[record + (stone_total - ply) % 2u];
}

fn frame_at(at_ply: u32) -> u32 {
    return first_frame + at_ply * job.frame_words;
}

// A player with another network must wait for its own shader.
fn enter_node(shader: u32) {
    let player = searcher();
    let frame = frame_at(ply);
    if ply == 0u {
        frames[frame + ALPHA] = -INFINITY;
        frames[frame + BETA] = INFINITY;
    }
    let is_due = !is_finished && work < WORK_PER_DISPATCH && weights[player + SHADER] == shader;
    next_node = Node(
        stone_total,
        ply,
        weights[player + DEPTH] - ply,
        frames[frame + BETA],
        weights[player + BEAM],
        player + PLAYER_HEAD,
        weights[player + TABLES],
        u32(is_due),
    );
    forget_findings();
    atomicStore(&common_rank, 0);
    atomicStore(&highest_rank, -2147483647 - 1);
    atomicStore(&highest_index, NONE);
}

// Only the leader's result counts.
fn visit(node: Node) -> Step {
    let found = survey(node.stone_count);
    work += WORK_PER_NODE + select(0u, WORK_FOR_FOULS, IS_RENJU);

    var step = Step(0, found.only, 0u);
    let is_forced = found.only != NONE;
    if found.count == 0u {
        // The game is drawn.
    } else if node.depth == 0u {
        if lane == LEADER {
            step.score = frames[frame_at(node.ply) + BEST_SCORE];
        }
    } else if found.win_in > 0u {
        step.score = WIN - i32(node.ply + found.win_in);
    } else if is_forced && node.ply == 0u && job.is_judging == 0u {
        // A game needs no score for its only move.
    } else {
        work += evaluation_work(node, found.count) + found.count * (found.count / LANES + 1u);
        look_at(node);
        if node.depth == 1u {
            // A forced move may leave the other side with no move, so its node is visited too.
            step = best_leaf(node, found.count);
            step.width = u32(is_forced);
        } else {
            rank_moves(node, 0u, found.count);
            step.width = fill_beam(node, found.count);
        }
    }
    return step;
}

// Sorts the best moves into the beam, and returns how many it holds. A move's place is the number
// of moves that rank higher, or as high and come earlier.
fn fill_beam(node: Node, count: u32) -> u32 {
    let width = min(count, node.beam);
    for (var index = lane; index < count; index += LANES) {
        let rank = atomicLoad(&ranks[index]);
        var place = 0u;
        for (var other = 0u; other < count && place < width; other++) {
            let other_rank = atomicLoad(&ranks[other]);
            place += u32(other_rank > rank || (other_rank == rank && other < index));
        }
        if place < width {
            beam[place] = moves[index];
        }
    }
    workgroupBarrier();
    return width;
}

// The index of the first highest of so many ranks.
fn index_of_highest(count: u32) -> u32 {
    for (var index = lane; index < count; index += LANES) {
        atomicMax(&highest_rank, atomicLoad(&ranks[index]));
    }
    workgroupBarrier();
    for (var index = lane; index < count; index += LANES) {
        if atomicLoad(&ranks[index]) == atomicLoad(&highest_rank) {
            atomicMin(&highest_index, index);
        }
    }
    workgroupBarrier();
    return atomicLoad(&highest_index);
}

// Goes down into the node's beam. Or else hands its score up, to the first node that has another
// move to try; past the root, the best move is played.
fn walk_on(node: Node, found: Step) {
    var step = found;
    if step.width > 0u {
        if node.depth == 1u {
            beam[0] = step.cell;
        }
        open_frame(step);
    }
    while step.width == 0u && ply > 0u {
        stone_total--;
        ply--;
        toggle_stone(stone_total);
        step = take_score(-step.score, stones[stone_total]);
    }

    if step.width > 0u {
        let frame = frame_at(ply);
        step.cell = u32(frames[frame + FRAME_HEAD + u32(frames[frame + TRIED])]);
        ply++;
        frames[frame_at(ply) + ALPHA] = -frames[frame + BETA];
        frames[frame_at(ply) + BETA] = -max(frames[frame + ALPHA], frames[frame + BEST_SCORE]);
    } else {
        is_finished = step.cell == NONE || step.score == WIN - 1 || job.is_judging == 1u;
        records[record + SCORE] = bitcast<u32>(step.score);
    }
    if step.cell != NONE {
        stones[stone_total] = step.cell;
        toggle_stone(stone_total);
        stone_total++;
    }
}

fn toggle_stone(number: u32) {
    for (var direction = 0u; direction < 4u; direction++) {
        toggle(stones[number], number % 2u, direction);
    }
}

fn open_frame(step: Step) {
    let frame = frame_at(ply);
    frames[frame + BEST_SCORE] = -INFINITY;
    frames[frame + TRIED] = 0;
    frames[frame + WIDTH] = i32(step.width);
    for (var index = 0u; index < step.width; index++) {
        frames[frame + FRAME_HEAD + index] = i32(beam[index]);
    }
    // A child with no depth left has been scored already.
    frames[frame_at(ply + 1u) + BEST_SCORE] = -step.score;
}

// Notes the score of a move at this ply. The result has no width once the node is settled.
fn take_score(score: i32, cell: u32) -> Step {
    let frame = frame_at(ply);
    if score > frames[frame + BEST_SCORE] {
        frames[frame + BEST_SCORE] = score;
        frames[frame + BEST_MOVE] = i32(cell);
    }
    frames[frame + TRIED] += 1;
    let untried = u32(frames[frame + WIDTH] - frames[frame + TRIED]);
    let is_cut_off = score >= frames[frame + BETA];
    return Step(frames[frame + BEST_SCORE], u32(frames[frame + BEST_MOVE]), select(untried, 0u, is_cut_off));
}
