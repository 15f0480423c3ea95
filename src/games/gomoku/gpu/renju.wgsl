// Black's forbidden moves, as in `rules/renju.rs`. One lane judges one cell.
//
// A three is false when every move that would make it a straight four is itself a foul or a five.
// WGSL has no recursion, so the stones of that test are kept on a stack, and not on the board.

const MOST_TRIALS = 8u;

const FAIR = 0u;
const FOUL = 1u;
const FIVE = 2u;
// It looks like a double three.
const DOUBTFUL = 3u;

// A black stone whose threes are being tested.
struct Trial {
    cell: u32,
    // In each direction, the untried places that would make a straight four.
    makers: vec4<u32>,
    // The direction of the maker that is being tried.
    direction: u32,
    true_threes: u32,
}

var<private> trials: array<Trial, MOST_TRIALS>;

fn black_windows_through(line: vec2<u32>, bit: u32) -> Windows {
    return windows(line, BLACK, 31u << (bit - 4u));
}

fn has_straight_four(found: Windows) -> bool {
    return (found.with_four & (found.with_four >> 1u) & found.empty) != 0u;
}

// What a black stone is, with those of the first `depth` trials on the board. A doubtful one
// becomes the next trial.
fn examine(cell: u32, depth: u32) -> u32 {
    var has_five = false;
    var has_overline = false;
    var fours = 0u;
    var makers = vec4(0u);
    for (var direction = 0u; direction < 4u; direction++) {
        let at = crossing(cell, direction);
        var line = lines[at.line] | stone_bits(at.bit, BLACK);
        for (var earlier = 0u; earlier < depth; earlier++) {
            let other = crossing(trials[earlier].cell, direction);
            line.x |= u32(other.line == at.line) << other.bit;
        }
        let own = own_stones(line);
        if countOneBits(own & near(at.bit)) < 3u {
            continue;
        }

        let found = black_windows_through(line, at.bit);
        let threes = own & (own >> 1u) & (own >> 2u);
        has_five |= found.with_five != 0u;
        has_overline |= (threes & (threes >> 3u) & (63u << (at.bit - 5u))) != 0u;
        fours += select(countOneBits(gaps(found, found.with_four)), 1u, has_straight_four(found));

        var straight = 0u;
        for (var rest = select(0u, double_makers(found), found.with_four == 0u); rest != 0u; rest &= rest - 1u) {
            let maker = stone_bits(firstTrailingBit(rest), BLACK);
            straight |= select(0u, maker.x, has_straight_four(black_windows_through(line | maker, at.bit)));
        }
        makers = select(makers, vec4(straight), vec4(0u, 1u, 2u, 3u) == vec4(direction));
    }

    if has_five {
        return FIVE;
    }
    if has_overline || fours >= 2u {
        return FOUL;
    }
    if dot(min(makers, vec4(1u)), vec4(1u)) < 2u {
        return FAIR;
    }
    if depth == MOST_TRIALS {
        give_up();
        return FAIR;
    }
    trials[depth] = Trial(cell, makers, 0u, 0u);
    return DOUBTFUL;
}

fn is_foul(cell: u32) -> bool {
    var depth = 0u;
    var next = cell;
    var verdict = FAIR;
    loop {
        if next != NONE {
            verdict = examine(next, depth);
            depth += u32(verdict == DOUBTFUL);
        }
        if depth == 0u {
            break;
        }

        // A fair maker makes its three true, and the other makers of that three need no test.
        var trial = trials[depth - 1u];
        let directions = vec4(0u, 1u, 2u, 3u);
        if verdict == FAIR {
            trial.true_threes++;
            trial.makers = select(trial.makers, vec4(0u), directions == vec4(trial.direction));
        }
        if trial.true_threes == 2u || all(trial.makers == vec4(0u)) {
            verdict = select(FAIR, FOUL, trial.true_threes == 2u);
            next = NONE;
            depth--;
        } else {
            let untried = select(vec4(0u), directions, trial.makers != vec4(0u));
            trial.direction = max(max(untried.x, untried.y), max(untried.z, untried.w));
            let bit = firstTrailingBit(trial.makers[trial.direction]);
            trial.makers ^= select(vec4(0u), vec4(1u << bit), directions == vec4(trial.direction));
            next = cell_at(crossing(trial.cell, trial.direction).line, bit);
            trials[depth - 1u] = trial;
        }
    }
    return verdict == FOUL;
}
