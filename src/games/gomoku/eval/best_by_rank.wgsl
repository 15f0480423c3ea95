// The last ply for a network whose rank for a move is the score after it.

var<workgroup> killer_verdict: u32;

// The leader's answer, for every lane.
fn ask_leader(answer: bool) -> bool {
    if lane == LEADER {
        killer_verdict = u32(answer);
    }
    return workgroupUniformLoad(&killer_verdict) == 1u;
}

fn ranked_step(index: u32) -> Step {
    let score = atomicLoad(&common_rank) + atomicLoad(&ranks[index]);
    return Step(clamp(score, -SCORE_LIMIT, SCORE_LIMIT), moves[index], 0u);
}

fn best_leaf(node: Node, count: u32) -> Step {
    // The best reply to the previous sibling mostly refutes this one too. It is worth a try while
    // the candidates are the larger part of the work, which a forced move never is.
    var is_refuted = false;
    if node.beta < INFINITY && count > node.stone_count {
        if lane == LEADER {
            moves[MAX_CELLS] = killer;
            atomicStore(&ranks[MAX_CELLS], 0);
        }
        if ask_leader(killer != NONE && has_bit(nearby[killer / 32u], killer % 32u + MARGIN)) {
            rank_moves(node, MAX_CELLS, 1u);
            is_refuted = ask_leader(ranked_step(MAX_CELLS).score >= node.beta);
        }
    }

    var best = MAX_CELLS;
    if !is_refuted {
        rank_moves(node, 0u, count);
        best = index_of_highest(count);
        killer = moves[best];
    }
    return ranked_step(best);
}
