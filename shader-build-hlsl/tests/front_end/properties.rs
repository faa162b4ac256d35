//! Seeded random tests.

use fastrand::Rng;
use shader_build_hlsl::Compiler;
use shader_build_hlsl::options::Options;

use crate::{check, check_with, preprocess_files, render};

/// Operators by precedence, loosest first.
const OPERATORS: [&[&str]; 9] =
    [&["||"], &["&&"], &["|"], &["^"], &["&"], &["==", "!="], &["<", ">", "<=", ">="], &["+", "-"], &["*"]];

/// An expression with only the parentheses that it needs, and its value.
fn expression(rng: &mut Rng, depth: u32, loosest: usize) -> (String, i64) {
    if depth == 0 {
        let value = rng.i64(-9..10);
        return (format!("{value}"), value);
    }
    let level = rng.usize(..OPERATORS.len());
    let operator = rng.choice(OPERATORS[level]).unwrap();
    let ((left, a), (right, b)) = (expression(rng, depth - 1, level), expression(rng, depth - 1, level + 1));
    let value = match *operator {
        "||" => (a != 0 || b != 0).into(),
        "&&" => (a != 0 && b != 0).into(),
        "|" => a | b,
        "^" => a ^ b,
        "&" => a & b,
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        ">" => (a > b).into(),
        "<=" => (a <= b).into(),
        ">=" => (a >= b).into(),
        "+" => a + b,
        "-" => a - b,
        _ => a * b,
    };
    let text = format!("{left} {operator} {right}");
    (if level < loosest { format!("({text})") } else { text }, value)
}

#[test]
fn conditions_and_constants_compute_what_rust_does() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let (text, value) = expression(&mut rng, 3, 0);
        let source = format!("#if ({text}) != {value}\n#error\n#endif\nstatic_assert((int)({text}) == {value});");
        assert_eq!(render(&check(&source)), "");
    }
}

#[test]
fn an_argument_expands_as_it_does_alone() {
    let macros = "#define A a B\n#define B b A\n#define F(x) [x A]\n#define G(x, y) y x##1 F(x)\n#define SAME(...) __VA_ARGS__\n";
    let pieces = ["A", "B", "c", "1", "+", "F(A)", "F(F(B))", "G(A, B)", "G(, F(c))", "(A, B)"];
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let text = (0..rng.usize(..6)).map(|_| rng.choice(pieces).unwrap()).collect::<Vec<_>>().join(" ");
        let expand = |text: &str| preprocess_files(&[("main.hlsl", &format!("{macros}{text}"))], &Options::default()).0;
        assert_eq!(expand(&format!("SAME({text})")), expand(&text), "{text}");
    }
}

/// One of the mistakes, with some of its words dropped, repeated or swapped for others.
fn mutant(rng: &mut Rng) -> String {
    let all = include_str!("mistakes.hlsl");
    let split = |text: &'static str| text.split_inclusive(|c: char| !c.is_alphanumeric()).collect::<Vec<_>>();
    let (supply, mut words) = (
        split(all),
        split(rng.choice(all.split("////").skip(1).collect::<Vec<_>>()).unwrap().split_once('\n').unwrap().1),
    );
    for _ in 0..rng.usize(1..5) {
        let at = rng.usize(..words.len());
        match rng.u8(..3) {
            0 => _ = words.remove(at),
            1 => words.insert(at, words[rng.usize(..words.len())]),
            _ => words[at] = rng.choice(&supply).unwrap(),
        }
    }
    words.concat()
}

#[test]
fn damaged_programs_get_located_messages_whatever_came_before() {
    let (mut rng, mut reused) = (Rng::with_seed(3), Compiler::default());
    for number in 0..600 {
        let (name, source) = (format!("{number}.hlsl"), mutant(&mut rng));
        let run = |compiler: &mut Compiler| check_with(compiler, &[(&name, &source)], &Options::default()).messages;
        let messages = run(&mut Compiler::default());
        assert!(messages.iter().all(|message| message.location.is_some()), "{source}");
        assert_eq!(render(&messages), render(&run(&mut reused)), "{source}");
    }
}
