// The buffers that `buffers.rs` lays out, and how a workgroup takes its work and reports on it.

const LANES = 64u;
// The lane that does what cannot be shared.
const LEADER = 0u;

struct Job {
    zero: u32,
    size: u32,
    // A bit for each side.
    needs_exactly_five: u32,
    is_judging: u32,
    record_words: u32,
    frame_words: u32,
    frames_per_game: u32,
}

// The words of a player in `weights`, which are followed by those of its network.
const SHADER = 0u;
const DEPTH = 1u;
const BEAM = 2u;
const TABLES = 3u;
const PLAYER_HEAD = 4u;

// A game's record has where each side's player begins in `weights`, then these words, and then the
// cells of its stones, two to a word.
const STONE_COUNT = 2u;
const PLY = 3u;
const SCORE = 4u;
const RECORD_HEAD = 5u;

// What a workgroup reports. If its lanes differ, the highest counts.
// A game that waits adds the number of the shader that it needs.
const WAITING = 0x80000000u;
const FINISHED = 0xfffffffeu;
const GIVEN_UP = 0xffffffffu;

@group(0) @binding(0) var<storage, read> job: Job;
@group(0) @binding(1) var<storage, read> weights: array<u32>;
// What is the same for every player of this shader.
@group(0) @binding(2) var<storage, read> lookups: array<u32>;
// What the GPU has worked out from the players' weights.
@group(0) @binding(3) var<storage, read_write> tables: array<i32>;
@group(0) @binding(4) var<storage, read_write> records: array<u32>;
// For each game, a frame for each ply of its search.
@group(0) @binding(5) var<storage, read_write> frames: array<i32>;
// Two words for each workgroup: its item of work, and its report.
@group(0) @binding(6) var<storage, read_write> items: array<atomic<u32>>;

var<private> workgroup_number: u32;
var<private> lane: u32;

// Returns this workgroup's item of work.
fn begin(group: u32, index: u32) -> u32 {
    hidden_zero = job.zero;
    workgroup_number = group;
    lane = index;
    return atomicLoad(&items[2u * group]);
}

fn report(status: u32) {
    atomicMax(&items[2u * workgroup_number + 1u], status);
}

// Leaves this item to the CPU.
fn give_up() {
    report(GIVEN_UP);
}

// Gives up if the driver has begun to end loops early, as Mesa's software driver does without a word.
fn check_loops() {
    var turns = 0u;
    while turns < 3u + job.zero {
        turns++;
    }
    if turns < 3u {
        give_up();
    }
}

fn float_weight(index: u32) -> f32 {
    return bitcast<f32>(weights[index]);
}

fn integer_weight(index: u32) -> i32 {
    return bitcast<i32>(weights[index]);
}
