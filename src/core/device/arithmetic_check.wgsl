// Works out a few results for each case, which the CPU compares with its own.

// A zero, and then two floats for each case.
@group(0) @binding(0) var<storage, read> cases: array<u32>;
@group(0) @binding(1) var<storage, read_write> results: array<vec4<u32>>;

@compute @workgroup_size(64)
fn check(@builtin(global_invocation_id) id: vec3<u32>) {
    hidden_zero = cases[0];
    let a = bitcast<f32>(cases[2u * id.x + 1u]);
    let b = bitcast<f32>(cases[2u * id.x + 2u]);
    results[id.x] = vec4(
        bitcast<u32>(add(add(0.0, multiply(a, b)), a)),
        bitcast<u32>(add(add(a, b), -a)),
        bitcast<u32>(weighted_sigmoid(a, b)),
        bitcast<u32>(nearest_integer(multiply(a, 0.5))),
    );
}
