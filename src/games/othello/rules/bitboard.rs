//! Legal squares and flipped discs. Bit 0 is a1, bit 7 is h1 and bit 63 is h8.
//!
//! The four lines through a square are worked side by side without branches, so that the compiler
//! can keep them in one vector register.

/// One bitboard for each line: the row, the column and the two diagonals.
pub(super) type Lines = [u64; 4];

/// The distance in bits between neighbours on each line.
pub(super) const STEPS: Lines = [1, 8, 9, 7];
const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;
/// Where a disc can be enclosed. Leaving out the edges also keeps shifts from wrapping.
const ENCLOSABLE: Lines = [INNER_COLUMNS, u64::MAX, INNER_COLUMNS, INNER_COLUMNS];

/// The squares beyond one square on each line: first towards higher bits, then towards lower ones.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Rays([Lines; 2]);

/// The rays from every square.
static RAYS: [Rays; 64] = {
    // A step towards higher bits on each line, in columns and rows.
    const UPWARDS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];
    let mut rays = [Rays([[0; 4]; 2]); 64];
    let mut index = 0;
    while index < 64 * 4 {
        let (square, line) = (index / 4, index % 4);
        let (across, along) = UPWARDS[line];
        let Rays([up, down]) = &mut rays[square];
        up[line] = ray(square as i32, across, along);
        down[line] = ray(square as i32, -across, -along);
        index += 1;
    }
    rays
};

/// The squares from `square`, which is left out, to the edge in steps of `across` and `along`.
const fn ray(square: i32, across: i32, along: i32) -> u64 {
    let mut column = square % 8 + across;
    let mut row = square / 8 + along;
    let mut ray = 0;
    while 0 <= column && column < 8 && 0 <= row && row < 8 {
        ray |= 1 << (row * 8 + column);
        column += across;
        row += along;
    }
    ray
}

/// The squares on which `own` may play.
///
/// This is a parallel prefix (Kogge-Stone) fill. In each direction, all of `own`'s discs spread at
/// once through adjoining discs of `other`. An empty square one step past such a run is a move.
#[inline(always)]
pub(crate) fn mobility(own: u64, other: u64) -> u64 {
    let mut ends = 0;
    for line in 0..4 {
        let step = STEPS[line];
        let runs = other & ENCLOSABLE[line];
        // The upper disc of every two in a row. The fill can cross such a pair in one shift.
        let pairs = runs & (runs << step);

        // A run is at most six discs long: two single steps, then two double ones.
        let mut up = runs & (own << step);
        let mut down = runs & (own >> step);
        up |= runs & (up << step);
        down |= runs & (down >> step);
        for _ in 0..2 {
            up |= pairs & (up << (2 * step));
            down |= (pairs >> step) & (down >> (2 * step));
        }
        ends |= (up << step) | (down >> step);
    }
    ends & !(own | other)
}

/// The discs that `own` flips by playing on `square`.
///
/// On each ray, the opponent's run ends at the first square that is not the opponent's. The run is
/// flipped if that square holds one of `own`'s discs.
#[inline(always)]
pub(super) fn flips(own: u64, other: u64, square: u8) -> u64 {
    let Rays([up, down]) = &RAYS[usize::from(square % 64)];
    let mut flips = 0;
    for line in 0..4 {
        // Upwards, that square is the lowest bit of `stops`. For any x, `x ^ (x - 1)` sets the
        // lowest bit of x and all the bits below it.
        let stops = up[line] & !other;
        let through_end = (stops ^ stops.wrapping_sub(1)) & up[line];
        flips |= through_end & other & all_if_any(through_end & own);

        // Downwards it is the highest bit, which subtraction cannot find. Shifts of doubling length
        // mark everything beyond it instead.
        let step = STEPS[line];
        let mut beyond = (down[line] & !other) >> step;
        beyond |= beyond >> step;
        beyond |= beyond >> (2 * step);
        beyond |= beyond >> (4 * step);
        let through_end = down[line] & !beyond;
        flips |= through_end & other & all_if_any(through_end & own);
    }
    flips
}

/// All ones if any bit is set, and otherwise zero: a condition without a branch.
#[inline(always)]
fn all_if_any(board: u64) -> u64 {
    u64::from(board != 0).wrapping_neg()
}
