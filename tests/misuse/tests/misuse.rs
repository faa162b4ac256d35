//! Each case must fail to compile with the message beside it. `TRYBUILD=overwrite` writes the messages anew.

#[test]
fn misuse_fails_to_compile() {
    let cases = trybuild::TestCases::new();
    // With a case that passes, trybuild builds the others too, which the checks in constants need.
    cases.pass("tests/cases/correct/use.rs");
    cases.compile_fail("tests/cases/*.rs");
}
