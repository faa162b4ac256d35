//! Functions for whoever debugs a shader. The validation layer shows what they print.

use super::prelude::*;
use crate::ir::Need;

pub static ROWS: &[Row] = &[
    solved("printf", printf_signature, printf),
    custom("DebugBreak", &[], VOID, |lowerer, _| non_semantic(lowerer, "NonSemantic.DebugBreak", &[])),
];

fn printf_signature(call: &Call, types: &mut Types) -> Option<Signature> {
    let [TypeId::STRING, rest @ ..] = call.arguments else { return None };
    let parameters: Vec<_> = call.arguments.iter().map(|&ty| concrete(ty)).collect();
    rest.iter().all(|&ty| types.arithmetic(ty).is_some()).then(|| reading(&parameters, TypeId::VOID))
}

fn printf(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let Some(Held::Text(format)) = call.get(0).map(|operand| operand.held) else {
        lowerer.error("the format of `printf` must be a string that the compiler knows");
        return Held::Unset;
    };
    let mut operands = vec![lowerer.builder.text(Op::String, lowerer.names.text(format))];
    operands.extend((1..call.arguments.len()).map(|index| lowerer.argument(call, index)));
    non_semantic(lowerer, "NonSemantic.DebugPrintf", &operands)
}

/// The first instruction of a set that changes no result. wgpu has no way to show one, so its flavour drops it.
fn non_semantic(lowerer: &mut Lowerer, set: &str, arguments: &[Value]) -> Held {
    let builder = &mut lowerer.builder;
    if !builder.module.for_wgpu {
        let operands = [&[builder.text(Op::ExtInstImport, set), Value::literal(1)], arguments].concat();
        builder.effect(Op::ExtInst, Ty::VOID, &operands);
        builder.module.needs.push((Need::KnownExtension("SPV_KHR_non_semantic_info"), builder.span));
    }
    Held::Unset
}
