//! Every operator and conversion, on the extremes of every type, folds to what the device computes.

use shader_build_hlsl::options::Options;

use crate::device;
use crate::support::valid_modules;

const INTEGERS: [&str; 6] = ["int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t"];
const FLOATS: [&str; 3] = ["float16_t", "float", "double"];

/// Each is cut to the width of its type, so that every width has its least, its greatest and some negative numbers.
const BITS: [i64; 12] =
    [0, 1, -1, 7, -77, 33, 0x7fff, 0x8000, 0x7fff_ffff, 0x8000_0000, i64::MAX, i64::MIN + 0x1234_0000_0000];
/// Exact in every type, as are their sums and products.
const REALS: [f64; 6] = [0.0, 1.0, -1.0, 2.5, -0.75, 12.0];

const ARITHMETIC: [&str; 10] =
    ["a + b", "a - b", "a * b", "-a", "a < b", "a <= b", "a > b", "a >= b", "a == b", "a != b"];
/// The divisors are positive, and so is what has a remainder, since Vulkan defines nothing else.
const INTEGRAL: [&str; 8] =
    ["a & b", "a | b", "a ^ b", "~a", "a << b", "a >> b", "a / (T)((b & 63) + 1)", "(a & 32767) % (T)((b & 63) + 1)"];

/// Digests each formula over all pairs `a` and `b` twice: as constants, and as numbers hidden from the compiler.
fn check(ty: &str, numbers: &[String], formulas: &[String]) {
    let each = |line: &dyn Fn(usize, &str) -> String| -> String {
        formulas.iter().enumerate().map(|(index, formula)| line(index, formula)).collect()
    };
    let (count, scale) = (numbers.len(), if FLOATS.contains(&ty) { 16 } else { 1 });
    let source = format!(
        "[[vk::binding(0)]] StructuredBuffer<uint> zeros;
        [[vk::binding(1)]] RWStructuredBuffer<uint64_t> results;
        typedef {ty} T;
        static const T numbers[] = {{ (T){} }};
        {}
        template <typename R> void mix(inout uint64_t digest, R value) {{
            digest = (digest ^ digest >> 31) * 1000003 + (int64_t)(value * (R){scale});
        }}
        void compute(uint pair) {{ T a = numbers[pair / {count}], b = numbers[pair % {count}]; {} }}
        void store(uint side) {{ {} }}
        [numthreads(1, 1, 1)] void main() {{
            [unroll] for (uint known = 0; known < {count} * {count}; known++) compute(known);
            store(0);
            [loop] for (uint hidden = zeros[0]; hidden < {count} * {count}; hidden++) compute(hidden);
            store(1);
        }}",
        numbers.join(", (T)"),
        each(&|index, _| format!("static uint64_t digest{index};")),
        each(&|index, formula| format!("mix(digest{index}, {formula});")),
        each(&|index, _| format!("results[2 * {index} + side] = digest{index}; digest{index} = 0;")),
    );
    let mut options = Options::default();
    options.language.enable_16bit_types = true;
    let words = device::run(&valid_modules(&[("folding.hlsl", &source)], &options)[0], &[0]);
    for (formula, both) in formulas.iter().zip(words.chunks(4)) {
        assert!(both[..2] == both[2..] && both != [0; 4], "`{formula}` on `{ty}`");
    }
}

#[test]
fn integers() {
    let numbers = BITS.map(|bits| format!("{bits:#x}ull"));
    let casts = INTEGERS.iter().chain(&["bool"]).map(|to| format!("({to})a"));
    let formulas: Vec<_> = ARITHMETIC.into_iter().chain(INTEGRAL).map(String::from).chain(casts).collect();
    INTEGERS.iter().for_each(|ty| check(ty, &numbers, &formulas));
}

#[test]
fn floats() {
    let numbers = REALS.map(|real| format!("{real:?}"));
    let casts = FLOATS.iter().chain(&["bool", "int16_t", "int", "int64_t"]).map(|to| format!("({to})a"));
    let formulas: Vec<_> = ARITHMETIC.into_iter().chain(["a / 4", "a % 2"]).map(String::from).chain(casts).collect();
    FLOATS.iter().for_each(|ty| check(ty, &numbers, &formulas));
}
