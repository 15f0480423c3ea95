// Entry points that test one part of the shaders alone.

// Marks Black's fouls. In `weights` and `records`, each workgroup has a word for each cell.
@compute @workgroup_size(LANES)
fn mark_fouls(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    begin(group.x, index);
    let cells = job.size * job.size;
    for (var line = lane; line < LINES; line += LANES) {
        lines[line] = empty_line(line);
    }
    workgroupBarrier();
    for (var number = 0u; lane < 4u && number < cells; number++) {
        let content = weights[group.x * cells + number];
        if content != 0u {
            toggle(nth_cell(number), content - 1u, lane);
        }
    }
    workgroupBarrier();
    for (var number = lane; number < cells; number += LANES) {
        let word = group.x * cells + number;
        records[word] = u32(weights[word] == 0u && is_foul(nth_cell(number)));
    }
    check_loops();
}

// Counts up to the first word of `weights`.
@compute @workgroup_size(1)
fn count_up() {
    begin(0u, 0u);
    for (var turn = 0u; turn < weights[0]; turn++) {
        records[0] += 1u;
    }
    check_loops();
}
